#include "editor/sources.h"

#include "editor/editor.h"

static void add(atc_sources *sources, const char *path) {
    if (path != NULL) {
        (void)atc_file_set_add(&sources->files, path);
    }
}

void atc_sources_list(atc_editor *editor, const atc_song *song) {
    atc_sources *sources = &editor->work.sources;
    sources->changed |= atc_file_set_look(&sources->files);
    atc_file_set_free(&sources->files);
    sources->files.arena.host = &editor->quiet;
    for (int32_t i = 0; song != NULL && i < song->track_count; i++) {
        add(sources, song->tracks[i].instrument.file);
        for (int32_t j = 0; j < song->tracks[i].clip_count; j++) {
            add(sources, song->tracks[i].clips[j].file);
        }
    }
}

static atc_status open_file(void *context, const char *path, void **file, uint64_t *bytes) {
    atc_editor *editor = context;
    add(&editor->work.sources, path);
    return editor->quiet.open_file(editor->quiet.file_context, path, file, bytes);
}

// Of the folders' callbacks, only opening has a use for its context.
atc_host atc_sources_host(atc_editor *editor, const atc_host *host) {
    atc_host listing = *host;
    listing.file_context = editor;
    listing.open_file = open_file;
    return listing;
}

void atc_sources_look(atc_editor *editor) {
    atc_work *work = &editor->work;
    atc_sources *sources = &work->sources;
    // A DAW writes one file after another, so this waits for a look that finds nothing new.
    if (atc_file_set_look(&sources->files)) {
        sources->changed = true;
    } else if (sources->changed) {
        sources->changed = false;
        sources->revision++;
        work->review_due = 1;
        atc_audition_follow(editor);
        atc_work_review(editor);
        atc_games_reload(editor, work->path);
    }
}
