// What the audio thread tells the control thread after each render, through a triple buffer: the
// writer and the reader each own one copy and swap it for the third, so neither ever waits.
#ifndef ATC_PLAYER_SNAPSHOT_H
#define ATC_PLAYER_SNAPSHOT_H

#include "attacca/player.h"
#include "plan/plan.h"

#include <stdatomic.h>

// From `since` on the mix clock, the music runs on through one section's passes.
typedef struct atc_course {
    int64_t since;
    atc_state state;
    bool frozen;
    const atc_plan *plan;
    int32_t section; // or -1
    int64_t frame;   // from the downbeat of its first pass
} atc_course;

#define ATC_COURSES_KEPT 32

// The latest courses, so that a position can be given for audio that is still on its way out.
typedef struct atc_history {
    atc_course courses[ATC_COURSES_KEPT]; // course n is at n modulo the size
    uint64_t count;
    uint64_t oldest; // those before it were on another clock
} atc_history;

typedef struct atc_snapshot {
    int64_t block_start; // the last render's first frame
    int64_t clock_shift;
    int64_t rendered_at;    // and its time, in nanoseconds
    atc_course next_course; // the change that is due; `since` is ATC_NEVER for none
    bool has_pending;
    atc_pending pending;
    atc_stats stats;
    int32_t layer_count;
    atc_layer_state layers[ATC_MAX_LAYERS]; // cutoffs as natural logarithms, 0 for none
    atc_history history;
} atc_snapshot;

typedef struct atc_snapshots {
    atc_snapshot copies[3];
    uint32_t writing, reading;
    _Atomic uint32_t spare; // an index, plus ATC_SNAPSHOT_FRESH
} atc_snapshots;

#define ATC_SNAPSHOT_FRESH 4U

static inline void atc_snapshots_init(atc_snapshots *snapshots) {
    snapshots->writing = 0;
    snapshots->reading = 1;
    atomic_init(&snapshots->spare, 2);
}

static inline void atc_snapshots_publish(atc_snapshots *snapshots) {
    snapshots->writing =
        atomic_exchange_explicit(&snapshots->spare, snapshots->writing | ATC_SNAPSHOT_FRESH,
                                 memory_order_acq_rel) &
        ~ATC_SNAPSHOT_FRESH;
}

static inline const atc_snapshot *atc_snapshots_latest(atc_snapshots *snapshots) {
    if ((atomic_load_explicit(&snapshots->spare, memory_order_relaxed) & ATC_SNAPSHOT_FRESH) != 0) {
        snapshots->reading =
            atomic_exchange_explicit(&snapshots->spare, snapshots->reading, memory_order_acq_rel) &
            ~ATC_SNAPSHOT_FRESH;
    }
    return &snapshots->copies[snapshots->reading];
}

#endif
