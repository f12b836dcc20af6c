#include "sampler/score.h"

#include <stdlib.h>

typedef struct ranked {
    atc_message message;
    int64_t tick;
    int32_t rank;
} ranked;

static int compare(const void *one, const void *other) {
    const ranked *a = one;
    const ranked *b = other;
    if (a->tick != b->tick) {
        return a->tick < b->tick ? -1 : 1;
    }
    return a->rank - b->rank;
}

// A note's end keeps the rank of its start, and so comes before what starts on that tick.
static size_t gather(const atc_midi_file *file, int32_t event_count, ranked *all) {
    size_t count = 0;
    for (int32_t i = 0; i < event_count; i++) {
        atc_midi_event event;
        if (atc_midi_file_get_event(file, i, &event) != ATC_OK || event.meta != ATC_META_NONE) {
            continue;
        }
        const bool note = event.message.type == ATC_MESSAGE_NOTE_ON;
        event.message.note_id = note ? (uint32_t)i + 1 : 0;
        all[count++] = (ranked){event.message, event.tick, 2 * i};
        if (note) {
            event.message.type = ATC_MESSAGE_NOTE_OFF;
            all[count++] = (ranked){event.message, event.tick + event.duration, 2 * i + 1};
        }
    }
    qsort(all, count, sizeof *all, compare);
    return count;
}

midi_score score_open(const char *path, uint32_t grid) {
    midi_score score = {0};
    atc_midi_info info;
    if (atc_midi_file_open(path, &(atc_host){.size = sizeof(atc_host)}, &score.file) != ATC_OK ||
        atc_midi_file_get_info(score.file, &info) != ATC_OK) {
        return score;
    }
    ranked *all = calloc(2 * (size_t)info.event_count + 1, sizeof *all);
    score.messages = calloc(2 * (size_t)info.event_count + 1, sizeof *score.messages);
    if (all != NULL && score.messages != NULL) {
        score.count = gather(score.file, info.event_count, all);
        for (size_t i = 0; i < score.count; i++) {
            const int64_t frame = atc_tempo_map_frame_of_tick(atc_midi_file_tempo_map(score.file),
                                                              all[i].tick, SCORE_RATE);
            score.messages[i] = all[i].message;
            score.messages[i].offset = ((uint32_t)frame + grid / 2) / grid * grid;
        }
    }
    free(all);
    score.frames = (size_t)(info.seconds * SCORE_RATE);
    return score;
}

void score_close(midi_score *score) {
    free(score->messages);
    atc_midi_file_close(score->file);
}

void score_play(const midi_score *score, size_t *next, atc_instrument *instrument, size_t first,
                float *out, size_t frames) {
    size_t done = 0;
    while (done < frames) {
        atc_message block[256];
        size_t count = 0;
        size_t length = frames - done;
        for (; *next < score->count && score->messages[*next].offset < first + frames; ++*next) {
            const size_t offset = score->messages[*next].offset - first - done;
            if (count == sizeof block / sizeof *block) {
                length = offset;
                break;
            }
            block[count] = score->messages[*next];
            block[count++].offset = (uint32_t)offset;
        }
        atc_instrument_render(instrument, block, count, out + 2 * done, length);
        done += length;
    }
}
