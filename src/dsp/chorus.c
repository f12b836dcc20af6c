#include "dsp/chorus.h"

#include "base/util.h"

#include <math.h>

// Anything smaller is stored as silence, which ends feedback before it reaches the subnormals.
#define QUIET 1e-9F

struct atc_chorus {
    float *lines[2];
    uint32_t mask, place;
    uint32_t phase, phase_step, side_phase; // a whole turn is 2^32
    int32_t sample_rate;
    float middle, swing; // of the delay, in frames
    float feedback;
    uint32_t ringing; // frames until both lines hold only silence
};

static void configure(atc_chorus *chorus, atc_chorus_settings settings) {
    const double rate = chorus->sample_rate;
    const double most = ATC_CHORUS_MAX_SECONDS * rate;
    const double delay = atc_clamp(settings.delay_seconds * rate, 1.01, most);
    const double depth = atc_clamp(settings.depth_seconds * rate, 0, most - delay);
    chorus->middle = (float)(delay + depth / 2);
    chorus->swing = (float)(depth / 2);
    chorus->feedback = (float)atc_clamp(settings.feedback, -0.95, 0.95);
    chorus->phase_step = (uint32_t)(atc_clamp(settings.hertz / rate, 0, 0.25) * 0x1p32);
    chorus->side_phase = (uint32_t)(atc_clamp(settings.width, 0, 1) * 0x1p30);
}

atc_chorus *atc_chorus_create(atc_arena *arena, int32_t sample_rate, atc_chorus_settings settings) {
    uint32_t length = 1;
    while ((float)length < ATC_CHORUS_MAX_SECONDS * (float)sample_rate + 4) {
        length *= 2;
    }
    atc_chorus *chorus = atc_arena_allocate(arena, 1, sizeof *chorus);
    float *lines = atc_arena_allocate(arena, 2 * (size_t)length, sizeof *lines);
    if (chorus == NULL || lines == NULL) {
        return NULL;
    }
    *chorus = (atc_chorus){
        .lines = {lines, lines + length}, .mask = length - 1, .sample_rate = sample_rate};
    configure(chorus, settings);
    return chorus;
}

bool atc_chorus_is_sounding(const atc_chorus *chorus) {
    return chorus->ringing > 0;
}

// A triangle with its corners rounded, which is within 2% of a sine.
static float sweep(uint32_t phase) {
    const float triangle = fabsf((float)(int32_t)(phase >> 8U) * 0x1p-22F - 2) - 1;
    return triangle * (1.5F - 0.5F * triangle * triangle);
}

// Returns how many frames there are up to the last that it stored as more than silence.
static int32_t add_side(const atc_chorus *chorus, float *restrict line, uint32_t phase,
                        const float *input, float *out, int32_t frames) {
    const atc_chorus fixed = *chorus;
    int32_t last_sound = 0;
    for (int32_t i = 0; i < frames; i++) {
        const uint32_t place = fixed.place + (uint32_t)i;
        const float delay = fixed.middle + fixed.swing * sweep(phase);
        const int32_t whole = (int32_t)delay;
        const float newer = line[(place - (uint32_t)whole) & fixed.mask];
        const float older = line[(place - (uint32_t)whole - 1) & fixed.mask];
        const float wet = newer + (older - newer) * (delay - (float)whole);
        const float stored = input[i] + fixed.feedback * wet;
        const bool heard = fabsf(stored) > QUIET;
        line[place & fixed.mask] = heard ? stored : 0;
        last_sound = heard ? i + 1 : last_sound;
        out[i] += wet;
        phase += fixed.phase_step;
    }
    return last_sound;
}

static bool is_silent(const float *input, int32_t frames) {
    int32_t sounds = 0;
    for (int32_t i = 0; i < frames; i++) {
        sounds += fabsf(input[i]) > QUIET;
    }
    return sounds == 0;
}

void atc_chorus_add(atc_chorus *chorus, const float *in_left, const float *in_right, float *left,
                    float *right, int32_t frames) {
    if (chorus->ringing > 0 || !is_silent(in_left, frames) || !is_silent(in_right, frames)) {
        const uint32_t right_phase = chorus->phase + chorus->side_phase;
        const int32_t last_sound =
            atc_max32(add_side(chorus, chorus->lines[0], chorus->phase, in_left, left, frames),
                      add_side(chorus, chorus->lines[1], right_phase, in_right, right, frames));
        const int64_t until =
            last_sound > 0 ? (int64_t)last_sound + chorus->mask + 1 : chorus->ringing;
        chorus->ringing = (uint32_t)atc_max64(until - frames, 0);
    }
    chorus->place += (uint32_t)frames;
    chorus->phase += (uint32_t)frames * chorus->phase_step;
}
