#include "plan/compiler.h"

#include "base/maths.h"

enum {
    LOUDEST_DB = 24,
    LOWEST_CUTOFF = 20,
    HIGHEST_CUTOFF = 20000,
};

static atc_status compile_points(atc_compiler *compiler, const atc_place *place,
                                 const atc_curve_def *def, atc_plan_curve *curve) {
    const int32_t count = def->point_count;
    ATC_TRY(atc_check_list(compiler, (atc_list){ATC_FIELD(place, "points"), "points", def->points,
                                                count, ATC_MAX_ITEMS}));
    atc_ranked *order = NULL;
    atc_plan_point *points = NULL;
    ATC_NEW(&compiler->scratch, order, count);
    ATC_NEW(&compiler->music->arena, points, count);
    for (int32_t i = 0; i < 2 * count; i++) {
        ATC_TRY(atc_check_range(&compiler->reporter,
                                ATC_ITEM(ATC_ITEM(place, "points", i / 2), NULL, i % 2),
                                def->points[i], &atc_range_value));
    }
    for (int32_t i = 0; i < count; i++) {
        // Parameters are floats, and one set to 0.4 must be exactly on the point at 0.4.
        order[i] = (atc_ranked){(float)def->points[2 * i], i};
    }
    atc_sort_ranked(order, count);
    for (int32_t i = 0; i < count; i++) {
        const double y = def->points[2 * order[i].index + 1];
        points[i].x = order[i].key;
        points[i].y = def->target == ATC_TARGET_VOLUME
                          ? atc_clamp(y, ATC_SILENCE_DB, LOUDEST_DB)
                          : atc_log(atc_clamp(y, LOWEST_CUTOFF, HIGHEST_CUTOFF));
    }
    curve->points = points;
    curve->point_count = count;
    return ATC_OK;
}

// Gives the curve's layer, or -1 when it is left out.
static atc_status compile_curve(atc_compiler *compiler, const atc_place *place,
                                const atc_curve_def *def, atc_plan_curve *curve, int32_t *layer) {
    static const char otherwise[] = "the curve is left out";
    ATC_TRY(atc_check_enum(compiler, place, "target", def->target, ATC_TARGET_CUTOFF));
    ATC_TRY(atc_check_enum(compiler, place, "shape", def->shape, ATC_SHAPE_SMOOTH));
    ATC_TRY(compile_points(compiler, place, def, curve));
    ATC_TRY(atc_resolve(compiler, ATC_NOUN_LAYER,
                        (atc_reference){ATC_FIELD(place, "layer"), def->layer, otherwise, 0},
                        layer));
    ATC_TRY(
        atc_resolve(compiler, ATC_NOUN_PARAMETER,
                    (atc_reference){ATC_FIELD(place, "parameter"), def->parameter, otherwise, 0},
                    &curve->parameter));
    if (*layer < 0 || curve->parameter < 0) {
        *layer = -1;
    } else if (curve->point_count == 0) {
        ATC_WARN(compiler, ATC_FIELD(place, "points"), "empty-curve",
                 "add points, such as [[0, -80], [1, 0]]", "there are no points, so %s", otherwise);
        *layer = -1;
    } else if (def->target == ATC_TARGET_CUTOFF &&
               compiler->layers[*layer].filter == ATC_FILTER_NONE) {
        if (!compiler->music->partial) {
            ATC_WARN(compiler, ATC_FIELD(place, "target"), "no-filter",
                     "give the layer a \"filter\" of \"lowpass\" or \"highpass\"",
                     "layer \"%s\" has no filter for a cutoff to move, so %s", def->layer,
                     otherwise);
        }
        *layer = -1;
    } else {
        curve->target = def->target;
        curve->shape = def->shape;
        curve->stepped = compiler->parameters[curve->parameter].kind != ATC_PARAMETER_CONTINUOUS;
    }
    return ATC_OK;
}

static void attach_curves(atc_compiler *compiler, int32_t index) {
    atc_plan_layer *layer = &compiler->layers[index];
    bool filtered = false;
    for (int32_t i = 0; i < layer->curve_count; i++) {
        atc_plan_parameter *parameter = &compiler->parameters[layer->curves[i].parameter];
        if (layer->curves[i].target == ATC_TARGET_CUTOFF) {
            parameter->cutoff_layers |= 1U << index;
            filtered = true;
        } else {
            parameter->volume_layers |= 1U << index;
        }
    }
    if (!filtered) {
        layer->filter = ATC_FILTER_NONE;
    }
}

atc_status atc_compile_curves(atc_compiler *compiler) {
    const int32_t count = compiler->def.curve_count;
    const atc_curve_def *defs = NULL;
    ATC_READ_LIST(compiler, atc_curve_def, defs, ATC_FIELD(NULL, "curves"), "curves",
                  compiler->def.curves, count, ATC_MAX_ITEMS);
    atc_plan_curve *loose = NULL;
    atc_plan_curve *grouped = NULL;
    int32_t *layer_of = NULL;
    ATC_NEW(&compiler->scratch, loose, count);
    ATC_NEW(&compiler->scratch, layer_of, count);
    ATC_NEW(&compiler->music->arena, grouped, count);
    for (int32_t i = 0; i < count; i++) {
        ATC_TRY(compile_curve(compiler, ATC_ITEM(NULL, "curves", i), &defs[i], &loose[i],
                              &layer_of[i]));
    }
    for (int32_t index = 0; index < compiler->plan->layer_count; index++) {
        atc_plan_layer *layer = &compiler->layers[index];
        layer->curves = grouped;
        for (int32_t i = 0; i < count; i++) {
            if (layer_of[i] == index) {
                *grouped++ = loose[i];
                layer->curve_count++;
            }
        }
        attach_curves(compiler, index);
    }
    return ATC_OK;
}
