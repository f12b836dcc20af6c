// The 22 tests of the SoundFont Spec Test, measured from renders of its MIDI file. The expected
// results are its README's, and times are those of the file's notes.
#include "attacca/sampler.h"
#include "base/maths.h"
#include "sampler/listening.h"
#include "sampler/score.h"

#include <math.h>

#define SINE_HERTZ (375 * exp2(-23.0 / 1200)) // the sine sample at its root key

enum {
    LONGEST_PASSAGE = 36 // seconds
};

static float passage[2 * LONGEST_PASSAGE * LISTENING_RATE];
static double origin;
static float open_noise[LISTENING_RATE]; // unfiltered
static double full_db;                   // of the sine at full level in the centre

static void render_passage(double from, double to) {
    const char *bank_path = data_path("sf2-spec/sf_spec_test.sf2");
    midi_score score = score_open(data_path("sf2-spec/sf_spec_test.mid"), 1);
    atc_bank *bank = NULL;
    atc_instrument *sampler = NULL;
    assert_ok(atc_bank_open(bank_path, NULL, &bank));
    assert_ok(atc_sampler_create(bank, NULL, &sampler));
    size_t next = 0;
    for (; score.messages[next].offset < frame_at(from); next++) {
        if (score.messages[next].type != ATC_MESSAGE_NOTE_ON) {
            atc_instrument_render(sampler, &score.messages[next], 1, NULL, 0);
        }
    }
    assert_true(to - from <= LONGEST_PASSAGE);
    origin = from;
    score_play(&score, &next, sampler, frame_at(from), passage, frame_at(to - from));
    atc_instrument_destroy(sampler);
    atc_bank_close(bank);
    score_close(&score);
}

static const float *heard(double time) {
    return passage + 2 * frame_at(time - origin);
}

// Plays the notes that start from one time to another.
static void play(double from, double to) {
    if (full_db == 0) {
        render_passage(74.9, 75.5);
        memcpy(open_noise, heard(75), sizeof open_noise);
        render_passage(85, 86);
        full_db = level_db(heard(85.6), 0, 0, 0.2);
    }
    render_passage(from, to);
}

// Around a moment, and of one of the tones that last 0.42 s: both below the full sine.
static double level_at(double time) {
    return level_db(heard(time - 0.008), 0, 0, 0.016) - full_db;
}

static double tone_level(double start) {
    return level_db(heard(start + 0.1), 0, 0, 0.2) - full_db;
}

static double cents_at(double time) {
    return cents_above(heard(time - 0.006), 0, 0.012, SINE_HERTZ);
}

// How long after `start` the level first is `drop` decibels down.
static double time_to_fall(double start, double drop) {
    const double top = level_at(start + 0.015);
    int32_t steps = 4;
    while (steps < 1000 && level_at(start + steps * 0.005) > top - drop) {
        steps++;
    }
    return steps * 0.005;
}

// A filtered noise over the same stretch of the open one.
static double response(double start, double hertz) {
    return band_db(heard(start + 0.05), 0, 0.35, hertz) - band_db(open_noise, 0.05, 0.35, hertz);
}

TEST(t01_volume_envelope) {
    play(1, 8);
    assert_true(level_at(1.51) > -40); // the click
    assert_true(level_db(heard(2.1), 0, 0, 0.4) < -150);
    assert_near(level_at(2.75), -12.04, 0.1);
    assert_near(level_at(3.0), -6.02, 0.1);
    assert_near(level_at(3.51), 0, 0.1);
    assert_near(level_at(4.49), 0, 0.1);
    assert_near(level_at(4.5625), -6, 0.1);
    assert_near(level_at(4.64), -12, 0.1);
    assert_near(level_at(6.49), -12, 0.1);
    assert_near(level_at(7.0), -60, 0.1);
    assert_true(level_at(7.4) < -150);
}

TEST(t02_modulation_envelope) {
    play(9, 16);
    assert_near(cents_at(10.45), 0, 1);
    assert_near(cents_at(10.75), 1200 * (1 + 40.0 / 96 * log10(0.25)), 3);
    assert_near(cents_at(11.0), 1200 * (1 + 40.0 / 96 * log10(0.5)), 3);
    assert_near(cents_at(11.52), 1200, 1);
    assert_near(cents_at(12.48), 1200, 1);
    assert_near(cents_at(12.75), 900, 4);
    assert_near(cents_at(13.02), 600, 1);
    assert_near(cents_at(14.48), 600, 1);
    assert_near(cents_at(14.75), 300, 6);
    assert_near(cents_at(15.05), 0, 3);
}

// The keys fall by octaves from 84, and each doubles the time, at 101 cents a key.
TEST(t03_key_to_decay) {
    play(17, 30);
    static const double starts[] = {17.5, 18.5, 19.5, 21, 24};
    for (int32_t i = 0; i < 5; i++) {
        const double decay = 2 * exp2((i - 2) * 1.01);
        assert_near(time_to_fall(starts[i], 24), 0.015 + decay / 4, 0.01);
        assert_near(cents_at(starts[i] + 0.05), 0, 2);
    }
}

TEST(t04_key_to_hold) {
    play(31, 40);
    static const double starts[] = {31.5, 32.5, 33.5, 34.5, 36.5};
    for (int32_t i = 0; i < 5; i++) {
        assert_near(time_to_fall(starts[i], 6), 0.5 * exp2((i - 2) * 1.01) + 0.008, 0.008);
    }
}

TEST(t05_modulation_lfo) {
    play(41.5, 50);
    for (int32_t test = 0; test < 2; test++) {
        const double start = test == 0 ? 42 : 46.5;
        const double mean = test == 0 ? 0 : 40 * log10(90.0 / 127);
        for (int32_t cycle = 0; cycle < 11; cycle++) {
            assert_near(level_at(start + cycle * 0.25 + 0.03125), mean + 3, 0.15);
            assert_near(level_at(start + cycle * 0.25 + 0.0625), mean + 6, 0.3);
            assert_near(level_at(start + cycle * 0.25 + 0.1875), mean - 6, 0.3);
        }
    }
}

TEST(t06_vibrato_lfo) {
    play(51, 55);
    for (int32_t cycle = 0; cycle < 11; cycle++) {
        assert_near(cents_at(51.5 + cycle * 0.25 + 0.0625), 600, 35);
        assert_near(cents_at(51.5 + cycle * 0.25 + 0.1875), -600, 35);
    }
}

TEST(t07_modulation_wheel_moves_the_vibrato_lfo) {
    play(56, 60);
    for (int32_t cycle = 0; cycle < 11; cycle++) {
        assert_near(cents_at(56.5 + cycle * 0.25 + 0.0625), 1250, 4);
        assert_near(cents_at(56.5 + cycle * 0.25 + 0.1875), 1150, 4);
    }
}

TEST(t08_scale_tuning_and_root_key) {
    play(60.5, 64);
    for (int32_t i = 0; i < 3; i++) {
        assert_near(cents_at(61.2 + i), 0, 0.1);
    }
}

TEST(t09_filter_cutoff) {
    play(65, 76);
    static const double cutoffs[] = {20,   50,   100,  200,  500,  1000,  1500,  2000,  3000, 4000,
                                     5000, 6000, 7000, 8000, 9000, 10000, 12000, 15000, 17500};
    for (int32_t i = 0; i < 19; i++) {
        const double start = 65.5 + 0.5 * i;
        assert_near(response(start, cutoffs[i]), -3, cutoffs[i] < 100 ? 1.5 : 0.7); // few cycles
        if (cutoffs[i] <= 1000) {
            assert_near(response(start, 4 * cutoffs[i]), -24.1, 1);
        } else {
            assert_near(response(start, cutoffs[i] / 4), 0, 0.1);
        }
    }
}

// What lies below the cutoff loses half the resonance, and the cutoff stands the whole above that.
TEST(t10_filter_resonance) {
    play(77, 84);
    static const double resonances[] = {0, 5, 10, 15, 20, 25, 30, 35, 40, 50, 70, 96};
    double last_peak = -100;
    for (int32_t i = 0; i < 12; i++) {
        const double start = 77.5 + 0.5 * i;
        assert_near(response(start, 300), -resonances[i] / 2, 0.3);
        const double hertz = 440 * exp2((10721 - 6900) / 1200.0);
        const double peak = tone_db(heard(start + 0.05), 0, 0, 0.35, hertz) -
                            tone_db(open_noise, 0, 0.05, 0.35, hertz) + resonances[i] / 2;
        if (resonances[i] <= 30) {
            assert_near(peak, resonances[i] - 3, 1.5);
        }
        assert_true(peak > last_peak - 1); // the sharpest take longer than the note to build up
        last_peak = peak;
    }
}

TEST(t11_attenuation) {
    play(85, 89);
    for (int32_t i = 0; i < 7; i++) {
        assert_near(tone_level(85.5 + 0.5 * i), -2.0 * i, 0.01);
    }
}

TEST(t12_negative_attenuation) {
    play(90.5, 95);
    for (int32_t i = 0; i < 7; i++) {
        assert_near(tone_level(91 + 0.5 * i), 0, 0.01);
    }
}

TEST(t13_velocity_to_attenuation) {
    play(97, 126);
    assert_near(tone_level(98), -2.34, 0.01);
    for (int32_t i = 0; i < 8; i++) {
        const double velocity = (127 - 16 * i) / 127.0;
        assert_near(tone_level(97.5 + 0.5 * i), 40 * log10(velocity), 0.01);
        assert_near(tone_level(103.5 + 0.5 * i), 60 * log10(velocity), 0.01);
        assert_near(tone_level(109.5 + 0.5 * i), 20 * log10(velocity), 0.01);
        assert_near(tone_level(115.5 + 0.5 * i), -96 * (1 - velocity), 0.01);
        assert_near(tone_level(121.5 + 0.5 * i), 0, 0.01);
    }
}

// With no default modulator only B moves, as the README describes for FluidSynth.
TEST(t14_velocity_to_cutoff) {
    play(128, 157);
    static const double unmoved[] = {128.5, 140.5, 146.5, 152.5};
    const double peak = response(unmoved[0], 4000);
    assert_near(peak, 2, 0.5);
    for (int32_t i = 0; i < 8; i++) {
        for (int32_t test = 0; test < 4; test++) {
            assert_near(response(unmoved[test] + 0.5 * i, 4000), peak, 0.05);
        }
        assert_near(response(134.5 + 0.5 * i, 4000 * exp2(-6 * 16 * i / 127.0)), peak, 1);
    }
}

TEST(t15_controller_to_cutoff) {
    play(158, 164);
    static const double times[] = {159.05, 160, 160.95, 162, 162.85};
    double brightness[5];
    for (int32_t i = 0; i < 5; i++) {
        brightness[i] = band_db(heard(times[i]), 0, 0.1, 8000);
    }
    assert_true(brightness[0] + 15 < brightness[1] && brightness[1] + 5 < brightness[2]);
    assert_true(brightness[4] + 15 < brightness[3] && brightness[3] + 5 < brightness[2]);
    const double pitch = cents_above(heard(159.3), 0, 0.04, 440);
    for (int32_t i = 1; i < 6; i++) { // and no vibrato
        assert_near(cents_above(heard(159.3 + 0.03 * i), 0, 0.04, 440), pitch, 3);
    }
}

// "not supported" has 22,368 frames at 22,050 Hz, and "not" is its first 6,720.
TEST(t16_sample_offset) {
    play(166.9, 169);
    size_t last = frame_at(1.9);
    while (heard(167)[2 * last] == 0) {
        last--;
    }
    assert_near((double)last / LISTENING_RATE, (22368 - 6720) / 22050.0, 0.005);
}

// What an effect adds to the same word, spoken dry at `dry`.
static double wet_db(double start, double dry) {
    double sum = 1e-20;
    for (size_t i = 0; i < 2 * frame_at(1.5); i++) {
        const double wet = heard(start)[i] - heard(dry)[i];
        sum += wet * wet;
    }
    return 10 * log10(sum);
}

// A controller's 127 sends 20%, and the two ways add up to no more than 100%.
static void check_sends(const double starts[3], double tolerance) {
    const double full = wet_db(starts[0] + 6, starts[0]);
    assert_true(full > 0);
    for (int32_t i = 0; i < 4; i++) {
        const double sends[3] = {i / 3.0, 0.2 * i / 3, fmin(1.2 * i / 3, 1)};
        for (int32_t test = 0; test < 3; test++) {
            const double wet = wet_db(starts[test] + 2 * i, starts[0]) - full;
            if (i == 0) {
                assert_true(wet < -50);
            } else {
                assert_near(wet, 20 * log10(sends[test]), tolerance);
            }
        }
    }
}

TEST(t17_reverb) {
    play(171, 198.5);
    check_sends((const double[]){171.5, 181, 190.5}, 0.2);
    assert_true(level_db(heard(178.3), 0, 0, 0.1) > level_db(heard(172.3), 0, 0, 0.1) + 60);
}

TEST(t18_chorus) {
    play(200.5, 228);
    check_sends((const double[]){201, 210.5, 220}, 0.7);
}

// The last note plays an 11,025 Hz sample 21 semitones down, so everything above 1,639 Hz is grain.
TEST(t19_interpolation) {
    play(232.9, 234);
    double grain = -200;
    for (int32_t hertz = 2500; hertz < 8000; hertz += 250) {
        grain = fmax(grain, band_db(heard(233), 0, 0.5, hertz));
    }
    double tone = -200;
    for (int32_t hertz = 30; hertz < 200; hertz += 5) {
        tone = fmax(tone, band_db(heard(233), 0, 0.5, hertz));
    }
    assert_true(grain < tone - 65);
}

TEST(t20_pitch_bend) {
    play(239, 260);
    static const double starts[] = {240, 247.5, 255};
    for (int32_t test = 0; test < 3; test++) {
        assert_near(cents_at(starts[test] + 0.25), 600, 2); // one step of the wheel's sweep
        assert_near(cents_at(starts[test] + 1.25), 600 + 200 * (test - 1), 0.5);
        assert_near(cents_at(starts[test] + 3.25), 600 - 200 * (test - 1), 0.5);
        assert_near(cents_at(starts[test] + 4.5), 600, 2);
    }
}

TEST(t21_exclusive_class) {
    play(261.5, 264);
    assert_true(level_at(262.1) > -20);
    assert_true(level_at(262.3) < level_at(262.1) - 45);
    assert_true(level_at(262.5) < -150);
}

// From -1 to 1, by the law of constant power.
static double pan_of(double start, double hertz) {
    const double left = tone_db(heard(start + 0.1), 0, 0, 0.2, hertz);
    const double right = tone_db(heard(start + 0.1), 1, 0, 0.2, hertz);
    assert_true(fmax(left, right) > -40);
    return atan(pow(10, (right - left) / 20)) * 4 / ATC_PI - 1;
}

TEST(t22_panning) {
    play(265.5, 301);
    for (int32_t i = 0; i < 9; i++) {
        const double pan = (i - 4) / 4.0;
        for (int32_t by_controller = 0; by_controller < 2; by_controller++) {
            const double start = 266 + 6 * by_controller + 0.5 * i;
            assert_near(pan_of(start, SINE_HERTZ), pan, 0.002);
            for (int32_t reach = 1; reach <= 2; reach++) {
                assert_near(pan_of(start + 12 * reach, SINE_HERTZ),
                            fmax(-1, fmin(reach * pan - 1, 1)), 0.002);
                assert_near(pan_of(start + 12 * reach, 750), fmax(-1, fmin(reach * pan + 1, 1)),
                            0.002);
            }
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(t01_volume_envelope),
        cmocka_unit_test(t02_modulation_envelope),
        cmocka_unit_test(t03_key_to_decay),
        cmocka_unit_test(t04_key_to_hold),
        cmocka_unit_test(t05_modulation_lfo),
        cmocka_unit_test(t06_vibrato_lfo),
        cmocka_unit_test(t07_modulation_wheel_moves_the_vibrato_lfo),
        cmocka_unit_test(t08_scale_tuning_and_root_key),
        cmocka_unit_test(t09_filter_cutoff),
        cmocka_unit_test(t10_filter_resonance),
        cmocka_unit_test(t11_attenuation),
        cmocka_unit_test(t12_negative_attenuation),
        cmocka_unit_test(t13_velocity_to_attenuation),
        cmocka_unit_test(t14_velocity_to_cutoff),
        cmocka_unit_test(t15_controller_to_cutoff),
        cmocka_unit_test(t16_sample_offset),
        cmocka_unit_test(t17_reverb),
        cmocka_unit_test(t18_chorus),
        cmocka_unit_test(t19_interpolation),
        cmocka_unit_test(t20_pitch_bend),
        cmocka_unit_test(t21_exclusive_class),
        cmocka_unit_test(t22_panning),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
