#include "plugin/internal.h"

#include "base/host.h"
#include "plan/spelling.h"

#include <json-c/json.h>
#include <stdarg.h>
#include <stdio.h>
#include <strings.h>

#define LARGEST_DEVICE_FRAMES (ATC_WIRE_FRAMES / 2)

atc_plugins_options atc_plugins_options_defaults(void) {
    return (atc_plugins_options){.program = "/proc/self/exe",
                                 .standard_folders = true,
                                 .device_frames = 1024,
                                 .scan_seconds = 20,
                                 .request_seconds = 60,
                                 .live_seconds = 2,
                                 .offline_seconds = 20};
}

atc_status atc_plugins_create(const atc_plugins_options *given, atc_plugins **plugins) {
    *plugins = NULL;
    const atc_plugins_options options = given != NULL ? *given : atc_plugins_options_defaults();
    atc_host host;
    ATC_TRY(atc_host_resolve(options.host, &host));
    if (options.device_frames < 1 || options.device_frames > LARGEST_DEVICE_FRAMES) {
        return ATC_INVALID_ARGUMENT;
    }
    atc_plugins *self = atc_allocate(&host, 1, sizeof *self);
    if (self == NULL) {
        return ATC_OUT_OF_MEMORY;
    }
    self->host = host;
    self->arena.host = &self->host;
    self->options = options;
    self->options.program = atc_arena_copy_text(&self->arena, options.program);
    (void)pthread_mutex_init(&self->list_lock, NULL);
    (void)pthread_mutex_init(&self->notice_lock, NULL);
    if (self->options.program == NULL) {
        atc_plugins_destroy(self);
        return ATC_OUT_OF_MEMORY;
    }
    *plugins = self;
    return ATC_OK;
}

void atc_plugins_destroy(atc_plugins *plugins) {
    if (plugins != NULL) {
        const atc_host host = plugins->host;
        (void)pthread_mutex_destroy(&plugins->list_lock);
        (void)pthread_mutex_destroy(&plugins->notice_lock);
        atc_arena_free(&plugins->arena);
        atc_release(&host, plugins);
    }
}

atc_status atc_plugins_list(atc_plugins *plugins, atc_plugin_scan scan, atc_plugin_list *list) {
    atc_status status = ATC_OK;
    (void)pthread_mutex_lock(&plugins->list_lock);
    if (scan != ATC_SCAN_ONCE || !plugins->listed) {
        atc_plugin_list found = {0};
        status = atc_plugins_scan(plugins, scan != ATC_SCAN_ALL, &found);
        if (status == ATC_OK) {
            plugins->list = found;
            plugins->listed = true;
        }
    }
    *list = plugins->list;
    (void)pthread_mutex_unlock(&plugins->list_lock);
    return status;
}

// A VST3's id is hexadecimal, in either case.
static bool has_id(const atc_plugin_info *info, const char *class_id) {
    return strcmp(info->format, "vst3") == 0 ? strcasecmp(info->class_id, class_id) == 0
                                             : strcmp(info->class_id, class_id) == 0;
}

const atc_plugin_info *atc_plugins_find(atc_plugins *plugins, const char *format,
                                        const char *class_id) {
    atc_plugin_list list = {0};
    if (plugins != NULL) {
        (void)atc_plugins_list(plugins, ATC_SCAN_ONCE, &list);
    }
    for (int32_t i = 0; i < list.count; i++) {
        if (strcasecmp(list.plugins[i].format, format) == 0 && has_id(&list.plugins[i], class_id)) {
            return &list.plugins[i];
        }
    }
    return NULL;
}

const char *atc_plugins_absence(atc_plugins *plugins) {
    atc_plugin_list list = {0};
    if (plugins != NULL) {
        (void)atc_plugins_list(plugins, ATC_SCAN_ONCE, &list);
    }
    return list.problem_count == 0
               ? "is not installed"
               : "is not installed, or is in a bundle that `attacca plugins` warns of";
}

atc_status atc_plugins_find_named(atc_plugins *plugins, const char *name,
                                  const atc_plugin_info **info) {
    *info = NULL;
    atc_plugin_list list;
    ATC_TRY(atc_plugins_list(plugins, ATC_SCAN_ONCE, &list));
    atc_reporter reporter = {.host = &plugins->host};
    const bool prefixed = strncasecmp(name, "vst3:", 5) == 0 || strncasecmp(name, "clap:", 5) == 0;
    const char *wanted = prefixed ? name + 5 : name;
    atc_guess guess = atc_guess_begin(wanted);
    for (int32_t i = 0; i < list.count; i++) {
        const atc_plugin_info *plugin = &list.plugins[i];
        if (prefixed && strncasecmp(name, plugin->format, 4) != 0) {
            continue;
        }
        atc_guess_consider(&guess, plugin->name);
        if (strcasecmp(plugin->name, wanted) != 0 && !has_id(plugin, wanted)) {
            continue;
        }
        if (*info == NULL) {
            *info = plugin;
        } else if (strcmp((*info)->format, plugin->format) == 0) {
            return ATC_FAIL(&reporter, ATC_INVALID_ARGUMENT, "plugin-ambiguous",
                            "give one of those ids instead",
                            "two plugins are called \"%s\": %s by %s, and %s by %s", wanted,
                            (*info)->class_id, (*info)->vendor, plugin->class_id, plugin->vendor);
        }
    }
    if (*info != NULL) {
        return ATC_OK;
    }
    char remedy[256] = "`attacca plugins` lists those that are found";
    if (guess.best != NULL) {
        (void)snprintf(remedy, sizeof remedy, "did you mean \"%s\"?", guess.best);
    }
    return ATC_FAIL(&reporter, ATC_NOT_FOUND, "plugin-missing", remedy,
                    "no plugin called \"%s\" is installed", name);
}

json_object *atc_plugin_info_json(const atc_plugin_info *info) {
    json_object *json = atc_wire_message("format", info->format);
    atc_wire_put_text(json, "classId", info->class_id);
    atc_wire_put_text(json, "name", info->name);
    atc_wire_put_text(json, "vendor", info->vendor);
    atc_wire_put_text(json, "version", info->version);
    atc_wire_put_text(json, "kind", info->instrument ? "instrument" : "effect");
    atc_wire_put_text(json, "path", info->path);
    return json;
}

void atc_plugins_notify(atc_plugins *plugins, const char *id, const char *format, ...) {
    atc_plugin_notice notice = {.id = id};
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(notice.message, sizeof notice.message, format, arguments);
    va_end(arguments);
    (void)pthread_mutex_lock(&plugins->notice_lock);
    if (plugins->notices_written - plugins->notices_taken == ATC_PLUGIN_NOTICES) {
        plugins->notices_taken++;
    }
    plugins->notices[plugins->notices_written++ % ATC_PLUGIN_NOTICES] = notice;
    (void)pthread_mutex_unlock(&plugins->notice_lock);
}

bool atc_plugins_next_notice(atc_plugins *plugins, atc_plugin_notice *notice) {
    (void)pthread_mutex_lock(&plugins->notice_lock);
    const bool any = plugins->notices_taken != plugins->notices_written;
    if (any) {
        *notice = plugins->notices[plugins->notices_taken++ % ATC_PLUGIN_NOTICES];
    }
    (void)pthread_mutex_unlock(&plugins->notice_lock);
    return any;
}
