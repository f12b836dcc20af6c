// Three things that can pull a transport along: a sound device, the wall clock and a file.
// Whatever fails here has said why.
#ifndef DRUM_MACHINE_OUTPUTS_H
#define DRUM_MACHINE_OUTPUTS_H

#include "pattern.h"

#define SDL_MAIN_HANDLED
#include <SDL.h>
#include <rtmidi_c.h>

// Give it a transport and zero the rest.
typedef struct output {
    atc_transport *transport;
    atc_instrument *kit;
    SDL_AudioDeviceID speakers;
    RtMidiOutPtr port;
    SDL_Thread *sender;
    SDL_atomic_t closing;
} output;

bool output_to_speakers(output *self);

// To the first port with `name` in its name.
bool output_to_midi(output *self, const char *name);

void output_close(output *self);

// Some bars and their tail, as a 32-bit float WAV file.
bool write_wav(const pattern *steps, int bars, const char *path);

#endif
