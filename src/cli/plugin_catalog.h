// The program's one catalog of plugins, which lasts until it exits.
#ifndef ATC_CLI_PLUGIN_CATALOG_H
#define ATC_CLI_PLUGIN_CATALOG_H

#include "plugin/provider.h"

// Before the first of the calls below: the sound device's buffer.
void atc_cli_plugins_expect(int32_t device_frames);

// Any thread. Both are null if memory ran out.
atc_plugins *atc_cli_plugins(void);
const atc_plugin_provider *atc_cli_plugin_provider(void);

#endif
