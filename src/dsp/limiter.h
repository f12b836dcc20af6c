// A stereo look-ahead limiter. No sample that comes out is above the ceiling, and sound that stays
// below it comes out bit for bit, 3 ms late.
#ifndef ATC_DSP_LIMITER_H
#define ATC_DSP_LIMITER_H

#include "base/memory.h"

typedef struct atc_limiter atc_limiter;

typedef struct atc_limiter_settings {
    float ceiling;         // linear, above 0
    float release_seconds; // to recover 63% of the way
} atc_limiter_settings;

// In frames.
int32_t atc_limiter_latency(int32_t sample_rate);

// Lives in the arena; null when memory runs out.
atc_limiter *atc_limiter_create(atc_arena *arena, int32_t sample_rate,
                                atc_limiter_settings settings);

// The rest never allocates. New settings hold for the sound that goes in from now on.
void atc_limiter_set(atc_limiter *limiter, atc_limiter_settings settings);

// In place. `stride` is 1 for separate sides and 2 for interleaved ones. A sample that is not
// finite becomes silence.
void atc_limiter_process(atc_limiter *limiter, float *left, float *right, int32_t stride,
                         int32_t frames);

void atc_limiter_clear(atc_limiter *limiter);

#endif
