// Four floats in NEON on AArch64.
#ifndef ATC_DSP_QUAD_NEON_H
#define ATC_DSP_QUAD_NEON_H

#include "base/util.h"

#include <arm_neon.h>

typedef float32x4_t atc_v4;

ATC_ALWAYS_INLINE atc_v4 atc_v4_load(const float *from) {
    return vld1q_f32(from);
}

ATC_ALWAYS_INLINE void atc_v4_store(float *to, atc_v4 a) {
    vst1q_f32(to, a);
}

ATC_ALWAYS_INLINE atc_v4 atc_v4_splat(float value) {
    return vdupq_n_f32(value);
}

ATC_ALWAYS_INLINE atc_v4 atc_v4_make(float a, float b, float c, float d) {
    return vsetq_lane_f32(d, vsetq_lane_f32(c, vsetq_lane_f32(b, vdupq_n_f32(a), 1), 2), 3);
}

ATC_ALWAYS_INLINE atc_v4 atc_v4_add(atc_v4 a, atc_v4 b) {
    return vaddq_f32(a, b);
}

ATC_ALWAYS_INLINE atc_v4 atc_v4_sub(atc_v4 a, atc_v4 b) {
    return vsubq_f32(a, b);
}

ATC_ALWAYS_INLINE atc_v4 atc_v4_mul(atc_v4 a, atc_v4 b) {
    return vmulq_f32(a, b);
}

// The plain minimum and maximum treat NaN and -0 otherwise than the scalar path does.
ATC_ALWAYS_INLINE atc_v4 atc_v4_min(atc_v4 a, atc_v4 b) {
    return vbslq_f32(vcltq_f32(a, b), a, b);
}

ATC_ALWAYS_INLINE atc_v4 atc_v4_max(atc_v4 a, atc_v4 b) {
    return vbslq_f32(vcgtq_f32(a, b), a, b);
}

ATC_ALWAYS_INLINE atc_v4 atc_v4_abs(atc_v4 a) {
    return vabsq_f32(a);
}

ATC_ALWAYS_INLINE atc_v4 atc_v4_from_ints(const int32_t *from) {
    return vcvtq_f32_s32(vld1q_s32(from));
}

ATC_ALWAYS_INLINE atc_v4 atc_v4_zero_below(atc_v4 a, atc_v4 limit) {
    return vbslq_f32(vcltq_f32(vabsq_f32(a), limit), vdupq_n_f32(0), a);
}

ATC_ALWAYS_INLINE atc_v4 atc_v4_low_pairs(atc_v4 a, atc_v4 b) {
    return vcombine_f32(vget_low_f32(a), vget_low_f32(b));
}

ATC_ALWAYS_INLINE atc_v4 atc_v4_high_pairs(atc_v4 a, atc_v4 b) {
    return vcombine_f32(vget_high_f32(a), vget_high_f32(b));
}

ATC_ALWAYS_INLINE atc_v4 atc_v4_evens(atc_v4 a, atc_v4 b) {
    return vuzp1q_f32(a, b);
}

ATC_ALWAYS_INLINE atc_v4 atc_v4_odds(atc_v4 a, atc_v4 b) {
    return vuzp2q_f32(a, b);
}

ATC_ALWAYS_INLINE atc_v4 atc_v4_zip_low(atc_v4 a, atc_v4 b) {
    return vzip1q_f32(a, b);
}

ATC_ALWAYS_INLINE atc_v4 atc_v4_zip_high(atc_v4 a, atc_v4 b) {
    return vzip2q_f32(a, b);
}

ATC_ALWAYS_INLINE atc_v4 atc_v4_reverse(atc_v4 a) {
    return vrev64q_f32(vextq_f32(a, a, 2));
}

ATC_ALWAYS_INLINE atc_v4 atc_v4_load_pairs(const float *a, const float *b) {
    return vcombine_f32(vld1_f32(a), vld1_f32(b));
}

ATC_ALWAYS_INLINE atc_v4 atc_v4_if_positive(atc_v4 test, atc_v4 a, atc_v4 b) {
    return vbslq_f32(vcgtzq_f32(test), a, b);
}

ATC_ALWAYS_INLINE void atc_v4_store_indexes(uint8_t to[16], int32_t base, atc_v4 a) {
    vst1q_u8(to, vreinterpretq_u8_s32(vaddq_s32(vdupq_n_s32(base), vcvtq_s32_f32(a))));
}

#endif
