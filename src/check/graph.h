// The ways between a plan's sections, and which of them the music can really take.
#ifndef ATC_CHECK_GRAPH_H
#define ATC_CHECK_GRAPH_H

#include "check/check.h"
#include "check/exits.h"

typedef struct atc_graph {
    const atc_plan *plan;
    const atc_check_options *options;
    atc_findings *findings;
    atc_solver solver;
    atc_exit_index exits;
    bool *live;    // for each rule: it can take the music somewhere
    bool *reached; // for each section
} atc_graph;

// Free it whatever the result.
atc_status atc_graph_init(atc_graph *graph, const atc_plan *plan, const atc_check_options *options,
                          atc_findings *findings);
void atc_graph_free(atc_graph *graph);

typedef struct atc_contest {
    const atc_graph *graph;
    int32_t section;
    int32_t winner;    // or -1 for none
    int32_t beaten_by; // after a verdict, a rule that is true throughout the ranges; or -1
} atc_contest;

// A question about an atc_contest: the winner is true and every rule before it false.
atc_verdict atc_judge_contest(atc_solver *solver, void *context);

// The first rule without a condition that joins two sections, which is what a goto takes; or -1.
int32_t atc_goto_rule(const atc_graph *graph, int32_t section, int32_t to);

// Whether the rule is ever the one chosen in the section. The solver's ranges then say when.
bool atc_rule_wins(atc_graph *graph, int32_t section, int32_t rule);

// Whether there are values for which no rule is true in the section.
bool atc_can_stay(atc_graph *graph, int32_t section);

// How much room the pickups of a rule need before its boundary.
int64_t atc_rule_lead(const atc_plan *plan, int32_t rule);

// The boundary, from the section's first downbeat, of a rule that turns true on frame `request`.
// It lands only if that is within atc_playing_length.
int64_t atc_rule_boundary(const atc_plan *plan, int32_t section, int32_t rule, int64_t request);

// All its passes; ATC_NEVER for a loop.
int64_t atc_playing_length(const atc_plan_section *section);

bool atc_rule_lands(const atc_plan *plan, int32_t section, int32_t rule);

// It lands and it wins.
bool atc_rule_taken(atc_graph *graph, int32_t section, int32_t rule);

// How many sections may follow by `then`: none after a loop.
static inline int32_t atc_then_count(const atc_plan_section *section) {
    return section->passes == 0 ? 0 : section->then_choice.count;
}

static inline const char *atc_destination_id(const atc_plan *plan, int32_t rule) {
    const int32_t to = plan->rules[rule].to;
    return to < 0 ? ATC_PREVIOUS : plan->sections[to].id;
}

// Reports progress. False once the check is cancelled or has failed.
bool atc_check_goes_on(atc_graph *graph, int32_t section, double fraction);

// The checks, in the order in which they run.
void atc_narrow_openings(atc_graph *graph);
void atc_check_rules(atc_graph *graph);    // fills in `live`
void atc_check_sections(atc_graph *graph); // fills in `reached`
void atc_check_bouncing(atc_graph *graph);
void atc_check_waits(atc_graph *graph);

#endif
