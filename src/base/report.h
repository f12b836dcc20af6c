// Sends diagnostics about one file to a host.
#ifndef ATC_BASE_REPORT_H
#define ATC_BASE_REPORT_H

#include "base/util.h"

typedef struct atc_reporter {
    const atc_host *host;
    const char *file; // or null
    int32_t line;     // of the next diagnostic; 0 when unknown
    char place[256];  // of the next diagnostic
    int32_t warnings, errors;
} atc_reporter;

// Sets the place of the diagnostics that follow, such as "sections[%d].bars".
void atc_report_at(atc_reporter *reporter, const char *format, ...) ATC_PRINTF(2, 3);

// The message says what is wrong and the remedy what to do, both in lower case with no full stop.
void atc_report_warning(atc_reporter *reporter, const char *id, const char *remedy,
                        const char *format, ...) ATC_PRINTF(4, 5);
void atc_report_error(atc_reporter *reporter, const char *id, const char *remedy,
                      const char *format, ...) ATC_PRINTF(4, 5);

// Reports `status` if it is ATC_OUT_OF_MEMORY, and returns it. For the end of a public call.
atc_status atc_explain_memory(const atc_host *host, const char *file, atc_status status);

// Reports an error and is `status`, for `return ATC_FAIL(...)`.
#define ATC_FAIL(reporter, status, ...) (atc_report_error(reporter, __VA_ARGS__), (status))

#endif
