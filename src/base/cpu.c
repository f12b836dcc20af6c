#include "base/cpu.h"

#include "base/util.h"

bool atc_cpu_supported(atc_cpu cpu) {
#if ATC_SIMD128
    if (cpu == ATC_CPU_SIMD128) {
        return true;
    }
#endif
#if ATC_X86 && !defined(ATC_NO_AVX2)
    if (cpu == ATC_CPU_AVX2) {
        return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi2");
    }
#endif
    return cpu == ATC_CPU_BEST || cpu == ATC_CPU_SCALAR;
}

atc_status atc_cpu_resolve(atc_cpu wanted, atc_cpu *cpu) {
    static const atc_cpu fastest_first[] = {ATC_CPU_AVX2, ATC_CPU_SSE2, ATC_CPU_NEON, ATC_CPU_WASM,
                                            ATC_CPU_SCALAR};
    for (size_t i = 0; i < ATC_COUNT(fastest_first); i++) {
        const bool acceptable = wanted == ATC_CPU_BEST || wanted == fastest_first[i];
        if (acceptable && atc_cpu_supported(fastest_first[i])) {
            *cpu = fastest_first[i];
            return ATC_OK;
        }
    }
    return ATC_UNSUPPORTED;
}

const char *atc_cpu_name(atc_cpu cpu) {
    static const char *const names[] = {"best", "scalar", "sse2", "avx2", "neon", "wasm"};
    return (size_t)cpu < ATC_COUNT(names) ? names[cpu] : "unknown";
}
