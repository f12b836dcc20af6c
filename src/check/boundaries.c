// Every rule from every section that it leaves, on every boundary that it can land on. That is a
// product, so past a budget that grows with the music the boundaries are thinned out evenly.
#include "check/listener.h"
#include "director/internal.h"

enum {
    IMMEDIATE_BOUNDARIES = 8,
    BUDGET = 1000,
    BUDGET_PER_PART = 8, // a section or a rule
    BUDGET_PER_SECOND = 2,
};

// The next boundary after `frame`. For a rule that lands anywhere, a few that are off the beat.
static int64_t boundary_after(const atc_plan_section *section, const atc_plan_move *move,
                              int64_t frame) {
    if (move->quantum == ATC_QUANTUM_IMMEDIATE) {
        return atc_min64(frame + section->length * 10 / (10 * IMMEDIATE_BOUNDARIES - 3) + 1,
                         section->length);
    }
    return atc_quantum_from(section, 0, frame + 1, move->quantum, move->every);
}

static int64_t boundary_count(atc_listener *listener, int32_t index, const atc_plan_move *move) {
    const atc_plan_section *section = &listener->plan->sections[index];
    atc_boundary_count *known = &listener->heard[index].boundaries[move->quantum];
    if (known->count == 0 || known->every != move->every) {
        *known = (atc_boundary_count){.every = move->every};
        for (int64_t at = 0; at < section->length; at = boundary_after(section, move, at)) {
            known->count++;
        }
    }
    return known->count;
}

typedef struct budget {
    double pairs, boundaries; // of a rule and a section; and of those, in all
    double allowed;
} budget;

static budget count_boundaries(atc_listener *listener) {
    const atc_plan *plan = listener->plan;
    const atc_exit_index *exits = &listener->graph->exits;
    budget count = {.allowed = BUDGET + BUDGET_PER_PART * (plan->section_count + plan->rule_count)};
    for (int32_t i = 0; i < plan->section_count; i++) {
        count.allowed += BUDGET_PER_SECOND * (double)plan->sections[i].length / plan->sample_rate;
    }
    for (int32_t rule = 0; rule < plan->rule_count; rule++) {
        for (int32_t i = 0; listener->graph->live[rule] && i < exits->openings[rule].count; i++) {
            const int32_t section = atc_opening_at(exits, rule, i);
            if (section >= 0) {
                count.pairs++;
                count.boundaries +=
                    (double)boundary_count(listener, section, &plan->rules[rule].move);
            }
        }
    }
    return count;
}

double atc_boundaries_to_hear(atc_listener *listener) {
    const budget count = count_boundaries(listener);
    return fmin(count.boundaries, count.allowed);
}

// For each section, one that the music may have come from, or -1.
static int32_t *find_previous(atc_listener *listener) {
    const atc_plan *plan = listener->plan;
    int32_t *previous =
        atc_findings_allocate(listener->findings, plan->section_count, sizeof *previous);
    if (previous == NULL) {
        return NULL;
    }
    memset(previous, -1, (size_t)plan->section_count * sizeof *previous);
    for (int32_t i = 0; i < plan->section_count; i++) {
        for (int32_t k = 0; k < atc_then_count(&plan->sections[i]); k++) {
            const int32_t next = plan->sections[i].then[k];
            previous[next] = next == i ? previous[next] : i;
        }
    }
    for (int32_t rule = 0; rule < plan->rule_count; rule++) {
        const int32_t to = listener->graph->live[rule] ? plan->rules[rule].to : -1;
        for (int32_t i = 0; to >= 0 && previous[to] < 0 && i < atc_source_count(plan, rule); i++) {
            previous[to] = atc_source_at(plan, rule, i);
        }
    }
    return previous;
}

typedef struct hearing {
    atc_listener *listener;
    atc_mixes mixes;       // those in which the rule is true
    int32_t turn;          // moves takes and resume points on from one boundary to the next
    int64_t segment_entry; // the last that the segment was heard with
} hearing;

// Clicks and peaks count only in the mixes that the rule can fire in.
static atc_stage hear_in_mixes(hearing *rule, atc_scene scene) {
    atc_listener *listener = rule->listener;
    const atc_mix *fullest = &listener->mixes.items[0];
    const bool has_fullest = atc_mixes_alike(fullest, &rule->mixes.items[0]);
    scene.values = fullest->values;
    const atc_stage stage = atc_hear_scene(
        listener, &scene, ATC_HEAR_FLOW | (has_fullest ? ATC_HEAR_CLICKS | ATC_HEAR_PEAK : 0));
    for (int32_t i = has_fullest ? 1 : 0; stage.on_time && i < rule->mixes.count; i++) {
        scene.values = rule->mixes.items[i].values;
        (void)atc_hear_scene(listener, &scene, ATC_HEAR_CLICKS | ATC_HEAR_PEAK);
    }
    listener->findings->seams_played += stage.on_time ? 1 : 0;
    return stage;
}

static void hear_boundary(hearing *rule, atc_scene scene) {
    const atc_plan *plan = rule->listener->plan;
    const atc_plan_move *move = &plan->rules[scene.rule].move;
    scene.take = rule->turn++;
    scene.entry = plan->sections[scene.to].length * (scene.take * 3 % 7) / 7;
    const atc_stage stage = hear_in_mixes(rule, scene);
    if (stage.on_time && move->segment >= 0 && stage.entry != rule->segment_entry) {
        atc_scene onward =
            atc_scene_of(ATC_SCENE_THEN, move->segment, plan->sections[move->segment].length);
        onward.to = scene.to;
        onward.rule = scene.rule;
        onward.take = scene.take;
        onward.entry = stage.entry;
        rule->segment_entry = stage.entry;
        (void)hear_in_mixes(rule, onward);
    }
}

// Hears `quota` of a section's boundaries. Its end, where nothing fades, is always among them.
static void hear_boundaries(hearing *rule, atc_scene scene, int64_t quota, int64_t count) {
    atc_listener *listener = rule->listener;
    const atc_plan *plan = listener->plan;
    const atc_plan_section *section = &plan->sections[scene.section];
    const int64_t earliest =
        section->passes == 1 ? atc_rule_boundary(plan, scene.section, scene.rule, 0) : 0;
    atc_confine_mixes(plan, &listener->mixes, listener->graph->solver.ranges, &rule->mixes);
    for (int64_t i = 0; i < count; i++) {
        scene.moment = boundary_after(section, &plan->rules[scene.rule].move, scene.moment);
        if ((i + 1) * quota / count > i * quota / count &&
            atc_listener_goes_on(listener, scene.section, ATC_SEAM_WORK) &&
            scene.moment >= earliest) {
            hear_boundary(rule, scene);
        }
    }
}

static void hear_rule(hearing *rule, int32_t index, const budget *total, const int32_t *previous,
                      double *credit) {
    atc_listener *listener = rule->listener;
    const atc_plan *plan = listener->plan;
    const atc_plan_rule *written = &plan->rules[index];
    const double share = fmin(total->allowed / total->boundaries, 1);
    const atc_exit_index *exits = &listener->graph->exits;
    const double least = written->from_any ? fmin(total->allowed / total->pairs, 1) : 1;
    for (int32_t i = 0; i < exits->openings[index].count; i++) {
        const int32_t section = atc_opening_at(exits, index, i);
        if (section < 0) {
            continue;
        }
        const int64_t count = boundary_count(listener, section, &written->move);
        *credit += fmax(share * (double)count, least);
        const int64_t quota = atc_min64((int64_t)*credit, count);
        *credit -= (double)quota;
        listener->findings->seams_skipped += count - quota;

        atc_scene scene = atc_scene_of(ATC_SCENE_RULE, section, 0);
        scene.rule = index;
        scene.to = written->to >= 0 ? written->to : previous[section];
        if (quota > 0 && scene.to >= 0 && atc_listener_goes_on(listener, section, 0) &&
            atc_rule_taken(listener->graph, section, index)) {
            hear_boundaries(rule, scene, quota, count);
        }
    }
}

void atc_hear_rules(atc_listener *listener) {
    const budget total = count_boundaries(listener);
    const int32_t *previous = find_previous(listener);
    double credit = 0.5;
    for (int32_t i = 0; previous != NULL && i < listener->plan->rule_count; i++) {
        if (listener->graph->live[i]) {
            hear_rule(&(hearing){.listener = listener, .segment_entry = -1}, i, &total, previous,
                      &credit);
            atc_report_faults(listener);
        }
    }
}
