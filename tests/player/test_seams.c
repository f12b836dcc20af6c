// What sounds where sections meet: tails, fades and entries.
#include "player/rig.h"

// ---- Leaving at the end

TEST(one_signal_cut_in_two_comes_out_whole) {
    static const int64_t blocks[] = {1, 64, 441, 4096};
    enum {
        CUT = 3337,
        WHOLE = 9000
    };
    rig_section("a", .frames = CUT, .then = "b");
    rig_section("b", .frames = WHOLE - CUT);
    rig_section("whole", .frames = WHOLE);
    const float *whole = rig_find("whole")->samples;
    memcpy(rig_find("a")->samples, whole, sizeof(float[CUT][2]));
    memcpy(rig_find("b")->samples, whole + 2 * CUT, sizeof(float[WHOLE - CUT][2]));
    for (size_t i = 0; i < 2 * ATC_COUNT(blocks); i++) {
        rig.block = blocks[i / 2];
        rig.storage = i % 2 == 0 ? RIG_MEMORY : RIG_WAV;
        rig_load();
        rig_start();
        rig_until(WHOLE + 500);
        rig_hear("whole");
        assert_heard_exactly();
    }
}

TEST(a_tail_three_times_as_long_as_its_loop_overlaps_the_later_passes) {
    rig_loop("a", 1, .tail = 3 * BAR);
    rig_start();
    rig_until(7 * BAR);
    rig_hear("a", .passes = 7);
    assert_heard_exactly();
    assert_events(FLOW, "0 section a");
}

TEST(a_tail_file_plays_from_the_end_and_a_short_body_is_padded) {
    atc_section_def *a = rig_loop("a", 1);
    rig_tail(rig_find("a"), 1500);
    rig_tail(rig_stem(a, "short", 2500), 700);
    rig_start();
    rig_until(3 * BAR);
    rig_hear("a", .passes = 3);
    rig_hear("a.tail", BAR, .passes = 2);
    rig_hear("a.short", .passes = 3);
    rig_hear("a.short.tail", BAR, .passes = 2);
    assert_heard_exactly();
}

TEST(even_one_frame_past_the_end_is_a_tail_unless_it_is_dropped) {
    atc_section_def *a = rig_loop("a", 1, .tail = 1);
    rig_clip *dropped = rig_stem(a, "dropped", BAR + 500);
    dropped->stem->drop_tail = true;
    rig_start();
    rig_until(3 * BAR);
    rig_hear("a", .passes = 3);
    memset(dropped->samples + 2 * BAR, 0, sizeof(float[2 * 500]));
    rig_hear("a.dropped", .passes = 3);
    assert_heard_exactly();
}

TEST(two_sections_that_name_each_other_alternate_under_their_tails) {
    rig_section("a", 1, .then = "b", .tail = 900);
    rig_section("b", 1, .then = "a", .tail = 4500);
    rig_start();
    rig_until(40 * BAR);
    for (int64_t at = 0; at < rig.frame; at += 2 * BAR) {
        rig_hear("a", at);
        rig_hear("b", at + BAR);
    }
    assert_heard_exactly();
    assert_int_equal(rig_count(ATC_EVENT_SECTION), 40);
}

TEST(nothing_fades_at_the_end_whatever_the_quantum) {
    rig_loop("a", 1, .tail = 2500);
    rig_loop("b", 1);
    for (int32_t go = ATC_QUANTUM_BEAT; go <= ATC_QUANTUM_EXIT_MARKER; go++) {
        rig_rule("a", "b", go, (atc_quantum)go)->fade_out_beats = 1;
    }
    for (int32_t go = ATC_QUANTUM_BEAT; go <= ATC_QUANTUM_EXIT_MARKER; go++) {
        rig_start();
        rig_set(3500, "go", (float)go);
        rig_until(2 * BAR);
        rig_hear("a");
        rig_hear("b", BAR);
        assert_heard_exactly();
    }
}

TEST(a_fade_in_does_nothing_at_the_end_of_a_section_that_does_not_loop) {
    rig_section("a", 1, .tail = 2500);
    rig_loop("b", 1);
    rig_rule("a", "b", 1, ATC_QUANTUM_SECTION_END)->fade_in_beats = 2;
    rig_start();
    rig_set(100, "go", 1);
    rig_until(2 * BAR);
    rig_hear("a");
    rig_hear("b", BAR);
    assert_heard_exactly();
}

TEST(a_loop_left_at_its_end_with_a_fade_in_crossfades) {
    static const struct {
        double beats;
        int64_t frames;
    } fade_outs[] = {{ATC_UNSET, 2400}, {1, BEAT}};
    rig_loop("a", 1, .tail = 700);
    rig_loop("b", 1, .tempo = 400);
    atc_rule_def *rule = rig_rule("a", "b", 1, ATC_QUANTUM_SECTION_END);
    rule->fade_in_beats = 2;
    for (size_t i = 0; i < ATC_COUNT(fade_outs); i++) {
        rule->fade_out_beats = fade_outs[i].beats;
        rig_load();
        rig_start();
        rig_set(100, "go", 1);
        rig_until(2 * BAR);
        rig_hear("a", .passes = 2, .out = {BAR, fade_outs[i].frames});
        rig_hear("b", BAR, .in = {BAR, 2400});
        assert_heard();
    }
}

TEST(an_equal_power_crossfade_at_a_loops_end_holds_its_level) {
    rig_loop("a", 2);
    rig_loop("b", 2);
    atc_rule_def *rule = rig_rule("a", "b", 1, ATC_QUANTUM_SECTION_END);
    rule->fade_in_beats = 4;
    rule->fade_curve = ATC_FADE_EQUAL_POWER;
    rig_start();
    rig_set(100, "go", 1);
    rig_until(4 * BAR);
    for (int64_t at = BAR; at < rig.frame; at += HALF_BEAT) {
        assert_near(rig_level(at, at + HALF_BEAT), rig_level(0, BAR), 1);
    }
}

TEST(a_tail_point_cuts_the_body_and_plays_its_own_tail) {
    static const atc_quantum quanta[] = {ATC_QUANTUM_EXIT_MARKER, ATC_QUANTUM_BEAT};
    atc_section_def *a = rig_loop("a", 2, .tail = 900);
    rig_stem(a, "dry", 2 * BAR);
    rig_marker(a, "cut", 3000, true, 1700);
    rig_loop("b", 2);
    rig_curve("main", ATC_TARGET_VOLUME, "x", -6, 0);
    for (size_t i = 0; i < ATC_COUNT(quanta); i++) {
        atc_timing timing = rig_timing(quanta[i]);
        timing.fade_out_beats = 2;
        rig_start();
        rig_until(2500);
        assert_ok(atc_player_goto(rig.player, "b", &timing));
        rig_until(10000);
        rig_hear("a", .until = 3000, .decibels = -6);
        rig_hear("a.dry", .until = 3000);
        rig_hear("cut", 3000, .decibels = -6);
        rig_hear("b", 3000, .decibels = -6);
        assert_heard();
    }
}

TEST(a_tail_point_is_silent_when_passed_and_serves_a_stop_too) {
    rig_marker(rig_loop("a", 1), "cut", 3000, true, 1700);
    rig_start();
    rig_stop(BAR + 100, ATC_QUANTUM_EXIT_MARKER);
    rig_until(3 * BAR);
    rig_hear("a", .passes = 2, .until = 7000);
    rig_hear("cut", 7000);
    assert_heard_exactly();
    assert_events(FLOW, "0 section a, 8700 stopped");
}

// ---- Leaving midway

TEST(each_fade_has_its_curve_and_is_counted_in_its_own_sections_beats) {
    rig_loop("a", 2);
    rig_loop("b", 2, .tempo = 700);
    atc_rule_def *rule = rig_rule("a", "b", 1, ATC_QUANTUM_BAR);
    rule->fade_out_beats = 1.2345;
    rule->fade_in_beats = 3;
    for (int32_t i = ATC_FADE_DEFAULT; i <= ATC_FADE_EXPONENTIAL; i++) {
        const atc_fade_curve curve = rule->fade_curve = (atc_fade_curve)i;
        rig_load();
        rig_start();
        rig_set(100, "go", 1);
        rig_until(2 * BAR);
        rig_hear("a", .out = {BAR, 1235}, .curve = curve);
        rig_hear("b", BAR, .in = {BAR, 2057}, .curve = curve);
        assert_heard();
    }
}

TEST(a_fade_of_no_beats_is_a_cut) {
    rig_loop("a", 2, .tail = 900);
    rig_loop("b", 2);
    rig_rule("a", "b", 1, ATC_QUANTUM_BAR)->fade_out_beats = 0;
    rig_start();
    rig_set(100, "go", 1);
    rig_until(3 * BAR);
    rig_hear("a", .until = BAR);
    rig_hear("b", BAR);
    assert_heard_exactly();
}

static void leave_on_the_last_beat_over_seven_beats(void) {
    rig_loop("b", 4);
    rig_rule("a", "b", 1, ATC_QUANTUM_BEAT)->fade_out_beats = 7;
    rig_start();
    rig_set(2500, "go", 1);
    rig_until(3 * BAR);
    assert_events(FLOW, "0 section a, 3000 section b");
    rig_hear("b", 3000);
}

TEST(a_fading_loop_plays_on_into_its_tail_and_its_next_passes) {
    rig_loop("a", 1, .tail = 900);
    leave_on_the_last_beat_over_seven_beats();
    rig_hear("a", .passes = 3, .out = {3000, 7 * BEAT});
    assert_heard();
}

TEST(a_fading_section_plays_on_into_its_tail_but_never_into_its_then) {
    rig_section("a", 1, .tail = 900, .then = "c");
    rig_loop("c", 1);
    leave_on_the_last_beat_over_seven_beats();
    rig_hear("a", .out = {3000, 7 * BEAT});
    assert_heard();
}

TEST(tails_that_were_already_ringing_are_not_faded) {
    rig_section("intro", 1, .tail = 9000, .then = "a");
    rig_loop("a", 1, .tail = 3000);
    rig_loop("b", 2);
    rig_start();
    rig_goto(8500, "b", ATC_QUANTUM_BEAT);
    rig_until(4 * BAR);
    rig_hear("intro");
    rig_hear("a", BAR);
    rig_hear("a", 2 * BAR, .out = {9000, HALF_BEAT});
    rig_hear("b", 9000);
    assert_heard();
}

TEST(a_section_left_while_it_rises_has_both_fades) {
    rig_loop("a", 2);
    rig_loop("b", 1);
    rig_rule("a", "b", 1, ATC_QUANTUM_BEAT)->fade_in_beats = 8;
    rig_rule("b", "a", 2, ATC_QUANTUM_BEAT)->fade_out_beats = 2;
    rig_start();
    rig_set(500, "go", 1);
    rig_set(5500, "go", 2);
    rig_until(3 * BAR);
    rig_hear("a", .out = {BEAT, HALF_BEAT});
    rig_hear("b", BEAT, .passes = 2, .in = {BEAT, 8 * BEAT}, .out = {6000, 2 * BEAT});
    rig_hear("a", 6000);
    assert_heard();
}

// ---- Entry

TEST(sync_from_100_to_150_bpm_at_bar_ten_arrives_at_bar_ten) {
    enum {
        BOUNDARY = 9 * 19200,
        ENTRY = 9 * 12800,
        FADE = 2400
    };
    rig_loop("a", 10, .tempo = 100);
    rig_loop("b", 11, .tempo = 150);
    rig_rule("a", "b", 1, ATC_QUANTUM_BAR)->entry = ATC_ENTRY_SYNC;
    rig_start();
    rig_set(BOUNDARY - 100, "go", 1);
    rig_until(BOUNDARY + 13000);
    assert_int_equal(rig_event(ATC_EVENT_BAR, 9).frame, BOUNDARY);
    assert_int_equal(rig_event(ATC_EVENT_BAR, 9).bar, 10);
    assert_int_equal(rig_event(ATC_EVENT_BAR, 10).frame, BOUNDARY + 12800);
    rig_hear("a", .out = {BOUNDARY, FADE});
    rig_hear("b", BOUNDARY - ENTRY, .in = {BOUNDARY, FADE});
    assert_heard();
}

TEST(sync_counts_beats_of_the_pass_and_wraps_to_the_destination) {
    static const struct {
        atc_quantum quantum;
        int64_t boundary, entry;
    } cases[] = {
        {ATC_QUANTUM_BEAT, 3000, 1500},
        {ATC_QUANTUM_IMMEDIATE, 2468, 1234},
        {ATC_QUANTUM_BEAT, 9000, 500},
        {ATC_QUANTUM_BEAT, 3 * BAR + 3000, 1500},
    };
    rig_loop("a", 3);
    rig_loop("b", 2, .tempo = 960, .tail = 300);
    for (size_t i = 0; i < ATC_COUNT(cases); i++) {
        const int64_t boundary = cases[i].boundary;
        atc_timing timing = rig_timing(cases[i].quantum);
        timing.entry = ATC_ENTRY_SYNC;
        timing.fade_out_beats = 0.3;
        rig_start();
        rig_until(boundary);
        assert_ok(atc_player_goto(rig.player, "b", &timing));
        rig_until(boundary + BAR);
        rig_hear("a", .passes = 2, .out = {boundary, 300});
        rig_hear("b", boundary - cases[i].entry, .passes = 2, .in = {boundary, 300});
        assert_heard();
    }
}

TEST(sync_counts_the_end_as_the_full_length) {
    rig_loop("a", 1, .tail = 700);
    rig_loop("b", 3);
    rig_rule("a", "b", 1, ATC_QUANTUM_SECTION_END)->entry = ATC_ENTRY_SYNC;
    rig_start();
    rig_set(BAR + 100, "go", 1);
    rig_until(4 * BAR);
    rig_hear("a", .passes = 2);
    rig_hear("b", BAR, .from = 2 * BAR);
    assert_heard_exactly();
    assert_events(ONLY(BAR), "0 bar 1, 4000 bar 1, 8000 bar 2, 12000 bar 3");
}

TEST(a_section_entered_through_a_segment_follows_its_then) {
    rig_loop("a", 2);
    rig_segment("bridge", 1, .tail = 600, .pickup = 1);
    rig_section("b", 1, .then = "c", .pickup = 0.5);
    rig_loop("c", 1);
    rig_rule("a", "b", 1, ATC_QUANTUM_BAR)->segment = "bridge";
    rig_start();
    rig_set(100, "go", 1);
    rig_until(5 * BAR);
    assert_events(FLOW | PLANS, "0 section a, 100 scheduled b@4000, 4000 section bridge, "
                                "8000 section b, 12000 section c");
    rig_hear("a", .out = {BAR, HALF_BEAT});
    rig_hear("bridge", BAR);
    rig_hear("b", 2 * BAR);
    rig_hear("c", 3 * BAR, .passes = 2);
    assert_heard();
}

int main(void) {
    const struct CMUnitTest tests[] = {
        RIG_TEST(one_signal_cut_in_two_comes_out_whole),
        RIG_TEST(a_tail_three_times_as_long_as_its_loop_overlaps_the_later_passes),
        RIG_TEST(a_tail_file_plays_from_the_end_and_a_short_body_is_padded),
        RIG_TEST(even_one_frame_past_the_end_is_a_tail_unless_it_is_dropped),
        RIG_TEST(two_sections_that_name_each_other_alternate_under_their_tails),
        RIG_TEST(nothing_fades_at_the_end_whatever_the_quantum),
        RIG_TEST(a_fade_in_does_nothing_at_the_end_of_a_section_that_does_not_loop),
        RIG_TEST(a_loop_left_at_its_end_with_a_fade_in_crossfades),
        RIG_TEST(an_equal_power_crossfade_at_a_loops_end_holds_its_level),
        RIG_TEST(a_tail_point_cuts_the_body_and_plays_its_own_tail),
        RIG_TEST(a_tail_point_is_silent_when_passed_and_serves_a_stop_too),
        RIG_TEST(each_fade_has_its_curve_and_is_counted_in_its_own_sections_beats),
        RIG_TEST(a_fade_of_no_beats_is_a_cut),
        RIG_TEST(a_fading_loop_plays_on_into_its_tail_and_its_next_passes),
        RIG_TEST(a_fading_section_plays_on_into_its_tail_but_never_into_its_then),
        RIG_TEST(tails_that_were_already_ringing_are_not_faded),
        RIG_TEST(a_section_left_while_it_rises_has_both_fades),
        RIG_TEST(sync_from_100_to_150_bpm_at_bar_ten_arrives_at_bar_ten),
        RIG_TEST(sync_counts_beats_of_the_pass_and_wraps_to_the_destination),
        RIG_TEST(sync_counts_the_end_as_the_full_length),
        RIG_TEST(a_section_entered_through_a_segment_follows_its_then),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
