// Our decoder beside libvorbisfile, on real files and on all that libvorbis can write.
#include "vorbis/constructed.h"

#include <glob.h>
#include <stdio.h>
#include <stdlib.h>

static void expect_files_agree(const char *folder, const char *pattern, size_t at_least) {
    char wanted[1024];
    (void)snprintf(wanted, sizeof wanted, "%s/%s", folder, pattern);
    glob_t found;
    assert_int_equal(glob(wanted, 0, NULL, &found), 0);
    assert_true(found.gl_pathc >= at_least);
    for (size_t i = 0; i < found.gl_pathc; i++) {
        ogg_bytes file = {0};
        file.data = (uint8_t *)read_bytes(found.gl_pathv[i], &file.size);
        if (VORBIS_LIGHT && file.size > 50000) {
            file.size = 50000;
        }
        assert_true(vorbis_expect_agreement(file, found.gl_pathv[i]) > 0.0 || VORBIS_LIGHT);
        free(file.data);
    }
    globfree(&found);
}

TEST(stems_and_samples_agree) {
    expect_files_agree(data_path("oaml-theme"), "*.ogg", 12);
    expect_files_agree(data_path("sfz/samples"), "*.ogg", 7);
}

TEST(whole_songs_agree) {
    const char *songs = "/usr/share/games/fretsonfire/data/songs/sectoid";
    glob_t installed;
    const bool absent = glob(songs, 0, NULL, &installed) != 0;
    globfree(&installed);
    if (absent) {
        skip();
    }
    expect_files_agree(songs, "*/*.ogg", 8);
}

static void expect_recipe_agrees(vorbis_recipe recipe, bool on_every_path) {
    char name[128];
    (void)snprintf(name, sizeof name, "%d frames, %d channels, %d Hz, quality %g", recipe.frames,
                   recipe.channels, recipe.rate, recipe.quality);
    const ogg_bytes file = vorbis_encode_recipe(recipe);
    assert_true(vorbis_expect_agreement(file, name) > 0.2 || recipe.frames < 100);
    if (on_every_path) {
        vorbis_expect_equal_paths(file);
    }
    free(file.data);
}

TEST(every_quality_agrees_and_every_path_gives_the_same_bits) {
    static const int32_t rates[] = {8000, 11025, 16000, 22050, 32000, 44100, 48000, 96000};
    int32_t serial = 0;
    for (size_t i = 0; i < ATC_COUNT(rates); i++) {
        for (int32_t quality = -1; quality <= 10; quality++) {
            for (int32_t channels = 1; channels <= 2; channels++) {
                if (++serial % 7 == 0 || !VORBIS_LIGHT) {
                    expect_recipe_agrees(
                        (vorbis_recipe){33000, channels, rates[i], quality, .serial = serial},
                        true);
                }
            }
        }
    }
}

// To hold a bit rate, the encoder pads some packets and cuts others short.
TEST(constant_bit_rates_agree) {
    expect_recipe_agrees((vorbis_recipe){60000, .bit_rate = 48000}, false);
    expect_recipe_agrees((vorbis_recipe){60000, .bit_rate = 320000}, false);
}

TEST(audio_over_full_scale_is_not_taken_for_damage) {
    const ogg_bytes file = vorbis_encode_recipe((vorbis_recipe){20000, .quality = 5, .boost = 3});
    assert_true(vorbis_expect_agreement(file, "a hot stem") > 2.5);
    free(file.data);
}

TEST(what_no_encoder_writes_agrees_too) {
    for (size_t i = 0; i < vorbis_design_count; i++) {
        char name[32];
        (void)snprintf(name, sizeof name, "design %zu", i);
        const ogg_bytes file = vorbis_construct(vorbis_designs[i], i);
        assert_true(vorbis_expect_agreement(file, name) > 0.005);
        vorbis_expect_equal_paths(file);
        free(file.data);
    }
}

TEST(lengths_are_exact) {
    static const int32_t lengths[] = {1, 255, 1025, 44101};
    for (size_t i = 0; i < 2 * ATC_COUNT(lengths); i++) {
        const vorbis_recipe recipe = {lengths[i / 2], 1 + (int32_t)i % 2, .quality = 4};
        const ogg_bytes file = vorbis_encode_recipe(recipe);
        const atc_ogg_audio audio = vorbis_decode_ours(file, ATC_CPU_BEST);
        assert_int_equal(audio.frames, recipe.frames);
        assert_false(audio.damaged);
        vorbis_expect_agreement(file, "a short file");
        vorbis_free_audio(audio);
        free(file.data);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(stems_and_samples_agree),
        cmocka_unit_test(whole_songs_agree),
        cmocka_unit_test(every_quality_agrees_and_every_path_gives_the_same_bits),
        cmocka_unit_test(constant_bit_rates_agree),
        cmocka_unit_test(audio_over_full_scale_is_not_taken_for_damage),
        cmocka_unit_test(what_no_encoder_writes_agrees_too),
        cmocka_unit_test(lengths_are_exact),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
