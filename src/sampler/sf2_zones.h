// The zones of a SoundFont's presets or instruments, each with its global zone folded in.
#ifndef ATC_SAMPLER_SF2_ZONES_H
#define ATC_SAMPLER_SF2_ZONES_H

#include "sampler/sf2_file.h"
#include "sampler/sf2_generators.h"

typedef struct atc_sf2_zone {
    int16_t amounts[ATC_SF2_GENERATORS];
    int32_t target; // an instrument, or a sample without a fault
    atc_modulation_list modulations;
} atc_sf2_zone;

// A preset or an instrument.
typedef struct atc_sf2_group {
    const char *name;
    const atc_sf2_zone *zones;
    int32_t zone_count;
} atc_sf2_group;

// One group for each header of a level but the last. Names and modulations are in the bank's arena,
// and the rest in `scratch`. Bad zones are named and left out. The bank's samples have their names.
atc_status atc_sf2_read_groups(atc_bank *bank, const atc_sf2_level *level, atc_arena *scratch,
                               const atc_sf2_group **groups);

#endif
