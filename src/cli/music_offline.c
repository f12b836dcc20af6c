// Music rendered to a file. Its end is looked for between chunks only, so that the length cannot
// depend on the block size.
#include "base/host.h"
#include "cli/endless.h"
#include "cli/event_text.h"
#include "cli/music_kind.h"
#include "cli/narrator.h"
#include "cli/performance.h"
#include "cli/song_play.h"
#include "cli/text.h"

#include <stdlib.h>

typedef struct offline_music {
    atc_offline_piece piece;
    atc_performance performance;
    atc_endless endless;
    atc_narrator narrator;
    int64_t length;  // or ATC_OWN_LENGTH
    int64_t latency; // of the sound, which is dropped so that it lines up with the events
    // Held back until it is known where the chunk ends.
    atc_event *events;
    size_t event_count, event_capacity;
    bool out_of_memory;
    atc_host host;
} offline_music;

static void hold_event(void *context, const atc_event *event) {
    offline_music *music = context;
    atc_endless_note(&music->endless, event);
    atc_event *events = atc_grow(&music->host, music->events, &music->event_capacity,
                                 music->event_count + 1, sizeof *event);
    if (events == NULL) {
        music->out_of_memory = true;
        return;
    }
    music->events = events;
    events[music->event_count++] = *event;
}

static atc_status check_chunk(const offline_music *music) {
    ATC_TRY(atc_performance_check(&music->performance));
    if (music->out_of_memory) {
        return ATC_CLI_FAIL(ATC_OUT_OF_MEMORY, NULL, "", "out of memory");
    }
    ATC_TRY(music->performance.engine == NULL ? ATC_OK
                                              : atc_engine_check(music->performance.engine));
    atc_stats stats;
    ATC_TRY(atc_player_get_stats(music->performance.player, &stats));
    if (stats.dropped_events > 0) {
        return ATC_CLI_FAIL(ATC_LIMIT_EXCEEDED, NULL, "use a smaller --block",
                            "one block has more events than the player can hold");
    }
    return ATC_OK;
}

static atc_status render_chunk(atc_offline_piece *piece, float *chunk, size_t *frames,
                               atc_event_sink events) {
    offline_music *music = (offline_music *)piece;
    atc_performance *performance = &music->performance;
    const atc_event_sink holder = {music, hold_event};
    music->event_count = 0;
    while (performance->frame < music->latency) {
        const int64_t dropped = atc_min64(music->latency - performance->frame, ATC_CHUNK_FRAMES);
        atc_performance_render(performance, chunk, (size_t)dropped, holder);
    }
    const int64_t start = performance->frame - music->latency;
    // One frame more than is kept shows whether the music ends just there.
    const bool fixed = music->length != ATC_OWN_LENGTH;
    const int64_t count =
        fixed ? atc_min64(music->length + 1 - start, ATC_CHUNK_FRAMES) : ATC_CHUNK_FRAMES;
    atc_performance_render(performance, chunk, (size_t)count, holder);
    ATC_TRY(check_chunk(music));

    const int64_t end =
        fixed ? music->length : atc_min64(atc_performance_end(performance), music->endless.end);
    *frames = (size_t)atc_max64(0, atc_min64(end - start, count));
    for (size_t i = 0; i < music->event_count; i++) {
        const atc_event *event = &music->events[i];
        if (atc_event_precedes(event, end)) {
            events.take(events.context, event);
        }
    }
    return atc_narrator_tell(&music->narrator, end, *frames < ATC_CHUNK_FRAMES);
}

static void close_offline(atc_offline_piece *piece) {
    offline_music *music = (offline_music *)piece;
    atc_narrator_end(&music->narrator);
    atc_performance_close(&music->performance);
    atc_release(&music->host, music->events);
    free(music);
}

static atc_status open_performance(atc_performance *performance, const atc_piece_request *request,
                                   const atc_song *song) {
    if (song != NULL) {
        return atc_performance_open_song(performance, song, request, ATC_STREAMING_OFFLINE);
    }
    const atc_music_options options = atc_performance_music_options(request);
    atc_music *opened = NULL;
    ATC_TRY(atc_music_open(request->path, &options, &opened));
    return atc_performance_open(performance, opened, request, ATC_STREAMING_OFFLINE);
}

atc_status atc_music_open_offline(const atc_piece_request *request, atc_offline_piece **piece) {
    return atc_adaptive_open_offline(request, NULL, piece);
}

atc_status atc_adaptive_open_offline(const atc_piece_request *request, const atc_song *song,
                                     atc_offline_piece **piece) {
    offline_music *music = calloc(1, sizeof *music);
    if (music == NULL) {
        return ATC_CLI_FAIL(ATC_OUT_OF_MEMORY, NULL, "", "out of memory");
    }
    (void)atc_host_resolve(NULL, &music->host);
    atc_performance *performance = &music->performance;
    const atc_status status = open_performance(performance, request, song);
    if (status != ATC_OK) {
        close_offline(&music->piece);
        return status;
    }
    music->piece = (atc_offline_piece){performance->sample_rate, render_chunk, close_offline};
    music->length = atc_requested_length(request, performance->sample_rate);
    music->latency = atc_performance_latency(performance);
    if (request->explain != NULL) {
        atc_narrator_begin(&music->narrator, performance->player, request->explain);
    }
    atc_endless_init(&music->endless, performance->music, atc_performance_last_cue(performance));
    *piece = &music->piece;
    return ATC_OK;
}
