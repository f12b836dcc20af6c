// What sounds where sections meet: tails, fades, entries, pickups, stingers and stops.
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

// ---- Pickups

TEST(a_file_with_a_pickup_and_a_tail_has_its_downbeats_four_bars_apart) {
    rig_loop("a", 4, .pickup = 1, .tail = 2222);
    rig_start();
    rig_until(13 * BAR);
    rig_hear("a", BEAT, .passes = 4);
    assert_heard_exactly();
    assert_events(FLOW, "1000 section a");
    assert_int_equal(rig_event(ATC_EVENT_BEAT, 0).frame, BEAT);
    assert_int_equal(rig_event(ATC_EVENT_BAR, 4).frame, BEAT + 4 * BAR);
}

TEST(a_stem_may_have_its_downbeat_at_its_own_frame) {
    rig_clip *late = rig_stem(rig_loop("a", 1, .pickup = 1), "late", 333 + BAR);
    late->stem->entry_frames = late->downbeat = 333;
    rig_start();
    rig_until(3 * BAR);
    rig_hear("a", BEAT, .passes = 4);
    rig_hear("a.late", BEAT, .passes = 4);
    assert_heard_exactly();
}

TEST(without_loop_pickup_the_pickup_plays_on_entry_only) {
    rig_section("intro", 1, .then = "a");
    rig_loop("a", 1, .pickup = 1)->loop_pickup = false;
    rig_start();
    rig_until(4 * BAR);
    rig_hear("intro");
    for (int64_t at = BAR; at < rig.frame; at += BAR) {
        rig_hear("a", at, .from = at == BAR ? 0 : at);
    }
    assert_heard_exactly();
}

TEST(a_fade_in_starts_where_the_pickup_does) {
    rig_loop("a", 2);
    rig_loop("b", 2, .pickup = 1);
    rig_rule("a", "b", 1, ATC_QUANTUM_BAR)->fade_in_beats = 2;
    rig_start();
    rig_set(100, "go", 1);
    rig_until(2 * BAR);
    rig_hear("a", .out = {BAR, HALF_BEAT});
    rig_hear("b", BAR, .in = {BAR - BEAT, 2 * BEAT});
    assert_heard();
}

// Plays "a", whose downbeat is at `start`, and leaves at its end instead of going on to `next`.
static void supersede_a_pickup(int64_t start, const char *next) {
    const int64_t end = start + BAR;
    rig_loop("b", 2);
    for (int64_t request = end - BEAT - 300; request <= end; request += 300) {
        rig_start();
        rig_goto(request, "b", ATC_QUANTUM_BAR);
        rig_until(end + BAR);
        rig_hear("a", start);
        if (request > end - BEAT) {
            rig_hear(next, end, .out = {request, TEN_MS});
        }
        rig_hear("b", end);
        assert_heard();
    }
}

TEST(a_loops_superseded_pickup_fades_in_ten_milliseconds_or_never_sounds) {
    rig_loop("a", 1, .pickup = 1);
    supersede_a_pickup(BEAT, "a");
}

TEST(a_thens_superseded_pickup_fades_in_ten_milliseconds_or_never_sounds) {
    rig_section("a", 1, .then = "c");
    rig_loop("c", 1, .pickup = 1);
    supersede_a_pickup(0, "c");
}

TEST(a_loop_keeps_its_pickup_when_the_transition_is_cancelled_in_time) {
    rig_loop("a", 1, .pickup = 1);
    rig_loop("b", 1);
    rig_rule("a", "b", 1, ATC_QUANTUM_SECTION_END);
    rig_start();
    rig_set(1500, "go", 1);
    rig_set(3500, "go", 0);
    rig_until(3 * BAR);
    rig_hear("a", BEAT, .passes = 4);
    assert_heard_exactly();
}

TEST(a_loop_goes_on_when_the_transition_is_cancelled_after_its_pickup_was_due) {
    rig_loop("a", 1, .pickup = 1);
    rig_loop("b", 1);
    rig_rule("a", "b", 1, ATC_QUANTUM_SECTION_END);
    rig_start();
    rig_set(1500, "go", 1);
    rig_set(4500, "go", 0);
    rig_until(3 * BAR);
    rig_hear("a", BEAT, .passes = 4);
    rig_ignore(BAR, BAR + BEAT);
    assert_heard_exactly();
}

TEST(a_sounding_pickup_fades_in_ten_milliseconds_when_goto_replaces_its_transition) {
    rig_loop("a", 2);
    rig_loop("b", 2, .pickup = 1);
    rig_loop("c", 2);
    rig_start();
    rig_goto(100, "b", ATC_QUANTUM_BAR);
    rig_goto(3500, "c", ATC_QUANTUM_BAR);
    rig_until(2 * BAR);
    assert_events(FLOW, "0 section a, 4000 section c");
    rig_hear("a", .out = {BAR, HALF_BEAT});
    rig_hear("b", BAR, .out = {3500, TEN_MS});
    rig_hear("c", BAR);
    assert_heard();
}

TEST(a_pickup_longer_than_the_section_before_it_starts_in_an_earlier_pass) {
    rig_loop("a", .frames = BEAT);
    rig_loop("b", 2, .pickup = 2.5);
    rig_start();
    rig_goto(100, "b", ATC_QUANTUM_SECTION_END);
    rig_until(2 * BAR);
    assert_events(FLOW, "0 section a, 3000 section b");
    rig_hear("a", .passes = 3);
    rig_hear("b", 3000);
    assert_heard_exactly();
}

TEST(the_pickup_of_a_then_never_delays_a_change_to_that_same_section) {
    rig_section("a", 1, .then = "b");
    rig_loop("b", 2, .pickup = 1);
    rig_rule("a", "b", 1, ATC_QUANTUM_BAR);
    for (int64_t request = 2500; request < BAR; request += BEAT) {
        rig_start();
        rig_set(request, "go", 1);
        rig_until(2 * BAR);
        assert_events(FLOW, "0 section a, 4000 section b");
        rig_hear("a");
        rig_hear("b", BAR);
        assert_heard_exactly();
    }
}

TEST(a_change_during_the_first_pickup_waits_for_the_section_to_begin) {
    rig_loop("a", 2, .pickup = 2);
    rig_loop("b", 2);
    rig_start();
    rig_goto(100, "b", ATC_QUANTUM_BEAT);
    rig_until(2 * BAR);
    assert_events(FLOW, "2000 section a, 3000 section b");
    rig_hear("a", 2000, .out = {3000, HALF_BEAT});
    rig_hear("b", 3000);
    assert_heard();
}

TEST(a_stop_during_the_first_pickup_fades_at_once) {
    rig_loop("a", 2, .pickup = 2);
    rig_start();
    rig_stop(100, ATC_QUANTUM_DEFAULT);
    rig_until(BAR);
    assert_events(FLOW, "600 stopped");
    rig_hear("a", 2000, .out = {100, HALF_BEAT});
    assert_heard();
}

// ---- Stingers

TEST(a_stinger_that_waits_past_a_change_of_section_lands_on_the_new_grid) {
    rig_section("intro", 1, .then = "a");
    rig_loop("a", 4, .tempo = 400);
    rig_loop("b", 4, .tempo = 600);
    rig_sting("hit", .frames = 300, .pickup = 1);
    rig_start();
    rig_stinger(3500, "hit", ATC_QUANTUM_BEAT);
    rig_goto(6000, "b", ATC_QUANTUM_BEAT);
    rig_stinger(6100, "hit", ATC_QUANTUM_BAR);
    rig_until(3 * BAR);
    assert_events(FLOW, "0 section intro, 4000 section a, 5200 stinger hit, 6400 section b, "
                        "9600 stinger hit");
}

TEST(a_stinger_puts_its_downbeat_on_the_first_quantum_with_room_for_its_pickup) {
    static const struct {
        const char *name;
        atc_quantum quantum;
        int32_t request, downbeat;
    } cases[] = {
        {"hit", ATC_QUANTUM_DEFAULT, 1000, 1000},   {"hit", ATC_QUANTUM_DEFAULT, 1001, 2000},
        {"hit", ATC_QUANTUM_IMMEDIATE, 1234, 1234}, {"hit", ATC_QUANTUM_BAR, 1001, 4000},
        {"swell", ATC_QUANTUM_DEFAULT, 2500, 4000}, {"swell", ATC_QUANTUM_DEFAULT, 2501, 8000},
        {"swell", ATC_QUANTUM_BEAT, 501, 3000},     {"swell", ATC_QUANTUM_IMMEDIATE, 1234, 2734},
    };
    rig_loop("a", 1);
    rig_sting("hit", .frames = 700, .tail = 400);
    rig_sting("swell", .frames = 700, .pickup = 1.5)->quantum = ATC_QUANTUM_BAR;
    for (size_t i = 0; i < ATC_COUNT(cases); i++) {
        rig_start();
        rig_stinger(cases[i].request, cases[i].name, cases[i].quantum);
        rig_until(3 * BAR);
        assert_events(FLOW, "0 section a, %d stinger %s", cases[i].downbeat, cases[i].name);
        rig_hear("a", .passes = 3);
        rig_hear(cases[i].name, cases[i].downbeat);
        assert_heard_exactly();
    }
}

TEST(a_rules_stinger_lands_on_the_boundary_and_is_cancelled_with_the_rule) {
    rig_loop("a", 4);
    rig_loop("b", 4);
    rig_sting("hit", 1, .pickup = 1);
    rig_rule("a", "b", 1, ATC_QUANTUM_BAR)->stinger = "hit";
    rig_start();
    rig_set(100, "go", 1);
    rig_set(2900, "go", 0);
    rig_set(BAR + 100, "go", 1);
    rig_until(4 * BAR);
    assert_events(ONLY(STINGER), "8000 stinger hit");
    rig_hear("a", .out = {2 * BAR, HALF_BEAT});
    rig_hear("hit", 2 * BAR);
    rig_hear("b", 2 * BAR);
    assert_heard();
}

TEST(layer_gains_reach_bodies_pickups_and_tails_but_gains_and_filters_spare_stingers) {
    atc_section_def *a = rig_loop("a", 1, .pickup = 1);
    rig_tail(rig_stem(a, "dark", BEAT + BAR), 900);
    rig_tail(rig_find("a"), 900);
    rig_stem(rig_sting("hit", 1), "dark", BAR);
    rig_layer("dark")->filter = ATC_FILTER_LOWPASS;
    rig_curve("dark", ATC_TARGET_CUTOFF, "x", 100, 100);
    rig_curve("dark", ATC_TARGET_VOLUME, "x", -80, 0);
    rig_curve("main", ATC_TARGET_VOLUME, "x", -12, 0);
    rig_start();
    rig_stinger(1500, "hit", ATC_QUANTUM_DEFAULT);
    rig_until(2 * BAR);
    rig_hear("a", BEAT, .passes = 3, .decibels = -12);
    rig_hear("a.tail", BEAT + BAR, .decibels = -12);
    rig_hear("hit", 2000);
    rig_hear("hit.dark", 2000);
    assert_heard();
}

TEST(stingers_overlap_each_other_and_outlast_a_transition) {
    rig_loop("a", 2);
    rig_loop("b", 2);
    rig_sting("hit", 1);
    rig_start();
    rig_stinger(500, "hit", ATC_QUANTUM_DEFAULT);
    rig_stinger(1500, "hit", ATC_QUANTUM_DEFAULT);
    rig_goto(2500, "b", ATC_QUANTUM_BEAT);
    rig_until(2 * BAR);
    rig_hear("a", .out = {3000, HALF_BEAT});
    rig_hear("hit", 1000);
    rig_hear("hit", 2000);
    rig_hear("b", 3000);
    assert_heard();
}

TEST(a_stinger_plays_at_once_while_stopped) {
    rig_loop("a", 1);
    rig_sting("hit", 1, .pickup = 1);
    rig_create();
    rig_stinger(123, "hit", ATC_QUANTUM_DEFAULT);
    rig_until(2 * BAR);
    assert_events(UINT32_MAX, "1123 stinger hit");
    rig_hear("hit", 1123);
    assert_heard_exactly();
}

TEST(the_current_section_is_never_stolen) {
    static const char *const layers[] = {"0", "1", "2", "3", "4", "5", "6", "7",
                                         "8", "9", "A", "B", "C", "D", "E"};
    static const char *const names[] = {"a", "b"};
    // Only what the current section plays in its first beat is audible.
    for (size_t i = 0; i < ATC_COUNT(names); i++) {
        atc_section_def *section = rig_loop(names[i], .frames = 1500, .tail = 20 * BEAT);
        memset(rig_find(names[i])->samples + 2 * BEAT, 0, sizeof(float[20 * BEAT + 500][2]));
        for (size_t layer = 0; layer < ATC_COUNT(layers); layer++) {
            rig_fill_sine(rig_stem(section, layers[layer], 5 * BEAT), 0, 0);
        }
        rig_rule("*", names[i], 0, ATC_QUANTUM_BEAT)->fade_out_beats = 0.4;
    }
    rig_sting("hit", 8);
    rig_fill_sine(rig_find("hit"), 0, 0);
    rig.options.max_voices = 8;
    rig_start();
    for (int64_t beat = 1; beat < 40; beat++) {
        rig_goto(beat * BEAT - 400, names[beat % 2], ATC_QUANTUM_DEFAULT);
        rig_stinger(beat * BEAT - 400, "hit", ATC_QUANTUM_IMMEDIATE);
        rig_stinger(beat * BEAT - 300, "hit", ATC_QUANTUM_IMMEDIATE);
    }
    rig_until(40 * BEAT);
    for (int64_t beat = 0; beat < 40; beat++) {
        rig_hear(names[beat % 2], beat * BEAT);
    }
    assert_heard_exactly();
    assert_true(rig_stats().stolen_voices + (uint64_t)rig_count(ATC_EVENT_SKIPPED) > 0);
}

TEST(a_loop_survives_more_tails_than_there_are_voices) {
    rig_loop("a", .frames = 500, .tail = 20 * 500);
    memset(rig_find("a")->samples + 2 * 500, 0, sizeof(float[20 * 500][2]));
    rig.options.max_voices = 8;
    rig_start();
    rig_until(40 * 500);
    rig_hear("a", .passes = 40);
    assert_heard_exactly();
    assert_true(rig_stats().stolen_voices > 0);
    assert_in_range(rig_stats().voices, 1, 8);
}

// ---- Stopping

TEST(stop_fades_at_once_over_half_a_beat) {
    rig_loop("a", 1);
    rig_start();
    rig_stop(1234, ATC_QUANTUM_DEFAULT);
    rig_until(1500);
    assert_int_equal(rig_position().state, ATC_STATE_ENDING);
    rig_until(2 * BAR);
    assert_int_equal(rig_position().state, ATC_STATE_STOPPED);
    assert_events(UINT32_MAX, "0 section a, 0 bar 1, 0 beat 1.1, 1000 beat 1.2, 1734 stopped");
    rig_hear("a", .out = {1234, HALF_BEAT});
    assert_heard();
}

TEST(stop_takes_a_quantum_and_a_fade_and_holds_against_rules) {
    atc_timing timing = rig_timing(ATC_QUANTUM_BAR);
    timing.fade_out_beats = 3;
    timing.fade_curve = ATC_FADE_EXPONENTIAL;
    rig_loop("a", 2);
    rig_loop("b", 2);
    rig_rule("a", "b", 1, ATC_QUANTUM_BEAT);
    rig_start();
    rig_set(100, "go", 1);
    rig_until(200);
    assert_ok(atc_player_stop(rig.player, &timing));
    rig_until(3 * BAR);
    assert_events(FLOW | PLANS, "0 section a, 100 scheduled b@1000, 200 cancelled b, 7000 stopped");
    rig_hear("a", .out = {BAR, 3 * BEAT}, .curve = ATC_FADE_EXPONENTIAL);
    assert_heard();
}

TEST(stopped_comes_once_the_tails_have_rung_out) {
    rig_loop("a", 1, .tail = 2500);
    rig_start();
    rig_stop(100, ATC_QUANTUM_SECTION_END);
    rig_until(2 * BAR);
    assert_events(FLOW, "0 section a, 6500 stopped");
    rig_hear("a");
    assert_heard_exactly();

    rig_start();
    rig_stop(BAR + 100, ATC_QUANTUM_DEFAULT);
    rig_until(2 * BAR);
    assert_events(FLOW, "0 section a, 6500 stopped");
    rig_hear("a");
    rig_hear("a", BAR, .out = {BAR + 100, HALF_BEAT});
    assert_heard();
}

TEST(stop_now_cuts_everything_in_five_milliseconds) {
    const rig_fade cut = {BAR + 600, FIVE_MS};
    rig_loop("a", 1, .tail = 2500);
    rig_loop("b", 1, .pickup = 0.25);
    rig_sting("hit", 1);
    rig_start();
    rig_stinger(3500, "hit", ATC_QUANTUM_DEFAULT);
    rig_goto(BAR + 100, "b", ATC_QUANTUM_BEAT);
    rig_stinger(BAR + 100, "hit", ATC_QUANTUM_BAR);
    rig_until(cut.at);
    assert_ok(atc_player_stop_now(rig.player));
    rig_until(3 * BAR);
    assert_events(FLOW, "0 section a, 4000 stinger hit, 4640 stopped");
    rig_hear("a", .passes = 2, .out = cut);
    rig_hear("hit", BAR, .out = cut);
    assert_heard();
}

TEST(finished_comes_once_after_the_last_tail_of_an_authored_end) {
    rig_section("a", 1, .then = "b", .tail = BAR + 2000);
    rig_section("b", 1, .tail = 900);
    rig_start();
    rig_until(9500);
    assert_int_equal(rig_position().state, ATC_STATE_ENDING);
    rig_stop(3 * BAR, ATC_QUANTUM_DEFAULT);
    rig_goto(3 * BAR, "a", ATC_QUANTUM_IMMEDIATE);
    rig_until(5 * BAR);
    assert_events(FLOW, "0 section a, 4000 section b, 10000 finished");
    assert_int_equal(rig_count(ATC_EVENT_BEAT), 8);
    assert_int_equal(rig_position().state, ATC_STATE_STOPPED);
    rig_hear("a");
    rig_hear("b", BAR);
    assert_heard_exactly();
}

TEST(play_cuts_what_sounds_and_starts_any_section_with_its_pickup) {
    rig_loop("a", 1);
    rig_loop("b", 1, .pickup = 1);
    rig_create();
    rig_until(300);
    assert_ok(atc_player_play(rig.player, NULL));
    rig_until(1500);
    assert_ok(atc_player_play(rig.player, "b"));
    rig_until(BAR);
    assert_events(FLOW, "300 section a, 2500 section b");
    rig_hear("a", 300, .out = {1500, FIVE_MS});
    rig_hear("b", 2500);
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
        RIG_TEST(a_file_with_a_pickup_and_a_tail_has_its_downbeats_four_bars_apart),
        RIG_TEST(a_stem_may_have_its_downbeat_at_its_own_frame),
        RIG_TEST(without_loop_pickup_the_pickup_plays_on_entry_only),
        RIG_TEST(a_fade_in_starts_where_the_pickup_does),
        RIG_TEST(a_loops_superseded_pickup_fades_in_ten_milliseconds_or_never_sounds),
        RIG_TEST(a_thens_superseded_pickup_fades_in_ten_milliseconds_or_never_sounds),
        RIG_TEST(a_loop_keeps_its_pickup_when_the_transition_is_cancelled_in_time),
        RIG_TEST(a_loop_goes_on_when_the_transition_is_cancelled_after_its_pickup_was_due),
        RIG_TEST(a_sounding_pickup_fades_in_ten_milliseconds_when_goto_replaces_its_transition),
        RIG_TEST(a_pickup_longer_than_the_section_before_it_starts_in_an_earlier_pass),
        RIG_TEST(the_pickup_of_a_then_never_delays_a_change_to_that_same_section),
        RIG_TEST(a_change_during_the_first_pickup_waits_for_the_section_to_begin),
        RIG_TEST(a_stop_during_the_first_pickup_fades_at_once),
        RIG_TEST(a_stinger_that_waits_past_a_change_of_section_lands_on_the_new_grid),
        RIG_TEST(a_stinger_puts_its_downbeat_on_the_first_quantum_with_room_for_its_pickup),
        RIG_TEST(a_rules_stinger_lands_on_the_boundary_and_is_cancelled_with_the_rule),
        RIG_TEST(layer_gains_reach_bodies_pickups_and_tails_but_gains_and_filters_spare_stingers),
        RIG_TEST(stingers_overlap_each_other_and_outlast_a_transition),
        RIG_TEST(a_stinger_plays_at_once_while_stopped),
        RIG_TEST(the_current_section_is_never_stolen),
        RIG_TEST(a_loop_survives_more_tails_than_there_are_voices),
        RIG_TEST(stop_fades_at_once_over_half_a_beat),
        RIG_TEST(stop_takes_a_quantum_and_a_fade_and_holds_against_rules),
        RIG_TEST(stopped_comes_once_the_tails_have_rung_out),
        RIG_TEST(stop_now_cuts_everything_in_five_milliseconds),
        RIG_TEST(finished_comes_once_after_the_last_tail_of_an_authored_end),
        RIG_TEST(play_cuts_what_sounds_and_starts_any_section_with_its_pickup),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
