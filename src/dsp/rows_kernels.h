// The body of the row kernels, compiled once for each code path.
#ifndef ATC_DSP_ROWS_KERNELS_H
#define ATC_DSP_ROWS_KERNELS_H

#include "dsp/rows.h"
#include "dsp/vector.h"

// Four floats from each of eight places, as four vectors across the places.
typedef struct columns {
    atc_v8 at[4];
} columns;

// Transposes each half, and so is its own inverse.
ATC_ALWAYS_INLINE columns transpose(atc_v8 a, atc_v8 b, atc_v8 c, atc_v8 d) {
    const atc_v8 ab_low = atc_v8_zip_low(a, b);
    const atc_v8 ab_high = atc_v8_zip_high(a, b);
    const atc_v8 cd_low = atc_v8_zip_low(c, d);
    const atc_v8 cd_high = atc_v8_zip_high(c, d);
    return (columns){{atc_v8_low_pairs(ab_low, cd_low), atc_v8_high_pairs(ab_low, cd_low),
                      atc_v8_low_pairs(ab_high, cd_high), atc_v8_high_pairs(ab_high, cd_high)}};
}

ATC_ALWAYS_INLINE columns load_columns(float *const *places, int32_t offset) {
    return transpose(atc_v8_load_halves(places[0] + offset, places[4] + offset),
                     atc_v8_load_halves(places[1] + offset, places[5] + offset),
                     atc_v8_load_halves(places[2] + offset, places[6] + offset),
                     atc_v8_load_halves(places[3] + offset, places[7] + offset));
}

ATC_ALWAYS_INLINE void store_columns(float *const *places, int32_t offset, const columns *from) {
    const columns rows = transpose(from->at[0], from->at[1], from->at[2], from->at[3]);
    atc_v8_store_halves(places[0] + offset, places[4] + offset, rows.at[0]);
    atc_v8_store_halves(places[1] + offset, places[5] + offset, rows.at[1]);
    atc_v8_store_halves(places[2] + offset, places[6] + offset, rows.at[2]);
    atc_v8_store_halves(places[3] + offset, places[7] + offset, rows.at[3]);
}

ATC_ALWAYS_INLINE atc_v8 multiply_add(atc_v8 a, atc_v8 b, atc_v8 c) {
    return atc_v8_add(atc_v8_mul(a, b), c);
}

// The Catmull-Rom spline between the second and third taps, in terms of their differences.
ATC_ALWAYS_INLINE atc_v8 spline(const columns *taps, atc_v8 t) {
    const atc_v8 half = atc_v8_splat(0.5F);
    const atc_v8 rise = atc_v8_sub(taps->at[2], taps->at[1]);
    const atc_v8 slope = atc_v8_mul(half, atc_v8_sub(taps->at[2], taps->at[0]));
    const atc_v8 end_slope = atc_v8_mul(half, atc_v8_sub(taps->at[3], taps->at[1]));
    const atc_v8 excess = atc_v8_sub(slope, rise);
    const atc_v8 cubic = atc_v8_add(excess, atc_v8_sub(end_slope, rise));
    const atc_v8 inner = atc_v8_sub(atc_v8_mul(cubic, t), atc_v8_add(cubic, excess));
    return multiply_add(multiply_add(inner, t, slope), t, taps->at[1]);
}

static void interpolate(float *out, const float *source, uint32_t fraction, uint64_t step,
                        int32_t frames) {
    int32_t fractions[ATC_ROW_FRAMES];
    uint32_t low_bits = fraction;
    for (int32_t i = 0; i < ATC_ROW_FRAMES; i++) {
        fractions[i] = (int32_t)(low_bits >> 8U);
        low_bits += (uint32_t)step;
    }
    uint64_t place = fraction;
    for (int32_t i = 0; i < frames; i += 8) {
#define TAPS(k)                                              \
    atc_v8_load_halves(source + ((place + (k)*step) >> 32U), \
                       source + ((place + ((k) + 4) * step) >> 32U))
        const columns taps = transpose(TAPS(0), TAPS(1), TAPS(2), TAPS(3));
#undef TAPS
        const atc_v8 t = atc_v8_mul(atc_v8_from_ints(fractions + i), atc_v8_splat(0x1p-24F));
        atc_v8_store(out + i, spline(&taps, t));
        place += 8 * step;
    }
}

// Eight filters: the two halves of atc_row_filter, transposed.
typedef struct filter_group {
    columns front, back;
} filter_group;

ATC_ALWAYS_INLINE atc_v8 filter_frame(filter_group *group, atc_v8 input) {
    const atc_v8 keep = group->front.at[0];
    const atc_v8 feed = group->front.at[1];
    const atc_v8 leak = group->front.at[2];
    const atc_v8 band = group->back.at[2];
    const atc_v8 low = group->back.at[3];
    const atc_v8 d = atc_v8_sub(input, low);
    group->back.at[2] = multiply_add(feed, d, atc_v8_mul(keep, band));
    group->back.at[3] = multiply_add(leak, d, multiply_add(feed, band, low));
    const atc_v8 held = multiply_add(group->back.at[0], band, atc_v8_mul(group->back.at[1], low));
    return multiply_add(group->front.at[3], d, held);
}

ATC_ALWAYS_INLINE void filter_four(filter_group *group, float *const *rows, int32_t first,
                                   int32_t frames) {
    columns audio = load_columns(rows, first);
    audio.at[0] = filter_frame(group, audio.at[0]);
    if (frames > 1) {
        audio.at[1] = filter_frame(group, audio.at[1]);
    }
    if (frames > 2) {
        audio.at[2] = filter_frame(group, audio.at[2]);
    }
    if (frames > 3) {
        audio.at[3] = filter_frame(group, audio.at[3]);
    }
    store_columns(rows, first, &audio);
}

// With two groups, each works while the other waits for its last frame's result.
ATC_ALWAYS_INLINE void filter_groups(float *const *filters, float *const *rows, bool two,
                                     int32_t frames) {
    filter_group first = {load_columns(filters, 0), load_columns(filters, 4)};
    filter_group second = first;
    if (two) {
        second = (filter_group){load_columns(filters + 8, 0), load_columns(filters + 8, 4)};
    }
    for (int32_t i = 0; i < frames; i += 4) {
        filter_four(&first, rows, i, frames - i);
        if (two) {
            filter_four(&second, rows + 8, i, frames - i);
        }
    }
    store_columns(filters, 4, &first.back);
    if (two) {
        store_columns(filters + 8, 4, &second.back);
    }
}

static void filter(atc_row_filter *const *filters, atc_row *const *rows, int32_t count,
                   int32_t frames) {
    if (count == 0) {
        return;
    }
    // Spare lanes repeat the last row, and so store the same values again.
    float *filter_places[ATC_ROW_BATCH];
    float *row_places[ATC_ROW_BATCH];
    for (int32_t i = 0; i < ATC_ROW_BATCH; i++) {
        const int32_t from = atc_min32(i, count - 1);
        filter_places[i] = (float *)filters[from];
        row_places[i] = rows[from]->at;
    }
    if (count > 8) {
        filter_groups(filter_places, row_places, true, frames);
    } else {
        filter_groups(filter_places, row_places, false, frames);
    }
}

ATC_ALWAYS_INLINE void add_scaled(float *bus, atc_v8 audio, atc_v8 from, atc_v8 step,
                                  atc_v8 index) {
    atc_v8_store(bus, multiply_add(audio, multiply_add(step, index, from), atc_v8_load(bus)));
}

ATC_ALWAYS_INLINE void spread_pair(float *one, float *other, const float *row, int32_t frames,
                                   const float *from, const float *step, int32_t first_index) {
    static const float counting[8] = {0, 1, 2, 3, 4, 5, 6, 7};
    static const float window[16] = {1, 1, 1, 1, 1, 1, 1, 1};
    const atc_v8 one_from = atc_v8_splat(from[0]);
    const atc_v8 one_step = atc_v8_splat(step[0]);
    const atc_v8 other_from = atc_v8_splat(from[1]);
    const atc_v8 other_step = atc_v8_splat(step[1]);
    atc_v8 index = atc_v8_add(atc_v8_load(counting), atc_v8_splat((float)first_index));
    int32_t i = 0;
    for (; i + 8 <= frames; i += 8) {
        const atc_v8 audio = atc_v8_load(row + i);
        add_scaled(one + i, audio, one_from, one_step, index);
        add_scaled(other + i, audio, other_from, other_step, index);
        index = atc_v8_add(index, atc_v8_splat(8));
    }
    if (i < frames) {
        const atc_v8 audio =
            atc_v8_mul(atc_v8_load(row + i), atc_v8_load(window + 8 - (frames - i)));
        add_scaled(one + i, audio, one_from, one_step, index);
        add_scaled(other + i, audio, other_from, other_step, index);
    }
}

static void spread(atc_row *buses, int32_t bus_count, const atc_row *row, int32_t first,
                   int32_t frames, const atc_row_gains *gains, int32_t index) {
    for (int32_t bus = 0; bus < bus_count; bus += 2) {
        spread_pair(buses[bus].at + first, buses[bus + 1].at + first, row->at + first, frames,
                    gains->from + bus, gains->step + bus, index);
    }
}

static void interleave(float *out, const atc_row *left, const atc_row *right, int32_t frames) {
    const atc_v8 tiny = atc_v8_splat(1e-12F);
    for (int32_t i = 0; i < frames; i += 8) {
        const atc_v8 l = atc_v8_zero_below(atc_v8_load(left->at + i), tiny);
        const atc_v8 r = atc_v8_zero_below(atc_v8_load(right->at + i), tiny);
        const atc_v8 low = atc_v8_zip_low(l, r);
        const atc_v8 high = atc_v8_zip_high(l, r);
        float last[16];
        float *to = i + 8 <= frames ? out + 2 * i : last;
        atc_v8_store(to, atc_v8_low_halves(low, high));
        atc_v8_store(to + 8, atc_v8_high_halves(low, high));
        if (to == last) {
            memcpy(out + 2 * i, last, (size_t)(frames - i) * 2 * sizeof(float));
        }
    }
}

const atc_row_kernels ATC_VECTOR_NAME(atc_row_kernels) = {interpolate, filter, spread, interleave};

#endif
