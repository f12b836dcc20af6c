#include "editor/folders.h"

#include "base/host.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>

bool atc_path_format(char path[static PATH_MAX], const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const int length = vsnprintf(path, PATH_MAX, format, arguments);
    va_end(arguments);
    return length >= 0 && length < PATH_MAX;
}

const char *atc_path_name(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash == NULL ? path : slash + 1;
}

static bool lies_in(const char *const *folders, int32_t count, const char *path) {
    for (int32_t i = 0; i < count; i++) {
        const size_t length = strlen(folders[i]);
        if (strncmp(path, folders[i], length) == 0 &&
            (length == 1 || path[length] == '/' || path[length] == '\0')) {
            return true;
        }
    }
    return false;
}

static bool add(atc_arena *arena, const char **list, int32_t *count, const char *path) {
    char resolved[PATH_MAX];
    if (realpath(path, resolved) == NULL) {
        return false;
    }
    if (lies_in(list, *count, resolved)) {
        return true;
    }
    const char *copy = *count < ATC_MAX_FOLDERS ? atc_arena_copy_text(arena, resolved) : NULL;
    if (copy == NULL) {
        errno = ENOMEM;
        return false;
    }
    list[(*count)++] = copy;
    return true;
}

static void find_banks(atc_folders *folders) {
    static const char *const places[] = {"sounds/sf3", "sounds/sf2", "soundfonts"};
    const char *chosen = getenv("ATTACCA_SOUNDFONT");
    if (chosen != NULL) {
        (void)add(&folders->arena, folders->banks, &folders->bank_count, chosen);
    }
    const char *data = getenv("XDG_DATA_DIRS");
    data = data == NULL || data[0] == '\0' ? "/usr/local/share:/usr/share" : data;
    while (*data != '\0') {
        const size_t length = strcspn(data, ":");
        for (size_t i = 0; i < ATC_COUNT(places); i++) {
            char path[PATH_MAX];
            if (atc_path_format(path, "%.*s/%s", (int)length, data, places[i])) {
                (void)add(&folders->arena, folders->banks, &folders->bank_count, path);
            }
        }
        data += length + (data[length] == ':');
    }
}

void atc_folders_init(atc_folders *folders) {
    *folders = (atc_folders){.arena.host = &folders->system};
    (void)atc_host_resolve(NULL, &folders->system);
    (void)pthread_mutex_init(&folders->lock, NULL);
    find_banks(folders);
}

void atc_folders_free(atc_folders *folders) {
    atc_arena_free(&folders->arena);
    (void)pthread_mutex_destroy(&folders->lock);
}

bool atc_folders_open(atc_folders *folders, const char *path) {
    struct stat about;
    errno = ENOTDIR;
    return stat(path, &about) == 0 && S_ISDIR(about.st_mode) &&
           add(&folders->arena, folders->opened, &folders->opened_count, path);
}

bool atc_folders_hold(const atc_folders *folders, const char *resolved) {
    return lies_in(folders->opened, folders->opened_count, resolved);
}

static atc_status open_file(void *context, const char *path, void **file, uint64_t *bytes) {
    atc_folders *folders = context;
    char resolved[PATH_MAX];
    if (realpath(path, resolved) == NULL) {
        return ATC_NOT_FOUND;
    }
    if (atc_folders_hold(folders, resolved) ||
        lies_in(folders->banks, folders->bank_count, resolved)) {
        return folders->system.open_file(NULL, resolved, file, bytes);
    }
    (void)pthread_mutex_lock(&folders->lock);
    (void)atc_path_format(folders->refused, "%s", path);
    (void)pthread_mutex_unlock(&folders->lock);
    return ATC_NOT_FOUND;
}

atc_host atc_folders_host(atc_folders *folders) {
    atc_host host = folders->system;
    host.file_context = folders;
    host.open_file = open_file;
    host.report = NULL;
    return host;
}

bool atc_folders_take_refused(atc_folders *folders, char path[static PATH_MAX]) {
    (void)pthread_mutex_lock(&folders->lock);
    memcpy(path, folders->refused, PATH_MAX);
    folders->refused[0] = '\0';
    (void)pthread_mutex_unlock(&folders->lock);
    return path[0] != '\0';
}

// Resolves as much of it as exists. What is left must be plain names, and none a broken link.
static bool resolve(const char *path, char resolved[static PATH_MAX]) {
    char head[PATH_MAX];
    char found[PATH_MAX];
    struct stat about;
    (void)atc_path_format(head, "%s", path);
    while (realpath(head[0] == '\0' ? "/" : head, found) == NULL) {
        char *slash = strrchr(head, '/');
        if (slash == NULL || lstat(head, &about) == 0 || strcmp(slash, "/..") == 0) {
            return false;
        }
        *slash = '\0';
    }
    const char *rest = path + strlen(head);
    return atc_path_format(resolved, "%s%s", strcmp(found, "/") == 0 && *rest != '\0' ? "" : found,
                           rest);
}

atc_status atc_folders_resolve(const atc_folders *folders, const char *path, atc_reporter *reporter,
                               char resolved[static PATH_MAX]) {
    char absolute[PATH_MAX];
    const bool fits = path[0] == '/' ? atc_path_format(absolute, "%s", path)
                                     : atc_path_format(absolute, "%s/%s", folders->opened[0], path);
    if (fits && resolve(absolute, resolved) && atc_folders_hold(folders, resolved)) {
        return ATC_OK;
    }
    return ATC_FAIL(reporter, ATC_INVALID_ARGUMENT, "outside-folders",
                    "start the editor with --folder to open another",
                    "\"%s\" lies outside the folders that were opened", path);
}
