#include "plan/compiler.h"

static atc_status compile_layer(atc_compiler *compiler, const atc_place *place,
                                const atc_layer_def *def) {
    const int32_t index = compiler->plan->layer_count++;
    atc_plan_layer *layer = &compiler->layers[index];
    ATC_TRY(atc_declare(compiler, ATC_FIELD(place, "id"), compiler->layer_names, def->id, index,
                        &layer->id));
    ATC_TRY(atc_check_enum(compiler, place, "filter", def->filter, ATC_FILTER_HIGHPASS));
    ATC_TRY(atc_check_quantum(compiler, place, def->quantum, def->every));
    ATC_TRY(
        atc_check_number(compiler, place, "fadeBeats", def->fade_beats, &atc_range_short_beats));
    layer->name = layer->id;
    layer->filter = def->filter;
    layer->quantum = def->quantum == ATC_QUANTUM_DEFAULT ? ATC_QUANTUM_IMMEDIATE : def->quantum;
    layer->every = def->every;
    layer->fade_beats = def->fade_beats;
    return ATC_OK;
}

static atc_status adopt_keys(atc_compiler *compiler, const atc_place *parent,
                             const atc_stem_def *stems, int32_t count) {
    for (int32_t i = 0; i < count; i++) {
        atc_layer_def def = atc_layer_def_defaults();
        def.id = atc_stem_key(&stems[i]);
        if (atc_names_find(compiler->layer_names, 0, def.id) < 0) {
            const atc_place *place = ATC_FIELD(parent, def.id);
            ATC_TRY(atc_check_count(&compiler->reporter, place, compiler->plan->layer_count + 1,
                                    ATC_MAX_LAYERS, "layers"));
            ATC_TRY(compile_layer(compiler, place, &def));
        }
    }
    return ATC_OK;
}

static atc_status adopt_section_keys(atc_compiler *compiler, const atc_draft *draft) {
    ATC_TRY(adopt_keys(compiler, ATC_FIELD(&draft->place, "stems"), draft->stems,
                       draft->def->stem_count));
    for (int32_t i = 0; i < draft->def->marker_count; i++) {
        if (draft->markers[i].tail_point) {
            ATC_TRY(adopt_keys(compiler, ATC_FIELD(ATC_ITEM(&draft->place, "markers", i), "tails"),
                               draft->marker_tails[i], draft->markers[i].tail_count));
        }
    }
    return ATC_OK;
}

atc_status atc_compile_layers(atc_compiler *compiler) {
    const int32_t count = compiler->def.layer_count;
    const atc_layer_def *defs = NULL;
    ATC_READ_LIST(compiler, atc_layer_def, defs, ATC_FIELD(NULL, "layers"), "layers",
                  compiler->def.layers, count, ATC_MAX_LAYERS);
    ATC_NEW(&compiler->music->arena, compiler->layers, ATC_MAX_LAYERS);
    compiler->plan->layers = compiler->layers;
    for (int32_t i = 0; i < count; i++) {
        ATC_TRY(compile_layer(compiler, ATC_ITEM(NULL, "layers", i), &defs[i]));
    }
    for (int32_t i = 0; i < count; i++) {
        atc_plan_layer *layer = &compiler->layers[i];
        ATC_TRY(atc_declare_name(compiler, compiler->layer_names, defs[i].name, layer->id, i,
                                 &layer->name));
    }
    for (int32_t i = 0; count == 0 && i < compiler->plan->section_count; i++) {
        if (compiler->drafts[i].def->kind != ATC_KIND_STINGER) {
            ATC_TRY(adopt_section_keys(compiler, &compiler->drafts[i]));
        }
    }
    return ATC_OK;
}
