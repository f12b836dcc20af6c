// What the audio thread tells the control thread after each render.
#ifndef ATC_PLAYER_SNAPSHOT_H
#define ATC_PLAYER_SNAPSHOT_H

#include "attacca/player.h"
#include "base/triple_buffer.h"
#include "plan/plan.h"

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
    atc_triple_buffer turns;
} atc_snapshots;

static inline const atc_snapshot *atc_snapshots_latest(atc_snapshots *snapshots) {
    return &snapshots->copies[atc_triple_latest(&snapshots->turns)];
}

#endif
