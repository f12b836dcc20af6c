// The inside of an arrangement: what the control thread has asked for, the performer, and the
// queues between them.
#ifndef ATC_ARRANGEMENT_ARRANGEMENT_H
#define ATC_ARRANGEMENT_ARRANGEMENT_H

#include "arrangement/performer.h"
#include "base/triple_buffer.h"

#define ATC_MAX_WARNED_NAMES 64

// A tempo map that the game gave. It goes once the performer has taken a later one.
typedef struct atc_given_tempo {
    struct atc_given_tempo *older;
    atc_arena arena;
    atc_project_tempo tempo;
    uint32_t mark; // in the ring of directions, just after its own
} atc_given_tempo;

typedef struct atc_wishes {
    int32_t section;
    uint32_t layers;
    uint32_t members[ATC_PROJECT_MAX_SECTIONS];
    double gains[ATC_PROJECT_MAX_LAYERS];
    const atc_tempo_point *tempo_map;
    int32_t tempo_point_count;
    atc_tempo_point steady;
} atc_wishes;

typedef struct atc_arrangement_snapshot {
    atc_arrangement_state state;
    atc_arrangement_event pending[ATC_ARRANGEMENT_MAX_PENDING];
} atc_arrangement_snapshot;

struct atc_arrangement {
    atc_ring directions, events;
    atc_project *project;
    atc_arena arena;
    atc_ring *obeyed; // null, or set before the first render: gets the frame of each direction

    // The control thread's.
    atc_wishes wishes;
    atc_given_tempo *given_tempos; // newest first
    int64_t call_frame;
    uint32_t sent_changes;
    uint64_t warned[ATC_MAX_WARNED_NAMES]; // hashes of unknown names
    int32_t warned_count;

    atc_triple_buffer latest;
    atc_arrangement_snapshot snapshots[3];
    atc_performer performer;
};

// Frees a list of tempo maps.
void atc_given_tempos_free(const atc_host *host, atc_given_tempo *newest);

// Frees the maps that the audio thread has moved on from.
void atc_free_replaced_tempos(atc_arrangement *arrangement);

#endif
