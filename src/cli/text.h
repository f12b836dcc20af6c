// Users' text on its way to a terminal, and the program's own messages.
#ifndef ATC_CLI_TEXT_H
#define ATC_CLI_TEXT_H

#include "base/util.h"

enum {
    ATC_EXIT_OK = 0,
    ATC_EXIT_FAILED = 1,
    ATC_EXIT_USAGE = 2,
};

// Call once. From then on text is measured as UTF-8, whatever the user's locale.
void atc_text_init(void);

// Whether the user's terminal is set to UTF-8.
bool atc_text_is_unicode(void);

// Copies as much as fits `capacity` bytes and `columns` cells, with `?` for control characters and
// bad UTF-8. Returns the cells it takes.
int32_t atc_text_fit(char *out, size_t capacity, const char *text, int32_t columns);

int32_t atc_text_width(const char *text);

// Prints on standard output with control characters made harmless, so a format cannot hold a
// newline either. Returns the cells printed.
int32_t atc_print(const char *format, ...) ATC_PRINTF(1, 2);
void atc_print_line(const char *format, ...) ATC_PRINTF(1, 2);

// A row of a table of sizes, unless it is 0.
void atc_print_bytes(uint64_t bytes, const char *purpose);

// "1:05.25"
void atc_format_duration(char out[static 32], double seconds);

// Messages on standard error, worded like the library's. `file` may be null.
void atc_cli_error(const char *file, const char *remedy, const char *format, ...) ATC_PRINTF(3, 4);
void atc_cli_warning(const char *file, const char *remedy, const char *format, ...)
    ATC_PRINTF(3, 4);

// Reports an error and is `status`, for `return ATC_CLI_FAIL(...)`.
#define ATC_CLI_FAIL(status, ...) (atc_cli_error(__VA_ARGS__), (status))

#endif
