// The audio thread's half of an arrangement: the clock, the layers' cursors, the notes that sound
// and the changes that wait. It stops on every frame where something is due, so nothing depends on
// the block size.
//
// Positions are the beat clock's. `now` counts the frames played since quarter 0, and so stands
// still in a pause, with all that is timed by it.
#ifndef ATC_ARRANGEMENT_PERFORMER_H
#define ATC_ARRANGEMENT_PERFORMER_H

#include "arrangement/outputs.h"
#include "base/ring.h"
#include "sequence/clock.h"

#define ATC_MAX_LIVE_NOTES 128

typedef struct atc_pending_change {
    atc_change_type type;
    int32_t index;
    double value;
    uint32_t concerned, enabled; // layers, for a section or a layer
    double step;                 // in quarter notes; 0 for at once
    int32_t fade_frames;
    bool preserve_notes;
    int64_t position; // once it is scheduled
} atc_pending_change;

typedef enum atc_direction_type {
    ATC_DIRECT_PLAY,
    ATC_DIRECT_PAUSE,
    ATC_DIRECT_STOP,
    ATC_DIRECT_CHANGE,
    ATC_DIRECT_TEMPO,
    ATC_DIRECT_SWING,
} atc_direction_type;

// A command, on its way from the control thread.
typedef struct atc_direction {
    atc_direction_type type;
    union {
        atc_pending_change change;
        struct {
            uint32_t layers; // those of the initial section
            bool cut;
        } stop;
        struct {
            const atc_tempo_map *map;
            double bpm; // in place of the map, or 0
        } tempo;
        struct {
            double step, ratio;
        } swing;
    };
    int64_t frame; // not before which it applies
} atc_direction;

// One that is held, or has controls to come.
typedef struct atc_live_note {
    const atc_pattern_note *note;
    int64_t pass;
    int64_t start, end, cut, control_due; // frames; the last two may be ATC_NEVER
    uint32_t id;
    int32_t layer, next_control;
    uint8_t priority;
    bool held;
} atc_live_note;

typedef struct atc_live_layer {
    int64_t cursor; // the next note, counting through the passes
    int64_t due;    // its frame
    float gain;
    bool faded; // its level is at 0, or on the way there, whatever its gain
    // What it has sent in the latest window of 10 ms.
    int64_t window;
    int32_t notes_sent, controls_sent;
} atc_live_layer;

typedef struct atc_performer {
    const atc_project *project;
    int32_t sample_rate, window_frames;
    atc_outputs outputs;
    atc_ring *events;
    uint64_t dropped_events;

    atc_state state;
    int64_t frame, now;
    int64_t due; // `now` of the next thing to do; it may be too early
    atc_beat_clock clock;
    int64_t edge, edge_frame; // the first position not yet played, as of that `now`
    double swing_step, swing_ratio;
    int64_t next_beat, beat_due;

    int32_t section, announced_section;
    uint32_t active;
    atc_live_layer layers[ATC_PROJECT_MAX_LAYERS];
    atc_pending_change pending[ATC_ARRANGEMENT_MAX_PENDING]; // soonest first
    int32_t pending_count;
    _Atomic uint32_t settled_changes; // applied or cancelled; the control thread reads it

    atc_live_note notes[ATC_MAX_LIVE_NOTES]; // oldest first
    int32_t note_count;
    uint32_t last_id;
    int64_t tails_end; // of the notes released so far
    uint64_t refused_notes, skipped_notes;

    // The event that waits for silence, and the output frame on which to listen next.
    atc_arrangement_event_type awaited;
    int64_t listen_frame;
} atc_performer;

// ---- performer.c

// The outputs and the events must be set already.
void atc_performer_init(atc_performer *performer, const atc_project *project, int32_t sample_rate);
void atc_performer_obey(atc_performer *performer, const atc_direction *direction);
void atc_performer_render(atc_performer *performer, float *out, size_t frames);

// An event of this frame about a position, and nothing else yet.
atc_arrangement_event atc_performer_event(const atc_performer *performer,
                                          atc_arrangement_event_type type, int64_t position);
void atc_performer_tell(atc_performer *performer, atc_arrangement_event event);
int64_t atc_performer_position(const atc_performer *performer, double quarter);

// The beat, from 0, in which the next frame lies.
static inline int64_t atc_performer_beat(const atc_performer *performer) {
    return performer->next_beat - (performer->beat_due > performer->now);
}

// ---- changes.c

void atc_changes_schedule(atc_performer *performer, atc_pending_change change);

// Returns the frame of the next, or ATC_NEVER.
int64_t atc_changes_apply_due(atc_performer *performer);

// Gains keep their targets.
void atc_changes_drop_all(atc_performer *performer);
atc_arrangement_event atc_changes_event(const atc_performer *performer,
                                        atc_arrangement_event_type type,
                                        const atc_pending_change *change);

// Moves a layer's cursor on to a position and brings up its level.
void atc_changes_bring_in(atc_performer *performer, int32_t layer, int64_t position,
                          int32_t fade_frames);

// ---- notes.c

// Sends this frame's note-offs, note-ons and controls, in that order. Returns the frame of the
// next, or ATC_NEVER.
int64_t atc_notes_play_due(atc_performer *performer);

// Moves a layer's cursor on to its first note at or after a position.
void atc_notes_seek(atc_performer *performer, int32_t layer, int64_t position);

// Has a layer's notes end by a frame; ATC_NEVER takes that back.
void atc_notes_cut(atc_performer *performer, int32_t layer, int64_t frame);
void atc_notes_release_all(atc_performer *performer);

// After a change of tempo or swing.
void atc_notes_retime(atc_performer *performer);

#endif
