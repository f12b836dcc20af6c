// Rules that send the music round in a circle while the game changes nothing.
#include "base/random.h"
#include "check/graph.h"

#include <stdio.h>

enum {
    QUICK_TRIES = 12, // of ranges, in a first look at each rule
};

typedef struct position {
    int32_t section, previous;
} position;

// Brent's search for a cycle: a mark is moved up after 1, 2, 4, ... steps until it is met again.
typedef struct progress {
    position at, mark;
    int32_t length, stride; // steps since the mark, and how many it stays for
} progress;

typedef struct walk {
    atc_graph *graph;
    int32_t rule; // only values that make it true are tried
    position start;
    bool *reported; // for each rule
    bool *cleared;  // for each rule: it leads to no circle that is worth reporting
    // Without the rules that the first look cleared. A walk among these is quick, and finds every
    // circle, but also some that a cleared rule would break.
    atc_rule_trees uncleared;
    const atc_rule_trees *among;
    int64_t tries; // that are left; when they run out, there may be a circle
    // How far it had come at each of the solver's splits. Narrower ranges go on from there.
    progress *trail;
    size_t trail_capacity;
    // The circle, once found.
    position first;
    int32_t length;
} walk;

// Takes the rule that wins at `at`. ATC_NO when the music stays, or leaves by its `then`.
static atc_verdict step(const walk *circle, position *at, int32_t *taken) {
    atc_graph *graph = circle->graph;
    const atc_plan *plan = graph->plan;
    atc_verdict first = {.truth = ATC_NO};
    atc_contenders exits = atc_contenders_in(circle->among, at->section, INT32_MAX);
    for (int32_t i = 0; (i = atc_next_contender(&exits, &graph->solver)) >= 0;) {
        const atc_verdict verdict = atc_condition_in_ranges(&graph->solver, &plan->rules[i]);
        if (verdict.truth != ATC_NO && (plan->rules[i].to >= 0 || at->previous >= 0)) {
            first = verdict;
            exits.query.before = i;
        }
    }
    if (first.truth != ATC_YES) {
        return first;
    }
    const int32_t rule = exits.query.before;
    if (!atc_rule_lands(plan, at->section, rule)) {
        return (atc_verdict){.truth = ATC_NO};
    }
    *at = (position){plan->rules[rule].to >= 0 ? plan->rules[rule].to : at->previous, at->section};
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

static bool is_worth_reporting(const walk *circle) {
    position at = circle->first;
    for (int32_t i = 0; i < circle->length; i++) {
        int32_t rule = 0;
        (void)step(circle, &at, &rule);
        if (!circle->reported[rule] && !is_rotation(circle->graph->plan, at.previous, rule)) {
            return true;
        }
    }
    return false;
}

static atc_verdict walk_on(walk *circle, progress *way) {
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
    walk *circle = context;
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

static void report_circle(walk *circle) {
    const atc_plan *plan = circle->graph->plan;
    atc_problem problem = atc_problem_of(
        "bouncing-rules",
        "make their conditions exclude each other, narrow their \"from\", or add an \"except\"");
    char route[512] = "";
    size_t length = 0;
    position at = circle->first;
    for (int32_t i = 0; i < circle->length; i++) {
        int32_t rule = 0;
        (void)step(circle, &at, &rule);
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

static bool may_find_circle(walk *circle, int32_t rule, position start, int64_t tries) {
    circle->rule = rule;
    circle->start = start;
    circle->tries = tries;
    circle->among = &circle->uncleared;
    return atc_solve(&circle->graph->solver, judge_walk, circle) == ATC_YES;
}

// Any other circle through a reported rule is found from a rule that is not.
static bool is_suspect(const walk *circle, int32_t rule) {
    return circle->graph->live[rule] && circle->graph->plan->rules[rule].automatic &&
           !circle->reported[rule] && !circle->cleared[rule];
}

static void search_from(walk *circle, int32_t rule, position start) {
    if (may_find_circle(circle, rule, start, INT64_MAX)) {
        circle->among = &circle->graph->exits.trees;
        while (atc_solve(&circle->graph->solver, judge_walk, circle) == ATC_YES) {
            report_circle(circle);
        }
    }
}

// The next of a section's rules to "@previous" that is still in doubt, or -1.
static int32_t next_way_back(const walk *circle, atc_exits *exits) {
    int32_t rule = atc_next_exit(exits);
    while (rule >= 0 && !is_suspect(circle, rule)) {
        rule = atc_next_exit(exits);
    }
    return rule;
}

static bool has_way_back(const walk *circle, int32_t section) {
    atc_exits exits = atc_exits_to(&circle->graph->exits, section, ATC_TO_PREVIOUS);
    return next_way_back(circle, &exits) >= 0;
}

// Where "@previous" may come next, what follows a rule depends on the section that it left.
static void clear_rules(walk *circle, const int32_t *order, int64_t tries) {
    const atc_plan *plan = circle->graph->plan;
    for (int32_t i = 0; i < plan->rule_count && atc_check_goes_on(circle->graph, -1, 0); i++) {
        const int32_t to = plan->rules[order[i]].to;
        if (to >= 0 && is_suspect(circle, order[i]) && !has_way_back(circle, to)) {
            circle->cleared[order[i]] =
                !may_find_circle(circle, order[i], (position){to, -1}, tries);
        }
    }
}

// A walk ends at a rule that is cleared, so the easy ones go first. And in their own order, each of
// a long chain of rules would be followed to its end; shuffled, they soon meet.
static void clear_all_rules(walk *circle) {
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
    clear_rules(circle, order, QUICK_TRIES);
    (void)atc_rule_trees_init(&circle->uncleared, plan, circle->cleared, findings);
    clear_rules(circle, order, INT64_MAX);
}

static void search_ways_back(walk *circle, position start) {
    atc_exits exits = atc_exits_to(&circle->graph->exits, start.section, ATC_TO_PREVIOUS);
    for (int32_t i = 0;
         start.section != start.previous && (i = next_way_back(circle, &exits)) >= 0;) {
        search_from(circle, i, start);
    }
}

// Where "@previous" leads depends on the way in, so each way into its sections is a start.
static void search_ways_in(walk *circle) {
    atc_graph *graph = circle->graph;
    const atc_plan *plan = graph->plan;
    for (int32_t i = 0; i < plan->section_count && atc_check_goes_on(graph, -1, 0); i++) {
        for (int32_t k = 0; k < atc_then_count(&plan->sections[i]); k++) {
            search_ways_back(circle, (position){plan->sections[i].then[k], i});
        }
    }
    for (int32_t i = 0; i < plan->rule_count && atc_check_goes_on(graph, -1, 0); i++) {
        const int32_t to = graph->live[i] ? plan->rules[i].to : -1;
        for (int32_t k = 0; to >= 0 && k < atc_source_count(plan, i) && !graph->solver.gave_up &&
                            has_way_back(circle, to);
             k++) {
            const int32_t source = atc_source_at(plan, i, k);
            if (source >= 0 && atc_rule_taken(graph, source, i)) {
                search_ways_back(circle, (position){to, source});
            }
        }
    }
}

void atc_check_bouncing(atc_graph *graph) {
    const atc_plan *plan = graph->plan;
    walk circle = {
        .graph = graph,
        .reported = atc_findings_allocate(graph->findings, plan->rule_count, sizeof(bool)),
        .cleared = atc_findings_allocate(graph->findings, plan->rule_count, sizeof(bool)),
        .uncleared = graph->exits.trees,
    };
    clear_all_rules(&circle);
    for (int32_t i = 0; i < plan->rule_count && atc_check_goes_on(graph, -1, 0); i++) {
        if (plan->rules[i].to >= 0 && is_suspect(&circle, i)) {
            search_from(&circle, i, (position){plan->rules[i].to, -1});
        }
    }
    search_ways_in(&circle);
    atc_release(&graph->findings->host, circle.trail);
}
