// The pages of a Vorbis source. Packs store them as they are, so this layout must not change.
//
// A source's audio packets form one sequence of records. A record is a 16-bit little-endian header
// and then the packet:
//
//   bits 0 to 14   the packet's size in bytes, at most ATC_VORBIS_MAX_PACKET_BYTES
//   bit 15         set for a long block
//
// A page is a range of whole records, with no header or alignment of its own. Its first record only
// primes the overlap. Each later one gives (m + n) / 4 frames, where m and n are the block sizes of
// the record before and of itself. Those sizes come from the headers alone, so a damaged packet
// cannot move the ones after it. The first `lead` frames are dropped; the rest run from the page's
// start to the next page's, are cut off there, and are followed by silence if they fall short.
//
// A page usually begins with the last record of the page before, so the two overlap in the
// sequence and each packet is stored once. After a gap in the audio they share nothing.
#ifndef ATC_VORBIS_PAGE_H
#define ATC_VORBIS_PAGE_H

#include "stream/source.h"

#define ATC_VORBIS_RECORD_HEADER_BYTES 2

// Any two records fit in a page. That is 3 Mbit/s in the usual blocks: six times libvorbis's best.
#define ATC_VORBIS_MAX_PACKET_BYTES (ATC_PAGE_BYTES / 2 - ATC_VORBIS_RECORD_HEADER_BYTES)

// Finding a frame walks the records, so writers end a page at this many.
#define ATC_VORBIS_PAGE_RECORDS 256

typedef struct atc_vorbis_page {
    uint16_t bytes;  // at most ATC_PAGE_BYTES; nothing after them is read
    uint16_t shared; // how many of them end the page before: the first record's, or 0
    uint16_t lead;
} atc_vorbis_page;

// Every source of kind ATC_SOURCE_VORBIS starts with this. To serve pages from elsewhere, put it
// first in a struct of your own and fill it in, with `source.vorbis` from atc_vorbis_setup_share.
// The decoder trusts `page_starts` to rise and `bytes` to be readable, and nothing else.
//
// To store a source, keep its set-up's `headers`, these entries, the pages' starts, and what
// `read_page` gives for each page from byte `shared` up to `bytes`.
typedef struct atc_vorbis_source {
    atc_source source;
    const atc_vorbis_page *pages;
} atc_vorbis_source;

static inline const atc_vorbis_page *atc_vorbis_pages(const atc_source *source) {
    return ((const atc_vorbis_source *)source)->pages;
}

typedef struct atc_vorbis_packet {
    const uint8_t *bytes;
    int32_t size;
    bool is_long;
} atc_vorbis_packet;

static inline void atc_vorbis_write_record_header(uint8_t *to, int32_t size, bool is_long) {
    to[0] = (uint8_t)size;
    to[1] = (uint8_t)(size >> 8 | (is_long ? 0x80 : 0));
}

// Reads the record at `*offset` and moves past it. False if no whole record is there.
static inline bool atc_vorbis_read_record(const uint8_t *page, int32_t page_bytes, int32_t *offset,
                                          atc_vorbis_packet *packet) {
    const int32_t start = *offset + ATC_VORBIS_RECORD_HEADER_BYTES;
    if (start > page_bytes) {
        return false;
    }
    const int32_t header = page[start - 2] | page[start - 1] << 8;
    *packet = (atc_vorbis_packet){page + start, header & 0x7FFF, header >= 0x8000};
    *offset = start + packet->size;
    return packet->size <= ATC_VORBIS_MAX_PACKET_BYTES && *offset <= page_bytes;
}

#endif
