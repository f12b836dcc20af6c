// Writes a project's canonical text. Its names need no escapes, so all but the voices are printed
// straight into the caller's buffer, and a large project costs no tree.
#include "arrangement/fields.h"
#include "arrangement/project.h"
#include "base/number.h"
#include "formats/fm_voice.h"
#include "formats/project_json.h"
#include "synth/channels.h"

#include <errno.h>
#include <json-c/json.h>
#include <stdio.h>

enum {
    MAX_BANK_BYTES = 256 << 10
};

static const char *const types[] = {"note", "control", "stop"};
static const char *const curves[] = {"step", "linear"};
static const char *const qualities[] = {"eco", "standard", "high"};
static const char *const stealings[] = {"oldest", "release-first", "quietest"};
static const char *const saturations[] = {"tanh", "soft-knee"};
const atc_json_words atc_event_type_words = {types, ATC_COUNT(types)};
const atc_json_words atc_tempo_curve_json_words = {curves, ATC_COUNT(curves)};
const atc_json_words atc_quality_words = {qualities, ATC_COUNT(qualities)};
const atc_json_words atc_stealing_words = {stealings, ATC_COUNT(stealings)};
const atc_json_words atc_saturation_words = {saturations, ATC_COUNT(saturations)};

// It goes on counting when the text no longer fits.
typedef struct printer {
    char *text;
    size_t capacity, length;
    bool opened; // a list or an object has just begun
    bool out_of_memory;
} printer;

static void print(printer *out, const char *text) {
    const size_t length = strlen(text);
    if (out->length + length < out->capacity) {
        memcpy(out->text + out->length, text, length + 1);
    }
    out->length += length;
}

// Begins a field, or with a null name an item.
static void put(printer *out, const char *field, const char *text) {
    print(out, out->opened ? "" : ",");
    out->opened = false;
    if (field != NULL) {
        print(out, "\"");
        print(out, field);
        print(out, "\":");
    }
    print(out, text);
}

static void begin(printer *out, const char *field, const char *bracket) {
    put(out, field, bracket);
    out->opened = true;
}

static void end(printer *out, const char *bracket) {
    print(out, bracket);
    out->opened = false;
}

static void put_number(printer *out, const char *field, double number) {
    const atc_spelled_number spelled = atc_spell_number(number);
    put(out, field, spelled.text);
}

static void put_name(printer *out, const char *field, const char *name) {
    put(out, field, "\"");
    print(out, name);
    print(out, "\"");
}

// Frees the tree. json-c leaves out what it has no memory to print, and only errno tells.
static void put_tree(printer *out, const char *field, json_object *tree) {
    errno = 0;
    const char *text =
        tree == NULL ? NULL : json_object_to_json_string_ext(tree, JSON_C_TO_STRING_PLAIN);
    out->out_of_memory = out->out_of_memory || text == NULL || errno == ENOMEM;
    put(out, field, text == NULL ? "" : text);
    json_object_put(tree);
}

static void put_operators(printer *out, const atc_control_field *field,
                          const atc_note_control *control) {
    begin(out, field->name, "[");
    for (int32_t i = 0; i < ATC_FM_OPERATORS; i++) {
        if (field->change == ATC_NOTE_ENVELOPES) {
            put_tree(out, NULL, atc_fm_envelope_write(&control->envelopes[i]));
        } else if (field->change == ATC_NOTE_FREQUENCIES && control->frequencies[i] == 0) {
            put(out, NULL, "null");
        } else {
            put_number(out, NULL, atc_control_field_get(field, control, i));
        }
    }
    end(out, "]");
}

static void put_control(printer *out, const atc_note_control *control) {
    begin(out, "controls", "{");
    for (const atc_control_field *field = atc_control_fields; field->name != NULL; field++) {
        const bool given = field->change == 0 ? atc_control_field_get(field, control, 0) != 0
                                              : (control->changes & field->change) != 0;
        if (given && field->count == 1) {
            put_number(out, field->name, atc_control_field_get(field, control, 0));
        } else if (given) {
            put_operators(out, field, control);
        }
    }
    end(out, "}");
}

static void put_events(printer *out, const atc_project_event *events, int32_t count) {
    begin(out, "events", "[");
    for (const atc_project_event *event = events; event < events + count; event++) {
        char id[24];
        (void)snprintf(id, sizeof id, "%lld", (long long)event->id);
        begin(out, NULL, "{");
        put_name(out, "type", types[event->type]);
        put(out, "id", id);
        if (event->type == ATC_PROJECT_NOTE) {
            put_number(out, "duration", event->duration);
            put_number(out, "note", event->key);
            put_number(out, "velocity", event->velocity);
            put_number(out, "pan", event->pan);
            put_number(out, "voicePriority", event->priority);
            put_name(out, "voice", event->voice);
        } else if (event->type == ATC_PROJECT_CONTROL) {
            put_control(out, event->control);
        }
        put_number(out, "beat", event->quarter);
        end(out, "}");
    }
    end(out, "]");
}

static void put_arrangement(printer *out, const atc_project_def *def) {
    begin(out, "layers", "[");
    for (int32_t i = 0; i < def->layer_count; i++) {
        const atc_project_layer *layer = &def->layers[i];
        begin(out, NULL, "{");
        put_name(out, "name", layer->name);
        put_number(out, "length", layer->length);
        put_events(out, layer->events, layer->event_count);
        put_number(out, "voicePriority", layer->priority);
        put_number(out, "gain", layer->gain);
        end(out, "}");
    }
    end(out, "]");
    begin(out, "sections", "[");
    for (int32_t i = 0; i < def->section_count; i++) {
        begin(out, NULL, "{");
        put_name(out, "name", def->sections[i].name);
        begin(out, "layers", "[");
        for (int32_t member = 0; member < def->sections[i].layer_count; member++) {
            put_name(out, NULL, def->sections[i].layers[member]);
        }
        end(out, "]}");
    }
    end(out, "]");
    put_name(out, "initialSection", def->initial_section);
}

static void put_time(printer *out, const atc_project_def *def) {
    begin(out, "tempoMap", "[");
    for (int32_t i = 0; i < def->tempo_point_count; i++) {
        const atc_tempo_point *point = &def->tempo_map[i];
        begin(out, NULL, "{");
        put_number(out, "beat", point->quarter);
        put_number(out, "bpm", point->bpm);
        if (point->curve != ATC_TEMPO_STEP) {
            put_name(out, "curve", curves[point->curve]);
        }
        if (point->end_bpm != 0) {
            put_number(out, "endBpm", point->end_bpm);
        }
        end(out, "}");
    }
    end(out, "]");
    begin(out, "timeSignature", "{");
    put_number(out, "numerator", def->numerator);
    put_number(out, "denominator", def->denominator);
    end(out, "}");
}

static void put_voices(printer *out, const char *field, const atc_project_def *def) {
    begin(out, field, "{");
    for (int32_t i = 0; i < def->voice_count; i++) {
        put_tree(out, def->voices[i].name, atc_fm_voice_write(def->voices[i].voice));
    }
    end(out, "}");
}

static void put_settings(printer *out, const atc_project_def *def) {
    begin(out, "settings", "{");
    put_number(out, "sampleRate", def->sample_rate);
    put_name(out, "quality", qualities[def->quality]);
    put_number(out, "maxVoices", def->polyphony);
    put_number(out, "mixGain", def->mix_gain);
    begin(out, "tuning", "{");
    put_number(out, "referenceHz", def->reference_hz);
    begin(out, "offsets", "[");
    for (int32_t key = 0; key < ATC_MIDI_NUMBERS; key++) {
        put_number(out, NULL, def->key_cents[key]);
    }
    end(out, "]}");
    put_name(out, "stealing", stealings[def->stealing]);
    if (def->saturation != ATC_FM_TANH) {
        put_name(out, "saturation", saturations[def->saturation]);
    }
    if (def->dc_block) {
        put(out, "dcBlock", "true");
    }
    end(out, "}");
}

atc_status atc_project_check_bank(const atc_project_def *def, atc_reporter *reporter) {
    printer out = {.opened = true};
    put_voices(&out, NULL, def);
    return out.out_of_memory
               ? ATC_OUT_OF_MEMORY
               : atc_check_count(reporter, ATC_FIELD(NULL, "voices"), (int64_t)out.length,
                                 MAX_BANK_BYTES, "bytes of voices");
}

atc_status atc_project_write(const atc_project *project, char *text, size_t capacity,
                             size_t *length) {
    if (project == NULL || length == NULL) {
        return ATC_INVALID_ARGUMENT;
    }
    const atc_project_def *def = &project->def;
    printer out = {.capacity = text == NULL ? 0 : capacity, .opened = true};
    out.text = text;
    begin(&out, NULL, "{");
    put_number(&out, "version", 1);
    if (atc_project_is_score(project)) {
        put_events(&out, def->events, def->event_count);
    } else {
        put_arrangement(&out, def);
    }
    put_time(&out, def);
    put_voices(&out, "voices", def);
    put_settings(&out, def);
    end(&out, "}");
    *length = out.length;
    if (out.out_of_memory) {
        return ATC_OUT_OF_MEMORY;
    }
    // What could not be read again is not written.
    atc_reporter reporter = {.host = &project->host};
    ATC_TRY(atc_project_check_bank(def, &reporter));
    ATC_TRY(atc_check_count(&reporter, NULL, (int64_t)out.length, ATC_PROJECT_MAX_MEBIBYTES << 20,
                            "bytes of text"));
    if (def->tempo_map[def->tempo_point_count - 1].quarter > ATC_PROJECT_MAX_QUARTERS) {
        return ATC_FAIL(atc_at(&reporter, ATC_FIELD(NULL, "tempoMap")), ATC_LIMIT_EXCEEDED,
                        "limit-exceeded", "remove the later points",
                        "the map reaches past the limit of 86400 quarter notes");
    }
    return out.length < out.capacity ? ATC_OK : ATC_BUFFER_TOO_SMALL;
}
