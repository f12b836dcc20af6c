#include "check/mixes.h"

#include "director/parameters.h"

#include <math.h>

enum {
    MOST_POINTS = 32, // tried of one curve
};

static void evaluate(const atc_plan *plan, atc_mix *mix) {
    atc_parameter all[ATC_MAX_PARAMETERS];
    for (int32_t i = 0; i < plan->parameter_count; i++) {
        all[i].value = mix->values[i];
    }
    const atc_parameters parameters = {.all = all};
    for (int32_t i = 0; i < plan->layer_count; i++) {
        mix->gains[i] = atc_curve_gain(&parameters, &plan->layers[i]);
        mix->cutoffs[i] = atc_curve_cutoff(&parameters, &plan->layers[i]);
    }
}

// Gain counts most, and an open filter breaks a tie. `favourite` outweighs all the other layers.
static double fullness(const atc_plan *plan, const atc_mix *mix, int32_t favourite) {
    double sum = 0;
    for (int32_t i = 0; i < plan->layer_count; i++) {
        const double open = plan->layers[i].filter == ATC_FILTER_HIGHPASS ? -1 : 1;
        sum +=
            (i == favourite ? 1000.0 : 1.0) * mix->gains[i] * (1 + 0.01 * open * mix->cutoffs[i]);
    }
    return sum;
}

// Moves a curve's parameter to each of its points, and keeps the move if the mix gets fuller.
static void climb_curve(const atc_plan *plan, const atc_plan_curve *curve, int32_t favourite,
                        atc_mix *best) {
    atc_mix tried = *best;
    const int32_t count = atc_min32(curve->point_count, MOST_POINTS);
    for (int32_t i = 0; i < count; i++) {
        const int32_t point = (curve->point_count - 1) * i / atc_max32(count - 1, 1);
        tried.values[curve->parameter] = atc_parameter_conform(&plan->parameters[curve->parameter],
                                                               (float)curve->points[point].x);
        evaluate(plan, &tried);
        if (fullness(plan, &tried, favourite) > fullness(plan, best, favourite)) {
            *best = tried;
        }
    }
}

// Each of a layer's curves at its top: a start from which no curve hides what another does.
static void open_layer(const atc_plan *plan, int32_t index, atc_mix *mix) {
    const atc_plan_layer *layer = &plan->layers[index];
    for (int32_t i = 0; i < layer->curve_count; i++) {
        const atc_plan_curve *curve = &layer->curves[i];
        const atc_plan_point *top = curve->points;
        for (int32_t k = 1; k < curve->point_count; k++) {
            top = curve->points[k].y > top->y ? &curve->points[k] : top;
        }
        if (curve->target == ATC_TARGET_VOLUME) {
            mix->values[curve->parameter] =
                atc_parameter_conform(&plan->parameters[curve->parameter], (float)top->x);
        }
    }
    evaluate(plan, mix);
}

static void climb(const atc_plan *plan, int32_t favourite, atc_mix *mix) {
    for (int32_t i = 0; i < plan->layer_count; i++) {
        const atc_plan_layer *layer = &plan->layers[i];
        for (int32_t k = 0; k < atc_min32(layer->curve_count, MOST_POINTS); k++) {
            climb_curve(plan, &layer->curves[k], favourite, mix);
        }
    }
}

bool atc_mixes_alike(const atc_mix *a, const atc_mix *b) {
    for (int32_t i = 0; i < ATC_MAX_LAYERS; i++) {
        if (fabsf(a->gains[i] - b->gains[i]) > 1e-3F ||
            (a->gains[i] > 0 && fabsf(a->cutoffs[i] - b->cutoffs[i]) > 1e-3F)) {
            return false;
        }
    }
    return true;
}

static void add_if_new(atc_mixes *mixes, const atc_mix *mix) {
    for (int32_t i = 0; i < mixes->count; i++) {
        if (atc_mixes_alike(&mixes->items[i], mix)) {
            return;
        }
    }
    mixes->items[mixes->count++] = *mix;
}

void atc_find_mixes(const atc_plan *plan, atc_mixes *mixes) {
    atc_mix fullest = {0};
    for (int32_t i = 0; i < plan->parameter_count; i++) {
        fullest.values[i] = plan->parameters[i].initial;
    }
    evaluate(plan, &fullest);
    for (int32_t i = 0; i < plan->layer_count; i++) {
        open_layer(plan, i, &fullest);
    }
    climb(plan, -1, &fullest);
    mixes->count = 0;
    add_if_new(mixes, &fullest);
    for (int32_t i = 0; i < plan->layer_count; i++) {
        atc_mix favouring = fullest;
        open_layer(plan, i, &favouring);
        climb(plan, i, &favouring);
        if (favouring.gains[i] > 1.05F * fullest.gains[i]) {
            add_if_new(mixes, &favouring);
        }
    }
}

void atc_confine_mixes(const atc_plan *plan, const atc_mixes *mixes, const atc_value_range *ranges,
                       atc_mixes *confined) {
    confined->count = 0;
    for (int32_t i = 0; i < mixes->count; i++) {
        atc_mix mix = mixes->items[i];
        for (int32_t k = 0; k < plan->parameter_count; k++) {
            mix.values[k] = fminf(fmaxf(mix.values[k], ranges[k].low), ranges[k].high);
        }
        evaluate(plan, &mix);
        add_if_new(confined, &mix);
    }
}
