// What decides, beyond key and velocity, whether a region plays and what makes way for it.
#ifndef ATC_SAMPLER_RULES_H
#define ATC_SAMPLER_RULES_H

#include "base/util.h"

// What a condition reads. Keys and controllers are whole numbers, as in MIDI.
typedef enum atc_condition_kind {
    ATC_WHEN_CHANNEL = 0, // from 1
    ATC_WHEN_PROGRAM,
    ATC_WHEN_CONTROLLER, // `index` says which
    ATC_WHEN_BEND,
    ATC_WHEN_CHANNEL_PRESSURE,
    ATC_WHEN_KEY_PRESSURE,
    ATC_WHEN_VELOCITY,
    ATC_WHEN_KEY,
    ATC_WHEN_TEMPO,  // always ATC_ASSUMED_TEMPO
    ATC_WHEN_RANDOM, // one draw for the note, from 0 to 1; `high` is exclusive
    ATC_WHEN_LAST_SWITCH,
    ATC_WHEN_PREVIOUS_KEY,
    ATC_WHEN_KEY_DOWN, // the key is `low`
    ATC_WHEN_KEY_UP,
    ATC_WHEN_MOVED, // starts the region when controller `index` is set within the range
} atc_condition_kind;

#define ATC_ASSUMED_TEMPO 120

typedef struct atc_condition {
    uint16_t kind, index;
    float low, high;
} atc_condition;

// Which of the keys that are down a region's one voice follows.
typedef enum atc_legato {
    ATC_LEGATO_NONE = 0,
    ATC_LEGATO_LAST,
    ATC_LEGATO_HIGH,
    ATC_LEGATO_LOW,
} atc_legato;

typedef struct atc_region_rules {
    int32_t index; // of the region in its bank
    const atc_condition *conditions;
    int32_t condition_count;
    int32_t low_switch, high_switch;  // the keys that ATC_WHEN_LAST_SWITCH watches
    int32_t first_switch;             // what it reads until one is struck, or -1
    int32_t turn, turns;              // its place in a round robin, from 0
    int64_t family;                   // regions that are equal in this share the next three
    int32_t polyphony, key_polyphony; // 0 for no limit
    atc_legato legato;
    bool spares_louder; // notes of its key, whatever `key_polyphony`
    bool plays_when_dead;
    bool takes_previous_velocity;
    bool ignores_sustain, ignores_sostenuto;
} atc_region_rules;

#endif
