// The operators' waveforms, for the FM kernel.
#ifndef ATC_SYNTH_FM_WAVES_H
#define ATC_SYNTH_FM_WAVES_H

#include "dsp/vector.h"
#include "synth/fm_lanes.h"

ATC_ALWAYS_INLINE atc_v8 mul_add(atc_v8 a, atc_v8 b, atc_v8 c) {
    return atc_v8_add(atc_v8_mul(a, b), c);
}

ATC_ALWAYS_INLINE void add_to(float *to, atc_v8 a) {
    atc_v8_store(to, atc_v8_add(a, atc_v8_load(to)));
}

// Into -0.5 to 0.5: a float this large has no room for a fraction.
ATC_ALWAYS_INLINE atc_v8 wrap(atc_v8 turns) {
    const atc_v8 large = atc_v8_splat(0x1.8p23F);
    return atc_v8_sub(turns, atc_v8_sub(atc_v8_add(turns, large), large));
}

// Of wrapped turns, within 7e-6. Feedback waits for each result, and factors are ready sooner than
// a sum of powers.
ATC_ALWAYS_INLINE atc_v8 scaled_sine(atc_v8 x, atc_v8 gain) {
    const atc_v8 square = atc_v8_mul(x, x);
    const atc_v8 scaled = atc_v8_mul(x, atc_v8_mul(gain, atc_v8_splat(32.6092321F)));
    const atc_v8 real_roots = atc_v8_mul(atc_v8_sub(atc_v8_splat(0.25F), square),
                                         atc_v8_sub(atc_v8_splat(0.751952148F), square));
    const atc_v8 rest =
        mul_add(atc_v8_sub(square, atc_v8_splat(1.27934059F)), square, atc_v8_splat(1.02494178F));
    return atc_v8_mul(atc_v8_mul(scaled, real_roots), rest);
}

ATC_ALWAYS_INLINE atc_v8 sine(atc_v8 x) {
    return scaled_sine(x, atc_v8_splat(1));
}

ATC_ALWAYS_INLINE atc_v8 if_negative(atc_v8 test, atc_v8 a, atc_v8 b) {
    return atc_v8_if_positive(atc_v8_sub(atc_v8_splat(0), test), a, b);
}

ATC_ALWAYS_INLINE atc_v8 choose(atc_v8 waves, atc_fm_wave wave, atc_v8 a, atc_v8 others) {
    const atc_v8 distance = atc_v8_sub(waves, atc_v8_splat((float)wave));
    return atc_v8_if_positive(atc_v8_abs(distance), others, a);
}

#define HAS(shapes, wave) (((shapes) >> (wave)) & 1U)

// Only the waves that some lane uses are worked out.
ATC_ALWAYS_INLINE atc_v8 shape(atc_v8 waves, uint32_t shapes, atc_v8 x, const float *noise) {
    const atc_v8 zero = atc_v8_splat(0);
    const atc_v8 plain = sine(x);
    const atc_v8 twice = atc_v8_add(x, x);
    atc_v8 y = plain;
    if (HAS(shapes, ATC_FM_HALF) | HAS(shapes, ATC_FM_ABS) | HAS(shapes, ATC_FM_QUARTER)) {
        y = choose(waves, ATC_FM_HALF, atc_v8_max(plain, zero), y);
        y = choose(waves, ATC_FM_ABS, atc_v8_abs(plain), y);
        y = choose(waves, ATC_FM_QUARTER, if_negative(wrap(twice), zero, atc_v8_abs(plain)), y);
    }
    if (HAS(shapes, ATC_FM_ALTERNATING) | HAS(shapes, ATC_FM_CAMEL)) {
        const atc_v8 quick = if_negative(x, zero, sine(wrap(twice)));
        y = choose(waves, ATC_FM_ALTERNATING, quick, y);
        y = choose(waves, ATC_FM_CAMEL, atc_v8_abs(quick), y);
    }
    if (HAS(shapes, ATC_FM_SQUARE) | HAS(shapes, ATC_FM_SAW)) {
        y = choose(waves, ATC_FM_SQUARE, if_negative(x, atc_v8_splat(-1), atc_v8_splat(1)), y);
        y = choose(waves, ATC_FM_SAW, twice, y);
    }
    return HAS(shapes, ATC_FM_NOISE) ? choose(waves, ATC_FM_NOISE, atc_v8_load(noise), y) : y;
}

// The shift register is x^17 + x^3 + 1, so its next 14 bits follow from those that it holds, and
// it need only be shifted once in a run of steps.
static void make_lane_noise(atc_fm_operator_lanes *lanes, int32_t lane, int32_t steps, float *out,
                            int32_t stride) {
    static const float levels[] = {-1, 1};
    const uint64_t speed = lanes->noise_speed[lane];
    uint64_t clock = lanes->noise_clock[lane];
    uint32_t bits = lanes->noise[lane];
    for (int32_t step = 0; step < steps;) {
        const uint32_t ahead = bits | (bits ^ bits >> 3U) << 17U;
        for (; step < steps && clock >> 32U < 12; step++, clock += speed) {
            out[step * stride] = levels[ahead >> (clock >> 32U) & 1U];
        }
        bits = ahead >> (clock >> 32U) & ATC_FM_NOISE_SEED;
        clock &= UINT32_MAX;
    }
    lanes->noise_clock[lane] = clock;
    lanes->noise[lane] = bits;
}

#endif
