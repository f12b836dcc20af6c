// A straight line between two values that then holds. Each frame's value comes from the ramp's own
// start, so it does not depend on how the frames are divided into blocks.
#ifndef ATC_DSP_RAMP_H
#define ATC_DSP_RAMP_H

#include <stdbool.h>
#include <stdint.h>

typedef struct atc_ramp {
    float from, to, step;
    int64_t start, end;
} atc_ramp;

static inline atc_ramp atc_ramp_holding(float value) {
    return (atc_ramp){.from = value, .to = value};
}

static inline bool atc_ramp_moving(const atc_ramp *ramp, int64_t now) {
    return now < ramp->end;
}

static inline float atc_ramp_value(const atc_ramp *ramp, int64_t now) {
    return atc_ramp_moving(ramp, now) ? ramp->from + ramp->step * (float)(now - ramp->start)
                                      : ramp->to;
}

// Heads for `target` from wherever the ramp is now.
static inline void atc_ramp_retarget(atc_ramp *ramp, int64_t now, float target, int32_t frames) {
    const float from = atc_ramp_value(ramp, now);
    *ramp = frames <= 0 || from == target
                ? atc_ramp_holding(target)
                : (atc_ramp){from, target, (target - from) / (float)frames, now, now + frames};
}

#endif
