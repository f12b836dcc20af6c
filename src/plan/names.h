// A hash table from names to indexes. A scope keeps apart equal names of different owners, such as
// the labels of two parameters.
#ifndef ATC_PLAN_NAMES_H
#define ATC_PLAN_NAMES_H

#include "base/memory.h"

typedef struct atc_name {
    const char *text; // null in a free slot
    uint32_t hash;
    int32_t scope, index;
} atc_name;

// Zeroed, it is empty.
typedef struct atc_names {
    atc_name *slots;
    uint32_t capacity, count;
    uint32_t seed; // from an address, so that no file can be made of names that collide
} atc_names;

// Makes room for `count` names in all, so that adding them leaves no outgrown table in the arena.
atc_status atc_names_reserve(atc_names *names, atc_arena *arena, size_t count);

// Keeps the pointer, not a copy. A name that is there already keeps its index.
atc_status atc_names_add(atc_names *names, atc_arena *arena, int32_t scope, const char *text,
                         int32_t index);

// -1 for an unknown or null name.
int32_t atc_names_find(const atc_names *names, int32_t scope, const char *text);

// The name that `text` is most likely a misspelling of, or null. It looks at every name.
const char *atc_names_nearest(const atc_names *names, int32_t scope, const char *text);

// Continues a hash with a text and its end. The same on every platform.
uint64_t atc_hash_name(uint64_t hash, const char *text);

#endif
