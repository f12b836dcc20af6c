// "Hear this seam". It starts two bars early with parameters for which the music stays, and then
// gives it those for which the rule wins. So what is heard is what a game would hear.
#include "check/graph.h"
#include "editor/editor.h"
#include "plan/music.h"
#include "player/command.h"

enum {
    BARS_BEFORE = 2
};

// The length of the first bars, as far as the section has them.
static int64_t bars_of(const atc_plan_section *section, int64_t bars) {
    const int64_t beat = atc_grid_beat_of_bar(section->grid, bars);
    return atc_min64(section->length, atc_grid_frame_of_beat(section->grid, (double)beat));
}

static int64_t bars_before(const atc_plan_section *section, int64_t frame) {
    const int64_t last = atc_grid_first_beat_from(section->grid, frame) - 1;
    const atc_grid_place place = atc_grid_place_of_beat(section->grid, atc_max64(last, 0));
    return bars_of(section, atc_max64(place.bar + 1 - BARS_BEFORE, 0));
}

// The present values, moved no further than the solver's ranges ask.
static void nearest_values(const atc_solver *solver, float *values) {
    for (int32_t i = 0; i < solver->plan->parameter_count; i++) {
        values[i] = (float)atc_clamp(values[i], solver->ranges[i].low, solver->ranges[i].high);
    }
}

static int32_t choose_source(atc_graph *graph, int32_t rule, int32_t playing) {
    int32_t chosen = -1;
    for (int32_t i = 0; i < atc_source_count(graph->plan, rule); i++) {
        const int32_t section = atc_source_at(graph->plan, rule, i);
        if (section >= 0 && (chosen < 0 || section == playing) &&
            atc_rule_taken(graph, section, rule)) {
            chosen = section;
        }
    }
    return chosen;
}

// The rule is asked for half a quantum before its pickups need it to be.
static void time_rule(const atc_plan *plan, atc_seam *seam) {
    const atc_plan_section *section = &plan->sections[seam->section];
    const atc_plan_rule *rule = &plan->rules[seam->rule];
    const int64_t lead = atc_rule_lead(plan, seam->rule);
    const int64_t boundary = atc_rule_boundary(plan, seam->section, seam->rule,
                                               atc_max64(bars_of(section, BARS_BEFORE) - lead, 0));
    const int64_t quantum = rule->move.quantum == ATC_QUANTUM_IMMEDIATE ? 0
                            : rule->move.quantum == ATC_QUANTUM_BEAT
                                ? atc_grid_frame_of_beat(section->grid, 1)
                                : bars_of(section, 1);
    const bool dwells = rule->min_dwell_beats > 0 || section->min_dwell_beats > 0;
    seam->request = atc_max64(boundary - lead - quantum / 2, 0);
    seam->entry = dwells || boundary > section->length
                      ? 0
                      : atc_min64(bars_before(section, boundary), seam->request);
}

static atc_status plan_rule(atc_call *call, atc_graph *graph, int32_t playing, atc_seam *seam) {
    const atc_plan *plan = graph->plan;
    if (plan->rules[seam->rule].to < 0) {
        return ATC_REFUSE(call, "no-seam", "play the music into it instead",
                          "rule %d names no section to go to", (int)seam->rule + 1);
    }
    seam->section = seam->section >= 0 ? seam->section : choose_source(graph, seam->rule, playing);
    if (seam->section < 0 || !atc_is_source(plan, seam->rule, seam->section) ||
        !atc_rule_taken(graph, seam->section, seam->rule)) {
        return ATC_REFUSE(call, "no-seam", "see the problems", "rule %d never fires%s%s",
                          (int)seam->rule + 1, seam->section < 0 ? "" : " in ",
                          seam->section < 0 ? "" : plan->sections[seam->section].id);
    }
    nearest_values(&graph->solver, seam->values);
    time_rule(plan, seam);
    return ATC_OK;
}

static void set_values(atc_player *player, const float *values) {
    for (int32_t i = 0; i < atc_player_music(player)->plan.parameter_count; i++) {
        (void)atc_player_set_index_now(player, i, values[i]);
    }
}

static atc_status begin(atc_call *call, atc_graph *graph, atc_player *player, atc_seam *seam) {
    const atc_plan *plan = graph->plan;
    atc_position at;
    ATC_TRY(atc_player_get_position(player, &at));
    for (int32_t i = 0; i < plan->parameter_count; i++) {
        (void)atc_player_get_index(player, i, &seam->values[i], NULL);
    }
    float staying[ATC_MAX_PARAMETERS];
    memcpy(staying, seam->values, sizeof staying);
    if (seam->rule >= 0) {
        ATC_TRY(plan_rule(call, graph, atc_plan_find_section(plan, at.name), seam));
    } else {
        const atc_plan_section *section = &plan->sections[seam->section];
        seam->entry = bars_before(section, section->length);
    }
    const bool stays = atc_can_stay(graph, seam->section);
    nearest_values(&graph->solver, staying);
    set_values(player, stays ? staying : seam->values);
    ATC_TRY(atc_player_play_from(player, plan->sections[seam->section].id, seam->entry));
    seam->waiting = seam->rule >= 0;
    // A render may be under way that has not seen the command.
    ATC_TRY(atc_player_get_position_at(player, ATC_NEVER, &at));
    seam->after = at.frame + ATC_OUTPUT_BLOCK;
    return ATC_OK;
}

atc_status atc_seam_play(atc_call *call, atc_player *player) {
    const atc_plan *plan = &atc_player_music(player)->plan;
    const atc_range rules = {0, plan->rule_count - 1, true, "use the index of a transition"};
    const char *from = atc_json_text(&call->request, "from");
    atc_seam *seam = &call->editor->audition.seam;
    *seam = (atc_seam){.section = from == NULL ? -1 : atc_plan_find_section(plan, from),
                       .rule = atc_json_integer(&call->request, "rule", &rules, -1)};
    if (seam->rule < 0) {
        atc_json_require(&call->request, "from");
    }
    ATC_TRY(atc_call_read(call));
    if (from != NULL &&
        (seam->section < 0 || plan->sections[seam->section].kind != ATC_KIND_SECTION)) {
        return ATC_UNKNOWN_NAME;
    }
    const atc_check_options options = atc_check_options_defaults();
    atc_findings findings;
    atc_graph graph;
    ATC_TRY(atc_findings_init(&findings, &call->editor->quiet));
    atc_status status = atc_graph_init(&graph, plan, &options, &findings);
    status = status == ATC_OK ? begin(call, &graph, player, seam) : status;
    atc_graph_free(&graph);
    atc_findings_free(&findings);
    return status;
}

void atc_seam_tend(atc_seam *seam, atc_player *player) {
    const atc_plan *plan = &atc_player_music(player)->plan;
    atc_position at;
    if (atc_player_get_position_at(player, ATC_NEVER, &at) != ATC_OK || at.frame <= seam->after ||
        at.section != seam->section ||
        (at.pass - 1) * plan->sections[at.section].length + at.section_frame < seam->request) {
        return;
    }
    seam->waiting = false;
    if (plan->rules[seam->rule].automatic) {
        set_values(player, seam->values);
    } else {
        (void)atc_player_goto(player, atc_destination_id(plan, seam->rule), NULL);
    }
}
