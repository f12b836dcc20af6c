// What messages do to a note.
#include "synth/fm_note.h"

#include "base/maths.h"

#include <math.h>

#define MAX_FALL_SECONDS 100.0
#define DB_PER_NEPER 8.68588963806503655

// For each algorithm and operator, a bit for each operator that modulates it.
static const uint8_t modulators[8][ATC_FM_OPERATORS] = {{0, 1, 2, 4}, {0, 0, 3, 4}, {0, 0, 2, 5},
                                                        {0, 1, 0, 6}, {0, 1, 0, 4}, {0, 1, 1, 1},
                                                        {0, 1, 0, 0}, {0, 0, 0, 0}};

uint32_t atc_fm_modulators(const atc_fm_voice *voice, int32_t which) {
    return modulators[voice->algorithm][which];
}

uint32_t atc_fm_carriers(const atc_fm_voice *voice) {
    const uint8_t *row = modulators[voice->algorithm];
    return 0xFU & ~(uint32_t)(row[1] | row[2] | row[3]);
}

static void find_shapes(atc_fm_group *group) {
    uint32_t shapes = 0;
    for (int32_t lane = 0; lane < ATC_FM_LANES; lane++) {
        shapes |= 1U << (uint32_t)group->operators[0].wave[lane];
    }
    group->shapes = shapes & ~(1U << ATC_FM_SINE);
}

// Feedback goes on being worked out in it, for as long as another lane has some.
void atc_fm_lane_clear(atc_fm_group *group, int32_t lane) {
    atc_fm_operator_lanes *first = &group->operators[0];
    first->wave[lane] = ATC_FM_SINE;
    first->speed.start[lane] = first->speed.slope[lane] = 0;
    group->envelope[lane] = group->last[lane] = group->older[lane] = 0;
    group->used &= ~(1U << lane);
    group->feeding &= ~(1U << lane);
    find_shapes(group);
}

static void wire_lane(const atc_fm_note *note, double step_seconds) {
    const atc_fm_voice *voice = note->strike.voice;
    const int32_t lane = note->lane;
    for (int32_t i = 0; i < ATC_FM_OPERATORS; i++) {
        const atc_fm_operator *op = &voice->operators[i];
        atc_fm_operator_lanes *lanes = &note->group->operators[i];
        lanes->modulators[lane] = atc_fm_modulators(voice, i);
        lanes->wave[lane] = (float)op->wave;
        lanes->noise[lane] = ATC_FM_NOISE_SEED;
        lanes->noise_clock[lane] = 0;
        lanes->noise_speed[lane] =
            op->wave == ATC_FM_NOISE ? (uint64_t)(op->noise_rate * step_seconds * 0x1p32) : 0;
    }
    note->group->carriers[lane] = atc_fm_carriers(voice);
    note->group->used |= 1U << lane;
    find_shapes(note->group);
}

static void interrupt(atc_fm_note *note, const atc_fm_clock *clock) {
    note->until = clock->now;
    note->jumps = true;
}

void atc_fm_note_set(atc_fm_note *note, const atc_fm_clock *clock, int32_t control, atc_ramp ramp) {
    note->ramps[control] = ramp;
    note->moving |= 1U << control;
    interrupt(note, clock);
}

void atc_fm_note_move(atc_fm_note *note, const atc_fm_clock *clock, int32_t control, double target,
                      double seconds) {
    atc_ramp ramp = note->ramps[control];
    atc_ramp_retarget(&ramp, clock->now, (float)target, atc_fm_frames(clock, seconds));
    atc_fm_note_set(note, clock, control, ramp);
}

static void hold(atc_fm_note *note, const atc_fm_clock *clock, int32_t control, double value) {
    atc_fm_note_set(note, clock, control, atc_ramp_holding((float)value));
}

// A NaN counts as the lower limit.
static double within(double value, double low, double high) {
    return value > low ? fmin(value, high) : low;
}

static void release_operator(atc_fm_note *note, const atc_fm_clock *clock, int32_t which) {
    atc_contour *contour = &note->envelopes[which];
    atc_contour_begin(contour, clock->now, atc_contour_at(contour, clock->now).value);
    atc_contour_add(contour, atc_fm_frames(clock, note->release_seconds[which]), ATC_FM_FLOOR_DB);
}

double atc_fm_time_scale(const atc_fm_operator *op, double key) {
    const double halvings = op->rate_key_scale * (key - 60) / 12;
    return halvings == 0 ? 1 : atc_pow(2, -halvings);
}

// `peak` is where the attack ends and the decay begins.
static void attack_operator(atc_fm_note *note, const atc_fm_clock *clock, int32_t which,
                            const atc_fm_envelope *envelope, double peak) {
    const double scale = atc_fm_time_scale(&note->strike.voice->operators[which], note->strike.key);
    note->release_seconds[which] = within(envelope->release * scale, 0, ATC_FM_MAX_SECONDS);
    if (note->pooled.state >= ATC_POOL_RELEASED && !note->strike.one_shot) {
        release_operator(note, clock, which);
        return;
    }
    const double sustain = DB_PER_NEPER * atc_log(within(envelope->sustain, 1e-5, 1));
    const double level = fmax(sustain, ATC_FM_FLOOR_DB);
    atc_contour *contour = &note->envelopes[which];
    atc_contour_begin(contour, clock->now, atc_contour_at(contour, clock->now).value);
    atc_contour_add(contour,
                    atc_fm_frames(clock, within(envelope->attack * scale, 0, ATC_FM_MAX_SECONDS)),
                    peak);
    atc_contour_add(contour,
                    atc_fm_frames(clock, within(envelope->decay * scale, 0, ATC_FM_MAX_SECONDS)),
                    level);
    if (envelope->sustain_fall > 0) {
        const double whole = within(envelope->sustain_fall * scale, 0, MAX_FALL_SECONDS);
        atc_contour_add(contour, atc_fm_frames(clock, whole * (1 - level / ATC_FM_FLOOR_DB)),
                        ATC_FM_FLOOR_DB);
    }
}

double atc_fm_peak_level(const atc_fm_operator *op, const atc_fm_strike *strike) {
    const double octaves = (strike->key - op->breakpoint) / 12;
    const double lost_db = (octaves < 0 ? -octaves * op->left_db : octaves * op->right_db) +
                           op->velocity_sensitivity * (1 - strike->velocity);
    return op->level * atc_exp(-lost_db / DB_PER_NEPER);
}

static void start_operator(atc_fm_note *note, const atc_fm_clock *clock, int32_t which,
                           double step_seconds) {
    const atc_fm_operator *op = &note->strike.voice->operators[which];
    note->levels[which] = (float)atc_fm_peak_level(op, &note->strike);
    note->speeds_per_hertz[which] = atc_pow(2, op->detune / 1200) * step_seconds;
    hold(note, clock, ATC_FM_LEVELS + which, 1);
    hold(note, clock, ATC_FM_RATIOS + which, op->ratio);
    hold(note, clock, ATC_FM_FIXED_HERTZ + which, op->frequency);
    hold(note, clock, ATC_FM_SHARES + which, op->frequency == 0);
    atc_contour_begin(&note->envelopes[which], clock->now, ATC_FM_FLOOR_DB);
    attack_operator(note, clock, which, &op->envelope, 0);
}

void atc_fm_note_start(atc_fm_note *note, const atc_fm_clock *clock, const atc_fm_strike *strike,
                       atc_fm_group *group, int32_t lane) {
    const atc_fm_voice *voice = strike->voice;
    const double step_seconds = clock->frame_seconds / (1 << strike->tier);
    note->strike = *strike;
    note->group = group;
    note->lane = lane;
    note->since = clock->now;
    note->pan_left = note->pan_right = 1;
    note->pooled.level = (float)strike->velocity;
    wire_lane(note, step_seconds);
    for (int32_t i = 0; i < ATC_FM_OPERATORS; i++) {
        start_operator(note, clock, i, step_seconds);
    }
    hold(note, clock, ATC_FM_EXPRESSION, 1);
    hold(note, clock, ATC_FM_GAIN, 1);
    hold(note, clock, ATC_FM_FADE, 1);
    hold(note, clock, ATC_FM_MODULATION, 1);
    hold(note, clock, ATC_FM_PAN, strike->pan);
    hold(note, clock, ATC_FM_FEEDBACK, voice->feedback);
    hold(note, clock, ATC_FM_LFO_RATE, voice->lfo.rate);
    hold(note, clock, ATC_FM_AM_DEPTH, voice->lfo.am_depth);
    hold(note, clock, ATC_FM_PM_DEPTH, voice->lfo.pm_depth);
    const double seconds = voice->lfo.global ? (double)clock->now * clock->frame_seconds : 0;
    note->lfo_phase = voice->lfo.phase + seconds * voice->lfo.rate;

    const atc_fm_pitch_envelope *pitch = &voice->pitch_envelope;
    atc_contour_begin(&note->pitch_envelope, clock->now, pitch->initial);
    atc_contour_add(&note->pitch_envelope, atc_fm_frames(clock, pitch->attack), pitch->peak);
    atc_contour_add(&note->pitch_envelope, atc_fm_frames(clock, pitch->decay), pitch->sustain);
}

void atc_fm_note_release(atc_fm_note *note, const atc_fm_clock *clock) {
    for (int32_t i = 0; i < ATC_FM_OPERATORS; i++) {
        release_operator(note, clock, i);
    }
    const atc_fm_pitch_envelope *pitch = &note->strike.voice->pitch_envelope;
    atc_contour *contour = &note->pitch_envelope;
    atc_contour_begin(contour, clock->now, atc_contour_at(contour, clock->now).value);
    atc_contour_add(contour, atc_fm_frames(clock, pitch->release), pitch->final);
    interrupt(note, clock);
}

// The whole of the present frequency becomes fixed, and gives way to the new one.
static void move_frequency(atc_fm_note *note, const atc_fm_clock *clock, int32_t which,
                           double hertz, double seconds) {
    const double present = atc_ramp_value(&note->ramps[ATC_FM_FIXED_HERTZ + which], clock->now) +
                           note->strike.hertz *
                               atc_ramp_value(&note->ramps[ATC_FM_RATIOS + which], clock->now) *
                               atc_ramp_value(&note->ramps[ATC_FM_SHARES + which], clock->now);
    const bool fixed = hertz > 0;
    hold(note, clock, ATC_FM_FIXED_HERTZ + which, present);
    hold(note, clock, ATC_FM_SHARES + which, 0);
    atc_fm_note_move(note, clock, ATC_FM_FIXED_HERTZ + which, fixed ? within(hertz, 1, 20000) : 0,
                     seconds);
    atc_fm_note_move(note, clock, ATC_FM_SHARES + which, !fixed, seconds);
}

static void control_operator(atc_fm_note *note, const atc_fm_clock *clock, int32_t which,
                             const atc_note_control *control, double ramp) {
    if (control->changes & ATC_NOTE_FREQUENCIES) {
        move_frequency(note, clock, which, control->frequencies[which], ramp);
    }
    if (control->changes & ATC_NOTE_LEVELS) {
        atc_fm_note_move(note, clock, ATC_FM_LEVELS + which, within(control->levels[which], 0, 2),
                         ramp);
    }
    if (control->changes & ATC_NOTE_RATIOS) {
        atc_fm_note_move(note, clock, ATC_FM_RATIOS + which,
                         within(control->ratios[which], 0.125, 32), ramp);
    }
    if (control->changes & ATC_NOTE_ENVELOPES) {
        // With no attack it decays from where it is, and does not leap to full level first.
        const atc_fm_envelope *envelope = &control->envelopes[which];
        const double present = atc_contour_at(&note->envelopes[which], clock->now).value;
        attack_operator(note, clock, which, envelope, envelope->attack > 0 ? 0 : present);
        interrupt(note, clock);
    }
}

void atc_fm_note_control(atc_fm_note *note, const atc_fm_clock *clock,
                         const atc_note_control *control) {
    // In the order of the bits in `changes`, which is also that of the controls.
    const double targets[ATC_FM_LEVELS] = {
        within(control->pitch, -48, 48),   within(control->expression, 0, 1),
        within(control->gain, 0, 1),       within(control->pan, -1, 1),
        within(control->modulation, 0, 2), within(control->feedback, 0, 7),
        within(control->lfo_rate, 0, 20),  within(control->am_depth, 0, 1),
        within(control->pm_depth, 0, 1200)};
    const double glide = within(control->glide, 0, ATC_FM_MAX_SECONDS);
    const double ramp = within(control->ramp, 0, ATC_FM_MAX_SECONDS);
    for (int32_t i = 0; i < ATC_FM_LEVELS; i++) {
        if ((control->changes >> i) & 1U) {
            atc_fm_note_move(note, clock, i, targets[i], i == ATC_FM_PITCH ? glide : ramp);
        }
    }
    for (int32_t i = 0; i < ATC_FM_OPERATORS; i++) {
        control_operator(note, clock, i, control, ramp);
    }
}
