// JSON that keeps its comments, spacing and spelling, so that an edit changes nothing else.
#ifndef ATC_IMPORT_TREE_H
#define ATC_IMPORT_TREE_H

#include "import/job.h"

typedef struct atc_node {
    char bracket;     // '{', '[', or 0 for a plain value
    const char *key;  // in an object
    const char *text; // of a string, decoded; or else null

    // As written, in this order. A comma follows `before_comma`.
    const char *lead, *key_spelling, *colon, *spelling, *before_comma, *trail;

    struct atc_node *first, *last, *previous, *next;
    const char *closing; // before the closing bracket
    bool trailing_comma;
} atc_node;

#define ATC_EACH(child, parent) \
    for (atc_node * (child) = atc_node_first(parent); (child) != NULL; (child) = (child)->next)

// Fails as the manifest's reader would, with its messages. `file` is for those.
atc_status atc_tree_parse(atc_import_job *job, const char *file, const char *text, size_t size,
                          atc_node **root);

const char *atc_tree_print(atc_import_job *job, const atc_node *root, bool windows_lines);

// The value alone, on one line and cut short.
const char *atc_node_brief(atc_import_job *job, const atc_node *node);

// These accept null for a node.
static inline atc_node *atc_node_first(const atc_node *node) {
    return node == NULL ? NULL : node->first;
}

atc_node *atc_node_get(const atc_node *object, const char *key);
const char *atc_node_text(const atc_node *object, const char *key);
double atc_node_number(const atc_node *node); // or 0

// By meaning: the order of fields and the spelling of numbers do not count.
bool atc_node_equal(const atc_node *a, const atc_node *b);

// Some of a tree's nodes, by key. Start from `{.index.job = job}`.
typedef struct atc_node_table {
    atc_index index;
    atc_node **nodes;
    int32_t count;
} atc_node_table;

void atc_node_table_add(atc_node_table *table, atc_key key, atc_node *node);

// The first under that text's key, or null; also for a null text.
atc_node *atc_node_table_find(const atc_node_table *table, const char *text);

// The items of a list, by the text of one of their fields.
atc_node_table atc_node_table_of(atc_import_job *job, const atc_node *list, const char *field);

void atc_node_set_text(atc_import_job *job, atc_node *node, const char *text);
void atc_node_set_key(atc_import_job *job, atc_node *node, const char *key);

// Puts a copy before `before`, or last for null, spaced like its neighbours. Returns the copy.
atc_node *atc_node_insert(atc_import_job *job, atc_node *parent, atc_node *before,
                          const atc_node *node);

// Both keep the comments of what goes.
void atc_node_replace(atc_import_job *job, atc_node *node, const atc_node *value);
void atc_node_remove(atc_import_job *job, atc_node *parent, atc_node *node);

#endif
