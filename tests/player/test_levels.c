// How loud and how bright: parameters, curves, filters and volume.
#include "player/rig.h"

#include <math.h>

static const char *const areas[] = {"Calm", "Combat", "Boss"};

static void start_with(const char *parameter, float value) {
    rig_create();
    rig_set(0, parameter, value);
    assert_ok(atc_player_play(rig.player, NULL));
}

static void expect_steady_decibels(const char *parameter, float value, double decibels) {
    start_with(parameter, value);
    rig_until(200);
    if (decibels > ATC_SILENCE_DB) {
        rig_hear("a", .decibels = decibels);
    }
    assert_heard_within(decibels > ATC_SILENCE_DB ? 1e-6 * pow(10, decibels / 20) : 0);
}

static atc_layer_state layer_state(int32_t layer) {
    atc_layer_state state;
    assert_ok(atc_player_get_layer(rig.player, layer, &state));
    return state;
}

static float reached(const char *parameter) {
    float value = NAN;
    assert_ok(atc_player_get(rig.player, parameter, NULL, &value));
    return value;
}

// ---- Level

TEST(a_lone_layer_comes_out_bit_for_bit_with_no_limiter) {
    rig_loop("a", 1);
    float *samples = rig_find("a")->samples;
    for (int32_t i = 0; i < 2 * BAR; i++) {
        samples[i] = ldexpf(samples[i] / 3, i % 50 - 40);
    }
    rig_curve("main", ATC_TARGET_VOLUME, "x", 0, -80);
    rig_start();
    rig_until(2 * BAR);
    assert_memory_equal(rig.out, samples, sizeof(float[BAR][2]));
    assert_memory_equal(rig.out + 2 * BAR, samples, sizeof(float[BAR][2]));
}

TEST(mono_feeds_both_sides_at_unity) {
    rig_stem(rig_loop("a", 1, .tail = 300), "stereo", BAR);
    rig_find("a")->audio.channels = 1;
    for (rig_storage storage = RIG_MEMORY; storage <= RIG_WAV; storage++) {
        rig.storage = storage;
        rig_load();
        rig_start();
        rig_until(2 * BAR);
        rig_hear("a", .passes = 2);
        rig_hear("a.stereo", .passes = 2);
        assert_heard_exactly();
    }
}

// The gain of clip "a" moves one way, smoothly, from 1 at `at` to exactly `target` in about 10 ms.
static void expect_ramp(int64_t at, double target, int64_t ten_ms) {
    rig_hear("a");
    assert_near(rig_gain(at - 1), 1, 0);
    for (int64_t frame = at; frame < at + 2 * ten_ms; frame++) {
        const double step = rig_gain(frame - 1) - rig_gain(frame);
        assert_true(step > -1e-6 && step < 2.4 / (double)ten_ms);
    }
    assert_true(rig_gain(at + ten_ms / 2) > target + 0.1);
    for (int64_t frame = at + ten_ms * 3 / 2; frame < rig.frame; frame++) {
        assert_near(rig_gain(frame), target, target * 1e-6);
    }
}

TEST(a_gain_follows_its_curve_in_a_ramp_that_ends) {
    static const int32_t rates[] = {8000, 48000, 192000};
    rig_loop("a", .frames = 9000);
    rig_curve("main", ATC_TARGET_VOLUME, "x", 0, -80);
    for (size_t i = 0; i < ATC_COUNT(rates); i++) {
        rig.def.sample_rate = rates[i];
        rig_load();
        rig_start();
        rig_set(1001, "x", 1);
        rig_until(9000);
        expect_ramp(1001, 0, rates[i] / 100);
    }
}

TEST(the_volume_is_reached_in_ten_milliseconds) {
    rig_loop("a", 1);
    rig_start();
    rig_until(1001);
    assert_ok(atc_player_set_volume(rig.player, -20));
    rig_until(BAR);
    expect_ramp(1001, 0.1, TEN_MS);
}

TEST(the_volume_covers_stingers_and_holds_from_the_first_frame) {
    rig_loop("a", 1);
    rig_sting("hit", 1);
    rig_create();
    assert_ok(atc_player_set_volume(rig.player, 6));
    assert_ok(atc_player_play(rig.player, NULL));
    rig_stinger(500, "hit", ATC_QUANTUM_DEFAULT);
    rig_until(BAR);
    rig_hear("a", .decibels = 6);
    rig_hear("hit", BEAT, .decibels = 6);
    assert_heard();
}

TEST(levels_go_from_silence_up_to_24_decibels) {
    rig_stem(rig_loop("a", 1), "drums", BAR);
    rig_start();
    assert_ok(atc_player_set_volume(rig.player, 25));
    assert_ok(atc_player_set_layer(rig.player, "main", INFINITY, NULL));
    assert_ok(atc_player_set_layer(rig.player, "drums", -INFINITY, NULL));
    rig_until(BEAT);
    rig_hear("a", .decibels = 48);
    rig_ignore(0, 2 * TEN_MS);
    assert_heard_within(1e-4);
}

TEST(a_layers_own_level_multiplies_its_curves) {
    rig_stem(rig_loop("a", 1), "drums", BAR);
    rig_curve("drums", ATC_TARGET_VOLUME, "x", -6, 0);
    rig_start();
    rig_until(1001);
    assert_ok(atc_player_set_layer(rig.player, "drums", -14, NULL));
    rig_until(BAR);
    rig_hear("a");
    rig_hear("a.drums", .until = 1001, .decibels = -6);
    rig_hear("a.drums", .from = 1001, .decibels = -20);
    rig_ignore(1001, 1001 + 2 * TEN_MS);
    assert_heard();
    assert_near(layer_state(1).gain, 0.1, 1e-6);
}

TEST(a_layer_and_its_inverse_still_cancel_after_two_hundred_mutes) {
    enum {
        CYCLE = 611,
        LENGTH = 4999
    };
    rig_clip *inverse = rig_stem(rig_loop("a", .frames = LENGTH), "inverse", LENGTH);
    rig_fill_inverse(inverse, rig_find("a"));
    rig_curve("inverse", ATC_TARGET_VOLUME, "mute", 0, -80);
    rig.options.streaming = ATC_STREAMING_PUMPED;
    for (rig_storage storage = RIG_MEMORY; storage <= RIG_WAV; storage++) {
        rig.storage = storage;
        rig_load();
        rig_start();
        for (int64_t at = CYCLE; at <= 200 * CYCLE; at += CYCLE) {
            rig_set(at, "mute", 1);
            rig_set(at + 300, "mute", 0);
        }
        rig_until(201 * CYCLE + BAR);
        for (int64_t at = CYCLE; at <= 200 * CYCLE; at += CYCLE) {
            assert_true(rig_level(at + 200, at + 300) > -20);
            rig_ignore(at, at + 300 + 2 * TEN_MS);
        }
        assert_heard_exactly();
    }
}

// ---- Curves

TEST(a_volume_curve_interpolates_decibels_and_holds_its_ends) {
    static const double points[] = {0.25, -80, 0.5, -20, 0.75, 6};
    static const struct {
        float x;
        double linear, smooth;
    } cases[] = {
        {0, -80, -80},      {0.25F, -80, -80}, {0.3125F, -65, -71.2132034356},
        {0.375F, -50, -50}, {0.5F, -20, -20},  {0.6875F, -0.5, 2.1923881554},
        {1, 6, 6},
    };
    rig_loop("a", 1);
    atc_curve_def *curve = rig_curve("main", ATC_TARGET_VOLUME, "x", 0, 0);
    curve->points = points;
    curve->point_count = 3;
    for (size_t i = 0; i < 2 * ATC_COUNT(cases); i++) {
        const bool smooth = i % 2 == 1;
        curve->shape = smooth ? ATC_SHAPE_SMOOTH : ATC_SHAPE_LINEAR;
        rig_load();
        expect_steady_decibels("x", cases[i / 2].x,
                               smooth ? cases[i / 2].smooth : cases[i / 2].linear);
    }
}

TEST(curves_on_one_layer_multiply) {
    rig_loop("a", 1);
    rig_curve("main", ATC_TARGET_VOLUME, "x", -6, -80);
    rig_curve("main", ATC_TARGET_VOLUME, "y", 10, 0);
    expect_steady_decibels("x", 0, 4);
    expect_steady_decibels("y", 0.5F, -1);
    expect_steady_decibels("x", 1, -80);
}

TEST(a_curve_over_whole_numbers_or_labels_takes_the_last_point_at_or_below) {
    static const double points[] = {0, -12, 2, 0};
    rig_loop("a", 1);
    rig_curve("main", ATC_TARGET_VOLUME, "x", 0, 0)->points = points;
    atc_parameter_def *x = rig_parameter("x");
    x->max = 2;
    for (x->kind = ATC_PARAMETER_DISCRETE; x->kind <= ATC_PARAMETER_LABELED; x->kind++) {
        rig_load();
        expect_steady_decibels("x", 0, -12);
        expect_steady_decibels("x", 1, -12);
        expect_steady_decibels("x", 2, 0);
        x->labels = areas;
        x->label_count = 3;
    }
}

// ---- Filters

// Passes the expected signal from a frame on through a two-pole Butterworth filter at rest.
static void filter_expected(atc_filter filter, double hz, int64_t from) {
    const double k = tan(M_PI * hz / rig.def.sample_rate);
    const double a0 = 1 + M_SQRT2 * k + k * k;
    const double a1 = 2 * (k * k - 1) / a0;
    const double a2 = (1 - M_SQRT2 * k + k * k) / a0;
    const double b0 = (filter == ATC_FILTER_LOWPASS ? k * k : 1) / a0;
    const double b1 = filter == ATC_FILTER_LOWPASS ? 2 * b0 : -2 * b0;
    double *signal = rig_expected();
    double z[2][2] = {{0}};
    for (int64_t i = 2 * from; i < 2 * rig.frame; i++) {
        double *side = z[i % 2];
        const double in = signal[i];
        signal[i] = b0 * in + side[0];
        side[0] = b1 * in - a1 * signal[i] + side[1];
        side[1] = b0 * in - a2 * signal[i];
    }
}

TEST(a_filter_is_a_butterworth_whose_cutoff_is_interpolated_in_octaves) {
    rig_loop("a", 1, .pickup = 1, .tail = 700);
    rig_curve("main", ATC_TARGET_CUTOFF, "x", 100, 1600);
    rig_curve("main", ATC_TARGET_VOLUME, "x", -3, -3);
    for (atc_filter filter = ATC_FILTER_LOWPASS; filter <= ATC_FILTER_HIGHPASS; filter++) {
        rig_layer("main")->filter = filter;
        rig_load();
        start_with("x", 0.75F);
        rig_until(3 * BAR);
        assert_near(layer_state(0).cutoff_hz, 800, 0.01);
        rig_hear("a", BEAT, .passes = 4, .decibels = -3);
        filter_expected(filter, 800, 0);
        assert_heard_within(1e-5);
    }
}

TEST(a_filter_runs_on_across_a_then) {
    rig_section("a", 1, .then = "b");
    rig_loop("b", 1);
    rig_layer("main")->filter = ATC_FILTER_LOWPASS;
    rig_curve("main", ATC_TARGET_CUTOFF, "x", 100, 100);
    rig_start();
    rig_until(2 * BAR);
    rig_hear("a");
    rig_hear("b", BAR);
    filter_expected(ATC_FILTER_LOWPASS, 100, 0);
    assert_heard_within(1e-5);
}

TEST(the_most_closed_of_several_cutoffs_wins) {
    rig_loop("a", 1);
    rig_curve("main", ATC_TARGET_CUTOFF, "x", 300, 300);
    rig_curve("main", ATC_TARGET_CUTOFF, "y", 2000, 2000);
    for (atc_filter filter = ATC_FILTER_LOWPASS; filter <= ATC_FILTER_HIGHPASS; filter++) {
        rig_layer("main")->filter = filter;
        rig_load();
        rig_start();
        rig_until(BAR);
        rig_hear("a");
        filter_expected(filter, filter == ATC_FILTER_LOWPASS ? 300 : 2000, 0);
        assert_heard_within(1e-5);
    }
}

TEST(a_cutoff_follows_its_curve_in_a_ramp_that_ends) {
    rig_loop("a", 1);
    rig_fill_sine(rig_find("a"), 2000, 0.5);
    rig_layer("main")->filter = ATC_FILTER_LOWPASS;
    rig_curve("main", ATC_TARGET_CUTOFF, "x", 3500, 500);
    rig_start();
    rig_set(1000, "x", 1);
    rig_until(BAR);
    assert_near(rig_level(1000, 1016), rig_level(900, 1000), 2);
    rig_hear("a");
    filter_expected(ATC_FILTER_LOWPASS, 500, 0);
    rig_ignore(0, 1000 + 3 * TEN_MS);
    assert_heard_within(1e-5);
}

TEST(a_cutoff_above_half_the_rate_leaves_the_signal_nearly_alone) {
    rig_loop("a", 1);
    rig_fill_sine(rig_find("a"), 200, 0.5);
    rig_layer("main")->filter = ATC_FILTER_LOWPASS;
    rig_curve("main", ATC_TARGET_CUTOFF, "x", 20000, 20000);
    rig_start();
    rig_until(BAR);
    rig_hear("a");
    assert_heard_within(0.02);
}

TEST(a_lane_is_filtered_before_it_is_scaled_and_forgets_its_past_at_no_gain) {
    rig_loop("a", 1);
    float *samples = rig_find("a")->samples;
    for (int32_t i = 0; i < 2 * BAR; i++) {
        samples[i] = i < 2 * 1200 ? 0.5F : 0;
    }
    rig_layer("main")->filter = ATC_FILTER_LOWPASS;
    rig_curve("main", ATC_TARGET_CUTOFF, "x", 20, 20);
    rig_curve("main", ATC_TARGET_VOLUME, "x", 0, -80);
    rig_start();
    rig_set(1000, "x", 1);
    rig_set(1200, "x", 0);
    rig_until(BAR);
    assert_near(rig.out[2 * 999], 0.5, 0.001);
    // At 20 Hz, a filter after the gain or one with a memory would still ring here.
    rig_ignore(0, 1000 + TEN_MS * 3 / 2);
    assert_heard_exactly();
}

TEST(an_untouched_layer_keeps_even_its_subnormals) {
    rig_loop("a", 1);
    float *samples = rig_find("a")->samples;
    for (int32_t i = 0; i < 2 * BAR; i++) {
        samples[i] = ldexpf(samples[i], -i / 50);
    }
    for (rig.storage = RIG_MEMORY; rig.storage <= RIG_WAV; rig.storage++) {
        rig_load();
        rig_start();
        rig_until(BAR);
        for (int32_t i = 0; i < 2 * BAR; i++) {
            assert_true(rig.out[i] == samples[i]);
        }
    }
}

TEST(decaying_and_silent_input_leaves_no_subnormal) {
    enum {
        LENGTH = 8 * BAR
    };
    static const double cutoffs[] = {20, 300, 2000, 3000};
    rig_loop("a", .frames = LENGTH);
    float *samples = rig_find("a")->samples;
    // Noise that dies away through the subnormals, silence, a click, and silence again.
    for (int32_t i = 0; i < 2 * LENGTH; i++) {
        samples[i] = i < LENGTH / 4 ? ldexpf(samples[i], -i / 50) : 0;
    }
    samples[LENGTH / 2] = 1;
    rig_curve("main", ATC_TARGET_CUTOFF, "x", 20, 3000);
    rig_curve("main", ATC_TARGET_VOLUME, "x", -60, -60);
    for (size_t i = 0; i < 4 * ATC_COUNT(cutoffs); i++) {
        rig_layer("main")->filter = i % 2 == 0 ? ATC_FILTER_LOWPASS : ATC_FILTER_HIGHPASS;
        rig.options.sample_rate = i / 2 % 2 == 0 ? RATE : 11025;
        rig.storage = i % 3 == 0 ? RIG_WAV : RIG_MEMORY;
        rig_load();
        start_with("x", (float)(log(cutoffs[i / 4] / 20) / log(150)));
        rig_until(LENGTH - BEAT);
        for (int64_t sample = 0; sample < 2 * rig.frame; sample++) {
            if (rig.out[sample] != 0 && !isnormal(rig.out[sample])) {
                fail_msg("case %zu: frame %d is %g", i, (int)(sample / 2), rig.out[sample]);
            }
        }
        assert_true(isfinite(rig_level(0, BEAT)));
        assert_true(isinf(rig_level(rig.frame - BEAT, rig.frame)));
    }
}

// ---- Parameters

TEST(a_continuous_parameter_moves_at_its_speeds_and_stops_on_its_target) {
    rig_loop("a", 1);
    rig_parameter("x")->seek_speed = 2;
    rig_parameter("y")->seek_speed = 2;
    rig_parameter("y")->fall_speed = 0.5;
    rig_start();
    rig_set(1000, "x", 0.9F);
    rig_set(1000, "y", 0.9F);
    rig_until(3000);
    assert_near(reached("x"), 0.5, 0.005);
    assert_near(reached("y"), 0.5, 0.005);
    rig_until(5000);
    assert_near(reached("x"), 0.9F, 0);
    rig_set(5000, "x", 0);
    rig_set(5000, "y", 0);
    rig_until(7000);
    assert_near(reached("x"), 0.4, 0.005);
    assert_near(reached("y"), 0.775, 0.005);
}

TEST(a_gain_follows_a_seek_without_steps) {
    rig_loop("a", 4);
    rig_parameter("x")->seek_speed = 1;
    rig_curve("main", ATC_TARGET_VOLUME, "x", 0, -20);
    rig_start();
    rig_set(1000, "x", 1);
    rig_until(10000);
    rig_hear("a");
    for (int64_t frame = 1000; frame < rig.frame; frame++) {
        const double decibels = 20 * log10(rig_gain(frame));
        assert_near(decibels, fmax(-20.0 * (double)(frame - 1000) / RATE, -20), 0.3);
        assert_near(rig_gain(frame), rig_gain(frame - 1), 0.001);
    }
}

TEST(a_parameter_jumps_when_told_to_while_stopped_and_unless_it_is_continuous) {
    rig_loop("a", 1);
    rig_parameter("x")->seek_speed = 0.01;
    rig_parameter("go")->seek_speed = 0.01;
    start_with("x", 0.25F);
    rig_until(1);
    assert_near(reached("x"), 0.25, 0);
    assert_ok(atc_player_set_now(rig.player, "x", 0.75F));
    rig_set(1, "go", 7);
    rig_until(2);
    assert_near(reached("x"), 0.75, 0);
    assert_near(reached("go"), 7, 0);
    assert_ok(atc_player_set_index_now(rig.player, 0, 0.5F));
    assert_ok(atc_player_set_index(rig.player, 0, 1));
    rig_until(RATE);
    assert_near(reached("x"), 0.51, 0.0002);
}

TEST(values_start_at_their_default_and_are_clamped_and_rounded) {
    static const struct {
        const char *name;
        float given, taken;
    } cases[] = {{"x", 7, 3},     {"x", -7, -1},     {"x", 0.3F, 0.3F}, {"go", 2.4F, 2},
                 {"go", 2.6F, 3}, {"go", 1e30F, 99}, {"area", 9, 2},    {"area", 0.7F, 1}};
    rig_loop("a", 1);
    atc_parameter_def *x = rig_parameter("x");
    x->min = -1;
    x->max = 3;
    x->default_value = 2;
    rig_parameter("go");
    atc_parameter_def *area = rig_parameter("area");
    area->kind = ATC_PARAMETER_LABELED;
    area->labels = areas;
    area->label_count = 3;
    rig_start();
    assert_near(reached("x"), 2, 0);
    for (size_t i = 0; i < ATC_COUNT(cases); i++) {
        const float before = reached(cases[i].name);
        const int32_t index = atc_music_find_parameter(rig.music, cases[i].name);
        float target = NAN;
        float value = NAN;
        rig_set(rig.frame, cases[i].name, cases[i].given);
        assert_ok(atc_player_get_index(rig.player, index, &target, &value));
        assert_near(target, cases[i].taken, 0);
        assert_near(value, before, 0);
        rig_until(rig.frame + 1);
        assert_near(reached(cases[i].name), cases[i].taken, 0);
    }
}

TEST(a_label_and_its_index_are_the_same_to_calls_and_to_rules) {
    rig_loop("a", 1);
    rig_loop("b", 1);
    atc_parameter_def *area = rig_parameter("area");
    area->kind = ATC_PARAMETER_LABELED;
    area->labels = areas;
    area->label_count = 3;
    atc_comparison_def *boss = rig_compare("area", ATC_EQUAL, 0);
    boss->label = "Boss";
    rig_rule("a", "b", 1, ATC_QUANTUM_BEAT)->all = boss;
    rig_rule("b", "a", 1, ATC_QUANTUM_BEAT)->all = rig_compare("area", ATC_EQUAL, 1);
    rig_start();
    rig_set(500, "area", 2);
    rig_until(1500);
    assert_ok(atc_player_set_label(rig.player, "area", "Combat"));
    rig_until(2500);
    assert_near(reached("area"), 1, 0);
    assert_ok(atc_player_set_label(rig.player, "area", "Boss"));
    rig_until(BAR);
    assert_events(FLOW, "0 section a, 1000 section b, 2000 section a, 3000 section b");
}

TEST(metering_measures_each_layers_peak_in_the_last_render) {
    rig_fill_sine(rig_stem(rig_loop("a", 1), "drums", 2000), 500, 0.8);
    rig_fill_sine(rig_find("a"), 500, 0.25);
    rig_curve("drums", ATC_TARGET_VOLUME, "x", -20, 0);
    rig.block = 500;
    rig_start();
    rig_until(500);
    assert_near(layer_state(0).peak, 0, 0);
    assert_ok(atc_player_set_metering(rig.player, true));
    rig_until(1000);
    assert_near(layer_state(0).peak, 0.25, 1e-6);
    assert_near(layer_state(0).cutoff_hz, 0, 0);
    assert_near(layer_state(1).peak, 0.08, 1e-6);
    rig_until(3000);
    assert_near(layer_state(1).peak, 0, 0);
    rig_hear("a");
    rig_hear("a.drums", .decibels = -20);
    assert_heard();
}

int main(void) {
    const struct CMUnitTest tests[] = {
        RIG_TEST(a_lone_layer_comes_out_bit_for_bit_with_no_limiter),
        RIG_TEST(mono_feeds_both_sides_at_unity),
        RIG_TEST(a_gain_follows_its_curve_in_a_ramp_that_ends),
        RIG_TEST(the_volume_is_reached_in_ten_milliseconds),
        RIG_TEST(the_volume_covers_stingers_and_holds_from_the_first_frame),
        RIG_TEST(levels_go_from_silence_up_to_24_decibels),
        RIG_TEST(a_layers_own_level_multiplies_its_curves),
        RIG_TEST(a_layer_and_its_inverse_still_cancel_after_two_hundred_mutes),
        RIG_TEST(a_volume_curve_interpolates_decibels_and_holds_its_ends),
        RIG_TEST(curves_on_one_layer_multiply),
        RIG_TEST(a_curve_over_whole_numbers_or_labels_takes_the_last_point_at_or_below),
        RIG_TEST(a_filter_is_a_butterworth_whose_cutoff_is_interpolated_in_octaves),
        RIG_TEST(a_filter_runs_on_across_a_then),
        RIG_TEST(the_most_closed_of_several_cutoffs_wins),
        RIG_TEST(a_cutoff_follows_its_curve_in_a_ramp_that_ends),
        RIG_TEST(a_cutoff_above_half_the_rate_leaves_the_signal_nearly_alone),
        RIG_TEST(a_lane_is_filtered_before_it_is_scaled_and_forgets_its_past_at_no_gain),
        RIG_TEST(an_untouched_layer_keeps_even_its_subnormals),
        RIG_TEST(decaying_and_silent_input_leaves_no_subnormal),
        RIG_TEST(a_continuous_parameter_moves_at_its_speeds_and_stops_on_its_target),
        RIG_TEST(a_gain_follows_a_seek_without_steps),
        RIG_TEST(a_parameter_jumps_when_told_to_while_stopped_and_unless_it_is_continuous),
        RIG_TEST(values_start_at_their_default_and_are_clamped_and_rounded),
        RIG_TEST(a_label_and_its_index_are_the_same_to_calls_and_to_rules),
        RIG_TEST(metering_measures_each_layers_peak_in_the_last_render),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
