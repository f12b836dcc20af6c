// The actions that work on any part of a song.
#include "song/edit.h"

#include "song/reader.h"

#include <json-c/json.h>
#include <math.h>
#include <stdio.h>

bool atc_list_has(json_object *list, const char *field, const char *text,
                  const json_object *except) {
    for (int32_t i = 0; i < atc_tree_count(list); i++) {
        json_object *item = json_object_array_get_idx(list, (size_t)i);
        if (item != except && atc_same_text(atc_tree_text(item, field), text)) {
            return true;
        }
    }
    return false;
}

const char *atc_lost_name(json_object *list, json_object *before, json_object *now) {
    const char *name = atc_tree_text(before, "name");
    const bool lost = name != NULL && !atc_same_text(name, atc_tree_text(now, "name")) &&
                      !atc_list_has(list, "id", name, now) &&
                      !atc_list_has(list, "name", name, now);
    return lost ? name : NULL;
}

static void check_id(atc_edit *edit, const atc_item_kind *kind, json_object *list,
                     json_object *item) {
    const char *id = atc_tree_text(item, kind->id_field);
    if (id == NULL || id[0] == '\0' || id[0] == '@' || strcmp(id, "*") == 0) {
        ATC_EDIT_REFUSE(edit, "invalid-value", "give it one that is not empty, \"*\" or \"@...\"",
                        "a %s needs a proper %s", kind->noun, kind->id_field);
    } else if (atc_list_has(list, kind->id_field, id, item)) {
        ATC_EDIT_REFUSE(edit, "duplicate-id", "choose another", "another %s has the %s \"%s\"",
                        kind->noun, kind->id_field, id);
    }
}

// Copies the fields that are not null over those of `object`, and removes the others.
static bool lay_over(json_object *object, json_object *fields) {
    for (const struct lh_entry *entry = lh_table_head(json_object_get_object(fields));
         entry != NULL; entry = lh_entry_next(entry)) {
        json_object *copy = atc_tree_copy(lh_entry_v(entry));
        if (lh_entry_v(entry) == NULL) {
            json_object_object_del(object, lh_entry_k(entry));
        } else if (copy == NULL || json_object_object_add(object, lh_entry_k(entry), copy) != 0) {
            json_object_put(copy);
            return false;
        }
    }
    return true;
}

// Takes `value` over, and gives it with a free id as its first field if it needs one.
static json_object *with_id(const atc_item_kind *kind, json_object *list, json_object *value) {
    if (kind->id_field == NULL || !json_object_is_type(value, json_type_object) ||
        atc_tree_field(value, kind->id_field) != NULL) {
        return value;
    }
    char id[32];
    int32_t number = atc_tree_count(list);
    do {
        (void)snprintf(id, sizeof id, "%s%d", kind->id_prefix, (int)++number);
    } while (atc_list_has(list, kind->id_field, id, NULL));
    json_object_object_del(value, kind->id_field);
    json_object *made = json_object_new_object();
    const bool whole =
        made != NULL &&
        json_object_object_add(made, kind->id_field, json_object_new_string(id)) == 0 &&
        lay_over(made, value);
    json_object_put(value);
    if (!whole) {
        json_object_put(made);
    }
    return whole ? made : NULL;
}

static double x_of(json_object *point) {
    return atc_tree_count(point) > 0 ? json_object_get_double(json_object_array_get_idx(point, 0))
                                     : 0;
}

static void insert_item(atc_edit *edit, const atc_node *list, int32_t index, json_object *value) {
    const atc_item_kind *kind = atc_item_kind_at(atc_node_item(list, 0).path);
    if (strcmp(kind->noun, "point") == 0) {
        for (index = atc_tree_count(list->value);
             index > 0 && x_of(atc_node_item(list, index - 1).value) > x_of(value);) {
            index--;
        }
    }
    atc_history_insert(edit->history, list, index, with_id(kind, list->value, value));
    const atc_node item = atc_node_item(list, index);
    if (atc_edit_ok(edit) && kind->id_field != NULL) {
        check_id(edit, kind, list->value, item.value);
    }
    if (atc_edit_ok(edit) && kind->changed != NULL) {
        kind->changed(edit, &item, NULL);
    }
}

void atc_action_add(atc_edit *edit) {
    const atc_json values = atc_json_get(&edit->action, "values");
    const int32_t count =
        values.value == NULL ? 1 : atc_json_count(&values, ATC_SONG_MAX_NOTES, "values");
    const atc_node list = atc_edit_make(edit, edit->at.path, true);
    const int32_t length = atc_tree_count(list.value);
    const atc_range range = {0, length, true, "use an index from 0 to the list's length"};
    const int32_t index = atc_json_integer(&edit->action, "index", &range, length);
    for (int32_t i = 0; i < count && atc_edit_ok(edit); i++) {
        const atc_json value =
            values.value == NULL ? atc_json_get(&edit->action, "value") : atc_json_item(&values, i);
        if (value.value == NULL) {
            ATC_JSON_REFUSE(&value, "missing-field", "give it a value", "there is nothing to add");
        } else {
            insert_item(edit, &list, index + i, atc_tree_copy(value.value));
        }
    }
}

void atc_action_duplicate(atc_edit *edit) {
    int32_t index = 0;
    const atc_node list = atc_edit_list_of(edit, &index);
    const atc_json fields = atc_json_get(&edit->action, "fields");
    const bool changes = atc_json_expect(&fields, ATC_JSON_OBJECT, "an object");
    if (!atc_edit_ok(edit)) {
        return;
    }
    const atc_item_kind *kind = atc_item_kind_at(edit->at.path);
    json_object *copy = atc_tree_copy(edit->at.value);
    const bool object = json_object_is_type(copy, json_type_object);
    if (object && kind->id_field != NULL) {
        json_object_object_del(copy, kind->id_field);
    }
    if (object && changes && !lay_over(copy, fields.value)) {
        json_object_put(copy);
        copy = NULL;
    }
    insert_item(edit, &list, index + 1, copy);
}

static void update_field(atc_edit *edit, const atc_node *object, const char *field,
                         json_object *value) {
    const bool fixed =
        object->path[0] == '\0' && (strcmp(field, "format") == 0 || strcmp(field, "ppq") == 0);
    if (fixed) {
        ATC_EDIT_REFUSE(edit, "invalid-value", "leave it as it is",
                        "changing \"%s\" would change what the rest of the song means", field);
    } else if (value == NULL) {
        atc_history_unset(edit->history, object, field);
    } else {
        atc_history_set(edit->history, object, field, atc_tree_copy(value));
    }
}

void atc_action_update(atc_edit *edit) {
    atc_json_require(&edit->action, "fields");
    const atc_json fields = atc_json_get(&edit->action, "fields");
    if (!atc_json_expect(&fields, ATC_JSON_OBJECT, "an object")) {
        return;
    }
    const atc_node object = atc_edit_make(edit, edit->at.path, false);
    const char *old_id = atc_tree_text(object.value, "id"); // the history keeps it alive
    for (const struct lh_entry *entry = lh_table_head(json_object_get_object(fields.value));
         entry != NULL && atc_edit_ok(edit); entry = lh_entry_next(entry)) {
        update_field(edit, &object, lh_entry_k(entry), lh_entry_v(entry));
    }
    const atc_item_kind *kind = atc_item_kind_at(object.path);
    if (atc_edit_ok(edit) && kind->id_field != NULL &&
        json_object_object_get_ex(fields.value, kind->id_field, NULL)) {
        int32_t index = 0;
        check_id(edit, kind, atc_edit_list_of(edit, &index).value, object.value);
        if (kind->removed == atc_track_removed) {
            atc_track_renamed(edit, old_id, atc_tree_text(object.value, "id"));
        }
    }
}

static void remove_item(atc_edit *edit, const atc_node *list, int32_t index) {
    const atc_node item = atc_node_item(list, index);
    const atc_item_kind *kind = atc_item_kind_at(item.path);
    atc_history_remove(edit->history, list, index);
    if (atc_edit_ok(edit) && kind->removed != NULL) {
        kind->removed(edit, item.value); // the history keeps it alive
    }
}

void atc_action_remove(atc_edit *edit) {
    int32_t index = 0;
    if (!atc_json_has(&edit->action, "indexes")) {
        const atc_node list = atc_edit_list_of(edit, &index);
        remove_item(edit, &list, index);
        return;
    }
    const int32_t *indexes = atc_edit_selection(edit, "indexes", &edit->at, &index);
    while (index > 0 && atc_edit_ok(edit)) {
        remove_item(edit, &edit->at, indexes[--index]);
    }
}

void atc_action_reorder(atc_edit *edit) {
    int32_t index = 0;
    const atc_node list = atc_edit_list_of(edit, &index);
    const atc_range range = {0, atc_tree_count(list.value) - 1, true,
                             "use the index that it should have afterwards"};
    atc_json_require(&edit->action, "to");
    const int32_t to = atc_json_integer(&edit->action, "to", &range, 0);
    if (atc_edit_ok(edit)) {
        atc_history_move(edit->history, &list, index, &list, to);
    }
}

// A point stays between its neighbours, so that its index holds throughout a drag.
void atc_action_move_point(atc_edit *edit) {
    int32_t index = 0;
    const atc_node points = atc_edit_list_of(edit, &index);
    if (atc_json_has(&edit->action, "x")) {
        json_object *left = atc_node_item(&points, index - 1).value;
        json_object *right = atc_node_item(&points, index + 1).value;
        const double x = atc_clamp(atc_json_number(&edit->action, "x", &atc_range_value, 0),
                                   left == NULL ? -HUGE_VAL : x_of(left),
                                   right == NULL ? HUGE_VAL : x_of(right));
        atc_history_replace(edit->history, &edit->at, 0, atc_json_new_number(x));
    }
    if (atc_json_has(&edit->action, "y")) {
        const double y = atc_json_number(&edit->action, "y", &atc_range_value, 0);
        atc_history_replace(edit->history, &edit->at, 1, atc_json_new_number(y));
    }
}
