// The longest that each rule can keep the game waiting.
#include "check/graph.h"
#include "director/internal.h"
#include "plan/compiler.h"

#include <math.h>
#include <stdlib.h>

enum {
    TERM_QUANTUM,
    TERM_EVERY,
    TERM_DWELL,
    TERM_LEAD,
    TERM_COUNT,
};

// All that a rule's wait in a section depends on, but for the sections that it leaves.
typedef struct timing {
    double terms[TERM_COUNT];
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

// For a rule that is open everywhere, the ranking holds for all that have its timing.
static void rank_sources(const atc_graph *graph, int32_t rule, ranking *worst) {
    const atc_plan *plan = graph->plan;
    const atc_openings *open = &graph->exits.openings[rule];
    worst->count = 0;
    for (int32_t i = 0; i < open->count; i++) {
        const int32_t section = open->everywhere ? i : open->sections[i];
        if (plan->sections[section].kind == ATC_KIND_SECTION) {
            const int64_t most = longest_wait(plan, section, rule, open->everywhere);
            worst->sections[worst->count++] = (atc_ranked){-(double)most, section};
        }
    }
    atc_sort_ranked(worst->sections, worst->count);
}

static bool is_worse(atc_ranked wait, atc_ranked than) {
    return wait.key != than.key ? wait.key < than.key : wait.index < than.index;
}

// Looks for a wait that is worse than `found`, where none passes its ranking by more than `lead`.
static atc_ranked find_worse(atc_graph *graph, int32_t rule, ranking worst, int64_t lead,
                             atc_ranked found) {
    for (int32_t i = 0; i < worst.count; i++) {
        const int32_t section = worst.sections[i].index;
        if (!is_worse((atc_ranked){worst.sections[i].key - (double)lead, section}, found)) {
            break;
        }
        if (atc_is_source(graph->plan, rule, section)) {
            const atc_ranked wait = {-(double)longest_wait(graph->plan, section, rule, false),
                                     section};
            found = is_worse(wait, found) && atc_rule_taken(graph, section, rule) ? wait : found;
        }
    }
    return found;
}

static const atc_ranked no_wait = {0, -1};

static atc_wait wait_of(const atc_plan *plan, atc_ranked found) {
    return (atc_wait){found.index, fabs(found.key) / plan->sample_rate};
}

// Rankings that hold for every lead up to `room`, as each destination may have a pickup of its own.
typedef struct open_rankings {
    ranking entering; // by the first boundary
    ranking missing;  // by the wait for the next, to which the lead adds
    int64_t room;     // before the first boundary of any section that follows another
} open_rankings;

static int64_t first_boundary(const atc_plan *plan, int32_t section, int32_t rule) {
    return atc_rule_boundary(plan, section, rule, -atc_rule_lead(plan, rule));
}

static void rank_for_any_lead(const atc_plan *plan, int32_t rule, open_rankings *open) {
    const atc_plan_move *move = &plan->rules[rule].move;
    int32_t count = 0;
    open->room = ATC_NEVER;
    for (int32_t i = 0; i < plan->section_count; i++) {
        const atc_plan_section *section = &plan->sections[i];
        if (section->kind != ATC_KIND_SECTION) {
            continue;
        }
        const int64_t missed = longest_stretch(section, move);
        int64_t gap = atc_quantum_from(section, 0, missed + 1, move->quantum, move->every) - missed;
        for (int32_t k = 0; k < atc_then_count(section); k++) {
            const int64_t afresh = first_boundary(plan, section->then[k], rule);
            gap = atc_max64(gap, afresh);
            open->room = atc_min64(open->room, afresh);
        }
        open->entering.sections[count] = (atc_ranked){-(double)first_boundary(plan, i, rule), i};
        open->missing.sections[count++] = (atc_ranked){-(double)(gap - 1), i};
    }
    open->entering.count = open->missing.count = count;
    atc_sort_ranked(open->entering.sections, count);
    atc_sort_ranked(open->missing.sections, count);
}

static timing timing_of(const atc_plan *plan, int32_t rule) {
    const atc_plan_rule *written = &plan->rules[rule];
    return (timing){{[TERM_QUANTUM] = written->move.quantum,
                     [TERM_EVERY] = written->move.every,
                     [TERM_DWELL] = written->automatic ? written->min_dwell_beats : ATC_UNSET,
                     [TERM_LEAD] = (double)atc_rule_lead(plan, rule)},
                    rule};
}

// The first term in which they differ, or TERM_COUNT.
static int32_t first_difference(const timing *a, const timing *b) {
    int32_t term = 0;
    while (term < TERM_COUNT && a->terms[term] == b->terms[term]) {
        term++;
    }
    return term;
}

static int compare_timings(const void *left, const void *right) {
    const timing *a = left;
    const timing *b = right;
    const int32_t term = first_difference(a, b);
    return term == TERM_COUNT ? 0 : (a->terms[term] > b->terms[term]) * 2 - 1;
}

static ranking new_ranking(atc_graph *graph) {
    return (ranking){
        atc_findings_allocate(graph->findings, graph->plan->section_count, sizeof(atc_ranked)), 0};
}

// Rules from any section share rankings with those that are timed like them.
static void measure_from_any(atc_graph *graph, timing *rules, int32_t count, atc_wait *waits) {
    const atc_plan *plan = graph->plan;
    ranking worst = new_ranking(graph);
    open_rankings open = {new_ranking(graph), new_ranking(graph), 0};
    qsort(rules, (size_t)count, sizeof *rules, compare_timings);
    for (int32_t i = 0; i < count && atc_check_goes_on(graph, -1, 0); i++) {
        const int32_t rule = rules[i].rule;
        const int32_t difference = i == 0 ? 0 : first_difference(&rules[i - 1], &rules[i]);
        const int64_t lead = atc_rule_lead(plan, rule);
        if (difference < TERM_LEAD) {
            rank_for_any_lead(plan, rule, &open);
        }
        // Without a lead no wait runs on into the next section, and those rankings would be slack.
        if (lead > 1 && lead <= open.room) {
            const atc_ranked found = find_worse(graph, rule, open.missing, lead, no_wait);
            waits[rule] = wait_of(plan, find_worse(graph, rule, open.entering, 0, found));
            continue;
        }
        if (difference < TERM_COUNT) {
            rank_sources(graph, rule, &worst);
        }
        waits[rule] = wait_of(plan, find_worse(graph, rule, worst, 0, no_wait));
    }
}

// Null if the check has ended.
static atc_wait *measure_rules(atc_graph *graph) {
    const atc_plan *plan = graph->plan;
    atc_wait *waits = atc_findings_allocate(graph->findings, plan->rule_count, sizeof *waits);
    timing *from_any = atc_findings_allocate(graph->findings, plan->rule_count, sizeof *from_any);
    ranking worst = new_ranking(graph);
    int32_t count = 0;
    for (int32_t i = 0; i < plan->rule_count && atc_check_goes_on(graph, -1, 0); i++) {
        waits[i].section = -1;
        if (graph->live[i] && graph->exits.openings[i].everywhere) {
            from_any[count++] = timing_of(plan, i);
        } else if (graph->live[i]) {
            rank_sources(graph, i, &worst);
            waits[i] = wait_of(plan, find_worse(graph, i, worst, 0, no_wait));
        }
    }
    if (count > 0) {
        measure_from_any(graph, from_any, count, waits);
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
