// Finds the events that a groove puts in a range of positions, in order. It looks as far either
// side as the groove reaches, and works in batches, so that it needs no memory.
#ifndef ATC_SEQUENCE_SCAN_H
#define ATC_SEQUENCE_SCAN_H

#include "base/util.h"
#include "sequence/groove.h"
#include "sequence/timeline.h"

#define ATC_BATCH_CUES 64

// A place in the order of playing.
typedef struct atc_mark {
    int64_t position;
    int64_t rank; // among the cues of one position
} atc_mark;

// Before every cue at this position.
static inline atc_mark atc_mark_before(int64_t position) {
    return (atc_mark){position, INT64_MIN};
}

// The start or the end of an event, placed.
typedef struct atc_cue {
    atc_mark mark;
    int32_t event;
    bool is_end;
    float value;
    int64_t end, end_tick;
} atc_cue;

// Set `after` and `limit`, and scan into it. While it comes back full, go on after its last cue.
typedef struct atc_batch {
    atc_mark after;
    int64_t limit; // a position; only cues before it are wanted
    int32_t count;
    atc_cue cues[ATC_BATCH_CUES];
} atc_batch;

// A groove that changes: the events written before `change` keep the old one.
typedef struct atc_grooves {
    atc_groove before, after;
    int64_t change;
    int64_t reach; // of either
} atc_grooves;

// One pass over the events that start in ticks [from, to). Notes are cut at `to`.
typedef struct atc_stretch {
    int64_t from, to;
    int64_t earliest, latest; // the groove moves no start outside these positions
    int64_t shift;            // then added to every position
    int64_t pass;
} atc_stretch;

// Each adds its cues to the batch, which keeps the earliest.
void atc_scan_starts(const atc_timeline *timeline, const atc_grooves *grooves,
                     const atc_stretch *stretch, atc_batch *batch);

// For a stretch that is the whole timeline.
void atc_scan_ends(const atc_timeline *timeline, const atc_grooves *grooves,
                   const atc_stretch *stretch, atc_batch *batch);

#endif
