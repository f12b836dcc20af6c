#include "director/parameters.h"

#include "base/maths.h"
#include "base/util.h"

#include <math.h>

atc_status atc_parameters_init(atc_parameters *parameters, atc_arena *arena, const atc_plan *plan) {
    *parameters = (atc_parameters){
        .all = atc_arena_allocate(arena, (size_t)plan->parameter_count, sizeof(atc_parameter)),
    };
    if (parameters->all == NULL) {
        return ATC_OUT_OF_MEMORY;
    }
    for (int32_t i = 0; i < plan->parameter_count; i++) {
        const float initial = plan->parameters[i].initial;
        parameters->all[i] = (atc_parameter){.value = initial, .target = initial};
    }
    return ATC_OK;
}

float atc_parameter_conform(const atc_plan_parameter *parameter, float value) {
    const double wanted =
        parameter->kind == ATC_PARAMETER_CONTINUOUS ? value : floor((double)value + 0.5);
    return (float)atc_clamp(wanted, parameter->min, parameter->max);
}

int32_t atc_parameter_counterpart(const atc_plan *from, int32_t index, const atc_plan *to,
                                  float *value) {
    const atc_plan_parameter *old = &from->parameters[index];
    const int32_t found = atc_plan_find_parameter(to, old->name);
    if (found >= 0) {
        const atc_plan_parameter *counterpart = &to->parameters[found];
        const int32_t label = old->label_count > 0
                                  ? atc_plan_find_label(counterpart, old->labels[(int32_t)*value])
                                  : -1;
        *value = label >= 0 ? (float)label : atc_parameter_conform(counterpart, *value);
    }
    return found;
}

static void move_to(atc_parameters *parameters, const atc_plan *plan, int32_t index, double value) {
    const atc_plan_parameter *definition = &plan->parameters[index];
    if (parameters->all[index].value != value) {
        parameters->all[index].value = value;
        parameters->changes++;
        parameters->rules_stale = parameters->rules_stale || definition->in_rules;
        parameters->stale_volumes |= definition->volume_layers;
        parameters->stale_cutoffs |= definition->cutoff_layers;
    }
}

static double speed_of(const atc_plan_parameter *definition, const atc_parameter *parameter) {
    return parameter->target > parameter->value ? definition->rise_speed : definition->fall_speed;
}

void atc_parameters_set(atc_parameters *parameters, const atc_plan *plan, int32_t index,
                        float value, bool jump, int64_t now) {
    const atc_plan_parameter *definition = &plan->parameters[index];
    atc_parameter *parameter = &parameters->all[index];
    // A seek under way keeps its time, so that setting a value every frame does not slow it.
    if (parameter->value == parameter->target) {
        parameter->moved_at = now;
    }
    parameter->target = atc_parameter_conform(definition, value);
    if (jump || speed_of(definition, parameter) == 0) {
        move_to(parameters, plan, index, parameter->target);
    }
    parameters->seeking = parameters->seeking || parameter->value != parameter->target;
}

void atc_parameters_seek(atc_parameters *parameters, const atc_plan *plan, int64_t now) {
    parameters->seeking = false;
    for (int32_t i = 0; i < plan->parameter_count; i++) {
        atc_parameter *parameter = &parameters->all[i];
        const double distance = parameter->target - parameter->value;
        if (distance == 0) {
            continue;
        }
        const double speed = speed_of(&plan->parameters[i], parameter);
        const double stride = speed * (double)(now - parameter->moved_at) / plan->sample_rate;
        const bool arrives = speed == 0 || stride >= fabs(distance);
        move_to(parameters, plan, i,
                arrives ? parameter->target : parameter->value + copysign(stride, distance));
        parameter->moved_at = now;
        parameters->seeking = parameters->seeking || !arrives;
    }
}

bool atc_comparison_holds(const atc_parameters *parameters, const atc_plan_comparison *comparison) {
    // As a float, so that a game's 0.3F equals a manifest's 0.3.
    const float value = (float)parameters->all[comparison->parameter].value;
    switch (comparison->op) {
    case ATC_EQUAL:
        return value == comparison->value;
    case ATC_NOT_EQUAL:
        return value != comparison->value;
    case ATC_LESS:
        return value < comparison->value;
    case ATC_LESS_OR_EQUAL:
        return value <= comparison->value;
    case ATC_GREATER:
        return value > comparison->value;
    case ATC_GREATER_OR_EQUAL:
        return value >= comparison->value;
    }
    return false;
}

bool atc_condition_holds(const atc_parameters *parameters, const atc_plan_rule *rule) {
    for (int32_t i = 0; i < rule->all_count; i++) {
        if (!atc_comparison_holds(parameters, &rule->all[i])) {
            return false;
        }
    }
    for (int32_t i = 0; i < rule->any_count; i++) {
        if (atc_comparison_holds(parameters, &rule->any[i])) {
            return true;
        }
    }
    return rule->any_count == 0;
}

static double evaluate(const atc_parameters *parameters, const atc_plan_curve *curve) {
    const double x = parameters->all[curve->parameter].value;
    // Points are found as floats, so that a game's 0.3F lands on a point at 0.3.
    int32_t low = 0;
    int32_t high = curve->point_count - 1;
    while (low < high) {
        const int32_t middle = low + (high - low + 1) / 2;
        if ((float)curve->points[middle].x <= (float)x) {
            low = middle;
        } else {
            high = middle - 1;
        }
    }
    const atc_plan_point *from = &curve->points[low];
    if (curve->stepped || low == curve->point_count - 1 || (float)x <= (float)from->x) {
        return from->y;
    }
    const atc_plan_point *to = from + 1;
    const double along = (x - from->x) / (to->x - from->x);
    const double eased = curve->shape == ATC_SHAPE_SMOOTH ? (1 - atc_cospi(along)) / 2 : along;
    return from->y + (to->y - from->y) * eased;
}

float atc_curve_gain(const atc_parameters *parameters, const atc_plan_layer *layer) {
    // Far below hearing, and far above where products become subnormal.
    static const double quietest = 1e-12;
    double gain = 1;
    for (int32_t i = 0; i < layer->curve_count; i++) {
        if (layer->curves[i].target == ATC_TARGET_VOLUME) {
            gain *= atc_gain_from_db(evaluate(parameters, &layer->curves[i]));
        }
    }
    return gain < quietest ? 0.0F : (float)atc_clamp(gain, 0, ATC_MAX_CURVE_GAIN);
}

float atc_curve_cutoff(const atc_parameters *parameters, const atc_plan_layer *layer) {
    double cutoff = 0;
    bool found = false;
    for (int32_t i = 0; i < layer->curve_count; i++) {
        if (layer->curves[i].target == ATC_TARGET_CUTOFF) {
            const double value = evaluate(parameters, &layer->curves[i]);
            const bool closer =
                layer->filter == ATC_FILTER_HIGHPASS ? value > cutoff : value < cutoff;
            cutoff = !found || closer ? value : cutoff;
            found = true;
        }
    }
    return (float)cutoff;
}
