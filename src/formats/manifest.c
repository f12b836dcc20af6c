#include "formats/manifest.h"

#include "formats/manifest_parts.h"

static void read_default(const atc_json *parameter, atc_parameter_def *def) {
    const atc_json json = atc_json_get(parameter, "default");
    if (def->label_count == 0 || atc_json_type_of(&json) != ATC_JSON_TEXT) {
        def->default_value = atc_json_as_number(&json, &atc_range_value, 0);
        return;
    }
    const char *label = atc_json_as_text(&json);
    if (label == NULL) {
        return;
    }
    for (int32_t i = 0; i < def->label_count; i++) {
        if (def->labels[i] != NULL && strcmp(def->labels[i], label) == 0) {
            def->default_value = i;
            return;
        }
    }
    atc_report_warning(atc_at(json.document->reporter, &json.place), "unknown-label",
                       "use one of the parameter's \"labels\"",
                       "there is no label \"%s\", so the default is the first", label);
}

static bool read_parameter(atc_locator *locator, const atc_json *json, void *item) {
    static const char *const fields[] = {"name",      "kind",      "min",       "max",    "default",
                                         "seekSpeed", "riseSpeed", "fallSpeed", "labels", NULL};
    (void)locator;
    atc_parameter_def *def = item;
    *def = atc_parameter_def_defaults();
    const int32_t skipped = json->document->skipped;
    (void)atc_json_object(json, fields);
    const int32_t kind =
        atc_json_word(json, "kind", ATC_JSON_WORDS(atc_manifest_parameter_kinds), -1);
    if (json->document->skipped != skipped) {
        return false;
    }
    def->name = atc_json_text(json, "name");
    def->kind = kind < 0 ? ATC_PARAMETER_CONTINUOUS : (atc_parameter_kind)kind;
    if (kind < 0 || kind == ATC_PARAMETER_LABELED) {
        const atc_json labels = atc_json_get(json, "labels");
        def->labels = atc_manifest_names(&labels, ATC_MAX_ITEMS, "labels", &def->label_count);
    }
    def->min = atc_json_number(json, "min", &atc_range_value, def->min);
    def->max = atc_json_number(json, "max", &atc_range_value, def->max);
    def->seek_speed = atc_json_number(json, "seekSpeed", &atc_range_speed, 0);
    def->rise_speed = atc_json_number(json, "riseSpeed", &atc_range_speed, ATC_UNSET);
    def->fall_speed = atc_json_number(json, "fallSpeed", &atc_range_speed, ATC_UNSET);
    read_default(json, def);
    return true;
}

static bool read_layer(atc_locator *locator, const atc_json *json, void *item) {
    static const char *const fields[] = {"id",    "name",      "filter", "quantize",
                                         "every", "fadeBeats", "color",  NULL};
    (void)locator;
    atc_layer_def *def = item;
    *def = atc_layer_def_defaults();
    (void)atc_json_object(json, fields);
    def->id = atc_json_text(json, "id");
    def->name = atc_json_text(json, "name");
    def->filter = (atc_filter)atc_json_word(json, "filter", ATC_JSON_WORDS(atc_manifest_filters),
                                            ATC_FILTER_NONE);
    atc_manifest_quantum(json, &def->quantum, &def->every);
    def->fade_beats = atc_json_number(json, "fadeBeats", &atc_range_short_beats, 0);
    return true;
}

static bool read_point(atc_locator *locator, const atc_json *json, void *item) {
    (void)locator;
    const atc_json x = atc_json_item(json, 0);
    const atc_json y = atc_json_item(json, 1);
    if (x.value == NULL || y.value == NULL || atc_json_item(json, 2).value != NULL) {
        ATC_JSON_REFUSE(json, "wrong-type", "write points as pairs, such as [[0, -80], [1, 0]]",
                        "the point is not a pair of numbers");
    }
    double *point = item;
    point[0] = atc_json_as_number(&x, &atc_range_value, 0);
    point[1] = atc_json_as_number(&y, &atc_range_value, 0);
    return true;
}

static bool read_curve(atc_locator *locator, const atc_json *json, void *item) {
    static const char *const fields[] = {"layer", "target", "parameter", "shape", "points", NULL};
    static const atc_list_format points = {"points", ATC_MAX_ITEMS, 2 * sizeof(double), read_point};
    atc_curve_def *def = item;
    *def = atc_curve_def_defaults();
    const int32_t skipped = json->document->skipped;
    (void)atc_json_object(json, fields);
    def->target =
        (atc_curve_target)atc_json_word(json, "target", ATC_JSON_WORDS(atc_manifest_targets), 0);
    def->shape =
        (atc_curve_shape)atc_json_word(json, "shape", ATC_JSON_WORDS(atc_manifest_shapes), 0);
    if (json->document->skipped != skipped) {
        return false;
    }
    def->layer = atc_json_text(json, "layer");
    def->parameter = atc_json_text(json, "parameter");
    def->points = atc_manifest_list(locator, json, "points", &points, &def->point_count);
    return true;
}

const atc_list_format atc_manifest_parameters = {"parameters", ATC_MAX_PARAMETERS,
                                                 sizeof(atc_parameter_def), read_parameter};
const atc_list_format atc_manifest_layers = {"layers", ATC_MAX_LAYERS, sizeof(atc_layer_def),
                                             read_layer};
const atc_list_format atc_manifest_curves = {"curves", ATC_MAX_ITEMS, sizeof(atc_curve_def),
                                             read_curve};

static int32_t read_format(const atc_json *root) {
    static const atc_range formats = {1, INT32_MAX, true, "use 1, or leave it out"};
    const int32_t format = atc_json_integer(root, "format", &formats, ATC_MANIFEST_FORMAT);
    if (format > ATC_MANIFEST_FORMAT) {
        root->document->newer = true;
        atc_report_warning(atc_at(root->document->reporter, ATC_FIELD(NULL, "format")),
                           "newer-format", "update Attacca to hear all of it",
                           "format %d is newer than %d, so only what is understood plays",
                           (int)format, ATC_MANIFEST_FORMAT);
    }
    return format;
}

static void read_music(atc_locator *locator, const atc_json *root, atc_music_def *def) {
    static const char *const fields[] = {
        "format", "uid",      "sampleRate", "tempo",       "timeSignature", "start", "parameters",
        "layers", "sections", "curves",     "transitions", "song",          "bake",  NULL};
    if (atc_json_has(root, "voices") && atc_json_has(root, "version")) {
        ATC_JSON_REFUSE(root, "not-a-manifest",
                        "end its name in .opm.json, and in a game use atc_project_open",
                        "this is an arrangement or a score, and no manifest");
    }
    (void)atc_json_object(root, fields);
    def->uid = atc_json_text(root, "uid");
    def->sample_rate = atc_json_integer(root, "sampleRate", &atc_range_sample_rate, 0);
    def->tempo = atc_json_number(root, "tempo", &atc_range_tempo, 0);
    atc_manifest_signature(root, &def->numerator, &def->denominator);
    def->start = atc_json_text(root, "start");
    def->parameters = atc_manifest_list(locator, root, "parameters", &atc_manifest_parameters,
                                        &def->parameter_count);
    def->layers =
        atc_manifest_list(locator, root, "layers", &atc_manifest_layers, &def->layer_count);
    def->curves =
        atc_manifest_list(locator, root, "curves", &atc_manifest_curves, &def->curve_count);
    def->rules =
        atc_manifest_list(locator, root, "transitions", &atc_manifest_rules, &def->rule_count);
    def->sections =
        atc_manifest_list(locator, root, "sections", &atc_manifest_sections, &def->section_count);
}

static atc_status read_and_close(atc_json_document *document, const char *path,
                                 atc_manifest *manifest) {
    const atc_json root = atc_json_root(document);
    atc_locator locator = {.arena = document->arena, .document = path};
    *manifest = (atc_manifest){.def = atc_music_def_defaults(), .format = read_format(&root)};
    read_music(&locator, &root, &manifest->def);
    manifest->partial = document->skipped > 0;
    atc_json_close(document);
    return document->status;
}

atc_status atc_manifest_read(atc_arena *arena, atc_reporter *reporter, const char *path,
                             atc_manifest *manifest) {
    atc_json_document document = {.arena = arena, .reporter = reporter};
    (void)atc_json_load(&document, path);
    return read_and_close(&document, path, manifest);
}

atc_status atc_manifest_parse(atc_arena *arena, atc_reporter *reporter, const char *path,
                              const char *text, size_t size, atc_manifest *manifest) {
    atc_json_document document = {.arena = arena, .reporter = reporter};
    (void)atc_json_parse(&document, text, size);
    return read_and_close(&document, path, manifest);
}
