#include "editor/start.h"

#include "audiowrite/atomic_file.h"
#include "editor/editor.h"
#include "editor/embedded.h"
#include "editor/routes.h"
#include "formats/manifest_parts.h"
#include "import/import.h"
#include "song/midi.h"

#include <dirent.h>
#include <json-c/json.h>
#include <stdlib.h>

enum {
    MOST_ENTRIES = 5000
};

static void list_entry(const atc_call *call, json_object *entries, const char *folder,
                       const char *name, bool folders) {
    char path[PATH_MAX];
    char resolved[PATH_MAX];
    struct stat about;
    const atc_path_kind kind = atc_path_kind_of(name, NULL);
    if (name[0] != '.' && (folders || kind != ATC_PATH_OTHER) &&
        atc_path_format(path, "%s/%s", folder[1] == '\0' ? "" : folder, name) &&
        stat(path, &about) == 0 && S_ISDIR(about.st_mode) == folders &&
        realpath(path, resolved) != NULL && atc_folders_hold(call->editor->folders, resolved) &&
        json_object_array_length(entries) < MOST_ENTRIES) {
        json_object *entry = atc_put_object(entries, NULL);
        atc_put_text(entry, "name", name);
        atc_put_text(entry, "path", path);
        atc_put_text(entry, "kind", folders ? "folder" : atc_path_kind_name(kind));
    }
}

atc_status atc_route_files(atc_call *call) {
    char path[PATH_MAX];
    struct dirent **names = NULL;
    ATC_TRY(atc_call_path(call, "path", ".", path));
    const int count = scandir(path, &names, NULL, alphasort);
    if (count < 0) {
        return ATC_FAIL(&call->reporter, ATC_NOT_FOUND, "file-not-found", "choose another",
                        "cannot list the folder \"%s\"", path);
    }
    atc_put_text(call->reply, "path", path);
    json_object *entries = atc_put_list(call->reply, "entries");
    for (int i = 0; entries != NULL && i < count; i++) {
        list_entry(call, entries, path, names[i]->d_name, true);
    }
    for (int i = 0; i < count; i++) {
        if (entries != NULL) {
            list_entry(call, entries, path, names[i]->d_name, false);
        }
        free(names[i]);
    }
    free(names);
    const size_t name = (size_t)(atc_path_name(path) - path);
    const bool top = path[1] == '\0';
    path[name > 1 ? name - 1 : name] = '\0';
    atc_put_text(call->reply, "parent",
                 !top && atc_folders_hold(call->editor->folders, path) ? path : NULL);
    return ATC_OK;
}

static atc_status may_leave(atc_call *call) {
    const atc_document *document = call->editor->work.document;
    const bool discard = atc_json_flag(&call->request, "discard", false);
    ATC_TRY(atc_call_read(call));
    atc_recording_finish(call->editor);
    atc_editor_plugins_store(call->editor);
    if (document != NULL && !discard && atc_document_get_state(document).dirty) {
        return ATC_REFUSE(call, "unsaved-changes", "save them, or discard them",
                          "\"%s\" has unsaved changes", atc_path_name(call->document_path));
    }
    return ATC_OK;
}

// A page gets the new state before any news of the new document.
static atc_status announce(atc_editor *editor) {
    struct atc_listener *listeners = editor->events.listeners;
    editor->events.listeners = NULL;
    json_object *state = atc_editor_state(editor);
    editor->events.listeners = listeners;
    atc_events_send(&editor->events, "state", state);
    return ATC_OK;
}

static atc_status open_and_announce(atc_call *call, const char *path) {
    ATC_TRY(atc_work_open(call->editor, path));
    return announce(call->editor);
}

// The request's name for a song that is not there yet, or else `stem` with a number if need be.
static atc_status new_song_path(atc_call *call, const char *field, const char *stem, size_t length,
                                char path[static PATH_MAX]) {
    struct stat about;
    char name[PATH_MAX];
    const bool chosen = atc_json_has(&call->request, field);
    (void)atc_path_format(name, "%.*s.msong", (int)length, stem);
    ATC_TRY(atc_call_path(call, field, name, path));
    for (int number = 2; !chosen && lstat(path, &about) == 0; number++) {
        (void)atc_path_format(name, "%.*s %d.msong", (int)length, stem, number);
        ATC_TRY(atc_call_path(call, field, name, path));
    }
    if (atc_path_kind_of(path, NULL) != ATC_PATH_SONG) {
        return ATC_REFUSE(call, "wrong-kind", "end it in .msong", "\"%s\" is no name for a song",
                          atc_path_name(path));
    }
    if (lstat(path, &about) == 0) {
        return ATC_REFUSE(call, "file-exists", "choose another name, or open that one",
                          "\"%s\" is there already", atc_path_name(path));
    }
    return ATC_OK;
}

atc_status atc_route_new(atc_call *call) {
    char path[PATH_MAX];
    atc_document *document = NULL;
    ATC_TRY(may_leave(call));
    ATC_TRY(new_song_path(call, "path", "Untitled", strlen("Untitled"), path));
    ATC_TRY(atc_document_create(path, &call->host, &document));
    const atc_status status = atc_document_save(document, false);
    atc_document_close(document);
    return status == ATC_OK ? open_and_announce(call, path) : status;
}

atc_status atc_route_demo(atc_call *call) {
    const atc_embedded_file *demo = atc_embedded_demo;
    char path[PATH_MAX];
    ATC_TRY(demo->name == NULL ? ATC_NOT_FOUND : may_leave(call));
    ATC_TRY(new_song_path(call, "path", "Demo", strlen("Demo"), path));
    ATC_TRY(atc_atomic_file_save(&call->host, path, demo->bytes, demo->size));
    return open_and_announce(call, path);
}

atc_status atc_route_open(atc_call *call) {
    char path[PATH_MAX];
    ATC_TRY(atc_call_path(call, "path", NULL, path));
    ATC_TRY(may_leave(call));
    return open_and_announce(call, path);
}

atc_status atc_route_revert(atc_call *call) {
    return open_and_announce(call, call->document_path);
}

atc_status atc_route_close(atc_call *call) {
    ATC_TRY(may_leave(call));
    atc_recovery_discard(call->editor);
    atc_work_close(call->editor);
    return announce(call->editor);
}

static atc_status import_midi(atc_call *call, const char *input, char output[static PATH_MAX]) {
    size_t ending = 0;
    atc_midi_file *file = NULL;
    if (atc_path_kind_of(input, &ending) != ATC_PATH_MIDI) {
        return ATC_REFUSE(call, "wrong-kind", "choose a folder of stems, or a .mid file",
                          "cannot import \"%s\"", atc_path_name(input));
    }
    ATC_TRY(new_song_path(call, "output", input, strlen(input) - ending, output));
    ATC_TRY(atc_midi_file_open(input, &call->host, &file));
    const atc_status status = atc_song_import_midi(file, NULL, output, &call->host);
    atc_midi_file_close(file);
    return status;
}

// A manifest that is there is brought up to date, and keeps its edits.
static atc_status import_folder(atc_call *call, const char *input, char output[static PATH_MAX]) {
    static const atc_range numbers = {1, 32, true, "write a meter such as [3, 4]"};
    const atc_json meter = atc_json_get(&call->request, "meter");
    const atc_json beats = atc_json_item(&meter, 0);
    const atc_json unit = atc_json_item(&meter, 1);
    const atc_import_options options = {
        .host = &call->host,
        .folder = input,
        .manifest = output,
        .tempo = atc_json_number(&call->request, "tempo", &atc_range_tempo, 0),
        .numerator = (int32_t)atc_json_as_number(&beats, &numbers, 0),
        .denominator = (int32_t)atc_json_as_number(&unit, &numbers, 0)};
    char name[PATH_MAX];
    (void)atc_path_format(name, "%s/%s.mmusic", input, atc_path_name(input));
    ATC_TRY(atc_call_path(call, "output", name, output));
    if (atc_path_kind_of(output, NULL) != ATC_PATH_MANIFEST) {
        return ATC_REFUSE(call, "wrong-kind", "end it in .mmusic",
                          "\"%s\" is no name for a manifest", atc_path_name(output));
    }
    atc_import *import = NULL;
    ATC_TRY(atc_import_folder(&options, &import));
    atc_status status =
        atc_folders_resolve(call->editor->folders, import->record_path, &call->reporter, name);
    status = status == ATC_OK ? atc_import_save(import) : status;
    atc_import_free(import);
    return status;
}

atc_status atc_route_import(atc_call *call) {
    char input[PATH_MAX];
    char output[PATH_MAX];
    struct stat about;
    ATC_TRY(atc_call_path(call, "path", NULL, input));
    ATC_TRY(may_leave(call));
    const bool folder = stat(input, &about) == 0 && S_ISDIR(about.st_mode);
    ATC_TRY((folder ? import_folder : import_midi)(call, input, output));
    (void)atc_put(call->reply, "problems", json_object_get(call->problems));
    return open_and_announce(call, output);
}

atc_status atc_start_with(atc_editor *editor, const char *path) {
    char song[PATH_MAX];
    const bool midi = atc_path_kind_of(path, NULL) == ATC_PATH_MIDI;
    atc_call call;
    atc_call_begin(&call, editor, NULL, 0);
    call.host.report = atc_report_to_stderr;
    call.request = atc_json_root(&call.json);
    editor->call = &call;
    atc_status status = midi ? import_midi(&call, path, song) : ATC_OK;
    status = status == ATC_OK ? atc_work_open(editor, midi ? song : path) : status;
    editor->call = NULL;
    atc_call_end(&call);
    return status;
}
