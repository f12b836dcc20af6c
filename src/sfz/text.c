#include "sfz/text.h"

#include "base/file.h"
#include "midi/file.h"
#include "sfz/paths.h"
#include "sfz/pool.h"

#define BLANKS " \t\v\f\x1A"
#define LETTERS "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789_"

// A file that is being read.
typedef struct source {
    atc_arena arena;
    const char *path;
    char *rest;   // of the file, after this line
    char *unread; // of this line
    int32_t line;
} source;

typedef struct reader {
    atc_reporter *reporter;
    const atc_sfz_listener *listener;
    atc_arena arena;
    atc_sfz_pool defines;
    char *expanded;
    size_t capacity, spent;
    int32_t includes, depth;
    source sources[ATC_SFZ_MAX_INCLUDE_DEPTH + 1];
} reader;

static atc_status refuse_size(reader *own) {
    return ATC_FAIL(own->reporter, ATC_LIMIT_EXCEEDED, "too-much-text", "split the instrument",
                    "with its includes and definitions the text passes %d bytes", ATC_SFZ_MAX_TEXT);
}

static bool starts_with(const char *text, const char *start) {
    return strncmp(text, start, strlen(start)) == 0;
}

static void blank_out(char *from, const char *to) {
    for (; from < to; from++) {
        if (*from != '\n' && *from != '\r') {
            *from = ' ';
        }
    }
}

static atc_status remove_comments(reader *own, char *text) {
    for (char *at = strchr(text, '/'); at != NULL; at = strchr(at + 1, '/')) {
        if (at[1] == '/') {
            blank_out(at, at + strcspn(at, "\r\n"));
        } else if (at[1] == '*') {
            const char *end = strstr(at + 2, "*/");
            if (end == NULL) {
                return ATC_FAIL(own->reporter, ATC_INVALID_DATA, "open-comment", "end it with */",
                                "a comment that starts with /* never ends");
            }
            blank_out(at, end + 2);
        }
    }
    return ATC_OK;
}

static atc_status decode(reader *own, source *file, const char *bytes, size_t size) {
    if (memchr(bytes, 0, size) != NULL) {
        return ATC_FAIL(own->reporter, ATC_INVALID_DATA, "not-text", "save it as UTF-8",
                        "it holds a NUL byte, so it is UTF-16 or no text at all");
    }
    const size_t mark = starts_with(bytes, "\xEF\xBB\xBF") ? 3 : 0;
    file->rest = atc_midi_copy_text(&file->arena, (const uint8_t *)bytes + mark, size - mark);
    return file->rest == NULL ? ATC_OUT_OF_MEMORY : remove_comments(own, file->rest);
}

static atc_status load(reader *own, source *file) {
    const atc_host *host = own->reporter->host;
    char *bytes = NULL;
    size_t size = 0;
    atc_status status =
        atc_file_load(host, file->path, ATC_SFZ_MAX_TEXT - own->spent, &bytes, &size);
    if (status == ATC_LIMIT_EXCEEDED) {
        return refuse_size(own);
    }
    if (status != ATC_OK) {
        return ATC_FAIL(own->reporter, status, "unreadable-file", "check the path",
                        "cannot read \"%s\": %s", file->path, atc_status_text(status));
    }
    own->spent += size;
    own->reporter->file = file->path;
    own->reporter->line = 0;
    status = decode(own, file, bytes, size);
    atc_release(host, bytes);
    return status;
}

// The longest defined name that the text starts with, since `$NOTE_soft` may mean `$NOTE`.
static const atc_sfz_entry *definition_at(const reader *own, const char *text) {
    size_t length = 1;
    while (length < ATC_SFZ_MAX_NAME && text[length] != '\0' &&
           strchr(LETTERS, text[length]) != NULL) {
        length++;
    }
    for (; length > 1; length--) {
        const atc_sfz_entry *entry = atc_sfz_pool_find(&own->defines, text, length);
        if (entry != NULL) {
            return entry;
        }
    }
    return NULL;
}

// Fills `expanded`.
static atc_status expand(reader *own, const char *text, const char *end) {
    size_t length = 0;
    do {
        const atc_sfz_entry *entry = text < end && *text == '$' ? definition_at(own, text) : NULL;
        const char *piece = entry != NULL ? entry->value : text;
        size_t size = entry != NULL ? strlen(piece) : text < end;
        while (entry == NULL && text + size < end && text[size] != '$') {
            size++;
        }
        if (entry != NULL && (own->spent += size) > ATC_SFZ_MAX_TEXT) {
            return refuse_size(own);
        }
        char *room =
            atc_grow(own->reporter->host, own->expanded, &own->capacity, length + size + 1, 1);
        if (room == NULL) {
            return ATC_OUT_OF_MEMORY;
        }
        own->expanded = room;
        memcpy(room + length, piece, size);
        length += size;
        room[length] = '\0';
        text += entry != NULL ? entry->size : size;
    } while (text < end);
    return ATC_OK;
}

static bool is_directive(const char *text) {
    return *text == '#' && (starts_with(text, "#include") || starts_with(text, "#define"));
}

// Where the `=` is, if the text starts with an opcode.
static char *equals_sign(char *text) {
    char *end = text + strspn(text, LETTERS "$");
    char *sign = end + strspn(end, BLANKS);
    return end > text && *sign == '=' ? sign : NULL;
}

// A value may hold spaces, so it lasts until something else begins.
static char *end_of_value(char *text) {
    char *end = text;
    for (;;) {
        char *word = end + strspn(end, BLANKS);
        if (*word == '\0' || *word == '<' || is_directive(word) ||
            (word > end && equals_sign(word) != NULL)) {
            return end;
        }
        end = word + strcspn(word, BLANKS "<");
    }
}

static atc_status read_opcode(reader *own, char *name, char *sign, char **next) {
    char *end = end_of_value(sign + 1);
    char *value = sign + 1 + strspn(sign + 1, BLANKS);
    const char following = *end;
    *end = '\0';
    name[strspn(name, LETTERS "$")] = '\0';
    const atc_status status =
        own->listener->opcode(own->listener->context, name, value < end ? value : end);
    *end = following;
    *next = end;
    return status;
}

static atc_status read_tokens(reader *own, char *text) {
    const atc_sfz_listener *listener = own->listener;
    for (text += strspn(text, BLANKS); *text != '\0'; text += strspn(text, BLANKS)) {
        char *sign = equals_sign(text);
        char *close = *text == '<' ? text + 1 + strspn(text + 1, LETTERS) : text;
        if (sign != NULL) {
            ATC_TRY(read_opcode(own, text, sign, &text));
        } else if (*text == '<' && *close == '>') {
            *close = '\0';
            ATC_TRY(listener->header(listener->context, text + 1));
            text = close + 1;
        } else {
            char *end = end_of_value(text + 1);
            const char following = *end;
            *end = '\0';
            listener->stray(listener->context, text);
            *end = following;
            text = end;
        }
    }
    return ATC_OK;
}

static atc_status read_define(reader *own, source *file) {
    char *name = file->unread + strlen("#define");
    name += strspn(name, BLANKS);
    const size_t length = *name == '$' ? 1 + strspn(name + 1, LETTERS) : 0;
    if (length < 2 || length > ATC_SFZ_MAX_NAME) {
        return ATC_FAIL(own->reporter, ATC_INVALID_DATA, "bad-define", "write #define $NAME value",
                        "#define needs a name that starts with $, of up to %d characters",
                        ATC_SFZ_MAX_NAME);
    }
    char *value = name + length + strspn(name + length, BLANKS);
    file->unread = end_of_value(value);
    ATC_TRY(expand(own, value, file->unread));
    atc_sfz_entry *entry = atc_sfz_pool_add(&own->defines, name, length);
    if (entry == NULL) {
        return ATC_OUT_OF_MEMORY;
    }
    entry->value = atc_arena_copy_text(&own->arena, own->expanded);
    return entry->value == NULL ? ATC_OUT_OF_MEMORY : ATC_OK;
}

static atc_status enter(reader *own, const char *written) {
    if (own->depth > ATC_SFZ_MAX_INCLUDE_DEPTH || ++own->includes > ATC_SFZ_MAX_INCLUDES) {
        return ATC_FAIL(own->reporter, ATC_LIMIT_EXCEEDED, "too-many-includes",
                        "join some of the files", "includes may be %d deep, and %d in all",
                        ATC_SFZ_MAX_INCLUDE_DEPTH, ATC_SFZ_MAX_INCLUDES);
    }
    source *file = &own->sources[own->depth++];
    *file = (source){.arena.host = own->reporter->host};
    ATC_TRY(atc_sfz_find_file(&file->arena, own->sources[0].path, written, &file->path));
    for (const source *outer = own->sources; outer < file; outer++) {
        if (strcmp(outer->path, file->path) == 0) {
            return ATC_FAIL(own->reporter, ATC_INVALID_DATA, "include-cycle",
                            "remove this #include", "\"%s\" would include itself", written);
        }
    }
    return load(own, file);
}

static atc_status read_include(reader *own, source *file) {
    char *open = file->unread + strlen("#include");
    open += strspn(open, BLANKS);
    char *close = *open == '"' ? strchr(open + 1, '"') : NULL;
    if (close != NULL) {
        file->unread = close + 1;
        ATC_TRY(expand(own, open + 1, close));
    }
    if (close == NULL || strlen(own->expanded) >= ATC_SFZ_MAX_PATH) {
        return ATC_FAIL(own->reporter, ATC_INVALID_DATA, "bad-include",
                        "write #include \"file.sfz\"",
                        "#include needs a path in straight double quotes, shorter than %d bytes",
                        ATC_SFZ_MAX_PATH);
    }
    return enter(own, own->expanded);
}

static void next_line(source *file) {
    char *end = file->rest + strcspn(file->rest, "\r\n");
    file->unread = file->rest;
    file->rest = *end == '\0' ? NULL : end + (starts_with(end, "\r\n") ? 2 : 1);
    *end = '\0';
    file->line++;
}

// Reads one directive, or a line up to the next.
static atc_status step(reader *own) {
    source *file = &own->sources[own->depth - 1];
    if (file->unread == NULL || *file->unread == '\0') {
        if (file->rest == NULL) {
            atc_arena_free(&file->arena);
            own->depth--;
            return ATC_OK;
        }
        next_line(file);
    }
    own->reporter->file = file->path;
    own->reporter->line = file->line;
    if (is_directive(file->unread)) {
        return file->unread[1] == 'i' ? read_include(own, file) : read_define(own, file);
    }
    const char *start = file->unread;
    while (*file->unread != '\0' && !is_directive(file->unread)) {
        file->unread++;
    }
    ATC_TRY(expand(own, start, file->unread));
    return read_tokens(own, own->expanded);
}

atc_status atc_sfz_read_text(atc_reporter *reporter, const char *path,
                             const atc_sfz_listener *listener) {
    const char *reported = reporter->file;
    reader own = {.reporter = reporter,
                  .listener = listener,
                  .arena.host = reporter->host,
                  .defines.arena = &own.arena,
                  .depth = 1,
                  .sources = {{.arena.host = reporter->host, .path = path}}};
    atc_status status = load(&own, &own.sources[0]);
    while (status == ATC_OK && own.depth > 0) {
        status = step(&own);
    }
    for (int32_t i = 0; i < own.depth; i++) {
        atc_arena_free(&own.sources[i].arena);
    }
    atc_sfz_pool_free(&own.defines);
    atc_arena_free(&own.arena);
    atc_release(reporter->host, own.expanded);
    reporter->file = reported;
    reporter->line = 0;
    return status;
}
