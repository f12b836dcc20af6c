// Four floats in WebAssembly SIMD.
#ifndef ATC_DSP_QUAD_WASM_H
#define ATC_DSP_QUAD_WASM_H

#include "base/util.h"

#include <wasm_simd128.h>

typedef v128_t atc_v4;

ATC_ALWAYS_INLINE atc_v4 atc_v4_load(const float *from) {
    return wasm_v128_load(from);
}

ATC_ALWAYS_INLINE void atc_v4_store(float *to, atc_v4 a) {
    wasm_v128_store(to, a);
}

ATC_ALWAYS_INLINE atc_v4 atc_v4_splat(float value) {
    return wasm_f32x4_splat(value);
}

ATC_ALWAYS_INLINE atc_v4 atc_v4_make(float a, float b, float c, float d) {
    return wasm_f32x4_make(a, b, c, d);
}

ATC_ALWAYS_INLINE atc_v4 atc_v4_add(atc_v4 a, atc_v4 b) {
    return wasm_f32x4_add(a, b);
}

ATC_ALWAYS_INLINE atc_v4 atc_v4_sub(atc_v4 a, atc_v4 b) {
    return wasm_f32x4_sub(a, b);
}

ATC_ALWAYS_INLINE atc_v4 atc_v4_mul(atc_v4 a, atc_v4 b) {
    return wasm_f32x4_mul(a, b);
}

// The plain minimum and maximum treat NaN and -0 otherwise than the scalar path does.
ATC_ALWAYS_INLINE atc_v4 atc_v4_min(atc_v4 a, atc_v4 b) {
    return wasm_f32x4_pmin(b, a);
}

ATC_ALWAYS_INLINE atc_v4 atc_v4_max(atc_v4 a, atc_v4 b) {
    return wasm_f32x4_pmax(b, a);
}

ATC_ALWAYS_INLINE atc_v4 atc_v4_abs(atc_v4 a) {
    return wasm_f32x4_abs(a);
}

ATC_ALWAYS_INLINE atc_v4 atc_v4_from_ints(const int32_t *from) {
    return wasm_f32x4_convert_i32x4(wasm_v128_load(from));
}

ATC_ALWAYS_INLINE atc_v4 atc_v4_zero_below(atc_v4 a, atc_v4 limit) {
    return wasm_v128_andnot(a, wasm_f32x4_lt(wasm_f32x4_abs(a), limit));
}

ATC_ALWAYS_INLINE atc_v4 atc_v4_low_pairs(atc_v4 a, atc_v4 b) {
    return wasm_i32x4_shuffle(a, b, 0, 1, 4, 5);
}

ATC_ALWAYS_INLINE atc_v4 atc_v4_high_pairs(atc_v4 a, atc_v4 b) {
    return wasm_i32x4_shuffle(a, b, 2, 3, 6, 7);
}

ATC_ALWAYS_INLINE atc_v4 atc_v4_evens(atc_v4 a, atc_v4 b) {
    return wasm_i32x4_shuffle(a, b, 0, 2, 4, 6);
}

ATC_ALWAYS_INLINE atc_v4 atc_v4_odds(atc_v4 a, atc_v4 b) {
    return wasm_i32x4_shuffle(a, b, 1, 3, 5, 7);
}

ATC_ALWAYS_INLINE atc_v4 atc_v4_zip_low(atc_v4 a, atc_v4 b) {
    return wasm_i32x4_shuffle(a, b, 0, 4, 1, 5);
}

ATC_ALWAYS_INLINE atc_v4 atc_v4_zip_high(atc_v4 a, atc_v4 b) {
    return wasm_i32x4_shuffle(a, b, 2, 6, 3, 7);
}

ATC_ALWAYS_INLINE atc_v4 atc_v4_reverse(atc_v4 a) {
    return wasm_i32x4_shuffle(a, a, 3, 2, 1, 0);
}

ATC_ALWAYS_INLINE atc_v4 atc_v4_load_pairs(const float *a, const float *b) {
    return wasm_v128_load64_lane(b, wasm_v128_load64_zero(a), 1);
}

ATC_ALWAYS_INLINE atc_v4 atc_v4_if_positive(atc_v4 test, atc_v4 a, atc_v4 b) {
    return wasm_v128_bitselect(a, b, wasm_f32x4_gt(test, wasm_f32x4_splat(0)));
}

ATC_ALWAYS_INLINE void atc_v4_store_indexes(uint8_t to[16], int32_t base, atc_v4 a) {
    wasm_v128_store(to, wasm_i32x4_add(wasm_i32x4_splat(base), wasm_i32x4_trunc_sat_f32x4(a)));
}

#endif
