#include "check/graph.h"

#include "director/internal.h"

// Counts each section's rules into `starts`; or with `named`, files them and counts back down.
static void file_rules(const atc_plan *plan, int32_t *starts, int32_t *named) {
    for (int32_t i = plan->rule_count - 1; i >= 0; i--) {
        const atc_plan_rule *rule = &plan->rules[i];
        const int32_t count = rule->from_any ? 1 : rule->from_count;
        for (int32_t k = 0; rule->to != -1 && k < count; k++) {
            const int32_t section = rule->from_any ? plan->section_count : rule->from[k];
            if (named == NULL) {
                starts[section]++;
            } else {
                named[--starts[section]] = i;
            }
        }
    }
}

atc_status atc_graph_init(atc_graph *graph, const atc_plan *plan, const atc_check_options *options,
                          atc_findings *findings) {
    *graph = (atc_graph){
        .plan = plan,
        .options = options,
        .findings = findings,
        .solver = {.plan = plan, .findings = findings},
        .starts = atc_findings_allocate(findings, plan->section_count + 2, sizeof(int32_t)),
        .live = atc_findings_allocate(findings, plan->rule_count, sizeof(bool)),
        .reached = atc_findings_allocate(findings, plan->section_count, sizeof(bool)),
    };
    ATC_TRY(findings->status);
    file_rules(plan, graph->starts, NULL);
    for (int32_t i = 1; i <= plan->section_count + 1; i++) {
        graph->starts[i] += graph->starts[i - 1];
    }
    graph->named =
        atc_findings_allocate(findings, graph->starts[plan->section_count + 1], sizeof(int32_t));
    ATC_TRY(findings->status);
    file_rules(plan, graph->starts, graph->named);
    return ATC_OK;
}

void atc_graph_free(atc_graph *graph) {
    atc_solver_free(&graph->solver);
}

static int32_t filed_rule(const atc_graph *graph, int32_t section, int32_t index) {
    const int32_t at = graph->starts[section] + index;
    return at < graph->starts[section + 1] ? graph->named[at] : INT32_MAX;
}

int32_t atc_next_exit(const atc_graph *graph, atc_exits *exits) {
    for (;;) {
        const int32_t named = filed_rule(graph, exits->section, exits->named);
        const int32_t any = filed_rule(graph, graph->plan->section_count, exits->any);
        const int32_t rule = atc_min32(named, any);
        if (rule == INT32_MAX) {
            return -1;
        }
        *(rule == named ? &exits->named : &exits->any) += 1;
        if (graph->plan->rules[rule].to != exits->section) {
            return rule;
        }
    }
}

int32_t atc_source_count(const atc_plan *plan, int32_t rule) {
    const atc_plan_rule *written = &plan->rules[rule];
    if (written->to == -1) {
        return 0;
    }
    return written->from_any ? plan->section_count : written->from_count;
}

int32_t atc_source_at(const atc_plan *plan, int32_t rule, int32_t index) {
    const atc_plan_rule *written = &plan->rules[rule];
    const int32_t section = written->from_any ? index : written->from[index];
    return plan->sections[section].kind == ATC_KIND_SECTION && section != written->to ? section
                                                                                      : -1;
}

typedef struct contest {
    const atc_graph *graph;
    int32_t section;
    int32_t winner; // or -1 for none
} contest;

// The winner is true and every rule before it false.
static atc_verdict judge_contest(atc_solver *solver, void *context) {
    const contest *asked = context;
    const atc_plan *plan = solver->plan;
    atc_verdict verdict = {.truth = ATC_YES};
    if (asked->winner >= 0) {
        verdict = atc_condition_in_ranges(solver, &plan->rules[asked->winner]);
        if (verdict.truth != ATC_YES) {
            return verdict;
        }
    }
    atc_exits exits = {.section = asked->section};
    for (int32_t i = atc_next_exit(asked->graph, &exits); i >= 0 && i != asked->winner;
         i = atc_next_exit(asked->graph, &exits)) {
        const atc_plan_rule *rule = &plan->rules[i];
        // When the music starts there is no previous section.
        if (!rule->automatic || (rule->to == ATC_TO_PREVIOUS && asked->section == plan->start)) {
            continue;
        }
        const atc_verdict rival = atc_condition_in_ranges(solver, rule);
        if (rival.truth == ATC_YES) {
            return (atc_verdict){.truth = ATC_NO};
        }
        // The rival with the fewest ways out goes first, which finds a contradiction soonest.
        if (rival.truth == ATC_DEPENDS && (verdict.truth == ATC_YES || rival.open < verdict.open)) {
            verdict = rival;
        }
    }
    return verdict;
}

// A goto takes the first rule without a condition that joins its two sections.
static bool serves_goto(const atc_graph *graph, int32_t section, int32_t rule) {
    const atc_plan_rule *rules = graph->plan->rules;
    atc_exits exits = {.section = section};
    int32_t first = atc_next_exit(graph, &exits);
    while (first >= 0 && (rules[first].automatic || rules[first].to != rules[rule].to)) {
        first = atc_next_exit(graph, &exits);
    }
    return first == rule;
}

bool atc_rule_wins(atc_graph *graph, int32_t section, int32_t rule) {
    if (!graph->plan->rules[rule].automatic) {
        atc_solver_reset(&graph->solver);
        return serves_goto(graph, section, rule);
    }
    return atc_solve(&graph->solver, judge_contest, &(contest){graph, section, rule}) != ATC_NO;
}

bool atc_can_stay(atc_graph *graph, int32_t section) {
    return atc_solve(&graph->solver, judge_contest, &(contest){graph, section, -1}) == ATC_YES;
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
