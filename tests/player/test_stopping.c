// Stopping, ending and starting again.
#include "player/rig.h"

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
        RIG_TEST(stop_fades_at_once_over_half_a_beat),
        RIG_TEST(stop_takes_a_quantum_and_a_fade_and_holds_against_rules),
        RIG_TEST(stopped_comes_once_the_tails_have_rung_out),
        RIG_TEST(stop_now_cuts_everything_in_five_milliseconds),
        RIG_TEST(finished_comes_once_after_the_last_tail_of_an_authored_end),
        RIG_TEST(play_cuts_what_sounds_and_starts_any_section_with_its_pickup),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
