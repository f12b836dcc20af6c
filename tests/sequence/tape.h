// Records what a transport or a query delivers, with frames counted from the start.
#ifndef ATC_TESTS_SEQUENCE_TAPE_H
#define ATC_TESTS_SEQUENCE_TAPE_H

#include "attacca/sequence.h"
#include "support/testing.h"

typedef struct taped {
    int64_t frame;
    atc_message message; // its data is not kept
} taped;

// Starts zeroed.
typedef struct tape {
    taped *at;
    size_t count, capacity;
    int64_t frame;
} tape;

void tape_free(tape *self);

// Advances by exactly `frames`, `block` at a time.
void tape_run(tape *self, atc_transport *transport, int64_t frames, int64_t block);
void tape_query(tape *self, const atc_timeline *timeline, atc_timeline_range range, int64_t frames);

// The message of this type that has `index` others before it. Fails the test if there is none.
taped tape_find(const tape *self, atc_message_type type, size_t index);
size_t tape_count(const tape *self, atc_message_type type);

// Every note-on is followed by exactly one note-off of its id, channel and key.
void expect_notes_paired(const tape *self);

// Note ids may differ.
void expect_same_tape(const tape *a, const tape *b);

atc_timeline *make_timeline(const atc_timeline_event *events, size_t count, double bpm,
                            int64_t length);
atc_timeline_event make_event(int64_t tick, atc_message_type type, int32_t channel, int32_t number,
                              float value);

#endif
