// What the fuzz targets and their seed writers share.
#ifndef ATC_FUZZ_FUZZ_H
#define ATC_FUZZ_FUZZ_H

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

// A broken promise is a finding.
#define FUZZ_CHECK(condition) \
    ((condition)              \
         ? (void)0            \
         : ((void)fprintf(stderr, "%s:%d: %s\n", __FILE__, __LINE__, #condition), abort()))

// A copy with nothing readable after it, for free().
static inline uint8_t *fuzz_copy(const uint8_t *data, size_t size) {
    uint8_t *copy = malloc(size > 0 ? size : 1);
    FUZZ_CHECK(copy != NULL);
    for (size_t i = 0; i < size; i++) {
        copy[i] = data[i];
    }
    return copy;
}

// Writes a seed writer's next input into the current folder.
static inline void fuzz_write_seed(const void *bytes, size_t size) {
    static int count;
    char name[32];
    (void)snprintf(name, sizeof name, "seed-%03d", count++);
    FILE *file = fopen(name, "wb");
    FUZZ_CHECK(file != NULL && fwrite(bytes, 1, size, file) == size && fclose(file) == 0);
}

static inline void fuzz_write_text(const char *text) {
    fuzz_write_seed(text, strlen(text));
}

#endif
