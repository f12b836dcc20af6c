#include "vorbis/transform.h"

#include "base/maths.h"

// Clockwise by pi times `angle`.
static atc_vorbis_turn turn(double angle) {
    return (atc_vorbis_turn){(float)atc_cospi(angle), (float)-atc_sinpi(angle)};
}

static void *table(atc_vorbis_parser *parser, int32_t count, size_t item_size) {
    return atc_vorbis_allocate(parser, parser->tables, (size_t)count, item_size);
}

static const float *make_window(atc_vorbis_parser *parser, int32_t bins) {
    float *window = table(parser, bins, sizeof(float));
    for (int32_t distance = 0; window != NULL && distance < bins / 2; distance++) {
        const double sine = atc_sinpi(0.25 + (distance + 0.5) / (2 * bins));
        float *entry = window + distance / 16 * 32 + distance % 2 * 16 + distance / 2 % 8;
        entry[0] = (float)atc_sinpi(sine * sine / 2);
        entry[8] = (float)atc_cospi(sine * sine / 2);
    }
    return window;
}

static const float *make_matrix(atc_vorbis_parser *parser, int32_t bins) {
    float *matrix = table(parser, bins * bins, sizeof(float));
    const int32_t run = bins / 4;
    for (int32_t i = 0; matrix != NULL && i < bins * bins; i++) {
        const int32_t bin = i / bins;
        const int32_t part = i % bins / run;
        const int32_t distance = 2 * (i % run) + part % 2;
        const int32_t output = part < 2 ? distance : bins - 1 - distance;
        matrix[i] = (float)-atc_cospi((output + 0.5) * (bin + 0.5) / bins);
    }
    return matrix;
}

static uint8_t row_of_frequency(int32_t frequency, int32_t rows) {
    int32_t row = 0;
    for (int32_t length = rows; length > 1;) {
        const int32_t radix = atc_vorbis_radix(length);
        length /= radix;
        row += frequency % radix * length;
        frequency /= radix;
    }
    return (uint8_t)row;
}

static void make_fft(atc_vorbis_parser *parser, atc_vorbis_transform *transform) {
    const int32_t bins = transform->bins;
    const int32_t rows = transform->rows;
    atc_vorbis_turn *row_turns = table(parser, rows, sizeof *row_turns);
    atc_vorbis_turn *roots = table(parser, rows, sizeof *roots);
    uint8_t *row_of = table(parser, rows, sizeof *row_of);
    float *twists = table(parser, bins, sizeof *twists);
    if (parser->status != ATC_OK) {
        return;
    }
    for (int32_t row = 0; row < rows; row++) {
        row_turns[row] = turn(8.0 * row / bins);
        roots[row] = turn(2.0 * row / rows);
        row_of[row] = row_of_frequency(row, rows);
        for (int32_t column = 0; column < 8; column++) {
            const atc_vorbis_turn twist = turn((column + 0.25 + 4 * column * row + row) / bins);
            float *entry = twists + row / 8 * 128 + column * 16 + row % 8;
            entry[0] = twist.re;
            entry[8] = twist.im;
        }
    }
    for (int32_t column = 0; column < 8; column++) {
        transform->last_turns[column] = turn(column / 16.0);
    }
    transform->row_turns = row_turns;
    transform->roots = roots;
    transform->row_of = row_of;
    transform->twists = twists;
}

const atc_vorbis_transform *atc_vorbis_make_transform(atc_vorbis_parser *parser, int32_t bins) {
    atc_vorbis_transform *transform = table(parser, 1, sizeof *transform);
    if (transform == NULL) {
        return NULL;
    }
    transform->bins = bins;
    transform->rows = bins / 16;
    transform->window = make_window(parser, bins);
    if (bins < ATC_VORBIS_MIN_FFT_BINS) {
        transform->matrix = make_matrix(parser, bins);
    } else {
        make_fft(parser, transform);
    }
    return transform;
}
