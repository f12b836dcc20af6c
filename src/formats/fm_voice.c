#include "formats/fm_voice.h"

#include "base/number.h"
#include "plan/spelling.h"
#include "synth/fm_fields.h"

#include <json-c/json.h>

enum {
    LATEST_VERSION = 8
};

static const char *const waves[] = {"sine",  "half",   "abs", "quarter", "alternating",
                                    "camel", "square", "saw", "noise"};
static const char *const lfo_waves[] = {"sine", "triangle", "saw", "square", "noise"};
static const char *const syncs[] = {"note", "global"};

// ---- Reading

// The fields that are not plain numbers.
#define OTHER(field, version, need) \
    { .name = (field), .since = (version), .presence = ATC_FM_##need }
static const atc_fm_field no_others[] = {{0}};
static const atc_fm_field voice_others[] = {
    OTHER("version", 1, OPTIONAL),       OTHER("algorithm", 1, REQUIRED),
    OTHER("feedback", 1, REQUIRED),      OTHER("ops", 1, REQUIRED),
    OTHER("lfo", 1, OPTIONAL),           OTHER("name", 1, OPTIONAL),
    OTHER("pitchEnvelope", 5, OPTIONAL), {0}};
static const atc_fm_field operator_others[] = {OTHER("adsr", 1, REQUIRED),
                                               OTHER("keyScale", 2, OPTIONAL),
                                               OTHER("waveform", 7, OPTIONAL),
                                               {0}};
static const atc_fm_field key_scale_others[] = {OTHER("breakpoint", 2, REQUIRED), {0}};
static const atc_fm_field lfo_others[] = {OTHER("waveform", 4, OPTIONAL),
                                          OTHER("sync", 5, OPTIONAL),
                                          OTHER("amTargets", 6, OPTIONAL),
                                          OTHER("pmTargets", 6, OPTIONAL),
                                          {0}};

static void need_version(const atc_json *json, const char *what, int32_t since, int32_t version) {
    if (version < since) {
        ATC_JSON_REFUSE(json, "unknown-field", "raise the voice's version, or leave it out",
                        "%s needs a voice of version %d, and this one is %d", what, (int)since,
                        (int)version);
    }
}

static void check_known(const atc_json *json, const atc_fm_field *const lists[2], int32_t version) {
    const char *name = json->place.field;
    atc_guess guess = atc_guess_begin(name);
    for (int32_t i = 0; i < 2; i++) {
        for (const atc_fm_field *field = lists[i]; field->name != NULL; field++) {
            if (strcmp(field->name, name) == 0) {
                need_version(json, name, field->since, version);
                return;
            }
            atc_guess_consider(&guess, field->name);
        }
    }
    atc_json_refuse_field(json, guess.best);
}

// Checks an object's fields and reads its `numbers` into `owner`. False if it is absent.
static bool read_object(const atc_json *json, int32_t version, const atc_fm_field *numbers,
                        const atc_fm_field *others, void *owner) {
    if (!atc_json_expect(json, ATC_JSON_OBJECT, "an object between { and }")) {
        return false;
    }
    const atc_fm_field *const lists[] = {numbers, others};
    for (atc_json_cursor field = {0}; atc_json_next(json, &field);) {
        check_known(&field.json, lists, version);
    }
    for (int32_t i = 0; i < 2; i++) {
        for (const atc_fm_field *field = lists[i]; field->name != NULL; field++) {
            if (field->presence == ATC_FM_REQUIRED) {
                atc_json_require(json, field->name);
            }
        }
    }
    for (const atc_fm_field *field = numbers; field->name != NULL; field++) {
        const double value =
            atc_json_number(json, field->name, field->range, atc_fm_field_get(field, owner));
        memcpy((char *)owner + field->offset, &value, sizeof value);
    }
    return true;
}

static void refuse_null(const atc_json *json) {
    if (json->value == NULL) {
        ATC_JSON_REFUSE(json, "missing-field", "give it a value", "%s%s is missing",
                        json->place.field == NULL ? "an item of " : "",
                        atc_place_field(&json->place));
    }
}

// Whether the list is there, with one item for each operator.
static bool is_four(const atc_json *list) {
    if (!atc_json_expect(list, ATC_JSON_LIST, "a list between [ and ]")) {
        return false;
    }
    if (json_object_array_length(list->value) != ATC_FM_OPERATORS) {
        ATC_JSON_REFUSE(list, "invalid-value", "give one for each of the four operators",
                        "%s has %zu items", list->place.field,
                        json_object_array_length(list->value));
    }
    for (int32_t i = 0; i < ATC_FM_OPERATORS; i++) {
        const atc_json item = atc_json_item(list, i);
        refuse_null(&item);
    }
    return list->document->status == ATC_OK;
}

static atc_fm_envelope read_envelope(const atc_json *json, int32_t version) {
    atc_fm_envelope envelope = {0};
    refuse_null(json);
    (void)read_object(json, version, atc_fm_envelope_fields, no_others, &envelope);
    return envelope;
}

atc_fm_envelope atc_fm_envelope_read(const atc_json *json) {
    return read_envelope(json, LATEST_VERSION);
}

static void read_operator(const atc_json *json, int32_t version, atc_fm_operator *op) {
    (void)read_object(json, version, atc_fm_operator_fields, operator_others, op);
    const atc_json envelope = atc_json_get(json, "adsr");
    op->envelope = read_envelope(&envelope, version);
    op->wave = (atc_fm_wave)atc_json_word(json, "waveform", ATC_JSON_WORDS(waves), ATC_FM_SINE);
    const atc_json scale = atc_json_get(json, "keyScale");
    if (read_object(&scale, version, atc_fm_key_scale_fields, key_scale_others, op)) {
        op->breakpoint = atc_json_integer(&scale, "breakpoint", &atc_fm_range_key, op->breakpoint);
    }
}

// True and false stand for 1 and 0.
static void read_targets(const atc_json *lfo, const char *field, double *targets) {
    const atc_json list = atc_json_get(lfo, field);
    const bool given = is_four(&list);
    for (int32_t i = 0; given && i < ATC_FM_OPERATORS; i++) {
        const atc_json item = atc_json_item(&list, i);
        targets[i] = atc_json_type_of(&item) == ATC_JSON_FLAG
                         ? json_object_get_boolean(item.value)
                         : atc_json_as_number(&item, &atc_fm_range_unit, 1);
    }
}

static void read_lfo(const atc_json *json, int32_t version, atc_fm_lfo *lfo) {
    if (!read_object(json, version, atc_fm_lfo_fields, lfo_others, lfo)) {
        return;
    }
    const atc_json wave = atc_json_get(json, "waveform");
    lfo->wave = (atc_fm_lfo_wave)atc_json_as_word(&wave, ATC_JSON_WORDS(lfo_waves), 0);
    if (lfo->wave == ATC_FM_LFO_NOISE) {
        need_version(&wave, "a noise LFO", 8, version);
    }
    lfo->global = atc_json_word(json, "sync", ATC_JSON_WORDS(syncs), 0) == 1;
    read_targets(json, "amTargets", lfo->am_targets);
    read_targets(json, "pmTargets", lfo->pm_targets);
}

static void read_name(const atc_json *json, char *name) {
    if (!atc_json_expect(json, ATC_JSON_TEXT, "a name in quotes")) {
        return;
    }
    const char *text = json_object_get_string(json->value);
    if (atc_fm_name_is_valid(text) &&
        strlen(text) == (size_t)json_object_get_string_len(json->value)) {
        memcpy(name, text, strlen(text) + 1);
    } else {
        ATC_JSON_REFUSE(json, "invalid-value", "use 1 to 64 letters, digits, _ and -",
                        "a voice cannot be named \"%.80s\"", text);
    }
}

atc_fm_voice atc_fm_voice_read(const atc_json *json) {
    static const atc_range versions = {1, LATEST_VERSION, true,
                                       "use a version from 1 to 8, or a newer Attacca"};
    atc_fm_voice voice = atc_fm_voice_defaults();
    refuse_null(json);
    const int32_t version = atc_json_integer(json, "version", &versions, LATEST_VERSION);
    if (!read_object(json, version, atc_fm_voice_fields, voice_others, &voice)) {
        return voice;
    }
    voice.algorithm = atc_json_integer(json, "algorithm", &atc_fm_range_eighth, 0);
    voice.feedback = atc_json_integer(json, "feedback", &atc_fm_range_eighth, 0);
    const atc_json operators = atc_json_get(json, "ops");
    const bool given = is_four(&operators);
    for (int32_t i = 0; given && i < ATC_FM_OPERATORS; i++) {
        const atc_json item = atc_json_item(&operators, i);
        read_operator(&item, version, &voice.operators[i]);
    }
    const atc_json lfo = atc_json_get(json, "lfo");
    read_lfo(&lfo, version, &voice.lfo);
    const atc_json name = atc_json_get(json, "name");
    read_name(&name, voice.name);
    const atc_json pitch = atc_json_get(json, "pitchEnvelope");
    (void)read_object(&pitch, version, atc_fm_pitch_fields, no_others, &voice.pitch_envelope);
    return voice;
}

// ---- Writing

// A null `field` appends to a list. After any failure the parent is freed, and null.
static void put(json_object **parent, const char *field, json_object *value) {
    if (*parent == NULL || value == NULL ||
        (field == NULL ? json_object_array_add(*parent, value)
                       : json_object_object_add(*parent, field, value)) != 0) {
        json_object_put(value);
        json_object_put(*parent);
        *parent = NULL;
    }
}

static json_object *number(double value) {
    const atc_spelled_number spelled = atc_spell_number(value);
    return json_object_new_double_s(value, spelled.text);
}

// Writes the fields that must be there.
static void put_required(json_object **object, const atc_fm_field *fields, const void *owner) {
    for (const atc_fm_field *field = fields; field->name != NULL; field++) {
        if (field->presence == ATC_FM_REQUIRED) {
            put(object, field->name, number(atc_fm_field_get(field, owner)));
        }
    }
}

// Writes the others, where they differ from `usual`.
static void put_optional(json_object **object, const atc_fm_field *fields, const void *owner,
                         const void *usual) {
    for (const atc_fm_field *field = fields; field->name != NULL; field++) {
        const double value = atc_fm_field_get(field, owner);
        if (field->presence != ATC_FM_REQUIRED && value != atc_fm_field_get(field, usual)) {
            put(object, field->name, number(value));
        }
    }
}

json_object *atc_fm_envelope_write(const atc_fm_envelope *envelope) {
    json_object *object = json_object_new_object();
    put_required(&object, atc_fm_envelope_fields, envelope);
    put_optional(&object, atc_fm_envelope_fields, envelope, &(atc_fm_envelope){0});
    return object;
}

static json_object *write_operator(const atc_fm_operator *op, const atc_fm_operator *usual) {
    json_object *object = json_object_new_object();
    put_required(&object, atc_fm_operator_fields, op);
    put(&object, "adsr", atc_fm_envelope_write(&op->envelope));
    put_optional(&object, atc_fm_operator_fields, op, usual);
    if (op->wave != usual->wave) {
        put(&object, "waveform", json_object_new_string(waves[op->wave]));
    }
    if (op->left_db != 0 || op->right_db != 0 || op->breakpoint != usual->breakpoint) {
        json_object *scale = json_object_new_object();
        put(&scale, "breakpoint", json_object_new_int(op->breakpoint));
        put_required(&scale, atc_fm_key_scale_fields, op);
        put(&object, "keyScale", scale);
    }
    return object;
}

static void put_targets(json_object **lfo, const char *field, const double *targets) {
    if (targets[0] == 1 && targets[1] == 1 && targets[2] == 1 && targets[3] == 1) {
        return;
    }
    json_object *list = json_object_new_array();
    for (int32_t i = 0; i < ATC_FM_OPERATORS; i++) {
        put(&list, NULL, number(targets[i]));
    }
    put(lfo, field, list);
}

static json_object *write_lfo(const atc_fm_lfo *lfo, const atc_fm_lfo *usual) {
    json_object *object = json_object_new_object();
    put_required(&object, atc_fm_lfo_fields, lfo);
    put(&object, "waveform", json_object_new_string(lfo_waves[lfo->wave]));
    put_optional(&object, atc_fm_lfo_fields, lfo, usual);
    if (lfo->global) {
        put(&object, "sync", json_object_new_string(syncs[1]));
    }
    put_targets(&object, "amTargets", lfo->am_targets);
    put_targets(&object, "pmTargets", lfo->pm_targets);
    return object;
}

static int32_t version_for(const atc_fm_voice *voice) {
    bool newest = voice->pan != 0 || voice->lfo.wave == ATC_FM_LFO_NOISE;
    for (int32_t i = 0; i < ATC_FM_OPERATORS; i++) {
        newest = newest || voice->operators[i].envelope.sustain_fall != 0;
    }
    return newest ? 8 : 7;
}

static void put_pitch_envelope(json_object **voice, const atc_fm_pitch_envelope *pitch) {
    for (const atc_fm_field *field = atc_fm_pitch_fields; field->name != NULL; field++) {
        if (atc_fm_field_get(field, pitch) != 0) {
            json_object *object = json_object_new_object();
            put_required(&object, atc_fm_pitch_fields, pitch);
            put(voice, "pitchEnvelope", object);
            return;
        }
    }
}

json_object *atc_fm_voice_write(const atc_fm_voice *voice) {
    const atc_fm_voice usual = atc_fm_voice_defaults();
    json_object *operators = json_object_new_array();
    for (int32_t i = 0; i < ATC_FM_OPERATORS; i++) {
        put(&operators, NULL, write_operator(&voice->operators[i], &usual.operators[i]));
    }
    json_object *object = json_object_new_object();
    put(&object, "version", json_object_new_int(version_for(voice)));
    put(&object, "algorithm", json_object_new_int(voice->algorithm));
    put(&object, "feedback", json_object_new_int(voice->feedback));
    put(&object, "ops", operators);
    put(&object, "lfo", write_lfo(&voice->lfo, &usual.lfo));
    put(&object, "modIndex", number(voice->index));
    if (voice->name[0] != '\0') {
        put(&object, "name", json_object_new_string(voice->name));
    }
    put_pitch_envelope(&object, &voice->pitch_envelope);
    if (voice->pan != 0) {
        put(&object, "pan", number(voice->pan));
    }
    return object;
}
