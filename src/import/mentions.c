// NOLINTBEGIN(misc-no-recursion): trees nest at most 32 deep
#include "import/mentions.h"

static void add_texts(atc_node_table *texts, atc_node *node, bool only_files) {
    if (only_files ? atc_is_file(node) : node != NULL && node->text != NULL) {
        atc_node_table_add(texts, atc_text_key(node->text), node);
    }
    ATC_EACH(child, node) {
        add_texts(texts, child, only_files);
    }
}

atc_node_table atc_texts_in(atc_import_job *job, atc_node *node) {
    atc_node_table texts = {.index.job = job};
    add_texts(&texts, node, false);
    return texts;
}

atc_node_table atc_files_in(atc_import_job *job, atc_node *node) {
    atc_node_table files = {.index.job = job};
    add_texts(&files, node, true);
    return files;
}

bool atc_names_any(const atc_node *node, const atc_node_table *files) {
    ATC_EACH(child, node) {
        if (atc_names_any(child, files)) {
            return true;
        }
    }
    return atc_is_file(node) && atc_mentions(files, node->text) > 0;
}

bool atc_shares_file(const atc_node *a, const atc_node *b) {
    ATC_EACH(child, a) {
        if (atc_shares_file(child, b)) {
            return true;
        }
    }
    ATC_EACH(child, atc_is_file(a) ? b : NULL) {
        if (atc_shares_file(a, child)) {
            return true;
        }
    }
    return atc_is_file(a) && b != NULL && atc_same_text(a->text, b->text);
}

atc_node_table atc_own_files(atc_node *section, const atc_node_table *document) {
    const atc_node_table all = atc_files_in(document->index.job, atc_node_get(section, "stems"));
    atc_node_table own = {.index.job = document->index.job};
    for (int32_t i = 0; i < all.count; i++) {
        const char *path = all.nodes[i]->text;
        if (atc_mentions(&all, path) == atc_mentions(document, path)) {
            atc_node_table_add(&own, atc_text_key(path), all.nodes[i]);
        }
    }
    return own;
}

atc_node_table atc_layers_in_use(atc_import_job *job, const atc_node *root) {
    atc_node_table stems = {.index.job = job};
    ATC_EACH(section, atc_node_get(root, "sections")) {
        ATC_EACH(stem, atc_node_get(section, "stems")) {
            if (stem->key != NULL) {
                atc_node_table_add(&stems, atc_text_key(stem->key), stem);
            }
        }
    }
    return stems;
}
// NOLINTEND(misc-no-recursion)
