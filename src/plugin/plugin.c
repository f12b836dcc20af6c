// A plugin as an instrument and as an insert.
#include "plugin/internal.h"

#include <json-c/json.h>
#include <math.h>
#include <stdio.h>
#include <unistd.h>

#define LIVE_BLOCK 128
#define OFFLINE_BLOCK 1024
#define OFFLINE_LEAD 8192
#define LONGEST_LATENCY_SECONDS 10

// Many plugins report no tail, and an echo may come after a gap.
#define SHORTEST_TAIL_SECONDS 2
#define LONGEST_TAIL_SECONDS 60

static void destroy(void *context) {
    atc_plugin *plugin = context;
    const atc_host *host = plugin->host;
    atc_plugin_shut_down(plugin);
    atc_wire_unmap(plugin->feed.wire);
    if (plugin->memory >= 0) {
        (void)close(plugin->memory);
    }
    (void)pthread_mutex_destroy(&plugin->lock);
    atc_release(host, plugin->state);
    atc_release(host, plugin->song_state);
    atc_release(host, plugin);
}

static const char *const causes[ATC_FAULTS] = {
    [ATC_FAULT_CRASHED] = "it crashed",
    [ATC_FAULT_HUNG] = "it stopped responding",
    [ATC_FAULT_NAN] = "it wrote NaN or samples beyond +120 dB",
    [ATC_FAULT_LATENCY] = "it changed its latency while it played",
    [ATC_FAULT_FLOODED] = "it has more than 16,384 events waiting",
};

const char *atc_plugin_cause(const atc_plugin *plugin) {
    return causes[atomic_load(&plugin->feed.fault)];
}

static void write_texts(atc_plugin *plugin, const char *owner) {
    const char *name = plugin->info->name;
    if (owner != NULL) {
        (void)snprintf(plugin->label, sizeof plugin->label, "the plugin \"%s\" of %s", name, owner);
        (void)snprintf(plugin->title, sizeof plugin->title, "%s (%s)", name, owner);
    } else {
        (void)snprintf(plugin->label, sizeof plugin->label, "the plugin \"%s\"", name);
        (void)snprintf(plugin->title, sizeof plugin->title, "%s", name);
    }
    for (int32_t fault = ATC_FAULT_NONE + 1; fault < ATC_FAULTS; fault++) {
        (void)snprintf(plugin->failures[fault], sizeof plugin->failures[fault], "%s %s",
                       plugin->label, causes[fault] + strlen("it "));
    }
}

static atc_status refuse(const atc_plugin_request *request, atc_status status, const char *label,
                         const char *reason) {
    const bool missing = status == ATC_NOT_FOUND;
    if (request->why != NULL) {
        (void)snprintf(request->why, ATC_PLUGIN_REASON, "it %.*s", ATC_PLUGIN_REASON - 4, reason);
        return status;
    }
    return ATC_FAIL(&(atc_reporter){.host = request->setup.host}, status,
                    missing ? "plugin-missing" : "plugin-failed",
                    missing ? "`attacca plugins` lists those that are" : ATC_PLUGIN_LOG_REMEDY,
                    "%s %s", label, reason);
}

static atc_status load(atc_plugin *plugin, const atc_plugin_request *request) {
    atc_feed *feed = &plugin->feed;
    char reason[ATC_PLUGIN_REASON] = "could not be given shared memory";
    plugin->memory = atc_wire_create();
    feed->wire = atc_wire_map(plugin->memory);
    json_object *reply = feed->wire != NULL ? atc_plugin_launch(plugin, reason) : NULL;
    if (reply == NULL) {
        return refuse(request, ATC_IO_ERROR, plugin->label, reason);
    }
    const double rate = feed->sample_rate;
    const double latency = atc_wire_number(reply, "latency");
    feed->tail = (int64_t)atc_clamp(atc_wire_number(reply, "tail"), SHORTEST_TAIL_SECONDS * rate,
                                    LONGEST_TAIL_SECONDS * rate);
    feed->cuts = (atc_wire_cuts)atc_clamp(atc_wire_number(reply, "cuts"), 0, ATC_CUTS_NONE);
    plugin->has_window = atc_wire_number(reply, "window") != 0;
    json_object_put(reply);
    if (latency < 0 || latency > LONGEST_LATENCY_SECONDS * rate) {
        return refuse(request, ATC_IO_ERROR, plugin->label, "has over 10 seconds of latency");
    }
    feed->latency = (int32_t)latency;
    if (!feed->offline) {
        // In the plugin's own spelling, so that only a real change counts as a revision.
        (void)atc_plugin_fetch_state(plugin);
    }
    return atc_plugin_supervise(plugin) ? ATC_OK : ATC_OUT_OF_MEMORY;
}

// Sound servers sometimes ask for two buffers in a row.
static int32_t live_lead(int32_t device_frames) {
    return device_frames + atc_min32(device_frames, OFFLINE_LEAD) + LIVE_BLOCK;
}

static atc_status create(atc_plugins *plugins, const atc_plugin_request *request,
                         atc_plugin **created) {
    const atc_effect_setup *setup = &request->setup;
    if (setup->sample_rate < ATC_MIN_SAMPLE_RATE || setup->sample_rate > ATC_MAX_SAMPLE_RATE) {
        return ATC_INVALID_ARGUMENT;
    }
    const atc_plugin_info *info = atc_plugins_find(plugins, request->format, request->class_id);
    if (info == NULL) {
        return refuse(request, ATC_NOT_FOUND, request->class_id, atc_plugins_absence(plugins));
    }
    atc_plugin *plugin = atc_allocate(setup->host, 1, sizeof *plugin);
    if (plugin == NULL) {
        return ATC_OUT_OF_MEMORY;
    }
    plugin->host = setup->host;
    plugin->plugins = plugins;
    plugin->info = info;
    plugin->memory = -1;
    plugin->context = (atc_effect_context){.tempo = 120, .numerator = 4, .denominator = 4};
    plugin->feed.sample_rate = setup->sample_rate;
    plugin->feed.offline = setup->offline;
    plugin->feed.block_frames = setup->offline ? OFFLINE_BLOCK : LIVE_BLOCK;
    plugin->feed.lead = setup->offline ? OFFLINE_LEAD : live_lead(plugins->options.device_frames);
    (void)pthread_mutex_init(&plugin->lock, NULL);
    write_texts(plugin, request->owner);
    const char *state = request->state != NULL ? request->state : "";
    const atc_status status = atc_plugin_keep(plugin, &plugin->state, state) &&
                                      atc_plugin_keep(plugin, &plugin->song_state, state)
                                  ? load(plugin, request)
                                  : ATC_OUT_OF_MEMORY;
    if (status == ATC_OK) {
        *created = plugin;
    } else {
        destroy(plugin);
    }
    return status;
}

// Completes either constructor.
static atc_status hand_over(atc_status status, atc_plugin *created, atc_plugin **plugin) {
    if (status != ATC_OK && created != NULL) {
        destroy(created);
    }
    if (plugin != NULL) {
        *plugin = status == ATC_OK ? created : NULL;
    }
    return status;
}

// ---- As an instrument

static void render(void *context, const atc_instrument_block *block) {
    atc_plugin *plugin = context;
    atc_feed *feed = &plugin->feed;
    if (atc_feed_resume(feed)) {
        atc_keyboard_restart(&plugin->keyboard, feed);
    }
    size_t next = 0;
    for (size_t done = 0; done < block->frames;) {
        float left[OFFLINE_BLOCK];
        float right[OFFLINE_BLOCK];
        const int32_t run = (int32_t)atc_min64((int64_t)(block->frames - done), OFFLINE_BLOCK);
        for (; next < block->message_count && block->messages[next].offset < done + (size_t)run;
             next++) {
            const int64_t offset = (int64_t)block->messages[next].offset - (int64_t)done;
            atc_keyboard_send(&plugin->keyboard, feed, &block->messages[next],
                              (int32_t)atc_max64(offset, 0));
        }
        atc_feed_process(feed, &plugin->context, false, (float *const[2]){left, right}, run);
        plugin->context = atc_effect_context_after(&plugin->context, run, feed->sample_rate);
        for (int32_t i = 0; i < run; i++, done++) {
            block->out[2 * done] = left[i];
            block->out[2 * done + 1] = right[i];
        }
    }
    for (; next < block->message_count; next++) {
        atc_keyboard_send(&plugin->keyboard, feed, &block->messages[next], 0);
    }
}

static bool instrument_is_sounding(const void *context) {
    const atc_plugin *plugin = context;
    return atc_feed_is_sounding(&plugin->feed) ||
           (plugin->keyboard.held > 0 && atc_plugin_failure(plugin) == NULL);
}

atc_status atc_plugin_create_instrument(atc_plugins *plugins, const atc_plugin_request *request,
                                        atc_instrument **instrument, atc_plugin **plugin) {
    *instrument = NULL;
    atc_plugin *created = NULL;
    atc_status status = create(plugins, request, &created);
    if (status == ATC_OK) {
        created->feed.cuts = ATC_CUTS_ALL; // it may make notes of its own from the position
        atc_instrument_def def = atc_instrument_def_defaults();
        def.host = request->setup.host;
        def.sample_rate = request->setup.sample_rate;
        def.context = created;
        def.render = render;
        def.is_sounding = instrument_is_sounding;
        def.destroy = destroy;
        status = atc_instrument_create(&def, instrument);
    }
    return hand_over(status, created, plugin);
}

void atc_plugin_set_context(atc_plugin *plugin, const atc_effect_context *context) {
    plugin->context = *context;
    plugin->context.side_chain[0] = plugin->context.side_chain[1] = NULL;
}

// ---- As an insert

static void process(atc_effect *effect, const atc_effect_context *context, float *left,
                    float *right, int32_t frames) {
    atc_feed *feed = &((atc_plugin *)effect)->feed;
    (void)atc_feed_resume(feed);
    atc_feed_process(feed, context, true, (float *const[2]){left, right}, frames);
}

static void set(atc_effect *effect, uint32_t parameter, double value) {
    atc_feed *feed = &((atc_plugin *)effect)->feed;
    (void)atc_feed_resume(feed);
    if (isfinite(value)) {
        atc_feed_event(
            feed,
            (atc_wire_event){.type = ATC_WIRE_PARAMETER, .parameter = parameter, .value = value},
            0);
    }
}

static void reset(atc_effect *effect) {
    atc_feed_reset(&((atc_plugin *)effect)->feed);
}

static bool effect_is_sounding(const atc_effect *effect) {
    return atc_feed_is_sounding(&((const atc_plugin *)effect)->feed);
}

static const char *effect_failure(const atc_effect *effect) {
    return atc_plugin_cause((const atc_plugin *)effect);
}

static void destroy_effect(atc_effect *effect) {
    destroy(effect);
}

static const atc_effect_kind kind = {process,        set,           reset, effect_is_sounding,
                                     effect_failure, destroy_effect};

atc_plugin *atc_plugin_of_effect(atc_effect *effect) {
    return effect != NULL && effect->kind == &kind ? (atc_plugin *)effect : NULL;
}

atc_status atc_plugin_create_effect(atc_plugins *plugins, const atc_plugin_request *request,
                                    atc_effect **effect, atc_plugin **plugin) {
    atc_plugin *created = NULL;
    atc_status status = create(plugins, request, &created);
    if (status == ATC_OK) {
        status =
            atc_effect_init(&created->effect, &kind, &request->setup, atc_plugin_latency(created));
    }
    *effect = status == ATC_OK ? &created->effect : NULL;
    return hand_over(status, created, plugin);
}
