// The vector vocabulary in SSE2.
#ifndef ATC_DSP_VECTOR_SSE2_H
#define ATC_DSP_VECTOR_SSE2_H

#include "base/util.h"

#include <emmintrin.h>

typedef struct atc_v8 {
    __m128 low, high;
} atc_v8;

ATC_ALWAYS_INLINE atc_v8 atc_v8_load_halves(const float *low, const float *high) {
    return (atc_v8){_mm_loadu_ps(low), _mm_loadu_ps(high)};
}

ATC_ALWAYS_INLINE void atc_v8_store_halves(float *low, float *high, atc_v8 a) {
    _mm_storeu_ps(low, a.low);
    _mm_storeu_ps(high, a.high);
}

ATC_ALWAYS_INLINE atc_v8 atc_v8_load(const float *from) {
    return atc_v8_load_halves(from, from + 4);
}

ATC_ALWAYS_INLINE void atc_v8_store(float *to, atc_v8 a) {
    atc_v8_store_halves(to, to + 4, a);
}

ATC_ALWAYS_INLINE atc_v8 atc_v8_splat(float value) {
    return (atc_v8){_mm_set1_ps(value), _mm_set1_ps(value)};
}

ATC_ALWAYS_INLINE atc_v8 atc_v8_add(atc_v8 a, atc_v8 b) {
    return (atc_v8){_mm_add_ps(a.low, b.low), _mm_add_ps(a.high, b.high)};
}

ATC_ALWAYS_INLINE atc_v8 atc_v8_sub(atc_v8 a, atc_v8 b) {
    return (atc_v8){_mm_sub_ps(a.low, b.low), _mm_sub_ps(a.high, b.high)};
}

ATC_ALWAYS_INLINE atc_v8 atc_v8_mul(atc_v8 a, atc_v8 b) {
    return (atc_v8){_mm_mul_ps(a.low, b.low), _mm_mul_ps(a.high, b.high)};
}

ATC_ALWAYS_INLINE atc_v8 atc_v8_min(atc_v8 a, atc_v8 b) {
    return (atc_v8){_mm_min_ps(a.low, b.low), _mm_min_ps(a.high, b.high)};
}

ATC_ALWAYS_INLINE atc_v8 atc_v8_max(atc_v8 a, atc_v8 b) {
    return (atc_v8){_mm_max_ps(a.low, b.low), _mm_max_ps(a.high, b.high)};
}

ATC_ALWAYS_INLINE atc_v8 atc_v8_abs(atc_v8 a) {
    const __m128 sign = _mm_set1_ps(-0.0F);
    return (atc_v8){_mm_andnot_ps(sign, a.low), _mm_andnot_ps(sign, a.high)};
}

ATC_ALWAYS_INLINE atc_v8 atc_v8_from_ints(const int32_t *from) {
    return (atc_v8){_mm_cvtepi32_ps(_mm_loadu_si128((const void *)from)),
                    _mm_cvtepi32_ps(_mm_loadu_si128((const void *)(from + 4)))};
}

ATC_ALWAYS_INLINE atc_v8 atc_v8_zero_below(atc_v8 a, atc_v8 limit) {
    const atc_v8 size = atc_v8_abs(a);
    return (atc_v8){_mm_andnot_ps(_mm_cmplt_ps(size.low, limit.low), a.low),
                    _mm_andnot_ps(_mm_cmplt_ps(size.high, limit.high), a.high)};
}

ATC_ALWAYS_INLINE atc_v8 atc_v8_low_pairs(atc_v8 a, atc_v8 b) {
    return (atc_v8){_mm_shuffle_ps(a.low, b.low, 0x44), _mm_shuffle_ps(a.high, b.high, 0x44)};
}

ATC_ALWAYS_INLINE atc_v8 atc_v8_high_pairs(atc_v8 a, atc_v8 b) {
    return (atc_v8){_mm_shuffle_ps(a.low, b.low, 0xEE), _mm_shuffle_ps(a.high, b.high, 0xEE)};
}

ATC_ALWAYS_INLINE atc_v8 atc_v8_evens(atc_v8 a, atc_v8 b) {
    return (atc_v8){_mm_shuffle_ps(a.low, b.low, 0x88), _mm_shuffle_ps(a.high, b.high, 0x88)};
}

ATC_ALWAYS_INLINE atc_v8 atc_v8_odds(atc_v8 a, atc_v8 b) {
    return (atc_v8){_mm_shuffle_ps(a.low, b.low, 0xDD), _mm_shuffle_ps(a.high, b.high, 0xDD)};
}

ATC_ALWAYS_INLINE atc_v8 atc_v8_low_halves(atc_v8 a, atc_v8 b) {
    return (atc_v8){a.low, b.low};
}

ATC_ALWAYS_INLINE atc_v8 atc_v8_high_halves(atc_v8 a, atc_v8 b) {
    return (atc_v8){a.high, b.high};
}

ATC_ALWAYS_INLINE atc_v8 atc_v8_zip_low(atc_v8 a, atc_v8 b) {
    return (atc_v8){_mm_unpacklo_ps(a.low, b.low), _mm_unpacklo_ps(a.high, b.high)};
}

ATC_ALWAYS_INLINE atc_v8 atc_v8_zip_high(atc_v8 a, atc_v8 b) {
    return (atc_v8){_mm_unpackhi_ps(a.low, b.low), _mm_unpackhi_ps(a.high, b.high)};
}

ATC_ALWAYS_INLINE atc_v8 atc_v8_reverse(atc_v8 a) {
    return (atc_v8){_mm_shuffle_ps(a.high, a.high, 0x1B), _mm_shuffle_ps(a.low, a.low, 0x1B)};
}

#endif
