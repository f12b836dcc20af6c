#include "mixer/bench.h"

#include "base/random.h"

#include <math.h>
#include <stdlib.h>

#define NOW ATC_QUANTUM_IMMEDIATE
#define BEAT ATC_QUANTUM_BEAT
#define BAR ATC_QUANTUM_BAR

static int64_t line_after(const atc_beat_grid *grid, int64_t frame, atc_quantum quantum) {
    int64_t line = -1;
    assert_ok(atc_beat_grid_after(grid, frame, quantum, &line));
    return line;
}

TEST(beats_fall_on_exact_frames_and_lines_come_strictly_after) {
    atc_beat_grid grid = {sizeof grid, 44100, 123.457, 6, 8, 99};
    static const int64_t beats[][2] = {{0, 99}, {1, 10815}, {6, 64397}, {1000000, 10716281881}};
    for (size_t i = 0; i < ATC_COUNT(beats); i++) {
        int64_t frame = 0;
        assert_ok(atc_beat_grid_frame(&grid, beats[i][0], &frame));
        assert_int_equal(frame, beats[i][1]);
        assert_int_equal(line_after(&grid, frame - 1, BEAT), frame);
        assert_in_range(line_after(&grid, frame, BEAT) - frame, 10716, 10717);
        assert_int_equal(line_after(&grid, frame, NOW), frame);
    }
    assert_int_equal(line_after(&grid, 0, BAR), 99);
    assert_int_equal(line_after(&grid, 99, BAR), 64397);
    grid.bpm = 123.4574;
    assert_int_equal(line_after(&grid, 10716281880, BEAT), 10716281881);
    const atc_beat_grid halves = {sizeof halves, 8001, 120, 4, 4, 0};
    assert_int_equal(line_after(&halves, 0, BEAT), 4001);
}

TEST(lines_agree_with_wide_arithmetic_up_to_the_end_of_the_clock) {
    __extension__ typedef unsigned __int128 wide;
    uint64_t dice = 4;
    for (int round = 0; round < 20000; round++) {
        const uint64_t milli_bpm = 1000 + atc_random_next(&dice) % 999001;
        const atc_beat_grid grid = {sizeof grid,
                                    8000 + (int32_t)(atc_random_next(&dice) % 184001),
                                    (double)milli_bpm / 1000,
                                    1 + round % 32,
                                    (int32_t)(1U << (unsigned)round % 6),
                                    (int64_t)(atc_random_next(&dice) % 1000)};
        const int64_t offset = (int64_t)(atc_random_next(&dice) >> (1U + (unsigned)round % 50));
        const int64_t frame =
            round % 3 == 0 ? INT64_MAX - offset % 10000000 : atc_max64(offset, grid.origin);
        const bool bars = round % 2 == 0;
        const wide frames = (wide)grid.sample_rate * 240000 * (wide)(bars ? grid.numerator : 1);
        const wide lines = (wide)milli_bpm * (wide)grid.denominator;
        wide expected = 0;
        for (wide n = (wide)(frame - grid.origin) * lines / frames; expected <= (wide)frame; n++) {
            expected = (wide)grid.origin + (2 * n * frames + lines) / (2 * lines);
        }
        int64_t line = 0;
        const atc_status status = atc_beat_grid_after(&grid, frame, bars ? BAR : BEAT, &line);
        assert_int_equal(status, expected > INT64_MAX ? ATC_LIMIT_EXCEEDED : ATC_OK);
        assert_true(status != ATC_OK || (wide)line == expected);
    }
}

TEST(bad_grids_tracks_and_moments_are_refused_and_change_nothing) {
    mix_start();
    const atc_beat_grid grids[] = {
        {sizeof *grids, 8000, 0.9, 4, 4, 0},  {sizeof *grids, 8000, NAN, 4, 4, 0},
        {sizeof *grids, 8000, 120, 33, 4, 0}, {sizeof *grids, 8000, 120, 4, 3, 0},
        {sizeof *grids, 8000, 120, 4, 64, 0}, {sizeof *grids, 48000, 120, 4, 4, 0},
        {sizeof *grids, 8000, 120, 4, 4, -1}};
    atc_controller *other = NULL;
    for (size_t i = 0; i < ATC_COUNT(grids); i++) {
        assert_int_equal(atc_controller_create(mix.mixer, &grids[i], 0, &other),
                         ATC_INVALID_ARGUMENT);
    }
    assert_int_equal(atc_controller_create(
                         mix.mixer, &(atc_beat_grid){sizeof *grids, 8000, 120, 4, 4, 0}, 4, &other),
                     ATC_INVALID_ARGUMENT);

    atc_sound *sound = mix_steady(0.5F, 100);
    assert_ok(mix_transition(sound, true, NULL));
    static const float silence[200];
    atc_mixer *elsewhere = NULL;
    atc_sound *foreign = NULL;
    assert_ok(atc_mixer_create(&mix.options, &elsewhere));
    assert_ok(atc_sound_create(
        elsewhere,
        &(atc_sound_def){sizeof(atc_sound_def),
                         &(atc_samples_def){sizeof(atc_samples_def), 2, silence, 100, 0},
                         .frames = 0},
        &foreign));
    const uint32_t size = sizeof(atc_track_layer);
    const atc_track_layer seconds[] = {{size, mix_steady(0, 101), 0, 0, 0},
                                       {size, mix_samples(silence, 100, 16000), 0, 0, 0},
                                       {size, NULL, 0, 0, 0},
                                       {size, foreign, 0, 0, 0},
                                       {size, sound, NAN, 0, 0},
                                       {size, sound, INFINITY, 0, 0},
                                       {size, sound, 0, 0.6F, 0.5F},
                                       {size, sound, 0, 0, 1.1F},
                                       {size, sound, 0, NAN, 1}};
    atc_track_layer layers[ATC_MAX_LAYERS + 1];
    atc_track track = {sizeof track, layers, 2, false, 0, 0};
    for (size_t i = 0; i < ATC_COUNT(layers); i++) {
        layers[i] = (atc_track_layer){size, sound, 0, 0, 0};
    }
    for (size_t i = 0; i < ATC_COUNT(seconds); i++) {
        layers[1] = seconds[i];
        assert_int_equal(atc_controller_transition(mix.controller, &track, 0, NULL, NULL),
                         ATC_INVALID_ARGUMENT);
    }
    layers[1] = layers[0];
    const atc_track tracks[] = {{sizeof track, layers, 0, false, 0, 0},
                                {sizeof track, layers, 17, false, 0, 0},
                                {sizeof track, layers, 1, true, 50, 50},
                                {sizeof track, layers, 1, true, 0, 101}};
    for (size_t i = 0; i < ATC_COUNT(tracks); i++) {
        assert_int_equal(atc_controller_transition(mix.controller, &tracks[i], 0, NULL, NULL),
                         ATC_INVALID_ARGUMENT);
    }
    assert_int_equal(atc_controller_set_intensity(mix.controller, 1.5F, NULL, NULL),
                     ATC_INVALID_ARGUMENT);
    assert_int_equal(
        atc_controller_stop(mix.controller, mix_at(0, ATC_QUANTUM_SECTION_END, 0), NULL),
        ATC_INVALID_ARGUMENT);
    assert_int_equal(atc_controller_stop(mix.controller, mix_at(0, NOW, 61 * MIX_RATE), NULL),
                     ATC_INVALID_ARGUMENT);
    assert_int_equal(atc_mixer_set_bus_gain(mix.mixer, 1, 0, mix_at(0, BEAT, 0), NULL),
                     ATC_INVALID_ARGUMENT);
    mix_until(500);
    assert_level(499, 0.5);
    assert_mix_events("0 applied 1");
    atc_sound_close(foreign);
    atc_mixer_destroy(elsewhere);
}

TEST(timing_counts_from_receipt_or_not_before_and_keeps_the_order_of_calls) {
    mix_start();
    assert_ok(mix_transition(mix_steady(0.25F, 10), true, mix_at(MIX_BAR, BAR, 0)));
    assert_ok(mix_transition(mix_steady(0.5F, 10), true, mix_at(0, BEAT, 0)));
    mix_until(MIX_BAR + 7);
    assert_ok(atc_controller_stop(mix.controller, mix_at(0, BAR, 0), NULL));
    assert_ok(mix_transition(mix_steady(0.125F, 10), true, mix_at(2 * MIX_BAR, NOW, 0)));
    assert_ok(atc_controller_cue(mix.controller, mix_steady(1, 3), 0, mix_at(5, NOW, 0), NULL));
    mix_until(3 * MIX_BAR);
    assert_mix_events("1000 applied 2, 4007 applied 5, 4010 ended 5, 8000 ended 2, 8000 applied 1, "
                      "8000 ended 1, 8000 applied 3, 8000 applied 4");
    assert_level(MIX_BEAT - 1, 0);
    assert_level(MIX_BEAT, 0.5);
    assert_level(MIX_BAR + 7, 1.5);
    assert_level(2 * MIX_BAR - 1, 0.5);
    assert_level(2 * MIX_BAR, 0.125);
}

TEST(a_transition_crossfades_along_its_curve) {
    for (atc_fade_curve curve = ATC_FADE_LINEAR; curve <= ATC_FADE_EXPONENTIAL; curve++) {
        mix_reset(NULL);
        mix_start();
        assert_ok(mix_transition(mix_samples((float[]){1, 0}, 1, 0), true, NULL));
        atc_moment moment = *mix_at(0, BEAT, 400);
        moment.fade_curve = curve;
        assert_ok(mix_transition(mix_samples((float[]){0, 1}, 1, 0), true, &moment));
        mix_until(2 * MIX_BEAT);
        for (int64_t i = -1; i <= 401; i++) {
            for (int side = 0; side < 2; side++) {
                const double t = atc_clamp((double)(side == 0 ? 400 - i : i) / 400, 0, 1);
                const double gains[] = {0, t, sin(t * acos(0)), t * t};
                assert_near(mix.out[2 * (MIX_BEAT + i) + side], gains[curve], 2e-6);
            }
        }
        assert_mix_events("0 applied 1, 1000 applied 2, 1400 ended 1");
    }
}

TEST(intensity_only_moves_gains_and_a_silent_stem_keeps_its_place) {
    mix_start();
    float *noise = make_noise(3001, 1, 0.5);
    const uint32_t size = sizeof(atc_track_layer);
    const atc_track_layer layers[] = {{size, mix_steady(0.25F, 3001), 0, 0, 0},
                                      {size, mix_samples(noise, 3001, 0), -6, 0.25F, 0.75F},
                                      {size, mix_steady(1, 3001), 0, 0.875F, 0.875F}};
    assert_ok(atc_controller_set_intensity(mix.controller, 0.5F, mix_at(MIX_BAR, BEAT, 100), NULL));
    assert_ok(atc_controller_transition(
        mix.controller, &(atc_track){sizeof(atc_track), layers, 3, true, 0, 0}, 0.25F, NULL, NULL));
    assert_ok(atc_controller_set_intensity(mix.controller, 0.875F, mix_at(7000, NOW, 0), NULL));
    mix_until(8000);
    const double full = pow(10, -6.0 / 20);
    for (int64_t i = 0; i < 8000; i++) {
        const double gain = i >= 7000 ? full : full / 2 * atc_clamp((double)(i - 5000) / 100, 0, 1);
        assert_level(i, 0.25 + gain * noise[2 * (i % 3001)] + (i >= 7000));
    }
    free(noise);
}

TEST(repeating_an_intensity_does_not_prolong_its_fade) {
    mix_start();
    const atc_track_layer layer = {sizeof layer, mix_steady(1, 10), 0, 0, 1};
    assert_ok(atc_controller_transition(
        mix.controller, &(atc_track){sizeof(atc_track), &layer, 1, true, 0, 0}, 0, NULL, NULL));
    const int64_t allocations = mix.host.allocations;
    for (int64_t frame = 100; frame <= 1100; frame += 100) {
        assert_ok(atc_controller_set_intensity(mix.controller, 1, mix_at(0, NOW, 1000), NULL));
        mix_until(frame);
    }
    assert_level(500, 0.5);
    assert_level(1000, 1);
    assert_int_equal(mix.host.allocations, allocations);
}

TEST(repeating_a_bus_gain_does_not_prolong_its_fade) {
    mix_start();
    assert_ok(mix_transition(mix_steady(1, 10), true, NULL));
    for (int64_t frame = 100; frame <= 1100; frame += 100) {
        assert_ok(atc_mixer_set_bus_gain(mix.mixer, 1, -20, mix_at(0, NOW, 1000), NULL));
        mix_until(frame);
    }
    assert_level(500, 0.55);
    assert_level(1000, 0.1);
}

TEST(a_stop_ends_earlier_fades_but_no_cue_and_no_other_controller) {
    mix_start();
    atc_controller *other = NULL;
    assert_ok(mix_transition(mix_steady(1, 10), true, NULL));
    assert_ok(atc_controller_cue(mix.controller, mix_steady(0.125F, 3000), 0, NULL, NULL));
    assert_ok(mix_transition(mix_steady(0.5F, 10), true, mix_at(100, NOW, 4000)));
    assert_ok(atc_controller_stop(mix.controller, mix_at(1100, NOW, 100), NULL));
    assert_ok(atc_controller_create(
        mix.mixer, &(atc_beat_grid){sizeof(atc_beat_grid), MIX_RATE, 60, 4, 4, 0}, 1, &other));
    const atc_track_layer layer = {sizeof layer, mix_steady(2, 10), 0, 0, 0};
    assert_ok(atc_controller_transition(
        other, &(atc_track){sizeof(atc_track), &layer, 1, true, 0, 0}, 0, NULL, NULL));
    atc_controller_destroy(other); // its track still starts, and plays on
    mix_until(4000);
    assert_level(1150, 2 + 0.125 + (0.75 + 0.25 * 0.5) / 2);
    assert_level(1200, 2.125);
    assert_level(2999, 2.125);
    assert_level(3000, 2);
    assert_mix_events("0 applied 1, 0 applied 2, 0 applied 6, 100 applied 3, 1100 applied 4, 1200 "
                      "ended 1, 1200 ended 3, 3000 ended 2");
}

TEST(too_few_voices_reject_an_operation_whole) {
    mix.options.max_voices = 3;
    mix_start();
    const uint32_t size = sizeof(atc_track_layer);
    const atc_track_layer quiet[] = {{size, mix_steady(0.25F, 10), 0, 0, 0},
                                     {size, mix_steady(9, 10), 0, 1, 1}};
    const atc_track_layer loud[] = {{size, mix_steady(1, 10), 0, 0, 0},
                                    {size, mix_steady(1, 10), 0, 0, 0}};
    const atc_track first = {sizeof first, quiet, 2, true, 0, 0};
    const atc_track second = {sizeof second, loud, 2, true, 0, 0};
    assert_ok(atc_controller_transition(mix.controller, &first, 0, NULL, NULL));
    assert_ok(atc_controller_transition(mix.controller, &second, 0, mix_at(100, NOW, 50), NULL));
    assert_ok(atc_controller_cue(mix.controller, quiet[0].sound, 0, mix_at(200, NOW, 0), NULL));
    assert_ok(atc_controller_cue(mix.controller, quiet[0].sound, 0, mix_at(209, NOW, 0), NULL));
    assert_ok(atc_controller_cue(mix.controller, quiet[0].sound, 0, mix_at(210, NOW, 0), NULL));
    // Without a fade, or on a frozen bus, the old voices make room.
    assert_ok(atc_controller_transition(mix.controller, &second, 0, mix_at(300, NOW, 0), NULL));
    assert_ok(atc_mixer_pause_bus(mix.mixer, 1, true, mix_at(400, NOW, 0), NULL));
    assert_ok(atc_controller_transition(mix.controller, &first, 0, mix_at(500, NOW, 50), NULL));
    mix_until(600);
    assert_mix_events("0 applied 1, 100 rejected 2, 200 applied 3, 209 rejected 4, 210 ended 3, "
                      "210 applied 5, 220 ended 5, "
                      "300 ended 1, 300 applied 6, 400 applied 7, 500 ended 6, 500 applied 8");
    for (int64_t i = 0; i < 200; i++) {
        assert_level(i, 0.25);
    }
    assert_level(300, 2);
}

TEST(a_full_queue_changes_nothing_and_empties_without_a_poll) {
    mix.options.queue_capacity = 2;
    mix.options.event_capacity = 4;
    mix.options.max_voices = 2;
    mix.options.streaming = ATC_STREAMING_PUMPED;
    mix_start();
    atc_sound *sounds[] = {mix_steady(0.5F, 10), mix_steady(1, 10)};
    const int64_t idle = mix.host.live_allocations;
    for (int64_t round = 0; round < 500; round++) {
        assert_ok(mix_transition(sounds[1], true, mix_at(0, NOW, 0)));
        assert_ok(mix_transition(sounds[0], true, mix_at(0, NOW, 0)));
        assert_int_equal(mix_transition(sounds[1], true, NULL), ATC_QUEUE_FULL);
        assert_in_range(mix.host.live_allocations, idle, idle + 6);
        mix_until(20 * round + 20);
        assert_level(20 * round, 0.5);
    }
    atc_mixer_stats stats;
    assert_ok(atc_mixer_get_stats(mix.mixer, &stats));
    assert_int_equal(stats.dropped_events, 4 * 499 - 1 - 4);
}

TEST(a_paused_bus_freezes_its_stems_and_not_the_grid) {
    mix_start();
    float *noise = make_noise(8000, 2, 0.5);
    assert_ok(mix_transition(mix_samples(noise, 8000, 0), false, NULL));
    assert_ok(atc_mixer_pause_bus(mix.mixer, 1, true, mix_at(300, NOW, -1), NULL));
    assert_ok(atc_mixer_pause_bus(mix.mixer, 1, false, mix_at(777, NOW, -1), NULL));
    mix_until(900);
    assert_ok(atc_controller_stop(mix.controller, mix_at(0, BAR, 0), NULL));
    mix_until(4001);
    assert_level(320, noise[2 * 320] / 2);
    assert_near(audio_peak(mix.out + 2 * 340, 777 - 340), 0, 0);
    assert_level(797, noise[2 * 360] / 2);
    assert_memory_equal(mix.out + 2 * 817, noise + 2 * 380, sizeof(float[2 * (4000 - 817)]));
    assert_level(4000, 0);
    free(noise);
}

TEST(the_end_of_the_clock_refuses_or_rejects_and_never_wraps) {
    mix.options.first_frame = INT64_MAX - 300;
    mix_start();
    assert_int_equal(atc_controller_stop(mix.controller, mix_at(INT64_MAX, BEAT, 0), NULL),
                     ATC_LIMIT_EXCEEDED);
    assert_int_equal(atc_controller_stop(mix.controller, mix_at(INT64_MAX - 5, NOW, 6), NULL),
                     ATC_LIMIT_EXCEEDED);
    assert_ok(mix_transition(mix_steady(1, 10), true, NULL));
    assert_ok(atc_controller_stop(mix.controller, mix_at(0, BAR, 0), NULL));
    assert_ok(atc_controller_stop(mix.controller, mix_at(0, NOW, 301), NULL));
    mix_until(1000);
    const long long first = INT64_MAX - 300;
    assert_mix_events("%lld rejected 2, %lld rejected 3, %lld applied 1", first, first, first);
    assert_level(299, 1);
    assert_level(300, 0);
    assert_ok(atc_controller_stop(mix.controller, mix_at(0, BEAT, 0), NULL));
    atc_mixer_render(mix.mixer, NULL, 0);
    assert_mix_events("%lld rejected 4", (long long)INT64_MAX);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        MIX_TEST(beats_fall_on_exact_frames_and_lines_come_strictly_after),
        MIX_TEST(lines_agree_with_wide_arithmetic_up_to_the_end_of_the_clock),
        MIX_TEST(bad_grids_tracks_and_moments_are_refused_and_change_nothing),
        MIX_TEST(timing_counts_from_receipt_or_not_before_and_keeps_the_order_of_calls),
        MIX_TEST(a_transition_crossfades_along_its_curve),
        MIX_TEST(intensity_only_moves_gains_and_a_silent_stem_keeps_its_place),
        MIX_TEST(repeating_an_intensity_does_not_prolong_its_fade),
        MIX_TEST(repeating_a_bus_gain_does_not_prolong_its_fade),
        MIX_TEST(a_stop_ends_earlier_fades_but_no_cue_and_no_other_controller),
        MIX_TEST(too_few_voices_reject_an_operation_whole),
        MIX_TEST(a_full_queue_changes_nothing_and_empties_without_a_poll),
        MIX_TEST(a_paused_bus_freezes_its_stems_and_not_the_grid),
        MIX_TEST(the_end_of_the_clock_refuses_or_rejects_and_never_wraps),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
