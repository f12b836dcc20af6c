// The document's file, and the copy beside it that outlives a crash.
//
// Unsaved work goes to .NAME.unsaved. One that is found on opening becomes .NAME.recovered, so that
// new work cannot replace it before the user has decided.
#include "base/file.h"
#include "editor/editor.h"
#include "editor/routes.h"
#include "song/reader.h"

#include <stdio.h>
#include <unistd.h>

#define MOST_BYTES ((size_t)ATC_SONG_MAX_MEBIBYTES << 20U)

static bool path_beside(const atc_work *work, const char *ending, char path[static PATH_MAX]) {
    const char *name = atc_path_name(work->path);
    return work->document != NULL &&
           atc_path_format(path, "%.*s.%s.%s", (int)(name - work->path), work->path, name, ending);
}

void atc_recovery_discard(atc_editor *editor) {
    char path[PATH_MAX];
    editor->work.recovery_due = 0;
    if (path_beside(&editor->work, "unsaved", path)) {
        (void)unlink(path);
    }
}

void atc_recovery_write(atc_editor *editor) {
    atc_work *work = &editor->work;
    char path[PATH_MAX];
    char resolved[PATH_MAX];
    if (!path_beside(work, "unsaved", path) || !atc_document_get_state(work->document).dirty) {
        atc_recovery_discard(editor);
        return;
    }
    work->recovery_due = 0;
    atc_reporter reporter = {.host = &editor->noticing, .file = path};
    // A link in its place would have the copy written over whatever that leads to.
    if (atc_folders_resolve(editor->folders, path, &reporter, resolved) != ATC_OK ||
        strcmp(path, resolved) != 0 || atc_document_save_copy(work->document, path) != ATC_OK) {
        atc_report_warning(&reporter, "no-recovery", "save soon",
                           "cannot keep a copy of the unsaved work in \"%s\"", path);
    }
}

void atc_recovery_find(atc_editor *editor) {
    char unsaved[PATH_MAX];
    char recovered[PATH_MAX];
    if (path_beside(&editor->work, "unsaved", unsaved) &&
        path_beside(&editor->work, "recovered", recovered)) {
        (void)rename(unsaved, recovered);
        editor->work.recoverable = access(recovered, R_OK) == 0;
    }
}

static bool is_later(atc_file_stamp a, atc_file_stamp b) {
    return a.seconds != b.seconds ? a.seconds > b.seconds : a.nanoseconds > b.nanoseconds;
}

static atc_status take_up(atc_call *call, const char *path) {
    atc_work *work = &call->editor->work;
    char *text = NULL;
    size_t size = 0;
    if (atc_file_load(&call->host, path, MOST_BYTES, &text, &size) != ATC_OK) {
        return ATC_FAIL(&call->reporter, ATC_NOT_FOUND, "file-not-found", "",
                        "there is no unsaved work to recover");
    }
    const char *patch = NULL;
    const atc_status status =
        atc_document_replace(work->document, text, size, "Recover unsaved work", &patch);
    atc_release(&call->host, text);
    ATC_TRY(status);
    work->recovered_over_newer = is_later(work->seen, atc_file_stamp_of(path));
    atc_work_changed(call->editor, patch);
    atc_recovery_write(call->editor);
    return ATC_OK;
}

atc_status atc_route_recover(atc_call *call) {
    char path[PATH_MAX];
    atc_json_require(&call->request, "accept");
    const bool accept = atc_json_flag(&call->request, "accept", false);
    ATC_TRY(atc_call_read(call));
    ATC_TRY(path_beside(&call->editor->work, "recovered", path) ? ATC_OK : ATC_NOT_FOUND);
    ATC_TRY(accept ? take_up(call, path) : ATC_OK);
    (void)unlink(path);
    call->editor->work.recoverable = false;
    atc_work_tell(call->editor);
    return ATC_OK;
}

static bool has_comments(const atc_editor *editor) {
    char *text = NULL;
    size_t size = 0;
    bool found = false;
    bool quoted = false;
    (void)atc_file_load(&editor->quiet, editor->work.path, MOST_BYTES, &text, &size);
    for (size_t i = 0; i < size && !found; i++) {
        found = !quoted && text[i] == '/';
        quoted = quoted != (text[i] == '"');
        i += text[i] == '\\';
    }
    atc_release(&editor->quiet, text);
    return found;
}

void atc_work_look_at_file(atc_editor *editor) {
    atc_work *work = &editor->work;
    const atc_file_stamp stamp = atc_file_stamp_of(work->path);
    if (work->document == NULL || stamp.inode == 0 || atc_same_stamp(stamp, work->seen)) {
        return;
    }
    work->seen = stamp;
    work->changed_outside = atc_document_changed_outside(work->document);
    const bool commented = has_comments(editor);
    work->review_due = commented != work->has_comments ? 1 : work->review_due;
    work->has_comments = commented;
    if (work->changed_outside) {
        atc_work_tell(editor);
    }
}

atc_status atc_route_save(atc_call *call) {
    atc_editor *editor = call->editor;
    atc_work *work = &editor->work;
    char resolved[PATH_MAX];
    const bool overwrite = atc_json_flag(&call->request, "overwrite", false);
    ATC_TRY(atc_call_read(call));
    ATC_TRY(atc_folders_resolve(editor->folders, work->path, &call->reporter, resolved));
    if (work->recovered_over_newer && !overwrite) {
        return ATC_REFUSE(call, "changed-outside", "open it again, or choose to overwrite it",
                          "the file is newer than the work that was recovered");
    }
    atc_editor_plugins_store(editor);
    ATC_TRY(atc_document_save(work->document, overwrite));
    work->recovered_over_newer = false;
    atc_recovery_discard(editor);
    atc_work_look_at_file(editor);
    atc_work_tell(editor);
    atc_games_reload(editor, work->path);
    return ATC_OK;
}
