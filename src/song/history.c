// Each operation exchanges what it holds with what the tree holds, and so is its own inverse.
#include "song/history.h"

#include <json-c/json.h>
#include <stdio.h>

// The reader takes no more.
enum {
    MAX_DEPTH = 32
};

typedef enum operation_kind {
    SWAP_FIELD,
    SWAP_ITEM,
    TOGGLE_ITEM,
    MOVE_ITEM
} operation_kind;

typedef struct atc_operation {
    operation_kind kind;
    bool holds;    // a value that is not in the tree, which may be JSON's null
    bool plain;    // it last put a number, text or flag in place of another
    int32_t index; // of an item, or of a field among its object's
    int32_t to;
    json_object *value;
    char *texts;              // holds the two below
    const char *path, *other; // `other` is a field's name, or the list that an item moves to
} operation;

static void add_path(atc_text *text, const char *path, const char *field, int32_t index) {
    atc_text pointer = {.host = text->host};
    char step[16];
    (void)snprintf(step, sizeof step, "/%d", (int)index);
    atc_text_add(&pointer, path);
    atc_text_add(&pointer, field == NULL ? step : "/");
    for (; field != NULL && *field != '\0'; field++) {
        const char plain[] = {*field, '\0'};
        atc_text_add(&pointer, *field == '~' ? "~0" : *field == '/' ? "~1" : plain);
    }
    atc_text_add_quoted(text, pointer.failed ? "" : pointer.bytes);
    text->failed = text->failed || pointer.failed;
    atc_text_free(&pointer);
}

static void write_patch(atc_text *patch, const char *verb, const operation *op,
                        json_object *value) {
    atc_text_add(patch, patch->size == 0 ? "{\"op\":\"" : ",{\"op\":\"");
    atc_text_add(patch, verb);
    atc_text_add(patch, "\",\"path\":");
    add_path(patch, op->path, op->kind == SWAP_FIELD ? op->other : NULL, op->index);
    if (op->kind == MOVE_ITEM) {
        atc_text_add(patch, ",\"from\":");
        add_path(patch, op->other, NULL, op->to);
    } else if (strcmp(verb, "remove") != 0) {
        atc_text_add(patch, ",\"value\":");
        atc_text_add_json(patch, value);
    }
    atc_text_add(patch, "}");
}

static bool is_plain(json_object *value) {
    return !json_object_is_type(value, json_type_array) &&
           !json_object_is_type(value, json_type_object);
}

static json_object *take_item(json_object *list, int32_t index) {
    json_object *item = json_object_get(json_object_array_get_idx(list, (size_t)index));
    (void)json_object_array_del_idx(list, (size_t)index, 1);
    return item;
}

// A list never gives room back, so this cannot fail where an item has been before.
static bool put_item(json_object *list, int32_t index, json_object *item) {
    if (json_object_array_add(list, item) != 0) {
        return false;
    }
    const array_list *items = json_object_get_array(list);
    void **slot = items->array + index;
    memmove(slot + 1, slot, (items->length - 1 - (size_t)index) * sizeof *slot);
    *slot = item;
    return true;
}

static int32_t position_of(json_object *object, const char *field) {
    int32_t position = 0;
    for (const struct lh_entry *entry = lh_table_head(json_object_get_object(object));
         entry != NULL && strcmp(lh_entry_k(entry), field) != 0; entry = lh_entry_next(entry)) {
        position++;
    }
    return position;
}

// json-c only adds fields at the end, so the new one is relinked to where it was.
static void move_last_field(json_object *object, int32_t position) {
    struct lh_table *table = json_object_get_object(object);
    struct lh_entry *last = table->tail;
    struct lh_entry *after = table->head;
    for (int32_t i = 0; i < position && after != last; i++) {
        after = after->next;
    }
    if (after == last) {
        return;
    }
    table->tail = last->prev;
    table->tail->next = NULL;
    last->prev = after->prev;
    last->next = after;
    *(after == table->head ? &table->head : &after->prev->next) = last;
    after->prev = last;
}

static bool swap_field(atc_history *history, json_object *object, operation *op) {
    json_object *old = NULL;
    const bool had = json_object_object_get_ex(object, op->other, &old);
    const int32_t position = position_of(object, op->other);
    old = json_object_get(old);
    if (!op->holds) {
        json_object_object_del(object, op->other);
    } else if (json_object_object_add(object, op->other, op->value) != 0) {
        json_object_put(old);
        return false;
    } else if (!had) {
        move_last_field(object, op->index);
    }
    write_patch(&history->patch, !op->holds ? "remove" : had ? "replace" : "add", op, op->value);
    op->plain = had && op->holds && is_plain(old) && is_plain(op->value);
    op->holds = had;
    op->value = old;
    op->index = position;
    return true;
}

static bool swap_item(atc_history *history, json_object *list, operation *op) {
    json_object *old = take_item(list, op->index);
    (void)put_item(list, op->index, op->value);
    write_patch(&history->patch, "replace", op, op->value);
    op->plain = is_plain(old) && is_plain(op->value);
    op->value = old;
    return true;
}

static bool toggle_item(atc_history *history, json_object *list, operation *op) {
    if (op->holds && !put_item(list, op->index, op->value)) {
        return false;
    }
    write_patch(&history->patch, op->holds ? "add" : "remove", op, op->value);
    op->value = op->holds ? NULL : take_item(list, op->index);
    op->holds = !op->holds;
    return true;
}

static bool move_item(atc_history *history, json_object *list, operation *op) {
    json_object *target = atc_tree_touch(history->root, op->other);
    json_object *item = take_item(list, op->index);
    if (!put_item(target, op->to, item)) {
        (void)put_item(list, op->index, item);
        return false;
    }
    const operation before = *op;
    op->path = before.other;
    op->other = before.path;
    op->index = before.to;
    op->to = before.index;
    write_patch(&history->patch, "move", op, NULL);
    return true;
}

static bool flip(atc_history *history, operation *op) {
    static bool (*const flips[])(atc_history *, json_object *,
                                 operation *) = {swap_field, swap_item, toggle_item, move_item};
    return flips[op->kind](history, atc_tree_touch(history->root, op->path), op);
}

static void free_operation(atc_history *history, const operation *op) {
    json_object_put(op->value);
    atc_release(history->host, op->texts);
}

static void free_operations(atc_history *history, atc_operations *list) {
    for (size_t i = 0; i < list->count; i++) {
        free_operation(history, &list->items[i]);
    }
    atc_release(history->host, list->items);
    *list = (atc_operations){0};
}

static bool reserve(atc_history *history, atc_operations *list, size_t more) {
    operation *items =
        atc_grow(history->host, list->items, &list->capacity, list->count + more, sizeof *items);
    list->items = items == NULL ? list->items : items;
    return items != NULL;
}

static atc_status check_operation(const atc_node *parent, const operation *op) {
    if (op->holds && op->value == NULL) {
        return ATC_OUT_OF_MEMORY;
    }
    const int32_t room = atc_tree_count(parent->value) + (op->kind == TOGGLE_ITEM && op->holds);
    if (op->kind == SWAP_FIELD ? !json_object_is_type(parent->value, json_type_object)
                               : !json_object_is_type(parent->value, json_type_array) ||
                                     op->index < 0 || op->index >= room) {
        return ATC_INVALID_ARGUMENT;
    }
    int32_t depth = 1 + atc_tree_depth(op->value);
    for (const char *letter = parent->path; *letter != '\0'; letter++) {
        depth += *letter == '/';
    }
    return depth < MAX_DEPTH ? ATC_OK : ATC_LIMIT_EXCEEDED;
}

static void perform(atc_history *history, const atc_node *parent, const char *other, operation op) {
    history->status = history->status == ATC_OK ? check_operation(parent, &op) : history->status;
    if (history->status == ATC_OK) {
        const size_t path_size = strlen(parent->path) + 1;
        const size_t other_size = strlen(other) + 1;
        op.texts = atc_allocate(history->host, path_size + other_size, 1);
        if (op.texts != NULL && reserve(history, &history->open, 1)) {
            op.path = memcpy(op.texts, parent->path, path_size);
            op.other = memcpy(op.texts + path_size, other, other_size);
            if (flip(history, &op)) {
                history->open.items[history->open.count++] = op;
                return;
            }
        }
        history->status = ATC_OUT_OF_MEMORY;
    }
    free_operation(history, &op);
}

void atc_history_set(atc_history *history, const atc_node *object, const char *field,
                     json_object *value) {
    if (value != NULL && json_object_equal(atc_tree_field(object->value, field), value)) {
        json_object_put(value);
        return;
    }
    perform(history, object, field,
            (operation){.kind = SWAP_FIELD, .holds = true, .index = INT32_MAX, .value = value});
}

void atc_history_unset(atc_history *history, const atc_node *object, const char *field) {
    if (json_object_object_get_ex(object->value, field, NULL)) {
        perform(history, object, field, (operation){.kind = SWAP_FIELD});
    }
}

void atc_history_replace(atc_history *history, const atc_node *list, int32_t index,
                         json_object *value) {
    if (value != NULL && json_object_equal(atc_node_item(list, index).value, value)) {
        json_object_put(value);
        return;
    }
    perform(history, list, "",
            (operation){.kind = SWAP_ITEM, .holds = true, .index = index, .value = value});
}

void atc_history_insert(atc_history *history, const atc_node *list, int32_t index,
                        json_object *value) {
    perform(history, list, "",
            (operation){.kind = TOGGLE_ITEM, .holds = true, .index = index, .value = value});
}

void atc_history_remove(atc_history *history, const atc_node *list, int32_t index) {
    perform(history, list, "", (operation){.kind = TOGGLE_ITEM, .index = index});
}

void atc_history_move(atc_history *history, const atc_node *list, int32_t from,
                      const atc_node *target, int32_t to) {
    const bool within = list->value == target->value;
    if (!json_object_is_type(target->value, json_type_array) || to < 0 ||
        to > atc_tree_count(target->value) - within) {
        history->status = history->status == ATC_OK ? ATC_INVALID_ARGUMENT : history->status;
    } else if (!within || from != to) {
        perform(history, list, target->path,
                (operation){.kind = MOVE_ITEM, .index = from, .to = to});
    }
}

static void end_gesture(atc_history *history) {
    json_object_put(history->dragged);
    history->dragged = NULL;
    history->gesture = 0;
}

// Of a run of plain replacements, only the first at each place matters: it holds the value from
// before the drag, and undoing it picks up the last one. So a long drag takes no more memory.
static bool is_superfluous(atc_history *history, const operation *op) {
    char key[ATC_MAX_POINTER * 2];
    const int length = snprintf(key, sizeof key, "%s/%d/%s", op->path, (int)op->index, op->other);
    if (!op->plain || length < 0 || (size_t)length >= sizeof key) {
        json_object_put(history->dragged);
        history->dragged = NULL;
        return false;
    }
    if (json_object_object_get_ex(history->dragged, key, NULL)) {
        return true;
    }
    history->dragged = history->dragged == NULL ? json_object_new_object() : history->dragged;
    if (history->dragged != NULL) {
        (void)json_object_object_add(history->dragged, key, NULL);
    }
    return false;
}

static atc_status continue_step(atc_history *history) {
    atc_operations *list = &history->steps[history->done - 1].operations;
    if (!reserve(history, list, history->open.count)) {
        return ATC_OUT_OF_MEMORY;
    }
    for (size_t i = 0; i < history->open.count; i++) {
        if (is_superfluous(history, &history->open.items[i])) {
            free_operation(history, &history->open.items[i]);
        } else {
            list->items[list->count++] = history->open.items[i];
        }
    }
    history->open.count = 0;
    return ATC_OK;
}

atc_status atc_history_commit(atc_history *history, const char *label, uint64_t gesture) {
    if (history->status != ATC_OK || history->open.count == 0) {
        return history->status;
    }
    if (gesture != 0 && gesture == history->gesture) {
        return continue_step(history);
    }
    atc_step *steps = atc_grow(history->host, history->steps, &history->capacity, history->done + 1,
                               sizeof *steps);
    if (steps == NULL) {
        return ATC_OUT_OF_MEMORY;
    }
    history->steps = steps;
    for (; history->count > history->done; history->count--) {
        free_operations(history, &steps[history->count - 1].operations);
    }
    history->saved = history->saved > history->done ? SIZE_MAX : history->saved;
    atc_step *step = &steps[history->done];
    step->operations = history->open;
    (void)snprintf(step->label, sizeof step->label, "%s", label);
    history->open = (atc_operations){0};
    history->count = ++history->done;
    end_gesture(history);
    history->gesture = gesture;
    return ATC_OK;
}

static void flip_back(atc_history *history, const atc_operations *list) {
    for (size_t i = list->count; i > 0; i--) {
        (void)flip(history, &list->items[i - 1]);
    }
}

void atc_history_roll_back(atc_history *history) {
    flip_back(history, &history->open);
    free_operations(history, &history->open);
    history->status = ATC_OK;
}

bool atc_history_undo(atc_history *history) {
    if (history->done == 0) {
        return false;
    }
    end_gesture(history);
    flip_back(history, &history->steps[--history->done].operations);
    return true;
}

bool atc_history_redo(atc_history *history) {
    if (history->done == history->count) {
        return false;
    }
    const atc_operations *list = &history->steps[history->done++].operations;
    for (size_t i = 0; i < list->count; i++) {
        (void)flip(history, &list->items[i]);
    }
    return true;
}

void atc_history_mark_saved(atc_history *history) {
    end_gesture(history);
    history->saved = history->done;
}

void atc_history_free(atc_history *history) {
    end_gesture(history);
    for (size_t i = 0; i < history->count; i++) {
        free_operations(history, &history->steps[i].operations);
    }
    free_operations(history, &history->open);
    atc_release(history->host, history->steps);
    atc_text_free(&history->patch);
}
