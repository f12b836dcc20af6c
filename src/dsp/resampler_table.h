// The resampler's coefficients, as its kernels read them.
#ifndef ATC_DSP_RESAMPLER_TABLE_H
#define ATC_DSP_RESAMPLER_TABLE_H

#include "dsp/resampler.h"

enum {
    // Output frames that are computed together, and fill one vector.
    ATC_RESAMPLER_GROUP = 4,
    // Input frames that a kernel holds at a time: more than the widest row, for 192 to 8 kHz.
    ATC_RESAMPLER_WINDOW = 2304
};

typedef void atc_resampler_kernel(const atc_resampler *resampler, const float *in, int64_t in_first,
                                  float *out, int64_t out_first, int32_t frames);

// The table takes one of two forms.
//
// Exact, when `group_starts` is set: a row for each output frame of the cycle, in the order of
// use. A group's rows are shifted to start on one input frame, so that each load of the input
// serves them all, and are interleaved eight coefficients at a time.
//
// Interpolated: `phases` + 1 rows, evenly spaced from one input frame to the next.
struct atc_resampler {
    atc_resampler_kernel *kernel;
    const float *table;
    const int32_t *group_starts; // the input frame of each group's first output, within the cycle
    int32_t cycle_in, cycle_out; // frames after which the phases repeat
    int32_t reach;
    int32_t width; // of a row, padded with zeros to whole vectors
    int32_t phases;
};

atc_resampler_kernel atc_resample_scalar, atc_resample_simd128, atc_resample_avx2;

#endif
