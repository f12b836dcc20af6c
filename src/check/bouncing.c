// Rules that send the music round in a circle while the game changes nothing.
#include "base/random.h"
#include "check/walk.h"

enum {
    QUICK_TRIES = 12, // of ranges, in a first look at each rule
};

static bool is_suspect(const atc_walk *circle, int32_t rule) {
    return circle->found <= ATC_MOST_CIRCLES && circle->graph->live[rule] &&
           circle->graph->plan->rules[rule].automatic && !circle->reported[rule] &&
           !circle->cleared[rule];
}

static bool is_way_back(const atc_graph *graph, int32_t rule) {
    const atc_plan_rule *written = &graph->plan->rules[rule];
    return graph->live[rule] && written->automatic && written->to == ATC_TO_PREVIOUS;
}

// -1 after the last.
static int32_t next_way_back(const atc_walk *circle, atc_exits *exits) {
    int32_t rule = atc_next_exit(exits);
    while (rule >= 0 && !is_way_back(circle->graph, rule)) {
        rule = atc_next_exit(exits);
    }
    return rule;
}

static bool has_way_back(const atc_walk *circle, int32_t section) {
    atc_exits exits = atc_exits_to(&circle->graph->exits, section, ATC_TO_PREVIOUS);
    return next_way_back(circle, &exits) >= 0;
}

// Where "@previous" may come next, what follows a rule depends on the section that it left.
static bool can_clear(const atc_walk *circle, int32_t rule) {
    const int32_t to = circle->graph->plan->rules[rule].to;
    return to >= 0 && is_suspect(circle, rule) && !has_way_back(circle, to);
}

// A walk ends at a rule that is cleared, so the easy ones go first. And in their own order, each of
// a long chain of rules would be followed to its end; shuffled, they soon meet.
static void clear_all_rules(atc_walk *circle) {
    const atc_plan *plan = circle->graph->plan;
    atc_findings *findings = circle->graph->findings;
    int32_t *order = atc_findings_allocate(findings, plan->rule_count, sizeof *order);
    if (order == NULL) {
        return;
    }
    uint64_t random = 0;
    for (int32_t i = 0; i < plan->rule_count; i++) {
        const uint64_t other = atc_random_next(&random) % ((uint64_t)i + 1);
        order[i] = order[other];
        order[other] = i;
    }
    for (int32_t i = 0; i < plan->rule_count && atc_check_goes_on(circle->graph, -1, 0); i++) {
        if (can_clear(circle, order[i])) {
            const atc_walk_position start = {plan->rules[order[i]].to, -1};
            circle->cleared[order[i]] = !atc_may_find_circle(circle, order[i], start, QUICK_TRIES);
        }
    }
    (void)atc_rule_trees_init(&circle->uncleared, &circle->graph->exits, circle->cleared, findings);
    for (int32_t i = 0; i < plan->rule_count && atc_check_goes_on(circle->graph, -1, 0); i++) {
        if (can_clear(circle, order[i])) {
            atc_report_circles_from(circle, order[i],
                                    (atc_walk_position){plan->rules[order[i]].to, -1});
            circle->cleared[order[i]] = true;
        }
    }
}

typedef struct rule_pair {
    const atc_plan_rule *first, *second;
} rule_pair;

static atc_verdict judge_both(atc_solver *solver, void *context) {
    const rule_pair *rules = context;
    const atc_verdict first = atc_condition_in_ranges(solver, rules->first);
    return first.truth == ATC_YES ? atc_condition_in_ranges(solver, rules->second) : first;
}

static void search_way_in(atc_walk *circle, int32_t rule, int32_t back) {
    atc_graph *graph = circle->graph;
    const atc_plan_rule *rules = graph->plan->rules;
    const bool may_join =
        is_suspect(circle, rule) &&
        atc_solve(&graph->solver, judge_both, &(rule_pair){&rules[rule], &rules[back]}) != ATC_NO;
    for (int32_t i = 0; i < graph->exits.openings[rule].count && !graph->solver.gave_up &&
                        circle->found <= ATC_MOST_CIRCLES &&
                        (circle->unreported_ways_back > 0 || (may_join && !circle->reported[rule]));
         i++) {
        const int32_t source = atc_opening_at(&graph->exits, rule, i);
        if (source >= 0 && atc_rule_taken(graph, source, rule)) {
            atc_report_circles_from(circle, back, (atc_walk_position){rules[rule].to, source});
        }
    }
}

// Where "@previous" leads depends on the way in, so each way into its sections is a start.
static void search_ways_in(atc_walk *circle) {
    atc_graph *graph = circle->graph;
    const atc_plan *plan = graph->plan;
    for (int32_t i = 0; i < plan->section_count && atc_check_goes_on(graph, -1, 0); i++) {
        for (int32_t k = 0; k < atc_then_count(&plan->sections[i]); k++) {
            const atc_walk_position start = {plan->sections[i].then[k], i};
            atc_exits exits = atc_exits_to(&graph->exits, start.section, ATC_TO_PREVIOUS);
            for (int32_t back = 0;
                 start.section != i && (back = next_way_back(circle, &exits)) >= 0;) {
                atc_report_circles_from(circle, back, start);
            }
        }
    }
    for (int32_t i = 0; i < plan->rule_count && atc_check_goes_on(graph, -1, 0); i++) {
        if (graph->live[i] && plan->rules[i].to >= 0) {
            atc_exits exits = atc_exits_to(&graph->exits, plan->rules[i].to, ATC_TO_PREVIOUS);
            for (int32_t back = 0; (back = next_way_back(circle, &exits)) >= 0;) {
                search_way_in(circle, i, back);
            }
        }
    }
}

void atc_check_bouncing(atc_graph *graph) {
    const atc_plan *plan = graph->plan;
    const size_t first = graph->findings->count;
    atc_walk circle = {
        .graph = graph,
        .reported = atc_findings_allocate(graph->findings, plan->rule_count, sizeof(bool)),
        .cleared = atc_findings_allocate(graph->findings, plan->rule_count, sizeof(bool)),
        .uncleared = graph->exits.trees,
    };
    for (int32_t i = 0; i < plan->rule_count; i++) {
        circle.unreported_ways_back += is_way_back(graph, i);
    }
    clear_all_rules(&circle);
    for (int32_t i = 0; i < plan->rule_count && atc_check_goes_on(graph, -1, 0); i++) {
        if (plan->rules[i].to >= 0 && is_suspect(&circle, i)) {
            atc_report_circles_from(&circle, i, (atc_walk_position){plan->rules[i].to, -1});
        }
    }
    search_ways_in(&circle);
    atc_finish_circles(&circle, first);
    atc_release(&graph->findings->host, circle.trail);
}
