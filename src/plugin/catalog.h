// The VST3 and CLAP plugins of this computer. Any thread but the audio thread may call these.
#ifndef ATC_PLUGIN_CATALOG_H
#define ATC_PLUGIN_CATALOG_H

#include "attacca/base.h"

typedef struct atc_plugins atc_plugins;

// Texts are UTF-8 and never null. They, and the struct, last as long as the catalog.
typedef struct atc_plugin_info {
    const char *format; // "vst3" or "clap"
    const char *class_id, *name, *vendor, *version;
    const char *path; // of its bundle; a song never holds this
    bool instrument;  // or else an effect
} atc_plugin_info;

typedef struct atc_plugin_problem {
    const char *path, *reason; // a bundle that could not be scanned
} atc_plugin_problem;

typedef struct atc_plugin_list {
    const atc_plugin_info *plugins; // by name, VST3 first; of two with one id, the first found
    const atc_plugin_problem *problems;
    int32_t count, problem_count;
    int32_t scanned; // bundles that the cache did not know
} atc_plugin_list;

typedef struct atc_plugins_options {
    const atc_host *host;  // copied; may be null
    const char *program;   // `attacca`, which hosts each plugin; by default the running program
    bool standard_folders; // besides those in VST3_PATH and CLAP_PATH
    int32_t device_frames; // live: the most that the sound device asks for at once
    // How long a plugin may take over a scan, over loading or another request, and over a block.
    double scan_seconds, request_seconds, live_seconds, offline_seconds;
    // May be null. Once it is true, as after Ctrl-C, no limit is longer than a second.
    bool (*hurried)(void);
} atc_plugins_options;

atc_plugins_options atc_plugins_options_defaults(void);

// Cheap: nothing is scanned until a plugin is asked for. Null options are the defaults. Destroy the
// plugins before their catalog; null is fine.
atc_status atc_plugins_create(const atc_plugins_options *given, atc_plugins **plugins);
void atc_plugins_destroy(atc_plugins *plugins);

typedef enum atc_plugin_scan {
    ATC_SCAN_ONCE,    // only if this catalog has not yet
    ATC_SCAN_CHANGED, // looks through the folders again, and scans what is new or changed
    ATC_SCAN_ALL,     // ignores the cache
} atc_plugin_scan;

atc_status atc_plugins_list(atc_plugins *plugins, atc_plugin_scan scan, atc_plugin_list *list);

// As a song names it. Null if it is not installed, or if `plugins` is null.
const atc_plugin_info *atc_plugins_find(atc_plugins *plugins, const char *format,
                                        const char *class_id);

// Why a plugin was not found, worded to follow its name.
const char *atc_plugins_absence(atc_plugins *plugins);

// As a user names it: a name in any case or a class id, perhaps after "vst3:" or "clap:". Reports
// one that is unknown or that fits several.
atc_status atc_plugins_find_named(atc_plugins *plugins, const char *name,
                                  const atc_plugin_info **info);

// {"format", "classId", "name", "vendor", "version", "kind", "path"}, for json_object_put.
struct json_object *atc_plugin_info_json(const atc_plugin_info *info);

// What has happened to the live plugins, for the user. The last 32 are kept.
typedef struct atc_plugin_notice {
    const char *id; // static: plugin-failed, plugin-restarted, plugin-stopped or plugin-latency
    char message[512];
} atc_plugin_notice;

bool atc_plugins_next_notice(atc_plugins *plugins, atc_plugin_notice *notice);

#endif
