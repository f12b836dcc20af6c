// The page cache. All its bookkeeping belongs to the audio thread, which says what it will need by
// holding windows of pages; the loader only fills the slots that it is handed. Lanes and entry
// points that want the same page share it, and a page that nothing holds stays until its slot is
// needed.
#ifndef ATC_STREAM_CACHE_H
#define ATC_STREAM_CACHE_H

#include "base/thread.h"
#include "stream/loader.h"

// A share of the slots. Each of its windows may hold `free_pages` without drawing on `spare`.
typedef struct atc_allowance {
    int32_t spare, free_pages;
    int32_t held;
} atc_allowance;

// Consecutive pages of one source. A zeroed window is empty.
typedef struct atc_window {
    int32_t source, first, count;
} atc_window;

typedef struct atc_cache {
    atc_loader loader;
    atc_worker *worker; // null unless streaming has its own thread
    atomic_bool closing;
    bool offline;

    int32_t *buckets;
    uint32_t bucket_mask;
    int32_t oldest, newest, idle; // the slots that nothing holds, and their number
    int32_t unused;               // slots below this index have never held a page
    bool asked;                   // there are requests that the worker has not been told of
} atc_cache;

atc_status atc_cache_init(atc_cache *cache, atc_arena *arena, const atc_source *const *sources,
                          int32_t source_count, int32_t slot_count, int32_t reader_count,
                          bool offline);
atc_status atc_cache_start_thread(atc_cache *cache, const atc_host *host);

// Stops the thread and closes the files. Safe on a zeroed cache.
void atc_cache_close(atc_cache *cache);

// Whether a source's audio comes through the cache.
static inline bool atc_source_streams(const atc_source *source) {
    return source->kind != ATC_SOURCE_MEMORY && source->ops->resident_page == NULL;
}

// Vorbis pages are long, so keeping more of such a source costs little, and outlasts a run of slow
// reads. These are the multiples of what other formats keep.
typedef enum atc_reach {
    ATC_REACH_PLAIN = 1,
    ATC_REACH_PLAYING = 2,
    ATC_REACH_READY = 4,
} atc_reach;

static inline int64_t atc_source_reach(const atc_source *source, int64_t frames, atc_reach reach) {
    return source->kind == ATC_SOURCE_VORBIS ? reach * frames : frames;
}

// Moves a window to frames [from, to) of a source, as far as its allowance lets it. Frame `from` is
// needed at `due` on the music clock, and the rest in real time after it.
void atc_cache_hold(atc_cache *cache, atc_allowance *allowance, atc_window *window, int32_t source,
                    int64_t from, int64_t to, int64_t due);
void atc_cache_drop(atc_cache *cache, atc_allowance *allowance, atc_window *window);

// Tells the thread of new requests.
void atc_cache_flush(atc_cache *cache);

typedef enum atc_page_state {
    ATC_PAGE_LATE,
    ATC_PAGE_READY,
    ATC_PAGE_DAMAGED,
} atc_page_state;

typedef struct atc_page {
    atc_page_state state;
    const void *bytes; // when ready
    bool faint;
} atc_page;

// A page of a window, valid while the window holds it. Offline, it is read now if need be.
atc_page atc_cache_page(atc_cache *cache, const atc_window *window, int32_t page);

// Whether another window holds the first page of this one, which must have a page.
bool atc_cache_is_shared(const atc_cache *cache, const atc_window *window);

#endif
