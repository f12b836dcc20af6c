#include "measure.h"

#include "base/host.h"
#include "base/memory.h"

#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

static char folder[] = "/tmp/attacca-bench-XXXXXX";
static atc_host host;
static atc_arena paths = {.host = &host};

static double microseconds(clockid_t clock) {
    struct timespec now = {0};
    require(clock_gettime(clock, &now) == 0, "reading the clock");
    return (double)now.tv_sec * 1e6 + (double)now.tv_nsec * 1e-3;
}

double thread_microseconds(void) {
    return microseconds(CLOCK_THREAD_CPUTIME_ID);
}

double process_microseconds(void) {
    return microseconds(CLOCK_PROCESS_CPUTIME_ID);
}

void require(bool condition, const char *what) {
    if (!condition) {
        (void)fprintf(stderr, "benchmark failed: %s\n", what);
        exit(EXIT_FAILURE);
    }
}

static int remove_file(const char *path, const struct stat *about, int type, struct FTW *walk) {
    (void)about;
    (void)type;
    (void)walk;
    return remove(path);
}

static void remove_folder(void) {
    (void)nftw(folder, remove_file, 4, FTW_DEPTH | FTW_PHYS);
}

const char *scratch_path(const char *name) {
    if (paths.blocks == NULL) {
        require(atc_host_resolve(NULL, &host) == ATC_OK && mkdtemp(folder) != NULL &&
                    atexit(remove_folder) == 0,
                "making a temporary folder");
    }
    const size_t size = sizeof folder + strlen(name) + 1;
    char *path = atc_arena_allocate(&paths, size, 1);
    require(path != NULL, "allocating");
    (void)snprintf(path, size, "%s/%s", folder, name);
    return path;
}

static int by_size(const void *left, const void *right) {
    const double difference = *(const double *)left - *(const double *)right;
    return (difference > 0) - (difference < 0);
}

double median(double *values, size_t count) {
    qsort(values, count, sizeof *values, by_size);
    return values[count / 2];
}
