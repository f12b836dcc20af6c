// Where an encoder's bytes go: an atomic file, or memory.
#ifndef ATC_AUDIOWRITE_SINK_H
#define ATC_AUDIOWRITE_SINK_H

#include "audiowrite/atomic_file.h"
#include "base/report.h"

typedef struct atc_sink {
    atc_reporter reporter;
    atc_status status;     // the first failure, already reported; later writes do nothing
    atc_atomic_file *file; // null for memory
    unsigned char *data;
    size_t capacity;
    uint64_t size;
} atc_sink;

void atc_sink_append(atc_sink *sink, const void *bytes, size_t size);

// Replaces earlier bytes, unless they have gone down a pipe.
void atc_sink_patch(atc_sink *sink, uint64_t offset, const void *bytes, size_t size);

// Reports ATC_OUT_OF_MEMORY, or a codec's failure. Returns the sink's status.
atc_status atc_sink_fail(atc_sink *sink, atc_status status);

#endif
