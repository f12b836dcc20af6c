// What the writer asks of each codec. Failures go to the sink.
#ifndef ATC_AUDIOWRITE_ENCODER_H
#define ATC_AUDIOWRITE_ENCODER_H

#include "audiowrite/sink.h"
#include "audiowrite/writer.h"

#define ATC_ENCODER_BLOCK_FRAMES 1024

// Interleaved, with the file's channel count. Every block but the last is full.
typedef union atc_encoder_block {
    float floats[2 * ATC_ENCODER_BLOCK_FRAMES];
    int32_t integers[2 * ATC_ENCODER_BLOCK_FRAMES]; // for s24 and s16, in the highest bits
} atc_encoder_block;

// The first member of each codec's own struct, whose rest starts zeroed.
typedef struct atc_encoder {
    atc_sink *sink;
    atc_audio_format format; // never with ATC_SAMPLES_DEFAULT
    int32_t channels;
} atc_encoder;

typedef struct atc_encoder_ops {
    size_t size;
    void (*start)(atc_encoder *encoder);
    void (*encode)(atc_encoder *encoder, const atc_encoder_block *block, int32_t frames);
    void (*finish)(atc_encoder *encoder);
    void (*clear)(atc_encoder *encoder); // optional; follows every start, finished or not
} atc_encoder_ops;

extern const atc_encoder_ops atc_wav_encoder, atc_flac_encoder, atc_vorbis_encoder;

#define ATC_WAV_HEADER_BYTES 96

// Writes the header for this many frames, or for an unknown number if negative, and returns its
// size, which does not depend on the number.
size_t atc_wav_header(const atc_encoder *encoder, int64_t frames,
                      unsigned char header[static ATC_WAV_HEADER_BYTES]);

#endif
