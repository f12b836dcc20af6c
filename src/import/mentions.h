// Tables of what a manifest, or a part of one, names: its files, sections and layers.
#ifndef ATC_IMPORT_MENTIONS_H
#define ATC_IMPORT_MENTIONS_H

#include "import/tree.h"

// The fields that refer to sections.
#define ATC_SECTION_REFERENCES "start then from except to segment"

static inline bool atc_is_file(const atc_node *node) {
    return node != NULL && node->text != NULL && strchr(node->text, '.') != NULL;
}

// The strings in a node, by their text. The node may be null.
atc_node_table atc_texts_in(atc_import_job *job, atc_node *node);
atc_node_table atc_files_in(atc_import_job *job, atc_node *node);

static inline int32_t atc_mentions(const atc_node_table *texts, const char *text) {
    return atc_index_count(&texts->index, atc_text_key(text));
}

// Whether `node` names one of the files.
bool atc_names_any(const atc_node *node, const atc_node_table *files);

// For two small nodes, such as takes: whether they name the same file.
bool atc_shares_file(const atc_node *a, const atc_node *b);

// The files of a section's stems that no other part of its document names.
atc_node_table atc_own_files(atc_node *section, const atc_node_table *document);

static inline atc_node_table atc_sections_of(atc_import_job *job, const atc_node *root) {
    return atc_node_table_of(job, atc_node_get(root, "sections"), "id");
}

// Those of the section that has the same id as `namesake`; or null.
static inline atc_node *atc_stems_of(const atc_node_table *sections, const atc_node *namesake) {
    return atc_node_get(atc_node_table_find(sections, atc_node_text(namesake, "id")), "stems");
}

// Every section's stems, by their layers.
atc_node_table atc_layers_in_use(atc_import_job *job, const atc_node *root);

#endif
