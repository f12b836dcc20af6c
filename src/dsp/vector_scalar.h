// The vector vocabulary in plain C: the reference for the other paths.
#ifndef ATC_DSP_VECTOR_SCALAR_H
#define ATC_DSP_VECTOR_SCALAR_H

#include "base/util.h"
#include "dsp/product_table.h"

#include <math.h>

typedef struct atc_v8 {
    float at[8];
} atc_v8;

// Written out so that the compiler keeps the elements in registers.
#define ATC_V8_EACH(element)                                                                       \
    ((atc_v8){{element(0), element(1), element(2), element(3), element(4), element(5), element(6), \
               element(7)}})

ATC_ALWAYS_INLINE atc_v8 atc_v8_load(const float *from) {
#define ELEMENT(i) (from[i])
    return ATC_V8_EACH(ELEMENT);
#undef ELEMENT
}

// One by one: a wide copy would wait for the elements to reach the stack first.
ATC_ALWAYS_INLINE void atc_v8_store_halves(float *low, float *high, atc_v8 a) {
    low[0] = a.at[0];
    low[1] = a.at[1];
    low[2] = a.at[2];
    low[3] = a.at[3];
    high[0] = a.at[4];
    high[1] = a.at[5];
    high[2] = a.at[6];
    high[3] = a.at[7];
}

ATC_ALWAYS_INLINE void atc_v8_store(float *to, atc_v8 a) {
    atc_v8_store_halves(to, to + 4, a);
}

ATC_ALWAYS_INLINE atc_v8 atc_v8_splat(float value) {
#define ELEMENT(i) (value)
    return ATC_V8_EACH(ELEMENT);
#undef ELEMENT
}

ATC_ALWAYS_INLINE atc_v8 atc_v8_add(atc_v8 a, atc_v8 b) {
#define ELEMENT(i) (a.at[i] + b.at[i])
    return ATC_V8_EACH(ELEMENT);
#undef ELEMENT
}

ATC_ALWAYS_INLINE atc_v8 atc_v8_sub(atc_v8 a, atc_v8 b) {
#define ELEMENT(i) (a.at[i] - b.at[i])
    return ATC_V8_EACH(ELEMENT);
#undef ELEMENT
}

ATC_ALWAYS_INLINE atc_v8 atc_v8_mul(atc_v8 a, atc_v8 b) {
#define ELEMENT(i) (a.at[i] * b.at[i])
    return ATC_V8_EACH(ELEMENT);
#undef ELEMENT
}

ATC_ALWAYS_INLINE atc_v8 atc_v8_min(atc_v8 a, atc_v8 b) {
#define ELEMENT(i) (a.at[i] < b.at[i] ? a.at[i] : b.at[i])
    return ATC_V8_EACH(ELEMENT);
#undef ELEMENT
}

ATC_ALWAYS_INLINE atc_v8 atc_v8_max(atc_v8 a, atc_v8 b) {
#define ELEMENT(i) (a.at[i] > b.at[i] ? a.at[i] : b.at[i])
    return ATC_V8_EACH(ELEMENT);
#undef ELEMENT
}

ATC_ALWAYS_INLINE atc_v8 atc_v8_abs(atc_v8 a) {
#define ELEMENT(i) (fabsf(a.at[i]))
    return ATC_V8_EACH(ELEMENT);
#undef ELEMENT
}

ATC_ALWAYS_INLINE atc_v8 atc_v8_from_ints(const int32_t *from) {
#define ELEMENT(i) ((float)from[i])
    return ATC_V8_EACH(ELEMENT);
#undef ELEMENT
}

ATC_ALWAYS_INLINE atc_v8 atc_v8_zero_below(atc_v8 a, atc_v8 limit) {
#define ELEMENT(i) (fabsf(a.at[i]) < limit.at[i] ? 0.0F : a.at[i])
    return ATC_V8_EACH(ELEMENT);
#undef ELEMENT
}

ATC_ALWAYS_INLINE atc_v8 atc_v8_load_halves(const float *low, const float *high) {
    return (atc_v8){{low[0], low[1], low[2], low[3], high[0], high[1], high[2], high[3]}};
}

ATC_ALWAYS_INLINE atc_v8 atc_v8_low_pairs(atc_v8 a, atc_v8 b) {
    return (atc_v8){{a.at[0], a.at[1], b.at[0], b.at[1], a.at[4], a.at[5], b.at[4], b.at[5]}};
}

ATC_ALWAYS_INLINE atc_v8 atc_v8_high_pairs(atc_v8 a, atc_v8 b) {
    return (atc_v8){{a.at[2], a.at[3], b.at[2], b.at[3], a.at[6], a.at[7], b.at[6], b.at[7]}};
}

ATC_ALWAYS_INLINE atc_v8 atc_v8_evens(atc_v8 a, atc_v8 b) {
    return (atc_v8){{a.at[0], a.at[2], b.at[0], b.at[2], a.at[4], a.at[6], b.at[4], b.at[6]}};
}

ATC_ALWAYS_INLINE atc_v8 atc_v8_odds(atc_v8 a, atc_v8 b) {
    return (atc_v8){{a.at[1], a.at[3], b.at[1], b.at[3], a.at[5], a.at[7], b.at[5], b.at[7]}};
}

ATC_ALWAYS_INLINE atc_v8 atc_v8_low_halves(atc_v8 a, atc_v8 b) {
    return (atc_v8){{a.at[0], a.at[1], a.at[2], a.at[3], b.at[0], b.at[1], b.at[2], b.at[3]}};
}

ATC_ALWAYS_INLINE atc_v8 atc_v8_high_halves(atc_v8 a, atc_v8 b) {
    return (atc_v8){{a.at[4], a.at[5], a.at[6], a.at[7], b.at[4], b.at[5], b.at[6], b.at[7]}};
}

ATC_ALWAYS_INLINE atc_v8 atc_v8_zip_low(atc_v8 a, atc_v8 b) {
    return (atc_v8){{a.at[0], b.at[0], a.at[1], b.at[1], a.at[4], b.at[4], a.at[5], b.at[5]}};
}

ATC_ALWAYS_INLINE atc_v8 atc_v8_zip_high(atc_v8 a, atc_v8 b) {
    return (atc_v8){{a.at[2], b.at[2], a.at[3], b.at[3], a.at[6], b.at[6], a.at[7], b.at[7]}};
}

ATC_ALWAYS_INLINE atc_v8 atc_v8_reverse(atc_v8 a) {
#define ELEMENT(i) (a.at[7 - (i)])
    return ATC_V8_EACH(ELEMENT);
#undef ELEMENT
}

ATC_ALWAYS_INLINE atc_v8 atc_v8_load_pairs(const float *a, const float *b, const float *c,
                                           const float *d) {
    return (atc_v8){{a[0], a[1], b[0], b[1], c[0], c[1], d[0], d[1]}};
}

// Chooses by masking, since a branch on a sample's sign is wrong half the time.
ATC_ALWAYS_INLINE float atc_if_positive(float test, float a, float b) {
    typedef union {
        float value;
        uint32_t bits;
    } word;
    const uint32_t mask = 0U - (uint32_t)(test > 0.0F);
    return (word){.bits = ((word){a}.bits & mask) | ((word){b}.bits & ~mask)}.value;
}

ATC_ALWAYS_INLINE atc_v8 atc_v8_if_positive(atc_v8 test, atc_v8 a, atc_v8 b) {
#define ELEMENT(i) (atc_if_positive(test.at[i], a.at[i], b.at[i]))
    return ATC_V8_EACH(ELEMENT);
#undef ELEMENT
}

ATC_ALWAYS_INLINE atc_v8 atc_v8_look_up(const atc_product_table *table, int32_t base, atc_v8 a) {
#define ELEMENT(i) (table->products[(uint8_t)(base + (int32_t)a.at[i])])
    return ATC_V8_EACH(ELEMENT);
#undef ELEMENT
}

#endif
