// What generators and modulators do, measured on small banks.
#include "base/maths.h"
#include "sampler/take.h"

#include <math.h>
#include <stdlib.h>

// Sources, as the specification packs them.
enum {
    CC = 0x80,
    REVERSED = 0x100,
    BIPOLAR = 0x200,
    CONCAVE = 0x400,
    CONVEX = 0x800,
    SWITCH = 0xC00,
    VELOCITY = 2,
    KEY = 3,
    KEY_PRESSURE = 10,
    PRESSURE = 13,
    LINK = 127,
    TO_MODULATOR = 0x8000
};

// One instrument of one zone.
#define start_zone(...) \
    start_zone_of((const int32_t[]){__VA_ARGS__}, sizeof((const int32_t[]){__VA_ARGS__}) / 8)

static sf2_builder bank_of_one(void) {
    sf2_builder bank = take_bank();
    sf2_add_instrument(&bank, "one");
    return bank;
}

static take *start_zone_of(const int32_t *pairs, size_t count) {
    sf2_builder bank = bank_of_one();
    sf2_add_zone_of(&bank, pairs, count);
    return take_start(&bank);
}

// Which frame of STAIRS is heard, when it is panned left; -1 for silence.
static int32_t stair_at(const take *own, size_t frame) {
    return (int32_t)lrint(own->audio[2 * frame] * 256.0) - 1;
}

TEST(attenuation_counts_four_tenths_and_velocity_64_is_12_db_down) {
    take *own = start_zone(GEN_MODE, 1, GEN_ATTENUATION, 100, GEN_SAMPLE, SINE);
    take_on(own, 60, 127);
    assert_near(take_level(own), -4, 0.01);
    take_off(own, 60);
    take_on(own, 60, 64);
    assert_near(take_level(own), -4 - 11.9, 0.02);
    take_end(own);
}

TEST(a_loop_ends_before_its_end_and_offsets_move_it) {
    for (int32_t shift = 0; shift <= 4; shift += 4) {
        take *own = start_zone(GEN_PAN, -500, GEN_MODE, 1, GEN_START, shift, GEN_LOOP_START, -shift,
                               GEN_LOOP_END, 2 * shift, GEN_SAMPLE, STAIRS);
        take_on(own, 60, 127);
        take_until(own, 0.1);
        const int32_t start = 20 - shift;
        for (int32_t frame = 48; frame < 4800; frame++) {
            assert_int_equal(stair_at(own, (size_t)frame),
                             start + (frame + shift - start) % (10 + 3 * shift));
        }
        take_end(own);
    }
}

TEST(coarse_offsets_count_32768_frames) {
    take *own = start_zone(GEN_PAN, -500, GEN_START_COARSE, 1, GEN_START, -32760, GEN_END_COARSE,
                           -1, GEN_END, 32758, GEN_SAMPLE, STAIRS);
    take_on(own, 60, 127);
    take_until(own, 0.01);
    assert_int_equal(stair_at(own, 81), 89);
    assert_int_equal(stair_at(own, 82), -1);
    assert_false(atc_instrument_is_sounding(own->sampler));
    take_end(own);
    own = start_zone(GEN_PAN, -500, GEN_MODE, 1, GEN_LOOP_START_COARSE, 1, GEN_LOOP_START, -32728,
                     GEN_LOOP_END_COARSE, 1, GEN_LOOP_END, -32718, GEN_SAMPLE, STAIRS);
    take_on(own, 60, 127);
    take_until(own, 0.01);
    assert_int_equal(stair_at(own, 79), 79);
    assert_int_equal(stair_at(own, 80), 60);
    take_end(own);
}

TEST(mode_3_leaves_its_loop_at_the_release) {
    take *own = start_zone(GEN_PAN, -500, GEN_MODE, 3, GEN_RELEASE, 8000, GEN_SAMPLE, STAIRS);
    take_on(own, 60, 127);
    take_until(own, 0.1);
    take_off(own, 60);
    take_until(own, 0.2);
    assert_int_equal(stair_at(own, 4799), 29);
    assert_int_equal(stair_at(own, 4879), 99);
    assert_int_equal(stair_at(own, 4880), -1);
    take_end(own);
}

// The sample's 16 bits alone account for half of the tolerance.
TEST(interpolation_is_clean_across_the_loop_at_any_speed) {
    for (int32_t key = 1; key < 128; key += 18) {
        take *own = start_zone(GEN_PAN, -500, GEN_MODE, 1, GEN_SAMPLE, SINE);
        take_on(own, key, 127);
        take_until(own, 0.15);
        const double hertz = TAKE_HERTZ * exp2((key - 60) / 12.0);
        const float *audio = own->audio;
        const double turn = 2 * cos(2 * ATC_PI * hertz / LISTENING_RATE);
        for (size_t i = 100; i < own->frames; i++) { // a pure sine follows from its last two values
            assert_near(audio[2 * i], turn * audio[2 * i - 2] - audio[2 * i - 4], 1.2e-4);
        }
        if (key < 120) {
            assert_near(cents_above(audio, 0, 0.15, hertz), 0, 0.2);
        }
        take_end(own);
    }
}

// Editors store 0.001 s as -12,000 or -11,959.
TEST(a_delay_of_a_millisecond_is_none) {
    static const struct {
        int32_t cents;
        size_t frames;
    } cases[] = {{-32768, 0}, {-12000, 0}, {-11959, 0}, {-10800, 94}, {-4800, 3000}};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        take *own = start_zone(GEN_DELAY, cases[i].cents, GEN_MODE, 1, GEN_SAMPLE, PLATEAU);
        take_on(own, 60, 127);
        take_until(own, 0.1);
        size_t first = 0;
        while (first < own->frames && own->audio[2 * first] == 0) {
            first++;
        }
        assert_int_equal(first, cases[i].frames);
        take_end(own);
    }
}

TEST(low_bytes_make_24_bits) {
    for (int32_t deep = 0; deep < 2; deep++) {
        sf2_builder bank = {.deep = deep == 1};
        const float value = -0x1234A5p-23F;
        sf2_add_sample(&bank, (const float[]){value, value, value}, 3, 0, 3);
        sf2_add_instrument(&bank, "deep");
        sf2_add_zone(&bank, GEN_PAN, -500, GEN_MODE, 1, GEN_SAMPLE, 0);
        take *own = take_start(&bank);
        take_on(own, 60, 127);
        take_until(own, 0.1);
        assert_near(own->audio[2 * 4000], deep ? value : -0x123500p-23, 1e-8);
        take_end(own);
    }
}

TEST(sf3_loops_loop_and_a_missing_pad_byte_is_no_matter) {
    ogg_bytes vorbis = vorbis_encode_recipe((vorbis_recipe){3000, .channels = 1, .quality = 3});
    const atc_ogg_audio expected = vorbis_decode_ours(vorbis, ATC_CPU_BEST);
    for (int32_t unpadded = 0; unpadded < 2; unpadded++) {
        sf2_builder bank = {.unpadded = unpadded == 1};
        ogg_bytes_append(&bank.audio, "???", 2 + (vorbis.size + 1) % 2);
        sf2_add_vorbis(&bank, vorbis, 500, 1500);
        assert_int_equal(bank.audio.size % 2, 1);
        sf2_add_instrument(&bank, "compressed");
        sf2_add_zone(&bank, GEN_PAN, -500, GEN_MODE, 1, GEN_SAMPLE, 0);
        take *own = take_start(&bank);
        take_on(own, 60, 127);
        take_until(own, 0.2);
        assert_true(level_db(own->audio, 0, 0.1, 0.1) > -40);
        for (size_t i = 500; i < own->frames; i++) {
            assert_near(own->audio[2 * i], expected.samples[500 + (i - 500) % 1000], 1e-6);
        }
        assert_int_equal(own->host.diagnostic_count, 0);
        take_end(own);
    }
    vorbis_free_audio(expected);
    free(vorbis.data);
}

TEST(local_zones_replace_global_ones_and_presets_add) {
    sf2_builder bank = bank_of_one();
    sf2_add_zone(&bank, GEN_MODE, 1, GEN_CENTS, 10, GEN_SEMITONES, 1, GEN_SCALE, 0);
    sf2_add_modulator(&bank, 0, GEN_CENTS, 1000, 0, 0);
    sf2_add_zone(&bank, GEN_KEYS, SF2_RANGE(0, 60), GEN_CENTS, 20, GEN_SAMPLE, SINE, GEN_CENTS, 99);
    sf2_add_modulator(&bank, 0, GEN_CENTS, 3, 0, 0);
    sf2_add_zone(&bank, GEN_KEYS, SF2_RANGE(61, 127), GEN_SAMPLE, SINE);
    sf2_add_preset(&bank, "adds", 0, 0);
    sf2_add_zone(&bank, GEN_CENTS, 40, GEN_SEMITONES, 2);
    sf2_add_modulator(&bank, 0, GEN_CENTS, 4, 0, 0);
    // A preset may not set the last three.
    sf2_add_zone(&bank, GEN_KEYS, SF2_RANGE(50, 70), GEN_VELOCITIES, SF2_RANGE(20, 127), GEN_CENTS,
                 50, GEN_MODE, 0, GEN_END, -150, GEN_VELOCITY, 1, GEN_INSTRUMENT, 0);
    take *own = take_start(&bank);
    take_on(own, 60, 127);
    assert_near(take_cents(own), 100 + 20 + 3 + 200 + 50 + 4, 0.1);
    assert_near(take_level(own), 0, 0.01);
    take_off(own, 60);
    take_on(own, 61, 127);
    assert_near(take_cents(own), 100 + 10 + 1000 + 200 + 50 + 4, 0.1);
    take_on(own, 71, 127);
    take_on(own, 60, 19);
    assert_int_equal(take_stats(own).missing_notes, 2);
    take_end(own);
}

TEST(a_zone_may_force_its_key_and_velocity) {
    take *own = start_zone(GEN_MODE, 1, GEN_KEY, 72, GEN_VELOCITY, 127, GEN_ROOT, 65, GEN_SCALE, 50,
                           GEN_SAMPLE, SINE);
    take_on(own, 30, 5);
    assert_near(take_cents(own), 350, 0.1);
    assert_near(take_level(own), 0, 0.01);
    take_off(own, 30);
    assert_true(take_level(own) < -150);
    take_end(own);
}

TEST(the_key_scales_the_modulation_envelope) {
    take *own = start_zone(GEN_MODE, 1, GEN_SCALE, 0, GEN_MOD_TO_PITCH, 1200, GEN_MOD_HOLD, -2400,
                           GEN_MOD_DECAY, 0, GEN_MOD_SUSTAIN, 1000, GEN_KEY_TO_MOD_HOLD, 100,
                           GEN_KEY_TO_MOD_DECAY, -100, GEN_SAMPLE, SINE);
    take_on(own, 48, 127);
    take_until(own, 1.2);
    assert_near(cents_above(own->audio, 0.45, 0.04, TAKE_HERTZ), 1200, 1);
    assert_near(cents_above(own->audio, 0.741, 0.02, TAKE_HERTZ), 600, 6);
    assert_near(cents_above(own->audio, 1.05, 0.1, TAKE_HERTZ), 0, 1);
    take_end(own);
}

TEST(lfos_wait_and_then_move_pitch_and_cutoff) {
    static const int32_t sets[2][3] = {{GEN_LFO_DELAY, GEN_LFO_RATE, GEN_LFO_TO_PITCH},
                                       {GEN_VIBRATO_DELAY, GEN_VIBRATO_RATE, GEN_VIBRATO_TO_PITCH}};
    for (int32_t i = 0; i < 2; i++) { // 1 Hz after half a second
        take *own = start_zone(GEN_MODE, 1, sets[i][0], -1200, sets[i][1], -3638, sets[i][2], -100,
                               GEN_SAMPLE, SINE);
        take_on(own, 60, 127);
        take_until(own, 1.3);
        assert_near(cents_above(own->audio, 0.3, 0.19, TAKE_HERTZ), 0, 0.1);
        assert_near(cents_above(own->audio, 0.615, 0.02, TAKE_HERTZ), -50, 1);
        assert_near(cents_above(own->audio, 1.24, 0.02, TAKE_HERTZ), 98, 1);
        take_end(own);
    }
    // 7,051 cents are TAKE_HERTZ, and each moves the cutoff an octave below that.
    take *own = start_zone(GEN_MODE, 1, GEN_CUTOFF, 7051, GEN_LFO_RATE, -3638, GEN_LFO_TO_CUTOFF,
                           -1200, GEN_SAMPLE, SINE);
    take_on(own, 60, 127);
    take_until(own, 0.6);
    assert_near(level_db(own->audio, 0, 0.245, 0.01) - TAKE_DB, -12.3, 0.3);
    assert_near(level_db(own->audio, 0, 0.495, 0.01) - TAKE_DB, -3, 0.2);
    take_end(own);
    own = start_zone(GEN_MODE, 1, GEN_MOD_TO_CUTOFF, 7051 - 1200 - 13500, GEN_SAMPLE, SINE);
    take_on(own, 60, 127);
    assert_near(take_level(own), -12.3, 0.05);
    take_end(own);
}

static sf2_builder bank_for_modulators(void) {
    sf2_builder bank = bank_of_one();
    sf2_add_zone(&bank, GEN_MODE, 1, GEN_SCALE, 0, GEN_SAMPLE, SINE);
    return bank;
}

TEST(each_curve_and_polarity_has_its_shape) {
    const double convex = 1 + 40.0 / 96 * log10(32.0 / 127);
    const double concave = -40.0 / 96 * log10(95.0 / 127);
    const struct {
        int32_t flags, transform;
        double at_0, at_32, at_127;
    } cases[] = {
        {0, 0, 0, 32.0 / 127, 1},
        {REVERSED, 0, 1, 95.0 / 127, 0},
        {BIPOLAR, 0, -1, -0.5, 1},
        {BIPOLAR, 2, 1, 0.5, 1},
        {BIPOLAR + REVERSED, 0, 1, 0.5, -1},
        {CONCAVE, 0, 0, concave, 1},
        {CONCAVE + REVERSED, 0, 1, 1 - convex, 0},
        {CONCAVE + BIPOLAR, 0, -1, 40.0 / 96 * log10(0.5), 1},
        {CONVEX, 0, 0, convex, 1},
        {CONVEX + REVERSED, 0, 1, 1 - concave, 0},
        {SWITCH, 0, 0, 0, 1},
        {SWITCH + BIPOLAR + REVERSED, 0, 1, 1, -1},
        {SWITCH + CONCAVE, 0, 0, 0, 0}, // no such curve
        {0, 1, 0, 0, 0},                // no such transform
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        sf2_builder bank = bank_for_modulators();
        sf2_add_modulator(&bank, CC + 20 + cases[i].flags, GEN_CENTS, 1000, 0, cases[i].transform);
        take *own = take_start(&bank);
        take_on(own, 60, 127);
        assert_near(take_cents(own), 1000 * cases[i].at_0, 0.1);
        take_control(own, 20, 32);
        assert_near(take_cents(own), 1000 * cases[i].at_32, 0.1);
        take_control(own, 20, 127);
        assert_near(take_cents(own), 1000 * cases[i].at_127, 0.1);
        take_end(own);
    }
}

TEST(each_source_is_read_and_may_scale_another) {
    sf2_builder bank = bank_for_modulators();
    sf2_add_modulator(&bank, KEY, GEN_CENTS, 127, 0, 0);
    sf2_add_modulator(&bank, KEY_PRESSURE, GEN_CENTS, 254, 0, 0);
    sf2_add_modulator(&bank, PRESSURE, GEN_VIBRATO_TO_PITCH, 0, 0, 0);
    sf2_add_modulator(&bank, PRESSURE, GEN_CENTS, 1270, VELOCITY, 0);
    sf2_add_modulator(&bank, CC + 6 + REVERSED, GEN_CENTS, 500, 0, 0); // data entry is no source
    take *own = take_start(&bank);
    take_on(own, 70, 63.5F);
    assert_near(take_cents(own), 70, 0.1);
    take_send(own, atc_message_make(ATC_MESSAGE_KEY_PRESSURE, 0, 71, 99));
    take_send(own, atc_message_make(ATC_MESSAGE_KEY_PRESSURE, 0, 70, 10));
    assert_near(take_cents(own), 90, 0.1);
    take_send(own, atc_message_make(ATC_MESSAGE_CHANNEL_PRESSURE, 0, 0, 40));
    assert_near(take_cents(own), 290, 0.1);
    take_end(own);
}

TEST(links_sum_in_any_order_and_circles_are_ignored) {
    sf2_builder bank = bank_for_modulators();
    sf2_add_modulator(&bank, LINK, GEN_CENTS, 1000, 0, 0);
    sf2_add_modulator(&bank, CC + 20, TO_MODULATOR + 0, 300, 0, 0);
    sf2_add_modulator(&bank, LINK + REVERSED, TO_MODULATOR + 0, 100, 0, 0);
    sf2_add_modulator(&bank, CC + 21 + BIPOLAR, TO_MODULATOR + 2, 50, 0, 0);
    sf2_add_modulator(&bank, LINK, TO_MODULATOR + 5, 100, 0, 0);
    sf2_add_modulator(&bank, LINK, TO_MODULATOR + 4, 100, 0, 0);
    sf2_add_modulator(&bank, CC + 20, TO_MODULATOR + 99, 100, 0, 0);
    sf2_add_modulator(&bank, LINK + REVERSED, GEN_SEMITONES, 5, 0, 0); // nothing feeds it
    take *own = take_start(&bank);
    take_on(own, 60, 127);
    assert_near(take_cents(own), 250, 0.1);
    take_control(own, 21, 64);
    assert_near(take_cents(own), 125, 0.1);
    take_control(own, 20, 127);
    assert_near(take_cents(own), 875, 0.1);
    take_end(own);
}

TEST(nrpns_offset_generators_until_controllers_are_reset) {
    take *own = start_zone(GEN_MODE, 1, GEN_SAMPLE, SINE);
    take_on(own, 60, 127);
    take_control(own, 99, 120);
    take_control(own, 98, GEN_CENTS);
    take_control(own, 38, 30);
    take_control(own, 6, 64);
    assert_near(take_cents(own), 30, 0.1);
    take_control(own, 99, 1); // another maker's
    take_control(own, 6, 70);
    assert_near(take_cents(own), 30, 0.1);
    take_control(own, 121, 0);
    assert_near(take_cents(own), 0, 0.1);
    take_end(own);
}

TEST(a_filter_that_joins_a_note_does_not_click) {
    sf2_builder bank = bank_of_one();
    sf2_add_zone(&bank, GEN_MODE, 1, GEN_SAMPLE, PLATEAU);
    sf2_add_modulator(&bank, CC + 20, GEN_CUTOFF, -8000, 0, 0);
    take *own = take_start(&bank);
    take_on(own, 60, 127);
    take_until(own, 0.1);
    take_control(own, 20, 127);
    take_until(own, 0.2);
    assert_true(largest_step(own->audio, 0.05, 0.15) < 1e-4);
    take_end(own);
}

TEST(an_exclusive_class_cuts_releasing_notes_of_its_channel) {
    sf2_builder bank = bank_of_one();
    sf2_add_zone(&bank, GEN_MODE, 1, GEN_RELEASE, 8000, GEN_CLASS, 5);
    sf2_add_zone(&bank, GEN_KEYS, SF2_RANGE(60, 60), GEN_PAN, -500, GEN_SAMPLE, SINE);
    sf2_add_zone(&bank, GEN_KEYS, SF2_RANGE(61, 61), GEN_PAN, 500, GEN_SAMPLE, SINE);
    take *own = take_start(&bank);
    take_on(own, 60, 127);
    take_until(own, 0.1);
    take_off(own, 60);
    take_send(own, atc_message_make(ATC_MESSAGE_NOTE_ON, 1, 61, 127));
    assert_near(take_level(own), 3, 0.2);
    take_on(own, 61, 127);
    take_until(own, 0.5);
    assert_true(take_level(own) < -150);
    assert_int_equal(take_stats(own).voices, 2);
    take_end(own);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(attenuation_counts_four_tenths_and_velocity_64_is_12_db_down),
        cmocka_unit_test(a_loop_ends_before_its_end_and_offsets_move_it),
        cmocka_unit_test(coarse_offsets_count_32768_frames),
        cmocka_unit_test(mode_3_leaves_its_loop_at_the_release),
        cmocka_unit_test(interpolation_is_clean_across_the_loop_at_any_speed),
        cmocka_unit_test(a_delay_of_a_millisecond_is_none),
        cmocka_unit_test(low_bytes_make_24_bits),
        cmocka_unit_test(sf3_loops_loop_and_a_missing_pad_byte_is_no_matter),
        cmocka_unit_test(local_zones_replace_global_ones_and_presets_add),
        cmocka_unit_test(a_zone_may_force_its_key_and_velocity),
        cmocka_unit_test(the_key_scales_the_modulation_envelope),
        cmocka_unit_test(lfos_wait_and_then_move_pitch_and_cutoff),
        cmocka_unit_test(each_curve_and_polarity_has_its_shape),
        cmocka_unit_test(each_source_is_read_and_may_scale_another),
        cmocka_unit_test(links_sum_in_any_order_and_circles_are_ignored),
        cmocka_unit_test(nrpns_offset_generators_until_controllers_are_reset),
        cmocka_unit_test(a_filter_that_joins_a_note_does_not_click),
        cmocka_unit_test(an_exclusive_class_cuts_releasing_notes_of_its_channel),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
