// Finds the files that an SFZ file names, most of which were named on Windows.
#ifndef ATC_SFZ_PATHS_H
#define ATC_SFZ_PATHS_H

#include "base/memory.h"

#define ATC_SFZ_MAX_PATH 1024

// From the document's folder. Where no file has that name, it gives one that differs only in the
// case of ASCII letters. The path is in the arena.
atc_status atc_sfz_find_file(atc_arena *arena, const char *document, const char *written,
                             const char **path);

#endif
