// The inverse MDCT that transform.h describes. Part of packet_kernel.h.
#ifndef ATC_VORBIS_TRANSFORM_KERNEL_H
#define ATC_VORBIS_TRANSFORM_KERNEL_H

#include "dsp/vector.h"
#include "vorbis/transform.h"

// Eight complex points. In memory a row is 16 floats, the real parts first.
typedef struct row {
    atc_v8 re, im;
} row;

ATC_ALWAYS_INLINE row load_row(const float *from) {
    return (row){atc_v8_load(from), atc_v8_load(from + 8)};
}

ATC_ALWAYS_INLINE void store_row(float *to, row a) {
    atc_v8_store(to, a.re);
    atc_v8_store(to + 8, a.im);
}

ATC_ALWAYS_INLINE row plus(row a, row b) {
    return (row){atc_v8_add(a.re, b.re), atc_v8_add(a.im, b.im)};
}

ATC_ALWAYS_INLINE row minus(row a, row b) {
    return (row){atc_v8_sub(a.re, b.re), atc_v8_sub(a.im, b.im)};
}

// a + ib and a - ib.
ATC_ALWAYS_INLINE row plus_i(row a, row b) {
    return (row){atc_v8_sub(a.re, b.im), atc_v8_add(a.im, b.re)};
}

ATC_ALWAYS_INLINE row minus_i(row a, row b) {
    return (row){atc_v8_add(a.re, b.im), atc_v8_sub(a.im, b.re)};
}

ATC_ALWAYS_INLINE row times(row a, row b) {
    return (row){atc_v8_sub(atc_v8_mul(a.re, b.re), atc_v8_mul(a.im, b.im)),
                 atc_v8_add(atc_v8_mul(a.re, b.im), atc_v8_mul(a.im, b.re))};
}

ATC_ALWAYS_INLINE row turned(row a, const atc_vorbis_turn *turn) {
    return times(a, (row){atc_v8_splat(turn->re), atc_v8_splat(turn->im)});
}

ATC_ALWAYS_INLINE row turned_an_eighth(row a) {
    const atc_v8 root_half = atc_v8_splat(0.70710678118654752F);
    return (row){atc_v8_mul(atc_v8_add(a.re, a.im), root_half),
                 atc_v8_mul(atc_v8_sub(a.im, a.re), root_half)};
}

// Finishes a DFT of four points from the sums and differences of its opposite ones.
ATC_ALWAYS_INLINE void finish_dft4(row sum0, row sum1, row difference0, row difference1, row *out,
                                   int32_t stride) {
    out[0] = plus(sum0, sum1);
    out[stride] = minus_i(difference0, difference1);
    out[2 * stride] = minus(sum0, sum1);
    out[3 * stride] = plus_i(difference0, difference1);
}

// In place, for a radix of 2, 4 or 8.
ATC_ALWAYS_INLINE void dft(row *x, int32_t radix) {
    if (radix == 2) {
        const row sum = plus(x[0], x[1]);
        x[1] = minus(x[0], x[1]);
        x[0] = sum;
    } else if (radix == 4) {
        finish_dft4(plus(x[0], x[2]), plus(x[1], x[3]), minus(x[0], x[2]), minus(x[1], x[3]), x, 1);
    } else {
        row sums[4];
        row differences[4];
        ATC_UNROLL
        for (int32_t i = 0; i < 4; i++) {
            sums[i] = plus(x[i], x[i + 4]);
            differences[i] = minus(x[i], x[i + 4]);
        }
        finish_dft4(plus(sums[0], sums[2]), plus(sums[1], sums[3]), minus(sums[0], sums[2]),
                    minus(sums[1], sums[3]), x, 2);
        finish_dft4(minus_i(differences[0], differences[2]),
                    turned_an_eighth(minus_i(differences[1], differences[3])),
                    plus_i(differences[0], differences[2]),
                    turned_an_eighth(plus_i(differences[1], differences[3])), x + 1, 2);
    }
}

// Stores a butterfly's rows, each turned by one more `step` around the roots than the last.
ATC_ALWAYS_INLINE void store_turned(float *to, ptrdiff_t stride, const row *x,
                                    const atc_vorbis_turn *roots, ptrdiff_t step) {
    store_row(to, x[0]);
    ATC_UNROLL
    for (int32_t i = 1; i < 8; i++) {
        store_row(to + i * stride, turned(x[i], roots + i * step));
    }
}

// Point n is bin 2n plus i times bin M - 1 - 2n. The columns land in the order 0 1 4 5 2 3 6 7,
// which costs nothing to undo when they are transposed.
static void first_pass(const atc_vorbis_transform *transform, const float *restrict spectrum,
                       float *restrict work) {
    const ptrdiff_t stride = transform->rows / 8;
    const float *top = spectrum + transform->bins - 16;
    for (ptrdiff_t first = 0; first < stride; first++) {
        row x[8];
        ATC_UNROLL
        for (int32_t i = 0; i < 8; i++) {
            const ptrdiff_t at = first + i * stride;
            const row rising = load_row(spectrum + 16 * at);
            const row falling = load_row(top - 16 * at);
            const row points = {atc_v8_evens(rising.re, rising.im),
                                atc_v8_reverse(atc_v8_odds(falling.re, falling.im))};
            x[i] = turned(points, transform->row_turns + at);
        }
        dft(x, 8);
        store_turned(work + 16 * first, 16 * stride, x, transform->roots, first);
    }
}

static void middle_pass(const atc_vorbis_transform *transform, int32_t length, float *work) {
    const ptrdiff_t stride = length / 8;
    const ptrdiff_t step = transform->rows / length;
    for (ptrdiff_t start = 0; start < transform->rows; start += length) {
        for (ptrdiff_t first = 0; first < stride; first++) {
            float *at = work + 16 * (start + first);
            row x[8];
            ATC_UNROLL
            for (int32_t i = 0; i < 8; i++) {
                x[i] = load_row(at + 16 * i * stride);
            }
            dft(x, 8);
            store_turned(at, 16 * stride, x, transform->roots, first * step);
        }
    }
}

ATC_ALWAYS_INLINE void last_pass(int32_t rows, int32_t radix, float *work) {
    for (float *at = work; at < work + 16 * rows; at += 16 * radix) {
        row x[8];
        ATC_UNROLL
        for (int32_t i = 0; i < radix; i++) {
            x[i] = load_row(at + 16 * i);
        }
        dft(x, radix);
        ATC_UNROLL
        for (int32_t i = 0; i < radix; i++) {
            store_row(at + 16 * i, x[i]);
        }
    }
}

// Transposes the two 4 by 4 squares that lie side by side in four vectors.
ATC_ALWAYS_INLINE void transpose(atc_v8 *v) {
    const atc_v8 low01 = atc_v8_zip_low(v[0], v[1]);
    const atc_v8 low23 = atc_v8_zip_low(v[2], v[3]);
    const atc_v8 high01 = atc_v8_zip_high(v[0], v[1]);
    const atc_v8 high23 = atc_v8_zip_high(v[2], v[3]);
    v[0] = atc_v8_low_pairs(low01, low23);
    v[1] = atc_v8_high_pairs(low01, low23);
    v[2] = atc_v8_low_pairs(high01, high23);
    v[3] = atc_v8_high_pairs(high01, high23);
}

// Reads eight rows as eight columns, and twists them.
ATC_ALWAYS_INLINE void load_columns(const float *work, const uint8_t *rows, const float *twists,
                                    row *columns) {
    ATC_UNROLL
    for (int32_t half = 0; half < 2; half++) {
        atc_v8 re[4];
        atc_v8 im[4];
        ATC_UNROLL
        for (int32_t i = 0; i < 4; i++) {
            const float *low = work + 16 * (size_t)rows[i] + 4 * half;
            const float *high = work + 16 * (size_t)rows[i + 4] + 4 * half;
            re[i] = atc_v8_load_halves(low, high);
            im[i] = atc_v8_load_halves(low + 8, high + 8);
        }
        transpose(re);
        transpose(im);
        ATC_UNROLL
        for (int32_t i = 0; i < 4; i++) {
            const int32_t column = 2 * half + i % 2 + i / 2 * 4;
            columns[column] = times((row){re[i], im[i]}, load_row(twists + 16 * column));
        }
    }
}

// The first half of the points gives the even distances, and the second the odd ones, backward.
static void cross_pass(const atc_vorbis_transform *restrict transform, const float *restrict work,
                       float *restrict folded) {
    const ptrdiff_t rows = transform->rows;
    const ptrdiff_t run = transform->bins / 4;
    for (ptrdiff_t first = 0; first < rows; first += 8) {
        row x[8];
        load_columns(work, transform->row_of + first, transform->twists + 16 * first, x);
        dft(x, 8);
        ATC_UNROLL
        for (int32_t i = 0; i < 8; i++) {
            const atc_v8 re = atc_v8_splat(transform->last_turns[i].re);
            const atc_v8 im = atc_v8_splat(transform->last_turns[i].im);
            const atc_v8 minus_real = atc_v8_sub(atc_v8_mul(x[i].im, im), atc_v8_mul(x[i].re, re));
            const atc_v8 imaginary = atc_v8_add(atc_v8_mul(x[i].re, im), atc_v8_mul(x[i].im, re));
            const ptrdiff_t point = first + i * rows;
            if (i < 4) {
                atc_v8_store(folded + point, minus_real);
                atc_v8_store(folded + 2 * run + point, imaginary);
            } else {
                atc_v8_store(folded + 3 * run - 8 - point, atc_v8_reverse(imaginary));
                atc_v8_store(folded + 5 * run - 8 - point, atc_v8_reverse(minus_real));
            }
        }
    }
}

static void multiply_by_matrix(const atc_vorbis_transform *transform, const float *spectrum,
                               float *folded) {
    const int32_t bins = transform->bins;
    for (int32_t at = 0; at < bins; at += 8) {
        atc_v8 sum = atc_v8_splat(0.0F);
        for (int32_t bin = 0; bin < bins; bin++) {
            const atc_v8 wave = atc_v8_load(transform->matrix + bin * bins + at);
            sum = atc_v8_add(sum, atc_v8_mul(wave, atc_v8_splat(spectrum[bin])));
        }
        atc_v8_store(folded + at, sum);
    }
}

// Turns a spectrum into a folded block, in place. `work` is as large.
static void invert(const atc_vorbis_transform *transform, float *block, float *work) {
    if (transform->bins < ATC_VORBIS_MIN_FFT_BINS) {
        multiply_by_matrix(transform, block, work);
        memcpy(block, work, (size_t)transform->bins * sizeof(float));
        return;
    }
    first_pass(transform, block, work);
    int32_t length = transform->rows / 8;
    for (; length > 8; length /= 8) {
        middle_pass(transform, length, work);
    }
    if (length == 8) {
        last_pass(transform->rows, 8, work);
    } else if (length == 4) {
        last_pass(transform->rows, 4, work);
    } else if (length == 2) {
        last_pass(transform->rows, 2, work);
    }
    cross_pass(transform, work, block);
}

#endif
