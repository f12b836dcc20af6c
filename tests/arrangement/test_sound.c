// Levels, fades, voices and instruments, measured in the audio.
#include "arrangement/stage.h"
#include "attacca/mixer.h"
#include "attacca/sampler.h"
#include "support/audio.h"

#include <stdlib.h>

// Keys.
enum {
    PAD = 69,
    DRONE = 81,
    LEAD = 93
};

#define CLOSE 2e-3

static void go(const char *section, const atc_change *change) {
    assert_ok(atc_arrangement_switch_section(the.arrangement, section, change));
}

static void set_gain(const char *layer, double gain, const atc_change *change) {
    assert_ok(atc_arrangement_set_layer_gain(the.arrangement, layer, gain, change));
}

// Of a tail, some frames after its release.
static double tail_after(int64_t frames) {
    return pow(10, -96.0 / 20 * (double)frames / 24000);
}

TEST(a_shared_layer_goes_through_a_switch_bit_for_bit) {
    static float untouched[2 * 2 * BAR];
    static const char *const json = PROJECT(
        LAYER("pad", 16, NOTE(1, 0, 16, 69)) "," LAYER("none", 4, ""), "'pad'", "'pad','none'");
    stage_open(json);
    stage_run(2 * BAR);
    memcpy(untouched, the.audio, sizeof untouched);
    stage_open(json);
    stage_run(100);
    go("b", HOW(.fade_seconds = 1));
    stage_run(2 * BAR);
    assert_near(stage_level(PAD, BAR), 1, CLOSE);
    assert_memory_equal(the.audio, untouched, sizeof untouched);
}

TEST(without_a_fade_a_removed_layer_rings_out_or_is_preserved) {
    for (int32_t preserve = 0; preserve <= 1; preserve++) {
        stage_open(THREE);
        stage_run(1);
        go("b", HOW(.preserve_notes = preserve));
        stage_run(BAR + BEAT);
        assert_near(stage_level(DRONE, BAR - 300), 1, CLOSE);
        assert_near(stage_level(LEAD, BAR - 300), 0, CLOSE);
        assert_near(stage_level(DRONE, BAR + 2400), preserve ? 1 : tail_after(2400), CLOSE);
        assert_near(stage_level(LEAD, BAR + 300), 1, CLOSE);
    }
}

TEST(a_crossfade_is_two_straight_lines_around_a_steady_pad) {
    stage_open(THREE);
    set_gain("lead", 0.5, HOW(AT_ONCE));
    stage_run(1);
    go("b", HOW(.fade_seconds = 0.8));
    stage_run(2 * BAR);
    for (int64_t into = 4800; into < 48000; into += 9600) {
        const double part = fmin((double)into / 38400, 1);
        assert_near(stage_level(DRONE, BAR + into), 1 - part, CLOSE);
        assert_near(stage_level(LEAD, BAR + into), 0.5 * part, CLOSE);
        assert_near(stage_level(PAD, BAR + into), 1, CLOSE);
    }
}

TEST(interrupted_fades_turn_around_where_they_are) {
    stage_open(THREE);
    stage_run(1);
    set_gain("pad", 0, HOW(ON_BEAT, .fade_seconds = 1));
    assert_ok(atc_arrangement_set_layer(the.arrangement, "drone", false,
                                        HOW(ON_BEAT, .fade_seconds = 2)));
    stage_run(BEAT + 1);
    set_gain("pad", 0.9, HOW(ON_BEAT, .fade_seconds = 1));
    // A layer on its way out keeps going, and comes back to its new gain.
    set_gain("drone", 0.25, HOW(AT_ONCE));
    assert_ok(
        atc_arrangement_set_layer(the.arrangement, "drone", true, HOW(ON_BEAT, .fade_seconds = 1)));
    stage_run(6 * BEAT);
    assert_near(stage_level(PAD, 36000), 0.75, CLOSE);
    assert_near(stage_level(PAD, 3 * BEAT), 0.7, CLOSE);
    assert_near(stage_level(PAD, 5 * BEAT), 0.9, CLOSE);
    assert_near(stage_level(DRONE, 36000), 0.875, CLOSE);
    assert_near(stage_level(DRONE, 3 * BEAT), 0.5, CLOSE);
    assert_near(stage_level(DRONE, 130000), 0.25, CLOSE);
}

TEST(gain_multiplies_expression_new_notes_and_tails_and_no_other_layer) {
    stage_open(PROJECT(
        LAYER("x", 8,
              NOTE(1, 0, 2, 69) "," CONTROL(1, 0, "'expression':0.2,'ramp':1") "," NOTE_WITH(
                  2, 1, 4, 93, ",'velocity':0.5")) "," LAYER_WITH("y", 8, NOTE(1, 0, 8, 81),
                                                                  ",'gain':0.6"),
        "'x','y'", ""));
    set_gain("x", 0, HOW(AT_ONCE, .fade_seconds = 2));
    stage_run(BAR);
    assert_near(stage_level(PAD, 12000), 0.875 * 0.8, CLOSE);
    assert_near(stage_level(PAD, 36000), 0.625 * 0.4, CLOSE);
    assert_near(stage_level(LEAD, 24480), 0.745 * 0.5, CLOSE);
    assert_near(stage_level(PAD, 50400), 0.475 * 0.2 * tail_after(2400), 3e-4);
    assert_near(stage_level(DRONE, 50400), 0.6, CLOSE);
}

TEST(a_pause_lets_tails_ring_and_holds_a_fade) {
    stage_open(PROJECT(LAYER("x", 1, NOTE(1, 0, 0.9, 69)), "'x'", ""));
    set_gain("x", 0, HOW(AT_ONCE, .fade_seconds = 1));
    stage_run(12000);
    assert_ok(atc_arrangement_pause(the.arrangement));
    stage_run(60000);
    assert_ok(atc_arrangement_play(the.arrangement));
    stage_run(BAR);
    assert_near(stage_level(PAD, 14400), 0.75 * tail_after(2400), CLOSE);
    const int64_t silent = stage_event(ATC_ARRANGEMENT_PAUSED).frame;
    assert_in_range(silent, 36000, 36000 + 960);
    assert_near(audio_peak(the.audio + 2 * silent, 72000 - silent), 0, 0);
    assert_near(stage_level(PAD, 84000), 0.25, CLOSE);
}

TEST(stop_now_cuts_the_tails) {
    stage_open(THREE);
    stage_run(BEAT);
    assert_ok(atc_arrangement_stop_now(the.arrangement));
    stage_run(2 * BEAT);
    assert_in_range(stage_event(ATC_ARRANGEMENT_STOPPED).frame, BEAT + 240, BEAT + 960);
    assert_near(audio_peak(the.audio + 2 * (BEAT + 400), 1000), 0, 1e-5);
}

TEST(a_melody_of_high_priority_survives_a_single_voice) {
    // The layer protects the first note, and the second protects itself.
    stage_open(PROJECT_WITH(
        LAYER_WITH(
            "lead", 8, NOTE(1, 0, 2, 93) "," NOTE_WITH(2, 2, 2, 81, ",'voicePriority':120"),
            ",'voicePriority':100") "," LAYER("arp", 1,
                                              NOTE_WITH(
                                                  1, 0.5, 0.25, 69,
                                                  ",'voicePriority':99")) "," LAYER_WITH("late", 8,
                                                                                         NOTE(1, 3,
                                                                                              1,
                                                                                              69),
                                                                                         ",'"
                                                                                         "voicePrio"
                                                                                         "rity':"
                                                                                         "110"),
        "'lead','arp','late'", "", "", ",'maxVoices':1"));
    stage_run(6 * BEAT);
    assert_near(stage_level(LEAD, 40000), 1, CLOSE);
    assert_near(stage_level(DRONE, 90000), 1, CLOSE);
    assert_near(stage_level(PAD, 40000), 0, CLOSE);
    assert_near(stage_level(PAD, 135000), 1, CLOSE);
    assert_int_equal(stage_state().priority_drops, 6);
    assert_int_equal(stage_state().state, ATC_STATE_PLAYING);
}

TEST(notes_have_their_fractions_and_pans_at_any_rate) {
    stage_load("{'version':1,'events':[" NOTE_WITH(1, 0, 2, 81.5, ",'pan':1") "," CONTROL(
        1, 1,
        "'gain':0.5") "],'voices':{'brass':" STAGE_VOICE
                      "},'settings':{'sampleRate':22050,'mixGain':0.1,'saturation':'soft-knee'}}");
    atc_arrangement_options options = atc_arrangement_options_defaults();
    options.sample_rate = SYNTH_RATE;
    stage_start(&options);
    stage_run(BAR);
    const synth_take take = {.audio = the.audio, .frames = BAR};
    const double hertz = 880 * pow(2, 0.5 / 12);
    assert_near(synth_hertz(synth_right(take), 0.25), hertz, 0.05);
    assert_near(synth_partial(synth_right(take), hertz, 0.25, 0.1), 0.07 * sqrt(2), 1e-4);
    assert_near(synth_partial(synth_right(take), hertz, 0.75, 0.1), 0.035 * sqrt(2), 1e-4);
    assert_near(synth_partial(take, hertz, 0.25, 0.1), 0, 1e-6);
}

TEST(any_instrument_fades_exactly_beside_the_synthesizer) {
    stage_load(THREE);
    atc_layer_instrument route = atc_layer_instrument_defaults();
    route.layer = "lead";
    route.instrument = the.probe;
    route.channel = 9;
    atc_arrangement_options options = atc_arrangement_options_defaults();
    options.instruments = &route;
    options.instrument_count = 1;
    stage_start(&options);
    assert_ok(
        atc_arrangement_set_layer(the.arrangement, "lead", true, HOW(AT_ONCE, .fade_seconds = 1)));
    stage_run(BAR);
    expect_messages(9, NOTE_ON, FRAMES(0));
    expect_messages(9, CHANNEL_GAIN, NO_FRAMES);
    for (int64_t frame = 4800; frame < BAR; frame += 4800) {
        // The two sines have no mean over a millisecond.
        double sum = 0;
        for (int64_t i = frame; i < frame + 48; i++) {
            sum += the.audio[2 * i];
        }
        assert_near(sum / 48, fmin(((double)frame + 23.5) / 48000, 1), 1e-5);
    }
    assert_near(stage_level(PAD, 60000), 1, CLOSE);
}

// Its key 69 is a looped sine of 1 kHz, which stops with its key.
static atc_instrument *make_sampler(void) {
    float *sine = make_sine(4800, 48000, 1000, 0.5);
    (void)write_wav("sine.wav", sine, 4800, 48000);
    free(sine);
    atc_bank *bank = NULL;
    assert_ok(atc_bank_open(write_text("sine.sfz", "<region> sample=sine.wav pitch_keycenter=69 "
                                                   "loop_mode=loop_continuous ampeg_release=0"),
                            NULL, &bank));
    atc_sampler_options options = atc_sampler_options_defaults();
    options.dry = true;
    atc_instrument *sampler = NULL;
    assert_ok(atc_sampler_create(bank, &options, &sampler));
    atc_bank_close(bank);
    return sampler;
}

TEST(samplers_play_layers_whether_shared_or_one_each) {
    static const char *const names[] = {"pad", "drone", "lead"};
    static const char project[] = PROJECT(
        LAYER("pad", 16, NOTE(1, 0, 16, 69) "," CONTROL(1, 6, "'expression':0.5")) "," LAYER(
            "drone", 16, NOTE(1, 0, 16, 81)) "," LAYER("lead", 4, NOTE(1, 0, 4, 93)),
        "'pad','drone'", "'pad','lead'");
    for (int32_t shared = 0; shared < 2; shared++) {
        atc_layer_instrument routes[3];
        for (int32_t i = 0; i < 3; i++) {
            routes[i] = atc_layer_instrument_defaults();
            routes[i].layer = names[i];
            routes[i].instrument = shared && i > 0 ? routes[0].instrument : make_sampler();
            routes[i].channel = i;
            routes[i].shared = shared;
        }
        atc_arrangement_options options = atc_arrangement_options_defaults();
        options.instruments = routes;
        options.instrument_count = 3;
        stage_load(project);
        stage_start(&options);
        stage_run(BEAT);
        go("b", HOW(.fade_seconds = 0.5));
        set_gain("pad", 0.25, HOW(.quarters = 7));
        stage_run(2 * BAR);
        const double full = stage_level(PAD, BEAT);
        assert_true(full > 0.1);
        for (int64_t quarter = 1; quarter < 4; quarter++) {
            const int64_t frame = BAR + quarter * BEAT / 4;
            assert_near(stage_level(PAD, frame) / full, 1, 0.01);
            assert_near(stage_level(DRONE, frame) / full, 1 - (double)quarter / 4, 0.01);
            assert_near(stage_level(LEAD, frame) / full, (double)quarter / 4, 0.01);
        }
        assert_near(stage_level(PAD, 6 * BEAT + BEAT / 2) / full, 0.5, 0.01);
        assert_near(stage_level(PAD, 7 * BEAT + BEAT / 2) / full, 0.125, 0.01);
        assert_int_equal(stage_state().voices, 4); // both sides of the pad and of the lead

        assert_ok(atc_arrangement_stop(the.arrangement));
        stage_run(2 * BAR + BEAT);
        assert_int_equal(stage_state().state, ATC_STATE_STOPPED);
        stage_close();
        for (int32_t i = 0; i < (shared ? 1 : 3); i++) {
            atc_instrument_destroy(routes[i].instrument);
        }
    }
}

TEST(a_shared_instrument_keeps_the_games_own_notes_and_outlives_the_arrangement) {
    stage_load(PROJECT(LAYER("x", 4, NOTE(1, 0, 4, 69)), "'x'", ""));
    const atc_fm_voice sine = atc_fm_voice_defaults();
    atc_fm_options fm = fm_options_for(&sine);
    fm.mix_gain = 0.2;
    atc_layer_instrument route = {sizeof route, "x", NULL, 3, true};
    assert_ok(atc_fm_create(&fm, &route.instrument));
    const atc_message own = ON(0, DRONE);
    atc_instrument_render(route.instrument, &own, 1, NULL, 0);
    atc_arrangement_options options = atc_arrangement_options_defaults();
    options.instruments = &route;
    options.instrument_count = 1;
    stage_start(&options);
    set_gain("x", 0.5, HOW(AT_ONCE));
    stage_run(4800);
    assert_ok(atc_arrangement_stop_now(the.arrangement));
    stage_run(9600);
    assert_ok(atc_arrangement_play(the.arrangement));
    stage_run(14400);
    atc_arrangement_destroy(the.arrangement);
    the.arrangement = NULL;
    atc_instrument_render(route.instrument, NULL, 0, the.audio + 2 * the.frame, 4800);
    the.frame += 4800;
    for (int32_t part = 0; part < 4; part++) {
        assert_near(stage_level(PAD, 2400 + 4800 * part), part % 2 == 0 ? 0.5 : 0, CLOSE);
        assert_near(stage_level(DRONE, 2400 + 4800 * part), 1, CLOSE);
    }
    atc_instrument_destroy(route.instrument);
}

TEST(a_mixer_plays_it_on_a_bus_and_owns_it) {
    stage_open(THREE);
    atc_mixer *mixer = NULL;
    atc_sound *sound = NULL;
    assert_ok(atc_mixer_create(NULL, &mixer));
    assert_int_equal(atc_sound_from_arrangement(mixer, NULL, &sound), ATC_INVALID_ARGUMENT);
    assert_ok(atc_sound_from_arrangement(mixer, the.arrangement, &sound));
    atc_play_options play = atc_play_options_defaults();
    play.bus = 2;
    assert_ok(atc_mixer_set_bus_gain(mixer, 2, -20, NULL, NULL));
    assert_ok(atc_mixer_play(mixer, sound, &play, NULL, NULL));
    atc_mixer_render(mixer, the.audio, 4800);
    go("b", NULL);
    atc_mixer_render(mixer, the.audio + 2 * 4800, BAR);
    the.frame = BAR + 4800;
    assert_near(stage_level(LEAD, BAR - 300), 0, 2e-4);
    assert_near(stage_level(LEAD, BAR + 300), 0.1, 2e-4);
    atc_sound_close(sound);
    atc_mixer_destroy(mixer);
    the.arrangement = NULL;
    stage_close();
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_shared_layer_goes_through_a_switch_bit_for_bit),
        cmocka_unit_test(without_a_fade_a_removed_layer_rings_out_or_is_preserved),
        cmocka_unit_test(a_crossfade_is_two_straight_lines_around_a_steady_pad),
        cmocka_unit_test(interrupted_fades_turn_around_where_they_are),
        cmocka_unit_test(gain_multiplies_expression_new_notes_and_tails_and_no_other_layer),
        cmocka_unit_test(a_pause_lets_tails_ring_and_holds_a_fade),
        cmocka_unit_test(stop_now_cuts_the_tails),
        cmocka_unit_test(a_melody_of_high_priority_survives_a_single_voice),
        cmocka_unit_test(notes_have_their_fractions_and_pans_at_any_rate),
        cmocka_unit_test(any_instrument_fades_exactly_beside_the_synthesizer),
        cmocka_unit_test(samplers_play_layers_whether_shared_or_one_each),
        cmocka_unit_test(
            a_shared_instrument_keeps_the_games_own_notes_and_outlives_the_arrangement),
        cmocka_unit_test(a_mixer_plays_it_on_a_bus_and_owns_it),
    };
    const int failed = cmocka_run_group_tests(tests, NULL, NULL);
    stage_close();
    return failed;
}
