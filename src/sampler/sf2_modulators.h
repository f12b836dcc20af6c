// SoundFont's modulators: the default ones, how zones replace them, and what they become.
#ifndef ATC_SAMPLER_SF2_MODULATORS_H
#define ATC_SAMPLER_SF2_MODULATORS_H

#include "sampler/sf2_file.h"

#define ATC_SF2_MAX_MODULATORS 128 // of a zone, with the global and default ones

typedef struct atc_sf2_modulator {
    uint16_t source, amount_source, transform;
    int32_t destination; // a generator, or ATC_SF2_TO_RECORD plus the record that it feeds
    int32_t amount;
    int32_t record; // its own; -1 for a default
} atc_sf2_modulator;

#define ATC_SF2_TO_RECORD 0x8000

typedef struct atc_sf2_modulators {
    atc_sf2_modulator at[ATC_SF2_MAX_MODULATORS];
    int32_t count;
    bool general_midi; // it began as the defaults
} atc_sf2_modulators;

// Those that every instrument starts with.
void atc_sf2_default_modulators(atc_sf2_modulators *set);

// Lays a zone's records over the set: each replaces its like. False if some found no room.
bool atc_sf2_merge_modulators(atc_sf2_modulators *set, const atc_sf2_table *table, int32_t first,
                              int32_t end);

// Leaves out what the specification says to ignore: unknown sources and destinations, and links
// that lead nowhere or in a circle.
atc_status atc_sf2_compile_modulators(const atc_sf2_modulators *set, atc_arena *arena,
                                      atc_modulation_list *list);

#endif
