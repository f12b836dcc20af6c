#include "import/job.h"

#include <stdarg.h>
#include <stdio.h>

void *atc_job_allocate(atc_import_job *job, size_t count, size_t item_size) {
    void *memory = atc_arena_allocate(&job->arena, count, item_size);
    if (memory == NULL) {
        longjmp(job->out_of_memory, 1);
    }
    return memory;
}

// A list is full whenever its length is a power of two.
void *atc_job_extend(atc_import_job *job, void *items, int32_t count, size_t item_size) {
    const size_t length = (size_t)count;
    if ((length & (length - 1)) != 0) {
        return items;
    }
    void *larger = atc_job_allocate(job, length == 0 ? 1 : 2 * length, item_size);
    return length == 0 ? larger : memcpy(larger, items, length * item_size);
}

char *atc_job_copy(atc_import_job *job, const char *text, size_t length) {
    return memcpy(atc_job_allocate(job, length + 1, 1), text, length);
}

static char *make_room(atc_job_text *text, size_t length) {
    if (text->text == NULL || text->length + length >= text->capacity) {
        text->capacity = 2 * text->length + length + 1;
        char *larger = atc_job_allocate(text->job, text->capacity, 1);
        text->text = text->text == NULL ? larger : memcpy(larger, text->text, text->length);
    }
    text->length += length;
    return text->text + text->length - length;
}

void atc_job_append(atc_job_text *text, const char *more, size_t length) {
    memcpy(make_room(text, length), more, length);
}

ATC_PRINTF(2, 0)
static void add_formatted(atc_job_text *text, const char *format, va_list arguments) {
    va_list again;
    va_copy(again, arguments);
    const size_t length = (size_t)atc_max32(vsnprintf(NULL, 0, format, again), 0);
    va_end(again);
    (void)vsnprintf(make_room(text, length), length + 1, format, arguments);
}

void atc_job_print(atc_job_text *text, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    add_formatted(text, format, arguments);
    va_end(arguments);
}

char *atc_job_format(atc_import_job *job, const char *format, ...) {
    atc_job_text text = {.job = job};
    va_list arguments;
    va_start(arguments, format);
    add_formatted(&text, format, arguments);
    va_end(arguments);
    return text.text;
}

const char *atc_job_join(const atc_job_list *list, const char *between) {
    atc_job_text text = {.job = list->job};
    atc_job_append(&text, "", 0);
    for (int32_t i = 0; i < list->count; i++) {
        atc_job_append(&text, between, i == 0 ? 0 : strlen(between));
        atc_job_append(&text, list->items[i], strlen(list->items[i]));
    }
    return text.text;
}

const char *atc_job_quote(atc_import_job *job, const char *text) {
    atc_job_text quoted = {.job = job};
    atc_job_append(&quoted, "\"", 1);
    for (; *text != '\0'; text++) {
        if ((unsigned char)*text < ' ') {
            atc_job_print(&quoted, "\\u%04x", (unsigned)*text);
        } else {
            atc_job_append(&quoted, "\\", *text == '"' || *text == '\\');
            atc_job_append(&quoted, text, 1);
        }
    }
    atc_job_append(&quoted, "\"", 1);
    return quoted.text;
}

const char *atc_job_number(atc_import_job *job, double number) {
    return atc_job_format(job, "%.12g", number);
}

const char *atc_job_path(atc_import_job *job, const char *path) {
    const char *folder = job->options.folder;
    return atc_job_format(job, "%s%s%s", folder, folder[strlen(folder) - 1] == '/' ? "" : "/",
                          path);
}

atc_reporter *atc_job_about(atc_import_job *job, const char *path) {
    job->reporter.file = path == NULL ? job->options.folder : atc_job_path(job, path);
    job->reporter.place[0] = '\0';
    return &job->reporter;
}

void atc_job_skip(atc_import_job *job, const char *path, const char *reason,
                  const char *successor) {
    *ATC_APPEND(job, job->result.skips, job->result.skip_count) =
        (atc_import_skip){path, reason, successor};
}
