// The FM synthesizer's envelopes, in decibels or cents: straight lines between a few corners, each
// on a whole frame, and level after the last.
#ifndef ATC_SYNTH_FM_CONTOUR_H
#define ATC_SYNTH_FM_CONTOUR_H

#include "base/util.h"

typedef struct atc_contour {
    int64_t frames[4];
    double values[4], slopes[4];
    int32_t count;
} atc_contour;

// The line that runs on from some frame.
typedef struct atc_contour_line {
    double value, slope;
    int64_t end;
} atc_contour_line;

static inline void atc_contour_begin(atc_contour *contour, int64_t now, double value) {
    *contour = (atc_contour){.frames = {now}, .values = {value}, .count = 1};
}

static inline void atc_contour_add(atc_contour *contour, int64_t frames, double value) {
    const int32_t last = contour->count++ - 1;
    contour->frames[last + 1] = contour->frames[last] + frames;
    contour->values[last + 1] = value;
    contour->slopes[last] = frames == 0 ? 0 : (value - contour->values[last]) / (double)frames;
}

static inline atc_contour_line atc_contour_at(const atc_contour *contour, int64_t now) {
    int32_t at = contour->count - 1;
    int64_t end = ATC_NEVER;
    while (at > 0 && now < contour->frames[at]) {
        end = contour->frames[at--];
    }
    const double slope = contour->slopes[at];
    return (atc_contour_line){contour->values[at] + slope * (double)(now - contour->frames[at]),
                              slope, end};
}

#endif
