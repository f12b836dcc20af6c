// An insert: a built-in effect or a plugin. Whatever its kind, bypass works the same way, and is
// done here. Only creating and destroying allocate; one thread at a time makes the other calls.
#ifndef ATC_EFFECTS_EFFECT_H
#define ATC_EFFECTS_EFFECT_H

#include "base/memory.h"

#include <stdbool.h>

typedef struct atc_effect_setup {
    const atc_host *host; // resolved; outlives the effect
    atc_cpu cpu;          // resolved
    int32_t sample_rate;
    int32_t max_frames; // the longest block that a kind is handed; longer ones are split
    bool offline;
} atc_effect_setup;

// The music at the first frame of a block. The tempo holds for the whole block, so end blocks where
// it changes and where the position jumps. Positions are in quarter notes.
typedef struct atc_effect_context {
    double tempo; // quarter notes a minute
    double position, bar_start;
    double loop_start, loop_end;
    double seconds; // of the position, by the tempo map
    int32_t bar;    // that begins at bar_start, from 0
    int32_t numerator, denominator;
    bool playing, looping;
    const float *side_chain[2]; // left and right, or both null
} atc_effect_context;

typedef struct atc_effect atc_effect;

// What a kind of effect implements. Its struct starts with an atc_effect.
typedef struct atc_effect_kind {
    void (*process)(atc_effect *effect, const atc_effect_context *context, float *left,
                    float *right, int32_t frames);
    void (*set)(atc_effect *effect, uint32_t parameter, double value);
    void (*reset)(atc_effect *effect);
    bool (*is_sounding)(const atc_effect *effect);
    const char *(*failure)(const atc_effect *effect); // may be null, if it cannot fail
    void (*destroy)(atc_effect *effect);              // frees the struct too
} atc_effect_kind;

struct atc_effect {
    const atc_effect_kind *kind;
    atc_effect_setup setup;
    int32_t latency; // in frames; the same for life, bypassed or not
    struct atc_bypass *bypass;
};

// For a kind's constructor. After a failure there is nothing here to free.
atc_status atc_effect_init(atc_effect *effect, const atc_effect_kind *kind,
                           const atc_effect_setup *setup, int32_t latency);

// Accepts null.
void atc_effect_destroy(atc_effect *effect);

// In place, for any number of frames.
void atc_effect_process(atc_effect *effect, const atc_effect_context *context, float *left,
                        float *right, int32_t frames);

// `parameter` is an index into a built-in effect's table, or a plugin's own id. This and bypass
// take effect at once before the first frame after creation or a reset, and otherwise glide.
void atc_effect_set(atc_effect *effect, uint32_t parameter, double value);

// Fades over 10 ms, and keeps the latency. Once bypassed, the effect is reset and no longer run.
void atc_effect_set_bypass(atc_effect *effect, bool bypassed);

// Forgets all sound, and keeps the parameters.
void atc_effect_reset(atc_effect *effect);

// Whether more would come out if only silence went in.
bool atc_effect_is_sounding(const atc_effect *effect);

// Why it cannot play, as a sentence for the user; null while it can.
const char *atc_effect_failure(const atc_effect *effect);

// The context some frames later, or earlier if `frames` is negative. The side chain is as it was.
atc_effect_context atc_effect_context_after(const atc_effect_context *context, int32_t frames,
                                            int32_t sample_rate);

// Whether `next` is just the context `frames` later, give or take rounding to frames.
bool atc_effect_context_continues(const atc_effect_context *context, int32_t frames,
                                  const atc_effect_context *next, int32_t sample_rate);

#endif
