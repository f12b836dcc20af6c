#include "attacca/watch.h"

#include "base/held_reports.h"
#include "base/host.h"
#include "base/sized.h"
#include "base/thread.h"
#include "plan/music.h"
#include "watch/file_set.h"

// A DAW exports one stem after another, so a load waits until a whole interval has been quiet.
#define INTERVAL_NANOSECONDS 250000000

struct atc_watcher {
    atc_host host;
    atc_arena arena;
    const char *path;
    atc_music_options options;
    atc_worker *worker; // null without threads
    int64_t next_look;
    atomic_bool busy; // while it is set, the rest is the worker's

    atc_file_set files;
    bool changed;
    int32_t missing_files; // of the last music that was handed out
    atc_held_reports reports;
    atc_music *edited;
};

static atc_status open_file(void *context, const char *path, void **file, uint64_t *bytes) {
    atc_watcher *watcher = context;
    ATC_TRY(atc_file_set_add(&watcher->files, path));
    return watcher->host.open_file(watcher->host.file_context, path, file, bytes);
}

static atc_status read_file(void *context, void *file, uint64_t offset, void *out, size_t bytes) {
    const atc_host *host = &((atc_watcher *)context)->host;
    return host->read_file(host->file_context, file, offset, out, bytes);
}

static void close_file(void *context, void *file) {
    const atc_host *host = &((atc_watcher *)context)->host;
    host->close_file(host->file_context, file);
}

// Learns which files the music is made of by seeing them opened.
static atc_status load(atc_watcher *watcher, atc_music **music) {
    atc_host observing = watcher->host;
    observing.file_context = watcher;
    observing.open_file = open_file;
    observing.read_file = read_file;
    observing.close_file = close_file;
    observing.report_context = &watcher->reports;
    observing.report = atc_hold_report;
    atc_music_options options = watcher->options;
    options.host = &observing;
    atc_file_set_free(&watcher->files);
    ATC_TRY(atc_music_open(watcher->path, &options, music));
    (*music)->host = watcher->host; // it may outlive the watcher
    return ATC_OK;
}

static void refuse_edit(atc_watcher *watcher) {
    atc_host holding = watcher->host;
    holding.report_context = &watcher->reports;
    holding.report = atc_hold_report;
    atc_reporter reporter = {.host = &holding, .file = watcher->path};
    atc_report_warning(&reporter, "reload-refused", "mend it and save again",
                       "the saved music is broken, so the last good version plays on");
}

static void reload(atc_watcher *watcher) {
    atc_music *music = NULL;
    const bool whole =
        load(watcher, &music) == ATC_OK && music->missing_files <= watcher->missing_files;
    // What was read while someone wrote may be half of each version.
    watcher->changed = watcher->files.files == NULL || atc_file_set_look(&watcher->files);
    if (watcher->changed) {
        atc_release_reports(&watcher->reports, NULL, NULL);
    } else if (whole) {
        watcher->missing_files = music->missing_files;
        watcher->edited = music;
        return;
    } else {
        refuse_edit(watcher);
    }
    atc_music_close(music);
}

static void look(void *context) {
    atc_watcher *watcher = context;
    if (!atomic_load(&watcher->busy)) {
        return;
    }
    if (atc_file_set_look(&watcher->files)) {
        watcher->changed = true;
    } else if (watcher->changed) {
        reload(watcher);
    }
    atomic_store(&watcher->busy, false);
}

static void pass_on_reports(atc_watcher *watcher) {
    atc_release_reports(&watcher->reports, watcher->host.report, watcher->host.report_context);
}

atc_music *atc_watcher_poll(atc_watcher *watcher) {
    if (watcher == NULL || atomic_load(&watcher->busy)) {
        return NULL;
    }
    pass_on_reports(watcher);
    atc_music *edited = watcher->edited;
    watcher->edited = NULL;
    const int64_t now = atc_clock_nanoseconds();
    if (now >= watcher->next_look) {
        watcher->next_look = now + INTERVAL_NANOSECONDS;
        atomic_store(&watcher->busy, true);
        if (watcher->worker != NULL) {
            atc_worker_wake(watcher->worker);
        } else {
            look(watcher);
        }
    }
    return edited;
}

static atc_status keep_arguments(atc_watcher *watcher, const char *path) {
    atc_music_options *options = &watcher->options;
    watcher->path = atc_arena_copy_text(&watcher->arena, path);
    const int32_t count =
        options->preload_sections != NULL ? atc_max32(options->preload_section_count, 0) : 0;
    const char **names = atc_arena_allocate(&watcher->arena, (size_t)count, sizeof *names);
    if (watcher->path == NULL || names == NULL) {
        return ATC_OUT_OF_MEMORY;
    }
    for (int32_t i = 0; i < count; i++) {
        const char *name = options->preload_sections[i];
        names[i] = atc_arena_copy_text(&watcher->arena, name != NULL ? name : "");
        if (names[i] == NULL) {
            return ATC_OUT_OF_MEMORY;
        }
    }
    options->preload_sections = count > 0 ? names : NULL;
    return ATC_OK;
}

static atc_status begin(atc_watcher *watcher, const char *path, atc_music **music) {
    ATC_TRY(atc_explain_memory(&watcher->host, path, keep_arguments(watcher, path)));
    const atc_status started = atc_worker_start(&watcher->host, look, watcher, &watcher->worker);
    if (started != ATC_OK && started != ATC_UNSUPPORTED) {
        return atc_explain_memory(&watcher->host, path, started);
    }
    const atc_status status = load(watcher, music);
    pass_on_reports(watcher);
    watcher->missing_files = status == ATC_OK ? (*music)->missing_files : 0;
    return status;
}

atc_status atc_watcher_open(const char *path, const atc_music_options *options,
                            atc_watcher **watcher, atc_music **music) {
    if (watcher == NULL || music == NULL) {
        return ATC_INVALID_ARGUMENT;
    }
    *watcher = NULL;
    *music = NULL;
    atc_music_options checked = atc_music_options_defaults();
    atc_host host;
    ATC_TRY(atc_sized_read(&checked, sizeof checked, options));
    ATC_TRY(path == NULL ? ATC_INVALID_ARGUMENT : atc_host_resolve(checked.host, &host));
    atc_watcher *created = atc_allocate(&host, 1, sizeof *created);
    if (created == NULL) {
        return atc_explain_memory(&host, path, ATC_OUT_OF_MEMORY);
    }
    created->host = host;
    created->options = checked;
    created->arena.host = &created->host;
    created->files.arena.host = &created->host;
    created->reports.arena.host = &created->host;
    const atc_status status = begin(created, path, music);
    if (status != ATC_OK) {
        atc_watcher_close(created);
        return status;
    }
    *watcher = created;
    return ATC_OK;
}

void atc_watcher_close(atc_watcher *watcher) {
    if (watcher == NULL) {
        return;
    }
    const atc_host host = watcher->host;
    atc_worker_stop(watcher->worker);
    atc_music_close(watcher->edited);
    atc_release_reports(&watcher->reports, NULL, NULL);
    atc_file_set_free(&watcher->files);
    atc_arena_free(&watcher->arena);
    atc_release(&host, watcher);
}
