// Sounds of every kind, buses and the limiter.
#include "mixer/bench.h"

#include "base/random.h"
#include "base/thread.h"

#include <math.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>

#define NOW ATC_QUANTUM_IMMEDIATE

enum {
    LONG = 30011 // more than twice the head that stays in memory
};

typedef struct reel {
    const float *samples;
    size_t frames, at;
    int destroyed;
} reel;

static size_t read_reel(void *context, float *out, size_t frames) {
    reel *tape = context;
    frames = frames < tape->frames - tape->at ? frames : tape->frames - tape->at;
    memcpy(out, tape->samples + 2 * tape->at, frames * 2 * sizeof *out);
    tape->at += frames;
    return frames;
}

static void rewind_reel(void *context) {
    ((reel *)context)->at = 0;
}

static void destroy_reel(void *context) {
    ((reel *)context)->destroyed++;
}

static atc_sound_def reel_def(reel *tape, bool rewinds, int32_t rate) {
    return (atc_sound_def){
        sizeof(atc_sound_def),   .read = read_reel, .rewind = rewinds ? rewind_reel : NULL,
        .destroy = destroy_reel, .context = tape,   .sample_rate = rate};
}

static atc_operation play(atc_sound *sound, int32_t bus, atc_operation replace,
                          const atc_moment *moment) {
    atc_operation operation = 0;
    const atc_play_options options = {sizeof options, .bus = bus, .replace = replace};
    assert_ok(atc_mixer_play(mix.mixer, sound, &options, moment, &operation));
    return operation;
}

static const char *long_file(bool vorbis) {
    static const char *paths[2];
    if (paths[vorbis] == NULL) {
        float *noise = make_noise(LONG, 3, 0.3);
        paths[vorbis] = vorbis ? write_ogg("long.ogg", noise, LONG, MIX_RATE)
                               : write_wav("long.wav", noise, LONG, MIX_RATE);
        free(noise);
    }
    return paths[vorbis];
}

TEST(streamed_loops_equal_preloaded_ones_and_never_starve) {
    static const int64_t loops[][2] = {{0, 0}, {20000, 27001}, {100, 9000}, {29990, 0}};
    static float preloaded[2 * MIX_MOST_FRAMES];
    for (int round = 0; round < 16; round++) {
        mix_reset(NULL);
        mix.options.streaming = ATC_STREAMING_PUMPED;
        mix_start();
        const atc_sound_def def = {sizeof def, .path = long_file(round >= 8),
                                   .preload = round % 2 == 0};
        const int64_t *loop = loops[round / 2 % 4];
        const atc_play_options options = {sizeof options, .loop = true, .loop_start = loop[0],
                                          .loop_end = loop[1]};
        atc_operation started = 0;
        assert_ok(atc_mixer_play(mix.mixer, mix_sound(&def), &options, NULL, &started));
        assert_ok(atc_mixer_set_gain(mix.mixer, started, -80, mix_at(41000, NOW, 0), NULL));
        assert_ok(atc_mixer_set_gain(mix.mixer, started, 0, mix_at(66000, NOW, 0), NULL));
        mix_until(MIX_MOST_FRAMES);
        const int64_t end = loop[1] != 0 ? loop[1] : LONG;
        assert_memory_equal(mix.out + 2 * end, mix.out + 2 * loop[0], sizeof(float[2 * 20]));
        assert_true(audio_rms(mix.out + 2 * 70000, 10000) > 0.05);
        if (def.preload) {
            memcpy(preloaded, mix.out, sizeof preloaded);
        }
        assert_memory_equal(mix.out, preloaded, sizeof preloaded);
    }
}

TEST(a_stop_ends_its_own_sound_on_its_frame) {
    mix_start();
    atc_sound *sound = mix_file(long_file(false));
    const atc_play_options looping = {sizeof looping, .loop = true};
    atc_operation first = 0;
    atc_operation second = 0;
    assert_ok(atc_mixer_play(mix.mixer, sound, &looping, NULL, &first));
    assert_ok(atc_mixer_play(mix.mixer, sound, &looping, NULL, &second));
    assert_ok(atc_mixer_stop(mix.mixer, first, mix_at(5000, NOW, 0), NULL));
    assert_ok(atc_mixer_stop(mix.mixer, first, mix_at(7000, NOW, 0), NULL));
    assert_ok(atc_mixer_stop(mix.mixer, second, mix_at(9000, NOW, 0), NULL));
    mix_until(12000);
    float *noise = make_noise(LONG, 3, 0.3);
    assert_near(mix.out[2 * 4999], 2 * noise[2 * 4999], 1e-6);
    assert_memory_equal(mix.out + 2 * 6000, noise + 2 * 6000, sizeof(float[2 * 3000]));
    assert_true(audio_rms(mix.out + 2 * 10000, 2000) == 0);
    free(noise);
}

TEST(a_starved_stream_is_counted_and_rejoins_in_place) {
    mix.options.streaming = ATC_STREAMING_PUMPED;
    mix_start();
    float *noise = make_noise(LONG, 3, 0.3);
    play(mix_file(long_file(false)), 0, 0, NULL);
    atc_mixer_render(mix.mixer, mix.out, 10000);
    mix.frame = 10000;
    mix_until(LONG + 1);
    atc_mixer_stats stats;
    assert_ok(atc_mixer_get_stats(mix.mixer, &stats));
    assert_int_equal(stats.starved_frames, 10000 - 6000);
    assert_memory_equal(mix.out, noise, sizeof(float[2 * 6000]));
    assert_memory_equal(mix.out + 2 * 10000, noise + 2 * 10000, sizeof(float[2 * (LONG - 10000)]));
    assert_mix_events("0 applied 1, %d ended 1", LONG);
    free(noise);
}

TEST(memory_files_and_callbacks_at_another_rate_sound_alike) {
    float *sine = make_sine(11025, 11025, 440, 0.5);
    float *expected = make_sine(MIX_RATE, MIX_RATE, 440, 0.5);
    reel tape = {sine, 11025, 77, 0};
    for (int kind = 0; kind < 3; kind++) {
        mix_start();
        const atc_sound_def callback = reel_def(&tape, true, 11025);
        play(kind == 0   ? mix_samples(sine, 11025, 11025)
             : kind == 1 ? mix_file(write_wav("sine.wav", sine, 11025, 11025))
                         : mix_sound(&callback),
             0, 0, mix_at(10, NOW, 0));
        mix_until(9000);
        assert_true(audio_snr(mix.out + 2 * 210, expected + 2 * 200, 7600) > 90);
        assert_mix_events("10 applied 1, 8010 ended 1");
        mix_reset(NULL);
    }
    assert_int_equal(tape.destroyed, 1);
    free(sine);
    free(expected);
}

TEST(a_callback_loops_by_its_rewind_and_cannot_play_twice) {
    mix_start();
    float *noise = make_noise(100, 4, 0.5);
    reel tape = {noise, 100, 0, 0};
    const atc_sound_def def = reel_def(&tape, true, 0);
    atc_sound *sound = NULL;
    assert_ok(atc_sound_create(mix.mixer, &def, &sound));
    assert_ok(mix_transition(sound, true, NULL));
    assert_ok(mix_transition(sound, true, mix_at(450, NOW, 10)));
    assert_ok(mix_transition(sound, false, mix_at(730, NOW, 0)));
    atc_sound_close(sound);
    mix_until(1000);
    for (int64_t i = 0; i < 1000; i++) {
        assert_level(i, i < 830 ? noise[2 * ((i < 730 ? i : i - 730) % 100)] : 0);
    }
    assert_int_equal(tape.destroyed, 0);
    assert_mix_events("0 applied 1, 450 rejected 2, 730 ended 1, 730 applied 3, 830 ended 3");
    assert_int_equal(tape.destroyed, 1);
    free(noise);
}

static atc_sound *looping_player(const float *samples, atc_player **player) {
    const atc_samples_def audio = {sizeof audio, 2, samples, MIX_BAR, MIX_RATE};
    atc_stem_def stem = atc_stem_def_defaults();
    stem.layer = "main";
    stem.samples = &audio;
    atc_section_def section = atc_section_def_defaults();
    section.id = "a";
    section.bars = 1;
    section.loop = true;
    section.stems = &stem;
    section.stem_count = 1;
    atc_music_def def = atc_music_def_defaults();
    def.tempo = 480;
    def.sections = &section;
    def.section_count = 1;
    atc_music *music = NULL;
    assert_ok(atc_music_create(&def, NULL, &music));
    assert_ok(atc_player_create(music, NULL, player));
    atc_music_close(music);
    assert_ok(atc_player_play(*player, NULL));
    assert_ok(atc_sound_from_player(mix.mixer, *player, &mix.sounds[mix.sound_count]));
    return mix.sounds[mix.sound_count++];
}

TEST(players_crossfade_and_one_that_is_leaving_can_be_called_back) {
    mix_start();
    float *noises[] = {make_noise(MIX_BAR, 5, 0.5), make_noise(MIX_BAR, 6, 0.5)};
    atc_player *players[2];
    atc_sound *first = looping_player(noises[0], &players[0]);
    atc_operation playing = play(first, 1, 0, NULL);
    playing = play(looping_player(noises[1], &players[1]), 1, playing, mix_at(1000, NOW, 1000));
    play(first, 1, playing, mix_at(1500, NOW, 100));
    mix_until(3000);
    for (int64_t i = 0; i < 3000; i++) {
        const double second = i < 1500 ? atc_clamp((double)(i - 1000) / 1000, 0, 1)
                                       : 0.5 * atc_clamp((double)(1600 - i) / 100, 0, 1);
        assert_level(i, (1 - second) * noises[0][2 * i] +
                            second * noises[1][2 * atc_max64(i - 1000, 0)]);
    }
    atc_stats stats;
    assert_ok(atc_player_get_stats(players[1], &stats));
    assert_int_equal(stats.frames, 600);
    free(noises[0]);
    free(noises[1]);
}

TEST(buses_scale_and_one_ducks_under_another) {
    mix_start();
    const atc_ducking ducking = {sizeof ducking,  2, -30, -20, 100.0 / MIX_RATE, 200.0 / MIX_RATE,
                                 400.0 / MIX_RATE};
    assert_int_equal(atc_mixer_duck_bus(mix.mixer, 2, &ducking, NULL, NULL), ATC_INVALID_ARGUMENT);
    assert_ok(atc_mixer_duck_bus(mix.mixer, 1, &ducking, NULL, NULL));
    assert_ok(mix_transition(mix_samples((float[]){1, 0}, 1, 0), true, NULL));
    play(mix_steady(0.01F, 100), 2, 0, mix_at(500, NOW, 0)); // below the threshold
    atc_sound *speech = mix_steady(0.25F, 500);
    play(speech, 2, 0, mix_at(1000, NOW, 0));
    play(speech, 2, 0, mix_at(3000, NOW, 0));
    assert_ok(atc_mixer_duck_bus(mix.mixer, 1, NULL, mix_at(3200, NOW, 0), NULL));
    assert_ok(atc_mixer_set_bus_gain(mix.mixer, 1, -20, mix_at(4000, NOW, 100), NULL));
    assert_ok(atc_mixer_set_bus_gain(mix.mixer, ATC_MASTER_BUS, 20, mix_at(4500, NOW, 0), NULL));
    assert_ok(atc_mixer_pause_bus(mix.mixer, ATC_MASTER_BUS, true, mix_at(4600, NOW, -1), NULL));
    mix_until(5000);
    static const double levels[][2] = {
        {599, 1},     {1049, 0.55}, {1099, 0.1}, {1699, 0.1}, {1899, 0.55}, {2100, 1}, {3199, 0.1},
        {3399, 0.55}, {4050, 0.55}, {4100, 0.1}, {4500, 1},   {4620, 0.5},  {4640, 0}};
    for (size_t i = 0; i < ATC_COUNT(levels); i++) {
        const float *frame = mix.out + 2 * (int64_t)levels[i][0];
        assert_near(frame[0] - frame[1], levels[i][1], 1e-4);
    }
}

TEST(the_limiter_holds_its_ceiling_and_reports_its_delay) {
    mix.options.limiter = true;
    mix.options.limiter_ceiling_db = -6;
    mix_start();
    float *noise = make_noise(2000, 7, 3);
    play(mix_steady(0.25F, 1), 1, 0, mix_at(100, NOW, 0));
    play(mix_samples(noise, 2000, 0), 2, 0, mix_at(1000, NOW, 0));
    mix_until(4000);
    atc_mixer_stats stats;
    assert_ok(atc_mixer_get_stats(mix.mixer, &stats));
    assert_int_equal(stats.latency_frames, 24);
    assert_near(audio_peak(mix.out, 124), 0, 0);
    assert_level(124, 0.25);
    assert_near(audio_peak(mix.out, 4000), 0.4962, 0.005);
    free(noise);
}

static void random_operation(uint64_t *dice, int64_t frame, atc_sound *const sounds[static 3]) {
    const uint64_t roll = atc_random_next(dice);
    const float unit = (float)atc_random_unit(dice);
    const bool musical = roll % 8 < 5;
    atc_moment moment = *mix_at(frame, (atc_quantum)(roll / 8 % (musical ? 3 : 2)),
                                (int64_t)(roll / 32 % 900) - 100);
    moment.fade_curve = (atc_fade_curve)(roll / 65536 % 4);
    const int32_t bus = (int32_t)(roll / 1000 % 3);
    const uint32_t size = sizeof(atc_track_layer);
    const atc_track_layer layers[] = {{size, sounds[0], 0, 0, 0},
                                      {size, sounds[1], -3, 0.2F, 0.7F}};
    switch (roll % 8) {
    case 0:
    case 1:
        assert_ok(atc_controller_transition(mix.controller,
                                            &(atc_track){sizeof(atc_track), layers, 2, true, 0, 0},
                                            unit, &moment, NULL));
        break;
    case 2:
    case 3:
        assert_ok(atc_controller_set_intensity(mix.controller, unit, &moment, NULL));
        break;
    case 4:
        assert_ok(unit < 0.2F
                      ? atc_controller_stop(mix.controller, &moment, NULL)
                      : atc_controller_cue(mix.controller, sounds[2], -unit, &moment, NULL));
        break;
    case 5:
        play(sounds[2], 2, 0, &moment);
        break;
    case 6:
        assert_ok(atc_mixer_set_bus_gain(mix.mixer, bus, -12 * unit, &moment, NULL));
        break;
    default:
        assert_ok(atc_mixer_pause_bus(mix.mixer, bus, unit < 0.2F, &moment, NULL));
    }
}

static void start_random_music(atc_sound *sounds[static 3], reel *tape) {
    mix.options.limiter = true;
    mix.options.max_voices = 6;
    mix_start();
    const atc_sound_def callback = reel_def(tape, true, 9000);
    sounds[0] = mix_file(long_file(false));
    sounds[1] = mix_file(long_file(true));
    sounds[2] = mix_sound(&callback);
    atc_ducking ducking = atc_ducking_defaults();
    ducking.under_bus = 2;
    assert_ok(atc_mixer_duck_bus(mix.mixer, 1, &ducking, NULL, NULL));
}

TEST(random_operations_give_the_same_bits_at_every_block_size_and_code_path) {
    static const size_t blocks[] = {333, 1, 64, 4096, 257};
    static float first[2 * 40000];
    float *noise = make_noise(700, 8, 0.9);
    reel tape = {noise, 700, 0, 0};
    for (uint64_t seed = 0; seed < 4; seed++) {
        for (size_t run = 0; run < ATC_COUNT(blocks); run++) {
            mix.block = blocks[run];
            mix.options.cpu = atc_cpu_supported((atc_cpu)run) ? (atc_cpu)run : ATC_CPU_BEST;
            mix.options.streaming = run % 2 == 0 ? ATC_STREAMING_PUMPED : ATC_STREAMING_OFFLINE;
            atc_sound *sounds[3];
            start_random_music(sounds, &tape);
            uint64_t dice = seed;
            for (int64_t frame = 0; frame < 30000;
                 frame += (int64_t)(atc_random_next(&dice) % 1200)) {
                random_operation(&dice, frame, sounds);
            }
            mix_until(40000);
            assert_true(audio_rms(mix.out, 40000) > 0.01);
            if (run == 0) {
                memcpy(first, mix.out, sizeof first);
            }
            assert_memory_equal(mix.out, first, sizeof first);
            mix_reset(NULL);
        }
    }
    free(noise);
}

static void *render_until_told(void *stop) {
    float out[2 * 256];
    while (!atomic_load((atomic_bool *)stop)) {
        atc_mixer_render(mix.mixer, out, 256);
        atc_sleep_microseconds(50);
    }
    return NULL;
}

TEST(with_real_threads_every_operation_gets_one_verdict) {
    float *noise = make_noise(700, 8, 0.9);
    reel tape = {noise, 700, 0, 0};
    atc_sound *sounds[3];
    mix.options.streaming = ATC_STREAMING_THREAD;
    start_random_music(sounds, &tape);
    atomic_bool stop = false;
    pthread_t thread;
    assert_int_equal(pthread_create(&thread, NULL, render_until_told, &stop), 0);
    uint64_t dice = 1;
    for (int asked = 1, answered = 0; answered < 400;) {
        if (asked < 400 && asked - answered < 4) {
            random_operation(&dice, 0, sounds);
            asked++;
        }
        for (atc_mixer_event event; atc_mixer_poll(mix.mixer, &event);) {
            answered += event.type != ATC_MIXER_ENDED;
        }
        assert_true(answered <= asked);
        atc_sleep_microseconds(50);
    }
    atomic_store(&stop, true);
    assert_int_equal(pthread_join(thread, NULL), 0);
    mix_reset(NULL);
    free(noise);
}

static atc_status create_and_play(void) {
    ATC_TRY(atc_mixer_create(&mix.options, &mix.mixer));
    const atc_sound_def def = {sizeof def, .path = long_file(true)};
    ATC_TRY(atc_sound_create(mix.mixer, &def, &mix.sounds[mix.sound_count++]));
    return atc_mixer_play(mix.mixer, mix.sounds[0], NULL, NULL, NULL);
}

TEST(each_allocation_may_fail_and_a_bad_file_is_named) {
    int64_t failing = 0;
    for (atc_status status = ATC_OUT_OF_MEMORY; status != ATC_OK;) {
        mix_reset(NULL);
        mix.options.streaming = ATC_STREAMING_THREAD;
        mix.options.limiter = true;
        mix.host.fail_allocation = ++failing;
        status = create_and_play();
        assert_true(status == ATC_OK || status == ATC_OUT_OF_MEMORY);
    }
    assert_true(failing > mix.host.allocations);
    mix.host.fail_allocation = 0;
    atc_sound *sound = NULL;
    const atc_sound_def missing = {sizeof missing, .path = temp_path("absent.wav")};
    assert_int_equal(atc_sound_create(mix.mixer, &missing, &sound), ATC_NOT_FOUND);
    assert_string_equal(expect_diagnostic(&mix.host, "broken-sound")->file, missing.path);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        MIX_TEST(streamed_loops_equal_preloaded_ones_and_never_starve),
        MIX_TEST(a_stop_ends_its_own_sound_on_its_frame),
        MIX_TEST(a_starved_stream_is_counted_and_rejoins_in_place),
        MIX_TEST(memory_files_and_callbacks_at_another_rate_sound_alike),
        MIX_TEST(a_callback_loops_by_its_rewind_and_cannot_play_twice),
        MIX_TEST(players_crossfade_and_one_that_is_leaving_can_be_called_back),
        MIX_TEST(buses_scale_and_one_ducks_under_another),
        MIX_TEST(the_limiter_holds_its_ceiling_and_reports_its_delay),
        MIX_TEST(random_operations_give_the_same_bits_at_every_block_size_and_code_path),
        MIX_TEST(with_real_threads_every_operation_gets_one_verdict),
        MIX_TEST(each_allocation_may_fail_and_a_bad_file_is_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
