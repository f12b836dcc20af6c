#include "audiofile/opener.h"

#include "audiofile/pcm_source.h"
#include "vorbis/ogg_source.h"

typedef struct atc_shared_resampler {
    struct atc_shared_resampler *next;
    int32_t in_rate, out_rate;
    const atc_resampler *resampler;
} atc_shared_resampler;

static atc_status find_resampler(atc_audiofile_opener *opener, atc_music *music, int32_t in_rate,
                                 int32_t out_rate, const atc_resampler **resampler) {
    atc_shared_resampler *shared = opener->resamplers;
    while (shared != NULL && (shared->in_rate != in_rate || shared->out_rate != out_rate)) {
        shared = shared->next;
    }
    if (shared == NULL) {
        shared = atc_arena_allocate(&music->arena, 1, sizeof *shared);
        if (shared == NULL) {
            return ATC_OUT_OF_MEMORY;
        }
        *shared = (atc_shared_resampler){opener->resamplers, in_rate, out_rate, NULL};
        ATC_TRY(
            atc_resampler_create(&music->arena, in_rate, out_rate, music->cpu, &shared->resampler));
        opener->resamplers = shared;
    }
    *resampler = shared->resampler;
    return ATC_OK;
}

static void warn_of_flaws(atc_reporter *reporter, const char *path,
                          const atc_audiofile_info *info) {
    if (info->truncated) {
        atc_report_warning(reporter, "truncated-audio", "export or copy it again",
                           "\"%s\" is cut short, and plays only its first %.3f seconds", path,
                           (double)info->frames / info->sample_rate);
    }
    if (info->unknown_padding) {
        atc_report_warning(reporter, "unknown-padding",
                           "export it as WAV, FLAC or Ogg, or as a gapless MP3",
                           "\"%s\" does not say how much padding its MP3 encoder added, so it will "
                           "sound late by an unknown amount",
                           path);
    }
}

static atc_status open_source(void *context, atc_music *music, atc_reporter *reporter,
                              const char *path, int32_t sample_rate, const atc_source **source,
                              char why[static 256]) {
    const atc_status own = atc_ogg_source_open(music, reporter, path, sample_rate, source, why);
    if (own != ATC_UNSUPPORTED) {
        return own;
    }
    atc_audiofile_info info;
    ATC_TRY(atc_audiofile_probe(&music->host, path, &info, why));
    warn_of_flaws(reporter, path, &info);
    const int32_t rate = sample_rate == 0 ? info.sample_rate : sample_rate;
    const atc_resampler *resampler = NULL;
    if (rate != info.sample_rate) {
        ATC_TRY(find_resampler(context, music, info.sample_rate, rate, &resampler));
    }
    return atc_pcm_source_create(&music->arena, path, &info, rate, resampler, source);
}

atc_source_opener atc_audiofile_opener_begin(atc_audiofile_opener *opener) {
    return (atc_source_opener){.context = opener, .open = open_source};
}

void atc_audiofile_opener_end(atc_audiofile_opener *opener) {
    *opener = (atc_audiofile_opener){0};
}
