#include "cli/midi_desk.h"

#include "base/thread.h"
#include "cli/terminal.h"

#include <math.h>
#include <stdlib.h>

#define FALL_PER_SECOND 1.5
#define LONGEST_STEP_SECONDS 0.5 // between two pictures; more is a jump

enum {
    LOOP_BARS = 4,
    PAGE_BARS = 8,
    BPM_STEP = 2,
};

void atc_midi_desk_init(atc_midi_desk *desk, atc_midi_piece *piece, const char *title) {
    *desk = (atc_midi_desk){.piece = piece, .title = title};
    const char *names[ATC_MIDI_CHANNELS] = {0};
    atc_midi_event event;
    atc_midi_track track;
    for (int32_t i = 0; atc_midi_file_get_event(piece->file, i, &event) == ATC_OK; i++) {
        if (event.meta == ATC_META_NONE && event.message.type == ATC_MESSAGE_NOTE_ON &&
            names[event.message.channel] == NULL &&
            atc_midi_file_get_track(piece->file, event.track, &track) == ATC_OK) {
            names[event.message.channel] = track.name;
        }
    }
    for (int32_t channel = 0; channel < ATC_MIDI_CHANNELS; channel++) {
        if (names[channel] != NULL) {
            desk->rows[desk->row_count++] = (atc_midi_row){channel, .name = names[channel]};
        }
    }
}

static void light_meters(atc_midi_desk *desk, double from, double to) {
    atc_timeline_range range = atc_timeline_range_defaults();
    range.start = llround(from * range.sample_rate);
    range.frames = (uint32_t)(llround(to * range.sample_rate) - range.start);
    atc_message messages[256];
    size_t count = 0;
    (void)atc_timeline_query(desk->piece->timeline, &range, messages, ATC_COUNT(messages), &count);
    for (size_t i = 0; i < count && i < ATC_COUNT(messages); i++) {
        for (atc_midi_row *row = desk->rows; row < desk->rows + desk->row_count; row++) {
            if (messages[i].type == ATC_MESSAGE_NOTE_ON && messages[i].channel == row->channel) {
                row->level = fmax(row->level, messages[i].value / 127);
            }
        }
    }
}

void atc_midi_desk_observe(atc_midi_desk *desk, double latency_seconds) {
    const int64_t now = atc_clock_nanoseconds();
    const double fall = FALL_PER_SECOND * (double)(now - desk->observed_at) * 1e-9;
    desk->observed_at = now;
    for (int32_t i = 0; i < desk->row_count; i++) {
        desk->rows[i].level = fmax(0, desk->rows[i].level - fall);
    }
    (void)atc_transport_get_position(desk->piece->transport, &desk->position);
    const bool playing = desk->position.state == ATC_TRANSPORT_PLAYING;
    const double heard = fmax(0, desk->position.seconds - (playing ? latency_seconds : 0));
    if (playing && heard > desk->heard_seconds &&
        heard < desk->heard_seconds + LONGEST_STEP_SECONDS) {
        light_meters(desk, desk->heard_seconds, heard);
    }
    desk->heard_seconds = heard;
}

static int64_t tick_of_bar(const atc_midi_desk *desk, int64_t bar) {
    int64_t tick = 0;
    (void)atc_meter_map_tick_of(atc_midi_file_meter_map(desk->piece->file), bar, 1, 0, &tick);
    return atc_rescale_ticks(tick, ATC_PPQ, desk->piece->info.ppq);
}

// Notes the new bar at once, as the next key may come before the next block.
static void go_to_bar(atc_midi_desk *desk, int64_t bar) {
    bar = atc_max64(bar, 1);
    const int64_t tick = tick_of_bar(desk, bar);
    if (tick <= desk->piece->info.length &&
        atc_transport_seek(desk->piece->transport, tick) == ATC_OK) {
        desk->position.bar = bar;
    }
}

static void toggle_loop(atc_midi_desk *desk) {
    const int64_t bar = desk->position.bar;
    const int64_t bars = desk->position.looping ? 0 : LOOP_BARS;
    (void)atc_transport_set_loop(desk->piece->transport, tick_of_bar(desk, bar),
                                 tick_of_bar(desk, bar + bars));
}

static void set_tempo(atc_midi_desk *desk, double bpm) {
    if (atc_transport_set_tempo(desk->piece->transport, bpm) == ATC_OK) {
        desk->bpm = bpm;
    }
}

static void nudge_tempo(atc_midi_desk *desk, double step) {
    const double bpm = desk->bpm != 0 ? desk->bpm : desk->position.bpm;
    set_tempo(desk, atc_clamp(round(bpm) + step, 1, 1000));
}

// Muting is an edit, so the notes that are held end and the controllers carry on.
static atc_status leave_out_muted(const atc_midi_desk *desk) {
    bool muted[ATC_MIDI_CHANNELS] = {0};
    for (int32_t i = 0; i < desk->row_count; i++) {
        muted[desk->rows[i].channel] = desk->rows[i].muted;
    }
    const atc_timeline *whole = desk->piece->timeline;
    atc_timeline_event *kept = calloc((size_t)desk->piece->info.event_count + 1, sizeof *kept);
    if (kept == NULL) {
        return ATC_OUT_OF_MEMORY;
    }
    int32_t count = 0;
    for (int32_t i = 0; atc_timeline_get_event(whole, i, &kept[count]) == ATC_OK; i++) {
        const atc_message *message = &kept[count].message;
        count += message->type != ATC_MESSAGE_NOTE_ON || !muted[message->channel];
    }
    atc_timeline *edited = NULL;
    atc_status status = atc_timeline_edit(whole, 0, INT64_MAX, kept, count, &edited);
    if (status == ATC_OK) {
        status = atc_transport_set_timeline(desk->piece->transport, edited);
    }
    atc_timeline_close(edited);
    free(kept);
    return status;
}

static void toggle_mute(atc_midi_desk *desk) {
    bool *muted = &desk->rows[desk->row].muted;
    *muted = !*muted;
    if (leave_out_muted(desk) != ATC_OK) {
        *muted = !*muted;
    }
}

static void toggle_playing(atc_midi_desk *desk, atc_status (*halt)(atc_transport *transport)) {
    atc_transport *transport = desk->piece->transport;
    if (desk->position.state == ATC_TRANSPORT_PLAYING) {
        (void)halt(transport);
        return;
    }
    if (desk->position.state == ATC_TRANSPORT_FINISHED) {
        (void)atc_transport_stop(transport);
    }
    (void)atc_transport_play(transport, 0);
}

void atc_midi_desk_press(atc_midi_desk *desk, int key) {
    switch (key) {
    case ' ':
    case 's':
        toggle_playing(desk, key == ' ' ? atc_transport_pause : atc_transport_stop);
        break;
    case ATC_KEY_LEFT:
    case ATC_KEY_RIGHT:
        go_to_bar(desk, desk->position.bar + (key == ATC_KEY_LEFT ? -1 : 1));
        break;
    case ATC_KEY_PAGE_UP:
    case ATC_KEY_PAGE_DOWN:
        go_to_bar(desk, desk->position.bar + (key == ATC_KEY_PAGE_UP ? -PAGE_BARS : PAGE_BARS));
        break;
    case ATC_KEY_HOME:
        go_to_bar(desk, 1);
        break;
    case ATC_KEY_UP:
        desk->row -= desk->row > 0;
        break;
    case ATC_KEY_DOWN:
        desk->row += desk->row + 1 < desk->row_count;
        break;
    case 'm':
        toggle_mute(desk);
        break;
    case 'l':
        toggle_loop(desk);
        break;
    case '+':
    case '=':
    case '-':
        nudge_tempo(desk, key == '-' ? -BPM_STEP : BPM_STEP);
        break;
    case 't':
        set_tempo(desk, 0);
        break;
    default:
        break;
    }
}
