#include "formats/locator.h"

#include "base/file.h"
#include "base/util.h"

// A game's file callbacks cannot say where the root is, so a relative path climbs this far.
enum {
    MAX_FOLDERS = 32
};

// Makes slashes forward, and drops "./" and doubled slashes so that one file has one spelling.
// Those of "//server" and "scheme://" stay.
static void tidy(char *path) {
    char *out = path;
    for (char *in = path; *in != '\0'; in++) {
        if (*in == '\\') {
            *in = '/';
        }
    }
    for (const char *in = path; *in != '\0'; in++) {
        const bool after_slash = out > path && out[-1] == '/';
        if ((out == path || after_slash) && in[0] == '.' && in[1] == '/') {
            in += strspn(in + 1, "/");
        } else if (*in != '/' || !after_slash || out - path == 1 || out[-2] == ':') {
            *out++ = *in;
        }
    }
    *out = '\0';
}

static bool is_absolute(const char *path) {
    const char *slash = strchr(path, '/');
    return slash != NULL && (slash == path || slash[-1] == ':');
}

static char *join(atc_arena *arena, const char *head, size_t length, const char *tail) {
    const size_t rest = strlen(tail) + 1;
    char *joined = atc_arena_allocate_raw(arena, length + rest, 1);
    if (joined != NULL) {
        memcpy(joined, head, length);
        memcpy(joined + length, tail, rest);
    }
    return joined;
}

static bool is_separator(char letter) {
#ifdef _WIN32
    return letter == '/' || letter == '\\';
#else
    return letter == '/';
#endif
}

// Where the name that ends at `end` starts.
static size_t name_start(const char *path, size_t end) {
    while (end > 0 && !is_separator(path[end - 1])) {
        end--;
    }
    return end;
}

// Leaves `*above` null at a root.
static atc_status folder_above(atc_arena *arena, const char *folder, const char **above) {
    const size_t length = strlen(folder);
    size_t end = length;
    while (end > 0 && is_separator(folder[end - 1])) {
        end--;
    }
    *above = NULL;
    if (length > 0 && (end == 0 || folder[end - 1] == ':')) {
        return ATC_OK;
    }
    const size_t start = name_start(folder, end);
    const bool dots = end - start <= 2 && strspn(folder + start, ".") == end - start;
    *above = dots ? join(arena, folder, length, "../") : join(arena, folder, start, "");
    return *above == NULL ? ATC_OUT_OF_MEMORY : ATC_OK;
}

static atc_status list_folders(atc_locator *locator) {
    const char *document = locator->document;
    const char *folder = join(locator->arena, document, name_start(document, strlen(document)), "");
    locator->folders = atc_arena_allocate(locator->arena, MAX_FOLDERS, sizeof(const char *));
    if (folder == NULL || locator->folders == NULL) {
        return ATC_OUT_OF_MEMORY;
    }
    while (folder != NULL && locator->folder_count < MAX_FOLDERS) {
        locator->folders[locator->folder_count++] = folder;
        ATC_TRY(folder_above(locator->arena, folder, &folder));
    }
    return ATC_OK;
}

static atc_status probe(atc_arena *arena, const char *folder, const char *relative) {
    atc_arena work = {.host = arena->host};
    const char *path = join(&work, folder, strlen(folder), relative);
    atc_file file = {0};
    const atc_status status =
        path == NULL ? ATC_OUT_OF_MEMORY : atc_file_open(arena->host, path, &file);
    atc_file_close(&file);
    atc_arena_free(&work);
    return status;
}

atc_status atc_locate(atc_locator *locator, const char *written, const char **path) {
    char *relative = atc_arena_copy_text(locator->arena, written);
    if (relative == NULL) {
        return ATC_OUT_OF_MEMORY;
    }
    tidy(relative);
    if (is_absolute(relative)) {
        *path = relative;
        return ATC_OK;
    }
    if (locator->folder_count == 0) {
        ATC_TRY(list_folders(locator));
    }
    const char *folder = locator->folders[0];
    for (int32_t i = 0; i < locator->folder_count; i++) {
        const atc_status status = probe(locator->arena, locator->folders[i], relative);
        if (status == ATC_OUT_OF_MEMORY) {
            return status;
        }
        if (status == ATC_OK) {
            folder = locator->folders[i];
            break;
        }
    }
    *path = join(locator->arena, folder, strlen(folder), relative);
    return *path == NULL ? ATC_OUT_OF_MEMORY : ATC_OK;
}
