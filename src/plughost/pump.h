// The audio thread of a plugin's process: it takes blocks off the wire and puts back their sound.
#ifndef ATC_PLUGHOST_PUMP_H
#define ATC_PLUGHOST_PUMP_H

#include "plughost/unit.h"

typedef struct atc_pump atc_pump;

// It runs until the process ends. `lead` is how many frames the program lets it lag.
atc_pump *atc_pump_start(atc_unit *unit, atc_wire *wire, int32_t lead);

// Keeps it out of the plugin.
void atc_pump_hold(atc_pump *pump);
void atc_pump_release(atc_pump *pump);

// Waits until the plugin has processed the unit's edits.
void atc_pump_settle(atc_pump *pump);

// Makes this thread's arithmetic treat tiny numbers as zero, which plugins count on for speed.
void atc_flush_denormals(void);

#endif
