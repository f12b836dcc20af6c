// Floors: the envelope of a block's spectrum, which the residue is multiplied by.
#ifndef ATC_VORBIS_FLOOR_H
#define ATC_VORBIS_FLOOR_H

#include "dsp/product_table.h"
#include "vorbis/codebook.h"

#define ATC_VORBIS_MAX_POSTS 65
#define ATC_VORBIS_MAX_ORDER 255

// Floor 0: the response of a filter given as line spectral pairs.
typedef struct atc_vorbis_floor0 {
    uint32_t order, amplitude_bits, amplitude_offset, book_count;
    const atc_vorbis_book *books[16];
    const float *cosines[2]; // of each bin's angle on the Bark scale, for each block size
} atc_vorbis_floor0;

// Posts that are read together, each with a book that the master book chooses.
typedef struct atc_vorbis_post_class {
    uint32_t posts, choice_bits;
    const atc_vorbis_book *master;
    const atc_vorbis_book *books[8]; // null where the post is always 0
} atc_vorbis_post_class;

// A post's height is predicted from the line between two earlier ones.
typedef struct atc_vorbis_post {
    uint32_t fraction; // of the way along that line, in 2^-24, rounded up
    uint16_t x;
    uint8_t left, right;
} atc_vorbis_post;

// Floor 1: straight lines between posts, in decibels.
typedef struct atc_vorbis_floor1 {
    int32_t partition_count, post_count, multiplier, range;
    uint32_t height_bits;
    uint8_t partition_classes[31];
    uint8_t by_x[ATC_VORBIS_MAX_POSTS];
    atc_vorbis_post posts[ATC_VORBIS_MAX_POSTS];
    const atc_vorbis_post_class *classes;
} atc_vorbis_floor1;

typedef struct atc_vorbis_floor {
    uint32_t type;
    union {
        atc_vorbis_floor0 filter;
        atc_vorbis_floor1 lines;
    };
} atc_vorbis_floor;

// What a packet says about one channel's floor.
typedef union atc_vorbis_envelope {
    struct {
        uint32_t amplitude;
        float angles[ATC_VORBIS_MAX_ORDER];
    } filter;
    int32_t posts[ATC_VORBIS_MAX_POSTS]; // as coded: each one's distance from its prediction
} atc_vorbis_envelope;

void atc_vorbis_read_floor0(atc_vorbis_parser *parser, atc_vorbis_floor0 *floor);
void atc_vorbis_read_floor1(atc_vorbis_parser *parser, atc_vorbis_floor1 *floor);

// Floor 1's 256 heights as gains.
void atc_vorbis_fill_gains(atc_product_table *gains);

// False if the channel is silent in this packet.
bool atc_vorbis_decode_floor0(const atc_vorbis_floor0 *floor, atc_vorbis_bits *bits,
                              atc_vorbis_envelope *envelope);
void atc_vorbis_draw_floor0(const atc_vorbis_floor0 *floor, const atc_vorbis_envelope *envelope,
                            bool is_long, int32_t bins, float *curve);

#endif
