// Runs programs, without a shell.
#ifndef ATC_TESTS_PROGRAM_H
#define ATC_TESTS_PROGRAM_H

#include "support/testing.h"

#include <sys/types.h>

#define ATTACCA_PROGRAM (ATC_BUILD_DIR "/attacca")

// A null-terminated list of strings.
#define WORDS(...) ((const char *const[]){__VA_ARGS__, NULL})

typedef struct program_options {
    const char *const *environment; // names and values in turn, on top of ours; may be null
    int output;                     // a descriptor for its standard output, or 0 to capture that
    int terminal;                   // a descriptor for its input and output both, or 0
    long file_size_limit;           // in bytes, or 0
} program_options;

typedef struct program_run {
    pid_t pid;
    const char *out_path, *err_path; // they fill while it runs
    // The rest is set once it has ended. The strings live until exit.
    int status; // its exit status, or 128 plus the signal that ended it; 127 if it did not start
    const char *out, *err;
    size_t out_size;
} program_run;

// `arguments[0]` is looked up in PATH. `options` may be null. It is killed if the test dies.
program_run program_start(const char *const *arguments, const program_options *options);
program_run program_wait(program_run run);

#define run_attacca(...) program_wait(program_start(WORDS(ATTACCA_PROGRAM, __VA_ARGS__), NULL))

// Fails with the program's messages unless it ended with `status`. Is the run.
#define assert_exit(run, status) check_exit((run), (status), __FILE__, __LINE__)
program_run check_exit(program_run run, int status, const char *file, int line);

#define assert_contains(text, part) check_contains((text), (part), __FILE__, __LINE__)
void check_contains(const char *text, const char *part, const char *file, int line);

#endif
