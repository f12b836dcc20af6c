// Files that something was made from, and whether any has changed since.
#ifndef ATC_WATCH_FILE_SET_H
#define ATC_WATCH_FILE_SET_H

#include "base/memory.h"

// Start from `{.arena = {.host = host}}`.
typedef struct atc_file_set {
    atc_arena arena;
    struct atc_watched_file *files; // newest first
} atc_file_set;

// Call it before reading the file, which need not exist.
atc_status atc_file_set_add(atc_file_set *set, const char *path);

// Whether any file has changed, come or gone since it was added or last looked at.
bool atc_file_set_look(atc_file_set *set);

// Leaves it empty.
void atc_file_set_free(atc_file_set *set);

#endif
