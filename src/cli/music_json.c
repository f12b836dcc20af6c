// `attacca info --json` of music. Fields that a manifest also has are spelt as they are there.
#include "cli/json_output.h"
#include "cli/music_facts.h"
#include "cli/music_info.h"
#include "plan/words.h"

// Null stays null.
static json_object *text(const char *string) {
    return string == NULL ? NULL : json_object_new_string(string);
}

static json_object *single(float value) {
    return atc_output_number(value, 7);
}

static json_object *beats(double value) {
    return value < 0 ? NULL : atc_output_number(value, 15);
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
    atc_output_put(object, "name", text(marker->name));
    atc_output_put(object, "frame", json_object_new_int64(marker->frame));
    atc_output_put(object, "exit", json_object_new_boolean(marker->exit));
    atc_output_put(object, "tailPoint", json_object_new_boolean(marker->tail_point));
    return object;
}

static json_object *describe_section(const atc_music *music, int32_t index) {
    static const char *const kinds[] = {"section", "transition", "stinger"};
    const atc_section_info section = atc_section_at(music, index);
    const atc_music_info info = atc_info_of(music);
    json_object *signature = json_object_new_array();
    atc_output_append(signature, json_object_new_int(section.numerator));
    atc_output_append(signature, json_object_new_int(section.denominator));
    json_object *then = json_object_new_array();
    for (int32_t i = 0; i < section.then_count; i++) {
        atc_output_append(then, section_id(music, atc_music_then(music, index, i)));
    }
    json_object *layers = json_object_new_array();
    for (int32_t i = 0; i < info.layer_count; i++) {
        if (atc_has_layer(&section, i)) {
            atc_output_append(layers, text(atc_layer_at(music, i).id));
        }
    }
    json_object *markers = json_object_new_array();
    for (int32_t i = 0; i < section.marker_count; i++) {
        const atc_marker_info marker = atc_marker_at(music, index, i);
        atc_output_append(markers, describe_marker(&marker));
    }

    json_object *object = json_object_new_object();
    atc_output_put(object, "id", text(section.id));
    atc_output_put(object, "name", text(section.name));
    atc_output_put(object, "kind", text(kinds[section.kind]));
    atc_output_put(object, "bars", atc_output_number(section.bars, 15));
    atc_output_put(object, "seconds",
                   atc_output_number((double)section.length_frames / info.sample_rate, 15));
    atc_output_put(object, "lengthFrames", json_object_new_int64(section.length_frames));
    atc_output_put(object, "pickupFrames", json_object_new_int64(section.pickup_frames));
    atc_output_put(object, "tailFrames", json_object_new_int64(section.tail_frames));
    atc_output_put(object, "tempo", atc_output_number(section.tempo, 15));
    atc_output_put(object, "timeSignature", signature);
    atc_output_put(object, "loop", json_object_new_boolean(atc_loops_for_ever(&section)));
    atc_output_put(object, "loopCount", json_object_new_int(section.loop_count));
    atc_output_put(object, "then", then);
    atc_output_put(object, "layers", layers);
    atc_output_put(object, "markers", markers);
    return object;
}

static json_object *describe_layer(const atc_music *music, int32_t index) {
    static const char *const filters[] = {NULL, "lowpass", "highpass"};
    const atc_layer_info layer = atc_layer_at(music, index);
    json_object *object = json_object_new_object();
    atc_output_put(object, "id", text(layer.id));
    atc_output_put(object, "name", text(layer.name));
    atc_output_put(object, "filter", text(filters[layer.filter]));
    return object;
}

static json_object *describe_parameter(const atc_music *music, int32_t index) {
    static const char *const kinds[] = {"continuous", "discrete", "labeled"};
    const atc_parameter_info parameter = atc_parameter_at(music, index);
    json_object *labels = json_object_new_array();
    for (int32_t i = 0; i < parameter.label_count; i++) {
        atc_output_append(labels, text(parameter.labels[i]));
    }
    json_object *object = json_object_new_object();
    atc_output_put(object, "name", text(parameter.name));
    atc_output_put(object, "kind", text(kinds[parameter.kind]));
    atc_output_put(object, "min", single(parameter.min));
    atc_output_put(object, "max", single(parameter.max));
    atc_output_put(object, "default", single(parameter.default_value));
    atc_output_put(object, "riseSpeed", single(parameter.rise_speed));
    atc_output_put(object, "fallSpeed", single(parameter.fall_speed));
    atc_output_put(object, "labels", labels);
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
        atc_output_put(item, "parameter", text(parameter.name));
        atc_output_put(item, "op", text(atc_operator_word(comparison.op)));
        atc_output_put(item, "value", parameter_value(&parameter, comparison.value));
        atc_output_append(i < rule->all_count ? all : any, item);
    }
    json_object *object = json_object_new_object();
    atc_output_put(object, "all", all);
    atc_output_put(object, "any", any);
    return object;
}

static json_object *describe_rule(const atc_music *music, int32_t index) {
    atc_rule_info rule = {0};
    (void)atc_music_get_rule(music, index, &rule);
    json_object *object = json_object_new_object();
    atc_output_put(object, "usable", json_object_new_boolean(rule.usable));
    if (!rule.usable) {
        return object;
    }
    json_object *from = json_object_new_array();
    for (int32_t i = 0; i < rule.from_count; i++) {
        atc_output_append(from, section_id(music, atc_music_rule_from(music, index, i)));
    }
    if (rule.from_count == 0) {
        atc_output_append(from, text("*"));
    }
    json_object *except = json_object_new_array();
    for (int32_t i = 0; i < rule.except_count; i++) {
        atc_output_append(except, section_id(music, atc_music_rule_except(music, index, i)));
    }
    const bool at_marker = rule.entry == ATC_ENTRY_MARKER;
    atc_output_put(object, "from", from);
    atc_output_put(object, "except", except);
    atc_output_put(object, "to",
                   rule.to_previous ? text(ATC_PREVIOUS) : section_id(music, rule.to));
    atc_output_put(object, "when", rule.automatic ? describe_condition(music, index, &rule) : NULL);
    atc_output_put(object, "quantize", text(atc_quantum_words[rule.quantum]));
    atc_output_put(object, "every", json_object_new_int(rule.every));
    atc_output_put(object, "entry", text(atc_entry_words[rule.entry]));
    atc_output_put(object, "entryMarker",
                   at_marker ? text(atc_marker_at(music, rule.to, rule.entry_marker).name) : NULL);
    atc_output_put(object, "fadeOutBeats", beats(rule.fade_out_beats));
    atc_output_put(object, "fadeInBeats", beats(rule.fade_in_beats));
    atc_output_put(object, "fadeCurve", text(atc_fade_curve_words[rule.fade_curve]));
    atc_output_put(object, "segment", section_id(music, rule.segment));
    atc_output_put(object, "stinger", section_id(music, rule.stinger));
    atc_output_put(object, "minDwellBeats", beats(rule.min_dwell_beats));
    return object;
}

static json_object *describe_each(const atc_music *music, int32_t count,
                                  json_object *(*describe)(const atc_music *, int32_t)) {
    json_object *array = json_object_new_array();
    for (int32_t i = 0; i < count; i++) {
        atc_output_append(array, describe(music, i));
    }
    return array;
}

void atc_put_structure(json_object *root, const atc_music *music) {
    const atc_music_info info = atc_info_of(music);
    atc_output_put(root, "sections", describe_each(music, info.section_count, describe_section));
    atc_output_put(root, "layers", describe_each(music, info.layer_count, describe_layer));
    atc_output_put(root, "parameters",
                   describe_each(music, info.parameter_count, describe_parameter));
    atc_output_put(root, "transitions", describe_each(music, info.rule_count, describe_rule));
}

atc_status atc_print_music_json(const atc_music *music, uint64_t player_bytes) {
    const atc_music_info info = atc_info_of(music);
    json_object *memory = json_object_new_object();
    atc_output_put(memory, "playerBytes", json_object_new_uint64(player_bytes));
    atc_output_put(memory, "preloadedBytes", json_object_new_uint64(info.preloaded_bytes));
    atc_output_put(memory, "tableBytes", json_object_new_uint64(info.table_bytes));
    atc_output_put(memory, "indexBytes", json_object_new_uint64(info.index_bytes));

    json_object *root = json_object_new_object();
    atc_output_put(root, "type", text("music"));
    atc_output_put(root, "uid", text(info.uid));
    atc_output_put(root, "sampleRate", json_object_new_int(info.sample_rate));
    atc_output_put(root, "start", section_id(music, info.start_section));
    atc_output_put(root, "files", json_object_new_int(info.file_count));
    atc_output_put(root, "missingFiles", json_object_new_int(info.missing_files));
    atc_output_put(root, "warnings", json_object_new_int(info.warning_count));
    atc_put_structure(root, music);
    atc_output_put(root, "memory", memory);

    return atc_output_print(root);
}
