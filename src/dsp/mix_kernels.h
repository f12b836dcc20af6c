// The body of the mixer's kernels, compiled once for each code path.
#include "dsp/filter_kernel.h"
#include "dsp/mix.h"
#include "dsp/vector.h"

#include <math.h>

enum {
    WIDTH = 8,         // floats in a vector
    STRIDE = 32,       // floats that the sum keeps in registers
    FETCH_AHEAD = 256, // floats between what is summed and what is asked of memory
};

ATC_ALWAYS_INLINE atc_v8 quarter_sine(atc_v8 t) {
    // The Taylor series of sin(t * pi / 2), good to 6e-8 up to t = 1.
    static const float terms[] = {-3.5988432e-6F, 1.6044118e-4F, -4.6817541e-3F,
                                  7.9692626e-2F,  -0.64596410F,  1.5707963F};
    const atc_v8 square = atc_v8_mul(t, t);
    atc_v8 sum = atc_v8_splat(terms[0]);
    for (size_t i = 1; i < ATC_COUNT(terms); i++) {
        sum = atc_v8_add(atc_v8_mul(sum, square), atc_v8_splat(terms[i]));
    }
    return atc_v8_mul(sum, t);
}

ATC_ALWAYS_INLINE void draw_law(float *curve, const atc_gain_line *line, atc_curve_law law,
                                bool multiply, int32_t frames) {
    static const float offsets[WIDTH] = {0, 0, 1, 1, 2, 2, 3, 3};
    const atc_v8 base = atc_v8_splat(line->base);
    const atc_v8 step = atc_v8_splat(line->step);
    atc_v8 index = atc_v8_add(atc_v8_splat((float)line->index), atc_v8_load(offsets));
    for (int32_t at = 0; at < 2 * frames; at += WIDTH) {
        atc_v8 gain = atc_v8_add(base, atc_v8_mul(step, index));
        if (law != ATC_LAW_LINEAR) {
            gain = law == ATC_LAW_SINE ? quarter_sine(gain) : atc_v8_mul(gain, gain);
        }
        atc_v8_store(curve + at, multiply ? atc_v8_mul(gain, atc_v8_load(curve + at)) : gain);
        index = atc_v8_add(index, atc_v8_splat(4));
    }
}

static void draw_curve(float *curve, const atc_gain_line *line, bool multiply, int32_t frames) {
    if (line->law == ATC_LAW_LINEAR && !multiply) {
        draw_law(curve, line, ATC_LAW_LINEAR, false, frames);
    } else {
        draw_law(curve, line, line->law, multiply, frames);
    }
}

ATC_ALWAYS_INLINE atc_v8 gain_vector(const atc_mix_input *input, int32_t at) {
    return input->curve == NULL ? atc_v8_splat(input->gain) : atc_v8_load(input->curve + at);
}

ATC_ALWAYS_INLINE atc_v8 scaled_vector(const atc_mix_input *input, int32_t at) {
    return atc_v8_mul(atc_v8_load(input->samples + at), gain_vector(input, at));
}

ATC_ALWAYS_INLINE float scaled_sample(const atc_mix_input *input, int32_t at) {
    return input->samples[at] * (input->curve == NULL ? input->gain : input->curve[at]);
}

ATC_ALWAYS_INLINE void add_sum(float *out, atc_v8 sum, const float *envelope, int32_t at) {
    const atc_v8 faded = envelope == NULL ? sum : atc_v8_mul(sum, atc_v8_load(envelope + at));
    atc_v8_store(out + at, atc_v8_add(atc_v8_load(out + at), faded));
}

ATC_ALWAYS_INLINE void add_stride(float *out, const atc_mix_input *inputs, int32_t count,
                                  const float *envelope, int32_t at) {
    atc_v8 a = atc_v8_splat(0);
    atc_v8 b = a;
    atc_v8 c = a;
    atc_v8 d = a;
    for (int32_t i = 0; i < count; i++) {
        const atc_mix_input input = inputs[i];
        atc_prefetch(input.samples, at + FETCH_AHEAD);
        atc_prefetch(input.samples, at + FETCH_AHEAD + 2 * WIDTH);
        if (input.curve == NULL && input.gain == 1) {
            a = atc_v8_add(a, atc_v8_load(input.samples + at));
            b = atc_v8_add(b, atc_v8_load(input.samples + at + WIDTH));
            c = atc_v8_add(c, atc_v8_load(input.samples + at + 2 * WIDTH));
            d = atc_v8_add(d, atc_v8_load(input.samples + at + 3 * WIDTH));
            continue;
        }
        a = atc_v8_add(a, scaled_vector(&input, at));
        b = atc_v8_add(b, scaled_vector(&input, at + WIDTH));
        c = atc_v8_add(c, scaled_vector(&input, at + 2 * WIDTH));
        d = atc_v8_add(d, scaled_vector(&input, at + 3 * WIDTH));
    }
    add_sum(out, a, envelope, at);
    add_sum(out, b, envelope, at + WIDTH);
    add_sum(out, c, envelope, at + 2 * WIDTH);
    add_sum(out, d, envelope, at + 3 * WIDTH);
}

static void add_inputs(float *out, const atc_mix_input *inputs, int32_t count,
                       const float *envelope, int32_t frames) {
    const int32_t floats = 2 * frames;
    int32_t at = 0;
    for (; at + STRIDE <= floats; at += STRIDE) {
        add_stride(out, inputs, count, envelope, at);
    }
    for (; at + WIDTH <= floats; at += WIDTH) {
        atc_v8 sum = atc_v8_splat(0);
        for (int32_t i = 0; i < count; i++) {
            sum = atc_v8_add(sum, scaled_vector(&inputs[i], at));
        }
        add_sum(out, sum, envelope, at);
    }
    for (; at < floats; at++) {
        float sum = 0;
        for (int32_t i = 0; i < count; i++) {
            sum += scaled_sample(&inputs[i], at);
        }
        out[at] += envelope == NULL ? sum : sum * envelope[at];
    }
}

// Adding zero turns a negative zero into the plain one that silence has everywhere else.
static void scale_input(float *out, const atc_mix_input *input, int32_t frames) {
    const atc_mix_input from = *input;
    int32_t at = 0;
    for (; at + WIDTH <= 2 * frames; at += WIDTH) {
        const atc_v8 samples =
            atc_v8_zero_below(atc_v8_load(from.samples + at), atc_v8_splat(ATC_FAINT));
        atc_v8_store(out + at,
                     atc_v8_add(atc_v8_mul(samples, gain_vector(&from, at)), atc_v8_splat(0)));
    }
    for (; at < 2 * frames; at++) {
        out[at] = fabsf(from.samples[at]) < ATC_FAINT ? 0 : scaled_sample(&from, at) + 0.0F;
    }
}

static float peak_of_input(const atc_mix_input *input, const float *envelope, int32_t frames) {
    atc_v8 largest = atc_v8_splat(0);
    int32_t at = 0;
    for (; at + WIDTH <= 2 * frames; at += WIDTH) {
        const atc_v8 fade = envelope == NULL ? atc_v8_splat(1) : atc_v8_load(envelope + at);
        largest = atc_v8_max(largest, atc_v8_abs(atc_v8_mul(scaled_vector(input, at), fade)));
    }
    float lanes[WIDTH];
    atc_v8_store(lanes, largest);
    float peak = 0;
    for (int32_t i = 0; i < WIDTH; i++) {
        peak = lanes[i] > peak ? lanes[i] : peak;
    }
    for (; at < 2 * frames; at++) {
        const float size = fabsf(scaled_sample(input, at) * (envelope == NULL ? 1 : envelope[at]));
        peak = size > peak ? size : peak;
    }
    return peak;
}

const atc_mix_kernels ATC_VECTOR_NAME(atc_mix_kernels) = {
    .draw = draw_curve,
    .filter = filter_lanes,
    .add = add_inputs,
    .scale = scale_input,
    .peak = peak_of_input,
};
