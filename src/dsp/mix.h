// The mixer's kernels. Audio is interleaved stereo, and so is a gain curve, which holds each
// frame's gain twice. Every code path gives the same bits, however the frames are divided.
#ifndef ATC_DSP_MIX_H
#define ATC_DSP_MIX_H

#include "base/cpu.h"
#include "dsp/filter.h"

// Arithmetic on samples fainter than this, -360 dB, could become subnormal and very slow. They
// count as silence wherever they are scaled or filtered, and otherwise pass through untouched.
#define ATC_FAINT 1e-18F

// Whether any sample is faint but not 0.
bool atc_has_faint_samples(const float *samples, int64_t count);

// Sets whatever is not finite to 0.
void atc_clean_samples(float *samples, int64_t count);

typedef enum atc_curve_law {
    ATC_LAW_LINEAR,  // t
    ATC_LAW_SINE,    // sin(t * pi / 2)
    ATC_LAW_SQUARED, // t * t
} atc_curve_law;

// Frame i has the gain law(base + step * (index + i)).
typedef struct atc_gain_line {
    float base, step;
    int32_t index;
    atc_curve_law law;
} atc_gain_line;

typedef struct atc_mix_input {
    const float *samples;
    const float *curve; // null for `gain`
    float gain;
} atc_mix_input;

typedef struct atc_filter_lane {
    const float *in;
    float *out; // may be `in`
    const atc_filter_coefficients *coefficients;
    atc_filter_state *state;
    // Audio that is mixed next. Memory delivers it while the filter is busy with arithmetic.
    const float *also_fetch;
} atc_filter_lane;

typedef struct atc_mix_kernels {
    // Writes a curve, or multiplies it into one. `curve` has room for whole fours of frames.
    void (*draw)(float *curve, const atc_gain_line *line, bool multiply, int32_t frames);
    // Filters the lanes side by side. `since_flush` is the first frame's place on the flush grid.
    void (*filter)(const atc_filter_lane *lanes, int32_t count, bool highpass, int32_t since_flush,
                   int32_t frames);
    // Adds the scaled inputs, summed in order, times `envelope` unless that is null.
    void (*add)(float *out, const atc_mix_input *inputs, int32_t count, const float *envelope,
                int32_t frames);
    // Writes one scaled input, which may be `out` itself, without its faint samples.
    void (*scale)(float *out, const atc_mix_input *input, int32_t frames);
    // The largest magnitude of a scaled input, times `envelope` unless that is null.
    float (*peak)(const atc_mix_input *input, const float *envelope, int32_t frames);
} atc_mix_kernels;

extern const atc_mix_kernels atc_mix_kernels_scalar, atc_mix_kernels_simd128, atc_mix_kernels_avx2;

static inline const atc_mix_kernels *atc_mix_kernels_for(atc_cpu cpu) {
    return ATC_CPU_PICK(cpu, atc_mix_kernels);
}

#endif
