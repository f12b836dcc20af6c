#include "dsp/mix.h"

#include <float.h>
#include <math.h>

bool atc_has_faint_samples(const float *samples, int64_t count) {
    // No early exit, so that the loop vectorises.
    uint32_t found = 0;
    for (int64_t i = 0; i < count; i++) {
        found |= (uint32_t)(fabsf(samples[i]) < ATC_FAINT) & (uint32_t)(samples[i] != 0);
    }
    return found != 0;
}

void atc_clean_samples(float *samples, int64_t count) {
    for (int64_t i = 0; i < count; i++) {
        samples[i] = fabsf(samples[i]) <= FLT_MAX ? samples[i] : 0;
    }
}
