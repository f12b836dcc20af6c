// The compressor, the limiter and the gate. Each gives both sides one gain, from the louder.
#include "dsp/limiter.h"
#include "effects/indexes.h"
#include "effects/processor.h"
#include "effects/quick_maths.h"

typedef struct compressor {
    atc_processor base;
    double threshold, knee, slope, makeup; // in dB, but for the slope
    double knee_start;                     // linear
    double attack, release;
    struct {
        double held, reduction; // in dB
    } state;
} compressor;

static inline double reduction_at(const compressor *self, double decibels) {
    const double over = decibels - self->threshold;
    if (2 * over >= self->knee) {
        return self->slope * over;
    }
    const double into_knee = over + self->knee / 2;
    return into_knee > 0 ? self->slope * into_knee * into_knee / (2 * self->knee) : 0;
}

static void update_compressor(atc_processor *base, uint32_t changed) {
    (void)changed;
    compressor *self = (compressor *)base;
    const double *values = base->values;
    self->threshold = values[COMPRESSOR_THRESHOLD];
    self->knee = values[COMPRESSOR_KNEE];
    self->slope = 1 - 1 / values[COMPRESSOR_RATIO];
    self->knee_start = atc_quick_gain(self->threshold - self->knee / 2);
    self->makeup =
        values[COMPRESSOR_MAKEUP] + values[COMPRESSOR_AUTO_MAKEUP] * reduction_at(self, 0) / 2;
    self->attack = atc_approach_step(values[COMPRESSOR_ATTACK], base->rate);
    self->release = atc_approach_step(values[COMPRESSOR_RELEASE], base->rate);
}

// Peaks are held and released first, and the attack smooths that. So a steady tone settles on the
// curve, and not somewhere between its peaks and its zero crossings.
static void run_compressor(atc_processor *base, const atc_span *span) {
    compressor *self = (compressor *)base;
    double held = self->state.held;
    double reduction = self->state.reduction;
    for (int32_t i = 0; i < span->frames; i++) {
        const double peak = atc_stereo_peak(span->key[i]);
        const double wanted = peak > self->knee_start
                                  ? reduction_at(self, atc_quick_log2(peak) * ATC_DB_PER_OCTAVE)
                                  : 0;
        const double released = held + (wanted - held) * self->release;
        held = wanted > released ? wanted : released;
        reduction += (held - reduction) * self->attack;
        const double gain = atc_quick_gain(self->makeup - reduction);
        span->audio[i].side[0] *= gain;
        span->audio[i].side[1] *= gain;
    }
    self->state.held = held;
    self->state.reduction = reduction;
}

const atc_algorithm atc_compressor_algorithm = {ATC_WITH_STATE(compressor),
                                                .update = update_compressor, .run = run_compressor};

typedef struct limiter {
    atc_processor base;
    atc_limiter *core;
    double gain;
} limiter;

static atc_limiter_settings limiter_settings(const double *values) {
    const double ceiling = atc_gain_from_db(values[LIMITER_CEILING]);
    const float rounded = (float)ceiling;
    return (atc_limiter_settings){rounded > ceiling ? nextafterf(rounded, 0) : rounded,
                                  (float)(values[LIMITER_RELEASE] / 1000)};
}

static bool create_limiter(atc_processor *base, atc_arena *arena, atc_cpu cpu) {
    (void)cpu;
    limiter *self = (limiter *)base;
    base->latency = atc_limiter_latency((int32_t)base->rate);
    self->core = atc_limiter_create(arena, (int32_t)base->rate, limiter_settings(base->values));
    return self->core != NULL;
}

static void clear_limiter(atc_processor *base) {
    atc_limiter_clear(((limiter *)base)->core);
}

static void update_limiter(atc_processor *base, uint32_t changed) {
    (void)changed;
    limiter *self = (limiter *)base;
    self->gain = atc_quick_gain(base->values[LIMITER_GAIN]);
    atc_limiter_set(self->core, limiter_settings(base->values));
}

static void run_limiter(atc_processor *base, const atc_span *span) {
    limiter *self = (limiter *)base;
    float samples[2 * ATC_SPAN_FRAMES];
    for (int32_t i = 0; i < span->frames; i++) {
        samples[2 * i] = (float)(span->audio[i].side[0] * self->gain);
        samples[2 * i + 1] = (float)(span->audio[i].side[1] * self->gain);
    }
    atc_limiter_process(self->core, samples, samples + 1, 2, span->frames);
    for (int32_t i = 0; i < span->frames; i++) {
        span->audio[i] = (atc_stereo){{samples[2 * i], samples[2 * i + 1]}};
    }
}

const atc_algorithm atc_limiter_algorithm = {.size = sizeof(limiter),
                                             .create = create_limiter,
                                             .clear = clear_limiter,
                                             .update = update_limiter,
                                             .run = run_limiter};

// Bridges the zero crossings of a bass note.
#define SHORTEST_HOLD_MS 10

typedef struct gate {
    atc_processor base;
    double opens_above, closes_below, closed_gain;
    double attack, release, hold_frames;
    struct {
        double frames_open, openness;
    } state;
} gate;

static void update_gate(atc_processor *base, uint32_t changed) {
    (void)changed;
    gate *self = (gate *)base;
    const double *values = base->values;
    self->opens_above = atc_quick_gain(values[GATE_THRESHOLD]);
    self->closes_below = atc_quick_gain(values[GATE_THRESHOLD] - values[GATE_HYSTERESIS]);
    self->closed_gain = atc_gain_from_db(values[GATE_RANGE]);
    self->attack = atc_approach_step(values[GATE_ATTACK], base->rate);
    self->release = atc_approach_step(values[GATE_RELEASE], base->rate);
    self->hold_frames =
        atc_quick_round(fmax(values[GATE_HOLD], SHORTEST_HOLD_MS) * base->rate / 1000);
}

static void run_gate(atc_processor *base, const atc_span *span) {
    gate *self = (gate *)base;
    double frames_open = self->state.frames_open;
    double openness = self->state.openness;
    for (int32_t i = 0; i < span->frames; i++) {
        const double threshold = frames_open > 0 ? self->closes_below : self->opens_above;
        if (atc_stereo_peak(span->key[i]) > threshold) {
            frames_open = self->hold_frames + 1;
        }
        if (frames_open > 0) {
            frames_open--;
            openness += (1 - openness) * self->attack;
        } else {
            openness -= openness * self->release;
        }
        const double gain = atc_blend(self->closed_gain, 1, openness);
        span->audio[i].side[0] *= gain;
        span->audio[i].side[1] *= gain;
    }
    self->state.frames_open = frames_open;
    self->state.openness = openness;
}

const atc_algorithm atc_gate_algorithm = {ATC_WITH_STATE(gate), .update = update_gate,
                                          .run = run_gate};
