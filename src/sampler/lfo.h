// A slow wave that starts after a delay, as a function of the sampler's clock.
#ifndef ATC_SAMPLER_LFO_H
#define ATC_SAMPLER_LFO_H

#include "sampler/region.h"

#include <math.h>

typedef struct atc_voice_lfo {
    int64_t begins;                       // the end of its delay, or its last change of rate
    uint32_t phase, step;                 // a whole turn is 2^32
    float to_pitch, to_cutoff, to_volume; // octaves
    bool plain;                           // a triangle from 0, with no fade
    uint8_t wave;                         // an atc_lfo_wave
    int64_t wakes;                        // the end of its delay
    float fade_frames;
} atc_voice_lfo;

static inline uint32_t atc_voice_lfo_phase(const atc_voice_lfo *lfo, int64_t frame) {
    return lfo->phase + lfo->step * (uint32_t)atc_max64(frame - lfo->begins, 0);
}

static inline float atc_lfo_triangle(uint32_t phase) {
    return 1 - fabsf((float)(int32_t)((phase + 0x40000000U) >> 8U) * 0x1p-22F - 2);
}

float atc_voice_lfo_shaped_level(const atc_voice_lfo *lfo, int64_t frame);

// From -1 to 1.
static inline float atc_voice_lfo_level(const atc_voice_lfo *lfo, int64_t frame) {
    return lfo->plain ? atc_lfo_triangle(atc_voice_lfo_phase(lfo, frame))
                      : atc_voice_lfo_shaped_level(lfo, frame);
}

// Carries on from the phase that it has on `frame`.
static inline void atc_voice_lfo_set_rate(atc_voice_lfo *lfo, int64_t frame,
                                          float turns_per_frame) {
    lfo->phase = atc_voice_lfo_phase(lfo, frame);
    lfo->begins = atc_max64(lfo->begins, frame);
    lfo->step = (uint32_t)(atc_clamp(turns_per_frame, 0, 0.25) * 0x1p32);
}

#endif
