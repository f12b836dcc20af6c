// Scans an Ogg Vorbis file once, to learn where in the file and in time each of our pages lies.
#ifndef ATC_VORBIS_OGG_INDEX_H
#define ATC_VORBIS_OGG_INDEX_H

#include "vorbis/ogg.h"
#include "vorbis/page.h"
#include "vorbis/setup.h"

// The Ogg pages that hold one of our pages.
typedef struct atc_ogg_span {
    uint64_t offset, end;
    uint32_t checksum; // of the first, which tells whether the file has been replaced since
    int32_t segment;   // where the first packet starts in it
} atc_ogg_span;

typedef struct atc_ogg_entry {
    int64_t start;
    atc_vorbis_page page;
    atc_ogg_span span;
} atc_ogg_entry;

typedef struct atc_ogg_index {
    const atc_vorbis_setup *setup;
    int64_t frames;
    atc_ogg_entry *entries; // for atc_release, even after a failure
    size_t count, capacity;

    int32_t gaps;      // places where damage has cost audio
    int64_t first_gap; // the frame
    bool truncated;    // a stream lacks its last page
    bool mixed_chain;  // a chained stream with other headers, and all after it, are left out
} atc_ogg_index;

// The set-up is shared as by atc_vorbis_setup_share. A `rate` of 0 accepts any.
atc_status atc_ogg_scan(const atc_file *file, atc_arena *arena, const atc_vorbis_setup **setups,
                        int32_t rate, atc_ogg_index *index);

// The mode of the packet that starts with this piece; null unless it is audio.
static inline const atc_vorbis_mode *atc_ogg_mode(const atc_vorbis_setup *setup,
                                                  const atc_ogg_piece *piece) {
    if (piece->size == 0 || (piece->bytes[0] & 1U) != 0) {
        return NULL;
    }
    const uint32_t mode = piece->bytes[0] >> 1U & ((1U << setup->mode_bits) - 1U);
    return mode < setup->mode_count ? &setup->modes[mode] : NULL;
}

#endif
