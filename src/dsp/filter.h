// The 12 dB per octave state-variable filter, in the trapezoidal form that stays calm while its
// cutoff moves. With d = input - low:
//
//   band'  = keep * band + feed * d
//   low'   = (low + feed * band) + leak * d
//
// The low-pass is (low + low') / 2, and the high-pass high_d * d + high_band * band.
#ifndef ATC_DSP_FILTER_H
#define ATC_DSP_FILTER_H

#include <stdbool.h>
#include <stdint.h>

// Tiny state is cleared on a grid of this many frames, before it can decay into subnormals. That
// is done in place of a flush-to-zero mode, which not every platform has.
#define ATC_FILTER_FLUSH_FRAMES 64
#define ATC_FILTER_FLUSH_BELOW 1e-9F

// Each coefficient is there twice, for left and right, as the kernels load them.
typedef struct atc_filter_coefficients {
    float keep[2], feed[2], leak[2], unused[2], high_d[2], high_band[2];
} atc_filter_coefficients;

typedef struct atc_filter_state {
    float band[2], low[2];
} atc_filter_state;

// Butterworth. The cutoff is held just below the Nyquist frequency.
atc_filter_coefficients atc_filter_design(double hertz, int32_t sample_rate);

static inline bool atc_filter_at_rest(const atc_filter_state *state) {
    return state->band[0] == 0 && state->band[1] == 0 && state->low[0] == 0 && state->low[1] == 0;
}

#endif
