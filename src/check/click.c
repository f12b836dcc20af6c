// Tells a click from music. Linear prediction carries the waveform across an edit from each side,
// and a click is a step that surprises both sides far more than anything else in them does. A new
// note only bends the waveform, and a snare or a sawtooth is full of such surprises.
#include "check/signal.h"

#include <stdlib.h>

enum {
    ORDER = 16,
    SIDES_PER_SECOND = 40,
    MOST_SIDE_FRAMES = ATC_MAX_SAMPLE_RATE / SIDES_PER_SECOND,
};

static const double faintest_step = 0.01; // -40 dBFS
static const double faintest_step_of_rms = 0.05;
static const double standing_out = 2;   // times the largest other surprise
static const double attack_power = 1.5; // times the power before it, and after it

// One channel on one side of an edit, in order towards it; the last value lies across it.
typedef struct side {
    double values[MOST_SIDE_FRAMES + 1];
    int32_t length; // without that last
    double weights[ORDER + 1];
} side;

static double sample_at(const atc_sound *sound, int32_t channel, int64_t frame) {
    return frame >= sound->first && frame < sound->end ? sound->samples[2 * frame + channel] : 0;
}

// Burg's method, which stays exact on the pure tones that other methods blur.
static void fit(side *signal) {
    double forward[MOST_SIDE_FRAMES];
    double backward[MOST_SIDE_FRAMES];
    memcpy(forward, signal->values, (size_t)signal->length * sizeof *forward);
    memcpy(backward, signal->values, (size_t)signal->length * sizeof *backward);
    double *weights = memset(signal->weights, 0, sizeof signal->weights);
    weights[0] = 1;
    for (int32_t order = 1; order <= ORDER; order++) {
        double cross = 0;
        double power = 1e-12; // stops the fit at the level of rounding
        for (int32_t i = order; i < signal->length; i++) {
            cross += forward[i] * backward[i - order];
            power += forward[i] * forward[i] + backward[i - order] * backward[i - order];
        }
        const double reflection = -2 * cross / power;
        for (int32_t i = order; i < signal->length; i++) {
            const double ahead = forward[i];
            forward[i] += reflection * backward[i - order];
            backward[i - order] += reflection * ahead;
        }
        for (int32_t i = 0; i <= order / 2; i++) {
            const double low = weights[i];
            const double high = weights[order - i];
            weights[i] = low + reflection * high;
            weights[order - i] = high + reflection * low;
        }
    }
}

static double surprise_at(const side *signal, int32_t index) {
    double error = 0;
    for (int32_t i = 0; i <= ORDER; i++) {
        error += signal->weights[i] * signal->values[index - i];
    }
    return error;
}

typedef struct edit {
    const atc_sound *sound;
    const int64_t *edges;
    int32_t count, channel;
    int64_t frame; // the first after it
} edit;

static bool is_near_another(const edit *cut, int64_t frame) {
    for (int32_t i = 0; i < cut->count; i++) {
        if (cut->edges[i] != cut->frame && llabs(cut->edges[i] - frame) <= ORDER + 1) {
            return true;
        }
    }
    return false;
}

// The surprise across the edit for one who comes towards it in `direction`. Raises `usual` to the
// largest on the way.
static double approach(const edit *cut, int32_t direction, double *usual) {
    side signal;
    signal.length = cut->sound->rate / SIDES_PER_SECOND;
    const int64_t across = direction > 0 ? cut->frame : cut->frame - 1;
    const int64_t origin = across - (int64_t)direction * signal.length;
    for (int32_t i = 0; i <= signal.length; i++) {
        signal.values[i] = sample_at(cut->sound, cut->channel, origin + (int64_t)direction * i);
    }
    fit(&signal);
    for (int32_t i = ORDER; i < signal.length; i++) {
        const double surprise = fabs(surprise_at(&signal, i));
        if (surprise > *usual && !is_near_another(cut, origin + (int64_t)direction * i)) {
            *usual = surprise;
        }
    }
    return surprise_at(&signal, signal.length);
}

static double power_of(const edit *cut, int64_t offset, int64_t frames) {
    double sum = 0;
    for (int64_t i = 0; i < frames; i++) {
        const double sample = sample_at(cut->sound, cut->channel, cut->frame + offset + i);
        sum += sample * sample;
    }
    return sum / (double)frames;
}

// A kick drum may well begin with a step. It leaps away from zero, is louder than what came
// before, and soon dies down; sound that is cut off falls towards zero.
static bool is_attack(const edit *cut, double surprise) {
    const double first = sample_at(cut->sound, cut->channel, cut->frame);
    const int64_t span = cut->sound->rate / 50;
    const double power = power_of(cut, 0, span);
    if (fabs(first) <= fabs(first - surprise) ||
        power < attack_power * power_of(cut, -2 * span, 2 * span)) {
        return false;
    }
    for (int64_t i = 1; i < 15; i++) {
        if (power > attack_power * power_of(cut, i * span, span)) {
            return true;
        }
    }
    return false;
}

static double click_in_channel(const edit *cut) {
    double usual = 0;
    const double forward = approach(cut, 1, &usual);
    if (fabs(forward) < faintest_step) {
        return 0;
    }
    const double step = fmin(fabs(forward), fabs(approach(cut, -1, &usual)));
    const int64_t span = cut->sound->rate / SIDES_PER_SECOND;
    const bool heard = step >= faintest_step && step > standing_out * usual &&
                       step > faintest_step_of_rms * sqrt(power_of(cut, -span, 2 * span));
    return heard && !is_attack(cut, forward) ? step : 0;
}

double atc_click_at(const atc_sound *sound, const int64_t *edges, int32_t count, int32_t index) {
    return fmax(click_in_channel(&(edit){sound, edges, count, 0, edges[index]}),
                click_in_channel(&(edit){sound, edges, count, 1, edges[index]}));
}
