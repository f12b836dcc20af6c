// The folders that the user opened: all that the editor may write, and with the installed sound
// banks all that it may read. Links are followed before a path is judged. Any thread may ask.
#ifndef ATC_EDITOR_FOLDERS_H
#define ATC_EDITOR_FOLDERS_H

#include "base/memory.h"
#include "base/report.h"

#include <limits.h>
#include <pthread.h>

#define ATC_MAX_FOLDERS 16

typedef struct atc_folders {
    atc_host system; // reads anywhere
    atc_arena arena;
    const char *opened[ATC_MAX_FOLDERS];
    const char *banks[ATC_MAX_FOLDERS]; // folders, or a file
    int32_t opened_count, bank_count;
    pthread_mutex_t lock;
    char refused[PATH_MAX];
} atc_folders;

// They must stay where they are until they are freed.
void atc_folders_init(atc_folders *folders);
void atc_folders_free(atc_folders *folders);

// Before any other thread uses them. False, with errno set, if it is no folder.
bool atc_folders_open(atc_folders *folders, const char *path);

// A resolved host to which a file that may not be read is not there. It reports nothing.
atc_host atc_folders_host(atc_folders *folders);

// The last file that such a host refused, which it then forgets. False for none.
bool atc_folders_take_refused(atc_folders *folders, char path[static PATH_MAX]);

// Makes a path absolute, from the first folder, and free of links. It need not exist. Refuses one
// outside the opened folders with "outside-folders".
atc_status atc_folders_resolve(const atc_folders *folders, const char *path, atc_reporter *reporter,
                               char resolved[static PATH_MAX]);

// Whether a path without links is one of the opened folders, or lies in one.
bool atc_folders_hold(const atc_folders *folders, const char *resolved);

// False if the result is too long.
bool atc_path_format(char path[static PATH_MAX], const char *format, ...) ATC_PRINTF(2, 3);

// What follows the last slash.
const char *atc_path_name(const char *path);

#endif
