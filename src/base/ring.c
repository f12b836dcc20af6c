#include "base/ring.h"

atc_status atc_ring_init(atc_ring *ring, atc_arena *arena, uint32_t capacity, size_t item_size) {
    if (capacity == 0 || capacity > UINT32_MAX / 2) {
        return ATC_INVALID_ARGUMENT;
    }
    uint32_t places = 1;
    while (places < capacity) {
        places *= 2;
    }
    ring->items = atc_arena_allocate(arena, places, item_size);
    ring->item_size = item_size;
    ring->capacity = capacity;
    ring->mask = places - 1;
    atomic_init(&ring->written, 0);
    atomic_init(&ring->taken, 0);
    return ring->items == NULL ? ATC_OUT_OF_MEMORY : ATC_OK;
}
