// Makes a ZzFX sound's samples. Its noise is the sine of a huge number, where the last bit of the
// phase decides the sample, so the phase is built with the same roundings as ZzFX's own.
#include "base/maths.h"
#include "synth/zzfx.h"

#include <math.h>

#define TURN (2 * ATC_PI)
#define RATE ((double)ATC_ZZFX_RATE)
#define MASTER_GAIN 0.3
#define SHORTEST_ATTACK 9
#define FILTER_Q 2
#define LOUDEST 1e6

// ---- Arithmetic that rounds only once

typedef struct exact {
    double high, low;
} exact;

static exact product(double a, double b) {
    const double high = a * b;
    return (exact){high, fma(a, b, -high)};
}

static double whole_power(double base, int32_t exponent) {
    exact power = {base, 0};
    for (int32_t i = 1; i < exponent; i++) {
        const exact next = product(power.high, base);
        power = (exact){next.high, next.low + power.low * base};
    }
    return power.high + power.low;
}

static double after_point(double value) {
    return value - trunc(value);
}

// An angle in half-turns, less whole turns. 1/(2 pi) has 159 bits here, enough for 1e30 radians.
static double half_turns(double radians) {
    const exact first = product(radians, 0x1.45f306dc9c883p-3);
    const exact second = product(radians, -0x1.6b01ec5417056p-57);
    return 2 * (after_point(first.high) + after_point(first.low) + after_point(second.high) +
                after_point(second.low + radians * -0x1.6447e493ad4cep-111));
}

static double sine(double radians) {
    return atc_sinpi(half_turns(radians));
}

static double cosine(double radians) {
    return atc_cospi(half_turns(radians));
}

// ---- The stages of a sound. Times are in samples.

typedef struct outline {
    double attack, decay, sustain, release, echo, level;
    double length;
} outline;

static outline outline_of(const atc_zzfx_params *params) {
    const double *at = params->at;
    outline made = {.attack =
                        at[ATC_ZZFX_ATTACK] > 0 ? at[ATC_ZZFX_ATTACK] * RATE : SHORTEST_ATTACK,
                    .decay = at[ATC_ZZFX_DECAY] * RATE,
                    .sustain = at[ATC_ZZFX_SUSTAIN] * RATE,
                    .release = at[ATC_ZZFX_RELEASE] * RATE,
                    .echo = at[ATC_ZZFX_DELAY] * RATE,
                    .level = at[ATC_ZZFX_SUSTAIN_VOLUME]};
    made.length = floor(made.attack + made.decay + made.sustain + made.release + made.echo);
    return made;
}

int32_t atc_zzfx_frames(const atc_zzfx_params *params) {
    return (int32_t)fmin(outline_of(params).length, ATC_ZZFX_MAX_FRAMES);
}

static double envelope_at(const outline *shape, double time) {
    if (time < shape->attack) {
        return time / shape->attack;
    }
    if (time < shape->attack + shape->decay) {
        return 1 - (1 - shape->level) * (time - shape->attack) / shape->decay;
    }
    if (time < shape->attack + shape->decay + shape->sustain) {
        return shape->level;
    }
    const double left = shape->length - shape->echo - time;
    return left > 0 && shape->release > 0 ? shape->level * left / shape->release : 0;
}

// An equal mix with the output of a while ago, which fades away at the end.
static double with_echo(const outline *shape, const float *samples, int32_t frame, double dry) {
    if (shape->echo == 0) {
        return dry;
    }
    const double then = frame - shape->echo;
    const double past = then < 0 || then >= frame ? 0 : samples[(int32_t)then];
    return (dry + past * fmin(1, (shape->length - frame) / shape->echo)) / 2;
}

static double wave_at(double shape, double curve, double phase) {
    const double turns = phase / TURN;
    if (shape > 4) {
        return after_point(turns) < curve / 2 ? 1 : -1; // the curve is the pulse's width
    }
    double value = 0;
    if (shape > 3) {
        value = sine(whole_power(phase, 3));
    } else if (shape > 2) {
        value = atc_clamp(atc_tanpi(half_turns(phase)), -1, 1);
    } else if (shape > 1) {
        value = 1 - 2 * after_point(after_point(turns) + 1);
    } else {
        value = shape == 0 ? sine(phase) : 1 - 4 * fabs(floor(turns + 0.5) - turns);
    }
    if (curve == 1 || value == 0) {
        return curve == 0 ? 1 : value;
    }
    return copysign(atc_pow(fabs(value), curve), value);
}

typedef struct biquad {
    double edge, middle, recent, earlier; // of the inputs, then of the outputs
    double inputs[2], outputs[2];
} biquad;

// A high-pass for a positive setting and a low-pass for a negative one, at twice that many hertz.
static biquad biquad_of(double setting) {
    const double angle = 4 * fabs(setting) / RATE;
    const double near = atc_cospi(angle);
    const double damping = atc_sinpi(angle) / (2 * FILTER_Q);
    const double scale = 1 / (1 + damping);
    const double sign = setting < 0 ? -1 : 1;
    return (biquad){.edge = (1 + sign * near) / 2 * scale,
                    .middle = -(sign + near) * scale,
                    .recent = 2 * near * scale,
                    .earlier = (damping - 1) * scale};
}

static double filtered(biquad *filter, double input) {
    const double output = filter->edge * (input + filter->inputs[1]) +
                          filter->middle * filter->inputs[0] + filter->recent * filter->outputs[0] +
                          filter->earlier * filter->outputs[1];
    filter->inputs[1] = filter->inputs[0];
    filter->inputs[0] = input;
    filter->outputs[1] = filter->outputs[0];
    filter->outputs[0] = output;
    return output;
}

// In radians and samples.
typedef struct oscillator {
    double phase, speed, slide;
    double first_speed, first_slide, slide_change; // each repeat starts from the first
    double jump, jump_time, jump_clock;            // the clock is 0 once it has jumped
    double wobble, noise;
    int32_t repeat; // 0 for never
} oscillator;

static oscillator oscillator_of(const atc_zzfx_params *params) {
    const double *at = params->at;
    const double speed = at[ATC_ZZFX_FREQUENCY] * (TURN / RATE);
    const double slide = at[ATC_ZZFX_SLIDE] * (500 * TURN / RATE / RATE);
    return (oscillator){.speed = speed,
                        .slide = slide,
                        .first_speed = speed,
                        .first_slide = slide,
                        .slide_change =
                            at[ATC_ZZFX_DELTA_SLIDE] * (500 * TURN / (RATE * RATE * RATE)),
                        .jump = at[ATC_ZZFX_PITCH_JUMP] * (TURN / RATE),
                        .jump_time = at[ATC_ZZFX_PITCH_JUMP_TIME] * RATE,
                        .jump_clock = 1,
                        .wobble = at[ATC_ZZFX_MODULATION] * (TURN / RATE),
                        .noise = at[ATC_ZZFX_NOISE],
                        .repeat = (int32_t)(at[ATC_ZZFX_REPEAT_TIME] * RATE)};
}

static void advance(oscillator *source, int32_t frame) {
    source->slide += source->slide_change;
    source->speed += source->slide;
    const double step = source->speed * (source->wobble == 0 ? 1 : cosine(source->wobble * frame));
    const double jitter = source->noise == 0 ? 0 : sine(whole_power(frame, 5));
    source->phase += step + step * source->noise * jitter;

    source->jump_clock += source->jump_clock > 0;
    if (source->jump_clock > 0 && source->jump_clock > source->jump_time) {
        source->speed += source->jump;
        source->first_speed += source->jump;
        source->jump_clock = 0;
    }
    if (source->repeat != 0 && (frame + 1) % source->repeat == 0) {
        source->speed = source->first_speed;
        source->slide = source->first_slide;
        source->jump_clock = fmax(source->jump_clock, 1);
    }
}

void atc_zzfx_generate(const atc_zzfx_params *params, float *samples) {
    const double *at = params->at;
    const int32_t frames = atc_zzfx_frames(params);
    const int32_t hold = (int32_t)(at[ATC_ZZFX_BIT_CRUSH] * 100);
    const outline shape = outline_of(params);
    oscillator source = oscillator_of(params);
    biquad filter = biquad_of(at[ATC_ZZFX_FILTER]);
    double value = 0;
    for (int32_t frame = 0; frame < frames; frame++) {
        if (hold == 0 || (frame + 1) % hold == 0) {
            value = wave_at(at[ATC_ZZFX_SHAPE], at[ATC_ZZFX_SHAPE_CURVE], source.phase) *
                    envelope_at(&shape, frame);
            if (source.repeat != 0) {
                value *= 1 + at[ATC_ZZFX_TREMOLO] * (atc_sinpi(2.0 * frame / source.repeat) - 1);
            }
            value = with_echo(&shape, samples, frame, value);
            // The filter's peak can make a short echo grow without end.
            value = atc_clamp(at[ATC_ZZFX_FILTER] == 0 ? value : filtered(&filter, value), -LOUDEST,
                              LOUDEST);
        }
        samples[frame] = (float)value;
        advance(&source, frame);
    }
    for (int32_t frame = 0; frame < frames; frame++) {
        const double scaled = samples[frame] * (at[ATC_ZZFX_VOLUME] * MASTER_GAIN);
        samples[frame] = fabs(scaled) < 1e-15 ? 0 : (float)scaled;
    }
}
