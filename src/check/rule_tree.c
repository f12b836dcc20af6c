#include "check/rule_tree.h"

#include <math.h>

static atc_value_range range_of(const atc_plan_comparison *comparison) {
    const float value = comparison->value;
    switch (comparison->op) {
    case ATC_EQUAL:
        return (atc_value_range){value, value};
    case ATC_LESS:
        return (atc_value_range){-INFINITY, nextafterf(value, -INFINITY)};
    case ATC_LESS_OR_EQUAL:
        return (atc_value_range){-INFINITY, value};
    case ATC_GREATER:
        return (atc_value_range){nextafterf(value, INFINITY), INFINITY};
    case ATC_GREATER_OR_EQUAL:
        return (atc_value_range){value, INFINITY};
    default:
        return (atc_value_range){-INFINITY, INFINITY};
    }
}

static atc_value_range within_both(atc_value_range a, atc_value_range b) {
    return (atc_value_range){fmaxf(a.low, b.low), fminf(a.high, b.high)};
}

static atc_value_range around_both(atc_value_range a, atc_value_range b) {
    return (atc_value_range){fminf(a.low, b.low), fmaxf(a.high, b.high)};
}

static int32_t find_side(const atc_box *box, int32_t parameter) {
    int32_t at = 0;
    while (at < box->count && box->sides[at].parameter != parameter) {
        at++;
    }
    return at;
}

// The part of its parameter's values that it lets through.
static double share_of(const atc_plan *plan, atc_box_side side) {
    const atc_plan_parameter *parameter = &plan->parameters[side.parameter];
    const atc_value_range range =
        within_both(side.range, (atc_value_range){parameter->min, parameter->max});
    const double step = parameter->kind == ATC_PARAMETER_CONTINUOUS ? 1e-30 : 1;
    return ((double)range.high - range.low + step) /
           ((double)parameter->max - parameter->min + step);
}

// A full box loses its widest side.
static void narrow(const atc_plan *plan, atc_box *box, atc_box_side side) {
    int32_t at = find_side(box, side.parameter);
    if (at < box->count) {
        side.range = within_both(side.range, box->sides[at].range);
    } else if (box->count < ATC_BOX_SIDES) {
        box->count++;
    } else if (share_of(plan, side) >= share_of(plan, box->sides[--at])) {
        return;
    }
    for (; at > 0 && share_of(plan, side) < share_of(plan, box->sides[at - 1]); at--) {
        box->sides[at] = box->sides[at - 1];
    }
    box->sides[at] = side;
}

// Alternatives bound a parameter only if all of them are about it.
static void narrow_to_any(const atc_plan *plan, atc_box *box, const atc_plan_rule *rule) {
    atc_box_side side = {rule->any[0].parameter, range_of(&rule->any[0])};
    for (int32_t i = 1; i < rule->any_count; i++) {
        if (rule->any[i].parameter != side.parameter) {
            return;
        }
        side.range = around_both(side.range, range_of(&rule->any[i]));
    }
    narrow(plan, box, side);
}

atc_rule_node atc_rule_leaf(const atc_plan *plan, int32_t rule) {
    const atc_plan_rule *written = &plan->rules[rule];
    atc_rule_node leaf = {.rule = rule, .size = 1, .earliest = rule};
    for (int32_t i = 0; i < written->all_count; i++) {
        const atc_plan_comparison *comparison = &written->all[i];
        narrow(plan, &leaf.box, (atc_box_side){comparison->parameter, range_of(comparison)});
    }
    if (written->any_count > 0) {
        narrow_to_any(plan, &leaf.box, written);
    }
    return leaf;
}

int atc_compare_leaves(const void *left, const void *right) {
    const atc_rule_node *a = left;
    const atc_rule_node *b = right;
    for (int32_t i = 0; i < atc_min32(a->box.count, b->box.count); i++) {
        const atc_box_side x = a->box.sides[i];
        const atc_box_side y = b->box.sides[i];
        if (x.parameter != y.parameter) {
            return x.parameter - y.parameter;
        }
        if (x.range.low != y.range.low) {
            return x.range.low < y.range.low ? -1 : 1;
        }
        if (x.range.high != y.range.high) {
            return x.range.high < y.range.high ? -1 : 1;
        }
    }
    return a->box.count != b->box.count ? a->box.count - b->box.count : a->rule - b->rule;
}

static void adopt(atc_rule_node *parent, const atc_rule_node *child) {
    const atc_box own = parent->box;
    parent->box.count = 0;
    for (int32_t i = 0; i < own.count; i++) {
        const int32_t at = find_side(&child->box, own.sides[i].parameter);
        if (at < child->box.count) {
            parent->box.sides[parent->box.count++] =
                (atc_box_side){own.sides[i].parameter,
                               around_both(own.sides[i].range, child->box.sides[at].range)};
        }
    }
    parent->size += child->size;
    parent->earliest = atc_min32(parent->earliest, child->earliest);
}

static int32_t earliest_of(const int32_t *rules, int32_t count) {
    int32_t earliest = INT32_MAX;
    for (int32_t i = 0; i < count; i++) {
        earliest = atc_min32(earliest, rules[i]);
    }
    return earliest;
}

// NOLINTNEXTLINE(misc-no-recursion): the count halves
void atc_rule_tree_build(atc_rule_node *nodes, const atc_rule_node *leaves, const int32_t *picks,
                         int32_t count) {
    if (count == 0) {
        return;
    }
    const int32_t middle = count / 2;
    nodes[0] = leaves[picks[middle]];
    // The half with the earliest rule goes first, so that a search for that can skip the other.
    const int32_t *above = picks + middle + 1;
    const int32_t above_count = count - middle - 1;
    const bool turned = earliest_of(above, above_count) < earliest_of(picks, middle);
    atc_rule_tree_build(nodes + 1 + (turned ? above_count : 0), leaves, picks, middle);
    atc_rule_tree_build(nodes + 1 + (turned ? 0 : middle), leaves, above, above_count);
    while (nodes[0].size < count) {
        adopt(nodes, nodes + nodes[0].size);
    }
}

static bool admits(const atc_box *box, const atc_value_range *ranges, bool throughout) {
    for (int32_t i = 0; i < box->count; i++) {
        const atc_value_range side = box->sides[i].range;
        const atc_value_range asked = ranges[box->sides[i].parameter];
        if (throughout ? asked.low < side.low || asked.high > side.high
                       : asked.high < side.low || asked.low > side.high) {
            return false;
        }
    }
    return true;
}

int32_t atc_rule_tree_next(atc_rule_nodes *nodes, atc_solver *solver, atc_rule_query query) {
    while (nodes->next < nodes->end) {
        const atc_rule_node *node = nodes->next;
        const bool enters =
            node->earliest < query.before && admits(&node->box, solver->ranges, query.throughout);
        solver->work++;
        nodes->next += enters ? 1 : node->size;
        if (enters && node->rule < query.before) {
            return node->rule;
        }
    }
    return -1;
}
