// The slow oscillator of the modulation effects, and the note lengths that they and the delay use.
#ifndef ATC_EFFECTS_LFO_H
#define ATC_EFFECTS_LFO_H

#include "effects/processor.h"

// In the order of the `shape` choice.
typedef enum atc_lfo_shape {
    ATC_LFO_SINE,
    ATC_LFO_TRIANGLE,
    ATC_LFO_SQUARE,
    ATC_LFO_SAW_UP,
    ATC_LFO_SAW_DOWN,
    ATC_LFO_RANDOM
} atc_lfo_shape;

typedef struct atc_lfo_settings {
    atc_lfo_shape shape;
    bool synced;
    double beats, hertz; // of a cycle, when synced and when not
    double lead;         // in cycles
    double edge_seconds; // what a jump across the whole range is spread over
} atc_lfo_settings;

typedef struct atc_lfo_state {
    double cycles, value;
} atc_lfo_state;

// In quarter notes, from the `division` and `feel` choices.
double atc_division_beats(double division, double feel);

// Writes a value within ±1 for each frame of the span.
void atc_lfo_run(const atc_lfo_settings *settings, atc_lfo_state *state,
                 const atc_processor *processor, const atc_span *span, double *values);

#endif
