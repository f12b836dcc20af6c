// What other threads ask of a running plugin.
#include "plugin/internal.h"

#include "formats/json_build.h"

#include <json-c/json.h>
#include <math.h>

const atc_plugin_info *atc_plugin_info_of(const atc_plugin *plugin) {
    return plugin->info;
}

int32_t atc_plugin_latency(const atc_plugin *plugin) {
    return plugin->feed.lead + plugin->feed.latency;
}

const char *atc_plugin_failure(const atc_plugin *plugin) {
    const int fault = atomic_load(&plugin->feed.fault);
    return fault == ATC_FAULT_NONE ? NULL : plugin->failures[fault];
}

atc_plugin_status atc_plugin_status_of(const atc_plugin *plugin) {
    return (atc_plugin_status){.revision = atomic_load(&plugin->revision),
                               .restarts = atomic_load(&plugin->feed.restarts),
                               .late_frames = atomic_load(&plugin->feed.late_frames),
                               .own_latency = plugin->feed.latency,
                               .has_window = plugin->has_window,
                               .window_open = atomic_load(&plugin->feed.wire->window_open) != 0};
}

void atc_plugin_restart(atc_plugin *plugin) {
    atomic_store(&plugin->restart_wanted, 1);
}

// Does not queue behind a restart, which may be slow.
static json_object *ask(atc_plugin *plugin, json_object *request) {
    if (atomic_load(&plugin->feed.fault) != ATC_FAULT_NONE) {
        json_object_put(request);
        return NULL;
    }
    (void)pthread_mutex_lock(&plugin->lock);
    json_object *reply = atc_plugin_ask(plugin, request);
    (void)pthread_mutex_unlock(&plugin->lock);
    return reply;
}

// Frees the reply.
static atc_status status_of(json_object *reply, atc_status refusal) {
    const atc_status status = atc_wire_text(reply, "error")[0] != '\0' ? refusal : ATC_OK;
    const bool answered = reply != NULL;
    json_object_put(reply);
    return answered ? status : ATC_IO_ERROR;
}

static json_object *parameter_json(const atc_plugin_parameter *parameter) {
    json_object *json = json_object_new_object();
    atc_wire_put_number(json, "id", parameter->id);
    atc_wire_put_text(json, "name", parameter->name);
    atc_wire_put_text(json, "text", parameter->text);
    atc_wire_put_number(json, "value", parameter->value);
    atc_wire_put_number(json, "minimum", parameter->minimum);
    atc_wire_put_number(json, "maximum", parameter->maximum);
    atc_wire_put_number(json, "default", parameter->default_value);
    atc_wire_put_number(json, "steps", parameter->steps);
    atc_put_flag(json, "readOnly", parameter->read_only);
    return json;
}

json_object *atc_plugin_parameters_json(const atc_plugin_parameter *parameters, int32_t count) {
    json_object *list = json_object_new_array();
    for (int32_t i = 0; i < count && list != NULL; i++) {
        (void)json_object_array_add(list, parameter_json(&parameters[i]));
    }
    return list;
}

static bool read_parameter(const json_object *json, atc_arena *arena,
                           atc_plugin_parameter *parameter) {
    *parameter = (atc_plugin_parameter){
        .id = (uint32_t)atc_clamp(atc_wire_number(json, "id"), 0, UINT32_MAX),
        .name = atc_arena_copy_text(arena, atc_wire_text(json, "name")),
        .text = atc_arena_copy_text(arena, atc_wire_text(json, "text")),
        .value = atc_wire_number(json, "value"),
        .minimum = atc_wire_number(json, "minimum"),
        .maximum = atc_wire_number(json, "maximum"),
        .default_value = atc_wire_number(json, "default"),
        .steps = (int32_t)atc_clamp(atc_wire_number(json, "steps"), 0, INT32_MAX),
        .read_only = json_object_get_boolean(json_object_object_get(json, "readOnly")),
    };
    return parameter->name != NULL && parameter->text != NULL;
}

atc_status atc_plugin_parameters(atc_plugin *plugin, atc_arena *arena,
                                 const atc_plugin_parameter **parameters, int32_t *count) {
    json_object *reply = ask(plugin, atc_wire_message("do", "parameters"));
    const int32_t listed = atc_wire_count(reply, "parameters");
    atc_plugin_parameter *list = atc_arena_allocate(arena, (size_t)listed, sizeof *list);
    bool whole = list != NULL;
    for (int32_t i = 0; i < listed && whole; i++) {
        whole = read_parameter(atc_wire_item(reply, "parameters", i), arena, &list[i]);
    }
    *parameters = list;
    *count = whole ? listed : 0;
    ATC_TRY(status_of(reply, ATC_IO_ERROR));
    return whole ? ATC_OK : ATC_OUT_OF_MEMORY;
}

atc_status atc_plugin_set_parameter(atc_plugin *plugin, uint32_t id, double value) {
    if (!isfinite(value)) {
        return ATC_INVALID_ARGUMENT;
    }
    json_object *request = atc_wire_message("do", "set");
    atc_wire_put_number(request, "id", id);
    atc_wire_put_number(request, "value", value);
    return status_of(ask(plugin, request), ATC_UNKNOWN_NAME);
}

atc_status atc_plugin_save_state(atc_plugin *plugin, atc_arena *arena, const char **state) {
    (void)pthread_mutex_lock(&plugin->lock);
    (void)atc_plugin_fetch_state(plugin);
    *state = atc_plugin_keep(plugin, &plugin->song_state, plugin->state)
                 ? atc_arena_copy_text(arena, plugin->state)
                 : NULL;
    (void)pthread_mutex_unlock(&plugin->lock);
    return *state != NULL ? ATC_OK : ATC_OUT_OF_MEMORY;
}

static atc_status follow_state(atc_plugin *plugin, const char *state) {
    if (strcmp(state, plugin->song_state) != 0) {
        json_object *request = atc_wire_message("do", "restore");
        atc_wire_put_text(request, "state", state);
        ATC_TRY(status_of(atc_plugin_ask(plugin, request), ATC_INVALID_DATA));
        if (!atc_plugin_keep(plugin, &plugin->song_state, state) ||
            !atc_plugin_keep(plugin, &plugin->state, state)) {
            return ATC_OUT_OF_MEMORY;
        }
        (void)atc_plugin_fetch_state(plugin);
    }
    const bool moved = atomic_load(&plugin->feed.wire->latency) != (uint32_t)plugin->feed.latency;
    return moved ? ATC_UNSUPPORTED : ATC_OK;
}

atc_status atc_plugin_follow_state(atc_plugin *plugin, const char *state) {
    (void)pthread_mutex_lock(&plugin->lock);
    const atc_status status = follow_state(plugin, state);
    (void)pthread_mutex_unlock(&plugin->lock);
    return status;
}

atc_status atc_plugin_show_window(atc_plugin *plugin, bool shown) {
    json_object *reply = ask(plugin, atc_wire_message("do", shown ? "show" : "hide"));
    const bool no_display = strcmp(atc_wire_text(reply, "error"), ATC_WIRE_NO_DISPLAY) == 0;
    return status_of(reply, no_display ? ATC_NOT_FOUND : ATC_UNSUPPORTED);
}
