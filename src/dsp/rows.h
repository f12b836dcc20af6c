// Kernels over rows: short runs of mono audio, one for each voice or delay line. Every code path
// gives the same bits, however the frames are divided.
#ifndef ATC_DSP_ROWS_H
#define ATC_DSP_ROWS_H

#include "base/cpu.h"
#include "dsp/row_filter.h"

#include <stdalign.h>

#define ATC_ROW_FRAMES 64
#define ATC_ROW_BATCH 16 // rows that are filtered side by side
#define ATC_ROW_BUSES 4

// Kernels work in whole vectors, so they touch up to seven floats past the frames they are given.
// Rows must start out zeroed.
typedef struct atc_row {
    alignas(32) float at[ATC_ROW_FRAMES + 8];
} atc_row;

// On bus b, frame i has the gain from[b] + step[b] * (index + i).
typedef struct atc_row_gains {
    float from[ATC_ROW_BUSES], step[ATC_ROW_BUSES];
} atc_row_gains;

typedef struct atc_row_kernels {
    // Cubic interpolation at `fraction`, `fraction + step` and so on past source[1], in 32.32 fixed
    // point. Works on `frames` rounded up to eight, and reads two samples past the last place.
    void (*interpolate)(float *out, const float *source, uint32_t fraction, uint64_t step,
                        int32_t frames);
    // Runs up to ATC_ROW_BATCH filters, each over its row, in place.
    void (*filter)(atc_row_filter *const *filters, atc_row *const *rows, int32_t count,
                   int32_t frames);
    // Adds the frames of a row from `first` on to the same frames of two or four buses.
    void (*spread)(atc_row *buses, int32_t bus_count, const atc_row *row, int32_t first,
                   int32_t frames, const atc_row_gains *gains, int32_t index);
    // Writes exactly `frames` of interleaved stereo, with what is far too small to hear as zero.
    void (*interleave)(float *out, const atc_row *left, const atc_row *right, int32_t frames);
} atc_row_kernels;

extern const atc_row_kernels atc_row_kernels_scalar, atc_row_kernels_simd128, atc_row_kernels_avx2;

static inline const atc_row_kernels *atc_row_kernels_for(atc_cpu cpu) {
    return ATC_CPU_PICK(cpu, atc_row_kernels);
}

#endif
