// The reading side of the page cache. The audio thread queues slots; the loader, on another thread,
// fills the most urgent one first.
#ifndef ATC_STREAM_LOADER_H
#define ATC_STREAM_LOADER_H

#include "base/ring.h"
#include "stream/source.h"

// A slot's bytes and names belong to the loader while it is ATC_SLOT_LOADING, else to the cache.
typedef enum atc_slot_state {
    ATC_SLOT_EMPTY,
    ATC_SLOT_QUEUED,
    ATC_SLOT_LOADING,
    ATC_SLOT_READY,
    ATC_SLOT_FAILED,
} atc_slot_state;

typedef struct atc_slot {
    _Atomic int state;
    int32_t source, page;
    bool faint; // see ATC_FAINT

    // The cache's own.
    int32_t holders;
    int32_t next_in_bucket;
    int32_t older, newer; // among the slots that nothing holds
    int64_t due;
} atc_slot;

typedef struct atc_load_request {
    int64_t due; // on the music clock
    int32_t slot;
} atc_load_request;

typedef struct atc_open_reader {
    const atc_source *source; // null when unused
    void *reader;
    int32_t next_page;
    uint64_t last_use;
} atc_open_reader;

typedef struct atc_loader {
    const atc_source *const *sources;
    atc_slot *slots;
    char *bytes; // ATC_PAGE_BYTES for each slot
    bool hurry;

    atc_ring requests;
    atc_load_request *heap;
    int32_t heap_count, heap_capacity;

    atc_open_reader *readers;
    int32_t reader_count;
    uint64_t uses;

    // For the control thread: each source's first failure, and how many pages have failed.
    _Atomic int *failures;
    _Atomic uint32_t failed_pages;
} atc_loader;

atc_status atc_loader_init(atc_loader *loader, atc_arena *arena, const atc_source *const *sources,
                           int32_t source_count, int32_t slot_count, int32_t reader_count);

// Closes the files. Safe on a zeroed loader.
void atc_loader_close(atc_loader *loader);

// Fills the most urgent queued slot, or returns false if there is none.
bool atc_loader_load_next(atc_loader *loader);

// Fills a slot if it is queued.
bool atc_loader_load(atc_loader *loader, int32_t slot);

static inline void *atc_slot_bytes(const atc_loader *loader, int32_t slot) {
    return loader->bytes + (size_t)slot * ATC_PAGE_BYTES;
}

#endif
