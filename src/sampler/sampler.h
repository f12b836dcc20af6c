// A sampler's insides.
#ifndef ATC_SAMPLER_SAMPLER_H
#define ATC_SAMPLER_SAMPLER_H

#include "dsp/chorus.h"
#include "dsp/reverb.h"
#include "sampler/sf2_generators.h"
#include "sampler/voice.h"

// What triggers need to know of a key.
typedef struct atc_sampler_key {
    atc_pool_note note; // its last note-on, or a serial of 0
    float velocity, semitones, pan;
    float pressure; // since that note-on, for the next: the channel forgets it too soon
    int32_t preset; // that the note-on named, or -1
    bool sounded;   // the note-on found audio to play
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
    uint64_t seed, random, missing_notes;
    uint32_t *turns; // how often each region with rules has been offered a note
    bool odd_note;
    atc_sampler_key keys[ATC_MIDI_CHANNELS][ATC_MIDI_NUMBERS];
    atc_sf2_nrpn nrpns[ATC_MIDI_CHANNELS];
} atc_sampler;

// A key going down or up, or a controller that plays regions.
typedef struct atc_strike {
    atc_pool_note note;
    atc_note_extras extras;
    uint64_t triggers; // a bit for each atc_region_trigger that applies
    float velocity, key_pressure, held_seconds;
    int32_t previous_key; // or -1
    float previous_velocity;
    int32_t controller; // that moved, or -1
    bool dead;          // a release whose note has died away
    uint64_t random;
} atc_strike;

static inline atc_sampled_voice *atc_sampler_voice(const atc_sampler *sampler, int32_t index) {
    return (atc_sampled_voice *)sampler->pool.voices[index];
}

// messages.c: applies a message, tidy or not, before the frame `stage.now`.
void atc_sampler_apply(void *context, atc_message message);

// notes.c. Messages are tidy, and the channels have seen them.
void atc_sampler_note_on(atc_sampler *sampler, const atc_message *message);
void atc_sampler_note_off(atc_sampler *sampler, const atc_message *message);
void atc_sampler_sustain(atc_sampler *sampler, int32_t channel, bool down);

void atc_sampler_controller_moved(atc_sampler *sampler, int32_t channel, int32_t controller);

// rules.c, for a region that has rules.

// Also counts the region's turn in its round robin.
bool atc_sampler_rules_allow(atc_sampler *sampler, const atc_region *region,
                             const atc_strike *struck);

// Whether a controller is in a range that starts the region.
bool atc_sampler_controller_holds(const atc_sampler *sampler, const atc_region *region,
                                  int32_t channel);

// polyphony.c

// Ends what must end for a region with rules to start. False if a slur has taken its place.
bool atc_sampler_make_room(atc_sampler *sampler, const atc_region *region,
                           const atc_strike *struck);

// Hands the legato voices of a key that has come up to one that is still down.
void atc_sampler_slur_back(atc_sampler *sampler, int32_t channel, int32_t key);

// mixing.c: writes interleaved stereo, and moves the clock on.
void atc_sampler_mix(void *context, float *out, int64_t frames);

#endif
