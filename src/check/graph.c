#include "check/graph.h"

#include "director/internal.h"

atc_status atc_graph_init(atc_graph *graph, const atc_plan *plan, const atc_check_options *options,
                          atc_findings *findings) {
    *graph = (atc_graph){
        .plan = plan,
        .options = options,
        .findings = findings,
        .solver = {.plan = plan, .findings = findings},
        .live = atc_findings_allocate(findings, plan->rule_count, sizeof(bool)),
        .reached = atc_findings_allocate(findings, plan->section_count, sizeof(bool)),
    };
    ATC_TRY(findings->status);
    return atc_exit_index_init(&graph->exits, plan, findings);
}

void atc_graph_free(atc_graph *graph) {
    atc_solver_free(&graph->solver);
}

atc_verdict atc_judge_contest(atc_solver *solver, void *context) {
    atc_contest *asked = context;
    const atc_plan *plan = solver->plan;
    asked->beaten_by = -1;
    atc_verdict verdict = {.truth = ATC_YES};
    if (asked->winner >= 0) {
        verdict = atc_condition_in_ranges(solver, &plan->rules[asked->winner]);
        if (verdict.truth != ATC_YES) {
            return verdict;
        }
    }
    atc_contenders rivals = atc_contenders_in(&asked->graph->exits.trees, asked->section,
                                              asked->winner < 0 ? INT32_MAX : asked->winner);
    for (int32_t i = 0; (i = atc_next_contender(&rivals, solver)) >= 0;) {
        const atc_plan_rule *rule = &plan->rules[i];
        // When the music starts there is no previous section.
        if (rule->to == ATC_TO_PREVIOUS &&
            (asked->section == plan->start || asked->section == ATC_UNNAMED_SECTION)) {
            continue;
        }
        const atc_verdict rival = atc_condition_in_ranges(solver, rule);
        if (rival.truth == ATC_YES) {
            asked->beaten_by = i;
            return (atc_verdict){.truth = ATC_NO};
        }
        // The rival with the fewest ways out goes first, which finds a contradiction soonest.
        if (rival.truth == ATC_DEPENDS && (verdict.truth == ATC_YES || rival.open < verdict.open)) {
            verdict = rival;
            rivals.query.throughout = rival.open == 1; // none has fewer
        }
    }
    return verdict;
}

int32_t atc_goto_rule(const atc_graph *graph, int32_t section, int32_t to) {
    atc_exits exits = atc_exits_to(&graph->exits, section, to);
    int32_t first = atc_next_exit(&exits);
    while (first >= 0 && graph->plan->rules[first].automatic) {
        first = atc_next_exit(&exits);
    }
    return first;
}

bool atc_rule_wins(atc_graph *graph, int32_t section, int32_t rule) {
    if (!graph->plan->rules[rule].automatic) {
        atc_solver_reset(&graph->solver);
        return atc_goto_rule(graph, section, graph->plan->rules[rule].to) == rule;
    }
    return atc_solve(&graph->solver, atc_judge_contest, &(atc_contest){graph, section, rule, -1}) !=
           ATC_NO;
}

bool atc_can_stay(atc_graph *graph, int32_t section) {
    return atc_solve(&graph->solver, atc_judge_contest, &(atc_contest){graph, section, -1, -1}) ==
           ATC_YES;
}

int64_t atc_rule_lead(const atc_plan *plan, int32_t rule) {
    const atc_plan_move *move = &plan->rules[rule].move;
    const int32_t to = plan->rules[rule].to;
    int64_t lead = 0;
    if (move->segment >= 0) {
        lead = plan->sections[move->segment].pickup;
    } else if (to >= 0 && move->entry != ATC_ENTRY_SYNC) {
        const bool midway = move->entry == ATC_ENTRY_MARKER && move->entry_marker >= 0 &&
                            plan->sections[to].markers[move->entry_marker].frame > 0;
        lead = midway ? 0 : plan->sections[to].pickup;
    }
    return move->stinger >= 0 ? atc_max64(lead, plan->sections[move->stinger].pickup) : lead;
}

static int64_t dwell_frames(const atc_plan_section *section, const atc_plan_rule *rule) {
    const double beats = rule->min_dwell_beats > section->min_dwell_beats
                             ? rule->min_dwell_beats
                             : section->min_dwell_beats;
    if (!rule->automatic || beats <= 0) {
        return 0;
    }
    const int64_t passes = (int64_t)(beats / section->length_beats);
    return passes * section->length +
           atc_grid_frame_of_beat(section->grid, beats - (double)passes * section->length_beats);
}

int64_t atc_rule_boundary(const atc_plan *plan, int32_t section, int32_t rule, int64_t request) {
    const atc_plan_section *from = &plan->sections[section];
    const atc_plan_rule *written = &plan->rules[rule];
    const int64_t settled =
        atc_max64(atc_ramp_frames(plan->sample_rate), dwell_frames(from, written));
    return atc_quantum_from(from, 0, atc_max64(request + atc_rule_lead(plan, rule), settled),
                            written->move.quantum, written->move.every);
}

int64_t atc_playing_length(const atc_plan_section *section) {
    return section->passes == 0 ? ATC_NEVER : section->passes * section->length;
}

bool atc_rule_lands(const atc_plan *plan, int32_t section, int32_t rule) {
    const atc_plan_section *from = &plan->sections[section];
    // A goto holds until it lands, and a section that follows itself goes on counting its dwell.
    bool holds = from->passes == 0 || !plan->rules[rule].automatic;
    for (int32_t i = 0; i < atc_then_count(from); i++) {
        holds = holds || from->then[i] == section;
    }
    return holds || atc_rule_boundary(plan, section, rule, 0) <= atc_playing_length(from);
}

bool atc_rule_taken(atc_graph *graph, int32_t section, int32_t rule) {
    return atc_rule_lands(graph->plan, section, rule) && atc_rule_wins(graph, section, rule);
}

bool atc_check_goes_on(atc_graph *graph, int32_t section, double fraction) {
    atc_findings *findings = graph->findings;
    const atc_check_options *options = graph->options;
    if (!findings->cancelled && options->progress != NULL) {
        const char *id = section < 0 ? "the rules" : graph->plan->sections[section].id;
        findings->cancelled = !options->progress(options->context, id, fraction);
    }
    return !findings->cancelled && findings->status == ATC_OK;
}
