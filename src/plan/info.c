// What a game may ask about its music.
#include "plan/music.h"

#include "base/sized.h"

#include <math.h>

int32_t atc_music_find_section(const atc_music *music, const char *name) {
    return music == NULL ? -1 : atc_plan_find_section(&music->plan, name);
}

int32_t atc_music_find_layer(const atc_music *music, const char *name) {
    return music == NULL ? -1 : atc_plan_find_layer(&music->plan, name);
}

int32_t atc_music_find_parameter(const atc_music *music, const char *name) {
    return music == NULL ? -1 : atc_plan_find_parameter(&music->plan, name);
}

static bool among(int32_t index, int32_t count) {
    return index >= 0 && index < count;
}

static const atc_plan_section *section_at(const atc_music *music, int32_t index) {
    const bool exists = music != NULL && among(index, music->plan.section_count);
    return exists ? &music->plan.sections[index] : NULL;
}

static atc_status hand_over(void *theirs, size_t their_size, const void *ours, size_t our_size) {
    if (theirs == NULL) {
        return ATC_INVALID_ARGUMENT;
    }
    atc_sized_write(theirs, their_size, ours, our_size);
    return ATC_OK;
}

int32_t atc_music_then(const atc_music *music, int32_t section, int32_t index) {
    const atc_plan_section *from = section_at(music, section);
    return from != NULL && among(index, from->then_choice.count) ? from->then[index] : -1;
}

atc_status atc_music_info_sized(const atc_music *music, atc_music_info *info, size_t size) {
    if (music == NULL) {
        return ATC_INVALID_ARGUMENT;
    }
    const atc_plan *plan = &music->plan;
    const atc_music_info ours = {
        .uid = plan->uid,
        .sample_rate = plan->sample_rate,
        .start_section = plan->start,
        .section_count = plan->section_count,
        .layer_count = plan->layer_count,
        .parameter_count = plan->parameter_count,
        .rule_count = plan->rule_count,
        .file_count = music->file_count,
        .missing_files = music->missing_files,
        .warning_count = music->warning_count,
        .preloaded_bytes = music->preloaded_bytes,
        .table_bytes = music->table_bytes,
        .index_bytes = music->index_bytes,
    };
    return hand_over(info, size, &ours, sizeof ours);
}

static uint32_t sounding_layers(const atc_plan_section *section) {
    uint32_t mask = 0;
    for (int32_t i = 0; i < section->stem_count; i++) {
        const atc_plan_stem *stem = &section->stems[i];
        for (int32_t j = 0; stem->layer >= 0 && j < stem->choice.count; j++) {
            if (stem->takes[j].body >= 0 || stem->takes[j].tail >= 0) {
                mask |= 1U << stem->layer;
            }
        }
    }
    return mask;
}

static double length_in_bars(const atc_plan_section *section) {
    const double beat = floor(section->length_beats);
    const atc_grid_place end = atc_grid_place_of_beat(section->grid, (int64_t)beat);
    return (double)end.bar + (end.beat + (section->length_beats - beat)) / end.numerator;
}

atc_status atc_music_section_sized(const atc_music *music, int32_t index, atc_section_info *info,
                                   size_t size) {
    const atc_plan_section *section = section_at(music, index);
    if (section == NULL) {
        return ATC_INVALID_ARGUMENT;
    }
    const atc_grid_place start = atc_grid_place_of_beat(section->grid, 0);
    const atc_section_info ours = {
        .id = section->id,
        .name = section->name,
        .kind = section->kind,
        .loop = section->passes == 0,
        .loop_count = section->passes > 1 ? section->passes : 0,
        .then_count = section->then_choice.count,
        .marker_count = section->marker_count,
        .layer_mask = sounding_layers(section),
        .tempo = atc_grid_tempo_at(section->grid, 0),
        .numerator = start.numerator,
        .denominator = start.denominator,
        .bars = length_in_bars(section),
        .length_frames = section->length,
        .pickup_frames = section->pickup,
        .tail_frames = section->tail,
    };
    return hand_over(info, size, &ours, sizeof ours);
}

atc_status atc_music_layer_sized(const atc_music *music, int32_t index, atc_layer_info *info,
                                 size_t size) {
    if (music == NULL || !among(index, music->plan.layer_count)) {
        return ATC_INVALID_ARGUMENT;
    }
    const atc_plan_layer *layer = &music->plan.layers[index];
    const atc_layer_info ours = {.id = layer->id, .name = layer->name, .filter = layer->filter};
    return hand_over(info, size, &ours, sizeof ours);
}

atc_status atc_music_parameter_sized(const atc_music *music, int32_t index,
                                     atc_parameter_info *info, size_t size) {
    if (music == NULL || !among(index, music->plan.parameter_count)) {
        return ATC_INVALID_ARGUMENT;
    }
    const atc_plan_parameter *parameter = &music->plan.parameters[index];
    const atc_parameter_info ours = {
        .name = parameter->name,
        .kind = parameter->kind,
        .min = parameter->min,
        .max = parameter->max,
        .default_value = parameter->initial,
        .rise_speed = parameter->rise_speed,
        .fall_speed = parameter->fall_speed,
        .label_count = parameter->label_count,
        .labels = parameter->labels,
    };
    return hand_over(info, size, &ours, sizeof ours);
}

atc_status atc_music_marker_sized(const atc_music *music, int32_t section, int32_t index,
                                  atc_marker_info *info, size_t size) {
    const atc_plan_section *owner = section_at(music, section);
    if (owner == NULL || !among(index, owner->marker_count)) {
        return ATC_INVALID_ARGUMENT;
    }
    const atc_plan_marker *marker = &owner->markers[index];
    const atc_marker_info ours = {.name = marker->name,
                                  .frame = marker->frame,
                                  .exit = marker->exit,
                                  .tail_point = marker->tail_point};
    return hand_over(info, size, &ours, sizeof ours);
}
