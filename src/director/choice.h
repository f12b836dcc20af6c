// Seeded picks among sections or takes. A pick depends only on the seed and on the picks that were
// played, so looking ahead, or a transition that is cancelled, changes none.
#ifndef ATC_DIRECTOR_CHOICE_H
#define ATC_DIRECTOR_CHOICE_H

#include "base/archive.h"
#include "plan/plan.h"

typedef struct atc_choice_state {
    uint64_t dealt; // bit n: n has played in this round of a shuffle
    uint32_t picks;
    int32_t last; // meaningful once `picks` is above 0
} atc_choice_state;

int32_t atc_choice_peek(const atc_plan_choice *choice, const atc_choice_state *states,
                        uint64_t seed);
void atc_choice_commit(const atc_plan_choice *choice, atc_choice_state *states, int32_t pick);

void atc_archive_choice(atc_archive *archive, atc_choice_state *state, int32_t count);

#endif
