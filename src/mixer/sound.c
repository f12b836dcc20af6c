// Creating and closing sounds.
#include "mixer/sound.h"

#include "base/sized.h"
#include "mixer/mixer.h"
#include "mixer/stream.h"
#include "player/player.h"
#include "stream/frame_reader.h"
#include "stream/preload.h"

#define REFUSE(reporter, ...)                                                                    \
    ATC_FAIL(reporter, ATC_INVALID_ARGUMENT, "bad-sound", "start from atc_sound_def_defaults()", \
             __VA_ARGS__)

static atc_status choose_rate(atc_sound *sound, atc_reporter *reporter, int32_t rate) {
    sound->own_rate = rate != 0 ? rate : sound->mixer_rate;
    if (sound->own_rate < ATC_MIN_SAMPLE_RATE || sound->own_rate > ATC_MAX_SAMPLE_RATE) {
        return REFUSE(reporter, "the sound's rate is %d Hz, outside 8 to 192 kHz", (int)rate);
    }
    return ATC_OK;
}

static atc_status copy_samples(atc_sound *sound, atc_reporter *reporter,
                               const atc_samples_def *given) {
    atc_samples_def def = atc_samples_def_defaults();
    ATC_TRY(atc_sized_read(&def, sizeof def, given));
    ATC_TRY(choose_rate(sound, reporter, def.sample_rate));
    if (def.samples == NULL || def.channels < 1 || def.channels > 2 || def.frames < 1 ||
        def.frames > (int64_t)ATC_MAX_SECONDS * sound->own_rate) {
        return REFUSE(reporter, "samples are mono or stereo, and last from one frame to 24 hours");
    }
    sound->own_frames = def.frames;
    atc_music *store = sound->store;
    atc_arena scratch = {.host = &store->host};
    const atc_resampler *resampler = NULL;
    atc_status status = sound->own_rate == sound->mixer_rate
                            ? ATC_OK
                            : atc_resampler_create(&scratch, sound->own_rate, sound->mixer_rate,
                                                   store->cpu, &resampler);
    if (status == ATC_OK) {
        status = atc_source_from_samples(&store->arena, &def, sound->mixer_rate, resampler,
                                         &sound->source);
    }
    atc_arena_free(&scratch);
    return status;
}

static atc_status open_file(atc_sound *sound, atc_reporter *reporter,
                            const atc_source_opener *opener) {
    char why[256] = "";
    const atc_status status =
        opener->open(opener->context, sound->store, reporter, sound->store->path, sound->mixer_rate,
                     &sound->source, why);
    if (status != ATC_OK || sound->source->frames == 0) {
        return ATC_FAIL(reporter, status != ATC_OK ? status : ATC_INVALID_DATA, "broken-sound",
                        "give the path of a mono or stereo audio file", "it cannot be played (%s)",
                        why[0] != '\0'     ? why
                        : status != ATC_OK ? atc_status_text(status)
                                           : "it is empty");
    }
    sound->own_rate = sound->source->file_rate;
    sound->own_frames =
        (sound->source->frames * sound->own_rate + sound->mixer_rate / 2) / sound->mixer_rate;
    return ATC_OK;
}

// With its start in memory, a sound can begin on any frame and loop to its start with no wait.
static atc_status keep_head(atc_sound *sound, int64_t frames, bool preload) {
    atc_music *store = sound->store;
    if (sound->source->kind != ATC_SOURCE_MEMORY &&
        (preload || sound->source->frames <= 2 * frames)) {
        ATC_TRY(atc_source_preload(&store->arena, sound->source, store->cpu, &sound->source));
    }
    if (sound->source->kind == ATC_SOURCE_MEMORY) {
        sound->head = sound->source->samples;
        sound->head_frames = sound->source->frames;
        sound->faint = sound->source->faint;
        return ATC_OK;
    }
    float *head = atc_arena_allocate_raw(&store->arena, (size_t)frames, 2 * sizeof(float));
    ATC_TRY(head == NULL
                ? ATC_OUT_OF_MEMORY
                : atc_read_first_frames(&store->host, sound->source, store->cpu, frames, head));
    sound->head = head;
    sound->head_frames = frames;
    sound->faint = atc_has_faint_samples(head, 2 * frames);
    return ATC_OK;
}

static atc_status fill(atc_sound *sound, const atc_mixer *mixer, const atc_sound_def *def,
                       const atc_source_opener *opener) {
    atc_reporter reporter = {.host = &sound->store->host, .file = def->path};
    if ((def->samples != NULL) + (def->path != NULL) + (def->read != NULL) != 1 ||
        def->frames < 0) {
        return REFUSE(&reporter, "a sound needs just one of samples, path and read");
    }
    if (def->read != NULL) {
        ATC_TRY(choose_rate(sound, &reporter, def->sample_rate));
        sound->own_frames = def->frames;
        sound->callback = *def;
        return atc_converter_init(&sound->state.converter, &sound->store->arena, sound->own_rate,
                                  sound->mixer_rate, sound->store->cpu);
    }
    ATC_TRY(def->path != NULL && opener != NULL ? open_file(sound, &reporter, opener)
                                                : copy_samples(sound, &reporter, def->samples));
    const atc_status status = keep_head(sound, mixer->read_ahead, def->preload);
    return status == ATC_OK ? status
                            : ATC_FAIL(&reporter, status, "broken-sound", "check the file",
                                       "it cannot be read (%s)", atc_status_text(status));
}

atc_status atc_sound_build(atc_mixer *mixer, const atc_sound_def *def,
                           const atc_source_opener *opener, atc_sound **sound) {
    if (sound == NULL) {
        return ATC_INVALID_ARGUMENT;
    }
    *sound = NULL;
    atc_sound_def read = atc_sound_def_defaults();
    ATC_TRY(mixer == NULL ? ATC_INVALID_ARGUMENT : atc_sized_read(&read, sizeof read, def));
    atc_music_options options = atc_music_options_defaults();
    options.host = &mixer->host;
    options.cpu = mixer->options.cpu;
    atc_music *store = NULL;
    ATC_TRY(atc_music_begin(read.path, &options, &store));
    atc_sound *built = atc_arena_allocate(&store->arena, 1, sizeof *built);
    atc_status status = ATC_OUT_OF_MEMORY;
    if (built != NULL) {
        built->store = store;
        built->mixer = mixer;
        built->mixer_rate = mixer->options.sample_rate;
        atomic_init(&built->holders, 1);
        status = fill(built, mixer, &read, opener);
    }
    if (status != ATC_OK) {
        atc_music_close(store);
        return status;
    }
    *sound = built;
    return ATC_OK;
}

static size_t read_player(void *context, float *out, size_t frames) {
    atc_player_render(context, out, frames);
    return frames;
}

static void destroy_player(void *context) {
    atc_player_destroy(context);
}

atc_status atc_sound_from_player(atc_mixer *mixer, atc_player *player, atc_sound **sound) {
    atc_sound_def def = atc_sound_def_defaults();
    def.read = player != NULL ? read_player : NULL;
    def.destroy = destroy_player;
    def.context = player;
    def.sample_rate = player != NULL ? player->options.sample_rate : 0;
    return atc_sound_build(mixer, &def, NULL, sound);
}

void atc_sound_close(atc_sound *sound) {
    if (sound == NULL || atomic_fetch_sub(&sound->holders, 1) > 1) {
        return;
    }
    if (sound->callback.destroy != NULL) {
        sound->callback.destroy(sound->callback.context);
    }
    atc_music_close(sound->store);
}
