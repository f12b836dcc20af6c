// The demo's notes. demo.mmusic has the same sections, bars and pickups.
#ifndef DEMO_SCORE_H
#define DEMO_SCORE_H

#include "voices.h"

#define DEMO_TEMPO 120
#define DEMO_MOST_PARTS 6

// `notes` are words such as "D4:1.5" (a pitch and its beats), "D3+F3+A3:4" (a chord), "Bb2" (as
// long as the last) and "-:2" (a rest). A "!" accents a word, and "|" is for the eye alone.
typedef struct demo_part {
    demo_voice voice;
    double level, pan;
    double start; // in beats; negative in a pickup
    int repeats;
    const char *notes;
} demo_part;

typedef struct demo_stem {
    const char *name;
    int bars, pickup_beats;
    float hall;
    demo_part parts[DEMO_MOST_PARTS]; // up to the first without notes
} demo_stem;

// Ends with one that has no name.
extern const demo_stem demo_stems[];

#endif
