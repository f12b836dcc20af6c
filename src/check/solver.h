// Answers "are there parameter values for which ...?" exactly. It keeps a range for each parameter,
// and splits one at a comparison's value whenever the question depends on that comparison.
#ifndef ATC_CHECK_SOLVER_H
#define ATC_CHECK_SOLVER_H

#include "check/findings.h"

typedef enum atc_truth {
    ATC_NO,
    ATC_YES,
    ATC_DEPENDS,
} atc_truth;

// Both ends belong to it.
typedef struct atc_value_range {
    float low, high;
} atc_value_range;

typedef struct atc_verdict {
    atc_truth truth;
    const atc_plan_comparison *on; // with ATC_DEPENDS: a comparison that is still open
    int32_t open;                  // and how many are
} atc_verdict;

typedef struct atc_solver {
    const atc_plan *plan;
    atc_findings *findings;
    atc_value_range ranges[ATC_MAX_PARAMETERS]; // after ATC_YES, any values in these will do
    struct atc_split *splits;
    size_t depth, capacity;
    int64_t work; // comparisons looked at
    bool gave_up;
} atc_solver;

typedef atc_verdict (*atc_question)(atc_solver *solver, void *context);

// ATC_DEPENDS, with `gave_up` set, when the answer would take too long: in general it is as hard
// as satisfiability.
atc_truth atc_solve(atc_solver *solver, atc_question question, void *context);

// Widens every range to its parameter's.
void atc_solver_reset(atc_solver *solver);

// A rule's condition throughout the present ranges.
atc_verdict atc_condition_in_ranges(atc_solver *solver, const atc_plan_rule *rule);

// The ranges that have been narrowed, as in ` while area is Cave`; empty when none has.
void atc_describe_ranges(const atc_solver *solver, char *text, size_t capacity);

void atc_solver_free(atc_solver *solver);

#endif
