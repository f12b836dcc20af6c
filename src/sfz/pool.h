// A set of byte strings, each kept once, so that equal things in a bank are shared.
#ifndef ATC_SFZ_POOL_H
#define ATC_SFZ_POOL_H

#include "base/memory.h"

typedef struct atc_sfz_entry {
    const void *key; // the pool's copy, with a zero byte after it
    size_t size;
    uint64_t hash;
    int32_t index;     // in order of arrival
    const void *value; // the caller's; null at first
} atc_sfz_entry;

// Start from `{.arena = ...}`, which holds the keys and outlives the pool.
typedef struct atc_sfz_pool {
    atc_arena *arena;
    atc_sfz_entry *slots;
    size_t capacity;
    int32_t count;
} atc_sfz_pool;

// Null if it is absent. An entry stays where it is until the next addition.
atc_sfz_entry *atc_sfz_pool_find(const atc_sfz_pool *pool, const void *key, size_t size);

// Finds or adds. Null when memory runs out.
atc_sfz_entry *atc_sfz_pool_add(atc_sfz_pool *pool, const void *key, size_t size);

void atc_sfz_pool_free(atc_sfz_pool *pool);

#endif
