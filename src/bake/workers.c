// Renders stems on several threads, while the calling one shows progress.
#include "bake/job.h"
#include "base/held_reports.h"
#include "base/random.h"

#include <pthread.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

enum {
    MOST_WORKERS = 256,
    MOST_DISTINCT_REPORTS = 256,
    PROGRESS_NANOSECONDS = 50000000,
    SECOND = 1000000000,
};

typedef struct queued_stem {
    atc_bake_stem *stem;
    bool unplayable;
} queued_stem;

typedef struct crew {
    atc_bake_job *job;
    atc_host host; // holds reports for the calling thread
    atc_rack *rack;
    queued_stem *queue;
    int32_t total;
    int64_t total_frames;
    atc_bake_watch watch;

    pthread_mutex_t lock; // over the rest
    pthread_cond_t idle;
    int32_t next, done, working;
    atc_status status;
    bool abandoned; // there is no point in trying the stems that are left
    atc_held_reports held;
    uint64_t reported[MOST_DISTINCT_REPORTS];
    int32_t reported_count;
} crew;

// Each stem of a track would say the same of it.
static void hold_once(void *context, const atc_diagnostic *diagnostic) {
    crew *self = context;
    const uint64_t hash =
        atc_hash_combine(atc_hash_text(diagnostic->message), atc_hash_text(diagnostic->place));
    (void)pthread_mutex_lock(&self->lock);
    int32_t index = 0;
    while (index < self->reported_count && self->reported[index] != hash) {
        index++;
    }
    if (index == self->reported_count && index < MOST_DISTINCT_REPORTS) {
        self->reported[self->reported_count++] = hash;
        atc_hold_report(&self->held, diagnostic);
    }
    (void)pthread_mutex_unlock(&self->lock);
}

// After a track has failed, the stems that are left are only set up, to learn which it affects.
static void *work(void *context) {
    crew *self = context;
    (void)pthread_mutex_lock(&self->lock);
    while (self->next < self->total && !self->abandoned) {
        queued_stem *queued = &self->queue[self->next++];
        (void)pthread_mutex_unlock(&self->lock);
        atc_reporter reporter = {.host = &self->host, .file = self->job->song->path};
        const atc_status status =
            atc_bake_render_stem(self->job, self->rack, queued->stem, &reporter, &self->watch);
        (void)pthread_mutex_lock(&self->lock);
        self->done++;
        queued->unplayable = reporter.errors > 0;
        if (status != ATC_OK && self->status == ATC_OK) {
            self->status = status;
            self->abandoned |= !queued->unplayable;
            atomic_store(&self->watch.stop, true);
        }
    }
    self->working--;
    (void)pthread_cond_signal(&self->idle);
    (void)pthread_mutex_unlock(&self->lock);
    return NULL;
}

// With the lock held. False to cancel.
static bool show_progress(crew *self) {
    const atc_bake_request *request = self->job->request;
    const atc_bake_progress progress = {
        .stem = self->queue[atc_max32(self->next - 1, 0)].stem->key,
        .done = self->done,
        .total = self->total,
        .fraction = (double)atomic_load(&self->watch.frames) / (double)self->total_frames,
    };
    (void)pthread_mutex_unlock(&self->lock);
    const bool wanted =
        request->progress == NULL || request->progress(request->progress_context, &progress);
    (void)pthread_mutex_lock(&self->lock);
    return wanted;
}

// Returns false if it was cancelled.
static bool supervise(crew *self) {
    bool wanted = true;
    for (;;) {
        if (wanted && !show_progress(self)) {
            wanted = false;
            self->abandoned = true;
            atomic_store(&self->watch.stop, true);
        }
        if (self->working == 0) {
            return wanted;
        }
        struct timespec until;
        (void)timespec_get(&until, TIME_UTC);
        until.tv_sec += (until.tv_nsec + PROGRESS_NANOSECONDS) / SECOND;
        until.tv_nsec = (until.tv_nsec + PROGRESS_NANOSECONDS) % SECOND;
        (void)pthread_cond_timedwait(&self->idle, &self->lock, &until);
    }
}

static bool run(crew *self) {
    const int32_t jobs = self->job->request->jobs;
    const int64_t wanted = jobs > 0 ? jobs : atc_max64(1, sysconf(_SC_NPROCESSORS_ONLN));
    pthread_t threads[MOST_WORKERS];
    int32_t started = 0;
    (void)pthread_mutex_lock(&self->lock);
    while (started < atc_min64(wanted, atc_min32(self->total, MOST_WORKERS)) &&
           pthread_create(&threads[started], NULL, work, self) == 0) {
        started++;
    }
    self->working = started;
    self->status = started > 0 ? ATC_OK : ATC_OUT_OF_MEMORY;
    const bool finished = supervise(self);
    (void)pthread_mutex_unlock(&self->lock);
    for (int32_t i = 0; i < started; i++) {
        (void)pthread_join(threads[i], NULL);
    }
    return finished;
}

// Encoding is most of the work, and a tail point encodes only its tail.
static int64_t cost(const atc_bake_stem *stem) {
    const int64_t frames = stem->passage.to - stem->passage.from;
    return stem->kind == ATC_STEM_TAIL_POINT ? frames / 2 : frames;
}

// The longest go first, so that no core is left with one at the end.
static int by_cost(const void *left, const void *right) {
    const atc_bake_stem *a = ((const queued_stem *)left)->stem;
    const atc_bake_stem *b = ((const queued_stem *)right)->stem;
    return cost(a) != cost(b) ? (cost(a) < cost(b)) - (cost(a) > cost(b)) : (a > b) - (a < b);
}

static void report_unplayable(const crew *self) {
    atc_text names = {.host = &self->job->host};
    for (int32_t i = 0; i < self->total; i++) {
        if (self->queue[i].unplayable) {
            atc_text_add(&names, names.size == 0 ? "" : ", ");
            atc_text_add(&names, self->queue[i].stem->key);
        }
    }
    if (names.size > 0) {
        atc_reporter reporter = {.host = &self->job->host, .file = self->job->song->path};
        atc_report_error(&reporter, "stems-not-baked", "", "these stems cannot be baked: %s",
                         names.bytes);
    }
    atc_text_free(&names);
}

atc_status atc_bake_render_stems(atc_bake_job *job, bool *cancelled) {
    crew self = {.job = job,
                 .host = job->host,
                 .queue =
                     atc_arena_allocate(&job->arena, (size_t)job->stem_count, sizeof(queued_stem)),
                 .lock = PTHREAD_MUTEX_INITIALIZER,
                 .idle = PTHREAD_COND_INITIALIZER,
                 .held = {.arena = {.host = &job->host}}};
    if (self.queue == NULL) {
        return ATC_OUT_OF_MEMORY;
    }
    for (int32_t i = 0; i < job->stem_count; i++) {
        atc_bake_stem *stem = &job->stems[i];
        if (!stem->reused) {
            self.queue[self.total++].stem = stem;
            self.total_frames += stem->passage.to - stem->passage.from + job->tail_frames + 1;
        }
    }
    if (self.total == 0) {
        return ATC_OK;
    }
    qsort(self.queue, (size_t)self.total, sizeof *self.queue, by_cost);
    self.host.report = hold_once;
    self.host.report_context = &self;
    atc_rack_options options = job->request->rack;
    options.host = &self.host;
    ATC_TRY(atc_rack_create(&options, job->format.sample_rate, true, &self.rack));
    *cancelled = !run(&self);
    atc_rack_destroy(self.rack);
    atc_release_reports(&self.held, job->host.report, job->host.report_context);
    report_unplayable(&self);
    (void)pthread_cond_destroy(&self.idle);
    (void)pthread_mutex_destroy(&self.lock);
    return *cancelled ? ATC_IO_ERROR : self.status;
}
