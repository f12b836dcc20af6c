// A Schroeder-Moorer reverb with Freeverb's well-known tuning: on each side, eight damped combs
// side by side and four all-passes in a row. It gives the wet signal only.
#ifndef ATC_DSP_REVERB_H
#define ATC_DSP_REVERB_H

#include "base/memory.h"

typedef struct atc_reverb atc_reverb;

// Each from 0 to 1.
typedef struct atc_reverb_settings {
    float size, damping, width;
} atc_reverb_settings;

// Lives in the arena; null when memory runs out. `cpu` is resolved.
atc_reverb *atc_reverb_create(atc_arena *arena, int32_t sample_rate, atc_cpu cpu,
                              atc_reverb_settings settings);

// The rest never allocates.
void atc_reverb_set(atc_reverb *reverb, atc_reverb_settings settings);

// Adds the reverberation of a mono input to two sides.
void atc_reverb_add(atc_reverb *reverb, const float *input, float *left, float *right,
                    int32_t frames);

// Once its tail is below -120 dB it empties itself, and costs nearly nothing until the next sound.
bool atc_reverb_is_sounding(const atc_reverb *reverb);

void atc_reverb_clear(atc_reverb *reverb);

#endif
