// The longest that each rule can keep the game waiting.
#include "check/graph.h"
#include "director/internal.h"

// A wait within one section. Rules that leave any section mostly share their timing, so the last
// one is kept for each section and quantum.
typedef struct known_wait {
    int32_t every;
    int64_t lead;
    double dwell;
    int64_t frames; // 0 when nothing is known
} known_wait;

typedef struct known_waits {
    known_wait of[ATC_QUANTUM_EXIT_MARKER + 1];
} known_waits;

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

static bool leaves(const atc_plan *plan, int32_t rule, int32_t section) {
    const atc_plan_rule *written = &plan->rules[rule];
    bool named = written->from_any;
    for (int32_t i = 0; i < written->from_count && !named; i++) {
        named = written->from[i] == section;
    }
    return named && written->to != section;
}

// A rule that is too late for a section's end starts afresh in the next.
static int64_t wait_past_end(const atc_plan *plan, int32_t index, int32_t rule) {
    const atc_plan_section *section = &plan->sections[index];
    const int64_t lead = atc_min64(atc_rule_lead(plan, rule) - 1, atc_playing_length(section));
    int64_t longest = 0;
    for (int32_t i = 0; lead > 0 && i < atc_then_count(section); i++) {
        const int32_t next = section->then[i];
        if (leaves(plan, rule, next) && atc_rule_lands(plan, next, rule)) {
            longest = atc_max64(longest, lead + atc_rule_boundary(plan, next, rule, 0));
        }
    }
    return longest;
}

// The worst moments are the section's first frame and the first that is too late for a quantum.
static int64_t wait_within(const atc_plan *plan, int32_t index, int32_t rule) {
    const atc_plan_section *section = &plan->sections[index];
    const int64_t on_entry = atc_rule_boundary(plan, index, rule, 0);
    const int64_t last_pass =
        section->passes == 0 ? on_entry / section->length + 1 : (int64_t)section->passes - 1;
    const int64_t missed =
        last_pass * section->length + longest_stretch(section, &plan->rules[rule].move);
    const int64_t request = atc_max64(missed + 1 - atc_rule_lead(plan, rule), 0);
    const int64_t just_missed = atc_rule_boundary(plan, index, rule, request) - request;
    return atc_max64(on_entry, just_missed);
}

static int64_t longest_wait(const atc_plan *plan, int32_t index, int32_t rule, known_waits *kept) {
    const atc_plan_rule *written = &plan->rules[rule];
    const int64_t lead = atc_rule_lead(plan, rule);
    const double dwell = written->automatic ? written->min_dwell_beats : ATC_UNSET;
    known_wait *known = &kept->of[written->move.quantum];
    if (known->frames == 0 || known->every != written->move.every || known->lead != lead ||
        known->dwell != dwell) {
        *known = (known_wait){written->move.every, lead, dwell, wait_within(plan, index, rule)};
    }
    return atc_max64(known->frames, wait_past_end(plan, index, rule));
}

static atc_wait measure_rule(atc_graph *graph, int32_t rule, known_waits *kept) {
    const atc_plan *plan = graph->plan;
    atc_wait wait = {.section = -1};
    for (int32_t i = 0; graph->live[rule] && i < atc_source_count(plan, rule); i++) {
        const int32_t section = atc_source_at(plan, rule, i);
        if (section < 0) {
            continue;
        }
        const double seconds =
            (double)longest_wait(plan, section, rule, &kept[section]) / plan->sample_rate;
        if (seconds > wait.seconds && atc_rule_taken(graph, section, rule)) {
            wait = (atc_wait){section, seconds};
        }
    }
    return wait;
}

void atc_check_waits(atc_graph *graph) {
    const atc_plan *plan = graph->plan;
    atc_findings *findings = graph->findings;
    known_waits *kept = atc_findings_allocate(findings, plan->section_count, sizeof *kept);
    atc_wait *waits = atc_findings_allocate(findings, plan->rule_count, sizeof *waits);
    for (int32_t i = 0; i < plan->rule_count; i++) {
        if (!atc_check_goes_on(graph, -1, 0)) {
            return;
        }
        waits[i] = measure_rule(graph, i, kept);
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
