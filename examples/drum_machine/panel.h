// The grid in the terminal, and its keys.
#ifndef DRUM_MACHINE_PANEL_H
#define DRUM_MACHINE_PANEL_H

#include "pattern.h"

#include <signal.h>

#define LEAST_BPM 30
#define MOST_BPM 300
#define LEAST_SWING 50
#define MOST_SWING 75

// Runs until q is pressed or *interrupted is set. False, at once, without a terminal.
bool panel_run(pattern *steps, atc_transport *transport, int bars,
               const volatile sig_atomic_t *interrupted);

#endif
