// Follows what was renamed by hand, so that the three versions of a manifest use the same names.
#include "import/mentions.h"
#include "import/merge.h"
#include "import/vocabulary.h"

// New names for the strings in `fields`, and for the keys of `keys_of`.
typedef struct new_names {
    atc_index olds;
    const char *fields, *keys_of;
    const char **names;
    int32_t count;
} new_names;

static void add_name(new_names *renaming, const char *old, const char *name) {
    atc_index_add(&renaming->olds, atc_text_key(old), renaming->count);
    *ATC_APPEND(renaming->olds.job, renaming->names, renaming->count) = name;
}

// Or null.
static const char *new_name(const new_names *renaming, const char *old) {
    const int32_t found = old == NULL ? -1 : atc_index_first(&renaming->olds, atc_text_key(old));
    return found < 0 || renaming->names == NULL ? NULL : renaming->names[found];
}

static void rename_text(const new_names *renaming, atc_node *node) {
    const char *name = node == NULL ? NULL : new_name(renaming, node->text);
    if (name != NULL) {
        atc_node_set_text(renaming->olds.job, node, name);
    }
}

// NOLINTNEXTLINE(misc-no-recursion): trees nest at most 32 deep
static void rename_in(const new_names *renaming, atc_node *node, const char *field) {
    if (node == NULL || renaming->count == 0) {
        return;
    }
    if (node->text != NULL && atc_is_among(field, renaming->fields)) {
        rename_text(renaming, node);
    }
    ATC_EACH(child, node) {
        const char *key =
            atc_same_text(field, renaming->keys_of) ? new_name(renaming, child->key) : NULL;
        if (key != NULL) {
            atc_node_set_key(renaming->olds.job, child, key);
        }
        rename_in(renaming, child, child->key == NULL ? field : child->key);
    }
}

// Renames the items of a top-level list, and all that refers to them.
static void rename_items(const new_names *renaming, atc_node *root, const char *list) {
    rename_in(renaming, root, "");
    ATC_EACH(item, atc_node_get(root, list)) {
        rename_text(renaming, atc_node_get(item, "id"));
    }
}

// The sections of `edited` that have a name which `known` lacks, by each of their files.
static atc_node_table find_strangers(const atc_node *edited, const atc_node_table *known) {
    atc_node_table strangers = {.index.job = known->index.job};
    ATC_EACH(section, atc_node_get(edited, "sections")) {
        const char *id = atc_node_text(section, "id");
        const bool strange = id != NULL && atc_node_table_find(known, id) == NULL;
        const atc_node_table files = atc_files_in(known->index.job, strange ? section : NULL);
        for (int32_t i = 0; i < files.count; i++) {
            atc_node_table_add(&strangers, atc_text_key(files.nodes[i]->text), section);
        }
    }
    return strangers;
}

// The name of the first stranger that has one of the files, and is not known by now; or null.
static const char *find_heir(const atc_node_table *files, const atc_node_table *strangers,
                             const atc_node_table *known) {
    const char *heir = NULL;
    int32_t first = INT32_MAX;
    for (int32_t i = 0; strangers->nodes != NULL && i < files->count; i++) {
        const atc_group group =
            atc_index_find(&strangers->index, atc_text_key(files->nodes[i]->text));
        for (int32_t k = 0; k < group.count && group.items[k] < first; k++) {
            const char *name = atc_node_text(strangers->nodes[group.items[k]], "id");
            if (atc_node_table_find(known, name) == NULL) {
                heir = name;
                first = group.items[k];
            }
        }
    }
    return heir;
}

// A section that has gone became the new one that has a file of its own.
static void follow_sections(atc_import_job *job, atc_node *root, const atc_node *edited) {
    const atc_node_table kept = atc_sections_of(job, edited);
    atc_node_table known = atc_sections_of(job, root);
    const atc_node_table strangers = find_strangers(edited, &known);
    const atc_node_table files = atc_files_in(job, strangers.count > 0 ? root : NULL);
    new_names renaming = {{.job = job}, .fields = ATC_SECTION_REFERENCES};
    ATC_EACH(section, strangers.count > 0 ? atc_node_get(root, "sections") : NULL) {
        const char *id = atc_node_text(section, "id");
        if (id == NULL || atc_node_table_find(&kept, id) != NULL) {
            continue;
        }
        const atc_node_table own = atc_own_files(section, &files);
        const char *name = find_heir(&own, &strangers, &known);
        if (name != NULL) {
            add_name(&renaming, id, name);
            atc_node_table_add(&known, atc_text_key(name), section);
        }
    }
    rename_items(&renaming, root, "sections");
}

static void follow_layers(atc_import_job *job, atc_node *root, const atc_node *edited) {
    const atc_node_table kept = atc_sections_of(job, edited);
    const atc_node_table kept_layers = atc_layers_in_use(job, edited);
    atc_node_table known = atc_layers_in_use(job, root);
    new_names renaming = {{.job = job}, "layer", .keys_of = "stems"};
    ATC_EACH(section, atc_node_get(root, "sections")) {
        ATC_EACH(stem, atc_node_get(section, "stems")) {
            const bool gone =
                stem->key != NULL && atc_node_table_find(&kept_layers, stem->key) == NULL;
            ATC_EACH(other, gone ? atc_stems_of(&kept, section) : NULL) {
                if (other->key != NULL && new_name(&renaming, stem->key) == NULL &&
                    atc_node_table_find(&known, other->key) == NULL &&
                    atc_shares_file(stem, other)) {
                    add_name(&renaming, stem->key, other->key);
                    atc_node_table_add(&known, atc_text_key(other->key), stem);
                }
            }
        }
    }
    rename_items(&renaming, root, "layers");
}

void atc_import_follow_names(atc_import_job *job, atc_node *root, const atc_node *edited) {
    follow_sections(job, root, edited);
    follow_layers(job, root, edited);
}

static const char *name_of(const atc_node *item) {
    return item->text != NULL ? item->text : atc_node_text(item, "name");
}

static atc_node_table names_in(atc_import_job *job, const atc_node *list) {
    atc_node_table names = {.index.job = job};
    ATC_EACH(item, list) {
        if (name_of(item) != NULL) {
            atc_node_table_add(&names, atc_text_key(name_of(item)), item);
        }
    }
    return names;
}

// From `item` on, the first that has a name which `others` lacks.
static const atc_node *next_missing(const atc_node *item, const atc_node_table *others) {
    while (item != NULL &&
           (name_of(item) == NULL || atc_node_table_find(others, name_of(item)) != NULL)) {
        item = item->next;
    }
    return item;
}

// In a list of parameters or labels, those that have gone became the new ones, in order.
static void follow_list(atc_import_job *job, atc_versions versions, const atc_node *old,
                        const atc_node *now, const char *fields) {
    new_names renaming = {{.job = job}, .fields = fields};
    const atc_node_table olds = names_in(job, old);
    const atc_node_table news = names_in(job, now);
    const atc_node *from = next_missing(atc_node_first(old), &news);
    const atc_node *to = next_missing(atc_node_first(now), &olds);
    const atc_node_table fresh = atc_texts_in(
        job, from != NULL && to != NULL ? atc_node_get(versions.fresh, "parameters") : NULL);
    for (; from != NULL && to != NULL; from = next_missing(from->next, &news)) {
        if ((atc_node_get(from, "labels") == NULL) != (atc_node_get(to, "labels") == NULL)) {
            continue;
        }
        if (atc_mentions(&fresh, name_of(to)) == 0) {
            add_name(&renaming, name_of(from), name_of(to));
        }
        to = next_missing(to->next, &olds);
    }
    static const char *const lists[] = {"parameters", "curves", "transitions"};
    for (size_t i = 0; i < ATC_COUNT(lists); i++) {
        rename_in(&renaming, atc_node_get(versions.base, lists[i]), "");
        rename_in(&renaming, atc_node_get(versions.fresh, lists[i]), "");
    }
}

void atc_import_follow_parameters(atc_import_job *job, atc_versions versions) {
    const atc_node *parameters = atc_node_get(versions.base, "parameters");
    const atc_node *edited = atc_node_get(versions.edited, "parameters");
    follow_list(job, versions, parameters, edited, "name parameter");
    const atc_node_table kept = atc_node_table_of(job, edited, "name");
    ATC_EACH(old, parameters) {
        const atc_node *now = atc_node_table_find(&kept, name_of(old));
        follow_list(job, versions, atc_node_get(old, "labels"), atc_node_get(now, "labels"),
                    "labels value");
    }
}
