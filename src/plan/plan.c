#include "plan/plan.h"

#include "plan/names.h"

int32_t atc_plan_find_section(const atc_plan *plan, const char *name) {
    return atc_names_find(plan->section_names, 0, name);
}

int32_t atc_plan_find_layer(const atc_plan *plan, const char *name) {
    return atc_names_find(plan->layer_names, 0, name);
}

int32_t atc_plan_find_parameter(const atc_plan *plan, const char *name) {
    return atc_names_find(plan->parameter_names, 0, name);
}

int32_t atc_plan_find_label(const atc_plan_parameter *parameter, const char *label) {
    for (int32_t i = 0; label != NULL && i < parameter->label_count; i++) {
        if (strcmp(parameter->labels[i], label) == 0) {
            return i;
        }
    }
    return -1;
}

int32_t atc_plan_find_marker(const atc_plan_section *section, const char *name) {
    for (int32_t i = 0; name != NULL && i < section->marker_count; i++) {
        if (strcmp(section->markers[i].name, name) == 0) {
            return i;
        }
    }
    return -1;
}
