#include "stream/cache.h"

#include "base/util.h"

static void unlink_idle(atc_cache *cache, int32_t index) {
    atc_slot *slots = cache->loader.slots;
    const atc_slot *slot = &slots[index];
    *(slot->older < 0 ? &cache->oldest : &slots[slot->older].newer) = slot->newer;
    *(slot->newer < 0 ? &cache->newest : &slots[slot->newer].older) = slot->older;
}

static void link_idle(atc_cache *cache, int32_t index) {
    atc_slot *slots = cache->loader.slots;
    slots[index].older = cache->newest;
    slots[index].newer = -1;
    *(cache->newest < 0 ? &cache->oldest : &slots[cache->newest].newer) = index;
    cache->newest = index;
}

atc_status atc_cache_init(atc_cache *cache, atc_arena *arena, const atc_source *const *sources,
                          int32_t source_count, int32_t slot_count, int32_t reader_count,
                          bool offline) {
    ATC_TRY(
        atc_loader_init(&cache->loader, arena, sources, source_count, slot_count, reader_count));
    uint32_t bucket_count = 16;
    while (bucket_count < 2 * (uint32_t)slot_count) {
        bucket_count *= 2;
    }
    cache->buckets = atc_arena_allocate_raw(arena, bucket_count, sizeof(int32_t));
    if (cache->buckets == NULL) {
        return ATC_OUT_OF_MEMORY;
    }
    memset(cache->buckets, 0xFF, bucket_count * sizeof(int32_t));
    cache->bucket_mask = bucket_count - 1;
    cache->offline = offline;
    cache->loader.hurry = !offline;
    cache->oldest = -1;
    cache->newest = -1;
    cache->unused = slot_count;
    return ATC_OK;
}

static void load_all(void *context) {
    atc_cache *cache = context;
    while (!atomic_load(&cache->closing) && atc_loader_load_next(&cache->loader)) {
    }
}

atc_status atc_cache_start_thread(atc_cache *cache, const atc_host *host) {
    return atc_worker_start(host, load_all, cache, &cache->worker);
}

void atc_cache_close(atc_cache *cache) {
    atomic_store(&cache->closing, true);
    atc_worker_stop(cache->worker);
    cache->worker = NULL;
    atc_loader_close(&cache->loader);
}

void atc_cache_flush(atc_cache *cache) {
    if (cache->asked && cache->worker != NULL) {
        atc_worker_wake(cache->worker);
    }
    cache->asked = false;
}

static int32_t *bucket_of(const atc_cache *cache, int32_t source, int32_t page) {
    return &cache->buckets[((uint32_t)source * 0x9E3779B1U + (uint32_t)page) & cache->bucket_mask];
}

static int32_t find_slot(const atc_cache *cache, int32_t source, int32_t page) {
    const atc_slot *slots = cache->loader.slots;
    int32_t index = *bucket_of(cache, source, page);
    while (index >= 0 && (slots[index].source != source || slots[index].page != page)) {
        index = slots[index].next_in_bucket;
    }
    return index;
}

// Takes a slot back from the loader, unless it is being filled.
static bool reclaim(atc_slot *slot) {
    int state = atomic_load(&slot->state);
    return state != ATC_SLOT_LOADING &&
           atomic_compare_exchange_strong(&slot->state, &state, ATC_SLOT_EMPTY);
}

static int32_t evict_oldest(atc_cache *cache) {
    atc_slot *slots = cache->loader.slots;
    int32_t index = cache->oldest;
    while (index >= 0 && !reclaim(&slots[index])) {
        index = slots[index].newer;
    }
    if (index >= 0) {
        int32_t *link = bucket_of(cache, slots[index].source, slots[index].page);
        while (*link != index) {
            link = &slots[*link].next_in_bucket;
        }
        *link = slots[index].next_in_bucket;
        unlink_idle(cache, index);
        cache->idle--;
    }
    return index;
}

// Fresh slots are a last resort once a few idle ones are cached, so that the memory in use stays
// what the music needs at once, however long it plays.
static int32_t vacant_slot(atc_cache *cache) {
    enum {
        IDLE_PAGES_KEPT = 32
    };
    int32_t index = cache->idle > IDLE_PAGES_KEPT || cache->unused == 0 ? evict_oldest(cache) : -1;
    if (index < 0 && cache->unused > 0) {
        index = --cache->unused;
    }
    return index;
}

static void request(atc_cache *cache, int32_t index, int64_t due) {
    atc_load_request *request = cache->offline ? NULL : atc_ring_reserve(&cache->loader.requests);
    if (request != NULL) {
        *request = (atc_load_request){due, index};
        atc_ring_commit(&cache->loader.requests);
        cache->loader.slots[index].due = due;
        cache->asked = true;
    }
}

// Moves a page up the loader's queue, if it is waiting there for a much later time.
static void hasten(atc_cache *cache, int32_t index, int64_t due) {
    atc_slot *slot = &cache->loader.slots[index];
    if (due + ATC_PCM_PAGE_FRAMES < slot->due && atomic_load(&slot->state) == ATC_SLOT_QUEUED) {
        request(cache, index, due);
    }
}

static void queue_slot(atc_cache *cache, int32_t index, int64_t due) {
    cache->loader.slots[index].due = INT64_MAX;
    atomic_store(&cache->loader.slots[index].state, ATC_SLOT_QUEUED);
    request(cache, index, due);
}

static bool acquire(atc_cache *cache, int32_t source, int32_t page, int64_t due) {
    atc_slot *slots = cache->loader.slots;
    int32_t index = find_slot(cache, source, page);
    if (index >= 0) {
        if (slots[index].holders++ == 0) {
            unlink_idle(cache, index);
            cache->idle--;
        }
        // A read that failed may have been a passing fault, so each new use tries again.
        const int state = atomic_load(&slots[index].state);
        if (state == ATC_SLOT_FAILED || state == ATC_SLOT_EMPTY) {
            queue_slot(cache, index, due);
        }
        hasten(cache, index, due);
        return true;
    }
    index = vacant_slot(cache);
    if (index < 0) {
        return false;
    }
    int32_t *bucket = bucket_of(cache, source, page);
    slots[index].source = source;
    slots[index].page = page;
    slots[index].holders = 1;
    slots[index].next_in_bucket = *bucket;
    *bucket = index;
    queue_slot(cache, index, due);
    return true;
}

static void release(atc_cache *cache, int32_t source, int32_t page) {
    const int32_t index = find_slot(cache, source, page);
    if (--cache->loader.slots[index].holders == 0) {
        // A slow disk has no time for a page that is no longer wanted.
        int queued = ATC_SLOT_QUEUED;
        (void)atomic_compare_exchange_strong(&cache->loader.slots[index].state, &queued,
                                             ATC_SLOT_EMPTY);
        link_idle(cache, index);
        cache->idle++;
    }
}

static void shrink(atc_cache *cache, atc_allowance *allowance, atc_window *window, int32_t page) {
    release(cache, window->source, page);
    allowance->spare += window->count-- > allowance->free_pages ? 1 : 0;
    allowance->held--;
}

void atc_cache_drop(atc_cache *cache, atc_allowance *allowance, atc_window *window) {
    while (window->count > 0) {
        shrink(cache, allowance, window, window->first++);
    }
}

void atc_cache_hold(atc_cache *cache, atc_allowance *allowance, atc_window *window, int32_t source,
                    int64_t from, int64_t to, int64_t due) {
    const atc_source *audio = cache->loader.sources[source];
    const int32_t first = atc_source_page_of(audio, from);
    const int32_t end = atc_source_page_of(audio, to - 1) + 1;
    if (window->source != source || first < window->first) {
        atc_cache_drop(cache, allowance, window);
    }
    while (window->count > 0 && window->first < first) {
        shrink(cache, allowance, window, window->first++);
    }
    while (window->count > end - first) {
        shrink(cache, allowance, window, first + window->count - 1);
    }
    window->source = source;
    window->first = first;
    if (window->count > 0) {
        hasten(cache, find_slot(cache, source, first), due);
    }
    for (int32_t page = first + window->count; page < end; page++) {
        const bool drawn = window->count >= allowance->free_pages;
        const int64_t page_due = due + atc_max64(0, atc_source_page_start(audio, page) - from);
        if ((drawn && allowance->spare == 0) || !acquire(cache, source, page, page_due)) {
            break;
        }
        allowance->spare -= drawn ? 1 : 0;
        allowance->held++;
        window->count++;
    }
}

bool atc_cache_is_shared(const atc_cache *cache, const atc_window *window) {
    return cache->loader.slots[find_slot(cache, window->source, window->first)].holders > 1;
}

atc_page atc_cache_page(atc_cache *cache, const atc_window *window, int32_t page) {
    if (page < window->first || page >= window->first + window->count) {
        return (atc_page){.state = ATC_PAGE_LATE};
    }
    const int32_t index = find_slot(cache, window->source, page);
    if (cache->offline) {
        (void)atc_loader_load(&cache->loader, index);
    }
    atc_slot *slot = &cache->loader.slots[index];
    const int state = atomic_load(&slot->state);
    if (state == ATC_SLOT_READY) {
        return (atc_page){ATC_PAGE_READY, atc_slot_bytes(&cache->loader, index), slot->faint};
    }
    return (atc_page){.state = state == ATC_SLOT_FAILED ? ATC_PAGE_DAMAGED : ATC_PAGE_LATE};
}
