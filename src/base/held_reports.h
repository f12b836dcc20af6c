// Diagnostics kept to be passed on later, as from another thread.
#ifndef ATC_BASE_HELD_REPORTS_H
#define ATC_BASE_HELD_REPORTS_H

#include "base/memory.h"

// Start from `{.arena = {.host = host}}`.
typedef struct atc_held_reports {
    atc_arena arena;
    struct atc_held_report *first, *last;
} atc_held_reports;

// An atc_host.report whose context is the list. One that there is no memory for is dropped.
void atc_hold_report(void *context, const atc_diagnostic *diagnostic);

// Passes each on in order, unless `report` is null, and leaves the list empty.
void atc_release_reports(atc_held_reports *held,
                         void (*report)(void *context, const atc_diagnostic *diagnostic),
                         void *context);

#endif
