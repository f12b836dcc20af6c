// Reading files through a resolved host.
#ifndef ATC_BASE_FILE_H
#define ATC_BASE_FILE_H

#include "attacca/base.h"

typedef struct atc_file {
    const atc_host *host; // null while closed
    void *handle;
    uint64_t size;
} atc_file;

atc_status atc_file_open(const atc_host *host, const char *path, atc_file *file);

// Reads exactly `bytes`. A range past the end is ATC_INVALID_DATA.
atc_status atc_file_read(const atc_file *file, uint64_t offset, void *out, size_t bytes);

// Safe on a zeroed or already closed file.
void atc_file_close(atc_file *file);

// Reads a whole file, with a zero byte after it, for atc_release. One larger than `limit` is
// ATC_LIMIT_EXCEEDED without being read.
atc_status atc_file_load(const atc_host *host, const char *path, size_t limit, char **data,
                         size_t *size);

#endif
