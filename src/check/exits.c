#include "check/exits.h"

#include "plan/compiler.h"

#include <stdlib.h>

bool atc_is_source(const atc_plan *plan, int32_t rule, int32_t section) {
    const atc_plan_rule *written = &plan->rules[rule];
    if (section == ATC_UNNAMED_SECTION) {
        return written->to != -1 && written->from_any;
    }
    return written->to != -1 && written->to != section &&
           plan->sections[section].kind == ATC_KIND_SECTION && atc_rule_leaves(written, section);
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
    return atc_is_source(plan, rule, section) ? section : -1;
}

int32_t atc_opening_at(const atc_exit_index *index, int32_t rule, int32_t at) {
    const atc_openings *openings = &index->openings[rule];
    const int32_t section = openings->everywhere ? at : openings->sections[at];
    return atc_is_source(index->plan, rule, section) ? section : -1;
}

// Counts each section's rules into `starts`; or with `rules`, files them and counts back down.
static void file_rules(const atc_exit_index *index, const atc_ranked *order, int32_t count,
                       atc_shelves shelves) {
    for (int32_t i = count - 1; i >= 0; i--) {
        const atc_openings *open = &index->openings[order[i].index];
        for (int32_t k = 0; k < (open->everywhere ? 1 : open->count); k++) {
            const int32_t section =
                open->everywhere ? index->plan->section_count : open->sections[k];
            if (shelves.rules == NULL) {
                shelves.starts[section]++;
            } else {
                shelves.rules[--shelves.starts[section]] = order[i].index;
            }
        }
    }
}

static atc_status shelve(const atc_exit_index *index, const atc_ranked *order, int32_t count,
                         atc_findings *findings, atc_shelves *shelves) {
    const int32_t end = index->plan->section_count + 1;
    *shelves = (atc_shelves){.starts = atc_findings_allocate(findings, end + 1, sizeof(int32_t))};
    ATC_TRY(findings->status);
    file_rules(index, order, count, *shelves);
    for (int32_t i = 1; i <= end; i++) {
        shelves->starts[i] += shelves->starts[i - 1];
    }
    shelves->rules = atc_findings_allocate(findings, shelves->starts[end], sizeof(int32_t));
    ATC_TRY(findings->status);
    file_rules(index, order, count, *shelves);
    return ATC_OK;
}

atc_status atc_rule_trees_init(atc_rule_trees *trees, const atc_exit_index *index,
                               const bool *left_out, atc_findings *findings) {
    const atc_plan *plan = index->plan;
    atc_ranked *order = atc_findings_allocate(findings, plan->rule_count, sizeof *order);
    atc_rule_node *leaves = atc_findings_allocate(findings, plan->rule_count, sizeof *leaves);
    atc_rule_node *sorted = atc_findings_allocate(findings, plan->rule_count, sizeof *sorted);
    ATC_TRY(findings->status);
    int32_t count = 0;
    for (int32_t i = 0; i < plan->rule_count; i++) {
        if (plan->rules[i].automatic && (left_out == NULL || !left_out[i])) {
            sorted[count++] = leaves[i] = atc_rule_leaf(plan, i);
        }
    }
    qsort(sorted, (size_t)count, sizeof *sorted, atc_compare_leaves);
    for (int32_t i = 0; i < count; i++) {
        order[i].index = sorted[i].rule;
    }
    atc_shelves alike = {0};
    ATC_TRY(shelve(index, order, count, findings, &alike));
    const int32_t *starts = alike.starts;
    atc_rule_node *nodes =
        atc_findings_allocate(findings, starts[plan->section_count + 1], sizeof *nodes);
    ATC_TRY(findings->status);
    *trees = (atc_rule_trees){plan, alike.starts, nodes};
    for (int32_t i = 0; i <= plan->section_count; i++) {
        atc_rule_tree_build(nodes + starts[i], leaves, alike.rules + starts[i],
                            starts[i + 1] - starts[i]);
    }
    return ATC_OK;
}

atc_status atc_exit_index_init(atc_exit_index *index, const atc_plan *plan,
                               atc_findings *findings) {
    *index = (atc_exit_index){
        .plan = plan,
        .openings = atc_findings_allocate(findings, plan->rule_count, sizeof(atc_openings))};
    ATC_TRY(findings->status);
    for (int32_t i = 0; i < plan->rule_count; i++) {
        const atc_plan_rule *rule = &plan->rules[i];
        index->openings[i] =
            (atc_openings){rule->from_any && rule->to != -1, rule->from, atc_source_count(plan, i)};
    }
    return atc_exit_index_refile(index, findings);
}

atc_status atc_exit_index_refile(atc_exit_index *index, atc_findings *findings) {
    const atc_plan *plan = index->plan;
    atc_ranked *order = atc_findings_allocate(findings, plan->rule_count, sizeof *order);
    ATC_TRY(findings->status);
    for (int32_t i = 0; i < plan->rule_count; i++) {
        order[i] = (atc_ranked){plan->rules[i].to, i};
    }
    ATC_TRY(shelve(index, order, plan->rule_count, findings, &index->in_order));
    atc_sort_ranked(order, plan->rule_count);
    ATC_TRY(shelve(index, order, plan->rule_count, findings, &index->by_destination));
    return atc_rule_trees_init(&index->trees, index, NULL, findings);
}

static int32_t start_of(const int32_t *starts, int32_t section) {
    return section == ATC_UNNAMED_SECTION ? 0 : starts[section]; // which makes its shelf empty
}

static atc_rule_list shelf_of(atc_shelves shelves, int32_t section) {
    return (atc_rule_list){shelves.rules + start_of(shelves.starts, section),
                           shelves.rules + shelves.starts[section + 1]};
}

atc_exits atc_exits_of(const atc_exit_index *index, int32_t section) {
    return (atc_exits){index->plan, section, shelf_of(index->in_order, section),
                       shelf_of(index->in_order, index->plan->section_count)};
}

// The first rule whose destination is `to` or later.
static const int32_t *first_to(const atc_plan *plan, atc_rule_list shelf, int32_t to) {
    while (shelf.next < shelf.end) {
        const int32_t *middle = shelf.next + (shelf.end - shelf.next) / 2;
        if (plan->rules[*middle].to < to) {
            shelf.next = middle + 1;
        } else {
            shelf.end = middle;
        }
    }
    return shelf.next;
}

static atc_rule_list leading_to(const atc_exit_index *index, int32_t section, int32_t to) {
    const atc_rule_list shelf = shelf_of(index->by_destination, section);
    return (atc_rule_list){first_to(index->plan, shelf, to), first_to(index->plan, shelf, to + 1)};
}

atc_exits atc_exits_to(const atc_exit_index *index, int32_t section, int32_t to) {
    return (atc_exits){index->plan, section, leading_to(index, section, to),
                       leading_to(index, index->plan->section_count, to)};
}

static int32_t first_of(atc_rule_list list) {
    return list.next < list.end ? *list.next : INT32_MAX;
}

int32_t atc_next_exit(atc_exits *exits) {
    for (;;) {
        const int32_t rule = atc_min32(first_of(exits->named), first_of(exits->any));
        if (rule == INT32_MAX) {
            return -1;
        }
        (rule == first_of(exits->named) ? &exits->named : &exits->any)->next++;
        if (atc_is_source(exits->plan, rule, exits->section)) {
            return rule;
        }
    }
}

static atc_rule_nodes tree_of(const atc_rule_trees *trees, int32_t section) {
    return (atc_rule_nodes){trees->nodes + start_of(trees->starts, section),
                            trees->nodes + trees->starts[section + 1]};
}

atc_contenders atc_contenders_in(const atc_rule_trees *trees, int32_t section, int32_t before) {
    return (atc_contenders){section,
                            tree_of(trees, section),
                            tree_of(trees, trees->plan->section_count),
                            {.before = before}};
}

int32_t atc_next_contender(atc_contenders *contenders, atc_solver *solver) {
    for (;;) {
        int32_t rule = atc_rule_tree_next(&contenders->named, solver, contenders->query);
        rule = rule >= 0 ? rule : atc_rule_tree_next(&contenders->any, solver, contenders->query);
        if (rule < 0 || atc_is_source(solver->plan, rule, contenders->section)) {
            return rule;
        }
    }
}

atc_verdict atc_first_true_rule(const atc_rule_trees *trees, atc_solver *solver, int32_t section,
                                bool has_previous, int32_t *rule) {
    const atc_plan_rule *rules = trees->plan->rules;
    atc_verdict first = {.truth = ATC_NO};
    atc_contenders exits = atc_contenders_in(trees, section, INT32_MAX);
    for (int32_t i = 0; (i = atc_next_contender(&exits, solver)) >= 0;) {
        const atc_verdict verdict = atc_condition_in_ranges(solver, &rules[i]);
        if (verdict.truth != ATC_NO && (rules[i].to >= 0 || has_previous)) {
            first = verdict;
            *rule = exits.query.before = i;
        }
    }
    return first;
}
