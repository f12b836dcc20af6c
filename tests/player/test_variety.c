// What keeps music from repeating itself or fidgeting: choices, takes, memory, dwell and ducking.
#include "player/rig.h"

enum {
    PICKS = 300,
    SHORT = 100
};

// Plays a hub whose `then` chooses among three, and returns the picks as the letters a to c.
static const char *picks(atc_order order, uint64_t seed) {
    static const char *const ids[] = {"a", "b", "c"};
    atc_choice_def choices[ATC_COUNT(ids)];
    rig_reset(NULL);
    atc_section_def *hub = rig_section("hub", .frames = SHORT);
    for (size_t i = 0; i < ATC_COUNT(ids); i++) {
        rig_section(ids[i], .frames = SHORT, .then = "hub");
        choices[i] = atc_choice_def_defaults();
        choices[i].section = ids[i];
        choices[i].weight = i == 2 ? 0.1 : 1;
    }
    hub->then_choices = choices;
    hub->then_choice_count = ATC_COUNT(ids);
    hub->then_order = order;
    rig.options.seed = seed;
    rig_start();
    rig_until(2 * PICKS * SHORT);
    static char letters[PICKS + 1];
    for (int32_t i = 0; i < PICKS; i++) {
        const atc_event event = rig_event(ATC_EVENT_SECTION, 2 * i + 1);
        letters[i] = event.name[0];
        rig_hear("hub", 2 * i * SHORT);
        rig_hear(event.name, (2 * i + 1) * SHORT);
    }
    assert_heard_exactly();
    return letters;
}

TEST(a_sequence_takes_its_choices_in_turn) {
    const char *letters = picks(ATC_ORDER_SEQUENCE, 1);
    for (int32_t i = 0; i < PICKS; i++) {
        assert_int_equal(letters[i], 'a' + i % 3);
    }
}

TEST(a_shuffle_plays_each_once_a_round_and_none_twice_running) {
    const char *letters = picks(ATC_ORDER_SHUFFLE, 1);
    for (int32_t i = 0; i < PICKS; i++) {
        assert_int_not_equal(letters[i], letters[i + 1]);
        assert_true(i % 3 != 0 || letters[i] != letters[i + 2]);
    }
    assert_memory_not_equal(letters, letters + 3, PICKS - 3);
}

TEST(a_random_choice_follows_the_weights_and_the_seed_and_never_repeats_at_once) {
    char letters[PICKS + 1];
    memcpy(letters, picks(ATC_ORDER_RANDOM, 1), sizeof letters);
    int32_t rare = 0;
    for (int32_t i = 0; i < PICKS; i++) {
        assert_int_not_equal(letters[i], letters[i + 1]);
        rare += letters[i] == 'c';
    }
    // One in eleven after each of the others, so one in twelve overall.
    assert_in_range(rare, 10, 45);
    assert_string_equal(picks(ATC_ORDER_RANDOM, 1), letters);
    assert_string_not_equal(picks(ATC_ORDER_RANDOM, 2), letters);
}

TEST(each_pass_plays_one_take_with_its_own_tail) {
    atc_section_def *a = rig_loop("a", 1, .tail = 500);
    rig_find("a")->stem->order = ATC_ORDER_SEQUENCE;
    rig_stem(a, "main", BAR + 900)->name[0] = 'b';
    rig_start();
    rig_until(5 * BAR);
    for (int32_t pass = 0; pass < 5; pass++) {
        rig_hear(pass % 2 == 0 ? "a" : "b", pass * BAR);
    }
    assert_heard_exactly();
}

TEST(a_loop_count_plays_that_many_passes_on_each_entry) {
    rig_section("a", 1, .then = "b")->loop_count = 3;
    rig_loop("b", 1)->loop_count = 2;
    rig_start();
    rig_goto(3 * BAR + 100, "a", ATC_QUANTUM_BAR);
    rig_until(10 * BAR);
    assert_events(FLOW, "0 section a, 12000 section b, 16000 section a, 28000 section b, "
                        "36000 finished");
    rig_hear("a", .passes = 3);
    rig_hear("b", 3 * BAR);
    rig_hear("a", 4 * BAR, .passes = 3);
    rig_hear("b", 7 * BAR, .passes = 2);
    assert_heard_exactly();
}

TEST(previous_is_the_section_before_the_current_one_and_never_a_segment) {
    rig_loop("a", 2);
    rig_loop("b", 2);
    rig_segment("bridge", 1);
    rig_rule("a", "b", 1, ATC_QUANTUM_BEAT)->segment = "bridge";
    rig_rule("b", ATC_PREVIOUS, 2, ATC_QUANTUM_BEAT);
    rig_start();
    rig_set(500, "go", 1);
    rig_set(5500, "go", 2);
    rig_set(6500, "go", 0);
    rig_goto(6500, ATC_PREVIOUS, ATC_QUANTUM_BEAT);
    rig_until(2 * BAR);
    assert_events(FLOW, "0 section a, 1000 section bridge, 5000 section b, 6000 section a, "
                        "7000 section b");
}

TEST(leaving_at_bar_five_resumes_at_bar_five_and_after_a_reset_at_bar_one) {
    rig_loop("a", 8);
    rig_loop("b", 8);
    rig_rule("b", "a", 0, ATC_QUANTUM_BAR)->entry = ATC_ENTRY_RESUME;
    for (int32_t reset = 0; reset < 2; reset++) {
        rig_start();
        rig_goto(4 * BAR - 100, "b", ATC_QUANTUM_DEFAULT);
        rig_until(4 * BAR + 100);
        if (reset) {
            assert_ok(atc_player_reset_resume(rig.player, "a"));
        }
        rig_goto(rig.frame, "a", ATC_QUANTUM_DEFAULT);
        rig_until(6 * BAR);
        assert_int_equal(rig_event(ATC_EVENT_BAR, 5).bar, reset ? 1 : 5);
        rig_hear("a", .out = {4 * BAR, HALF_BEAT});
        rig_hear("b", 4 * BAR, .out = {5 * BAR, HALF_BEAT});
        rig_hear("a", reset ? 5 * BAR : BAR, .in = {5 * BAR, reset ? 0 : HALF_BEAT});
        assert_heard();
    }
}

TEST(rules_wait_for_the_longer_dwell_and_goto_does_not) {
    rig_loop("a", 2)->min_dwell_beats = 2.5;
    rig_loop("b", 2)->min_dwell_beats = 1;
    rig_rule("a", "b", 1, ATC_QUANTUM_BEAT)->min_dwell_beats = 1;
    rig_rule("b", "a", 1, ATC_QUANTUM_BEAT)->min_dwell_beats = 4;
    rig_start();
    rig_set(100, "go", 1);
    rig_goto(7500, "b", ATC_QUANTUM_BEAT);
    rig_until(9000);
    assert_events(FLOW, "0 section a, 3000 section b, 7000 section a, 8000 section b");
    assert_int_equal(rig_event(ATC_EVENT_SCHEDULED, 0).reason, ATC_REASON_DWELL);
}

TEST(a_stinger_inside_its_cooldown_is_skipped) {
    rig_loop("a", 2);
    rig_sting("hit", .frames = 300)->cooldown_seconds = 0.25;
    rig_start();
    for (int64_t at = 500; at < 3000; at += BEAT) {
        rig_stinger(at, "hit", ATC_QUANTUM_DEFAULT);
    }
    rig_until(BAR);
    assert_events(ONLY(STINGER), "1000 stinger hit, 3000 stinger hit");
    assert_int_equal(rig_event(ATC_EVENT_SKIPPED, 0).reason, ATC_REASON_COOLDOWN);
    rig_hear("a");
    rig_hear("hit", 1000);
    rig_hear("hit", 3000);
    assert_heard_exactly();
}

TEST(a_stinger_ducks_the_music_but_not_itself) {
    enum {
        ATTACK = 400,
        RELEASE = 2400
    };
    rig_loop("a", 3);
    rig_sting("hit", 1)->duck_db = -12;
    rig_start();
    rig_stinger(100, "hit", ATC_QUANTUM_DEFAULT);
    rig_until(3 * BAR);
    rig_hear("a", .until = BEAT);
    rig_hear("a", .from = BEAT, .until = BEAT + BAR, .decibels = -12);
    rig_hear("a", .from = BEAT + BAR);
    rig_hear("hit", BEAT);
    for (int64_t frame = BEAT + BAR + 1; frame < BEAT + BAR + RELEASE; frame++) {
        assert_near(rig_gain(frame), rig_gain(frame - 1) + 0.001, 0.001 + 1e-6);
    }
    rig_ignore(BEAT - ATTACK, BEAT + ATTACK);
    rig_ignore(BEAT + BAR, BEAT + BAR + RELEASE);
    assert_heard();
}

TEST(a_layer_with_a_quantum_waits_for_it_and_then_fades) {
    rig_loop("a", 3);
    rig_curve("main", ATC_TARGET_VOLUME, "x", -80, 0);
    rig_layer("main")->quantum = ATC_QUANTUM_BAR;
    rig_layer("main")->fade_beats = 2;
    rig_start();
    rig_set(100, "x", 1);
    rig_until(3 * BAR);
    rig_hear("a", .in = {BAR, 2 * BEAT});
    assert_heard();
}

TEST(a_layers_own_level_takes_a_quantum_and_a_fade_each_way) {
    atc_timing timing = rig_timing(ATC_QUANTUM_BEAT);
    timing.fade_out_beats = 1.5;
    timing.fade_in_beats = 0.25;
    rig_loop("a", 3);
    rig_start();
    rig_until(100);
    assert_ok(atc_player_set_layer(rig.player, "main", ATC_SILENCE_DB, &timing));
    rig_until(4100);
    assert_ok(atc_player_set_layer(rig.player, "main", 0, &timing));
    rig_until(2 * BAR);
    rig_hear("a", .out = {1000, 1500});
    rig_hear("a", .in = {5000, 250});
    assert_heard();
}

int main(void) {
    const struct CMUnitTest tests[] = {
        RIG_TEST(a_sequence_takes_its_choices_in_turn),
        RIG_TEST(a_shuffle_plays_each_once_a_round_and_none_twice_running),
        RIG_TEST(a_random_choice_follows_the_weights_and_the_seed_and_never_repeats_at_once),
        RIG_TEST(each_pass_plays_one_take_with_its_own_tail),
        RIG_TEST(a_loop_count_plays_that_many_passes_on_each_entry),
        RIG_TEST(previous_is_the_section_before_the_current_one_and_never_a_segment),
        RIG_TEST(leaving_at_bar_five_resumes_at_bar_five_and_after_a_reset_at_bar_one),
        RIG_TEST(rules_wait_for_the_longer_dwell_and_goto_does_not),
        RIG_TEST(a_stinger_inside_its_cooldown_is_skipped),
        RIG_TEST(a_stinger_ducks_the_music_but_not_itself),
        RIG_TEST(a_layer_with_a_quantum_waits_for_it_and_then_fades),
        RIG_TEST(a_layers_own_level_takes_a_quantum_and_a_fade_each_way),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
