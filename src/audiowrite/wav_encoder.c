// libsndfile stamps float files with the time, and can grow a file into RF64 only if it has the
// extensible header, which simple readers refuse. So the header is ours.
#include "audiowrite/encoder.h"

enum {
    TAG_PCM = 1,
    TAG_FLOAT = 3,
    DS64_BYTES = 28,
};

typedef struct wav_encoder {
    atc_encoder base;
    int64_t frames;
} wav_encoder;

static uint32_t sample_bytes(const atc_encoder *encoder) {
    if (encoder->format.samples == ATC_SAMPLES_F32) {
        return 4;
    }
    return encoder->format.samples == ATC_SAMPLES_S24 ? 3 : 2;
}

static void put_number(unsigned char **at, uint64_t value, uint32_t bytes) {
    for (uint32_t i = 0; i < bytes; i++) {
        *(*at)++ = (unsigned char)(value >> (8 * i));
    }
}

static void put_name(unsigned char **at, const char name[static 4]) {
    memcpy(*at, name, 4);
    *at += 4;
}

static void put_chunk(unsigned char **at, const char name[static 4], uint64_t size) {
    put_name(at, name);
    put_number(at, size, 4);
}

size_t atc_wav_header(const atc_encoder *encoder, int64_t frames,
                      unsigned char header[static ATC_WAV_HEADER_BYTES]) {
    const bool floats = encoder->format.samples == ATC_SAMPLES_F32;
    const uint64_t rate = (uint64_t)encoder->format.sample_rate;
    const uint64_t frame_bytes = sample_bytes(encoder) * (uint64_t)encoder->channels;
    const size_t header_bytes = floats ? 94 : 80;
    const uint64_t data_bytes = frames < 0 ? 0 : (uint64_t)frames * frame_bytes;
    const uint64_t riff_bytes = header_bytes - 8 + data_bytes + data_bytes % 2;
    const bool large = riff_bytes >= UINT32_MAX;
    const bool sized = frames >= 0 && !large;

    unsigned char *at = header;
    put_chunk(&at, large ? "RF64" : "RIFF", sized ? riff_bytes : UINT32_MAX);
    put_name(&at, "WAVE");
    put_chunk(&at, large ? "ds64" : "JUNK", DS64_BYTES);
    put_number(&at, large ? riff_bytes : 0, 8);
    put_number(&at, large ? data_bytes : 0, 8);
    put_number(&at, large ? (uint64_t)frames : 0, 8);
    put_number(&at, 0, 4);

    put_chunk(&at, "fmt ", floats ? 18 : 16);
    put_number(&at, floats ? TAG_FLOAT : TAG_PCM, 2);
    put_number(&at, (uint64_t)encoder->channels, 2);
    put_number(&at, rate, 4);
    put_number(&at, rate * frame_bytes, 4);
    put_number(&at, frame_bytes, 2);
    put_number(&at, 8 * sample_bytes(encoder), 2);
    if (floats) {
        put_number(&at, 0, 2);
        put_chunk(&at, "fact", 4);
        put_number(&at, sized ? (uint64_t)frames : UINT32_MAX, 4);
    }
    put_chunk(&at, "data", sized ? data_bytes : UINT32_MAX);
    return header_bytes;
}

static void start(atc_encoder *encoder) {
    unsigned char header[ATC_WAV_HEADER_BYTES];
    atc_sink_append(encoder->sink, header, atc_wav_header(encoder, -1, header));
}

static void encode(atc_encoder *encoder, const atc_encoder_block *block, int32_t frames) {
    unsigned char bytes[sizeof *block];
    unsigned char *at = bytes;
    const uint32_t width = sample_bytes(encoder);
    // Floats too go out by their bits. Each sample's spare bytes are overwritten by the next.
    for (int32_t i = 0; i < frames * encoder->channels; i++) {
        put_number(&at, (uint32_t)block->integers[i] >> (32 - 8 * width), 4);
        at -= 4 - width;
    }
    atc_sink_append(encoder->sink, bytes, (size_t)(at - bytes));
    ((wav_encoder *)encoder)->frames += frames;
}

static void finish(atc_encoder *encoder) {
    if (encoder->sink->size % 2 != 0) {
        atc_sink_append(encoder->sink, "", 1);
    }
    unsigned char header[ATC_WAV_HEADER_BYTES];
    const size_t size = atc_wav_header(encoder, ((wav_encoder *)encoder)->frames, header);
    atc_sink_patch(encoder->sink, 0, header, size);
}

const atc_encoder_ops atc_wav_encoder = {sizeof(wav_encoder), start, encode, finish, NULL};
