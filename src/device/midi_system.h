// Finds and opens a port among every system that RtMidi reaches.
#ifndef ATC_DEVICE_MIDI_SYSTEM_H
#define ATC_DEVICE_MIDI_SYSTEM_H

#include "device/midi_port.h"

#include <rtmidi_c.h>

typedef enum atc_midi_direction {
    ATC_MIDI_IN,
    ATC_MIDI_OUT,
} atc_midi_direction;

int32_t atc_midi_list(atc_midi_direction direction, atc_port_visitor *visit, void *context);
atc_status atc_midi_open(atc_midi_direction direction, const char *wanted, atc_reporter *reporter,
                         RtMidiPtr *client);

#endif
