// The tag of every stored field. A released tag keeps its meaning and its default for ever.
#include "attacca/definition.h"
#include "pack/schema_macros.h"

_Static_assert(sizeof(atc_quantum) == sizeof(int32_t), "enums are stored as ATC_FIELD_INT32");
_Static_assert(sizeof(atc_section_def) <= ATC_MAX_RECORD_STRUCT, "the largest struct must fit");

#define OWNER atc_tempo_point
static const atc_field tempo_point_fields[] = {
    [1] = ONE(INT32, curve),
    [2] = ONE(DOUBLE, quarter),
    [3] = ONE(DOUBLE, bpm),
    [4] = ONE(DOUBLE, end_bpm),
};
DEFAULTS(tempo_point, atc_tempo_point_defaults)
const atc_schema atc_tempo_point_schema = SCHEMA(tempo_point_fields, set_tempo_point);
#undef OWNER

#define OWNER atc_meter_point
static const atc_field meter_point_fields[] = {
    [1] = ONE(INT32, bar),
    [2] = ONE(INT32, numerator),
    [3] = ONE(INT32, denominator),
};
DEFAULTS(meter_point, atc_meter_point_defaults)
static const atc_schema meter_point_schema = SCHEMA(meter_point_fields, set_meter_point);
#undef OWNER

#define OWNER atc_parameter_def
static const atc_field parameter_fields[] = {
    [1] = ONE(TEXT, name),
    [2] = ONE(INT32, kind),
    [3] = ONE(DOUBLE, min),
    [4] = ONE(DOUBLE, max),
    [5] = ONE(DOUBLE, default_value),
    [6] = ONE(DOUBLE, seek_speed),
    [7] = ONE(DOUBLE, rise_speed),
    [8] = ONE(DOUBLE, fall_speed),
    [9] = TWO(TEXTS, labels, label_count),
};
DEFAULTS(parameter, atc_parameter_def_defaults)
static const atc_schema parameter_schema = SCHEMA(parameter_fields, set_parameter);
#undef OWNER

#define OWNER atc_layer_def
static const atc_field layer_fields[] = {
    [1] = ONE(TEXT, id),       [2] = ONE(TEXT, name),   [3] = ONE(INT32, filter),
    [4] = ONE(INT32, quantum), [5] = ONE(INT32, every), [6] = ONE(DOUBLE, fade_beats),
};
DEFAULTS(layer, atc_layer_def_defaults)
static const atc_schema layer_schema = SCHEMA(layer_fields, set_layer);
#undef OWNER

#define OWNER atc_curve_def
static const atc_field curve_fields[] = {
    [1] = ONE(TEXT, layer),
    [2] = ONE(TEXT, parameter),
    [3] = ONE(INT32, target),
    [4] = ONE(INT32, shape),
    [5] = TWO(PAIRS, points, point_count),
};
DEFAULTS(curve, atc_curve_def_defaults)
static const atc_schema curve_schema = SCHEMA(curve_fields, set_curve);
#undef OWNER

#define OWNER atc_stem_def
static const atc_field stem_fields[] = {
    [1] = ONE(TEXT, layer),
    [2] = TWO(AUDIO, path, samples),
    [3] = TWO(AUDIO, tail_path, tail_samples),
    [4] = ONE(INT64, entry_frames),
    [5] = ONE(DOUBLE, weight),
    [6] = ONE(INT32, order),
    [7] = ONE(BOOL, drop_tail),
};
DEFAULTS(stem, atc_stem_def_defaults)
static const atc_schema stem_schema = SCHEMA(stem_fields, set_stem);
#undef OWNER

#define OWNER atc_marker_def
static const atc_field marker_fields[] = {
    [1] = ONE(TEXT, name), [2] = ONE(INT64, frame),     [3] = ONE(DOUBLE, beat),
    [4] = ONE(BOOL, exit), [5] = ONE(BOOL, tail_point), [6] = LIST(tails, tail_count, stem_schema),
};
DEFAULTS(marker, atc_marker_def_defaults)
static const atc_schema marker_schema = SCHEMA(marker_fields, set_marker);
#undef OWNER

#define OWNER atc_choice_def
static const atc_field choice_fields[] = {
    [1] = ONE(TEXT, section),
    [2] = ONE(DOUBLE, weight),
};
DEFAULTS(choice, atc_choice_def_defaults)
static const atc_schema choice_schema = SCHEMA(choice_fields, set_choice);
#undef OWNER

#define OWNER atc_section_def
static const atc_field section_fields[] = {
    [1] = ONE(TEXT, id),
    [2] = ONE(TEXT, name),
    [3] = ONE(INT32, kind),
    [4] = ONE(INT64, length_frames),
    [5] = ONE(INT32, bars),
    [6] = ONE(DOUBLE, pickup_beats),
    [7] = ONE(DOUBLE, tempo),
    [8] = ONE(INT32, numerator),
    [9] = ONE(INT32, denominator),
    [10] = LIST(tempo_map, tempo_point_count, atc_tempo_point_schema),
    [11] = LIST(meter_map, meter_point_count, meter_point_schema),
    [12] = ONE(BOOL, loop),
    [13] = ONE(BOOL, loop_pickup),
    [14] = ONE(INT32, loop_count),
    [15] = ONE(TEXT, then),
    [16] = LIST(then_choices, then_choice_count, choice_schema),
    [17] = ONE(INT32, then_order),
    [18] = ONE(DOUBLE, min_dwell_beats),
    [19] = LIST(stems, stem_count, stem_schema),
    [20] = LIST(markers, marker_count, marker_schema),
    [21] = ONE(INT32, quantum),
    [22] = ONE(INT32, every),
    [23] = ONE(DOUBLE, cooldown_seconds),
    [24] = ONE(DOUBLE, duck_db),
    [25] = ONE(DOUBLE, duck_attack_seconds),
    [26] = ONE(DOUBLE, duck_release_seconds),
};
DEFAULTS(section, atc_section_def_defaults)
static const atc_schema section_schema = SCHEMA(section_fields, set_section);
#undef OWNER

#define OWNER atc_comparison_def
static const atc_field comparison_fields[] = {
    [1] = ONE(TEXT, parameter),
    [2] = ONE(INT32, op),
    [3] = ONE(TEXT, label),
    [4] = ONE(DOUBLE, value),
};
DEFAULTS(comparison, atc_comparison_def_defaults)
static const atc_schema comparison_schema = SCHEMA(comparison_fields, set_comparison);
#undef OWNER

#define OWNER atc_rule_def
static const atc_field rule_fields[] = {
    [1] = TWO(TEXTS, from, from_count),
    [2] = ONE(TEXT, to),
    [3] = LIST(all, all_count, comparison_schema),
    [4] = LIST(any, any_count, comparison_schema),
    [5] = ONE(BOOL, always),
    [6] = ONE(INT32, quantum),
    [7] = ONE(INT32, every),
    [8] = ONE(INT32, entry),
    [9] = ONE(TEXT, entry_marker),
    [10] = ONE(DOUBLE, fade_out_beats),
    [11] = ONE(DOUBLE, fade_in_beats),
    [12] = ONE(INT32, fade_curve),
    [13] = ONE(TEXT, segment),
    [14] = ONE(TEXT, stinger),
    [15] = ONE(DOUBLE, min_dwell_beats),
    [16] = TWO(TEXTS, except, except_count),
};
DEFAULTS(rule, atc_rule_def_defaults)
static const atc_schema rule_schema = SCHEMA(rule_fields, set_rule);
#undef OWNER

#define OWNER atc_music_def
static const atc_field music_fields[] = {
    [1] = ONE(TEXT, uid),
    [2] = ONE(INT32, sample_rate),
    [3] = ONE(DOUBLE, tempo),
    [4] = ONE(INT32, numerator),
    [5] = ONE(INT32, denominator),
    [6] = ONE(TEXT, start),
    [7] = LIST(sections, section_count, section_schema),
    [8] = LIST(layers, layer_count, layer_schema),
    [9] = LIST(parameters, parameter_count, parameter_schema),
    [10] = LIST(curves, curve_count, curve_schema),
    [11] = LIST(rules, rule_count, rule_schema),
};
DEFAULTS(music, atc_music_def_defaults)
const atc_schema atc_music_schema = SCHEMA(music_fields, set_music);
#undef OWNER

#define OWNER atc_pack_stem
static const atc_field stored_stem_fields[] = {
    [1] = ONE(TEXT, name),    [2] = ONE(INT32, codec),       [3] = ONE(INT32, channels),
    [4] = ONE(INT32, rate),   [5] = ONE(INT32, source_rate), [6] = ONE(INT64, frames),
    [7] = ONE(INT64, offset), [8] = ONE(INT64, salt),        [9] = ONE(INT32, setup),
    [10] = ONE(BYTES, index),
};
static const atc_schema stored_stem_schema = SCHEMA(stored_stem_fields, NULL);
#undef OWNER

#define OWNER atc_pack_setup
static const atc_field setup_fields[] = {
    [1] = ONE(BYTES, headers),
};
static const atc_schema setup_schema = SCHEMA(setup_fields, NULL);
#undef OWNER

#define OWNER atc_pack_stems
static const atc_field stems_fields[] = {
    [1] = LIST(setups, setup_count, setup_schema),
    [2] = LIST(stems, stem_count, stored_stem_schema),
};
const atc_schema atc_stems_schema = SCHEMA(stems_fields, NULL);
#undef OWNER
