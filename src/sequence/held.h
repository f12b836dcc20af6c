// The notes that have begun and not yet ended. Whoever starts every note through this, and ends
// them all before it stops, leaves none stuck. Nothing here allocates.
#ifndef ATC_SEQUENCE_HELD_H
#define ATC_SEQUENCE_HELD_H

#include "base/util.h"
#include "sequence/outbox.h"

typedef struct atc_held_note {
    int64_t end; // in any unit
    float release_velocity;
    uint32_t id;
    uint8_t channel, key;
    int64_t tick, end_tick; // the owner's, to know the note again
} atc_held_note;

// Give it `notes` and `capacity`, and zero the rest.
typedef struct atc_held_notes {
    atc_held_note *notes; // the soonest to end comes last
    int32_t count, capacity;
    uint32_t last_id;
} atc_held_notes;

// Sends a note-on with a new id, and fills in the note's id, channel and key. When full, it first
// ends the note that is due soonest.
void atc_held_start(atc_held_notes *held, atc_message on, atc_held_note note, atc_outbox *outbox);

static inline int64_t atc_held_next_end(const atc_held_notes *held) {
    return held->count == 0 ? ATC_NEVER : held->notes[held->count - 1].end;
}

// Sends the note-off of the note that is due soonest; of several, the oldest.
void atc_held_end_next(atc_held_notes *held, atc_outbox *outbox);

// Of every note whose end is `end` or earlier. ATC_NEVER ends them all.
void atc_held_end_through(atc_held_notes *held, int64_t end, atc_outbox *outbox);

// Call it after changing the ends of some notes.
void atc_held_sort(atc_held_notes *held);

#endif
