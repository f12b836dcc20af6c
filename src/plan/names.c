#include "plan/names.h"

#include "base/util.h"
#include "plan/spelling.h"

uint64_t atc_hash_name(uint64_t hash, const char *text) {
    do {
        hash = (hash ^ (unsigned char)*text) * 0x9E3779B97F4A7C15U;
        hash ^= hash >> 32U;
    } while (*text++ != '\0');
    return hash;
}

static uint32_t hash_of(const atc_names *names, int32_t scope, const char *text) {
    return (uint32_t)atc_hash_name((uint64_t)scope << 32U | names->seed, text);
}

// The slot that holds the name, or the free one where it belongs.
static atc_name *slot_for(const atc_names *names, uint32_t hash, int32_t scope, const char *text) {
    for (uint32_t at = hash;; at++) {
        atc_name *slot = &names->slots[at & (names->capacity - 1)];
        if (slot->text == NULL ||
            (slot->hash == hash && slot->scope == scope && strcmp(slot->text, text) == 0)) {
            return slot;
        }
    }
}

atc_status atc_names_reserve(atc_names *names, atc_arena *arena, size_t count) {
    if (count <= names->capacity / 2) {
        return ATC_OK;
    }
    if (count > UINT32_MAX / 4) {
        return ATC_OUT_OF_MEMORY;
    }
    atc_names larger = {.capacity = 8, .count = names->count};
    while (larger.capacity / 2 < count) {
        larger.capacity *= 2;
    }
    larger.slots = atc_arena_allocate(arena, larger.capacity, sizeof *larger.slots);
    if (larger.slots == NULL) {
        return ATC_OUT_OF_MEMORY;
    }
    larger.seed = names->count > 0 ? names->seed : (uint32_t)(uintptr_t)larger.slots;
    for (uint32_t i = 0; i < names->capacity; i++) {
        const atc_name *name = &names->slots[i];
        if (name->text != NULL) {
            *slot_for(&larger, name->hash, name->scope, name->text) = *name;
        }
    }
    *names = larger;
    return ATC_OK;
}

atc_status atc_names_add(atc_names *names, atc_arena *arena, int32_t scope, const char *text,
                         int32_t index) {
    ATC_TRY(atc_names_reserve(names, arena, (size_t)names->count + 1));
    const uint32_t hash = hash_of(names, scope, text);
    atc_name *slot = slot_for(names, hash, scope, text);
    if (slot->text == NULL) {
        *slot = (atc_name){.text = text, .hash = hash, .scope = scope, .index = index};
        names->count++;
    }
    return ATC_OK;
}

int32_t atc_names_find(const atc_names *names, int32_t scope, const char *text) {
    if (text == NULL || names->count == 0) {
        return -1;
    }
    const atc_name *slot = slot_for(names, hash_of(names, scope, text), scope, text);
    return slot->text == NULL ? -1 : slot->index;
}

const char *atc_names_nearest(const atc_names *names, int32_t scope, const char *text) {
    atc_guess guess = atc_guess_begin(text);
    for (uint32_t i = 0; i < names->capacity; i++) {
        if (names->slots[i].text != NULL && names->slots[i].scope == scope) {
            atc_guess_consider(&guess, names->slots[i].text);
        }
    }
    return guess.best;
}
