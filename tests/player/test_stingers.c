// Stingers, and how they and tails share the voices.
#include "player/rig.h"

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

int main(void) {
    const struct CMUnitTest tests[] = {
        RIG_TEST(a_stinger_that_waits_past_a_change_of_section_lands_on_the_new_grid),
        RIG_TEST(a_stinger_puts_its_downbeat_on_the_first_quantum_with_room_for_its_pickup),
        RIG_TEST(a_rules_stinger_lands_on_the_boundary_and_is_cancelled_with_the_rule),
        RIG_TEST(layer_gains_reach_bodies_pickups_and_tails_but_gains_and_filters_spare_stingers),
        RIG_TEST(stingers_overlap_each_other_and_outlast_a_transition),
        RIG_TEST(a_stinger_plays_at_once_while_stopped),
        RIG_TEST(the_current_section_is_never_stolen),
        RIG_TEST(a_loop_survives_more_tails_than_there_are_voices),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
