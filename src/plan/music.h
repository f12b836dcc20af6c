// What stands behind atc_music: a plan and its audio.
#ifndef ATC_PLAN_MUSIC_H
#define ATC_PLAN_MUSIC_H

#include "attacca/music.h"
#include "base/report.h"
#include "plan/plan.h"
#include "stream/source.h"

#include <stdatomic.h>

struct atc_music {
    atc_host host; // resolved
    atc_cpu cpu;   // resolved
    atc_arena arena;
    _Atomic int32_t holders;
    const char *path; // or ""
    bool partial;     // its reader left out parts of a newer format, and has warned of that

    atc_plan plan;
    const atc_source *const *sources; // each distinct file once; none is empty
    int32_t source_count;
    const struct atc_vorbis_setup *vorbis_setups; // which sources with equal headers share

    int32_t file_count, missing_files, warning_count;
    uint64_t preloaded_bytes, table_bytes, index_bytes;
};

// Finds a definition's audio by path. This is how the runtime reaches formats above its floor.
typedef struct atc_source_opener {
    void *context;
    // Opens `path` at `sample_rate` (0 for the file's own) in the music's arena. It is asked once
    // for each distinct path. On failure it may describe the cause in `why`, as in "it has 6
    // channels"; that costs the lane and one warning, but ATC_OUT_OF_MEMORY fails the load.
    atc_status (*open)(void *context, atc_music *music, atc_reporter *reporter, const char *path,
                       int32_t sample_rate, const atc_source **source, char why[static 256]);
} atc_source_opener;

// Loading has two steps, so that a reader can use the music's host and arena in between. Whatever
// fails after the first, atc_music_close frees it all. `path` is for messages and may be null.
atc_status atc_music_begin(const char *path, const atc_music_options *options, atc_music **music);
atc_status atc_music_compile(atc_music *music, const atc_music_def *def,
                             const atc_music_options *options, const atc_source_opener *opener);

// Ends a load: after a failure it closes the music and sets it to null. Is `status`.
atc_status atc_music_finish(atc_status status, atc_music **music);

// The diagnostic that goes with a load's ATC_OUT_OF_MEMORY.
void atc_report_out_of_memory(atc_reporter *reporter);

// Adds a holder, for one more atc_music_close. Any thread.
void atc_music_retain(atc_music *music);

#endif
