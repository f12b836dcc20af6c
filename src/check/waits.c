// The longest that each rule can keep the game waiting.
#include "check/graph.h"
#include "director/internal.h"
#include "plan/compiler.h"

#include <math.h>
#include <stdlib.h>

// All that a rule's wait in a section depends on, but for the sections that it leaves.
typedef struct timing {
    double terms[4];
    int32_t rule;
} timing;

// The quantum that the longest stretch without one follows.
static int64_t longest_stretch(const atc_plan_section *section, const atc_plan_move *move) {
    int64_t start = 0;
    int64_t longest = 0;
    for (int64_t at = 0; at < section->length && move->quantum != ATC_QUANTUM_IMMEDIATE;) {
        const int64_t next = atc_quantum_from(section, 0, at + 1, move->quantum, move->every);
        if (next - at >= longest) {
            longest = next - at;
            start = at;
        }
        at = next;
    }
    return start;
}

// A rule that is too late for a section's end starts afresh in the next. `anywhere` takes it to
// leave every section.
static int64_t wait_past_end(const atc_plan *plan, int32_t index, int32_t rule, bool anywhere) {
    const atc_plan_section *section = &plan->sections[index];
    const int64_t lead = atc_min64(atc_rule_lead(plan, rule) - 1, atc_playing_length(section));
    int64_t longest = 0;
    for (int32_t i = 0; lead > 0 && i < atc_then_count(section); i++) {
        const int32_t next = section->then[i];
        if ((anywhere || atc_is_source(plan, rule, next)) && atc_rule_lands(plan, next, rule)) {
            longest = atc_max64(longest, lead + atc_rule_boundary(plan, next, rule, 0));
        }
    }
    return longest;
}

// The worst moments are the section's first frame and the first that is too late for a quantum.
static int64_t longest_wait(const atc_plan *plan, int32_t index, int32_t rule, bool anywhere) {
    const atc_plan_section *section = &plan->sections[index];
    const int64_t on_entry = atc_rule_boundary(plan, index, rule, 0);
    const int64_t last_pass =
        section->passes == 0 ? on_entry / section->length + 1 : (int64_t)section->passes - 1;
    const int64_t missed =
        last_pass * section->length + longest_stretch(section, &plan->rules[rule].move);
    const int64_t request = atc_max64(missed + 1 - atc_rule_lead(plan, rule), 0);
    const int64_t just_missed = atc_rule_boundary(plan, index, rule, request) - request;
    return atc_max64(atc_max64(on_entry, just_missed), wait_past_end(plan, index, rule, anywhere));
}

// Sections, by the most that a rule can wait in them. The keys are negative, so the worst is first.
typedef struct ranking {
    atc_ranked *sections;
    int32_t count;
} ranking;

// For a rule from any section, the ranking holds for all that have its timing.
static void rank_sources(const atc_plan *plan, int32_t rule, ranking *worst) {
    const atc_plan_rule *written = &plan->rules[rule];
    worst->count = 0;
    for (int32_t i = 0; i < atc_source_count(plan, rule); i++) {
        const int32_t section = written->from_any ? i : written->from[i];
        if (plan->sections[section].kind == ATC_KIND_SECTION) {
            const int64_t most = longest_wait(plan, section, rule, written->from_any);
            worst->sections[worst->count++] = (atc_ranked){-(double)most, section};
        }
    }
    atc_sort_ranked(worst->sections, worst->count);
}

static bool is_worse(atc_ranked wait, atc_ranked than) {
    return wait.key != than.key ? wait.key < than.key : wait.index < than.index;
}

static atc_wait measure_rule(atc_graph *graph, int32_t rule, ranking worst) {
    const atc_plan *plan = graph->plan;
    atc_ranked found = {0, -1};
    for (int32_t i = 0; i < worst.count && is_worse(worst.sections[i], found); i++) {
        const int32_t section = worst.sections[i].index;
        if (atc_is_source(plan, rule, section)) {
            const atc_ranked wait = {-(double)longest_wait(plan, section, rule, false), section};
            found = is_worse(wait, found) && atc_rule_taken(graph, section, rule) ? wait : found;
        }
    }
    return (atc_wait){found.index, fabs(found.key) / plan->sample_rate};
}

static timing timing_of(const atc_plan *plan, int32_t rule) {
    const atc_plan_rule *written = &plan->rules[rule];
    return (timing){{written->move.quantum, written->move.every, (double)atc_rule_lead(plan, rule),
                     written->automatic ? written->min_dwell_beats : ATC_UNSET},
                    rule};
}

static int compare_timings(const void *left, const void *right) {
    const timing *a = left;
    const timing *b = right;
    for (size_t i = 0; i < ATC_COUNT(a->terms); i++) {
        if (a->terms[i] != b->terms[i]) {
            return a->terms[i] < b->terms[i] ? -1 : 1;
        }
    }
    return 0;
}

// Null if the check has ended.
static atc_wait *measure_rules(atc_graph *graph) {
    const atc_plan *plan = graph->plan;
    atc_findings *findings = graph->findings;
    atc_wait *waits = atc_findings_allocate(findings, plan->rule_count, sizeof *waits);
    timing *from_any = atc_findings_allocate(findings, plan->rule_count, sizeof *from_any);
    ranking worst = {atc_findings_allocate(findings, plan->section_count, sizeof(atc_ranked)), 0};
    int32_t count = 0;
    for (int32_t i = 0; i < plan->rule_count && atc_check_goes_on(graph, -1, 0); i++) {
        waits[i].section = -1;
        if (graph->live[i] && plan->rules[i].from_any) {
            from_any[count++] = timing_of(plan, i);
        } else if (graph->live[i]) {
            rank_sources(plan, i, &worst);
            waits[i] = measure_rule(graph, i, worst);
        }
    }
    if (count > 0) {
        qsort(from_any, (size_t)count, sizeof *from_any, compare_timings);
    }
    for (int32_t i = 0; i < count && atc_check_goes_on(graph, -1, 0); i++) {
        if (i == 0 || compare_timings(&from_any[i - 1], &from_any[i]) != 0) {
            rank_sources(plan, from_any[i].rule, &worst);
        }
        waits[from_any[i].rule] = measure_rule(graph, from_any[i].rule, worst);
    }
    return atc_check_goes_on(graph, -1, 0) ? waits : NULL;
}

void atc_check_waits(atc_graph *graph) {
    const atc_plan *plan = graph->plan;
    atc_findings *findings = graph->findings;
    atc_wait *waits = measure_rules(graph);
    for (int32_t i = 0; waits != NULL && i < plan->rule_count; i++) {
        if (waits[i].seconds > graph->options->longest_wait) {
            atc_problem problem = atc_problem_of(
                "long-wait", "use a finer \"quantize\", add exit markers, or shorten the dwell");
            problem.section = waits[i].section;
            problem.to = atc_max32(plan->rules[i].to, -1);
            problem.rule = i;
            problem.value = waits[i].seconds;
            problem.unit = "s";
            atc_findings_add(
                findings, problem, "the rule to \"%s\" can wait %.1f s before it leaves \"%s\"",
                atc_destination_id(plan, i), waits[i].seconds, plan->sections[waits[i].section].id);
        }
    }
    findings->waits = waits;
}
