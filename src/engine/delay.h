// Holds pairs of values back by a fixed number of frames, to line up with something latent.
#ifndef ATC_ENGINE_DELAY_H
#define ATC_ENGINE_DELAY_H

#include "base/memory.h"

typedef struct atc_delay {
    float *values;
    int32_t count, at;
} atc_delay;

static inline atc_status atc_delay_init(atc_delay *delay, atc_arena *arena, int32_t frames) {
    *delay =
        (atc_delay){atc_arena_allocate(arena, (size_t)frames, sizeof(float[2])), 2 * frames, 0};
    return delay->values != NULL ? ATC_OK : ATC_OUT_OF_MEMORY;
}

// In place.
static inline void atc_delay_run(atc_delay *delay, float *pairs, int32_t frames) {
    for (int32_t i = 0; delay->count > 0 && i < 2 * frames; i++) {
        const float oldest = delay->values[delay->at];
        delay->values[delay->at] = pairs[i];
        pairs[i] = oldest;
        delay->at = delay->at + 1 == delay->count ? 0 : delay->at + 1;
    }
}

// Carries on from another, if that is as long.
static inline void atc_delay_adopt(atc_delay *delay, const atc_delay *before) {
    if (delay->count > 0 && delay->count == before->count) {
        memcpy(delay->values, before->values, (size_t)delay->count * sizeof(float));
        delay->at = before->at;
    }
}

static inline bool atc_delay_is_sounding(const atc_delay *delay) {
    for (int32_t i = 0; i < delay->count; i++) {
        if (delay->values[i] != 0) {
            return true;
        }
    }
    return false;
}

#endif
