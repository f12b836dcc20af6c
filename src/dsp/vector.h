// The vocabulary that kernels are written in: eight floats, whatever the machine's own width, so
// that every code path does the same arithmetic in the same order.
//
// A kernel's body is a header that names its table ATC_VECTOR_NAME(table). It is compiled once per
// path by files ending in _scalar.c, _simd128.c (SSE2, NEON or WebAssembly) and _avx2.c, the last
// two of which first define ATC_VECTOR_SIMD128 or ATC_VECTOR_AVX2. Loads and stores need no
// alignment.
//
//   atc_v8_load, _store, _splat, _add, _sub, _mul, _min, _max, _abs
//   atc_v8_from_ints(p)             eight int32_t as floats
//   atc_v8_zero_below(a, limit)     a, with 0 wherever |a| < limit
//   atc_v8_load_halves(low, high)   four floats from each; atc_v8_store_halves is its inverse
//   atc_v8_low_pairs(a, b)          a0 a1 b0 b1 a4 a5 b4 b5
//   atc_v8_high_pairs(a, b)         a2 a3 b2 b3 a6 a7 b6 b7
//   atc_v8_low_halves(a, b)         a0 a1 a2 a3 b0 b1 b2 b3
//   atc_v8_high_halves(a, b)        a4 a5 a6 a7 b4 b5 b6 b7
//   atc_v8_evens(a, b)              a0 a2 b0 b2 a4 a6 b4 b6
//   atc_v8_odds(a, b)               a1 a3 b1 b3 a5 a7 b5 b7
//   atc_v8_zip_low(a, b)            a0 b0 a1 b1 a4 b4 a5 b5
//   atc_v8_zip_high(a, b)           a2 b2 a3 b3 a6 b6 a7 b7
//   atc_v8_reverse(a)               a7 a6 a5 a4 a3 a2 a1 a0
//   atc_v8_load_pairs(a, b, c, d)   two floats from each
//   atc_v8_if_positive(test, a, b)  a wherever test > 0, and b elsewhere
//   atc_v8_look_up(table, base, a)  table->products[(base + a rounded toward zero) mod 256]
#ifndef ATC_DSP_VECTOR_H
#define ATC_DSP_VECTOR_H

#include "base/util.h"
#include "dsp/product_table.h"

#if defined(ATC_VECTOR_AVX2)
#include "dsp/vector_avx2.h"
#define ATC_VECTOR_NAME(name) name##_avx2
#elif defined(ATC_VECTOR_SIMD128)
#include "dsp/vector_simd128.h"
#define ATC_VECTOR_NAME(name) name##_simd128
#else
#include "dsp/vector_scalar.h"
#define ATC_VECTOR_NAME(name) name##_scalar
#endif

#endif
