// Unfolds, windows and adds two blocks into interleaved stereo. Part of packet_kernel.h.
#ifndef ATC_VORBIS_OVERLAP_KERNEL_H
#define ATC_VORBIS_OVERLAP_KERNEL_H

#include "vorbis/packet.h"
#include "vorbis/transform_kernel.h"

// Half of a folded block: for each side, `run` values at even distances and as many at odd ones.
typedef struct half_block {
    const float *sides[2];
    ptrdiff_t run;
} half_block;

// Sixteen frames by distance from the middle of the overlap.
typedef struct frames {
    atc_v8 even[2], odd[2];
} frames;

ATC_ALWAYS_INLINE frames load_frames(half_block half, ptrdiff_t at) {
    const float *left = half.sides[0] + at;
    const float *right = half.sides[1] + at;
    return (frames){{atc_v8_load(left), atc_v8_load(right)},
                    {atc_v8_load(left + half.run), atc_v8_load(right + half.run)}};
}

ATC_ALWAYS_INLINE atc_v8 bounded(atc_v8 samples) {
    return atc_v8_max(atc_v8_min(samples, atc_v8_splat(ATC_VORBIS_PEAK)),
                      atc_v8_splat(-ATC_VORBIS_PEAK));
}

ATC_ALWAYS_INLINE void store_after(float *middle, ptrdiff_t at, frames from) {
    atc_v8 v[4] = {from.even[0], from.even[1], from.odd[0], from.odd[1]};
    transpose(v);
    float *to = middle + 4 * at;
    ATC_UNROLL
    for (int32_t i = 0; i < 4; i++) {
        atc_v8_store_halves(to + 4 * i, to + 4 * i + 16, bounded(v[i]));
    }
}

ATC_ALWAYS_INLINE void store_before(float *middle, ptrdiff_t at, frames from) {
    atc_v8 v[4] = {from.odd[0], from.odd[1], from.even[0], from.even[1]};
    transpose(v);
    float *to = middle - 4 * at - 4;
    ATC_UNROLL
    for (int32_t i = 0; i < 4; i++) {
        atc_v8_store_halves(to - 4 * i, to - 4 * i - 16, bounded(v[i]));
    }
}

// Windowing the two samples at one distance is a rotation: (before, after) is (old, new) turned.
static void overlap_blocks(half_block old, half_block new, const float *window, float *out) {
    float *middle = out + 4 * old.run;
    const ptrdiff_t shared = old.run < new.run ? old.run : new.run;
    for (ptrdiff_t at = 0; at < shared; at += 8) {
        const frames a = load_frames(old, at);
        const frames b = load_frames(new, at);
        frames before;
        frames after;
        ATC_UNROLL
        for (int32_t side = 0; side < 2; side++) {
            const row even = times((row){a.even[side], b.even[side]}, load_row(window + 4 * at));
            const row odd = times((row){a.odd[side], b.odd[side]}, load_row(window + 4 * at + 16));
            before.even[side] = even.re;
            before.odd[side] = odd.re;
            after.even[side] = even.im;
            after.odd[side] = odd.im;
        }
        store_before(middle, at, before);
        store_after(middle, at, after);
    }
    for (ptrdiff_t at = shared; at < old.run; at += 8) {
        store_before(middle, at, load_frames(old, at));
    }
    for (ptrdiff_t at = shared; at < new.run; at += 8) {
        store_after(middle, at, load_frames(new, at));
    }
}

#endif
