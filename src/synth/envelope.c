#include "synth/envelope.h"

#include "base/maths.h"

#define RANGE_OCTAVES (ATC_ENVELOPE_RANGE_DB * ATC_OCTAVES_PER_DB)
#define FLOOR 1.5849e-5F // the bottom of the range
#define LOG2_E 1.44269504088896340736
#define LOG10_E 0.43429448190325182765

float atc_convex(float x) {
    return x > 0 ? (float)atc_clamp(1 + atc_log(x) * (LOG10_E * 40 / 96), 0, 1) : 0;
}

static int64_t whole_frames(float frames) {
    return frames >= 0.5F ? (int64_t)((double)frames + 0.5) : 0;
}

static void stay(atc_envelope *envelope, float level, int64_t frames) {
    envelope->curve = ATC_ENVELOPE_LINEAR;
    envelope->from = level;
    envelope->slope = 0;
    envelope->ends = envelope->begins + frames;
}

static void travel(atc_envelope *envelope, float from, float to, float frames,
                   atc_envelope_curve curve) {
    const int64_t length = whole_frames(frames);
    envelope->curve = curve;
    envelope->from = from;
    envelope->slope = length > 0 ? (to - from) / (float)length : 0;
    envelope->ends = envelope->begins + length;
}

static float octaves_of(float level) {
    return level > FLOOR ? (float)(atc_log(level) * LOG2_E) : -RANGE_OCTAVES;
}

static void fall(atc_envelope *envelope, float from, float to, float range_frames,
                 atc_envelope_curve curve) {
    if (curve == ATC_ENVELOPE_EXPONENTIAL) {
        const float high = octaves_of(from);
        const float low = octaves_of(to);
        travel(envelope, high, low, range_frames * (high - low) / RANGE_OCTAVES, curve);
    } else {
        travel(envelope, from, to, range_frames * (from - to), ATC_ENVELOPE_LINEAR);
    }
}

void atc_envelope_next_stage(atc_envelope *envelope) {
    const atc_envelope_shape *shape = &envelope->shape;
    envelope->begins = envelope->ends;
    switch (envelope->stage) {
    case ATC_STAGE_DELAY:
        envelope->stage = ATC_STAGE_ATTACK;
        travel(envelope, shape->start, 1, shape->attack, shape->attack_curve);
        return;
    case ATC_STAGE_ATTACK:
        envelope->stage = ATC_STAGE_HOLD;
        stay(envelope, 1, whole_frames(shape->hold));
        return;
    case ATC_STAGE_HOLD:
        envelope->stage = ATC_STAGE_DECAY;
        fall(envelope, 1, shape->sustain, shape->decay, shape->decay_curve);
        return;
    default:
        break;
    }
    const bool sustains = envelope->stage == ATC_STAGE_DECAY && shape->sustain > FLOOR;
    envelope->stage = sustains ? ATC_STAGE_SUSTAIN : ATC_STAGE_OVER;
    stay(envelope, sustains ? shape->sustain : 0, ATC_NEVER);
}

void atc_envelope_start(atc_envelope *envelope, const atc_envelope_shape *shape, int64_t frame) {
    *envelope = (atc_envelope){.begins = frame, .shape = *shape};
    stay(envelope, 0, whole_frames(shape->delay));
}

// A copy in its release stage, with `from` the level reached.
static atc_envelope begin_release(atc_envelope *envelope, int64_t frame) {
    atc_envelope_seek(envelope, frame);
    atc_envelope released = *envelope;
    released.from = frame < envelope->begins ? 0 : atc_envelope_level(envelope, frame);
    released.stage = ATC_STAGE_RELEASE;
    released.begins = frame;
    return released;
}

static void keep_sooner(atc_envelope *envelope, const atc_envelope *released) {
    if (envelope->stage < ATC_STAGE_RELEASE ||
        (envelope->stage == ATC_STAGE_RELEASE && released->ends < envelope->ends)) {
        *envelope = *released;
    }
}

void atc_envelope_release(atc_envelope *envelope, int64_t frame, float frames,
                          atc_envelope_curve curve) {
    atc_envelope released = begin_release(envelope, frame);
    fall(&released, released.from, 0, frames, curve);
    keep_sooner(envelope, &released);
}

void atc_envelope_fade(atc_envelope *envelope, int64_t frame, float frames) {
    atc_envelope released = begin_release(envelope, frame);
    travel(&released, released.from, 0, released.from > 0 ? frames : 0, ATC_ENVELOPE_LINEAR);
    keep_sooner(envelope, &released);
}
