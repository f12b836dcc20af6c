// The built-in effects and their parameters: one table each, for loading, validation, the manual
// and an editor's controls. Songs store the ids, so those never change.
#ifndef ATC_EFFECTS_CATALOG_H
#define ATC_EFFECTS_CATALOG_H

#include <stdbool.h>
#include <stdint.h>

#define ATC_EFFECT_TYPE_COUNT 15
#define ATC_EFFECT_MAX_PARAMETERS 32

typedef enum atc_effect_control {
    ATC_EFFECT_NUMBER,
    ATC_EFFECT_TOGGLE, // 0 or 1
    ATC_EFFECT_CHOICE  // an index, from 0 to `maximum`
} atc_effect_control;

typedef struct atc_effect_parameter {
    const char *id, *label;
    const char *unit; // may be empty
    double minimum, maximum, default_value;
    atc_effect_control control;
    bool logarithmic; // how a knob should travel
    const char *const *choices;
} atc_effect_parameter;

typedef struct atc_effect_type {
    const char *id, *name;
    const atc_effect_parameter *parameters;
    int32_t parameter_count;
} atc_effect_type;

extern const atc_effect_type atc_effect_types[ATC_EFFECT_TYPE_COUNT];

// Null, and -1, for an unknown id.
const atc_effect_type *atc_effect_type_find(const char *id);
int32_t atc_effect_parameter_find(const atc_effect_type *type, const char *id);

// The value that is used: within the range, whole for a toggle or a choice, the default for NaN.
double atc_effect_parameter_clamp(const atc_effect_parameter *parameter, double value);

#endif
