// Places in a JSON tree, named by JSON Pointers whose steps need no escapes.
#ifndef ATC_SONG_TREE_H
#define ATC_SONG_TREE_H

#include "base/util.h"

#define ATC_MAX_POINTER 160

typedef struct atc_node {
    struct json_object *value; // null when absent
    char path[ATC_MAX_POINTER + 64];
} atc_node;

// Whether it is like "/tracks/0/clips", or empty for the root.
bool atc_is_pointer(const char *path);

// The value at a pointer, or null. Everything that is cached on a list along the way is dropped,
// as the caller is about to change something there.
struct json_object *atc_tree_touch(struct json_object *root, const char *path);

atc_node atc_node_at(struct json_object *root, const char *path);
atc_node atc_node_field(const atc_node *object, const char *field);
atc_node atc_node_item(const atc_node *list, int32_t index);

// The path without its last step, which goes to `step`. The path must not be the root's.
atc_node atc_node_parent(struct json_object *root, const char *path, const char **step);

// These are 0, null or the fallback for a value of another type.
int32_t atc_tree_count(struct json_object *list);
struct json_object *atc_tree_field(struct json_object *object, const char *field);
const char *atc_tree_as_text(struct json_object *value);
const char *atc_tree_text(struct json_object *object, const char *field);
bool atc_tree_is_number(struct json_object *value);
double atc_tree_number(struct json_object *object, const char *field, double fallback);

// False if either is null.
bool atc_same_text(const char *a, const char *b);

// Lists and objects are new, and the rest is shared. Null when memory runs out.
struct json_object *atc_tree_copy(struct json_object *value);

int32_t atc_tree_depth(struct json_object *value);

#endif
