// Rules that send the music round in a circle while the game changes nothing.
#include "check/graph.h"

#include <stdio.h>

typedef struct position {
    int32_t section, previous;
} position;

typedef struct walk {
    atc_graph *graph;
    int32_t rule; // only values that make it true are tried
    position start;
    bool *reported; // for each rule
    // The circle, once found.
    position first;
    int32_t length;
} walk;

// Takes the rule that wins at `at`. ATC_NO when the music stays, or leaves by its `then`.
static atc_verdict step(atc_graph *graph, position *at, int32_t *taken) {
    const atc_plan *plan = graph->plan;
    atc_exits exits = {.section = at->section};
    for (int32_t i = atc_next_exit(graph, &exits); i >= 0; i = atc_next_exit(graph, &exits)) {
        const atc_plan_rule *rule = &plan->rules[i];
        const int32_t to = rule->to == ATC_TO_PREVIOUS ? at->previous : rule->to;
        const atc_verdict verdict = atc_condition_in_ranges(&graph->solver, rule);
        if (!rule->automatic || to < 0 || verdict.truth == ATC_NO) {
            continue;
        }
        if (verdict.truth == ATC_YES) {
            if (!atc_rule_lands(plan, at->section, i)) {
                break;
            }
            *at = (position){to, at->section};
            *taken = i;
        }
        return verdict;
    }
    return (atc_verdict){.truth = ATC_NO};
}

// A rule that asks nothing and bides its time is a way to write a playlist.
static bool is_rotation(const atc_plan *plan, int32_t section, int32_t index) {
    const atc_plan_rule *rule = &plan->rules[index];
    return rule->all_count + rule->any_count == 0 &&
           (rule->move.quantum == ATC_QUANTUM_SECTION_END || rule->min_dwell_beats > 0 ||
            plan->sections[section].min_dwell_beats > 0);
}

static bool is_worth_reporting(const walk *circle) {
    position at = circle->first;
    for (int32_t i = 0; i < circle->length; i++) {
        int32_t rule = 0;
        (void)step(circle->graph, &at, &rule);
        if (!circle->reported[rule] && !is_rotation(circle->graph->plan, at.previous, rule)) {
            return true;
        }
    }
    return false;
}

// Brent's search for a cycle: a mark is moved up after 1, 2, 4, ... steps until it is met again.
static atc_verdict judge_walk(atc_solver *solver, void *context) {
    walk *circle = context;
    atc_verdict verdict = atc_condition_in_ranges(solver, &solver->plan->rules[circle->rule]);
    position at = circle->start;
    circle->first = at;
    circle->length = 0;
    for (int32_t stride = 1; verdict.truth == ATC_YES;) {
        int32_t rule = 0;
        verdict = step(circle->graph, &at, &rule);
        circle->length++;
        if (verdict.truth == ATC_YES && at.section == circle->first.section &&
            at.previous == circle->first.previous) {
            return (atc_verdict){.truth = is_worth_reporting(circle) ? ATC_YES : ATC_NO};
        }
        if (circle->length == stride) {
            circle->first = at;
            circle->length = 0;
            stride *= 2;
        }
    }
    return verdict;
}

static void report_circle(walk *circle) {
    const atc_plan *plan = circle->graph->plan;
    atc_problem problem = atc_problem_of(
        "bouncing-rules", "make their conditions exclude each other, or narrow their \"from\"");
    char route[512] = "";
    size_t length = 0;
    position at = circle->first;
    for (int32_t i = 0; i < circle->length; i++) {
        int32_t rule = 0;
        (void)step(circle->graph, &at, &rule);
        circle->reported[rule] = true;
        if (i == 0) {
            problem.section = at.previous;
            problem.to = at.section;
            problem.rule = rule;
        }
        const size_t room = sizeof route - length;
        const size_t added =
            (size_t)snprintf(route + length, room, "%s to \"%s\" by rule %d", i == 0 ? "" : ",",
                             plan->sections[at.section].id, (int)rule + 1);
        length += added < room ? added : 0;
        route[length] = '\0';
    }
    char values[256];
    atc_describe_ranges(&circle->graph->solver, values, sizeof values);
    atc_findings_add(circle->graph->findings, problem,
                     "the music bounces back and forth%s: from \"%s\"%s", values,
                     plan->sections[circle->first.section].id, route);
}

static void search_from(walk *circle, int32_t section, int32_t previous) {
    circle->start = (position){section, previous};
    while (atc_solve(&circle->graph->solver, judge_walk, circle) == ATC_YES) {
        report_circle(circle);
    }
}

// Where "@previous" leads depends on the way in, so each way into a section is a start.
static void search_ways_from(walk *circle, int32_t previous) {
    atc_graph *graph = circle->graph;
    const atc_plan_section *section = &graph->plan->sections[previous];
    for (int32_t i = 0; i < atc_then_count(section); i++) {
        if (section->then[i] != previous) {
            search_from(circle, section->then[i], previous);
        }
    }
    atc_exits exits = {.section = previous};
    for (int32_t i = atc_next_exit(graph, &exits); i >= 0 && !circle->reported[circle->rule];
         i = atc_next_exit(graph, &exits)) {
        const int32_t to = graph->plan->rules[i].to;
        if (to >= 0 && graph->live[i] && atc_rule_taken(graph, previous, i)) {
            search_from(circle, to, previous);
        }
    }
}

void atc_check_bouncing(atc_graph *graph) {
    const atc_plan *plan = graph->plan;
    walk circle = {
        .graph = graph,
        .reported = atc_findings_allocate(graph->findings, plan->rule_count, sizeof(bool)),
    };
    for (int32_t i = 0; i < plan->rule_count && atc_check_goes_on(graph, -1, 0); i++) {
        const atc_plan_rule *rule = &plan->rules[i];
        circle.rule = i;
        // Any other circle through a reported rule is found from a rule that is not.
        if (!graph->live[i] || !rule->automatic || circle.reported[i]) {
            continue;
        }
        if (rule->to >= 0) {
            search_from(&circle, rule->to, -1);
            continue;
        }
        for (int32_t k = 0; k < plan->section_count && !graph->solver.gave_up; k++) {
            if (plan->sections[k].kind == ATC_KIND_SECTION) {
                search_ways_from(&circle, k);
            }
        }
    }
}
