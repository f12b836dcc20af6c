// An instrument's messages on their way to a plugin. A plugin knows no "release all", and one that
// has restarted knows nothing, so the keys and controllers are remembered here.
#ifndef ATC_PLUGIN_KEYBOARD_H
#define ATC_PLUGIN_KEYBOARD_H

#include "plugin/feed.h"

typedef struct atc_keyboard_channel {
    uint8_t held[128]; // how many notes of each key
    float controllers[120], bend;
    bool moved[120], used;
    int32_t program; // from 1; 0 until one is chosen
} atc_keyboard_channel;

// Start from zeros.
typedef struct atc_keyboard {
    atc_keyboard_channel channels[ATC_MIDI_CHANNELS];
    int32_t held;
} atc_keyboard;

void atc_keyboard_send(atc_keyboard *keyboard, atc_feed *feed, const atc_message *message,
                       int32_t offset);

// Forgets the keys, and sends every program and controller again.
void atc_keyboard_restart(atc_keyboard *keyboard, atc_feed *feed);

#endif
