#include "base/report.h"

#include <stdarg.h>
#include <stdio.h>

// Formats into `text`, and if it does not fit, cuts it between UTF-8 characters.
ATC_PRINTF(3, 0)
static void format_text(char *text, size_t capacity, const char *format, va_list arguments) {
    const int length = vsnprintf(text, capacity, format, arguments);
    if (length >= 0 && (size_t)length >= capacity) {
        size_t end = capacity - sizeof "...";
        while (end > 0 && ((unsigned char)text[end] & 0xC0U) == 0x80U) {
            end--;
        }
        memcpy(text + end, "...", sizeof "...");
    }
}

void atc_report_at(atc_reporter *reporter, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    format_text(reporter->place, sizeof reporter->place, format, arguments);
    va_end(arguments);
}

ATC_PRINTF(5, 0)
static void deliver(const atc_reporter *reporter, atc_severity severity, const char *id,
                    const char *remedy, const char *format, va_list arguments) {
    const atc_host *host = reporter->host;
    if (host->report == NULL) {
        return;
    }
    char message[1024];
    format_text(message, sizeof message, format, arguments);
    const atc_diagnostic diagnostic = {
        .size = sizeof diagnostic,
        .severity = severity,
        .id = id,
        .file = reporter->file == NULL ? "" : reporter->file,
        .line = reporter->line,
        .place = reporter->place,
        .message = message,
        .remedy = remedy,
    };
    host->report(host->report_context, &diagnostic);
}

void atc_report_warning(atc_reporter *reporter, const char *id, const char *remedy,
                        const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    reporter->warnings++;
    deliver(reporter, ATC_SEVERITY_WARNING, id, remedy, format, arguments);
    va_end(arguments);
}

void atc_report_error(atc_reporter *reporter, const char *id, const char *remedy,
                      const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    reporter->errors++;
    deliver(reporter, ATC_SEVERITY_ERROR, id, remedy, format, arguments);
    va_end(arguments);
}

// Names come from users' files: a control character in one must not reach the terminal.
static void print_text(const char *before, const char *text, const char *after) {
    if (*text == '\0') {
        return;
    }
    (void)fputs(before, stderr);
    while (*text != '\0') {
        size_t plain = 0;
        while ((unsigned char)text[plain] >= ' ' && text[plain] != 0x7F) {
            plain++;
        }
        (void)fwrite(text, 1, plain, stderr);
        text += plain;
        if (*text != '\0') {
            (void)fprintf(stderr, "\\x%02x", (unsigned)*text++);
        }
    }
    (void)fputs(after, stderr);
}

void atc_report_to_stderr(void *context, const atc_diagnostic *diagnostic) {
    (void)context;
    print_text("", diagnostic->file[0] == '\0' ? "attacca" : diagnostic->file, ":");
    if (diagnostic->line > 0) {
        (void)fprintf(stderr, "%d:", (int)diagnostic->line);
    }
    (void)fputs(diagnostic->severity == ATC_SEVERITY_ERROR ? " error: " : " warning: ", stderr);
    print_text("", diagnostic->place, ": ");
    print_text("", diagnostic->message, "");
    print_text("; ", diagnostic->remedy, "");
    print_text(" [", diagnostic->id, "]");
    (void)fputc('\n', stderr);
}

atc_status atc_explain_memory(const atc_host *host, const char *file, atc_status status) {
    if (status == ATC_OUT_OF_MEMORY) {
        atc_report_error(&(atc_reporter){.host = host, .file = file}, "out-of-memory",
                         "free some memory", "memory ran out");
    }
    return status;
}
