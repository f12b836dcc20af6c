// A song that is being edited. The JSON tree is the document, so whatever this version does not
// know survives; what plays is a snapshot made from it. One thread at a time uses a document.
#ifndef ATC_SONG_DOCUMENT_H
#define ATC_SONG_DOCUMENT_H

#include "check/check.h"
#include "song/json_text.h"
#include "song/song.h"

typedef struct atc_document atc_document;

// These copy the host, which may be null and gets every diagnostic of the document's life. On
// failure *document is null. `create` starts an empty song, and `parse` one from a text; neither
// touches `path` before the first save.
atc_status atc_document_open(const char *path, const atc_host *host, atc_document **document);
atc_status atc_document_create(const char *path, const atc_host *host, atc_document **document);
atc_status atc_document_parse(const char *path, const char *text, size_t size, const atc_host *host,
                              atc_document **document);

// Another kind of JSON file, which gets the same history and saving, and the actions that are not
// about clips. Its document has no song.
typedef struct atc_document_format {
    const char *field; // of the tree's root, that holds the file's; null if they are the same
    int32_t newest;    // a file whose "format" is higher is read-only
    // Whether a text would open as the file at `path`. It reports why not.
    atc_status (*check)(const char *path, const char *text, size_t size, const atc_host *host);
} atc_document_format;

// The format outlives the document; null is a song.
atc_status atc_document_open_as(const atc_document_format *format, const char *path,
                                const atc_host *host, atc_document **document);

// Null is fine.
void atc_document_close(atc_document *document);

// Valid until the next change, unless it is retained.
const atc_song *atc_document_song(const atc_document *document);

// For reading only.
struct json_object *atc_document_tree(const atc_document *document);

typedef struct atc_document_state {
    uint64_t revision;       // rises by one with each change
    bool dirty;              // it differs from its file; undoing back to the last save clears it
    bool read_only;          // its format is newer
    const char *undo, *redo; // what each would do, such as "Move notes"; null for nothing
} atc_document_state;

atc_document_state atc_document_get_state(const atc_document *document);

// Each of these four gives, in *patch unless that is null, a JSON Patch (RFC 6902) from the last
// revision to the new one: "[]" if nothing changed. It is valid until the next call. If one fails,
// the document is as it was.

// Does an action, such as {"action": "moveNotes", "at": "/tracks/0/clips/1", "ticks": 240}.
// docs/song-editing.md lists them. One that would make the song unreadable is refused.
atc_status atc_document_edit(atc_document *document, const char *action, size_t size,
                             const char **patch);
atc_status atc_document_undo(atc_document *document, const char **patch);
atc_status atc_document_redo(atc_document *document, const char **patch);

// Makes it what the text of a file says, as one step.
atc_status atc_document_replace(atc_document *document, const char *text, size_t size,
                                const char *label, const char **patch);

// Adds the whole song to `text`: as its file, or on one line.
void atc_document_write(const atc_document *document, bool as_file, atc_text *text);

// Whether the file is there, and no longer the one that was opened or last saved. Reads it.
bool atc_document_changed_outside(const atc_document *document);

// Replaces the file whole or not at all. Unless told to overwrite, it refuses with the diagnostic
// "changed-outside" if that is so.
atc_status atc_document_save(atc_document *document, bool overwrite);

// Writes the song elsewhere, as for recovery after a crash. The document stays dirty.
atc_status atc_document_save_copy(const atc_document *document, const char *path);

// Every problem of the song as it is now: the reader's warnings, and atc_song_check's.
atc_status atc_document_check(const atc_document *document, const atc_check_options *options,
                              atc_findings *findings);

// Writes a tree as a song's file, whole or not at all. Refuses one too large to open again.
atc_status atc_song_save_tree(struct json_object *root, const char *path, const atc_host *host);

#endif
