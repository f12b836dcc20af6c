// The vector vocabulary in AVX2.
#ifndef ATC_DSP_VECTOR_AVX2_H
#define ATC_DSP_VECTOR_AVX2_H

#include "base/util.h"
#include "dsp/product_table.h"

#include <immintrin.h>

typedef __m256 atc_v8;

ATC_ALWAYS_INLINE atc_v8 atc_v8_load(const float *from) {
    return _mm256_loadu_ps(from);
}

ATC_ALWAYS_INLINE void atc_v8_store(float *to, atc_v8 a) {
    _mm256_storeu_ps(to, a);
}

ATC_ALWAYS_INLINE atc_v8 atc_v8_splat(float value) {
    return _mm256_set1_ps(value);
}

ATC_ALWAYS_INLINE atc_v8 atc_v8_add(atc_v8 a, atc_v8 b) {
    return _mm256_add_ps(a, b);
}

ATC_ALWAYS_INLINE atc_v8 atc_v8_sub(atc_v8 a, atc_v8 b) {
    return _mm256_sub_ps(a, b);
}

ATC_ALWAYS_INLINE atc_v8 atc_v8_mul(atc_v8 a, atc_v8 b) {
    return _mm256_mul_ps(a, b);
}

ATC_ALWAYS_INLINE atc_v8 atc_v8_min(atc_v8 a, atc_v8 b) {
    return _mm256_min_ps(a, b);
}

ATC_ALWAYS_INLINE atc_v8 atc_v8_max(atc_v8 a, atc_v8 b) {
    return _mm256_max_ps(a, b);
}

ATC_ALWAYS_INLINE atc_v8 atc_v8_abs(atc_v8 a) {
    return _mm256_andnot_ps(_mm256_set1_ps(-0.0F), a);
}

ATC_ALWAYS_INLINE atc_v8 atc_v8_from_ints(const int32_t *from) {
    return _mm256_cvtepi32_ps(_mm256_loadu_si256((const void *)from));
}

ATC_ALWAYS_INLINE atc_v8 atc_v8_zero_below(atc_v8 a, atc_v8 limit) {
    return _mm256_andnot_ps(_mm256_cmp_ps(atc_v8_abs(a), limit, _CMP_LT_OQ), a);
}

ATC_ALWAYS_INLINE atc_v8 atc_v8_load_halves(const float *low, const float *high) {
    return _mm256_loadu2_m128(high, low);
}

ATC_ALWAYS_INLINE void atc_v8_store_halves(float *low, float *high, atc_v8 a) {
    _mm256_storeu2_m128(high, low, a);
}

ATC_ALWAYS_INLINE atc_v8 atc_v8_low_pairs(atc_v8 a, atc_v8 b) {
    return _mm256_shuffle_ps(a, b, 0x44);
}

ATC_ALWAYS_INLINE atc_v8 atc_v8_high_pairs(atc_v8 a, atc_v8 b) {
    return _mm256_shuffle_ps(a, b, 0xEE);
}

ATC_ALWAYS_INLINE atc_v8 atc_v8_evens(atc_v8 a, atc_v8 b) {
    return _mm256_shuffle_ps(a, b, 0x88);
}

ATC_ALWAYS_INLINE atc_v8 atc_v8_odds(atc_v8 a, atc_v8 b) {
    return _mm256_shuffle_ps(a, b, 0xDD);
}

ATC_ALWAYS_INLINE atc_v8 atc_v8_low_halves(atc_v8 a, atc_v8 b) {
    return _mm256_permute2f128_ps(a, b, 0x20);
}

ATC_ALWAYS_INLINE atc_v8 atc_v8_high_halves(atc_v8 a, atc_v8 b) {
    return _mm256_permute2f128_ps(a, b, 0x31);
}

ATC_ALWAYS_INLINE atc_v8 atc_v8_zip_low(atc_v8 a, atc_v8 b) {
    return _mm256_unpacklo_ps(a, b);
}

ATC_ALWAYS_INLINE atc_v8 atc_v8_zip_high(atc_v8 a, atc_v8 b) {
    return _mm256_unpackhi_ps(a, b);
}

ATC_ALWAYS_INLINE atc_v8 atc_v8_reverse(atc_v8 a) {
    return _mm256_permutevar8x32_ps(a, _mm256_setr_epi32(7, 6, 5, 4, 3, 2, 1, 0));
}

ATC_ALWAYS_INLINE atc_v8 atc_v8_load_pairs(const float *a, const float *b, const float *c,
                                           const float *d) {
    const __m256i first = _mm256_blend_epi32(_mm256_castsi128_si256(_mm_loadu_si64(a)),
                                             _mm256_broadcastq_epi64(_mm_loadu_si64(b)), 0x0C);
    const __m256i last = _mm256_blend_epi32(_mm256_broadcastq_epi64(_mm_loadu_si64(c)),
                                            _mm256_broadcastq_epi64(_mm_loadu_si64(d)), 0xC0);
    return _mm256_castsi256_ps(_mm256_blend_epi32(first, last, 0xF0));
}

ATC_ALWAYS_INLINE atc_v8 atc_v8_if_positive(atc_v8 test, atc_v8 a, atc_v8 b) {
    const atc_v8 mask = _mm256_cmp_ps(_mm256_setzero_ps(), test, _CMP_LT_OQ);
    return _mm256_or_ps(_mm256_and_ps(mask, a), _mm256_andnot_ps(mask, b));
}

// Three permutes are several times quicker than a gather.
ATC_ALWAYS_INLINE atc_v8 atc_v8_look_up(const atc_product_table *table, int32_t base, atc_v8 a) {
    const __m256i index = _mm256_add_epi32(_mm256_set1_epi32(base), _mm256_cvttps_epi32(a));
    const atc_v8 low = _mm256_permutevar8x32_ps(atc_v8_load(table->low), index);
    const atc_v8 middle =
        _mm256_permutevar8x32_ps(atc_v8_load(table->middle), _mm256_srli_epi32(index, 3));
    const atc_v8 high = _mm256_permutevar_ps(atc_v8_load_halves(table->high, table->high),
                                             _mm256_srli_epi32(index, 6));
    return _mm256_mul_ps(_mm256_mul_ps(low, middle), high);
}

#endif
