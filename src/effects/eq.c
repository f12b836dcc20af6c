#include "effects/indexes.h"
#include "effects/quick_maths.h"
#include "effects/section.h"

enum {
    CUT_SECTIONS = 4,
    BANDS = 6, // a low shelf, four peaks and a high shelf
    SECTIONS = 2 * CUT_SECTIONS + BANDS
};

// From a band's first parameter.
enum {
    ON,
    FREQUENCY,
    SLOPE,
    GAIN = SLOPE,
    QUALITY,
    BAND_PARAMETERS
};

typedef struct eq {
    atc_processor base;
    atc_section sections[SECTIONS];
    int32_t active[SECTIONS], active_count;
    atc_section_state state[SECTIONS];
} eq;

// Slope 0 has one pole, and each slope after it twice as many.
static bool is_needed(int32_t slope, int32_t section) {
    return 2 * section < atc_quick_exp2(slope);
}

static double cut_damping(int32_t slope, int32_t section) {
    const bool paired = slope > 0 && is_needed(slope, section);
    return paired ? 2 * atc_cospi((section + 0.5) / atc_quick_exp2(slope)) : 2;
}

static atc_section_mix cut_mix(int32_t slope, int32_t section, bool passes_high, double damping) {
    if (!is_needed(slope, section)) {
        return ATC_PASS_ALL;
    }
    atc_section_mix mix = passes_high ? ATC_PASS_HIGH(damping) : ATC_PASS_LOW;
    mix.band += slope == 0; // a zero that cancels one of the two poles
    return mix;
}

static void design_cut(atc_section *sections, const double *values, bool passes_high, double rate) {
    const atc_between slope = atc_choice_between(values[SLOPE]);
    const double warp = atc_quick_warp(values[FREQUENCY], rate);
    for (int32_t i = 0; i < CUT_SECTIONS; i++) {
        const double damping =
            atc_blend(cut_damping(slope.lower, i), cut_damping(slope.upper, i), slope.amount);
        const atc_section_mix mix =
            atc_section_blend(cut_mix(slope.lower, i, passes_high, damping),
                              cut_mix(slope.upper, i, passes_high, damping), slope.amount);
        sections[i] =
            atc_section_design(warp, damping, atc_section_blend(ATC_PASS_ALL, mix, values[ON]));
    }
}

static atc_section design_band(int32_t band, const double *values, double rate) {
    const double root = atc_quick_gain(values[ON] * values[GAIN] / 2);
    const double gain = root * root;
    const double warp = atc_quick_warp(values[FREQUENCY], rate);
    const double damping = 1 / values[QUALITY];
    if (band == 0) {
        return atc_section_design(warp / sqrt(root), damping,
                                  (atc_section_mix){1, damping * (root - 1), gain - 1});
    }
    if (band == BANDS - 1) {
        return atc_section_design(warp * sqrt(root), damping,
                                  (atc_section_mix){gain, damping * (1 - root) * root, 1 - gain});
    }
    return atc_section_design(warp, damping / root,
                              (atc_section_mix){1, damping / root * (gain - 1), 0});
}

static bool any_changed(uint32_t changed, int32_t first, int32_t count) {
    return (changed >> (uint32_t)first & ((1U << (uint32_t)count) - 1)) != 0;
}

// A flat section is left out, but not while its gain only passes through 0 dB on the way elsewhere.
static void choose_active(eq *self) {
    bool moving = false;
    for (int32_t i = 0; i < EQ_OUTPUT; i++) {
        moving = moving || self->base.values[i] != self->base.targets[i];
    }
    self->active_count = 0;
    for (int32_t i = 0; i < SECTIONS; i++) {
        const atc_section_mix mix = self->sections[i].mix;
        const bool flat = fabs(mix.input - 1) + fabs(mix.band) + fabs(mix.low) < 1e-12;
        if (!flat || (moving && (self->state[i].low[0] != 0 || self->state[i].low[1] != 0))) {
            self->active[self->active_count++] = i;
        } else {
            self->state[i] = (atc_section_state){0};
        }
    }
}

static void update(atc_processor *base, uint32_t changed) {
    eq *self = (eq *)base;
    if (any_changed(changed, EQ_LOW_CUT_ON, SLOPE + 1)) {
        design_cut(self->sections, base->values + EQ_LOW_CUT_ON, true, base->rate);
    }
    for (int32_t band = 0; band < BANDS; band++) {
        const int32_t first = EQ_LOW_SHELF_ON + band * BAND_PARAMETERS;
        if (any_changed(changed, first, BAND_PARAMETERS)) {
            self->sections[CUT_SECTIONS + band] =
                design_band(band, base->values + first, base->rate);
        }
    }
    if (any_changed(changed, EQ_HIGH_CUT_ON, SLOPE + 1)) {
        design_cut(self->sections + CUT_SECTIONS + BANDS, base->values + EQ_HIGH_CUT_ON, false,
                   base->rate);
    }
    choose_active(self);
    base->hidden_seconds = self->active_count > 0 ? ATC_RINGING_SECONDS : 0;
}

// Frame by frame, so that the processor overlaps the sections' recursions.
static void run(atc_processor *base, const atc_span *span) {
    eq *self = (eq *)base;
    for (int32_t i = 0; i < span->frames; i++) {
        atc_stereo frame = span->audio[i];
        for (int32_t k = 0; k < self->active_count; k++) {
            const int32_t section = self->active[k];
            frame = atc_section_step(&self->sections[section], &self->state[section], frame);
        }
        span->audio[i] = frame;
    }
}

const atc_algorithm atc_eq_algorithm = {ATC_WITH_STATE(eq), .update = update, .run = run};
