// The demo's instruments.
#ifndef DEMO_VOICES_H
#define DEMO_VOICES_H

#include <stdint.h>

#define DEMO_RATE 48000

typedef enum demo_voice {
    DEMO_STRINGS,
    DEMO_BASS,
    DEMO_FLUTE,
    DEMO_HORN,
    DEMO_HARP,
    DEMO_BELL,
    DEMO_DRUM, // tuned: a low note is a bass drum, a higher one a tom
    DEMO_SNARE,
    DEMO_SHAKER,
    DEMO_CYMBAL,
} demo_voice;

typedef struct demo_note {
    demo_voice voice;
    double hertz, seconds, level;
    double pan; // -1 to 1
    uint64_t seed;
} demo_note;

// Adds a note and its ringing to the `frames` of stereo at `out`.
void demo_play(const demo_note *note, float *out, int64_t frames);

#endif
