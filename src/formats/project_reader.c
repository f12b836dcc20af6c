// Reads a .opm.json file into a definition. Its shape is checked here, and its sense by the
// project.
#include "arrangement/fields.h"
#include "arrangement/stored.h"
#include "formats/fm_voice.h"
#include "formats/project_json.h"
#include "formats/signature.h"
#include "synth/channels.h"

#include <math.h>

#define FIELDS(...) ((const char *const[]){__VA_ARGS__, NULL})

// Whether it is an object whose fields are all `known`, and which has the first `required` of them.
static bool is_object(const atc_json *json, int32_t required, const char *const *known) {
    const bool there = atc_json_closed_object(json, known);
    for (int32_t i = 0; there && i < required; i++) {
        atc_json_require(json, known[i]);
    }
    return there;
}

static atc_json item_of(const atc_json *list, int32_t index) {
    const atc_json item = atc_json_item(list, index);
    if (item.value == NULL) {
        ATC_JSON_REFUSE(&item, "wrong-type", "give it a value, or remove it",
                        "an item of %s cannot be null", atc_place_field(&item.place));
    }
    return item;
}

static void expect_length(const atc_json *list, int32_t least, int32_t most, const char *remedy) {
    const int32_t count = atc_json_count(list, INT32_MAX, "items");
    if (count < least || count > most) {
        ATC_JSON_REFUSE(list, "invalid-value", remedy, "%s has %d items", list->place.field,
                        (int)count);
    }
}

// Reads each item of a list into a new array.
typedef struct list_form {
    const char *field;
    int32_t limit;
    const char *things;
    size_t item_size;
    void (*read)(const atc_json *json, void *item);
} list_form;

static void *read_list(const atc_json *owner, list_form form, int32_t *count) {
    const atc_json list = atc_json_get(owner, form.field);
    *count = atc_json_count(&list, form.limit, form.things);
    char *items = atc_json_allocate(owner->document, *count, form.item_size);
    for (int32_t i = 0; i < *count && owner->document->status == ATC_OK; i++) {
        const atc_json item = item_of(&list, i);
        form.read(&item, items + (size_t)i * form.item_size);
    }
    return items;
}

static void read_control_field(const atc_json *json, const atc_control_field *field,
                               atc_note_control *control) {
    control->changes |= field->change;
    if (field->count == 1) {
        atc_control_field_set(field, control, 0, atc_json_as_number(json, &field->range, 0));
        return;
    }
    expect_length(json, ATC_FM_OPERATORS, ATC_FM_OPERATORS,
                  "give one for each of the four operators");
    for (int32_t i = 0; i < ATC_FM_OPERATORS; i++) {
        const atc_json item =
            field->change == ATC_NOTE_FREQUENCIES ? atc_json_item(json, i) : item_of(json, i);
        if (field->change == ATC_NOTE_ENVELOPES) {
            control->envelopes[i] = atc_fm_envelope_read(&item);
        } else {
            atc_control_field_set(field, control, i, atc_json_as_number(&item, &field->range, 0));
        }
    }
}

static const atc_note_control *read_control(const atc_json *event) {
    const atc_json json = atc_json_get(event, "controls");
    const char *known[ATC_CONTROL_FIELD_COUNT + 1];
    for (size_t i = 0; i < ATC_COUNT(known); i++) {
        known[i] = atc_control_fields[i].name;
    }
    atc_note_control *control = atc_json_allocate(json.document, 1, sizeof *control);
    if (control == NULL || !is_object(&json, 0, known)) {
        return NULL;
    }
    control->size = sizeof *control;
    for (const atc_control_field *field = atc_control_fields; field->name != NULL; field++) {
        const atc_json value = atc_json_get(&json, field->name);
        if (value.value != NULL) {
            read_control_field(&value, field, control);
        }
    }
    // Without what it applies to, even a time of 0 is a fault, which the project then reports.
    if (atc_json_has(&json, "glide") && !(control->changes & ATC_NOTE_PITCH)) {
        control->glide = NAN;
    }
    if (atc_json_has(&json, "ramp") && !(control->changes & ATC_NOTE_RAMPED)) {
        control->ramp = NAN;
    }
    return control;
}

static void read_event(const atc_json *json, void *item) {
    const atc_project_ranges *range = &atc_project_range;
    atc_project_event *event = item;
    *event = atc_project_event_defaults();
    if (atc_json_expect(json, ATC_JSON_OBJECT, "an object between { and }")) {
        atc_json_require(json, "type");
    }
    event->type = (atc_project_event_type)atc_json_word(json, "type", atc_event_type_words, 0);
    if (event->type == ATC_PROJECT_STOP) {
        (void)is_object(json, 3, FIELDS("type", "id", "beat"));
    } else if (event->type == ATC_PROJECT_CONTROL) {
        (void)is_object(json, 4, FIELDS("type", "id", "beat", "controls"));
        event->control = read_control(json);
    } else if (is_object(json, 5,
                         FIELDS("type", "id", "beat", "duration", "note", "velocity", "pan",
                                "voicePriority", "voice"))) {
        event->duration = atc_json_number(json, "duration", &range->duration, 0);
        event->key = atc_json_number(json, "note", &range->key, 0);
        event->velocity = atc_json_number(json, "velocity", &range->unit, event->velocity);
        event->pan = atc_json_number(json, "pan", &range->pan, 0);
        event->priority = atc_json_integer(json, "voicePriority", &range->priority, 0);
        event->voice = atc_json_text(json, "voice");
    }
    event->id = (int64_t)atc_json_number(json, "id", &range->id, 0);
    event->quarter = atc_json_number(json, "beat", &range->quarter, 0);
}

static const list_form events = {"events", ATC_PROJECT_MAX_EVENTS, "events",
                                 sizeof(atc_project_event), read_event};

static void read_layer(const atc_json *json, void *item) {
    atc_project_layer *layer = item;
    *layer = atc_project_layer_defaults();
    (void)is_object(json, 3, FIELDS("name", "length", "events", "voicePriority", "gain"));
    layer->name = atc_json_text(json, "name");
    layer->length = atc_json_number(json, "length", &atc_project_range.length, 0);
    layer->events = read_list(json, events, &layer->event_count);
    layer->priority = atc_json_integer(json, "voicePriority", &atc_project_range.priority, 0);
    layer->gain = atc_json_number(json, "gain", &atc_project_range.unit, layer->gain);
}

static void read_name(const atc_json *json, void *item) {
    *(const char **)item = atc_json_as_text(json);
}

static void read_section(const atc_json *json, void *item) {
    atc_project_section *section = item;
    *section = atc_project_section_defaults();
    (void)is_object(json, 2, FIELDS("name", "layers"));
    section->name = atc_json_text(json, "name");
    section->layers = (const char *const *)read_list(
        json, (list_form){"layers", ATC_PROJECT_MAX_LAYERS, "layers", sizeof(char *), read_name},
        &section->layer_count);
}

static void read_tempo_point(const atc_json *json, void *item) {
    atc_tempo_point *point = item;
    *point = atc_tempo_point_defaults();
    (void)is_object(json, 2, FIELDS("beat", "bpm", "curve", "endBpm"));
    point->quarter = atc_json_number(json, "beat", &atc_project_range.quarter, 0);
    point->bpm = atc_json_number(json, "bpm", &atc_range_tempo, 0);
    point->curve = (atc_tempo_curve)atc_json_word(json, "curve", atc_tempo_curve_json_words, 0);
    point->end_bpm = atc_json_number(json, "endBpm", &atc_range_tempo, 0);
}

static void read_time(const atc_json *root, atc_project_def *def) {
    def->tempo_map = read_list(root,
                               (list_form){"tempoMap", ATC_PROJECT_MAX_TEMPO_POINTS, "tempo points",
                                           sizeof(atc_tempo_point), read_tempo_point},
                               &def->tempo_point_count);
    const atc_json map = atc_json_get(root, "tempoMap");
    if (map.value != NULL) {
        expect_length(&map, 1, INT32_MAX, "give a point at beat 0, or leave the map out");
    }
    const atc_json signature = atc_json_get(root, "timeSignature");
    if (is_object(&signature, 2, FIELDS("numerator", "denominator"))) {
        def->numerator = atc_json_integer(&signature, "numerator", &atc_range_numerator, 0);
        def->denominator = atc_json_integer(&signature, "denominator", &atc_range_denominator, 0);
    }
}

static void read_voices(const atc_json *root, atc_project_def *def) {
    atc_json_document *document = root->document;
    const atc_json json = atc_json_get(root, "voices");
    (void)atc_json_expect(&json, ATC_JSON_OBJECT, "an object of names and voices");
    int32_t count = 0;
    for (atc_json_cursor field = {0}; atc_json_next(&json, &field);) {
        count++;
    }
    if (document->status == ATC_OK) {
        document->status =
            atc_check_count(document->reporter, &json.place, count, ATC_FM_MAX_VOICES, "voices");
    }
    count = document->status == ATC_OK ? count : 0;
    atc_project_voice *named = atc_json_allocate(document, count, sizeof *named);
    atc_fm_voice *voices = atc_json_allocate(document, count, sizeof *voices);
    def->voices = named;
    for (atc_json_cursor field = {0}; atc_json_next(&json, &field); def->voice_count++) {
        voices[def->voice_count] = atc_fm_voice_read(&field.json);
        named[def->voice_count] =
            (atc_project_voice){sizeof *named, field.json.place.field, &voices[def->voice_count]};
    }
}

static void read_tuning(const atc_json *settings, atc_project_def *def) {
    const atc_json json = atc_json_get(settings, "tuning");
    (void)is_object(&json, 0, FIELDS("referenceHz", "offsets"));
    def->reference_hz =
        atc_json_number(&json, "referenceHz", &atc_project_range.hertz, def->reference_hz);
    const atc_json offsets = atc_json_get(&json, "offsets");
    if (offsets.value == NULL) {
        return;
    }
    expect_length(&offsets, ATC_MIDI_NUMBERS, ATC_MIDI_NUMBERS, "give one for each of 128 keys");
    double *cents = atc_json_allocate(json.document, ATC_MIDI_NUMBERS, sizeof *cents);
    for (int32_t key = 0; cents != NULL && key < ATC_MIDI_NUMBERS; key++) {
        const atc_json item = item_of(&offsets, key);
        cents[key] = atc_json_as_number(&item, &atc_project_range.cents, 0);
    }
    def->key_cents = cents;
}

static void read_settings(const atc_json *root, atc_project_def *def) {
    const atc_project_ranges *range = &atc_project_range;
    const atc_json json = atc_json_get(root, "settings");
    (void)is_object(&json, 0,
                    FIELDS("sampleRate", "quality", "maxVoices", "mixGain", "tuning", "stealing",
                           "saturation", "dcBlock"));
    def->sample_rate = atc_json_integer(&json, "sampleRate", &range->sample_rate, def->sample_rate);
    def->quality =
        (atc_fm_quality)atc_json_word(&json, "quality", atc_quality_words, (int32_t)def->quality);
    def->polyphony = atc_json_integer(&json, "maxVoices", &range->polyphony, def->polyphony);
    def->mix_gain = atc_json_number(&json, "mixGain", &range->unit, def->mix_gain);
    def->stealing = (atc_fm_stealing)atc_json_word(&json, "stealing", atc_stealing_words, 0);
    def->saturation =
        (atc_fm_saturation)atc_json_word(&json, "saturation", atc_saturation_words, 0);
    def->dc_block = atc_json_flag(&json, "dcBlock", false);
    read_tuning(&json, def);
}

static void read_arrangement(const atc_json *root, atc_project_def *def) {
    (void)is_object(root, 5,
                    FIELDS("version", "layers", "sections", "initialSection", "voices", "tempoMap",
                           "timeSignature", "settings"));
    def->layers = read_list(root,
                            (list_form){"layers", ATC_PROJECT_MAX_LAYERS, "layers",
                                        sizeof(atc_project_layer), read_layer},
                            &def->layer_count);
    const atc_json layers = atc_json_get(root, "layers");
    expect_length(&layers, 1, INT32_MAX, "give 1 to 16 layers");
    def->sections = read_list(root,
                              (list_form){"sections", ATC_PROJECT_MAX_SECTIONS, "sections",
                                          sizeof(atc_project_section), read_section},
                              &def->section_count);
    def->initial_section = atc_json_text(root, "initialSection");
}

static atc_status compile(atc_json_document *document, atc_project **project) {
    static const atc_range versions = {1, 1, true, "use version 1, or a newer Attacca"};
    const atc_json root = atc_json_root(document);
    atc_project_def def = atc_project_def_defaults();
    (void)atc_json_integer(&root, "version", &versions, 1);
    if (atc_json_has(&root, "layers") || !atc_json_has(&root, "events")) {
        read_arrangement(&root, &def);
    } else if (is_object(&root, 3,
                         FIELDS("version", "events", "voices", "tempoMap", "timeSignature",
                                "settings"))) {
        def.events = read_list(&root, events, &def.event_count);
    }
    read_time(&root, &def);
    read_voices(&root, &def);
    read_settings(&root, &def);
    ATC_TRY(document->status);
    ATC_TRY(atc_project_check_bank(&def, document->reporter));
    return atc_project_compile(&def, document->reporter, project);
}

// From the text, or without one from the reporter's file.
static atc_status load_json(const void *source, atc_reporter *reporter, atc_project **project) {
    const atc_pack_bytes *text = source;
    atc_arena arena = {.host = reporter->host};
    atc_json_document document = {.arena = &arena,
                                  .reporter = reporter,
                                  .max_mebibytes = ATC_PROJECT_MAX_MEBIBYTES,
                                  .strict = true};
    atc_status status = ATC_INVALID_ARGUMENT;
    if (text == NULL) {
        status = atc_json_load(&document, reporter->file);
    } else if (text->data != NULL) {
        status = atc_json_parse(&document, (const char *)text->data, text->size);
    }
    if (status == ATC_OK) {
        status = compile(&document, project);
    }
    atc_json_close(&document);
    atc_arena_free(&arena);
    return status;
}

static atc_status load_file(const void *path, atc_reporter *reporter, atc_project **project) {
    bool is_pack = false;
    if (path == NULL) {
        return ATC_INVALID_ARGUMENT;
    }
    ATC_TRY(atc_is_pack(reporter->host, path, &is_pack));
    return is_pack ? atc_project_unpack((atc_pack_origin){.host = reporter->host, .path = path},
                                        reporter, project)
                   : load_json(NULL, reporter, project);
}

atc_status atc_project_open(const char *path, const atc_host *host, atc_project **project) {
    return atc_project_load(load_file, path, path, host, project);
}

atc_status atc_project_parse(const char *text, size_t size, const atc_host *host,
                             atc_project **project) {
    return atc_project_load(load_json, &(atc_pack_bytes){(const uint8_t *)text, size}, NULL, host,
                            project);
}
