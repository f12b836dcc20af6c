// One bar of sixteen steps, and how it gets into a transport.
#ifndef DRUM_MACHINE_PATTERN_H
#define DRUM_MACHINE_PATTERN_H

#include "kit.h"

#define STEPS 16
#define STEP_TICKS (ATC_PPQ / 4)

typedef struct pattern {
    char rows[DRUM_COUNT][STEPS + 1]; // '.' is a rest, 'x' a hit and 'X' an accent
    double bpm;
    double swing; // the first sixteenth's share of each pair, in percent
} pattern;

// A transport that loops the pattern, and is about to play. Null on failure.
atc_transport *pattern_start(const pattern *self);

// Call these after a change, at any time: the audio thread never waits for them.
atc_status pattern_send_steps(const pattern *self, atc_transport *transport);
atc_status pattern_send_feel(const pattern *self, atc_transport *transport);

#endif
