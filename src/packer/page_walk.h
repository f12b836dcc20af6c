// Reads a source of any kind from its first page to its last.
#ifndef ATC_PACKER_PAGE_WALK_H
#define ATC_PACKER_PAGE_WALK_H

#include "pack/layout.h"
#include "stream/source.h"

// Start from `{.source = source}`.
typedef struct atc_page_walk {
    const atc_source *source;
    void *reader;
    bool reading;
    float page[2 * ATC_PCM_PAGE_FRAMES];
} atc_page_walk;

// A page's Vorbis records or its stereo floats, until the next call.
atc_status atc_page_walk_read(atc_page_walk *walk, int32_t page, atc_pack_bytes *bytes);

void atc_page_walk_end(atc_page_walk *walk);

#endif
