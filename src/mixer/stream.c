#include "mixer/stream.h"

#include "player/entries.h"

enum {
    REVIEW_FRAMES = 1024,
    SPARE_PAGES = 2 // for each window, and for those that are being read as they are let go
};

atc_status atc_stream_init(atc_stream *stream, atc_arena *arena, const atc_sound *sound,
                           int64_t read_ahead) {
    atc_cursor_pool *pool = &stream->pool;
    ATC_TRY(atc_cursor_pool_init(pool, arena, &sound->source, 1, 1, sound->store->cpu));
    pool->read_ahead = read_ahead;
    pool->allowance.free_pages =
        atc_most_pages(&sound->source, 1, read_ahead, ATC_REACH_PLAIN) + SPARE_PAGES;
    ATC_TRY(atc_cache_init(&pool->cache, arena, &sound->source, 1,
                           2 * pool->allowance.free_pages + SPARE_PAGES, 1, read_ahead == 0));
    pool->cache.loader.hurry = false; // the stream must meet its head exactly
    atc_cursor_open(&stream->cursor, pool, 0);
    return ATC_OK;
}

void atc_stream_close(atc_stream *stream) {
    stream->pool.cache.worker = NULL; // the mixer's
    atc_cache_close(&stream->pool.cache);
}

static void hold(atc_stream *stream, atc_window *window, const atc_sound *sound, int64_t frame,
                 int64_t due) {
    atc_cursor_pool *pool = &stream->pool;
    const int64_t from = atc_max64(frame, sound->head_frames);
    const int64_t to = atc_min64(from + pool->read_ahead, sound->source->frames);
    if (from < to) {
        atc_cache_hold(&pool->cache, &pool->allowance, window, 0, from, to, due);
    }
}

void atc_stream_expect(atc_stream *stream, const atc_sound *sound, int64_t frame,
                       int64_t loop_start) {
    if (frame < stream->review_at && frame >= stream->review_at - REVIEW_FRAMES) {
        return;
    }
    if (frame < stream->review_at) {
        atc_cursor_rest(&stream->cursor, &stream->pool);
        stream->cursor.block = (atc_block){0};
    }
    stream->review_at = frame + REVIEW_FRAMES;
    hold(stream, &stream->cursor.window, sound, frame, 0);
    if (loop_start >= 0) {
        hold(stream, &stream->loop_window, sound, loop_start, stream->pool.read_ahead);
    }
    atc_cache_flush(&stream->pool.cache);
}

atc_block atc_stream_read(atc_stream *stream, int64_t frame, int32_t most) {
    const atc_block *block = &stream->cursor.block;
    if ((frame < block->first || frame >= block->end) &&
        !atc_cursor_fetch(&stream->cursor, &stream->pool, frame, 0)) {
        stream->pool.starved_frames += (uint64_t)most;
        atc_cache_flush(&stream->pool.cache);
        return (atc_block){NULL, frame, frame + most, false};
    }
    return (atc_block){block->samples == NULL ? NULL : block->samples + 2 * (frame - block->first),
                       frame, atc_min64(block->end, frame + most), block->faint};
}
