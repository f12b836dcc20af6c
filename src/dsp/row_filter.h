// The state-variable filter of dsp/filter.h for one mono row, with resonance and every response.
#ifndef ATC_DSP_ROW_FILTER_H
#define ATC_DSP_ROW_FILTER_H

#include "dsp/filter.h"

#include <math.h>

// The kernels load it as eight floats.
typedef struct atc_row_filter {
    float keep, feed, leak, out_d;
    float out_band, out_low, band, low;
} atc_row_filter;

// How much of the input, the band-pass and the low-pass the output holds. With damping k (1 / Q):
// low-pass {0, 0, 1}, high-pass {1, -k, -1}, band-pass {0, k, 0}, notch {1, -k, 0}, and a bell of
// gain A * A is {1, k * (A * A - 1), 0} with k = 1 / (Q * A).
typedef struct atc_filter_blend {
    float input, band, low;
} atc_filter_blend;

// Both leave the state alone. `cutoff` is a fraction of the sample rate, held within 1e-5 to 0.49.
void atc_row_filter_tune(atc_row_filter *filter, float cutoff, float damping,
                         atc_filter_blend blend);

// 6 dB per octave; it has no band-pass.
void atc_row_filter_tune_one_pole(atc_row_filter *filter, float cutoff, atc_filter_blend blend);

// Call it on a grid of ATC_FILTER_FLUSH_FRAMES.
static inline void atc_row_filter_flush(atc_row_filter *filter) {
    if (fabsf(filter->band) + fabsf(filter->low) < ATC_FILTER_FLUSH_BELOW) {
        filter->band = 0;
        filter->low = 0;
    }
}

#endif
