// Finds the rules that can be true for some parameter values without looking at all the others.
// Each rule's condition lies inside a box, and the boxes form a balanced tree.
#ifndef ATC_CHECK_RULE_TREE_H
#define ATC_CHECK_RULE_TREE_H

#include "check/solver.h"

#define ATC_BOX_SIDES 4

typedef struct atc_box_side {
    int32_t parameter;
    atc_value_range range;
} atc_box_side;

// Outside any of its sides, the condition is false. The narrowest comes first.
typedef struct atc_box {
    atc_box_side sides[ATC_BOX_SIDES];
    int32_t count;
} atc_box;

// Its `size - 1` descendants follow it.
typedef struct atc_rule_node {
    int32_t rule, size;
    int32_t earliest; // of its own rule and theirs
    atc_box box;      // around them all
} atc_rule_node;

// A node of its own.
atc_rule_node atc_rule_leaf(const atc_plan *plan, int32_t rule);

// For qsort. It puts leaves with like conditions side by side.
int atc_compare_leaves(const void *left, const void *right);

// Fills `count` nodes from the leaves that `picks` names, which are in that order.
void atc_rule_tree_build(atc_rule_node *nodes, const atc_rule_node *leaves, const int32_t *picks,
                         int32_t count);

// Both may be tightened during a search.
typedef struct atc_rule_query {
    int32_t before;  // only rules that come earlier
    bool throughout; // only those that may be true in all of the solver's ranges, not just in part
} atc_rule_query;

typedef struct atc_rule_nodes {
    const atc_rule_node *next, *end;
} atc_rule_nodes;

// The next rule that may answer the query, or -1. Those with middling values tend to come first.
int32_t atc_rule_tree_next(atc_rule_nodes *nodes, atc_solver *solver, atc_rule_query query);

#endif
