// Walks the patterns, and keeps each note until it has had its note-off and its controls.
#include "arrangement/performer.h"
#include "attacca/sequence.h"

#include <math.h>

// What a layer may send in 10 ms. A tiny loop could otherwise hold up the audio thread for good.
enum {
    NOTES_PER_WINDOW = 128,
    CONTROLS_PER_WINDOW = 256,
};

// Keeps our ids apart from those that a game gives a shared instrument.
#define OWN_ID 0x80000000U

static double swung(const atc_performer *performer, int32_t layer, int64_t pass, double quarter) {
    const double straight = (double)pass * performer->project->patterns[layer].length + quarter;
    return atc_swing(straight, performer->swing_step, performer->swing_ratio);
}

static int64_t frame_of(const atc_performer *performer, const atc_live_note *live, double quarter) {
    const double moved = swung(performer, live->layer, live->pass, quarter);
    return atc_beat_clock_frame(&performer->clock, atc_performer_position(performer, moved));
}

static int64_t onset_of(const atc_performer *performer, int32_t layer, int64_t cursor) {
    const atc_pattern *pattern = &performer->project->patterns[layer];
    if (pattern->note_count == 0 || (pattern->length == 0 && cursor >= pattern->note_count)) {
        return ATC_NEVER;
    }
    return atc_performer_position(performer,
                                  swung(performer, layer, cursor / pattern->note_count,
                                        pattern->notes[cursor % pattern->note_count].quarter));
}

static void time_cursor(atc_performer *performer, int32_t layer) {
    const int64_t onset = onset_of(performer, layer, performer->layers[layer].cursor);
    performer->layers[layer].due =
        onset == ATC_NEVER ? ATC_NEVER : atc_beat_clock_frame(&performer->clock, onset);
}

void atc_notes_seek(atc_performer *performer, int32_t layer, int64_t position) {
    int64_t low = performer->layers[layer].cursor - 1;
    int64_t high = low + 1;
    for (int64_t step = 1; high < ATC_NEVER && onset_of(performer, layer, high) < position;
         step *= 2) {
        low = high;
        high += step;
    }
    while (high - low > 1) {
        const int64_t middle = low + (high - low) / 2;
        *(onset_of(performer, layer, middle) < position ? &low : &high) = middle;
    }
    performer->layers[layer].cursor = high;
    time_cursor(performer, layer);
}

static void time_control(const atc_performer *performer, atc_live_note *live) {
    live->control_due =
        live->next_control < live->note->control_count
            ? frame_of(performer, live, live->note->controls[live->next_control].quarter)
            : ATC_NEVER;
}

// Rounds up, unless the excess is only the noise of arithmetic.
static int64_t frames_covering(const atc_performer *performer, double seconds) {
    return (int64_t)ceil(seconds * performer->sample_rate - 1e-6);
}

// A score's note lasts its duration, rounded up. A layer's ends on the grid, where the next begins.
static int64_t end_of(const atc_performer *performer, const atc_live_note *live) {
    const atc_pattern_note *note = live->note;
    if (!atc_project_is_score(performer->project) || note->stopped) {
        return frame_of(performer, live, note->end);
    }
    const atc_tempo_map map = atc_beat_clock_map(&performer->clock);
    const double seconds =
        atc_tempo_map_seconds_of_quarter(&map, swung(performer, 0, 0, note->end)) -
        atc_tempo_map_seconds_of_quarter(&map, swung(performer, 0, 0, note->quarter));
    return frame_of(performer, live, note->quarter) + frames_covering(performer, seconds);
}

static void time_note(const atc_performer *performer, atc_live_note *live) {
    live->end = atc_max64(live->start + 1, end_of(performer, live));
    time_control(performer, live);
}

void atc_notes_retime(atc_performer *performer) {
    for (int32_t layer = 0; layer < performer->project->pattern_count; layer++) {
        time_cursor(performer, layer);
    }
    for (int32_t i = 0; i < performer->note_count; i++) {
        time_note(performer, &performer->notes[i]);
    }
}

static atc_message message_for(const atc_live_note *live, atc_message_type type, double value) {
    atc_message message =
        atc_message_make(type, 0, (int32_t)(live->note->event->key + 0.5), (float)value);
    message.note_id = live->id;
    message.priority = live->priority;
    return message;
}

static void note_tail(atc_performer *performer, const atc_live_note *live) {
    performer->tails_end =
        atc_max64(performer->tails_end,
                  performer->now + frames_covering(performer, live->note->release_seconds));
}

static void release(atc_performer *performer, atc_live_note *live) {
    if (live->held) {
        live->held = false;
        atc_outputs_send(&performer->outputs, live->layer,
                         message_for(live, ATC_MESSAGE_NOTE_OFF, 64));
        note_tail(performer, live);
    }
}

void atc_notes_release_all(atc_performer *performer) {
    for (int32_t i = 0; i < performer->note_count; i++) {
        release(performer, &performer->notes[i]);
    }
    performer->note_count = 0;
}

void atc_notes_cut(atc_performer *performer, int32_t layer, int64_t frame) {
    for (int32_t i = 0; i < performer->note_count; i++) {
        if (performer->notes[i].layer == layer) {
            performer->notes[i].cut = frame;
        }
    }
}

static int32_t worth_of(const atc_live_note *live) {
    return live->held ? live->priority : -1;
}

// Gives up the oldest note that has ended, or else the oldest of the lowest priority.
static bool make_room(atc_performer *performer, uint8_t priority) {
    atc_live_note *victim = performer->notes;
    atc_live_note *end = performer->notes + performer->note_count;
    for (atc_live_note *live = victim + 1; live < end; live++) {
        victim = worth_of(live) < worth_of(victim) ? live : victim;
    }
    if (worth_of(victim) > priority) {
        return false;
    }
    release(performer, victim);
    memmove(victim, victim + 1, (size_t)(end - victim - 1) * sizeof *victim);
    performer->note_count--;
    return true;
}

static void start_note(atc_performer *performer, int32_t layer, int64_t cursor) {
    const atc_pattern *pattern = &performer->project->patterns[layer];
    const atc_pattern_note *note = &pattern->notes[cursor % pattern->note_count];
    const uint8_t priority = (uint8_t)atc_max32(pattern->priority, note->event->priority);
    if (performer->note_count == ATC_MAX_LIVE_NOTES && !make_room(performer, priority)) {
        performer->refused_notes++;
        return;
    }
    atc_live_note *live = &performer->notes[performer->note_count++];
    *live = (atc_live_note){.note = note,
                            .pass = cursor / pattern->note_count,
                            .start = performer->now,
                            .cut = ATC_NEVER,
                            .id = ++performer->last_id | OWN_ID,
                            .layer = layer,
                            .priority = priority,
                            .held = true};
    time_note(performer, live);
    const atc_message on = message_for(live, ATC_MESSAGE_NOTE_ON, note->event->velocity * 127);
    atc_note_extras extras = atc_note_extras_defaults();
    extras.voice = note->voice;
    extras.semitones = note->event->key - on.number;
    extras.pan = note->event->pan;
    atc_outputs_send_note(&performer->outputs, layer, on, extras);
}

// Returns the frame on which the next window begins.
static int64_t enter_window(atc_performer *performer, atc_live_layer *layer) {
    const int64_t window = performer->now / performer->window_frames;
    if (layer->window != window) {
        layer->window = window;
        layer->notes_sent = layer->controls_sent = 0;
    }
    return (window + 1) * performer->window_frames;
}

static void start_due_notes(atc_performer *performer, int32_t index) {
    atc_live_layer *layer = &performer->layers[index];
    while (layer->due <= performer->now) {
        const int64_t next_window = enter_window(performer, layer);
        const int64_t cursor = layer->cursor++;
        if (layer->notes_sent++ < NOTES_PER_WINDOW) {
            start_note(performer, index, cursor);
            time_cursor(performer, index);
        } else {
            atc_notes_seek(performer, index,
                           atc_beat_clock_first_from(&performer->clock, next_window));
            performer->skipped_notes += (uint64_t)(layer->cursor - cursor);
        }
    }
}

// Controls that do not fit a window wait for the next, so that the last of them still counts.
static void send_due_controls(atc_performer *performer, atc_live_note *live) {
    atc_live_layer *layer = &performer->layers[live->layer];
    while (live->control_due <= performer->now) {
        const int64_t next_window = enter_window(performer, layer);
        if (layer->controls_sent == CONTROLS_PER_WINDOW) {
            live->control_due = next_window;
            return;
        }
        layer->controls_sent++;
        const atc_note_control *control = live->note->controls[live->next_control++].control;
        atc_message message = message_for(live, ATC_MESSAGE_NOTE_CONTROL, 0);
        message.data = control;
        message.data_size = sizeof *control;
        atc_outputs_send(&performer->outputs, live->layer, message);
        if (!live->held && (control->changes & ATC_NOTE_ENVELOPES)) {
            note_tail(performer, live);
        }
        time_control(performer, live);
    }
}

int64_t atc_notes_play_due(atc_performer *performer) {
    for (int32_t i = 0; i < performer->note_count; i++) {
        atc_live_note *live = &performer->notes[i];
        if (atc_min64(live->end, live->cut) <= performer->now) {
            release(performer, live);
        }
        live->control_due = live->cut <= performer->now ? ATC_NEVER : live->control_due;
    }
    int64_t due = ATC_NEVER;
    for (int32_t layer = 0; layer < performer->project->pattern_count; layer++) {
        if (atc_has_layer(performer->active, layer)) {
            start_due_notes(performer, layer);
            due = atc_min64(due, performer->layers[layer].due);
        }
    }
    int32_t kept = 0;
    for (int32_t i = 0; i < performer->note_count; i++) {
        atc_live_note *live = &performer->notes[i];
        send_due_controls(performer, live);
        if (live->held || live->control_due != ATC_NEVER) {
            due = atc_min64(due, atc_min64(live->control_due, live->cut));
            due = live->held ? atc_min64(due, live->end) : due;
            performer->notes[kept++] = *live;
        }
    }
    performer->note_count = kept;
    return due;
}
