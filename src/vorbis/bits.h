// Reading Vorbis's bit packing, in which the least significant bit comes first.
#ifndef ATC_VORBIS_BITS_H
#define ATC_VORBIS_BITS_H

#include "base/util.h"

// Compilers turn these into single loads.
ATC_ALWAYS_INLINE uint32_t atc_vorbis_load32(const uint8_t *at) {
    return (uint32_t)at[0] | (uint32_t)at[1] << 8U | (uint32_t)at[2] << 16U |
           (uint32_t)at[3] << 24U;
}

ATC_ALWAYS_INLINE uint64_t atc_vorbis_load64(const uint8_t *at) {
    return atc_vorbis_load32(at) | (uint64_t)atc_vorbis_load32(at + 4) << 32U;
}

// The bits that it takes to write `value`.
static inline uint32_t atc_vorbis_width(uint32_t value) {
    uint32_t width = 0;
    for (; value != 0; value >>= 1U) {
        width++;
    }
    return width;
}

// An audio packet's reader never tests for the end. The packet is followed by this many zero bytes,
// and callers ask atc_vorbis_overran at least every 120 reads.
#define ATC_VORBIS_SLACK_BYTES 512

typedef struct atc_vorbis_bits {
    uint64_t window; // the next bits
    uint64_t held;   // how many of them come from before `next`
    const uint8_t *next, *end;
} atc_vorbis_bits;

// Leaves at least 56 bits held.
ATC_ALWAYS_INLINE void atc_vorbis_refill(atc_vorbis_bits *bits) {
    bits->window |= atc_vorbis_load64(bits->next) << bits->held;
    bits->next += (63U - bits->held) >> 3U;
    bits->held |= 56U;
}

ATC_ALWAYS_INLINE void atc_vorbis_skip(atc_vorbis_bits *bits, uint64_t count) {
    bits->window >>= count;
    bits->held -= count;
}

// Up to 32 bits.
ATC_ALWAYS_INLINE uint32_t atc_vorbis_take(atc_vorbis_bits *bits, uint32_t count) {
    atc_vorbis_refill(bits);
    const uint32_t value = (uint32_t)(bits->window & ((UINT64_C(1) << count) - 1U));
    atc_vorbis_skip(bits, count);
    return value;
}

// Negative once more has been read than the packet has.
ATC_ALWAYS_INLINE int64_t atc_vorbis_bits_left(const atc_vorbis_bits *bits) {
    return (int64_t)(bits->end - bits->next) * 8 + (int64_t)bits->held;
}

ATC_ALWAYS_INLINE bool atc_vorbis_overran(const atc_vorbis_bits *bits) {
    return atc_vorbis_bits_left(bits) < 0;
}

#endif
