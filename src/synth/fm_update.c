// What time does to a note.
#include "base/bits.h"
#include "base/maths.h"
#include "base/random.h"
#include "dsp/octaves.h"
#include "synth/fm_note.h"

#include <math.h>

#define HEADROOM 0.7F
#define MAX_SPEED 0.45 // turns in a step
#define LFO_FADE_SECONDS 0.02
#define VIBRATO_HERTZ 5.5
#define CALM_LFO_HERTZ 6.5F
#define ROOT_TWO 1.41421356237309505

static float least(float a, float b) {
    return a < b ? a : b;
}

// Keeps products of gains away from subnormal numbers.
static float unless_faint(float gain) {
    return gain < 1e-9F ? 0 : gain;
}

// Of a phase that is not negative.
static double fraction_of(double phase) {
    return phase - (double)(int64_t)phase;
}

static float lfo_wave(atc_fm_lfo_wave wave, double phase) {
    const double x = fraction_of(phase);
    switch (wave) {
    case ATC_FM_LFO_TRIANGLE:
        return (float)(4 * fabs(fraction_of(x + 0.75) - 0.5) - 1);
    case ATC_FM_LFO_SAW:
        return (float)(2 * x - 1);
    case ATC_FM_LFO_SQUARE:
        return x < 0.5 ? 1 : -1;
    case ATC_FM_LFO_NOISE: {
        uint64_t cycle = (uint64_t)phase;
        return (float)(2 * atc_random_unit(&cycle) - 1);
    }
    default:
        return (float)atc_sinpi(2 * x);
    }
}

// How much level the LFO takes, and how many cents it adds.
typedef struct sway {
    float dip, cents;
} sway;

static sway sway_at(const atc_fm_note *note, double seconds, double phase) {
    const atc_fm_lfo *lfo = &note->strike.voice->lfo;
    const float *controls = note->controls;
    const float am = least(1, controls[ATC_FM_AM_DEPTH] * controls[ATC_FM_MODULATION]);
    const float pm = least(1200, controls[ATC_FM_PM_DEPTH] * controls[ATC_FM_MODULATION]);
    if ((am == 0 && pm == 0) || seconds < lfo->delay) {
        return (sway){0, 0};
    }
    const float in =
        lfo->delay > 0 ? least(1, (float)((seconds - lfo->delay) * (1 / LFO_FADE_SECONDS))) : 1;
    const float value = lfo_wave(lfo->wave, phase);
    return (sway){in * am * (1 + value) / 2, in * pm * value};
}

static void pose_outputs(atc_fm_note *note, uint32_t carriers, atc_fm_pose *pose) {
    const float *controls = note->controls;
    const float pan = (float)atc_clamp(
        note->strike.voice->pan + controls[ATC_FM_PAN] + controls[ATC_FM_CHANNEL_PAN], -1, 1);
    if (pan != note->pan) {
        note->pan = pan;
        note->pan_left = (float)(ROOT_TWO * atc_sinpi((1.0 - pan) / 4));
        note->pan_right = (float)(ROOT_TWO * atc_sinpi((1.0 + pan) / 4));
    }
    const uint32_t count = 1 + (carriers & 1U) + (carriers >> 1U & 1U) + (carriers >> 2U & 1U);
    const float gain =
        HEADROOM / (float)count * (float)(note->strike.velocity * note->strike.gain) *
        controls[ATC_FM_EXPRESSION] * controls[ATC_FM_GAIN] * controls[ATC_FM_CHANNEL_GAIN] *
        controls[ATC_FM_VOLUME] * controls[ATC_FM_FADE];
    pose->left = unless_faint(gain * note->pan_left);
    pose->right = unless_faint(gain * note->pan_right);
}

// The turns that each of the last two outputs adds: doubling with each step from 1, linear below.
static float feedback_turns(atc_fm_note *note) {
    const float amount = note->controls[ATC_FM_FEEDBACK];
    if (amount != note->feedback) {
        note->feedback = amount;
        note->feedback_turns = amount < 1 ? amount * 0x1p-8F : atc_exp2f(amount - 9);
    }
    return note->feedback_turns;
}

// The controls must be those of `frame`.
static void find_pose(atc_fm_note *note, const atc_fm_clock *clock, int64_t frame, double cents,
                      double lfo_phase, atc_fm_pose *pose) {
    const atc_fm_voice *voice = note->strike.voice;
    const float *controls = note->controls;
    const double seconds = (double)(frame - note->pooled.note.frame) * clock->frame_seconds;
    const sway lfo = sway_at(note, seconds, lfo_phase);
    cents += 100 * (controls[ATC_FM_PITCH] + controls[ATC_FM_BEND] + controls[ATC_FM_PORTAMENTO]);
    if (controls[ATC_FM_VIBRATO] != 0) {
        cents += controls[ATC_FM_VIBRATO] * atc_sinpi(2 * VIBRATO_HERTZ * seconds);
    }
    const uint32_t carriers = atc_fm_carriers(voice);
    const float index = (float)(voice->index / (2 * ATC_PI)) * controls[ATC_FM_MODULATION];
    double factor_cents = 0;
    float factor = 1;
    for (int32_t i = 0; i < ATC_FM_OPERATORS; i++) {
        const double own_cents = cents + lfo.cents * voice->lfo.pm_targets[i];
        if (own_cents != factor_cents) {
            factor_cents = own_cents;
            factor = atc_exp2f((float)(own_cents * (1.0 / 1200)));
        }
        const double hertz = controls[ATC_FM_FIXED_HERTZ + i] + note->strike.hertz *
                                                                    controls[ATC_FM_RATIOS + i] *
                                                                    controls[ATC_FM_SHARES + i];
        pose->speeds[i] = atc_clamp(hertz * factor * note->speeds_per_hertz[i], 0, MAX_SPEED);
        const float level = note->levels[i] * controls[ATC_FM_LEVELS + i] *
                            (1 - lfo.dip * (float)voice->lfo.am_targets[i]);
        pose->levels[i] = unless_faint((carriers >> i) & 1U ? level : level * index);
        if (i == 0) {
            pose->feedback = unless_faint(level * feedback_turns(note));
        }
    }
    pose_outputs(note, carriers, pose);
}

// Brings the controls to `frame`, and returns when the next ramp ends.
static int64_t follow_ramps(atc_fm_note *note, int64_t frame) {
    int64_t end = ATC_NEVER;
    for (uint64_t rest = note->moving; rest != 0;) {
        const int32_t i = atc_take_bit(&rest);
        note->controls[i] = atc_ramp_value(&note->ramps[i], frame);
        if (atc_ramp_moving(&note->ramps[i], frame)) {
            end = atc_min64(end, note->ramps[i].end);
        }
    }
    return end;
}

static void drop_ended_ramps(atc_fm_note *note, int64_t now) {
    for (uint64_t rest = note->moving; rest != 0;) {
        const int32_t i = atc_take_bit(&rest);
        note->moving &= ~((uint32_t)!atc_ramp_moving(&note->ramps[i], now) << i);
    }
}

// Phases are kept here in double precision, so that a lane's rounding never builds up.
static void catch_up(atc_fm_note *note, const atc_fm_clock *clock) {
    const double frames = (double)(clock->now - note->since);
    const double steps = frames * (1 << note->strike.tier);
    for (int32_t i = 0; i < ATC_FM_OPERATORS; i++) {
        note->phases[i] =
            fraction_of(note->phases[i] + steps * (note->speeds[i] + steps * note->chirps[i]));
    }
    note->lfo_phase += frames * note->lfo_speed;
    note->since = clock->now;
}

static void set_envelope(const atc_fm_note *note, int32_t which, float gain, float ratio) {
    atc_fm_operator_lanes *lanes = &note->group->operators[which];
    const float square = ratio * ratio;
    const float powers[] = {gain, gain * ratio, gain * square, gain * ratio * square};
    for (int32_t i = 0; i < ATC_FM_SPAN / 2; i++) {
        lanes->envelopes[note->lane][i] = powers[i];
        lanes->envelopes[note->lane][ATC_FM_SPAN / 2 + i] = powers[i] * (square * square);
    }
    lanes->span_ratio[note->lane] = square * square * (square * square);
    if (which == 0) {
        note->group->envelope[note->lane] = gain;
        note->group->ratio[note->lane] = ratio;
    }
}

// Returns the next corner. `loudness` is 0 only once every carrier has fallen silent.
static int64_t set_envelopes(const atc_fm_note *note, const atc_fm_clock *clock, float *loudness) {
    const float per_step = ATC_OCTAVES_PER_DB / (float)(1 << note->strike.tier);
    int64_t end = ATC_NEVER;
    for (int32_t i = 0; i < ATC_FM_OPERATORS; i++) {
        const atc_contour_line line = atc_contour_at(&note->envelopes[i], clock->now);
        const bool silent = line.value <= ATC_FM_FLOOR_DB && line.slope <= 0;
        const float gain = silent ? 0 : atc_exp2f((float)line.value * ATC_OCTAVES_PER_DB);
        set_envelope(note, i, gain, line.slope == 0 ? 1 : atc_exp2f((float)line.slope * per_step));
        *loudness += note->group->carriers[note->lane] >> i & 1U ? gain * note->levels[i] : 0;
        end = atc_min64(end, line.end);
    }
    return end;
}

static void set_line(atc_fm_line *line, int32_t lane, float from, float to, float per_step) {
    line->start[lane] = from;
    line->slope[lane] = (to - from) * per_step;
}

static void set_lane(atc_fm_note *note, const atc_fm_pose *from, const atc_fm_pose *to,
                     double steps) {
    atc_fm_group *group = note->group;
    const int32_t lane = note->lane;
    const double per_step = 1 / steps;
    for (int32_t i = 0; i < ATC_FM_OPERATORS; i++) {
        atc_fm_operator_lanes *lanes = &group->operators[i];
        note->speeds[i] = from->speeds[i];
        note->chirps[i] = (to->speeds[i] - from->speeds[i]) * per_step / 2;
        lanes->phase[lane] = (float)note->phases[i];
        lanes->speed.start[lane] = (float)note->speeds[i];
        lanes->speed.slope[lane] = (float)note->chirps[i];
        set_line(&lanes->level, lane, from->levels[i], to->levels[i], (float)per_step);
    }
    set_line(&group->feedback, lane, from->feedback, to->feedback, (float)per_step);
    set_line(&group->left, lane, from->left, to->left, (float)per_step);
    set_line(&group->right, lane, from->right, to->right, (float)per_step);
    group->age[lane] = 0;
    if (from->feedback != 0 || to->feedback != 0) {
        group->feeding |= 1U << lane;
    } else {
        group->feeding &= ~(1U << lane);
        group->last[lane] = group->older[lane] = 0;
    }
}

static bool lfo_is_calm(const atc_fm_note *note) {
    const float *controls = note->controls;
    return controls[ATC_FM_VIBRATO] == 0 &&
           (controls[ATC_FM_AM_DEPTH] + controls[ATC_FM_PM_DEPTH] == 0 ||
            (note->strike.voice->lfo.wave == ATC_FM_LFO_SINE &&
             controls[ATC_FM_LFO_RATE] <= CALM_LFO_HERTZ));
}

void atc_fm_note_update(atc_fm_note *note, const atc_fm_clock *clock, int64_t limit,
                        int64_t calm_limit) {
    const int64_t now = clock->now;
    catch_up(note, clock);
    float loudness = 0;
    const atc_contour_line pitch = atc_contour_at(&note->pitch_envelope, now);
    const int64_t corner = atc_min64(set_envelopes(note, clock, &loudness), pitch.end);
    const int64_t ramp_end = follow_ramps(note, now);
    drop_ended_ramps(note, now);
    const bool calm = note->moving == 0 && pitch.slope == 0 && lfo_is_calm(note);
    const int64_t until = atc_min64(atc_min64(corner, ramp_end), calm ? calm_limit : limit);
    // A held note stays even when silent, as new envelopes could revive it.
    const bool held = note->pooled.state == ATC_POOL_HELD && !note->strike.one_shot;
    if ((loudness == 0 && !held) || note->controls[ATC_FM_FADE] <= 0) {
        note->pooled.finished = true;
        return;
    }

    atc_fm_pose from = note->last_pose;
    if (note->jumps) {
        find_pose(note, clock, now, pitch.value, note->lfo_phase, &from);
    }
    const double frames = (double)(until - now);
    const double first_rate = note->controls[ATC_FM_LFO_RATE];
    (void)follow_ramps(note, until);
    note->lfo_speed = (first_rate + note->controls[ATC_FM_LFO_RATE]) / 2 * clock->frame_seconds;
    find_pose(note, clock, until, pitch.value + frames * pitch.slope,
              note->lfo_phase + frames * note->lfo_speed, &note->last_pose);
    set_lane(note, &from, &note->last_pose, frames * (1 << note->strike.tier));
    note->until = until;
    note->jumps = until == pitch.end;
    note->pooled.level = loudness * (from.left + from.right);
}
