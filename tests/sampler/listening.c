#include "sampler/listening.h"

#include "base/maths.h"

#include <math.h>

static double decibels(double power) {
    return 10 * log10(power + 1e-20);
}

// Through a Hann window, so that a part of a cycle does not matter.
static double window(size_t index, size_t frames) {
    const double x = ((double)index + 0.5) / (double)frames;
    return 1 - cos(2 * ATC_PI * x);
}

double level_db(const float *audio, int32_t side, double from, double length) {
    const float *samples = audio + 2 * frame_at(from) + side;
    const size_t frames = frame_at(length);
    double sum = 0;
    for (size_t i = 0; i < frames; i++) {
        sum += window(i, frames) * samples[2 * i] * samples[2 * i];
    }
    return decibels(2 * sum / (double)frames);
}

// By Goertzel's recurrence, with the window's cosine from a recurrence too.
static double tone_power(const float *samples, size_t frames, double hertz) {
    const double turn = 2 * cos(2 * ATC_PI * hertz / LISTENING_RATE);
    const double window_turn = 2 * cos(2 * ATC_PI / (double)frames);
    double state[2] = {0, 0};
    double cosine[2] = {1, window_turn / 2};
    for (size_t i = 0; i < frames; i++) {
        const double next = (1 - cosine[0]) * samples[2 * i] + turn * state[0] - state[1];
        const double next_cosine = window_turn * cosine[0] - cosine[1];
        state[1] = state[0];
        state[0] = next;
        cosine[1] = cosine[0];
        cosine[0] = next_cosine;
    }
    const double power = state[0] * state[0] + state[1] * state[1] - turn * state[0] * state[1];
    return 4 * fabs(power) / ((double)frames * (double)frames);
}

double tone_db(const float *audio, int32_t side, double from, double length, double hertz) {
    return decibels(tone_power(audio + 2 * frame_at(from) + side, frame_at(length), hertz));
}

double band_db(const float *audio, double from, double length, double hertz) {
    double sum = 0;
    for (int32_t i = -6; i <= 6; i++) {
        sum += tone_power(audio + 2 * frame_at(from), frame_at(length), hertz * (1 + 0.01 * i));
    }
    return decibels(sum);
}

double cents_above(const float *audio, double from, double length, double hertz) {
    double first = 0;
    double last = 0;
    int32_t cycles = -1;
    for (size_t i = frame_at(from); i + 1 < frame_at(from + length); i++) {
        const double before = audio[2 * i];
        const double after = audio[2 * i + 2];
        if (before <= 0 && after > 0) {
            last = (double)i + before / (before - after);
            first = ++cycles == 0 ? last : first;
        }
    }
    assert_true(cycles > 0);
    return 1200 * log2(cycles * LISTENING_RATE / (last - first) / hertz);
}

double largest_step(const float *audio, double from, double length) {
    double largest = 0;
    for (size_t i = frame_at(from); i + 1 < frame_at(from + length); i++) {
        largest = fmax(largest, fabs((double)audio[2 * i + 2] - audio[2 * i]));
    }
    return largest;
}
