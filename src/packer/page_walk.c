#include "packer/page_walk.h"

#include "base/util.h"
#include "vorbis/page.h"

atc_status atc_page_walk_read(atc_page_walk *walk, int32_t page, atc_pack_bytes *bytes) {
    const atc_source *source = walk->source;
    const int64_t first = atc_source_page_start(source, page);
    const size_t frames = (size_t)(atc_source_page_start(source, page + 1) - first);
    *bytes = (atc_pack_bytes){(const uint8_t *)walk->page, frames * 2 * sizeof(float)};
    if (source->kind == ATC_SOURCE_MEMORY) {
        bytes->data = (const uint8_t *)(source->samples + 2 * first);
        return ATC_OK;
    }
    if (source->kind == ATC_SOURCE_VORBIS) {
        bytes->size = atc_vorbis_pages(source)[page].bytes;
    }
    if (!walk->reading) {
        ATC_TRY(source->ops->open_reader(source, &walk->reader));
        walk->reading = true;
    }
    return source->ops->read_page(source, walk->reader, page, false, walk->page);
}

void atc_page_walk_end(atc_page_walk *walk) {
    if (walk->reading) {
        walk->source->ops->close_reader(walk->source, walk->reader);
        walk->reading = false;
    }
}
