#include "audiowrite/writer.h"

#include "audiowrite/encoder.h"
#include "base/memory.h"

#include <math.h>
#include <strings.h>

static const struct {
    const char *ending;
    const atc_encoder_ops *ops;
    atc_sample_format samples;
} codecs[] = {
    [ATC_CODEC_WAV] = {".wav", &atc_wav_encoder, ATC_SAMPLES_F32},
    [ATC_CODEC_FLAC] = {".flac", &atc_flac_encoder, ATC_SAMPLES_S24},
    [ATC_CODEC_VORBIS] = {".ogg", &atc_vorbis_encoder, ATC_SAMPLES_F32},
};

struct atc_audio_writer {
    atc_sink sink;
    atc_audio_bytes *bytes; // or null, for a file
    const atc_encoder_ops *ops;
    atc_encoder *encoder;
    bool finished;
    int64_t clipped;
    // Vorbis's output depends on how its input is cut, so the cuts are always ours.
    atc_encoder_block block;
    int32_t block_frames;
    char path[];
};

bool atc_audio_codec_of_path(const char *path, atc_audio_codec *codec) {
    const char *ending = strrchr(path, '.');
    for (size_t i = 0; ending != NULL && i < ATC_COUNT(codecs); i++) {
        if (strcasecmp(ending, codecs[i].ending) == 0) {
            *codec = (atc_audio_codec)i;
            return true;
        }
    }
    return false;
}

const char *atc_audio_codec_ending(atc_audio_codec codec) {
    return codecs[codec].ending;
}

static atc_status check_format(atc_reporter *reporter, const atc_audio_format *format) {
    const bool vorbis = format->codec == ATC_CODEC_VORBIS;
    if (format->sample_rate < ATC_MIN_SAMPLE_RATE || format->sample_rate > ATC_MAX_SAMPLE_RATE) {
        return ATC_FAIL(reporter, ATC_INVALID_ARGUMENT, "bad-audio-format", "choose one inside it",
                        "the sample rate %d is outside the range of %d to %d Hz",
                        format->sample_rate, ATC_MIN_SAMPLE_RATE, ATC_MAX_SAMPLE_RATE);
    }
    if (format->codec == ATC_CODEC_FLAC && format->samples == ATC_SAMPLES_F32) {
        return ATC_FAIL(reporter, ATC_INVALID_ARGUMENT, "bad-audio-format",
                        "choose s24 or s16, or write a .wav file", "FLAC cannot hold f32 samples");
    }
    if (vorbis && format->samples != ATC_SAMPLES_DEFAULT) {
        return ATC_FAIL(reporter, ATC_INVALID_ARGUMENT, "bad-audio-format",
                        "leave the format out, or write a .wav or .flac file",
                        "Ogg Vorbis has no sample format to choose");
    }
    if (vorbis && !(format->quality >= -1 && format->quality <= 10)) {
        return ATC_FAIL(reporter, ATC_INVALID_ARGUMENT, "bad-audio-format", "choose one inside it",
                        "the Vorbis quality %g is outside the range of -1 to 10",
                        (double)format->quality);
    }
    return ATC_OK;
}

static atc_status start(atc_audio_writer *writer, const atc_audio_format *format) {
    atc_sink *sink = &writer->sink;
    if (writer->bytes == NULL) {
        ATC_TRY(atc_atomic_file_open(sink->reporter.host, writer->path, &sink->file));
    }
    writer->ops = codecs[format->codec].ops;
    writer->encoder = atc_allocate(sink->reporter.host, 1, writer->ops->size);
    if (writer->encoder == NULL) {
        return atc_sink_fail(sink, ATC_OUT_OF_MEMORY);
    }
    *writer->encoder = (atc_encoder){sink, *format, format->mono ? 1 : 2};
    if (format->samples == ATC_SAMPLES_DEFAULT) {
        writer->encoder->format.samples = codecs[format->codec].samples;
    }
    writer->ops->start(writer->encoder);
    return sink->status;
}

static atc_status create(const atc_host *host, const char *path, atc_audio_bytes *bytes,
                         const atc_audio_format *format, atc_audio_writer **created) {
    *created = NULL;
    atc_sink sink = {.reporter = {.host = host, .file = path}};
    ATC_TRY(check_format(&sink.reporter, format));
    const size_t path_size = strlen(path) + 1;
    atc_audio_writer *writer = atc_allocate(host, 1, sizeof *writer + path_size);
    if (writer == NULL) {
        return atc_sink_fail(&sink, ATC_OUT_OF_MEMORY);
    }
    sink.reporter.file = memcpy(writer->path, path, path_size);
    writer->sink = sink;
    writer->bytes = bytes;
    const atc_status status = start(writer, format);
    if (status == ATC_OK) {
        *created = writer;
    } else {
        atc_audio_writer_abort(writer);
    }
    return status;
}

atc_status atc_audio_writer_open(const atc_host *host, const char *path,
                                 const atc_audio_format *format, atc_audio_writer **writer) {
    return create(host, path, NULL, format, writer);
}

atc_status atc_audio_writer_open_memory(const atc_host *host, atc_audio_bytes *bytes,
                                        const atc_audio_format *format, atc_audio_writer **writer) {
    return create(host, "", bytes, format, writer);
}

// Full scale is a power of two, as it is for readers, so integer sources come back exactly.
static void store(atc_audio_writer *writer, int32_t index, float sample) {
    const atc_sample_format samples = writer->encoder->format.samples;
    if (samples == ATC_SAMPLES_F32) {
        writer->block.floats[index] = sample;
        return;
    }
    const double full = samples == ATC_SAMPLES_S24 ? 0x1p23 : 0x1p15;
    const int32_t step = samples == ATC_SAMPLES_S24 ? 0x100 : 0x10000;
    writer->clipped += fabsf(sample) > 1;
    writer->block.integers[index] =
        (int32_t)lrint(atc_clamp(sample * full, -full, full - 1)) * step;
}

static void encode_block(atc_audio_writer *writer) {
    if (writer->block_frames > 0 && writer->sink.status == ATC_OK) {
        writer->ops->encode(writer->encoder, &writer->block, writer->block_frames);
    }
    writer->block_frames = 0;
}

static float finite_or_zero(float sample) {
    return isfinite(sample) ? sample : 0;
}

// They fit in the block.
static void take_frames(atc_audio_writer *writer, const float *restrict samples, int32_t frames) {
    const int32_t first = writer->block_frames;
    if (writer->encoder->channels == 1) {
        for (int32_t i = 0; i < frames; i++) {
            const double sum =
                (double)finite_or_zero(samples[2 * i]) + finite_or_zero(samples[2 * i + 1]);
            store(writer, first + i, (float)(sum / 2));
        }
    } else if (writer->encoder->format.samples == ATC_SAMPLES_F32) {
        for (int32_t i = 0; i < 2 * frames; i++) {
            writer->block.floats[2 * first + i] = finite_or_zero(samples[i]);
        }
    } else {
        for (int32_t i = 0; i < 2 * frames; i++) {
            store(writer, 2 * first + i, finite_or_zero(samples[i]));
        }
    }
    writer->block_frames += frames;
}

atc_status atc_audio_writer_write(atc_audio_writer *writer, const float *samples, int64_t frames) {
    for (int64_t done = 0; done < frames && writer->sink.status == ATC_OK;) {
        const int32_t count =
            (int32_t)atc_min64(frames - done, ATC_ENCODER_BLOCK_FRAMES - writer->block_frames);
        take_frames(writer, samples + 2 * done, count);
        done += count;
        if (writer->block_frames == ATC_ENCODER_BLOCK_FRAMES) {
            encode_block(writer);
        }
    }
    return writer->sink.status;
}

int64_t atc_audio_writer_clipped(const atc_audio_writer *writer) {
    return writer->clipped;
}

atc_status atc_audio_writer_finish(atc_audio_writer *writer) {
    atc_sink *sink = &writer->sink;
    if (!writer->finished) {
        writer->finished = true;
        encode_block(writer);
        writer->ops->finish(writer->encoder);
        if (sink->status == ATC_OK && sink->file != NULL) {
            sink->status = atc_atomic_file_sync(sink->file);
        }
    }
    return sink->status;
}

atc_status atc_audio_writer_commit(atc_audio_writer *writer) {
    atc_sink *sink = &writer->sink;
    atc_status status = atc_audio_writer_finish(writer);
    if (status == ATC_OK && sink->file != NULL) {
        status = atc_atomic_file_commit(sink->file);
        sink->file = NULL;
    } else if (status == ATC_OK) {
        *writer->bytes = (atc_audio_bytes){sink->data, (size_t)sink->size};
        sink->data = NULL;
    }
    atc_audio_writer_abort(writer);
    return status;
}

void atc_audio_writer_abort(atc_audio_writer *writer) {
    if (writer == NULL) {
        return;
    }
    const atc_host *host = writer->sink.reporter.host;
    // Whatever the codec flushes as it closes goes nowhere.
    writer->sink.status = ATC_IO_ERROR;
    if (writer->encoder != NULL && writer->ops->clear != NULL) {
        writer->ops->clear(writer->encoder);
    }
    atc_atomic_file_abort(writer->sink.file);
    atc_release(host, writer->sink.data);
    atc_release(host, writer->encoder);
    atc_release(host, writer);
}
