#include "sfz/samples.h"

#include "audiofile/reader.h"
#include "base/maths.h"
#include "base/random.h"

#include <strings.h>

enum {
    CYCLE_FRAMES = 512,
    CYCLE_RATE = 133952, // makes a cycle middle C
    HARMONICS = 40,
    NOISE_FRAMES = 48000,
    PIECE_FRAMES = 2048
};

typedef enum wave {
    SILENCE,
    SINE,
    TRIANGLE,
    SQUARE,
    SAW,
    NOISE
} wave;

static double harmonic_of(wave shape, int32_t n) {
    const double odd = n % 2;
    switch (shape) {
    case SINE:
        return n == 1;
    case TRIANGLE:
        return (n % 4 == 1 ? 8 : -8) * odd / (ATC_PI * ATC_PI * n * n);
    case SQUARE:
        return 4 * odd / (ATC_PI * n);
    case SAW:
        return (4 * odd - 2) / (ATC_PI * n);
    default:
        return 0;
    }
}

static void draw(wave shape, float *out, int32_t frames) {
    uint64_t random = 0;
    for (int32_t i = 0; i < frames; i++) {
        double sum = shape == NOISE ? 2 * atc_random_unit(&random) - 1 : 0;
        for (int32_t n = 1; shape != NOISE && n <= HARMONICS; n++) {
            const double weight = harmonic_of(shape, n);
            sum += weight == 0 ? 0 : weight * atc_sinpi(2.0 * n * i / CYCLE_FRAMES);
        }
        out[i] = (float)sum;
    }
}

static atc_status make_room(const atc_bank *bank, atc_sample_audio *audio, int64_t frames,
                            int64_t max_floats) {
    if (frames * audio->channels > max_floats) {
        return ATC_LIMIT_EXCEEDED;
    }
    audio->frames = (int32_t)frames;
    audio->data = atc_allocate_raw(&bank->host, (size_t)(frames * audio->channels), sizeof(float));
    return audio->data == NULL ? ATC_OUT_OF_MEMORY : ATC_OK;
}

static atc_status generate(atc_bank *bank, const char *name, int64_t max_floats,
                           atc_sample_audio *audio) {
    static const struct {
        const char *name;
        wave shape;
    } waves[] = {{"*silence", SILENCE}, {"*sine", SINE},     {"*triangle", TRIANGLE},
                 {"*tri", TRIANGLE},    {"*square", SQUARE}, {"*saw", SAW},
                 {"*noise", NOISE}};
    for (size_t i = 0; i < ATC_COUNT(waves); i++) {
        if (strcasecmp(name, waves[i].name) == 0) {
            const bool noise = waves[i].shape == NOISE;
            const int32_t frames = noise ? NOISE_FRAMES : CYCLE_FRAMES;
            *audio = (atc_sample_audio){.channels = 1,
                                        .rate = noise ? NOISE_FRAMES : CYCLE_RATE,
                                        .loop_end = frames,
                                        .root_key = 60};
            ATC_TRY(make_room(bank, audio, frames, max_floats));
            draw(waves[i].shape, audio->data, frames);
            return ATC_OK;
        }
    }
    return ATC_NOT_FOUND;
}

static atc_status read_channels(atc_audiofile *file, const atc_sample_audio *audio) {
    float stereo[2 * PIECE_FRAMES];
    for (int32_t done = 0; done < audio->frames; done += PIECE_FRAMES) {
        const int32_t count = atc_min32(PIECE_FRAMES, audio->frames - done);
        ATC_TRY(atc_audiofile_read(file, done, count, false, stereo));
        for (int32_t channel = 0; channel < audio->channels; channel++) {
            float *out = audio->data + (size_t)channel * (size_t)audio->frames + done;
            for (int32_t i = 0; i < count; i++) {
                out[i] = (float)atc_clamp(stereo[2 * i + channel], -1e3, 1e3);
            }
        }
    }
    return ATC_OK;
}

static atc_status read_file(atc_bank *bank, const char *path, int64_t max_floats,
                            atc_sample_audio *audio, atc_sfz_loop_type *type,
                            char why[static 256]) {
    atc_audiofile_info info;
    const atc_status probed = atc_audiofile_probe(&bank->host, path, &info, why);
    ATC_TRY(probed == ATC_LIMIT_EXCEEDED ? ATC_UNSUPPORTED : probed);
    *audio = (atc_sample_audio){.channels = info.channels, .rate = info.sample_rate};
    ATC_TRY(make_room(bank, audio, info.frames, max_floats));
    atc_audiofile *file = NULL;
    ATC_TRY(atc_audiofile_open(&bank->host, path, &info, &file));
    const atc_audiofile_voicing voicing = atc_audiofile_get_voicing(file);
    audio->root_key = voicing.root_key;
    audio->loop_is_guess = voicing.loop_end <= voicing.loop_start;
    audio->loop_start =
        audio->loop_is_guess ? 0 : (int32_t)atc_min64(voicing.loop_start, INT32_MAX);
    audio->loop_end =
        audio->loop_is_guess ? audio->frames : (int32_t)atc_min64(voicing.loop_end, INT32_MAX);
    if (voicing.backward || voicing.alternating) {
        *type = voicing.backward ? ATC_SFZ_LOOP_BACKWARD : ATC_SFZ_LOOP_ALTERNATE;
    }
    const atc_status status = read_channels(file, audio);
    atc_audiofile_close(file);
    return status;
}

static float *append(float *out, const float *data, int32_t from, int32_t to, bool backwards) {
    for (int32_t i = from; i < to; i++) {
        *out++ = data[backwards ? to - 1 - (i - from) : i];
    }
    return out;
}

static void reverse(atc_sample_audio *audio, int32_t end) {
    for (int32_t channel = 0; channel < audio->channels; channel++) {
        float *data = audio->data + (size_t)channel * (size_t)audio->frames;
        for (int32_t i = 0; i < end / 2; i++) {
            const float first = data[i];
            data[i] = data[end - 1 - i];
            data[end - 1 - i] = first;
        }
    }
    const int32_t loop_start = audio->loop_start;
    audio->loop_start = end - audio->loop_end;
    audio->loop_end = end - loop_start;
}

// Cuts the audio at `end`. A loop that turns is followed by its mirror image, and then by itself
// again, which leads into the rest.
static atc_status lay_out(const atc_bank *bank, atc_sample_audio *audio, int32_t end,
                          atc_sfz_loop_type type, int64_t max_floats) {
    const atc_sample_audio plain = *audio;
    const int32_t mirror = type > ATC_SFZ_LOOP_FORWARD ? plain.loop_end - plain.loop_start : 0;
    audio->data = NULL;
    const atc_status status =
        make_room(bank, audio, (int64_t)end + 2 * (int64_t)mirror, max_floats);
    float *out = audio->data;
    for (int32_t channel = 0; status == ATC_OK && channel < plain.channels; channel++) {
        const float *data = plain.data + (size_t)channel * (size_t)plain.frames;
        out = append(out, data, 0, plain.loop_end, false);
        out = append(out, data, plain.loop_end - mirror, plain.loop_end, true);
        out = append(out, data, plain.loop_end - mirror, end, false);
    }
    atc_release(&bank->host, plain.data);
    if (status == ATC_OK) {
        audio->loop_start = type == ATC_SFZ_LOOP_BACKWARD ? plain.loop_end : plain.loop_start;
        audio->loop_end += mirror;
    }
    return status;
}

static atc_status rearrange(const atc_bank *bank, const atc_sfz_recipe *recipe,
                            atc_sfz_loop_type type, int64_t max_floats, atc_sample_audio *audio) {
    const int32_t end =
        recipe->end == ATC_AS_SAMPLE ? audio->frames : atc_min32(recipe->end, audio->frames);
    if (recipe->loop_end != ATC_AS_SAMPLE) {
        audio->loop_end = recipe->loop_end;
        audio->loop_is_guess = false;
    }
    audio->loop_end = atc_min32(audio->loop_end, end);
    audio->loop_start =
        atc_min32(recipe->loop_start == ATC_AS_SAMPLE ? audio->loop_start : recipe->loop_start,
                  audio->loop_end);
    if (recipe->reversed) {
        reverse(audio, end);
    }
    return lay_out(bank, audio, end, type, max_floats);
}

static atc_status load(atc_bank *bank, const atc_sfz_sample *sample, int64_t max_floats,
                       atc_sample_audio *audio, char why[static 256]) {
    const atc_sfz_recipe *recipe = sample->recipe;
    if (recipe->path[0] == '*') {
        return generate(bank, recipe->path, max_floats, audio);
    }
    atc_arena scratch = {.host = &bank->host};
    const char *path = NULL;
    atc_sfz_loop_type type = ATC_SFZ_LOOP_FORWARD;
    atc_status status = atc_sfz_find_file(&scratch, bank->reporter.file, recipe->path, &path);
    if (status == ATC_OK) {
        status = read_file(bank, path, max_floats, audio, &type, why);
    }
    atc_arena_free(&scratch);
    ATC_TRY(status);
    if (sample->last_loop_end > audio->frames) {
        ATC_BANK_WARN(bank, "bad-loop", "correct loop_end, which is the loop's last frame, from 0",
                      "sample \"%s\" has %d frames but loop_end is %d, so the loop ends with it",
                      recipe->path, audio->frames, sample->last_loop_end - 1);
    }
    if (recipe->loop_type != ATC_SFZ_LOOP_AS_FILE || sample->read_as_stored) {
        type = (atc_sfz_loop_type)recipe->loop_type;
    }
    const bool plain = !recipe->reversed && type <= ATC_SFZ_LOOP_FORWARD;
    return plain ? ATC_OK : rearrange(bank, recipe, type, max_floats, audio);
}

atc_status atc_sfz_load_sample(atc_bank *bank, int32_t index, int64_t max_floats,
                               atc_sample_audio *audio) {
    const atc_sfz_sample *sample = (const atc_sfz_sample *)bank->context + index;
    char why[256] = "";
    const atc_status status = load(bank, sample, max_floats, audio, why);
    if (status == ATC_OK) {
        return ATC_OK;
    }
    atc_release(&bank->host, audio->data);
    *audio = (atc_sample_audio){0};
    if (status == ATC_NOT_FOUND) {
        ATC_BANK_WARN(bank, "missing-sample", "check its path, and any default_path",
                      "there is no sample \"%s\", so its regions are silent", sample->recipe->path);
    } else if (status == ATC_INVALID_DATA || status == ATC_UNSUPPORTED) {
        ATC_BANK_WARN(bank, "bad-sample", "replace the sample", "sample \"%s\" stays silent: %s",
                      sample->recipe->path, why[0] != '\0' ? why : atc_status_text(status));
    } else {
        return status;
    }
    return ATC_OK;
}
