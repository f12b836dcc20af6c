// Seeded randomness and hashing, the same on every platform.
#ifndef ATC_BASE_RANDOM_H
#define ATC_BASE_RANDOM_H

#include <stdint.h>

// SplitMix64: advances `state` and returns 64 well-mixed bits.
static inline uint64_t atc_random_next(uint64_t *state) {
    uint64_t bits = *state += 0x9E3779B97F4A7C15U;
    bits = (bits ^ (bits >> 30U)) * 0xBF58476D1CE4E5B9U;
    bits = (bits ^ (bits >> 27U)) * 0x94D049BB133111EBU;
    return bits ^ (bits >> 31U);
}

// Uniform in [0, 1).
static inline double atc_random_unit(uint64_t *state) {
    return (double)(atc_random_next(state) >> 11U) * 0x1p-53;
}

static inline uint64_t atc_hash_combine(uint64_t hash, uint64_t value) {
    uint64_t state = atc_random_next(&hash) ^ value;
    return atc_random_next(&state);
}

// FNV-1a. Saved state stores these hashes, so the function must never change.
static inline uint64_t atc_hash_text(const char *text) {
    uint64_t hash = 0xCBF29CE484222325U;
    for (; *text != '\0'; text++) {
        hash = (hash ^ (unsigned char)*text) * 0x100000001B3U;
    }
    return hash;
}

#endif
