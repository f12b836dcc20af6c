#include "audiofile/pcm_source.h"

typedef struct pcm_source {
    atc_source source;
    const atc_host *host;
    atc_audiofile_info info;
} pcm_source;

static atc_status open_reader(const atc_source *source, void **reader) {
    const pcm_source *pcm = (const pcm_source *)source;
    atc_audiofile *file = NULL;
    const atc_status status = atc_audiofile_open(pcm->host, source->path, &pcm->info, &file);
    *reader = file;
    return status;
}

static void close_reader(const atc_source *source, void *reader) {
    (void)source;
    atc_audiofile_close(reader);
}

static atc_status read_page(const atc_source *source, void *reader, int32_t page, bool hurry,
                            void *out) {
    return atc_audiofile_read(reader, atc_source_page_start(source, page), ATC_PCM_PAGE_FRAMES,
                              hurry, out);
}

atc_status atc_pcm_source_create(atc_arena *arena, const char *path, const atc_audiofile_info *info,
                                 const atc_source **source) {
    static const atc_source_ops ops = {
        .open_reader = open_reader, .close_reader = close_reader, .read_page = read_page};
    pcm_source *pcm = atc_arena_allocate(arena, 1, sizeof *pcm);
    const char *kept_path = atc_arena_copy_text(arena, path);
    if (pcm == NULL || kept_path == NULL) {
        return ATC_OUT_OF_MEMORY;
    }
    pcm->source = (atc_source){
        .kind = ATC_SOURCE_PCM,
        .ops = &ops,
        .container = pcm,
        .sequential = !info->exact_seeks,
        .path = kept_path,
        .frames = info->frames,
        .page_count = atc_pcm_page_count(info->frames),
        .file_rate = info->sample_rate,
        .file_channels = info->channels,
    };
    pcm->host = arena->host;
    pcm->info = *info;
    *source = &pcm->source;
    return ATC_OK;
}
