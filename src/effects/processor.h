// What is particular to one built-in effect. builtin.c does the rest for all of them: it glides the
// parameters, keeps the musical clock, cleans the input, applies `output` and `mix`, clears faint
// state and watches the tail.
#ifndef ATC_EFFECTS_PROCESSOR_H
#define ATC_EFFECTS_PROCESSOR_H

#include "effects/catalog.h"
#include "effects/effect.h"

#include <math.h>
#include <stddef.h>

#define ATC_SPAN_FRAMES 64

// Anything fainter is silence, which keeps every product far above the subnormals.
#define ATC_FAINT 1e-15

// Long enough for a ringing filter to show itself at any pitch.
#define ATC_RINGING_SECONDS 0.05

typedef struct atc_stereo {
    double side[2];
} atc_stereo;

// Up to ATC_SPAN_FRAMES frames, over which no parameter moves.
typedef struct atc_span {
    atc_stereo *audio;
    const atc_stereo *key; // what a detector hears: the side chain, or else the audio
    int32_t frames;
    double tempo;
    // Frame i is at origin + (elapsed + i) * step quarter notes, wherever blocks begin.
    double origin, step;
    int64_t elapsed;
} atc_span;

// Each effect's struct starts with this.
typedef struct atc_processor {
    // Toggles and choices glide like numbers, so an effect blends between neighbouring settings.
    double values[ATC_EFFECT_MAX_PARAMETERS];
    double targets[ATC_EFFECT_MAX_PARAMETERS];
    double rate;
    bool fresh;            // no frame has been run since the reset
    int32_t latency;       // the effect sets it when it is created
    double hidden_seconds; // the effect sets it: how long sound can stay inside unheard
} atc_processor;

typedef struct atc_algorithm {
    size_t size;
    // A part of the struct that holds only doubles: zeroed by a reset, and each when it is faint.
    size_t state_offset, state_size;
    bool (*create)(atc_processor *processor, atc_arena *arena, atc_cpu cpu); // may be null
    void (*clear)(atc_processor *processor);                    // the rest of a reset; may be null
    void (*update)(atc_processor *processor, uint32_t changed); // a bit for each parameter
    void (*run)(atc_processor *processor, const atc_span *span);
} atc_algorithm;

#define ATC_WITH_STATE(type)                                     \
    .size = sizeof(type), .state_offset = offsetof(type, state), \
    .state_size = sizeof(((type *)NULL)->state)

extern const atc_algorithm atc_eq_algorithm, atc_filter_algorithm, atc_compressor_algorithm,
    atc_limiter_algorithm, atc_gate_algorithm, atc_delay_algorithm, atc_reverb_algorithm,
    atc_chorus_algorithm, atc_flanger_algorithm, atc_phaser_algorithm, atc_tremolo_algorithm,
    atc_saturation_algorithm, atc_distortion_algorithm, atc_bitcrusher_algorithm,
    atc_utility_algorithm;

// Exactly `from` at 0 and `to` at 1.
static inline double atc_blend(double from, double to, double amount) {
    return from * (1 - amount) + to * amount;
}

// Adding and taking away a large enough number leaves nothing of a faint one.
static inline float atc_to_sample(double value) {
    return (float)((value + 0x1p-10) - 0x1p-10);
}

static inline double atc_stereo_peak(atc_stereo frame) {
    const double left = fabs(frame.side[0]);
    const double right = fabs(frame.side[1]);
    return left > right ? left : right;
}

// 0 is mono, and 1 changes nothing.
static inline atc_stereo atc_stereo_widen(atc_stereo frame, double width) {
    const double same = (1 + width) / 2;
    const double other = (1 - width) / 2;
    return (atc_stereo){{frame.side[0] * same + frame.side[1] * other,
                         frame.side[1] * same + frame.side[0] * other}};
}

// A choice on its way from one setting to another.
typedef struct atc_between {
    int32_t lower, upper;
    double amount;
} atc_between;

static inline atc_between atc_choice_between(double value) {
    const int32_t lower = (int32_t)value;
    return (atc_between){lower, value > lower ? lower + 1 : lower, value - lower};
}

#endif
