// A delay on each side that a sine sweeps: a chorus or, short and with feedback, a flanger. It
// gives the wet signal only.
#ifndef ATC_DSP_CHORUS_H
#define ATC_DSP_CHORUS_H

#include "base/memory.h"

// The delay and the depth together are held below this.
#define ATC_CHORUS_MAX_SECONDS 0.05F

typedef struct atc_chorus atc_chorus;

typedef struct atc_chorus_settings {
    float hertz;
    float delay_seconds, depth_seconds; // it sweeps from the delay to their sum
    float feedback;                     // within ±0.95
    float width;                        // 0 to 1: up to a quarter of a cycle between the sides
} atc_chorus_settings;

// Lives in the arena; null when memory runs out.
atc_chorus *atc_chorus_create(atc_arena *arena, int32_t sample_rate, atc_chorus_settings settings);

// Adds the delayed inputs, which may be one and the same, to two sides.
void atc_chorus_add(atc_chorus *chorus, const float *in_left, const float *in_right, float *left,
                    float *right, int32_t frames);

bool atc_chorus_is_sounding(const atc_chorus *chorus);

#endif
