// A song's timeline, or its seamless loop, rendered to a file.
#include "cli/song_play.h"
#include "cli/text.h"
#include "engine/rendition.h"
#include "formats/words.h"

#include <stdlib.h>

typedef struct offline_timeline {
    atc_offline_piece piece;
    const atc_song *song;
    atc_rack *rack;
    atc_reporter reporter;
    atc_rendition rendition;
    float *loop; // or null for the timeline
    // The music is these frames of the timeline. A loop repeats them.
    int64_t from, frames;
    int64_t length, done;
    int64_t finished; // the end of the tail, or ATC_NEVER for a loop
    size_t block;
} offline_timeline;

// Of the `count` frames that start `at` frames into the music.
static void tell_beats(const offline_timeline *self, int64_t at, int64_t count,
                       atc_event_sink events) {
    const int64_t first = self->from + at;
    const int64_t end = atc_min64(first + count, self->from + self->frames);
    for (int64_t next = first;;) {
        atc_event beat = atc_timeline_beat_from(self->song, self->piece.sample_rate, next);
        if (beat.frame >= end) {
            return;
        }
        next = beat.frame + 1;
        beat.frame += self->done - first;
        if (beat.beat == 1) {
            atc_event bar = beat;
            bar.type = ATC_EVENT_BAR;
            events.take(events.context, &bar);
        }
        events.take(events.context, &beat);
    }
}

static atc_status render_chunk(atc_offline_piece *piece, float *chunk, size_t *frames,
                               atc_event_sink events) {
    offline_timeline *self = (offline_timeline *)piece;
    const int64_t end = atc_min64(self->done + ATC_CHUNK_FRAMES, self->length);
    *frames = (size_t)(end - self->done);
    while (self->done < end) {
        const int64_t at = self->loop != NULL ? self->done % self->frames : self->done;
        int64_t count = atc_min64(end - self->done, (int64_t)self->block);
        if (self->loop != NULL) {
            count = atc_min64(count, self->frames - at);
            memcpy(chunk, self->loop + 2 * at, (size_t)count * sizeof(float[2]));
        } else {
            ATC_TRY(atc_rendition_render(&self->rendition, chunk, count));
        }
        tell_beats(self, at, count, events);
        self->done += count;
        chunk += 2 * count;
    }
    if (self->finished <= end) {
        events.take(events.context, &(atc_event){ATC_EVENT_FINISHED, .frame = self->finished,
                                                 .name = "", .section = -1, .rule = -1});
        self->finished = ATC_NEVER;
    }
    return ATC_OK;
}

static void close_offline(atc_offline_piece *piece) {
    offline_timeline *self = (offline_timeline *)piece;
    atc_rendition_close(&self->rendition);
    if (self->loop != NULL) {
        atc_release(self->reporter.host, self->loop);
    }
    atc_rack_destroy(self->rack);
    atc_song_release(self->song);
    free(self);
}

static atc_status prepare(offline_timeline *self, const atc_piece_request *request) {
    const atc_song *song = self->song;
    const int32_t rate = self->piece.sample_rate;
    const atc_rack_options options = atc_cli_rack_options(request->host, request->cpu);
    ATC_TRY(atc_rack_create(&options, rate, true, &self->rack));
    self->reporter = (atc_reporter){.host = atc_rack_setup(self->rack)->host, .file = song->path};
    if (song->loop.enabled && song->render.seamless_loop) {
        self->from = atc_song_frame(song, (double)song->loop.start, rate);
        self->finished = ATC_NEVER;
        ATC_TRY(atc_render_seamless_loop(self->rack, song, &self->reporter, &self->loop,
                                         &self->frames));
        self->length = self->frames;
        return ATC_OK;
    }
    self->frames = atc_song_frame(song, song->length, rate);
    self->length = self->finished =
        self->frames + atc_nearest_frame(song->render.tail_seconds, rate);
    const atc_cast cast = atc_cast_song(song, false, false);
    return atc_rendition_open(&self->rendition, self->rack,
                              &(atc_passage){song, -1, rate, 0, self->frames}, &cast,
                              &self->reporter);
}

atc_status atc_timeline_open_offline(const atc_piece_request *request, const atc_song *song,
                                     atc_offline_piece **piece) {
    offline_timeline *self = calloc(1, sizeof *self);
    if (self == NULL) {
        return atc_tell_if_out_of_memory(ATC_OUT_OF_MEMORY);
    }
    const int32_t rate =
        request->sample_rate != 0 ? request->sample_rate : song->render.sample_rate;
    self->piece = (atc_offline_piece){rate, render_chunk, close_offline};
    self->song = atc_song_retain(song);
    self->block = request->block;
    const atc_status status = prepare(self, request);
    if (status != ATC_OK) {
        close_offline(&self->piece);
        return atc_tell_if_out_of_memory(status);
    }
    const int64_t length = atc_requested_length(request, rate);
    self->length = length == ATC_OWN_LENGTH ? self->length : length;
    *piece = &self->piece;
    return ATC_OK;
}
