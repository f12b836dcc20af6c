// The stored samples still open without a word, and mean what they meant.
#include "attacca/player.h"
#include "support/audio.h"
#include "support/program.h"

#include <stdio.h>
#include <stdlib.h>

#define STORED(name) (ATC_SOURCE_DIR "/tests/stored/" name)

static program_run quietly(program_run run) {
    assert_string_equal(assert_exit(run, 0).err, "");
    return run;
}

static program_run render_pinned(const char *path) {
    return quietly(run_attacca("render", path, "--script", STORED("pinned.script"), "--rate",
                               "48000", "--frames", "384000", "-o", "-"));
}

TEST(the_manifest_and_the_pack_give_the_pinned_hash) {
    char *pinned = read_bytes(STORED("pinned.hash"), NULL);
    const char *const paths[] = {STORED("music.mmusic"), STORED("music.mpack")};
    for (size_t path = 0; path < 2; path++) {
        const program_run run = render_pinned(paths[path]);
        const uint32_t *samples = (const void *)run.out;
        uint64_t hash = 0xCBF29CE484222325U;
        for (size_t i = 0; i < run.out_size / sizeof *samples; i++) {
            hash = (hash ^ samples[i]) * 0x100000001B3U;
        }
        assert_int_equal(hash, strtoull(pinned, NULL, 16));
    }
    free(pinned);
}

// Another version of the library may resume by section and beat, so the samples are not compared.
TEST(the_saved_state_resumes_where_it_was) {
    atc_music *music = NULL;
    atc_player *player = NULL;
    atc_player_options options = atc_player_options_defaults();
    options.sample_rate = 48000;
    options.streaming = ATC_STREAMING_OFFLINE;
    assert_ok(atc_music_open(STORED("music.mmusic"), NULL, &music));
    assert_ok(atc_player_create(music, &options, &player));
    size_t size = 0;
    char *saved = read_bytes(STORED("music.state"), &size);
    assert_ok(atc_player_restore(player, saved, size));
    float out[2 * 1000];
    atc_player_render(player, out, 1000);

    atc_position position;
    float intensity = 0;
    assert_ok(atc_player_get_position(player, &position));
    assert_ok(atc_player_get(player, "intensity", NULL, &intensity));
    assert_string_equal(position.name, "storm");
    assert_near(position.seconds, (101000 - 76800) / 48000.0, 0.002);
    assert_true(intensity == 1 && audio_rms(out, 1000) > 0.05);
    free(saved);
    atc_player_destroy(player);
    atc_music_close(music);
}

TEST(the_song_bakes_and_follows_its_rules) {
    const char *baked = temp_path("song.mmusic");
    const char *script = write_text("song.script", "0.5 set danger 1\n");
    assert_contains(quietly(run_attacca("bake", STORED("song.msong"), "-o", baked, "--json")).out,
                    "\"rendered\"");
    const char *const paths[] = {STORED("song.msong"), baked};
    for (size_t i = 0; i < 2; i++) {
        const char *out = temp_path("song.wav");
        const program_run run = quietly(run_attacca("render", paths[i], "--script", script,
                                                    "--seconds", "2", "-o", out, "--events", "-"));
        assert_contains(run.out, "{\"frame\": 22050, \"type\": \"section\", \"name\": \"fight\"}");
        int64_t frames = 0;
        float *heard = read_audio(out, &frames, NULL);
        assert_int_equal(frames, 44100);
        assert_near(audio_rms(heard, frames), 0.026, 0.001); // its level when it was stored
        free(heard);
    }
}

TEST(the_arrangement_and_its_pack_sound_alike) {
    const program_run loose =
        quietly(run_attacca("render", STORED("arrangement.opm.json"), "--seconds", "1", "-o", "-"));
    const program_run packed =
        quietly(run_attacca("render", STORED("arrangement.mpack"), "--seconds", "1", "-o", "-"));
    assert_int_equal(loose.out_size, sizeof(float[2 * 44100]));
    assert_memory_equal(loose.out, packed.out, loose.out_size);
    assert_true(audio_rms((const void *)loose.out, 44100) > 0.01);
}

// Without its record, the manifest would count as written by hand, and would keep the old file.
TEST(the_record_of_an_import_still_tells_edits_from_the_folder) {
    const char *folder = temp_path("imported");
    assert_exit(program_wait(program_start(WORDS("cp", "-R", STORED("imported"), folder), NULL)),
                0);
    assert_int_equal(
        rename(temp_path("imported/Calm_Pads.wav"), temp_path("imported/Calm_Pads_v2.wav")), 0);
    (void)quietly(run_attacca("import", folder));
    char *manifest = read_bytes(temp_path("imported/music.mmusic"), NULL);
    assert_contains(manifest, "{\"pads\": \"Calm_Pads_v2.wav\"}");
    assert_contains(manifest, "\"seekSpeed\": 2");
    free(manifest);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_manifest_and_the_pack_give_the_pinned_hash),
        cmocka_unit_test(the_saved_state_resumes_where_it_was),
        cmocka_unit_test(the_song_bakes_and_follows_its_rules),
        cmocka_unit_test(the_arrangement_and_its_pack_sound_alike),
        cmocka_unit_test(the_record_of_an_import_still_tells_edits_from_the_folder),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
