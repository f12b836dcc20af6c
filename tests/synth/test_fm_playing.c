// The FM synthesizer as an instrument: note controls, MIDI, stealing, settings and presets.
#include "base/maths.h"
#include "base/random.h"
#include "synth/synth_rig.h"

#include <stdlib.h>

enum {
    KEY = 69
};

#define SINE (&(const atc_fm_voice[]){atc_fm_voice_defaults()}[0])

static double cents_at(synth_take take, double seconds) {
    return synth_cents(synth_hertz(take, seconds) / 1000);
}

static atc_message with_id(atc_message message, uint32_t id, uint8_t priority) {
    message.note_id = id;
    message.priority = priority;
    return message;
}

TEST(a_note_begins_on_its_frame_wherever_that_falls) {
    for (atc_fm_quality quality = ATC_FM_ECO; quality <= ATC_FM_HIGH; quality++) {
        atc_fm_options options = fm_options_for(SINE);
        options.quality = quality;
        const synth_take first = fm_record(&options, 0.02, SCORE(ON(0, KEY)));
        const synth_take later = fm_record(&options, 0.04, SCORE(ON(777.0 / SYNTH_RATE, KEY)));
        assert_true(audio_peak(later.audio, 777) == 0 && later.audio[2 * 777] != 0);
        assert_true(audio_snr(later.audio + 2 * 777, first.audio, 900) > 110);
        // The filters' delay is under two frames: the sine's tenth cycle begins by then.
        assert_true(first.audio[2 * 481] < 0 && first.audio[2 * 482] > 0);
    }
}

TEST(pitch_glides_and_retargets) {
    const synth_take take = fm_play(
        SINE, 0.8,
        SCORE(ON(0, KEY), CHANGE(0.1, KEY, .changes = ATC_NOTE_PITCH, .pitch = 8, .glide = 0.4),
              CHANGE(0.3, KEY, .changes = ATC_NOTE_PITCH, .pitch = 2, .glide = 0.2),
              CHANGE(0.7, KEY, .changes = ATC_NOTE_PITCH, .pitch = 7, .ramp = 5)));
    assert_near(cents_at(take, 0.2), 200, 0.7);
    assert_near(cents_at(take, 0.4), 300, 0.7);
    assert_near(cents_at(take, 0.6), 200, 0.1);
    assert_near(cents_at(take, 0.705), 700, 0.1);
}

TEST(expression_gain_and_channel_gain_multiply_while_they_move) {
    const synth_take take = fm_play(
        SINE, 0.8,
        SCORE(synth_at(0, atc_message_channel_gain(0, 0, 48000)), ON(0.1, KEY),
              CHANGE(0.1, KEY, .changes = ATC_NOTE_EXPRESSION, .expression = 0.2, .ramp = 0.4),
              CHANGE(0.2, KEY, .changes = ATC_NOTE_GAIN, .gain = 0.5, .ramp = 0.2),
              synth_at(0.2, atc_message_channel_gain(1, 0, 0)),
              synth_at(0.5, atc_message_channel_gain(0, 1.5F, 9600))));
    assert_near(synth_level(take, 0.15), 0.7 * 0.85 * 0.9, 2e-4);
    assert_near(synth_level(take, 0.3), 0.7 * 0.7 * 0.6 * 0.75, 2e-4);
    assert_near(synth_level(take, 0.6), 0.7 * 1.0 * 0.2 * 0.5, 2e-4);
    assert_near(synth_level(take, 0.75), 0.7 * 1.5 * 0.2 * 0.5, 2e-4);
}

TEST(pan_ramps) {
    const synth_take take =
        fm_play(SINE, 0.5,
                SCORE(EXTRAS(ON(0, KEY), -1, 0, -1),
                      CHANGE(0, KEY, .changes = ATC_NOTE_PAN, .pan = 1, .ramp = 0.4)));
    assert_near(synth_level(take, 0.1), 0.7 * sqrt(2) * cos(ATC_PI / 8), 2e-4);
    assert_true(synth_level(take, 0.45) == 0);
}

TEST(modulation_and_levels_scale_the_index) {
    atc_fm_voice voice = atc_fm_voice_defaults();
    voice.operators[2].level = 0.25;
    voice.operators[3].ratio = 10;
    const synth_take take = fm_play(
        &voice, 0.7,
        SCORE(ON(0, KEY),
              CHANGE(0, KEY, .changes = ATC_NOTE_MODULATION, .modulation = 2, .ramp = 0.2),
              CHANGE(0.3, KEY, .changes = ATC_NOTE_LEVELS, .levels = {1, 1, 0, 0.5}, .ramp = 0.4)));
    assert_near(synth_partial(take, 11000, 0.1, 0.004), 0.7 * j1(1.5), 3e-4);
    assert_near(synth_partial(take, 11000, 0.25, 0.004), 0.7 * j1(2), 3e-4);
    assert_near(synth_partial(take, 11000, 0.5, 0.004), 0.7 * 0.75 * j1(1), 3e-4);
}

TEST(feedback_ramps_through_fractions) {
    atc_fm_voice voice = atc_fm_voice_defaults();
    voice.algorithm = 7;
    voice.operators[0].level = 1;
    voice.operators[3].level = 0;
    const synth_take take = fm_play(&voice, 0.5,
                                    SCORE(ON(0, KEY), CHANGE(0, KEY, .changes = ATC_NOTE_FEEDBACK,
                                                             .feedback = 4, .ramp = 0.4)));
    static const double points[][2] = {{0.05, 0.5 / 64}, {0.25, 0.0441942}, {0.45, 1.0 / 8}};
    for (size_t i = 0; i < ATC_COUNT(points); i++) {
        const double b = ATC_PI * points[i][1];
        assert_near(synth_partial(take, 2000, points[i][0], 0.004) / 0.175, jn(2, 2 * b) / b, 6e-4);
    }
}

TEST(the_lfo_changes_speed_without_a_jump_and_modulation_scales_its_depths) {
    atc_fm_voice voice = atc_fm_voice_defaults();
    voice.lfo.rate = 1;
    const uint32_t depths = ATC_NOTE_AM_DEPTH | ATC_NOTE_PM_DEPTH | ATC_NOTE_MODULATION;
    const synth_take take = fm_play(
        &voice, 1,
        SCORE(ON(0, KEY),
              CHANGE(0.1, KEY, .changes = depths, .am_depth = 0.3, .pm_depth = 50, .modulation = 2),
              CHANGE(0.2, KEY, .changes = ATC_NOTE_LFO_RATE, .lfo_rate = 3, .ramp = 0.5)));
    static const double points[][2] = {{0.15, 0.15}, {0.4, 0.48}, {0.6, 0.92}, {0.9, 1.8}};
    for (size_t i = 0; i < ATC_COUNT(points); i++) {
        const double lfo = sin(2 * ATC_PI * points[i][1]);
        assert_near(synth_level(take, points[i][0]), 0.7 * (1 - 0.3 * (1 + lfo)), 1e-3);
        assert_near(cents_at(take, points[i][0]), 100 * lfo, 0.5);
    }
}

TEST(ratios_and_fixed_frequencies_ramp_in_hertz) {
    const synth_take take = fm_play(
        SINE, 1,
        SCORE(ON(0, KEY),
              CHANGE(0, KEY, .changes = ATC_NOTE_RATIOS, .ratios = {1, 1, 1, 2}, .ramp = 0.2),
              CHANGE(0.3, KEY, .changes = ATC_NOTE_FREQUENCIES, .frequencies = {[3] = 1400},
                     .ramp = 0.2),
              CHANGE(0.6, KEY, .changes = ATC_NOTE_FREQUENCIES, .ramp = 0.2)));
    static const double points[][2] = {{0.1, 1500},  {0.25, 2000}, {0.4, 1700},
                                       {0.55, 1400}, {0.75, 1850}, {0.9, 2000}};
    for (size_t i = 0; i < ATC_COUNT(points); i++) {
        assert_near(synth_hertz(take, points[i][0]), points[i][1], 1);
    }
}

TEST(new_envelopes_start_from_the_present_level) {
    atc_fm_voice voice = atc_fm_voice_defaults();
    voice.operators[3].envelope.sustain = 0.1;
#define SHAPE(seconds, ...) \
    CHANGE(seconds, KEY, .changes = ATC_NOTE_ENVELOPES, .envelopes = {[3] = {__VA_ARGS__}})
    const synth_take take = fm_play(&voice, 1.1,
                                    SCORE(ON(0, KEY), SHAPE(0.1, .decay = 0.2, .sustain = 0.01),
                                          SHAPE(0.4, .attack = 0.2, .sustain = 1, .release = 0.96),
                                          OFF(0.7, KEY), SHAPE(0.8, .release = 0.2)));
    static const double points[][2] = {{0.2, -30}, {0.5, -20}, {0.65, 0}, {0.75, -5}, {0.9, -53}};
    for (size_t i = 0; i < ATC_COUNT(points); i++) {
        assert_near(synth_db(synth_level(take, points[i][0]) / 0.7), points[i][1], 0.03);
    }
    assert_false(take.sounding);
}

TEST(ids_tell_notes_of_one_key_apart_and_extras_pick_voice_and_pitch) {
    atc_fm_voice voices[2] = {atc_fm_voice_defaults(), atc_fm_voice_defaults()};
    voices[1].operators[3].ratio = 3;
    atc_fm_options options = fm_options_for(voices);
    options.voice_count = 2;
    const synth_take take = fm_record(
        &options, 0.4,
        SCORE(with_id(EXTRAS(ON(0, KEY), 0, 0.5, 0), 1, 0),
              with_id(EXTRAS(ON(0, KEY), 1, 0, 0), 2, 0), EXTRAS(ON(0, KEY), 2, 0, 0),
              with_id(CHANGE(0, KEY, .changes = ATC_NOTE_EXPRESSION, .expression = 0.5), 2, 0),
              with_id(OFF(0.1, KEY), 2, 0), OFF(0.2, KEY), SEND(0.2, PROGRAM, 9, 1, 0),
              SEND(0.2, NOTE_ON, 9, KEY, 127)));
    assert_near(synth_partial(take, 3000, 0.05, 0.04), 0.35, 1e-4);
    assert_near(cents_at(take, 0.15), 50, 0.1);
    assert_near(synth_level(take, 0.15), 0.7, 1e-3);
    assert_near(synth_hertz(take, 0.3), 3000, 0.5);
    assert_int_equal(take.stats.missing_notes, 1);
}

TEST(it_follows_midi_controllers) {
    const synth_take take =
        fm_play(SINE, 1,
                SCORE(CC(0, 7, 63.5F), ON(0, KEY), CC(0.1, 11, 63.5F), CC(0.2, 10, 0),
                      SEND(0.2, BEND, 0, 0, 4096), CC(0.3, 101, 0), CC(0.3, 100, 0), CC(0.3, 6, 12),
                      CC(0.4, 1, 127), CC(0.4, 64, 127), OFF(0.5, KEY), CC(0.9, 64, 0)));
    assert_near(synth_level(take, 0.004), 0.7 / 4, 1e-3);
    assert_near(synth_level(take, 0.15), 0.7 / 16, 1e-4);
    assert_near(synth_level(take, 0.25), 0.7 / 16 * sqrt(2), 1e-4);
    assert_near(cents_at(take, 0.25), 100, 0.1);
    assert_near(cents_at(take, 0.35), 600, 0.1);
    assert_near(cents_at(take, 3.25 / 5.5), 650, 0.5);
    assert_near(cents_at(take, 3.75 / 5.5), 550, 0.5);
    assert_false(take.sounding);
}

TEST(a_mono_channel_glides_from_note_to_note) {
    const synth_take take = fm_play(
        SINE, 0.8,
        SCORE(CC(0, 126, 1), CC(0, 65, 127), CC(0, 5, 63.5F), ON(0, KEY), ON(0.1, KEY + 4)));
    assert_near(cents_at(take, 0.35), 200, 0.5);
    assert_near(cents_at(take, 0.7), 400, 0.1);
    assert_int_equal(take.stats.voices, 1);
}

TEST(every_way_of_stopping_leaves_nothing_stuck) {
    atc_fm_voice voice = atc_fm_voice_defaults();
    voice.operators[3].envelope.release = 0.2;
    const atc_message stops[] = {SEND(0.1, RELEASE_ALL, 0, 0, 0), SEND(0.1, SILENCE_ALL, 0, 0, 0),
                                 SEND(0.1, RESET, 0, 0, 0), CC(0.1, 120, 0)};
    for (size_t i = 0; i < ATC_COUNT(stops); i++) {
        const synth_take take = fm_play(&voice, 0.32, SCORE(CC(0, 64, 127), ON(0, KEY), stops[i]));
        assert_near(synth_level(take, 0.1025), i == 0 ? 0.61 : 0.36, 0.02);
        assert_true((synth_level(take, 0.11) > 1e-4) == (i == 0));
        assert_false(take.sounding);
    }
}

TEST(each_policy_steals_its_own_victim) {
    atc_fm_voice voice = atc_fm_voice_defaults();
    voice.operators[3].envelope.release = 10;
    for (int32_t policy = ATC_FM_STEAL_OLDEST; policy <= ATC_FM_STEAL_QUIETEST; policy++) {
        atc_fm_options options = fm_options_for(&voice);
        options.polyphony = 3;
        options.stealing = (atc_fm_stealing)policy;
        const synth_take take =
            fm_record(&options, 0.2,
                      SCORE(ON(0, KEY), ON(0.01, KEY + 12), SEND(0.02, NOTE_ON, 0, KEY + 24, 30),
                            OFF(0.03, KEY + 12), ON(0.1, KEY + 36)));
        for (int32_t note = 0; note < 4; note++) {
            assert_true((synth_partial(take, 1000 << note, 0.15, 0.02) < 1e-4) == (note == policy));
        }
        assert_int_equal(take.stats.stolen_voices, 1);
        assert_int_equal(take.stats.peak_voices, 3);
    }
}

TEST(a_lower_priority_is_dropped_and_counted) {
    atc_fm_options options = fm_options_for(SINE);
    options.polyphony = 1;
    const synth_take take =
        fm_record(&options, 0.3,
                  SCORE(with_id(ON(0, KEY), 1, 100), with_id(ON(0.1, KEY + 5), 2, 99),
                        with_id(ON(0.2, KEY + 7), 3, 100)));
    assert_near(cents_at(take, 0.15), 0, 0.1);
    assert_near(cents_at(take, 0.25), 700, 0.1);
    assert_int_equal(take.stats.dropped_voices, 1);
}

TEST(tuning_interpolates_between_keys) {
    const double cents[128] = {[70] = 30, [71] = -10, [127] = -4800};
    atc_fm_options options = fm_options_for(SINE);
    options.key_cents = cents;
    const synth_take take =
        fm_record(&options, 0.2, SCORE(EXTRAS(ON(0, 70), -1, 0.25, 0), OFF(0.1, 70), ON(0.1, 127)));
    assert_near(cents_at(take, 0.05), 145, 0.1);
    assert_near(cents_at(take, 0.15), 1000, 0.1);
}

TEST(saturation_follows_the_gains) {
    atc_fm_options options = fm_options_for(SINE);
    options.mix_gain = 0.5;
    const atc_message score[] = {atc_message_channel_gain(0, 16, 4800), ON(0, KEY)};
    const synth_take clean = fm_record(&options, 0.1, score, 2);
    assert_near(synth_level(clean, 0.05), 0.35 * 8.5, 0.01);
    options.saturation = ATC_FM_TANH;
    const synth_take round = fm_record(&options, 0.1, score, 2);
    options.saturation = ATC_FM_SOFT_KNEE;
    const synth_take knee = fm_record(&options, 0.1, score, 2);
    for (int32_t i = 0; i < 9600; i++) {
        const double x = clean.audio[i];
        assert_near(round.audio[i], 0.7 * tanh(x / 0.7), 6e-6);
        assert_near(knee.audio[i],
                    fabs(x) <= 0.5 ? x : copysign(0.5 + 0.2 * tanh((fabs(x) - 0.5) / 0.2), x),
                    fabs(x) <= 0.5 ? 0 : 2e-6);
    }
    assert_true(audio_peak(round.audio, 4800) <= 0.7 && audio_peak(knee.audio, 4800) <= 0.7);
}

TEST(the_dc_block_has_a_corner_of_three_hertz_and_comes_to_rest) {
    atc_fm_voice voice = atc_fm_voice_defaults();
    voice.operators[3].wave = ATC_FM_SQUARE;
    voice.operators[3].frequency = 1;
    atc_fm_options options = fm_options_for(&voice);
    options.dc_block = true;
    const synth_take take = fm_record(&options, 1.6, SCORE(ON(0, KEY), OFF(0.2, KEY)));
    assert_near(take.audio[2 * 4800], 0.7 * exp(-2 * ATC_PI * 3 * 0.1), 2e-4);
    assert_false(take.sounding);
}

// Some values are out of range, or not numbers.
static double wild(uint64_t *random, double scale) {
    const uint64_t kind = atc_random_next(random) % 30;
    return kind == 0   ? NAN
           : kind == 1 ? -INFINITY
           : kind == 2 ? 1e30
                       : scale * atc_random_unit(random);
}

static atc_note_control wild_control(uint64_t *random) {
    atc_note_control control = {sizeof control,
                                (uint32_t)atc_random_next(random),
                                .glide = wild(random, 0.05),
                                .ramp = wild(random, 0.05),
                                .pitch = wild(random, 12),
                                .expression = wild(random, 1),
                                .gain = wild(random, 1),
                                .pan = wild(random, 1),
                                .modulation = wild(random, 2),
                                .feedback = wild(random, 7),
                                .lfo_rate = wild(random, 20),
                                .am_depth = wild(random, 1),
                                .pm_depth = wild(random, 100)};
    for (int32_t i = 0; i < ATC_FM_OPERATORS; i++) {
        control.levels[i] = wild(random, 2);
        control.ratios[i] = wild(random, 8);
        control.frequencies[i] = wild(random, 900);
        control.envelopes[i] =
            (atc_fm_envelope){wild(random, 0.01), wild(random, 0.1), wild(random, 1),
                              wild(random, 0.1), wild(random, 1)};
    }
    return control;
}

enum {
    STORM = 500
};

// Everything at once, with a silence in the middle.
static void make_storm(uint64_t random, atc_message *messages, atc_note_control *controls) {
    static const uint8_t controllers[] = {1, 5, 7, 10, 11, 64, 65, 66, 121, 123};
    uint32_t frame = 0;
    for (int32_t i = 0; i < STORM; i++) {
        const uint64_t dice = atc_random_next(&random);
        const int32_t channel = 7 + (int32_t)(dice % 3);
        const int32_t key = 40 + (int32_t)(dice / 3 % 7);
        const float value = (float)wild(&random, 127);
        controls[i] = wild_control(&random);
        const atc_message kinds[] = {
            SEND(0, NOTE_OFF, channel, key, 0),
            SEND(0, PROGRAM, channel, (int32_t)(dice >> 57U), 0),
            SEND(0, CONTROL, channel, controllers[dice / 21 % ATC_COUNT(controllers)], value),
            SEND(0, BEND, channel, 0, value * 50),
            synth_with(SEND(0, NOTE_CONTROL, channel, key, 0), &controls[i], sizeof controls[i]),
            atc_message_channel_gain(channel * 2 - 2 * (int32_t)(dice / 21 % 3), value / 100, 999),
            SEND(0, NOTE_ON, channel, key, value)};
        messages[i] = i == STORM / 2 ? SEND(0, RESET, 0, 0, 0)
                                     : kinds[atc_min64((int64_t)(dice >> 20U) % 11, 6)];
        messages[i].priority = (uint8_t)(dice >> 40U) % 3;
        messages[i].offset = frame;
        frame +=
            i == STORM / 2 ? 1000 : (uint32_t)(dice >> 45U) % 2 * ((uint32_t)(dice >> 48U) % 60);
    }
}

TEST(every_code_path_and_block_size_gives_the_same_bits_without_allocating) {
    static atc_message messages[STORM];
    static atc_note_control controls[STORM];
    for (int32_t round = 0; round < 3; round++) {
        make_storm((uint64_t)round + 1, messages, controls);
        test_host host;
        test_host_init(&host);
        atc_fm_options options = atc_fm_options_defaults();
        options.host = &host.host;
        options.polyphony = 19 - 8 * round;
        options.quality = (atc_fm_quality)round;
        options.stealing = (atc_fm_stealing)round;
        options.saturation = (atc_fm_saturation)round;
        options.sample_rate = (const int32_t[]){8000, 44100, 192000}[round];
        options.dc_block = round == 1;
        const synth_take first = fm_record(&options, 0.2, messages, STORM);
        const int64_t allocations = host.allocations;
        assert_true(first.stats.stolen_voices > 10 && audio_rms(first.audio, first.frames) > 0.005);
        assert_true(isfinite(audio_rms(first.audio, first.frames)));
        for (options.cpu = ATC_CPU_SCALAR; options.cpu <= ATC_CPU_AVX2; options.cpu++) {
            if (!atc_cpu_supported(options.cpu)) {
                continue;
            }
            atc_instrument *synth = NULL;
            assert_ok(atc_fm_create(&options, &synth));
            const int64_t before = host.allocations;
            const int32_t block = (const int32_t[]){0, 1, 9600}[((int32_t)options.cpu + round) % 3];
            const synth_take take = synth_record(synth, block, 0.2, messages, STORM);
            assert_memory_equal(take.audio, first.audio, (size_t)take.frames * 2 * sizeof(float));
            assert_int_equal(host.allocations, before);
        }
        assert_true(allocations > 0);
        assert_int_equal(host.live_allocations, 0);
    }
}

TEST(bad_options_and_failed_allocations_are_refused_cleanly) {
    test_host host;
    test_host_init(&host);
    atc_instrument *synth = NULL;
    atc_fm_voice voice = atc_fm_voice_defaults();
    voice.operators[2].envelope.decay = NAN;
    atc_fm_options options = fm_options_for(&voice);
    options.host = &host.host;
    assert_int_equal(atc_fm_create(&options, &synth), ATC_INVALID_DATA);
    assert_string_equal(expect_diagnostic(&host, "out-of-range")->place, "voices[0].ops[2].adsr.d");
    options.preset = "strigns";
    assert_int_equal(atc_fm_create(&options, &synth), ATC_INVALID_ARGUMENT);
    options.voice_count = 0;
    assert_int_equal(atc_fm_create(&options, &synth), ATC_UNKNOWN_NAME);
    assert_string_equal(expect_diagnostic(&host, "unknown-preset")->remedy,
                        "did you mean \"strings\"?");
    options.preset = NULL;
    options.polyphony = 257;
    assert_int_equal(atc_fm_create(&options, &synth), ATC_INVALID_ARGUMENT);
    options.polyphony = 256;
    for (int64_t nth = 1; synth == NULL; nth++) {
        assert_int_equal(host.live_allocations, 0);
        host.fail_allocation = host.allocations + nth;
        const atc_status status = atc_fm_create(&options, &synth);
        assert_int_equal(status, synth == NULL ? ATC_OUT_OF_MEMORY : ATC_OK);
    }
    atc_instrument_destroy(synth);
}

static double loudest_rms(synth_take take) {
    double most = 0;
    for (int64_t frame = 0; frame + 19200 <= take.frames; frame += 2400) {
        most = fmax(most, audio_rms(take.audio + 2 * frame, 19200));
    }
    return most;
}

TEST(melodic_presets_are_in_tune_and_level_with_each_other) {
    for (int32_t i = 0; strcmp(atc_fm_preset_name(i), "kick") != 0; i++) {
        atc_fm_voice voice = atc_fm_voice_defaults();
        assert_ok(atc_fm_preset_voice(atc_fm_preset_name(i), &voice));
        atc_fm_options options = fm_options_for(&voice);
        options.reference_hz = 440;
        const synth_take take = fm_record(&options, 0.8, SCORE(SEND(0, NOTE_ON, 0, 57, 100)));
        assert_near(synth_db(loudest_rms(take)), -22, 2.5);
        assert_true(audio_peak(take.audio, take.frames) < 0.35);
        const double fundamental = synth_partial(take, 220, 0.3, 0.2);
        assert_true(fundamental > 0.01 && fundamental > 5 * synth_partial(take, 233, 0.3, 0.2) &&
                    fundamental > 5 * synth_partial(take, 207, 0.3, 0.2));
    }
}

TEST(every_drum_sounds_whatever_its_length_and_a_closed_hat_cuts_an_open_one) {
    atc_fm_options options = atc_fm_options_defaults();
    options.preset = ATC_FM_KIT;
    options.quality = ATC_FM_ECO;
    for (int32_t key = 34; key <= 83; key++) {
        const synth_take take = fm_record(&options, 0.05, SCORE(ON(0, key), OFF(0, key)));
        const double peak = audio_peak(take.audio, take.frames);
        assert_true(key == 34 || key == 83 ? take.stats.missing_notes == 1
                                           : peak > 0.04 && peak < 0.9);
    }
    assert_false(fm_record(&options, 1, SCORE(ON(0, 36))).sounding);
    assert_true(fm_record(&options, 0.3, SCORE(ON(0, 46))).sounding);
    assert_false(fm_record(&options, 0.3, SCORE(ON(0, 46), ON(0.05, 42))).sounding);
}

TEST(without_voices_it_stands_in_for_general_midi) {
    for (int32_t program = 0; program < 128; program++) {
        atc_fm_voice voice = atc_fm_voice_defaults();
        assert_ok(atc_fm_preset_voice(atc_fm_preset_for_program(program), &voice));
        const atc_fm_options options = fm_options_for(&voice);
        atc_instrument *synth = NULL;
        assert_ok(atc_fm_create(&options, &synth));
        atc_instrument_destroy(synth);
    }
    assert_null(atc_fm_preset_for_program(128));
    assert_string_equal(atc_fm_preset_for_program(73), "flute");
    const atc_message score[] = {SEND(0, PROGRAM, 0, 61, 0), ON(0, 60),
                                 SEND(0, NOTE_ON, 9, 38, 99)};
    atc_fm_options options = atc_fm_options_defaults();
    const synth_take brass = fm_record(&options, 0.1, score, 2);
    const synth_take snare = fm_record(&options, 0.1, score + 2, 1);
    options.preset = "brass";
    assert_memory_equal(fm_record(&options, 0.1, score + 1, 1).audio, brass.audio, 38400);
    options.preset = ATC_FM_KIT;
    assert_memory_equal(fm_record(&options, 0.1, score + 2, 1).audio, snare.audio, 38400);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_note_begins_on_its_frame_wherever_that_falls),
        cmocka_unit_test(pitch_glides_and_retargets),
        cmocka_unit_test(expression_gain_and_channel_gain_multiply_while_they_move),
        cmocka_unit_test(pan_ramps),
        cmocka_unit_test(modulation_and_levels_scale_the_index),
        cmocka_unit_test(feedback_ramps_through_fractions),
        cmocka_unit_test(the_lfo_changes_speed_without_a_jump_and_modulation_scales_its_depths),
        cmocka_unit_test(ratios_and_fixed_frequencies_ramp_in_hertz),
        cmocka_unit_test(new_envelopes_start_from_the_present_level),
        cmocka_unit_test(ids_tell_notes_of_one_key_apart_and_extras_pick_voice_and_pitch),
        cmocka_unit_test(it_follows_midi_controllers),
        cmocka_unit_test(a_mono_channel_glides_from_note_to_note),
        cmocka_unit_test(every_way_of_stopping_leaves_nothing_stuck),
        cmocka_unit_test(each_policy_steals_its_own_victim),
        cmocka_unit_test(a_lower_priority_is_dropped_and_counted),
        cmocka_unit_test(tuning_interpolates_between_keys),
        cmocka_unit_test(saturation_follows_the_gains),
        cmocka_unit_test(the_dc_block_has_a_corner_of_three_hertz_and_comes_to_rest),
        cmocka_unit_test(every_code_path_and_block_size_gives_the_same_bits_without_allocating),
        cmocka_unit_test(bad_options_and_failed_allocations_are_refused_cleanly),
        cmocka_unit_test(melodic_presets_are_in_tune_and_level_with_each_other),
        cmocka_unit_test(every_drum_sounds_whatever_its_length_and_a_closed_hat_cuts_an_open_one),
        cmocka_unit_test(without_voices_it_stands_in_for_general_midi),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
