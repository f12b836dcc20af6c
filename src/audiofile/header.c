#include "audiofile/header.h"

#include "base/util.h"

enum {
    HEAD_BYTES = 192, // reaches the end of an MP3's encoder tag
    XING_FRAMES = 1,
    XING_BYTES = 2,
    XING_CONTENTS = 4,
    XING_QUALITY = 8,
};

// Programs that write to a pipe put a huge number in place of the size.
#define UNKNOWN_SIZE 0x7F000000U

static uint32_t big_endian(const unsigned char *at) {
    return (uint32_t)at[0] << 24U | (uint32_t)at[1] << 16U | (uint32_t)at[2] << 8U | at[3];
}

static uint32_t little_endian(const unsigned char *at) {
    return (uint32_t)at[3] << 24U | (uint32_t)at[2] << 16U | (uint32_t)at[1] << 8U | at[0];
}

// Reads what follows any ID3v2 tags, and returns its offset.
static int64_t read_head(atc_audio_input *input, unsigned char head[static HEAD_BYTES]) {
    for (int64_t offset = 0;;) {
        memset(head, 0, HEAD_BYTES);
        (void)atc_audio_input_read(input, offset, head, HEAD_BYTES);
        if (memcmp(head, "ID3", 3) != 0) {
            return offset;
        }
        uint32_t size = 0;
        for (int i = 6; i < 10; i++) {
            size = size << 7U | (head[i] & 0x7FU);
        }
        offset += size + 10;
    }
}

// An encoder's tag fills the first frame, after the side information: "Xing" or "Info", flags, the
// fields that they announce, and then the encoder's name with its delay and padding.
static atc_audio_header read_mp3(const unsigned char *frame, int64_t bytes) {
    static const int side_bytes[2][2] = {{17, 9}, {32, 17}};
    const bool version_1 = (frame[1] & 0x18U) == 0x18U;
    const bool mono = frame[3] >= 0xC0U;
    const unsigned char *at = frame + 4 + side_bytes[version_1][mono];

    atc_audio_header header = {.mp3 = true};
    if (memcmp(at, "Xing", 4) != 0 && memcmp(at, "Info", 4) != 0) {
        return header;
    }
    const uint32_t flags = big_endian(at + 4);
    at += 8;
    if (flags & XING_FRAMES) {
        header.mp3_length = big_endian(at) > 0;
        at += 4;
    }
    if (flags & XING_BYTES) {
        header.cut_short = big_endian(at) > bytes;
        at += 4;
    }
    at += flags & XING_CONTENTS ? 100 : 0;
    at += flags & XING_QUALITY ? 4 : 0;
    header.mp3_padding = header.mp3_length && *at != 0;
    return header;
}

atc_audio_header atc_audio_header_read(atc_audio_input *input) {
    unsigned char head[HEAD_BYTES];
    const int64_t bytes = (int64_t)input->file.size - read_head(input, head);
    if (head[0] == 0xFFU && head[1] >= 0xE0U) {
        return read_mp3(head, bytes);
    }
    uint32_t promised = 0;
    if (memcmp(head, "RIFF", 4) == 0) {
        promised = little_endian(head + 4);
    } else if (memcmp(head, "FORM", 4) == 0) {
        promised = big_endian(head + 4);
    }
    // The size leaves out the first 8 bytes, but some programs count them or drop the last pad.
    return (atc_audio_header){.cut_short = promised < UNKNOWN_SIZE && promised > bytes};
}

static void patch_size(atc_audio_input *input, int64_t offset, uint64_t size) {
    for (uint32_t i = 0; i < 4; i++) {
        input->patches[input->patch_count].offset = offset + i;
        input->patches[input->patch_count++].value = (unsigned char)(size >> (8 * i));
    }
}

void atc_audio_header_mend(atc_audio_input *input) {
    unsigned char head[HEAD_BYTES];
    const int64_t start = read_head(input, head);
    const bool rf64 = memcmp(head, "RF64", 4) == 0;
    const bool riff = memcmp(head, "RIFF", 4) == 0;
    if (rf64 || riff || memcmp(head, "FORM", 4) == 0) {
        input->start = start;
    }
    const int64_t stated_end = start + 8 + little_endian(head + 4);
    unsigned char chunk[8];
    int64_t offset = start + 12;
    while ((rf64 || riff) && input->patch_count + 8 <= ATC_COUNT(input->patches) &&
           atc_audio_input_read(input, offset, chunk, 8) == 8 && chunk[0] != 0) {
        const uint64_t size = little_endian(chunk + 4);
        if (memcmp(chunk, "data", 4) == 0) {
            const int64_t rest = (int64_t)input->file.size - offset - 8;
            if (riff && size == 0 && stated_end <= offset + 8 && rest > 0) {
                patch_size(input, start + 4, UINT32_MAX);
                patch_size(input, offset + 4, UINT32_MAX);
            }
            return;
        }
        if (rf64 && size % 2 != 0) {
            patch_size(input, offset + 4, size + 1);
        }
        offset += (int64_t)(8 + size + size % 2);
    }
}
