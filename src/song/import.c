#include "song/import.h"

#include "base/host.h"
#include "base/random.h"
#include "song/document.h"
#include "song/reader.h"

#include <json-c/json.h>
#include <stdio.h>
#include <stdlib.h>

// The FM presets are voiced one at a time, and a whole band of them needs room.
enum {
    FM_MASTER_DB = -12
};

json_object *atc_import_put(atc_importer *importer, json_object *parent, const char *key,
                            json_object *value) {
    if (parent != NULL && value != NULL &&
        (key == NULL
             ? json_object_array_add(parent, value)
             : json_object_object_add_ex(parent, key, value, JSON_C_OBJECT_KEY_IS_CONSTANT)) == 0) {
        return value;
    }
    json_object_put(value);
    importer->status = importer->status == ATC_OK ? ATC_OUT_OF_MEMORY : importer->status;
    return NULL;
}

void atc_import_number(atc_importer *importer, json_object *parent, const char *key, double value) {
    (void)atc_import_put(importer, parent, key, atc_json_new_number(value));
}

void atc_import_text(atc_importer *importer, json_object *parent, const char *key,
                     const char *text) {
    (void)atc_import_put(importer, parent, key, json_object_new_string(text));
}

int64_t atc_import_bar_line(const atc_importer *importer, int64_t tick, atc_rounding rounding) {
    const int64_t ppq = importer->info.ppq;
    const int64_t common = (tick * ATC_PPQ + (rounding == ATC_ROUND_CEIL ? ppq - 1 : 0)) / ppq;
    const int64_t line = atc_meter_map_quantize(atc_midi_file_meter_map(importer->file), common,
                                                ATC_METER_BAR, rounding);
    return (line * ppq + ATC_PPQ / 2) / ATC_PPQ;
}

// A last note that is let go a little late does not earn a bar of its own.
int64_t atc_import_end(const atc_importer *importer) {
    const int64_t sounding =
        atc_max64(importer->last_start + 1, importer->last_end - importer->info.ppq / 4);
    return atc_max64(atc_import_bar_line(importer, sounding, ATC_ROUND_CEIL),
                     atc_import_bar_line(importer, importer->info.length, ATC_ROUND_NEAREST));
}

static void add_signature(atc_importer *importer, json_object *owner,
                          const atc_meter_point *point) {
    json_object *pair = atc_import_put(importer, owner, "timeSignature", json_object_new_array());
    atc_import_number(importer, pair, NULL, point->numerator);
    atc_import_number(importer, pair, NULL, point->denominator);
}

static void add_maps(atc_importer *importer, json_object *root) {
    atc_tempo_point tempo = atc_tempo_point_defaults();
    atc_meter_point meter = atc_meter_point_defaults();
    (void)atc_midi_file_get_tempo(importer->file, 0, &tempo);
    (void)atc_midi_file_get_meter(importer->file, 0, &meter);
    atc_import_number(importer, root, "tempo", tempo.bpm);
    add_signature(importer, root, &meter);
    atc_import_number(importer, root, "ppq", importer->info.ppq);
    json_object *list = NULL;
    for (int32_t i = 1; atc_midi_file_get_tempo(importer->file, i, &tempo) == ATC_OK; i++) {
        list = i > 1 ? list : atc_import_put(importer, root, "tempoMap", json_object_new_array());
        json_object *point = atc_import_put(importer, list, NULL, json_object_new_object());
        atc_import_number(importer, point, "beat", tempo.quarter);
        atc_import_number(importer, point, "bpm", tempo.bpm);
    }
    for (int32_t i = 1; atc_midi_file_get_meter(importer->file, i, &meter) == ATC_OK; i++) {
        list = i > 1 ? list : atc_import_put(importer, root, "meterMap", json_object_new_array());
        json_object *point = atc_import_put(importer, list, NULL, json_object_new_object());
        atc_import_number(importer, point, "bar", meter.bar);
        add_signature(importer, point, &meter);
    }
}

static void build(atc_importer *importer, json_object *root, const char *path) {
    const char *slash = strrchr(path, '/');
    // The same import gives the same bytes.
    const uint64_t hash =
        atc_hash_combine(atc_hash_combine(atc_hash_text(slash == NULL ? path : slash + 1),
                                          (uint64_t)importer->info.length),
                         (uint64_t)importer->info.event_count);
    char uid[32];
    (void)snprintf(uid, sizeof uid, "sng_%012llx", (unsigned long long)(hash >> 16U));
    atc_import_number(importer, root, "format", ATC_SONG_FORMAT);
    atc_import_text(importer, root, "uid", uid);
    add_maps(importer, root);
    json_object *master = atc_import_put(importer, root, "master", json_object_new_object());
    atc_import_number(importer, master, "volumeDb", importer->bank == NULL ? FM_MASTER_DB : 0);
    atc_import_tracks(importer, root);
    atc_import_form(importer, root);
}

// From the song's folder if the bank lies under it, so that the two can move together.
static const char *name_from_song(const char *bank, const char *song) {
    char *whole = strdup(song);
    char *slash = whole == NULL ? NULL : strrchr(whole, '/');
    if (slash != NULL) {
        slash[1] = '\0';
    }
    char *folder = realpath(slash == NULL ? "." : whole, NULL);
    const size_t length = folder == NULL ? 0 : strlen(folder);
    const bool under = length > 0 && strncmp(bank, folder, length) == 0 && bank[length] == '/';
    free(whole);
    free(folder);
    return under ? bank + length + 1 : bank;
}

static atc_status write_song(atc_importer *importer, const char *path) {
    json_object *root = json_object_new_object();
    build(importer, root, path);
    const atc_song *song = NULL;
    atc_status status = importer->status;
    status = status == ATC_OK ? atc_song_compile(root, &importer->reporter, true, &song) : status;
    status = status == ATC_OK ? atc_song_save_tree(root, path, importer->reporter.host) : status;
    atc_song_release(song);
    json_object_put(root);
    return atc_explain_memory(importer->reporter.host, path, status);
}

atc_status atc_song_import_midi(const atc_midi_file *file, const char *bank, const char *path,
                                const atc_host *host) {
    atc_host resolved;
    ATC_TRY(atc_host_resolve(host, &resolved));
    atc_importer importer = {
        .file = file, .reporter = {.host = &resolved, .file = path}, .loop_controller = -1};
    ATC_TRY(atc_midi_file_get_info(file, &importer.info));
    char *real = bank == NULL ? NULL : realpath(bank, NULL);
    if (bank != NULL && real == NULL) {
        importer.reporter.file = bank;
        return ATC_FAIL(&importer.reporter, ATC_NOT_FOUND, "file-not-found", "check the path",
                        "there is no such file");
    }
    importer.bank = real == NULL ? NULL : name_from_song(real, path);
    const atc_status status = write_song(&importer, path);
    free(real);
    return status;
}
