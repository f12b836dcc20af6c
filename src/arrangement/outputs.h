// The instruments that an arrangement's layers play on, with the layers' levels.
#ifndef ATC_ARRANGEMENT_OUTPUTS_H
#define ATC_ARRANGEMENT_OUTPUTS_H

#include "arrangement/project.h"
#include "dsp/ramp.h"

#define ATC_OUTPUT_MESSAGES 128
#define ATC_OUTPUT_FRAMES 1024

// An instrument, and its messages for the next frame.
typedef struct atc_output {
    atc_instrument *instrument;
    int32_t scaled_by; // the layer whose level multiplies its audio, or -1
    size_t count;
    atc_message messages[ATC_OUTPUT_MESSAGES];
    atc_note_extras extras[ATC_OUTPUT_MESSAGES];
} atc_output;

typedef struct atc_route {
    atc_output *output;
    uint8_t channel;
    atc_ramp level;
} atc_route;

typedef struct atc_outputs {
    atc_instrument *synth; // the project's own; null if no layer needs it
    atc_output *all[ATC_PROJECT_MAX_LAYERS];
    int32_t count;
    atc_route routes[ATC_PROJECT_MAX_LAYERS];
    float scratch[2 * ATC_OUTPUT_FRAMES];
} atc_outputs;

// The options have our size and a sample rate. Close the outputs even if this fails.
atc_status atc_outputs_open(atc_outputs *outputs, atc_arena *arena, const atc_project *project,
                            const atc_arrangement_options *options);

// Delivers what is waiting.
void atc_outputs_close(atc_outputs *outputs);

// On the layer's channel. Only the project's own synthesizer is told a note's voice.
void atc_outputs_send(atc_outputs *outputs, int32_t layer, atc_message message);
void atc_outputs_send_note(atc_outputs *outputs, int32_t layer, atc_message note_on,
                           atc_note_extras extras);

// Tells a layer's instrument where its level is and, unless time is `frozen`, where it is heading.
void atc_outputs_send_level(atc_outputs *outputs, int32_t layer, int64_t now, bool frozen);

// Up to ATC_OUTPUT_FRAMES.
void atc_outputs_render(atc_outputs *outputs, int64_t now, bool frozen, float *out, size_t frames);

bool atc_outputs_are_sounding(const atc_outputs *outputs, bool with_synth);
atc_instrument_stats atc_outputs_stats(const atc_outputs *outputs);

#endif
