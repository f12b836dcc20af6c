// When things happen: the grid, commands, the choice of a rule, and its boundary.
#include "player/rig.h"

#include <math.h>

static void two_loops(int32_t bars) {
    rig_loop("a", bars);
    rig_loop("b", bars);
}

static void three_loops(void) {
    two_loops(4);
    rig_loop("c", 4);
}

static int64_t second_section_frame(void) {
    return rig_event(ATC_EVENT_SECTION, 1).frame;
}

// ---- The grid

static void loops_at_123_bpm(void) {
    rig.def.sample_rate = 48000;
    rig.def.tempo = 123;
    rig.block = 4096;
    two_loops(4);
}

TEST(bar_lines_are_rounded_from_the_start_of_each_pass) {
    loops_at_123_bpm();
    rig_start();
    rig_until(470000);
    assert_events(ONLY(BAR), "0 bar 1, 93659 bar 2, 187317 bar 3, 280976 bar 4, 374634 bar 1, "
                             "468293 bar 2");
    rig_hear("a", .passes = 2);
    assert_heard_exactly();
}

TEST(a_bar_rule_lands_on_the_first_bar_line_at_or_after_it_turns_true) {
    static const int64_t cases[][2] = {{93659, 93659}, {93660, 187317}, {400000, 468293}};
    loops_at_123_bpm();
    rig_rule("a", "b", 1, ATC_QUANTUM_BAR);
    for (size_t i = 0; i < ATC_COUNT(cases); i++) {
        const int64_t boundary = cases[i][1];
        rig_start();
        rig_set(cases[i][0], "go", 1);
        rig_until(boundary + 12000);
        assert_int_equal(second_section_frame(), boundary);
        rig_hear("a", .passes = 2, .out = {boundary, 11707});
        rig_hear("b", boundary);
        assert_heard();
    }
}

TEST(a_beat_is_the_signatures_unit_and_halves_round_up) {
    // Eighths at 768 BPM are 312.5 frames.
    rig.def.tempo = 768;
    rig.def.numerator = 3;
    rig.def.denominator = 8;
    rig_loop("a", 1);
    rig_start();
    rig_until(1900);
    assert_events(ONLY(BEAT), "0 beat 1.1, 313 beat 1.2, 625 beat 1.3, 938 beat 1.1, "
                              "1251 beat 1.2, 1563 beat 1.3, 1876 beat 1.1");
}

TEST(a_thousand_passes_do_not_drift) {
    rig.def.tempo = 923;
    rig.def.numerator = 1;
    rig_loop("a", 1);
    rig_start();
    rig_until(1000 * 520);
    assert_int_equal(rig_count(ATC_EVENT_BAR), 1000);
    assert_int_equal(rig_event(ATC_EVENT_BAR, 999).frame, 999 * 520);
    rig_hear("a", .passes = 1000);
    assert_heard_exactly();
}

TEST(a_length_in_frames_wins_over_bars) {
    rig_loop("a", 2, .frames = 4321);
    rig_start();
    rig_until(9000);
    assert_events(ONLY(BAR), "0 bar 1, 4000 bar 2, 4321 bar 1, 8321 bar 2, 8642 bar 1");
    rig_hear("a", .passes = 3);
    assert_heard_exactly();
}

TEST(each_section_has_its_own_tempo_and_signature) {
    rig_section("a", 1, .then = "b");
    atc_section_def *b = rig_loop("b", 1, .tempo = 400, .bare = true);
    b->numerator = 3;
    b->denominator = 8;
    rig_stem(b, "main", 1800);
    rig_start();
    rig_until(6000);
    assert_events(ONLY(BEAT), "0 beat 1.1, 1000 beat 1.2, 2000 beat 1.3, 3000 beat 1.4, "
                              "4000 beat 1.1, 4600 beat 1.2, 5200 beat 1.3, 5800 beat 1.1");
    rig_hear("a");
    rig_hear("b", BAR, .passes = 2);
    assert_heard_exactly();
}

TEST(beats_follow_steps_and_ramps_of_tempo) {
    atc_tempo_point map[3] = {atc_tempo_point_defaults(), map[0], map[0]};
    map[0].bpm = 90;
    map[0].curve = ATC_TEMPO_LINEAR;
    map[1].quarter = 4;
    map[1].bpm = 120;
    map[2].quarter = 6;
    map[2].bpm = 480;
    atc_section_def *a = rig_loop("a", 2);
    a->tempo_map = map;
    a->tempo_point_count = 3;
    rig_start();
    rig_until(29000);
    const double ramp = 8 * log(4.0 / 3);
    const double seconds[] = {
        0,          8 * log(97.5 / 90), 8 * log(105.0 / 90), 8 * log(112.5 / 90), ramp,
        ramp + 0.5, ramp + 1,           ramp + 1.125,        ramp + 1.25};
    assert_int_equal(rig_count(ATC_EVENT_BEAT), ATC_COUNT(seconds));
    for (int32_t i = 0; i < (int32_t)ATC_COUNT(seconds); i++) {
        assert_int_equal(rig_event(ATC_EVENT_BEAT, i).frame, llround(seconds[i] * RATE));
    }
}

TEST(a_request_on_every_beat_of_a_changing_meter_lands_on_a_true_bar_line) {
    enum {
        STEP = 125,
        LENGTH = 31 * STEP
    };
    atc_meter_point map[2] = {atc_meter_point_defaults(), map[0]};
    map[1].bar = 8;
    map[1].numerator = 3;
    rig.def.tempo = 960;
    rig.def.denominator = map[0].denominator = map[1].denominator = 16;
    atc_section_def *a = rig_loop("a", 8);
    a->meter_map = map;
    a->meter_point_count = 2;
    rig_loop("b", 1);
    for (int32_t beat = 1; beat <= 3 * 31; beat++) {
        const int32_t line = atc_min32((beat % 31 + 3) / 4 * 4, 31);
        rig_start();
        rig_goto(beat * STEP, "b", ATC_QUANTUM_BAR);
        rig_until((beat + 4) * STEP);
        assert_int_equal(second_section_frame(), beat / 31 * LENGTH + line * STEP);
    }
}

// ---- Commands

TEST(all_commands_of_a_frame_apply_before_the_rules) {
    three_loops();
    rig_rule("*", "b", 2, ATC_QUANTUM_IMMEDIATE);
    rig_rule("*", "c", 4, ATC_QUANTUM_IMMEDIATE);
    rig_start();
    rig_set(700, "go", 2);
    rig_set(700, "go", 0);
    rig_set(700, "go", 4);
    rig_until(2000);
    assert_events(FLOW | PLANS, "0 section a, 700 scheduled c@700, 700 section c");
    rig_hear("a", .out = {700, HALF_BEAT});
    rig_hear("c", 700);
    assert_heard();
}

TEST(a_command_on_the_last_frame_comes_before_the_continuation) {
    rig_section("a", 1, .then = "b");
    rig_loop("b", 1);
    rig_loop("c", 1);
    rig_rule("a", "c", 1, ATC_QUANTUM_BAR);
    rig_start();
    rig_set(BAR, "go", 1);
    rig_until(2 * BAR);
    assert_events(FLOW, "0 section a, 4000 section c");
    rig_hear("a");
    rig_hear("c", BAR);
    assert_heard_exactly();
}

TEST(rules_see_the_value_that_a_seek_has_reached_on_a_fixed_grid) {
    rig.def.sample_rate = 48000;
    two_loops(1);
    rig_parameter("x")->seek_speed = 5;
    rig_rule("a", "b", 1, ATC_QUANTUM_IMMEDIATE)->all = rig_compare("x", ATC_GREATER, 0.5);
    for (int64_t frame = 1000; frame < 1100; frame += 33) {
        rig_start();
        rig_set(frame, "x", 1);
        rig_until(7000);
        assert_near(second_section_frame(), frame + 4800, 64);
        assert_int_equal(second_section_frame() % 64, 0);
    }
}

// ---- Which rule

TEST(the_first_rule_that_fits_is_pending) {
    three_loops();
    rig_rule("c", "b", 1, ATC_QUANTUM_BEAT); // from elsewhere
    rig_rule("a", "b", 2, ATC_QUANTUM_BEAT); // false
    rig_rule("a", "b", 0, ATC_QUANTUM_BEAT); // never by itself
    rig_rule("*", "a", 1, ATC_QUANTUM_BEAT); // to the current section
    rig_rule("a", "c", 1, ATC_QUANTUM_DEFAULT);
    rig_rule("a", "b", 1, ATC_QUANTUM_BEAT); // later in the list
    rig_start();
    rig_set(100, "go", 1);
    rig_until(BAR);
    assert_events(FLOW | PLANS, "0 section a, 100 scheduled c@4000");
    assert_int_equal(rig_event(ATC_EVENT_SCHEDULED, 0).rule, 4);
    assert_int_equal(rig_event(ATC_EVENT_SCHEDULED, 0).section, 2);
}

static bool fires_with(float x, float y) {
    rig_create();
    rig_set(0, "x", x);
    rig_set(0, "y", y);
    assert_ok(atc_player_play(rig.player, NULL));
    rig_until(200);
    return rig_count(ATC_EVENT_SECTION) == 2;
}

TEST(each_operator_compares_as_it_says) {
    static const bool below_at_above[][3] = {
        [ATC_EQUAL] = {0, 1, 0},   [ATC_NOT_EQUAL] = {1, 0, 1},
        [ATC_LESS] = {1, 0, 0},    [ATC_LESS_OR_EQUAL] = {1, 1, 0},
        [ATC_GREATER] = {0, 0, 1}, [ATC_GREATER_OR_EQUAL] = {0, 1, 1},
    };
    two_loops(1);
    rig_parameter("y");
    atc_rule_def *rule = rig_rule("a", "b", 1, ATC_QUANTUM_IMMEDIATE);
    for (size_t op = 0; op < ATC_COUNT(below_at_above); op++) {
        // No float is 0.3, yet a game that sets 0.3F means the 0.3 of the score.
        rule->all = rig_compare("x", (atc_operator)op, 0.3);
        rig_load();
        assert_int_equal(fires_with(0.29F, 0), below_at_above[op][0]);
        assert_int_equal(fires_with(0.3F, 0), below_at_above[op][1]);
        assert_int_equal(fires_with(0.31F, 0), below_at_above[op][2]);
    }
}

TEST(a_condition_needs_all_of_all_and_one_of_any) {
    two_loops(1);
    const atc_comparison_def all[] = {*rig_compare("x", ATC_GREATER, 0.25),
                                      *rig_compare("x", ATC_LESS, 0.75)};
    const atc_comparison_def any[] = {*rig_compare("y", ATC_EQUAL, 0),
                                      *rig_compare("y", ATC_EQUAL, 1)};
    atc_rule_def *rule = rig_rule("a", "b", 0, ATC_QUANTUM_IMMEDIATE);
    rule->any = any;
    rule->any_count = 2;
    assert_true(fires_with(0, 0));
    assert_true(fires_with(0, 1));
    assert_false(fires_with(0, 0.5F));
    rule->all = all;
    rule->all_count = 2;
    rig_load();
    assert_true(fires_with(0.5F, 1));
    assert_false(fires_with(0.5F, 0.5F));
    assert_false(fires_with(0, 1));
    assert_false(fires_with(1, 1));
}

TEST(a_rule_that_turns_false_is_cancelled_even_on_its_boundary) {
    two_loops(4);
    rig_rule("a", "b", 1, ATC_QUANTUM_BAR);
    rig_start();
    rig_set(100, "go", 1);
    rig_set(2000, "go", 0);
    rig_set(3000, "go", 1);
    rig_set(BAR, "go", 0);
    rig_until(3 * BAR);
    assert_events(FLOW | PLANS, "0 section a, 100 scheduled b@4000, 2000 cancelled b, "
                                "3000 scheduled b@4000, 4000 cancelled b");
    assert_int_equal(rig_event(ATC_EVENT_CANCELLED, 0).reason, ATC_REASON_CONDITION);
    rig_hear("a");
    assert_heard_exactly();
}

TEST(a_rule_that_turns_false_after_landing_is_not_undone) {
    two_loops(4);
    rig_rule("a", "b", 1, ATC_QUANTUM_BAR);
    rig_start();
    rig_set(100, "go", 1);
    rig_set(BAR + 1, "go", 0);
    rig_until(3 * BAR);
    assert_events(FLOW | PLANS, "0 section a, 100 scheduled b@4000, 4000 section b");
    rig_hear("a", .out = {BAR, HALF_BEAT});
    rig_hear("b", BAR);
    assert_heard();
}

TEST(an_earlier_rule_replaces_a_pending_one_and_a_later_rule_does_not) {
    three_loops();
    rig_rule("a", "c", 1, ATC_QUANTUM_BEAT)->all = rig_compare("x", ATC_EQUAL, 1);
    rig_rule("a", "b", 1, ATC_QUANTUM_BAR);
    rig_rule("a", "c", 1, ATC_QUANTUM_IMMEDIATE)->all = rig_compare("y", ATC_EQUAL, 1);
    rig_start();
    rig_set(100, "go", 1);
    rig_set(200, "y", 1);
    rig_set(1500, "x", 1);
    rig_until(2 * BAR);
    assert_events(FLOW | PLANS, "0 section a, 100 scheduled b@4000, 1500 cancelled b, "
                                "1500 scheduled c@2000, 2000 section c");
    assert_int_equal(rig_event(ATC_EVENT_CANCELLED, 0).reason, ATC_REASON_EARLIER_RULE);
}

TEST(a_rule_can_be_cancelled_only_until_its_pickup_sounds) {
    rig_loop("a", 4);
    rig_loop("b", 4, .pickup = 1);
    rig_rule("a", "b", 1, ATC_QUANTUM_BAR);
    rig_start();
    rig_set(100, "go", 1);
    rig_set(3000, "go", 0);
    rig_set(BAR + 100, "go", 1);
    rig_set(BAR + 3001, "go", 0);
    rig_until(3 * BAR);
    assert_events(FLOW | PLANS, "0 section a, 100 scheduled b@4000, 3000 cancelled b, "
                                "4100 scheduled b@8000, 8000 section b");
    rig_hear("a", .out = {2 * BAR, HALF_BEAT});
    rig_hear("b", 2 * BAR);
    assert_heard();
}

TEST(goto_replaces_what_is_pending_and_holds_against_rules) {
    three_loops();
    rig_rule("a", "b", 1, ATC_QUANTUM_BAR);
    rig_rule("a", "b", 2, ATC_QUANTUM_IMMEDIATE);
    rig_start();
    rig_set(100, "go", 1);
    rig_goto(200, "c", ATC_QUANTUM_DEFAULT);
    rig_set(300, "go", 2);
    rig_until(2 * BAR);
    assert_events(FLOW | PLANS, "0 section a, 100 scheduled b@4000, 200 cancelled b, "
                                "200 scheduled c@4000, 4000 section c");
    assert_int_equal(rig_event(ATC_EVENT_CANCELLED, 0).reason, ATC_REASON_COMMAND);
    assert_int_equal(rig_event(ATC_EVENT_SCHEDULED, 1).rule, -1);
}

TEST(goto_the_current_section_only_cancels) {
    two_loops(4);
    rig_start();
    rig_goto(100, "a", ATC_QUANTUM_IMMEDIATE);
    rig_goto(200, "b", ATC_QUANTUM_DEFAULT);
    rig_goto(300, "a", ATC_QUANTUM_DEFAULT);
    rig_until(3 * BAR);
    assert_events(FLOW | PLANS, "0 section a, 200 scheduled b@4000, 300 cancelled b");
    rig_hear("a");
    assert_heard_exactly();
}

TEST(goto_borrows_the_first_rule_without_a_condition_and_its_own_quantum_wins) {
    static const struct {
        atc_quantum quantum;
        int64_t boundary;
    } cases[] = {{ATC_QUANTUM_DEFAULT, BEAT}, {ATC_QUANTUM_BAR, BAR}};
    three_loops();
    rig_rule("a", "b", 1, ATC_QUANTUM_IMMEDIATE);
    rig_rule("c", "b", 0, ATC_QUANTUM_IMMEDIATE);
    rig_rule("a", "c", 0, ATC_QUANTUM_IMMEDIATE);
    rig_rule("a", "b", 0, ATC_QUANTUM_BEAT)->fade_out_beats = 2;
    rig_rule("a", "b", 0, ATC_QUANTUM_IMMEDIATE);
    for (size_t i = 0; i < ATC_COUNT(cases); i++) {
        rig_start();
        rig_goto(100, "b", cases[i].quantum);
        rig_until(2 * BAR);
        rig_hear("a", .out = {cases[i].boundary, 2 * BEAT});
        rig_hear("b", cases[i].boundary);
        assert_heard();
    }
}

TEST(no_rule_runs_during_a_segment) {
    three_loops();
    rig_segment("bridge", 1);
    rig_rule("a", "b", 1, ATC_QUANTUM_BAR)->segment = "bridge";
    rig_rule("*", "c", 2, ATC_QUANTUM_BEAT);
    rig_start();
    rig_set(100, "go", 1);
    rig_set(BAR + 100, "go", 2);
    rig_until(3 * BAR);
    assert_events(FLOW, "0 section a, 4000 section bridge, 8000 section b, 9000 section c");
}

TEST(goto_runs_during_a_segment_on_its_grid) {
    three_loops();
    rig_segment("bridge", 1, .tempo = 400);
    rig_rule("a", "b", 0, ATC_QUANTUM_BAR)->segment = "bridge";
    rig_start();
    rig_goto(100, "b", ATC_QUANTUM_DEFAULT);
    rig_goto(BAR + 100, "c", ATC_QUANTUM_BEAT);
    rig_until(3 * BAR);
    assert_events(FLOW, "0 section a, 4000 section bridge, 5200 section c");
}

TEST(a_layered_loop_obeys_a_switch_on_any_pass) {
    rig_stem(rig_loop("a", 2), "drums", 2 * BAR);
    rig_stem(rig_loop("b", 2), "drums", 2 * BAR);
    rig_rule("a", "b", 1, ATC_QUANTUM_BAR);
    for (int32_t passes = 1; passes <= 5; passes += 4) {
        const int64_t boundary = (2 * passes - 1) * BAR;
        rig_start();
        rig_set(boundary - 1234, "go", 1);
        rig_until(boundary + BAR);
        rig_hear("a", .passes = passes, .out = {boundary, HALF_BEAT});
        rig_hear("a.drums", .passes = passes, .out = {boundary, HALF_BEAT});
        rig_hear("b", boundary);
        rig_hear("b.drums", boundary);
        assert_heard();
    }
}

// ---- The boundary

TEST(the_boundary_is_the_first_quantum_at_or_after_the_request) {
    static const struct {
        atc_quantum quantum;
        int64_t request, boundary;
    } cases[] = {
        {ATC_QUANTUM_IMMEDIATE, 777, 777},
        {ATC_QUANTUM_IMMEDIATE, 13510, 13510}, // a loop's seam is not an entry
        {ATC_QUANTUM_BEAT, 999, 1000},
        {ATC_QUANTUM_BEAT, 1000, 1000},
        {ATC_QUANTUM_BEAT, 1001, 2000},
        {ATC_QUANTUM_BEAT, 13001, 13500},
        {ATC_QUANTUM_BEAT, 13501, 14500},
        {ATC_QUANTUM_BAR, 3999, 4000},
        {ATC_QUANTUM_BAR, 4000, 4000},
        {ATC_QUANTUM_BAR, 4001, 8000},
        {ATC_QUANTUM_BAR, 12001, 13500},
        {ATC_QUANTUM_BAR, 13500, 13500},
        {ATC_QUANTUM_BAR, 13501, 17500},
        {ATC_QUANTUM_BARS, 1, 8000},
        {ATC_QUANTUM_BARS, 8000, 8000},
        {ATC_QUANTUM_BARS, 8001, 13500},
        {ATC_QUANTUM_BARS, 13501, 21500},
        {ATC_QUANTUM_SECTION_END, 1, 13500},
        {ATC_QUANTUM_SECTION_END, 13500, 13500},
        {ATC_QUANTUM_SECTION_END, 13501, 27000},
        {ATC_QUANTUM_EXIT_MARKER, 1, 2345},
        {ATC_QUANTUM_EXIT_MARKER, 2345, 2345},
        {ATC_QUANTUM_EXIT_MARKER, 2346, 9000},
        {ATC_QUANTUM_EXIT_MARKER, 9001, 13500},
        {ATC_QUANTUM_EXIT_MARKER, 13501, 15845},
    };
    atc_section_def *a = rig_loop("a", .frames = 13500);
    rig_marker(a, "plain", 1200, false, 0);
    rig_marker(a, "one", 2345, true, 0);
    rig_marker(a, "two", ATC_UNSET, true, 0)->beat = 9;
    rig_loop("b", 1);
    for (int32_t go = ATC_QUANTUM_IMMEDIATE; go <= ATC_QUANTUM_EXIT_MARKER; go++) {
        rig_rule("a", "b", go, (atc_quantum)go)->every = 2;
    }
    for (size_t i = 0; i < 2 * ATC_COUNT(cases); i++) {
        const int64_t boundary = cases[i / 2].boundary;
        atc_timing timing = rig_timing(cases[i / 2].quantum);
        timing.every = 2;
        rig_start();
        rig_until(cases[i / 2].request);
        assert_ok(i % 2 == 0 ? atc_player_set(rig.player, "go", (float)timing.quantum)
                             : atc_player_goto(rig.player, "b", &timing));
        rig_until(boundary + 100);
        assert_int_equal(rig_event(ATC_EVENT_SCHEDULED, 0).at, boundary);
        assert_int_equal(second_section_frame(), boundary);
        rig_hear("a", .passes = 2, .out = {boundary, HALF_BEAT},
                 .until = boundary % 13500 == 0 ? boundary : 0);
        rig_hear("b", boundary);
        assert_heard();
    }
}

TEST(without_exit_markers_the_exit_is_the_end) {
    rig_marker(rig_loop("a", 2), "plain", 1200, false, 0);
    rig_loop("b", 1);
    rig_start();
    rig_goto(100, "b", ATC_QUANTUM_EXIT_MARKER);
    rig_until(3 * BAR);
    assert_events(FLOW, "0 section a, 8000 section b");
}

TEST(the_boundary_leaves_room_for_the_whole_pickup) {
    static const struct {
        int32_t go;
        int32_t request, boundary;
        atc_reason reason;
    } cases[] = {
        {1, 2500, BAR, ATC_REASON_NONE},    {1, 2501, 2 * BAR, ATC_REASON_PICKUP},
        {2, 2000, BAR, ATC_REASON_NONE},    {2, 2001, 2 * BAR, ATC_REASON_STINGER},
        {3, 2001, 3501, ATC_REASON_PICKUP},
    };
    rig_loop("a", 4);
    rig_loop("b", 4, .pickup = 1.5);
    rig_sting("hit", 1, .pickup = 2);
    rig_rule("a", "b", 1, ATC_QUANTUM_BAR);
    rig_rule("a", "b", 2, ATC_QUANTUM_BAR)->stinger = "hit";
    rig_rule("a", "b", 3, ATC_QUANTUM_IMMEDIATE);
    for (size_t i = 0; i < ATC_COUNT(cases); i++) {
        rig_start();
        rig_set(cases[i].request, "go", (float)cases[i].go);
        rig_until(3 * BAR);
        rig_hear("a", .out = {cases[i].boundary, HALF_BEAT});
        rig_hear("b", cases[i].boundary);
        if (cases[i].go == 2) {
            rig_hear("hit", cases[i].boundary);
        }
        assert_heard();
        assert_int_equal(rig_event(ATC_EVENT_SCHEDULED, 0).reason, cases[i].reason);
    }
}

TEST(no_boundary_falls_within_ten_milliseconds_of_entering) {
    three_loops();
    rig_rule("a", "b", 1, ATC_QUANTUM_IMMEDIATE);
    rig_rule("b", "c", 1, ATC_QUANTUM_IMMEDIATE);
    rig_rule("c", "a", 1, ATC_QUANTUM_BEAT);
    rig_start();
    rig_set(0, "go", 1);
    rig_until(1300);
    assert_events(FLOW, "0 section a, 80 section b, 160 section c, 1160 section a, 1240 section b");
    assert_int_equal(rig_event(ATC_EVENT_SCHEDULED, 0).reason, ATC_REASON_JUST_ENTERED);
}

TEST(when_a_section_ends_first_the_rules_run_again_in_the_next) {
    rig_section("intro", 1, .then = "a");
    rig_loop("a", 4);
    rig_loop("b", 4, .pickup = 2);
    rig_loop("c", 4, .pickup = 2);
    rig_rule("intro", "b", 1, ATC_QUANTUM_BEAT);
    rig_rule("a", "c", 1, ATC_QUANTUM_BEAT);
    rig_start();
    rig_set(2001, "go", 1);
    rig_until(2 * BAR);
    assert_events(FLOW | ONLY(DEFERRED),
                  "0 section intro, 2001 deferred b, 4000 section a, 6000 section c");
    rig_hear("intro");
    rig_hear("a", BAR, .out = {6000, HALF_BEAT});
    rig_hear("c", 6000);
    assert_heard();
}

TEST(a_goto_that_cannot_land_before_the_end_holds_into_the_next_section) {
    rig_section("intro", 1, .then = "a");
    rig_loop("a", 4);
    rig_loop("b", 4, .pickup = 2);
    rig_start();
    rig_goto(2001, "b", ATC_QUANTUM_BAR);
    rig_until(3000);
    atc_pending pending;
    assert_true(atc_player_get_pending(rig.player, &pending));
    assert_int_equal(pending.at, -1);
    rig_until(3 * BAR);
    assert_events(FLOW, "0 section intro, 4000 section a, 8000 section b");
}

// ---- Events

TEST(events_on_one_frame_come_as_section_bar_beat_marker_at_any_block_size) {
    static const int64_t blocks[] = {1, 64, 441, 8192, 0};
    rig.def.numerator = 2;
    rig_marker(rig_section("a", 1, .then = "b"), "odd", 1234, false, 0);
    atc_section_def *b = rig_loop("b", 2);
    rig_marker(b, "top", 0, false, 0);
    rig_marker(b, "drop", 2000, true, 0);
    for (size_t i = 0; i < ATC_COUNT(blocks); i++) {
        rig.block = blocks[i];
        rig_start();
        rig_until(7000);
        assert_events(UINT32_MAX, "0 section a, 0 bar 1, 0 beat 1.1, 1000 beat 1.2, "
                                  "1234 marker odd, 2000 section b, 2000 bar 1, 2000 beat 1.1, "
                                  "2000 marker top, 3000 beat 1.2, 4000 bar 2, 4000 beat 2.1, "
                                  "4000 marker drop, 5000 beat 2.2, 6000 bar 1, 6000 beat 1.1, "
                                  "6000 marker top");
    }
}

TEST(a_section_that_is_left_reports_nothing_from_its_boundary_on) {
    atc_section_def *a = rig_loop("a", 2);
    rig_marker(a, "exit", 2000, true, 0);
    rig_marker(a, "later", 2100, false, 0);
    rig_loop("b", 1);
    rig_start();
    rig_goto(1500, "b", ATC_QUANTUM_EXIT_MARKER);
    rig_until(3000);
    assert_events(UINT32_MAX, "0 section a, 0 bar 1, 0 beat 1.1, 1000 beat 1.2, "
                              "1500 scheduled b@2000, 2000 section b, 2000 bar 1, 2000 beat 1.1");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        RIG_TEST(bar_lines_are_rounded_from_the_start_of_each_pass),
        RIG_TEST(a_bar_rule_lands_on_the_first_bar_line_at_or_after_it_turns_true),
        RIG_TEST(a_beat_is_the_signatures_unit_and_halves_round_up),
        RIG_TEST(a_thousand_passes_do_not_drift),
        RIG_TEST(a_length_in_frames_wins_over_bars),
        RIG_TEST(each_section_has_its_own_tempo_and_signature),
        RIG_TEST(beats_follow_steps_and_ramps_of_tempo),
        RIG_TEST(a_request_on_every_beat_of_a_changing_meter_lands_on_a_true_bar_line),
        RIG_TEST(all_commands_of_a_frame_apply_before_the_rules),
        RIG_TEST(a_command_on_the_last_frame_comes_before_the_continuation),
        RIG_TEST(rules_see_the_value_that_a_seek_has_reached_on_a_fixed_grid),
        RIG_TEST(the_first_rule_that_fits_is_pending),
        RIG_TEST(each_operator_compares_as_it_says),
        RIG_TEST(a_condition_needs_all_of_all_and_one_of_any),
        RIG_TEST(a_rule_that_turns_false_is_cancelled_even_on_its_boundary),
        RIG_TEST(a_rule_that_turns_false_after_landing_is_not_undone),
        RIG_TEST(an_earlier_rule_replaces_a_pending_one_and_a_later_rule_does_not),
        RIG_TEST(a_rule_can_be_cancelled_only_until_its_pickup_sounds),
        RIG_TEST(goto_replaces_what_is_pending_and_holds_against_rules),
        RIG_TEST(goto_the_current_section_only_cancels),
        RIG_TEST(goto_borrows_the_first_rule_without_a_condition_and_its_own_quantum_wins),
        RIG_TEST(no_rule_runs_during_a_segment),
        RIG_TEST(goto_runs_during_a_segment_on_its_grid),
        RIG_TEST(a_layered_loop_obeys_a_switch_on_any_pass),
        RIG_TEST(the_boundary_is_the_first_quantum_at_or_after_the_request),
        RIG_TEST(without_exit_markers_the_exit_is_the_end),
        RIG_TEST(the_boundary_leaves_room_for_the_whole_pickup),
        RIG_TEST(no_boundary_falls_within_ten_milliseconds_of_entering),
        RIG_TEST(when_a_section_ends_first_the_rules_run_again_in_the_next),
        RIG_TEST(a_goto_that_cannot_land_before_the_end_holds_into_the_next_section),
        RIG_TEST(events_on_one_frame_come_as_section_bar_beat_marker_at_any_block_size),
        RIG_TEST(a_section_that_is_left_reports_nothing_from_its_boundary_on),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
