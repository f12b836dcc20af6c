// The music's parts by value, for indexes that the music itself gave. A bad one gives zeroes.
#ifndef ATC_CLI_MUSIC_FACTS_H
#define ATC_CLI_MUSIC_FACTS_H

#include "attacca/music.h"

static inline atc_music_info atc_info_of(const atc_music *music) {
    atc_music_info info = {.uid = ""};
    (void)atc_music_get_info(music, &info);
    return info;
}

static inline atc_section_info atc_section_at(const atc_music *music, int32_t index) {
    atc_section_info section = {.id = "", .name = ""};
    (void)atc_music_get_section(music, index, &section);
    return section;
}

static inline atc_layer_info atc_layer_at(const atc_music *music, int32_t index) {
    atc_layer_info layer = {.id = "", .name = ""};
    (void)atc_music_get_layer(music, index, &layer);
    return layer;
}

static inline atc_parameter_info atc_parameter_at(const atc_music *music, int32_t index) {
    atc_parameter_info parameter = {.name = ""};
    (void)atc_music_get_parameter(music, index, &parameter);
    return parameter;
}

static inline atc_marker_info atc_marker_at(const atc_music *music, int32_t section,
                                            int32_t index) {
    atc_marker_info marker = {.name = ""};
    (void)atc_music_get_marker(music, section, index, &marker);
    return marker;
}

static inline bool atc_loops_for_ever(const atc_section_info *section) {
    return section->loop && section->loop_count == 0;
}

static inline bool atc_has_layer(const atc_section_info *section, int32_t layer) {
    return ((section->layer_mask >> (uint32_t)layer) & 1U) != 0;
}

// The label that a value stands for, or null.
static inline const char *atc_label_of(const atc_parameter_info *parameter, float value) {
    const bool labeled = value >= 0 && value < (float)parameter->label_count;
    return labeled && value == (float)(int32_t)value ? parameter->labels[(int32_t)value] : NULL;
}

#endif
