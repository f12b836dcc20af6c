#include "stage.h"

#include "base/file.h"
#include "base/host.h"
#include "plan/music.h"

#include <math.h>

enum {
    BLOCK = 700,
    MOST_BYTES = 32 << 20 // at once; an input may ask for hours of samples
};

typedef struct file {
    const char *name;
    const void *bytes;
    size_t size;
} file;

static file files[] = {{.name = "input"},
                       {.name = "f32.wav"},
                       {.name = "s16.wav"},
                       {.name = "s24.wav"},
                       {.name = "tone.ogg"}};
static int32_t errors;

static void *allocate(void *context, size_t bytes) {
    (void)context;
    return bytes > MOST_BYTES ? NULL : malloc(bytes);
}

static void release(void *context, void *memory) {
    (void)context;
    free(memory);
}

static void load_stem(file *stem) {
    char path[4096];
    char *bytes = NULL;
    atc_host system;
    (void)snprintf(path, sizeof path, FUZZ_MUSIC_FOLDER "%s", stem->name);
    FUZZ_CHECK(atc_host_resolve(NULL, &system) == ATC_OK &&
               atc_file_load(&system, path, MOST_BYTES, &bytes, &stem->size) == ATC_OK);
    stem->bytes = bytes;
}

static atc_status open_file(void *context, const char *path, void **opened, uint64_t *bytes) {
    (void)context;
    for (size_t i = 0; i < ATC_COUNT(files); i++) {
        if (strcmp(path, files[i].name) == 0) {
            if (i > 0 && files[i].bytes == NULL) {
                load_stem(&files[i]);
            }
            *opened = &files[i];
            *bytes = files[i].size;
            return ATC_OK;
        }
    }
    return ATC_NOT_FOUND;
}

static atc_status read_file(void *context, void *opened, uint64_t offset, void *out, size_t bytes) {
    (void)context;
    const file *from = opened;
    FUZZ_CHECK(offset <= from->size && bytes <= from->size - offset);
    if (bytes > 0) {
        memcpy(out, (const char *)from->bytes + offset, bytes);
    }
    return ATC_OK;
}

static void close_file(void *context, void *opened) {
    (void)context;
    (void)opened;
}

static void count_errors(void *context, const atc_diagnostic *diagnostic) {
    (void)context;
    FUZZ_CHECK(diagnostic->id[0] != '\0' && diagnostic->message[0] != '\0');
    errors += diagnostic->severity == ATC_SEVERITY_ERROR;
}

static const atc_host host = {sizeof host, NULL,      allocate,   release, NULL,
                              open_file,   read_file, close_file, NULL,    count_errors};

const atc_host *fuzz_host(const uint8_t *data, size_t size) {
    files[0] = (file){"input", data, size};
    errors = 0;
    return &host;
}

int32_t fuzz_errors(void) {
    return errors;
}

atc_music *fuzz_music(void) {
    static atc_music *music;
    if (music == NULL) {
        atc_host quiet = atc_host_defaults();
        quiet.report = count_errors;
        const atc_music_options options = {sizeof options, &quiet, .preload = true};
        FUZZ_CHECK(atc_music_open(FUZZ_MUSIC_FOLDER "music.mpack", &options, &music) == ATC_OK);
    }
    return music;
}

atc_player *fuzz_player(atc_music *music, int32_t sample_rate) {
    atc_player_options options = atc_player_options_defaults();
    options.streaming = ATC_STREAMING_OFFLINE;
    options.sample_rate = sample_rate;
    options.max_voices = 8;
    atc_player *player = NULL;
    (void)atc_player_create(music, &options, &player);
    return player;
}

void fuzz_render(atc_player *player, int32_t frames) {
    for (; frames > 0; frames -= BLOCK) {
        float out[2 * BLOCK];
        const int32_t count = atc_min32(frames, BLOCK);
        atc_player_render(player, out, (size_t)count);
        for (atc_event event; atc_player_poll(player, &event);) {
        }
        for (int32_t i = 0; i < 2 * count; i++) {
            FUZZ_CHECK(isfinite(out[i]));
        }
    }
    atc_position position;
    FUZZ_CHECK(atc_player_get_position(player, &position) == ATC_OK);
}

void fuzz_command(atc_player *player, int32_t step) {
    const atc_plan *plan = &atc_player_music(player)->plan;
    const atc_plan_section *section = &plan->sections[step % plan->section_count];
    atc_timing timing = atc_timing_defaults();
    timing.quantum = ATC_QUANTUM_IMMEDIATE;
    timing.entry = step % 2 == 0 ? ATC_ENTRY_SYNC : ATC_ENTRY_DEFAULT;
    if (section->kind == ATC_KIND_STINGER) {
        (void)atc_player_stinger(player, section->id, &timing);
    } else if (step % 3 != 0) {
        (void)atc_player_goto(player, section->id, &timing);
    } else if (plan->parameter_count > 0) {
        (void)atc_player_set_index(player, step / 3 % plan->parameter_count, (float)(step % 4));
    }
}
