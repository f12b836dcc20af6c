// Fails each allocation and each read of some piece of work in turn.
#ifndef ATC_TESTS_FAULTS_H
#define ATC_TESTS_FAULTS_H

#include "support/testing.h"

typedef struct fault_trial {
    // Does the work through `host`, frees all that it made, and returns its first failure.
    atc_status (*attempt)(const atc_host *host, const char *path);
    const char *path;

    // The id of a warning with which a failed read may be passed over.
    const char *warning;
    // It plays, so any failure may become the warning "stem-read-failed".
    bool streams;
    // A failure may be got round, since the attempt checks the result of every success.
    bool checks_result;
    // A failure needs no diagnostic, as in the calls that read no file.
    bool silent;
    // Also fails the C library's allocations, where that can be done.
    bool heap;
} fault_trial;

// Each failure must give its own status and a diagnostic, and leave no memory and no open file.
#define fail_each(...) run_fault_trial((fault_trial){.attempt = __VA_ARGS__})
void run_fault_trial(fault_trial trial);

#endif
