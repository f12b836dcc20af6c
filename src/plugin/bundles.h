// Finds plugin bundles in folders, without running any.
#ifndef ATC_PLUGIN_BUNDLES_H
#define ATC_PLUGIN_BUNDLES_H

#include "base/memory.h"

#include <limits.h>

typedef struct atc_bundle {
    const char *format, *path;
    char stamp[64]; // the time and size of its library
    struct atc_bundle *next;
} atc_bundle;

// In order of precedence: VST3_PATH or CLAP_PATH, the user's folder, then the system's. All of it
// is in `arena`.
atc_status atc_bundles_find(bool standard_folders, atc_arena *arena, atc_bundle **first);

// The shared library of a bundle, which may be the bundle itself. False if it has none for this
// processor.
bool atc_bundle_library(const char *bundle, char library[static PATH_MAX]);

#endif
