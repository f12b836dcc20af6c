// Four floats in SSE2.
#ifndef ATC_DSP_QUAD_SSE2_H
#define ATC_DSP_QUAD_SSE2_H

#include "base/util.h"

#include <emmintrin.h>

typedef __m128 atc_v4;

ATC_ALWAYS_INLINE atc_v4 atc_v4_load(const float *from) {
    return _mm_loadu_ps(from);
}

ATC_ALWAYS_INLINE void atc_v4_store(float *to, atc_v4 a) {
    _mm_storeu_ps(to, a);
}

ATC_ALWAYS_INLINE atc_v4 atc_v4_splat(float value) {
    return _mm_set1_ps(value);
}

ATC_ALWAYS_INLINE atc_v4 atc_v4_make(float a, float b, float c, float d) {
    return _mm_setr_ps(a, b, c, d);
}

ATC_ALWAYS_INLINE atc_v4 atc_v4_add(atc_v4 a, atc_v4 b) {
    return _mm_add_ps(a, b);
}

ATC_ALWAYS_INLINE atc_v4 atc_v4_sub(atc_v4 a, atc_v4 b) {
    return _mm_sub_ps(a, b);
}

ATC_ALWAYS_INLINE atc_v4 atc_v4_mul(atc_v4 a, atc_v4 b) {
    return _mm_mul_ps(a, b);
}

ATC_ALWAYS_INLINE atc_v4 atc_v4_min(atc_v4 a, atc_v4 b) {
    return _mm_min_ps(a, b);
}

ATC_ALWAYS_INLINE atc_v4 atc_v4_max(atc_v4 a, atc_v4 b) {
    return _mm_max_ps(a, b);
}

ATC_ALWAYS_INLINE atc_v4 atc_v4_abs(atc_v4 a) {
    return _mm_andnot_ps(_mm_set1_ps(-0.0F), a);
}

ATC_ALWAYS_INLINE atc_v4 atc_v4_from_ints(const int32_t *from) {
    return _mm_cvtepi32_ps(_mm_loadu_si128((const void *)from));
}

ATC_ALWAYS_INLINE atc_v4 atc_v4_zero_below(atc_v4 a, atc_v4 limit) {
    return _mm_andnot_ps(_mm_cmplt_ps(atc_v4_abs(a), limit), a);
}

ATC_ALWAYS_INLINE atc_v4 atc_v4_low_pairs(atc_v4 a, atc_v4 b) {
    return _mm_shuffle_ps(a, b, 0x44);
}

ATC_ALWAYS_INLINE atc_v4 atc_v4_high_pairs(atc_v4 a, atc_v4 b) {
    return _mm_shuffle_ps(a, b, 0xEE);
}

ATC_ALWAYS_INLINE atc_v4 atc_v4_evens(atc_v4 a, atc_v4 b) {
    return _mm_shuffle_ps(a, b, 0x88);
}

ATC_ALWAYS_INLINE atc_v4 atc_v4_odds(atc_v4 a, atc_v4 b) {
    return _mm_shuffle_ps(a, b, 0xDD);
}

ATC_ALWAYS_INLINE atc_v4 atc_v4_zip_low(atc_v4 a, atc_v4 b) {
    return _mm_unpacklo_ps(a, b);
}

ATC_ALWAYS_INLINE atc_v4 atc_v4_zip_high(atc_v4 a, atc_v4 b) {
    return _mm_unpackhi_ps(a, b);
}

ATC_ALWAYS_INLINE atc_v4 atc_v4_reverse(atc_v4 a) {
    return _mm_shuffle_ps(a, a, 0x1B);
}

ATC_ALWAYS_INLINE atc_v4 atc_v4_load_pairs(const float *a, const float *b) {
    return _mm_castsi128_ps(_mm_unpacklo_epi64(_mm_loadu_si64(a), _mm_loadu_si64(b)));
}

ATC_ALWAYS_INLINE atc_v4 atc_v4_if_positive(atc_v4 test, atc_v4 a, atc_v4 b) {
    const __m128 mask = _mm_cmplt_ps(_mm_setzero_ps(), test);
    return _mm_or_ps(_mm_and_ps(mask, a), _mm_andnot_ps(mask, b));
}

ATC_ALWAYS_INLINE void atc_v4_store_indexes(uint8_t to[16], int32_t base, atc_v4 a) {
    _mm_storeu_si128((void *)to, _mm_add_epi32(_mm_set1_epi32(base), _mm_cvttps_epi32(a)));
}

#endif
