// Inserts in a row. The chain only borrows them, so an edit can build a new chain around effects
// that go on sounding. Nothing here allocates.
#ifndef ATC_EFFECTS_CHAIN_H
#define ATC_EFFECTS_CHAIN_H

#include "effects/effect.h"

typedef struct atc_effect_chain {
    atc_effect *const *effects; // a null one passes the sound through
    int32_t count;
} atc_effect_chain;

int32_t atc_effect_chain_latency(const atc_effect_chain *chain);

// Each effect is told the position of the sound that reaches it, which the latency before it has
// delayed. The side chain goes to each as it is.
void atc_effect_chain_process(const atc_effect_chain *chain, const atc_effect_context *context,
                              float *left, float *right, int32_t frames);

void atc_effect_chain_reset(const atc_effect_chain *chain);
bool atc_effect_chain_is_sounding(const atc_effect_chain *chain);

// The index of the first effect that has failed, or -1.
int32_t atc_effect_chain_find_failure(const atc_effect_chain *chain);

#endif
