// The document that is open, and what the editor knows about it.
#ifndef ATC_EDITOR_WORK_H
#define ATC_EDITOR_WORK_H

#include "bake/bake.h"
#include "editor/call.h"
#include "editor/sources.h"
#include "engine/file_stamp.h"
#include "song/document.h"

#include <sys/stat.h>

typedef enum atc_path_kind {
    ATC_PATH_SONG,
    ATC_PATH_MANIFEST,
    ATC_PATH_ARRANGEMENT,
    // The rest are no documents.
    ATC_PATH_MIDI,
    ATC_PATH_AUDIO,
    ATC_PATH_BANK,
    ATC_PATH_OTHER,
} atc_path_kind;

// By its ending, whose length goes to `ending` unless that is null.
atc_path_kind atc_path_kind_of(const char *path, size_t *ending);
const char *atc_path_kind_name(atc_path_kind kind);

typedef struct atc_work {
    atc_document *document; // null on the start page, when all of this is zero
    atc_path_kind kind;
    char path[PATH_MAX];

    // As of the last review.
    atc_music *music; // with the document's indexes; a song's has no stems. May be null
    bool has_comments, baked, bake_is_current;
    char bake_path[PATH_MAX];
    int64_t bake_time;
    atc_file_hashes *hashes;
    atc_sources sources;

    atc_file_stamp seen; // the file, when it was last looked at
    bool changed_outside;
    bool recoverable;
    bool recovered_over_newer;        // the file was written after the work that was recovered
    int64_t review_due, recovery_due; // 0 for none
    int64_t uncopied_since;
} atc_work;

// Replaces the open document. After a failure, which it reports to `answering`, that stays open.
atc_status atc_work_open(atc_editor *editor, const char *path);
void atc_work_close(atc_editor *editor);

// Null unless a song is open.
const atc_song *atc_work_song(const atc_work *work);

// The protocol's DocumentInfo, or null. `tell` sends it if it has changed.
struct json_object *atc_work_describe(const atc_editor *editor);
void atc_work_tell(atc_editor *editor);

void atc_work_tend(atc_editor *editor, int64_t now);

// edits.c: passes a change of the document on to the pages and to the sound.
void atc_work_changed(atc_editor *editor, const char *patch);

// An edit of the editor's own making. Takes the action over.
atc_status atc_work_edit(atc_editor *editor, struct json_object *action);

// review.c: brings the music, the problems and the state of the bake up to date, if that is due.
void atc_work_review(atc_editor *editor);

// saving.c
void atc_work_look_at_file(atc_editor *editor);
void atc_recovery_find(atc_editor *editor);
void atc_recovery_write(atc_editor *editor); // or delete, if there is nothing unsaved
void atc_recovery_discard(atc_editor *editor);

#endif
