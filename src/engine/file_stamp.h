// Tells cheaply whether a file has been saved again.
#ifndef ATC_ENGINE_FILE_STAMP_H
#define ATC_ENGINE_FILE_STAMP_H

#include "attacca/base.h"

#include <sys/stat.h>

typedef struct atc_file_stamp {
    int64_t size, inode, seconds, nanoseconds; // all 0 for a file that is missing
} atc_file_stamp;

static inline atc_file_stamp atc_file_stamp_of(const char *path) {
    struct stat about;
    if (stat(path, &about) != 0) {
        return (atc_file_stamp){0};
    }
    return (atc_file_stamp){about.st_size, (int64_t)about.st_ino, about.st_mtim.tv_sec,
                            about.st_mtim.tv_nsec};
}

static inline bool atc_same_stamp(atc_file_stamp a, atc_file_stamp b) {
    return memcmp(&a, &b, sizeof a) == 0;
}

#endif
