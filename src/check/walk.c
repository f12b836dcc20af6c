#include "check/walk.h"

#include <stdio.h>
#include <stdlib.h>

// Brent's search for a cycle: a mark is moved up after 1, 2, 4, ... steps until it is met again.
typedef struct atc_walk_progress {
    atc_walk_position at, mark;
    int32_t length, stride; // steps since the mark, and how many it stays for
} progress;

// Takes the rule that wins at `at`. ATC_NO when the music stays, or leaves by its `then`.
static atc_verdict step(const atc_walk *circle, atc_walk_position *at, int32_t *taken) {
    atc_graph *graph = circle->graph;
    const atc_plan *plan = graph->plan;
    int32_t rule = -1;
    const atc_verdict first =
        atc_first_true_rule(circle->among, &graph->solver, at->section, at->previous >= 0, &rule);
    if (first.truth != ATC_YES) {
        return first;
    }
    if (!atc_rule_lands(plan, at->section, rule)) {
        return (atc_verdict){.truth = ATC_NO};
    }
    *at = (atc_walk_position){plan->rules[rule].to >= 0 ? plan->rules[rule].to : at->previous,
                              at->section};
    *taken = rule;
    return first;
}

// A rule that asks nothing and bides its time is a way to write a playlist.
static bool is_rotation(const atc_plan *plan, int32_t section, int32_t index) {
    const atc_plan_rule *rule = &plan->rules[index];
    return rule->all_count + rule->any_count == 0 &&
           (rule->move.quantum == ATC_QUANTUM_SECTION_END || rule->min_dwell_beats > 0 ||
            plan->sections[section].min_dwell_beats > 0);
}

static bool is_worth_reporting(const atc_walk *circle) {
    atc_walk_position at = circle->first;
    for (int32_t i = 0; i < circle->length; i++) {
        int32_t rule = 0;
        (void)step(circle, &at, &rule);
        if (!circle->reported[rule] && !is_rotation(circle->graph->plan, at.previous, rule)) {
            return true;
        }
    }
    return false;
}

static atc_verdict walk_on(atc_walk *circle, progress *way) {
    for (;;) {
        int32_t rule = 0;
        const atc_verdict verdict = step(circle, &way->at, &rule);
        if (verdict.truth != ATC_YES) {
            return verdict;
        }
        if (circle->cleared[rule]) {
            return (atc_verdict){.truth = ATC_NO};
        }
        way->length++;
        if (way->at.section == way->mark.section && way->at.previous == way->mark.previous) {
            circle->first = way->mark;
            circle->length = way->length;
            return (atc_verdict){.truth = is_worth_reporting(circle) ? ATC_YES : ATC_NO};
        }
        if (way->length == way->stride) {
            *way = (progress){way->at, way->at, 0, 2 * way->stride};
        }
    }
}

static atc_verdict judge_walk(atc_solver *solver, void *context) {
    atc_walk *circle = context;
    if (circle->tries-- == 0) {
        return (atc_verdict){.truth = ATC_YES};
    }
    progress *trail = atc_grow(&solver->findings->host, circle->trail, &circle->trail_capacity,
                               solver->depth + 1, sizeof *trail);
    if (trail == NULL) {
        solver->findings->status = ATC_OUT_OF_MEMORY;
        return (atc_verdict){.truth = ATC_NO};
    }
    circle->trail = trail;
    progress *way = &trail[solver->depth];
    *way = solver->depth == 0 ? (progress){circle->start, circle->start, 0, 1} : way[-1];
    const atc_verdict verdict = atc_condition_in_ranges(solver, &solver->plan->rules[circle->rule]);
    return verdict.truth == ATC_YES ? walk_on(circle, way) : verdict;
}

static void begin_at_earliest_rule(atc_walk *circle) {
    atc_walk_position at = circle->first;
    int32_t earliest = INT32_MAX;
    for (int32_t i = 0; i < circle->length; i++) {
        const atc_walk_position from = at;
        int32_t rule = 0;
        (void)step(circle, &at, &rule);
        circle->first = rule < earliest ? from : circle->first;
        earliest = atc_min32(earliest, rule);
    }
}

static void report_circle(atc_walk *circle) {
    if (++circle->found > ATC_MOST_CIRCLES) {
        return;
    }
    begin_at_earliest_rule(circle);
    const atc_plan *plan = circle->graph->plan;
    atc_problem problem = atc_problem_of(
        "bouncing-rules",
        "make their conditions exclude each other, narrow their \"from\", or add an \"except\"");
    char route[512] = "";
    size_t length = 0;
    atc_walk_position at = circle->first;
    for (int32_t i = 0; i < circle->length; i++) {
        int32_t rule = 0;
        (void)step(circle, &at, &rule);
        circle->unreported_ways_back -=
            !circle->reported[rule] && plan->rules[rule].to == ATC_TO_PREVIOUS;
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

bool atc_may_find_circle(atc_walk *circle, int32_t rule, atc_walk_position start, int64_t tries) {
    circle->rule = rule;
    circle->start = start;
    circle->tries = tries;
    circle->among = &circle->uncleared;
    return atc_solve(&circle->graph->solver, judge_walk, circle) == ATC_YES;
}

void atc_report_circles_from(atc_walk *circle, int32_t rule, atc_walk_position start) {
    if (circle->found <= ATC_MOST_CIRCLES && atc_may_find_circle(circle, rule, start, INT64_MAX)) {
        circle->among = &circle->graph->exits.trees;
        while (circle->found <= ATC_MOST_CIRCLES &&
               atc_solve(&circle->graph->solver, judge_walk, circle) == ATC_YES) {
            report_circle(circle);
        }
    }
}

static int compare_problems(const void *left, const void *right) {
    const atc_problem *a = left;
    const atc_problem *b = right;
    return a->rule != b->rule ? a->rule - b->rule : strcmp(a->message, b->message);
}

void atc_finish_circles(const atc_walk *circle, size_t first) {
    atc_findings *findings = circle->graph->findings;
    if (findings->count > first) {
        qsort(findings->problems + first, findings->count - first, sizeof(atc_problem),
              compare_problems);
    }
    if (circle->found > ATC_MOST_CIRCLES) {
        atc_findings_add(findings, atc_problem_of("bouncing-rules", "mend those, and check again"),
                         "the music bounces in more ways than the %d that are listed",
                         ATC_MOST_CIRCLES);
    }
}
