// Long work on a thread of its own, one job at a time. A job sees the document as it was when the
// job began, saved or not.
#ifndef ATC_EDITOR_JOBS_H
#define ATC_EDITOR_JOBS_H

#include "editor/work.h"

#include <stdatomic.h>

typedef enum atc_job_kind {
    ATC_JOB_BAKE,
    ATC_JOB_CHECK,
    ATC_JOB_PACK,
    ATC_JOB_RENDER,
} atc_job_kind;

typedef struct atc_job {
    int32_t id; // 0 before the first
    bool running;
    pthread_t thread;
    atomic_bool cancelled, ended;

    pthread_mutex_t lock; // over the next two
    double fraction;
    char text[256];

    // The rest is the thread's until it has ended.
    atc_job_kind kind;
    atc_host quiet; // the editor's
    atc_host host;  // gives `document` for `path`, and reports to `problems`
    atc_rack_options rack;
    const atc_song *song; // held, or null
    atc_text document;
    char path[PATH_MAX];
    char manifest[PATH_MAX]; // where a song's bake is or goes; may be empty
    char output[PATH_MAX];   // empty for a check
    bool baked;              // it has written the manifest
    struct json_object *problems;
    atc_status status;
} atc_job;

// Tells the pages how it goes, and sees to one that has ended.
void atc_job_tend(atc_editor *editor);

// Cancels one that is running, and waits for it.
void atc_job_abandon(atc_editor *editor);

// Of a pack or a render.
void atc_job_default_output(const atc_work *work, atc_job_kind kind, char path[static PATH_MAX]);

// job_tasks.c, on the job's thread
atc_status atc_job_perform(atc_job *job);

#endif
