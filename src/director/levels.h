// Layer gains, cutoffs and ducking, as ramps on the music clock.
#ifndef ATC_DIRECTOR_LEVELS_H
#define ATC_DIRECTOR_LEVELS_H

#include "dsp/ramp.h"
#include "plan/plan.h"

// A gain whose next change may be waiting for a quantum.
typedef struct atc_level {
    atc_ramp ramp;
    bool waiting;
    float target;
    atc_quantum quantum;
    int32_t every;
    double fade_beats;
    int64_t at; // ATC_NEVER until it is placed
} atc_level;

typedef struct atc_layer_levels {
    atc_level curves, manual; // the layer's gain is their product
    atc_ramp cutoff_ramp;     // in the natural logarithm of hertz
    float cutoff;             // the ramp's value at the last control tick
} atc_layer_levels;

typedef struct atc_levels {
    atc_layer_levels layers[ATC_MAX_LAYERS];
    bool cutoffs_moving;
    atc_ramp duck;        // on everything but stingers
    int32_t duck_release; // frames, of the stinger that ducked last
} atc_levels;

#endif
