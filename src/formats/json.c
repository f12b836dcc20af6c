#include "formats/json.h"

#include "plan/spelling.h"

#include <json-c/json.h>
#include <stdio.h>

// A file of nothing but unknown fields should not take seconds.
enum {
    MAX_SPELLING_CHECKS = 10000
};

atc_json atc_json_root(atc_json_document *document) {
    return (atc_json){document, document->root, {NULL, NULL, -1}};
}

atc_json_type atc_json_type_of(const atc_json *json) {
    if (json->document->status != ATC_OK) {
        return ATC_JSON_ABSENT;
    }
    switch (json_object_get_type(json->value)) {
    case json_type_boolean:
        return ATC_JSON_FLAG;
    case json_type_double:
    case json_type_int:
        return ATC_JSON_NUMBER;
    case json_type_string:
        return ATC_JSON_TEXT;
    case json_type_array:
        return ATC_JSON_LIST;
    case json_type_object:
        return ATC_JSON_OBJECT;
    default:
        return ATC_JSON_ABSENT;
    }
}

static atc_json child_of(const atc_json *parent, json_object *value, const char *field,
                         int32_t index) {
    const bool root = parent->place.field == NULL && parent->place.index < 0;
    return (atc_json){parent->document, value, {root ? NULL : &parent->place, field, index}};
}

atc_json atc_json_get(const atc_json *object, const char *field) {
    const bool open = atc_json_type_of(object) == ATC_JSON_OBJECT;
    return child_of(object, open ? json_object_object_get(object->value, field) : NULL, field, -1);
}

atc_json atc_json_item(const atc_json *list, int32_t index) {
    const bool open = atc_json_type_of(list) == ATC_JSON_LIST;
    return child_of(list, open ? json_object_array_get_idx(list->value, (size_t)index) : NULL, NULL,
                    index);
}

bool atc_json_has(const atc_json *object, const char *field) {
    return atc_json_get(object, field).value != NULL;
}

bool atc_json_next(const atc_json *object, atc_json_cursor *cursor) {
    if (atc_json_type_of(object) != ATC_JSON_OBJECT) {
        return false;
    }
    do {
        cursor->entry = cursor->entry == NULL ? lh_table_head(json_object_get_object(object->value))
                                              : lh_entry_next(cursor->entry);
    } while (cursor->entry != NULL && lh_entry_v(cursor->entry) == NULL);
    if (cursor->entry != NULL) {
        cursor->json = child_of(object, lh_entry_v(cursor->entry), lh_entry_k(cursor->entry), -1);
    }
    return cursor->entry != NULL;
}

bool atc_json_expect(const atc_json *json, atc_json_type type, const char *wanted) {
    static const char *const names[] = {"null", "true or false", "a number",
                                        "text", "a list",        "an object"};
    const atc_json_type found = atc_json_type_of(json);
    if (found != type && found != ATC_JSON_ABSENT) {
        char remedy[160];
        (void)snprintf(remedy, sizeof remedy, "write %s", wanted);
        ATC_JSON_REFUSE(json, "wrong-type", remedy, "%s%s cannot be %s",
                        json->place.field == NULL ? "an item of " : "",
                        atc_place_field(&json->place), names[found]);
    }
    return found == type;
}

void atc_json_require(const atc_json *object, const char *field) {
    const atc_json json = atc_json_get(object, field);
    if (json.value == NULL) {
        ATC_JSON_REFUSE(&json, "missing-field", "give it a value", "\"%s\" is missing", field);
    }
}

static bool is_known(const char *name, const char *const *known) {
    for (size_t i = 0; known[i] != NULL; i++) {
        if (known[i][0] == name[0] && strcmp(known[i], name) == 0) {
            return true;
        }
    }
    return false;
}

// Null when nothing is close.
static const char *nearest(const char *name, const char *const *known) {
    atc_guess guess = atc_guess_begin(name);
    for (size_t i = 0; known[i] != NULL; i++) {
        atc_guess_consider(&guess, known[i]);
    }
    return guess.best;
}

static void check_spelling(const atc_json *object, const atc_json *field,
                           const char *const *known) {
    const char *name = field->place.field;
    if (is_known(name, known) || object->document->unknowns == MAX_SPELLING_CHECKS) {
        return;
    }
    object->document->unknowns++;
    const char *meant = nearest(name, known);
    if (meant != NULL && !atc_json_has(object, meant)) {
        char remedy[96];
        (void)snprintf(remedy, sizeof remedy, "did you mean \"%s\"?", meant);
        atc_report_warning(atc_at(object->document->reporter, &field->place), "unknown-field",
                           remedy, "there is no field \"%s\" here, so it is ignored", name);
    }
}

bool atc_json_object(const atc_json *json, const char *const *known) {
    if (!atc_json_expect(json, ATC_JSON_OBJECT, "an object between { and }")) {
        return false;
    }
    for (atc_json_cursor field = {0}; !json->document->newer && atc_json_next(json, &field);) {
        check_spelling(json, &field.json, known);
    }
    return true;
}

void atc_json_refuse_field(const atc_json *field, const char *meant) {
    char remedy[96] = "remove it";
    if (meant != NULL) {
        (void)snprintf(remedy, sizeof remedy, "did you mean \"%s\"?", meant);
    }
    ATC_JSON_REFUSE(field, "unknown-field", remedy, "there is no field \"%s\" here",
                    field->place.field);
}

bool atc_json_closed_object(const atc_json *json, const char *const *known) {
    const bool there = atc_json_expect(json, ATC_JSON_OBJECT, "an object between { and }");
    for (atc_json_cursor field = {0}; atc_json_next(json, &field);) {
        if (!is_known(field.json.place.field, known)) {
            atc_json_refuse_field(&field.json, nearest(field.json.place.field, known));
        }
    }
    return there;
}

int32_t atc_json_count(const atc_json *list, int32_t limit, const char *things) {
    if (!atc_json_expect(list, ATC_JSON_LIST, "a list between [ and ]")) {
        return 0;
    }
    atc_json_document *document = list->document;
    const int32_t count = (int32_t)json_object_array_length(list->value);
    document->status = atc_check_count(document->reporter, &list->place, count, limit, things);
    return document->status == ATC_OK ? count : 0;
}

void *atc_json_allocate(atc_json_document *document, int32_t count, size_t item_size) {
    void *memory = atc_arena_allocate(document->arena, (size_t)count, item_size);
    if (memory == NULL && document->status == ATC_OK) {
        document->status = ATC_OUT_OF_MEMORY;
    }
    return memory;
}

const char *atc_json_copy(atc_json_document *document, const char *text) {
    const size_t bytes = strlen(text) + 1;
    char *copy = atc_json_allocate(document, 1, bytes);
    return copy == NULL ? NULL : memcpy(copy, text, bytes);
}

const char *atc_json_as_text(const atc_json *json) {
    return atc_json_expect(json, ATC_JSON_TEXT, "text in quotes")
               ? atc_json_copy(json->document, json_object_get_string(json->value))
               : NULL;
}

double atc_json_as_number(const atc_json *json, const atc_range *range, double fallback) {
    if (!atc_json_expect(json, ATC_JSON_NUMBER, "a number, without quotes")) {
        return fallback;
    }
    atc_json_document *document = json->document;
    const double value = json_object_get_double(json->value);
    document->status = atc_check_range(document->reporter, &json->place, value, range);
    return document->status == ATC_OK ? value : fallback;
}

static void refuse_word(const atc_json *json, const char *word, atc_json_words words) {
    char remedy[256] = "use one of";
    const char *separator = " ";
    for (int32_t i = 0; i < words.count; i++) {
        if (words.words[i] != NULL) {
            const size_t used = strlen(remedy);
            (void)snprintf(remedy + used, sizeof remedy - used, "%s\"%s\"", separator,
                           words.words[i]);
            separator = ", ";
        }
    }
    ATC_JSON_REFUSE(json, "invalid-value", remedy, "%s cannot be \"%s\"",
                    atc_place_field(&json->place), word);
}

int32_t atc_json_as_word(const atc_json *json, atc_json_words words, int32_t fallback) {
    if (!atc_json_expect(json, ATC_JSON_TEXT, "a word in quotes")) {
        return fallback;
    }
    const char *word = json_object_get_string(json->value);
    for (int32_t i = 0; i < words.count; i++) {
        if (words.words[i] != NULL && strcmp(words.words[i], word) == 0) {
            return i;
        }
    }
    if (json->document->newer) {
        json->document->skipped++;
    } else {
        refuse_word(json, word, words);
    }
    return fallback;
}

const char *atc_json_text(const atc_json *object, const char *field) {
    const atc_json json = atc_json_get(object, field);
    return atc_json_as_text(&json);
}

double atc_json_number(const atc_json *object, const char *field, const atc_range *range,
                       double fallback) {
    const atc_json json = atc_json_get(object, field);
    return atc_json_as_number(&json, range, fallback);
}

int32_t atc_json_integer(const atc_json *object, const char *field, const atc_range *range,
                         int32_t fallback) {
    return (int32_t)atc_json_number(object, field, range, fallback);
}

bool atc_json_flag(const atc_json *object, const char *field, bool fallback) {
    const atc_json json = atc_json_get(object, field);
    return atc_json_expect(&json, ATC_JSON_FLAG, "true or false, without quotes")
               ? json_object_get_boolean(json.value) != 0
               : fallback;
}

int32_t atc_json_word(const atc_json *object, const char *field, atc_json_words words,
                      int32_t fallback) {
    const atc_json json = atc_json_get(object, field);
    return atc_json_as_word(&json, words, fallback);
}
