// JSON as people save it, and typed access to its fields.
//
// The first fault is reported and kept in the document's status. After it every getter gives its
// fallback and every list is empty, so a reader goes on to its end and checks the status once.
// A null counts as absent.
#ifndef ATC_FORMATS_JSON_H
#define ATC_FORMATS_JSON_H

#include "base/memory.h"
#include "plan/ranges.h"

#define ATC_JSON_MAX_BYTES (16 << 20)

// Start from `{.arena = ..., .reporter = ...}`.
typedef struct atc_json_document {
    atc_arena *arena; // for the texts and lists that are read
    atc_reporter *reporter;
    int32_t max_mebibytes; // 0 for ATC_JSON_MAX_BYTES
    bool strict;           // no comments, trailing commas or null fields
    struct json_object *root;
    atc_status status;
    bool newer;       // than this build: what is not understood is skipped in silence
    int32_t skipped;  // how many values were
    int32_t unknowns; // fields that were checked for a misspelling
} atc_json_document;

// Both accept comments, trailing commas and a byte-order mark, and want an object at the top.
// Close the document whatever they return.
atc_status atc_json_load(atc_json_document *document, const char *path);
atc_status atc_json_parse(atc_json_document *document, const char *text, size_t size);
void atc_json_close(atc_json_document *document);

// The first half of atc_json_load. The text is for atc_release.
atc_status atc_json_load_text(atc_json_document *document, const char *path, char **text,
                              size_t *size);

// Whether a text is within the limits on size that reading applies. Reports it if not.
atc_status atc_json_check_size(const atc_json_document *document, const char *text, size_t size);

// A value and its place. It points to its parent, which must outlive it.
typedef struct atc_json {
    atc_json_document *document;
    struct json_object *value; // null when absent
    atc_place place;
} atc_json;

typedef enum atc_json_type {
    ATC_JSON_ABSENT,
    ATC_JSON_FLAG,
    ATC_JSON_NUMBER,
    ATC_JSON_TEXT,
    ATC_JSON_LIST,
    ATC_JSON_OBJECT,
} atc_json_type;

atc_json atc_json_root(atc_json_document *document);
atc_json atc_json_get(const atc_json *object, const char *field);
atc_json atc_json_item(const atc_json *list, int32_t index);
atc_json_type atc_json_type_of(const atc_json *json);
bool atc_json_has(const atc_json *object, const char *field);

// Reports an error at the value, unless there has been one.
#define ATC_JSON_REFUSE(json, ...)                                                             \
    do {                                                                                       \
        if ((json)->document->status == ATC_OK) {                                              \
            (json)->document->status =                                                         \
                ATC_FAIL(atc_at((json)->document->reporter, &(json)->place), ATC_INVALID_DATA, \
                         __VA_ARGS__);                                                         \
        }                                                                                      \
    } while (0)

// Whether the value is of `type`. Anything else but absence is refused; `wanted` completes
// "write ...", as in "a file name in quotes".
bool atc_json_expect(const atc_json *json, atc_json_type type, const char *wanted);

// Refuses an object that lacks the field.
void atc_json_require(const atc_json *object, const char *field);

// Whether the value is an object. Warns of fields that look like a misspelling of one of `known`,
// which ends with a null.
bool atc_json_object(const atc_json *json, const char *const *known);

// The same, but any field that is not `known` is refused.
bool atc_json_closed_object(const atc_json *json, const char *const *known);

// Refuses a field, with the name that was perhaps meant, or null.
void atc_json_refuse_field(const atc_json *field, const char *meant);

// A list's length, refused above `limit` `things`.
int32_t atc_json_count(const atc_json *list, int32_t limit, const char *things);

// Steps through an object's fields that are not null, in the file's order. Start from `{0}`.
typedef struct atc_json_cursor {
    atc_json json;
    const struct lh_entry *entry;
} atc_json_cursor;

bool atc_json_next(const atc_json *object, atc_json_cursor *cursor);

// Zeroed room in the document's arena; null, with the status set, when there is none.
void *atc_json_allocate(atc_json_document *document, int32_t count, size_t item_size);
const char *atc_json_copy(atc_json_document *document, const char *text);

// The value itself, or its fallback when it is absent. Texts are copies, and null when absent.
const char *atc_json_as_text(const atc_json *json);
double atc_json_as_number(const atc_json *json, const atc_range *range, double fallback);

// The index of the value among `words`, where a null is a gap.
typedef struct atc_json_words {
    const char *const *words;
    int32_t count;
} atc_json_words;

#define ATC_JSON_WORDS(array) ((atc_json_words){(array), (int32_t)ATC_COUNT(array)})

int32_t atc_json_as_word(const atc_json *json, atc_json_words words, int32_t fallback);

// The same for a field of an object. An integer's range must be whole and fit.
const char *atc_json_text(const atc_json *object, const char *field);
double atc_json_number(const atc_json *object, const char *field, const atc_range *range,
                       double fallback);
int32_t atc_json_integer(const atc_json *object, const char *field, const atc_range *range,
                         int32_t fallback);
bool atc_json_flag(const atc_json *object, const char *field, bool fallback);
int32_t atc_json_word(const atc_json *object, const char *field, atc_json_words words,
                      int32_t fallback);

#endif
