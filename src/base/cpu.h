// Which vector code this build has and this processor runs.
#ifndef ATC_BASE_CPU_H
#define ATC_BASE_CPU_H

#include "attacca/base.h"

#if defined(__x86_64__) || defined(_M_X64)
#define ATC_X86 1
#else
#define ATC_X86 0
#endif

// Turns ATC_CPU_BEST into a definite path. Fails for one that cannot run here.
atc_status atc_cpu_resolve(atc_cpu wanted, atc_cpu *cpu);

// "scalar", "sse2", "avx2", "neon" or "best".
const char *atc_cpu_name(atc_cpu cpu);

// Picks `name`_scalar, `name`_sse2 or `name`_avx2 for a resolved path.
#if ATC_X86
#define ATC_CPU_PICK(cpu, name) \
    ((cpu) == ATC_CPU_AVX2 ? &name##_avx2 : (cpu) == ATC_CPU_SSE2 ? &name##_sse2 : &name##_scalar)
#else
#define ATC_CPU_PICK(cpu, name) ((void)(cpu), &name##_scalar)
#endif

#endif
