#include "vorbis/constructed.h"

#include "base/random.h"

#include <math.h>
#include <vorbis/codec.h>

const vorbis_design vorbis_designs[] = {
    {1, 8, 11, .floor0_order = 8, .residue_type = 0},
    {2, 8, 11, .floor0_order = 9, .residue_type = 0, .couplings = 1},
    {2, 7, 9, .floor0_order = 16, .residue_type = 1, .odd_dimensions = true},
    {2, 6, 6, .floor0_order = 1, .residue_type = 2},
    {2, 6, 13, .residue_type = 0, .odd_dimensions = true, .couplings = 3},
    {2, 6, 7, .residue_type = 1, .couplings = 1, .two_submaps = true},
    {2, 9, 12, .residue_type = 2, .couplings = 2, .odd_dimensions = true},
    {2, 7, 10, .residue_type = 2, .two_submaps = true},
    {1, 10, 13, .residue_type = 2},
    {2, 8, 8, .residue_type = 1, .cut_short = true},
    {2, 8, 10, .residue_type = 2, .couplings = 1, .cut_short = true},
};
const size_t vorbis_design_count = ATC_COUNT(vorbis_designs);

enum {
    POST_BOOK,
    CLASS_BOOK,
    ANGLE_BOOK,
    LONE_BOOK, // of one entry
    FIRST_RESIDUE_BOOK,
    BOOK_COUNT = FIRST_RESIDUE_BOOK + 4,
    CLASSES = 4,
    PACKET_ROOM = 9000,
};

static void put(oggpack_buffer *to, uint64_t value, int width) {
    oggpack_write(to, (unsigned long)value, width);
}

static void put_signature(oggpack_buffer *to, uint32_t type) {
    put(to, type, 8);
    for (const char *letter = "vorbis"; *letter != '\0'; letter++) {
        put(to, (uint8_t)*letter, 8);
    }
}

static void put_float(oggpack_buffer *to, double value) {
    put(to, (uint64_t)(fabs(value) * 0x1p19), 21);
    put(to, 788 - 19, 10);
    put(to, value < 0, 1);
}

static void put_book_start(oggpack_buffer *to, uint32_t dimensions, uint32_t entries,
                           bool ordered) {
    put(to, 0x564342, 24);
    put(to, dimensions, 16);
    put(to, entries, 24);
    put(to, ordered, 1);
}

// 2^length entries of one length.
static void put_even_code(oggpack_buffer *to, uint32_t dimensions, uint32_t length) {
    put_book_start(to, dimensions, 1U << length, true);
    put(to, length - 1, 5);
    put(to, 1U << length, (int)length + 1);
}

// Lengths from 1 to 15 and 15 again, out of order, with an unused entry after each.
static void put_skewed_code(oggpack_buffer *to, uint32_t dimensions) {
    put_book_start(to, dimensions, 32, false);
    put(to, 1, 1);
    for (uint32_t i = 0; i < 16; i++) {
        put(to, 1, 1);
        put(to, i * 7 % 16 == 15 ? 14 : i * 7 % 16, 5);
        put(to, 0, 1);
    }
}

static void put_values(oggpack_buffer *to, uint32_t kind, uint32_t count, double low, double high,
                       bool cumulative, uint64_t *random) {
    put(to, kind, 4);
    put_float(to, low);
    put_float(to, (high - low) / 15);
    put(to, 3, 4);
    put(to, cumulative, 1);
    for (uint32_t i = 0; i < count; i++) {
        put(to, atc_random_next(random) % 16, 4);
    }
}

static void put_books(oggpack_buffer *to, const vorbis_design *design, uint64_t *random) {
    put(to, BOOK_COUNT - 1, 8);
    put_skewed_code(to, 1);
    put(to, 0, 4);
    put_even_code(to, 3, 6);
    put(to, 0, 4);

    // Evenly spaced angles are a flat filter.
    const double spacing = 3.14159 / (design->floor0_order + 2);
    put_even_code(to, 3, 3);
    put_values(to, 1, 2, spacing, spacing * 1.1, true, random);

    put_book_start(to, 2, 1, false);
    put(to, 0, 1 + 5);
    put_values(to, 2, 2, -0.004, 0.004, false, random);

    for (uint32_t i = 0; i < 4; i++) {
        static const uint32_t odd[] = {1, 3, 5, 6};
        const uint32_t dimensions = design->odd_dimensions ? odd[i] : 1U << i;
        put_skewed_code(to, dimensions);
        put_values(to, 2, 32 * dimensions, -0.004, 0.004, i == 1, random);
    }
}

static void put_floor0(oggpack_buffer *to, uint32_t order) {
    put(to, 0, 16);
    put(to, order, 8);
    put(to, 44100, 16);
    put(to, 64, 16);
    put(to, 3, 6);
    put(to, 12, 8);
    put(to, 14, 4); // with 15 books, random bits seldom name one that does not exist
    for (int32_t i = 0; i < 15; i++) {
        put(to, ANGLE_BOOK, 8);
    }
}

// The posts of `variant` 0 stop short of a long spectrum, and those of 1 run past a short one.
static void put_floor1(oggpack_buffer *to, uint32_t variant) {
    put(to, 1, 16);
    put(to, 3, 5);
    put(to, 0x010, 3 * 4); // classes 0, 1 and 0
    put(to, 2, 3);         // class 0: three posts from one book
    put(to, 0, 2);
    put(to, POST_BOOK + 1, 8);
    put(to, 3, 3); // class 1: four posts, each from that book or none
    put(to, 1, 2);
    put(to, CLASS_BOOK, 8);
    put(to, 0, 8);
    put(to, POST_BOOK + 1, 8);
    put(to, variant == 0 ? 0 : 3, 2);
    const int width = variant == 0 ? 5 : 12;
    put(to, (uint64_t)width, 4);
    for (uint32_t i = 1; i <= 10; i++) {
        put(to, i * 1237 % (1U << (uint32_t)width), width);
    }
}

static void put_residue(oggpack_buffer *to, const vorbis_design *design, uint32_t variant) {
    put(to, design->residue_type, 16);
    put(to, 2 * variant, 24);
    put(to, variant == 0 ? 100000 : 700, 24);
    put(to, (design->odd_dimensions ? 30 : 8U << variant) - 1, 24);
    put(to, CLASSES - 1, 6);
    put(to, CLASS_BOOK, 8);
    static const uint32_t passes[CLASSES] = {0x00, 0x01, 0x06, 0x81};
    for (size_t i = 0; i < CLASSES; i++) {
        put(to, passes[i] % 8, 3);
        put(to, 1, 1);
        put(to, passes[i] / 8, 5);
    }
    for (uint32_t book = LONE_BOOK; book < BOOK_COUNT; book++) {
        put(to, book, 8);
    }
}

static void put_mapping(oggpack_buffer *to, const vorbis_design *design, uint32_t variant) {
    put(to, 0, 16);
    put(to, design->two_submaps ? 3 : 0, design->two_submaps ? 5 : 1);
    put(to, design->couplings > 0, 1);
    put(to, design->couplings - 1, design->couplings > 0 ? 8 : 0);
    for (uint32_t i = 0; i < design->couplings; i++) {
        put(to, (i + variant) % 2 == 0 ? 1 : 2, 2);
    }
    put(to, 0, 2);
    put(to, 0x01, design->two_submaps ? 8 : 0);
    for (uint32_t submap = 0; submap <= (uint32_t)design->two_submaps; submap++) {
        put(to, 0, 8);
        put(to, (variant + submap) % 2, 8);
        put(to, (variant + submap) % 2, 8);
    }
}

// Two of everything, and three modes: short, long and long.
static void put_setup(oggpack_buffer *to, const vorbis_design *design, uint64_t *random) {
    put_signature(to, 5);
    put_books(to, design, random);
    put(to, 0, 6 + 16);
    put(to, 1, 6);
    for (uint32_t i = 0; i < 2; i++) {
        if (design->floor0_order > 0) {
            put_floor0(to, design->floor0_order);
        } else {
            put_floor1(to, i);
        }
    }
    put(to, 1, 6);
    put_residue(to, design, 0);
    put_residue(to, design, 1);
    put(to, 1, 6);
    put_mapping(to, design, 0);
    put_mapping(to, design, 1);
    put(to, 2, 6);
    for (uint32_t mode = 0; mode < 3; mode++) {
        put(to, mode > 0, 1);
        put(to, 0, 32);
        put(to, mode != 1, 8);
    }
    put(to, 1, 1);
}

static void write_headers(const vorbis_design *design, uint64_t *random, vorbis_info *info,
                          ogg_stream_state *stream) {
    oggpack_buffer headers[3];
    for (int32_t i = 0; i < 3; i++) {
        oggpack_writeinit(&headers[i]);
    }
    put_signature(&headers[0], 1);
    const uint32_t fields[][2] = {{0, 32},
                                  {design->channels, 8},
                                  {44100, 32},
                                  {0, 32},
                                  {0, 32},
                                  {0, 32},
                                  {design->short_power, 4},
                                  {design->long_power, 4},
                                  {1, 1}};
    for (size_t i = 0; i < ATC_COUNT(fields); i++) {
        put(&headers[0], fields[i][0], (int)fields[i][1]);
    }
    put_signature(&headers[1], 3);
    put(&headers[1], 0, 32);
    put(&headers[1], 0, 32);
    put(&headers[1], 1, 1);
    put_setup(&headers[2], design, random);

    vorbis_comment comment;
    vorbis_comment_init(&comment);
    for (int32_t i = 0; i < 3; i++) {
        ogg_packet packet = {headers[i].buffer, oggpack_bytes(&headers[i]), .b_o_s = i == 0};
        assert_int_equal(vorbis_synthesis_headerin(info, &comment, &packet), 0);
        ogg_stream_packetin(stream, &packet);
        oggpack_writeclear(&headers[i]);
    }
    vorbis_comment_clear(&comment);
}

static bool is_long(int32_t packet) {
    return (packet + 5) % 5 < 3;
}

static long random_packet(vorbis_block *reader, int32_t number, uint64_t *random, uint8_t *bytes) {
    for (size_t i = 0; i < PACKET_ROOM; i += sizeof(uint64_t)) {
        const uint64_t bits = atc_random_next(random);
        memcpy(bytes + i, &bits, sizeof bits);
    }
    const int32_t mode = is_long(number) ? 1 + number % 2 : 0;
    const int32_t neighbours = is_long(number - 1) + 2 * is_long(number + 1);
    bytes[0] =
        (uint8_t)(mode == 0 ? bytes[0] & 0xF8 : (bytes[0] & 0xE0) | neighbours << 3 | mode << 1);
    ogg_packet packet = {bytes, PACKET_ROOM, .packetno = number};
    assert_int_equal(vorbis_synthesis(reader, &packet), 0);
    assert_true(oggpack_bytes(&reader->opb) < PACKET_ROOM);
    return oggpack_bytes(&reader->opb);
}

ogg_bytes vorbis_construct(vorbis_design design, uint64_t seed) {
    ogg_bytes file = {0};
    ogg_stream_state stream;
    ogg_stream_init(&stream, 7);
    vorbis_info info;
    vorbis_info_init(&info);
    write_headers(&design, &seed, &info, &stream);
    ogg_bytes_append_pages(&file, &stream, true);

    vorbis_dsp_state decoder;
    assert_int_equal(vorbis_synthesis_init(&decoder, &info), 0);
    vorbis_block reader;
    vorbis_block_init(&decoder, &reader);
    const int32_t count = design.packet_count > 0 ? design.packet_count : 60;
    const int32_t quarters[] = {1 << (design.short_power - 2), 1 << (design.long_power - 2)};
    int64_t granule = 0;
    for (int32_t i = 0; i < count; i++) {
        uint8_t bytes[PACKET_ROOM];
        long size = random_packet(&reader, i, &seed, bytes);
        size -=
            design.cut_short && i % 2 == 1 ? (long)(atc_random_next(&seed) % (uint64_t)size) : 0;
        size = design.padded_size > 0 ? design.padded_size : size;
        granule += i == 0 ? 0 : quarters[is_long(i - 1)] + quarters[is_long(i)];
        ogg_packet packet = {bytes, size, .e_o_s = i == count - 1, .granulepos = granule};
        ogg_stream_packetin(&stream, &packet);
        ogg_bytes_append_pages(&file, &stream, i % 4 == 3);
    }
    vorbis_block_clear(&reader);
    vorbis_dsp_clear(&decoder);
    vorbis_info_clear(&info);
    ogg_stream_clear(&stream);
    return file;
}
