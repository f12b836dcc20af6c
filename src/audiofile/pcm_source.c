#include "audiofile/pcm_source.h"

#include "base/util.h"

typedef struct pcm_source {
    atc_source source;
    const atc_host *host;
    atc_audiofile_info info;
    int32_t sample_rate;
    const atc_resampler *resampler;
} pcm_source;

typedef struct pcm_reader {
    atc_audiofile *file;
    // When converting: the frames of the file that the last page was made from.
    int64_t window_start, window_end;
    float window[];
} pcm_reader;

static int64_t file_frame(const pcm_source *pcm, int64_t frame) {
    return frame * pcm->info.sample_rate / pcm->sample_rate;
}

static atc_status open_reader(const atc_source *source, void **opened) {
    const pcm_source *pcm = (const pcm_source *)source;
    const int64_t window_frames =
        pcm->resampler == NULL
            ? 0
            : file_frame(pcm, ATC_PCM_PAGE_FRAMES) + 1 + 2 * atc_resampler_reach(pcm->resampler);
    pcm_reader *reader =
        atc_allocate(pcm->host, 1, sizeof *reader + (size_t)window_frames * 2 * sizeof(float));
    if (reader == NULL) {
        return ATC_OUT_OF_MEMORY;
    }
    const atc_status status =
        atc_audiofile_open(pcm->host, source->path, &pcm->info, &reader->file);
    if (status != ATC_OK) {
        atc_release(pcm->host, reader);
        return status;
    }
    *opened = reader;
    return ATC_OK;
}

static void close_reader(const atc_source *source, void *reader) {
    atc_audiofile_close(((pcm_reader *)reader)->file);
    atc_release(((const pcm_source *)source)->host, reader);
}

// Neighbouring pages overlap in the file. Keeping the overlap lets the decoder run straight on.
static atc_status move_window(pcm_reader *reader, int64_t start, int64_t end, bool hurry) {
    int64_t kept = 0;
    if (start >= reader->window_start && start < reader->window_end &&
        (hurry || !atc_audiofile_is_approximate(reader->file))) {
        kept = atc_min64(end, reader->window_end) - start;
        memmove(reader->window, reader->window + 2 * (start - reader->window_start),
                (size_t)kept * 2 * sizeof(float));
    }
    reader->window_start = start;
    reader->window_end = end;
    return atc_audiofile_read(reader->file, start + kept, end - start - kept, hurry,
                              reader->window + 2 * kept);
}

static atc_status read_page(const atc_source *source, void *opened, int32_t page, bool hurry,
                            void *out) {
    const pcm_source *pcm = (const pcm_source *)source;
    pcm_reader *reader = opened;
    const int64_t first = atc_source_page_start(source, page);
    if (pcm->resampler == NULL) {
        return atc_audiofile_read(reader->file, first, ATC_PCM_PAGE_FRAMES, hurry, out);
    }
    const int32_t frames = (int32_t)(atc_source_page_start(source, page + 1) - first);
    const int32_t reach = atc_resampler_reach(pcm->resampler);
    ATC_TRY(move_window(reader, file_frame(pcm, first) - reach + 1,
                        file_frame(pcm, first + frames - 1) + reach + 1, hurry));
    float *samples = out;
    atc_resampler_run(pcm->resampler, reader->window, reader->window_start, samples, first, frames);
    atc_clean_samples(samples, 2 * frames);
    memset(samples + 2 * frames, 0, (size_t)(ATC_PCM_PAGE_FRAMES - frames) * 2 * sizeof *samples);
    return ATC_OK;
}

atc_status atc_pcm_source_create(atc_arena *arena, const char *path, const atc_audiofile_info *info,
                                 int32_t sample_rate, const atc_resampler *resampler,
                                 const atc_source **source) {
    static const atc_source_ops ops = {
        .open_reader = open_reader, .close_reader = close_reader, .read_page = read_page};
    pcm_source *pcm = atc_arena_allocate(arena, 1, sizeof *pcm);
    const char *kept_path = atc_arena_copy_text(arena, path);
    if (pcm == NULL || kept_path == NULL) {
        return ATC_OUT_OF_MEMORY;
    }
    const int64_t frames = (info->frames * sample_rate + info->sample_rate / 2) / info->sample_rate;
    pcm->source = (atc_source){
        .kind = ATC_SOURCE_PCM,
        .ops = &ops,
        .container = pcm,
        .sequential = !info->exact_seeks,
        .path = kept_path,
        .frames = frames,
        .page_count = (int32_t)((frames + ATC_PCM_PAGE_FRAMES - 1) / ATC_PCM_PAGE_FRAMES),
        .file_rate = info->sample_rate,
        .file_channels = info->channels,
    };
    pcm->host = arena->host;
    pcm->info = *info;
    pcm->sample_rate = sample_rate;
    pcm->resampler = resampler;
    *source = &pcm->source;
    return ATC_OK;
}
