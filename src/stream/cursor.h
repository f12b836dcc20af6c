// A place in one source, for the audio thread: it hands out frames from memory, from cached pages
// or from its Vorbis decoder, and keeps the pages ahead of it on their way.
#ifndef ATC_STREAM_CURSOR_H
#define ATC_STREAM_CURSOR_H

#include "stream/cache.h"
#include "vorbis/stream.h"

// What all the cursors of a player share.
typedef struct atc_cursor_pool {
    const atc_source *const *sources;
    atc_cpu cpu;
    atc_cache cache;
    atc_allowance allowance;
    int64_t read_ahead; // frames

    char *decoder_memory;
    size_t decoder_bytes;
    int32_t *free_decoders;
    int32_t decoder_count, free_decoder_count;
    void *scratch;

    uint64_t starved_frames, decoded_packets;
} atc_cursor_pool;

// Sets up the decoders. The cache is set up apart, and only if something streams.
atc_status atc_cursor_pool_init(atc_cursor_pool *pool, atc_arena *arena,
                                const atc_source *const *sources, int32_t source_count,
                                int32_t decoder_count, atc_cpu cpu);

// Frames [first, end) of the source are at `samples`, or silent if that is null.
typedef struct atc_block {
    const float *samples;
    int64_t first, end;
    bool faint; // see ATC_FAINT
} atc_block;

static inline void atc_block_copy(atc_block block, float *out) {
    const size_t bytes = (size_t)(block.end - block.first) * 2 * sizeof(float);
    if (block.samples != NULL) {
        memcpy(out, block.samples, bytes);
    } else {
        memset(out, 0, bytes);
    }
}

typedef struct atc_cursor {
    atc_block block;
    int32_t source; // -1 for none
    int32_t page;   // the last one looked at
    atc_window window;
    atc_vorbis_stream *decoder;
    int32_t decoder_index;
} atc_cursor;

void atc_cursor_open(atc_cursor *cursor, const atc_cursor_pool *pool, int32_t source);

// Gives back the cursor's pages and its decoder. It can still be read from afterwards.
void atc_cursor_release(atc_cursor *cursor, atc_cursor_pool *pool);

// Gives back the decoder alone, while the lane is silent.
void atc_cursor_rest(atc_cursor *cursor, atc_cursor_pool *pool);

// Says that frames [from, to) will be read, starting at `due` on the music clock.
void atc_cursor_expect(atc_cursor *cursor, atc_cursor_pool *pool, int64_t from, int64_t to,
                       int64_t due);

// Whether the expected frames [from, to) have all arrived, or failed for good.
bool atc_cursor_ready(atc_cursor *cursor, atc_cursor_pool *pool, int64_t from, int64_t to);

// Whether a page that it expects before `to` has not arrived, so that starting at `from` would
// gamble on the disk: the first page may have only a few frames left in it.
bool atc_cursor_is_cold(atc_cursor *cursor, atc_cursor_pool *pool, int64_t from, int64_t to);

// Makes `block` the one that holds `frame`. Returns false, with an empty block, if it is late.
bool atc_cursor_fetch(atc_cursor *cursor, atc_cursor_pool *pool, int64_t frame, int64_t now);

#endif
