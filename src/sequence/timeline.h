// The inside of a timeline.
#ifndef ATC_SEQUENCE_TIMELINE_H
#define ATC_SEQUENCE_TIMELINE_H

#include "attacca/sequence.h"
#include "base/memory.h"
#include "sequence/chase.h"
#include "time/edges.h"
#include "time/meter.h"
#include "time/tempo.h"

#include <stdatomic.h>

typedef struct atc_edges {
    atc_edge *at; // in order of tick, then event
    int32_t count;
} atc_edges;

typedef struct atc_note_end {
    int64_t tick;
    float velocity;
} atc_note_end;

struct atc_timeline {
    atc_host host;
    atc_arena arena;
    _Atomic int32_t holders;
    int32_t ppq;
    int64_t given_length, length;
    atc_edges starts; // of every event, so each is at its event's index
    atc_edges ends;   // of the notes
    atc_message *messages;
    atc_note_end *note_ends; // of every event; what is no note ends where it starts
    atc_tempo_map tempo_map;
    atc_meter_map meter_map;
};

// One more hold, for atc_timeline_close to give up.
void atc_timeline_hold(atc_timeline *timeline);

// The index of the first edge at or after `tick`.
int32_t atc_edges_find(const atc_edges *edges, int64_t tick);

// The state that the events before `tick` leave. It takes time in proportion to them.
void atc_timeline_chase(const atc_timeline *timeline, int64_t tick, atc_chase *chase);

#endif
