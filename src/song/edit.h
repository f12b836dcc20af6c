// What the actions share. An action reads its arguments as formats/json.h does, so its first fault
// stays in that document's status; the caller then rolls everything back.
#ifndef ATC_SONG_EDIT_H
#define ATC_SONG_EDIT_H

#include "formats/json.h"
#include "song/history.h"
#include "song/song.h"

typedef struct atc_edit {
    atc_history *history;
    // Held; as it was before the action, and afterwards as it is then. Null in another format.
    const atc_song *song;
    atc_json action;
    atc_node at; // what the action names
    char label[64];
} atc_edit;

atc_status atc_edit_run(atc_edit *edit);

#define ATC_EDIT_REFUSE(edit, ...) ATC_JSON_REFUSE(&(edit)->action, __VA_ARGS__)

bool atc_edit_ok(const atc_edit *edit);
atc_node atc_edit_node(const atc_edit *edit, const char *path);
void atc_edit_set_number(atc_edit *edit, const atc_node *object, const char *field, double value);
void atc_edit_set_text(atc_edit *edit, const atc_node *object, const char *field, const char *text);

// The node, made as an empty list or object if it is absent, along with the objects above it.
atc_node atc_edit_make(atc_edit *edit, const char *path, bool list);

// The action's indexes into `list` from its `field`, rising and each once; without it, all.
const int32_t *atc_edit_selection(atc_edit *edit, const char *field, const atc_node *list,
                                  int32_t *count);

// The length of the start of `path` that a pattern such as "/tracks/#" covers, or 0.
size_t atc_path_match(const char *path, const char *pattern);

// The list that `at` is an item of. Refuses anything else.
atc_node atc_edit_list_of(atc_edit *edit, int32_t *index);

// A kind of item that has an id, or that other items depend on.
typedef struct atc_item_kind {
    const char *pattern, *noun;
    const char *id_field, *id_prefix; // or null
    // Both may be null. The first runs once an item is new (`before` is null) or anything in it
    // has changed, and the second once it is gone.
    void (*changed)(atc_edit *edit, const atc_node *item, struct json_object *before);
    void (*removed)(atc_edit *edit, struct json_object *item);
} atc_item_kind;

// The kind of the item at exactly this path; its noun is "item" if nothing is known of it.
const atc_item_kind *atc_item_kind_at(const char *path);

void atc_action_add(atc_edit *edit);
void atc_action_duplicate(atc_edit *edit);
void atc_action_update(atc_edit *edit);
void atc_action_remove(atc_edit *edit);
void atc_action_reorder(atc_edit *edit);
void atc_action_move_point(atc_edit *edit);

void atc_action_move_notes(atc_edit *edit);
void atc_action_resize_notes(atc_edit *edit);
void atc_action_set_velocity(atc_edit *edit);
void atc_action_quantize_notes(atc_edit *edit);
void atc_action_move_clip(atc_edit *edit);
void atc_action_trim_clip(atc_edit *edit);
void atc_action_split_clip(atc_edit *edit);

void atc_section_changed(atc_edit *edit, const atc_node *item, struct json_object *before);
void atc_section_removed(atc_edit *edit, struct json_object *item);
void atc_marker_changed(atc_edit *edit, const atc_node *item, struct json_object *before);
void atc_marker_removed(atc_edit *edit, struct json_object *item);
// A track has no `changed`, for which every edit of a note would have to copy it.
void atc_track_renamed(atc_edit *edit, const char *from, const char *to);
void atc_track_removed(atc_edit *edit, struct json_object *item);
void atc_layer_changed(atc_edit *edit, const atc_node *item, struct json_object *before);
void atc_layer_removed(atc_edit *edit, struct json_object *item);
void atc_parameter_changed(atc_edit *edit, const atc_node *item, struct json_object *before);
void atc_parameter_removed(atc_edit *edit, struct json_object *item);

// Whether an item of the list, other than `except`, has this text in its field.
bool atc_list_has(struct json_object *list, const char *field, const char *text,
                  const struct json_object *except);

// The name that an item has lost, if references may have used it; else null. `now` may be null.
const char *atc_lost_name(struct json_object *list, struct json_object *before,
                          struct json_object *now);

#endif
