// Reads the pages of a pack's stems. One that fails its checksum is never played.
#ifndef ATC_PACK_PAGES_H
#define ATC_PACK_PAGES_H

#include "pack/container.h"
#include "vorbis/page.h"

// In place of an offset: the page of a pack in memory was found damaged.
#define ATC_PACK_DAMAGED UINT32_MAX

typedef struct atc_pack_place {
    uint32_t offset; // from the stem's
    uint32_t crc;
} atc_pack_place;

// Its `container` is an atc_pack_origin.
typedef struct atc_pack_source {
    atc_vorbis_source paged;
    uint64_t offset;              // in the pack
    const atc_pack_place *places; // of Vorbis pages
    uint32_t salt;                // of samples
    int32_t codec;
} atc_pack_source;

extern const atc_source_ops atc_pack_sample_ops, atc_pack_vorbis_ops;

// Vorbis pages that are decoded where they lie in memory, and were checked when the pack opened.
extern const atc_source_ops atc_pack_resident_ops;

#endif
