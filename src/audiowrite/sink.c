#include "audiowrite/sink.h"

#include "base/memory.h"

atc_status atc_sink_fail(atc_sink *sink, atc_status status) {
    if (sink->status != ATC_OK) {
        return sink->status;
    }
    sink->status = status;
    if (status == ATC_OUT_OF_MEMORY) {
        return ATC_FAIL(&sink->reporter, status, "out-of-memory", "", "out of memory");
    }
    return ATC_FAIL(&sink->reporter, status, "cannot-encode", "try another format or sample rate",
                    "the encoder failed");
}

void atc_sink_append(atc_sink *sink, const void *bytes, size_t size) {
    if (sink->status != ATC_OK) {
        return;
    }
    if (sink->file != NULL) {
        sink->status = atc_atomic_file_write(sink->file, bytes, size);
    } else {
        unsigned char *data = atc_grow(sink->reporter.host, sink->data, &sink->capacity,
                                       (size_t)sink->size + size, 1);
        if (data == NULL) {
            (void)atc_sink_fail(sink, ATC_OUT_OF_MEMORY);
            return;
        }
        memcpy(data + sink->size, bytes, size);
        sink->data = data;
    }
    sink->size += size;
}

void atc_sink_patch(atc_sink *sink, uint64_t offset, const void *bytes, size_t size) {
    if (sink->status != ATC_OK) {
        return;
    }
    if (sink->file != NULL) {
        const atc_status status = atc_atomic_file_patch(sink->file, offset, bytes, size);
        sink->status = status == ATC_UNSUPPORTED ? ATC_OK : status;
    } else {
        memcpy(sink->data + offset, bytes, size);
    }
}
