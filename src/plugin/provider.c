#include "plugin/provider.h"

#include <stdio.h>

static bool find_version(void *context, const atc_song_plugin *plugin,
                         char version[static ATC_PLUGIN_VERSION_SIZE]) {
    const atc_plugin_info *info = atc_plugins_find(context, plugin->format, plugin->class_id);
    if (info != NULL) {
        (void)snprintf(version, ATC_PLUGIN_VERSION_SIZE, "%s", info->version);
    }
    return info != NULL;
}

static atc_plugin_request request_for(const atc_song_plugin *plugin, const atc_effect_setup *setup,
                                      char *why) {
    return (atc_plugin_request){.format = plugin->format,
                                .class_id = plugin->class_id,
                                .state = plugin->state,
                                .owner = plugin->owner,
                                .setup = *setup,
                                .why = why};
}

static void locate(void *plugin, const atc_effect_context *music) {
    atc_plugin_set_context(plugin, music);
}

static const char *failure(const void *plugin) {
    return atc_plugin_cause(plugin);
}

static atc_status create_instrument(void *context, const atc_song_plugin *plugin,
                                    const atc_effect_setup *setup, atc_rack_instrument *made,
                                    char why[static 256]) {
    const atc_plugin_request request = request_for(plugin, setup, why);
    atc_instrument *instrument = NULL;
    atc_plugin *running = NULL;
    ATC_TRY(atc_plugin_create_instrument(context, &request, &instrument, &running));
    *made = (atc_rack_instrument){.instrument = instrument,
                                  .latency = atc_plugin_latency(running),
                                  .context = running,
                                  .locate = locate,
                                  .failure = failure};
    return ATC_OK;
}

static atc_status create_effect(void *context, const atc_song_plugin *plugin,
                                const atc_effect_setup *setup, atc_effect **effect,
                                char why[static 256]) {
    const atc_plugin_request request = request_for(plugin, setup, why);
    return atc_plugin_create_effect(context, &request, effect, NULL);
}

static bool restate_instrument(void *context, const atc_rack_instrument *instrument,
                               const atc_song_plugin *plugin) {
    (void)context;
    return atc_plugin_follow_state(instrument->context, plugin->state) == ATC_OK;
}

static bool restate_effect(void *context, atc_effect *effect, const atc_song_plugin *plugin) {
    (void)context;
    return atc_plugin_follow_state(atc_plugin_of_effect(effect), plugin->state) == ATC_OK;
}

atc_plugin_provider atc_plugins_provider(atc_plugins *plugins) {
    return (atc_plugin_provider){.context = plugins,
                                 .version = find_version,
                                 .create_instrument = create_instrument,
                                 .create_effect = create_effect,
                                 .restate_instrument = restate_instrument,
                                 .restate_effect = restate_effect};
}
