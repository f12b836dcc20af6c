#include "sfz/paths.h"

#include "base/file.h"
#include "base/util.h"
#include "formats/locator.h"

#include <dirent.h>
#include <strings.h>
#include <sys/stat.h>

// `name` is the last part of `path`. Of several spellings the first in byte order wins, so that
// the order of a listing does not matter.
static bool respell_name(char *path, char *name) {
    struct stat status;
    if (stat(path, &status) == 0) {
        return true;
    }
    const char first = *name;
    *name = '\0';
    DIR *folder = opendir(name == path ? "." : path);
    *name = first;
    if (folder == NULL) {
        return false;
    }
    bool found = false;
    for (const struct dirent *entry = readdir(folder); entry != NULL; entry = readdir(folder)) {
        if (strcasecmp(entry->d_name, name) == 0 && (!found || strcmp(entry->d_name, name) < 0)) {
            memcpy(name, entry->d_name, strlen(name) + 1);
            found = true;
        }
    }
    (void)closedir(folder);
    return found;
}

static bool respell(char *path) {
    bool found = true;
    for (char *name = path + strspn(path, "/"); found && *name != '\0'; name += strspn(name, "/")) {
        char *end = name + strcspn(name, "/");
        const char separator = *end;
        *end = '\0';
        found = respell_name(path, name);
        *end = separator;
        name = end;
    }
    return found;
}

atc_status atc_sfz_find_file(atc_arena *arena, const char *document, const char *written,
                             const char **path) {
    char *folder = atc_arena_copy_text(arena, document);
    if (folder == NULL) {
        return ATC_OUT_OF_MEMORY;
    }
    const char *slash = strrchr(folder, '/');
    folder[slash == NULL ? 0 : slash + 1 - folder] = '\0';
    const char *folders[] = {folder};
    atc_locator locator = {
        .arena = arena, .document = document, .folders = folders, .folder_count = 1};
    ATC_TRY(atc_locate(&locator, written, path));
    atc_file file = {0};
    const atc_status status = atc_file_open(arena->host, *path, &file);
    atc_file_close(&file);
    if (status != ATC_NOT_FOUND) {
        return status == ATC_OUT_OF_MEMORY ? status : ATC_OK;
    }
    char *respelled = atc_arena_copy_text(arena, *path);
    if (respelled == NULL) {
        return ATC_OUT_OF_MEMORY;
    }
    *path = respell(respelled) ? respelled : *path;
    return ATC_OK;
}
