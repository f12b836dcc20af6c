// The input is an Ogg file. Its checksums are put right first, so that changes reach the scanner;
// a page whose checksum starts with 0xFF stays as it is, to stand for damage.
#include "fuzz.h"

#include "base/crc.h"
#include "base/host.h"
#include "vorbis/ogg_source.h"
#include "vorbis/packet.h"

#include <math.h>

enum {
    HEADER_BYTES = 27,
    CHECKSUM_OFFSET = 22,
    MAX_FRAMES = 40000,
};

// Returns how far to move on.
static size_t repair_page(uint8_t *page, size_t room) {
    if (memcmp(page, "OggS", 4) != 0 || page[CHECKSUM_OFFSET] == 0xFF) {
        return 1;
    }
    const size_t segments = page[HEADER_BYTES - 1];
    size_t size = HEADER_BYTES + segments;
    for (size_t i = 0; i < segments && size <= room; i++) {
        size += page[HEADER_BYTES + i];
    }
    if (size > room) {
        return 1;
    }
    memset(page + CHECKSUM_OFFSET, 0, 4);
    const uint32_t checksum = atc_crc32(0, page, size);
    for (uint32_t i = 0; i < 4; i++) {
        page[CHECKSUM_OFFSET + i] = (uint8_t)(checksum >> 8 * i);
    }
    return size;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    uint8_t *file = fuzz_copy(data, size);
    for (size_t at = 0; at + HEADER_BYTES <= size;) {
        at += repair_page(file + at, size - at);
    }
    atc_host host;
    FUZZ_CHECK(atc_host_resolve(NULL, &host) == ATC_OK);
    atc_ogg_decoder decoder = {.arena = {.host = &host}};
    atc_ogg_audio audio;
    const atc_status status = atc_ogg_decode(&decoder, file, size, MAX_FRAMES, &audio);
    // Once the headers are accepted, every page that the scan lists can be read.
    FUZZ_CHECK(status != ATC_INVALID_DATA || decoder.setups == NULL);
    for (int64_t i = 0; i < audio.frames * audio.channels; i++) {
        FUZZ_CHECK(fabsf(audio.samples[i]) <= ATC_VORBIS_PEAK);
    }
    atc_release(&host, audio.samples);
    atc_arena_free(&decoder.arena);
    free(file);
    return 0;
}
