// Puts events in order of time.
#ifndef ATC_TIME_EDGES_H
#define ATC_TIME_EDGES_H

#include "attacca/base.h"

// The start or the end of an event.
typedef struct atc_edge {
    int64_t tick; // not negative
    int32_t event;
} atc_edge;

// Sorts by tick, in time proportional to `count`. Edges on one tick keep their order.
atc_status atc_edges_sort(const atc_host *host, atc_edge *edges, size_t count);

#endif
