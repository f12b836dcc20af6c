// Sets of up to 64 small numbers.
#ifndef ATC_BASE_BITS_H
#define ATC_BASE_BITS_H

#include <stdbool.h>
#include <stdint.h>

// The set of `index` alone; empty for -1.
static inline uint64_t atc_bit(int32_t index) {
    return index < 0 ? 0 : (uint64_t)1 << (uint32_t)index;
}

static inline bool atc_has_bit(uint64_t bits, int32_t index) {
    return (bits & atc_bit(index)) != 0;
}

static inline int32_t atc_count_bits(uint64_t bits) {
    return __builtin_popcountll(bits);
}

// Removes and returns the lowest member of a set that is not empty.
static inline int32_t atc_take_bit(uint64_t *bits) {
    const int32_t index = __builtin_ctzll(*bits);
    *bits &= *bits - 1;
    return index;
}

#endif
