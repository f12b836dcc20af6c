// What the files of this folder share.
#ifndef ATC_PLUGIN_INTERNAL_H
#define ATC_PLUGIN_INTERNAL_H

#include "base/report.h"
#include "plugin/child.h"
#include "plugin/keyboard.h"
#include "plugin/plugin.h"

#include <pthread.h>

#define ATC_PLUGIN_NOTICES 32

struct atc_plugins {
    atc_host host;
    atc_plugins_options options;

    pthread_mutex_t list_lock;
    atc_arena arena; // holds every list that there has been
    atc_plugin_list list;
    bool listed;

    pthread_mutex_t notice_lock;
    atc_plugin_notice notices[ATC_PLUGIN_NOTICES];
    uint32_t notices_written, notices_taken;
};

// Fills a new list in the catalog's arena, and brings the cache up to date.
atc_status atc_plugins_scan(atc_plugins *plugins, bool use_cache, atc_plugin_list *list);

void atc_plugins_notify(atc_plugins *plugins, const char *id, const char *format, ...)
    ATC_PRINTF(3, 4);

struct atc_plugin {
    atc_effect effect; // unused in an instrument
    const atc_host *host;
    atc_plugins *plugins;
    const atc_plugin_info *info;
    bool has_window;
    char label[192]; // the plugin "Name" of its owner
    char title[192]; // of its window
    char failures[ATC_FAULTS][320];
    int memory;
    atc_feed feed;

    // The audio thread's.
    atc_keyboard keyboard;
    atc_effect_context context;

    // Under `lock`.
    pthread_mutex_t lock;
    atc_child child;
    char *state;      // the last that is known
    char *song_state; // the last that was given or saved

    // The supervisor, and what others tell or ask it.
    pthread_t supervisor;
    bool supervised;
    _Atomic uint32_t closing, restart_wanted, revision;
    _Atomic uint32_t blocks_seen;
    _Atomic int64_t progress_time;
};

// Starts the process and loads the plugin with its state. Returns the reply, or else null and a
// reason that follows the plugin's name. This and the next three need the lock.
struct json_object *atc_plugin_launch(atc_plugin *plugin, char reason[static ATC_PLUGIN_REASON]);

// Frees the request. Null if the plugin is down or goes down.
struct json_object *atc_plugin_ask(atc_plugin *plugin, struct json_object *request);

// Brings `state` up to date, and says whether it differs.
bool atc_plugin_fetch_state(atc_plugin *plugin);

// Replaces `state` or `song_state` with a copy, unless memory runs out.
bool atc_plugin_keep(const atc_plugin *plugin, char **kept, const char *state);

bool atc_plugin_supervise(atc_plugin *plugin);

// Stops the supervisor and the process.
void atc_plugin_shut_down(atc_plugin *plugin);

#endif
