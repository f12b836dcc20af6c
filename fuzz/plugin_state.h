#ifndef ATC_FUZZ_PLUGIN_STATE_H
#define ATC_FUZZ_PLUGIN_STATE_H

#include "fuzz.h"

// Restores a song's bytes into stand-ins for a VST3 and a CLAP plugin.
void fuzz_plugin_state(const uint8_t *data, size_t size);

#endif
