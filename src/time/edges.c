// A radix sort: qsort is not stable, and its time grows faster than a piece's length.
#include "time/edges.h"

#include "base/memory.h"

#include <string.h>

enum {
    DIGIT_BITS = 8,
    DIGITS = 1U << DIGIT_BITS,
};

static size_t digit_of(uint64_t tick, uint32_t shift) {
    return (size_t)(tick >> shift) % DIGITS;
}

static void sort_by_digit(const atc_edge *from, atc_edge *to, size_t count, uint32_t shift) {
    size_t starts[DIGITS + 1] = {0};
    for (size_t i = 0; i < count; i++) {
        starts[digit_of((uint64_t)from[i].tick, shift) + 1]++;
    }
    for (size_t digit = 1; digit < DIGITS; digit++) {
        starts[digit] += starts[digit - 1];
    }
    for (size_t i = 0; i < count; i++) {
        to[starts[digit_of((uint64_t)from[i].tick, shift)]++] = from[i];
    }
}

atc_status atc_edges_sort(const atc_host *host, atc_edge *edges, size_t count) {
    uint64_t differing_bits = 0;
    bool sorted = true;
    for (size_t i = 1; i < count; i++) {
        differing_bits |= (uint64_t)edges[i - 1].tick ^ (uint64_t)edges[i].tick;
        sorted = sorted && edges[i - 1].tick <= edges[i].tick;
    }
    if (sorted) {
        return ATC_OK;
    }
    atc_edge *spare = atc_allocate_raw(host, count, sizeof *spare);
    if (spare == NULL) {
        return ATC_OUT_OF_MEMORY;
    }
    for (uint32_t shift = 0; shift < 64; shift += DIGIT_BITS) {
        if (digit_of(differing_bits, shift) != 0) {
            sort_by_digit(edges, spare, count, shift);
            memcpy(edges, spare, count * sizeof *edges);
        }
    }
    atc_release(host, spare);
    return ATC_OK;
}
