// Allocation through a resolved host.
#ifndef ATC_BASE_MEMORY_H
#define ATC_BASE_MEMORY_H

#include "attacca/base.h"

// Every allocation starts on a cache line.
#define ATC_ALIGNMENT 64

// Zeroed room for `count` items; null when memory runs out or the size overflows.
void *atc_allocate(const atc_host *host, size_t count, size_t item_size);

// The same without zeroing, so that the system commits only what is later written.
void *atc_allocate_raw(const atc_host *host, size_t count, size_t item_size);

void atc_release(const atc_host *host, void *memory);

// Makes room for `needed` items in a growing array and returns it, moved or not, with the new part
// zeroed. Returns null on failure and leaves `items` as it was.
void *atc_grow(const atc_host *host, void *items, size_t *capacity, size_t needed,
               size_t item_size);

// Many allocations with one lifetime. Start from `(atc_arena){.host = host}`.
typedef struct atc_arena {
    const atc_host *host;
    struct atc_arena_block *blocks;
    char *next, *end;
    size_t bytes; // taken from the host
} atc_arena;

// Zeroed and aligned to 16 bytes, or to a cache line from 64 bytes up. Not null for a count of 0.
void *atc_arena_allocate(atc_arena *arena, size_t count, size_t item_size);
void *atc_arena_allocate_raw(atc_arena *arena, size_t count, size_t item_size);
char *atc_arena_copy_text(atc_arena *arena, const char *text);
void atc_arena_free(atc_arena *arena);

#endif
