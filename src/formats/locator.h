// Finds the files that a document names: in its own folder, then in each folder above it.
#ifndef ATC_FORMATS_LOCATOR_H
#define ATC_FORMATS_LOCATOR_H

#include "base/memory.h"

// Start from `{.arena = ..., .document = ...}`. Everything that it makes lives in the arena.
typedef struct atc_locator {
    atc_arena *arena;
    const char *document;
    const char **folders; // nearest first; each is empty or ends with a slash
    int32_t folder_count;
} atc_locator;

// Gives the path to open, with forward slashes. For a file that is nowhere, it is the path in the
// document's own folder. Fails only for lack of memory.
atc_status atc_locate(atc_locator *locator, const char *written, const char **path);

#endif
