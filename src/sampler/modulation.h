// Works out a region's values for one note, as its channel stands.
#ifndef ATC_SAMPLER_MODULATION_H
#define ATC_SAMPLER_MODULATION_H

#include "dsp/ramp.h"
#include "sampler/region.h"
#include "synth/channels.h"

// What a note keeps from its note-on.
typedef struct atc_mod_note {
    float key, velocity; // after the region has forced them
    int32_t struck_key;
    bool soft, odd;
    float held_seconds;
    uint64_t random;
} atc_mod_note;

// The outputs of the modulations that move gradually.
typedef struct atc_mod_smoothings {
    atc_ramp ramps[ATC_REGION_SMOOTHINGS];
    int64_t until; // when the last of them comes to rest
} atc_mod_smoothings;

typedef struct atc_mod_moment {
    const atc_mod_note *note;
    const atc_midi_channel *channel;
    atc_mod_smoothings *smoothings;
    int64_t now;
    float smoothing_rate; // frames in a second of smoothing: 0 as a note starts
} atc_mod_moment;

// Applies a list to ATC_VALUE_COUNT values.
void atc_modulate(float *values, atc_modulation_list list, const atc_mod_moment *moment);

#endif
