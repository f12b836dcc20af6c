// The music's audio: each distinct file or buffer opened once, and preloaded on request.
#include "plan/compiler.h"

#include "dsp/resampler.h"
#include "stream/preload.h"

#include <stdio.h>

// Scopes in the table of audio. Its indexes are a source's plus one, and 0 for silence.
enum {
    BY_PATH,
    BY_ADDRESS
};

static void warn_of_file(atc_compiler *compiler, atc_audio audio, atc_status status,
                         const char *why) {
    const char *part = audio.tail ? "a tail of " : "";
    compiler->music->missing_files++;
    if (status == ATC_NOT_FOUND) {
        ATC_WARN(compiler, audio.place, "missing-stem", "put the file there or correct the path",
                 "\"%s\" is missing, so %slayer \"%s\" of section \"%s\" is silent", audio.path,
                 part, audio.layer, audio.section);
    } else {
        ATC_WARN(compiler, audio.place, "broken-stem",
                 "export it again as mono or stereo WAV, FLAC or Ogg Vorbis",
                 "\"%s\" cannot be played (%s), so %slayer \"%s\" of section \"%s\" is silent",
                 audio.path, why[0] == '\0' ? atc_status_text(status) : why, part, audio.layer,
                 audio.section);
    }
}

// Leaves `*source` null for a file that does not open.
static atc_status open_file(atc_compiler *compiler, atc_audio audio, const atc_source **source) {
    atc_plan *plan = compiler->plan;
    const atc_source_opener *opener = compiler->opener;
    const atc_source *opened = NULL;
    char why[256];
    why[0] = '\0';
    atc_status status = ATC_UNSUPPORTED;
    if (opener != NULL && opener->open != NULL) {
        status =
            opener->open(opener->context, compiler->music, atc_at(&compiler->reporter, audio.place),
                         audio.path, plan->sample_rate, &opened, why);
    }
    if (status == ATC_OUT_OF_MEMORY) {
        return status;
    }
    if (status != ATC_OK) {
        warn_of_file(compiler, audio, status, why);
        return ATC_OK;
    }
    const int32_t rate = plan->sample_rate != 0 ? plan->sample_rate : opened->file_rate;
    if (rate < ATC_MIN_SAMPLE_RATE || rate > ATC_MAX_SAMPLE_RATE) {
        warn_of_file(compiler, audio, ATC_UNSUPPORTED, "its rate is not from 8 to 192 kHz");
    } else if (opened->frames > (int64_t)ATC_MAX_SECONDS * rate) {
        warn_of_file(compiler, audio, ATC_UNSUPPORTED, "it lasts more than 24 hours");
    } else {
        compiler->music->file_count++;
        plan->sample_rate = opened->frames > 0 ? rate : plan->sample_rate;
        *source = opened;
    }
    return ATC_OK;
}

static atc_status check_samples(atc_compiler *compiler, const atc_place *place,
                                const atc_samples_def *def) {
    ATC_TRY(atc_check_number(compiler, place, "channels", def->channels, &atc_range_channels));
    ATC_TRY(atc_check_optional(compiler, place, "sampleRate", def->sample_rate, 0,
                               &atc_range_sample_rate));
    const int32_t known = def->sample_rate != 0 ? def->sample_rate : compiler->plan->sample_rate;
    atc_range frames = atc_range_frame;
    frames.max = (double)ATC_MAX_SECONDS * atc_max32(known, ATC_MIN_SAMPLE_RATE);
    ATC_TRY(atc_check_number(compiler, place, "frames", (double)def->frames, &frames));
    return atc_check_list(compiler, (atc_list){place, "buffers", def->samples, def->frames > 0, 1});
}

// Stems mostly share a rate, so the last resampler is kept.
static atc_status prepare_resampler(atc_compiler *compiler, int32_t rate) {
    if (compiler->resampler_rate != rate) {
        atc_arena_free(&compiler->resampler_arena);
        ATC_TRY(atc_resampler_create(&compiler->resampler_arena, rate, compiler->plan->sample_rate,
                                     compiler->music->cpu, &compiler->resampler));
        compiler->resampler_rate = rate;
    }
    return ATC_OK;
}

static atc_status copy_samples(atc_compiler *compiler, const atc_samples_def *def,
                               const atc_source **source) {
    atc_plan *plan = compiler->plan;
    if (def->frames == 0) {
        return ATC_OK;
    }
    if (plan->sample_rate == 0) {
        plan->sample_rate = def->sample_rate;
    }
    const bool convert = def->sample_rate != 0 && def->sample_rate != plan->sample_rate;
    if (convert) {
        ATC_TRY(prepare_resampler(compiler, def->sample_rate));
    }
    return atc_source_from_samples(&compiler->music->arena, def, plan->sample_rate,
                                   convert ? compiler->resampler : NULL, source);
}

static atc_status add_source(atc_compiler *compiler, int32_t scope, const char *key,
                             const atc_source *source, int32_t *index) {
    atc_music *music = compiler->music;
    *index = -1;
    if (source != NULL && source->frames > 0) {
        const atc_source **sources =
            atc_grow(&music->host, compiler->sources, &compiler->source_capacity,
                     (size_t)music->source_count + 1, sizeof(const atc_source *));
        if (sources == NULL) {
            return ATC_OUT_OF_MEMORY;
        }
        compiler->sources = sources;
        *index = music->source_count++;
        sources[*index] = source;
    }
    return atc_names_add(&compiler->audio, &compiler->scratch, scope, key, *index + 1);
}

static atc_status find_samples(atc_compiler *compiler, atc_audio audio, int32_t *index) {
    const atc_samples_def *def = NULL;
    ATC_READ_LIST(compiler, atc_samples_def, def, audio.place, "samples", audio.samples, 1, 1);
    ATC_TRY(check_samples(compiler, audio.place, def));
    char key[80];
    (void)snprintf(key, sizeof key, "%p %lld %d %d", (const void *)def->samples,
                   (long long)def->frames, (int)def->channels, (int)def->sample_rate);
    *index = atc_names_find(&compiler->audio, BY_ADDRESS, key) - 1;
    if (*index >= -1) {
        return ATC_OK;
    }
    const char *kept = atc_arena_copy_text(&compiler->scratch, key);
    if (kept == NULL) {
        return ATC_OUT_OF_MEMORY;
    }
    const atc_source *source = NULL;
    ATC_TRY(copy_samples(compiler, def, &source));
    return add_source(compiler, BY_ADDRESS, kept, source, index);
}

atc_status atc_find_source(atc_compiler *compiler, atc_audio audio, int32_t *source) {
    *source = -1;
    if (audio.path == NULL) {
        return audio.samples == NULL ? ATC_OK : find_samples(compiler, audio, source);
    }
    if (audio.samples != NULL) {
        return ATC_REFUSE(compiler, audio.place, "invalid-value", "give one of the two",
                          "the audio has both a path and samples");
    }
    *source = atc_names_find(&compiler->audio, BY_PATH, audio.path) - 1;
    if (*source >= -1) {
        return ATC_OK;
    }
    const atc_source *opened = NULL;
    ATC_TRY(open_file(compiler, audio, &opened));
    return add_source(compiler, BY_PATH, audio.path, opened, source);
}

static void want(bool *wanted, int32_t source) {
    if (source >= 0) {
        wanted[source] = true;
    }
}

static void want_section(bool *wanted, const atc_plan_section *section) {
    for (int32_t i = 0; i < section->stem_count; i++) {
        for (int32_t j = 0; j < section->stems[i].choice.count; j++) {
            want(wanted, section->stems[i].takes[j].body);
            want(wanted, section->stems[i].takes[j].tail);
        }
        for (int32_t j = 0; j < section->marker_count; j++) {
            want(wanted, section->markers[j].tail_point ? section->markers[j].tails[i] : -1);
        }
    }
}

static atc_status want_named_sections(atc_compiler *compiler, const atc_music_options *options,
                                      bool *wanted) {
    const atc_place *list = ATC_FIELD(NULL, "preload_sections");
    ATC_TRY(atc_check_list(compiler, (atc_list){list, "sections", options->preload_sections,
                                                options->preload_section_count, ATC_MAX_SECTIONS}));
    for (int32_t i = 0; i < options->preload_section_count; i++) {
        const atc_reference name = {ATC_ITEM(list, NULL, i), options->preload_sections[i],
                                    "it is not preloaded", 0};
        int32_t index = -1;
        ATC_TRY(atc_resolve(compiler, ATC_NOUN_SECTION, name, &index));
        if (index >= 0) {
            want_section(wanted, &compiler->plan->sections[index]);
        }
    }
    return ATC_OK;
}

static atc_status preload(atc_compiler *compiler, const atc_source **source) {
    atc_music *music = compiler->music;
    const atc_status status = atc_source_preload(&music->arena, *source, music->cpu, source);
    if (status != ATC_OK && status != ATC_OUT_OF_MEMORY) {
        ATC_WARN(compiler, NULL, "broken-stem", "check the file, or export it again",
                 "\"%s\" cannot be read to its end (%s), so it streams, with gaps where it fails",
                 (*source)->path, atc_status_text(status));
        return ATC_OK;
    }
    return status;
}

atc_status atc_finish_sources(atc_compiler *compiler, const atc_music_options *options) {
    atc_music *music = compiler->music;
    bool *wanted = NULL;
    ATC_NEW(&compiler->scratch, wanted, music->source_count);
    ATC_TRY(want_named_sections(compiler, options, wanted));
    const atc_source **sources =
        atc_arena_allocate(&music->arena, (size_t)music->source_count, sizeof(const atc_source *));
    if (sources == NULL) {
        return ATC_OUT_OF_MEMORY;
    }
    for (int32_t i = 0; i < music->source_count; i++) {
        sources[i] = compiler->sources[i];
        if (options->preload || wanted[i]) {
            ATC_TRY(preload(compiler, &sources[i]));
        }
        if (sources[i]->kind == ATC_SOURCE_MEMORY) {
            music->preloaded_bytes += (uint64_t)sources[i]->frames * 2 * sizeof(float);
        }
    }
    music->sources = sources;
    return ATC_OK;
}
