#include "vorbis/parser.h"

uint32_t atc_vorbis_field(atc_vorbis_parser *parser, uint32_t width) {
    const size_t start = parser->position;
    if (!atc_vorbis_require(parser, width <= parser->bit_count - start, ATC_INVALID_DATA)) {
        return 0;
    }
    parser->position += width;
    uint64_t bits = 0;
    for (size_t byte = (parser->position + 7) / 8; byte > start / 8; byte--) {
        bits = bits << 8U | parser->header[byte - 1];
    }
    return (uint32_t)((bits >> start % 8) & ((UINT64_C(1) << width) - 1U));
}

uint32_t atc_vorbis_field_below(atc_vorbis_parser *parser, uint32_t width, uint32_t limit) {
    const uint32_t value = atc_vorbis_field(parser, width);
    return atc_vorbis_require(parser, value < limit, ATC_INVALID_DATA) ? value : 0;
}

void *atc_vorbis_allocate(atc_vorbis_parser *parser, atc_arena *arena, size_t count,
                          size_t item_size) {
    const uint64_t bytes = (uint64_t)count * item_size;
    if (!atc_vorbis_require(parser, bytes <= parser->budget, ATC_UNSUPPORTED)) {
        return NULL;
    }
    parser->budget -= (size_t)bytes;
    void *memory = atc_arena_allocate(arena, count, item_size);
    atc_vorbis_require(parser, memory != NULL, ATC_OUT_OF_MEMORY);
    return memory;
}
