// The steps that take a caller's definition into a project. Each reports the first fault, but for
// ATC_OUT_OF_MEMORY.
#ifndef ATC_ARRANGEMENT_INTAKE_H
#define ATC_ARRANGEMENT_INTAKE_H

#include "arrangement/project.h"

typedef struct atc_intake {
    atc_project *project;
    atc_reporter *reporter;
    int32_t events; // so far
} atc_intake;

// A caller's array of sized structs, to be copied.
typedef struct atc_intake_list {
    const void *items;
    int32_t count, limit;
    const char *things;
    const void *defaults;
    size_t item_size;
} atc_intake_list;

atc_status atc_intake_copy(atc_arena *arena, atc_reporter *reporter, const atc_place *place,
                           atc_intake_list list, void **copy);

// Refuses a reference to a `kind` of thing that the project lacks.
atc_status atc_intake_unknown(const atc_intake *intake, const atc_place *place, const char *kind,
                              const char *name);

// Replaces `*events` with a checked copy. A `length` of 0 is a score's. Needs the voices and tempo.
atc_status atc_intake_events(atc_intake *intake, const atc_place *owner, double length,
                             const atc_project_event **events, int32_t count);

// Fills in the pattern's notes from checked events, joining stops and controls to them by id.
atc_status atc_intake_pattern(const atc_intake *intake, const atc_place *owner,
                              const atc_project_event *events, int32_t count, atc_pattern *pattern);

#endif
