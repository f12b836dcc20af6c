// A voice's filters and equalizer, as a chain of two-pole stages.
#ifndef ATC_SAMPLER_TONE_H
#define ATC_SAMPLER_TONE_H

#include "dsp/row_filter.h"
#include "sampler/region.h"

#define ATC_TONE_STAGES (2 * 3 + ATC_REGION_BANDS)

typedef struct atc_tone {
    int32_t stage_count;
    atc_region_filter swept; // the first filter, which envelopes and LFOs move
    float damping;           // of that one
    float key_0;             // as a fraction of the sample rate
    atc_row_filter stages[ATC_TONE_STAGES];
} atc_tone;

// Tunes all but the first filter's cutoff, from a region's modulated values.
void atc_tone_set(atc_tone *tone, const atc_region *region, const float *values, float sample_rate);

// Sets the first filter's cutoff, in octaves above key 0.
void atc_tone_sweep(atc_tone *tone, float cutoff);

static inline void atc_tone_flush(atc_tone *tone) {
    for (int32_t i = 0; i < tone->stage_count; i++) {
        atc_row_filter_flush(&tone->stages[i]);
    }
}

#endif
