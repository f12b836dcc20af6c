// Bends a signal through a curve with little aliasing. It works at twice the rate, and there takes
// the curve's mean between one sample and the next. Its filters have linear phase, and make up for
// that mean's loss of treble and its half sample of delay.
#ifndef ATC_EFFECTS_SHAPER_H
#define ATC_EFFECTS_SHAPER_H

#include "effects/processor.h"

#define ATC_SHAPER_LATENCY 47

// Each passes through 0.
typedef enum atc_curve {
    ATC_CURVE_ROUND,    // bends from the start, and never quite reaches ±1
    ATC_CURVE_LOPSIDED, // the same off its centre, for even harmonics
    ATC_CURVE_CUBIC,    // cleaner at first, and flat from ±1.5
    ATC_CURVE_HARD,
    ATC_CURVE_FUZZ, // steep; hard above and round below
    ATC_CURVE_FOLD  // a sine
} atc_curve;

typedef struct atc_shaping {
    atc_curve curves[2];
    double amount; // of the second curve
    double drive, bias;
} atc_shaping;

typedef struct atc_shaper_side {
    // Each holds ATC_SHAPER_LATENCY frames of the past, and then the span.
    float input[ATC_SHAPER_LATENCY + ATC_SPAN_FRAMES];
    float shaped[2][ATC_SHAPER_LATENCY + ATC_SPAN_FRAMES]; // the two samples of each frame
    float last_sample;
} atc_shaper_side;

typedef struct atc_shaper {
    float up[(ATC_SHAPER_LATENCY + 1) / 2], down[ATC_SHAPER_LATENCY]; // halves, from the edge in
    atc_shaper_side sides[2];
} atc_shaper;

void atc_shaper_init(atc_shaper *shaper);
void atc_shaper_clear(atc_shaper *shaper);
void atc_shaper_run(atc_shaper *shaper, const atc_shaping *shaping, const atc_span *span);

// What a steady input comes out as.
double atc_shaping_at(const atc_shaping *shaping, double input);

#endif
