// Reads SFZ text as headers and opcodes, without its comments and with #include and #define done.
#ifndef ATC_SFZ_TEXT_H
#define ATC_SFZ_TEXT_H

#include "base/report.h"

#define ATC_SFZ_MAX_TEXT (32 << 20) // bytes in all, with every #include and $name expanded
#define ATC_SFZ_MAX_INCLUDES 65536
#define ATC_SFZ_MAX_INCLUDE_DEPTH 32
#define ATC_SFZ_MAX_NAME 64 // of a #define or an opcode

// A status other than ATC_OK ends the reading. During a call the reporter has its file and line.
typedef struct atc_sfz_listener {
    void *context;
    atc_status (*header)(void *context, const char *name);
    atc_status (*opcode)(void *context, const char *name, const char *value);
    void (*stray)(void *context, const char *text); // what is neither
} atc_sfz_listener;

atc_status atc_sfz_read_text(atc_reporter *reporter, const char *path,
                             const atc_sfz_listener *listener);

#endif
