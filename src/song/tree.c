#include "song/tree.h"

#include <json-c/json.h>
#include <stdio.h>
#include <stdlib.h>

bool atc_is_pointer(const char *path) {
    static const char allowed[] =
        "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-/";
    const size_t length = strlen(path);
    return length == 0 || (path[0] == '/' && path[length - 1] != '/' && length <= ATC_MAX_POINTER &&
                           strspn(path, allowed) == length && strstr(path, "//") == NULL);
}

static json_object *step_into(json_object *value, const char *step, size_t length) {
    char name[ATC_MAX_POINTER + 64];
    memcpy(name, step, length);
    name[length] = '\0';
    if (!json_object_is_type(value, json_type_array)) {
        return atc_tree_field(value, name);
    }
    const bool index =
        length < 10 && strspn(name, "0123456789") == length && (name[0] != '0' || length == 1);
    return index ? json_object_array_get_idx(value, strtoul(name, NULL, 10)) : NULL;
}

static json_object *walk(json_object *value, const char *path, bool touch) {
    while (value != NULL && *path == '/') {
        const size_t length = strcspn(path + 1, "/");
        value = step_into(value, path + 1, length);
        path += length + 1;
        if (touch && json_object_is_type(value, json_type_array)) {
            json_object_set_userdata(value, NULL, NULL);
        }
    }
    return value;
}

json_object *atc_tree_touch(json_object *root, const char *path) {
    return walk(root, path, true);
}

atc_node atc_node_at(json_object *root, const char *path) {
    atc_node node = {.value = walk(root, path, false)};
    (void)snprintf(node.path, sizeof node.path, "%s", path);
    return node;
}

atc_node atc_node_field(const atc_node *object, const char *field) {
    atc_node node = {.value = atc_tree_field(object->value, field)};
    (void)snprintf(node.path, sizeof node.path, "%.190s/%.32s", object->path, field);
    return node;
}

atc_node atc_node_item(const atc_node *list, int32_t index) {
    atc_node node = {.value = index >= 0 && index < atc_tree_count(list->value)
                                  ? json_object_array_get_idx(list->value, (size_t)index)
                                  : NULL};
    (void)snprintf(node.path, sizeof node.path, "%.190s/%d", list->path, (int)index);
    return node;
}

atc_node atc_node_parent(json_object *root, const char *path, const char **step) {
    const char *slash = strrchr(path, '/');
    *step = slash + 1;
    atc_node node = {0};
    memcpy(node.path, path, (size_t)(slash - path));
    node.value = walk(root, node.path, false);
    return node;
}

int32_t atc_tree_count(json_object *list) {
    return json_object_is_type(list, json_type_array) ? (int32_t)json_object_array_length(list) : 0;
}

json_object *atc_tree_field(json_object *object, const char *field) {
    return json_object_is_type(object, json_type_object) ? json_object_object_get(object, field)
                                                         : NULL;
}

const char *atc_tree_as_text(json_object *value) {
    return json_object_is_type(value, json_type_string) ? json_object_get_string(value) : NULL;
}

const char *atc_tree_text(json_object *object, const char *field) {
    return atc_tree_as_text(atc_tree_field(object, field));
}

bool atc_tree_is_number(json_object *value) {
    return json_object_is_type(value, json_type_int) ||
           json_object_is_type(value, json_type_double);
}

double atc_tree_number(json_object *object, const char *field, double fallback) {
    json_object *value = atc_tree_field(object, field);
    return atc_tree_is_number(value) ? json_object_get_double(value) : fallback;
}

bool atc_same_text(const char *a, const char *b) {
    return a != NULL && b != NULL && strcmp(a, b) == 0;
}

static const struct lh_entry *first_entry(json_object *value) {
    return json_object_is_type(value, json_type_object)
               ? lh_table_head(json_object_get_object(value))
               : NULL;
}

// Adds a copy to a list, or with a key to an object.
// NOLINTNEXTLINE(misc-no-recursion): trees nest at most 32 deep
static bool add_copy(json_object *parent, const char *key, json_object *value) {
    json_object *copy = atc_tree_copy(value);
    if ((copy != NULL || value == NULL) &&
        (key == NULL ? json_object_array_add(parent, copy)
                     : json_object_object_add(parent, key, copy)) == 0) {
        return true;
    }
    json_object_put(copy);
    return false;
}

// NOLINTNEXTLINE(misc-no-recursion): trees nest at most 32 deep
json_object *atc_tree_copy(json_object *value) {
    const bool list = json_object_is_type(value, json_type_array);
    if (!list && !json_object_is_type(value, json_type_object)) {
        return json_object_get(value);
    }
    json_object *copy = list ? json_object_new_array() : json_object_new_object();
    bool whole = copy != NULL;
    for (int32_t i = 0; whole && i < atc_tree_count(value); i++) {
        whole = add_copy(copy, NULL, json_object_array_get_idx(value, (size_t)i));
    }
    for (const struct lh_entry *entry = first_entry(value); whole && entry != NULL;
         entry = lh_entry_next(entry)) {
        whole = add_copy(copy, lh_entry_k(entry), lh_entry_v(entry));
    }
    if (!whole) {
        json_object_put(copy);
    }
    return whole ? copy : NULL;
}

// NOLINTNEXTLINE(misc-no-recursion): trees nest at most 32 deep
int32_t atc_tree_depth(json_object *value) {
    int32_t deepest = 0;
    for (int32_t i = 0; i < atc_tree_count(value); i++) {
        deepest = atc_max32(deepest, atc_tree_depth(json_object_array_get_idx(value, (size_t)i)));
    }
    for (const struct lh_entry *entry = first_entry(value); entry != NULL;
         entry = lh_entry_next(entry)) {
        deepest = atc_max32(deepest, atc_tree_depth(lh_entry_v(entry)));
    }
    return deepest + 1;
}
