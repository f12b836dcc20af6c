// What a check found: a list of problems with stable ids, and what it measured on the way.
#ifndef ATC_CHECK_FINDINGS_H
#define ATC_CHECK_FINDINGS_H

#include "attacca/music.h"
#include "base/util.h"
#include "plan/plan.h"

typedef struct atc_problem {
    atc_severity severity;
    const char *id;    // stable; docs/check.md lists them
    const char *place; // a JSON path, or ""
    int32_t line;      // or 0
    const char *message, *remedy;
    int32_t section, to, rule; // what it concerns; -1 for none
    const char *unit;          // of `value`; null when nothing was measured
    double value;
    const struct atc_scene *scene; // plays it again; null when there is nothing to hear
    int64_t offset, frames;        // where it lies, from the scene's moment
} atc_problem;

// From the frame on which a rule's condition turns true to its boundary.
typedef struct atc_wait {
    int32_t section; // the one that it is longest in; -1 for a rule that never lands
    double seconds;
} atc_wait;

// In the loudest mix; minus infinity for silence.
typedef struct atc_section_level {
    double loudness;  // LUFS
    double true_peak; // dBTP
} atc_section_level;

typedef struct atc_findings {
    atc_host host; // resolved; what is reported to it becomes a problem
    atc_arena arena;
    atc_status status; // ATC_OUT_OF_MEMORY once something could not be kept

    atc_problem *problems; // in the order found
    size_t count, capacity;
    int32_t errors, warnings;
    bool cancelled;
    bool closed; // diagnostics are no longer taken

    atc_music *music;                    // null when only a plan was checked, or nothing loaded
    atc_wait *waits;                     // one for each rule, or null
    atc_section_level *levels;           // one for each section, or null
    int64_t seams_played, seams_skipped; // skipped: thinned out to keep the time in bounds
} atc_findings;

// The findings must stay where they are until they are freed. `host` gives memory and files, and
// may be null.
atc_status atc_findings_init(atc_findings *findings, const atc_host *host);
void atc_findings_free(atc_findings *findings);

// A warning about nothing in particular, to fill in.
atc_problem atc_problem_of(const char *id, const char *remedy);

// The place as people read it: rules count from 1, as in every other command.
#define ATC_PLACE_ROOM 32
const char *atc_problem_shown_place(const atc_problem *problem, char room[static ATC_PLACE_ROOM]);

// Copies the problem and its texts. Without a place it gets that of its rule or its section.
void atc_findings_add(atc_findings *findings, atc_problem problem, const char *format, ...)
    ATC_PRINTF(3, 4);

// The volume in dB, at most 0, at which no peak that was found too high passes 0 dBTP.
double atc_findings_safe_volume(const atc_findings *findings);

// Zeroed room that lives as long as the findings; null, with their status set, when there is none.
void *atc_findings_allocate(atc_findings *findings, int32_t count, size_t item_size);

#endif
