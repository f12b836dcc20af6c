// Every field of an FM voice, measured against its formula.
#include "base/maths.h"
#include "synth/synth_rig.h"

enum {
    HARMONICS = 60,
    ORDERS = 9,
    KEY = 69,
    HEARD = -1,
    APART = -2
};

static synth_take hold(const atc_fm_voice *voice, double seconds) {
    return fm_play(voice, seconds, SCORE(ON(0, KEY)));
}

static synth_take hold_at(const atc_fm_voice *voice, double hertz, atc_fm_quality quality) {
    atc_fm_options options = fm_options_for(voice);
    options.reference_hz = hertz;
    options.quality = quality;
    return fm_record(&options, 0.06, SCORE(ON(0, KEY)));
}

// A modulator that occurs n times in a partial of its target scales it by J_n(index * level * the
// target's own count). `targets` says whom each operator modulates.
static void add_sidebands(const atc_fm_voice *voice, const int32_t *targets, double *harmonics) {
    const int32_t width = 2 * ORDERS + 1;
    for (int32_t each = 0; each < width * width * width; each++) {
        int32_t counts[4] = {0};
        int32_t digits = each;
        int32_t harmonic = 0;
        double weight = 1;
        for (int32_t op = 3; op >= 0 && fabs(weight) > 1e-9; op--) {
            const double level = voice->operators[op].level;
            if (targets[op] == HEARD) {
                counts[op] = 1;
                weight *= level;
            } else {
                counts[op] = digits % width - ORDERS;
                digits /= width;
                weight *= targets[op] == APART
                              ? counts[op] == 0
                              : jn(counts[op], voice->index * level * counts[targets[op]]);
            }
            harmonic += counts[op] * (int32_t)voice->operators[op].ratio;
        }
        if (harmonic > -HARMONICS && harmonic < HARMONICS) {
            harmonics[harmonic < 0 ? -harmonic : harmonic] += harmonic < 0 ? -weight : weight;
        }
    }
}

TEST(each_algorithm_has_the_spectrum_that_bessel_functions_give) {
    static const struct {
        int32_t carriers, targets[4][4];
    } algorithms[8] = {
        {1, {{1, 2, 3, HEARD}}},
        {1, {{2, 2, 3, HEARD}}},
        {1, {{3, 2, 3, HEARD}}},
        {1, {{1, 3, 3, HEARD}}},
        {2, {{1, HEARD, APART, APART}, {APART, APART, 3, HEARD}}},
        {3, {{1, HEARD, APART, APART}, {2, APART, HEARD, APART}, {3, APART, APART, HEARD}}},
        {3, {{1, HEARD, APART, APART}, {APART, APART, HEARD, APART}, {APART, APART, APART, HEARD}}},
        {4,
         {{HEARD, APART, APART, APART},
          {APART, HEARD, APART, APART},
          {APART, APART, HEARD, APART},
          {APART, APART, APART, HEARD}}}};
    for (int32_t algorithm = 0; algorithm < 8; algorithm++) {
        atc_fm_voice voice = atc_fm_voice_defaults();
        voice.algorithm = algorithm;
        voice.index = 1.5;
        for (int32_t op = 0; op < 4; op++) {
            voice.operators[op].ratio = (const double[]){1, 3, 2, 7}[op];
            voice.operators[op].level = 0.4 + 0.15 * op;
        }
        double expected[HARMONICS] = {0};
        const int32_t carriers = algorithms[algorithm].carriers;
        for (int32_t i = 0; i < carriers; i++) {
            add_sidebands(&voice, algorithms[algorithm].targets[i], expected);
        }
        const synth_take take = hold_at(&voice, 200, (atc_fm_quality)(algorithm % 3));
        for (int32_t n = 1; n < HARMONICS; n++) {
            assert_near(synth_partial(take, 200 * n, 0.04, 0.02),
                        0.7 / carriers * fabs(expected[n]), 5e-5);
        }
    }
}

static atc_fm_voice first_operator_alone(void) {
    atc_fm_voice voice = atc_fm_voice_defaults();
    voice.algorithm = 7;
    voice.operators[0].level = 1;
    voice.operators[3].level = 0;
    return voice;
}

// y = sin(x + b y) has the harmonics 2 J_n(n b) / (n b).
TEST(feedback_solves_keplers_equation) {
    for (int32_t feedback = 1; feedback <= 5; feedback++) {
        atc_fm_voice voice = first_operator_alone();
        voice.feedback = feedback;
        voice.operators[0].level = 0.9;
        const double b = 0.9 * ATC_PI * pow(2, feedback - 7);
        const synth_take take = hold_at(&voice, 100, ATC_FM_HIGH);
        for (int32_t n = 1; n < 8; n++) {
            assert_near(synth_partial(take, 100 * n, 0.035, 0.04) / (0.9 * 0.7 / 4),
                        2 * jn(n, n * b) / (n * b), 2e-4);
        }
    }
}

static double wave_at(atc_fm_wave wave, double turns) {
    const double sine = sin(2 * ATC_PI * turns);
    const double quick = turns < 0.5 ? sin(4 * ATC_PI * turns) : 0;
    const double values[] = {
        sine,  fmax(sine, 0), fabs(sine),           fmod(turns, 0.5) < 0.25 ? fabs(sine) : 0,
        quick, fabs(quick),   turns < 0.5 ? 1 : -1, turns < 0.5 ? 2 * turns : 2 * turns - 2};
    return values[wave];
}

TEST(each_wave_has_its_shape_with_and_without_feedback_beside_it) {
    for (atc_fm_wave wave = ATC_FM_SINE; wave < ATC_FM_NOISE; wave++) {
        atc_fm_voice voices[2] = {first_operator_alone(), first_operator_alone()};
        voices[0].operators[0].wave = wave;
        voices[1].operators[0].wave = (atc_fm_wave)((wave + 4) % 9);
        voices[1].feedback = (int32_t)wave % 2;
        atc_fm_options options = fm_options_for(voices);
        options.voice_count = 2;
        options.reference_hz = 20;
        const synth_take take =
            fm_record(&options, 0.06, SCORE(EXTRAS(ON(0, KEY), 1, 0, 1), ON(0, KEY)));
        for (int32_t sixteenth = 1; sixteenth < 16; sixteenth += 2) {
            const int32_t frame = 150 * sixteenth;
            assert_near(take.audio[2 * frame] / (0.7 / 4), wave_at(wave, (frame - 1.75) / 2400),
                        3e-3);
        }
    }
}

TEST(noise_is_the_shift_register_at_its_rate) {
    atc_fm_voice voice = atc_fm_voice_defaults();
    voice.operators[3].wave = ATC_FM_NOISE;
    voice.operators[3].noise_rate = 1000;
    const synth_take take = hold(&voice, 0.5);
    bool bits[500];
    for (int32_t i = 0; i < 500; i++) {
        bits[i] = i < 17 || bits[i - 17] != bits[i - 14];
        assert_near(take.audio[2 * (48 * i + 40)], bits[i] ? 0.7 : -0.7, 0.03);
    }
}

static double level_db(synth_take take, double seconds) {
    return synth_db(synth_level(take, seconds) / 0.7);
}

TEST(envelopes_are_straight_in_decibels) {
    atc_fm_voice voice = atc_fm_voice_defaults();
    voice.operators[3].envelope = (atc_fm_envelope){0.4, 0.3, 0.25, 0.5, 4};
    const synth_take take = fm_play(&voice, 1.6, SCORE(ON(0, KEY), OFF(1, KEY)));
    const double sustain = synth_db(0.25);
    const double released = sustain - 96 * 0.3 / 4;
    for (int32_t tenth = 1; tenth < 10; tenth++) {
        const double part = tenth / 10.0;
        assert_near(level_db(take, 0.4 * part), -96 * (1 - part), 0.02);
        assert_near(level_db(take, 0.4 + 0.3 * part), sustain * part, 0.02);
        assert_near(level_db(take, 0.7 + 0.3 * part), sustain - 96 * 0.3 * part / 4, 0.02);
        assert_near(level_db(take, 1 + 0.5 * part), released + (-96 - released) * part, 0.02);
    }
    assert_true(audio_peak(take.audio + 2 * 72400, 4000) == 0);
    assert_false(take.sounding);
}

TEST(a_short_attack_peaks_on_its_frame) {
    atc_fm_voice voice = atc_fm_voice_defaults();
    voice.operators[3].envelope = (atc_fm_envelope){.attack = 0.002, .decay = 0.1};
    voice.operators[3].wave = ATC_FM_SQUARE;
    voice.operators[3].frequency = 1;
    const synth_take take = fm_play(&voice, 0.05, SCORE(ON(0.0101, KEY)));
    for (int32_t frame = 160; frame < 1000; frame += 60) {
        assert_near(synth_db(take.audio[2 * (485 + frame)] / 0.7), -96 * (frame - 1.75 - 96) / 4800,
                    0.02);
    }
}

TEST(keys_scale_times_and_levels_and_velocity_scales_levels) {
    atc_fm_voice voice = atc_fm_voice_defaults();
    atc_fm_operator *op = &voice.operators[3];
    op->frequency = 1000;
    op->envelope = (atc_fm_envelope){.decay = 4};
    op->rate_key_scale = 2;
    assert_near(level_db(fm_play(&voice, 0.3, SCORE(ON(0, 72))), 0.25), -24, 0.02);
    assert_near(level_db(fm_play(&voice, 0.3, SCORE(ON(0, 36))), 0.25), -2.4, 0.02); // at most 10 s

    op->envelope = (atc_fm_envelope){.sustain = 1};
    op->breakpoint = 66;
    op->left_db = 4;
    op->right_db = 10;
    op->velocity_sensitivity = 20;
    assert_near(level_db(fm_play(&voice, 0.1, SCORE(ON(0, 48))), 0.05), -6, 0.01);
    assert_near(level_db(fm_play(&voice, 0.1, SCORE(ON(0, 72))), 0.05), -5, 0.01);
    assert_near(level_db(fm_play(&voice, 0.1, SCORE(SEND(0, NOTE_ON, 0, 66, 31.75F))), 0.05),
                synth_db(0.25) - 15, 0.01);
}

TEST(ratio_detune_and_fixed_frequency_set_the_pitch) {
    atc_fm_voice voice = atc_fm_voice_defaults();
    voice.operators[3].ratio = 1.5;
    voice.operators[3].detune = -700;
    assert_near(synth_cents(synth_hertz(hold(&voice, 0.1), 0.05) / 1500), -700, 0.02);
    voice.operators[3].frequency = 2000;
    assert_near(synth_cents(synth_hertz(hold(&voice, 0.1), 0.05) / 2000), -700, 0.02);
}

TEST(the_phase_does_not_drift) {
    const atc_fm_voice voice = atc_fm_voice_defaults();
    atc_fm_options options = fm_options_for(&voice);
    options.reference_hz = 30;
    const synth_take take = fm_record(&options, 3, SCORE(ON(0, KEY)));
    assert_true(audio_snr(take.audio + 2 * 1600 * 88, take.audio + 2 * 1600, 1600) > 110);
}

static double lfo_at(atc_fm_lfo_wave wave, double turns) {
    const double x = fmod(turns, 1);
    const double values[] = {sin(2 * ATC_PI * x), asin(sin(2 * ATC_PI * x)) * 2 / ATC_PI, 2 * x - 1,
                             x < 0.5 ? 1 : -1};
    return values[wave];
}

TEST(the_lfo_sways_level_and_pitch) {
    for (atc_fm_lfo_wave wave = ATC_FM_LFO_SINE; wave < ATC_FM_LFO_NOISE; wave++) {
        atc_fm_voice voice = atc_fm_voice_defaults();
        voice.lfo.wave = wave;
        voice.lfo.rate = 2;
        voice.lfo.am_depth = 0.8;
        voice.lfo.pm_depth = 400;
        voice.lfo.am_targets[3] = 0.5;
        voice.lfo.pm_targets[3] = 0.25;
        voice.lfo.phase = 0.25;
        voice.lfo.delay = 0.125;
        voice.lfo.global = wave % 2 == 1;
        const synth_take take = fm_play(&voice, 0.9, SCORE(ON(0.125, KEY)));
        assert_near(synth_level(take, 0.24), 0.7, 1e-3);
        assert_near(synth_hertz(take, 0.24), 1000, 0.05);
        for (int32_t i = 0; i < 8; i++) {
            const double time = 0.28125 + i / 16.0;
            const double lfo = lfo_at(wave, 0.25 + 2 * (voice.lfo.global ? time : time - 0.125));
            assert_near(synth_level(take, time), 0.7 * (1 - 0.4 * (1 + lfo) / 2), 2e-3);
            assert_near(synth_cents(synth_hertz(take, time) / 1000), 100 * lfo, 0.5);
        }
    }
}

TEST(a_noise_lfo_holds_a_new_level_in_each_cycle) {
    atc_fm_voice voice = atc_fm_voice_defaults();
    voice.lfo.wave = ATC_FM_LFO_NOISE;
    voice.lfo.rate = 20;
    voice.lfo.am_depth = 1;
    const synth_take take = hold(&voice, 1);
    double least = 1;
    double most = 0;
    for (int32_t i = 0; i < 20; i++) {
        const double level = synth_level(take, 0.05 * i + 0.01);
        assert_near(synth_level(take, 0.05 * i + 0.04), level, 1e-4);
        least = fmin(least, level);
        most = fmax(most, level);
    }
    assert_true(least < 0.2 && most > 0.5 && most <= 0.7);
}

TEST(the_pitch_envelope_is_straight_in_cents) {
    atc_fm_voice voice = atc_fm_voice_defaults();
    voice.operators[3].envelope.release = 10;
    voice.pitch_envelope = (atc_fm_pitch_envelope){0.2, 0.2, 0.2, -200, 400, 100, 500};
    const synth_take take = fm_play(&voice, 0.9, SCORE(ON(0, KEY), OFF(0.5, KEY)));
    static const double points[][2] = {{0.05, -50}, {0.15, 250}, {0.3, 250},
                                       {0.45, 100}, {0.6, 300},  {0.8, 500}};
    for (size_t i = 0; i < ATC_COUNT(points); i++) {
        assert_near(synth_cents(synth_hertz(take, points[i][0]) / 1000), points[i][1], 1);
    }
    voice.pitch_envelope.decay = 0;
    assert_near(synth_cents(synth_hertz(hold(&voice, 0.3), 0.2025) / 1000), 100, 0.5);
}

TEST(pans_add_up_and_keep_the_power) {
    atc_fm_voice voice = atc_fm_voice_defaults();
    voice.pan = 0.75;
    synth_take take = fm_play(&voice, 0.1, SCORE(EXTRAS(ON(0, KEY), -1, 0, -0.25)));
    assert_near(synth_level(take, 0.05), 0.7 * sqrt(2) * cos(ATC_PI * 1.5 / 4), 1e-4);
    assert_near(synth_level(synth_right(take), 0.05), 0.7 * sqrt(2) * sin(ATC_PI * 1.5 / 4), 1e-4);
    take = fm_play(&voice, 0.1, SCORE(EXTRAS(ON(0, KEY), -1, 0, 0.5)));
    assert_true(synth_level(take, 0.05) == 0);
    assert_near(synth_level(synth_right(take), 0.05), 0.7 * sqrt(2), 1e-4);
}

TEST(what_is_audible_passes_and_what_is_above_does_not_fold_back) {
    for (atc_fm_quality quality = ATC_FM_ECO; quality <= ATC_FM_HIGH; quality++) {
        atc_fm_voice voice = atc_fm_voice_defaults();
        assert_near(synth_partial(hold_at(&voice, 20000, quality), 20000, 0.04, 0.02), 0.7, 1e-4);
        voice.operators[3].ratio = 20;
        for (int32_t hertz = 26500; hertz < 43000 << quality; hertz += 2700) {
            const double folded = fabs(remainder(hertz, SYNTH_RATE));
            const synth_take take = hold_at(&voice, hertz / 20.0, quality);
            assert_true(folded > 21700 || synth_partial(take, folded, 0.04, 0.02) < 0.7e-5);
        }
    }
}

// Its sidebands reach 120 kHz.
TEST(a_bright_high_note_has_nothing_between_its_harmonics) {
    atc_fm_voice voice = atc_fm_voice_defaults();
    voice.index = 12;
    voice.operators[2].level = 1;
    const synth_take take = hold_at(&voice, 7000, ATC_FM_STANDARD);
    for (int32_t thousands = 1; thousands <= 20; thousands++) {
        const double amplitude = synth_partial(take, 1000 * thousands, 0.04, 0.02);
        assert_true(thousands % 7 == 0 ? amplitude > 0.01 : amplitude < 2e-5);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_algorithm_has_the_spectrum_that_bessel_functions_give),
        cmocka_unit_test(feedback_solves_keplers_equation),
        cmocka_unit_test(each_wave_has_its_shape_with_and_without_feedback_beside_it),
        cmocka_unit_test(noise_is_the_shift_register_at_its_rate),
        cmocka_unit_test(envelopes_are_straight_in_decibels),
        cmocka_unit_test(a_short_attack_peaks_on_its_frame),
        cmocka_unit_test(keys_scale_times_and_levels_and_velocity_scales_levels),
        cmocka_unit_test(ratio_detune_and_fixed_frequency_set_the_pitch),
        cmocka_unit_test(the_phase_does_not_drift),
        cmocka_unit_test(the_lfo_sways_level_and_pitch),
        cmocka_unit_test(a_noise_lfo_holds_a_new_level_in_each_cycle),
        cmocka_unit_test(the_pitch_envelope_is_straight_in_cents),
        cmocka_unit_test(pans_add_up_and_keep_the_power),
        cmocka_unit_test(what_is_audible_passes_and_what_is_above_does_not_fold_back),
        cmocka_unit_test(a_bright_high_note_has_nothing_between_its_harmonics),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
