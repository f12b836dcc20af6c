// MIDI ports, of every system that RtMidi reaches.
#ifndef ATC_DEVICE_MIDI_PORT_H
#define ATC_DEVICE_MIDI_PORT_H

#include "attacca/instrument.h"
#include "base/report.h"

typedef void atc_port_visitor(void *context, int32_t number, const char *name);

// Numbers the outputs from 1, and returns how many there are.
int32_t atc_midi_port_list(atc_port_visitor *visit, void *context);

// A port as an instrument on the wall clock: rendering sends each message at its time, writes
// silence, and takes as long as the frames last. So give it a thread of its own. Destroying it
// lifts the pedals and ends all notes on every channel.
//
// `wanted` is a port's whole name, its number, or a part of a name that only one port has.
atc_status atc_midi_port_open(const char *wanted, int32_t sample_rate, atc_reporter *reporter,
                              atc_instrument **port);

// ---- Input, for one thread

typedef struct atc_midi_input atc_midi_input;

int32_t atc_midi_input_list(atc_port_visitor *visit, void *context);

// `wanted` is as for an output. Closing accepts null.
atc_status atc_midi_input_open(const char *wanted, atc_reporter *reporter, atc_midi_input **input);
void atc_midi_input_close(atc_midi_input *input);

// Takes the oldest channel message, which came `age` seconds ago. False if there is none.
bool atc_midi_input_next(atc_midi_input *input, atc_message *message, double *age);

#endif
