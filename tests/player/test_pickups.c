// What sounds before a downbeat, and what becomes of it when the plan changes.
#include "player/rig.h"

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

int main(void) {
    const struct CMUnitTest tests[] = {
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
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
