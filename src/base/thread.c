#include "base/thread.h"

#include "base/memory.h"

#include <time.h>

int64_t atc_clock_nanoseconds(void) {
    struct timespec now = {0};
    (void)clock_gettime(CLOCK_MONOTONIC, &now);
    return (int64_t)now.tv_sec * 1000000000 + now.tv_nsec;
}

void atc_sleep_microseconds(int32_t microseconds) {
    const struct timespec span = {.tv_sec = microseconds / 1000000,
                                  .tv_nsec = microseconds % 1000000 * 1000L};
    (void)nanosleep(&span, NULL);
}

#ifdef ATC_NO_THREADS

uintptr_t atc_thread_identity(void) {
    return 1;
}

atc_status atc_worker_start(const atc_host *host, void (*work)(void *context), void *context,
                            atc_worker **worker) {
    (void)host;
    (void)work;
    (void)context;
    *worker = NULL;
    return ATC_UNSUPPORTED;
}

void atc_worker_wake(atc_worker *worker) {
    (void)worker;
}

void atc_worker_stop(atc_worker *worker) {
    (void)worker;
}

#else

#include <pthread.h>
#include <semaphore.h>
#include <stdatomic.h>

struct atc_worker {
    const atc_host *host;
    void (*work)(void *context);
    void *context;
    pthread_t thread;
    sem_t wakes;
    atomic_bool woken; // keeps the semaphore from counting up while work runs
    atomic_bool stopping;
};

uintptr_t atc_thread_identity(void) {
    return (uintptr_t)pthread_self();
}

static void *run_worker(void *argument) {
    atc_worker *worker = argument;
    while (!atomic_load(&worker->stopping)) {
        if (sem_wait(&worker->wakes) == 0 && atomic_exchange(&worker->woken, false)) {
            worker->work(worker->context);
        }
    }
    return NULL;
}

atc_status atc_worker_start(const atc_host *host, void (*work)(void *context), void *context,
                            atc_worker **worker) {
    *worker = NULL;
    atc_worker *started = atc_allocate(host, 1, sizeof *started);
    if (started == NULL) {
        return ATC_OUT_OF_MEMORY;
    }
    started->host = host;
    started->work = work;
    started->context = context;
    if (sem_init(&started->wakes, 0, 0) == 0) {
        if (pthread_create(&started->thread, NULL, run_worker, started) == 0) {
            *worker = started;
            return ATC_OK;
        }
        (void)sem_destroy(&started->wakes);
    }
    atc_release(host, started);
    return ATC_OUT_OF_MEMORY;
}

void atc_worker_wake(atc_worker *worker) {
    if (!atomic_exchange(&worker->woken, true)) {
        (void)sem_post(&worker->wakes);
    }
}

void atc_worker_stop(atc_worker *worker) {
    if (worker == NULL) {
        return;
    }
    atomic_store(&worker->stopping, true);
    (void)sem_post(&worker->wakes);
    (void)pthread_join(worker->thread, NULL);
    (void)sem_destroy(&worker->wakes);
    atc_release(worker->host, worker);
}

#endif
