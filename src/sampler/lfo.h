// A triangle that rises from 0 after a delay, as a function of the sampler's clock.
#ifndef ATC_SAMPLER_LFO_H
#define ATC_SAMPLER_LFO_H

#include "base/util.h"

#include <math.h>

typedef struct atc_voice_lfo {
    int64_t begins;                       // the end of its delay, or its last change of rate
    uint32_t phase, step;                 // a whole turn is 2^32
    float to_pitch, to_cutoff, to_volume; // octaves
} atc_voice_lfo;

static inline uint32_t atc_voice_lfo_phase(const atc_voice_lfo *lfo, int64_t frame) {
    return lfo->phase + lfo->step * (uint32_t)atc_max64(frame - lfo->begins, 0);
}

// From -1 to 1.
static inline float atc_voice_lfo_level(const atc_voice_lfo *lfo, int64_t frame) {
    const uint32_t from_trough = atc_voice_lfo_phase(lfo, frame) + 0x40000000U;
    return 1 - fabsf((float)(int32_t)(from_trough >> 8U) * 0x1p-22F - 2);
}

// Carries on from the phase that it has on `frame`.
static inline void atc_voice_lfo_set_rate(atc_voice_lfo *lfo, int64_t frame,
                                          float turns_per_frame) {
    lfo->phase = atc_voice_lfo_phase(lfo, frame);
    lfo->begins = atc_max64(lfo->begins, frame);
    lfo->step = (uint32_t)(atc_clamp(turns_per_frame, 0, 0.25) * 0x1p32);
}

#endif
