// The `filter` effect.
#include "effects/indexes.h"
#include "effects/lfo.h"
#include "effects/quick_maths.h"
#include "effects/section.h"

// The steep slope is a Butterworth pair whose second section takes the resonance, so both slopes
// have the same gain at the cutoff.
#define STEEP_DAMPING 1.8477590650225735
#define FULL_DRIVE_DB 3 // the curve fades in up to here, so that no drive is no distortion

typedef struct swept_filter {
    atc_processor base;
    atc_lfo_settings lfo;
    double dampings[2];
    atc_section sections[2];
    double drive, driven_gain, clean_gain;
    struct {
        atc_lfo_state lfo;
        atc_section_state sections[2];
    } state;
} swept_filter;

static atc_section_mix mix_of(atc_between type, double damping) {
    const atc_section_mix mixes[] = {
        ATC_PASS_LOW, ATC_PASS_HIGH(damping), {0, damping, 0}, {1, -damping, 0}};
    return atc_section_blend(mixes[type.lower], mixes[type.upper], type.amount);
}

static inline void tune(swept_filter *self, double hertz) {
    const double warp = atc_quick_warp(hertz, self->base.rate);
    for (int32_t i = 0; i < 2; i++) {
        self->sections[i] = atc_section_design(warp, self->dampings[i], self->sections[i].mix);
    }
}

static void update(atc_processor *base, uint32_t changed) {
    (void)changed;
    swept_filter *self = (swept_filter *)base;
    const double *values = base->values;
    const atc_between type = atc_choice_between(values[FILTER_TYPE]);
    const double steep = values[FILTER_SLOPE];
    const double resonance = atc_quick_exp2(atc_quick_log2(28) * values[FILTER_RESONANCE] / 100);
    self->dampings[0] = STEEP_DAMPING;
    self->dampings[1] = ATC_BUTTERWORTH_DAMPING / (resonance * atc_blend(1, STEEP_DAMPING, steep));
    self->sections[0].mix = atc_section_blend(ATC_PASS_ALL, mix_of(type, STEEP_DAMPING), steep);
    self->sections[1].mix = mix_of(type, self->dampings[1]);
    tune(self, values[FILTER_CUTOFF]);

    const double driven = fmin(values[FILTER_DRIVE] / FULL_DRIVE_DB, 1);
    self->drive = atc_quick_gain(values[FILTER_DRIVE]);
    self->driven_gain = driven / sqrt(self->drive);
    self->clean_gain = 1 - driven;
    self->lfo = (atc_lfo_settings){
        .shape = (atc_lfo_shape)base->targets[FILTER_LFO_SHAPE],
        .synced = base->targets[FILTER_LFO_SYNC] != 0,
        .beats = atc_division_beats(base->targets[FILTER_LFO_DIVISION], 0),
        .hertz = values[FILTER_LFO_RATE],
        .edge_seconds = 0.004,
    };
    base->hidden_seconds = ATC_RINGING_SECONDS;
}

static void run(atc_processor *base, const atc_span *span) {
    swept_filter *self = (swept_filter *)base;
    double sweep[ATC_SPAN_FRAMES];
    atc_lfo_run(&self->lfo, &self->state.lfo, base, span, sweep);
    const double octaves = base->values[FILTER_LFO_AMOUNT];
    for (int32_t i = 0; i < span->frames; i++) {
        atc_stereo frame = span->audio[i];
        if (self->driven_gain > 0) {
            for (int32_t side = 0; side < 2; side++) {
                const double x = frame.side[side] * self->drive;
                frame.side[side] =
                    frame.side[side] * self->clean_gain + x / sqrt(1 + x * x) * self->driven_gain;
            }
        }
        if (octaves > 0) {
            tune(self, base->values[FILTER_CUTOFF] * atc_quick_exp2(octaves * sweep[i]));
        }
        frame = atc_section_step(&self->sections[0], &self->state.sections[0], frame);
        span->audio[i] = atc_section_step(&self->sections[1], &self->state.sections[1], frame);
    }
}

const atc_algorithm atc_filter_algorithm = {ATC_WITH_STATE(swept_filter), .update = update,
                                            .run = run};
