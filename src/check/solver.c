#include "check/solver.h"

#include <math.h>
#include <stdio.h>

enum {
    WORK_PER_QUESTION = 20000000,
    WORK_IN_ALL = 500000000,
};

typedef enum piece {
    PIECE_ABOVE,
    PIECE_BELOW,
    PIECE_EQUAL, // last, so that an answer is a wide range where there is one
    PIECE_COUNT,
} piece;

typedef struct atc_split {
    const atc_plan_comparison *on;
    atc_value_range whole;
    int32_t next_piece;
} atc_split;

static atc_truth truth_of(bool always, bool never) {
    if (always) {
        return ATC_YES;
    }
    return never ? ATC_NO : ATC_DEPENDS;
}

static atc_truth compare(const atc_solver *solver, const atc_plan_comparison *comparison) {
    const atc_value_range range = solver->ranges[comparison->parameter];
    const float value = comparison->value;
    const bool only = range.low == value && range.high == value;
    const bool outside = value < range.low || value > range.high;
    switch (comparison->op) {
    case ATC_EQUAL:
        return truth_of(only, outside);
    case ATC_NOT_EQUAL:
        return truth_of(outside, only);
    case ATC_LESS:
        return truth_of(range.high < value, range.low >= value);
    case ATC_LESS_OR_EQUAL:
        return truth_of(range.high <= value, range.low > value);
    case ATC_GREATER:
        return truth_of(range.low > value, range.high <= value);
    default:
        return truth_of(range.low >= value, range.high < value);
    }
}

// One comparison that comes out as `decisive` settles the whole list.
static atc_verdict compare_list(atc_solver *solver, const atc_plan_comparison *list, int32_t count,
                                atc_truth decisive) {
    atc_verdict verdict = {.truth = decisive == ATC_YES ? ATC_NO : ATC_YES};
    for (int32_t i = 0; i < count; i++) {
        solver->work++;
        const atc_truth truth = compare(solver, &list[i]);
        if (truth == decisive) {
            return (atc_verdict){.truth = decisive};
        }
        if (truth == ATC_DEPENDS) {
            verdict = (atc_verdict){ATC_DEPENDS, &list[i], verdict.open + 1};
        }
    }
    return verdict;
}

atc_verdict atc_condition_in_ranges(atc_solver *solver, const atc_plan_rule *rule) {
    solver->work++;
    const atc_verdict all = compare_list(solver, rule->all, rule->all_count, ATC_NO);
    if (all.truth == ATC_NO || rule->any_count == 0) {
        return all;
    }
    const atc_verdict any = compare_list(solver, rule->any, rule->any_count, ATC_YES);
    return all.truth == ATC_YES || any.truth == ATC_NO ? any : all;
}

// The player compares floats, so the value next to a threshold is the next float.
static atc_value_range piece_of(const atc_solver *solver, const atc_split *split, int32_t which) {
    const bool whole =
        solver->plan->parameters[split->on->parameter].kind != ATC_PARAMETER_CONTINUOUS;
    const float value = split->on->value;
    const float above = nextafterf(value, INFINITY);
    const float below = nextafterf(value, -INFINITY);
    atc_value_range range = {value, value};
    if (which == PIECE_ABOVE) {
        range = (atc_value_range){above, split->whole.high};
    } else if (which == PIECE_BELOW) {
        range = (atc_value_range){split->whole.low, below};
    }
    return whole ? (atc_value_range){ceilf(range.low), floorf(range.high)} : range;
}

// Moves to the next piece that has not been tried. False when there is none.
static bool advance(atc_solver *solver) {
    while (solver->depth > 0) {
        atc_split *split = &solver->splits[solver->depth - 1];
        atc_value_range *range = &solver->ranges[split->on->parameter];
        while (split->next_piece < PIECE_COUNT) {
            *range = piece_of(solver, split, split->next_piece++);
            if (range->low <= range->high) {
                return true;
            }
        }
        *range = split->whole;
        solver->depth--;
    }
    return false;
}

static bool push_split(atc_solver *solver, const atc_plan_comparison *on) {
    atc_split *splits = atc_grow(&solver->findings->host, solver->splits, &solver->capacity,
                                 solver->depth + 1, sizeof *splits);
    if (splits == NULL) {
        solver->findings->status = ATC_OUT_OF_MEMORY;
        return false;
    }
    solver->splits = splits;
    splits[solver->depth++] = (atc_split){on, solver->ranges[on->parameter], 0};
    return true;
}

void atc_solver_reset(atc_solver *solver) {
    for (int32_t i = 0; i < solver->plan->parameter_count; i++) {
        const atc_plan_parameter *parameter = &solver->plan->parameters[i];
        solver->ranges[i] = (atc_value_range){parameter->min, parameter->max};
    }
    solver->depth = 0;
}

atc_truth atc_solve(atc_solver *solver, atc_question question, void *context) {
    atc_solver_reset(solver);
    const int64_t limit = atc_min64(solver->work + WORK_PER_QUESTION, WORK_IN_ALL);
    while (solver->work < limit) {
        const atc_verdict verdict = question(solver, context);
        if (verdict.truth == ATC_YES) {
            return ATC_YES;
        }
        if (verdict.truth == ATC_DEPENDS && !push_split(solver, verdict.on)) {
            break;
        }
        if (!advance(solver)) {
            return ATC_NO;
        }
    }
    atc_solver_reset(solver);
    solver->gave_up = true;
    return ATC_DEPENDS;
}

// Hides the step to the next float, which beside zero would show as 1.4e-45.
static double shown(float value) {
    return fabsf(value) < 1e-30F ? 0 : value;
}

static int describe_range(const atc_plan_parameter *parameter, atc_value_range range,
                          const char *joint, char *text, size_t capacity) {
    if (parameter->label_count > 0) {
        return snprintf(text, capacity, " %s %s is %s", joint, parameter->name,
                        parameter->labels[(int32_t)range.low]);
    }
    if (range.low == range.high) {
        return snprintf(text, capacity, " %s %s is %g", joint, parameter->name, shown(range.low));
    }
    return snprintf(text, capacity, " %s %s is between %g and %g", joint, parameter->name,
                    shown(range.low), shown(range.high));
}

void atc_describe_ranges(const atc_solver *solver, char *text, size_t capacity) {
    size_t length = 0;
    for (int32_t i = 0; i < solver->plan->parameter_count; i++) {
        const atc_plan_parameter *parameter = &solver->plan->parameters[i];
        const atc_value_range range = solver->ranges[i];
        if (range.low == parameter->min && range.high == parameter->max) {
            continue;
        }
        const int added = describe_range(parameter, range, length == 0 ? "while" : "and",
                                         text + length, capacity - length);
        if (added < 0 || (size_t)added >= capacity - length) {
            break;
        }
        length += (size_t)added;
    }
    text[length] = '\0';
}

void atc_solver_free(atc_solver *solver) {
    atc_release(&solver->findings->host, solver->splits);
}
