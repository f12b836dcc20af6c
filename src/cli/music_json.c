// `attacca info --json` of music. Fields that a manifest also has are spelt as they are there.
#include "cli/music_facts.h"
#include "cli/music_info.h"
#include "plan/words.h"

#include <json.h>
#include <stdio.h>

static void put(json_object *object, const char *key, json_object *value) {
    if (object == NULL || json_object_object_add(object, key, value) != 0) {
        json_object_put(value);
    }
}

static void append(json_object *array, json_object *value) {
    if (array == NULL || json_object_array_add(array, value) != 0) {
        json_object_put(value);
    }
}

// Null stays null.
static json_object *text(const char *string) {
    return string == NULL ? NULL : json_object_new_string(string);
}

static json_object *number(double value, int digits) {
    char spelling[32];
    (void)snprintf(spelling, sizeof spelling, "%.*g", digits, value);
    return json_object_new_double_s(value, spelling);
}

static json_object *single(float value) {
    return number(value, 7);
}

static json_object *beats(double value) {
    return value < 0 ? NULL : number(value, 15);
}

static json_object *section_id(const atc_music *music, int32_t index) {
    return index < 0 ? NULL : text(atc_section_at(music, index).id);
}

static json_object *parameter_value(const atc_parameter_info *parameter, float value) {
    const char *label = atc_label_of(parameter, value);
    return label != NULL ? text(label) : single(value);
}

static json_object *describe_marker(const atc_marker_info *marker) {
    json_object *object = json_object_new_object();
    put(object, "name", text(marker->name));
    put(object, "frame", json_object_new_int64(marker->frame));
    put(object, "exit", json_object_new_boolean(marker->exit));
    put(object, "tailPoint", json_object_new_boolean(marker->tail_point));
    return object;
}

static json_object *describe_section(const atc_music *music, int32_t index) {
    static const char *const kinds[] = {"section", "transition", "stinger"};
    const atc_section_info section = atc_section_at(music, index);
    const atc_music_info info = atc_info_of(music);
    json_object *signature = json_object_new_array();
    append(signature, json_object_new_int(section.numerator));
    append(signature, json_object_new_int(section.denominator));
    json_object *then = json_object_new_array();
    for (int32_t i = 0; i < section.then_count; i++) {
        append(then, section_id(music, atc_music_then(music, index, i)));
    }
    json_object *layers = json_object_new_array();
    for (int32_t i = 0; i < info.layer_count; i++) {
        if (atc_has_layer(&section, i)) {
            append(layers, text(atc_layer_at(music, i).id));
        }
    }
    json_object *markers = json_object_new_array();
    for (int32_t i = 0; i < section.marker_count; i++) {
        const atc_marker_info marker = atc_marker_at(music, index, i);
        append(markers, describe_marker(&marker));
    }

    json_object *object = json_object_new_object();
    put(object, "id", text(section.id));
    put(object, "name", text(section.name));
    put(object, "kind", text(kinds[section.kind]));
    put(object, "bars", number(section.bars, 15));
    put(object, "seconds", number((double)section.length_frames / info.sample_rate, 15));
    put(object, "lengthFrames", json_object_new_int64(section.length_frames));
    put(object, "pickupFrames", json_object_new_int64(section.pickup_frames));
    put(object, "tailFrames", json_object_new_int64(section.tail_frames));
    put(object, "tempo", number(section.tempo, 15));
    put(object, "timeSignature", signature);
    put(object, "loop", json_object_new_boolean(atc_loops_for_ever(&section)));
    put(object, "loopCount", json_object_new_int(section.loop_count));
    put(object, "then", then);
    put(object, "layers", layers);
    put(object, "markers", markers);
    return object;
}

static json_object *describe_layer(const atc_music *music, int32_t index) {
    static const char *const filters[] = {NULL, "lowpass", "highpass"};
    const atc_layer_info layer = atc_layer_at(music, index);
    json_object *object = json_object_new_object();
    put(object, "id", text(layer.id));
    put(object, "name", text(layer.name));
    put(object, "filter", text(filters[layer.filter]));
    return object;
}

static json_object *describe_parameter(const atc_music *music, int32_t index) {
    static const char *const kinds[] = {"continuous", "discrete", "labeled"};
    const atc_parameter_info parameter = atc_parameter_at(music, index);
    json_object *labels = json_object_new_array();
    for (int32_t i = 0; i < parameter.label_count; i++) {
        append(labels, text(parameter.labels[i]));
    }
    json_object *object = json_object_new_object();
    put(object, "name", text(parameter.name));
    put(object, "kind", text(kinds[parameter.kind]));
    put(object, "min", single(parameter.min));
    put(object, "max", single(parameter.max));
    put(object, "default", single(parameter.default_value));
    put(object, "riseSpeed", single(parameter.rise_speed));
    put(object, "fallSpeed", single(parameter.fall_speed));
    put(object, "labels", labels);
    return object;
}

static json_object *describe_condition(const atc_music *music, int32_t index,
                                       const atc_rule_info *rule) {
    json_object *all = json_object_new_array();
    json_object *any = json_object_new_array();
    atc_comparison_info comparison;
    for (int32_t i = 0; atc_music_get_comparison(music, index, i, &comparison) == ATC_OK; i++) {
        const atc_parameter_info parameter = atc_parameter_at(music, comparison.parameter);
        json_object *item = json_object_new_object();
        put(item, "parameter", text(parameter.name));
        put(item, "op", text(atc_operator_word(comparison.op)));
        put(item, "value", parameter_value(&parameter, comparison.value));
        append(i < rule->all_count ? all : any, item);
    }
    json_object *object = json_object_new_object();
    put(object, "all", all);
    put(object, "any", any);
    return object;
}

static json_object *describe_rule(const atc_music *music, int32_t index) {
    atc_rule_info rule = {0};
    (void)atc_music_get_rule(music, index, &rule);
    json_object *object = json_object_new_object();
    put(object, "usable", json_object_new_boolean(rule.usable));
    if (!rule.usable) {
        return object;
    }
    json_object *from = json_object_new_array();
    for (int32_t i = 0; i < rule.from_count; i++) {
        append(from, section_id(music, atc_music_rule_from(music, index, i)));
    }
    if (rule.from_count == 0) {
        append(from, text("*"));
    }
    const bool at_marker = rule.entry == ATC_ENTRY_MARKER;
    put(object, "from", from);
    put(object, "to", rule.to_previous ? text(ATC_PREVIOUS) : section_id(music, rule.to));
    put(object, "when", rule.automatic ? describe_condition(music, index, &rule) : NULL);
    put(object, "quantize", text(atc_quantum_words[rule.quantum]));
    put(object, "every", json_object_new_int(rule.every));
    put(object, "entry", text(atc_entry_words[rule.entry]));
    put(object, "entryMarker",
        at_marker ? text(atc_marker_at(music, rule.to, rule.entry_marker).name) : NULL);
    put(object, "fadeOutBeats", beats(rule.fade_out_beats));
    put(object, "fadeInBeats", beats(rule.fade_in_beats));
    put(object, "fadeCurve", text(atc_fade_curve_words[rule.fade_curve]));
    put(object, "segment", section_id(music, rule.segment));
    put(object, "stinger", section_id(music, rule.stinger));
    put(object, "minDwellBeats", beats(rule.min_dwell_beats));
    return object;
}

static json_object *describe_each(const atc_music *music, int32_t count,
                                  json_object *(*describe)(const atc_music *, int32_t)) {
    json_object *array = json_object_new_array();
    for (int32_t i = 0; i < count; i++) {
        append(array, describe(music, i));
    }
    return array;
}

void atc_put_structure(json_object *root, const atc_music *music) {
    const atc_music_info info = atc_info_of(music);
    put(root, "sections", describe_each(music, info.section_count, describe_section));
    put(root, "layers", describe_each(music, info.layer_count, describe_layer));
    put(root, "parameters", describe_each(music, info.parameter_count, describe_parameter));
    put(root, "transitions", describe_each(music, info.rule_count, describe_rule));
}

atc_status atc_print_music_json(const atc_music *music, uint64_t player_bytes) {
    const atc_music_info info = atc_info_of(music);
    json_object *memory = json_object_new_object();
    put(memory, "playerBytes", json_object_new_uint64(player_bytes));
    put(memory, "preloadedBytes", json_object_new_uint64(info.preloaded_bytes));
    put(memory, "tableBytes", json_object_new_uint64(info.table_bytes));
    put(memory, "indexBytes", json_object_new_uint64(info.index_bytes));

    json_object *root = json_object_new_object();
    put(root, "type", text("music"));
    put(root, "uid", text(info.uid));
    put(root, "sampleRate", json_object_new_int(info.sample_rate));
    put(root, "start", section_id(music, info.start_section));
    put(root, "files", json_object_new_int(info.file_count));
    put(root, "missingFiles", json_object_new_int(info.missing_files));
    put(root, "warnings", json_object_new_int(info.warning_count));
    atc_put_structure(root, music);
    put(root, "memory", memory);

    const int style =
        JSON_C_TO_STRING_PRETTY | JSON_C_TO_STRING_SPACED | JSON_C_TO_STRING_NOSLASHESCAPE;
    const char *json = root == NULL ? NULL : json_object_to_json_string_ext(root, style);
    if (json != NULL) {
        (void)puts(json);
    }
    json_object_put(root);
    return json == NULL ? ATC_OUT_OF_MEMORY : ATC_OK;
}
