#include "editor/work.h"

#include "attacca/arrangement.h"
#include "cli/kind.h"
#include "cli/midi_kind.h"
#include "editor/editor.h"
#include "formats/manifest.h"
#include "import/import.h"

#include <json-c/json.h>

static const struct {
    const char *name;
    const char *endings[4];
    bool (*is)(const char *path); // for those that the other commands know
} kinds[ATC_PATH_OTHER] = {
    {"song", .endings = {".msong", ".mfsong"}}, {"manifest", .endings = {".mmusic", ".mfmusic"}},
    {"arrangement", .endings = {".opm.json"}},  {"midi", .is = atc_is_midi_path},
    {"audio", .is = atc_import_is_audio},       {"bank", .endings = {".sf2", ".sf3", ".sfz"}},
};

static const char *ending_as(atc_path_kind kind, const char *path) {
    for (const char *const *known = kinds[kind].endings; *known != NULL; known++) {
        if (atc_has_suffix(path, *known)) {
            return *known;
        }
    }
    return kinds[kind].is != NULL && kinds[kind].is(path) ? strrchr(path, '.') : NULL;
}

atc_path_kind atc_path_kind_of(const char *path, size_t *ending) {
    for (atc_path_kind kind = ATC_PATH_SONG; kind < ATC_PATH_OTHER; kind++) {
        const char *found = ending_as(kind, path);
        if (found != NULL) {
            if (ending != NULL) {
                *ending = strlen(found);
            }
            return kind;
        }
    }
    return ATC_PATH_OTHER;
}

const char *atc_path_kind_name(atc_path_kind kind) {
    return kinds[kind].name;
}

// Its shape alone, so that a manifest which does not compile can be opened and mended.
static atc_status check_manifest(const char *path, const char *text, size_t size,
                                 const atc_host *host) {
    atc_arena arena = {.host = host};
    atc_reporter reporter = {.host = host, .file = path};
    atc_manifest manifest;
    const atc_status status = atc_manifest_parse(&arena, &reporter, path, text, size, &manifest);
    atc_arena_free(&arena);
    return status;
}

static atc_status check_project(const char *path, const char *text, size_t size,
                                const atc_host *host) {
    atc_project *project = NULL;
    (void)path;
    const atc_status status = atc_project_parse(text, size, host, &project);
    atc_project_close(project);
    return status;
}

atc_status atc_work_open(atc_editor *editor, const char *path) {
    static const atc_document_format manifest = {"adaptive", ATC_MANIFEST_FORMAT, check_manifest};
    static const atc_document_format project = {NULL, 1, check_project};
    static const atc_document_format *const formats[] = {NULL, &manifest, &project};
    const atc_path_kind kind = atc_path_kind_of(path, NULL);
    if (kind > ATC_PATH_ARRANGEMENT) {
        atc_reporter reporter = {.host = &editor->answering, .file = path};
        return ATC_FAIL(&reporter, ATC_UNSUPPORTED, "wrong-kind",
                        "choose a .msong, .mmusic or .opm.json file",
                        "the editor does not open \"%s\"", atc_path_name(path));
    }
    atc_document *document = NULL;
    ATC_TRY(atc_document_open_as(formats[kind], path, &editor->answering, &document));
    atc_recovery_discard(editor);
    atc_work_close(editor);
    atc_work *work = &editor->work;
    work->document = document;
    work->kind = kind;
    work->hashes = atc_file_hashes_create(&editor->quiet);
    work->review_due = 1;
    (void)atc_path_format(work->path, "%s", path);
    atc_recovery_find(editor);
    atc_work_look_at_file(editor);
    atc_audition_follow(editor);
    return ATC_OK;
}

void atc_work_close(atc_editor *editor) {
    atc_work *work = &editor->work;
    char refused[PATH_MAX];
    atc_job_abandon(editor);
    atc_recording_close(editor);
    atc_audition_close(editor);
    atc_editor_plugins_forget(editor);
    atc_music_close(work->music);
    atc_file_hashes_destroy(work->hashes);
    atc_file_set_free(&work->sources.files);
    atc_document_close(work->document);
    memset(work, 0, sizeof *work);
    memset(editor->noticed, 0, sizeof editor->noticed);
    (void)atc_folders_take_refused(editor->folders, refused);
    json_object_put(editor->told.problems);
    editor->told.problems = json_object_new_array();
}

const atc_song *atc_work_song(const atc_work *work) {
    return work->document == NULL ? NULL : atc_document_song(work->document);
}

json_object *atc_work_describe(const atc_editor *editor) {
    const atc_work *work = &editor->work;
    if (work->document == NULL) {
        return NULL;
    }
    const atc_document_state state = atc_document_get_state(work->document);
    json_object *info = json_object_new_object();
    atc_put_text(info, "kind", atc_path_kind_name(work->kind));
    atc_put_text(info, "path", work->path);
    atc_put_number(info, "revision", (double)state.revision);
    atc_put_number(info, "sourcesRevision", (double)work->sources.revision);
    atc_put_flag(info, "dirty", state.dirty);
    atc_put_flag(info, "readOnly", state.read_only);
    atc_put_text(info, "undo", state.undo);
    atc_put_text(info, "redo", state.redo);
    atc_put_flag(info, "changedOutside", work->changed_outside || work->recovered_over_newer);
    atc_put_flag(info, "recoverable", work->recoverable);
    json_object *bake = atc_put(info, "bake", work->baked ? json_object_new_object() : NULL);
    atc_put_text(bake, "path", work->bake_path);
    atc_put_number(bake, "time", (double)work->bake_time);
    atc_put_flag(bake, "outOfDate", !work->bake_is_current);
    return info;
}

void atc_work_tell(atc_editor *editor) {
    atc_events_update(&editor->events, "document", &editor->told.document,
                      atc_work_describe(editor));
}

void atc_work_tend(atc_editor *editor, int64_t now) {
    const atc_work *work = &editor->work;
    if (work->review_due != 0 && now >= work->review_due) {
        atc_work_review(editor);
    }
    if (work->recovery_due != 0 && now >= work->recovery_due) {
        atc_recovery_write(editor);
    }
}
