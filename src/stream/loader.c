#include "stream/loader.h"

#include "base/util.h"
#include "dsp/mix.h"

atc_status atc_loader_init(atc_loader *loader, atc_arena *arena, const atc_source *const *sources,
                           int32_t source_count, int32_t slot_count, int32_t reader_count) {
    // A slot may be asked for again when it becomes more urgent.
    const int32_t capacity = 2 * slot_count + 16;
    loader->sources = sources;
    loader->slots = atc_arena_allocate(arena, (size_t)slot_count, sizeof(atc_slot));
    loader->bytes = atc_arena_allocate_raw(arena, (size_t)slot_count, ATC_PAGE_BYTES);
    loader->heap = atc_arena_allocate(arena, (size_t)capacity, sizeof(atc_load_request));
    loader->heap_capacity = capacity;
    loader->failures = atc_arena_allocate(arena, (size_t)source_count, sizeof(_Atomic int));
    loader->readers = atc_arena_allocate(arena, (size_t)reader_count, sizeof(atc_open_reader));
    if (loader->slots == NULL || loader->bytes == NULL || loader->heap == NULL ||
        loader->failures == NULL || loader->readers == NULL) {
        return ATC_OUT_OF_MEMORY;
    }
    loader->reader_count = reader_count;
    return atc_ring_init(&loader->requests, arena, (uint32_t)capacity, sizeof(atc_load_request));
}

static void close_reader(atc_open_reader *open) {
    if (open->source != NULL) {
        open->source->ops->close_reader(open->source, open->reader);
        *open = (atc_open_reader){0};
    }
}

void atc_loader_close(atc_loader *loader) {
    for (int32_t i = 0; i < loader->reader_count; i++) {
        close_reader(&loader->readers[i]);
    }
}

static void push_request(atc_loader *loader, atc_load_request request) {
    int32_t at = loader->heap_count++;
    for (; at > 0 && request.due < loader->heap[(at - 1) / 2].due; at = (at - 1) / 2) {
        loader->heap[at] = loader->heap[(at - 1) / 2];
    }
    loader->heap[at] = request;
}

static int32_t pop_most_urgent(atc_loader *loader) {
    atc_load_request *heap = loader->heap;
    const int32_t slot = heap[0].slot;
    const atc_load_request last = heap[--loader->heap_count];
    int32_t at = 0;
    for (int32_t child = 1; child < loader->heap_count; child = 2 * at + 1) {
        child += child + 1 < loader->heap_count && heap[child + 1].due < heap[child].due ? 1 : 0;
        if (last.due <= heap[child].due) {
            break;
        }
        heap[at] = heap[child];
        at = child;
    }
    heap[at] = last;
    return slot;
}

// One file may be playing in several places at once, as under a loop's own tail. Each place keeps
// its reader, since a codec's seek costs far more than reading on.
static atc_open_reader *find_reader(atc_loader *loader, const atc_source *source, int32_t page) {
    atc_open_reader *stalest = &loader->readers[0];
    atc_open_reader *finished = NULL;
    for (int32_t i = 0; i < loader->reader_count; i++) {
        atc_open_reader *open = &loader->readers[i];
        if (open->source != NULL && open->source->container == source->container) {
            if (!source->sequential || open->next_page == page) {
                return open;
            }
            finished = open->next_page >= source->page_count ? open : finished;
        }
        stalest = open->last_use < stalest->last_use ? open : stalest;
    }
    if (finished != NULL) {
        return finished;
    }
    close_reader(stalest);
    return stalest;
}

static atc_status read_page(atc_loader *loader, const atc_source *source, int32_t page, void *out) {
    atc_open_reader *open = find_reader(loader, source, page);
    if (open->source == NULL) {
        ATC_TRY(source->ops->open_reader(source, &open->reader));
        open->source = source;
    }
    open->next_page = page + 1;
    open->last_use = ++loader->uses;
    const atc_status status =
        source->ops->read_page(source, open->reader, page, loader->hurry, out);
    if (status != ATC_OK) {
        close_reader(open);
    }
    return status;
}

static void note_failure(atc_loader *loader, int32_t source, atc_status status) {
    int none = ATC_OK;
    (void)atomic_compare_exchange_strong(&loader->failures[source], &none, (int)status);
    atomic_fetch_add(&loader->failed_pages, 1);
}

bool atc_loader_load(atc_loader *loader, int32_t slot) {
    atc_slot *claimed = &loader->slots[slot];
    int queued = ATC_SLOT_QUEUED;
    if (!atomic_compare_exchange_strong(&claimed->state, &queued, ATC_SLOT_LOADING)) {
        return false;
    }
    const atc_source *source = loader->sources[claimed->source];
    void *bytes = atc_slot_bytes(loader, slot);
    const atc_status status = read_page(loader, source, claimed->page, bytes);
    const int64_t frames = atc_source_page_start(source, claimed->page + 1) -
                           atc_source_page_start(source, claimed->page);
    claimed->faint = status == ATC_OK && source->kind == ATC_SOURCE_PCM &&
                     atc_has_faint_samples(bytes, 2 * frames);
    if (status != ATC_OK) {
        note_failure(loader, claimed->source, status);
    }
    atomic_store(&claimed->state, status == ATC_OK ? ATC_SLOT_READY : ATC_SLOT_FAILED);
    return true;
}

bool atc_loader_load_next(atc_loader *loader) {
    for (;;) {
        const atc_load_request *request = atc_ring_peek(&loader->requests);
        if (request != NULL && loader->heap_count < loader->heap_capacity) {
            push_request(loader, *request);
            atc_ring_pop(&loader->requests);
        } else if (loader->heap_count == 0) {
            return false;
        } else if (atc_loader_load(loader, pop_most_urgent(loader))) {
            return true;
        }
    }
}
