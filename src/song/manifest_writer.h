// Writes a definition as a manifest, leaving out what is at its default.
#ifndef ATC_SONG_MANIFEST_WRITER_H
#define ATC_SONG_MANIFEST_WRITER_H

#include "attacca/definition.h"
#include "song/json_text.h"

// JSON on its way into a text. A key is null inside a list.
typedef struct atc_json_writer {
    atc_text *text;
    int32_t depth;
    int32_t flat_from; // the depth from which everything stays on one line, or 0
    bool empty;        // the innermost list or object is, so far
} atc_json_writer;

// `bracket` is '{' or '[', and '}' or ']'.
void atc_write_open(atc_json_writer *writer, const char *key, char bracket, bool on_one_line);
void atc_write_close(atc_json_writer *writer, char bracket);
void atc_write_string(atc_json_writer *writer, const char *key, const char *text); // unless null
void atc_write_number(atc_json_writer *writer, const char *key, double number);

// What a bake adds.
typedef struct atc_manifest_extras {
    const char *song; // its uid, or null
    const void *context;
    int64_t (*frames_of)(const void *context, const char *path);      // of tails and stingers
    void (*write_more)(const void *context, atc_json_writer *writer); // fields at the end
} atc_manifest_extras;

// Stems go by path, and a layer has one take. `extras` may be null. Fails
// only for lack of memory.
atc_status atc_manifest_write(const atc_music_def *def, const atc_manifest_extras *extras,
                              atc_text *text);

#endif
