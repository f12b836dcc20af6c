#include "song/json_text.h"

#include "base/number.h"

#include <json-c/json.h>
#include <stdio.h>

// Room is not cleared, so that what is never written costs no memory.
static void grow(atc_text *text, size_t needed) {
    const size_t capacity = needed + (needed < 16 ? 16 : needed);
    char *grown = atc_allocate_raw(text->host, capacity, 1);
    text->failed = grown == NULL;
    if (grown != NULL) {
        memcpy(grown, text->bytes == NULL ? "" : text->bytes, text->size);
        atc_release(text->host, text->bytes);
        text->bytes = grown;
        text->capacity = capacity;
    }
}

static void add_bytes(atc_text *text, const char *bytes, size_t size) {
    if (!text->failed && text->size + size >= text->capacity) {
        grow(text, text->size + size);
    }
    if (!text->failed) {
        memcpy(text->bytes + text->size, bytes, size);
        text->size += size;
        text->bytes[text->size] = '\0';
    }
}

void atc_text_add(atc_text *text, const char *part) {
    add_bytes(text, part, strlen(part));
}

void atc_text_add_quoted(atc_text *text, const char *part) {
    static const char plain[] = "\"\\\b\f\n\r\t";
    static const char escaped[] = "\"\\bfnrt";
    atc_text_add(text, "\"");
    while (*part != '\0') {
        size_t run = 0;
        while ((unsigned char)part[run] >= ' ' && part[run] != '"' && part[run] != '\\') {
            run++;
        }
        add_bytes(text, part, run);
        part += run;
        if (*part != '\0') {
            const char *known = strchr(plain, *part);
            char escape[8];
            (void)(known != NULL
                       ? snprintf(escape, sizeof escape, "\\%c", escaped[known - plain])
                       : snprintf(escape, sizeof escape, "\\u%04x", (unsigned char)*part));
            atc_text_add(text, escape);
            part++;
        }
    }
    atc_text_add(text, "\"");
}

static bool skip_digits(const char **cursor) {
    const size_t count = strspn(*cursor, "0123456789");
    *cursor += count;
    return count > 0;
}

static bool is_json_number(const char *spelling) {
    spelling += *spelling == '-';
    if (*spelling == '0') {
        spelling++;
    } else if (!skip_digits(&spelling)) {
        return false;
    }
    if (*spelling == '.') {
        spelling++;
        if (!skip_digits(&spelling)) {
            return false;
        }
    }
    if (*spelling == 'e' || *spelling == 'E') {
        spelling += spelling[1] == '+' || spelling[1] == '-' ? 2 : 1;
        if (!skip_digits(&spelling)) {
            return false;
        }
    }
    return *spelling == '\0';
}

static void add_number(atc_text *text, json_object *value) {
    atc_spelled_number spelling;
    // json-c keeps a fraction's spelling as its user data.
    const char *written = json_object_get_userdata(value);
    if (json_object_is_type(value, json_type_int)) {
        const int64_t whole = json_object_get_int64(value);
        (void)(whole < 0 ? snprintf(spelling.text, sizeof spelling.text, "%lld", (long long)whole)
                         : snprintf(spelling.text, sizeof spelling.text, "%llu",
                                    (unsigned long long)json_object_get_uint64(value)));
        written = spelling.text;
    } else if (written == NULL || !is_json_number(written)) {
        spelling = atc_spell_number(json_object_get_double(value));
        written = spelling.text;
    }
    atc_text_add(text, written);
}

// A negative depth keeps everything on one line.
static void break_line(atc_text *text, int32_t depth) {
    if (depth >= 0) {
        atc_text_add(text, "\n");
    }
    for (int32_t i = 0; i < depth; i++) {
        atc_text_add(text, "  ");
    }
}

static void add_value(atc_text *text, json_object *value, int32_t depth);

// NOLINTNEXTLINE(misc-no-recursion): trees nest at most 32 deep
static void add_container(atc_text *text, json_object *value, int32_t depth) {
    const bool list = json_object_is_type(value, json_type_array);
    const int32_t inner = depth < 0 ? depth : depth + 1;
    const size_t count =
        list ? json_object_array_length(value) : (size_t)json_object_object_length(value);
    const struct lh_entry *entry = list ? NULL : lh_table_head(json_object_get_object(value));
    atc_text_add(text, list ? "[" : "{");
    for (size_t i = 0; i < count; i++) {
        atc_text_add(text, i == 0 ? "" : ",");
        break_line(text, inner);
        if (entry == NULL) {
            add_value(text, json_object_array_get_idx(value, i), inner);
        } else {
            atc_text_add_quoted(text, lh_entry_k(entry));
            atc_text_add(text, depth < 0 ? ":" : ": ");
            add_value(text, lh_entry_v(entry), inner);
            entry = lh_entry_next(entry);
        }
    }
    break_line(text, count == 0 ? -1 : depth);
    atc_text_add(text, list ? "]" : "}");
}

// NOLINTNEXTLINE(misc-no-recursion): trees nest at most 32 deep
static void add_value(atc_text *text, json_object *value, int32_t depth) {
    switch (json_object_get_type(value)) {
    case json_type_array:
    case json_type_object:
        add_container(text, value, depth);
        break;
    case json_type_string:
        atc_text_add_quoted(text, json_object_get_string(value));
        break;
    case json_type_int:
    case json_type_double:
        add_number(text, value);
        break;
    case json_type_boolean:
        atc_text_add(text, json_object_get_boolean(value) ? "true" : "false");
        break;
    default:
        atc_text_add(text, "null");
    }
}

void atc_text_add_json(atc_text *text, json_object *value) {
    add_value(text, value, -1);
}

void atc_text_add_json_file(atc_text *text, json_object *value) {
    add_value(text, value, 0);
    atc_text_add(text, "\n");
}

void atc_text_cut(atc_text *text, size_t size) {
    text->failed = false;
    if (size < text->size) {
        text->size = size;
        text->bytes[size] = '\0';
    }
}

void atc_text_free(atc_text *text) {
    atc_release(text->host, text->bytes);
    *text = (atc_text){.host = text->host};
}
