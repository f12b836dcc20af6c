#include "cli/text.h"

#include <langinfo.h>
#include <locale.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <wchar.h>

enum {
    LONGEST_TEXT = 4096
};

static bool unicode;

void atc_text_init(void) {
    (void)setlocale(LC_CTYPE, "");
    unicode = strcmp(nl_langinfo(CODESET), "UTF-8") == 0;
    if (!unicode) {
        (void)setlocale(LC_CTYPE, "C.UTF-8");
    }
}

bool atc_text_is_unicode(void) {
    return unicode;
}

int32_t atc_text_fit(char *out, size_t capacity, const char *text, int32_t columns) {
    int32_t cells = 0;
    size_t used = 0;
    for (size_t left = strlen(text); left > 0;) {
        wchar_t character = 0;
        mbstate_t state;
        memset(&state, 0, sizeof state);
        const size_t read = mbrtowc(&character, text, left, &state);
        const bool valid = read <= left;
        const bool printable = valid && wcwidth(character) >= 0;
        const size_t bytes = printable ? read : 1;
        const int32_t width = printable ? wcwidth(character) : 1;
        if (cells + width > columns || used + bytes >= capacity) {
            break;
        }
        memcpy(out + used, printable ? text : "?", bytes);
        used += bytes;
        cells += width;
        text += valid ? read : 1;
        left -= valid ? read : 1;
    }
    out[used] = '\0';
    return cells;
}

int32_t atc_text_width(const char *text) {
    char safe[LONGEST_TEXT];
    return atc_text_fit(safe, sizeof safe, text, LONGEST_TEXT);
}

ATC_PRINTF(1, 0)
static int32_t print_safely(const char *format, va_list arguments) {
    char text[LONGEST_TEXT];
    char safe[LONGEST_TEXT];
    (void)vsnprintf(text, sizeof text, format, arguments);
    const int32_t cells = atc_text_fit(safe, sizeof safe, text, LONGEST_TEXT);
    (void)fputs(safe, stdout);
    return cells;
}

int32_t atc_print(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const int32_t cells = print_safely(format, arguments);
    va_end(arguments);
    return cells;
}

void atc_print_line(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    (void)print_safely(format, arguments);
    va_end(arguments);
    (void)putchar('\n');
}

void atc_format_duration(char out[static 32], double seconds) {
    const long long hundredths = llround(fmax(seconds, 0) * 100);
    (void)snprintf(out, 32, "%lld:%02lld.%02lld", hundredths / 6000, hundredths / 100 % 60,
                   hundredths % 100);
}

ATC_PRINTF(4, 0)
static void tell(atc_severity severity, const char *file, const char *remedy, const char *format,
                 va_list arguments) {
    char message[LONGEST_TEXT];
    (void)vsnprintf(message, sizeof message, format, arguments);
    atc_report_to_stderr(NULL, &(atc_diagnostic){
                                   .size = sizeof(atc_diagnostic),
                                   .severity = severity,
                                   .id = "",
                                   .file = file == NULL ? "" : file,
                                   .place = "",
                                   .message = message,
                                   .remedy = remedy,
                               });
}

void atc_cli_error(const char *file, const char *remedy, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    tell(ATC_SEVERITY_ERROR, file, remedy, format, arguments);
    va_end(arguments);
}

void atc_cli_warning(const char *file, const char *remedy, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    tell(ATC_SEVERITY_WARNING, file, remedy, format, arguments);
    va_end(arguments);
}

void atc_print_bytes(uint64_t bytes, const char *purpose) {
    if (bytes >= 1000000) {
        printf("  %6.1f MB  %s\n", (double)bytes / 1e6, purpose);
    } else if (bytes > 0) {
        printf("  %6.1f kB  %s\n", (double)bytes / 1e3, purpose);
    }
}
