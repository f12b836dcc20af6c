// Sections that the music cannot get to, and those that it cannot get out of.
#include "check/graph.h"

typedef struct search {
    atc_graph *graph;
    int32_t *queue;
    int32_t queued;
    int32_t *open; // the rules from any section that may yet lead somewhere new
    int32_t open_count;
} search;

static void reach(search *found, int32_t section) {
    if (section >= 0 && !found->graph->reached[section]) {
        found->graph->reached[section] = true;
        if (found->graph->plan->sections[section].kind == ATC_KIND_SECTION) {
            found->queue[found->queued++] = section;
        }
    }
}

static bool leads_somewhere_new(const atc_graph *graph, int32_t index) {
    const atc_plan_rule *rule = &graph->plan->rules[index];
    return graph->live[index] && ((rule->to >= 0 && !graph->reached[rule->to]) ||
                                  (rule->move.segment >= 0 && !graph->reached[rule->move.segment]));
}

static void keep_open(search *found, atc_rule_list rules) {
    found->open_count = 0;
    for (; rules.next < rules.end; rules.next++) {
        if (leads_somewhere_new(found->graph, *rules.next)) {
            found->open[found->open_count++] = *rules.next;
        }
    }
}

static void reach_onwards(search *found, int32_t index) {
    atc_graph *graph = found->graph;
    const atc_plan *plan = graph->plan;
    for (int32_t i = 0; i < atc_then_count(&plan->sections[index]); i++) {
        reach(found, plan->sections[index].then[i]);
    }
    atc_exits exits = atc_exits_of(&graph->exits, index);
    keep_open(found, index == plan->start
                         ? exits.any
                         : (atc_rule_list){found->open, found->open + found->open_count});
    exits.any = (atc_rule_list){found->open, found->open + found->open_count};
    for (int32_t i = 0; (i = atc_next_exit(&exits)) >= 0;) {
        if (leads_somewhere_new(graph, i) && atc_rule_taken(graph, index, i)) {
            reach(found, plan->rules[i].to);
            reach(found, plan->rules[i].move.segment);
        }
    }
}

static void report_unreachable(atc_graph *graph, int32_t index) {
    const atc_plan *plan = graph->plan;
    const bool segment = plan->sections[index].kind == ATC_KIND_TRANSITION;
    atc_problem problem = atc_problem_of(
        "unreachable-section",
        segment ? "name it as a rule's \"segment\", or remove it"
                : "add a rule or a \"then\" to it; if the game goes there by itself, a rule with "
                  "no \"when\" says so");
    problem.section = index;
    atc_findings_add(graph->findings, problem, "nothing leads from \"%s\" to the %s \"%s\"",
                     plan->sections[plan->start].id, segment ? "segment" : "section",
                     plan->sections[index].id);
}

static bool has_way_out(atc_graph *graph, int32_t section) {
    atc_exits exits = atc_exits_of(&graph->exits, section);
    for (int32_t i = 0; (i = atc_next_exit(&exits)) >= 0;) {
        if (graph->live[i] && atc_rule_taken(graph, section, i)) {
            return true;
        }
    }
    return false;
}

static bool ends_music(const atc_plan_section *section) {
    return section->passes != 0 && atc_then_count(section) == 0;
}

// An ending is no fault, unless the music was plainly meant to wait there for a rule.
static void check_running_out(atc_graph *graph, int32_t index) {
    const atc_plan *plan = graph->plan;
    bool awaited = false;
    atc_exits exits = atc_exits_of(&graph->exits, index);
    exits.any.next = index == plan->start ? exits.any.next : exits.any.end;
    for (int32_t i = 0; !awaited && (i = atc_next_exit(&exits)) >= 0;) {
        awaited = graph->live[i] && plan->rules[i].automatic &&
                  (index == plan->start || !plan->rules[i].from_any);
    }
    if (awaited && atc_can_stay(graph, index)) {
        char values[256];
        atc_describe_ranges(&graph->solver, values, sizeof values);
        atc_problem problem = atc_problem_of("dead-end", "give it \"loop\": true or a \"then\"");
        problem.section = index;
        atc_findings_add(graph->findings, problem,
                         "the music ends after \"%s\"%s, and the rules that leave it are then too "
                         "late",
                         plan->sections[index].id, values);
    }
}

// One choice of a `then`, in a list of those that lead to the same section.
typedef struct way_in {
    int32_t from;
    const struct way_in *next;
} way_in;

typedef struct arrivals {
    const way_in *first;
} arrivals;

// Whatever may run on into a section that is left, is left too.
static void spread_ways_out(atc_graph *graph, bool *left) {
    const atc_plan *plan = graph->plan;
    arrivals *into = atc_findings_allocate(graph->findings, plan->section_count, sizeof *into);
    int32_t *stack = atc_findings_allocate(graph->findings, plan->section_count, sizeof *stack);
    int32_t depth = 0;
    for (int32_t i = 0; into != NULL && stack != NULL && i < plan->section_count; i++) {
        const atc_plan_section *section = &plan->sections[i];
        way_in *ways =
            atc_findings_allocate(graph->findings, atc_then_count(section), sizeof *ways);
        for (int32_t k = 0; ways != NULL && k < atc_then_count(section); k++) {
            ways[k] = (way_in){i, into[section->then[k]].first};
            into[section->then[k]].first = &ways[k];
        }
        if (left[i]) {
            stack[depth++] = i;
        }
    }
    while (depth > 0) {
        for (const way_in *way = into[stack[--depth]].first; way != NULL; way = way->next) {
            if (!left[way->from]) {
                left[way->from] = true;
                stack[depth++] = way->from;
            }
        }
    }
}

// Follows `then` to the loop that it ends in, and reports that loop the first time it is met.
static void report_trap(atc_graph *graph, int32_t first, int32_t *met_from) {
    const atc_plan_section *sections = graph->plan->sections;
    int32_t at = first;
    while (met_from[at] == 0) {
        met_from[at] = first + 1;
        at = atc_then_count(&sections[at]) > 0 ? sections[at].then[0] : at;
    }
    if (met_from[at] == first + 1) {
        atc_problem problem = atc_problem_of(
            "dead-end", "add a rule from it; if the game leaves it by itself, a rule with no "
                        "\"when\" says so");
        problem.section = at;
        atc_findings_add(graph->findings, problem,
                         "once the music is in \"%s\" it repeats for ever: no rule leads out",
                         sections[at].id);
    }
}

static void check_dead_ends(atc_graph *graph, const int32_t *sections, int32_t count) {
    const atc_plan *plan = graph->plan;
    bool *left = atc_findings_allocate(graph->findings, plan->section_count, sizeof *left);
    int32_t *met_from =
        atc_findings_allocate(graph->findings, plan->section_count, sizeof *met_from);
    if (left == NULL || met_from == NULL) {
        return;
    }
    // An intro and a loop, with nothing to steer them, are a whole piece.
    bool steered = false;
    for (int32_t i = 0; i < count && atc_check_goes_on(graph, sections[i], 0); i++) {
        const bool by_rule = has_way_out(graph, sections[i]);
        const bool ends = ends_music(&plan->sections[sections[i]]);
        steered = steered || by_rule;
        left[sections[i]] = by_rule || ends;
        if (ends) {
            check_running_out(graph, sections[i]);
        }
    }
    spread_ways_out(graph, left);
    for (int32_t i = 0; steered && i < count && atc_check_goes_on(graph, sections[i], 0); i++) {
        if (!left[sections[i]]) {
            report_trap(graph, sections[i], met_from);
        }
    }
}

void atc_check_sections(atc_graph *graph) {
    const atc_plan *plan = graph->plan;
    search found = {
        .graph = graph,
        .queue = atc_findings_allocate(graph->findings, plan->section_count, sizeof(int32_t)),
        .open = atc_findings_allocate(graph->findings, plan->rule_count, sizeof(int32_t)),
    };
    if (found.queue == NULL || found.open == NULL) {
        return;
    }
    reach(&found, plan->start);
    for (int32_t i = 0; i < found.queued; i++) {
        if (!atc_check_goes_on(graph, found.queue[i], 0)) {
            return;
        }
        reach_onwards(&found, found.queue[i]);
    }
    for (int32_t i = 0; i < plan->section_count; i++) {
        if (!graph->reached[i] && plan->sections[i].kind != ATC_KIND_STINGER) {
            report_unreachable(graph, i);
        }
    }
    check_dead_ends(graph, found.queue, found.queued);
}
