// Measures one side (0 or 1) of interleaved stereo at 48 kHz. Times are in seconds.
#ifndef ATC_TESTS_SAMPLER_LISTENING_H
#define ATC_TESTS_SAMPLER_LISTENING_H

#include "support/testing.h"

#define LISTENING_RATE 48000

static inline size_t frame_at(double seconds) {
    return (size_t)(seconds * LISTENING_RATE + 0.5);
}

// These two are in decibels, with 0 for a sine at full scale, and -200 for silence.
double level_db(const float *audio, int32_t side, double from, double length);
double tone_db(const float *audio, int32_t side, double from, double length, double hertz);

// The mean power of noise within 6% of a frequency, in decibels from an arbitrary origin.
double band_db(const float *audio, double from, double length, double hertz);

// Of a simple wave on the left, from its rising zero crossings: cents above `hertz`.
double cents_above(const float *audio, double from, double length, double hertz);

// The largest step from one frame to the next, on the left.
double largest_step(const float *audio, double from, double length);

#endif
