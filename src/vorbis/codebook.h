// Codebooks: Huffman codes that stand for numbers or for vectors.
#ifndef ATC_VORBIS_CODEBOOK_H
#define ATC_VORBIS_CODEBOOK_H

#include "vorbis/bits.h"
#include "vorbis/parser.h"

// A refill covers four codes of this length and the look-up of a fifth.
#define ATC_VORBIS_LOOKUP_BITS 11

#define ATC_VORBIS_LEAF 0x80000000U

// The next bits index `lengths` and `symbols`. These are apart because each code waits for the
// length of the one before, and for nothing else, so only the lengths need be in the nearest cache.
// A length of 0 means a longer code, and the symbol is then a node of `tree` to go on from.
typedef struct atc_vorbis_book {
    const uint8_t *lengths;
    const uint16_t *symbols;
    const float *vectors; // `dimensions` for each symbol; null in a book of numbers
    const uint32_t *tree; // two children a node: another node, or ATC_VORBIS_LEAF plus a symbol
    uint32_t mask;
    uint32_t dimensions, entries;
    uint32_t lookup_bits;
} atc_vorbis_book;

// Reads the header's codebooks. Tables are built later, and only for the uses that are made.
void atc_vorbis_read_books(atc_vorbis_parser *parser);

// A book whose symbols are its entry numbers, or one whose symbols index its vectors. Null if the
// parser fails. A book of vectors with no codes at all, which adds nothing, is null too.
const atc_vorbis_book *atc_vorbis_number_book(atc_vorbis_parser *parser, uint32_t number);
const atc_vorbis_book *atc_vorbis_vector_book(atc_vorbis_parser *parser, uint32_t number);

// Reads the code whose first bits are `index`. The bits of the longest look-up must be held.
ATC_ALWAYS_INLINE size_t atc_vorbis_symbol_at(atc_vorbis_bits *bits, const atc_vorbis_book *book,
                                              size_t index) {
    const uint64_t length = book->lengths[index];
    uint32_t symbol = book->symbols[index];
    if (ATC_LIKELY(length != 0)) {
        atc_vorbis_skip(bits, length);
        return symbol;
    }
    atc_vorbis_skip(bits, book->lookup_bits);
    atc_vorbis_refill(bits);
    do {
        symbol = book->tree[2 * symbol + (bits->window & 1U)];
        atc_vorbis_skip(bits, 1);
    } while (symbol < ATC_VORBIS_LEAF);
    atc_vorbis_refill(bits);
    return symbol - ATC_VORBIS_LEAF;
}

ATC_ALWAYS_INLINE size_t atc_vorbis_symbol(atc_vorbis_bits *bits, const atc_vorbis_book *book) {
    atc_vorbis_refill(bits);
    return atc_vorbis_symbol_at(bits, book, bits->window & book->mask);
}

#endif
