// The vector vocabulary on two 128-bit registers. Each quad_*.h gives the operations on one.
#ifndef ATC_DSP_VECTOR_SIMD128_H
#define ATC_DSP_VECTOR_SIMD128_H

#include "base/cpu.h"
#include "dsp/product_table.h"

#if ATC_X86
#include "dsp/quad_sse2.h"
#elif defined(__wasm__)
#include "dsp/quad_wasm.h"
#else
#include "dsp/quad_neon.h"
#endif

typedef struct atc_v8 {
    atc_v4 low, high;
} atc_v8;

ATC_ALWAYS_INLINE atc_v8 atc_v8_load_halves(const float *low, const float *high) {
    return (atc_v8){atc_v4_load(low), atc_v4_load(high)};
}

ATC_ALWAYS_INLINE void atc_v8_store_halves(float *low, float *high, atc_v8 a) {
    atc_v4_store(low, a.low);
    atc_v4_store(high, a.high);
}

ATC_ALWAYS_INLINE atc_v8 atc_v8_load(const float *from) {
    return atc_v8_load_halves(from, from + 4);
}

ATC_ALWAYS_INLINE void atc_v8_store(float *to, atc_v8 a) {
    atc_v8_store_halves(to, to + 4, a);
}

ATC_ALWAYS_INLINE atc_v8 atc_v8_splat(float value) {
    return (atc_v8){atc_v4_splat(value), atc_v4_splat(value)};
}

ATC_ALWAYS_INLINE atc_v8 atc_v8_add(atc_v8 a, atc_v8 b) {
    return (atc_v8){atc_v4_add(a.low, b.low), atc_v4_add(a.high, b.high)};
}

ATC_ALWAYS_INLINE atc_v8 atc_v8_sub(atc_v8 a, atc_v8 b) {
    return (atc_v8){atc_v4_sub(a.low, b.low), atc_v4_sub(a.high, b.high)};
}

ATC_ALWAYS_INLINE atc_v8 atc_v8_mul(atc_v8 a, atc_v8 b) {
    return (atc_v8){atc_v4_mul(a.low, b.low), atc_v4_mul(a.high, b.high)};
}

ATC_ALWAYS_INLINE atc_v8 atc_v8_min(atc_v8 a, atc_v8 b) {
    return (atc_v8){atc_v4_min(a.low, b.low), atc_v4_min(a.high, b.high)};
}

ATC_ALWAYS_INLINE atc_v8 atc_v8_max(atc_v8 a, atc_v8 b) {
    return (atc_v8){atc_v4_max(a.low, b.low), atc_v4_max(a.high, b.high)};
}

ATC_ALWAYS_INLINE atc_v8 atc_v8_zero_below(atc_v8 a, atc_v8 b) {
    return (atc_v8){atc_v4_zero_below(a.low, b.low), atc_v4_zero_below(a.high, b.high)};
}

ATC_ALWAYS_INLINE atc_v8 atc_v8_low_pairs(atc_v8 a, atc_v8 b) {
    return (atc_v8){atc_v4_low_pairs(a.low, b.low), atc_v4_low_pairs(a.high, b.high)};
}

ATC_ALWAYS_INLINE atc_v8 atc_v8_high_pairs(atc_v8 a, atc_v8 b) {
    return (atc_v8){atc_v4_high_pairs(a.low, b.low), atc_v4_high_pairs(a.high, b.high)};
}

ATC_ALWAYS_INLINE atc_v8 atc_v8_evens(atc_v8 a, atc_v8 b) {
    return (atc_v8){atc_v4_evens(a.low, b.low), atc_v4_evens(a.high, b.high)};
}

ATC_ALWAYS_INLINE atc_v8 atc_v8_odds(atc_v8 a, atc_v8 b) {
    return (atc_v8){atc_v4_odds(a.low, b.low), atc_v4_odds(a.high, b.high)};
}

ATC_ALWAYS_INLINE atc_v8 atc_v8_zip_low(atc_v8 a, atc_v8 b) {
    return (atc_v8){atc_v4_zip_low(a.low, b.low), atc_v4_zip_low(a.high, b.high)};
}

ATC_ALWAYS_INLINE atc_v8 atc_v8_zip_high(atc_v8 a, atc_v8 b) {
    return (atc_v8){atc_v4_zip_high(a.low, b.low), atc_v4_zip_high(a.high, b.high)};
}

ATC_ALWAYS_INLINE atc_v8 atc_v8_abs(atc_v8 a) {
    return (atc_v8){atc_v4_abs(a.low), atc_v4_abs(a.high)};
}

ATC_ALWAYS_INLINE atc_v8 atc_v8_from_ints(const int32_t *from) {
    return (atc_v8){atc_v4_from_ints(from), atc_v4_from_ints(from + 4)};
}

ATC_ALWAYS_INLINE atc_v8 atc_v8_low_halves(atc_v8 a, atc_v8 b) {
    return (atc_v8){a.low, b.low};
}

ATC_ALWAYS_INLINE atc_v8 atc_v8_high_halves(atc_v8 a, atc_v8 b) {
    return (atc_v8){a.high, b.high};
}

ATC_ALWAYS_INLINE atc_v8 atc_v8_reverse(atc_v8 a) {
    return (atc_v8){atc_v4_reverse(a.high), atc_v4_reverse(a.low)};
}

ATC_ALWAYS_INLINE atc_v8 atc_v8_load_pairs(const float *a, const float *b, const float *c,
                                           const float *d) {
    return (atc_v8){atc_v4_load_pairs(a, b), atc_v4_load_pairs(c, d)};
}

ATC_ALWAYS_INLINE atc_v8 atc_v8_if_positive(atc_v8 test, atc_v8 a, atc_v8 b) {
    return (atc_v8){atc_v4_if_positive(test.low, a.low, b.low),
                    atc_v4_if_positive(test.high, a.high, b.high)};
}

// Reads the low byte of each index; all three instruction sets are little-endian.
ATC_ALWAYS_INLINE atc_v8 atc_v8_look_up(const atc_product_table *table, int32_t base, atc_v8 a) {
    uint8_t at[32];
    atc_v4_store_indexes(at, base, a.low);
    atc_v4_store_indexes(at + 16, base, a.high);
    const float *all = table->products;
    return (atc_v8){atc_v4_make(all[at[0]], all[at[4]], all[at[8]], all[at[12]]),
                    atc_v4_make(all[at[16]], all[at[20]], all[at[24]], all[at[28]])};
}

#endif
