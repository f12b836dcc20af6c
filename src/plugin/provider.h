// Lets a song's rack play plugins.
#ifndef ATC_PLUGIN_PROVIDER_H
#define ATC_PLUGIN_PROVIDER_H

#include "engine/rack.h"
#include "plugin/plugin.h"

// For atc_rack_options.plugins. The `context` of each instrument that it makes is an atc_plugin.
atc_plugin_provider atc_plugins_provider(atc_plugins *plugins);

#endif
