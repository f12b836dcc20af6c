// Files numbers under keys, so that no step of an import compares each name with every other.
#ifndef ATC_IMPORT_INDEX_H
#define ATC_IMPORT_INDEX_H

#include "base/random.h"
#include "import/name.h"

// A hash of 64 bits, which stands for what was hashed. Join two with atc_hash_combine.
typedef uint64_t atc_key;

atc_key atc_text_key(const char *text);
atc_key atc_prefix_key(const char *text, size_t length);
atc_key atc_phrase_key(atc_phrase phrase);

// What is filed under one key, in the order in which it came.
typedef struct atc_group {
    atc_key key;
    int32_t *items;
    int32_t count;
} atc_group;

// Start from `{.job = job}`.
typedef struct atc_index {
    struct atc_import_job *job;
    atc_group *slots;
    size_t capacity, count;
} atc_index;

void atc_index_add(atc_index *index, atc_key key, int32_t item);
atc_group atc_index_find(const atc_index *index, atc_key key);

static inline int32_t atc_index_count(const atc_index *index, atc_key key) {
    return atc_index_find(index, key).count;
}

// Or -1.
static inline int32_t atc_index_first(const atc_index *index, atc_key key) {
    const atc_group group = atc_index_find(index, key);
    return group.count > 0 ? group.items[0] : -1;
}

// Counts pairs, such as each file's section and layer. Start from atc_pairs_begin.
typedef struct atc_pairs {
    atc_index lefts, rights, both;
} atc_pairs;

atc_pairs atc_pairs_begin(struct atc_import_job *job);
void atc_pairs_add(atc_pairs *pairs, atc_key left, atc_key right);
bool atc_pairs_have(const atc_pairs *pairs, atc_key left, atc_key right);

// Whether some pair has this left side and another right, or the other way round.
bool atc_pairs_have_other_right(const atc_pairs *pairs, atc_key left, atc_key right);
bool atc_pairs_have_other_left(const atc_pairs *pairs, atc_key left, atc_key right);

// Whether each of the two goes with nothing but the other.
bool atc_pairs_are_exclusive(const atc_pairs *pairs, atc_key left, atc_key right);

#endif
