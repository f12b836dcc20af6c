// Saturation and distortion: a shaper, a filter that takes out its offset, and a tone control.
#include "effects/indexes.h"
#include "effects/quick_maths.h"
#include "effects/shaper.h"

#define OFFSET_HERTZ 5
#define TILT_HERTZ 1000
#define TILT_DB 6
#define FULL_BIAS 0.7
#define KEPT_PEAK 0.25 // saturation keeps sound of this size at its level, whatever the drive

typedef struct drive {
    atc_processor base;
    atc_shaper shaper;
    atc_shaping shaping;
    double offset_step, tone_step;
    double low_gain, high_gain; // either side of the tone filter
    struct {
        double offset[2], low[2];
    } state;
} drive;

// For a one-pole low-pass that is 3 dB down there.
static double low_pass_step(double hertz, double rate) {
    const double rise = 1 - atc_cospi(fmin(2 * hertz / rate, 1));
    return sqrt(rise * (rise + 2)) - rise;
}

static bool create(atc_processor *base, atc_arena *arena, atc_cpu cpu) {
    (void)arena;
    (void)cpu;
    drive *self = (drive *)base;
    atc_shaper_init(&self->shaper);
    self->offset_step = low_pass_step(OFFSET_HERTZ, base->rate);
    base->latency = ATC_SHAPER_LATENCY;
    base->hidden_seconds = ATC_RINGING_SECONDS;
    return true;
}

static void clear(atc_processor *base) {
    atc_shaper_clear(&((drive *)base)->shaper);
}

static atc_shaping shaping_of(const atc_curve *curves, double type, double decibels, double bias) {
    const atc_between choice = atc_choice_between(type);
    return (atc_shaping){{curves[choice.lower], curves[choice.upper]},
                         choice.amount,
                         atc_quick_gain(decibels),
                         bias};
}

static void update_saturation(atc_processor *base, uint32_t changed) {
    (void)changed;
    static const atc_curve curves[] = {ATC_CURVE_ROUND, ATC_CURVE_LOPSIDED, ATC_CURVE_CUBIC};
    drive *self = (drive *)base;
    const double *values = base->values;
    self->shaping = shaping_of(curves, values[SATURATION_TYPE], values[SATURATION_DRIVE],
                               FULL_BIAS * values[SATURATION_BIAS] / 100);
    const double swing =
        atc_shaping_at(&self->shaping, KEPT_PEAK) - atc_shaping_at(&self->shaping, -KEPT_PEAK);
    const double makeup = 2 * KEPT_PEAK / swing;
    const double tilt = atc_quick_gain(TILT_DB * values[SATURATION_TONE] / 100);
    self->tone_step = low_pass_step(TILT_HERTZ * tilt, base->rate);
    self->low_gain = makeup / tilt;
    self->high_gain = makeup * tilt;
}

static void update_distortion(atc_processor *base, uint32_t changed) {
    (void)changed;
    static const atc_curve curves[] = {ATC_CURVE_ROUND, ATC_CURVE_HARD, ATC_CURVE_FUZZ,
                                       ATC_CURVE_FOLD};
    drive *self = (drive *)base;
    const double *values = base->values;
    self->shaping = shaping_of(curves, values[DISTORTION_TYPE], values[DISTORTION_DRIVE], 0);
    self->tone_step = low_pass_step(values[DISTORTION_TONE], base->rate);
    self->low_gain = 1;
    self->high_gain = 0;
}

static void run(atc_processor *base, const atc_span *span) {
    drive *self = (drive *)base;
    atc_shaper_run(&self->shaper, &self->shaping, span);
    double *offset = self->state.offset;
    double *low = self->state.low;
    for (int32_t i = 0; i < span->frames; i++) {
        for (int32_t side = 0; side < 2; side++) {
            const double centred = span->audio[i].side[side] - offset[side];
            offset[side] += centred * self->offset_step;
            low[side] += (centred - low[side]) * self->tone_step;
            span->audio[i].side[side] =
                low[side] * self->low_gain + (centred - low[side]) * self->high_gain;
        }
    }
}

const atc_algorithm atc_saturation_algorithm = {ATC_WITH_STATE(drive), .create = create,
                                                .clear = clear, .update = update_saturation,
                                                .run = run};

const atc_algorithm atc_distortion_algorithm = {ATC_WITH_STATE(drive), .create = create,
                                                .clear = clear, .update = update_distortion,
                                                .run = run};
