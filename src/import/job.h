// One import while it runs: its memory, its texts and its steps.
#ifndef ATC_IMPORT_JOB_H
#define ATC_IMPORT_JOB_H

#include "base/file.h"
#include "base/memory.h"
#include "base/report.h"
#include "import/import.h"
#include "import/index.h"
#include "import/metadata.h"
#include "import/name.h"

#include <setjmp.h>
#include <sys/stat.h>

#define ATC_IMPORT_MAX_FILES 4096

typedef struct atc_stem_file {
    const char *path; // within the folder
    atc_key identity;
    int32_t format; // lower is better
    atc_stem_name name;
    atc_phrase section, layer; // the name's two parts
    bool skipped;
    int32_t sample_rate;
    int64_t frames;
    atc_loop_metadata metadata;
} atc_stem_file;

typedef struct atc_import_job {
    atc_import result; // first, so that the job can be found from it
    atc_import_options options;
    atc_host host;
    atc_arena arena;
    atc_reporter reporter;

    // Running out of memory jumps here. So whatever is not in the arena hangs on the job.
    jmp_buf out_of_memory;
    void *listing;
    char *loaded;
    struct atc_midi_file *midi;
    atc_tempo_map *tempo_map;
    atc_meter_map *meter_map;

    const char *prefix; // from the manifest's folder to the stems'
    atc_stem_name folder_name;
    const char *title; // what all names start with; may be empty
    atc_stem_file *files;
    const char **midi_paths;
    int32_t file_count, midi_count;

    // What the manifest that is there says, and whether that stands in for an option.
    double earlier_tempo;
    int32_t earlier_numerator, earlier_denominator;
    bool tempo_was_given, meter_was_given;
} atc_import_job;

// Zeroed, and never null.
void *atc_job_allocate(atc_import_job *job, size_t count, size_t item_size);

// Returns the list with room for one more than `count`.
void *atc_job_extend(atc_import_job *job, void *items, int32_t count, size_t item_size);

// Adds a zeroed item to a list, and points to it.
#define ATC_APPEND(job, items, count) \
    ((items) = atc_job_extend((job), (items), (count), sizeof(items)[0]), &(items)[(count)++])

char *atc_job_format(atc_import_job *job, const char *format, ...) ATC_PRINTF(2, 3);
char *atc_job_copy(atc_import_job *job, const char *text, size_t length);

// A JSON string, and a number in its shortest spelling.
const char *atc_job_quote(atc_import_job *job, const char *text);
const char *atc_job_number(atc_import_job *job, double number);

// A text that grows. Start from `{.job = job}`.
typedef struct atc_job_text {
    atc_import_job *job;
    char *text; // null until something is added
    size_t length, capacity;
} atc_job_text;

void atc_job_append(atc_job_text *text, const char *more, size_t length);
void atc_job_print(atc_job_text *text, const char *format, ...) ATC_PRINTF(2, 3);

// Texts to be joined. Start from `{.job = job}`.
typedef struct atc_job_list {
    atc_import_job *job;
    const char **items;
    int32_t count;
} atc_job_list;

// Adds a formatted text.
#define ATC_ADD(list, ...)                                    \
    (*ATC_APPEND((list)->job, (list)->items, (list)->count) = \
         atc_job_format((list)->job, __VA_ARGS__))

const char *atc_job_join(const atc_job_list *list, const char *between);

// A path within the folder, as it is opened.
const char *atc_job_path(atc_import_job *job, const char *path);

// The reporter, set to speak of a file in the folder, or of the folder for null.
atc_reporter *atc_job_about(atc_import_job *job, const char *path);

void atc_job_skip(atc_import_job *job, const char *path, const char *reason, const char *successor);

static inline bool atc_same_text(const char *a, const char *b) {
    return a != NULL && b != NULL && strcmp(a, b) == 0;
}

// The same for every path to one file or folder.
static inline atc_key atc_file_identity(const struct stat *about) {
    return atc_hash_combine((uint64_t)about->st_dev, (uint64_t)about->st_ino);
}

static inline bool atc_is_special(const atc_stem_file *file) {
    return file->name.stinger || file->name.transition;
}

// The steps, in order.
atc_status atc_import_scan(atc_import_job *job);    // lists files and reads their names
void atc_import_tidy(atc_import_job *job);          // leaves only what tells files apart
atc_status atc_import_split(atc_import_job *job);   // parts each name into section and layer
atc_status atc_import_gather(atc_import_job *job);  // makes sections of them
atc_status atc_import_arrange(atc_import_job *job); // shares stems, and orders sections
atc_status atc_import_spread(atc_import_job *job);  // gives each layer its range of intensity
atc_status atc_import_time(atc_import_job *job);    // finds tempos and lengths

// The manifest that the folder alone gives. `uid` may be null.
const char *atc_import_draft(atc_import_job *job, const char *uid);

atc_status atc_import_probe(atc_import_job *job, atc_stem_file *file);

// The loop that the music opens with, or null if there is none.
const atc_import_section *atc_import_opening(const atc_import *result);

#endif
