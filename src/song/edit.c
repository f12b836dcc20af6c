// Finds an action, runs it, and lets the item that it changed put the rest of the song right.
#include "song/edit.h"

#include "song/reader.h"

#include <json-c/json.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    MAX_BATCH = 4096
};

#define CLIP "/tracks/#/clips/#"

typedef struct action_type {
    const char *name;
    const char *label;   // the noun of what it names follows, if it has no pattern
    const char *pattern; // that `at` must match, or null
    void (*run)(atc_edit *edit);
} action_type;

static const action_type actions[] = {
    {"add", "Add", NULL, atc_action_add},
    {"duplicate", "Duplicate", NULL, atc_action_duplicate},
    {"update", "Change", NULL, atc_action_update},
    {"remove", "Delete", NULL, atc_action_remove},
    {"reorder", "Reorder", NULL, atc_action_reorder},
    {"movePoint", "Move point", "/adaptive/curves/#/points/#", atc_action_move_point},
    {"moveNotes", "Move notes", CLIP, atc_action_move_notes},
    {"resizeNotes", "Resize notes", CLIP, atc_action_resize_notes},
    {"setVelocity", "Change velocity", CLIP, atc_action_set_velocity},
    {"quantizeNotes", "Quantize notes", CLIP, atc_action_quantize_notes},
    {"moveClip", "Move clip", CLIP, atc_action_move_clip},
    {"trimClip", "Trim clip", CLIP, atc_action_trim_clip},
    {"splitClip", "Split clip", CLIP, atc_action_split_clip},
};

static const atc_item_kind kinds[] = {
    {"/tracks/#", "track", "id", "t", NULL, atc_track_removed},
    {"/adaptive/sections/#", "section", "id", "section", atc_section_changed, atc_section_removed},
    {"/adaptive/markers/#", "marker", "id", "m", atc_marker_changed, atc_marker_removed},
    {"/adaptive/layers/#", "layer", "id", "layer", atc_layer_changed, atc_layer_removed},
    {"/adaptive/parameters/#", "parameter", "name", "parameter", atc_parameter_changed,
     atc_parameter_removed},
    {.pattern = "/adaptive/curves/#", .noun = "curve"},
    {.pattern = "/adaptive/curves/#/points/#", .noun = "point"},
    {.pattern = "/adaptive/transitions/#", .noun = "transition"},
    {.pattern = CLIP, .noun = "clip"},
    {.pattern = CLIP "/notes/#", .noun = "notes"},
    {.pattern = CLIP "/events/#", .noun = "events"},
    {.pattern = "/tracks/#/instrument", .noun = "instrument"},
    {.pattern = "/tracks/#/inserts/#", .noun = "insert"},
    {.pattern = "/master/inserts/#", .noun = "insert"},
    {.pattern = "/master", .noun = "master"},
    {.pattern = "/loop", .noun = "loop"},
    {.pattern = "/tempoMap/#", .noun = "tempo"},
    {.pattern = "/meterMap/#", .noun = "time signature"},
};

size_t atc_path_match(const char *path, const char *pattern) {
    const char *rest = path;
    for (; *pattern != '\0'; pattern++) {
        const size_t length = *pattern == '#' ? strspn(rest, "0123456789") : *pattern == *rest;
        if (length == 0) {
            return 0;
        }
        rest += length;
    }
    return *rest == '\0' || *rest == '/' ? (size_t)(rest - path) : 0;
}

const atc_item_kind *atc_item_kind_at(const char *path) {
    static const atc_item_kind unknown = {.pattern = "", .noun = "item"};
    for (size_t i = 0; path[0] != '\0' && i < ATC_COUNT(kinds); i++) {
        if (atc_path_match(path, kinds[i].pattern) == strlen(path)) {
            return &kinds[i];
        }
    }
    return &unknown;
}

// The kind with an id whose item holds `path`, or null.
static const atc_item_kind *kind_around(const char *path, size_t *length) {
    for (size_t i = 0; kinds[i].id_field != NULL; i++) {
        *length = atc_path_match(path, kinds[i].pattern);
        if (*length > 0) {
            return &kinds[i];
        }
    }
    return NULL;
}

// That of the innermost known thing at or around `at`, or of its items if it is a list.
static const char *noun_of(const atc_node *at) {
    const atc_node item = atc_node_item(at, 0);
    const char *noun = "song";
    size_t longest = 0;
    for (size_t i = 0; i < ATC_COUNT(kinds); i++) {
        const size_t length = atc_path_match(item.path, kinds[i].pattern);
        noun = length > longest ? kinds[i].noun : noun;
        longest = length > longest ? length : longest;
    }
    return noun;
}

bool atc_edit_ok(const atc_edit *edit) {
    return edit->action.document->status == ATC_OK && edit->history->status == ATC_OK;
}

atc_node atc_edit_node(const atc_edit *edit, const char *path) {
    return atc_node_at(edit->history->root, path);
}

void atc_edit_set_number(atc_edit *edit, const atc_node *object, const char *field, double value) {
    json_object *old = atc_tree_field(object->value, field);
    if (!atc_tree_is_number(old) || json_object_get_double(old) != value) {
        atc_history_set(edit->history, object, field, atc_json_new_number(value));
    }
}

void atc_edit_set_text(atc_edit *edit, const atc_node *object, const char *field,
                       const char *text) {
    if (text == NULL) {
        atc_history_unset(edit->history, object, field);
    } else {
        atc_history_set(edit->history, object, field, json_object_new_string(text));
    }
}

// NOLINTNEXTLINE(misc-no-recursion): once for each step of a short path
atc_node atc_edit_make(atc_edit *edit, const char *path, bool list) {
    const atc_node node = atc_edit_node(edit, path);
    if (node.value != NULL) {
        return node;
    }
    const char *step = NULL;
    const atc_node above = atc_node_parent(edit->history->root, path, &step);
    if (strspn(step, "0123456789") > 0) {
        ATC_EDIT_REFUSE(edit, "unknown-place", "name something that is in the song",
                        "there is nothing at \"%s\"", path);
        return node;
    }
    const atc_node parent = atc_edit_make(edit, above.path, false);
    atc_history_set(edit->history, &parent, step,
                    list ? json_object_new_array() : json_object_new_object());
    return atc_edit_node(edit, path);
}

const int32_t *atc_edit_selection(atc_edit *edit, const char *field, const atc_node *list,
                                  int32_t *count) {
    const int32_t length = atc_tree_count(list->value);
    const atc_range range = {0, length - 1, true, "use the index of an item that is there"};
    const atc_json given = atc_json_get(&edit->action, field);
    const int32_t given_count = atc_json_count(&given, ATC_SONG_MAX_NOTES, field);
    int32_t *indexes = atc_json_allocate(given.document, length + 1, sizeof *indexes);
    // First as a flag for each item.
    for (int32_t i = 0; indexes != NULL && i < given_count; i++) {
        const atc_json item = atc_json_item(&given, i);
        indexes[(int32_t)atc_json_as_number(&item, &range, length)] = 1;
    }
    *count = 0;
    for (int32_t i = 0; indexes != NULL && atc_edit_ok(edit) && i < length; i++) {
        if (given.value == NULL || indexes[i] != 0) {
            indexes[(*count)++] = i;
        }
    }
    return indexes;
}

atc_node atc_edit_list_of(atc_edit *edit, int32_t *index) {
    const char *step = "";
    const atc_node list = edit->at.path[0] == '\0'
                              ? edit->at
                              : atc_node_parent(edit->history->root, edit->at.path, &step);
    const bool found = edit->at.value != NULL && atc_tree_count(list.value) > 0;
    *index = found ? (int32_t)strtol(step, NULL, 10) : -1;
    if (!found) {
        ATC_EDIT_REFUSE(edit, "unknown-place", "name an item of a list, such as \"/tracks/0\"",
                        "there is no item at \"%s\"", edit->at.path);
    }
    return list;
}

static const action_type *find_action(atc_edit *edit) {
    const char *names[ATC_COUNT(actions)];
    for (size_t i = 0; i < ATC_COUNT(actions); i++) {
        names[i] = actions[i].name;
    }
    atc_json_require(&edit->action, "action");
    const action_type *type =
        &actions[atc_json_word(&edit->action, "action", ATC_JSON_WORDS(names), 0)];
    const char *path = atc_song_text(&edit->action, "at", "");
    if (!atc_is_pointer(path)) {
        ATC_EDIT_REFUSE(edit, "unknown-place", "write a JSON Pointer, such as \"/tracks/0\"",
                        "\"%s\" is not a place", path);
        return type;
    }
    edit->at = atc_edit_node(edit, path);
    if (edit->song == NULL && atc_same_text(type->pattern, CLIP)) {
        ATC_EDIT_REFUSE(edit, "unknown-place", "open a song", "only a song has clips");
    }
    if (type->pattern != NULL && (edit->at.value == NULL || path[0] == '\0' ||
                                  atc_path_match(path, type->pattern) != strlen(path))) {
        ATC_EDIT_REFUSE(edit, "unknown-place", "name something that is in the song",
                        "%s needs a place like \"%s\", and \"%s\" is none", type->name,
                        type->pattern, path);
    }
    return type;
}

static void run_action(atc_edit *edit, const action_type *type) {
    size_t length = 0;
    const atc_item_kind *kind = kind_around(edit->at.path, &length);
    atc_node item = edit->at;
    item.path[length] = '\0';
    item.value = atc_edit_node(edit, item.path).value;
    const bool watched = kind != NULL && kind->changed != NULL && item.value != NULL;
    json_object *before = watched ? atc_tree_copy(item.value) : NULL;
    if (watched && before == NULL) {
        edit->history->status = ATC_OUT_OF_MEMORY;
        return;
    }
    type->run(edit);
    if (watched && atc_edit_ok(edit) && atc_edit_node(edit, item.path).value == item.value &&
        !json_object_equal(before, item.value)) {
        kind->changed(edit, &item, before);
    }
    json_object_put(before);
}

static atc_status run_one(atc_edit *edit) {
    const action_type *type = find_action(edit);
    const size_t operations = edit->history->open.count;
    if (atc_edit_ok(edit)) {
        if (edit->label[0] == '\0') {
            (void)snprintf(edit->label, sizeof edit->label, "%s%s%s", type->label,
                           type->pattern == NULL ? " " : "",
                           type->pattern == NULL ? noun_of(&edit->at) : "");
        }
        run_action(edit, type);
    }
    if (edit->history->status == ATC_INVALID_ARGUMENT) {
        ATC_EDIT_REFUSE(edit, "unknown-place", "check \"at\" and the indexes",
                        "%s does not fit what is at \"%s\"", type->name, edit->at.path);
    } else if (edit->history->status == ATC_LIMIT_EXCEEDED) {
        ATC_EDIT_REFUSE(edit, "limit-exceeded", "nest it less deeply",
                        "the value would lie too deep for the song to open again");
    }
    ATC_TRY(edit->action.document->status);
    ATC_TRY(edit->history->status);
    if (edit->song != NULL && edit->history->open.count > operations) {
        const atc_reporter reporter = {.host = edit->history->host, .file = edit->song->path};
        const atc_song *song = NULL;
        ATC_TRY(atc_song_compile(edit->history->root, &reporter, true, &song));
        atc_song_release(edit->song);
        edit->song = song;
    }
    return ATC_OK;
}

atc_status atc_edit_run(atc_edit *edit) {
    const atc_json whole = edit->action;
    const char *label = atc_song_text(&whole, "label", "");
    if (strlen(label) >= sizeof edit->label) {
        ATC_EDIT_REFUSE(edit, "limit-exceeded", "use at most 63 bytes", "the label is too long");
    } else {
        memcpy(edit->label, label, strlen(label) + 1);
    }
    if (!atc_same_text(atc_tree_text(whole.value, "action"), "batch")) {
        return run_one(edit);
    }
    const atc_json list = atc_json_get(&whole, "actions");
    const int32_t count = atc_json_count(&list, MAX_BATCH, "actions");
    atc_status status = whole.document->status;
    for (int32_t i = 0; status == ATC_OK && i < count; i++) {
        edit->action = atc_json_item(&list, i);
        status = run_one(edit);
    }
    edit->action = whole;
    return status;
}
