// Parameter values, their seeks, and the conditions and curves that read them.
#ifndef ATC_DIRECTOR_PARAMETERS_H
#define ATC_DIRECTOR_PARAMETERS_H

#include "plan/plan.h"

// However many curves of a layer multiply: +72 dB.
#define ATC_MAX_CURVE_GAIN 4096

typedef struct atc_parameter {
    double value;
    float target;
    int64_t moved_at; // a seek has been accounted for up to this frame
} atc_parameter;

typedef struct atc_parameters {
    atc_parameter *all;
    bool seeking;
    uint32_t changes; // counts them
    // What has yet to react to a change.
    bool rules_stale;
    uint32_t stale_volumes, stale_cutoffs; // a bit for each layer
} atc_parameters;

atc_status atc_parameters_init(atc_parameters *parameters, atc_arena *arena, const atc_plan *plan);

// A finite value brought into range, and rounded unless the parameter is continuous.
float atc_parameter_conform(const atc_plan_parameter *parameter, float value);

// The parameter of the same name in another plan, or -1. `value` is made to fit it, by its label
// if it has one.
int32_t atc_parameter_counterpart(const atc_plan *from, int32_t index, const atc_plan *to,
                                  float *value);

void atc_parameters_set(atc_parameters *parameters, const atc_plan *plan, int32_t index,
                        float value, bool jump, int64_t now);
void atc_parameters_seek(atc_parameters *parameters, const atc_plan *plan, int64_t now);

bool atc_comparison_holds(const atc_parameters *parameters, const atc_plan_comparison *comparison);
bool atc_condition_holds(const atc_parameters *parameters, const atc_plan_rule *rule);

// What a layer's curves ask for: a linear gain, and the natural logarithm of a cutoff.
float atc_curve_gain(const atc_parameters *parameters, const atc_plan_layer *layer);
float atc_curve_cutoff(const atc_parameters *parameters, const atc_plan_layer *layer);

#endif
