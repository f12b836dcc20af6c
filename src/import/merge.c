// NOLINTBEGIN(misc-no-recursion): trees nest at most 32 deep
#include "import/merge.h"

#include "import/mentions.h"
#include "import/vocabulary.h"

// A list whose items come and go singly. Two are the same item if they agree in `identity`, or
// without one if they are equal. Any other list is one value.
typedef struct collection {
    const char *key;
    const char *identity[3];
    bool appends; // so that the items keep their numbers
} collection;

static const collection collections[] = {
    {"sections", {"id"}, false},
    {"layers", {"id"}, true},
    {"parameters", {"name"}, true},
    {"curves", {"layer", "parameter", "target"}, false},
    {"transitions", {"to", "segment"}, false},
    {"markers", {"name"}, false},
    {"labels", {NULL}, true},
    {"from", {NULL}, false},
    {"except", {NULL}, false},
    {"takes", {NULL}, false},
};

static const collection fields = {0};

typedef struct merge_state {
    atc_import_job *job;
    atc_node *edited;
    // As things were before the merge.
    atc_node_table base_files, edited_files;
    atc_node_table deleted_sections, deleted_layers, deleted_parameters;
    // Those of `edited`. They are looked up for the first rule, when the new ones are there.
    atc_node_table *labels;
} merge_state;

void atc_import_note(atc_import_job *job, atc_import_action action, const char *place,
                     const atc_node *before, const atc_node *after) {
    const atc_import_change change = {action, place, atc_node_brief(job, before),
                                      atc_node_brief(job, after)};
    *ATC_APPEND(job, job->result.changes, job->result.change_count) = change;
}

static const collection *collection_of(const atc_node *node) {
    for (size_t i = 0; node->bracket == '[' && i < ATC_COUNT(collections); i++) {
        if (atc_same_text(node->key, collections[i].key)) {
            return &collections[i];
        }
    }
    return node->bracket == '{' ? &fields : NULL;
}

// 0 for different items, and otherwise more the more they have in common.
static int32_t likeness(const collection *kind, const atc_node *a, const atc_node *b) {
    if (kind->identity[0] == NULL) {
        return atc_node_equal(a, b) || atc_shares_file(a, b);
    }
    for (size_t i = 0; i < ATC_COUNT(kind->identity) && kind->identity[i] != NULL; i++) {
        if (!atc_node_equal(atc_node_get(a, kind->identity[i]),
                            atc_node_get(b, kind->identity[i]))) {
            return 0;
        }
    }
    if ((atc_node_get(a, "when") == NULL) != (atc_node_get(b, "when") == NULL)) {
        return 0;
    }
    int32_t score = 1 + atc_node_equal(a, b);
    ATC_EACH(field, a) {
        score += atc_node_equal(field, atc_node_get(b, field->key));
    }
    return score;
}

// Equal for any two items that have some likeness.
static atc_key likeness_key(const collection *kind, const atc_node *item) {
    if (kind->identity[0] == NULL) {
        const char *text = kind == &fields ? item->key : item->text;
        return text == NULL || atc_same_text(kind->key, "takes") ? 0 : atc_text_key(text);
    }
    atc_key key = 0;
    for (size_t i = 0; i < ATC_COUNT(kind->identity) && kind->identity[i] != NULL; i++) {
        const char *text = atc_node_text(item, kind->identity[i]);
        key = atc_hash_combine(key, text == NULL ? 0 : atc_text_key(text));
    }
    return key;
}

static atc_node_table items_of(atc_import_job *job, const collection *kind,
                               const atc_node *parent) {
    atc_node_table items = {.index.job = job};
    ATC_EACH(item, parent) {
        atc_node_table_add(&items, likeness_key(kind, item), item);
    }
    return items;
}

static atc_node *closest(const collection *kind, const atc_node *item,
                         const atc_node_table *items) {
    const atc_group alike = atc_index_find(&items->index, likeness_key(kind, item));
    atc_node *best = NULL;
    int32_t most = 0;
    for (int32_t i = 0; items->nodes != NULL && i < alike.count; i++) {
        atc_node *other = items->nodes[alike.items[i]];
        // Of two fields with one name, the last counts.
        const int32_t score = kind == &fields ? i + 1 : likeness(kind, item, other);
        best = score > most ? other : best;
        most = atc_max32(most, score);
    }
    return best;
}

// The counterpart in `other` of an item of `own`: each is the other's closest.
static atc_node *partner(const collection *kind, const atc_node *item, const atc_node_table *own,
                         const atc_node_table *other) {
    atc_node *found = closest(kind, item, other);
    return found != NULL && closest(kind, found, own) == item ? found : NULL;
}

static const char *place_of(atc_import_job *job, const char *parent, const collection *kind,
                            const atc_node *item) {
    if (kind == &fields) {
        return atc_job_format(job, "%s%s%s", parent, *parent == '\0' ? "" : ".", item->key);
    }
    const char *name = kind->identity[0] == NULL ? NULL : atc_node_text(item, kind->identity[0]);
    return name == NULL ? parent : atc_job_format(job, "%s[%s]", parent, name);
}

// The items of a top-level list that were deleted by hand, by the field that names them.
static atc_node_table find_deleted(atc_import_job *job, atc_versions roots, const char *list,
                                   const char *field) {
    const atc_node *edited = atc_node_get(roots.edited, list);
    const bool implied = edited == NULL && strcmp(list, "layers") == 0;
    const atc_node_table kept = atc_node_table_of(job, edited, field);
    atc_node_table deleted = {.index.job = job};
    ATC_EACH(item, implied ? NULL : atc_node_get(roots.base, list)) {
        const char *name = atc_node_text(item, field);
        if (name != NULL && atc_node_table_find(&kept, name) == NULL) {
            atc_node_table_add(&deleted, atc_text_key(name), item);
        }
    }
    return deleted;
}

static bool lists(const atc_node_table *table, const char *name) {
    return atc_node_table_find(table, name) != NULL;
}

static bool is_dangling(const merge_state *merger, const char *field, const atc_node *node) {
    if (node->text == NULL || field == NULL) {
        return false;
    }
    if (atc_is_among(field, ATC_SECTION_REFERENCES)) {
        return lists(&merger->deleted_sections, node->text);
    }
    if (strcmp(field, "value") == 0) {
        if (merger->labels->count == 0) {
            *merger->labels = atc_texts_in(merger->job, atc_node_get(merger->edited, "parameters"));
        }
        return !lists(merger->labels, node->text);
    }
    return (strcmp(field, "layer") == 0 && lists(&merger->deleted_layers, node->text)) ||
           (strcmp(field, "parameter") == 0 && lists(&merger->deleted_parameters, node->text));
}

// Takes what was deleted by hand out of something new. False if it makes no sense without.
static bool prune(const merge_state *merger, atc_node *node, const char *field) {
    if (is_dangling(merger, field, node)) {
        return false;
    }
    const bool had_items = node->first != NULL;
    for (atc_node *child = node->first, *next = NULL; child != NULL; child = next) {
        next = child->next;
        const bool lost_layer =
            atc_same_text(field, "stems") && lists(&merger->deleted_layers, child->key);
        if (!lost_layer && prune(merger, child, child->key == NULL ? field : child->key)) {
            continue;
        }
        if (!lost_layer && !atc_same_text(child->key, "then") &&
            !atc_same_text(child->key, "except") &&
            (node->bracket != '[' || atc_same_text(field, "all"))) {
            return false;
        }
        atc_node_remove(merger->job, node, child);
    }
    return node->first != NULL || !had_items;
}

// Whether it is a stem or a section whose files were put somewhere by hand already.
static bool was_placed_by_hand(const merge_state *merger, const atc_node *parent,
                               const atc_node *item) {
    const atc_node *files =
        atc_same_text(parent->key, "sections") ? atc_node_get(item, "stems") : item;
    return (files != item || atc_same_text(parent->key, "stems")) &&
           !atc_names_any(files, &merger->base_files) &&
           atc_names_any(files, &merger->edited_files);
}

static void add_item(const merge_state *merger, atc_versions parents, atc_node *before,
                     const atc_node *item, const char *place, bool by_hand) {
    atc_node *added = atc_node_insert(merger->job, parents.edited, before, item);
    const bool lost_layer =
        atc_same_text(parents.fresh->key, "stems") && lists(&merger->deleted_layers, item->key);
    if (by_hand || lost_layer ||
        !prune(merger, added, item->key == NULL ? parents.fresh->key : item->key)) {
        atc_import_note(merger->job, ATC_CHANGE_LEFT_OUT, place, NULL, item);
        atc_node_remove(merger->job, parents.edited, added);
    } else {
        atc_import_note(merger->job, ATC_CHANGE_ADDED, place, NULL, added);
    }
}

static void merge_value(const merge_state *merger, atc_versions nodes, const char *place);

// For an item that the folder no longer gives.
static void drop_item(const merge_state *merger, atc_node *parent, atc_node *base, atc_node *edited,
                      const char *place) {
    if (atc_node_equal(base, edited)) {
        atc_import_note(merger->job, ATC_CHANGE_REMOVED, place, edited, NULL);
        atc_node_remove(merger->job, parent, edited);
    } else if (atc_same_text(base->key, "curves") || atc_same_text(base->key, "transitions")) {
        atc_node none = {.bracket = '[', .key = base->key};
        merge_value(merger, (atc_versions){base, edited, &none}, place);
    } else {
        atc_import_note(merger->job, ATC_CHANGE_KEPT, place, edited, NULL);
    }
}

// The three versions of one item. Any may be null.
typedef struct match {
    atc_versions nodes;
    bool by_hand;
    atc_node *before; // where in the edited list it would go; null for last
} match;

static match *match_items(const merge_state *merger, atc_versions parents, const collection *kind,
                          int32_t *count) {
    atc_import_job *job = merger->job;
    const atc_node_table old = items_of(job, kind, parents.base);
    const atc_node_table kept = items_of(job, kind, parents.edited);
    const atc_node_table now = items_of(job, kind, parents.fresh);
    atc_index taken = {.job = job}; // edited items, by address
    match *matches = NULL;
    ATC_EACH(base, parents.base) {
        if (partner(kind, base, &old, &now) == NULL) {
            atc_node *edited = partner(kind, base, &old, &kept);
            atc_index_add(&taken, (uintptr_t)edited, *count);
            ATC_APPEND(job, matches, *count)->nodes = (atc_versions){base, edited, NULL};
        }
    }
    ATC_EACH(fresh, parents.fresh) {
        atc_node *base = partner(kind, fresh, &now, &old);
        atc_node *edited =
            base != NULL ? partner(kind, base, &old, &kept) : partner(kind, fresh, &now, &kept);
        edited = atc_index_count(&taken, (uintptr_t)edited) > 0 ? NULL : edited;
        atc_index_add(&taken, (uintptr_t)edited, *count);
        const bool by_hand = base == NULL && was_placed_by_hand(merger, parents.fresh, fresh);
        *ATC_APPEND(job, matches, *count) = (match){{base, edited, fresh}, by_hand, NULL};
    }
    for (int32_t i = *count - 1; !kind->appends && i > 0; i--) {
        matches[i - 1].before =
            matches[i].nodes.edited != NULL ? matches[i].nodes.edited : matches[i].before;
    }
    return matches;
}

static void merge_items(const merge_state *merger, atc_versions parents, const collection *kind,
                        const char *parent_place) {
    int32_t count = 0;
    const match *matches = match_items(merger, parents, kind, &count);
    for (int32_t i = 0; i < count; i++) {
        const atc_versions nodes = matches[i].nodes;
        const char *place = place_of(merger->job, parent_place, kind,
                                     nodes.fresh != NULL ? nodes.fresh : nodes.base);
        if (nodes.fresh == NULL) {
            if (nodes.edited != NULL) {
                drop_item(merger, parents.edited, nodes.base, nodes.edited, place);
            }
        } else if (nodes.edited != NULL) {
            merge_value(merger, nodes, place);
        } else if (nodes.base == NULL) {
            add_item(merger, parents, matches[i].before, nodes.fresh, place, matches[i].by_hand);
        } else if (!atc_node_equal(nodes.base, nodes.fresh)) {
            atc_import_note(merger->job, ATC_CHANGE_LEFT_OUT, place, NULL, nodes.fresh);
        }
    }
}

static void merge_value(const merge_state *merger, atc_versions nodes, const char *place) {
    if (atc_node_equal(nodes.base, nodes.fresh) || atc_node_equal(nodes.edited, nodes.fresh)) {
        return;
    }
    const collection *kind = collection_of(nodes.fresh);
    if (kind != NULL && nodes.edited->bracket == nodes.fresh->bracket &&
        (nodes.base == NULL || nodes.base->bracket == nodes.fresh->bracket)) {
        merge_items(merger, nodes, kind, place);
    } else if (atc_node_equal(nodes.base, nodes.edited) &&
               !is_dangling(merger, nodes.fresh->key, nodes.fresh)) {
        atc_import_note(merger->job, ATC_CHANGE_UPDATED, place, nodes.edited, nodes.fresh);
        atc_node_replace(merger->job, nodes.edited, nodes.fresh);
    } else {
        atc_import_note(merger->job, ATC_CHANGE_KEPT, place, nodes.edited, nodes.fresh);
    }
}

void atc_import_merge(atc_import_job *job, atc_versions versions) {
    const merge_state merger = {
        .job = job,
        .edited = versions.edited,
        .base_files = atc_files_in(job, versions.base),
        .edited_files = atc_files_in(job, versions.edited),
        .deleted_sections = find_deleted(job, versions, "sections", "id"),
        .deleted_layers = find_deleted(job, versions, "layers", "id"),
        .deleted_parameters = find_deleted(job, versions, "parameters", "name"),
        .labels = &(atc_node_table){.index.job = job},
    };
    merge_value(&merger, versions, "");
}
// NOLINTEND(misc-no-recursion)
