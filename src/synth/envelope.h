// Delay, attack, hold, decay, sustain and release, as a function of the instrument's clock: its
// level on a frame does not depend on how often it was asked before.
#ifndef ATC_SYNTH_ENVELOPE_H
#define ATC_SYNTH_ENVELOPE_H

#include "base/util.h"
#include "dsp/octaves.h"

// An exponential fall ends this far down.
#define ATC_ENVELOPE_RANGE_DB 96.0F

typedef enum atc_envelope_curve {
    ATC_ENVELOPE_LINEAR = 0,
    ATC_ENVELOPE_EXPONENTIAL, // a fall that is straight in decibels
    ATC_ENVELOPE_CONVEX,      // a rise that is quick at first, as SoundFonts define it
} atc_envelope_curve;

typedef enum atc_envelope_stage {
    ATC_STAGE_DELAY = 0,
    ATC_STAGE_ATTACK,
    ATC_STAGE_HOLD,
    ATC_STAGE_DECAY,
    ATC_STAGE_SUSTAIN,
    ATC_STAGE_RELEASE,
    ATC_STAGE_OVER,
} atc_envelope_stage;

// Times are in frames, below 2^31; levels are linear, from 0 to 1.
typedef struct atc_envelope_shape {
    float delay, attack, hold;
    float decay; // for a fall through the whole range, so a high sustain is reached sooner
    float start, sustain;
    atc_envelope_curve attack_curve, decay_curve;
} atc_envelope_shape;

typedef struct atc_envelope {
    int64_t begins, ends; // this stage
    atc_envelope_stage stage;
    atc_envelope_curve curve;
    float from, slope; // of the level, or of its octaves when exponential
    atc_envelope_shape shape;
} atc_envelope;

void atc_envelope_start(atc_envelope *envelope, const atc_envelope_shape *shape, int64_t frame);

// Falls from its level on `frame`, at a rate that would cover the whole range in `frames`. An
// earlier release that ends sooner stands.
void atc_envelope_release(atc_envelope *envelope, int64_t frame, float frames,
                          atc_envelope_curve curve);

// Falls in a straight line to reach 0 after `frames`, from whatever level.
void atc_envelope_fade(atc_envelope *envelope, int64_t frame, float frames);

void atc_envelope_next_stage(atc_envelope *envelope);

// Moves on to the stage that holds `frame`, which never goes back.
static inline void atc_envelope_seek(atc_envelope *envelope, int64_t frame) {
    while (frame >= envelope->ends) {
        atc_envelope_next_stage(envelope);
    }
}

// SoundFont's curve from (0, 0) to (1, 1): 1 + 40/96 log10(x), and no less than 0.
float atc_convex(float x);

// For a frame from the beginning to the end of the current stage.
static inline float atc_envelope_level(const atc_envelope *envelope, int64_t frame) {
    const float line = envelope->from + envelope->slope * (float)(frame - envelope->begins);
    if (envelope->curve == ATC_ENVELOPE_LINEAR) {
        return line > 0 ? line : 0;
    }
    return envelope->curve == ATC_ENVELOPE_EXPONENTIAL ? atc_exp2f(line) : atc_convex(line);
}

#endif
