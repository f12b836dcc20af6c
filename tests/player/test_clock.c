// The music clock against the output's: pauses, other rates, and the reported position.
#include "player/rig.h"

#include <math.h>

static void pause_between(int64_t from, int64_t until) {
    rig_until(from);
    assert_ok(atc_player_pause(rig.player));
    rig_until(until);
    assert_ok(atc_player_resume(rig.player));
}

static atc_pending pending(void) {
    atc_pending found = {0};
    assert_true(atc_player_get_pending(rig.player, &found));
    return found;
}

// ---- Pause

TEST(pause_plays_on_under_a_ramp_and_resumes_on_the_next_frame_of_music) {
    enum {
        LOST = 3000 - 1200 - FIVE_MS
    };
    rig_loop("a", 2);
    rig_start();
    pause_between(1200, 3000);
    assert_int_equal(rig_position().state, ATC_STATE_PAUSED);
    assert_int_equal(rig_position().section_frame, 1200 + FIVE_MS);
    rig_until(5000);
    rig_hear("a", .out = {1200, FIVE_MS});
    rig_hear("a", LOST, .in = {3000, FIVE_MS});
    assert_heard();
    assert_events(ONLY(BEAT), "0 beat 1.1, 1000 beat 1.2, %d beat 1.3, %d beat 1.4", 2000 + LOST,
                  3000 + LOST);
}

TEST(a_pause_shorter_than_its_ramp_never_stops_the_clock) {
    rig_loop("a", 2);
    rig_start();
    pause_between(500, 500);
    pause_between(1200, 1210);
    rig_until(3000);
    rig_hear("a");
    for (int64_t frame = 1200; frame < 1210 + FIVE_MS; frame++) {
        assert_near(rig_gain(frame), rig_gain(frame - 1), 1.01 / FIVE_MS);
    }
    rig_ignore(1200, 1210 + FIVE_MS);
    assert_heard_exactly();
}

TEST(pause_freezes_seeks_and_all_that_is_pending) {
    rig_loop("a", 2);
    rig_loop("b", 2);
    rig_sting("hit", 1);
    rig_parameter("x")->seek_speed = 1;
    rig_start();
    rig_set(100, "x", 1);
    rig_goto(100, "b", ATC_QUANTUM_BAR);
    rig_stinger(100, "hit", ATC_QUANTUM_BEAT);
    pause_between(900 - FIVE_MS, 20900);
    float x = 0;
    assert_ok(atc_player_get(rig.player, "x", NULL, &x));
    assert_near(x, 0.1, 0.003);
    assert_near(pending().seconds, 3100.0 / RATE, 1e-9);
    rig_until(21000);
    assert_int_equal(pending().at, 24000);
    rig_until(25000);
    assert_events(FLOW, "0 section a, 21000 stinger hit, 24000 section b");
}

TEST(a_change_asked_for_during_a_pause_lands_after_it) {
    rig_loop("a", 2);
    rig_loop("b", 2);
    rig_rule("a", "b", 1, ATC_QUANTUM_BEAT);
    rig_start();
    rig_until(500 - FIVE_MS);
    assert_ok(atc_player_pause(rig.player));
    rig_set(3000, "go", 1);
    pause_between(4000, 10500);
    rig_until(12000);
    assert_events(FLOW, "0 section a, 11000 section b");
}

TEST(play_and_stop_now_work_during_a_pause) {
    rig_loop("a", 2);
    rig_start();
    rig_until(500);
    assert_ok(atc_player_pause(rig.player));
    rig_until(2000);
    assert_ok(atc_player_play(rig.player, NULL));
    rig_until(3000);
    assert_ok(atc_player_pause(rig.player));
    rig_until(4000);
    assert_ok(atc_player_stop_now(rig.player));
    rig_until(5000);
    assert_int_equal(rig_count(ATC_EVENT_STOPPED), 1);
    assert_int_equal(rig_position().state, ATC_STATE_STOPPED);
    assert_ok(atc_player_resume(rig.player));
    rig_until(6000);
    rig_hear("a", .out = {500, FIVE_MS});
    rig_hear("a", 2000, .out = {3000, FIVE_MS});
    assert_heard();
}

enum {
    PAUSES = 500,
    PAUSE_SPACING = 130,
    PAUSE_LENGTH = 77
};

// Plays a busy script, and pauses after every PAUSE_SPACING frames of music for `frozen` frames.
static void play_with_pauses(int64_t frozen) {
    rig_start();
    for (int64_t i = 0; i < PAUSES; i++) {
        const int64_t at = 7 + i * (PAUSE_SPACING + frozen);
        if (i % 37 == 5) {
            rig_set(at, "go", (float)(1 + i % 2));
            rig_set(at, "x", (float)(i % 2));
            rig_stinger(at, "hit", ATC_QUANTUM_DEFAULT);
        }
        if (frozen > 0) {
            pause_between(at, at + FIVE_MS + frozen);
        }
    }
    rig_until(PAUSES * (PAUSE_SPACING + frozen));
}

TEST(five_hundred_pauses_lose_no_frame_and_add_no_beat) {
    rig_loop("a", 1, .tail = 900);
    rig_loop("b", 2, .pickup = 0.5);
    rig_sting("hit", .frames = 700);
    rig_rule("a", "b", 2, ATC_QUANTUM_BEAT)->fade_out_beats = 2;
    rig_rule("b", "a", 1, ATC_QUANTUM_BAR)->fade_in_beats = 1;
    rig_parameter("x")->seek_speed = 2;
    rig_layer("main")->filter = ATC_FILTER_LOWPASS;
    rig_curve("main", ATC_TARGET_CUTOFF, "x", 300, 3000);
    play_with_pauses(0);
    const rig_take straight = rig_keep();
    const int32_t event_count = rig.event_count;
    atc_event *events = rig_allocate((size_t)event_count, sizeof *events);
    memcpy(events, rig.events, (size_t)event_count * sizeof *events);
    assert_true(rig_count(ATC_EVENT_SECTION) > 10);

    play_with_pauses(PAUSE_LENGTH);
    double *expected = rig_expected();
    int64_t *heard_at = rig_allocate((size_t)straight.frames, sizeof *heard_at);
    for (int64_t frame = 0; frame < straight.frames; frame++) {
        const int64_t pauses = (frame + PAUSE_SPACING - 7 - FIVE_MS) / PAUSE_SPACING;
        const int64_t into = (frame + PAUSE_SPACING - 7) % PAUSE_SPACING;
        const double gain = fmin(fabs((double)into / FIVE_MS - 1), 1);
        heard_at[frame] = frame + pauses * PAUSE_LENGTH;
        expected[2 * heard_at[frame]] = gain * straight.out[2 * frame];
        expected[2 * heard_at[frame] + 1] = gain * straight.out[2 * frame + 1];
    }
    assert_heard();
    assert_int_equal(rig.event_count, event_count);
    for (int32_t i = 0; i < event_count; i++) {
        assert_int_equal(rig.events[i].type, events[i].type);
        assert_int_equal(rig.events[i].frame, heard_at[events[i].frame]);
    }
}

// ---- Another output rate

static const int32_t rate_pairs[][2] = {
    {48000, 44100}, {44100, 48000}, {8000, 48000}, {96000, 22050}, {44100, 47999}};

static void use_rates(size_t pair) {
    rig.def.sample_rate = rate_pairs[pair][0];
    rig.options.sample_rate = rate_pairs[pair][1];
}

static int64_t output_frame(int64_t music_frame) {
    const int64_t in = rig.def.sample_rate;
    return (2 * music_frame * rig.options.sample_rate + in) / (2 * in);
}

TEST(the_resamplers_delay_is_compensated) {
    for (size_t pair = 0; pair < ATC_COUNT(rate_pairs); pair++) {
        rig_reset(NULL);
        use_rates(pair);
        rig_loop("a", 1);
        rig_fill_sine(rig_find("a"), 1000, 0.5);
        rig_start();
        rig_until(output_frame(rig_beat_frame(5, 480, 4)));
        double *expected = rig_expected();
        for (int64_t frame = 0; frame < rig.frame; frame++) {
            expected[2 * frame] = expected[2 * frame + 1] =
                0.5 * sin(2 * M_PI * 1000 * (double)frame / rig.options.sample_rate);
        }
        rig_ignore(0, 1000); // the sine's sudden start rings
        assert_heard_within(2e-5);
    }
}

TEST(an_impulse_and_its_event_come_on_the_same_rounded_frame) {
    enum {
        MARK = 3001
    };
    for (size_t pair = 0; pair < ATC_COUNT(rate_pairs); pair++) {
        rig_reset(NULL);
        use_rates(pair);
        rig_marker(rig_loop("a", 1), "click", MARK, false, 0);
        rig_fill_sine(rig_find("a"), 0, 0);
        rig_find("a")->samples[2 * MARK] = 1;
        rig_start();
        rig_until(output_frame(rig_beat_frame(3, 480, 4) + 100));
        int64_t peak = 0;
        for (int64_t frame = 0; frame < rig.frame; frame++) {
            peak = rig.out[2 * frame] > rig.out[2 * peak] ? frame : peak;
        }
        assert_int_equal(peak, output_frame(MARK));
        assert_int_equal(rig_event(ATC_EVENT_MARKER, 0).frame, peak);
        for (int32_t beat = 0; beat < 4; beat++) {
            assert_int_equal(rig_event(ATC_EVENT_BEAT, beat).frame,
                             output_frame(rig_beat_frame(beat, 480, 4)));
        }
    }
}

TEST(a_command_applies_after_the_reported_look_ahead) {
    for (size_t i = 0; i < 5 * ATC_COUNT(rate_pairs); i++) {
        const int64_t frame = 1469 + (int64_t)(i % 5) * 83;
        rig_reset(NULL);
        use_rates(i / 5);
        rig_loop("a", .frames = 12000);
        rig_loop("b", .frames = 12000);
        rig_start();
        rig_goto(frame, "b", ATC_QUANTUM_IMMEDIATE);
        rig_until(frame + 1000);
        const int64_t out = rig.options.sample_rate;
        const int64_t look_ahead = rig_stats().look_ahead_frames;
        const int64_t boundary = (frame * rig.def.sample_rate + out - 1) / out + look_ahead;
        assert_true(look_ahead > 0);
        assert_int_equal(rig_event(ATC_EVENT_SECTION, 1).frame, output_frame(boundary));
        assert_int_equal(rig_event(ATC_EVENT_SCHEDULED, 0).at, output_frame(boundary));
    }
}

TEST(a_pause_at_another_rate_loses_no_frame) {
    rig.options.sample_rate = 2 * RATE;
    rig_loop("a", 2);
    rig_start();
    rig_until(2 * BAR);
    const rig_take straight = rig_keep();
    rig_start();
    pause_between(1000, 3000);
    rig_until(2 * BAR);
    enum {
        LOST = 2000 - 2 * FIVE_MS
    };
    assert_int_equal(rig_event(ATC_EVENT_BEAT, 1).frame, 2 * BEAT + LOST);
    assert_true(isinf(rig_level(2000, 3000)));
    assert_memory_equal(rig.out + 2 * BAR, straight.out + 2 * (BAR - LOST), sizeof(float[BAR][2]));
}

TEST(a_layer_and_its_inverse_cancel_at_another_rate) {
    use_rates(0);
    rig_clip *inverse = rig_stem(rig_loop("a", .frames = 4999, .tail = 333), "inverse", 5332);
    rig_fill_inverse(inverse, rig_find("a"));
    rig_start();
    rig_until(20000);
    assert_heard_exactly();
}

TEST(layers_of_unequal_length_and_rate_stay_aligned_for_an_hour) {
    enum {
        CHUNK = 10 * BAR
    };
    atc_section_def *a = rig_loop("a", 1, .bare = true);
    rig_clip *low = rig_stem(a, "low", 22050 + 7);
    rig_clip *high = rig_stem(a, "high", 24000 - 11);
    low->audio.sample_rate = 44100;
    high->audio.sample_rate = 48000;
    rig_fill_sine(low, 441, 0.5);
    rig_fill_sine(high, 441, -0.25);
    rig_start();
    rig_until(CHUNK);
    double *expected = rig_expected();
    for (int64_t frame = 0; frame < CHUNK; frame++) {
        const int64_t into = frame % BAR;
        expected[2 * frame] = expected[2 * frame + 1] =
            into < 200 || into > BAR - 200 ? NAN : 0.25 * sin(2 * M_PI * 441 * (double)into / RATE);
    }
    assert_heard_within(1e-4);

    float *later = rig_allocate(CHUNK, 2 * sizeof *later);
    for (int64_t frame = CHUNK; frame < 3600 * RATE; frame += CHUNK) {
        atc_player_render(rig.player, later, CHUNK);
    }
    assert_memory_equal(later + 2 * BAR, rig.out + 2 * BAR, sizeof(float[CHUNK - BAR][2]));
    assert_int_equal(rig_stats().frames, 3600 * RATE);
}

// ---- Position

TEST(the_position_is_right_through_pickups_loops_and_segments) {
    static const struct {
        int64_t frame;
        const char *name;
        int64_t section_frame, pass;
        int32_t bar, beat;
        double fraction, tempo;
    } cases[] = {
        {250, "a", -750, 1, 0, 4, 0.25, 480},    {1001, "a", 1, 1, 1, 1, 0.001, 480},
        {7500, "a", 6500, 1, 2, 3, 0.5, 480},    {9100, "a", 100, 2, 1, 1, 0.1, 480},
        {12999, "a", 3999, 2, 1, 4, 0.999, 480}, {13750, "bridge", 750, 1, 1, 2, 0.5, 960},
        {15100, "b", 100, 1, 1, 1, 0.1, 480},
    };
    rig_loop("a", 2, .pickup = 1);
    rig_segment("bridge", 1, .tempo = 960);
    rig_section("b", 1, .tail = 500);
    rig_rule("a", "b", 1, ATC_QUANTUM_BAR)->segment = "bridge";
    rig_create();
    assert_int_equal(rig_position().state, ATC_STATE_STOPPED);
    assert_int_equal(rig_position().section, -1);
    assert_string_equal(rig_position().name, "");
    rig_start();
    for (size_t i = 0; i < ATC_COUNT(cases); i++) {
        rig_set(cases[i].frame, "go", cases[i].pass == 2 ? 1 : 0);
        const atc_position position = rig_position();
        assert_int_equal(position.state, ATC_STATE_PLAYING);
        assert_int_equal(position.frame, cases[i].frame);
        assert_string_equal(position.name, cases[i].name);
        assert_int_equal(position.section, atc_music_find_section(rig.music, cases[i].name));
        assert_int_equal(position.section_frame, cases[i].section_frame);
        assert_near(position.seconds, (double)cases[i].section_frame / RATE, 1e-9);
        assert_int_equal(position.pass, cases[i].pass);
        assert_int_equal(position.bar, cases[i].bar);
        assert_int_equal(position.beat, cases[i].beat);
        assert_near(position.beat_fraction, cases[i].fraction, 1e-9);
        assert_near(position.tempo, cases[i].tempo, 1e-9);
        assert_int_equal(position.numerator, 4);
        assert_int_equal(position.denominator, 4);
    }
    rig_until(6 * BAR);
    assert_events(FLOW, "1000 section a, 13000 section bridge, 15000 section b, 19500 finished");
}

TEST(the_position_lags_by_the_latency_across_a_transition_and_a_pause) {
    rig_loop("a", 2);
    rig_loop("b", 2);
    rig.options.latency_seconds = 0.1;
    rig_start();
    rig_goto(1500, "b", ATC_QUANTUM_BEAT);
    rig_until(2500);
    assert_string_equal(rig_position().name, "a");
    assert_int_equal(rig_position().frame, 1700);
    assert_int_equal(rig_position().section_frame, 1700);
    assert_ok(atc_player_set_latency(rig.player, 0.05));
    assert_string_equal(rig_position().name, "b");
    assert_int_equal(rig_position().section_frame, 100);

    pause_between(3000 - FIVE_MS, 5000);
    rig_until(5200);
    assert_int_equal(rig_position().state, ATC_STATE_PAUSED);
    assert_int_equal(rig_position().section_frame, 1000);
    rig_until(5500);
    assert_int_equal(rig_position().state, ATC_STATE_PLAYING);
    assert_int_equal(rig_position().section_frame, 1100);

    atc_position earlier;
    assert_ok(atc_player_get_position_at(rig.player, 1999, &earlier));
    assert_string_equal(earlier.name, "a");
    assert_int_equal(earlier.section_frame, 1999);
}

TEST(at_another_rate_the_position_counts_the_musics_frames) {
    rig_loop("a", 2);
    rig_loop("b", 2);
    rig.options.sample_rate = 48000;
    rig_start();
    rig_goto(1000, "b", ATC_QUANTUM_BAR);
    rig_until(6 * 2500);
    assert_int_equal(rig_position().frame, 6 * 2500);
    assert_int_equal(rig_position().section_frame, 2500);
    assert_near(rig_position().beat_fraction, 0.5, 1e-9);
    assert_int_equal(pending().at, 6 * BAR);
    assert_near(pending().seconds, 1500.0 / RATE, 1e-9);
    // The music is already past the boundary here, but the output is not.
    rig_until(6 * BAR - 12);
    assert_string_equal(rig_position().name, "a");
}

TEST(pending_describes_a_transition_or_a_stop_until_it_lands) {
    atc_pending none;
    rig_loop("a", 2);
    rig_loop("b", 2, .pickup = 1);
    rig_rule("b", "a", 2, ATC_QUANTUM_BAR);
    rig_rule("a", "b", 1, ATC_QUANTUM_BAR);
    rig_start();
    rig_set(100, "go", 1);
    assert_false(atc_player_get_pending(rig.player, &none));
    rig_until(2000);
    assert_string_equal(pending().name, "b");
    assert_int_equal(pending().section, 1);
    assert_int_equal(pending().rule, 1);
    assert_int_equal(pending().at, BAR);
    assert_near(pending().seconds, 0.25, 1e-9);
    assert_false(pending().committed);
    rig_until(3001);
    assert_true(pending().committed);
    rig_stop(BAR + 1, ATC_QUANTUM_BAR);
    assert_false(atc_player_get_pending(rig.player, &none));
    rig_until(BAR + 2);
    assert_string_equal(pending().name, "");
    assert_int_equal(pending().section, -1);
    assert_int_equal(pending().rule, -1);
    assert_int_equal(pending().at, 2 * BAR);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        RIG_TEST(pause_plays_on_under_a_ramp_and_resumes_on_the_next_frame_of_music),
        RIG_TEST(a_pause_shorter_than_its_ramp_never_stops_the_clock),
        RIG_TEST(pause_freezes_seeks_and_all_that_is_pending),
        RIG_TEST(a_change_asked_for_during_a_pause_lands_after_it),
        RIG_TEST(play_and_stop_now_work_during_a_pause),
        RIG_TEST(five_hundred_pauses_lose_no_frame_and_add_no_beat),
        RIG_TEST(the_resamplers_delay_is_compensated),
        RIG_TEST(an_impulse_and_its_event_come_on_the_same_rounded_frame),
        RIG_TEST(a_command_applies_after_the_reported_look_ahead),
        RIG_TEST(a_pause_at_another_rate_loses_no_frame),
        RIG_TEST(a_layer_and_its_inverse_cancel_at_another_rate),
        RIG_TEST(layers_of_unequal_length_and_rate_stay_aligned_for_an_hour),
        RIG_TEST(the_position_is_right_through_pickups_loops_and_segments),
        RIG_TEST(the_position_lags_by_the_latency_across_a_transition_and_a_pause),
        RIG_TEST(at_another_rate_the_position_counts_the_musics_frames),
        RIG_TEST(pending_describes_a_transition_or_a_stop_until_it_lands),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
