#include "plan/compiler.h"

static atc_status compile_labels(atc_compiler *compiler, const atc_place *place,
                                 const atc_parameter_def *def, int32_t index) {
    const atc_place *list = ATC_FIELD(place, "labels");
    ATC_TRY(atc_check_list(
        compiler, (atc_list){list, "labels", def->labels, def->label_count, ATC_MAX_ITEMS}));
    if (def->kind == ATC_PARAMETER_LABELED && def->label_count == 0) {
        return ATC_REFUSE(compiler, list, "missing-field", "list its labels, or change its kind",
                          "the labeled parameter \"%s\" has no labels", def->name);
    }
    const char **labels = NULL;
    ATC_NEW(&compiler->music->arena, labels, def->label_count);
    for (int32_t i = 0; i < def->label_count; i++) {
        if (def->labels[i] == NULL || def->labels[i][0] == '\0') {
            return ATC_REFUSE(compiler, ATC_ITEM(list, NULL, i), "missing-field", "give it a value",
                              "a label is missing or empty");
        }
        if (atc_names_find(&compiler->labels, index, def->labels[i]) >= 0) {
            return ATC_REFUSE(compiler, ATC_ITEM(list, NULL, i), "duplicate-id",
                              "rename one of the two", "the label \"%s\" is listed twice",
                              def->labels[i]);
        }
        ATC_TRY(atc_keep_text(compiler, def->labels[i], &labels[i]));
        ATC_TRY(atc_names_add(&compiler->labels, &compiler->scratch, index, labels[i], i));
    }
    compiler->parameters[index].labels = labels;
    compiler->parameters[index].label_count = def->label_count;
    return ATC_OK;
}

static atc_status compile_bounds(atc_compiler *compiler, const atc_place *place,
                                 const atc_parameter_def *def, atc_plan_parameter *parameter) {
    const bool labeled = parameter->kind == ATC_PARAMETER_LABELED;
    const atc_range *range =
        parameter->kind == ATC_PARAMETER_CONTINUOUS ? &atc_range_value : &atc_range_whole_value;
    const double min = labeled ? 0 : def->min;
    const double max = labeled ? def->label_count - 1 : def->max;
    ATC_TRY(atc_check_number(compiler, place, "min", min, range));
    ATC_TRY(atc_check_number(compiler, place, "max", max, range));
    if (max < min) {
        return ATC_REFUSE(compiler, ATC_FIELD(place, "max"), "out-of-range",
                          "raise \"max\" or lower \"min\"", "max is %.15g, below the min of %.15g",
                          max, min);
    }
    // 0 is also what a default that was never given looks like.
    const double initial = def->default_value == 0 ? atc_clamp(0, min, max) : def->default_value;
    const atc_range own = {min, max, range->whole,
                           labeled ? "use one of its labels"
                                   : "use a value from its min to its max"};
    ATC_TRY(atc_check_number(compiler, place, "default", initial, &own));
    parameter->min = (float)min;
    parameter->max = (float)max;
    parameter->initial = (float)initial;
    return ATC_OK;
}

static atc_status compile_speeds(atc_compiler *compiler, const atc_place *place,
                                 const atc_parameter_def *def, atc_plan_parameter *parameter) {
    const double rise = def->rise_speed == ATC_UNSET ? def->seek_speed : def->rise_speed;
    const double fall = def->fall_speed == ATC_UNSET ? def->seek_speed : def->fall_speed;
    ATC_TRY(atc_check_number(compiler, place, "seekSpeed", def->seek_speed, &atc_range_speed));
    ATC_TRY(atc_check_number(compiler, place, "riseSpeed", rise, &atc_range_speed));
    ATC_TRY(atc_check_number(compiler, place, "fallSpeed", fall, &atc_range_speed));
    if (parameter->kind == ATC_PARAMETER_CONTINUOUS) {
        parameter->rise_speed = (float)rise;
        parameter->fall_speed = (float)fall;
    }
    return ATC_OK;
}

atc_status atc_compile_parameters(atc_compiler *compiler) {
    const int32_t count = compiler->def.parameter_count;
    const atc_parameter_def *defs = NULL;
    ATC_READ_LIST(compiler, atc_parameter_def, defs, ATC_FIELD(NULL, "parameters"), "parameters",
                  compiler->def.parameters, count, ATC_MAX_PARAMETERS);
    ATC_NEW(&compiler->music->arena, compiler->parameters, count);
    ATC_TRY(atc_names_reserve(compiler->parameter_names, &compiler->music->arena, (size_t)count));
    for (int32_t i = 0; i < count; i++) {
        const atc_place *place = ATC_ITEM(NULL, "parameters", i);
        const atc_parameter_def *def = &defs[i];
        atc_plan_parameter *parameter = &compiler->parameters[i];
        ATC_TRY(atc_declare(compiler, ATC_FIELD(place, "name"), compiler->parameter_names,
                            def->name, i, &parameter->name));
        ATC_TRY(atc_check_enum(compiler, place, "kind", def->kind, ATC_PARAMETER_LABELED));
        ATC_TRY(compile_labels(compiler, place, def, i));
        parameter->kind = def->label_count > 0 ? ATC_PARAMETER_LABELED : def->kind;
        ATC_TRY(compile_bounds(compiler, place, def, parameter));
        ATC_TRY(compile_speeds(compiler, place, def, parameter));
    }
    compiler->plan->parameters = compiler->parameters;
    compiler->plan->parameter_count = count;
    return ATC_OK;
}
