// The chorus, the flanger, the phaser and the tremolo.
#include "base/util.h"
#include "effects/delay_line.h"
#include "effects/indexes.h"
#include "effects/lfo.h"
#include "effects/quick_maths.h"

_Static_assert((int)CHORUS_DIVISION == (int)FLANGER_DIVISION &&
                   (int)CHORUS_DIVISION == (int)PHASER_DIVISION,
               "all three start with sync, rate and division");

static atc_lfo_settings sine_sweep(const atc_processor *base) {
    return (atc_lfo_settings){.shape = ATC_LFO_SINE,
                              .synced = base->targets[CHORUS_SYNC] != 0,
                              .beats = atc_division_beats(base->targets[CHORUS_DIVISION], 0),
                              .hertz = base->values[CHORUS_RATE],
                              .edge_seconds = 0.05};
}

#define LONGEST_SWEPT_SECONDS 0.05
#define CHORUS_DEPTH_MS 6
#define FLANGER_DEPTH_MS 8
#define DELAY_SLEW_MS 50 // a new delay is a bend in pitch, which this keeps gentle

// Unlike dsp/chorus.h, it follows the music, and interpolates finely enough to keep the treble.
typedef struct swept_delay {
    atc_processor base;
    atc_delay_line line;
    atc_lfo_settings lfos[2];
    double shortest, depth; // in frames
    double feedback, slew;
    struct {
        atc_lfo_state lfos[2];
        double shortest;
    } state;
} swept_delay;

static bool create_swept_delay(atc_processor *base, atc_arena *arena, atc_cpu cpu) {
    (void)cpu;
    swept_delay *self = (swept_delay *)base;
    base->hidden_seconds = LONGEST_SWEPT_SECONDS;
    self->slew = atc_approach_step(DELAY_SLEW_MS, base->rate);
    return atc_delay_line_create(&self->line, arena, (int32_t)(LONGEST_SWEPT_SECONDS * base->rate));
}

static void clear_swept_delay(atc_processor *base) {
    atc_delay_line_clear(&((swept_delay *)base)->line);
}

static void tune_swept_delay(swept_delay *self, double delay_ms, double depth_ms, double feedback) {
    self->lfos[0] = self->lfos[1] = sine_sweep(&self->base);
    self->shortest = delay_ms * self->base.rate / 1000;
    self->depth = depth_ms * self->base.rate / 1000;
    self->feedback = feedback;
}

static void update_chorus(atc_processor *base, uint32_t changed) {
    (void)changed;
    swept_delay *self = (swept_delay *)base;
    const double *values = base->values;
    tune_swept_delay(self, values[CHORUS_DELAY], CHORUS_DEPTH_MS * values[CHORUS_DEPTH] / 100,
                     values[CHORUS_FEEDBACK] / 100);
    self->lfos[1].lead = 0.25 * values[CHORUS_WIDTH] / 100;
}

static void update_flanger(atc_processor *base, uint32_t changed) {
    (void)changed;
    const double *values = base->values;
    tune_swept_delay((swept_delay *)base, values[FLANGER_DELAY],
                     FLANGER_DEPTH_MS * values[FLANGER_DEPTH] / 100,
                     values[FLANGER_FEEDBACK] / 100);
}

// A cubic through four frames, which needs an age of two at least.
static inline double read_between(const atc_delay_line *line, int32_t side, double age) {
    const double held = age > 2 ? age : 2;
    const int32_t whole = (int32_t)held;
    const double t = held - whole;
    const double a = atc_delay_line_read(line, whole - 1).side[side];
    const double b = atc_delay_line_read(line, whole).side[side];
    const double c = atc_delay_line_read(line, whole + 1).side[side];
    const double d = atc_delay_line_read(line, whole + 2).side[side];
    return b + 0.5 * t * (c - a + t * (2 * a - 5 * b + 4 * c - d + t * (3 * (b - c) + d - a)));
}

static void run_swept_delay(atc_processor *base, const atc_span *span) {
    swept_delay *self = (swept_delay *)base;
    double sweeps[2][ATC_SPAN_FRAMES];
    for (int32_t side = 0; side < 2; side++) {
        atc_lfo_run(&self->lfos[side], &self->state.lfos[side], base, span, sweeps[side]);
    }
    double shortest = base->fresh ? self->shortest : self->state.shortest;
    for (int32_t i = 0; i < span->frames; i++) {
        shortest += (self->shortest - shortest) * self->slew;
        atc_stereo fed = span->audio[i];
        for (int32_t side = 0; side < 2; side++) {
            const double age = shortest + self->depth * (1 + sweeps[side][i]) / 2;
            const double wet = read_between(&self->line, side, age);
            fed.side[side] += self->feedback * wet;
            span->audio[i].side[side] = wet;
        }
        atc_delay_line_write(&self->line, fed);
    }
    self->state.shortest = shortest;
}

const atc_algorithm atc_chorus_algorithm = {
    ATC_WITH_STATE(swept_delay), .create = create_swept_delay, .clear = clear_swept_delay,
    .update = update_chorus, .run = run_swept_delay};

const atc_algorithm atc_flanger_algorithm = {
    ATC_WITH_STATE(swept_delay), .create = create_swept_delay, .clear = clear_swept_delay,
    .update = update_flanger, .run = run_swept_delay};

#define MOST_STAGES 12
#define PHASER_OCTAVES 2

typedef struct phaser {
    atc_processor base;
    atc_lfo_settings lfo;
    atc_between stages;
    struct {
        atc_lfo_state lfo;
        atc_stereo stages[MOST_STAGES];
    } state;
} phaser;

static void update_phaser(atc_processor *base, uint32_t changed) {
    (void)changed;
    static const int32_t counts[] = {4, 6, 8, MOST_STAGES};
    phaser *self = (phaser *)base;
    const atc_between choice = atc_choice_between(base->values[PHASER_STAGES]);
    self->stages = (atc_between){counts[choice.lower], counts[choice.upper], choice.amount};
    for (int32_t i = self->stages.upper; i < MOST_STAGES; i++) {
        self->state.stages[i] = (atc_stereo){{0, 0}};
    }
    self->lfo = sine_sweep(base);
    base->hidden_seconds = ATC_RINGING_SECONDS;
}

// What a row of all-passes puts out on this frame: gain * its input + rest.
typedef struct response {
    double gain;
    atc_stereo rest;
} response;

static inline response extend(response so_far, const atc_stereo *stages, int32_t count,
                              double direct, double stored) {
    for (int32_t k = 0; k < count; k++) {
        so_far.gain *= direct;
        for (int32_t side = 0; side < 2; side++) {
            so_far.rest.side[side] =
                direct * so_far.rest.side[side] + stored * stages[k].side[side];
        }
    }
    return so_far;
}

// Each stage is a rotation, which gains no energy however fast it is swept. The feedback is solved
// for within the frame, so the peaks stand in the same places at every sample rate.
static inline atc_stereo phase_frame(phaser *self, atc_stereo in, double warp, double feedback) {
    const double direct = (warp - 1) / (warp + 1);
    const double stored = sqrt(1 - direct * direct);
    const atc_between count = self->stages;
    atc_stereo *stages = self->state.stages;
    const response fewer = extend((response){.gain = 1}, stages, count.lower, direct, stored);
    const response more =
        extend(fewer, stages + count.lower, count.upper - count.lower, direct, stored);
    const double gain = atc_blend(fewer.gain, more.gain, count.amount);
    const double loop_gain = 1 / (1 - feedback * gain);
    atc_stereo out;
    for (int32_t side = 0; side < 2; side++) {
        const double rest = atc_blend(fewer.rest.side[side], more.rest.side[side], count.amount);
        in.side[side] = (in.side[side] + feedback * rest) * loop_gain;
        out.side[side] = gain * in.side[side] + rest;
    }
    for (int32_t k = 0; k < count.upper; k++) {
        const atc_stereo held = stages[k];
        for (int32_t side = 0; side < 2; side++) {
            stages[k].side[side] = stored * in.side[side] - direct * held.side[side];
            in.side[side] = direct * in.side[side] + stored * held.side[side];
        }
    }
    return out;
}

static void run_phaser(atc_processor *base, const atc_span *span) {
    phaser *self = (phaser *)base;
    double sweep[ATC_SPAN_FRAMES];
    atc_lfo_run(&self->lfo, &self->state.lfo, base, span, sweep);
    const double octaves = PHASER_OCTAVES * base->values[PHASER_DEPTH] / 100;
    const double feedback = base->values[PHASER_FEEDBACK] / 100;
    for (int32_t i = 0; i < span->frames; i++) {
        const double hertz = base->values[PHASER_CENTER] * atc_quick_exp2(octaves * sweep[i]);
        sweep[i] = atc_quick_warp(hertz, base->rate);
    }
    for (int32_t i = 0; i < span->frames; i++) {
        span->audio[i] = phase_frame(self, span->audio[i], sweep[i], feedback);
    }
}

const atc_algorithm atc_phaser_algorithm = {ATC_WITH_STATE(phaser), .update = update_phaser,
                                            .run = run_phaser};

typedef struct tremolo {
    atc_processor base;
    atc_lfo_settings lfos[2];
    atc_lfo_state state[2];
} tremolo;

static void update_tremolo(atc_processor *base, uint32_t changed) {
    (void)changed;
    tremolo *self = (tremolo *)base;
    const double *targets = base->targets;
    self->lfos[0] = self->lfos[1] = (atc_lfo_settings){
        .shape = (atc_lfo_shape)targets[TREMOLO_SHAPE],
        .synced = targets[TREMOLO_SYNC] != 0,
        .beats = atc_division_beats(targets[TREMOLO_DIVISION], targets[TREMOLO_FEEL]),
        .hertz = base->values[TREMOLO_RATE],
        .edge_seconds = 0.004,
    };
    self->lfos[1].lead = base->values[TREMOLO_PHASE] / 360;
}

static void run_tremolo(atc_processor *base, const atc_span *span) {
    tremolo *self = (tremolo *)base;
    double waves[2][ATC_SPAN_FRAMES];
    for (int32_t side = 0; side < 2; side++) {
        atc_lfo_run(&self->lfos[side], &self->state[side], base, span, waves[side]);
    }
    const double depth = base->values[TREMOLO_DEPTH] / 100;
    const double panning = base->values[TREMOLO_MODE];
    for (int32_t i = 0; i < span->frames; i++) {
        for (int32_t side = 0; side < 2; side++) {
            double gain = 1 - depth * (1 - waves[side][i]) / 2;
            if (panning > 0) {
                const double toward = depth * (side == 0 ? -waves[0][i] : waves[0][i]);
                const double panned = sqrt(2) * atc_quick_sine((1 + toward) * (ATC_PI / 4));
                gain = atc_blend(gain, panned, panning);
            }
            span->audio[i].side[side] *= gain;
        }
    }
}

const atc_algorithm atc_tremolo_algorithm = {ATC_WITH_STATE(tremolo), .update = update_tremolo,
                                             .run = run_tremolo};
