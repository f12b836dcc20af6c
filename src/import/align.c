// Makes the three versions of a manifest speak of the same files.
#include "formats/locator.h"
#include "import/mentions.h"
#include "import/merge.h"

// Every mention of a file in each version, by its path.
typedef struct file_tables {
    atc_node_table base, edited, fresh;
} file_tables;

static file_tables find_files(atc_import_job *job, atc_versions versions) {
    return (file_tables){atc_files_in(job, versions.base), atc_files_in(job, versions.edited),
                         atc_files_in(job, versions.fresh)};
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
        if (skip->successor != NULL && (adopted || atc_mentions(&files->base, from) > 0)) {
            follow_file(job, files, from,
                        atc_job_format(job, "%s%s", job->prefix, skip->successor));
        }
    }
}

// A file that has gone from its place in favour of a new one.
static void follow_replacements(atc_import_job *job, atc_versions versions, file_tables *files) {
    const atc_node_table fresh = atc_sections_of(job, versions.fresh);
    ATC_EACH(section, atc_node_get(versions.base, "sections")) {
        ATC_EACH(stem, atc_node_get(section, "stems")) {
            const char *now = atc_node_text(atc_stems_of(&fresh, section), stem->key);
            if (atc_is_file(stem) && now != NULL && atc_mentions(&files->fresh, stem->text) == 0 &&
                atc_mentions(&files->base, now) == 0 &&
                atc_mentions(&files->base, stem->text) == atc_mentions(&files->fresh, now)) {
                follow_file(job, files, stem->text, now);
            }
        }
    }
}

// Keeps the spelling of a path such as ".\\Drums.wav", but reads it as the import would write it.
// NOLINTNEXTLINE(misc-no-recursion): trees nest at most 32 deep
static void recognize_files(const atc_index *files, atc_locator *locator, atc_node *node) {
    atc_import_job *job = files->job;
    const char *path = NULL;
    struct stat about;
    if (atc_is_file(node) && atc_locate(locator, node->text, &path) != ATC_OK) {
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
    atc_import_follow_parameters(job, versions);
    atc_import_follow_names(job, versions.base, versions.edited);
    atc_import_follow_names(job, versions.fresh, versions.edited);
}

// Whether `edited` names a file that only this section of `base` has.
static bool lends_own_file(atc_node *section, const file_tables *files) {
    const atc_node_table own = atc_own_files(section, &files->base);
    bool lends = false;
    for (int32_t i = 0; i < own.count; i++) {
        lends = lends || atc_mentions(&files->edited, own.nodes[i]->text) > 0;
    }
    return lends;
}

void atc_import_adopt(atc_import_job *job, atc_versions versions) {
    file_tables files = find_files(job, versions);
    follow_revisions(job, &files, true);
    atc_import_follow_names(job, versions.base, versions.edited);
    files = find_files(job, versions);
    const atc_node_table kept = atc_sections_of(job, versions.edited);
    atc_node *sections = atc_node_get(versions.base, "sections");
    for (atc_node *section = sections->first, *after = NULL; section != NULL; section = after) {
        after = section->next;
        const atc_node *known = atc_stems_of(&kept, section);
        if (known == NULL && !lends_own_file(section, &files)) {
            atc_node_remove(job, sections, section);
            continue;
        }
        atc_node *stems = atc_node_get(section, "stems");
        for (atc_node *stem = stems->first, *next = NULL; stem != NULL; stem = next) {
            next = stem->next;
            if (atc_node_get(known, stem->key) == NULL && !atc_names_any(stem, &files.edited)) {
                atc_node_remove(job, stems, stem);
            }
        }
    }
    const atc_node_table used = atc_layers_in_use(job, versions.base);
    atc_node *layers = atc_node_get(versions.base, "layers");
    for (atc_node *layer = layers->first, *next = NULL; layer != NULL; layer = next) {
        next = layer->next;
        if (atc_node_table_find(&used, atc_node_text(layer, "id")) == NULL) {
            atc_node_remove(job, layers, layer);
        }
    }
}
