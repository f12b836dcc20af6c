// Keeps what refers to tracks, layers, parameters and labels right.
#include "song/edit.h"

#include <json-c/json.h>
#include <math.h>

#define CURVES "/adaptive/curves"

// Renames what a field of each item names. For a null `to`, the field goes, or the whole item.
static void retarget_items(atc_edit *edit, const char *path, const char *field, const char *from,
                           const char *to, bool whole) {
    const atc_node list = atc_edit_node(edit, path);
    for (int32_t i = atc_tree_count(list.value) - 1; i >= 0; i--) {
        const atc_node item = atc_node_item(&list, i);
        if (!atc_same_text(atc_tree_text(item.value, field), from)) {
            continue;
        }
        if (to == NULL && whole) {
            atc_history_remove(edit->history, &list, i);
        } else {
            atc_edit_set_text(edit, &item, field, to);
        }
    }
}

static void rename_key(atc_edit *edit, const atc_node *object, const char *from, const char *to) {
    json_object *value = from == NULL ? NULL : atc_tree_field(object->value, from);
    if (value != NULL && to != NULL) {
        atc_history_set(edit->history, object, to, atc_tree_copy(value));
    }
    if (value != NULL) {
        atc_history_unset(edit->history, object, from);
    }
}

// In a manifest, layers are the keys of stems and tails, though not in a stinger.
static void retarget_stems(atc_edit *edit, const char *from, const char *to) {
    const atc_node sections = atc_edit_node(edit, "/adaptive/sections");
    for (int32_t i = 0; i < atc_tree_count(sections.value); i++) {
        const atc_node section = atc_node_item(&sections, i);
        const atc_node stems = atc_node_field(&section, "stems");
        const atc_node markers = atc_node_field(&section, "markers");
        if (!atc_same_text(atc_tree_text(section.value, "kind"), "stinger")) {
            rename_key(edit, &stems, from, to);
        }
        for (int32_t j = 0; j < atc_tree_count(markers.value); j++) {
            const atc_node marker = atc_node_item(&markers, j);
            const atc_node tails = atc_node_field(&marker, "tails");
            rename_key(edit, &tails, from, to);
        }
    }
}

void atc_track_renamed(atc_edit *edit, const char *from, const char *to) {
    const atc_node tracks = atc_edit_node(edit, "/tracks");
    if (atc_list_has(tracks.value, "id", from, NULL)) {
        return;
    }
    for (int32_t i = 0; i < atc_tree_count(tracks.value); i++) {
        const atc_node track = atc_node_item(&tracks, i);
        retarget_items(edit, atc_node_field(&track, "inserts").path, "sideChain", from, to, false);
    }
}

void atc_track_removed(atc_edit *edit, json_object *item) {
    atc_track_renamed(edit, atc_tree_text(item, "id"), NULL);
}

static void retarget_layer(atc_edit *edit, json_object *before, json_object *now) {
    json_object *layers = atc_edit_node(edit, "/adaptive/layers").value;
    const char *id = atc_tree_text(before, "id");
    const char *names[] = {atc_list_has(layers, "id", id, NULL) ? NULL : id,
                           atc_lost_name(layers, before, now)};
    for (size_t i = 0; i < ATC_COUNT(names); i++) {
        retarget_items(edit, "/tracks", "layer", names[i], atc_tree_text(now, "id"), false);
        retarget_items(edit, CURVES, "layer", names[i], atc_tree_text(now, "id"), true);
        if (edit->song == NULL) {
            retarget_stems(edit, names[i], atc_tree_text(now, "id"));
        }
    }
}

void atc_layer_changed(atc_edit *edit, const atc_node *item, json_object *before) {
    if (before != NULL) {
        retarget_layer(edit, before, item->value);
    }
}

void atc_layer_removed(atc_edit *edit, json_object *item) {
    retarget_layer(edit, item, NULL);
}

typedef struct parameter_change {
    atc_edit *edit;
    json_object *before, *now; // `now` is null once it is gone
    json_object *old_labels, *labels;
} parameter_change;

static const char *label_at(json_object *labels, int32_t index) {
    return index >= 0 && index < atc_tree_count(labels)
               ? atc_tree_as_text(json_object_array_get_idx(labels, (size_t)index))
               : NULL;
}

static int32_t find_label(json_object *labels, const char *label) {
    for (int32_t i = 0; i < atc_tree_count(labels); i++) {
        if (atc_same_text(label_at(labels, i), label)) {
            return i;
        }
    }
    return -1;
}

// A label keeps its name and may move, or keeps its place under a new name, or is gone: -1.
static int32_t follow_label(const parameter_change *change, int32_t index) {
    const int32_t moved = find_label(change->labels, label_at(change->old_labels, index));
    const char *successor = label_at(change->labels, index);
    const bool renamed = successor != NULL && find_label(change->old_labels, successor) < 0;
    return moved < 0 && renamed ? index : moved;
}

// What a value that stood for a label is now, in the same form: itself if it stood for none, and
// null if the label is gone.
static json_object *follow_value(const parameter_change *change, json_object *value) {
    int32_t index = find_label(change->old_labels, atc_tree_as_text(value));
    if (atc_tree_is_number(value)) {
        const double number = json_object_get_double(value);
        const bool whole =
            number >= 0 && number < atc_tree_count(change->old_labels) && number == floor(number);
        index = whole ? (int32_t)number : -1;
    }
    if (index < 0 || json_object_equal(change->old_labels, change->labels)) {
        return json_object_get(value);
    }
    if (atc_tree_count(change->labels) == 0) {
        return atc_tree_is_number(value) ? json_object_get(value) : json_object_new_int(index);
    }
    index = follow_label(change, index);
    if (index < 0) {
        return NULL;
    }
    return atc_tree_is_number(value) ? json_object_new_int(index)
                                     : json_object_new_string(label_at(change->labels, index));
}

// False if the comparison no longer means anything.
static bool follow_comparison(const parameter_change *change, const atc_node *comparison) {
    if (!atc_same_text(atc_tree_text(comparison->value, "parameter"),
                       atc_tree_text(change->before, "name"))) {
        return true;
    }
    json_object *value = change->now == NULL
                             ? NULL
                             : follow_value(change, atc_tree_field(comparison->value, "value"));
    if (value == NULL) {
        return false;
    }
    atc_history_set(change->edit->history, comparison, "value", value);
    atc_edit_set_text(change->edit, comparison, "parameter", atc_tree_text(change->now, "name"));
    return true;
}

// A rule never comes to fire more often than it did: where it would, it loses its condition, and
// then only serves the game's goto.
static void follow_condition(const parameter_change *change, const atc_node *rule) {
    const atc_node when = atc_node_field(rule, "when");
    const atc_node all = atc_node_field(&when, "all");
    const atc_node any = atc_node_field(&when, "any");
    bool kept = true;
    for (int32_t i = 0; i < atc_tree_count(all.value); i++) {
        const atc_node comparison = atc_node_item(&all, i);
        kept = follow_comparison(change, &comparison) && kept;
    }
    for (int32_t i = atc_tree_count(any.value) - 1; i >= 0; i--) {
        const atc_node comparison = atc_node_item(&any, i);
        if (!follow_comparison(change, &comparison)) {
            atc_history_remove(change->edit->history, &any, i);
            kept = kept && atc_tree_count(any.value) > 0;
        }
    }
    if (!kept) {
        atc_history_unset(change->edit->history, rule, "when");
    }
}

static double x_at(const atc_node *points, int32_t index) {
    const atc_node point = atc_node_item(points, index);
    return json_object_get_double(atc_node_item(&point, 0).value);
}

static void follow_points(const parameter_change *change, const atc_node *curve) {
    atc_history *history = change->edit->history;
    const atc_node points = atc_node_field(curve, "points");
    for (int32_t i = atc_tree_count(points.value) - 1; i >= 0; i--) {
        const atc_node point = atc_node_item(&points, i);
        json_object *x = follow_value(change, atc_node_item(&point, 0).value);
        if (x == NULL) {
            atc_history_remove(history, &points, i);
            continue;
        }
        atc_history_replace(history, &point, 0, x);
        int32_t to = i;
        while (to + 1 < atc_tree_count(points.value) && x_at(&points, to + 1) < x_at(&points, i)) {
            to++;
        }
        atc_history_move(history, &points, i, &points, to);
    }
}

static void follow_parameter(const parameter_change *change) {
    atc_edit *edit = change->edit;
    const char *name = atc_tree_text(change->before, "name");
    if (atc_list_has(atc_edit_node(edit, "/adaptive/parameters").value, "name", name,
                     change->now)) {
        return;
    }
    const atc_node curves = atc_edit_node(edit, CURVES);
    const bool relabeled =
        change->now != NULL && !json_object_equal(change->old_labels, change->labels);
    for (int32_t i = 0; relabeled && i < atc_tree_count(curves.value); i++) {
        const atc_node curve = atc_node_item(&curves, i);
        if (atc_same_text(atc_tree_text(curve.value, "parameter"), name)) {
            follow_points(change, &curve);
        }
    }
    retarget_items(edit, CURVES, "parameter", name, atc_tree_text(change->now, "name"), true);
    const atc_node rules = atc_edit_node(edit, "/adaptive/transitions");
    for (int32_t i = 0; i < atc_tree_count(rules.value); i++) {
        const atc_node rule = atc_node_item(&rules, i);
        follow_condition(change, &rule);
    }
}

void atc_parameter_changed(atc_edit *edit, const atc_node *item, json_object *before) {
    if (before == NULL) {
        return;
    }
    const parameter_change change = {edit, before, item->value, atc_tree_field(before, "labels"),
                                     atc_tree_field(item->value, "labels")};
    follow_parameter(&change);
    json_object *initial = atc_tree_field(item->value, "default");
    if (initial != NULL && json_object_equal(initial, atc_tree_field(before, "default"))) {
        initial = follow_value(&change, initial);
        if (initial == NULL) {
            atc_history_unset(edit->history, item, "default");
        } else {
            atc_history_set(edit->history, item, "default", initial);
        }
    }
}

void atc_parameter_removed(atc_edit *edit, json_object *item) {
    follow_parameter(&(parameter_change){.edit = edit, .before = item});
}
