// The bytes of a pack, which docs/packs.md describes. Released packs must open for ever, so numbers
// here are only ever added.
#ifndef ATC_PACK_LAYOUT_H
#define ATC_PACK_LAYOUT_H

#include "attacca/base.h"

#define ATC_PACK_VERSION 1

// The line ends show a transfer that treated the pack as text.
#define ATC_PACK_MAGIC "\x89MPK\r\n\x1A\n"
#define ATC_PACK_MAGIC_BYTES 8
#define ATC_PACK_SIGNATURE_BYTES 4 // of the magic, which survive such a transfer

// Not 0, so that a range of zeros does not pass as its own checksum.
#define ATC_PACK_CRC_SEED 0xFFFFFFFFU
#define ATC_PACK_CRC_BYTES 4

#define ATC_PACK_MAX_TABLE_BYTES (256U << 20U) // of a chunk that is read whole

#define ATC_PACK_AUDIO "AUDI"
#define ATC_PACK_STEMS "STEM"
#define ATC_PACK_MUSIC "MUSI"
#define ATC_PACK_PROJECT "ARRA"

// Offsets in the header, in an entry of the directory, and in an entry of a Vorbis stem's index.
enum {
    ATC_PACK_HEADER_VERSION = 8,
    ATC_PACK_HEADER_OLDEST_READER = 10,
    ATC_PACK_HEADER_CHUNK_COUNT = 12,
    ATC_PACK_HEADER_SIZE = 16,
    ATC_PACK_HEADER_DIRECTORY = 24,
    ATC_PACK_HEADER_DIRECTORY_CRC = 32,
    ATC_PACK_HEADER_CRC = 36,
    ATC_PACK_HEADER_BYTES = 40,

    ATC_PACK_ENTRY_CRC = 4,
    ATC_PACK_ENTRY_OFFSET = 8,
    ATC_PACK_ENTRY_SIZE = 16,
    ATC_PACK_ENTRY_BYTES = 24,

    ATC_PACK_PAGE_SIZE = 6, // after its first frame
    ATC_PACK_PAGE_SHARED = 8,
    ATC_PACK_PAGE_LEAD = 10,
    ATC_PACK_PAGE_CRC = 12,
    ATC_PACK_PAGE_BYTES = 16,
};

typedef enum atc_pack_codec {
    ATC_PACK_VORBIS = 0,
    ATC_PACK_S16,
    ATC_PACK_S24,
    ATC_PACK_F32,
} atc_pack_codec;

static inline int32_t atc_pack_sample_bytes(int32_t codec) {
    return codec + 1;
}

// What an integer sample is divided by.
static inline float atc_pack_full_scale(int32_t codec) {
    return codec == ATC_PACK_S16 ? 32768.0F : 8388608.0F;
}

// Ties a page of samples to its stem and its place, so that no other page can pass for it.
static inline uint32_t atc_pack_page_seed(int64_t salt, int32_t page) {
    return (uint32_t)salt + (uint32_t)page;
}

static inline uint64_t atc_get_little(const uint8_t *from, int32_t bytes) {
    uint64_t value = 0;
    for (int32_t i = 0; i < bytes; i++) {
        value |= (uint64_t)from[i] << (8 * i);
    }
    return value;
}

static inline void atc_put_little(uint8_t *to, uint64_t value, int32_t bytes) {
    for (int32_t i = 0; i < bytes; i++) {
        to[i] = (uint8_t)(value >> (8 * i));
    }
}

typedef struct atc_pack_bytes {
    const uint8_t *data;
    size_t size;
} atc_pack_bytes;

// The record in the chunk ATC_PACK_STEMS.
typedef struct atc_pack_stem {
    const char *name;
    int32_t codec, channels, rate;
    int32_t source_rate; // of the file that it was made from, in which entry frames count
    int64_t frames;
    int64_t offset; // in the chunk ATC_PACK_AUDIO
    int64_t salt;   // of samples
    int32_t setup;  // of Vorbis, like the index
    atc_pack_bytes index;
} atc_pack_stem;

typedef struct atc_pack_setup {
    atc_pack_bytes headers;
} atc_pack_setup;

typedef struct atc_pack_stems {
    const atc_pack_setup *setups;
    const atc_pack_stem *stems;
    int32_t setup_count, stem_count;
} atc_pack_stems;

#endif
