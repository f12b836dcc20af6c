#include "base/held_reports.h"

#include "base/util.h"

typedef struct atc_held_report {
    struct atc_held_report *next;
    atc_diagnostic diagnostic;
} atc_held_report;

void atc_hold_report(void *context, const atc_diagnostic *diagnostic) {
    atc_held_reports *held = context;
    atc_held_report *report = atc_arena_allocate(&held->arena, 1, sizeof *report);
    if (report == NULL) {
        return;
    }
    atc_diagnostic *copy = &report->diagnostic;
    *copy = *diagnostic;
    const char **texts[] = {&copy->id, &copy->file, &copy->place, &copy->message, &copy->remedy};
    for (size_t i = 0; i < ATC_COUNT(texts); i++) {
        *texts[i] = atc_arena_copy_text(&held->arena, *texts[i]);
        if (*texts[i] == NULL) {
            return;
        }
    }
    *(held->last != NULL ? &held->last->next : &held->first) = report;
    held->last = report;
}

void atc_release_reports(atc_held_reports *held,
                         void (*report)(void *context, const atc_diagnostic *diagnostic),
                         void *context) {
    for (const atc_held_report *next = held->first; next != NULL && report != NULL;
         next = next->next) {
        report(context, &next->diagnostic);
    }
    const atc_host *host = held->arena.host;
    atc_arena_free(&held->arena);
    *held = (atc_held_reports){.arena = {.host = host}};
}
