#include "cli/progress.h"

#include "base/thread.h"
#include "cli/text.h"

#include <stdio.h>
#include <unistd.h>

enum {
    FIRST_NANOSECONDS = 500000000,
    NEXT_NANOSECONDS = 100000000,
    WIDEST_DETAIL = 48,
};

atc_progress atc_progress_begin(void) {
    return (atc_progress){.due = isatty(STDERR_FILENO) ? atc_clock_nanoseconds() + FIRST_NANOSECONDS
                                                       : INT64_MAX};
}

bool atc_progress_due(const atc_progress *progress) {
    return atc_clock_nanoseconds() >= progress->due;
}

void atc_progress_show(atc_progress *progress, const char *verb, const char *detail,
                       double fraction) {
    char safe[256];
    (void)atc_text_fit(safe, sizeof safe, detail, WIDEST_DETAIL);
    char share[16] = "";
    if (fraction >= 0) {
        (void)snprintf(share, sizeof share, " (%d%%)", (int)(100 * fraction));
    }
    // The cursor goes back to the margin, so that a message can take the line's place.
    (void)fprintf(stderr, "\x1b[K%s %s%s\r", verb, safe, share);
    progress->shown = true;
    progress->due = atc_clock_nanoseconds() + NEXT_NANOSECONDS;
}

void atc_progress_end(atc_progress *progress) {
    if (progress->shown) {
        (void)fputs("\x1b[K", stderr);
    }
    progress->shown = false;
}
