// FM notes as the vector kernel sees them: eight to a group, one in each lane.
//
// Time here counts oversampled steps. Whatever moves is a function of a lane's `age`, the steps
// since the lane was last set, so how a stretch is divided into calls changes nothing.
#ifndef ATC_SYNTH_FM_LANES_H
#define ATC_SYNTH_FM_LANES_H

#include "attacca/synth.h"

#define ATC_FM_LANES 8
#define ATC_FM_SPAN 8       // steps in a vector
#define ATC_FM_MAX_STEPS 64 // in one call
#define ATC_FM_TIERS 4      // tier n takes 2^n steps to a frame
#define ATC_FM_MAX_POLYPHONY 256
#define ATC_FM_MAX_GROUPS (2 * ATC_FM_MAX_POLYPHONY / ATC_FM_LANES)
#define ATC_FM_NOISE_SEED 0x1FFFFU

typedef float atc_fm_row[ATC_FM_LANES];

// start + age * slope
typedef struct atc_fm_line {
    atc_fm_row start, slope;
} atc_fm_line;

typedef struct atc_fm_operator_lanes {
    atc_fm_row phase;  // in turns: this + age * speed
    atc_fm_line speed; // the mean since age 0
    atc_fm_line level; // a modulator's is in turns
    // The envelope on the next steps. Each, times the ratio, gives the one a span later.
    float envelopes[ATC_FM_LANES][ATC_FM_SPAN];
    atc_fm_row span_ratio;
    atc_fm_row wave;
    uint32_t modulators[ATC_FM_LANES]; // a bit for each operator
    uint32_t noise[ATC_FM_LANES];
    uint64_t noise_clock[ATC_FM_LANES], noise_speed[ATC_FM_LANES]; // with 32 bits of fraction
} atc_fm_operator_lanes;

typedef struct atc_fm_group {
    _Alignas(64) atc_fm_operator_lanes operators[ATC_FM_OPERATORS];
    atc_fm_row age;
    atc_fm_line left, right;
    uint32_t carriers[ATC_FM_LANES]; // a bit for each operator

    // The first operator, in the lanes that have feedback.
    atc_fm_line feedback;
    atc_fm_row envelope, ratio;         // each step multiplies the one by the other
    atc_fm_row last, older;             // its outputs, times the feedback
    atc_fm_row first[ATC_FM_MAX_STEPS]; // scratch: its outputs in this call
    uint32_t shapes;                    // a bit for each wave in use but the sine
    uint32_t used, feeding;             // a bit for each lane that plays, and that has feedback
} atc_fm_group;

#define ATC_FM_MAX_SECTIONS 4

// Halves the rate. Each row is the older sample's left and right, then the newer one's.
typedef struct atc_fm_halver {
    float memory[ATC_FM_MAX_SECTIONS + 1][4];
} atc_fm_halver;

typedef struct atc_fm_kernel {
    // Adds to `mix`, which is interleaved, and spoils it from there to the end of a span.
    void (*run)(atc_fm_group *groups, int32_t group_count, int32_t steps, float *mix);
    // In place, from a tier's rate to that of the one below. `steps` is what comes out.
    void (*decimate)(atc_fm_halver *halver, int32_t tier, float *mix, int32_t steps);
} atc_fm_kernel;

extern const atc_fm_kernel atc_fm_kernel_scalar, atc_fm_kernel_simd128, atc_fm_kernel_avx2;

#endif
