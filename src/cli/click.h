// A click track, added to audio that is already rendered. It needs no warning of a beat, so each
// click starts on the very frame of an event that came out of the render.
#ifndef ATC_CLI_CLICK_H
#define ATC_CLI_CLICK_H

#include "base/util.h"

#define ATC_CLICKS_PER_SECOND 40 // one lasts 25 ms

typedef struct atc_click {
    int32_t length;
    int64_t mixed_until; // an output frame, like struck_at
    int64_t struck_at;
    bool accented;
    float sounds[2][ATC_MAX_SAMPLE_RATE / ATC_CLICKS_PER_SECOND];
} atc_click;

void atc_click_init(atc_click *click, int32_t sample_rate);

// Adds the click, from where the last call left off up to `until`, to stereo that starts at
// `start`.
void atc_click_mix(atc_click *click, float *out, int64_t start, int64_t until);

// Mix up to `frame` first: the new click replaces the last.
void atc_click_strike(atc_click *click, int64_t frame, bool accented);

#endif
