// Every way to load music or a sound, with each allocation and each read failing in turn.
#include "audiofile/stems.h"
#include "pack/packing.h"
#include "support/faults.h"

#include "attacca/attacca.h"
#include "attacca/controller.h"
#include "attacca/watch.h"
#include "formats/script.h"

#include <stdio.h>
#include <stdlib.h>

enum {
    FRAMES = 6000
};

static const struct {
    const char *name;
    int format;
} formats[] = {{"stem.wav", FORMAT_WAV},    {"stem.aiff", FORMAT_AIFF}, {"stem.flac", FORMAT_FLAC},
               {"stem.ogg", FORMAT_VORBIS}, {"stem.opus", FORMAT_OPUS}, {"stem.mp3", FORMAT_MP3}};

static bool preload;
static int32_t rate;

static atc_music_options options_of(const atc_host *host) {
    atc_music_options options = atc_music_options_defaults();
    options.host = host;
    options.preload = preload;
    return options;
}

static atc_status close_music(atc_status status, atc_music *music) {
    assert_int_equal(status == ATC_OK, music != NULL);
    atc_music_close(music);
    return status;
}

static atc_status open_music(const atc_host *host, const char *path) {
    const atc_music_options options = options_of(host);
    atc_music *music = NULL;
    const atc_status status = atc_music_open(path, &options, &music);
    return close_music(status, music);
}

static const char *write_stem(size_t index) {
    float *sine = make_sine(FRAMES, 48000, 440, 0.5);
    const char *path =
        write_audio_as(formats[index].name, sine, FRAMES, 48000, 2, formats[index].format);
    free(sine);
    return path;
}

static const char *write_manifest(size_t index) {
    char text[256];
    (void)write_stem(index);
    (void)snprintf(
        text, sizeof text,
        "{\"tempo\": 120, \"sampleRate\": %d, \"sections\": [{\"id\": \"a\", \"bars\": 1,"
        "\"stems\": {\"x\": \"%s\"}}]}",
        (int)rate, formats[index].name);
    return write_text("one.mmusic", text);
}

TEST(a_manifest_with_each_audio_format_streamed_preloaded_and_converted) {
    for (size_t i = 0; i < 4 * ATC_COUNT(formats); i++) {
        preload = i % 2 == 1;
        rate = i % 4 < 2 ? 48000 : 32000;
        fail_each(open_music, write_manifest(i / 4), .warning = "broken-stem");
    }
}

static atc_status open_whole(const atc_host *host, const char *path) {
    const atc_music_options options = options_of(host);
    atc_music *music = NULL;
    atc_music_info info;
    ATC_TRY(atc_music_open(path, &options, &music));
    assert_ok(atc_music_get_info(music, &info));
    atc_music_close(music);
    assert_true(info.section_count == 5 && info.rule_count == 3 && info.parameter_count == 2);
    assert_true(info.file_count == 4 || info.warning_count > 0);
    return ATC_OK;
}

TEST(a_manifest_and_a_pack_with_every_field) {
    for (int32_t i = 0; i < 2; i++) {
        preload = i == 1;
        fail_each(open_whole, FORMAT1("music.mmusic"), .checks_result = true, .heap = true);
        fail_each(open_whole, FORMAT1("music.mpack"), .checks_result = true, .heap = true);
    }
}

static atc_status create_music(const atc_host *host, const char *path) {
    static const float samples[2 * 100] = {0.5F};
    atc_samples_def audio = atc_samples_def_defaults();
    audio.samples = samples;
    audio.frames = 100;
    audio.sample_rate = 32000;
    atc_stem_def stems[] = {atc_stem_def_defaults(), atc_stem_def_defaults()};
    stems[0].layer = "file";
    stems[0].path = path;
    stems[1].layer = "memory";
    stems[1].samples = &audio;
    atc_section_def section = atc_section_def_defaults();
    section.id = "a";
    section.bars = 1;
    section.stems = stems;
    section.stem_count = 2;
    atc_music_def def = atc_music_def_defaults();
    def.tempo = 120;
    def.sections = &section;
    def.section_count = 1;

    const atc_music_options options = options_of(host);
    atc_music *music = NULL;
    const atc_status status = atc_music_create(&def, &options, &music);
    return close_music(status, music);
}

TEST(definition_structs) {
    preload = false;
    fail_each(create_music, write_stem(3), .warning = "broken-stem", .heap = true);
}

static atc_status watch(const atc_host *host, const char *path) {
    const atc_music_options options = options_of(host);
    atc_watcher *watcher = NULL;
    atc_music *music = NULL;
    const atc_status status = atc_watcher_open(path, &options, &watcher, &music);
    assert_int_equal(status == ATC_OK, watcher != NULL);
    atc_watcher_close(watcher);
    return close_music(status, music);
}

TEST(a_watcher) {
    fail_each(watch, FORMAT1("music.mmusic"), .warning = "broken-stem");
}

static void play_on(atc_player *player) {
    for (int32_t i = 0; i < 8; i++) {
        float out[2 * 512];
        atc_event event;
        atc_player_render(player, out, 512);
        while (atc_player_poll(player, &event)) {
        }
    }
}

static atc_status restore_and_reload(atc_player *player, const atc_host *host, const char *path) {
    uint8_t saved[4096];
    size_t size = 0;
    assert_ok(atc_player_play(player, NULL));
    play_on(player);
    assert_ok(atc_player_save(player, saved, sizeof saved, &size));
    ATC_TRY(atc_player_restore(player, saved, size));
    play_on(player);

    const atc_music_options options = options_of(host);
    atc_music *edited = NULL;
    ATC_TRY(atc_music_open(path, &options, &edited));
    const atc_status status = atc_player_reload(player, edited);
    atc_music_close(edited);
    play_on(player);
    return status;
}

static atc_status use_player(const atc_host *host, const char *path) {
    const atc_music_options options = options_of(host);
    atc_player_options settings = atc_player_options_defaults();
    settings.streaming = ATC_STREAMING_OFFLINE;
    settings.sample_rate = 11025;
    settings.record_capacity = 16;
    atc_music *music = NULL;
    atc_player *player = NULL;
    ATC_TRY(atc_music_open(path, &options, &music));
    atc_status status = atc_player_create(music, &settings, &player);
    atc_music_close(music);
    ATC_TRY(status);
    status = restore_and_reload(player, host, path);

    // Whatever failed, the music goes on.
    atc_position position;
    play_on(player);
    assert_ok(atc_player_get_position(player, &position));
    assert_int_equal(position.state, ATC_STATE_PLAYING);
    atc_player_destroy(player);
    return status;
}

TEST(a_player_that_streams_restores_and_reloads) {
    fail_each(use_player, FORMAT1("music.mpack"), .warning = "broken-stem", .streams = true,
              .silent = true);
    fail_each(use_player, FORMAT1("music.mmusic"), .warning = "broken-stem", .streams = true,
              .silent = true);
}

static atc_music *scripted;

static atc_status open_script(const atc_host *host, const char *path) {
    atc_script script;
    const atc_status status = atc_script_open(path, scripted, 0, host, &script);
    assert_int_equal(script.count, status == ATC_OK ? 100 : 0);
    atc_script_free(&script);
    return status;
}

TEST(a_script) {
    char text[2048];
    for (size_t i = 0, size = 0; i < 100; i++) {
        size += (size_t)snprintf(text + size, sizeof text - size, "%zu goto b bar\n", 100 - i);
    }
    assert_ok(atc_music_open(FORMAT1("music.mpack"), NULL, &scripted));
    fail_each(open_script, write_text("a.script", text), .heap = true, .checks_result = true);
    atc_music_close(scripted);
}

static atc_status play_track(atc_mixer *mixer, atc_sound *sound) {
    const atc_beat_grid grid = {sizeof grid, rate, 120, 4, 4, 0};
    atc_controller *controller = NULL;
    ATC_TRY(atc_controller_create(mixer, &grid, 1, &controller));
    const atc_track_layer layer = {sizeof layer, .sound = sound};
    const atc_track track = {sizeof track, &layer, .layer_count = 1};
    atc_status status = atc_controller_transition(controller, &track, 1, NULL, NULL);
    status = status == ATC_OK ? atc_controller_cue(controller, sound, 0, NULL, NULL) : status;
    atc_controller_destroy(controller);
    return status;
}

static atc_status use_sound(const atc_host *host, const char *path) {
    atc_mixer_options options = atc_mixer_options_defaults();
    options.host = host;
    options.sample_rate = rate;
    options.streaming = ATC_STREAMING_PUMPED;
    options.limiter = true;
    atc_mixer *mixer = NULL;
    ATC_TRY(atc_mixer_create(&options, &mixer));
    const atc_sound_def def = {sizeof def, .path = path, .preload = preload};
    atc_sound *sound = NULL;
    atc_status status = atc_sound_create(mixer, &def, &sound);
    assert_int_equal(status == ATC_OK, sound != NULL);
    status = status == ATC_OK ? play_track(mixer, sound) : status;
    atc_sound_close(sound);
    atc_mixer_destroy(mixer);
    return status;
}

TEST(a_sound_of_each_audio_format_on_a_controller) {
    for (size_t i = 0; i < 4 * ATC_COUNT(formats); i++) {
        preload = i % 2 == 1;
        rate = i % 4 < 2 ? 48000 : 32000;
        fail_each(use_sound, write_stem(i / 4), .silent = true);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_manifest_with_each_audio_format_streamed_preloaded_and_converted),
        cmocka_unit_test(a_manifest_and_a_pack_with_every_field),
        cmocka_unit_test(definition_structs),
        cmocka_unit_test(a_watcher),
        cmocka_unit_test(a_player_that_streams_restores_and_reloads),
        cmocka_unit_test(a_script),
        cmocka_unit_test(a_sound_of_each_audio_format_on_a_controller),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
