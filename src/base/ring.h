// A wait-free queue of equal items between one producer thread and one consumer thread.
#ifndef ATC_BASE_RING_H
#define ATC_BASE_RING_H

#include "base/memory.h"

#include <stdalign.h>
#include <stdatomic.h>

typedef struct atc_ring {
    char *items;
    size_t item_size;
    uint32_t capacity;
    uint32_t mask;
    alignas(ATC_ALIGNMENT) _Atomic uint32_t written;
    alignas(ATC_ALIGNMENT) _Atomic uint32_t taken;
} atc_ring;

atc_status atc_ring_init(atc_ring *ring, atc_arena *arena, uint32_t capacity, size_t item_size);

// Producer: the place for the next item, or null when full. Fill it, then commit it.
static inline void *atc_ring_reserve(atc_ring *ring) {
    const uint32_t written = atomic_load_explicit(&ring->written, memory_order_relaxed);
    if (written - atomic_load_explicit(&ring->taken, memory_order_acquire) == ring->capacity) {
        return NULL;
    }
    return ring->items + (written & ring->mask) * ring->item_size;
}

static inline void atc_ring_commit(atc_ring *ring) {
    const uint32_t written = atomic_load_explicit(&ring->written, memory_order_relaxed);
    atomic_store_explicit(&ring->written, written + 1, memory_order_release);
}

// Producer: a mark after the last item, for atc_ring_passed.
static inline uint32_t atc_ring_written(atc_ring *ring) {
    return atomic_load_explicit(&ring->written, memory_order_relaxed);
}

// Either side: whether every item before a mark has been popped.
static inline bool atc_ring_passed(atc_ring *ring, uint32_t mark) {
    return atomic_load_explicit(&ring->taken, memory_order_acquire) - mark <= UINT32_MAX / 2;
}

// Consumer: how many items there are.
static inline uint32_t atc_ring_waiting(atc_ring *ring) {
    return atomic_load_explicit(&ring->written, memory_order_acquire) -
           atomic_load_explicit(&ring->taken, memory_order_relaxed);
}

// Consumer: the oldest item, or null when empty. It stays in place until it is popped.
static inline void *atc_ring_peek(atc_ring *ring) {
    const uint32_t taken = atomic_load_explicit(&ring->taken, memory_order_relaxed);
    if (taken == atomic_load_explicit(&ring->written, memory_order_acquire)) {
        return NULL;
    }
    return ring->items + (taken & ring->mask) * ring->item_size;
}

static inline void atc_ring_pop(atc_ring *ring) {
    const uint32_t taken = atomic_load_explicit(&ring->taken, memory_order_relaxed);
    atomic_store_explicit(&ring->taken, taken + 1, memory_order_release);
}

#endif
