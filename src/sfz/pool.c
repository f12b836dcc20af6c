#include "sfz/pool.h"

#include "base/random.h"

static uint64_t hash_of(const uint8_t *bytes, size_t size) {
    uint64_t hash = size;
    for (size_t at = 0; at < size; at += sizeof(uint64_t)) {
        uint64_t word = 0;
        memcpy(&word, bytes + at, size - at < sizeof word ? size - at : sizeof word);
        hash ^= word;
        hash = atc_random_next(&hash);
    }
    return hash;
}

// Its entry, or the empty slot where it belongs.
static atc_sfz_entry *slot_for(const atc_sfz_pool *pool, const void *key, size_t size,
                               uint64_t hash) {
    for (uint64_t place = hash;; place++) {
        atc_sfz_entry *slot = &pool->slots[place & (pool->capacity - 1)];
        if (slot->key == NULL ||
            (slot->hash == hash && slot->size == size && memcmp(slot->key, key, size) == 0)) {
            return slot;
        }
    }
}

atc_sfz_entry *atc_sfz_pool_find(const atc_sfz_pool *pool, const void *key, size_t size) {
    atc_sfz_entry *slot = pool->count == 0 ? NULL : slot_for(pool, key, size, hash_of(key, size));
    return slot != NULL && slot->key != NULL ? slot : NULL;
}

static bool grow(atc_sfz_pool *pool) {
    atc_sfz_pool larger = *pool;
    larger.capacity = pool->capacity == 0 ? 16 : 2 * pool->capacity;
    larger.slots = atc_allocate(pool->arena->host, larger.capacity, sizeof *larger.slots);
    if (larger.slots == NULL) {
        return false;
    }
    for (size_t i = 0; i < pool->capacity; i++) {
        const atc_sfz_entry *entry = &pool->slots[i];
        if (entry->key != NULL) {
            *slot_for(&larger, entry->key, entry->size, entry->hash) = *entry;
        }
    }
    atc_sfz_pool_free(pool);
    *pool = larger;
    return true;
}

atc_sfz_entry *atc_sfz_pool_add(atc_sfz_pool *pool, const void *key, size_t size) {
    if (2 * (size_t)pool->count >= pool->capacity && !grow(pool)) {
        return NULL;
    }
    const uint64_t hash = hash_of(key, size);
    atc_sfz_entry *slot = slot_for(pool, key, size, hash);
    if (slot->key == NULL) {
        void *copy = atc_arena_allocate(pool->arena, size + 1, 1);
        if (copy == NULL) {
            return NULL;
        }
        memcpy(copy, key, size);
        *slot = (atc_sfz_entry){.key = copy, .size = size, .hash = hash, .index = pool->count++};
    }
    return slot;
}

void atc_sfz_pool_free(atc_sfz_pool *pool) {
    atc_release(pool->arena->host, pool->slots);
    pool->slots = NULL;
}
