// `attacca info` of a song.
#include "cli/song_kind.h"

#include "cli/json_output.h"
#include "cli/music_info.h"
#include "song/json_text.h"
#include "song/tree.h"
#include "song/validate.h"

#include <stdio.h>

enum {
    NAME_COLUMNS = 22,
    SOUND_COLUMNS = 26,
    LAYER_COLUMNS = 10
};

static double seconds_of(const atc_song *song) {
    return atc_tempo_map_seconds_of_quarter(song->maps.tempo, song->length / song->ppq);
}

static const char *layer_of(const atc_song *song, const atc_song_track *track) {
    return song->adaptive == NULL ? NULL : song->adaptive->layers[track->layer].id;
}

static const char *name_of(const atc_song_insert *insert) {
    return insert->builtin == NULL ? insert->plugin.name : insert->builtin;
}

static void print_cell(const char *text, int32_t columns) {
    char fitted[256];
    const int32_t cells = atc_text_fit(fitted, sizeof fitted, text, columns);
    printf("  %s%*s", fitted, (int)(columns - cells), "");
}

static void name_sound(const atc_song_track *track, char out[static 128]) {
    const atc_song_instrument *instrument = &track->instrument;
    if (instrument->kind == ATC_SONG_SAMPLER) {
        const char *slash = strrchr(instrument->file, '/');
        (void)snprintf(out, 128, "%d:%d of %.90s", (int)instrument->bank, (int)instrument->program,
                       slash == NULL ? instrument->file : slash + 1);
    } else if (instrument->kind == ATC_SONG_SILENT) {
        (void)snprintf(out, 128, "%s", track->audio ? "audio" : "-");
    } else {
        (void)snprintf(out, 128, "%.50s %.50s%s", instrument->name,
                       instrument->preset == NULL ? "" : instrument->preset,
                       instrument->kind == ATC_SONG_UNSUPPORTED ? "(unsupported)" : "");
    }
}

static void print_inserts(const atc_song_insert *inserts, int32_t count) {
    for (int32_t i = 0; i < count; i++) {
        (void)atc_print("%s%s%s", i == 0 ? "  " : ", ", name_of(&inserts[i]),
                        inserts[i].bypass ? " (bypassed)" : "");
    }
    printf("\n");
}

static void print_song(const atc_song *song) {
    char length[32];
    atc_format_duration(length, seconds_of(song));
    atc_print_line("%s", song->path);
    printf("  %s, %.5g BPM%s, %d/%d%s, %d Hz\n", length, song->maps.tempos[0].bpm,
           song->maps.tempo_count > 1 ? " at first" : "", (int)song->maps.meters[0].numerator,
           (int)song->maps.meters[0].denominator, song->maps.meter_count > 1 ? " at first" : "",
           (int)song->render.sample_rate);
    printf("\n%-*s%-*s%-*s notes      dB  inserts\n", NAME_COLUMNS + 4, "Tracks", SOUND_COLUMNS + 2,
           "instrument", LAYER_COLUMNS + 1, "layer");
    for (int32_t i = 0; i < song->track_count; i++) {
        const atc_song_track *track = &song->tracks[i];
        char sound[128];
        name_sound(track, sound);
        print_cell(track->name, NAME_COLUMNS);
        print_cell(sound, SOUND_COLUMNS);
        print_cell(song->adaptive == NULL ? "-" : layer_of(song, track), LAYER_COLUMNS);
        printf("%7d", (int)track->note_count);
        (void)(track->mute ? printf("%8s", "muted") : printf("%8.1f", track->volume_db));
        print_inserts(track->inserts, track->insert_count);
    }
    printf("  %-*s%8.1f", NAME_COLUMNS + SOUND_COLUMNS + LAYER_COLUMNS + 11, "(master)",
           song->master.volume_db);
    print_inserts(song->master.inserts, song->master.insert_count);
}

static void put_text(json_object *object, const char *key, const char *text) {
    atc_output_put(object, key, text == NULL ? NULL : json_object_new_string(text));
}

static void put_number(json_object *object, const char *key, double value) {
    atc_output_put(object, key, atc_json_new_number(value));
}

static json_object *describe_track(const atc_song *song, const atc_song_track *track) {
    json_object *object = json_object_new_object();
    put_text(object, "id", track->id);
    put_text(object, "name", track->name);
    put_text(object, "kind", track->audio ? "audio" : "instrument");
    put_text(object, "instrument",
             track->instrument.kind == ATC_SONG_SILENT ? NULL : track->instrument.name);
    put_text(object, "layer", layer_of(song, track));
    put_number(object, "clips", track->clip_count);
    put_number(object, "notes", track->note_count);
    put_number(object, "volumeDb", track->volume_db);
    put_number(object, "pan", track->pan);
    atc_output_put(object, "mute", json_object_new_boolean(track->mute));
    atc_output_put(object, "solo", json_object_new_boolean(track->solo));
    json_object *inserts = json_object_new_array();
    for (int32_t i = 0; i < track->insert_count; i++) {
        atc_output_append(inserts, json_object_new_string(name_of(&track->inserts[i])));
    }
    atc_output_put(object, "inserts", inserts);
    return object;
}

static atc_status print_json(const atc_song *song, const atc_music *music) {
    json_object *root = json_object_new_object();
    put_text(root, "type", "song");
    put_text(root, "uid", song->uid);
    put_number(root, "sampleRate", song->render.sample_rate);
    put_number(root, "tempo", song->maps.tempos[0].bpm);
    json_object *signature = json_object_new_array();
    atc_output_append(signature, json_object_new_int(song->maps.meters[0].numerator));
    atc_output_append(signature, json_object_new_int(song->maps.meters[0].denominator));
    atc_output_put(root, "timeSignature", signature);
    put_number(root, "ppq", song->ppq);
    put_number(root, "seconds", seconds_of(song));
    json_object *tracks = json_object_new_array();
    for (int32_t i = 0; i < song->track_count; i++) {
        atc_output_append(tracks, describe_track(song, &song->tracks[i]));
    }
    atc_output_put(root, "tracks", tracks);
    if (music != NULL) {
        atc_music_info info = {0};
        (void)atc_music_get_info(music, &info);
        put_text(root, "start", song->adaptive->sections[info.start_section].def.id);
        atc_put_structure(root, music);
    }
    // Only a bake can tell these.
    json_object *sections = atc_tree_field(root, "sections");
    for (int32_t i = 0; i < atc_tree_count(sections); i++) {
        json_object_object_del(json_object_array_get_idx(sections, (size_t)i), "layers");
        json_object_object_del(json_object_array_get_idx(sections, (size_t)i), "tailFrames");
    }
    return atc_output_print(root);
}

atc_status atc_song_describe(const atc_piece_request *request, bool json) {
    const atc_song *song = NULL;
    ATC_TRY(atc_song_open(request->path, request->host, &song));
    atc_music *music = NULL;
    atc_status status = song->adaptive == NULL || song->adaptive->section_count == 0
                            ? ATC_OK
                            : atc_song_music(song, song->render.sample_rate, request->host, &music);
    if (status == ATC_OK && json) {
        status = print_json(song, music);
    } else if (status == ATC_OK) {
        print_song(song);
        if (music != NULL) {
            atc_print_structure(music, false);
        }
    }
    atc_music_close(music);
    atc_song_release(song);
    return status;
}
