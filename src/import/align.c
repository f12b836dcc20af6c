// Follows renamings, so that the three versions of a manifest speak of the same things.
// NOLINTBEGIN(misc-no-recursion): trees nest at most 32 deep
#include "import/merge.h"

#include "formats/locator.h"
#include "import/vocabulary.h"

atc_node *atc_find_item(const atc_node *root, const char *list, const char *field,
                        const char *name) {
    ATC_EACH(item, atc_node_get(root, list)) {
        if (atc_same_text(atc_node_text(item, field), name)) {
            return item;
        }
    }
    return NULL;
}

static bool is_file(const atc_node *node) {
    return node->text != NULL && strchr(node->text, '.') != NULL;
}

bool atc_shares_file(const atc_node *node, const atc_node *document) {
    ATC_EACH(child, node) {
        if (atc_shares_file(child, document)) {
            return true;
        }
    }
    return node != NULL && is_file(node) && atc_node_mentions(document, node->text) > 0;
}

// Renames strings in the fields `fields`, and keys of `keys_of`.
typedef struct new_name {
    const char *from, *to;
    const char *fields, *keys_of;
} new_name;

static void rename_in(atc_import_job *job, atc_node *node, const char *field,
                      const new_name *renaming) {
    if (node != NULL && atc_same_text(node->text, renaming->from) &&
        atc_is_among(field, renaming->fields)) {
        atc_node_set_text(job, node, renaming->to);
    }
    ATC_EACH(child, node) {
        if (atc_same_text(field, renaming->keys_of) && atc_same_text(child->key, renaming->from)) {
            atc_node_set_key(job, child, renaming->to);
        }
        rename_in(job, child, child->key == NULL ? field : child->key, renaming);
    }
}

// Whether `other` has a file that no section but this one has in `document`.
static bool has_its_own_file(const atc_node *stems, const atc_node *document,
                             const atc_node *section, const atc_node *other) {
    ATC_EACH(child, stems) {
        if (has_its_own_file(child, document, section, other)) {
            return true;
        }
    }
    return stems != NULL && is_file(stems) && atc_node_mentions(other, stems->text) > 0 &&
           atc_node_mentions(document, stems->text) == atc_node_mentions(section, stems->text);
}

static atc_node_table sections_of(atc_import_job *job, const atc_node *root) {
    return atc_node_table_of(job, atc_node_get(root, "sections"), "id");
}

static void follow_sections(atc_import_job *job, atc_node *root, const atc_node *edited) {
    const atc_node_table kept = sections_of(job, edited);
    atc_node_table known = sections_of(job, root);
    ATC_EACH(section, atc_node_get(root, "sections")) {
        const char *id = atc_node_text(section, "id");
        if (id == NULL || atc_node_table_find(&kept, id) != NULL) {
            continue;
        }
        ATC_EACH(other, atc_node_get(edited, "sections")) {
            const char *name = atc_node_text(other, "id");
            if (name != NULL && atc_node_table_find(&known, name) == NULL &&
                has_its_own_file(atc_node_get(section, "stems"), root, section, other)) {
                rename_in(job, root, "", &(new_name){id, name, "start then from to segment", NULL});
                atc_node_set_text(job, atc_node_get(section, "id"), name);
                atc_node_table_add(&known, atc_text_key(name), section);
                break;
            }
        }
    }
}

static bool uses_layer(const atc_node *root, const char *layer) {
    ATC_EACH(section, atc_node_get(root, "sections")) {
        if (atc_node_get(atc_node_get(section, "stems"), layer) != NULL) {
            return true;
        }
    }
    return false;
}

static atc_node *stems_of(const atc_node_table *sections, const atc_node *namesake) {
    return atc_node_get(atc_node_table_find(sections, atc_node_text(namesake, "id")), "stems");
}

static void follow_layers(atc_import_job *job, atc_node *root, const atc_node *edited) {
    const atc_node_table kept = sections_of(job, edited);
    ATC_EACH(section, atc_node_get(root, "sections")) {
        ATC_EACH(stem, atc_node_get(section, "stems")) {
            ATC_EACH(other, stems_of(&kept, section)) {
                if (stem->key == NULL || other->key == NULL || strcmp(stem->key, other->key) == 0 ||
                    !atc_shares_file(stem, other) || uses_layer(edited, stem->key) ||
                    uses_layer(root, other->key)) {
                    continue;
                }
                const atc_node *layer = atc_find_item(root, "layers", "id", stem->key);
                rename_in(job, root, "", &(new_name){stem->key, other->key, "layer", "stems"});
                if (layer != NULL) {
                    atc_node_set_text(job, atc_node_get(layer, "id"), other->key);
                }
            }
        }
    }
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
    new_name *names = NULL;
    int32_t count = 0;
    const atc_node_table old_names = names_in(job, old);
    const atc_node_table new_names = names_in(job, now);
    const atc_node *from = next_missing(atc_node_first(old), &new_names);
    const atc_node *to = next_missing(atc_node_first(now), &old_names);
    for (; from != NULL && to != NULL; from = next_missing(from->next, &new_names)) {
        if ((atc_node_get(from, "labels") == NULL) != (atc_node_get(to, "labels") == NULL)) {
            continue;
        }
        if (atc_node_mentions(atc_node_get(versions.fresh, "parameters"), name_of(to)) == 0) {
            *ATC_APPEND(job, names, count) = (new_name){name_of(from), name_of(to), fields, NULL};
        }
        to = next_missing(to->next, &old_names);
    }
    static const char *const lists[] = {"parameters", "curves", "transitions"};
    for (int32_t i = 0; i < count; i++) {
        for (size_t j = 0; j < ATC_COUNT(lists); j++) {
            rename_in(job, atc_node_get(versions.base, lists[j]), "", &names[i]);
            rename_in(job, atc_node_get(versions.fresh, lists[j]), "", &names[i]);
        }
    }
}

static void follow_parameters(atc_import_job *job, atc_versions versions) {
    const atc_node *parameters = atc_node_get(versions.base, "parameters");
    follow_list(job, versions, parameters, atc_node_get(versions.edited, "parameters"),
                "name parameter");
    ATC_EACH(old, parameters) {
        const atc_node *now = atc_find_item(versions.edited, "parameters", "name", name_of(old));
        follow_list(job, versions, atc_node_get(old, "labels"), atc_node_get(now, "labels"),
                    "labels value");
    }
}

static void add_files(atc_node_table *files, atc_node *node) {
    if (is_file(node)) {
        atc_node_table_add(files, atc_text_key(node->text), node);
    }
    ATC_EACH(child, node) {
        add_files(files, child);
    }
}

// Every mention of a file in each version, by its path.
typedef struct file_tables {
    atc_node_table base, edited, fresh;
} file_tables;

static file_tables find_files(atc_import_job *job, atc_versions versions) {
    file_tables files = {{.index.job = job}, {.index.job = job}, {.index.job = job}};
    add_files(&files.base, versions.base);
    add_files(&files.edited, versions.edited);
    add_files(&files.fresh, versions.fresh);
    return files;
}

static int32_t count_mentions(const atc_node_table *files, const char *path) {
    return atc_index_count(&files->index, atc_text_key(path));
}

// Returns whether any mention was left to change.
static bool replace_file(atc_node_table *files, const char *from, const char *to) {
    const atc_group mentions = atc_index_find(&files->index, atc_text_key(from));
    bool changed = false;
    for (int32_t i = 0; files->nodes != NULL && i < mentions.count; i++) {
        atc_node *node = files->nodes[mentions.items[i]];
        if (strcmp(node->text, from) == 0) {
            atc_node_set_text(files->index.job, node, to);
            atc_node_table_add(files, atc_text_key(to), node);
            changed = true;
        }
    }
    return changed;
}

static void follow_file(atc_import_job *job, file_tables *files, const char *from, const char *to) {
    if (replace_file(&files->edited, from, to)) {
        (void)replace_file(&files->base, from, to);
        atc_import_note(job, ATC_CHANGE_UPDATED, "stem",
                        &(atc_node){.spelling = atc_job_quote(job, from)},
                        &(atc_node){.spelling = atc_job_quote(job, to)});
    }
}

// An old revision that the last import had passed over already was chosen by hand, and stays.
static void follow_revisions(atc_import_job *job, file_tables *files, bool adopted) {
    for (int32_t i = 0; i < job->result.skip_count; i++) {
        const atc_import_skip *skip = &job->result.skips[i];
        const char *from = atc_job_format(job, "%s%s", job->prefix, skip->path);
        if (skip->successor != NULL && (adopted || count_mentions(&files->base, from) > 0)) {
            follow_file(job, files, from,
                        atc_job_format(job, "%s%s", job->prefix, skip->successor));
        }
    }
}

// A file that has gone from its place in favour of a new one.
static void follow_replacements(atc_import_job *job, atc_versions versions, file_tables *files) {
    const atc_node_table fresh = sections_of(job, versions.fresh);
    ATC_EACH(section, atc_node_get(versions.base, "sections")) {
        ATC_EACH(stem, atc_node_get(section, "stems")) {
            const char *now = atc_node_text(stems_of(&fresh, section), stem->key);
            if (is_file(stem) && now != NULL && count_mentions(&files->fresh, stem->text) == 0 &&
                count_mentions(&files->base, now) == 0 &&
                count_mentions(&files->base, stem->text) == count_mentions(&files->fresh, now)) {
                follow_file(job, files, stem->text, now);
            }
        }
    }
}

static void follow_names(atc_import_job *job, atc_node *root, const atc_node *edited) {
    follow_sections(job, root, edited);
    follow_layers(job, root, edited);
}

// Keeps the spelling of a path such as ".\\Drums.wav", but reads it as the import would write it.
static void recognize_files(const atc_index *files, atc_locator *locator, atc_node *node) {
    atc_import_job *job = files->job;
    const char *path = NULL;
    struct stat about;
    if (is_file(node) && atc_locate(locator, node->text, &path) != ATC_OK) {
        longjmp(job->out_of_memory, 1);
    }
    const bool exists = path != NULL && stat(path, &about) == 0;
    const atc_group same =
        exists ? atc_index_find(files, atc_file_identity(&about)) : (atc_group){0};
    for (int32_t i = 0; exists && i < same.count; i++) {
        const atc_stem_file *file = &job->files[same.items[i]];
        const char *name = strrchr(file->path, '/');
        if (strstr(path, name == NULL ? file->path : name + 1) != NULL) {
            node->text = atc_job_format(job, "%s%s", job->prefix, file->path);
        }
    }
    ATC_EACH(child, node) {
        recognize_files(files, locator, child);
    }
}

void atc_import_recognize(atc_import_job *job, atc_node *edited) {
    atc_locator locator = {.arena = &job->arena, .document = job->result.manifest_path};
    atc_index files = {.job = job};
    for (int32_t i = 0; i < job->file_count; i++) {
        atc_index_add(&files, job->files[i].identity, i);
    }
    recognize_files(&files, &locator, edited);
}

void atc_import_align(atc_import_job *job, atc_versions versions) {
    file_tables files = find_files(job, versions);
    follow_revisions(job, &files, false);
    follow_replacements(job, versions, &files);
    follow_parameters(job, versions);
    follow_names(job, versions.base, versions.edited);
    follow_names(job, versions.fresh, versions.edited);
}

void atc_import_adopt(atc_import_job *job, atc_versions versions) {
    file_tables files = find_files(job, versions);
    follow_revisions(job, &files, true);
    follow_names(job, versions.base, versions.edited);
    const atc_node_table kept = sections_of(job, versions.edited);
    atc_node *sections = atc_node_get(versions.base, "sections");
    for (atc_node *section = sections->first, *after = NULL; section != NULL; section = after) {
        after = section->next;
        atc_node *stems = atc_node_get(section, "stems");
        const atc_node *known = stems_of(&kept, section);
        if (known == NULL && !has_its_own_file(stems, versions.base, section, versions.edited)) {
            atc_node_remove(job, sections, section);
            continue;
        }
        for (atc_node *stem = stems->first, *next = NULL; stem != NULL; stem = next) {
            next = stem->next;
            if (atc_node_get(known, stem->key) == NULL && !atc_shares_file(stem, versions.edited)) {
                atc_node_remove(job, stems, stem);
            }
        }
    }
    atc_node *layers = atc_node_get(versions.base, "layers");
    for (atc_node *layer = layers->first, *next = NULL; layer != NULL; layer = next) {
        next = layer->next;
        if (!uses_layer(versions.base, atc_node_text(layer, "id"))) {
            atc_node_remove(job, layers, layer);
        }
    }
}
// NOLINTEND(misc-no-recursion)
