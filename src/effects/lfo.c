#include "effects/lfo.h"

#include "base/random.h"
#include "base/util.h"
#include "effects/quick_maths.h"

double atc_division_beats(double division, double feel) {
    static const double beats[] = {4, 2, 1, 1.0 / 2, 1.0 / 4, 1.0 / 8, 1.0 / 16, 8, 16};
    static const double feels[] = {1, 1.5, 2.0 / 3};
    return beats[(int32_t)division] * feels[(int32_t)feel];
}

// Rises from 0 at the start of each cycle.
static inline double triangle(double cycles) {
    const double from_peak = cycles - 0.25;
    return 1 - 4 * fabs(from_peak - atc_quick_round(from_peak));
}

static double stepped_shape(atc_lfo_shape shape, double cycles) {
    // An edge that falls on a frame belongs to it, however the position was rounded.
    const double cycle = floor(cycles + 1e-9);
    const double phase = cycles - cycle;
    if (shape == ATC_LFO_SQUARE) {
        return phase + 1e-9 < 0.5 ? 1 : -1;
    }
    if (shape == ATC_LFO_RANDOM) {
        uint64_t seed = atc_hash_combine(0, (uint64_t)(int64_t)cycle);
        return 2 * atc_random_unit(&seed) - 1;
    }
    return shape == ATC_LFO_SAW_UP ? 2 * phase - 1 : 1 - 2 * phase;
}

static void apply_shape(atc_lfo_shape shape, double *values, int32_t frames) {
    if (shape == ATC_LFO_SINE) {
        for (int32_t i = 0; i < frames; i++) {
            values[i] = atc_quick_sine(triangle(values[i]) * (ATC_PI / 2));
        }
    } else {
        for (int32_t i = 0; i < frames; i++) {
            values[i] =
                shape == ATC_LFO_TRIANGLE ? triangle(values[i]) : stepped_shape(shape, values[i]);
        }
    }
}

void atc_lfo_run(const atc_lfo_settings *settings, atc_lfo_state *state,
                 const atc_processor *processor, const atc_span *span, double *values) {
    const double step =
        settings->synced ? span->step / settings->beats : settings->hertz / processor->rate;
    const double origin = span->origin / settings->beats;
    double cycles = state->cycles;
    for (int32_t i = 0; i < span->frames; i++) {
        if (settings->synced) {
            cycles = origin + (double)(span->elapsed + i) * step;
        }
        values[i] = cycles + settings->lead;
        cycles += step;
    }
    state->cycles = cycles;
    apply_shape(settings->shape, values, span->frames);

    // A speed limit that no sine reaches takes the click out of edges, seeks and new settings.
    const double edge_speed = 2 / (settings->edge_seconds * processor->rate);
    const double speed = edge_speed > 7 * step ? edge_speed : 7 * step;
    double value = processor->fresh ? values[0] : state->value;
    for (int32_t i = 0; i < span->frames; i++) {
        if (fabs(values[i] - value) > speed) {
            values[i] = value + copysign(speed, values[i] - value);
        }
        value = atc_clamp(values[i], -1, 1);
        values[i] = value;
    }
    state->value = value;
}
