// Small helpers that every floor uses.
#ifndef ATC_BASE_UTIL_H
#define ATC_BASE_UTIL_H

#include "attacca/base.h"

#define ATC_COUNT(array) (sizeof(array) / sizeof((array)[0]))

// A frame that is never reached, with room left to add to it.
#define ATC_NEVER (INT64_MAX / 4)

#define ATC_MIN_SAMPLE_RATE 8000
#define ATC_MAX_SAMPLE_RATE 192000

#if defined(__GNUC__)
#if defined(__MINGW32__) && !defined(__clang__) // where plain printf means that of 1998
#define ATC_PRINTF(format_index, first_index) \
    __attribute__((format(gnu_printf, format_index, first_index)))
#else
#define ATC_PRINTF(format_index, first_index) \
    __attribute__((format(printf, format_index, first_index)))
#endif
#ifdef ATC_SANITIZED // instrumenting fully inlined kernels takes minutes
#define ATC_ALWAYS_INLINE static inline
#else
#define ATC_ALWAYS_INLINE static inline __attribute__((always_inline))
#endif
#define ATC_LIKELY(condition) __builtin_expect(condition, 1)
#define ATC_UNROLL _Pragma("GCC unroll 8") // before a loop over an array of registers
#else
#define ATC_PRINTF(format_index, first_index)
#define ATC_ALWAYS_INLINE static __forceinline
#define ATC_LIKELY(condition) (condition)
#define ATC_UNROLL
#endif

// Returns from the caller with the status of a call that failed.
#define ATC_TRY(call)                    \
    do {                                 \
        const atc_status tried = (call); \
        if (tried != ATC_OK) {           \
            return tried;                \
        }                                \
    } while (0)

static inline int64_t atc_min64(int64_t a, int64_t b) {
    return a < b ? a : b;
}

static inline int64_t atc_max64(int64_t a, int64_t b) {
    return a > b ? a : b;
}

static inline int32_t atc_min32(int32_t a, int32_t b) {
    return a < b ? a : b;
}

static inline int32_t atc_max32(int32_t a, int32_t b) {
    return a > b ? a : b;
}

static inline double atc_clamp(double value, double low, double high) {
    if (value < low) {
        return low;
    }
    return value > high ? high : value;
}

#endif
