#include "audiofile/opener.h"

#include "audiofile/converted_source.h"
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

static bool is_within_limits(const atc_source *source) {
    return source->file_rate >= ATC_MIN_SAMPLE_RATE && source->file_rate <= ATC_MAX_SAMPLE_RATE &&
           source->frames <= (int64_t)ATC_MAX_SECONDS * source->file_rate;
}

// Vorbis goes to our own decoder at any rate: libsndfile closes up a damaged stretch, which would
// put the rest of the stem ahead of the beat. The probe names any limit that a file passes.
static atc_status open_at_own_rate(atc_music *music, atc_reporter *reporter, const char *path,
                                   const atc_source **source, char why[static 256]) {
    const atc_status status = atc_ogg_source_open(music, reporter, path, 0, source, why);
    if (status == ATC_OK ? is_within_limits(*source) : status != ATC_UNSUPPORTED) {
        return status;
    }
    atc_audiofile_info info;
    ATC_TRY(atc_audiofile_probe(&music->host, path, &info, why));
    warn_of_flaws(reporter, path, &info);
    return atc_pcm_source_create(&music->arena, path, &info, source);
}

static atc_status open_source(void *context, atc_music *music, atc_reporter *reporter,
                              const char *path, int32_t sample_rate, const atc_source **source,
                              char why[static 256]) {
    const atc_source *original = NULL;
    ATC_TRY(open_at_own_rate(music, reporter, path, &original, why));
    if (sample_rate == 0 || sample_rate == original->file_rate) {
        *source = original;
        return ATC_OK;
    }
    const atc_resampler *resampler = NULL;
    ATC_TRY(find_resampler(context, music, original->file_rate, sample_rate, &resampler));
    return atc_converted_source_create(music, original, sample_rate, resampler, source);
}

atc_source_opener atc_audiofile_opener_of(atc_audiofile_opener *opener) {
    return (atc_source_opener){.context = opener, .open = open_source};
}

atc_status atc_music_compile_files(atc_music *music, const atc_music_def *def,
                                   const atc_music_options *options) {
    atc_audiofile_opener files = {0};
    const atc_source_opener opener = atc_audiofile_opener_of(&files);
    return atc_music_compile(music, def, options, &opener);
}
