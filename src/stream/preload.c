#include "stream/preload.h"

#include "base/util.h"
#include "dsp/mix.h"
#include "vorbis/stream.h"

#include <math.h>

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
        .page_count = (int32_t)((like->frames + ATC_PCM_PAGE_FRAMES - 1) / ATC_PCM_PAGE_FRAMES),
        .file_rate = like->file_rate,
        .file_channels = like->file_channels,
        .samples = *samples,
    };
    return source;
}

static float clean(float sample) {
    return isfinite(sample) ? sample : 0;
}

static void copy_as_stereo(const atc_samples_def *def, float *out) {
    for (int64_t i = 0; i < def->frames; i++) {
        const float *frame = def->samples + i * def->channels;
        out[2 * i] = clean(frame[0]);
        out[2 * i + 1] = clean(frame[def->channels - 1]);
    }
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
    for (int64_t i = 0; i < 2 * frames; i++) {
        out[i] = clean(out[i]);
    }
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

typedef struct loader {
    const atc_source *source;
    void *reader;
    bool reading;
    void *page;
    atc_vorbis_stream *stream;
    void *scratch;
} loader;

static atc_status fetch_page(loader *from, int32_t page, const void **data) {
    const atc_source *source = from->source;
    if (source->ops->resident_page != NULL) {
        *data = source->ops->resident_page(source, page);
        return *data == NULL ? ATC_INVALID_DATA : ATC_OK;
    }
    if (!from->reading) {
        ATC_TRY(source->ops->open_reader(source, &from->reader));
        from->reading = true;
    }
    *data = from->page;
    return source->ops->read_page(source, from->reader, page, false, from->page);
}

static atc_status read_pages(loader *from, float *samples) {
    const atc_source *source = from->source;
    for (int32_t page = 0; page < source->page_count; page++) {
        const void *data = NULL;
        ATC_TRY(fetch_page(from, page, &data));
        int64_t frame = atc_source_page_start(source, page);
        const int64_t end = atc_source_page_start(source, page + 1);
        while (frame < end) {
            atc_vorbis_block block = {.samples = data, .frames = (int32_t)(end - frame)};
            if (from->stream != NULL) {
                block = atc_vorbis_stream_read(from->stream, from->scratch, page, data, frame);
            }
            memcpy(samples + 2 * frame, block.samples, (size_t)block.frames * FRAME_BYTES);
            frame += block.frames;
        }
    }
    return ATC_OK;
}

static atc_status prepare_loader(atc_arena *work, atc_cpu cpu, loader *from) {
    from->page = atc_arena_allocate_raw(work, ATC_PAGE_BYTES, 1);
    if (from->source->kind == ATC_SOURCE_VORBIS) {
        void *memory = atc_arena_allocate_raw(work, atc_vorbis_stream_bytes(from->source), 1);
        from->scratch = atc_arena_allocate_raw(work, atc_vorbis_scratch_bytes(from->source), 1);
        if (memory == NULL || from->scratch == NULL) {
            return ATC_OUT_OF_MEMORY;
        }
        from->stream = atc_vorbis_stream_init(memory, from->source, cpu);
    }
    return from->page == NULL ? ATC_OUT_OF_MEMORY : ATC_OK;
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
    atc_arena work = {.host = arena->host};
    loader from = {.source = source};
    atc_status status = prepare_loader(&work, cpu, &from);
    if (status == ATC_OK) {
        status = read_pages(&from, samples);
    }
    if (from.reading) {
        source->ops->close_reader(source, from.reader);
    }
    atc_arena_free(&work);
    if (status == ATC_OK) {
        // Decoded Vorbis is never looked at for faint samples when it streams, so not here either.
        copy->faint =
            source->kind == ATC_SOURCE_PCM && atc_has_faint_samples(samples, 2 * source->frames);
        *loaded = copy;
    }
    return status;
}
