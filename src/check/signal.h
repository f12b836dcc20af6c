// Measurements of rendered audio, which is interleaved stereo.
#ifndef ATC_CHECK_SIGNAL_H
#define ATC_CHECK_SIGNAL_H

#include "base/util.h"

#include <ebur128.h>
#include <math.h>

// -60 dBFS
#define ATC_SILENCE 0.001F

// The true-peak meter's memory, in frames.
#define ATC_PEAK_HISTORY 32

// Audio around a moment: `samples` points at frame 0, and frames `first` to `end - 1` exist.
typedef struct atc_sound {
    const float *samples;
    int64_t first, end;
    int32_t rate;
} atc_sound;

static inline double atc_decibels(double amplitude) {
    return 20 * log10(amplitude);
}

static inline float atc_frame_peak(const float *frame) {
    const float left = fabsf(frame[0]);
    const float right = fabsf(frame[1]);
    return left > right ? left : right;
}

// The height of the step in the waveform at `edges[index]`, or 0 if it would not be heard as a
// click. The other edges are places where audio is cut too, which must not excuse this one.
double atc_click_at(const atc_sound *sound, const int64_t *edges, int32_t count, int32_t index);

typedef struct atc_silence {
    int64_t start, frames;
    bool abrupt; // the sound before it does not die away
} atc_silence;

// The longest silence that touches the frames `from` to `to`.
atc_silence atc_silence_around(const atc_sound *sound, int64_t from, int64_t to);

typedef struct atc_peak {
    double height; // linear
    int64_t frame;
} atc_peak;

// Raises `peak` to the sound's true peak if that is higher. The first ATC_PEAK_HISTORY frames only
// lead in. `meter` has EBUR128_MODE_TRUE_PEAK.
void atc_raise_peak(ebur128_state *meter, const atc_sound *sound, atc_peak *peak);

// Gated, in LUFS; minus infinity for silence or for less than 400 ms, and NaN without memory.
double atc_loudness(const atc_sound *sound, int64_t from, int64_t to);

#endif
