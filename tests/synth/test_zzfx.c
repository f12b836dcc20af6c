#include "base/number.h"
#include "base/random.h"
#include "support/program.h"
#include "synth/synth_rig.h"
#include "synth/zzfx.h"

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#define ORACLES ATC_SOURCE_DIR "/tests/oracles"

static atc_zzfx_params parse(const char *text) {
    atc_reporter reporter = {.host = &(const atc_host[]){atc_host_defaults()}[0]};
    atc_zzfx_params params;
    assert_ok(atc_zzfx_parse(text, &reporter, &params));
    return params;
}

// `lists` ends with a null.
static void compare_with_the_package(const char *mode, const char *const *lists) {
    if (access(ORACLES "/node_modules/zzfx", F_OK) != 0) {
        print_message("`scripts/setup test` installs the zzfx package\n");
        skip();
    }
    const char *arguments[128] = {"node", ORACLES "/zzfx.js", temp_path("zzfx.f32"), mode};
    for (size_t i = 0; lists[i] != NULL; i++) {
        arguments[4 + i] = lists[i];
    }
    assert_exit(program_wait(program_start(arguments, NULL)), 0);
    float *all = (void *)read_bytes(arguments[2], NULL);
    static float ours[ATC_ZZFX_MAX_FRAMES];
    const float *theirs = all;
    for (; *lists != NULL; lists++) {
        const atc_zzfx_params params = parse(*lists);
        const int32_t frames = atc_zzfx_frames(&params);
        assert_int_equal(frames, (int32_t)*theirs++);
        atc_zzfx_generate(&params, ours);
        for (int32_t i = 0; i < frames; i++) {
            if (!(fabsf(ours[i] - theirs[i]) <= 1e-4F)) {
                fail_msg("%s at %d: %g, not %g", *lists, i, ours[i], theirs[i]);
            }
        }
        theirs += frames;
    }
    free(all);
}

TEST(sounds_from_a_song_match_the_package) {
    compare_with_the_package("as-published",
                             WORDS(",0", ".9,0,110,.005,.16,.08,1,1.6", "1.2,0,60,,.03,.18,0,2,-6",
                                   ".6,0,900,,.01,.025,4,,,,,,,8",
                                   ".5,0,440,.01,.12,.2,5,1,,,,,,,,,.12,.7,.05", ",0,300,,,.3,4",
                                   ",0,,,,,,0"));
}

// From sample 1,553 on, the power inside the noise no longer fits a double, and engines round it
// differently.
TEST(long_noises_match_the_package_once_its_powers_are_rounded_correctly) {
    compare_with_the_package("exact-powers", WORDS(".6,0,900,,.01,.04,4,,,,,,,8",
                                                   ",0,300,,1,1,,,,,,,,1", ",0,3000,,1,1,4,,2"));
}

TEST(random_sounds_match_the_package) {
    static const double ranges[ATC_ZZFX_SLOTS][2] = {
        {0.1, 2}, {0, 0},   {30, 2000}, {0, 0.02},   {0, 0.03}, {0, 0.05}, {0, 0},
        {0, 3},   {-9, 9},  {-50, 50},  {-300, 500}, {0, 0.05}, {0, 0.04}, {0, 0},
        {0, 90},  {0, 0.3}, {0, 0.03},  {0.2, 1},    {0, 0.02}, {0, 0.5},  {-3000, 3000}};
    static char texts[60][256];
    const char *lists[ATC_COUNT(texts) + 1] = {NULL};
    uint64_t random = 1;
    for (size_t i = 0; i < ATC_COUNT(texts); i++) {
        for (int32_t slot = 0; slot < ATC_ZZFX_SLOTS; slot++) {
            const double *range = ranges[slot];
            const double value = slot == ATC_ZZFX_SHAPE
                                     ? (double)(i % 6)
                                     : range[0] + (range[1] - range[0]) * atc_random_unit(&random);
            const bool hole = slot > ATC_ZZFX_SHAPE && atc_random_next(&random) % 2 == 0;
            const size_t used = strlen(texts[i]);
            (void)snprintf(texts[i] + used, sizeof texts[i] - used, "%.*s,", hole ? 0 : 16,
                           atc_spell_number(round(value * 1000) / 1000).text);
        }
        lists[i] = texts[i];
    }
    compare_with_the_package("as-published", lists);
}

TEST(a_list_reads_the_same_however_it_was_pasted) {
    const atc_zzfx_params plain = parse("0.9,,110,,1e-1,,,,-6");
    assert_true(plain.at[0] == 0.9 && plain.at[1] == 0.05 && plain.at[4] == 0.1 &&
                plain.at[ATC_ZZFX_SLIDE] == -6 && plain.at[ATC_ZZFX_SUSTAIN_VOLUME] == 1);
    static const char *const forms[] = {"zzfx(...[.9,,110,,.1,,,,-6])",
                                        " zzfx( ...[ .9, ,110.,,.1,,,,-6, ] ); // Jump 4\r\n",
                                        "[.9,undefined,110,,.1,,,,-6]", "zzfx(.9,,110,,.1,,,,-6)"};
    for (size_t i = 0; i < ATC_COUNT(forms); i++) {
        const atc_zzfx_params params = parse(forms[i]);
        assert_memory_equal(&params, &plain, sizeof plain);
    }
}

TEST(a_bad_list_is_refused_by_name) {
    static const char *const cases[][2] = {{"zzfx(...[1,0,abc])", "frequency is \"abc\""},
                                           {"zzfx(...[1,0", "after its randomness"},
                                           {"[1 2]", "after its volume"},
                                           {"[,,,-1]", "attack is -1"},
                                           {"[1e999]", "not a number"},
                                           {"[,,,,,,,,,,,,,,,,,,,,20000]", "filter is 20000"},
                                           {"[,,,,,,,,,,,,,,,,,,,,,1]", "at most 21"}};
    for (size_t i = 0; i < ATC_COUNT(cases); i++) {
        test_host host;
        test_host_init(&host);
        atc_zzfx_sound *sound = NULL;
        assert_int_equal(atc_zzfx_open(cases[i][0], &host.host, &sound), ATC_INVALID_DATA);
        assert_null(sound);
        assert_contains(host.diagnostics[0].message, cases[i][1]);
    }
    const atc_zzfx_params endless = parse("[,,,,600]");
    assert_int_equal(atc_zzfx_frames(&endless), 441000);
}

// With keys 81 to 98 prepared.
static atc_instrument *create(const char *params, int32_t sample_rate, const atc_host *host) {
    atc_zzfx_sound *sound = NULL;
    assert_ok(atc_zzfx_open(params, host, &sound));
    for (int32_t key = 81; key <= 98; key++) {
        assert_ok(atc_zzfx_prepare(sound, key));
    }
    atc_zzfx_options options = atc_zzfx_options_defaults();
    options.sample_rate = sample_rate;
    atc_instrument *synth = NULL;
    assert_ok(atc_zzfx_create(sound, &options, &synth));
    atc_zzfx_close(sound);
    return synth;
}

TEST(at_its_own_rate_a_key_plays_the_very_samples_from_its_frame) {
    const atc_zzfx_params params = parse("[.5,0,880,,.01,.02,2]");
    static float expected[2000];
    atc_zzfx_generate(&params, expected + 48);
    const synth_take take = synth_record(create("[.5,.9,100,,.01,.02,2]", 44100, NULL), 100,
                                         2000.0 / SYNTH_RATE, SCORE(ON(0.001, 81), ON(0.001, 60)));
    for (int32_t i = 0; i < 4000; i++) {
        assert_true(take.audio[i] == expected[i / 2]);
    }
    assert_false(take.sounding);
    assert_int_equal(take.stats.missing_notes, 1);
}

TEST(notes_have_their_pitch_velocity_and_endings) {
    const synth_take take = synth_record(
        create("[,,,,.2]", SYNTH_RATE, NULL), 480, 0.5,
        SCORE(SEND(0, NOTE_ON, 0, 84, 63.5F), OFF(0.1, 84), EXTRAS(ON(0.2, 81), -1, 0.5, -1),
              CHANGE(0.2, 81, .changes = ATC_NOTE_EXPRESSION, .expression = 0.5),
              synth_at(0.2, atc_message_channel_gain(0, 0, 9600)),
              SEND(0.3, SILENCE_ALL, 0, 0, 0)));
    assert_near(synth_hertz(take, 0.05), 1046.5, 0.1);
    assert_near(synth_level(take, 0.05), 0.15, 1e-3);
    assert_near(synth_level(take, 0.115), 0.075, 1e-3);
    assert_true(audio_peak(take.audio + 2 * 6240, 3000) == 0);
    assert_near(synth_cents(synth_hertz(take, 0.25) / 880), 50, 0.2);
    assert_near(synth_level(take, 0.25), 0.3 * sqrt(2) * 0.5 * 0.75, 1e-3);
    assert_true(audio_peak(take.audio + 2 * 14600, 30) > 0);
    assert_true(audio_peak(take.audio + 2 * 14640, 3000) == 0);
}

TEST(the_oldest_of_sixteen_makes_room_at_any_block_size_without_allocating) {
    atc_message score[18];
    for (int32_t i = 0; i < 17; i++) {
        score[i] = ON(0.001 * i, 81 + i);
    }
    score[17] = OFF(0.16, 90);
    test_host host;
    test_host_init(&host);
    atc_instrument *synth = create("[,,,,.2]", SYNTH_RATE, &host.host);
    const int64_t allocations = host.allocations;
    const synth_take take = synth_record(synth, 0, 0.35, score, 18);
    assert_true(host.allocations == allocations && host.live_allocations == 0);
    assert_true(synth_partial(take, 880, 0.11, 0.16) < 1e-3);
    assert_near(synth_partial(take, 932.33, 0.11, 0.16), 0.3, 2e-3);
    assert_int_equal(take.stats.stolen_voices, 1);
    const synth_take whole =
        synth_record(create("[,,,,.2]", SYNTH_RATE, NULL), 99999, 0.35, score, 18);
    assert_memory_equal(take.audio, whole.audio, (size_t)take.frames * 2 * sizeof(float));
}

static void *prepare_every_key(void *sound) {
    for (int32_t key = 0; key < 128; key++) {
        if (atc_zzfx_prepare(sound, key) != ATC_OK) {
            return sound;
        }
    }
    return NULL;
}

TEST(threads_may_prepare_keys_while_it_plays) {
    test_host host;
    test_host_init(&host);
    atc_zzfx_sound *sound = NULL;
    assert_ok(atc_zzfx_open("[,,,,,.01]", &host.host, &sound));
    atc_instrument *synth = NULL;
    assert_ok(atc_zzfx_create(sound, NULL, &synth));
    pthread_t threads[2];
    for (size_t i = 0; i < 2; i++) {
        assert_int_equal(pthread_create(&threads[i], NULL, prepare_every_key, sound), 0);
    }
    float out[2 * 64];
    for (int32_t i = 0; i < 1000; i++) {
        atc_instrument_render(synth, SCORE(ON(0, i % 128)), out, 64);
    }
    for (size_t i = 0; i < 2; i++) {
        void *failed = NULL;
        assert_int_equal(pthread_join(threads[i], &failed), 0);
        assert_null(failed);
    }
    atc_zzfx_close(sound);
    assert_true(audio_peak(synth_record(synth, 64, 0.1, SCORE(ON(0.05, 99))).audio + 4800, 480) >
                0.2);
    assert_int_equal(host.live_allocations, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(sounds_from_a_song_match_the_package),
        cmocka_unit_test(long_noises_match_the_package_once_its_powers_are_rounded_correctly),
        cmocka_unit_test(random_sounds_match_the_package),
        cmocka_unit_test(a_list_reads_the_same_however_it_was_pasted),
        cmocka_unit_test(a_bad_list_is_refused_by_name),
        cmocka_unit_test(at_its_own_rate_a_key_plays_the_very_samples_from_its_frame),
        cmocka_unit_test(notes_have_their_pitch_velocity_and_endings),
        cmocka_unit_test(the_oldest_of_sixteen_makes_room_at_any_block_size_without_allocating),
        cmocka_unit_test(threads_may_prepare_keys_while_it_plays),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
