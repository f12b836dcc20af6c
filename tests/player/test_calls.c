// The calls themselves: names, arguments, queues, statistics, and callers built on older headers.
#include "player/rig.h"

#include <math.h>
#include <stdio.h>

#define assert_invalid(call) assert_int_equal((call), ATC_INVALID_ARGUMENT)
#define assert_unknown(call) assert_int_equal((call), ATC_UNKNOWN_NAME)

static void small_score(void) {
    static const char *const areas[] = {"Calm", "Combat"};
    rig_loop("a", 2);
    atc_section_def *b = rig_loop("b", 2);
    b->name = "Big Fight";
    rig_marker(b, "drop", 2500, false, 0);
    rig_sting("hit", 1)->name = "Big Hit";
    rig_layer("main")->name = "Main Layer";
    rig_parameter("x");
    atc_parameter_def *area = rig_parameter("area");
    area->kind = ATC_PARAMETER_LABELED;
    area->labels = areas;
    area->label_count = 2;
}

static void expect_the_music_undisturbed(void) {
    rig_until(3 * BAR);
    assert_events(FLOW | PLANS, "0 section a");
    rig_hear("a", .passes = 2);
    assert_heard_exactly();
}

TEST(calls_take_an_id_or_a_name_and_events_give_the_id) {
    small_score();
    rig_start();
    rig_goto(100, "Big Fight", ATC_QUANTUM_BEAT);
    rig_stinger(1100, "Big Hit", ATC_QUANTUM_DEFAULT);
    assert_ok(atc_player_set_layer(rig.player, "Main Layer", 0, NULL));
    rig_until(BAR);
    assert_ok(atc_player_play(rig.player, "Big Fight"));
    rig_until(BAR + 1);
    assert_events(FLOW, "0 section a, 1000 section b, 2000 stinger hit, 4000 section b");
    assert_int_equal(rig_event(ATC_EVENT_STINGER, 0).section, 2);
    assert_int_equal(rig.host.diagnostic_count, 0);
}

TEST(an_unknown_name_is_an_error_every_time_and_a_warning_once) {
    static const char *const names[] = {"bos",   "intro", "vicotry", "intensty",
                                        "Cmbat", "durms", "helth",   "dorp"};
    atc_timing timing = atc_timing_defaults();
    timing.entry_marker = names[7];
    float value = 0;
    small_score();
    rig_start();
    for (int32_t round = 0; round < 3; round++) {
        assert_unknown(atc_player_goto(rig.player, names[0], NULL));
        assert_unknown(atc_player_play(rig.player, names[1]));
        assert_unknown(atc_player_stinger(rig.player, names[2], NULL));
        assert_unknown(atc_player_set(rig.player, names[3], 1));
        assert_unknown(atc_player_set_now(rig.player, names[3], 1));
        assert_unknown(atc_player_set_label(rig.player, "area", names[4]));
        assert_unknown(atc_player_set_layer(rig.player, names[5], -6, NULL));
        assert_unknown(atc_player_get(rig.player, names[6], NULL, &value));
        assert_unknown(atc_player_goto(rig.player, "b", &timing));
        rig_until(rig.frame + 100);
    }
    assert_int_equal(rig.host.diagnostic_count, ATC_COUNT(names));
    for (size_t i = 0; i < ATC_COUNT(names); i++) {
        assert_int_equal(rig.host.diagnostics[i].severity, ATC_SEVERITY_WARNING);
        assert_non_null(strstr(rig.host.diagnostics[i].message, names[i]));
    }
    expect_the_music_undisturbed();
}

TEST(a_flood_of_unknown_names_warns_of_none_twice) {
    small_score();
    rig_start();
    int32_t warnings = 0;
    for (int32_t i = 0; i < 2 * 2000; i++) {
        char name[32];
        (void)snprintf(name, sizeof name, "enemy%d", i % 2000);
        assert_unknown(atc_player_set(rig.player, name, 1));
        warnings = i < 2000 ? rig.host.diagnostic_count : warnings;
    }
    assert_in_range(warnings, 16, 2000);
    assert_int_equal(rig.host.diagnostic_count, warnings);
}

TEST(a_section_of_the_wrong_kind_is_refused) {
    small_score();
    rig_start();
    assert_int_not_equal(atc_player_goto(rig.player, "hit", NULL), ATC_OK);
    assert_int_not_equal(atc_player_play(rig.player, "hit"), ATC_OK);
    assert_int_not_equal(atc_player_stinger(rig.player, "b", NULL), ATC_OK);
    assert_int_not_equal(atc_player_set_label(rig.player, "x", "Calm"), ATC_OK);
    expect_the_music_undisturbed();
}

TEST(bad_arguments_are_refused_and_change_nothing) {
    float value = 0;
    atc_layer_state layer;
    small_score();
    rig_start();
    atc_player *player = rig.player;
    assert_invalid(atc_player_goto(player, NULL, NULL));
    assert_invalid(atc_player_stinger(player, NULL, NULL));
    assert_invalid(atc_player_set(player, NULL, 1));
    assert_invalid(atc_player_set(player, "x", NAN));
    assert_invalid(atc_player_set_now(player, "x", NAN));
    assert_invalid(atc_player_set_label(player, "area", NULL));
    assert_invalid(atc_player_set_label(player, NULL, "Calm"));
    assert_invalid(atc_player_set_index(player, -1, 1));
    assert_invalid(atc_player_set_index(player, 2, 1));
    assert_invalid(atc_player_set_index_now(player, 0, NAN));
    assert_invalid(atc_player_get(player, NULL, &value, &value));
    assert_invalid(atc_player_get_index(player, 2, &value, &value));
    assert_invalid(atc_player_set_volume(player, NAN));
    assert_invalid(atc_player_set_layer(player, NULL, 0, NULL));
    assert_invalid(atc_player_set_layer(player, "main", NAN, NULL));
    assert_invalid(atc_player_set_latency(player, -1));
    assert_invalid(atc_player_set_latency(player, NAN));
    assert_invalid(atc_player_get_layer(player, -1, &layer));
    assert_invalid(atc_player_get_layer(player, 1, &layer));
    assert_invalid(atc_player_get_layer(player, 0, NULL));
    assert_invalid(atc_player_get_position(player, NULL));
    assert_invalid(atc_player_get_stats(player, NULL));
    assert_false(atc_player_poll(player, NULL));
    assert_false(atc_player_get_pending(player, NULL));
    assert_ok(atc_player_get(player, "x", NULL, NULL));
    atc_player_render(player, NULL, 0);
    expect_the_music_undisturbed();
}

TEST(a_null_player_is_refused) {
    atc_event event;
    atc_pending pending;
    atc_position position;
    atc_layer_state layer;
    atc_stats stats;
    assert_invalid(atc_player_play(NULL, NULL));
    assert_invalid(atc_player_goto(NULL, "a", NULL));
    assert_invalid(atc_player_stinger(NULL, "a", NULL));
    assert_invalid(atc_player_stop(NULL, NULL));
    assert_invalid(atc_player_stop_now(NULL));
    assert_invalid(atc_player_pause(NULL));
    assert_invalid(atc_player_resume(NULL));
    assert_invalid(atc_player_reset_resume(NULL, NULL));
    assert_invalid(atc_player_set(NULL, "x", 1));
    assert_invalid(atc_player_set_label(NULL, "x", "y"));
    assert_invalid(atc_player_set_index(NULL, 0, 1));
    assert_invalid(atc_player_get(NULL, "x", NULL, NULL));
    assert_invalid(atc_player_get_index(NULL, 0, NULL, NULL));
    assert_invalid(atc_player_set_volume(NULL, 0));
    assert_invalid(atc_player_set_layer(NULL, "main", 0, NULL));
    assert_invalid(atc_player_set_latency(NULL, 0));
    assert_invalid(atc_player_set_metering(NULL, true));
    assert_invalid(atc_player_get_position(NULL, &position));
    assert_invalid(atc_player_get_layer(NULL, 0, &layer));
    assert_invalid(atc_player_get_stats(NULL, &stats));
    assert_false(atc_player_poll(NULL, &event));
    assert_false(atc_player_get_pending(NULL, &pending));
    assert_int_equal(atc_player_pump(NULL, 0), 0);
    atc_player_destroy(NULL);
}

TEST(a_bad_timing_is_refused_by_every_call_that_takes_one) {
    atc_timing bad[8];
    for (size_t i = 0; i < ATC_COUNT(bad); i++) {
        bad[i] = atc_timing_defaults();
    }
    bad[0].size = 0;
    bad[1].quantum = (atc_quantum)99;
    bad[2].quantum = ATC_QUANTUM_BARS;
    bad[2].every = -1;
    bad[3].fade_out_beats = NAN;
    bad[4].fade_in_beats = -2;
    bad[5].fade_out_beats = INFINITY;
    bad[6].fade_curve = (atc_fade_curve)99;
    bad[7].entry = (atc_entry)99;
    small_score();
    rig_start();
    for (size_t i = 0; i < ATC_COUNT(bad); i++) {
        assert_invalid(atc_player_goto(rig.player, "b", &bad[i]));
        assert_invalid(atc_player_stinger(rig.player, "hit", &bad[i]));
        assert_invalid(atc_player_stop(rig.player, &bad[i]));
        assert_invalid(atc_player_set_layer(rig.player, "main", -6, &bad[i]));
    }
    expect_the_music_undisturbed();
}

TEST(bad_options_are_refused) {
    atc_player_options bad[11];
    for (size_t i = 0; i < ATC_COUNT(bad); i++) {
        bad[i] = atc_player_options_defaults();
    }
    bad[0].size = 0;
    bad[1].sample_rate = 7999;
    bad[2].sample_rate = 192001;
    bad[3].streaming = (atc_streaming)99;
    bad[4].latency_seconds = -1;
    bad[5].read_ahead_seconds = NAN;
    bad[6].max_voices = 7;
    bad[7].max_voices = 65;
    bad[8].command_capacity = -1;
    bad[9].event_capacity = -1;
    bad[10].latency_seconds = NAN;
    small_score();
    rig_create();
    atc_player *player = rig.player;
    for (size_t i = 0; i < ATC_COUNT(bad); i++) {
        player = rig.player;
        assert_invalid(atc_player_create(rig.music, &bad[i], &player));
        assert_null(player);
    }
    assert_invalid(atc_player_create(NULL, NULL, &player));
    assert_invalid(atc_player_create(rig.music, NULL, NULL));
    rig.options.cpu = atc_cpu_supported(ATC_CPU_NEON) ? ATC_CPU_SSE2 : ATC_CPU_NEON;
    assert_int_equal(atc_player_create(rig.music, &rig.options, &player), ATC_UNSUPPORTED);
}

TEST(a_calls_timing_wins_over_the_rules) {
    atc_timing timing = rig_timing(ATC_QUANTUM_BEAT);
    timing.fade_out_beats = 1.5;
    timing.fade_in_beats = 0.25;
    timing.fade_curve = ATC_FADE_EQUAL_POWER;
    timing.entry_marker = "drop";
    small_score();
    atc_rule_def *rule = rig_rule("a", "b", 0, ATC_QUANTUM_BAR);
    rule->fade_out_beats = rule->fade_in_beats = 4;
    rule->fade_curve = ATC_FADE_EXPONENTIAL;
    rule->entry = ATC_ENTRY_SYNC;
    rig_start();
    rig_until(2500);
    assert_ok(atc_player_goto(rig.player, "b", &timing));
    rig_until(2 * BAR);
    rig_hear("a", .out = {3000, 1500}, .curve = ATC_FADE_EQUAL_POWER);
    rig_hear("b", 3000 - 2500, .in = {3000, 250}, .curve = ATC_FADE_EQUAL_POWER);
    assert_heard();
}

TEST(a_stingers_timing_shapes_its_start_and_its_end) {
    atc_timing timing = atc_timing_defaults();
    timing.fade_in_beats = 1;
    timing.fade_out_beats = 2;
    small_score();
    rig_start();
    rig_until(500);
    assert_ok(atc_player_stinger(rig.player, "hit", &timing));
    rig_until(2 * BAR);
    rig_hear("a");
    rig_hear("hit", BEAT, .in = {BEAT, BEAT}, .out = {3 * BEAT, 2 * BEAT});
    assert_heard();
}

TEST(a_player_is_silent_until_it_plays_and_ignores_goto_until_then) {
    small_score();
    rig_create();
    rig_goto(100, "b", ATC_QUANTUM_IMMEDIATE);
    rig_until(BAR);
    assert_heard_exactly();
    assert_int_equal(rig.event_count, 0);
}

TEST(a_player_keeps_its_music_alive_and_shares_it_with_others) {
    small_score();
    rig.storage = RIG_WAV;
    rig_start();
    atc_player *other = NULL;
    assert_ok(atc_player_create(rig.music, &rig.options, &other));
    atc_music_close(rig.music);
    rig.music = NULL;
    float out[2 * 100 + 1];
    assert_ok(atc_player_play(other, "b"));
    atc_player_render(other, out + 1, 100);
    atc_player_destroy(other);
    assert_memory_equal(out + 1, rig_find("b")->samples, sizeof(float[100][2]));
    expect_the_music_undisturbed();
}

TEST(a_full_command_queue_refuses_counts_and_recovers) {
    small_score();
    rig.options.command_capacity = 8;
    rig_create();
    float accepted = 0;
    while (atc_player_set(rig.player, "x", accepted + 0x1p-8F) == ATC_OK) {
        accepted += 0x1p-8F;
        assert_true(accepted < 1);
    }
    assert_true(accepted >= 8 * 0x1p-8F);
    assert_int_equal(atc_player_play(rig.player, NULL), ATC_QUEUE_FULL);
    rig_until(100);
    float target = 0;
    float value = 0;
    assert_ok(atc_player_get(rig.player, "x", &target, &value));
    assert_near(target, accepted, 0);
    assert_near(value, accepted, 0);
    assert_int_equal(rig_stats().dropped_commands, 2);
    assert_ok(atc_player_play(rig.player, NULL));
    rig_until(200);
    assert_events(FLOW, "100 section a");
}

TEST(a_stalled_game_thread_changes_no_sample_and_its_lost_events_are_counted) {
    enum {
        EVENTS_IN_TWO_SECONDS = 4 * (1 + 1 + 4)
    };
    rig_section("a", 1, .then = "b", .tail = 900);
    rig_section("b", 1, .then = "a");
    rig.options.event_capacity = 8;
    rig.stall = true;
    rig_start();
    rig_until(2 * RATE);
    rig_poll();
    assert_in_range(rig.event_count, 8, EVENTS_IN_TWO_SECONDS - 1);
    assert_int_equal(rig_stats().dropped_events, EVENTS_IN_TWO_SECONDS - rig.event_count);
    assert_int_equal(rig_event(ATC_EVENT_SECTION, 1).frame, BAR);
    rig.stall = false;
    rig.event_count = 0;
    rig_until(5 * BAR);
    assert_events(FLOW, "16000 section a");
    for (int64_t at = 0; at < rig.frame; at += 2 * BAR) {
        rig_hear("a", at);
        rig_hear("b", at + BAR);
    }
    assert_heard_exactly();
}

TEST(statistics_count_what_happens) {
    small_score();
    rig_stem(rig_loop("c", 1), "drums", BAR);
    rig.options.cpu = ATC_CPU_SCALAR;
    rig_load();
    const int64_t music_bytes = rig.host.live_bytes;
    rig_start();
    assert_near(rig_stats().memory_bytes, rig.host.live_bytes - music_bytes, 4096);
    rig_goto(100, "c", ATC_QUANTUM_BEAT);
    rig_until(1200);
    assert_int_equal(rig_stats().voices, 2);
    assert_int_equal(rig_stats().lanes, 3);
    rig_until(3 * BAR);
    const atc_stats stats = rig_stats();
    assert_int_equal(stats.frames, 3 * BAR);
    assert_int_equal(stats.transitions, 1);
    assert_int_equal(stats.voices, 1);
    assert_int_equal(stats.lanes, 2);
    assert_int_equal(stats.look_ahead_frames, 0);
    assert_int_equal(stats.cpu, ATC_CPU_SCALAR);
    assert_int_equal(stats.missed_transitions + stats.starved_frames + stats.damaged_pages +
                         stats.stolen_voices + stats.dropped_events + stats.dropped_commands,
                     0);
}

TEST(fields_that_an_older_caller_lacks_take_their_defaults) {
    atc_timing timing;
    memset(&timing, 0x55, sizeof timing);
    timing.size = offsetof(atc_timing, every);
    timing.quantum = ATC_QUANTUM_BEAT;
    memset(&rig.options.cpu, 0x55, sizeof rig.options - offsetof(atc_player_options, cpu));
    rig.options.size = offsetof(atc_player_options, cpu);
    small_score();
    rig.options.cpu = ATC_CPU_BEST;
    rig_start();
    rig_until(500);
    assert_ok(atc_player_goto(rig.player, "b", &timing));
    rig_until(BAR);
    rig_hear("a", .out = {BEAT, HALF_BEAT});
    rig_hear("b", BEAT);
    assert_heard();
}

TEST(an_older_callers_structs_are_filled_no_further_than_their_size) {
    enum {
        OLD_SIZE = 8,
        UNTOUCHED = 0x55
    };
    union {
        atc_event event;
        atc_position position;
        atc_pending pending;
        atc_layer_state layer;
        atc_stats stats;
        unsigned char bytes[256];
    } out[5];
    memset(out, UNTOUCHED, sizeof out);
    small_score();
    rig.stall = true;
    rig_start();
    rig_goto(100, "b", ATC_QUANTUM_BAR);
    rig_until(200);
    assert_true(atc_player_poll_sized(rig.player, &out[0].event, OLD_SIZE));
    assert_ok(atc_player_position_sized(rig.player, -1, &out[1].position, OLD_SIZE));
    assert_true(atc_player_pending_sized(rig.player, &out[2].pending, OLD_SIZE));
    assert_ok(atc_player_layer_sized(rig.player, 0, &out[3].layer, OLD_SIZE));
    assert_ok(atc_player_stats_sized(rig.player, &out[4].stats, OLD_SIZE));
    assert_int_equal(out[0].event.type, ATC_EVENT_SECTION);
    assert_int_equal(out[1].position.state, ATC_STATE_PLAYING);
    assert_int_equal(out[2].pending.section, 1);
    assert_near(out[3].layer.gain, 1, 0);
    assert_int_equal(out[4].stats.frames, 200);
    for (size_t i = 0; i < ATC_COUNT(out); i++) {
        for (size_t byte = OLD_SIZE; byte < sizeof out[i]; byte++) {
            assert_int_equal(out[i].bytes[byte], UNTOUCHED);
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        RIG_TEST(calls_take_an_id_or_a_name_and_events_give_the_id),
        RIG_TEST(an_unknown_name_is_an_error_every_time_and_a_warning_once),
        RIG_TEST(a_flood_of_unknown_names_warns_of_none_twice),
        RIG_TEST(a_section_of_the_wrong_kind_is_refused),
        RIG_TEST(bad_arguments_are_refused_and_change_nothing),
        RIG_TEST(a_null_player_is_refused),
        RIG_TEST(a_bad_timing_is_refused_by_every_call_that_takes_one),
        RIG_TEST(bad_options_are_refused),
        RIG_TEST(a_calls_timing_wins_over_the_rules),
        RIG_TEST(a_stingers_timing_shapes_its_start_and_its_end),
        RIG_TEST(a_player_is_silent_until_it_plays_and_ignores_goto_until_then),
        RIG_TEST(a_player_keeps_its_music_alive_and_shares_it_with_others),
        RIG_TEST(a_full_command_queue_refuses_counts_and_recovers),
        RIG_TEST(a_stalled_game_thread_changes_no_sample_and_its_lost_events_are_counted),
        RIG_TEST(statistics_count_what_happens),
        RIG_TEST(fields_that_an_older_caller_lacks_take_their_defaults),
        RIG_TEST(an_older_callers_structs_are_filled_no_further_than_their_size),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
