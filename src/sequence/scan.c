#include "sequence/scan.h"

#include "time/segments.h"

// On one position, the ends of earlier notes come first. Then each pass has its turn, in which an
// event has two ranks, so that a note of no length ends right after it starts.
#define RANKS_PER_TURN ((int64_t)2 * ATC_TIMELINE_MAX_EVENTS)

static int64_t end_rank(int32_t event) {
    return event - RANKS_PER_TURN;
}

static int64_t start_rank(const atc_stretch *stretch, int32_t event) {
    const int64_t turn = 1 + (stretch->shift > 0) - (stretch->shift < 0);
    return turn * RANKS_PER_TURN + 2 * event;
}

static bool precedes(atc_mark a, atc_mark b) {
    return a.position != b.position ? a.position < b.position : a.rank < b.rank;
}

static void offer(atc_batch *batch, const atc_cue *cue) {
    if (cue->mark.position >= batch->limit || !precedes(batch->after, cue->mark)) {
        return;
    }
    int32_t at = batch->count;
    batch->count += batch->count < ATC_BATCH_CUES;
    for (; at > 0 && precedes(cue->mark, batch->cues[at - 1].mark); at--) {
        if (at < ATC_BATCH_CUES) {
            batch->cues[at] = batch->cues[at - 1];
        }
    }
    if (at < ATC_BATCH_CUES) {
        batch->cues[at] = *cue;
    }
}

// Whether a cue at this mark, or any later one, could still be kept.
static bool has_room(const atc_batch *batch, atc_mark mark) {
    return batch->count < ATC_BATCH_CUES ? mark.position < batch->limit
                                         : precedes(mark, batch->cues[ATC_BATCH_CUES - 1].mark);
}

static atc_cue place(const atc_timeline *timeline, const atc_grooves *grooves,
                     const atc_stretch *stretch, int32_t event) {
    const int64_t tick = timeline->starts.at[event].tick;
    const int64_t end_tick = atc_min64(timeline->note_ends[event].tick, stretch->to);
    const bool old = tick * ATC_TICK + stretch->shift < grooves->change;
    const atc_placement placed =
        atc_groove_place(old ? &grooves->before : &grooves->after, timeline->ppq,
                         &timeline->messages[event], tick, end_tick, stretch->pass);
    const int64_t start = atc_max64(stretch->earliest, atc_min64(placed.start, stretch->latest));
    // A note that is held back keeps its length.
    const int64_t end = placed.end + (start - placed.start);
    return (atc_cue){{start + stretch->shift, start_rank(stretch, event)},
                     .event = event,
                     .value = placed.value,
                     .end = end + stretch->shift,
                     .end_tick = end_tick};
}

static int64_t first_tick(const atc_batch *batch, int64_t offset) {
    return atc_floor_divide(batch->after.position - offset + ATC_TICK - 1, ATC_TICK);
}

void atc_scan_starts(const atc_timeline *timeline, const atc_grooves *grooves,
                     const atc_stretch *stretch, atc_batch *batch) {
    const atc_edges *starts = &timeline->starts;
    const int64_t tick = first_tick(batch, stretch->shift + grooves->reach);
    int32_t i = atc_edges_find(starts, atc_max64(stretch->from, tick));
    if (grooves->reach == 0 && batch->after.rank >= start_rank(stretch, i)) {
        // In the middle of a crowded tick, skips the events that were taken.
        const int64_t taken = (batch->after.rank - start_rank(stretch, 0)) / 2;
        if (taken < starts->count && starts->at[taken].tick == tick) {
            i = (int32_t)taken;
        }
    }
    for (; i < starts->count && starts->at[i].tick < stretch->to; i++) {
        const int64_t soonest = starts->at[i].tick * ATC_TICK + stretch->shift - grooves->reach;
        if (!has_room(batch, (atc_mark){soonest, start_rank(stretch, i)})) {
            break;
        }
        const atc_cue cue = place(timeline, grooves, stretch, i);
        offer(batch, &cue);
    }
}

void atc_scan_ends(const atc_timeline *timeline, const atc_grooves *grooves,
                   const atc_stretch *stretch, atc_batch *batch) {
    const atc_edges *ends = &timeline->ends;
    // Holding a start back may move its end as far again.
    const int64_t reach = 2 * grooves->reach;
    for (int32_t i = atc_edges_find(ends, first_tick(batch, reach)); i < ends->count; i++) {
        const atc_edge edge = ends->at[i];
        if (!has_room(batch, (atc_mark){edge.tick * ATC_TICK - reach, end_rank(edge.event)})) {
            break;
        }
        atc_cue cue = place(timeline, grooves, stretch, edge.event);
        const bool lasts = cue.end > cue.mark.position;
        cue.mark = (atc_mark){cue.end, lasts ? end_rank(edge.event) : cue.mark.rank + 1};
        cue.is_end = true;
        offer(batch, &cue);
    }
}
