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

static bool is_listed(const int32_t *rising, int32_t count, int32_t section) {
    int32_t low = 0;
    int32_t high = count;
    while (low < high) {
        const int32_t middle = low + (high - low) / 2;
        if (rising[middle] < section) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low < count && rising[low] == section;
}

bool atc_rule_leaves(const atc_plan_rule *rule, int32_t section) {
    return rule->from_any ? !is_listed(rule->except, rule->except_count, section)
                          : is_listed(rule->from, rule->from_count, section);
}
