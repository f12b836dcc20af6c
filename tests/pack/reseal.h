// Puts right the checksums of a pack that has been edited, as far as its tables can be followed.
// The fuzz target uses it too.
#ifndef ATC_TESTS_PACK_RESEAL_H
#define ATC_TESTS_PACK_RESEAL_H

#include "base/crc.h"
#include "base/host.h"
#include "pack/record.h"
#include "stream/source.h"

typedef struct pack_range {
    uint8_t *data; // null if it does not lie inside the whole
    size_t size;
} pack_range;

static inline pack_range pack_part(pack_range whole, uint64_t offset, uint64_t size) {
    const bool inside = whole.data != NULL && offset <= whole.size && size <= whole.size - offset;
    return inside ? (pack_range){whole.data + offset, (size_t)size} : (pack_range){0};
}

static inline pack_range pack_directory(pack_range pack) {
    return pack_part(pack, atc_get_little(pack.data + ATC_PACK_HEADER_DIRECTORY, 8),
                     atc_get_little(pack.data + ATC_PACK_HEADER_CHUNK_COUNT, 4) *
                         ATC_PACK_ENTRY_BYTES);
}

static inline pack_range pack_chunk_at(pack_range pack, const uint8_t *entry) {
    return pack_part(pack, atc_get_little(entry + ATC_PACK_ENTRY_OFFSET, 8),
                     atc_get_little(entry + ATC_PACK_ENTRY_SIZE, 8));
}

static inline pack_range pack_chunk(pack_range pack, const char *tag) {
    const pack_range directory = pack_directory(pack);
    for (size_t at = 0; at < directory.size; at += ATC_PACK_ENTRY_BYTES) {
        if (memcmp(directory.data + at, tag, 4) == 0) {
            return pack_chunk_at(pack, directory.data + at);
        }
    }
    return (pack_range){0};
}

static inline void pack_seal(uint8_t *to, uint32_t seed, pack_range range) {
    if (to != NULL) {
        atc_put_little(to, atc_crc32(seed, range.data, range.size), ATC_PACK_CRC_BYTES);
    }
}

static inline void pack_reseal_stem(const atc_pack_stem *stem, pack_range table, pack_range audio) {
    uint64_t offset = (uint64_t)stem->offset;
    for (size_t at = 0; at + ATC_PACK_PAGE_BYTES <= stem->index.size; at += ATC_PACK_PAGE_BYTES) {
        uint8_t *entry = table.data + (stem->index.data - table.data) + at;
        const uint64_t size = atc_get_little(entry + ATC_PACK_PAGE_SIZE, 2);
        offset -= atc_get_little(entry + ATC_PACK_PAGE_SHARED, 2);
        pack_seal(entry + ATC_PACK_PAGE_CRC, ATC_PACK_CRC_SEED, pack_part(audio, offset, size));
        offset += size;
    }
    const bool samples = stem->codec >= ATC_PACK_S16 && stem->codec <= ATC_PACK_F32;
    int64_t left = samples ? stem->frames : 0;
    for (int32_t page = 0; left > 0; page++, left -= ATC_PCM_PAGE_FRAMES) {
        const uint64_t size = (uint64_t)(left < ATC_PCM_PAGE_FRAMES ? left : ATC_PCM_PAGE_FRAMES) *
                              (uint64_t)atc_pack_sample_bytes(stem->codec) *
                              (stem->channels == 1 ? 1 : 2);
        const pack_range stored = pack_part(audio, offset, size + ATC_PACK_CRC_BYTES);
        if (stored.data == NULL) {
            return;
        }
        pack_seal(stored.data + size, atc_pack_page_seed(stem->salt, page),
                  pack_part(stored, 0, size));
        offset += stored.size;
    }
}

static inline void pack_reseal(pack_range pack) {
    atc_host host;
    if (pack.size < ATC_PACK_HEADER_BYTES || atc_host_resolve(NULL, &host) != ATC_OK) {
        return;
    }
    const pack_range table = pack_chunk(pack, ATC_PACK_STEMS);
    atc_arena arena = {.host = &host};
    atc_pack_stems stems;
    if (atc_record_read(&arena, &atc_stems_schema, (atc_pack_bytes){table.data, table.size},
                        &stems) == ATC_OK) {
        for (int32_t i = 0; i < stems.stem_count; i++) {
            pack_reseal_stem(&stems.stems[i], table, pack_chunk(pack, ATC_PACK_AUDIO));
        }
    }
    atc_arena_free(&arena);
    const pack_range directory = pack_directory(pack);
    for (size_t at = 0; at < directory.size; at += ATC_PACK_ENTRY_BYTES) {
        pack_seal(directory.data + at + ATC_PACK_ENTRY_CRC, ATC_PACK_CRC_SEED,
                  pack_chunk_at(pack, directory.data + at));
    }
    pack_seal(pack.data + ATC_PACK_HEADER_DIRECTORY_CRC, ATC_PACK_CRC_SEED, directory);
    pack_seal(pack.data + ATC_PACK_HEADER_CRC, ATC_PACK_CRC_SEED,
              pack_part(pack, 0, ATC_PACK_HEADER_CRC));
}

#endif
