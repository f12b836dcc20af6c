// Files, the clock and threads on Linux, Android, Apple's systems and WebAssembly.
#include "base/system.h"

#ifndef _WIN32

#include <errno.h>
#include <stdio.h>
#include <sys/stat.h>
#include <time.h>

static atc_status posix_open(void *context, const char *path, void **file, uint64_t *bytes) {
    (void)context;
    // Checked first because opening a pipe would block.
    struct stat about;
    if (stat(path, &about) != 0) {
        return errno == ENOENT || errno == ENOTDIR ? ATC_NOT_FOUND : ATC_IO_ERROR;
    }
    FILE *stream = S_ISREG(about.st_mode) ? fopen(path, "rb") : NULL;
    if (stream == NULL) {
        return ATC_IO_ERROR;
    }
    // Callers read whole pages, so a buffer would only add a copy.
    (void)setvbuf(stream, NULL, _IONBF, 0);
    *file = stream;
    *bytes = (uint64_t)about.st_size;
    return ATC_OK;
}

static atc_status posix_read(void *context, void *file, uint64_t offset, void *out, size_t bytes) {
    (void)context;
    const bool read =
        fseeko(file, (off_t)offset, SEEK_SET) == 0 && fread(out, 1, bytes, file) == bytes;
    return read ? ATC_OK : ATC_IO_ERROR;
}

static void posix_close(void *context, void *file) {
    (void)context;
    (void)fclose(file);
}

void atc_file_use_system(atc_host *host) {
    host->open_file = posix_open;
    host->read_file = posix_read;
    host->close_file = posix_close;
}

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

#ifndef ATC_NO_THREADS

#include <pthread.h>

#ifdef __APPLE__ // which has no unnamed POSIX semaphores
#include <dispatch/dispatch.h>

typedef dispatch_semaphore_t semaphore;

static bool open_semaphore(semaphore *wakes) {
    *wakes = dispatch_semaphore_create(0);
    return *wakes != NULL;
}

static void close_semaphore(semaphore *wakes) {
    dispatch_release(*wakes);
}

static void post_semaphore(semaphore *wakes) {
    (void)dispatch_semaphore_signal(*wakes);
}

static void await_semaphore(semaphore *wakes) {
    (void)dispatch_semaphore_wait(*wakes, DISPATCH_TIME_FOREVER);
}
#else
#include <semaphore.h>

typedef sem_t semaphore;

static bool open_semaphore(semaphore *wakes) {
    return sem_init(wakes, 0, 0) == 0;
}

static void close_semaphore(semaphore *wakes) {
    (void)sem_destroy(wakes);
}

static void post_semaphore(semaphore *wakes) {
    (void)sem_post(wakes);
}

static void await_semaphore(semaphore *wakes) {
    (void)sem_wait(wakes);
}
#endif

typedef struct posix_thread {
    pthread_t thread;
    semaphore wakes;
} posix_thread;

_Static_assert(sizeof(posix_thread) <= sizeof((atc_thread *)0)->handles, "no room for a thread");

static posix_thread *handles_of(atc_thread *thread) {
    return (posix_thread *)(void *)&thread->handles;
}

static void *enter_thread(void *argument) {
    atc_thread *thread = argument;
    thread->run(thread);
    return NULL;
}

bool atc_thread_start(atc_thread *thread) {
    posix_thread *handles = handles_of(thread);
    if (!open_semaphore(&handles->wakes)) {
        return false;
    }
    if (pthread_create(&handles->thread, NULL, enter_thread, thread) != 0) {
        close_semaphore(&handles->wakes);
        return false;
    }
    return true;
}

void atc_thread_await(atc_thread *thread) {
    await_semaphore(&handles_of(thread)->wakes);
}

void atc_thread_signal(atc_thread *thread) {
    post_semaphore(&handles_of(thread)->wakes);
}

void atc_thread_join(atc_thread *thread) {
    (void)pthread_join(handles_of(thread)->thread, NULL);
    close_semaphore(&handles_of(thread)->wakes);
}

uintptr_t atc_thread_identity(void) {
    return (uintptr_t)pthread_self();
}

#endif
#endif
