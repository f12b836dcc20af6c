// The resampler's inner loops, compiled once for each code path.
#ifndef ATC_DSP_RESAMPLER_KERNEL_H
#define ATC_DSP_RESAMPLER_KERNEL_H

#include "dsp/resampler_table.h"
#include "dsp/vector.h"

#include <stdalign.h>

enum {
    GROUP = ATC_RESAMPLER_GROUP,
    WINDOW = ATC_RESAMPLER_WINDOW
};

// Quieter input counts as silence, so that no product is subnormal and slow.
#define QUIETEST 1e-20F

// A stretch of the input with its channels apart, so that one load of coefficients serves both.
// Rows are padded past what the caller supplies; there it holds zeros.
typedef struct window {
    alignas(ATC_ALIGNMENT) float left[WINDOW + 8];
    float right[WINDOW + 8];
    int64_t first, end; // the frames that it holds
    const float *supplied;
    int64_t supplied_first, supplied_end, padded_end;
} window;

ATC_ALWAYS_INLINE void separate_eight(window *w, int64_t at, const float *frames) {
    const atc_v8 quietest = atc_v8_splat(QUIETEST);
    const atc_v8 a = atc_v8_load_halves(frames, frames + 8);
    const atc_v8 b = atc_v8_load_halves(frames + 4, frames + 12);
    atc_v8_store(w->left + at, atc_v8_zero_below(atc_v8_evens(a, b), quietest));
    atc_v8_store(w->right + at, atc_v8_zero_below(atc_v8_odds(a, b), quietest));
}

static void clear_frames(window *w, int64_t from, int64_t to) {
    for (int64_t at = from; at < to; at += 8) {
        atc_v8_store(w->left + at, atc_v8_splat(0));
        atc_v8_store(w->right + at, atc_v8_splat(0));
    }
}

static void move_window(window *w, int64_t first) {
    w->first = first;
    w->end = atc_min64(first + WINDOW, w->padded_end);
    const int64_t from = atc_max64(w->supplied_first - first, 0);
    const int64_t to = atc_min64(w->supplied_end, w->end) - first;
    const float *frames = w->supplied + 2 * (first + from - w->supplied_first);
    clear_frames(w, 0, from);
    for (int64_t at = from; at + 8 < to; at += 8) {
        separate_eight(w, at, frames + 2 * (at - from));
    }
    // The last eight overlap the ones before; a filter is longer than that.
    separate_eight(w, to - 8, frames + 2 * (to - 8 - from));
    clear_frames(w, to, w->end - first);
}

// Where `width` frames from `first` on lie in the window.
ATC_ALWAYS_INLINE int64_t bring_in(window *w, int64_t first, int32_t width) {
    if (first + width > w->end) {
        move_window(w, first);
    }
    return first - w->first;
}

// Eight partial sums for each channel of one output frame.
typedef struct sums {
    atc_v8 left, right;
} sums;

// Sums start at +0, which the zeros of either sign from a row's padding leave as it is.
ATC_ALWAYS_INLINE sums no_sums(void) {
    return (sums){atc_v8_splat(0), atc_v8_splat(0)};
}

ATC_ALWAYS_INLINE sums accumulate(sums so_far, atc_v8 left, atc_v8 right, atc_v8 coefficients) {
    return (sums){atc_v8_add(so_far.left, atc_v8_mul(left, coefficients)),
                  atc_v8_add(so_far.right, atc_v8_mul(right, coefficients))};
}

ATC_ALWAYS_INLINE atc_v8 add_neighbours(atc_v8 a, atc_v8 b) {
    return atc_v8_add(atc_v8_evens(a, b), atc_v8_odds(a, b));
}

// Four interleaved frames, each sample as ((0 + 1) + (2 + 3)) + ((4 + 5) + (6 + 7)).
ATC_ALWAYS_INLINE atc_v8 total(sums a, sums b, sums c, sums d) {
    const atc_v8 early =
        add_neighbours(add_neighbours(a.left, a.right), add_neighbours(b.left, b.right));
    const atc_v8 late =
        add_neighbours(add_neighbours(c.left, c.right), add_neighbours(d.left, d.right));
    return atc_v8_add(atc_v8_low_halves(early, late), atc_v8_high_halves(early, late));
}

ATC_ALWAYS_INLINE void store_frames(float *out, atc_v8 group, int32_t skipped, int32_t count) {
    if (count == GROUP) {
        atc_v8_store(out, group);
        return;
    }
    float frames[2 * GROUP];
    atc_v8_store(frames, group);
    for (int32_t i = 0; i < count; i++) {
        memcpy(out + 2 * i, frames + 2 * (skipped + i), 2 * sizeof(float));
    }
}

ATC_ALWAYS_INLINE atc_v8 exact_group(const window *w, int64_t at, const float *rows,
                                     int32_t width) {
    sums a = no_sums();
    sums b = a;
    sums c = a;
    sums d = a;
    for (const int64_t end = at + width; at < end; at += 8, rows += 8 * GROUP) {
        const atc_v8 left = atc_v8_load(w->left + at);
        const atc_v8 right = atc_v8_load(w->right + at);
        a = accumulate(a, left, right, atc_v8_load(rows));
        b = accumulate(b, left, right, atc_v8_load(rows + 8));
        c = accumulate(c, left, right, atc_v8_load(rows + 16));
        d = accumulate(d, left, right, atc_v8_load(rows + 24));
    }
    return total(a, b, c, d);
}

// Groups are fixed to the cycle, not to the call, so a frame's sum is the same in every call.
// `origin` is the first input frame that the cycle reads, and `index` the place in the cycle.
static void run_exact(atc_resampler r, window *w, int64_t origin, int32_t index, float *out,
                      int32_t frames) {
    while (frames > 0) {
        const uint32_t group = (uint32_t)index / GROUP;
        const int32_t skipped = index - (int32_t)group * GROUP;
        const int32_t count = atc_min32(GROUP - skipped, atc_min32(frames, r.cycle_out - index));
        const int64_t at = bring_in(w, origin + r.group_starts[group], r.width);
        const float *rows = r.table + (size_t)group * GROUP * (size_t)r.width;
        store_frames(out, exact_group(w, at, rows, r.width), skipped, count);
        out += 2 * count;
        frames -= count;
        index += count;
        if (index == r.cycle_out) {
            index = 0;
            origin += r.cycle_in;
        }
    }
}

ATC_ALWAYS_INLINE sums interpolated_frame(const window *w, int64_t at, const float *row,
                                          int32_t width, float blend) {
    const atc_v8 share = atc_v8_splat(blend);
    sums frame = no_sums();
    for (int32_t i = 0; i < width; i += 8) {
        const atc_v8 before = atc_v8_load(row + i);
        const atc_v8 change = atc_v8_sub(atc_v8_load(row + width + i), before);
        frame = accumulate(frame, atc_v8_load(w->left + at + i), atc_v8_load(w->right + at + i),
                           atc_v8_add(before, atc_v8_mul(change, share)));
    }
    return frame;
}

static void run_interpolated(atc_resampler r, window *w, int64_t origin, int32_t index, float *out,
                             int32_t frames) {
    const double phases_per_unit = (double)r.phases / r.cycle_out;
    const int32_t whole_step = r.cycle_in / r.cycle_out;
    const int32_t part_step = r.cycle_in % r.cycle_out;
    int64_t first = origin + (int64_t)index * r.cycle_in / r.cycle_out;
    int32_t part = (int32_t)((int64_t)index * r.cycle_in % r.cycle_out);
    sums group[GROUP] = {no_sums(), no_sums(), no_sums(), no_sums()};
    for (; frames > 0; frames -= GROUP) {
        const int32_t count = atc_min32(frames, GROUP);
        for (int32_t i = 0; i < count; i++) {
            const double phase = part * phases_per_unit;
            const int32_t row = (int32_t)phase;
            group[i] = interpolated_frame(w, bring_in(w, first, r.width), r.table + row * r.width,
                                          r.width, (float)(phase - row));
            const bool carry = part + part_step >= r.cycle_out;
            part += part_step - (carry ? r.cycle_out : 0);
            first += whole_step + carry;
        }
        store_frames(out, total(group[0], group[1], group[2], group[3]), 0, count);
        out += 2 * count;
    }
}

void ATC_VECTOR_NAME(atc_resample)(const atc_resampler *resampler, const float *in,
                                   int64_t in_first, float *out, int64_t out_first,
                                   int32_t frames) {
    const atc_resampler r = *resampler;
    const int64_t cycle = out_first / r.cycle_out - (out_first % r.cycle_out < 0);
    const int64_t index = out_first - cycle * r.cycle_out;
    const int64_t origin = cycle * r.cycle_in - r.reach + 1;
    const int64_t last_start = origin + (index + frames - 1) * r.cycle_in / r.cycle_out;
    window w;
    w.supplied_first = origin + index * r.cycle_in / r.cycle_out;
    w.supplied_end = last_start + 2 * r.reach;
    w.padded_end = last_start + r.width;
    w.supplied = in + 2 * (w.supplied_first - in_first);
    w.first = w.end = INT64_MIN;
    if (r.group_starts != NULL) {
        run_exact(r, &w, origin, (int32_t)index, out, frames);
    } else {
        run_interpolated(r, &w, origin, (int32_t)index, out, frames);
    }
}

#endif
