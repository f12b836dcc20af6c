// A drum kit of our own, as an atc_instrument.
#ifndef DRUM_MACHINE_KIT_H
#define DRUM_MACHINE_KIT_H

#include <attacca/attacca.h>

#define SAMPLE_RATE 48000
#define DRUM_COUNT 6

typedef struct drum {
    const char *name;
    int key;         // General MIDI's, so that the same pattern suits MIDI out
    int choke_group; // a hit cuts short the others of its group; 0 for none
    // The sound: a falling tone, and noise with its low end taken off.
    double seconds;
    double tone, first_hertz, last_hertz;
    double noise, noise_hertz;
} drum;

extern const drum drums[DRUM_COUNT];

// Null on failure.
atc_instrument *kit_create(void);

#endif
