#include "sfz/preset.h"

// Regions that do not say where their key switches lie, or which is first, follow the others.
static void complete_switches(atc_region_rules *all, int32_t count) {
    float lowest = 127;
    float highest = 0;
    int32_t first = -1;
    for (int32_t i = 0; i < count; i++) {
        const atc_region_rules *rules = &all[i];
        first = first < 0 ? rules->first_switch : first;
        for (int32_t j = 0; j < rules->condition_count; j++) {
            if (rules->conditions[j].kind == ATC_WHEN_LAST_SWITCH) {
                lowest = fminf(lowest, fmaxf(rules->conditions[j].low, 0));
                highest = fmaxf(highest, fminf(rules->conditions[j].high, 127));
            }
        }
    }
    for (int32_t i = 0; i < count; i++) {
        atc_region_rules *rules = &all[i];
        rules->low_switch = rules->low_switch < 0 ? (int32_t)lowest : rules->low_switch;
        rules->high_switch = rules->high_switch < 0 ? (int32_t)highest : rules->high_switch;
        rules->first_switch = rules->first_switch < 0 ? first : rules->first_switch;
    }
}

static atc_status list_samples(atc_bank *bank, const atc_sfz_pool *recipes) {
    atc_sfz_sample *own = atc_arena_allocate(&bank->arena, (size_t)recipes->count, sizeof *own);
    bank->samples = atc_arena_allocate(&bank->arena, (size_t)recipes->count, sizeof *bank->samples);
    if (own == NULL || bank->samples == NULL) {
        return ATC_OUT_OF_MEMORY;
    }
    bank->context = own;
    bank->sample_count = recipes->count;
    for (const atc_sfz_entry *entry = recipes->slots;
         entry != NULL && entry < recipes->slots + recipes->capacity; entry++) {
        const atc_sfz_recipe *recipe = entry->key;
        if (recipe != NULL) {
            own[entry->index] =
                (atc_sfz_sample){.recipe = recipe, .last_loop_end = recipe->loop_end};
            bank->samples[entry->index].name = recipe->path;
        }
    }
    return ATC_OK;
}

static void note_window(atc_bank *bank, const atc_region *region) {
    atc_sfz_sample *sample = (atc_sfz_sample *)bank->context + region->sample;
    const atc_region_window *window = &region->window;
    if (region->loop_mode != ATC_LOOP_NONE && region->loop_mode != ATC_LOOP_ONE_SHOT) {
        sample->last_loop_end = atc_max32(sample->last_loop_end, window->loop_end);
        bank->samples[region->sample].looped =
            bank->samples[region->sample].looped || window->loop_end == ATC_AS_SAMPLE;
    }
    sample->read_as_stored =
        sample->read_as_stored || window->end != ATC_AS_SAMPLE ||
        window->loop_start != ATC_AS_SAMPLE || window->loop_end != ATC_AS_SAMPLE ||
        region->loop_mode == ATC_LOOP_NONE || region->loop_mode == ATC_LOOP_ONE_SHOT;
}

// The file's name, without its folder or extension.
static const char *name_of(atc_bank *bank) {
    const char *path = bank->reporter.file;
    const char *slash = strrchr(path, '/');
    char *name = atc_arena_copy_text(&bank->arena, slash == NULL ? path : slash + 1);
    char *dot = name == NULL ? NULL : strrchr(name, '.');
    if (dot != NULL) {
        *dot = '\0';
    }
    return name;
}

atc_status atc_sfz_fill_bank(atc_bank *bank, const atc_sfz_pool *recipes,
                             const atc_sfz_region *regions, int32_t region_count) {
    ATC_TRY(list_samples(bank, recipes));
    atc_region *kept = atc_arena_allocate_raw(&bank->arena, (size_t)region_count, sizeof *kept);
    atc_region_rules *rules =
        atc_arena_allocate_raw(&bank->arena, (size_t)region_count, sizeof *rules);
    atc_preset *preset = atc_arena_allocate(&bank->arena, 1, sizeof *preset);
    const char *name = name_of(bank);
    if (kept == NULL || rules == NULL || preset == NULL || name == NULL) {
        return ATC_OUT_OF_MEMORY;
    }
    *preset = (atc_preset){.name = name, .regions = kept, .region_count = region_count};
    for (int32_t i = 0; i < region_count; i++) {
        kept[i] = regions[i].region;
        kept[i].rules = &rules[i];
        rules[i] = regions[i].rules;
        rules[i].index = i;
        note_window(bank, &kept[i]);
        preset->has_release_triggers =
            preset->has_release_triggers || atc_region_follows_release(&kept[i]);
        preset->has_controller_triggers =
            preset->has_controller_triggers || kept[i].trigger == ATC_TRIGGER_CONTROLLER;
    }
    complete_switches(rules, region_count);
    bank->name = name;
    bank->presets = preset;
    bank->preset_count = 1;
    return ATC_OK;
}
