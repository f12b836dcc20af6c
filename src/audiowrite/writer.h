// Writes audio as WAV, FLAC or Ogg Vorbis. The same samples and format give the same bytes, however
// they are cut into blocks. Files are written atomically, and every failure is reported to the
// host.
#ifndef ATC_AUDIOWRITE_WRITER_H
#define ATC_AUDIOWRITE_WRITER_H

#include "attacca/base.h"

typedef enum atc_audio_codec {
    ATC_CODEC_WAV, // RF64 past 4 GB
    ATC_CODEC_FLAC,
    ATC_CODEC_VORBIS,
} atc_audio_codec;

// Integers are rounded to nearest and clipped, with no dither.
typedef enum atc_sample_format {
    ATC_SAMPLES_DEFAULT, // f32 for WAV and s24 for FLAC; the only choice for Vorbis
    ATC_SAMPLES_F32,
    ATC_SAMPLES_S24,
    ATC_SAMPLES_S16,
} atc_sample_format;

#define ATC_DEFAULT_VORBIS_QUALITY 5.0F

typedef struct atc_audio_format {
    atc_audio_codec codec;
    atc_sample_format samples;
    int32_t sample_rate;
    bool mono;     // stores the mean of the two sides
    float quality; // of Vorbis, from -1 to 10
} atc_audio_format;

static inline atc_audio_format atc_audio_format_defaults(atc_audio_codec codec, int32_t rate) {
    return (atc_audio_format){
        .codec = codec, .sample_rate = rate, .quality = ATC_DEFAULT_VORBIS_QUALITY};
}

// From .wav, .flac or .ogg, in either case; false for any other ending.
bool atc_audio_codec_of_path(const char *path, atc_audio_codec *codec);

// With its dot.
const char *atc_audio_codec_ending(atc_audio_codec codec);

typedef struct atc_audio_writer atc_audio_writer;

// The host is resolved and outlives the writer. A format that the codec cannot hold is
// ATC_INVALID_ARGUMENT. On failure *writer is null.
atc_status atc_audio_writer_open(const atc_host *host, const char *path,
                                 const atc_audio_format *format, atc_audio_writer **writer);

typedef struct atc_audio_bytes {
    unsigned char *data; // for atc_release
    size_t size;
} atc_audio_bytes;

// The same into memory: a commit that succeeds fills in `bytes`.
atc_status atc_audio_writer_open_memory(const atc_host *host, atc_audio_bytes *bytes,
                                        const atc_audio_format *format, atc_audio_writer **writer);

// Takes interleaved stereo. Samples that are not finite become 0. After a failure every later call
// fails too.
atc_status atc_audio_writer_write(atc_audio_writer *writer, const float *samples, int64_t frames);

// How many samples so far lay beyond full scale in an integer format.
int64_t atc_audio_writer_clipped(const atc_audio_writer *writer);

// Optional: ends the audio and puts it on disk, like atc_atomic_file_sync.
atc_status atc_audio_writer_finish(atc_audio_writer *writer);

// Both free the writer. A failed commit acts as an abort, which keeps any earlier file and accepts
// null.
atc_status atc_audio_writer_commit(atc_audio_writer *writer);
void atc_audio_writer_abort(atc_audio_writer *writer);

#endif
