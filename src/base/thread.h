// The worker thread.
#ifndef ATC_BASE_THREAD_H
#define ATC_BASE_THREAD_H

#include "base/system.h"

// A thread that runs `work` once after each wake, and sleeps in between.
typedef struct atc_worker atc_worker;

// ATC_UNSUPPORTED in a build without threads. The host must outlive the worker.
atc_status atc_worker_start(const atc_host *host, void (*work)(void *context), void *context,
                            atc_worker **worker);

// Takes no lock and never waits, so the audio thread may call it.
void atc_worker_wake(atc_worker *worker);

// Waits for `work` to return, then frees the worker. Null is fine.
void atc_worker_stop(atc_worker *worker);

#endif
