// The vector vocabulary in SSE2.
#ifndef ATC_DSP_VECTOR_SSE2_H
#define ATC_DSP_VECTOR_SSE2_H

#include "base/util.h"
#include "dsp/product_table.h"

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

ATC_ALWAYS_INLINE atc_v8 atc_v8_load_pairs(const float *a, const float *b, const float *c,
                                           const float *d) {
    return (atc_v8){_mm_castsi128_ps(_mm_unpacklo_epi64(_mm_loadu_si64(a), _mm_loadu_si64(b))),
                    _mm_castsi128_ps(_mm_unpacklo_epi64(_mm_loadu_si64(c), _mm_loadu_si64(d)))};
}

ATC_ALWAYS_INLINE atc_v8 atc_v8_if_positive(atc_v8 test, atc_v8 a, atc_v8 b) {
    const __m128 low = _mm_cmplt_ps(_mm_setzero_ps(), test.low);
    const __m128 high = _mm_cmplt_ps(_mm_setzero_ps(), test.high);
    return (atc_v8){_mm_or_ps(_mm_and_ps(low, a.low), _mm_andnot_ps(low, b.low)),
                    _mm_or_ps(_mm_and_ps(high, a.high), _mm_andnot_ps(high, b.high))};
}

ATC_ALWAYS_INLINE atc_v8 atc_v8_look_up(const atc_product_table *table, int32_t base, atc_v8 a) {
    const __m128i first = _mm_set1_epi32(base);
    uint8_t at[32];
    _mm_storeu_si128((void *)at, _mm_add_epi32(first, _mm_cvttps_epi32(a.low)));
    _mm_storeu_si128((void *)(at + 16), _mm_add_epi32(first, _mm_cvttps_epi32(a.high)));
    const float *all = table->products;
    return (atc_v8){_mm_setr_ps(all[at[0]], all[at[4]], all[at[8]], all[at[12]]),
                    _mm_setr_ps(all[at[16]], all[at[20]], all[at[24]], all[at[28]])};
}

#endif
