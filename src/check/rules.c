// Rules that never take the music anywhere, and why.
#include "check/graph.h"

static atc_verdict judge_condition(atc_solver *solver, void *context) {
    return atc_condition_in_ranges(solver, &solver->plan->rules[*(const int32_t *)context]);
}

static atc_problem about_rule(const atc_graph *graph, int32_t rule, const char *id,
                              const char *remedy) {
    atc_problem problem = atc_problem_of(id, remedy);
    problem.rule = rule;
    problem.to = atc_max32(graph->plan->rules[rule].to, -1);
    return problem;
}

static atc_verdict judge_defeat(atc_solver *solver, void *context) {
    atc_contest *lost = context;
    const atc_verdict own = atc_condition_in_ranges(solver, &solver->plan->rules[lost->winner]);
    return own.truth == ATC_YES
               ? atc_first_true_rule(&lost->graph->exits.trees, solver, lost->section,
                                     lost->section != solver->plan->start, &lost->beaten_by)
               : own;
}

// A rule that takes some of this one's place; -1 if the solver gives up.
static int32_t find_rival(atc_graph *graph, int32_t section, int32_t rule) {
    const atc_plan_rule *rules = graph->plan->rules;
    if (!rules[rule].automatic) {
        return atc_goto_rule(graph, section, rules[rule].to);
    }
    atc_contest lost = {graph, section, rule, -1};
    return atc_solve(&graph->solver, judge_defeat, &lost) == ATC_YES ? lost.beaten_by : -1;
}

static void report_shadowed(atc_graph *graph, int32_t rule, int32_t source) {
    const int32_t rival = find_rival(graph, source, rule);
    if (rival >= 0) {
        atc_findings_add(graph->findings,
                         about_rule(graph, rule, "shadowed-rule",
                                    "move it above that rule, narrow that rule, or remove it"),
                         "the rule to \"%s\" is never used: whenever it applies, an earlier one "
                         "such as rule %d wins",
                         atc_destination_id(graph->plan, rule), (int)rival + 1);
    }
}

// The last section that the rule leaves, or -1.
static int32_t last_source(const atc_plan *plan, int32_t rule) {
    int32_t source = -1;
    for (int32_t i = atc_source_count(plan, rule) - 1; source < 0 && i >= 0; i--) {
        source = atc_source_at(plan, rule, i);
    }
    return source;
}

static void explain_idle_rule(atc_graph *graph, int32_t rule, int32_t winning) {
    const atc_plan *plan = graph->plan;
    const int32_t source = last_source(plan, rule);
    const char *to = atc_destination_id(plan, rule);
    if (source < 0) {
        atc_findings_add(graph->findings,
                         about_rule(graph, rule, "impossible-rule",
                                    plan->rules[rule].except_count > 0
                                        ? "take a section out of \"except\""
                                        : "name another playable section in \"from\""),
                         "the rule to \"%s\" has no section to leave", to);
    } else if (winning >= 0) {
        atc_findings_add(graph->findings,
                         about_rule(graph, rule, "rule-never-lands",
                                    "shorten the dwell or the pickup, or let the section loop"),
                         "the rule to \"%s\" never lands: \"%s\" is over before the dwell has "
                         "passed and the pickup has had room",
                         to, plan->sections[winning].id);
    } else if (atc_solve(&graph->solver, judge_condition, &rule) == ATC_NO) {
        atc_findings_add(graph->findings,
                         about_rule(graph, rule, "impossible-rule",
                                    "compare its values with the parameters' ranges, and \"all\" "
                                    "with \"any\""),
                         "the rule to \"%s\" can never be true", to);
    } else {
        report_shadowed(graph, rule, source);
    }
}

static void check_rule(atc_graph *graph, int32_t rule) {
    const atc_plan *plan = graph->plan;
    const bool can_hold = atc_solve(&graph->solver, judge_condition, &rule) != ATC_NO;
    int32_t winning = -1;
    for (int32_t i = 0; can_hold && i < graph->exits.openings[rule].count && !graph->live[rule];
         i++) {
        const int32_t section = atc_opening_at(&graph->exits, rule, i);
        if (section >= 0 && atc_rule_wins(graph, section, rule)) {
            winning = section;
            graph->live[rule] = atc_rule_lands(plan, section, rule);
        }
    }
    if (!graph->live[rule]) {
        explain_idle_rule(graph, rule, winning);
    }
}

void atc_check_rules(atc_graph *graph) {
    for (int32_t i = 0; i < graph->plan->rule_count && atc_check_goes_on(graph, -1, 0); i++) {
        // The loader has spoken of a rule that names something unknown.
        if (atc_source_count(graph->plan, i) > 0) {
            check_rule(graph, i);
        }
    }
}
