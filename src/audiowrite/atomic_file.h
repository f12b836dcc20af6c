// Writes a file whole or not at all. Bytes go to a temporary file in the same folder, which takes
// the final name only once it is safely on disk.
//
// A file that is replaced keeps its permissions, and a symbolic link keeps pointing at it. A device
// or a pipe, such as /dev/null, is written directly, and so is an open descriptor, such as
// /dev/stdout, even when it leads to a file. Every failure is reported to the host, once.
#ifndef ATC_AUDIOWRITE_ATOMIC_FILE_H
#define ATC_AUDIOWRITE_ATOMIC_FILE_H

#include "attacca/base.h"

typedef struct atc_atomic_file atc_atomic_file;

// The host is resolved and outlives the file. On failure *file is null.
atc_status atc_atomic_file_open(const atc_host *host, const char *path, atc_atomic_file **file);

// Buffered. After a failure every later call fails too, so checking the commit is enough.
atc_status atc_atomic_file_write(atc_atomic_file *file, const void *bytes, size_t size);

// Replaces bytes that were written earlier. ATC_UNSUPPORTED, which is no failure, on a pipe.
atc_status atc_atomic_file_patch(atc_atomic_file *file, uint64_t offset, const void *bytes,
                                 size_t size);

// Optional: puts everything on disk, so that only the renaming can still fail. A command with
// several outputs syncs them all before it commits any.
atc_status atc_atomic_file_sync(atc_atomic_file *file);

// Both free the file. A failed commit acts as an abort, which accepts null.
atc_status atc_atomic_file_commit(atc_atomic_file *file);
void atc_atomic_file_abort(atc_atomic_file *file);

// Open, write and commit in one call.
atc_status atc_atomic_file_save(const atc_host *host, const char *path, const void *bytes,
                                size_t size);

// Deletes the temporaries that killed programs have left in the folder of this path.
void atc_atomic_file_sweep(const char *path);

#endif
