// Asks each bundle what it holds, in a process of its own, and caches the answers by path.
#include "plugin/bundles.h"
#include "plugin/internal.h"

#include "audiowrite/atomic_file.h"
#include "base/util.h"

#include <errno.h>
#include <json-c/json.h>
#include <stdio.h>
#include <stdlib.h>
#include <strings.h>
#include <sys/stat.h>
#include <unistd.h>

static bool cache_path(char path[static PATH_MAX]) {
    const char *cache = getenv("XDG_CACHE_HOME");
    const char *home = getenv("HOME");
    if (cache != NULL && cache[0] == '/') {
        return snprintf(path, PATH_MAX, "%s/attacca/plugins.json", cache) < PATH_MAX;
    }
    return home != NULL &&
           snprintf(path, PATH_MAX, "%s/.cache/attacca/plugins.json", home) < PATH_MAX;
}

// One that is absent or damaged is empty.
static json_object *read_cache(void) {
    char path[PATH_MAX];
    json_object *cache =
        cache_path(path) && access(path, R_OK) == 0 ? json_object_from_file(path) : NULL;
    if (json_object_is_type(cache, json_type_object)) {
        return cache;
    }
    json_object_put(cache);
    return json_object_new_object();
}

static void forget_removed(json_object *cache) {
    for (struct lh_entry *entry = json_object_get_object(cache)->head, *next = NULL; entry != NULL;
         entry = next) {
        next = entry->next;
        if (access(entry->k, F_OK) != 0) {
            json_object_object_del(cache, entry->k);
        }
    }
}

// A cache that cannot be written costs only time, so nothing is said.
static void write_cache(const atc_plugins *plugins, json_object *cache) {
    char path[PATH_MAX];
    if (!cache_path(path)) {
        return;
    }
    for (char *slash = strchr(path + 1, '/'); slash != NULL; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        (void)mkdir(path, 0700);
        *slash = '/';
    }
    forget_removed(cache);
    size_t size = 0;
    const char *text = json_object_to_json_string_length(
        cache, JSON_C_TO_STRING_PRETTY | JSON_C_TO_STRING_NOSLASHESCAPE, &size);
    atc_host quiet = plugins->host;
    quiet.report = NULL;
    if (text != NULL) {
        (void)atc_atomic_file_save(&quiet, path, text, size);
    }
}

// An entry with no stamp is tried again next time: installing a library may be all that it needs.
// A crash or a hang is remembered, since trying again would be slow.
static json_object *scan_bundle(const atc_plugins_options *options, const atc_bundle *bundle) {
    char reason[ATC_PLUGIN_REASON];
    atc_child child;
    if (!atc_child_start(&child, options, -1)) {
        (void)snprintf(reason, sizeof reason, "could not be given a process: %s", strerror(errno));
        return atc_wire_message("error", reason);
    }
    json_object *request = atc_wire_message("do", "scan");
    atc_wire_put_text(request, "format", bundle->format);
    atc_wire_put_text(request, "path", bundle->path);
    const atc_child_reply reply = atc_child_call(&child, request, options->scan_seconds, NULL);
    atc_child_stop(&child);
    json_object *entry = reply.message;
    if (!json_object_is_type(entry, json_type_object)) {
        json_object_put(entry);
        if (options->hurried != NULL && options->hurried()) {
            return atc_wire_message("error", "was interrupted");
        }
        (void)snprintf(reason, sizeof reason, "did not answer within %g seconds",
                       options->scan_seconds);
        entry = atc_wire_message("error", reply.timed_out ? reason : "crashed while it loaded");
    } else if (atc_wire_text(entry, "error")[0] != '\0') {
        return entry;
    }
    atc_wire_put_text(entry, "stamp", bundle->stamp);
    return entry;
}

// A damaged entry would otherwise hide its plugins until the bundle changed.
static bool is_current(const json_object *entry, const atc_bundle *bundle) {
    bool whole = atc_wire_text(entry, "error")[0] != '\0' ||
                 json_object_is_type(json_object_object_get(entry, "plugins"), json_type_array);
    for (int32_t i = 0; i < atc_wire_count(entry, "plugins"); i++) {
        static const char *const fields[] = {"classId", "name", "vendor", "version", "kind"};
        for (size_t j = 0; j < ATC_COUNT(fields); j++) {
            whole &= json_object_is_type(
                json_object_object_get(atc_wire_item(entry, "plugins", i), fields[j]),
                json_type_string);
        }
    }
    return whole && bundle->stamp[0] != '\0' &&
           strcmp(atc_wire_text(entry, "stamp"), bundle->stamp) == 0;
}

typedef struct listing {
    atc_arena *arena;
    atc_plugin_info *plugins;
    atc_plugin_problem *problems;
    int32_t count, problem_count;
    bool out_of_memory;
} listing;

static const char *copy(listing *self, const char *text) {
    const char *kept = atc_arena_copy_text(self->arena, text);
    self->out_of_memory |= kept == NULL;
    return kept != NULL ? kept : "";
}

static void add_plugin(listing *self, const atc_bundle *bundle, const json_object *json) {
    const char *class_id = atc_wire_text(json, "classId");
    for (int32_t i = 0; i < self->count; i++) {
        if (strcmp(self->plugins[i].format, bundle->format) == 0 &&
            strcmp(self->plugins[i].class_id, class_id) == 0) {
            return;
        }
    }
    self->plugins[self->count++] = (atc_plugin_info){
        .format = bundle->format,
        .class_id = copy(self, class_id),
        .name = copy(self, atc_wire_text(json, "name")),
        .vendor = copy(self, atc_wire_text(json, "vendor")),
        .version = copy(self, atc_wire_text(json, "version")),
        .path = copy(self, bundle->path),
        .instrument = strcmp(atc_wire_text(json, "kind"), "instrument") == 0,
    };
}

static int by_name(const void *first, const void *second) {
    const atc_plugin_info *a = first;
    const atc_plugin_info *b = second;
    int order = strcasecmp(a->name, b->name);
    order = order != 0 ? order : strcmp(b->format, a->format);
    return order != 0 ? order : strcmp(a->class_id, b->class_id);
}

static atc_status make_list(atc_arena *arena, const atc_bundle *bundles, const json_object *cache,
                            atc_plugin_list *list) {
    size_t most = 0;
    for (const atc_bundle *bundle = bundles; bundle != NULL; bundle = bundle->next) {
        most += 1 + (size_t)atc_wire_count(json_object_object_get(cache, bundle->path), "plugins");
    }
    listing self = {.arena = arena,
                    .plugins = atc_arena_allocate(arena, most, sizeof(atc_plugin_info)),
                    .problems = atc_arena_allocate(arena, most, sizeof(atc_plugin_problem))};
    if (self.plugins == NULL || self.problems == NULL) {
        return ATC_OUT_OF_MEMORY;
    }
    for (const atc_bundle *bundle = bundles; bundle != NULL; bundle = bundle->next) {
        const json_object *entry = json_object_object_get(cache, bundle->path);
        const char *error = atc_wire_text(entry, "error");
        if (error[0] != '\0') {
            self.problems[self.problem_count++] =
                (atc_plugin_problem){copy(&self, bundle->path), copy(&self, error)};
        }
        for (int32_t i = 0; i < atc_wire_count(entry, "plugins"); i++) {
            add_plugin(&self, bundle, atc_wire_item(entry, "plugins", i));
        }
    }
    qsort(self.plugins, (size_t)self.count, sizeof *self.plugins, by_name);
    *list = (atc_plugin_list){self.plugins, self.problems, self.count, self.problem_count, 0};
    return self.out_of_memory ? ATC_OUT_OF_MEMORY : ATC_OK;
}

atc_status atc_plugins_scan(atc_plugins *plugins, bool use_cache, atc_plugin_list *list) {
    atc_arena scratch = {.host = &plugins->host};
    atc_bundle *bundles = NULL;
    json_object *cache = read_cache();
    atc_status status =
        cache != NULL ? atc_bundles_find(plugins->options.standard_folders, &scratch, &bundles)
                      : ATC_OUT_OF_MEMORY;
    int32_t scanned = 0;
    for (const atc_bundle *bundle = bundles; bundle != NULL; bundle = bundle->next) {
        if (!use_cache || !is_current(json_object_object_get(cache, bundle->path), bundle)) {
            (void)json_object_object_add(cache, bundle->path,
                                         scan_bundle(&plugins->options, bundle));
            scanned++;
        }
    }
    if (scanned > 0) {
        write_cache(plugins, cache);
    }
    if (status == ATC_OK) {
        status = make_list(&plugins->arena, bundles, cache, list);
        list->scanned = scanned;
    }
    json_object_put(cache);
    atc_arena_free(&scratch);
    return status;
}
