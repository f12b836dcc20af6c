#include "audiofile/converted_source.h"

#include "base/util.h"
#include "dsp/mix.h"
#include "stream/frame_reader.h"

enum {
    FRAME_BYTES = 2 * sizeof(float)
};

typedef struct converted_source {
    atc_source source;
    const atc_music *music;
    const atc_source *original;
    int32_t sample_rate;
    const atc_resampler *resampler;
} converted_source;

typedef struct converting_reader {
    atc_frame_reader original;
    // The original's frames that the last page was made from.
    int64_t window_start, window_end;
    float window[];
} converting_reader;

static int64_t original_frame(const converted_source *converted, int64_t frame) {
    return frame * converted->source.file_rate / converted->sample_rate;
}

static void close_reader(const atc_source *source, void *reader) {
    atc_frame_reader_close(&((converting_reader *)reader)->original);
    atc_release(&((const converted_source *)source)->music->host, reader);
}

static atc_status open_reader(const atc_source *source, void **opened) {
    const converted_source *converted = (const converted_source *)source;
    const atc_music *music = converted->music;
    const int64_t window_frames = original_frame(converted, ATC_PCM_PAGE_FRAMES) + 1 +
                                  2 * atc_resampler_reach(converted->resampler);
    converting_reader *reader =
        atc_allocate(&music->host, 1, sizeof *reader + (size_t)window_frames * FRAME_BYTES);
    if (reader == NULL) {
        return ATC_OUT_OF_MEMORY;
    }
    const atc_status status =
        atc_frame_reader_open(&reader->original, &music->host, converted->original, music->cpu);
    if (status != ATC_OK) {
        close_reader(source, reader);
        return status;
    }
    *opened = reader;
    return ATC_OK;
}

// Neighbouring pages overlap in the original. Keeping the overlap lets its decoder run straight on.
static atc_status move_window(converting_reader *reader, int64_t start, int64_t end, bool hurry) {
    int64_t kept = 0;
    if (start >= reader->window_start && start < reader->window_end) {
        kept = atc_min64(end, reader->window_end) - start;
        memmove(reader->window, reader->window + 2 * (start - reader->window_start),
                (size_t)kept * FRAME_BYTES);
    }
    reader->window_start = start;
    reader->window_end = end;
    memset(reader->window + 2 * kept, 0, (size_t)(end - start - kept) * FRAME_BYTES);
    const int64_t from = atc_max64(start + kept, 0);
    const int64_t to = atc_min64(end, reader->original.source->frames);
    return atc_frame_reader_read(&reader->original, from, to, hurry,
                                 reader->window + 2 * (from - start));
}

static atc_status read_page(const atc_source *source, void *opened, int32_t page, bool hurry,
                            void *out) {
    const converted_source *converted = (const converted_source *)source;
    converting_reader *reader = opened;
    const int64_t first = atc_source_page_start(source, page);
    const int32_t frames = (int32_t)(atc_source_page_start(source, page + 1) - first);
    const int32_t reach = atc_resampler_reach(converted->resampler);
    ATC_TRY(move_window(reader, original_frame(converted, first) - reach + 1,
                        original_frame(converted, first + frames - 1) + reach + 1, hurry));
    float *samples = out;
    atc_resampler_run(converted->resampler, reader->window, reader->window_start, samples, first,
                      frames);
    atc_clean_samples(samples, 2 * frames);
    memset(samples + 2 * frames, 0, (size_t)(ATC_PCM_PAGE_FRAMES - frames) * FRAME_BYTES);
    return ATC_OK;
}

atc_status atc_converted_source_create(atc_music *music, const atc_source *original,
                                       int32_t sample_rate, const atc_resampler *resampler,
                                       const atc_source **source) {
    static const atc_source_ops ops = {
        .open_reader = open_reader, .close_reader = close_reader, .read_page = read_page};
    converted_source *converted = atc_arena_allocate(&music->arena, 1, sizeof *converted);
    if (converted == NULL) {
        return ATC_OUT_OF_MEMORY;
    }
    const int64_t frames =
        (original->frames * sample_rate + original->file_rate / 2) / original->file_rate;
    const atc_source paged = {
        .kind = ATC_SOURCE_PCM,
        .ops = &ops,
        .container = converted,
        .sequential = original->sequential || original->kind == ATC_SOURCE_VORBIS,
        .path = original->path,
        .frames = frames,
        .page_count = atc_pcm_page_count(frames),
        .file_rate = original->file_rate,
        .file_channels = original->file_channels,
    };
    *converted = (converted_source){paged, music, original, sample_rate, resampler};
    *source = &converted->source;
    return ATC_OK;
}
