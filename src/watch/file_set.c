#include "watch/file_set.h"

#include "base/random.h"

#include <sys/stat.h>

typedef struct atc_watched_file {
    struct atc_watched_file *next;
    const char *path;
    uint64_t stamp;
} atc_watched_file;

// The change time also shows a file that was replaced by an older one.
static uint64_t stamp_of(const char *path) {
    struct stat about;
    if (stat(path, &about) != 0) {
        return 0;
    }
    const uint64_t facts[] = {(uint64_t)about.st_ino, (uint64_t)about.st_size,
                              (uint64_t)about.st_ctim.tv_sec, (uint64_t)about.st_ctim.tv_nsec};
    uint64_t stamp = 1;
    for (size_t i = 0; i < sizeof facts / sizeof *facts; i++) {
        stamp = atc_hash_combine(stamp, facts[i]);
    }
    return stamp;
}

atc_status atc_file_set_add(atc_file_set *set, const char *path) {
    // A load opens one file several times in a row.
    if (set->files != NULL && strcmp(set->files->path, path) == 0) {
        return ATC_OK;
    }
    atc_watched_file *file = atc_arena_allocate(&set->arena, 1, sizeof *file);
    const char *copy = atc_arena_copy_text(&set->arena, path);
    if (file == NULL || copy == NULL) {
        return ATC_OUT_OF_MEMORY;
    }
    *file = (atc_watched_file){set->files, copy, stamp_of(path)};
    set->files = file;
    return ATC_OK;
}

bool atc_file_set_look(atc_file_set *set) {
    bool changed = false;
    for (atc_watched_file *file = set->files; file != NULL; file = file->next) {
        const uint64_t stamp = stamp_of(file->path);
        changed = changed || stamp != file->stamp;
        file->stamp = stamp;
    }
    return changed;
}

void atc_file_set_free(atc_file_set *set) {
    const atc_host *host = set->arena.host;
    atc_arena_free(&set->arena);
    *set = (atc_file_set){.arena = {.host = host}};
}
