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
    const atc_document_format *format; // null for a song
    char *path;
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

static atc_reporter reporter_of(const atc_document *document) {
    return (atc_reporter){.host = &document->host, .file = document->path};
}

static const char *field_of(const atc_document *document) {
    return document->format == NULL ? NULL : document->format->field;
}

// The part of the tree that the file holds.
static json_object *file_root(const atc_document *document) {
    json_object *root = document->history.root;
    return field_of(document) == NULL ? root : atc_tree_field(root, field_of(document));
}

// Whether the tree would open. Gives a song's snapshot, and null for another format.
static atc_status accept(const atc_document *document, bool quiet, const atc_song **song) {
    const atc_reporter reporter = reporter_of(document);
    *song = NULL;
    if (document->format == NULL) {
        return atc_song_compile(document->history.root, &reporter, quiet, song);
    }
    atc_text text = {.host = &document->host};
    atc_text_add_json_file(&text, file_root(document));
    const atc_status status = text.failed ? ATC_OUT_OF_MEMORY
                                          : document->format->check(document->path, text.bytes,
                                                                    text.size, &document->host);
    atc_text_free(&text);
    return status;
}

static atc_status wrap_root(atc_document *document) {
    json_object *root = json_object_new_object();
    if (root == NULL ||
        json_object_object_add(root, field_of(document), document->history.root) != 0) {
        json_object_put(root);
        return ATC_OUT_OF_MEMORY;
    }
    document->history.root = root;
    return ATC_OK;
}

// The fingerprint is of the very bytes that are parsed.
static atc_status load(atc_document *document, atc_json_document *json) {
    char *text = NULL;
    size_t size = 0;
    ATC_TRY(atc_json_load_text(json, document->path, &text, &size));
    document->on_disk = atc_hash_text(text);
    const atc_status status = atc_json_parse(json, text, size);
    atc_release(&document->host, text);
    return status;
}

static atc_status start(const atc_document_format *format, const char *path, const char *text,
                        size_t size, const atc_host *given, atc_document **document) {
    *document = NULL;
    atc_host host;
    ATC_TRY(atc_host_resolve(given, &host));
    atc_document *made = atc_allocate(&host, 1, sizeof *made);
    char *copy = atc_allocate(&host, strlen(path) + 1, 1);
    if (made == NULL || copy == NULL) {
        atc_release(&host, made);
        atc_release(&host, copy);
        return atc_explain_memory(&host, path, ATC_OUT_OF_MEMORY);
    }
    made->host = host;
    made->format = format;
    made->path = memcpy(copy, path, strlen(path) + 1);
    made->patch.host = &made->host;
    atc_reporter reporter = {.host = &made->host, .file = path};
    atc_json_document json = atc_song_json(NULL, &reporter);
    atc_status status = text == NULL ? load(made, &json) : atc_json_parse(&json, text, size);
    made->history = (atc_history){.host = &made->host,
                                  .root = json.root,
                                  .saved = text == NULL ? 0 : SIZE_MAX,
                                  .patch.host = &made->host};
    status = status == ATC_OK && field_of(made) != NULL ? wrap_root(made) : status;
    status = status == ATC_OK ? accept(made, false, &made->song) : status;
    if (status != ATC_OK) {
        atc_document_close(made);
        return atc_explain_memory(&host, path, status);
    }
    *document = made;
    return ATC_OK;
}

atc_status atc_document_open(const char *path, const atc_host *host, atc_document **document) {
    return start(NULL, path, NULL, 0, host, document);
}

atc_status atc_document_open_as(const atc_document_format *format, const char *path,
                                const atc_host *host, atc_document **document) {
    return start(format, path, NULL, 0, host, document);
}

atc_status atc_document_parse(const char *path, const char *text, size_t size, const atc_host *host,
                              atc_document **document) {
    return start(NULL, path, text == NULL ? "" : text, size, host, document);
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
    return start(NULL, path, text, strlen(text), host, document);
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
    atc_release(&host, document->path);
    atc_release(&host, document);
}

const atc_song *atc_document_song(const atc_document *document) {
    return document->song;
}

json_object *atc_document_tree(const atc_document *document) {
    return document->history.root;
}

static bool is_newer(const atc_document *document) {
    return document->format == NULL
               ? document->song->format > ATC_SONG_FORMAT
               : atc_tree_number(file_root(document), "format", 0) > document->format->newest;
}

atc_document_state atc_document_get_state(const atc_document *document) {
    const atc_history *history = &document->history;
    return (atc_document_state){
        .revision = document->revision,
        .dirty = history->done != history->saved,
        .read_only = is_newer(document),
        .undo = history->done > 0 ? history->steps[history->done - 1].label : NULL,
        .redo = history->done < history->count ? history->steps[history->done].label : NULL,
    };
}

static atc_status check_writable(const atc_document *document) {
    atc_reporter reporter = reporter_of(document);
    return !is_newer(document)
               ? ATC_OK
               : ATC_FAIL(&reporter, ATC_UNSUPPORTED, "read-only", "update Attacca to edit it",
                          "the file has the newer format %.0f, so it is read-only",
                          atc_tree_number(file_root(document), "format", 0));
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

// Takes over `song`, which is the open step's snapshot, or null if that is yet to be accepted.
static atc_status conclude(atc_document *document, atc_status status, const atc_song *song,
                           const char *label, uint64_t gesture, const char **patch) {
    const bool changed = document->history.open.count > 0;
    status = status == ATC_OK && changed && song == NULL ? accept(document, true, &song) : status;
    status = status == ATC_OK ? check_writable(document) : status;
    status = status == ATC_OK ? close_patch(document) : status;
    status = status == ATC_OK ? atc_history_commit(&document->history, label, gesture) : status;
    if (status == ATC_OK && changed) {
        finish_change(document, song, patch);
    } else {
        atc_history_roll_back(&document->history);
        atc_song_release(song);
    }
    return status;
}

static atc_status run(atc_document *document, atc_json_document *json, const char **patch) {
    static const atc_range gestures = {0, 9e15, true, "use a whole number for each drag"};
    atc_edit edit = {.history = &document->history,
                     .song = atc_song_retain(document->song),
                     .action = atc_json_root(json)};
    const uint64_t gesture = (uint64_t)atc_json_number(&edit.action, "gesture", &gestures, 0);
    const atc_status status = atc_edit_run(&edit);
    return conclude(document, status, edit.song, edit.label, gesture, patch);
}

static void replace_fields(atc_history *history, const atc_node *object, json_object *fields) {
    const struct lh_entry *entry = lh_table_head(json_object_get_object(object->value));
    while (entry != NULL) {
        const char *field = lh_entry_k(entry);
        entry = lh_entry_next(entry);
        if (!json_object_object_get_ex(fields, field, NULL)) {
            atc_history_unset(history, object, field);
        }
    }
    for (entry = lh_table_head(json_object_get_object(fields)); entry != NULL;
         entry = lh_entry_next(entry)) {
        if (lh_entry_v(entry) != NULL) {
            atc_history_set(history, object, lh_entry_k(entry), json_object_get(lh_entry_v(entry)));
        } else {
            atc_history_unset(history, object, lh_entry_k(entry));
        }
    }
}

atc_status atc_document_replace(atc_document *document, const char *text, size_t size,
                                const char *label, const char **patch) {
    begin_change(document, patch);
    ATC_TRY(check_writable(document));
    atc_reporter reporter = reporter_of(document);
    atc_json_document json = atc_song_json(NULL, &reporter);
    atc_status status = atc_json_parse(&json, text, size);
    if (status == ATC_OK) {
        const atc_node root = atc_node_at(document->history.root, "");
        const atc_node file =
            field_of(document) == NULL ? root : atc_node_field(&root, field_of(document));
        replace_fields(&document->history, &file, json.root);
        status = document->history.status;
    }
    atc_json_close(&json);
    return conclude(document, status, NULL, label, 0, patch);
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
    const atc_song *song = NULL;
    atc_status status = close_patch(document);
    status = status == ATC_OK ? accept(document, true, &song) : status;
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
    (as_file ? atc_text_add_json_file : atc_text_add_json)(text, file_root(document));
}

static atc_status save_tree(json_object *root, const char *path, const atc_host *host,
                            uint64_t *written) {
    atc_reporter reporter = {.host = host, .file = path};
    const atc_json_document limits = atc_song_json(NULL, &reporter);
    atc_text text = {.host = host};
    atc_text_add_json_file(&text, root);
    atc_status status = text.failed ? atc_explain_memory(host, path, ATC_OUT_OF_MEMORY)
                                    : atc_json_check_size(&limits, text.bytes, text.size);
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

bool atc_document_changed_outside(const atc_document *document) {
    const uint64_t found = fingerprint(&document->host, document->path);
    return found != 0 && found != document->on_disk;
}

atc_status atc_document_save(atc_document *document, bool overwrite) {
    ATC_TRY(check_writable(document));
    if (!overwrite && atc_document_changed_outside(document)) {
        atc_reporter reporter = reporter_of(document);
        return ATC_FAIL(&reporter, ATC_IO_ERROR, "changed-outside",
                        "open it again, or choose to overwrite it",
                        "something else has written the file since it was last read or saved");
    }
    ATC_TRY(save_tree(file_root(document), document->path, &document->host, &document->on_disk));
    atc_history_mark_saved(&document->history);
    return ATC_OK;
}

atc_status atc_document_save_copy(const atc_document *document, const char *path) {
    return save_tree(file_root(document), path, &document->host, NULL);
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
