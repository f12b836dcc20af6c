// Turns a draft into a region, with the format's defaults for what it leaves out.
#include "sfz/draft.h"

#define FAST_OFF_SECONDS 0.02 // through the whole range: 29 dB in the first 6 ms
#define USUAL_RELEASE 0.03F
#define HEADER_FAMILIES ((int64_t)1 << 40U) // clear of every group's number

static const atc_region_style style = {
    .envelopes = ATC_REGION_ENVELOPES,
    .lfos = ATC_REGION_LFOS,
    .least_attenuation = -48,
    .shortest_release = 0.005F,
};

void atc_sfz_draft_clear(atc_sfz_draft *draft) {
    memset(draft, 0, sizeof *draft);
    for (size_t i = 0; i < ATC_SFZ_SETTINGS; i++) {
        draft->settings[i] = NAN;
    }
    for (size_t i = 0; i < ATC_VALUE_COUNT; i++) {
        draft->values[i] = NAN;
    }
    for (size_t i = 0; i < ATC_MIDI_NUMBERS; i++) {
        draft->velocity_curve[i] = NAN;
    }
}

static int32_t whole(const atc_sfz_draft *draft, atc_sfz_setting setting, int32_t otherwise) {
    return (int32_t)atc_sfz_get(draft, setting, otherwise);
}

static bool mentions(const atc_sfz_draft *draft, int32_t value) {
    for (int32_t i = 0; i < draft->modulation_count; i++) {
        if (draft->modulations[i].target == value) {
            return true;
        }
    }
    return !isnan(draft->values[value]);
}

static void set_values(const atc_sfz_draft *draft, float *values) {
    static const float band_hertz[ATC_REGION_BANDS] = {50, 500, 5000};
    values[ATC_VALUE_KEY_TO_PITCH] = 100;
    values[ATC_VALUE_AMPLITUDE] = 1;
    values[ATC_VALUE_WIDTH] = 1;
    values[ATC_VALUE_EG(0, ATC_EG_RELEASE)] = USUAL_RELEASE;
    for (int32_t i = 0; i < ATC_REGION_ENVELOPES; i++) {
        // Players disagree on this default, so it is the one that gives the other opcodes a sense.
        const bool falls = i > 0 && (mentions(draft, ATC_VALUE_EG(i, ATC_EG_DECAY)) ||
                                     mentions(draft, ATC_VALUE_EG(i, ATC_EG_HOLD)));
        values[ATC_VALUE_EG(i, ATC_EG_SUSTAIN)] = falls ? 0 : 1;
    }
    for (int32_t i = 0; i < ATC_REGION_BANDS; i++) {
        values[ATC_VALUE_BAND(i, ATC_BAND_HERTZ)] = band_hertz[i];
        values[ATC_VALUE_BAND(i, ATC_BAND_OCTAVES)] = 1;
    }
    for (int32_t i = 0; i < ATC_VALUE_COUNT; i++) {
        values[i] = isnan(draft->values[i]) ? values[i] : draft->values[i];
    }
    values[ATC_VALUE_AMPLITUDE] *= whole(draft, ATC_SFZ_INVERTED, 0) == 1 ? -1.0F : 1.0F;
}

static void set_tone(const atc_sfz_draft *draft, atc_region *region) {
    for (int32_t i = 0; i < 2; i++) {
        const int32_t code = whole(draft, i == 0 ? ATC_SFZ_FILTER : ATC_SFZ_FILTER_2,
                                   ATC_SFZ_FILTER_CODE(ATC_REGION_LOW_PASS, 2));
        if (!isnan(draft->values[i == 0 ? ATC_VALUE_CUTOFF : ATC_VALUE_CUTOFF_2])) {
            region->filters[i] = (atc_region_filter){(uint8_t)(code / 8), (uint8_t)(code % 8)};
        }
    }
    for (int32_t i = 0; i < ATC_REGION_BANDS; i++) {
        if (mentions(draft, ATC_VALUE_BAND(i, ATC_BAND_GAIN))) {
            region->bands |= (uint8_t)(1U << (uint32_t)i);
        }
    }
}

// The format's ends are inclusive. Some editors write 0 for one that is not set.
static int32_t end_of(const atc_sfz_draft *draft, atc_sfz_setting setting) {
    const int32_t last = whole(draft, setting, 0);
    return last > 0 ? last + 1 : ATC_AS_SAMPLE;
}

static void set_looping(const atc_sfz_draft *draft, atc_region *region) {
    const int32_t count = whole(draft, ATC_SFZ_COUNT, 0);
    region->window = (atc_region_window){
        whole(draft, ATC_SFZ_OFFSET, 0), end_of(draft, ATC_SFZ_END),
        whole(draft, ATC_SFZ_LOOP_START, ATC_AS_SAMPLE), end_of(draft, ATC_SFZ_LOOP_END)};
    region->loop_mode = count > 0
                            ? ATC_LOOP_ONE_SHOT
                            : (atc_loop_mode)whole(draft, ATC_SFZ_LOOP_MODE, ATC_LOOP_AS_SAMPLE);
    region->repeats = region->loop_mode == ATC_LOOP_ONE_SHOT ? atc_max32(count - 1, 0)
                                                             : whole(draft, ATC_SFZ_LOOP_COUNT, 0);
}

static atc_status set_sample(const atc_sfz_draft *draft, atc_sfz_shared *shared,
                             atc_region *region) {
    const char *path = whole(draft, ATC_SFZ_END, 0) < 0 ? "*silence" : draft->sample;
    atc_sfz_recipe recipe = {whole(draft, ATC_SFZ_REVERSED, 0),
                             whole(draft, ATC_SFZ_LOOP_TYPE, ATC_SFZ_LOOP_AS_FILE), ATC_AS_SAMPLE,
                             ATC_AS_SAMPLE, ATC_AS_SAMPLE};
    atc_region_window *window = &region->window;
    if (recipe.reversed || recipe.loop_type > ATC_SFZ_LOOP_FORWARD) {
        recipe.end = window->end;
        recipe.loop_start = window->loop_start;
        recipe.loop_end = window->loop_end;
        window->end = window->loop_start = window->loop_end = ATC_AS_SAMPLE;
    }
    char key[sizeof recipe + ATC_SFZ_MAX_PATH];
    const size_t length = strlen(path);
    memcpy(key, &recipe, sizeof recipe);
    memcpy(key + sizeof recipe, path, length + 1);
    const atc_sfz_entry *entry = atc_sfz_pool_add(&shared->recipes, key, sizeof recipe + length);
    if (entry == NULL) {
        return ATC_OUT_OF_MEMORY;
    }
    region->sample = entry->index;
    return ATC_OK;
}

static float choke_seconds(const atc_sfz_draft *draft) {
    const int32_t mode =
        whole(draft, ATC_SFZ_OFF_MODE,
              atc_sfz_has(draft, ATC_SFZ_OFF_TIME) ? ATC_SFZ_OFF_TIMED : ATC_SFZ_OFF_FAST);
    if (mode == ATC_SFZ_OFF_NORMAL) {
        return -1;
    }
    return (float)fmax(FAST_OFF_SECONDS,
                       mode == ATC_SFZ_OFF_TIMED ? atc_sfz_get(draft, ATC_SFZ_OFF_TIME, 0) : 0);
}

static atc_region_trigger trigger_of(const atc_sfz_draft *draft) {
    for (int32_t i = 0; i < draft->condition_count; i++) {
        if (draft->conditions[i].kind == ATC_WHEN_MOVED && draft->conditions[i].high >= 0) {
            return ATC_TRIGGER_CONTROLLER;
        }
    }
    return (atc_region_trigger)whole(draft, ATC_SFZ_TRIGGER, ATC_TRIGGER_ATTACK);
}

static atc_status set_rules(const atc_sfz_draft *draft, atc_sfz_shared *shared, int64_t group,
                            atc_region_rules *rules) {
    const atc_sfz_entry *conditions = atc_sfz_pool_add(
        &shared->lists, draft->conditions, (size_t)draft->condition_count * sizeof(atc_condition));
    if (conditions == NULL) {
        return ATC_OUT_OF_MEMORY;
    }
    const int32_t polyphony = whole(draft, ATC_SFZ_POLYPHONY, 0);
    *rules = (atc_region_rules){
        .conditions = conditions->key,
        .condition_count = draft->condition_count,
        .low_switch = whole(draft, ATC_SFZ_LOW_SWITCH, -1),
        .high_switch = whole(draft, ATC_SFZ_HIGH_SWITCH, -1),
        .first_switch = whole(draft, ATC_SFZ_FIRST_SWITCH, -1),
        .turn = whole(draft, ATC_SFZ_TURN, 1) - 1,
        .turns = whole(draft, ATC_SFZ_TURNS, 1),
        .family = group != 0 ? group : HEADER_FAMILIES + draft->polyphony_header,
        .polyphony = polyphony < 0 ? 1 : polyphony,
        .key_polyphony = whole(draft, ATC_SFZ_KEY_POLYPHONY, 0),
        .legato = (atc_legato)atc_max32(-polyphony, ATC_LEGATO_NONE),
        .spares_louder = whole(draft, ATC_SFZ_SELF_MASK, 1) == 1,
        .plays_when_dead = whole(draft, ATC_SFZ_PLAYS_WHEN_DEAD, 0) == 1,
        .takes_previous_velocity = whole(draft, ATC_SFZ_PREVIOUS_VELOCITY, 0) == 1,
        .ignores_sustain = whole(draft, ATC_SFZ_SUSTAIN, 1) == 0,
        .ignores_sostenuto = whole(draft, ATC_SFZ_SOSTENUTO, 1) == 0,
    };
    return ATC_OK;
}

atc_status atc_sfz_make_region(const atc_sfz_draft *draft, atc_sfz_shared *shared,
                               atc_sfz_region *made) {
    atc_region *region = &made->region;
    const int32_t high_key = whole(draft, ATC_SFZ_HIGH_KEY, 127);
    *region = (atc_region){
        .low_key = (uint8_t)(high_key < 0 ? ATC_MIDI_NUMBERS
                                          : atc_max32(whole(draft, ATC_SFZ_LOW_KEY, 0), 0)),
        .high_key = (uint8_t)atc_max32(high_key, 0),
        .low_velocity = (uint8_t)whole(draft, ATC_SFZ_LOW_VELOCITY, 0),
        .high_velocity = (uint8_t)whole(draft, ATC_SFZ_HIGH_VELOCITY, 127),
        .trigger = trigger_of(draft),
        .root_key = whole(draft, ATC_SFZ_ROOT_KEY, 60),
        .forced_key = -1,
        .forced_velocity = -1,
        .group = (int64_t)atc_sfz_get(draft, ATC_SFZ_GROUP, 0),
        .choked_by = (int64_t)atc_sfz_get(draft, ATC_SFZ_OFF_BY, 0),
        .choke_seconds = choke_seconds(draft),
        .style = &style,

    };
    memcpy(region->lfo_waves, draft->lfo_waves, sizeof region->lfo_waves);
    set_values(draft, region->values);
    set_tone(draft, region);
    set_looping(draft, region);
    ATC_TRY(set_sample(draft, shared, region));
    ATC_TRY(set_rules(draft, shared, region->group, &made->rules));
    return atc_sfz_list_modulations(draft, shared, &region->modulations[0]);
}
