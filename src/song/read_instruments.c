// Instruments and inserts.
#include "song/reader.h"

#include "formats/fm_voice.h"
#include "song/json_text.h"

#include <json-c/json.h>

static const char *text_of(const atc_json *json) {
    atc_text text = {.host = json->document->arena->host};
    atc_text_add_json(&text, json->value);
    const char *copy = text.failed ? NULL : atc_json_copy(json->document, text.bytes);
    if (copy == NULL && json->document->status == ATC_OK) {
        json->document->status = ATC_OUT_OF_MEMORY;
    }
    atc_text_free(&text);
    return copy;
}

static atc_song_plugin read_plugin(const atc_json *owner) {
    static const char *const fields[] = {"format", "classId", "name", "vendor", NULL};
    const atc_json json = atc_json_get(owner, "plugin");
    (void)atc_json_object(&json, fields);
    atc_song_plugin plugin = {.format = atc_song_text(&json, "format", "")};
    plugin.class_id = atc_song_text(&json, "classId", "");
    plugin.name = atc_song_text(&json, "name", plugin.class_id);
    plugin.vendor = atc_song_text(&json, "vendor", "");
    plugin.state = atc_song_text(owner, "state", "");
    return plugin;
}

static void read_fm(const atc_json *json, atc_song_instrument *instrument) {
    const atc_json voice = atc_json_get(json, "voice");
    if (atc_json_type_of(&voice) == ATC_JSON_TEXT) {
        instrument->preset = atc_json_as_text(&voice);
    } else if (atc_json_expect(&voice, ATC_JSON_OBJECT, "a voice, or a preset's name in quotes")) {
        atc_fm_voice *own = atc_json_allocate(json->document, 1, sizeof *own);
        if (own != NULL) {
            *own = atc_fm_voice_read(&voice);
            instrument->voice = own;
        }
    } else {
        instrument->preset = atc_song_text(json, "preset", NULL);
    }
}

void atc_song_read_instrument(atc_song_reader *reader, const atc_json *track,
                              atc_song_instrument *instrument) {
    static const char *const fields[] = {"builtin", "params", "voice",  "preset", "file", "bank",
                                         "program", "patch",  "plugin", "state",  NULL};
    static const atc_range banks = {0, 16383, true, "use a bank from 0 to 16383; 128 is drums"};
    static const atc_range programs = {0, 127, true, "use a program from 0 to 127"};
    const atc_json json = atc_json_get(track, "instrument");
    *instrument = (atc_song_instrument){.name = "", .json = "", .plugin = read_plugin(&json)};
    if (!atc_json_object(&json, fields)) {
        return;
    }
    instrument->json = text_of(&json);
    instrument->name = atc_song_text(&json, "builtin", "");
    instrument->bank = atc_json_integer(&json, "bank", &banks, 0);
    instrument->program = atc_json_integer(&json, "program", &programs, 0);
    if (strcmp(instrument->name, "zzfx") == 0) {
        instrument->kind = ATC_SONG_ZZFX;
        instrument->zzfx = atc_song_text(&json, "params", "[]");
    } else if (strcmp(instrument->name, "fm") == 0) {
        instrument->kind = ATC_SONG_FM;
        read_fm(&json, instrument);
    } else if (strcmp(instrument->name, "sampler") == 0) {
        instrument->kind = ATC_SONG_SAMPLER;
        instrument->file = atc_song_file(reader, &json);
    } else if (instrument->name[0] == '\0' && atc_json_has(&json, "plugin")) {
        instrument->kind = ATC_SONG_PLUGIN;
        instrument->name = instrument->plugin.name;
    } else if (instrument->name[0] != '\0' || json_object_object_length(json.value) > 0) {
        instrument->kind = ATC_SONG_UNSUPPORTED;
    }
}

static void read_settings(const atc_json *json, atc_song_insert *insert) {
    static const atc_range any = {-1e300, 1e300, false, "use an ordinary number"};
    const atc_json params = atc_json_get(json, "params");
    if (!atc_json_expect(&params, ATC_JSON_OBJECT, "an object, such as {\"mix\": 25}")) {
        return;
    }
    atc_song_setting *settings = atc_json_allocate(
        json->document, json_object_object_length(params.value), sizeof *settings);
    insert->settings = settings;
    for (atc_json_cursor field = {0}; settings != NULL && atc_json_next(&params, &field);) {
        atc_song_setting *setting = &settings[insert->setting_count++];
        setting->id = atc_json_copy(json->document, field.json.place.field);
        setting->value = atc_json_type_of(&field.json) == ATC_JSON_FLAG
                             ? json_object_get_boolean(field.json.value)
                             : atc_json_as_number(&field.json, &any, 0);
    }
}

static bool read_insert(atc_locator *locator, const atc_json *json, void *item) {
    static const char *const fields[] = {"builtin", "params",    "plugin", "state",
                                         "bypass",  "sideChain", NULL};
    (void)locator;
    atc_song_insert *insert = item;
    (void)atc_json_object(json, fields);
    insert->json = text_of(json);
    insert->builtin = atc_song_text(json, "builtin", atc_json_has(json, "plugin") ? NULL : "");
    insert->plugin = read_plugin(json);
    insert->side_chain = atc_song_text(json, "sideChain", NULL);
    insert->bypass = atc_json_flag(json, "bypass", false);
    read_settings(json, insert);
    return true;
}

const atc_song_insert *atc_song_read_inserts(atc_song_reader *reader, const atc_json *owner,
                                             int32_t *count) {
    static const atc_list_format inserts = {"inserts", ATC_SONG_MAX_INSERTS,
                                            sizeof(atc_song_insert), read_insert};
    return atc_manifest_list(&reader->locator, owner, "inserts", &inserts, count);
}
