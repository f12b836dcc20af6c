// Finds what is wrong with a piece of music, from its plan and by playing it.
#ifndef ATC_CHECK_CHECK_H
#define ATC_CHECK_CHECK_H

#include "check/findings.h"

typedef struct atc_check_options {
    double longest_wait; // seconds that a rule may take to land
    double highest_peak; // dBTP
    double largest_jump; // LU across a seam
    bool plan_only;      // renders nothing

    // Called often, with the section at hand. Returning false ends the check with ATC_OK, and with
    // `cancelled` set in the findings. May be null.
    void *context;
    bool (*progress)(void *context, const char *section, double fraction);
} atc_check_options;

static inline atc_check_options atc_check_options_defaults(void) {
    return (atc_check_options){.longest_wait = 30, .highest_peak = 0, .largest_jump = 10};
}

// Each of these adds to `findings`, which take one piece. A problem in the music is no failure:
// the status is ATC_OK unless the check itself could not be done.

// The structure and the waits. Reads no audio.
atc_status atc_check_plan(const atc_plan *plan, const atc_check_options *options,
                          atc_findings *findings);

// The plan, and then the sound. The findings keep the music alive. Load it with their host to have
// the loader's diagnostics among them.
atc_status atc_check_music(atc_music *music, const atc_check_options *options,
                           atc_findings *findings);

// Loads a manifest or a pack and checks it. One that does not load is a problem like any other.
atc_status atc_check_file(const char *path, atc_cpu cpu, const atc_check_options *options,
                          atc_findings *findings);

#endif
