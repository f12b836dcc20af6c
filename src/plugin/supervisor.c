// Starts a plugin's process and watches over it from a thread of its own.
#include "plugin/internal.h"

#include "base/thread.h"

#include <errno.h>
#include <json-c/json.h>
#include <stdio.h>

#define TICK_MILLISECONDS 50
#define SECOND INT64_C(1000000000)

// A plugin is left stopped after this many restarts, unless it has played well for a while between.
#define MOST_RESTARTS 5
#define FORGIVEN_AFTER (60 * SECOND)

bool atc_plugin_keep(const atc_plugin *plugin, char **kept, const char *state) {
    const size_t size = strlen(state) + 1;
    char *copy = atc_allocate_raw(plugin->host, size, 1);
    if (copy != NULL) {
        memcpy(copy, state, size);
        atc_release(plugin->host, *kept);
        *kept = copy;
    }
    return copy != NULL;
}

static bool is_wanted(void *context) {
    const atc_plugin *plugin = context;
    return atomic_load(&plugin->closing) == 0;
}

// Notices a plugin that has blocks waiting and finishes none.
static bool is_healthy(void *context) {
    atc_plugin *plugin = context;
    const atc_plugins_options *options = &plugin->plugins->options;
    const double limit = plugin->feed.offline ? options->offline_seconds : options->live_seconds;
    const uint32_t taken = atomic_load(&plugin->feed.wire->blocks_taken);
    if (atomic_exchange(&plugin->blocks_seen, taken) != taken ||
        taken == atomic_load(&plugin->feed.wire->blocks_written)) {
        atomic_store(&plugin->progress_time, atc_clock_nanoseconds());
    } else if (atc_child_is_overdue(options, atomic_load(&plugin->progress_time), limit)) {
        atc_feed_fail(&plugin->feed, ATC_FAULT_HUNG);
    }
    return atomic_load(&plugin->feed.fault) == ATC_FAULT_NONE && is_wanted(plugin);
}

static json_object *load_request(const atc_plugin *plugin) {
    json_object *request = atc_wire_message("do", "load");
    atc_wire_put_text(request, "format", plugin->info->format);
    atc_wire_put_text(request, "path", plugin->info->path);
    atc_wire_put_text(request, "classId", plugin->info->class_id);
    atc_wire_put_text(request, "state", plugin->state);
    atc_wire_put_text(request, "title", plugin->title);
    atc_wire_put_number(request, "sampleRate", plugin->feed.sample_rate);
    atc_wire_put_number(request, "blockFrames", plugin->feed.block_frames);
    atc_wire_put_number(request, "lead", plugin->feed.lead);
    atc_wire_put_number(request, "offline", plugin->feed.offline);
    return request;
}

json_object *atc_plugin_launch(atc_plugin *plugin, char reason[static ATC_PLUGIN_REASON]) {
    const atc_plugins_options *options = &plugin->plugins->options;
    if (!atc_child_start(&plugin->child, options, plugin->memory)) {
        (void)snprintf(reason, ATC_PLUGIN_REASON, "could not be given a process: %s",
                       strerror(errno));
        return NULL;
    }
    const atc_child_reply reply =
        atc_child_call(&plugin->child, load_request(plugin), options->request_seconds,
                       &(atc_patience){is_wanted, plugin});
    const char *error = atc_wire_text(reply.message, "error");
    if (reply.message != NULL && error[0] == '\0') {
        atomic_store(&plugin->progress_time, atc_clock_nanoseconds());
        return reply.message;
    }
    if (reply.message == NULL) {
        error = reply.timed_out ? "stopped responding while it loaded" : "crashed while it loaded";
    }
    (void)snprintf(reason, ATC_PLUGIN_REASON, "%s", error);
    json_object_put(reply.message);
    atc_child_stop(&plugin->child);
    return NULL;
}

json_object *atc_plugin_ask(atc_plugin *plugin, json_object *request) {
    if (atomic_load(&plugin->feed.fault) != ATC_FAULT_NONE) {
        json_object_put(request);
        return NULL;
    }
    const atc_child_reply reply =
        atc_child_call(&plugin->child, request, plugin->plugins->options.request_seconds,
                       &(atc_patience){is_healthy, plugin});
    if (reply.message == NULL) {
        atc_feed_fail(&plugin->feed, reply.timed_out ? ATC_FAULT_HUNG : ATC_FAULT_CRASHED);
    }
    return reply.message;
}

bool atc_plugin_fetch_state(atc_plugin *plugin) {
    json_object *reply = atc_plugin_ask(plugin, atc_wire_message("do", "save"));
    const char *state = atc_wire_text(reply, "state");
    const bool changed = state[0] != '\0' && strcmp(state, plugin->state) != 0 &&
                         atc_plugin_keep(plugin, &plugin->state, state);
    json_object_put(reply);
    return changed;
}

typedef struct watch {
    int32_t restarts; // in a row
    bool down, latency_told;
    int64_t up_since, restart_time, fetch_time;
    uint32_t changes;
} watch;

static void plan_restart(atc_plugin *plugin, watch *self, const char *failure) {
    const int64_t now = atc_clock_nanoseconds();
    if (self->restarts < MOST_RESTARTS) {
        self->restart_time = now + (SECOND / 10 << self->restarts++);
        atc_plugins_notify(plugin->plugins, "plugin-failed", "%s; restarting it", failure);
    } else {
        self->restart_time = ATC_NEVER;
        atc_plugins_notify(plugin->plugins, "plugin-stopped",
                           "%s; it keeps failing, so it is left silent", failure);
    }
}

static void go_down(atc_plugin *plugin, watch *self) {
    atc_child_stop(&plugin->child);
    atomic_store(&plugin->feed.wire->window_open, 0);
    atomic_store(&plugin->restart_wanted, 0);
    self->down = true;
    if (atc_clock_nanoseconds() - self->up_since > FORGIVEN_AFTER) {
        self->restarts = 0;
    }
    if (!plugin->feed.offline) {
        plan_restart(plugin, self, atc_plugin_failure(plugin));
    }
}

static void restart(atc_plugin *plugin, watch *self) {
    atc_wire *wire = plugin->feed.wire;
    atomic_store(&wire->blocks_written, 0);
    atomic_store(&wire->events_written, 0);
    char reason[ATC_PLUGIN_REASON];
    json_object *reply = atc_plugin_launch(plugin, reason);
    if (reply == NULL) {
        char failure[sizeof plugin->label + sizeof reason];
        (void)snprintf(failure, sizeof failure, "%s %s", plugin->label, reason);
        plan_restart(plugin, self, failure);
        return;
    }
    json_object_put(reply);
    self->down = false;
    self->up_since = atc_clock_nanoseconds();
    atomic_fetch_add(&plugin->feed.restarts, 1);
    atomic_store(&plugin->feed.fault, ATC_FAULT_NONE);
    atc_plugins_notify(plugin->plugins, "plugin-restarted", "%s is playing again", plugin->label);
}

// Keeps a recent state to restart with.
static void follow_changes(atc_plugin *plugin, watch *self) {
    const uint32_t changes = atomic_load(&plugin->feed.wire->changes);
    if (changes != self->changes && atc_clock_nanoseconds() >= self->fetch_time) {
        self->changes = changes;
        if (atc_plugin_fetch_state(plugin)) {
            atomic_fetch_add(&plugin->revision, 1);
        }
        self->fetch_time = atc_clock_nanoseconds() + SECOND / 2;
    }
    const bool moved = atomic_load(&plugin->feed.wire->latency) != (uint32_t)plugin->feed.latency;
    if (moved && !self->latency_told) {
        atc_plugins_notify(plugin->plugins, "plugin-latency",
                           "%s changed its latency, and is out of step until it is loaded again",
                           plugin->label);
    }
    self->latency_told = moved;
}

static void tick(atc_plugin *plugin, watch *self) {
    if (self->down) {
        if (atomic_exchange(&plugin->restart_wanted, 0) != 0) {
            self->restarts = 0;
            self->restart_time = 0;
        }
        if (!plugin->feed.offline && atc_clock_nanoseconds() >= self->restart_time) {
            restart(plugin, self);
        }
    } else if (atc_child_has_ended(&plugin->child) || !is_healthy(plugin)) {
        if (is_wanted(plugin)) {
            atc_feed_fail(&plugin->feed, ATC_FAULT_CRASHED);
            go_down(plugin, self);
        }
    } else if (!plugin->feed.offline) {
        follow_changes(plugin, self);
    }
}

static void *supervise(void *context) {
    atc_plugin *plugin = context;
    watch self = {.up_since = atc_clock_nanoseconds()};
    while (is_wanted(plugin)) {
        (void)pthread_mutex_lock(&plugin->lock);
        tick(plugin, &self);
        (void)pthread_mutex_unlock(&plugin->lock);
        atc_wire_sleep(&plugin->closing, 0, TICK_MILLISECONDS);
    }
    return NULL;
}

bool atc_plugin_supervise(atc_plugin *plugin) {
    plugin->supervised = pthread_create(&plugin->supervisor, NULL, supervise, plugin) == 0;
    return plugin->supervised;
}

void atc_plugin_shut_down(atc_plugin *plugin) {
    atomic_store(&plugin->closing, 1);
    if (plugin->supervised) {
        atc_wire_wake(&plugin->closing);
        (void)pthread_join(plugin->supervisor, NULL);
    }
    // A chance to save its preferences and remove its temporary files.
    if (plugin->child.pid != 0 && atomic_load(&plugin->feed.fault) == ATC_FAULT_NONE) {
        json_object_put(
            atc_child_call(&plugin->child, atc_wire_message("do", "close"), 1, NULL).message);
    }
    atc_child_stop(&plugin->child);
}
