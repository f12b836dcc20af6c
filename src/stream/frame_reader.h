// Reads a paged source as stereo floats, off the audio thread, to the bits that streaming gives.
#ifndef ATC_STREAM_FRAME_READER_H
#define ATC_STREAM_FRAME_READER_H

#include "base/memory.h"
#include "stream/source.h"
#include "vorbis/stream.h"

typedef struct atc_frame_reader {
    const atc_source *source;
    atc_arena arena;
    void *file; // the source's own reader, once `reading`
    bool reading;
    void *buffer;
    const void *data; // of `page`
    int32_t page;
    atc_vorbis_stream *stream;
    void *scratch;
} atc_frame_reader;

// Close it whatever the result.
atc_status atc_frame_reader_open(atc_frame_reader *reader, const atc_host *host,
                                 const atc_source *source, atc_cpu cpu);

// Reads frames [from, to), which lie inside the source. `hurry` is that of read_page. After a
// failure the reader can only be closed.
atc_status atc_frame_reader_read(atc_frame_reader *reader, int64_t from, int64_t to, bool hurry,
                                 float *out);

void atc_frame_reader_close(atc_frame_reader *reader);

// Opens, reads and closes.
atc_status atc_read_first_frames(const atc_host *host, const atc_source *source, atc_cpu cpu,
                                 int64_t frames, float *out);

#endif
