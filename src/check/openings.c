// A rule from any section that earlier such rules hide can win only where one of those does not
// apply. Finding those few sections once spares every check from trying it in all the others.
#include "check/graph.h"

enum {
    MOST_OPENINGS = 64,
    MOST_TRIES = 256, // of ranges
};

typedef struct hiding {
    atc_contest contest;
    int32_t tries;
    int32_t gaps[MOST_OPENINGS]; // rising
    int32_t gap_count;
} hiding;

// False when there is no room.
static bool add_gap(hiding *hidden, int32_t section) {
    int32_t at = 0;
    while (at < hidden->gap_count && hidden->gaps[at] < section) {
        at++;
    }
    if (at < hidden->gap_count && hidden->gaps[at] == section) {
        return true;
    }
    if (hidden->gap_count == MOST_OPENINGS) {
        return false;
    }
    for (int32_t i = hidden->gap_count++; i > at; i--) {
        hidden->gaps[i] = hidden->gaps[i - 1];
    }
    hidden->gaps[at] = section;
    return true;
}

static bool add_gaps_of(hiding *hidden, const atc_plan_rule *rival) {
    bool fits = rival->to < 0 || add_gap(hidden, rival->to);
    for (int32_t i = 0; fits && i < rival->except_count; i++) {
        fits = add_gap(hidden, rival->except[i]);
    }
    return fits;
}

// ATC_YES when the rule shows, and also when it is too much work to say.
static atc_verdict judge_showing(atc_solver *solver, void *context) {
    hiding *hidden = context;
    const atc_verdict verdict = atc_judge_contest(solver, &hidden->contest);
    const int32_t rival = hidden->contest.beaten_by;
    const bool fits = rival < 0 || add_gaps_of(hidden, &solver->plan->rules[rival]);
    return fits && ++hidden->tries < MOST_TRIES ? verdict : (atc_verdict){.truth = ATC_YES};
}

static bool is_hidden(atc_graph *graph, int32_t rule, hiding *hidden) {
    const atc_plan_rule *rules = graph->plan->rules;
    *hidden = (hiding){.contest = {graph, ATC_UNNAMED_SECTION, rule, -1}};
    if (rules[rule].automatic) {
        return atc_solve(&graph->solver, judge_showing, hidden) == ATC_NO;
    }
    const int32_t first = atc_goto_rule(graph, ATC_UNNAMED_SECTION, rules[rule].to);
    return first != rule && add_gaps_of(hidden, &rules[first]);
}

void atc_narrow_openings(atc_graph *graph) {
    bool narrowed = false;
    for (int32_t i = 0; i < graph->plan->rule_count && atc_check_goes_on(graph, -1, 0); i++) {
        hiding hidden;
        if (!graph->exits.openings[i].everywhere || !is_hidden(graph, i, &hidden)) {
            continue;
        }
        int32_t *gaps = atc_findings_allocate(graph->findings, hidden.gap_count, sizeof *gaps);
        if (gaps != NULL) {
            memcpy(gaps, hidden.gaps, (size_t)hidden.gap_count * sizeof *gaps);
            graph->exits.openings[i] = (atc_openings){false, gaps, hidden.gap_count};
            narrowed = true;
        }
    }
    if (narrowed) {
        (void)atc_exit_index_refile(&graph->exits, graph->findings);
    }
}
