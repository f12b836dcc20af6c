// Undoable changes to any JSON tree. Undoing gives back the same tree, down to the order of its
// fields and the spelling of its numbers.
//
// Operations gather in an open step, until it is committed or rolled back. Each one that is done,
// undone or redone is also written to `patch`, for a copy of the tree elsewhere to follow.
#ifndef ATC_SONG_HISTORY_H
#define ATC_SONG_HISTORY_H

#include "song/json_text.h"
#include "song/tree.h"

typedef struct atc_operations {
    struct atc_operation *items;
    size_t count, capacity;
} atc_operations;

typedef struct atc_step {
    atc_operations operations;
    char label[64];
} atc_step;

// Start from `{.host = ..., .root = ..., .patch.host = ...}`. The root stays the caller's.
typedef struct atc_history {
    const atc_host *host;
    struct json_object *root;
    atc_step *steps;
    size_t count, capacity;
    size_t done;  // the steps after these can be redone
    size_t saved; // `done` when the tree was last saved; SIZE_MAX once that state is lost

    atc_operations open;
    atc_status status; // of the open step; after a failure its operations do nothing
    atc_text patch;    // the items of a JSON Patch (RFC 6902), with commas between

    uint64_t gesture;            // of the last step, while it may be continued
    struct json_object *dragged; // the paths of the plain values that it ends by replacing
} atc_history;

void atc_history_free(atc_history *history);

// These take `value` over. A null one means that memory ran out, and fails the step. Setting a
// value that is there already does nothing, and neither does unsetting a field that is absent.
void atc_history_set(atc_history *history, const atc_node *object, const char *field,
                     struct json_object *value);
void atc_history_unset(atc_history *history, const atc_node *object, const char *field);
void atc_history_replace(atc_history *history, const atc_node *list, int32_t index,
                         struct json_object *value);
void atc_history_insert(atc_history *history, const atc_node *list, int32_t index,
                        struct json_object *value);
void atc_history_remove(atc_history *history, const atc_node *list, int32_t index);

// `to` is the item's index afterwards. The move must not shift either list's own path.
void atc_history_move(atc_history *history, const atc_node *list, int32_t from,
                      const atc_node *target, int32_t to);

// Makes the open step undoable. One with the last step's gesture, other than 0, joins that step.
// After a failure the step is still open.
atc_status atc_history_commit(atc_history *history, const char *label, uint64_t gesture);
void atc_history_roll_back(atc_history *history);

// False when there is nothing to do.
bool atc_history_undo(atc_history *history);
bool atc_history_redo(atc_history *history);

void atc_history_mark_saved(atc_history *history);

#endif
