#include "stream/source.h"

int32_t atc_source_page_of(const atc_source *source, int64_t frame) {
    if (source->kind != ATC_SOURCE_VORBIS) {
        return (int32_t)(frame / ATC_PCM_PAGE_FRAMES);
    }
    int32_t low = 0;
    int32_t high = source->page_count - 1;
    while (low < high) {
        const int32_t middle = low + (high - low + 1) / 2;
        if (source->page_starts[middle] <= frame) {
            low = middle;
        } else {
            high = middle - 1;
        }
    }
    return low;
}

int64_t atc_source_page_start(const atc_source *source, int32_t page) {
    if (page >= source->page_count) {
        return source->frames;
    }
    return source->kind == ATC_SOURCE_VORBIS ? source->page_starts[page]
                                             : (int64_t)page * ATC_PCM_PAGE_FRAMES;
}
