// The inside of a project: its definition, checked and copied, and the patterns that play.
#ifndef ATC_ARRANGEMENT_PROJECT_H
#define ATC_ARRANGEMENT_PROJECT_H

#include "attacca/arrangement.h"
#include "base/memory.h"
#include "plan/place.h"
#include "time/tempo.h"

#include <stdatomic.h>

#define ATC_DEFAULT_VOICE "brass"

typedef struct atc_pattern_control {
    double quarter; // never before its note
    const atc_note_control *control;
} atc_pattern_control;

typedef struct atc_pattern_note {
    double quarter, end;
    bool stopped;           // a stop event set the end
    double release_seconds; // the longest that its tail can be
    const atc_project_event *event;
    const atc_pattern_control *controls; // in order of time
    int32_t control_count;
    int32_t voice;
} atc_pattern_note;

// A layer's or a score's notes, in order of time and then of id. Silent ones are left out.
typedef struct atc_pattern {
    double length; // 0 for a score, which does not loop
    int32_t priority;
    const atc_pattern_note *notes;
    int32_t note_count;
} atc_pattern;

typedef struct atc_project_tempo {
    const atc_tempo_point *points;
    int32_t count;
    atc_tempo_map map;
} atc_project_tempo;

struct atc_project {
    atc_host host;
    atc_arena arena;
    _Atomic int32_t holders;

    // At our own struct sizes, with the voices sorted by name and every default filled in.
    atc_project_def def;
    const atc_fm_voice *voices; // those of the definition, side by side
    atc_project_tempo tempo;
    atc_pattern patterns[ATC_PROJECT_MAX_LAYERS];
    int32_t pattern_count;
    uint32_t members[ATC_PROJECT_MAX_SECTIONS]; // a bit for each layer
    int32_t initial_section;                    // -1 in a score
};

static inline bool atc_project_is_score(const atc_project *project) {
    return project->def.layer_count == 0;
}

static inline bool atc_has_layer(uint32_t layers, int32_t layer) {
    return (layers >> layer & 1U) != 0;
}

// -1 for an unknown or null name.
int32_t atc_project_find_layer(const atc_project *project, const char *name);
int32_t atc_project_find_section(const atc_project *project, const char *name);
int32_t atc_project_find_voice(const atc_project *project, const char *name);

// Runs one way of making a project, with a reporter for `path` and a resolved host. A loader
// reports every failure of its source but ATC_OUT_OF_MEMORY.
typedef atc_status atc_project_loader(const void *source, atc_reporter *reporter,
                                      atc_project **project);
atc_status atc_project_load(atc_project_loader *load, const void *source, const char *path,
                            const atc_host *host, atc_project **project);

// The last step of every loader.
atc_status atc_project_compile(const atc_project_def *def, atc_reporter *reporter,
                               atc_project **project);

// Checks and copies tempo points; none mean 120 BPM.
atc_status atc_project_tempo_take(atc_arena *arena, atc_reporter *reporter,
                                  const atc_tempo_point *points, int32_t count,
                                  atc_project_tempo *tempo);

#endif
