// A sampler's insides.
#ifndef ATC_SAMPLER_SAMPLER_H
#define ATC_SAMPLER_SAMPLER_H

#include "dsp/chorus.h"
#include "dsp/reverb.h"
#include "sampler/sf2_generators.h"
#include "sampler/voice.h"

// What triggers need to know of a key.
typedef struct atc_sampler_key {
    float velocity; // of its last note-on
    uint8_t priority;
    bool down;
    bool pedalled; // its release waits for the sustain pedal
} atc_sampler_key;

typedef struct atc_sampler {
    atc_row buses[ATC_ROW_BUSES], rows[ATC_ROW_BATCH];
    atc_arena arena;
    atc_bank *bank;
    const atc_row_kernels *kernels;
    atc_voice_pool pool;
    atc_voice_stage stage;
    bool disturbed;     // a message has come since the last frame
    atc_reverb *reverb; // both null when dry
    atc_chorus *chorus;
    float *scratch;
    uint64_t random, missing_notes;
    atc_sampler_key keys[ATC_MIDI_CHANNELS][ATC_MIDI_NUMBERS];
    atc_sf2_nrpn nrpns[ATC_MIDI_CHANNELS];
} atc_sampler;

// messages.c: applies a message, tidy or not, before the frame `stage.now`.
void atc_sampler_apply(void *context, atc_message message);

// notes.c. Messages are tidy, and the channels have seen them.
void atc_sampler_note_on(atc_sampler *sampler, const atc_message *message);
void atc_sampler_note_off(atc_sampler *sampler, const atc_message *message);
void atc_sampler_sustain(atc_sampler *sampler, int32_t channel, bool down);

// mixing.c: writes interleaved stereo, and moves the clock on.
void atc_sampler_mix(void *context, float *out, int64_t frames);

#endif
