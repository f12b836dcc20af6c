// The FM presets by number, and what stands in for General MIDI's programs and drums.
#ifndef ATC_SYNTH_FM_PRESETS_H
#define ATC_SYNTH_FM_PRESETS_H

#include "attacca/synth.h"

typedef enum atc_fm_preset {
    ATC_PRESET_KEYS = 0,
    ATC_PRESET_ELECTRIC_PIANO,
    ATC_PRESET_BELL,
    ATC_PRESET_VIBES,
    ATC_PRESET_MARIMBA,
    ATC_PRESET_PLUCK,
    ATC_PRESET_HARP,
    ATC_PRESET_BASS,
    ATC_PRESET_SYNTH_BASS,
    ATC_PRESET_BRASS,
    ATC_PRESET_STRINGS,
    ATC_PRESET_PAD,
    ATC_PRESET_FLUTE,
    ATC_PRESET_REED,
    ATC_PRESET_LEAD,
    ATC_PRESET_ORGAN,
    ATC_PRESET_TIMPANI,
    ATC_PRESET_KICK,
    ATC_PRESET_SNARE,
    ATC_PRESET_CLAP,
    ATC_PRESET_TOM,
    ATC_PRESET_CLOSED_HAT,
    ATC_PRESET_OPEN_HAT,
    ATC_PRESET_CRASH,
    ATC_PRESET_RIDE,
    ATC_PRESET_SHAKER,
    ATC_PRESET_BLOCK,
    ATC_PRESET_COWBELL,
    ATC_PRESET_COUNT,
    ATC_PRESET_KIT = ATC_PRESET_COUNT
} atc_fm_preset;

// The number of a preset or of the kit; -1 for another name.
int32_t atc_fm_preset_find(const char *name);

atc_fm_voice atc_fm_preset_at(int32_t preset);

// `program` is 0 to 127.
atc_fm_preset atc_fm_program_preset(int32_t program);

typedef struct atc_fm_drum {
    atc_fm_preset preset;
    float key, gain, pan;
    int32_t choke_group; // drums of one group cut each other off; 0 for none
} atc_fm_drum;

// Null for a key that General MIDI gives no drum.
const atc_fm_drum *atc_fm_drum_at(int32_t key);

#endif
