// All that the library asks of an operating system. A port writes one system_*.c.
#ifndef ATC_BASE_SYSTEM_H
#define ATC_BASE_SYSTEM_H

#include "attacca/base.h"

// Fills in the host's file functions. Paths are UTF-8.
void atc_file_use_system(atc_host *host);

// Monotonic.
int64_t atc_clock_nanoseconds(void);
void atc_sleep_microseconds(int32_t microseconds);

// A build with ATC_NO_THREADS leaves out the rest.

// A thread and the semaphore that it sleeps on. It must not move while it runs.
typedef struct atc_thread {
    void (*run)(struct atc_thread *thread);
    union {
        max_align_t alignment;
        unsigned char bytes[64];
    } handles;
} atc_thread;

bool atc_thread_start(atc_thread *thread);

// For the thread itself. Returns after a signal, and maybe before.
void atc_thread_await(atc_thread *thread);

// Takes no lock and never waits.
void atc_thread_signal(atc_thread *thread);

void atc_thread_join(atc_thread *thread);

// Differs between threads, and is never 0.
uintptr_t atc_thread_identity(void);

#endif
