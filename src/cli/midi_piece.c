#include "cli/midi_piece.h"

#include "cli/midi_plugin.h"
#include "cli/text.h"

#include <stdlib.h>

enum {
    USUAL_RATE = 48000
};

static int64_t frame_of(const atc_midi_piece *piece, int64_t tick, int32_t ppq) {
    return atc_tempo_map_frame_of_quarter(atc_midi_file_tempo_map(piece->file), (double)tick / ppq,
                                          piece->sample_rate) -
           piece->origin;
}

static atc_status find_start(const atc_midi_piece *piece, const atc_piece_request *request,
                             int64_t *tick) {
    atc_midi_event marker;
    for (int32_t i = 0; atc_midi_file_get_marker(piece->file, i, &marker) == ATC_OK; i++) {
        if (strcmp(marker.text, request->start) == 0) {
            *tick = marker.tick;
            return ATC_OK;
        }
    }
    char *rest = NULL;
    const long long bar = strtoll(request->start, &rest, 10);
    if (*rest == '\0' && bar >= 1 &&
        atc_meter_map_tick_of(atc_midi_file_meter_map(piece->file), bar, 1, 0, tick) == ATC_OK) {
        *tick = atc_rescale_ticks(*tick, ATC_PPQ, piece->info.ppq);
        if (bar == 1 || *tick < piece->info.length) {
            return ATC_OK;
        }
    }
    return ATC_CLI_FAIL(ATC_UNKNOWN_NAME, request->path, "`attacca info` gives both",
                        "--start names \"%s\", which is neither a marker nor a bar",
                        request->start);
}

static atc_status start_transport(atc_midi_piece *piece, int64_t tick) {
    atc_transport_options options = atc_transport_options_defaults();
    options.sample_rate = piece->sample_rate;
    ATC_TRY(atc_transport_create(piece->timeline, &options, &piece->transport));
    ATC_TRY(atc_transport_seek(piece->transport, tick));
    piece->origin = frame_of(piece, tick, piece->info.ppq);
    piece->end = frame_of(piece, piece->info.length, piece->info.ppq);
    return atc_transport_play(piece->transport, 0);
}

static atc_status open_all(atc_midi_piece *piece, const atc_piece_request *request) {
    if (request->script != NULL || request->record != NULL || request->explain != NULL) {
        return ATC_CLI_FAIL(ATC_UNSUPPORTED, request->path, "leave them out",
                            "a MIDI file has no parameters or sections, so --script, --record and "
                            "--explain do not apply");
    }
    ATC_TRY(atc_midi_file_open(request->path, request->host, &piece->file));
    ATC_TRY(atc_midi_file_get_info(piece->file, &piece->info));
    int64_t start = 0;
    if (request->start != NULL) {
        ATC_TRY(find_start(piece, request, &start));
    }
    ATC_TRY(atc_timeline_from_midi(piece->file, NULL, &piece->timeline));
    atc_timeline_info timeline;
    ATC_TRY(atc_timeline_get_info(piece->timeline, &timeline));
    if (request->plugin != NULL && request->midi_out == NULL) {
        ATC_TRY(atc_midi_plugin_open(piece, request));
    }
    if (piece->instrument == NULL) {
        ATC_TRY(atc_midi_choose_instrument(request, timeline.messages, (size_t)timeline.event_count,
                                           piece->sample_rate, &piece->instrument));
    }
    ATC_TRY(start_transport(piece, start));
    if (piece->plugin != NULL && !piece->live) {
        atc_midi_plugin_drop_latency(piece);
    }
    return ATC_OK;
}

atc_status atc_midi_piece_open(atc_midi_piece *piece, const atc_piece_request *request, bool live) {
    *piece = (atc_midi_piece){
        .live = live, .sample_rate = request->sample_rate != 0 ? request->sample_rate : USUAL_RATE};
    const atc_status status = open_all(piece, request);
    if (status == ATC_OUT_OF_MEMORY) {
        atc_cli_error(NULL, "", "out of memory");
    }
    return status;
}

void atc_midi_piece_close(atc_midi_piece *piece) {
    atc_instrument_destroy(piece->instrument);
    atc_midi_plugin_close(piece->plugin);
    atc_transport_destroy(piece->transport);
    atc_timeline_close(piece->timeline);
    atc_midi_file_close(piece->file);
}

void atc_midi_piece_render(atc_midi_piece *piece, float *out, size_t frames) {
    if (piece->plugin != NULL) {
        atc_midi_plugin_render(piece, out, frames);
    } else {
        atc_transport_render(piece->transport, piece->instrument, out, frames);
    }
}

bool atc_midi_piece_is_sounding(const atc_midi_piece *piece) {
    return atc_instrument_is_sounding(piece->instrument) ||
           (piece->plugin != NULL && atc_midi_plugin_is_sounding(piece->plugin));
}

static void tell(const atc_midi_piece *piece, atc_event event, int64_t tick,
                 atc_event_sink events) {
    const atc_meter_place place = atc_meter_map_place(atc_midi_file_meter_map(piece->file), tick);
    event.section = event.rule = -1;
    event.bar = (int32_t)place.bar;
    event.beat = place.beat;
    if (event.frame >= 0 && (event.type != ATC_EVENT_BAR || place.beat == 1)) {
        events.take(events.context, &event);
    }
}

void atc_midi_piece_tell(atc_midi_piece *piece, int64_t until, atc_event_sink events) {
    for (;;) {
        atc_midi_event marker;
        const bool marked = atc_midi_file_get_marker(piece->file, piece->marker, &marker) == ATC_OK;
        const int64_t at_marker =
            marked ? frame_of(piece, marker.tick, piece->info.ppq) : ATC_NEVER;
        const int64_t tick = piece->beat_tick;
        const int64_t at_beat = frame_of(piece, tick, ATC_PPQ);
        if (at_beat < atc_min64(until, piece->end) && at_beat <= at_marker) {
            tell(piece, (atc_event){ATC_EVENT_BAR, .frame = at_beat, .name = ""}, tick, events);
            tell(piece, (atc_event){ATC_EVENT_BEAT, .frame = at_beat, .name = ""}, tick, events);
            piece->beat_tick = atc_meter_map_quantize(atc_midi_file_meter_map(piece->file), tick,
                                                      ATC_METER_BEAT, ATC_ROUND_NEXT);
        } else if (marked && at_marker < until) {
            tell(piece, (atc_event){ATC_EVENT_MARKER, .frame = at_marker, .name = marker.text},
                 atc_rescale_ticks(marker.tick, piece->info.ppq, ATC_PPQ), events);
            piece->marker++;
        } else {
            return;
        }
    }
}
