// A transport's whole state of play, for one thread. Nothing here allocates.
#ifndef ATC_SEQUENCE_SEQUENCER_H
#define ATC_SEQUENCE_SEQUENCER_H

#include "sequence/held.h"
#include "sequence/live_tempo.h"
#include "sequence/scan.h"

// A block ends once it has this many messages.
#define ATC_BLOCK_MESSAGES 1024

// The room that the outbox needs: a block, and then the most that one step can add.
static inline size_t atc_sequencer_most_messages(int32_t max_notes) {
    return ATC_BLOCK_MESSAGES + (size_t)max_notes + ATC_CHASE_MOST_MESSAGES + 128;
}

// What is played. All of it is borrowed.
typedef struct atc_score {
    const atc_timeline *timeline;
    int64_t loop_start, loop_end; // in ticks
    const atc_chase *at_loop_start;
} atc_score;

typedef struct atc_count_in {
    atc_message click;
    int32_t beats, struck;
    int32_t beats_per_bar, last_beat; // the last click is on this beat of its bar, from 0
    double beat_frames;
    int64_t frame;
} atc_count_in;

typedef struct atc_sequencer {
    atc_score score;
    atc_transport_state state;
    atc_count_in count_in;

    atc_beat_clock clock;
    atc_live_tempo live_tempo;
    int64_t frame;    // on the clock; it moves only while playing
    int64_t position; // at that frame
    atc_mark played;  // every cue up to here was sent; it may lag the position by half a frame
    bool at_rest;     // nothing was played since the last seek

    bool looping;
    atc_stretch pass, last_pass; // a groove may move events of the last pass into this one
    atc_grooves grooves;
    int64_t groove_settles; // where the old groove has no events left, or ATC_NEVER
    atc_groove next_groove; // it waits for that
    bool groove_waits;

    atc_held_notes held;
    atc_chase sent;
    atc_outbox outbox;
} atc_sequencer;

// Give it `held`, `outbox` and the count-in's click, and zero the rest.
void atc_sequencer_init(atc_sequencer *self, atc_score score, int32_t sample_rate);

// These send messages at offset 0, and need an outbox that is not yet full.
void atc_sequencer_play(atc_sequencer *self, int32_t count_in_beats);
void atc_sequencer_pause(atc_sequencer *self);
void atc_sequencer_stop(atc_sequencer *self, const atc_chase *at_start);
void atc_sequencer_seek(atc_sequencer *self, int64_t tick, const atc_chase *there);
void atc_sequencer_set_tempo(atc_sequencer *self, double bpm);
void atc_sequencer_set_groove(atc_sequencer *self, const atc_groove *groove);
// The old score must still be there. `at_start` is for a score of another resolution.
void atc_sequencer_set_score(atc_sequencer *self, atc_score score, const atc_chase *at_start);

static inline bool atc_sequencer_is_full(const atc_sequencer *self) {
    return self->outbox.count >= ATC_BLOCK_MESSAGES;
}

// Adds a block's messages to the outbox, describes its first frame, and returns its length.
int64_t atc_sequencer_advance(atc_sequencer *self, int64_t frames, atc_transport_position *start);

atc_transport_position atc_sequencer_describe(const atc_sequencer *self);

// ---- Between its own files

// Ends the notes, lifts the pedals, and enters a state in which it does not play.
void atc_sequencer_halt(atc_sequencer *self, atc_transport_state state);

// Starts to play at once.
void atc_sequencer_roll(atc_sequencer *self);

// Drops the old groove, and begins the change to one that waits.
void atc_sequencer_settle_groove(atc_sequencer *self);

#endif
