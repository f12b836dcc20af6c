// Sample-exact access to a Vorbis source, a page at a time. Nothing here allocates or blocks.
#ifndef ATC_VORBIS_STREAM_H
#define ATC_VORBIS_STREAM_H

#include "stream/source.h"

// One lane's decoder: its overlap and its last decoded block.
typedef struct atc_vorbis_stream atc_vorbis_stream;

// The bytes that a stream of this source needs, and the working memory that all the streams on one
// thread share. Both must start on a cache line, and need not be zeroed.
size_t atc_vorbis_stream_bytes(const atc_source *source);
size_t atc_vorbis_scratch_bytes(const atc_source *source);

atc_vorbis_stream *atc_vorbis_stream_init(void *memory, const atc_source *source, atc_cpu cpu);

typedef struct atc_vorbis_block {
    const float *samples; // interleaved stereo from the frame asked for, until the next read
    int32_t frames;       // at least 1, and never past the page's end
    int32_t packets;      // decoded by this call
} atc_vorbis_block;

// The audio from `frame` on, which lies in page `page`, whose bytes are `data`. Reading on from the
// last block decodes one packet and a jump decodes two; the bits are the same either way. No
// pointer into `data` is kept. Whatever the bytes are, the samples are finite and bounded.
atc_vorbis_block atc_vorbis_stream_read(atc_vorbis_stream *stream, void *scratch, int32_t page,
                                        const void *data, int64_t frame);

#endif
