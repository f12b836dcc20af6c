// JSON as text. Unlike json-c's own printer, this one never passes on a number's sloppy spelling,
// such as "1.", and lays a file out as songs are.
#ifndef ATC_SONG_JSON_TEXT_H
#define ATC_SONG_JSON_TEXT_H

#include "base/memory.h"
#include "formats/json_build.h"

struct json_object;

// Start from `{.host = ...}`. After a failure to grow, it stays as it was.
typedef struct atc_text {
    const atc_host *host;
    char *bytes; // with a zero after them; null while empty
    size_t size, capacity;
    bool failed;
} atc_text;

void atc_text_add(atc_text *text, const char *part);
void atc_text_add_quoted(atc_text *text, const char *part);

// On one line.
void atc_text_add_json(atc_text *text, struct json_object *value);

// As a file: two spaces, one item a line, raw UTF-8, and a final line break.
void atc_text_add_json_file(atc_text *text, struct json_object *value);

// Keeps the first `size` bytes, and forgets a failure.
void atc_text_cut(atc_text *text, size_t size);
void atc_text_free(atc_text *text);

#endif
