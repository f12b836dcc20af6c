// Decodes and draws floor 1. Part of packet_kernel.h.
#ifndef ATC_VORBIS_FLOOR_KERNEL_H
#define ATC_VORBIS_FLOOR_KERNEL_H

#include "dsp/vector.h"
#include "vorbis/floor.h"

// False if the channel is silent in this packet.
static bool decode_posts(const atc_vorbis_floor1 *floor, atc_vorbis_bits *shared, int32_t *posts) {
    if (atc_vorbis_take(shared, 1) == 0) {
        return false;
    }
    atc_vorbis_bits bits = *shared;
    *posts++ = (int32_t)atc_vorbis_take(&bits, floor->height_bits);
    *posts++ = (int32_t)atc_vorbis_take(&bits, floor->height_bits);
    for (int32_t i = 0; i < floor->partition_count; i++) {
        const atc_vorbis_post_class *class = &floor->classes[floor->partition_classes[i]];
        const uint32_t choice_bits = class->choice_bits;
        size_t choices = choice_bits == 0 ? 0 : atc_vorbis_symbol(&bits, class->master);
        for (uint32_t left = class->posts; left > 0; left--) {
            const atc_vorbis_book *book = class->books[choices & ((1U << choice_bits) - 1U)];
            choices >>= choice_bits;
            *posts++ = book == NULL ? 0 : (int32_t)atc_vorbis_symbol(&bits, book);
        }
    }
    *shared = bits;
    return true;
}

// Codes alternate below and above the prediction until one side has no room, then go on along the
// other. The codes are as good as random, so none of this branches.
ATC_ALWAYS_INLINE int32_t corrected_height(int32_t predicted, int32_t code, int32_t range) {
    const int32_t room = atc_min32(predicted, range - predicted);
    const int32_t near = predicted + ((code >> 1) ^ -(code & 1));
    const int32_t capped = atc_min32(code, range - 1);
    const int32_t far = 2 * predicted < range ? capped : range - 1 - capped;
    return far + ((near - far) & -(int32_t)(code < 2 * room));
}

// Turns codes into heights, and marks the posts that the lines pass through.
static void place_posts(const atc_vorbis_floor1 *floor, int32_t *restrict posts,
                        int32_t *restrict drawn) {
    const int32_t range = floor->range;
    for (int32_t i = 0; i < 2; i++) {
        posts[i] = atc_min32(posts[i], range - 1);
        drawn[i] = 1;
    }
    for (int32_t i = 2; i < floor->post_count; i++) {
        const atc_vorbis_post post = floor->posts[i];
        const int32_t rise = posts[post.right] - posts[post.left];
        const int32_t predicted =
            posts[post.left] + (int32_t)((int64_t)rise * post.fraction / (1 << 24));
        const int32_t code = posts[i];
        posts[i] = corrected_height(predicted, code, range);
        drawn[i] = code;
        drawn[post.left] |= code;
        drawn[post.right] |= code;
    }
}

// Fills from `x` up to `stop`, and up to seven bins more. The format's line is the rise so far over
// the run, rounded toward zero. Half a step is added so that rounding errors cannot change that.
ATC_ALWAYS_INLINE void draw_line(const atc_product_table *gains, int32_t x, int32_t stop,
                                 int32_t height, int32_t rise, int32_t run, float *curve) {
    static const float steps[8] = {0, 1, 2, 3, 4, 5, 6, 7};
    const atc_v8 scale = atc_v8_splat(1.0F / (float)run);
    const atc_v8 slope = atc_v8_splat((float)rise);
    const atc_v8 stride = atc_v8_mul(slope, atc_v8_splat(8.0F));
    const atc_v8 half = atc_v8_splat(0.5F - (float)(rise < 0));
    atc_v8 risen = atc_v8_add(atc_v8_mul(slope, atc_v8_load(steps)), half);
    do {
        atc_v8_store(curve + x, atc_v8_look_up(gains, height, atc_v8_mul(risen, scale)));
        risen = atc_v8_add(risen, stride);
        x += 8;
    } while (x < stop);
}

// Writes `bins` gains and up to seven more.
static void draw_lines(const atc_vorbis_floor1 *floor, const atc_product_table *restrict gains,
                       int32_t *posts, int32_t bins, float *restrict curve) {
    int32_t drawn[ATC_VORBIS_MAX_POSTS];
    place_posts(floor, posts, drawn);
    int32_t xs[ATC_VORBIS_MAX_POSTS + 1] = {0};
    int32_t heights[ATC_VORBIS_MAX_POSTS + 1] = {0};
    int32_t count = 0;
    for (int32_t i = 0; i < floor->post_count; i++) {
        const int32_t post = floor->by_x[i];
        xs[count] = floor->posts[post].x;
        heights[count] = posts[post] * floor->multiplier;
        count += drawn[post] != 0;
    }
    xs[count] = bins;
    heights[count] = heights[count - 1];
    for (int32_t i = 0; xs[i] < bins; i++) {
        draw_line(gains, xs[i], atc_min32(xs[i + 1], bins), heights[i], heights[i + 1] - heights[i],
                  xs[i + 1] - xs[i], curve);
    }
}

#endif
