// A second-order filter of any shape. It has the response of the cookbook biquads, in the
// state-variable form that stays calm while it is retuned. Unlike dsp/filter.h it has a Q, and the
// precision for 10 Hz at 192 kHz.
#ifndef ATC_EFFECTS_SECTION_H
#define ATC_EFFECTS_SECTION_H

#include "effects/processor.h"

#define ATC_BUTTERWORTH_DAMPING 1.41421356237309504880

// How much of the input, the band-pass and the low-pass make up the output.
typedef struct atc_section_mix {
    double input, band, low;
} atc_section_mix;

typedef struct atc_section {
    double a1, a2, a3;
    atc_section_mix mix;
} atc_section;

typedef struct atc_section_state {
    double band[2], low[2];
} atc_section_state;

// `warp` is from atc_quick_warp, and `damping` is 1 / Q.
static inline atc_section atc_section_design(double warp, double damping, atc_section_mix mix) {
    const double a1 = 1 / (1 + warp * (warp + damping));
    return (atc_section){a1, warp * a1, warp * warp * a1, mix};
}

static inline atc_section_mix atc_section_blend(atc_section_mix from, atc_section_mix to,
                                                double amount) {
    return (atc_section_mix){atc_blend(from.input, to.input, amount),
                             atc_blend(from.band, to.band, amount),
                             atc_blend(from.low, to.low, amount)};
}

#define ATC_PASS_ALL ((atc_section_mix){1, 0, 0})
#define ATC_PASS_LOW ((atc_section_mix){0, 0, 1})
#define ATC_PASS_HIGH(damping) ((atc_section_mix){1, -(damping), -1})

static inline atc_stereo atc_section_step(const atc_section *section, atc_section_state *state,
                                          atc_stereo in) {
    atc_stereo out;
    for (int32_t side = 0; side < 2; side++) {
        const double difference = in.side[side] - state->low[side];
        const double band = section->a1 * state->band[side] + section->a2 * difference;
        const double low =
            (state->low[side] + section->a2 * state->band[side]) + section->a3 * difference;
        state->band[side] = 2 * band - state->band[side];
        state->low[side] = 2 * low - state->low[side];
        out.side[side] =
            section->mix.input * in.side[side] + section->mix.band * band + section->mix.low * low;
    }
    return out;
}

#endif
