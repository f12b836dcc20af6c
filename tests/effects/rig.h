// Runs built-in effects on interleaved stereo, and measures what comes out.
#ifndef ATC_TESTS_EFFECTS_RIG_H
#define ATC_TESTS_EFFECTS_RIG_H

#include "base/maths.h"
#include "base/util.h"
#include "effects/builtin.h"
#include "support/audio.h"

#include <math.h>
#include <stdlib.h>

#define RATE 48000

typedef struct rig {
    const atc_effect_type *type;
    atc_effect *effect;
    int32_t rate, block;
    double tempo, start; // `start`: the position of frame 0
    int64_t frame;
    bool stopped;
    const float *side_chain; // mono, from frame 0; may be null
} rig;

atc_effect_setup rig_setup(const atc_host *host, int32_t rate);

// From the effect's id and its parameters, as in "delay time=10 mix=100".
rig rig_open(const char *description, int32_t rate);
void rig_use(const rig *bench, const char *parameters);
void rig_run(rig *bench, float *audio, int32_t frames);
void rig_close(const rig *bench);

// These open, run and close at RATE. The first returns `audio`.
float *run_effect(const char *description, float *audio, int32_t frames);
float *impulse_response(const char *description, int32_t frames);

float *make_silence(int32_t frames);
float *make_level(int32_t frames, float level);

double decibels(double gain);

// The size of one side's Fourier transform at one frequency.
double magnitude_at(const float *side, int32_t frames, double cycles_per_frame);

// From the response to an impulse, in dB.
double response_at(const char *description, int32_t rate, double hertz);

// The first frame of one side's largest sample.
int32_t loudest_frame(const float *side, int32_t frames);

#endif
