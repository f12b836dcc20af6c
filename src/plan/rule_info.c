// What a piece of music tells about its rules.
#include "base/sized.h"
#include "plan/music.h"

static const atc_plan_rule *rule_at(const atc_music *music, int32_t index) {
    const bool exists = music != NULL && index >= 0 && index < music->plan.rule_count;
    return exists ? &music->plan.rules[index] : NULL;
}

int32_t atc_music_rule_from(const atc_music *music, int32_t rule, int32_t index) {
    const atc_plan_rule *found = rule_at(music, rule);
    return found != NULL && index >= 0 && index < found->from_count ? found->from[index] : -1;
}

int32_t atc_music_rule_except(const atc_music *music, int32_t rule, int32_t index) {
    const atc_plan_rule *found = rule_at(music, rule);
    return found != NULL && index >= 0 && index < found->except_count ? found->except[index] : -1;
}

atc_status atc_music_rule_sized(const atc_music *music, int32_t index, atc_rule_info *info,
                                size_t size) {
    const atc_plan_rule *rule = rule_at(music, index);
    if (rule == NULL || info == NULL) {
        return ATC_INVALID_ARGUMENT;
    }
    const atc_rule_info ours = {
        .usable = rule->to != -1 && (rule->from_any || rule->from_count > 0),
        .automatic = rule->automatic,
        .to_previous = rule->to == ATC_TO_PREVIOUS,
        .to = rule->to < 0 ? -1 : rule->to,
        .from_count = rule->from_count,
        .all_count = rule->all_count,
        .any_count = rule->any_count,
        .quantum = rule->move.quantum,
        .every = rule->move.every,
        .entry = rule->move.entry,
        .entry_marker = rule->move.entry_marker,
        .fade_curve = rule->move.fade_curve,
        .segment = rule->move.segment,
        .stinger = rule->move.stinger,
        .fade_out_beats = rule->move.fade_out_beats,
        .fade_in_beats = rule->move.fade_in_beats,
        .min_dwell_beats = rule->min_dwell_beats,
        .except_count = rule->except_count,
    };
    atc_sized_write(info, size, &ours, sizeof ours);
    return ATC_OK;
}

atc_status atc_music_comparison_sized(const atc_music *music, int32_t rule, int32_t index,
                                      atc_comparison_info *info, size_t size) {
    const atc_plan_rule *found = rule_at(music, rule);
    if (found == NULL || info == NULL || index < 0 ||
        index >= found->all_count + found->any_count) {
        return ATC_INVALID_ARGUMENT;
    }
    const atc_plan_comparison *comparison =
        index < found->all_count ? &found->all[index] : &found->any[index - found->all_count];
    const atc_comparison_info ours = {comparison->parameter, comparison->op, comparison->value};
    atc_sized_write(info, size, &ours, sizeof ours);
    return ATC_OK;
}
