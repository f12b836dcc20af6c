// Tests a region's conditions against the channel and its keys.
#include "sampler/sampler.h"

static int32_t last_switch(const atc_sampler_key *keys, const atc_region_rules *rules) {
    int32_t last = rules->first_switch;
    uint64_t serial = 0;
    for (int32_t i = rules->low_switch; i <= rules->high_switch; i++) {
        if (keys[i].note.serial > serial) {
            serial = keys[i].note.serial;
            last = i;
        }
    }
    return last;
}

static bool is_within(const atc_condition *condition, float value) {
    return floorf(value) >= condition->low && floorf(value) <= condition->high;
}

static bool holds(const atc_sampler *sampler, const atc_region_rules *rules,
                  const atc_condition *condition, const atc_strike *struck) {
    const atc_midi_channel *channel = &sampler->stage.channels.at[struck->note.channel];
    const atc_sampler_key *keys = sampler->keys[struck->note.channel];
    const float draw = (float)(struck->random >> 40U) * 0x1p-24F;
    switch ((atc_condition_kind)condition->kind) {
    case ATC_WHEN_CHANNEL:
        return is_within(condition, (float)struck->note.channel + 1);
    case ATC_WHEN_PROGRAM:
        return is_within(condition, (float)channel->program);
    case ATC_WHEN_CONTROLLER:
        return is_within(condition, channel->controllers[condition->index]);
    case ATC_WHEN_BEND:
        return is_within(condition, channel->bend);
    case ATC_WHEN_CHANNEL_PRESSURE:
        return is_within(condition, channel->pressure);
    case ATC_WHEN_KEY_PRESSURE:
        return is_within(condition, struck->key_pressure);
    case ATC_WHEN_VELOCITY:
        return is_within(condition, struck->velocity);
    case ATC_WHEN_KEY:
        return is_within(condition, struck->note.key);
    case ATC_WHEN_TEMPO:
        return ATC_ASSUMED_TEMPO >= condition->low && ATC_ASSUMED_TEMPO < condition->high;
    case ATC_WHEN_RANDOM:
        return draw >= condition->low && draw < condition->high;
    case ATC_WHEN_LAST_SWITCH:
        return is_within(condition, (float)last_switch(keys, rules));
    case ATC_WHEN_PREVIOUS_KEY:
        return is_within(condition, (float)struck->previous_key);
    case ATC_WHEN_KEY_DOWN:
        return keys[(int32_t)condition->low].down;
    case ATC_WHEN_KEY_UP:
        return !keys[(int32_t)condition->low].down;
    case ATC_WHEN_MOVED:
        break;
    }
    return true;
}

// `controller` is one to look at alone, or -1.
static bool is_started_by(const atc_region_rules *rules, const atc_midi_channel *channel,
                          int32_t controller) {
    for (int32_t i = 0; i < rules->condition_count; i++) {
        const atc_condition *each = &rules->conditions[i];
        if (each->kind == ATC_WHEN_MOVED && (controller < 0 || each->index == controller) &&
            is_within(each, channel->controllers[each->index])) {
            return true;
        }
    }
    return false;
}

bool atc_sampler_controller_holds(const atc_sampler *sampler, const atc_region *region,
                                  int32_t channel) {
    return is_started_by(region->rules, &sampler->stage.channels.at[channel], -1);
}

bool atc_sampler_rules_allow(atc_sampler *sampler, const atc_region *region,
                             const atc_strike *struck) {
    const atc_region_rules *rules = region->rules;
    if (struck->controller >= 0 &&
        !is_started_by(rules, &sampler->stage.channels.at[struck->note.channel],
                       struck->controller)) {
        return false;
    }
    // Whatever else holds, so that the layers of one key stay in step.
    if (sampler->turns[rules->index]++ % (uint32_t)rules->turns != (uint32_t)rules->turn) {
        return false;
    }
    for (int32_t i = 0; i < rules->condition_count; i++) {
        if (!holds(sampler, rules, &rules->conditions[i], struck)) {
            return false;
        }
    }
    return region->trigger != ATC_TRIGGER_RELEASE || !struck->dead || rules->plays_when_dead;
}
