// From a file's bytes to a tree in which every number is finite.
#include "formats/json.h"

#include "base/file.h"

#include <json-c/json.h>
#include <math.h>
#include <stdio.h>

// json-c takes most of a kilobyte for each, so the limit on bytes alone would allow gigabytes.
enum {
    MAX_CONTAINERS = 500000
};

static int32_t count_of(const char *text, size_t size, char wanted) {
    int32_t count = 0;
    for (size_t i = 0; i < size; i++) {
        count += text[i] == wanted;
    }
    return count;
}

static size_t max_bytes(const atc_json_document *document) {
    return document->max_mebibytes == 0 ? ATC_JSON_MAX_BYTES
                                        : (size_t)document->max_mebibytes << 20U;
}

static atc_status refuse_size(const atc_json_document *document) {
    char remedy[64];
    (void)snprintf(remedy, sizeof remedy, "split it into files of at most %zu MiB",
                   max_bytes(document) >> 20U);
    return ATC_FAIL(document->reporter, ATC_LIMIT_EXCEEDED, "limit-exceeded", remedy,
                    "the file is larger than the limit of %zu MiB", max_bytes(document) >> 20U);
}

atc_status atc_json_check_size(const atc_json_document *document, const char *text, size_t size) {
    atc_reporter *reporter = atc_at(document->reporter, NULL);
    if (size > max_bytes(document)) {
        return refuse_size(document);
    }
    if (memchr(text, '\0', size) != NULL) {
        return ATC_FAIL(reporter, ATC_INVALID_DATA, "wrong-encoding", "save it as UTF-8 text",
                        "the file holds a NUL byte, so it is UTF-16 or not text at all");
    }
    return atc_check_count(reporter, NULL, count_of(text, size, '{') + count_of(text, size, '['),
                           MAX_CONTAINERS, "objects and lists");
}

static atc_status refuse_syntax(const atc_json_document *document, enum json_tokener_error error) {
    atc_reporter *reporter = document->reporter;
#if JSON_C_VERSION_NUM >= 0x1100 // before 0.17 its parser does not notice
    if (error == json_tokener_error_memory) {
        return ATC_OUT_OF_MEMORY;
    }
#endif
    if (error == json_tokener_error_parse_utf8_string) {
        return ATC_FAIL(reporter, ATC_INVALID_DATA, "wrong-encoding", "save it as UTF-8 text",
                        "the text is not UTF-8");
    }
    if (error == json_tokener_continue) {
        return ATC_FAIL(reporter, ATC_INVALID_DATA, "syntax",
                        "close every bracket, quote and comment",
                        "the file ends before the JSON is complete");
    }
    if (error == json_tokener_success) {
        return ATC_FAIL(reporter, ATC_INVALID_DATA, "syntax",
                        "remove it, or look for a bracket that closes too early",
                        "there is more text after the end of the JSON");
    }
    return ATC_FAIL(reporter, ATC_INVALID_DATA, "syntax",
                    document->strict
                        ? "check the commas, quotes and brackets here; this format allows no "
                          "comments or trailing commas"
                        : "check the commas, quotes and brackets here and on the line before",
                    "this is not valid JSON (%s)", json_tokener_error_desc(error));
}

static atc_status build_tree(atc_json_document *document, const char *text, size_t size) {
    json_tokener *tokener = json_tokener_new();
    if (tokener == NULL) {
        return ATC_OUT_OF_MEMORY;
    }
    json_tokener_set_flags(tokener, JSON_TOKENER_VALIDATE_UTF8 |
                                        (document->strict ? JSON_TOKENER_STRICT : 0));
    document->root = json_tokener_parse_ex(tokener, text, (int)size);
    const size_t end = json_tokener_get_parse_end(tokener);
    if (json_tokener_get_error(tokener) == json_tokener_continue) {
        // This ends a comment on the last line.
        document->root = json_tokener_parse_ex(tokener, "\n", 1);
    }
    const enum json_tokener_error error = json_tokener_get_error(tokener);
    json_tokener_free(tokener);
    if (error == json_tokener_success && end == size) {
        return ATC_OK;
    }
    // A final line break starts no new line.
    const size_t before = end == size && size > 0 ? size - 1 : end;
    document->reporter->line = 1 + count_of(text, before, '\n');
    const atc_status status = refuse_syntax(document, error);
    document->reporter->line = 0;
    return status;
}

static void refuse_null_fields(const atc_json *object) {
    for (const struct lh_entry *entry = lh_table_head(json_object_get_object(object->value));
         entry != NULL; entry = lh_entry_next(entry)) {
        if (lh_entry_v(entry) == NULL) {
            const atc_json field = atc_json_get(object, lh_entry_k(entry));
            ATC_JSON_REFUSE(&field, "wrong-type", "give it a value, or remove it",
                            "%s cannot be null", field.place.field);
        }
    }
}

// NOLINTNEXTLINE(misc-no-recursion): json-c nests at most 32 deep
static void check_values(const atc_json *json) {
    const atc_json_type type = atc_json_type_of(json);
    if (type == ATC_JSON_NUMBER && !isfinite(json_object_get_double(json->value))) {
        ATC_JSON_REFUSE(json, "out-of-range", "write an ordinary number",
                        "%s is not a finite number", atc_place_field(&json->place));
    } else if (type == ATC_JSON_TEXT && strlen(json_object_get_string(json->value)) !=
                                            (size_t)json_object_get_string_len(json->value)) {
        ATC_JSON_REFUSE(json, "invalid-value", "remove the \\u0000",
                        "the text has a zero character");
    } else if (type == ATC_JSON_LIST) {
        const int32_t count = (int32_t)json_object_array_length(json->value);
        for (int32_t i = 0; i < count; i++) {
            const atc_json item = atc_json_item(json, i);
            check_values(&item);
        }
    } else if (type == ATC_JSON_OBJECT) {
        if (json->document->strict) {
            refuse_null_fields(json);
        }
        for (atc_json_cursor field = {0}; atc_json_next(json, &field);) {
            check_values(&field.json);
        }
    }
}

static atc_status parse(atc_json_document *document, const char *text, size_t size) {
    ATC_TRY(atc_json_check_size(document, text, size));
    const size_t mark = size >= 3 && memcmp(text, "\xEF\xBB\xBF", 3) == 0 ? 3 : 0;
    if (size == mark) {
        return ATC_FAIL(document->reporter, ATC_INVALID_DATA, "syntax", "write a JSON object in it",
                        "the file is empty");
    }
    ATC_TRY(build_tree(document, text + mark, size - mark));
    const atc_json root = atc_json_root(document);
    if (atc_json_type_of(&root) != ATC_JSON_OBJECT) {
        return ATC_FAIL(document->reporter, ATC_INVALID_DATA, "wrong-type",
                        "put the fields between { and }", "the file is not a JSON object");
    }
    check_values(&root);
    return document->status;
}

atc_status atc_json_parse(atc_json_document *document, const char *text, size_t size) {
    document->status = parse(document, text, size);
    return document->status;
}

atc_status atc_json_load_text(atc_json_document *document, const char *path, char **text,
                              size_t *size) {
    atc_reporter *reporter = atc_at(document->reporter, NULL);
    document->status = atc_file_load(reporter->host, path, max_bytes(document), text, size);
    if (document->status == ATC_LIMIT_EXCEEDED) {
        (void)refuse_size(document);
    } else if (document->status == ATC_NOT_FOUND) {
        atc_report_error(reporter, "file-not-found", "check the path", "there is no such file");
    } else if (document->status != ATC_OK && document->status != ATC_OUT_OF_MEMORY) {
        atc_report_error(reporter, "unreadable-file",
                         "check that it is a file, and that you may read it",
                         "the file cannot be read");
    }
    return document->status;
}

atc_status atc_json_load(atc_json_document *document, const char *path) {
    char *text = NULL;
    size_t size = 0;
    ATC_TRY(atc_json_load_text(document, path, &text, &size));
    (void)atc_json_parse(document, text, size);
    atc_release(document->reporter->host, text);
    return document->status;
}

void atc_json_close(atc_json_document *document) {
    json_object_put(document->root);
    document->root = NULL;
}
