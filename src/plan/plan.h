// A definition, checked and compiled: flat arrays that refer to each other by index, with -1 for
// none. Times are frames at the plan's rate from a section's downbeat. It knows no samples.
#ifndef ATC_PLAN_PLAN_H
#define ATC_PLAN_PLAN_H

#include "attacca/definition.h"
#include "time/grid.h"

// A rule's destination when it is ATC_PREVIOUS.
#define ATC_TO_PREVIOUS (-2)

// No section, stem, pickup or fade is longer, which keeps frame arithmetic far from overflow.
#define ATC_MAX_SECONDS 86400
#define ATC_MAX_FADE_BEATS 1024

typedef struct atc_plan_parameter {
    const char *name;
    atc_parameter_kind kind;
    float min, max, initial;
    float rise_speed, fall_speed; // units per second; 0 jumps, as all but continuous ones do
    const char *const *labels;
    int32_t label_count;
    uint32_t volume_layers, cutoff_layers; // bit n: a curve of layer n reads it
    bool in_rules;                         // a rule's condition reads it
} atc_plan_parameter;

typedef struct atc_plan_point {
    double x;
    double y; // decibels, or the natural logarithm of hertz
} atc_plan_point;

typedef struct atc_plan_curve {
    int32_t parameter;
    atc_curve_target target;
    atc_curve_shape shape;
    bool stepped;                 // over a discrete or labeled parameter
    const atc_plan_point *points; // at least one, in order of x
    int32_t point_count;
} atc_plan_curve;

typedef struct atc_plan_layer {
    const char *id, *name;
    atc_filter filter;   // none unless it also has a cutoff curve
    atc_quantum quantum; // never ATC_QUANTUM_DEFAULT, here and below
    int32_t every;
    double fade_beats;
    const atc_plan_curve *curves;
    int32_t curve_count;
} atc_plan_layer;

// Section frame p is frame `entry + p` of the body. From the section's end on it is frame
// `p - length` of the tail, if `has_tail`.
typedef struct atc_plan_take {
    int32_t body, tail; // sources; -1 is silence
    bool has_tail;
    int64_t entry;
} atc_plan_take;

// A pick among `count` things. With more than one, `state` indexes the director's memory of it.
typedef struct atc_plan_choice {
    int32_t count;
    atc_order order;
    const float *weights; // above 0
    int32_t state;
    uint64_t salt; // a hash of the ids that it belongs to, so edits elsewhere change no pick
} atc_plan_choice;

typedef struct atc_plan_stem {
    int32_t layer; // -1 in a stinger
    const atc_plan_take *takes;
    atc_plan_choice choice; // of at least one take
} atc_plan_stem;

typedef struct atc_plan_marker {
    const char *name;
    int64_t frame; // 0 to length - 1
    bool exit, tail_point;
    const int32_t *tails; // at a tail point: a source or -1 for each of the section's stems
    int64_t tail_frames;  // the longest of them
} atc_plan_marker;

typedef struct atc_plan_section {
    const char *id, *name;
    atc_section_kind kind;
    const atc_grid *grid;
    int64_t length;       // at least 1
    int64_t pickup, tail; // the longest of any take; the pickup at least pickup_beats
    int64_t beat_count;   // beat lines that lie inside it
    double length_beats;

    int32_t passes; // before `then` or the end; 0 loops for ever; 1 for segments and stingers
    bool loop_pickup;
    const int32_t *then; // playable sections
    atc_plan_choice then_choice;
    double min_dwell_beats;

    const atc_plan_stem *stems; // at most ATC_MAX_LAYERS, in order of layer
    int32_t stem_count;
    const atc_plan_marker *markers; // in order of frame
    int32_t marker_count;

    atc_quantum quantum;
    int32_t every;
    int64_t cooldown;
    float duck_gain; // 1 for none
    int64_t duck_attack, duck_release;
} atc_plan_section;

typedef struct atc_plan_comparison {
    int32_t parameter;
    atc_operator op;
    float value;
} atc_plan_comparison;

// How a transition is made. A call's settings are laid over a rule's.
typedef struct atc_plan_move {
    atc_quantum quantum;
    int32_t every;
    atc_entry entry;
    int32_t entry_marker; // among the destination's markers
    atc_fade_curve fade_curve;
    int32_t segment, stinger;
    double fade_out_beats, fade_in_beats; // or ATC_UNSET
} atc_plan_move;

// Rules keep their index in the definition; one that cannot work has `to` -1.
typedef struct atc_plan_rule {
    int32_t to; // a playable section or ATC_TO_PREVIOUS
    bool from_any;
    const int32_t *from, *except; // both rising; `except` only with `from_any`, and `from` without
    int32_t from_count, except_count;
    bool automatic; // it has a condition; otherwise it only serves goto
    const atc_plan_comparison *all, *any;
    int32_t all_count, any_count;
    double min_dwell_beats;
    atc_plan_move move; // with no *_DEFAULT left
} atc_plan_rule;

typedef struct atc_plan {
    const char *uid; // or ""
    int32_t sample_rate;
    int32_t start;
    const atc_plan_section *sections;
    const atc_plan_layer *layers;
    const atc_plan_parameter *parameters;
    const atc_plan_rule *rules;
    int32_t section_count, layer_count, parameter_count, rule_count;
    int32_t choice_state_count;
    const struct atc_names *section_names, *layer_names, *parameter_names;
} atc_plan;

// These never allocate, and give -1 for an unknown name. An id wins over another part's name.
int32_t atc_plan_find_section(const atc_plan *plan, const char *name);
int32_t atc_plan_find_layer(const atc_plan *plan, const char *name);
int32_t atc_plan_find_parameter(const atc_plan *plan, const char *name);
int32_t atc_plan_find_label(const atc_plan_parameter *parameter, const char *label);
int32_t atc_plan_find_marker(const atc_plan_section *section, const char *name);

// By its `from` and `except`, whatever its destination.
bool atc_rule_leaves(const atc_plan_rule *rule, int32_t section);

#endif
