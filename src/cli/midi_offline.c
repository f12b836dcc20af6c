// A MIDI file rendered to an audio file. The end of its sound is looked for between chunks only, so
// that the length cannot depend on the block size.
#include "cli/midi_kind.h"
#include "cli/midi_plugin.h"
#include "cli/text.h"

#include <stdlib.h>

typedef struct offline_midi {
    atc_offline_piece piece;
    atc_midi_piece midi;
    size_t block;
    int64_t length;   // or ATC_OWN_LENGTH
    int64_t frame;    // rendered so far
    int64_t finished; // the frame after the last sound, or ATC_NEVER until that is known
} offline_midi;

static void look_for_end(offline_midi *self, const float *chunk, int64_t start) {
    const atc_midi_piece *midi = &self->midi;
    const int64_t latest = midi->end + (int64_t)ATC_LONGEST_TAIL_SECONDS * midi->sample_rate;
    if (self->frame > midi->end && !atc_midi_piece_is_sounding(midi)) {
        int64_t samples = 2 * (self->frame - start);
        while (samples > 0 && chunk[samples - 1] == 0) {
            samples--;
        }
        self->finished = atc_max64(midi->end, start + (samples + 1) / 2);
    } else if (self->frame > latest && self->length == ATC_OWN_LENGTH) {
        self->finished = latest;
    }
}

static atc_status render_chunk(atc_offline_piece *piece, float *chunk, size_t *frames,
                               atc_event_sink events) {
    offline_midi *self = (offline_midi *)piece;
    const int64_t start = self->frame;
    const bool over = self->finished != ATC_NEVER;
    for (size_t done = 0, count = 0; done < ATC_CHUNK_FRAMES; done += count) {
        count = ATC_CHUNK_FRAMES - done < self->block ? ATC_CHUNK_FRAMES - done : self->block;
        atc_midi_piece_render(&self->midi, chunk + 2 * done, count);
    }
    ATC_TRY(atc_midi_plugin_check(self->midi.plugin));
    self->frame += ATC_CHUNK_FRAMES;
    if (!over) {
        look_for_end(self, chunk, start);
    }
    const int64_t length = self->length == ATC_OWN_LENGTH ? self->finished : self->length;
    const int64_t end = atc_min64(length, self->frame);
    *frames = (size_t)(end - start);
    atc_midi_piece_tell(&self->midi, end, events);
    if (!over && self->finished <= end) {
        events.take(events.context, &(atc_event){ATC_EVENT_FINISHED, .frame = self->finished,
                                                 .name = "", .section = -1, .rule = -1});
    }
    return ATC_OK;
}

static void close_offline(atc_offline_piece *piece) {
    offline_midi *self = (offline_midi *)piece;
    atc_midi_piece_close(&self->midi);
    free(self);
}

atc_status atc_midi_open_offline(const atc_piece_request *request, atc_offline_piece **piece) {
    offline_midi *self = calloc(1, sizeof *self);
    if (self == NULL) {
        return ATC_CLI_FAIL(ATC_OUT_OF_MEMORY, NULL, "", "out of memory");
    }
    const atc_status status = atc_midi_piece_open(&self->midi, request, false);
    if (status != ATC_OK) {
        close_offline(&self->piece);
        return status;
    }
    self->piece = (atc_offline_piece){self->midi.sample_rate, render_chunk, close_offline};
    self->block = request->block;
    self->length = atc_requested_length(request, self->midi.sample_rate);
    self->finished = ATC_NEVER;
    *piece = &self->piece;
    return ATC_OK;
}
