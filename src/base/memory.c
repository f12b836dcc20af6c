#include "base/memory.h"

enum {
    ARENA_BLOCK_BYTES = 16384,
    SMALL_ALIGNMENT = 16
};

struct atc_arena_block {
    struct atc_arena_block *next;
};

static bool too_large(size_t count, size_t item_size) {
    return item_size != 0 && count > (SIZE_MAX / 2) / item_size;
}

static void *zeroed(void *memory, size_t bytes) {
    return memory == NULL ? NULL : memset(memory, 0, bytes);
}

// The byte before the aligned memory says how far back the host's block starts.
void *atc_allocate_raw(const atc_host *host, size_t count, size_t item_size) {
    if (too_large(count, item_size)) {
        return NULL;
    }
    unsigned char *block = host->allocate(host->memory_context, count * item_size + ATC_ALIGNMENT);
    if (block == NULL) {
        return NULL;
    }
    const size_t shift = ATC_ALIGNMENT - (uintptr_t)block % ATC_ALIGNMENT;
    block[shift - 1] = (unsigned char)shift;
    return block + shift;
}

void *atc_allocate(const atc_host *host, size_t count, size_t item_size) {
    return zeroed(atc_allocate_raw(host, count, item_size), count * item_size);
}

void atc_release(const atc_host *host, void *memory) {
    if (memory != NULL) {
        unsigned char *aligned = memory;
        host->release(host->memory_context, aligned - aligned[-1]);
    }
}

void *atc_grow(const atc_host *host, void *items, size_t *capacity, size_t needed,
               size_t item_size) {
    if (items != NULL && needed <= *capacity) {
        return items;
    }
    const size_t doubled = *capacity < 8 ? 16 : *capacity * 2;
    const size_t larger = needed > doubled ? needed : doubled;
    void *grown = atc_allocate(host, larger, item_size);
    if (grown == NULL) {
        return NULL;
    }
    if (items != NULL) {
        memcpy(grown, items, *capacity * item_size);
        atc_release(host, items);
    }
    *capacity = larger;
    return grown;
}

static char *add_block(atc_arena *arena, size_t bytes) {
    struct atc_arena_block *block = atc_allocate_raw(arena->host, 1, bytes + ATC_ALIGNMENT);
    if (block == NULL) {
        return NULL;
    }
    block->next = arena->blocks;
    arena->blocks = block;
    arena->bytes += bytes + ATC_ALIGNMENT;
    return (char *)block + ATC_ALIGNMENT;
}

void *atc_arena_allocate_raw(atc_arena *arena, size_t count, size_t item_size) {
    if (too_large(count, item_size)) {
        return NULL;
    }
    const size_t bytes = count * item_size;
    if (bytes > ARENA_BLOCK_BYTES / 4) {
        return add_block(arena, bytes);
    }
    const size_t alignment = bytes < ATC_ALIGNMENT ? SMALL_ALIGNMENT : ATC_ALIGNMENT;
    size_t padding = (alignment - (uintptr_t)arena->next % alignment) % alignment;
    if (arena->next == NULL || padding + bytes > (size_t)(arena->end - arena->next)) {
        char *fresh = add_block(arena, ARENA_BLOCK_BYTES);
        if (fresh == NULL) {
            return NULL;
        }
        arena->next = fresh;
        arena->end = fresh + ARENA_BLOCK_BYTES;
        padding = 0;
    }
    char *memory = arena->next + padding;
    arena->next = memory + bytes;
    return memory;
}

void *atc_arena_allocate(atc_arena *arena, size_t count, size_t item_size) {
    return zeroed(atc_arena_allocate_raw(arena, count, item_size), count * item_size);
}

char *atc_arena_copy_text(atc_arena *arena, const char *text) {
    const size_t bytes = strlen(text) + 1;
    char *copy = atc_arena_allocate_raw(arena, bytes, 1);
    return copy == NULL ? NULL : memcpy(copy, text, bytes);
}

void atc_arena_free(atc_arena *arena) {
    while (arena->blocks != NULL) {
        struct atc_arena_block *block = arena->blocks;
        arena->blocks = block->next;
        atc_release(arena->host, block);
    }
    *arena = (atc_arena){.host = arena->host};
}
