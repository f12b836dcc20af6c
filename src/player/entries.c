#include "player/entries.h"

#include "player/lanes.h"

enum {
    MOST_INNER_RULES = 12,
    TAIL_POINTS_AHEAD = 2
};

// A deadline that puts a page behind all that is playing: a place that is not ready only delays a
// transition, while a late page of a playing stem is a gap.
static int64_t when_idle(const atc_director *director) {
    return director->now + (int64_t)3600 * director->plan->sample_rate;
}

static int64_t kept_until(const atc_source *source, int64_t from, int64_t frames) {
    return atc_min64(from + atc_source_reach(source, frames, ATC_REACH_READY), source->frames);
}

static int32_t head_pages(const atc_source *source, int64_t frames) {
    return atc_source_page_of(source, kept_until(source, 0, frames) - 1) + 1;
}

int32_t atc_most_pages(const atc_source *const *sources, int32_t source_count, int64_t frames,
                       atc_reach reach) {
    int64_t most = 0;
    for (int32_t i = 0; i < source_count; i++) {
        if (atc_source_streams(sources[i])) {
            const int64_t pages = sources[i]->page_count;
            const int64_t kept = atc_source_reach(sources[i], frames, reach);
            most = atc_max64(most, atc_min64(pages, kept * pages / sources[i]->frames + 2));
        }
    }
    return (int32_t)most;
}

static bool enters_inside(const atc_plan_rule *rule) {
    return rule->to != -1 && rule->move.entry > ATC_ENTRY_START;
}

static int32_t most_inner_places(const atc_plan *plan) {
    int32_t rules = 0;
    for (int32_t i = 0; i < plan->rule_count; i++) {
        rules += enters_inside(&plan->rules[i]) ? 1 : 0;
    }
    bool pickups = false;
    bool tail_points = false;
    for (int32_t i = 0; i < plan->section_count; i++) {
        const atc_plan_section *section = &plan->sections[i];
        pickups = pickups || (section->pickup > 0 && section->kind == ATC_KIND_SECTION);
        for (int32_t m = 0; m < section->marker_count; m++) {
            tail_points = tail_points || section->markers[m].tail_point;
        }
    }
    return atc_min32(rules, MOST_INNER_RULES) + (pickups ? 1 : 0) +
           (tail_points ? TAIL_POINTS_AHEAD : 0);
}

static void divide_budget(atc_entries *entries, uint64_t budget_bytes) {
    const int64_t budget = atc_min64((int64_t)(budget_bytes / ATC_PAGE_BYTES), INT32_MAX / 8);
    int64_t starts = 0;
    for (int32_t i = 0; i < entries->source_count; i++) {
        const atc_source *source = entries->sources[i];
        starts += atc_source_streams(source) ? head_pages(source, entries->head_frames) : 0;
    }
    int64_t inner = 0;
    for (entries->inner_frames = entries->head_frames;; entries->inner_frames /= 2) {
        inner = (int64_t)entries->inner_capacity *
                atc_most_pages(entries->sources, entries->source_count, entries->inner_frames,
                               ATC_REACH_READY);
        if (inner <= atc_max64(budget / 2, budget - starts) ||
            entries->inner_frames < 4 * ATC_READY_FRAMES) {
            break;
        }
    }
    inner = atc_min64(inner, atc_max64(budget / 2, budget - starts));
    entries->all_starts = starts + inner <= budget;
    entries->start_budget = (int32_t)atc_min64(starts, budget - inner);
    entries->start_allowance.spare = entries->start_budget;
    entries->inner_allowance.spare = (int32_t)inner;
}

atc_status atc_entries_init(atc_entries *entries, atc_arena *arena, const atc_plan *plan,
                            const atc_source *const *sources, int32_t source_count, int32_t width,
                            uint64_t budget_bytes, int32_t *slot_count) {
    const size_t count = (size_t)source_count;
    const int32_t inner_capacity = most_inner_places(plan) * width;
    *entries = (atc_entries){
        .sources = sources,
        .source_count = source_count,
        .head_frames = atc_head_frames(plan),
        .starts = atc_arena_allocate(arena, count, sizeof(atc_window)),
        .wanted_in = atc_arena_allocate(arena, count, sizeof(uint32_t)),
        .wanted = atc_arena_allocate(arena, count, sizeof(int32_t)),
        .held = atc_arena_allocate(arena, count, sizeof(int32_t)),
        .inner = atc_arena_allocate(arena, (size_t)inner_capacity, sizeof(atc_window)),
        .inner_capacity = inner_capacity,
    };
    if (entries->starts == NULL || entries->wanted_in == NULL || entries->wanted == NULL ||
        entries->held == NULL || entries->inner == NULL) {
        return ATC_OUT_OF_MEMORY;
    }
    divide_budget(entries, budget_bytes);
    *slot_count = entries->start_budget + entries->inner_allowance.spare;
    return ATC_OK;
}

static void want_source(atc_entries *entries, int32_t source) {
    if (source >= 0 && entries->wanted_in[source] != entries->round &&
        entries->wanted_count < entries->start_budget &&
        atc_source_streams(entries->sources[source])) {
        entries->wanted_in[source] = entries->round;
        entries->wanted[entries->wanted_count++] = source;
    }
}

static void want_section(atc_entries *entries, const atc_director *director, int32_t index) {
    if (index < 0) {
        return;
    }
    const atc_plan_section *section = &director->plan->sections[index];
    for (int32_t i = 0; i < section->stem_count; i++) {
        const atc_plan_stem *stem = &section->stems[i];
        const atc_plan_take *take = &stem->takes[atc_director_next_take(director, stem)];
        want_source(entries, take->body);
        if (take->has_tail && section->length < entries->head_frames) {
            want_source(entries, take->tail);
        }
    }
}

// The likeliest places come first, as the budget may not cover them all.
static void want_reachable(atc_entries *entries, const atc_director *director) {
    const atc_plan *plan = director->plan;
    if (!atc_has_section(director)) {
        want_section(entries, director, plan->start);
    } else {
        int32_t after = -1;
        int64_t entry = 0;
        (void)atc_section_after(director, &after, &entry);
        want_section(entries, director, director->current.section);
        want_section(entries, director, after);
        for (int32_t i = 0; i < director->rule_count; i++) {
            const atc_plan_move *move = &plan->rules[director->rules[i]].move;
            want_section(entries, director, move->segment);
            want_section(entries, director, move->stinger);
            want_section(entries, director, atc_rule_destination(director, director->rules[i]));
        }
    }
    for (int32_t i = 0; i < plan->section_count; i++) {
        want_section(entries, director, plan->sections[i].kind == ATC_KIND_STINGER ? i : -1);
    }
}

// Many places that are briefly ready serve better than a few that are ready for long.
static int64_t affordable_head(const atc_entries *entries) {
    int64_t frames = entries->head_frames;
    for (; frames > 2 * ATC_READY_FRAMES; frames /= 2) {
        int64_t pages = 0;
        for (int32_t i = 0; i < entries->wanted_count; i++) {
            pages += head_pages(entries->sources[entries->wanted[i]], frames);
        }
        if (pages <= entries->start_budget) {
            break;
        }
    }
    return frames;
}

static void hold_start(atc_entries *entries, atc_cache *cache, int32_t source, int64_t frames,
                       int64_t due) {
    atc_cache_hold(cache, &entries->start_allowance, &entries->starts[source], source, 0,
                   kept_until(entries->sources[source], 0, frames), due);
}

static void review_starts(atc_entries *entries, atc_cache *cache, const atc_director *director) {
    entries->round++;
    entries->wanted_count = 0;
    want_reachable(entries, director);
    const int32_t reachable = entries->wanted_count;
    for (int32_t i = 0; entries->all_starts && i < entries->source_count; i++) {
        want_source(entries, i);
    }
    const int64_t frames = affordable_head(entries);
    for (int32_t i = 0; i < entries->held_count; i++) {
        const int32_t source = entries->held[i];
        if (entries->wanted_in[source] != entries->round) {
            atc_cache_drop(cache, &entries->start_allowance, &entries->starts[source]);
        } else if (entries->starts[source].count > head_pages(entries->sources[source], frames)) {
            hold_start(entries, cache, source, frames, ATC_NEVER);
        }
    }
    const int64_t soon = when_idle(director);
    for (int32_t i = 0; i < entries->wanted_count; i++) {
        hold_start(entries, cache, entries->wanted[i], frames,
                   i < reachable ? soon : soon + entries->head_frames * (i + 4));
        entries->held[i] = entries->wanted[i];
    }
    entries->held_count = entries->wanted_count;
}

// When every start is kept, those that have yet to arrive should still come likeliest first.
static void hasten_starts(atc_entries *entries, atc_cache *cache, const atc_director *director) {
    entries->round++;
    entries->wanted_count = 0;
    want_reachable(entries, director);
    for (int32_t i = 0; i < entries->wanted_count; i++) {
        hold_start(entries, cache, entries->wanted[i], entries->head_frames, when_idle(director));
    }
}

static void hold_inner(atc_entries *entries, atc_cache *cache, int32_t source, int64_t frame,
                       int64_t due) {
    if (source >= 0 && entries->inner_count < entries->inner_capacity &&
        atc_source_streams(entries->sources[source]) && frame < entries->sources[source]->frames) {
        atc_cache_hold(cache, &entries->inner_allowance, &entries->inner[entries->inner_count++],
                       source, frame,
                       kept_until(entries->sources[source], frame, entries->inner_frames), due);
    }
}

static void hold_inside_section(atc_entries *entries, atc_cache *cache,
                                const atc_director *director, int32_t index, int64_t frame) {
    const atc_plan_section *section = &director->plan->sections[index];
    for (int32_t i = 0; i < section->stem_count; i++) {
        const atc_plan_stem *stem = &section->stems[i];
        const atc_plan_take *take = &stem->takes[atc_director_next_take(director, stem)];
        hold_inner(entries, cache, take->body, take->entry + frame, when_idle(director));
    }
}

static void hold_tail_points(atc_entries *entries, atc_cache *cache, const atc_director *director) {
    const atc_plan_section *section = atc_current_section(director);
    int32_t wanted = TAIL_POINTS_AHEAD;
    for (int32_t i = 0; i < section->marker_count && wanted > 0; i++) {
        const atc_plan_marker *marker =
            &section->markers[(director->current.next_marker + i) % section->marker_count];
        for (int32_t stem = 0; marker->tail_point && stem < section->stem_count; stem++) {
            hold_inner(entries, cache, marker->tails[stem], 0, when_idle(director));
        }
        wanted -= marker->tail_point ? 1 : 0;
    }
}

static void hold_inner_places(atc_entries *entries, atc_cache *cache,
                              const atc_director *director) {
    // A loop starts again from its downbeat when its pickup is left out.
    if (atc_current_section(director)->pickup > 0) {
        hold_inside_section(entries, cache, director, director->current.section, 0);
    }
    hold_tail_points(entries, cache, director);
    for (int32_t i = 0; i < director->rule_count && entries->inner_count < entries->inner_capacity;
         i++) {
        int32_t section = -1;
        int64_t frame = 0;
        if (enters_inside(&director->plan->rules[director->rules[i]]) &&
            atc_director_forecast(director, director->rules[i], &section, &frame)) {
            hold_inside_section(entries, cache, director, section, frame);
        }
    }
}

void atc_entries_review(atc_entries *entries, atc_cache *cache, const atc_director *director) {
    const bool moved_on =
        entries->entries_seen != director->entries || entries->pass_seen != director->pass_began_at;
    if (entries->round == 0 || (moved_on && !entries->all_starts)) {
        review_starts(entries, cache, director);
    } else if (moved_on) {
        hasten_starts(entries, cache, director);
    }
    entries->entries_seen = director->entries;
    entries->pass_seen = director->pass_began_at;
    const int32_t held = entries->inner_count;
    entries->inner_count = 0;
    if (entries->inner_capacity > 0 && atc_has_section(director)) {
        hold_inner_places(entries, cache, director);
    }
    for (int32_t i = entries->inner_count; i < held; i++) {
        atc_cache_drop(cache, &entries->inner_allowance, &entries->inner[i]);
    }
}
