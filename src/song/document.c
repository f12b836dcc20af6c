#include "song/document.h"

#include "audiowrite/atomic_file.h"
#include "base/file.h"
#include "base/host.h"
#include "base/random.h"
#include "song/edit.h"
#include "song/reader.h"
#include "song/validate.h"

#include <json-c/json.h>
#include <stdio.h>
#include <time.h>

struct atc_document {
    atc_host host;
    const atc_song *song;
    atc_history history; // its root is the tree
    atc_text patch;
    uint64_t revision;
    uint64_t on_disk; // the file's fingerprint when it was last read or written
};

// 0 for no file.
static uint64_t fingerprint(const atc_host *host, const char *path) {
    char *text = NULL;
    size_t size = 0;
    const atc_status status =
        atc_file_load(host, path, (size_t)ATC_SONG_MAX_MEBIBYTES << 20U, &text, &size);
    if (status != ATC_OK) {
        return status == ATC_NOT_FOUND ? 0 : 1;
    }
    const uint64_t hash = atc_hash_text(text);
    atc_release(host, text);
    return hash;
}

static atc_status start(const char *path, const char *text, size_t size, const atc_host *given,
                        atc_document **document) {
    *document = NULL;
    atc_host host;
    ATC_TRY(atc_host_resolve(given, &host));
    atc_document *made = atc_allocate(&host, 1, sizeof *made);
    if (made == NULL) {
        return ATC_OUT_OF_MEMORY;
    }
    made->host = host;
    made->patch.host = &made->host;
    made->on_disk = text == NULL ? fingerprint(&host, path) : 0;
    atc_reporter reporter = {.host = &made->host, .file = path};
    atc_json_document json = atc_song_json(NULL, &reporter);
    atc_status status =
        text == NULL ? atc_json_load(&json, path) : atc_json_parse(&json, text, size);
    made->history = (atc_history){.host = &made->host,
                                  .root = json.root,
                                  .saved = text == NULL ? 0 : SIZE_MAX,
                                  .patch.host = &made->host};
    status = status == ATC_OK ? atc_song_compile(json.root, &reporter, false, &made->song) : status;
    if (status != ATC_OK) {
        atc_document_close(made);
        return status;
    }
    *document = made;
    return ATC_OK;
}

atc_status atc_document_open(const char *path, const atc_host *host, atc_document **document) {
    return start(path, NULL, 0, host, document);
}

atc_status atc_document_parse(const char *path, const char *text, size_t size, const atc_host *host,
                              atc_document **document) {
    return start(path, text == NULL ? "" : text, size, host, document);
}

atc_status atc_document_create(const char *path, const atc_host *host, atc_document **document) {
    struct timespec now = {0};
    (void)timespec_get(&now, TIME_UTC);
    const uint64_t uid = atc_hash_combine(
        atc_hash_combine(atc_hash_text(path), (uint64_t)now.tv_sec), (uint64_t)now.tv_nsec);
    char text[256];
    (void)snprintf(text, sizeof text,
                   "{\"format\": %d, \"uid\": \"sng_%012llx\", \"tempo\": 120, "
                   "\"timeSignature\": [4, 4], \"ppq\": %d, \"tracks\": []}",
                   ATC_SONG_FORMAT, (unsigned long long)(uid >> 16U), ATC_PPQ);
    return start(path, text, strlen(text), host, document);
}

void atc_document_close(atc_document *document) {
    if (document == NULL) {
        return;
    }
    atc_song_release(document->song);
    atc_history_free(&document->history);
    json_object_put(document->history.root);
    atc_text_free(&document->patch);
    const atc_host host = document->host;
    atc_release(&host, document);
}

const atc_song *atc_document_song(const atc_document *document) {
    return document->song;
}

atc_document_state atc_document_get_state(const atc_document *document) {
    const atc_history *history = &document->history;
    return (atc_document_state){
        .revision = document->revision,
        .dirty = history->done != history->saved,
        .read_only = document->song->format > ATC_SONG_FORMAT,
        .undo = history->done > 0 ? history->steps[history->done - 1].label : NULL,
        .redo = history->done < history->count ? history->steps[history->done].label : NULL,
    };
}

static atc_reporter reporter_of(const atc_document *document) {
    return (atc_reporter){.host = &document->host, .file = document->song->path};
}

static atc_status check_writable(const atc_document *document) {
    atc_reporter reporter = reporter_of(document);
    return document->song->format <= ATC_SONG_FORMAT
               ? ATC_OK
               : ATC_FAIL(&reporter, ATC_UNSUPPORTED, "read-only", "update Attacca to edit it",
                          "the song has the newer format %d, so it is read-only",
                          (int)document->song->format);
}

static void begin_change(atc_document *document, const char **patch) {
    atc_text_cut(&document->history.patch, 0);
    atc_text_cut(&document->patch, 0);
    if (patch != NULL) {
        *patch = "[]";
    }
}

static atc_status close_patch(atc_document *document) {
    const atc_text *items = &document->history.patch;
    atc_text_add(&document->patch, "[");
    atc_text_add(&document->patch, items->size == 0 ? "" : items->bytes);
    atc_text_add(&document->patch, "]");
    return items->failed || document->patch.failed ? ATC_OUT_OF_MEMORY : ATC_OK;
}

static void finish_change(atc_document *document, const atc_song *song, const char **patch) {
    atc_song_release(document->song);
    document->song = song;
    document->revision++;
    if (patch != NULL) {
        *patch = document->patch.bytes;
    }
}

static atc_status run(atc_document *document, atc_json_document *json, const char **patch) {
    static const atc_range gestures = {0, 9e15, true, "use a whole number for each drag"};
    atc_edit edit = {.history = &document->history,
                     .song = atc_song_retain(document->song),
                     .action = atc_json_root(json)};
    const uint64_t gesture = (uint64_t)atc_json_number(&edit.action, "gesture", &gestures, 0);
    atc_status status = atc_edit_run(&edit);
    const bool changed = document->history.open.count > 0;
    status = status == ATC_OK ? close_patch(document) : status;
    status =
        status == ATC_OK ? atc_history_commit(&document->history, edit.label, gesture) : status;
    if (status == ATC_OK && changed) {
        finish_change(document, edit.song, patch);
    } else {
        atc_history_roll_back(&document->history);
        atc_song_release(edit.song);
    }
    return status;
}

atc_status atc_document_edit(atc_document *document, const char *action, size_t size,
                             const char **patch) {
    begin_change(document, patch);
    ATC_TRY(check_writable(document));
    atc_arena arena = {.host = &document->host};
    atc_reporter reporter = {.host = &document->host};
    atc_json_document json = atc_song_json(&arena, &reporter);
    atc_status status = atc_json_parse(&json, action, size);
    status = status == ATC_OK ? run(document, &json, patch) : status;
    atc_json_close(&json);
    atc_arena_free(&arena);
    return status;
}

static atc_status travel(atc_document *document, bool (*go)(atc_history *),
                         bool (*go_back)(atc_history *), const char **patch) {
    begin_change(document, patch);
    if (!go(&document->history)) {
        return ATC_OK;
    }
    const atc_reporter reporter = reporter_of(document);
    const atc_song *song = NULL;
    atc_status status = close_patch(document);
    status = status == ATC_OK ? atc_song_compile(document->history.root, &reporter, true, &song)
                              : status;
    if (status == ATC_OK) {
        finish_change(document, song, patch);
    } else {
        (void)go_back(&document->history);
    }
    return status;
}

atc_status atc_document_undo(atc_document *document, const char **patch) {
    return travel(document, atc_history_undo, atc_history_redo, patch);
}

atc_status atc_document_redo(atc_document *document, const char **patch) {
    return travel(document, atc_history_redo, atc_history_undo, patch);
}

void atc_document_write(const atc_document *document, bool as_file, atc_text *text) {
    (as_file ? atc_text_add_json_file : atc_text_add_json)(text, document->history.root);
}

static atc_status save_tree(json_object *root, const char *path, const atc_host *host,
                            uint64_t *written) {
    atc_reporter reporter = {.host = host, .file = path};
    const atc_json_document limits = atc_song_json(NULL, &reporter);
    atc_text text = {.host = host};
    atc_text_add_json_file(&text, root);
    atc_status status =
        text.failed ? ATC_OUT_OF_MEMORY : atc_json_check_size(&limits, text.bytes, text.size);
    status = status == ATC_OK ? atc_atomic_file_save(host, path, text.bytes, text.size) : status;
    if (status == ATC_OK && written != NULL) {
        *written = atc_hash_text(text.bytes);
    }
    atc_text_free(&text);
    return status;
}

atc_status atc_song_save_tree(json_object *root, const char *path, const atc_host *host) {
    return save_tree(root, path, host, NULL);
}

atc_status atc_document_save(atc_document *document, bool overwrite) {
    ATC_TRY(check_writable(document));
    const char *path = document->song->path;
    const uint64_t found = overwrite ? 0 : fingerprint(&document->host, path);
    if (found != 0 && found != document->on_disk) {
        atc_reporter reporter = reporter_of(document);
        return ATC_FAIL(&reporter, ATC_IO_ERROR, "changed-outside",
                        "open it again, or choose to overwrite it",
                        "something else has written the file since it was last read or saved");
    }
    ATC_TRY(save_tree(document->history.root, path, &document->host, &document->on_disk));
    atc_history_mark_saved(&document->history);
    return ATC_OK;
}

atc_status atc_document_save_copy(const atc_document *document, const char *path) {
    return save_tree(document->history.root, path, &document->host, NULL);
}

atc_status atc_document_check(const atc_document *document, const atc_check_options *options,
                              atc_findings *findings) {
    const atc_reporter reporter = {.host = &findings->host, .file = document->song->path};
    const atc_song *song = NULL;
    ATC_TRY(atc_song_compile(document->history.root, &reporter, false, &song));
    const atc_status status = atc_song_check(song, options, findings);
    atc_song_release(song);
    return status;
}
