#include "packer/name_header.h"

#include "arrangement/project.h"
#include "plan/names.h"

#include <stdio.h>

enum {
    LONGEST_IDENTIFIER = 200
};

typedef struct identifier {
    char text[LONGEST_IDENTIFIER + 16]; // with room for a number
    size_t length;
} identifier;

typedef struct header {
    atc_atomic_file *file;
    atc_arena arena;
    atc_names taken;
    identifier prefix;
} header;

// The file remembers a failure.
static void print(const header *self, const char *text) {
    (void)atc_atomic_file_write(self->file, text, strlen(text));
}

// Adds ASCII letters and digits in upper case and other scripts' bytes in hexadecimal, with one
// underscore before them and in place of anything else.
static void add_words(identifier *name, const char *text, size_t length) {
    bool gap = name->length > 0;
    for (size_t i = 0; i < length && name->length < LONGEST_IDENTIFIER; i++) {
        const unsigned byte = (unsigned char)text[i];
        const unsigned upper = byte >= 'a' && byte <= 'z' ? byte - 'a' + 'A' : byte;
        const bool plain = (upper >= 'A' && upper <= 'Z') || (byte >= '0' && byte <= '9');
        if (!plain && byte < 0x80) {
            gap = name->length > 0;
            continue;
        }
        name->length += (size_t)snprintf(name->text + name->length, 4, plain ? "%s%c" : "%s%02X",
                                         gap ? "_" : "", upper);
        gap = false;
    }
}

static void add_name(identifier *name, const char *text) {
    add_words(name, text, strlen(text));
}

static identifier prefix_of(const char *path) {
    const char *slash = strrchr(path, '/');
    const char *base = slash == NULL ? path : slash + 1;
    identifier prefix = {0};
    add_words(&prefix, base, strcspn(base, "."));
    if (prefix.text[0] < 'A' || strcmp(prefix.text, "ATC") == 0) {
        prefix = (identifier){0};
        add_name(&prefix, "MUSIC");
        add_words(&prefix, base, strcspn(base, "."));
    }
    return prefix;
}

// Prints "#define PREFIX_KIND_OWNER_NAME ", with a number after it if that is taken.
static atc_status begin_macro(header *self, const char *kind, const char *owner, const char *name) {
    identifier macro = self->prefix;
    add_name(&macro, kind);
    add_name(&macro, owner);
    add_name(&macro, name);
    for (int number = 2; atc_names_find(&self->taken, 0, macro.text) >= 0; number++) {
        (void)snprintf(macro.text + macro.length, sizeof macro.text - macro.length, "_%d", number);
    }
    const char *kept = atc_arena_copy_text(&self->arena, macro.text);
    if (kept == NULL) {
        return ATC_OUT_OF_MEMORY;
    }
    print(self, "#define ");
    print(self, kept);
    print(self, " ");
    return atc_names_add(&self->taken, &self->arena, 0, kept, 0);
}

// In ASCII, so that it means the same bytes in any source character set. Question marks are escaped
// for fear of trigraphs.
static atc_status define_text(header *self, const char *kind, const char *owner, const char *name) {
    ATC_TRY(begin_macro(self, kind, owner, name));
    print(self, "\"");
    for (const unsigned char *at = (const unsigned char *)name; *at != 0; at++) {
        char spelling[8];
        if (*at < ' ' || *at > '~') {
            (void)snprintf(spelling, sizeof spelling, "\\%03o", *at);
        } else {
            (void)snprintf(spelling, sizeof spelling, "%s%c", strchr("\"\\?", *at) ? "\\" : "",
                           *at);
        }
        print(self, spelling);
    }
    print(self, "\"\n");
    return ATC_OK;
}

static atc_status define_index(header *self, const char *name, int32_t index) {
    ATC_TRY(begin_macro(self, "INDEX", "", name));
    char digits[16];
    (void)snprintf(digits, sizeof digits, "%d\n", (int)index);
    print(self, digits);
    return ATC_OK;
}

static atc_status define_markers(header *self, const atc_plan_section *section) {
    atc_names seen = {0};
    for (int32_t i = 0; i < section->marker_count; i++) {
        const char *name = section->markers[i].name;
        if (name[0] != '\0' && atc_names_find(&seen, 0, name) < 0) {
            ATC_TRY(atc_names_add(&seen, &self->arena, 0, name, i));
            ATC_TRY(define_text(self, "MARKER", section->id, name));
        }
    }
    return ATC_OK;
}

static atc_status define_music(header *self, const void *names) {
    const atc_plan *plan = names;
    static const char *const kinds[] = {"SECTION", "SEGMENT", "STINGER"};
    for (int32_t i = 0; i < plan->section_count; i++) {
        ATC_TRY(define_text(self, kinds[plan->sections[i].kind], "", plan->sections[i].id));
        ATC_TRY(define_markers(self, &plan->sections[i]));
    }
    print(self, "\n");
    for (int32_t i = 0; i < plan->layer_count; i++) {
        ATC_TRY(define_text(self, "LAYER", "", plan->layers[i].id));
    }
    for (int32_t i = 0; i < plan->parameter_count; i++) {
        const atc_plan_parameter *parameter = &plan->parameters[i];
        print(self, "\n");
        ATC_TRY(define_text(self, "PARAMETER", "", parameter->name));
        ATC_TRY(define_index(self, parameter->name, i));
        for (int32_t label = 0; label < parameter->label_count; label++) {
            ATC_TRY(define_text(self, "LABEL", parameter->name, parameter->labels[label]));
        }
    }
    return ATC_OK;
}

static atc_status define_project(header *self, const void *names) {
    const atc_project_def *def = names;
    for (int32_t i = 0; i < def->section_count; i++) {
        ATC_TRY(define_text(self, "SECTION", "", def->sections[i].name));
    }
    print(self, "\n");
    for (int32_t i = 0; i < def->layer_count; i++) {
        ATC_TRY(define_text(self, "LAYER", "", def->layers[i].name));
    }
    return ATC_OK;
}

static atc_status write_header(atc_atomic_file *file, const char *path, const atc_host *host,
                               atc_status (*define_all)(header *self, const void *names),
                               const void *names) {
    header self = {.file = file, .arena = {.host = host}, .prefix = prefix_of(path)};
    char guard[2 * sizeof(identifier) + 64];
    (void)snprintf(guard, sizeof guard, "#ifndef %s_MUSIC_NAMES_H\n#define %s_MUSIC_NAMES_H\n\n",
                   self.prefix.text, self.prefix.text);
    print(&self, "/* The names in a piece of music. `attacca pack` writes this file anew. */\n");
    print(&self, guard);
    const atc_status status = define_all(&self, names);
    print(&self, "\n#endif\n");
    atc_arena_free(&self.arena);
    return status;
}

atc_status atc_write_name_header(atc_atomic_file *file, const char *path, const atc_music *music) {
    return write_header(file, path, &music->host, define_music, &music->plan);
}

atc_status atc_write_project_header(atc_atomic_file *file, const char *path,
                                    const atc_project *project) {
    return write_header(file, path, &project->host, define_project, &project->def);
}
