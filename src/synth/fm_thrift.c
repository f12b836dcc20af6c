// How much of a note lies above a frequency follows from how fast it grows off the real time axis:
// if it is within M at an imaginary time s, then what lies above f is within M exp(-2 pi f s). A
// sine grows as the hyperbolic sine of its phase's imaginary part, so M can be worked out operator
// by operator.
#include "synth/fm_thrift.h"

#include "base/maths.h"
#include "synth/fm.h"

#include <math.h>

#define FAINT_FOLD 1e-4        // of a carrier at full level
#define NOISY_FOLD 0.02        // under a radian of noise, whose own folding is louder
#define WILD_FEEDBACK 1.4      // radians; above this the loop's sound depends on its rate
#define MOST_NOISE_VALUES 0.25 // in a step
#define MOST_TURNS 0.3         // in a step
#define HUGE_GROWTH 40.0

enum {
    FEEDBACK_ROUNDS = 6
};

typedef struct widest_note {
    const atc_fm_voice *voice;
    double hertz[ATC_FM_OPERATORS], levels[ATC_FM_OPERATORS];
    double feedback; // radians
} widest_note;

static widest_note widest_of(const atc_fm_strike *strike, double cents) {
    const atc_fm_voice *voice = strike->voice;
    const atc_fm_pitch_envelope *pitch = &voice->pitch_envelope;
    cents += voice->lfo.pm_depth +
             fmax(fmax(pitch->initial, pitch->peak), fmax(pitch->sustain, pitch->final));
    widest_note note = {.voice = voice};
    for (int32_t i = 0; i < ATC_FM_OPERATORS; i++) {
        const atc_fm_operator *op = &voice->operators[i];
        note.hertz[i] = (op->frequency > 0 ? op->frequency : op->ratio * strike->hertz) *
                        atc_pow(2, (cents + op->detune) / 1200);
        note.levels[i] = atc_fm_peak_level(op, strike);
    }
    note.feedback =
        voice->feedback == 0 ? 0 : note.levels[0] * ATC_PI * (1 << voice->feedback) / 128;
    return note;
}

static double hyperbolic_sine(double x) {
    const double rising = atc_exp(fmin(x, HUGE_GROWTH));
    return (rising - 1 / rising) / 2;
}

// Whether the bound at one imaginary time shows that little lies above `limit` hertz. `nepers` is
// 2 pi times the product of the two.
static bool is_bounded(const widest_note *note, double limit, double nepers) {
    const atc_fm_voice *voice = note->voice;
    double growths[ATC_FM_OPERATORS] = {0};
    double noises[ATC_FM_OPERATORS] = {0};
    for (int32_t i = 0; i < ATC_FM_OPERATORS; i++) {
        if (voice->operators[i].wave == ATC_FM_NOISE) {
            noises[i] = note->levels[i];
            continue;
        }
        const double own = nepers * note->hertz[i] / limit;
        double phase = own;
        double noise = 0;
        for (int32_t from = 0; from < i; from++) {
            const double index = (atc_fm_modulators(voice, i) >> from & 1U) * voice->index;
            phase += index * growths[from];
            noise = fmin(1, noise + index * noises[from]);
        }
        // The loop is taken for a stack of operators, which measures a little on the safe side.
        for (int32_t round = 0; i == 0 && round < FEEDBACK_ROUNDS; round++) {
            phase = own + note->feedback * hyperbolic_sine(phase);
        }
        growths[i] = note->levels[i] * hyperbolic_sine(phase);
        noises[i] = note->levels[i] * noise;
        if ((atc_fm_carriers(voice) >> i & 1U) != 0 &&
            (note->levels[i] + growths[i]) * atc_exp(-nepers) >
                fmax(FAINT_FOLD, NOISY_FOLD * noises[i])) {
            return false;
        }
    }
    return true;
}

static bool is_clean(const widest_note *note, int32_t sample_rate, int32_t tier) {
    static const double tries[] = {10, 12, 16, 7, 24};
    const double step_rate = (double)sample_rate * (1 << tier);
    for (int32_t i = 0; i < ATC_FM_OPERATORS; i++) {
        const atc_fm_operator *op = &note->voice->operators[i];
        const bool smooth =
            op->wave == ATC_FM_NOISE
                ? op->noise_rate <= MOST_NOISE_VALUES * step_rate
                : op->wave == ATC_FM_SINE && note->hertz[i] <= MOST_TURNS * step_rate;
        if (!smooth && note->levels[i] > 0) {
            return false;
        }
    }
    for (size_t i = 0; note->feedback <= WILD_FEEDBACK && i < ATC_COUNT(tries); i++) {
        // What lies below this folds to where the filters take it out, or not at all.
        if (is_bounded(note, step_rate - sample_rate / 2.0, tries[i])) {
            return true;
        }
    }
    return false;
}

static int32_t lowest_clean_tier(const atc_fm_strike *strike, double cents, int32_t sample_rate,
                                 int32_t highest) {
    const widest_note note = widest_of(strike, cents);
    int32_t tier = 0;
    while (tier < highest && !is_clean(&note, sample_rate, tier)) {
        tier++;
    }
    return tier;
}

atc_status atc_fm_create_thrifty(const atc_fm_options *options, atc_instrument **synth) {
    return atc_fm_make(options, lowest_clean_tier, synth);
}
