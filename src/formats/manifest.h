// Reads a .mmusic manifest into a definition. It checks the JSON's shape; the compiler checks
// sense.
#ifndef ATC_FORMATS_MANIFEST_H
#define ATC_FORMATS_MANIFEST_H

#include "attacca/definition.h"
#include "base/memory.h"
#include "base/report.h"

#define ATC_MANIFEST_FORMAT 1

typedef struct atc_manifest {
    atc_music_def def; // its stem paths are resolved, ready to open
    int32_t format;
    bool partial; // the format is newer, and something in it was left out
} atc_manifest;

// Everything that it gives lives in `arena`. It reports every failure but ATC_OUT_OF_MEMORY.
atc_status atc_manifest_read(atc_arena *arena, atc_reporter *reporter, const char *path,
                             atc_manifest *manifest);

// The same from a text, as if it were the file at `path`.
atc_status atc_manifest_parse(atc_arena *arena, atc_reporter *reporter, const char *path,
                              const char *text, size_t size, atc_manifest *manifest);

#endif
