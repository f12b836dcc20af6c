#include "stream/preload.h"

#include "base/util.h"
#include "dsp/mix.h"
#include "stream/frame_reader.h"

enum {
    FRAME_BYTES = 2 * sizeof(float),
    RUN_FRAMES = 65536,
};

// A copy of `like` in memory, with `*samples` left to fill.
static atc_source *allocate_source(atc_arena *arena, const atc_source *like, float **samples) {
    if ((uint64_t)like->frames > SIZE_MAX / FRAME_BYTES) {
        return NULL;
    }
    // An arena aligns whatever fills a cache line.
    const size_t room = (size_t)atc_max64(like->frames, ATC_ALIGNMENT / FRAME_BYTES);
    atc_source *source = atc_arena_allocate(arena, 1, sizeof *source);
    *samples = atc_arena_allocate_raw(arena, room, FRAME_BYTES);
    if (source == NULL || *samples == NULL) {
        return NULL;
    }
    *source = (atc_source){
        .kind = ATC_SOURCE_MEMORY,
        .container = source,
        .path = like->path,
        .frames = like->frames,
        .page_count = atc_pcm_page_count(like->frames),
        .file_rate = like->file_rate,
        .file_channels = like->file_channels,
        .samples = *samples,
    };
    return source;
}

static void copy_as_stereo(const atc_samples_def *def, float *out) {
    for (int64_t i = 0; i < def->frames; i++) {
        const float *frame = def->samples + i * def->channels;
        out[2 * i] = frame[0];
        out[2 * i + 1] = frame[def->channels - 1];
    }
    atc_clean_samples(out, 2 * def->frames);
}

static atc_status convert(const atc_host *host, const atc_samples_def *def,
                          const atc_resampler *resampler, float *out, int64_t frames) {
    const int64_t margin = atc_resampler_reach(resampler) + 1;
    if ((uint64_t)(def->frames + 2 * margin) > SIZE_MAX / FRAME_BYTES) {
        return ATC_OUT_OF_MEMORY;
    }
    float *padded = atc_allocate(host, (size_t)(def->frames + 2 * margin), FRAME_BYTES);
    if (padded == NULL) {
        return ATC_OUT_OF_MEMORY;
    }
    copy_as_stereo(def, padded + 2 * margin);
    for (int64_t done = 0; done < frames; done += RUN_FRAMES) {
        atc_resampler_run(resampler, padded, -margin, out + 2 * done, done,
                          (int32_t)atc_min64(RUN_FRAMES, frames - done));
    }
    atc_release(host, padded);
    atc_clean_samples(out, 2 * frames);
    return ATC_OK;
}

atc_status atc_source_from_samples(atc_arena *arena, const atc_samples_def *def,
                                   int32_t sample_rate, const atc_resampler *resampler,
                                   const atc_source **source) {
    atc_source like = {.path = "",
                       .frames = def->frames,
                       .file_rate = def->sample_rate != 0 ? def->sample_rate : sample_rate,
                       .file_channels = def->channels};
    if (resampler != NULL) {
        const int64_t own = atc_max32(like.file_rate, 1);
        like.frames = (2 * def->frames * sample_rate + own) / (2 * own);
    }
    float *samples = NULL;
    atc_source *copy = allocate_source(arena, &like, &samples);
    if (copy == NULL) {
        return ATC_OUT_OF_MEMORY;
    }
    if (resampler != NULL) {
        ATC_TRY(convert(arena->host, def, resampler, samples, like.frames));
    } else {
        copy_as_stereo(def, samples);
    }
    copy->faint = atc_has_faint_samples(samples, 2 * like.frames);
    *source = copy;
    return ATC_OK;
}

atc_status atc_source_preload(atc_arena *arena, const atc_source *source, atc_cpu cpu,
                              const atc_source **loaded) {
    if (source->kind == ATC_SOURCE_MEMORY) {
        *loaded = source;
        return ATC_OK;
    }
    float *samples = NULL;
    atc_source *copy = allocate_source(arena, source, &samples);
    if (copy == NULL) {
        return ATC_OUT_OF_MEMORY;
    }
    ATC_TRY(atc_read_first_frames(arena->host, source, cpu, source->frames, samples));
    // Decoded Vorbis is never looked at for faint samples when it streams, so not here either.
    copy->faint =
        source->kind == ATC_SOURCE_PCM && atc_has_faint_samples(samples, 2 * source->frames);
    *loaded = copy;
    return ATC_OK;
}
