// Entry points: keeps in memory the first moments of every place that the music can reach in one
// step, so that a transition does not wait for the disk.
#ifndef ATC_PLAYER_ENTRIES_H
#define ATC_PLAYER_ENTRIES_H

#include "director/director.h"
#include "stream/cache.h"

typedef struct atc_entries {
    const atc_source *const *sources;
    int32_t source_count;
    int64_t head_frames; // how much of each place is wanted

    // The starts of files: all of them if the budget allows, else those within reach.
    bool all_starts;
    atc_window *starts; // one for each source
    atc_allowance start_allowance;
    int32_t start_budget;
    uint32_t *wanted_in; // for each source, the last round that wanted it
    uint32_t round;
    int32_t *wanted, *held;
    int32_t wanted_count, held_count;
    uint32_t entries_seen;
    int64_t pass_seen;

    // Places inside files, which move as the music plays.
    atc_window *inner;
    atc_allowance inner_allowance;
    int32_t inner_capacity, inner_count;
    int64_t inner_frames;
} atc_entries;

// Divides the budget, and says how many of the cache's slots the entries may come to hold.
atc_status atc_entries_init(atc_entries *entries, atc_arena *arena, const atc_plan *plan,
                            const atc_source *const *sources, int32_t source_count, int32_t width,
                            uint64_t budget_bytes, int32_t *slot_count);

// Brings the held places up to date with the director.
void atc_entries_review(atc_entries *entries, atc_cache *cache, const atc_director *director);

// The most pages that `frames` in a row take up in any streaming source, on its average bit rate.
int32_t atc_most_pages(const atc_source *const *sources, int32_t source_count, int64_t frames,
                       atc_reach reach);

#endif
