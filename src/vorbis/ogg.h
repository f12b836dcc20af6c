// The Ogg container: finding its pages, and the pieces of packets in them.
#ifndef ATC_VORBIS_OGG_H
#define ATC_VORBIS_OGG_H

#include "base/file.h"

typedef struct atc_ogg_page {
    uint64_t offset, end; // in the file
    int64_t granule;      // negative if it has none
    uint32_t serial, sequence, checksum;
    bool continues, is_first, is_last; // a packet; of its logical stream
    int32_t segment_count;
    const uint8_t *lacing, *body; // valid until the next page is read
} atc_ogg_page;

// Reads a range of a file through a buffer.
typedef struct atc_ogg_reader {
    const atc_file *file;
    uint64_t next, end;
    uint8_t *buffer;
    size_t capacity, held;
    uint64_t buffer_offset;
    uint64_t patience; // bytes that may yet be checksummed in vain
} atc_ogg_reader;

// Where the Ogg data starts, after any tags. ATC_UNSUPPORTED if this is no Ogg file.
atc_status atc_ogg_find_start(const atc_file *file, uint64_t *offset);

// Close it even if this fails.
atc_status atc_ogg_open(atc_ogg_reader *reader, const atc_file *file, uint64_t start, uint64_t end);
void atc_ogg_close(atc_ogg_reader *reader);

// The next page whose checksum is right, skipping whatever else there is. At the end of the range,
// `page->body` is null.
atc_status atc_ogg_next_page(atc_ogg_reader *reader, atc_ogg_page *page);

// The part of one packet that lies in one page. Start from `(atc_ogg_piece){0}`.
typedef struct atc_ogg_piece {
    const uint8_t *bytes;
    int32_t size;
    bool starts, ends; // its packet
    int32_t segment, next_segment;
} atc_ogg_piece;

bool atc_ogg_next_piece(const atc_ogg_page *page, atc_ogg_piece *piece);

#endif
