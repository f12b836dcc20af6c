#include "plugin/bundles.h"

#include "base/util.h"

#include <dirent.h>
#include <stdio.h>
#include <stdlib.h>
#include <strings.h>
#include <sys/stat.h>
#include <sys/utsname.h>

#define DEEPEST 8

typedef struct place {
    const char *path; // with no links in it, so that a loop of them is seen
    int32_t depth;
    struct place *next;
} place;

typedef struct search {
    atc_arena *arena;
    const char *format;
    place *places, **last_place;
    atc_bundle **last_bundle;
    bool out_of_memory;
} search;

static bool has_extension(const char *name, const char *extension) {
    const char *dot = strrchr(name, '.');
    return dot != NULL && strcasecmp(dot + 1, extension) == 0;
}

static int is_library(const struct dirent *entry) {
    return entry->d_name[0] != '.' && has_extension(entry->d_name, "so");
}

static int is_visible(const struct dirent *entry) {
    return entry->d_name[0] != '.';
}

static bool join(char out[static PATH_MAX], const char *folder, const char *name) {
    return snprintf(out, PATH_MAX, "%s/%s", folder, name) < PATH_MAX;
}

bool atc_bundle_library(const char *bundle, char library[static PATH_MAX]) {
    struct stat facts;
    struct utsname system;
    char folder[PATH_MAX];
    if (stat(bundle, &facts) == 0 && S_ISREG(facts.st_mode)) {
        return snprintf(library, PATH_MAX, "%s", bundle) < PATH_MAX;
    }
    if (uname(&system) != 0 ||
        snprintf(folder, PATH_MAX, "%s/Contents/%s-linux", bundle, system.machine) >= PATH_MAX) {
        return false;
    }
    // It has the bundle's name, unless someone has renamed the bundle.
    const char *slash = strrchr(bundle, '/');
    const char *name = slash != NULL ? slash + 1 : bundle;
    struct dirent **entries = NULL;
    const int count = scandir(folder, &entries, is_library, alphasort);
    bool found = false;
    for (int i = 0; i < count; i++) {
        const char *file = entries[i]->d_name;
        const size_t stem = strlen(file) - strlen("so");
        if (i == 0 || (strncmp(file, name, stem) == 0 && strchr(name + stem, '.') == NULL)) {
            found = join(library, folder, file);
        }
        free(entries[i]);
    }
    free(entries);
    return found;
}

static void add_bundle(search *self, const char *path) {
    atc_bundle *bundle = atc_arena_allocate(self->arena, 1, sizeof *bundle);
    self->out_of_memory |= bundle == NULL;
    if (bundle == NULL) {
        return;
    }
    *bundle = (atc_bundle){.format = self->format, .path = path};
    char library[PATH_MAX];
    struct stat facts;
    if (atc_bundle_library(path, library) && stat(library, &facts) == 0) {
        (void)snprintf(bundle->stamp, sizeof bundle->stamp, "%lld.%09ld %lld",
                       (long long)facts.st_mtim.tv_sec, facts.st_mtim.tv_nsec,
                       (long long)facts.st_size);
    }
    *self->last_bundle = bundle;
    self->last_bundle = &bundle->next;
}

static void consider(search *self, const char *path, int32_t depth) {
    char real[PATH_MAX];
    struct stat facts;
    if (depth > DEEPEST || stat(path, &facts) != 0 || realpath(path, real) == NULL) {
        return;
    }
    const bool bundle =
        has_extension(path, self->format) && depth > 0 &&
        (S_ISREG(facts.st_mode) || (S_ISDIR(facts.st_mode) && strcmp(self->format, "vst3") == 0));
    if (!bundle && !S_ISDIR(facts.st_mode)) {
        return;
    }
    for (const place *seen = self->places; seen != NULL; seen = seen->next) {
        if (strcmp(seen->path, real) == 0) {
            return;
        }
    }
    place *added = atc_arena_allocate(self->arena, 1, sizeof *added);
    const char *copy = atc_arena_copy_text(self->arena, real);
    if (added == NULL || copy == NULL) {
        self->out_of_memory = true;
        return;
    }
    *added = (place){.path = copy, .depth = bundle ? DEEPEST : depth};
    *self->last_place = added;
    self->last_place = &added->next;
    if (bundle) {
        add_bundle(self, copy);
    }
}

static void walk(search *self, const char *root) {
    place **first = self->last_place;
    consider(self, root, 0);
    for (const place *folder = *first; folder != NULL; folder = folder->next) {
        struct dirent **entries = NULL;
        const int count =
            folder->depth < DEEPEST ? scandir(folder->path, &entries, is_visible, alphasort) : 0;
        for (int i = 0; i < count; i++) {
            char path[PATH_MAX];
            if (join(path, folder->path, entries[i]->d_name)) {
                consider(self, path, folder->depth + 1);
            }
            free(entries[i]);
        }
        free(entries);
    }
}

static void find_format(search *self, const char *format, const char *variable, bool standard) {
    static const char *const systems[] = {"/usr/local/lib", "/usr/lib", "/usr/lib64"};
    char root[PATH_MAX];
    self->format = format;
    self->places = NULL;
    self->last_place = &self->places;
    for (const char *list = getenv(variable); list != NULL && list[0] != '\0';) {
        const size_t length = strcspn(list, ":");
        if (snprintf(root, sizeof root, "%.*s", (int)length, list) < PATH_MAX) {
            walk(self, root);
        }
        list += length + (list[length] == ':');
    }
    const char *home = getenv("HOME");
    if (standard && home != NULL &&
        snprintf(root, sizeof root, "%s/.%s", home, format) < PATH_MAX) {
        walk(self, root);
    }
    for (size_t i = 0; standard && i < ATC_COUNT(systems); i++) {
        if (join(root, systems[i], format)) {
            walk(self, root);
        }
    }
}

atc_status atc_bundles_find(bool standard_folders, atc_arena *arena, atc_bundle **first) {
    *first = NULL;
    search self = {.arena = arena, .last_bundle = first};
    find_format(&self, "vst3", "VST3_PATH", standard_folders);
    find_format(&self, "clap", "CLAP_PATH", standard_folders);
    return self.out_of_memory ? ATC_OUT_OF_MEMORY : ATC_OK;
}
