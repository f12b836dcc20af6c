// Which transition is wanted, and with what settings.
#include "director/internal.h"

atc_plan_move atc_default_call(void) {
    return (atc_plan_move){
        .every = 1,
        .entry_marker = -1,
        .segment = -1,
        .stinger = -1,
        .fade_out_beats = ATC_UNSET,
        .fade_in_beats = ATC_UNSET,
    };
}

void atc_list_rules(atc_director *director) {
    director->rule_count = 0;
    for (int32_t i = 0; i < director->plan->rule_count; i++) {
        const atc_plan_rule *rule = &director->plan->rules[i];
        if (rule->to != -1 && atc_rule_leaves(rule, director->current.section)) {
            director->rules[director->rule_count++] = i;
        }
    }
}

int32_t atc_rule_destination(const atc_director *director, int32_t rule) {
    const int32_t written = director->plan->rules[rule].to;
    const int32_t to = written == ATC_TO_PREVIOUS ? director->previous : written;
    return to == director->current.section ? -1 : to;
}

static int32_t first_true_rule(const atc_director *director) {
    for (int32_t i = 0; i < director->rule_count; i++) {
        const int32_t index = director->rules[i];
        const atc_plan_rule *rule = &director->plan->rules[index];
        if (rule->automatic && atc_rule_destination(director, index) >= 0 &&
            atc_condition_holds(&director->parameters, rule)) {
            return index;
        }
    }
    return -1;
}

void atc_run_rules(atc_director *director) {
    const atc_transition *pending = &director->pending;
    const bool by_rule = pending->kind == ATC_REQUEST_RULE;
    const bool open = pending->kind == ATC_REQUEST_NONE ||
                      (by_rule && pending->progress != ATC_PROGRESS_COMMITTED);
    if (!director->parameters.rules_stale || !open ||
        atc_current_section(director)->kind == ATC_KIND_TRANSITION) {
        return;
    }
    const int32_t rule = first_true_rule(director);
    if (by_rule && rule != pending->rule) {
        const bool overruled =
            rule >= 0 && rule < pending->rule &&
            atc_condition_holds(&director->parameters, &director->plan->rules[pending->rule]);
        atc_cancel(director, overruled ? ATC_REASON_EARLIER_RULE : ATC_REASON_CONDITION);
    }
    if (rule >= 0 && pending->kind == ATC_REQUEST_NONE) {
        const atc_plan_move call = atc_default_call();
        atc_request(director, ATC_REQUEST_RULE, atc_rule_destination(director, rule), rule, &call);
    }
    director->parameters.rules_stale = false;
}

static int32_t rule_for_goto(const atc_director *director, int32_t to) {
    for (int32_t i = 0; i < director->rule_count; i++) {
        const int32_t index = director->rules[i];
        if (!director->plan->rules[index].automatic &&
            atc_rule_destination(director, index) == to) {
            return index;
        }
    }
    return -1;
}

// The pending transition's settings: the call's, over its rule's, over the defaults.
atc_plan_move atc_pending_move(const atc_director *director, int32_t *rule) {
    const atc_transition *pending = &director->pending;
    const atc_plan_move *call = &pending->call;
    *rule =
        pending->kind == ATC_REQUEST_GOTO ? rule_for_goto(director, pending->to) : pending->rule;
    atc_plan_move move = atc_default_call();
    move.quantum = pending->kind == ATC_REQUEST_STOP ? ATC_QUANTUM_IMMEDIATE : ATC_QUANTUM_BAR;
    move.fade_curve = ATC_FADE_LINEAR;
    if (*rule >= 0) {
        move = director->plan->rules[*rule].move;
    }
    if (call->quantum != ATC_QUANTUM_DEFAULT) {
        move.quantum = call->quantum;
        move.every = call->every;
    }
    if (call->entry != ATC_ENTRY_DEFAULT) {
        move.entry = call->entry;
        move.entry_marker = call->entry_marker;
    }
    move.fade_curve = call->fade_curve == ATC_FADE_DEFAULT ? move.fade_curve : call->fade_curve;
    move.fade_out_beats = call->fade_out_beats < 0 ? move.fade_out_beats : call->fade_out_beats;
    move.fade_in_beats = call->fade_in_beats < 0 ? move.fade_in_beats : call->fade_in_beats;
    return move;
}
