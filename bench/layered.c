#include "layered.h"

#include "measure.h"
#include "packer/packer.h"

#include <stdio.h>

static void *allocate(atc_arena *arena, int32_t count, size_t size) {
    void *memory = atc_arena_allocate(arena, (size_t)count, size);
    require(memory != NULL, "allocating");
    return memory;
}

const char *layered_name(atc_arena *arena, int32_t number) {
    char *name = allocate(arena, 12, 1);
    (void)snprintf(name, 12, "%d", (int)number);
    return name;
}

static void add_layers(atc_arena *arena, atc_music_def *def) {
    static const double cutoffs[] = {0, 2000, 1, 8000};
    atc_layer_def *layers = allocate(arena, LAYERED_LAYERS, sizeof *layers);
    atc_curve_def *curves = allocate(arena, LAYERED_LAYERS, sizeof *curves);
    atc_parameter_def *tone = allocate(arena, 1, sizeof *tone);
    *tone = atc_parameter_def_defaults();
    tone->name = "tone";
    for (int32_t i = 0; i < LAYERED_LAYERS; i++) {
        layers[i] = atc_layer_def_defaults();
        layers[i].id = layered_name(arena, i);
        if (i % 2 == 1) {
            layers[i].filter = ATC_FILTER_LOWPASS;
            atc_curve_def *curve = &curves[def->curve_count++];
            *curve = atc_curve_def_defaults();
            curve->layer = layers[i].id;
            curve->target = ATC_TARGET_CUTOFF;
            curve->parameter = tone->name;
            curve->points = cutoffs;
            curve->point_count = 2;
        }
    }
    def->layers = layers;
    def->layer_count = LAYERED_LAYERS;
    def->curves = curves;
    def->parameters = tone;
    def->parameter_count = 1;
}

atc_music_def layered_music(atc_arena *arena, const char *const *paths, int32_t section_count,
                            const int64_t *entries) {
    atc_music_def def = atc_music_def_defaults();
    def.tempo = 120;
    def.sample_rate = LAYERED_RATE;
    add_layers(arena, &def);
    atc_section_def *sections = allocate(arena, section_count, sizeof *sections);
    atc_marker_def *markers = allocate(arena, section_count, sizeof *markers);
    for (int32_t i = 0; i < section_count; i++) {
        atc_stem_def *stems = allocate(arena, LAYERED_LAYERS, sizeof *stems);
        for (int32_t layer = 0; layer < LAYERED_LAYERS; layer++) {
            stems[layer] = atc_stem_def_defaults();
            stems[layer].layer = def.layers[layer].id;
            stems[layer].path = paths[i * LAYERED_LAYERS + layer];
        }
        markers[i] = atc_marker_def_defaults();
        markers[i].name = "entry";
        markers[i].frame = entries == NULL ? 0 : entries[i];
        sections[i] = atc_section_def_defaults();
        sections[i].id = layered_name(arena, i);
        sections[i].loop = true;
        sections[i].stems = stems;
        sections[i].stem_count = LAYERED_LAYERS;
        sections[i].markers = &markers[i];
        sections[i].marker_count = entries == NULL ? 0 : 1;
    }
    def.sections = sections;
    def.section_count = section_count;
    return def;
}

const char *layered_pack(const atc_music_def *def, const char *name, const atc_host *host) {
    atc_pack_request request = atc_pack_request_defaults();
    request.host = host;
    request.def = def;
    request.pack_path = scratch_path(name);
    require(atc_pack_music(&request, NULL) == ATC_OK, "packing");
    return request.pack_path;
}
