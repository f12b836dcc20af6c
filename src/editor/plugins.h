// The plugins of the open song: their controls and windows, and keeping their state in the song.
#ifndef ATC_EDITOR_PLUGINS_H
#define ATC_EDITOR_PLUGINS_H

#include "editor/call.h"
#include "engine/rack.h"

typedef struct atc_editor_plugins {
    const atc_plugin_provider *provider;
} atc_editor_plugins;

void atc_editor_plugins_open(atc_editor *editor);
void atc_editor_plugins_close(atc_editor *editor);
void atc_editor_plugins_tend(atc_editor *editor);

// Writes what has changed in a plugin's window to the song.
void atc_editor_plugins_store(atc_editor *editor);

#endif
