// Floor 1's part of the setup header. floor_kernel.h decodes it.
#include "vorbis/floor.h"

#include "base/maths.h"

static void read_class(atc_vorbis_parser *parser, atc_vorbis_post_class *class) {
    class->posts = atc_vorbis_field(parser, 3) + 1;
    class->choice_bits = atc_vorbis_field(parser, 2);
    if (class->choice_bits > 0) {
        class->master = atc_vorbis_number_book(parser, atc_vorbis_field(parser, 8));
    }
    for (uint32_t i = 0; i < 1U << class->choice_bits; i++) {
        const uint32_t number = atc_vorbis_field(parser, 8);
        class->books[i] = number == 0 ? NULL : atc_vorbis_number_book(parser, number - 1);
    }
}

// The posts so far are in order of x, so the new one's neighbours are beside its place among them.
static void add_post(atc_vorbis_parser *parser, atc_vorbis_floor1 *floor, uint32_t x) {
    const int32_t count = floor->post_count;
    int32_t place = 1;
    while (floor->posts[floor->by_x[place]].x <= x) {
        place++;
    }
    const uint8_t left = floor->by_x[place - 1];
    const uint8_t right = floor->by_x[place];
    const uint64_t along = x - floor->posts[left].x;
    const uint64_t span = (uint64_t)floor->posts[right].x - floor->posts[left].x;
    if (atc_vorbis_require(parser, along > 0 && count < ATC_VORBIS_MAX_POSTS, ATC_INVALID_DATA)) {
        const uint32_t fraction = (uint32_t)(((along << 24U) + span - 1) / span);
        floor->posts[count] = (atc_vorbis_post){fraction, (uint16_t)x, left, right};
        memmove(floor->by_x + place + 1, floor->by_x + place, (size_t)(count - place));
        floor->by_x[place] = (uint8_t)count;
        floor->post_count++;
    }
}

void atc_vorbis_read_floor1(atc_vorbis_parser *parser, atc_vorbis_floor1 *floor) {
    static const int32_t ranges[] = {256, 128, 86, 64};
    floor->partition_count = (int32_t)atc_vorbis_field(parser, 5);
    int32_t class_count = 0;
    for (int32_t i = 0; i < floor->partition_count; i++) {
        floor->partition_classes[i] = (uint8_t)atc_vorbis_field(parser, 4);
        class_count = atc_max32(class_count, floor->partition_classes[i] + 1);
    }
    atc_vorbis_post_class *classes =
        atc_vorbis_allocate(parser, parser->tables, (size_t)class_count, sizeof *classes);
    if (classes == NULL) {
        return;
    }
    floor->classes = classes;
    for (int32_t i = 0; i < class_count; i++) {
        read_class(parser, &classes[i]);
    }
    floor->multiplier = (int32_t)atc_vorbis_field(parser, 2) + 1;
    floor->range = ranges[floor->multiplier - 1];
    floor->height_bits = atc_vorbis_width((uint32_t)floor->range - 1);

    const uint32_t x_bits = atc_vorbis_field(parser, 4);
    floor->posts[1].x = (uint16_t)(1U << x_bits);
    floor->by_x[1] = 1;
    floor->post_count = 2;
    for (int32_t i = 0; i < floor->partition_count; i++) {
        for (uint32_t post = 0; post < classes[floor->partition_classes[i]].posts; post++) {
            add_post(parser, floor, atc_vorbis_field(parser, x_bits));
        }
    }
}

// The specification's table is 140 dB in 256 equal steps, ending on 1.
void atc_vorbis_fill_gains(atc_product_table *gains) {
    const double step = 0.11512925 * 140 / 256;
    for (int32_t i = 0; i < 8; i++) {
        gains->low[i] = (float)atc_exp(step * (i - 7));
        gains->middle[i] = (float)atc_exp(step * 8 * (i - 7));
    }
    for (int32_t i = 0; i < 4; i++) {
        gains->high[i] = (float)atc_exp(step * 64 * (i - 3));
    }
    atc_product_table_multiply(gains);
}
