// Status codes, diagnostics, and the services that a game may supply.
//
// The API grows without breaking. A struct that you pass in starts with its size and comes from a
// *_defaults() function; a struct that the library fills goes through an inline wrapper that passes
// the size you compiled with. Enums only gain values, so ignore the ones you do not know.
#ifndef ATTACCA_BASE_H
#define ATTACCA_BASE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#define ATC_VERSION_MAJOR 0
#define ATC_VERSION_MINOR 1
#define ATC_VERSION_PATCH 0

#if defined(_WIN32) && defined(ATC_EXPORTS)
#define ATC_API __declspec(dllexport)
#elif defined(__GNUC__) && !defined(_WIN32) && !defined(__wasi__)
#define ATC_API __attribute__((visibility("default")))
#else
#define ATC_API
#endif

// Declares `name`: a zeroed `type` that knows its size.
#define ATC_SIZED(type, name)         \
    type name;                        \
    memset(&(name), 0, sizeof(type)); \
    (name).size = sizeof(type)

#ifdef __cplusplus
extern "C" {
#endif

typedef enum atc_status {
    ATC_OK = 0,
    ATC_INVALID_ARGUMENT, // a null pointer, a NaN, or a number out of range
    ATC_OUT_OF_MEMORY,
    ATC_NOT_FOUND,    // no such file
    ATC_IO_ERROR,     // a read or write failed
    ATC_INVALID_DATA, // a file or definition is malformed; a diagnostic says where
    ATC_UNSUPPORTED,  // well formed, but beyond this build or this processor
    ATC_LIMIT_EXCEEDED,
    ATC_UNKNOWN_NAME,
    ATC_QUEUE_FULL, // nothing has rendered for a long time; the call had no effect
    ATC_BUFFER_TOO_SMALL,
    ATC_WRONG_MUSIC, // saved state belongs to other music
} atc_status;

// The linked library's version, such as "0.1.0". Any thread.
ATC_API const char *atc_version(void);

// A short English phrase for a status. Any thread; the string is static.
ATC_API const char *atc_status_text(atc_status status);

typedef enum atc_severity {
    ATC_SEVERITY_WARNING = 0, // something was left out or assumed, and the rest works
    ATC_SEVERITY_ERROR,       // the call fails
} atc_severity;

// Strings are UTF-8, never null, empty when unknown, and valid during the callback only.
typedef struct atc_diagnostic {
    uint32_t size;
    atc_severity severity;
    const char *id; // stable, such as "unknown-section"
    const char *file;
    int32_t line;      // from 1; 0 when unknown
    const char *place; // a JSON path, such as "sections[2].bars"
    const char *message;
    const char *remedy;
} atc_diagnostic;

// Prints a diagnostic on standard error: the default for atc_host.report.
ATC_API void atc_report_to_stderr(void *context, const atc_diagnostic *diagnostic);

// Memory, files and messages. Leave a whole group null to use the C library's. None of these is
// called by a live render, but memory and files are used from the streaming thread too.
typedef struct atc_host {
    uint32_t size;

    void *memory_context;
    void *(*allocate)(void *context, size_t bytes); // aligned like malloc; null on failure
    void (*release)(void *context, void *memory);

    // Each open file is used by one thread at a time; one path may be open several times.
    void *file_context;
    atc_status (*open_file)(void *context, const char *path, void **file, uint64_t *bytes);
    // Reads exactly `bytes`, all of which lie inside the file.
    atc_status (*read_file)(void *context, void *file, uint64_t offset, void *out, size_t bytes);
    void (*close_file)(void *context, void *file);

    // Runs on the thread of the call that found the problem. Null discards diagnostics.
    void *report_context;
    void (*report)(void *context, const atc_diagnostic *diagnostic);
} atc_host;

static inline atc_host atc_host_defaults(void) {
    ATC_SIZED(atc_host, host);
    host.report = atc_report_to_stderr;
    return host;
}

// Every code path gives the same bits; they differ in speed only.
typedef enum atc_cpu {
    ATC_CPU_BEST = 0,
    ATC_CPU_SCALAR,
    ATC_CPU_SSE2,
    ATC_CPU_AVX2,
    ATC_CPU_NEON,
    ATC_CPU_WASM, // WebAssembly SIMD
} atc_cpu;

// Whether this build and this processor can run a code path. Any thread.
ATC_API bool atc_cpu_supported(atc_cpu cpu);

#ifdef __cplusplus
}
#endif

#endif
