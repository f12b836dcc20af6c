// What the game has asked for, as a project of its own.
#include "arrangement/arrangement.h"

// Those that were members keep their order, and the others follow.
static int32_t list_members(const atc_project *project, const atc_project_section *section,
                            uint32_t layers, const char **names) {
    int32_t count = 0;
    for (int32_t i = 0; i < section->layer_count + project->def.layer_count; i++) {
        const int32_t layer = i < section->layer_count
                                  ? atc_project_find_layer(project, section->layers[i])
                                  : i - section->layer_count;
        if (atc_has_layer(layers, layer)) {
            layers &= ~(1U << layer);
            names[count++] = project->def.layers[layer].name;
        }
    }
    return count;
}

atc_status atc_arrangement_capture(atc_arrangement *arrangement, atc_project **project) {
    if (arrangement == NULL) {
        if (project != NULL) {
            *project = NULL;
        }
        return ATC_INVALID_ARGUMENT;
    }
    const atc_project *source = arrangement->project;
    const atc_wishes *wishes = &arrangement->wishes;
    atc_project_def def = source->def;
    atc_project_layer layers[ATC_PROJECT_MAX_LAYERS];
    atc_project_section sections[ATC_PROJECT_MAX_SECTIONS];
    const char *names[ATC_PROJECT_MAX_SECTIONS][ATC_PROJECT_MAX_LAYERS];
    for (int32_t i = 0; i < def.layer_count; i++) {
        layers[i] = def.layers[i];
        layers[i].gain = wishes->gains[i];
    }
    for (int32_t i = 0; i < def.section_count; i++) {
        const bool chosen = i == wishes->section;
        sections[i] = def.sections[i];
        sections[i].layers = names[i];
        sections[i].layer_count = list_members(
            source, &def.sections[i], chosen ? wishes->layers : wishes->members[i], names[i]);
        def.initial_section = chosen ? sections[i].name : def.initial_section;
    }
    def.layers = layers;
    def.sections = sections;
    def.tempo_map = wishes->tempo_map;
    def.tempo_point_count = wishes->tempo_point_count;
    return atc_project_create(&def, &source->host, project);
}
