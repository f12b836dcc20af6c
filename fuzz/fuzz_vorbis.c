// The input is what a pack holds, with no checksum in the way: the size of the headers in two
// bytes, the headers, and one page. Reading straight through on the best code path must give the
// same bits as jumping about on another.
#include "fuzz.h"

#include "base/cpu.h"
#include "base/host.h"
#include "vorbis/packet.h"
#include "vorbis/stream.h"

#include <math.h>

enum {
    BLOCKS = 12,
    LEAD = 5,
};

static void *allocate(atc_arena *arena, size_t bytes) {
    void *memory = atc_arena_allocate_raw(arena, bytes, 1);
    FUZZ_CHECK(memory != NULL);
    return memory;
}

static void play(const atc_source *source, const uint8_t *page, atc_cpu other, atc_arena *arena) {
    atc_cpu best = ATC_CPU_BEST;
    FUZZ_CHECK(atc_cpu_resolve(ATC_CPU_BEST, &best) == ATC_OK);
    void *scratch = allocate(arena, atc_vorbis_scratch_bytes(source));
    const size_t bytes = atc_vorbis_stream_bytes(source);
    atc_vorbis_stream *straight = atc_vorbis_stream_init(allocate(arena, bytes), source, best);
    atc_vorbis_stream *jumping = atc_vorbis_stream_init(allocate(arena, bytes), source, other);
    int64_t frame = 0;
    for (int32_t i = 0, packets = 1; i < BLOCKS && packets > 0; i++) {
        const atc_vorbis_block block = atc_vorbis_stream_read(straight, scratch, 0, page, frame);
        FUZZ_CHECK(block.frames > 0);
        for (int32_t at = 0; at < 2 * block.frames; at++) {
            FUZZ_CHECK(fabsf(block.samples[at]) <= ATC_VORBIS_PEAK);
        }
        if (i % 4 == 1) {
            const atc_vorbis_block same = atc_vorbis_stream_read(jumping, scratch, 0, page, frame);
            const size_t size = 2 * (size_t)block.frames * sizeof(float);
            FUZZ_CHECK(same.frames == block.frames &&
                       memcmp(same.samples, block.samples, size) == 0);
        }
        frame += block.frames;
        packets = block.packets;
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    const size_t header_bytes = size < 2 ? 0 : data[0] + 256U * data[1];
    if (2 + header_bytes > size) {
        return 0;
    }
    const size_t page_bytes = (size_t)atc_min64((int64_t)(size - 2 - header_bytes), ATC_PAGE_BYTES);
    uint8_t *headers = fuzz_copy(data + 2, header_bytes);
    uint8_t *page = fuzz_copy(data + 2 + header_bytes, page_bytes);
    atc_host host;
    FUZZ_CHECK(atc_host_resolve(NULL, &host) == ATC_OK);
    atc_arena arena = {.host = &host};
    const atc_vorbis_setup *setups = NULL;
    const atc_vorbis_setup *setup = NULL;
    if (atc_vorbis_setup_share(&arena, &setups, headers, header_bytes, &setup) == ATC_OK) {
        const int64_t start = 0;
        const atc_vorbis_page entry = {.bytes = (uint16_t)page_bytes, .lead = LEAD};
        const atc_vorbis_source paged = {{.kind = ATC_SOURCE_VORBIS,
                                          .frames = INT32_MAX,
                                          .page_count = 1,
                                          .vorbis = setup,
                                          .page_starts = &start},
                                         &entry};
        const bool sse2 = size % 2 == 0 && atc_cpu_supported(ATC_CPU_SSE2);
        play(&paged.source, page, sse2 ? ATC_CPU_SSE2 : ATC_CPU_SCALAR, &arena);
    }
    atc_arena_free(&arena);
    free(page);
    free(headers);
    return 0;
}
