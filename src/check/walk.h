// Following the rules from one place with the parameters held still, in search of a circle.
#ifndef ATC_CHECK_WALK_H
#define ATC_CHECK_WALK_H

#include "check/graph.h"

// One mistake can make hundreds, and each costs a search of all the rules.
#define ATC_MOST_CIRCLES 20

typedef struct atc_walk_position {
    int32_t section, previous;
} atc_walk_position;

typedef struct atc_walk {
    atc_graph *graph;
    int32_t rule; // only values that make it true are tried
    atc_walk_position start;
    bool *reported; // for each rule
    bool *cleared;  // for each rule: it leads to no circle that is still worth reporting
    // Without the rules that the first look cleared. A walk among these is quick, and finds every
    // circle, but also some that a cleared rule would break.
    atc_rule_trees uncleared;
    const atc_rule_trees *among;
    int64_t tries; // that are left; when they run out, there may be a circle
    // How far it had come at each of the solver's splits. Narrower ranges go on from there.
    struct atc_walk_progress *trail;
    size_t trail_capacity;
    // The circle, once found.
    atc_walk_position first;
    int32_t length;
    int32_t found; // in all
    int32_t unreported_ways_back;
} atc_walk;

// Among the uncleared rules, for values that make `rule` true.
bool atc_may_find_circle(atc_walk *circle, int32_t rule, atc_walk_position start, int64_t tries);

// Reports each circle that has a rule which no report has named.
void atc_report_circles_from(atc_walk *circle, int32_t rule, atc_walk_position start);

// Sorts the reports, which begin at problem `first`, and says so if there are more circles.
void atc_finish_circles(const atc_walk *circle, size_t first);

#endif
