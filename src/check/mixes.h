// The parameter values that are worth hearing. Turning every layer up would not do, since layers
// that curves crossfade never sound together.
#ifndef ATC_CHECK_MIXES_H
#define ATC_CHECK_MIXES_H

#include "check/solver.h"

typedef struct atc_mix {
    float values[ATC_MAX_PARAMETERS];
    float gains[ATC_MAX_LAYERS], cutoffs[ATC_MAX_LAYERS];
} atc_mix;

// The fullest mix comes first; then, for each layer that is not at its loudest there, one in which
// it is.
typedef struct atc_mixes {
    atc_mix items[ATC_MAX_LAYERS + 1];
    int32_t count;
} atc_mixes;

void atc_find_mixes(const atc_plan *plan, atc_mixes *mixes);

// The nearest mixes whose values lie in `ranges`, without those that sound alike.
void atc_confine_mixes(const atc_plan *plan, const atc_mixes *mixes, const atc_value_range *ranges,
                       atc_mixes *confined);

bool atc_mixes_alike(const atc_mix *a, const atc_mix *b);

#endif
