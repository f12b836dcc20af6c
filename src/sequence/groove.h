// Where a groove puts an event. Swing alone is the public atc_swing.
#ifndef ATC_SEQUENCE_GROOVE_H
#define ATC_SEQUENCE_GROOVE_H

#include "attacca/sequence.h"
#include "sequence/clock.h"

// In positions.
typedef struct atc_placement {
    int64_t start, end; // the end is never earlier
    float value;        // the message's, or a note's humanized velocity
} atc_placement;

// Brings a user's groove, or null, to our size and checks it.
atc_status atc_groove_read(atc_groove *groove, const atc_groove *theirs);

// The most positions that it moves anything by; 0 if it is straight.
int64_t atc_groove_reach(const atc_groove *groove, int32_t ppq);

// Places a message that lasts from `tick` to `end_tick`. Each pass is humanized anew.
atc_placement atc_groove_place(const atc_groove *groove, int32_t ppq, const atc_message *message,
                               int64_t tick, int64_t end_tick, int64_t pass);

#endif
