// The system-exclusive messages of General MIDI, GS and XG that change what channels remember.
#ifndef ATC_SYNTH_SYSEX_H
#define ATC_SYNTH_SYSEX_H

#include "synth/channels.h"

// Whether the message's data is a system reset, and if so to which standard.
bool atc_sysex_is_reset(const atc_message *message, atc_midi_standard *standard);

// Master volume and tuning, scale tuning, and drum parts. Anything else is ignored.
void atc_sysex_apply(atc_midi_channels *channels, const atc_message *message);

#endif
