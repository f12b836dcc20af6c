// The rules that leave each section, found in order, by destination or by condition.
#ifndef ATC_CHECK_EXITS_H
#define ATC_CHECK_EXITS_H

#include "check/rule_tree.h"

// A section that no rule names, in `from`, `except` or `to`. Its exits are the rules that are
// open everywhere.
#define ATC_UNNAMED_SECTION (-1)

// The sections outside which a rule never wins: its `from`, all of them, or the few in which
// earlier rules do not hide it.
typedef struct atc_openings {
    bool everywhere;
    const int32_t *sections; // unless everywhere; rising
    int32_t count;
} atc_openings;

// The rules with an opening in section n lie from `starts[n]` up to `starts[n + 1]`. Those that are
// open everywhere count as section `section_count`.
typedef struct atc_shelves {
    int32_t *starts, *rules;
} atc_shelves;

// A tree for each shelf, of rules that have a condition.
typedef struct atc_rule_trees {
    const atc_plan *plan;
    int32_t *starts;
    atc_rule_node *nodes;
} atc_rule_trees;

typedef struct atc_exit_index {
    const atc_plan *plan;
    atc_openings *openings; // for each rule
    atc_shelves in_order, by_destination;
    atc_rule_trees trees;
} atc_exit_index;

// Both live as long as the findings. `left_out` has a flag for each rule, or is null.
atc_status atc_rule_trees_init(atc_rule_trees *trees, const atc_exit_index *index,
                               const bool *left_out, atc_findings *findings);
atc_status atc_exit_index_init(atc_exit_index *index, const atc_plan *plan, atc_findings *findings);

// Files the rules again, after their openings have changed.
atc_status atc_exit_index_refile(atc_exit_index *index, atc_findings *findings);

// Whether the rule leads from that section to another.
bool atc_is_source(const atc_plan *plan, int32_t rule, int32_t section);

// Entry `index` of a rule's `from`, or -1 if that is no source.
int32_t atc_source_count(const atc_plan *plan, int32_t rule);
int32_t atc_source_at(const atc_plan *plan, int32_t rule, int32_t index);

// Entry `at` of a rule's openings, or -1 if that is no source.
int32_t atc_opening_at(const atc_exit_index *index, int32_t rule, int32_t at);

// Rising.
typedef struct atc_rule_list {
    const int32_t *next, *end;
} atc_rule_list;

// A section's rules, in order. A caller may put fewer in the place of `any`.
typedef struct atc_exits {
    const atc_plan *plan;
    int32_t section;
    atc_rule_list named, any;
} atc_exits;

atc_exits atc_exits_of(const atc_exit_index *index, int32_t section);
atc_exits atc_exits_to(const atc_exit_index *index, int32_t section, int32_t to);

// -1 after the last.
int32_t atc_next_exit(atc_exits *exits);

// Those of a section's rules that may be true within the solver's ranges, in no order.
typedef struct atc_contenders {
    int32_t section;
    atc_rule_nodes named, any;
    atc_rule_query query;
} atc_contenders;

// Of the rules that come before `before`.
atc_contenders atc_contenders_in(const atc_rule_trees *trees, int32_t section, int32_t before);

// -1 after the last.
int32_t atc_next_contender(atc_contenders *contenders, atc_solver *solver);

// The verdict on the first of a section's rules that is not false throughout the solver's ranges.
// With ATC_YES, the player takes `rule` there.
atc_verdict atc_first_true_rule(const atc_rule_trees *trees, atc_solver *solver, int32_t section,
                                bool has_previous, int32_t *rule);

#endif
