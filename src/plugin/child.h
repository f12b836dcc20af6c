// A process that hosts one plugin, or scans one bundle.
#ifndef ATC_PLUGIN_CHILD_H
#define ATC_PLUGIN_CHILD_H

#include "plugin/catalog.h"
#include "plugin/wire.h"

#include <sys/types.h>

typedef struct atc_child {
    pid_t pid; // 0 while there is none
    int socket;
    const atc_plugins_options *options;
} atc_child;

// Whether a wait that began at the clock's `since` has passed its limit.
bool atc_child_is_overdue(const atc_plugins_options *options, int64_t since, double seconds);

// `memory` is the descriptor of an atc_wire, or -1. On failure errno says why.
bool atc_child_start(atc_child *child, const atc_plugins_options *options, int memory);

typedef struct atc_child_reply {
    struct json_object *message; // for json_object_put; null if none came
    bool timed_out;
} atc_child_reply;

// Frees the request. `patience` may be null. After a call with no reply, stop the child.
atc_child_reply atc_child_call(atc_child *child, struct json_object *request, double seconds,
                               const atc_patience *patience);

bool atc_child_has_ended(const atc_child *child);

// Kills it, and what it has started. Safe if there is none.
void atc_child_stop(atc_child *child);

#endif
