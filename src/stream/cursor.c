#include "stream/cursor.h"

#include "base/util.h"

atc_status atc_cursor_pool_init(atc_cursor_pool *pool, atc_arena *arena,
                                const atc_source *const *sources, int32_t source_count,
                                int32_t decoder_count, atc_cpu cpu) {
    pool->sources = sources;
    pool->cpu = cpu;
    size_t scratch_bytes = 0;
    for (int32_t i = 0; i < source_count; i++) {
        if (sources[i]->kind == ATC_SOURCE_VORBIS) {
            const size_t lines = (atc_vorbis_stream_bytes(sources[i]) - 1) / ATC_ALIGNMENT + 1;
            const size_t scratch = atc_vorbis_scratch_bytes(sources[i]);
            pool->decoder_bytes = lines * ATC_ALIGNMENT > pool->decoder_bytes
                                      ? lines * ATC_ALIGNMENT
                                      : pool->decoder_bytes;
            scratch_bytes = scratch > scratch_bytes ? scratch : scratch_bytes;
        }
    }
    pool->decoder_count = pool->decoder_bytes == 0 ? 0 : decoder_count;
    const size_t count = (size_t)pool->decoder_count;
    pool->decoder_memory = atc_arena_allocate_raw(arena, count, pool->decoder_bytes);
    pool->free_decoders = atc_arena_allocate(arena, count, sizeof(int32_t));
    pool->scratch = atc_arena_allocate_raw(arena, scratch_bytes + ATC_ALIGNMENT, 1);
    if (pool->decoder_memory == NULL || pool->free_decoders == NULL || pool->scratch == NULL) {
        return ATC_OUT_OF_MEMORY;
    }
    while (pool->free_decoder_count < pool->decoder_count) {
        pool->free_decoders[pool->free_decoder_count] = pool->free_decoder_count;
        pool->free_decoder_count++;
    }
    return ATC_OK;
}

void atc_cursor_open(atc_cursor *cursor, const atc_cursor_pool *pool, int32_t source) {
    *cursor = (atc_cursor){.source = source, .decoder_index = -1};
    if (source >= 0 && pool->sources[source]->kind == ATC_SOURCE_MEMORY) {
        const atc_source *whole = pool->sources[source];
        cursor->block = (atc_block){whole->samples, 0, whole->frames, whole->faint};
    }
}

void atc_cursor_rest(atc_cursor *cursor, atc_cursor_pool *pool) {
    if (cursor->decoder != NULL) {
        pool->free_decoders[pool->free_decoder_count++] = cursor->decoder_index;
        cursor->decoder = NULL;
        cursor->block = (atc_block){0};
    }
}

void atc_cursor_release(atc_cursor *cursor, atc_cursor_pool *pool) {
    atc_cursor_rest(cursor, pool);
    if (cursor->window.count > 0) {
        atc_cache_drop(&pool->cache, &pool->allowance, &cursor->window);
        cursor->block = (atc_block){0};
    }
}

void atc_cursor_expect(atc_cursor *cursor, atc_cursor_pool *pool, int64_t from, int64_t to,
                       int64_t due) {
    if (atc_source_streams(pool->sources[cursor->source])) {
        atc_cache_hold(&pool->cache, &pool->allowance, &cursor->window, cursor->source, from, to,
                       due);
    }
}

bool atc_cursor_ready(atc_cursor *cursor, atc_cursor_pool *pool, int64_t from, int64_t to) {
    const atc_source *source = pool->sources[cursor->source];
    if (!atc_source_streams(source)) {
        return true;
    }
    const int32_t last = atc_source_page_of(source, to - 1);
    for (int32_t page = atc_source_page_of(source, from); page <= last; page++) {
        if (atc_cache_page(&pool->cache, &cursor->window, page).state == ATC_PAGE_LATE) {
            return false;
        }
    }
    return true;
}

bool atc_cursor_is_cold(atc_cursor *cursor, atc_cursor_pool *pool, int64_t from, int64_t to) {
    const atc_window *window = &cursor->window;
    const atc_source *source = pool->sources[cursor->source];
    for (int32_t page = window->first;
         page < window->first + window->count && atc_source_page_start(source, page) < to; page++) {
        if (atc_cache_page(&pool->cache, window, page).state == ATC_PAGE_LATE) {
            // A place that is kept ready is trusted with what is kept of it. A long Vorbis page may
            // be kept for the sake of another place in it.
            return !atc_cache_is_shared(&pool->cache, window) ||
                   (source->kind == ATC_SOURCE_VORBIS && from > 0);
        }
    }
    return false;
}

static atc_page find_page(atc_cursor *cursor, atc_cursor_pool *pool, int64_t frame, int64_t now) {
    const atc_source *source = pool->sources[cursor->source];
    if (frame < atc_source_page_start(source, cursor->page) ||
        frame >= atc_source_page_start(source, cursor->page + 1)) {
        cursor->page = atc_source_page_of(source, frame);
    }
    if (!atc_source_streams(source)) {
        const void *bytes = source->ops->resident_page(source, cursor->page);
        return (atc_page){bytes == NULL ? ATC_PAGE_DAMAGED : ATC_PAGE_READY, bytes, true};
    }
    const atc_window *window = &cursor->window;
    if (cursor->page < window->first || cursor->page >= window->first + window->count) {
        atc_cursor_expect(cursor, pool, frame, frame + 1, now);
    }
    return atc_cache_page(&pool->cache, window, cursor->page);
}

static bool decode(atc_cursor *cursor, atc_cursor_pool *pool, const void *bytes, int64_t frame) {
    if (cursor->decoder == NULL) {
        if (pool->free_decoder_count == 0) {
            return false;
        }
        cursor->decoder_index = pool->free_decoders[--pool->free_decoder_count];
        cursor->decoder = atc_vorbis_stream_init(
            pool->decoder_memory + (size_t)cursor->decoder_index * pool->decoder_bytes,
            pool->sources[cursor->source], pool->cpu);
    }
    const atc_vorbis_block block =
        atc_vorbis_stream_read(cursor->decoder, pool->scratch, cursor->page, bytes, frame);
    pool->decoded_packets += (uint64_t)block.packets;
    cursor->block = (atc_block){block.samples, frame, frame + block.frames, false};
    return true;
}

bool atc_cursor_fetch(atc_cursor *cursor, atc_cursor_pool *pool, int64_t frame, int64_t now) {
    const atc_source *source = pool->sources[cursor->source];
    const atc_page page = find_page(cursor, pool, frame, now);
    cursor->block = (atc_block){0};
    if (page.state == ATC_PAGE_LATE) {
        return false;
    }
    if (page.state == ATC_PAGE_READY && source->kind == ATC_SOURCE_VORBIS) {
        return decode(cursor, pool, page.bytes, frame);
    }
    cursor->block = (atc_block){
        .samples = page.bytes,
        .faint = page.faint,
        .first = atc_source_page_start(source, cursor->page),
        .end = atc_source_page_start(source, cursor->page + 1),
    };
    return true;
}
