#include "engine/rendition.h"

#include "formats/words.h"

atc_status atc_rendition_open(atc_rendition *rendition, atc_rack *rack, const atc_passage *passage,
                              const atc_cast *cast, atc_reporter *reporter) {
    *rendition = (atc_rendition){
        .cursor = {.passage = *passage,
                   .frame = passage->from,
                   .serial = 1,
                   .level = atc_ramp_holding(1)},
        .reporter = reporter,
    };
    const atc_slice whole = atc_slice_of(passage, passage->from, passage->to);
    ATC_TRY(atc_band_create(rack, passage->song, cast, passage->section >= 0 ? &whole : NULL, NULL,
                            reporter, &rendition->band));
    rendition->late = rendition->band->latency + rendition->band->master.latency;
    return ATC_OK;
}

void atc_rendition_close(atc_rendition *rendition) {
    atc_band_destroy(rendition->band);
    rendition->band = NULL;
}

// Returns how many frames it wrote, without the master.
static int32_t mix_block(atc_rendition *rendition, float *out, int64_t most,
                         atc_effect_context *context) {
    atc_song_cursor *cursor = &rendition->cursor;
    const int64_t left = cursor->passage.to - cursor->frame;
    if (left <= 0 && !cursor->released) {
        cursor->released = true;
        atc_band_release(rendition->band, cursor);
    }
    most = atc_min64(most, atc_passage_context(&cursor->passage, cursor->frame, context));
    const int32_t frames =
        (int32_t)atc_min64(atc_min64(most, ATC_RACK_FRAMES), left > 0 ? left : ATC_NEVER);
    atc_band_play(rendition->band, cursor, frames);
    atc_band_mix(rendition->band, (atc_effect_context[2]){*context, *context}, frames);
    atc_band_sum(rendition->band, out, frames);
    return frames;
}

static int32_t render_block(atc_rendition *rendition, float *out, int64_t most) {
    atc_effect_context context;
    const int32_t frames = mix_block(rendition, out, most, &context);
    atc_band_master(rendition->band, &context, out, frames);
    return frames;
}

atc_status atc_rendition_render(atc_rendition *rendition, float *out, int64_t frames) {
    float dropped[2 * ATC_RACK_FRAMES];
    while (rendition->late > 0) {
        rendition->late -= render_block(rendition, dropped, rendition->late);
    }
    for (int64_t done = 0; done < frames;) {
        done += render_block(rendition, out + 2 * done, frames - done);
    }
    return atc_band_check(rendition->band, rendition->reporter);
}

bool atc_rendition_is_over(const atc_rendition *rendition) {
    return rendition->cursor.released && !atc_band_is_sounding(rendition->band);
}

static void fold_tracks(atc_rendition *rendition, float *loop, int64_t length, int64_t tail) {
    float block[2 * ATC_RACK_FRAMES];
    atc_effect_context context;
    for (int64_t frame = -rendition->band->latency;
         frame < length + tail && !atc_rendition_is_over(rendition);) {
        const int32_t frames = mix_block(rendition, block, length + tail - frame, &context);
        for (int32_t i = 0; i < frames; i++, frame++) {
            if (frame >= 0) {
                loop[2 * (frame % length)] += block[2 * i];
                loop[2 * (frame % length) + 1] += block[2 * i + 1];
            }
        }
    }
}

// The inserts hear the loop for at least a tail's length first, and so start in their stride.
static void master_loop(atc_rendition *rendition, const float *loop, float *out, int64_t length,
                        int64_t tail) {
    atc_band *band = rendition->band;
    const atc_passage *passage = &rendition->cursor.passage;
    const int64_t warm_up = band->master.insert_count == 0 ? 0 : (tail / length + 1) * length;
    const int64_t first = warm_up + band->master.latency;
    float block[2 * ATC_RACK_FRAMES];
    for (int64_t frame = 0; frame < first + length;) {
        atc_effect_context context;
        const int64_t at = frame % length;
        // The master takes its sound to be this far behind the context.
        const int64_t ahead = (at + band->latency) % length;
        const int64_t steady = atc_min64(
            atc_passage_context(passage, passage->from + ahead, &context), length - ahead);
        const int64_t until = frame < first ? first : first + length;
        const int32_t frames = (int32_t)atc_min64(atc_min64(steady, ATC_RACK_FRAMES),
                                                  atc_min64(length - at, until - frame));
        float *mix = frame < first ? block : out + 2 * (frame - first);
        memcpy(mix, loop + 2 * at, (size_t)frames * sizeof(float[2]));
        atc_band_master(band, &context, mix, frames);
        frame += frames;
    }
}

atc_status atc_render_seamless_loop(atc_rack *rack, const atc_song *song, atc_reporter *reporter,
                                    float **samples, int64_t *frames) {
    const atc_effect_setup *setup = atc_rack_setup(rack);
    const int32_t rate = setup->sample_rate;
    atc_passage passage = {song, -1, rate, atc_song_frame(song, (double)song->loop.start, rate), 0};
    passage.to = atc_max64(passage.from + 1, atc_song_frame(song, (double)song->loop.end, rate));
    const int64_t tail = atc_nearest_frame(song->render.tail_seconds, rate);
    const atc_cast cast = atc_cast_song(song, false, false);
    *frames = passage.to - passage.from;
    *samples = atc_allocate_raw(setup->host, (size_t)*frames, sizeof(float[2]));
    float *loop = atc_allocate(setup->host, (size_t)*frames, sizeof(float[2]));
    atc_rendition rendition = {0};
    atc_status status = *samples == NULL || loop == NULL
                            ? ATC_OUT_OF_MEMORY
                            : atc_rendition_open(&rendition, rack, &passage, &cast, reporter);
    if (status == ATC_OK) {
        fold_tracks(&rendition, loop, *frames, tail);
        master_loop(&rendition, loop, *samples, *frames, tail);
        status = atc_band_check(rendition.band, reporter);
    }
    atc_rendition_close(&rendition);
    atc_release(setup->host, loop);
    if (status != ATC_OK) {
        atc_release(setup->host, *samples);
        *samples = NULL;
    }
    return status;
}
