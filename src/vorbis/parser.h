// What the readers of a setup header's parts share.
#ifndef ATC_VORBIS_PARSER_H
#define ATC_VORBIS_PARSER_H

#include "base/memory.h"

typedef struct atc_vorbis_parser {
    const uint8_t *header;
    size_t bit_count, position;
    // The first failure. After it, fields read as 0 and nothing more is allocated.
    atc_status status;

    atc_arena *tables;   // what decoding needs
    atc_arena temporary; // what only parsing needs
    size_t budget;       // bytes left for both

    struct atc_vorbis_book_entry *books;
    uint32_t book_count;
    int32_t channels;
    int32_t bins[2]; // of a short and a long block's spectrum
} atc_vorbis_parser;

// Up to 32 bits.
uint32_t atc_vorbis_field(atc_vorbis_parser *parser, uint32_t width);

// A field that must be less than `limit`; 0 if it is not.
uint32_t atc_vorbis_field_below(atc_vorbis_parser *parser, uint32_t width, uint32_t limit);

// Fails with `status` unless `condition` holds, and says whether all is still well.
static inline bool atc_vorbis_require(atc_vorbis_parser *parser, bool condition,
                                      atc_status status) {
    if (!condition && parser->status == ATC_OK) {
        parser->status = status;
    }
    return condition && parser->status == ATC_OK;
}

// Zeroed memory from one of the parser's arenas, within the budget; null after any failure.
void *atc_vorbis_allocate(atc_vorbis_parser *parser, atc_arena *arena, size_t count,
                          size_t item_size);

#endif
