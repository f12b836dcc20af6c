// A line of progress on standard error, shown only on a terminal and only once a job proves long.
#ifndef ATC_CLI_PROGRESS_H
#define ATC_CLI_PROGRESS_H

#include "attacca/base.h"

typedef struct atc_progress {
    int64_t due; // on the monotonic clock
    bool shown;
} atc_progress;

atc_progress atc_progress_begin(void);
bool atc_progress_due(const atc_progress *progress);

// `fraction` is negative when the total is unknown.
void atc_progress_show(atc_progress *progress, const char *verb, const char *detail,
                       double fraction);

// Wipes the line.
void atc_progress_end(atc_progress *progress);

#endif
