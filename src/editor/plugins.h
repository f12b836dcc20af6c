// The plugins of the open song: their controls and windows, and keeping their state in the song.
#ifndef ATC_EDITOR_PLUGINS_H
#define ATC_EDITOR_PLUGINS_H

#include "editor/call.h"

typedef struct atc_plugin_watch {
    // The running plugins that have changed by themselves, and how often when last stored.
    struct atc_stored_plugin *stored;
    size_t count, capacity;
    int64_t changed_at, gesture; // changes that follow closely are one undo step
} atc_plugin_watch;

// Passes on what has happened to the plugins, and stores the changes that they have told of.
void atc_editor_plugins_tend(atc_editor *editor);

// The same without waiting to be told, for those whose window is open.
void atc_editor_plugins_store(atc_editor *editor);

void atc_editor_plugins_forget(atc_editor *editor);

#endif
