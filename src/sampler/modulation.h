// Works out a region's values for one note, as its channel stands.
#ifndef ATC_SAMPLER_MODULATION_H
#define ATC_SAMPLER_MODULATION_H

#include "sampler/region.h"
#include "synth/channels.h"

// What a note keeps from its note-on.
typedef struct atc_mod_note {
    float key, velocity; // after the region has forced them
    int32_t struck_key;
    bool soft;
} atc_mod_note;

// Adds the outputs of a list to ATC_VALUE_COUNT values.
void atc_modulate(float *values, atc_modulation_list list, const atc_mod_note *note,
                  const atc_midi_channel *channel);

#endif
