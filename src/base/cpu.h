// Which vector code this build has and this processor runs.
#ifndef ATC_BASE_CPU_H
#define ATC_BASE_CPU_H

#include "attacca/base.h"

#if defined(__x86_64__) || defined(_M_X64)
#define ATC_X86 1
#else
#define ATC_X86 0
#endif

// The 128-bit path, which every processor that runs this build has.
#if ATC_X86
#define ATC_CPU_SIMD128 ATC_CPU_SSE2
#elif defined(__aarch64__) && !defined(__AARCH64EB__)
#define ATC_CPU_SIMD128 ATC_CPU_NEON
#elif defined(__wasm_simd128__)
#define ATC_CPU_SIMD128 ATC_CPU_WASM
#endif

#ifdef ATC_CPU_SIMD128
#define ATC_SIMD128 1
#else
#define ATC_SIMD128 0
#endif

// Turns ATC_CPU_BEST into a definite path. Fails for one that cannot run here.
atc_status atc_cpu_resolve(atc_cpu wanted, atc_cpu *cpu);

// "scalar", "sse2", "avx2", "neon", "wasm" or "best".
const char *atc_cpu_name(atc_cpu cpu);

// Picks `name`_scalar, `name`_simd128 or `name`_avx2 for a resolved path.
#if ATC_X86
#define ATC_CPU_PICK(cpu, name)                \
    ((cpu) == ATC_CPU_AVX2   ? &name##_avx2    \
     : (cpu) == ATC_CPU_SSE2 ? &name##_simd128 \
                             : &name##_scalar)
#elif defined(__wasm_simd128__) // a module that loads at all has SIMD, and size matters
#define ATC_CPU_PICK(cpu, name) ((void)(cpu), &name##_simd128)
#elif ATC_SIMD128
#define ATC_CPU_PICK(cpu, name) ((cpu) == ATC_CPU_SIMD128 ? &name##_simd128 : &name##_scalar)
#else
#define ATC_CPU_PICK(cpu, name) ((void)(cpu), &name##_scalar)
#endif

#endif
