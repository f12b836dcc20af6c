#include "vorbis/codebook.h"

#include <math.h>

enum {
    SYNC_PATTERN = 0x564342,
    MAX_ENTRIES = 65536, // symbols have 16 bits
    MAX_LENGTH = 32,
    LATTICE = 1, // the kinds of vector table
    LIST = 2,
};

// A codebook as the header describes it.
typedef struct atc_vorbis_book_entry {
    uint32_t dimensions, entries, used;
    uint8_t *lengths; // 0 for an unused entry
    uint32_t table_kind, value_count;
    bool cumulative;
    float *values;
    const atc_vorbis_book *as_numbers, *as_vectors;
} book_entry;

static void read_ordered_lengths(atc_vorbis_parser *parser, book_entry *book) {
    uint32_t length = atc_vorbis_field(parser, 5) + 1;
    for (; book->used < book->entries; length++) {
        const uint32_t left = book->entries - book->used;
        const uint32_t count = atc_vorbis_field_below(parser, atc_vorbis_width(left), left + 1);
        if (!atc_vorbis_require(parser, length <= MAX_LENGTH, ATC_INVALID_DATA)) {
            return;
        }
        memset(book->lengths + book->used, (int)length, count);
        book->used += count;
    }
}

static void read_listed_lengths(atc_vorbis_parser *parser, book_entry *book) {
    const bool sparse = atc_vorbis_field(parser, 1);
    for (uint32_t i = 0; i < book->entries; i++) {
        if (!sparse || atc_vorbis_field(parser, 1)) {
            book->lengths[i] = (uint8_t)(atc_vorbis_field(parser, 5) + 1);
            book->used++;
        }
    }
}

// No encoder comes near either bound. They keep infinities and subnormals out of decoding.
static float tamed(double value) {
    return fabs(value) < 0x1p-24 ? 0.0F : (float)atc_clamp(value, -0x1p32, 0x1p32);
}

static double read_float(atc_vorbis_parser *parser) {
    const double mantissa = atc_vorbis_field(parser, 21);
    const double size = ldexp(mantissa, (int)atc_vorbis_field(parser, 10) - 788);
    return atc_vorbis_field(parser, 1) ? -size : size;
}

// The largest number whose `dimensions`th power is at most `entries`.
static uint32_t lattice_side(const book_entry *book) {
    for (uint32_t side = 1;; side++) {
        uint64_t power = 1;
        for (uint32_t i = 0; i < book->dimensions && power <= book->entries; i++) {
            power *= side + 1;
        }
        if (power > book->entries) {
            return side;
        }
    }
}

static void read_values(atc_vorbis_parser *parser, book_entry *book) {
    const double minimum = read_float(parser);
    const double step = read_float(parser);
    const uint32_t width = atc_vorbis_field(parser, 4) + 1;
    book->cumulative = atc_vorbis_field(parser, 1);
    if (!atc_vorbis_require(parser, book->dimensions > 0 && book->entries > 0, ATC_INVALID_DATA)) {
        return;
    }
    book->value_count =
        book->table_kind == LATTICE ? lattice_side(book) : book->entries * book->dimensions;
    book->values =
        atc_vorbis_allocate(parser, &parser->temporary, book->value_count, sizeof(float));
    for (uint32_t i = 0; book->values != NULL && i < book->value_count; i++) {
        book->values[i] = tamed(atc_vorbis_field(parser, width) * step + minimum);
    }
}

static void read_book(atc_vorbis_parser *parser, book_entry *book) {
    atc_vorbis_require(parser, atc_vorbis_field(parser, 24) == SYNC_PATTERN, ATC_INVALID_DATA);
    book->dimensions = atc_vorbis_field(parser, 16);
    book->entries = atc_vorbis_field(parser, 24);
    atc_vorbis_require(parser, book->entries <= MAX_ENTRIES, ATC_UNSUPPORTED);
    book->lengths = atc_vorbis_allocate(parser, &parser->temporary, book->entries, 1);
    if (book->lengths == NULL) {
        return;
    }
    if (atc_vorbis_field(parser, 1)) {
        read_ordered_lengths(parser, book);
    } else {
        read_listed_lengths(parser, book);
    }
    book->table_kind = atc_vorbis_field_below(parser, 4, LIST + 1);
    if (book->table_kind != 0) {
        read_values(parser, book);
    }
}

void atc_vorbis_read_books(atc_vorbis_parser *parser) {
    parser->book_count = atc_vorbis_field(parser, 8) + 1;
    parser->books =
        atc_vorbis_allocate(parser, &parser->temporary, parser->book_count, sizeof(book_entry));
    for (uint32_t i = 0; parser->books != NULL && i < parser->book_count; i++) {
        read_book(parser, &parser->books[i]);
    }
}

// Tables under construction. Codes are written as they are read, first bit lowest.
typedef struct builder {
    uint8_t *lengths;
    uint16_t *symbols;
    uint32_t *tree;
    uint32_t lookup_bits, node_count;
    // Each entry takes the leftmost code that is free, so at most one subtree is free at each
    // depth.
    uint64_t free_depths;
    uint32_t free_codes[MAX_LENGTH + 1];
} builder;

// A code of n bits turns up about once in 2^n, so this picks the smallest table that misses once in
// 32: larger ones lose more in the cache than they save. It also counts the codes that do miss, and
// checks that the code is complete.
static uint32_t choose_lookup_bits(atc_vorbis_parser *parser, const book_entry *book,
                                   uint32_t *longer) {
    uint32_t counts[MAX_LENGTH + 1] = {0};
    for (uint32_t i = 0; i < book->entries; i++) {
        counts[book->lengths[i]]++;
    }
    const uint64_t whole = UINT64_C(1) << MAX_LENGTH;
    uint64_t covered = 0;
    uint32_t bits = 0;
    *longer = book->used;
    for (uint32_t length = 1; length <= MAX_LENGTH; length++) {
        if (length <= ATC_VORBIS_LOOKUP_BITS && covered < whole - whole / 32) {
            bits = length;
            *longer -= counts[length];
        }
        covered += counts[length] * (whole >> length);
    }
    atc_vorbis_require(parser, covered == whole, ATC_INVALID_DATA);
    return bits;
}

// The code is complete, so a subtree that is shallow enough is always free.
static uint32_t claim_code(builder *build, uint32_t length) {
    uint32_t depth = length;
    while (depth > 0 && (build->free_depths >> depth & 1U) == 0) {
        depth--;
    }
    const uint32_t code = build->free_codes[depth];
    build->free_depths ^= UINT64_C(1) << depth;
    for (; depth < length; depth++) {
        build->free_codes[depth + 1] = code | 1U << depth;
        build->free_depths |= UINT64_C(2) << depth;
    }
    return code;
}

static void add_code(builder *build, uint32_t length, uint32_t symbol) {
    const uint32_t code = claim_code(build, length);
    const uint32_t size = 1U << build->lookup_bits;
    if (length <= build->lookup_bits) {
        for (uint32_t index = code; index < size; index += 1U << length) {
            build->lengths[index] = (uint8_t)length;
            build->symbols[index] = (uint16_t)symbol;
        }
        return;
    }
    // Nodes count from 1, so that 0 can mean none yet.
    uint16_t *root = &build->symbols[code & (size - 1)];
    if (*root == 0) {
        *root = (uint16_t)++build->node_count;
    }
    uint32_t *child = &build->tree[2 * *root + (code >> build->lookup_bits & 1U)];
    for (uint32_t depth = build->lookup_bits + 1; depth < length; depth++) {
        if (*child == 0) {
            *child = ++build->node_count;
        }
        child = &build->tree[2 * *child + (code >> depth & 1U)];
    }
    *child = ATC_VORBIS_LEAF + symbol;
}

static atc_vorbis_book *build_book(atc_vorbis_parser *parser, const book_entry *entry,
                                   bool skip_unused) {
    builder build = {.free_depths = 1};
    uint32_t longer = 0;
    if (entry->used > 1) {
        build.lookup_bits = choose_lookup_bits(parser, entry, &longer);
    }
    const uint32_t size = 1U << build.lookup_bits;
    atc_vorbis_book *book = atc_vorbis_allocate(parser, parser->tables, 1, sizeof *book);
    build.lengths = atc_vorbis_allocate(parser, parser->tables, size, sizeof(uint8_t));
    build.symbols = atc_vorbis_allocate(parser, parser->tables, size, sizeof(uint16_t));
    build.tree = atc_vorbis_allocate(parser, parser->tables, longer, 2 * sizeof(uint32_t));
    if (parser->status != ATC_OK) {
        return NULL;
    }
    // A book of one entry has no complete code: either bit stands for that entry.
    build.lengths[0] = entry->used > 1 ? 0 : 1;
    for (uint32_t i = 0, used = 0; i < entry->entries; i++) {
        if (entry->lengths[i] == 0) {
            continue;
        }
        const uint32_t symbol = skip_unused ? used++ : i;
        if (entry->used > 1) {
            add_code(&build, entry->lengths[i], symbol);
        } else {
            build.symbols[0] = (uint16_t)symbol;
            atc_vorbis_require(parser, entry->lengths[i] == 1, ATC_INVALID_DATA);
        }
    }
    *book = (atc_vorbis_book){.lengths = build.lengths,
                              .symbols = build.symbols,
                              .tree = build.tree,
                              .mask = size - 1,
                              .dimensions = entry->dimensions,
                              .entries = entry->entries,
                              .lookup_bits = build.lookup_bits};
    return book;
}

static void unpack_vector(const book_entry *book, uint32_t entry, float *vector) {
    float sum = 0.0F;
    uint32_t digits = entry;
    for (uint32_t i = 0; i < book->dimensions; i++) {
        const uint32_t index =
            book->table_kind == LATTICE ? digits % book->value_count : entry * book->dimensions + i;
        digits /= book->value_count;
        sum = book->cumulative ? tamed(sum + book->values[index]) : book->values[index];
        vector[i] = sum;
    }
}

const atc_vorbis_book *atc_vorbis_number_book(atc_vorbis_parser *parser, uint32_t number) {
    if (!atc_vorbis_require(parser, number < parser->book_count, ATC_INVALID_DATA)) {
        return NULL;
    }
    book_entry *entry = &parser->books[number];
    if (entry->as_numbers == NULL) {
        entry->as_numbers = build_book(parser, entry, false);
    }
    return entry->as_numbers;
}

const atc_vorbis_book *atc_vorbis_vector_book(atc_vorbis_parser *parser, uint32_t number) {
    if (!atc_vorbis_require(parser, number < parser->book_count, ATC_INVALID_DATA)) {
        return NULL;
    }
    book_entry *entry = &parser->books[number];
    if (!atc_vorbis_require(parser, entry->table_kind != 0, ATC_INVALID_DATA) || entry->used == 0 ||
        entry->as_vectors != NULL) {
        return entry->as_vectors;
    }
    atc_vorbis_book *book = build_book(parser, entry, true);
    float *vector =
        atc_vorbis_allocate(parser, parser->tables, entry->used, entry->dimensions * sizeof(float));
    if (book == NULL || vector == NULL) {
        return NULL;
    }
    book->vectors = vector;
    for (uint32_t i = 0; i < entry->entries; i++) {
        if (entry->lengths[i] != 0) {
            unpack_vector(entry, i, vector);
            vector += entry->dimensions;
        }
    }
    entry->as_vectors = book;
    return book;
}
