#include "vorbis/residue.h"

enum {
    MAX_CLASSES = 64,
    MAX_PASSES = 8,
};

// A class word is a number whose digits are classes, the first one highest.
static const uint8_t *spell_class_words(atc_vorbis_parser *parser, const atc_vorbis_book *book,
                                        uint32_t class_count) {
    // The spare rows let the kernel copy eight bytes from any word.
    uint8_t *words =
        atc_vorbis_allocate(parser, parser->tables, book->entries + 8, book->dimensions);
    // With one class, the words are all zeros.
    for (uint32_t entry = 0; words != NULL && class_count > 1 && entry < book->entries; entry++) {
        uint32_t digits = entry;
        for (uint32_t i = book->dimensions; i > 0; i--) {
            words[entry * book->dimensions + i - 1] = (uint8_t)(digits % class_count);
            digits /= class_count;
        }
    }
    return words;
}

static bool is_regular(const atc_vorbis_residue *residue) {
    bool regular = residue->type != 0 && residue->partition_size % 8 == 0 &&
                   residue->partition_size <= 64 && residue->class_book->dimensions <= 8;
    for (int32_t i = 0; i < residue->pass_count * residue->class_count; i++) {
        regular = regular && (residue->books[i] == NULL || 8 % residue->books[i]->dimensions == 0);
    }
    return regular;
}

void atc_vorbis_read_residue(atc_vorbis_parser *parser, atc_vorbis_residue *residue) {
    residue->type = atc_vorbis_field_below(parser, 16, 3);
    residue->begin = (int32_t)atc_vorbis_field(parser, 24);
    residue->end = (int32_t)atc_vorbis_field(parser, 24);
    residue->partition_size = (int32_t)atc_vorbis_field(parser, 24) + 1;
    const uint32_t class_count = atc_vorbis_field(parser, 6) + 1;
    const atc_vorbis_book *class_book = atc_vorbis_number_book(parser, atc_vorbis_field(parser, 8));

    uint32_t passes[MAX_CLASSES]; // a bit for each pass in which the class has a book
    uint32_t any_pass = 1;        // the first pass always runs, for it reads the classes
    for (uint32_t i = 0; i < class_count; i++) {
        passes[i] = atc_vorbis_field(parser, 3);
        passes[i] |= atc_vorbis_field(parser, 1) ? atc_vorbis_field(parser, 5) << 3U : 0;
        any_pass |= passes[i];
    }
    const uint32_t pass_count = atc_vorbis_width(any_pass);
    const atc_vorbis_book **books =
        atc_vorbis_allocate(parser, parser->tables, pass_count * class_count, sizeof(void *));
    if (books == NULL ||
        !atc_vorbis_require(parser, class_book->dimensions > 0, ATC_INVALID_DATA)) {
        return;
    }
    for (uint32_t i = 0; i < class_count; i++) {
        for (uint32_t pass = 0; pass < MAX_PASSES; pass++) {
            if ((passes[i] >> pass & 1U) != 0) {
                books[pass * class_count + i] =
                    atc_vorbis_vector_book(parser, atc_vorbis_field(parser, 8));
            }
        }
    }
    residue->class_count = (int32_t)class_count;
    residue->pass_count = (int32_t)pass_count;
    residue->class_book = class_book;
    residue->class_words = spell_class_words(parser, class_book, class_count);
    residue->books = books;
    residue->regular = is_regular(residue);
}

// Residue 0 spreads each vector across the partition; the others lay the vectors end to end.
static void add_partition(const atc_vorbis_residue *residue, const atc_vorbis_book *book,
                          atc_vorbis_bits *bits, float *partition) {
    const int32_t size = residue->partition_size;
    const int32_t dimensions = (int32_t)book->dimensions;
    const bool spread = residue->type == 0;
    const int32_t count = (spread ? size : size + dimensions - 1) / dimensions;
    for (int32_t i = 0; i < count; i++) {
        const float *vector = book->vectors + atc_vorbis_symbol(bits, book) * book->dimensions;
        if (atc_vorbis_overran(bits)) {
            return;
        }
        int32_t at = spread ? i : i * dimensions;
        for (int32_t j = 0; j < dimensions && at < size; j++, at += spread ? count : 1) {
            partition[at] += vector[j];
        }
    }
}

static void decode_pass(const atc_vorbis_residue *residue, int32_t pass, atc_vorbis_bits *bits,
                        const atc_vorbis_bundle *bundle) {
    const int32_t partitions = atc_vorbis_partitions(residue, bundle->length);
    const int32_t per_word = (int32_t)residue->class_book->dimensions;
    const atc_vorbis_book *const *books = residue->books + pass * residue->class_count;
    for (int32_t at = 0; at < partitions && !atc_vorbis_overran(bits); at++) {
        for (int32_t i = 0; i < bundle->count && pass == 0 && at % per_word == 0; i++) {
            const size_t word = atc_vorbis_symbol(bits, residue->class_book);
            memcpy(bundle->classes[i] + at, residue->class_words + word * (size_t)per_word,
                   (size_t)atc_min32(per_word, partitions - at));
        }
        for (int32_t i = 0; i < bundle->count; i++) {
            const atc_vorbis_book *book = books[bundle->classes[i][at]];
            if (book != NULL) {
                add_partition(residue, book, bits,
                              bundle->vectors[i] + residue->begin + at * residue->partition_size);
            }
        }
    }
}

void atc_vorbis_decode_residue(const atc_vorbis_residue *residue, atc_vorbis_bits *bits,
                               const atc_vorbis_bundle *bundle) {
    for (int32_t pass = 0; pass < residue->pass_count; pass++) {
        decode_pass(residue, pass, bits, bundle);
    }
}
