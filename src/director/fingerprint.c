#include "director/exact.h"

#include "base/random.h"

static void add(uint64_t *hash, int64_t value) {
    *hash = atc_hash_combine(*hash, (uint64_t)value);
}

static void add_number(uint64_t *hash, double value) {
    uint64_t bits = 0;
    memcpy(&bits, &value, sizeof bits);
    *hash = atc_hash_combine(*hash, bits);
}

static void add_text(uint64_t *hash, const char *text) {
    *hash = atc_hash_combine(*hash, atc_hash_text(text));
}

static void add_section(uint64_t *hash, const atc_plan_section *section) {
    add_text(hash, section->id);
    add(hash, section->kind);
    add(hash, section->length);
    add(hash, section->pickup);
    add(hash, section->tail);
    add(hash, section->beat_count);
    add(hash, atc_grid_frame_of_beat(section->grid, section->length_beats / 2));
    add(hash, atc_grid_beat_of_bar(section->grid, 1));
    add(hash, section->passes);
    add(hash, section->then_choice.count);
    for (int32_t i = 0; i < section->then_choice.count; i++) {
        add(hash, section->then[i]);
    }
    add(hash, section->stem_count);
    for (int32_t i = 0; i < section->stem_count; i++) {
        add(hash, section->stems[i].layer);
        add(hash, section->stems[i].choice.count);
    }
    add(hash, section->marker_count);
    for (int32_t i = 0; i < section->marker_count; i++) {
        add(hash, section->markers[i].frame);
        add(hash, section->markers[i].tail_point ? section->markers[i].tail_frames : -1);
    }
}

static void add_layer(uint64_t *hash, const atc_plan_layer *layer) {
    add_text(hash, layer->id);
    add(hash, layer->filter);
    for (int32_t i = 0; i < layer->curve_count; i++) {
        const atc_plan_curve *curve = &layer->curves[i];
        add(hash, curve->parameter);
        add(hash, curve->target);
        add(hash, curve->shape);
        for (int32_t p = 0; p < curve->point_count; p++) {
            add_number(hash, curve->points[p].x);
            add_number(hash, curve->points[p].y);
        }
    }
}

static void add_parameter(uint64_t *hash, const atc_plan_parameter *parameter) {
    add_text(hash, parameter->name);
    add(hash, parameter->kind);
    add_number(hash, parameter->min);
    add_number(hash, parameter->max);
    for (int32_t i = 0; i < parameter->label_count; i++) {
        add_text(hash, parameter->labels[i]);
    }
}

uint64_t atc_plan_fingerprint(const atc_plan *plan) {
    uint64_t hash = 0;
    add(&hash, plan->sample_rate);
    for (int32_t i = 0; i < plan->section_count; i++) {
        add_section(&hash, &plan->sections[i]);
    }
    for (int32_t i = 0; i < plan->layer_count; i++) {
        add_layer(&hash, &plan->layers[i]);
    }
    for (int32_t i = 0; i < plan->parameter_count; i++) {
        add_parameter(&hash, &plan->parameters[i]);
    }
    for (int32_t i = 0; i < plan->rule_count; i++) {
        add(&hash, plan->rules[i].to);
        add(&hash, plan->rules[i].move.segment);
        add(&hash, plan->rules[i].move.stinger);
    }
    return hash;
}
