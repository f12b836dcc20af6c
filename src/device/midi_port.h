// MIDI output ports, of every system that RtMidi reaches.
#ifndef ATC_DEVICE_MIDI_PORT_H
#define ATC_DEVICE_MIDI_PORT_H

#include "attacca/instrument.h"
#include "base/report.h"

typedef void atc_port_visitor(void *context, int32_t number, const char *name);

// Numbers them from 1, and returns how many there are.
int32_t atc_midi_port_list(atc_port_visitor *visit, void *context);

// A port as an instrument on the wall clock: rendering sends each message at its time, writes
// silence, and takes as long as the frames last. So give it a thread of its own. Destroying it
// lifts the pedals and ends all notes on every channel.
//
// `wanted` is a port's whole name, its number, or a part of a name that only one port has.
atc_status atc_midi_port_open(const char *wanted, int32_t sample_rate, atc_reporter *reporter,
                              atc_instrument **port);

#endif
