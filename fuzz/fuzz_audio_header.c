// What we read of a WAV, RF64, AIFF or MP3 file before libsndfile does.
#include "stage.h"

#include "audiofile/header.h"
#include "base/util.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static atc_audio_input input;
    input = (atc_audio_input){0};
    FUZZ_CHECK(atc_file_open(fuzz_host(data, size), "input", &input.file) == ATC_OK);
    const atc_audio_header header = atc_audio_header_read(&input);
    FUZZ_CHECK(header.mp3 || (!header.mp3_length && !header.mp3_padding));
    atc_audio_header_mend(&input);
    FUZZ_CHECK(input.patch_count <= ATC_COUNT(input.patches));

    // It reads back as it is, since only libsndfile sees the patches.
    uint8_t *seen = fuzz_copy(data, size);
    memset(seen, 0, size);
    for (size_t i = 0; i < input.patch_count; i++) {
        FUZZ_CHECK(input.patches[i].offset < (int64_t)size);
    }
    for (int64_t at = 0; at < (int64_t)size; at += 1000) {
        FUZZ_CHECK(atc_audio_input_read(&input, at, seen + at, 1000) ==
                   atc_min64(1000, (int64_t)size - at));
    }
    FUZZ_CHECK(input.status == ATC_OK && (size == 0 || memcmp(seen, data, size) == 0));
    free(seen);
    atc_file_close(&input.file);
    return 0;
}
