#include "import/index.h"

#include "import/job.h"

atc_key atc_prefix_key(const char *text, size_t length) {
    atc_key key = 0;
    for (size_t i = 0; i < length; i += sizeof key) {
        uint64_t bytes = 0;
        memcpy(&bytes, text + i, length - i < sizeof bytes ? length - i : sizeof bytes);
        key = atc_hash_combine(key, bytes);
    }
    return key;
}

atc_key atc_text_key(const char *text) {
    return atc_prefix_key(text, strlen(text));
}

atc_key atc_phrase_key(atc_phrase phrase) {
    atc_key key = 0;
    for (int32_t i = 0; i < phrase.count; i++) {
        key = atc_hash_combine(key, atc_text_key(phrase.words[i].key));
    }
    return key;
}

// The key's own slot, or the free one that it would get.
static atc_group *slot_of(const atc_index *index, atc_key key) {
    size_t at = (size_t)atc_hash_combine(0, key) & (index->capacity - 1);
    while (index->slots[at].count > 0 && index->slots[at].key != key) {
        at = (at + 1) & (index->capacity - 1);
    }
    return &index->slots[at];
}

static void grow(atc_index *index) {
    const atc_index old = *index;
    index->capacity = old.capacity == 0 ? 8 : 2 * old.capacity;
    index->slots = atc_job_allocate(index->job, index->capacity, sizeof *index->slots);
    for (size_t i = 0; i < old.capacity; i++) {
        if (old.slots[i].count > 0) {
            *slot_of(index, old.slots[i].key) = old.slots[i];
        }
    }
}

void atc_index_add(atc_index *index, atc_key key, int32_t item) {
    if (4 * index->count >= 3 * index->capacity) {
        grow(index);
    }
    atc_group *group = slot_of(index, key);
    index->count += group->count == 0;
    group->key = key;
    *ATC_APPEND(index->job, group->items, group->count) = item;
}

atc_group atc_index_find(const atc_index *index, atc_key key) {
    return index->capacity == 0 ? (atc_group){0} : *slot_of(index, key);
}

atc_pairs atc_pairs_begin(atc_import_job *job) {
    return (atc_pairs){{.job = job}, {.job = job}, {.job = job}};
}

void atc_pairs_add(atc_pairs *pairs, atc_key left, atc_key right) {
    atc_index_add(&pairs->lefts, left, 0);
    atc_index_add(&pairs->rights, right, 0);
    atc_index_add(&pairs->both, atc_hash_combine(left, right), 0);
}

static int32_t count_both(const atc_pairs *pairs, atc_key left, atc_key right) {
    return atc_index_count(&pairs->both, atc_hash_combine(left, right));
}

bool atc_pairs_have(const atc_pairs *pairs, atc_key left, atc_key right) {
    return count_both(pairs, left, right) > 0;
}

bool atc_pairs_have_other_right(const atc_pairs *pairs, atc_key left, atc_key right) {
    return atc_index_count(&pairs->lefts, left) > count_both(pairs, left, right);
}

bool atc_pairs_have_other_left(const atc_pairs *pairs, atc_key left, atc_key right) {
    return atc_index_count(&pairs->rights, right) > count_both(pairs, left, right);
}

bool atc_pairs_are_exclusive(const atc_pairs *pairs, atc_key left, atc_key right) {
    return !atc_pairs_have_other_right(pairs, left, right) &&
           !atc_pairs_have_other_left(pairs, left, right);
}
