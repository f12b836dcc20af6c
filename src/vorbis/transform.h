// Tables for one block size's inverse MDCT and window.
//
// A block of 2M samples is a DCT-IV of M bins, unfolded by symmetry. The DCT is a complex FFT of
// M/2 points between two rotations. The points stand in rows of eight: the FFT runs down the
// columns, a whole row at a time, and then across each row.
//
// Blocks stay folded until they are overlapped. A folded block is four runs of M/4 values, ordered
// by distance from the middle of an overlap: the even and the odd distances for the overlap with
// the next block, then the same for the overlap with the one before.
#ifndef ATC_VORBIS_TRANSFORM_H
#define ATC_VORBIS_TRANSFORM_H

#include "vorbis/parser.h"

// Below this there are too few rows, and the transform is a matrix.
#define ATC_VORBIS_MIN_FFT_BINS 128

typedef struct atc_vorbis_turn {
    float re, im;
} atc_vorbis_turn;

typedef struct atc_vorbis_transform {
    int32_t bins, rows;
    const float *matrix;              // each bin's folded block
    const atc_vorbis_turn *row_turns; // each row's share of the first rotation
    const atc_vorbis_turn *roots;     // of unity, `rows` of them
    const uint8_t *row_of;            // where the columns' FFT leaves each frequency
    // Between the two FFTs, with the rest of both rotations: for each eight rows and each column,
    // eight real parts and eight imaginary ones.
    const float *twists;
    atc_vorbis_turn last_turns[8]; // each output column's share of the second rotation
    // For each eight even distances: the window's larger and smaller side, then the same at the
    // odd.
    const float *window;
} atc_vorbis_transform;

// The radix of the pass that splits columns of `length` rows.
static inline int32_t atc_vorbis_radix(int32_t length) {
    return length < 8 ? length : 8;
}

const atc_vorbis_transform *atc_vorbis_make_transform(atc_vorbis_parser *parser, int32_t bins);

#endif
