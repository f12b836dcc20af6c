// Reads one channel of a sample at any speed, through its loop and past its end.
#ifndef ATC_SAMPLER_PLAYHEAD_H
#define ATC_SAMPLER_PLAYHEAD_H

#include "dsp/rows.h"
#include "sampler/bank.h"

#define ATC_PLAYHEAD_MAX_SPEED 256
#define ATC_PLAYHEAD_SCRATCH (ATC_PLAYHEAD_MAX_SPEED * ATC_ROW_FRAMES + 8) // floats

typedef struct atc_playhead {
    const float *data;
    uint64_t position, step; // frames, in 32.32 fixed point
    int32_t end, loop_start, loop_end;
    int32_t repeats; // that are left of the loop; 0 for no end
    bool looping;    // then the position lies before the loop's end, and the loop is not empty
    bool wrapped;    // so what comes before the loop's start is its end
} atc_playhead;

// `values` are the region's, modulated.
void atc_playhead_start(atc_playhead *head, const atc_region *region, const atc_sample_audio *audio,
                        int32_t channel, const float *values);

// Fills a row's worth at most, and may write up to seven floats more.
void atc_playhead_read(atc_playhead *head, const atc_row_kernels *kernels, float *scratch,
                       float *out, int32_t frames);

static inline int32_t atc_playhead_frame(const atc_playhead *head) {
    return (int32_t)(head->position >> 32U);
}

static inline bool atc_playhead_is_done(const atc_playhead *head) {
    return atc_playhead_frame(head) > head->end;
}

static inline void atc_playhead_set_speed(atc_playhead *head, double speed) {
    head->step = (uint64_t)(int64_t)(atc_clamp(speed, 0x1p-16, ATC_PLAYHEAD_MAX_SPEED) * 0x1p32);
}

#endif
