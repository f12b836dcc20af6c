#include "cli/plugin_catalog.h"

#include "cli/interrupt.h"

#include <pthread.h>
#include <stdlib.h>

static int32_t expected_frames;
static atc_plugins *catalog;
static atc_plugin_provider provider;

static void create_catalog(void) {
    atc_plugins_options options = atc_plugins_options_defaults();
    options.device_frames = expected_frames > 0 ? expected_frames : options.device_frames;
    options.hurried = atc_interrupted;
    const char *setting = getenv("ATTACCA_PLUGIN_TIMEOUT");
    const double seconds = setting != NULL ? strtod(setting, NULL) : 0;
    if (seconds > 0) {
        options.scan_seconds = options.request_seconds = options.live_seconds =
            options.offline_seconds = atc_clamp(seconds, 0.1, 86400);
    }
    (void)atc_plugins_create(&options, &catalog);
    provider = atc_plugins_provider(catalog);
}

void atc_cli_plugins_expect(int32_t device_frames) {
    expected_frames = device_frames;
}

atc_plugins *atc_cli_plugins(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    (void)pthread_once(&once, create_catalog);
    return catalog;
}

const atc_plugin_provider *atc_cli_plugin_provider(void) {
    return atc_cli_plugins() != NULL ? &provider : NULL;
}
