#include "editor/plugins.h"

#include "base/thread.h"
#include "editor/editor.h"
#include "editor/routes.h"
#include "formats/words.h"
#include "song/edit.h"

#include <json-c/json.h>
#include <stdio.h>
#include <stdlib.h>

// Far above the gestures of a page.
#define FIRST_GESTURE 8000000000000000

typedef struct atc_stored_plugin {
    const atc_plugin *plugin;
    uint32_t revision;
} atc_stored_plugin;

static atc_status store_state(atc_editor *editor, atc_plugin *plugin, const char *place,
                              double gesture) {
    atc_arena arena = {.host = &editor->quiet};
    const char *state = NULL;
    atc_status status = atc_plugin_save_state(plugin, &arena, &state);
    if (status == ATC_OK) {
        json_object *action = json_object_new_object();
        atc_put_text(action, "action", "update");
        atc_put_text(action, "label", "Change plugin");
        atc_put_text(action, "at", place);
        atc_put_number(action, "gesture", gesture);
        atc_put_text(atc_put_object(action, "fields"), "state", state);
        status = atc_work_edit(editor, action);
    }
    atc_arena_free(&arena);
    return status;
}

// Notes the revision too.
static bool has_changed(atc_editor *editor, const atc_plugin *plugin, uint32_t revision) {
    atc_plugin_watch *watch = &editor->plugins;
    for (size_t i = 0; i < watch->count; i++) {
        if (watch->stored[i].plugin == plugin) {
            const bool changed = revision > watch->stored[i].revision;
            watch->stored[i].revision = revision;
            return changed;
        }
    }
    atc_stored_plugin *grown = revision == 0
                                   ? NULL
                                   : atc_grow(&editor->quiet, watch->stored, &watch->capacity,
                                              watch->count + 1, sizeof *grown);
    if (grown != NULL) {
        watch->stored = grown;
        grown[watch->count++] = (atc_stored_plugin){plugin, revision};
    }
    return grown != NULL;
}

// A null track is the master, and an insert of -1 the instrument.
static void look_at(atc_editor *editor, const atc_song_track *track, int32_t insert, bool windows) {
    atc_plugin *plugin =
        atc_engine_plugin(editor->audition.engine, track == NULL ? NULL : track->id, insert);
    if (plugin == NULL) {
        return;
    }
    const atc_plugin_status status = atc_plugin_status_of(plugin);
    if (!has_changed(editor, plugin, status.revision) && !(windows && status.window_open)) {
        return;
    }
    char owner[32] = "/master";
    char place[64];
    if (track != NULL) {
        (void)snprintf(owner, sizeof owner, "/tracks/%d", (int)track->index);
    }
    (void)(insert < 0 ? snprintf(place, sizeof place, "%s/instrument", owner)
                      : snprintf(place, sizeof place, "%s/inserts/%d", owner, (int)insert));
    atc_plugin_watch *watch = &editor->plugins;
    const int64_t now = atc_clock_nanoseconds();
    watch->gesture += now - watch->changed_at > ATC_MILLISECONDS(1500);
    watch->changed_at = now;
    (void)store_state(editor, plugin, place, (double)(FIRST_GESTURE + watch->gesture));
}

static void look_at_all(atc_editor *editor, bool windows) {
    if (editor->audition.engine == NULL || editor->audition.engine_behind) {
        return;
    }
    const atc_song *song = atc_song_retain(atc_work_song(&editor->work));
    for (const atc_song_track *track = song->tracks; track != song->tracks + song->track_count;
         track++) {
        if (track->instrument.kind == ATC_SONG_PLUGIN) {
            look_at(editor, track, -1, windows);
        }
        for (int32_t i = 0; i < track->insert_count; i++) {
            if (track->inserts[i].builtin == NULL) {
                look_at(editor, track, i, windows);
            }
        }
    }
    for (int32_t i = 0; i < song->master.insert_count; i++) {
        look_at(editor, NULL, i, windows);
    }
    atc_song_release(song);
}

void atc_editor_plugins_tend(atc_editor *editor) {
    atc_plugin_notice notice;
    while (atc_cli_plugins() != NULL && atc_plugins_next_notice(atc_cli_plugins(), &notice)) {
        atc_events_send(
            &editor->events, "notice",
            atc_problem_json(&(atc_diagnostic){
                .id = notice.id, .place = "", .message = notice.message, .remedy = ""}));
    }
    look_at_all(editor, false);
}

void atc_editor_plugins_store(atc_editor *editor) {
    look_at_all(editor, true);
}

void atc_editor_plugins_forget(atc_editor *editor) {
    atc_release(&editor->quiet, editor->plugins.stored);
    editor->plugins = (atc_plugin_watch){0};
}

atc_status atc_route_plugins(atc_call *call) {
    atc_plugin_list list;
    ATC_TRY(atc_cli_plugins() == NULL
                ? ATC_OUT_OF_MEMORY
                : atc_plugins_list(atc_cli_plugins(), ATC_SCAN_CHANGED, &list));
    json_object *instruments = atc_put_list(call->reply, "instruments");
    json_object *effects = atc_put_list(call->reply, "effects");
    for (int32_t i = 0; i < list.count; i++) {
        const atc_plugin_info *info = &list.plugins[i];
        char group[256];
        (void)snprintf(group, sizeof group, "%.200s (%s)", info->vendor,
                       strcmp(info->format, "clap") == 0 ? "CLAP" : "VST3");
        json_object *item = atc_put_object(info->instrument ? instruments : effects, NULL);
        atc_put_text(item, "name", info->name);
        atc_put_text(item, "group", group);
        json_object *plugin = atc_put_object(atc_put_object(item, "value"), "plugin");
        atc_put_text(plugin, "format", info->format);
        atc_put_text(plugin, "classId", info->class_id);
        atc_put_text(plugin, "name", info->name);
        atc_put_text(plugin, "vendor", info->vendor);
    }
    return ATC_OK;
}

static bool is_place(const char *place, const char *pattern) {
    return place[0] != '\0' && atc_path_match(place, pattern) == strlen(place);
}

static atc_plugin *plugin_at(atc_editor *editor, const char *place) {
    const atc_song *song = atc_work_song(&editor->work);
    if (editor->audition.engine == NULL || !atc_is_pointer(place) ||
        atc_node_at(atc_document_tree(editor->work.document), place).value == NULL) {
        return NULL;
    }
    const bool instrument = is_place(place, "/tracks/#/instrument");
    const int32_t insert = instrument ? -1 : (int32_t)strtol(atc_path_name(place), NULL, 10);
    if (is_place(place, "/master/inserts/#")) {
        return atc_engine_plugin(editor->audition.engine, NULL, insert);
    }
    for (int32_t i = 0;
         (instrument || is_place(place, "/tracks/#/inserts/#")) && i < song->track_count; i++) {
        if (song->tracks[i].index == strtol(place + strlen("/tracks/"), NULL, 10)) {
            return atc_engine_plugin(editor->audition.engine, song->tracks[i].id, insert);
        }
    }
    return NULL;
}

static atc_status set_controls(atc_call *call, atc_plugin *plugin, const char *place) {
    static const atc_range gestures = {0, 9e15, true, "use a whole number for each drag"};
    const atc_json values = atc_json_get(&call->request, "set");
    const double gesture = atc_json_number(&call->request, "gesture", &gestures, 0);
    if (!atc_json_expect(&values, ATC_JSON_OBJECT, "an object of ids and values")) {
        return atc_call_read(call);
    }
    for (atc_json_cursor field = {0}; atc_json_next(&values, &field);) {
        const double value = atc_json_as_number(&field.json, &atc_range_value, 0);
        uint64_t id = 0;
        if (atc_call_read(call) == ATC_OK &&
            (!atc_parse_whole(field.json.place.field, &id) || id > UINT32_MAX ||
             atc_plugin_set_parameter(plugin, (uint32_t)id, value) != ATC_OK)) {
            ATC_JSON_REFUSE(&field.json, "unknown-name", "",
                            "the plugin did not take that control");
        }
    }
    ATC_TRY(atc_call_read(call));
    return store_state(call->editor, plugin, place, gesture);
}

static atc_status show_window(atc_call *call, atc_plugin *plugin) {
    const bool shown = atc_json_flag(&call->request, "window", false);
    ATC_TRY(atc_call_read(call));
    const atc_status status =
        atc_json_has(&call->request, "window") ? atc_plugin_show_window(plugin, shown) : ATC_OK;
    if (status != ATC_OK) {
        return ATC_REFUSE(call, "no-window", "use its controls here", "%s",
                          status == ATC_NOT_FOUND
                              ? "there is no X11 display for the plugin's window"
                              : "the plugin shows no window");
    }
    return ATC_OK;
}

static void describe_control(json_object *control, const atc_plugin_parameter *parameter) {
    char id[16];
    (void)snprintf(id, sizeof id, "%lu", (unsigned long)parameter->id);
    const bool toggle = parameter->steps == 1 && parameter->minimum == 0 && parameter->maximum == 1;
    atc_put_text(control, "id", id);
    atc_put_text(control, "label", parameter->name);
    atc_put_text(control, "unit", "");
    atc_put_number(control, "min", parameter->minimum);
    atc_put_number(control, "max", parameter->maximum);
    atc_put_number(control, "default", parameter->default_value);
    atc_put_text(control, "control", toggle ? "toggle" : "number");
    atc_put_flag(control, "logarithmic", false);
    (void)atc_put_list(control, "choices");
    atc_put_number(control, "value", parameter->value);
    atc_put_text(control, "text", parameter->text);
}

atc_status atc_route_plugin(atc_call *call) {
    atc_json_require(&call->request, "at");
    const char *place = atc_json_text(&call->request, "at");
    ATC_TRY(atc_call_read(call));
    atc_plugin *plugin = plugin_at(call->editor, place);
    if (plugin != NULL && atc_plugin_failure(plugin) == NULL) {
        ATC_TRY(set_controls(call, plugin, place));
        plugin = plugin_at(call->editor, place); // a new latency starts a new one
    }
    const char *failure =
        plugin == NULL ? "no plugin is running there" : atc_plugin_failure(plugin);
    if (failure != NULL) {
        if (plugin != NULL) {
            atc_plugin_restart(plugin);
        }
        return ATC_REFUSE(call, "plugin-missing", "", "%s", failure);
    }
    ATC_TRY(show_window(call, plugin));
    const atc_plugin_parameter *parameters = NULL;
    int32_t count = 0;
    ATC_TRY(atc_plugin_parameters(plugin, &call->arena, &parameters, &count));
    json_object *controls = atc_put_list(call->reply, "controls");
    for (int32_t i = 0; i < count; i++) {
        if (!parameters[i].read_only) {
            describe_control(atc_put_object(controls, NULL), &parameters[i]);
        }
    }
    atc_put_flag(call->reply, "hasWindow", atc_plugin_status_of(plugin).has_window);
    return ATC_OK;
}
