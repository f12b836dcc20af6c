// Making, saving, loading and measuring test signals. Samples are interleaved stereo floats unless
// a function takes a channel count, and returned arrays are for free().
#ifndef ATC_TESTS_AUDIO_H
#define ATC_TESTS_AUDIO_H

#include "support/testing.h"

// Uniform within ±amplitude; the two sides differ.
float *make_noise(int64_t frames, uint64_t seed, double amplitude);

// The same on both sides, rising from 0 on frame 0.
float *make_sine(int64_t frames, int32_t rate, double hertz, double amplitude);

// These write a temporary file and return its path. `format` is libsndfile's.
const char *write_wav(const char *name, const float *samples, int64_t frames, int32_t rate);
const char *write_ogg(const char *name, const float *samples, int64_t frames, int32_t rate);
const char *write_audio_as(const char *name, const float *samples, int64_t frames, int32_t rate,
                           int32_t channels, int format);

// Any mono or stereo file, as libsndfile alone reads it. `rate` may be null.
float *read_audio(const char *path, int64_t *frames, int32_t *rate);

// In bytes, of raw audio.
size_t leading_zeroes(const char *bytes, size_t size);

// Over both sides.
double audio_rms(const float *samples, int64_t frames);
double audio_peak(const float *samples, int64_t frames);

// How far the difference between the two lies below `expected`, in decibels; infinite if equal.
double audio_snr(const float *actual, const float *expected, int64_t frames);

#endif
