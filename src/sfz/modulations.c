// Completes a draft's modulations with those that its settings imply.
#include "sfz/draft.h"

enum {
    MOST_IMPLIED = 16 + ATC_SFZ_MAX_FADES
};

typedef struct builder {
    const atc_sfz_draft *draft;
    atc_sfz_shared *shared;
    bool out_of_memory;
    int32_t count;
    atc_modulation at[ATC_SFZ_MAX_MODULATIONS + MOST_IMPLIED];
} builder;

// Field by field into zeroed bytes, so that equal lists are equal in their padding too.
static atc_modulation *add(builder *list, atc_mod_source source, int32_t index, int32_t target,
                           double amount) {
    atc_modulation *added = memset(&list->at[list->count++], 0, sizeof *added);
    added->input.source = (uint8_t)source;
    added->input.index = (uint8_t)index;
    added->target = (uint8_t)target;
    added->amount = (float)amount;
    return added;
}

static atc_modulation *add_factor(builder *list, atc_mod_source source, int32_t index,
                                  const float *table) {
    atc_modulation *added = add(list, source, index, ATC_VALUE_AMPLITUDE, 1);
    added->multiplies = true;
    added->table = table;
    list->out_of_memory = list->out_of_memory || table == NULL;
    return added;
}

static const float *velocity_table(builder *list) {
    bool drawn = false;
    for (int32_t i = 0; i < ATC_MIDI_NUMBERS; i++) {
        drawn = drawn || !isnan(list->draft->velocity_curve[i]);
    }
    float table[ATC_MIDI_NUMBERS];
    if (!drawn) {
        return list->shared->square;
    }
    atc_sfz_join_points(list->draft->velocity_curve, table);
    const atc_sfz_entry *entry = atc_sfz_pool_add(&list->shared->lists, table, sizeof table);
    return entry == NULL ? NULL : entry->key;
}

static void add_loudness(builder *list) {
    const atc_sfz_draft *draft = list->draft;
    const float track = (float)atc_sfz_get(draft, ATC_SFZ_VELOCITY_TRACK, 100) / 100;
    atc_modulation *velocity = add_factor(list, ATC_FROM_VELOCITY, 0, velocity_table(list));
    velocity->amount = track;
    velocity->offset = track > 0 ? 1 - track : 1;
    for (int32_t i = 0; i < draft->fade_count; i++) {
        atc_sfz_fade fade = draft->fades[i];
        atc_sfz_setting curve = fade.source == ATC_FROM_KEY ? ATC_SFZ_KEY_FADE_IS_LINEAR
                                                            : ATC_SFZ_CONTROLLER_FADE_IS_LINEAR;
        curve = fade.source == ATC_FROM_VELOCITY ? ATC_SFZ_VELOCITY_FADE_IS_LINEAR : curve;
        fade.linear = (uint8_t)atc_sfz_get(draft, curve, 0);
        add_factor(list, fade.source, fade.index, atc_sfz_fade_table(list->shared, fade));
    }
    if (atc_sfz_has(draft, ATC_SFZ_RELEASE_DECAY)) {
        add(list, ATC_FROM_HELD_SECONDS, 0, ATC_VALUE_ATTENUATION,
            draft->settings[ATC_SFZ_RELEASE_DECAY]);
    }
}

static void add_key_track(builder *list, atc_sfz_setting track, int32_t target, double unit) {
    if (atc_sfz_has(list->draft, track)) {
        const double per_key = list->draft->settings[track] * unit;
        add(list, ATC_FROM_KEY, 0, target, 127 * per_key)->offset =
            (float)(-per_key * atc_sfz_get(list->draft, track + 1, 60));
    }
}

// A side of the wheel with no range of its own has the channel's.
static void add_bend(builder *list, atc_mod_source side, atc_sfz_setting range,
                     atc_sfz_setting step) {
    const atc_sfz_draft *draft = list->draft;
    atc_modulation *bend =
        add(list, side, 0, ATC_VALUE_PITCH,
            atc_sfz_get(draft, range, side == ATC_FROM_BEND_UP ? 12700 : -12700));
    bend->scale.source = atc_sfz_has(draft, range) ? ATC_FROM_NOTHING : ATC_FROM_BEND_RANGE;
    bend->step = (float)atc_sfz_get(draft, step, 0);
    bend->smoothing_seconds = (float)atc_sfz_get(draft, ATC_SFZ_BEND_SMOOTHING, 0) / 1000;
}

static bool uses(const builder *list, int32_t controller) {
    for (int32_t i = 0; i < list->count; i++) {
        if (list->at[i].input.source == ATC_FROM_CONTROLLER &&
            list->at[i].input.index == controller) {
            return true;
        }
    }
    return false;
}

// Volume, expression and pan do what General MIDI says, unless the region has a use for them.
static void add_controllers(builder *list) {
    if (!uses(list, ATC_CC_VOLUME)) {
        add_factor(list, ATC_FROM_CONTROLLER, ATC_CC_VOLUME, list->shared->square);
    }
    if (!uses(list, ATC_CC_EXPRESSION)) {
        add_factor(list, ATC_FROM_CONTROLLER, ATC_CC_EXPRESSION, list->shared->square);
    }
    if (!uses(list, ATC_CC_PAN)) {
        add(list, ATC_FROM_CONTROLLER, ATC_CC_PAN, ATC_VALUE_PAN, 1)->input.bipolar = true;
    }
}

static void add_own(builder *list) {
    list->count = list->draft->modulation_count;
    memcpy(list->at, list->draft->modulations, (size_t)list->count * sizeof list->at[0]);
}

atc_status atc_sfz_list_modulations(const atc_sfz_draft *draft, atc_sfz_shared *shared,
                                    atc_modulation_list *list) {
    builder made;
    made.draft = draft;
    made.shared = shared;
    made.out_of_memory = false;
    add_own(&made);
    add_loudness(&made);
    add_key_track(&made, ATC_SFZ_VOLUME_TRACK, ATC_VALUE_ATTENUATION, -1);
    add_key_track(&made, ATC_SFZ_PAN_TRACK, ATC_VALUE_PAN, 0.01);
    add_key_track(&made, ATC_SFZ_CUTOFF_TRACK, ATC_VALUE_CUTOFF, 1);
    add_key_track(&made, ATC_SFZ_CUTOFF_2_TRACK, ATC_VALUE_CUTOFF_2, 1);
    add_bend(&made, ATC_FROM_BEND_UP, ATC_SFZ_BEND_UP, ATC_SFZ_BEND_STEP_UP);
    add_bend(&made, ATC_FROM_BEND_DOWN, ATC_SFZ_BEND_DOWN, ATC_SFZ_BEND_STEP_DOWN);
    add_controllers(&made);
    uint8_t smoothings = 0;
    for (int32_t i = 0; i < made.count && smoothings < ATC_REGION_SMOOTHINGS; i++) {
        if (made.at[i].smoothing_seconds > 0) {
            made.at[i].smoothing = ++smoothings;
        }
    }
    const atc_sfz_entry *entry =
        atc_sfz_pool_add(&shared->lists, made.at, (size_t)made.count * sizeof made.at[0]);
    if (entry == NULL || made.out_of_memory) {
        return ATC_OUT_OF_MEMORY;
    }
    *list = (atc_modulation_list){entry->key, made.count};
    return ATC_OK;
}
