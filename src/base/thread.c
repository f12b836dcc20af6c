#include "base/thread.h"

#include "base/memory.h"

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

#include <stdatomic.h>

struct atc_worker {
    atc_thread thread; // first, so that it leads back here
    const atc_host *host;
    void (*work)(void *context);
    void *context;
    atomic_bool woken; // keeps the semaphore from counting up while work runs
    atomic_bool stopping;
};

static void run_worker(atc_thread *thread) {
    atc_worker *worker = (atc_worker *)thread;
    while (!atomic_load(&worker->stopping)) {
        atc_thread_await(thread);
        if (atomic_exchange(&worker->woken, false)) {
            worker->work(worker->context);
        }
    }
}

atc_status atc_worker_start(const atc_host *host, void (*work)(void *context), void *context,
                            atc_worker **worker) {
    *worker = NULL;
    atc_worker *started = atc_allocate(host, 1, sizeof *started);
    if (started == NULL) {
        return ATC_OUT_OF_MEMORY;
    }
    started->thread.run = run_worker;
    started->host = host;
    started->work = work;
    started->context = context;
    if (!atc_thread_start(&started->thread)) {
        atc_release(host, started);
        return ATC_OUT_OF_MEMORY;
    }
    *worker = started;
    return ATC_OK;
}

void atc_worker_wake(atc_worker *worker) {
    if (!atomic_exchange(&worker->woken, true)) {
        atc_thread_signal(&worker->thread);
    }
}

void atc_worker_stop(atc_worker *worker) {
    if (worker == NULL) {
        return;
    }
    atomic_store(&worker->stopping, true);
    atc_thread_signal(&worker->thread);
    atc_thread_join(&worker->thread);
    atc_release(worker->host, worker);
}

#endif
