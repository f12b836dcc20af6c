// On which frames notes and changes fall.
#include "arrangement/stage.h"

#define PULSE LAYER("pulse", 1, NOTE(1, 0, 0.5, 69))
#define PULSING PROJECT(PULSE, "'pulse'", "'pulse'")
#define RAMP ",'tempoMap':[{'beat':0,'bpm':90,'curve':'linear'},{'beat':4,'bpm':120}]"

enum {
    PAD,
    DRONE,
    LEAD
};

static void go(const char *section, const atc_change *change) {
    assert_ok(atc_arrangement_switch_section(the.arrangement, section, change));
}

static int64_t ramp_frame(double quarters) {
    return llround(8 * log1p(quarters / 12) * SYNTH_RATE);
}

TEST(layers_loop_at_their_own_lengths_on_one_grid) {
    stage_probe(PROJECT(
        LAYER("three", 3, NOTE(1, 1, 3.5, 60)) "," LAYER("odd", 1.25, NOTE(1, 0.25, 0.5, 62)),
        "'three'", "'three','odd'"));
    stage_run(1);
    go("b", NULL);
    stage_run(2 * BAR);
    expect_messages(0, NOTE_ON, FRAMES(BEAT, 4 * BEAT, 7 * BEAT));
    expect_messages(0, NOTE_OFF, FRAMES(108000, 180000));
    // It joins in its fourth pass, as if it had been looping all along.
    expect_messages(1, NOTE_ON, FRAMES(96000, 126000, 156000, 186000));
    expect_events(SECTION, FRAMES(0, BAR));
    expect_events(BAR, FRAMES(0, BAR));
}

TEST(a_shared_pad_starts_once_and_a_removed_layer_ends_on_the_boundary) {
    stage_probe(THREE);
    stage_run(30000);
    go("b", NULL);
    stage_run(3 * BAR);
    const atc_arrangement_event scheduled = stage_event(ATC_ARRANGEMENT_SCHEDULED);
    assert_int_equal(scheduled.frame, 30000);
    assert_near(scheduled.quarter, 4, 0);
    assert_int_equal(scheduled.at, BAR);
    assert_string_equal(scheduled.name, "b");
    expect_events(APPLIED, FRAMES(BAR));
    expect_messages(PAD, NOTE_ON, FRAMES(0));
    expect_messages(PAD, NOTE_OFF, NO_FRAMES);
    expect_messages(DRONE, NOTE_OFF, FRAMES(BAR));
    expect_messages(LEAD, NOTE_ON, FRAMES(BAR, 2 * BAR));
}

TEST(preserved_notes_last_their_length_and_no_new_ones_start) {
    stage_probe(THREE);
    stage_run(1);
    go("b", HOW(.preserve_notes = true));
    stage_run(5 * BAR);
    expect_messages(DRONE, NOTE_ON, FRAMES(0));
    expect_messages(DRONE, NOTE_OFF, FRAMES(7 * BEAT));
}

TEST(a_change_lands_on_the_first_boundary_not_yet_rendered) {
    static const struct {
        int64_t asked, lands;
        atc_quantum quantum;
        double quarters;
    } cases[] = {
        // At 123 BPM in 6/8 a beat is 11,707.3 frames and a bar 70,243.9.
        {0, 0, ATC_QUANTUM_BAR, 0},
        {70244, 70244, ATC_QUANTUM_DEFAULT, 0},
        {70245, 140488, ATC_QUANTUM_DEFAULT, 0},
        {11707, 11707, ATC_QUANTUM_BEAT, 0},
        {11708, 23415, ATC_QUANTUM_BEAT, 0},
        {11708, 11708, ATC_QUANTUM_IMMEDIATE, 0},
        {1, 58537, ATC_QUANTUM_DEFAULT, 2.5},
        {58538, 117073, ATC_QUANTUM_BEAT, 2.5},
    };
    for (size_t i = 0; i < ATC_COUNT(cases); i++) {
        stage_probe(PROJECT_WITH(
            PULSE, "'pulse'", "",
            ",'tempoMap':[{'beat':0,'bpm':123}],'timeSignature':{'numerator':6,'denominator':8}",
            ""));
        stage_run(cases[i].asked);
        go("b", HOW(.quantum = cases[i].quantum, .quarters = cases[i].quarters));
        stage_run(150000);
        assert_int_equal(stage_event(ATC_ARRANGEMENT_SCHEDULED).at, cases[i].lands);
        assert_int_equal(stage_event(ATC_ARRANGEMENT_SECTION).frame, cases[i].lands);
        for (int32_t m = 0; m < the.message_count; m++) {
            assert_true(the.messages[m].message.type != ATC_MESSAGE_NOTE_ON ||
                        the.messages[m].frame < cases[i].lands);
        }
    }
}

TEST(the_later_call_wins) {
    stage_probe(THREE);
    stage_run(1);
    go("b", NULL);
    go("a", NULL);
    stage_run(BAR + 1);
    expect_events(CANCELLED, FRAMES(1));
    expect_events(SECTION, FRAMES(0));
    expect_messages(DRONE, NOTE_OFF, NO_FRAMES);

    // A layer that is asked for on the next beat is kept through the switch on the bar.
    stage_probe(THREE);
    stage_run(1);
    go("b", NULL);
    assert_ok(atc_arrangement_set_layer(the.arrangement, "drone", true, HOW(ON_BEAT)));
    go("rest", HOW(.quarters = 8));
    stage_run(2);
    const atc_arrangement_state now = stage_state();
    assert_int_equal(now.pending_count, 3);
    assert_int_equal(now.layers, 3);
    assert_int_equal(now.target_layers, 0);
    assert_int_equal(now.section, 0);
    assert_int_equal(now.target_section, 2);
    atc_arrangement_event change;
    assert_true(atc_arrangement_get_pending(the.arrangement, 0, &change));
    assert_string_equal(change.name, "drone");
    assert_int_equal(change.at, BEAT);
    assert_false(atc_arrangement_get_pending(the.arrangement, 3, &change));
    stage_run(3 * BAR);
    expect_events(APPLIED, FRAMES(BEAT, BAR, 2 * BAR));
    expect_messages(DRONE, NOTE_OFF, FRAMES(7 * BEAT));
    expect_messages(LEAD, NOTE_ON, FRAMES(BAR));
    expect_messages(PAD, NOTE_OFF, FRAMES(2 * BAR));
}

TEST(a_fade_releases_notes_at_its_end_in_seconds_unless_it_is_called_off) {
    stage_probe(THREE);
    stage_run(1);
    go("rest", HOW(ON_BEAT, .fade_seconds = 1));
    stage_run(30000);
    assert_ok(atc_arrangement_set_layer(the.arrangement, "pad", true, HOW(ON_BEAT)));
    stage_run(50000);
    assert_ok(atc_arrangement_set_tempo(the.arrangement, 60));
    stage_run(2 * BAR);
    expect_messages(DRONE, NOTE_OFF, FRAMES(BEAT + 48000));
    expect_messages(PAD, NOTE_OFF, NO_FRAMES);
}

TEST(stops_only_shorten_and_controls_keep_their_order_across_the_seam) {
    stage_probe(PROJECT(
        LAYER("x", 2,
              CONTROL(7, 2.5, "'expression':0.25") "," CONTROL(7, 0, "'expression':0.5") "," NOTE(
                  7, 1, 1, 60) "," STOP(7, 9) "," NOTE(3, 0, 2,
                                                       62) "," STOP(3, 1) "," NOTE(4, 1.5, 1,
                                                                                   64) "," STOP(4,
                                                                                                1)),
        "'x'", ""));
    stage_run(3 * BEAT);
    expect_messages(0, NOTE_ON, FRAMES(0, BEAT, 2 * BEAT));
    expect_messages(0, NOTE_OFF, FRAMES(BEAT, 2 * BEAT));
    expect_messages(0, NOTE_CONTROL, FRAMES(BEAT, 60000));
    const heard_message *at = the.messages;
    while (at->frame < BEAT) {
        at++;
    }
    assert_int_equal(at[0].message.type, ATC_MESSAGE_NOTE_OFF);
    assert_int_equal(at[1].message.type, ATC_MESSAGE_NOTE_ON);
    assert_int_equal(at[2].message.note_id, at[1].message.note_id);
    assert_near(((const atc_note_control *)at[2].message.data)->expression, 0.5, 0);
}

TEST(a_change_of_tempo_moves_only_what_has_not_sounded) {
    stage_probe(PULSING);
    stage_run(30000);
    assert_ok(atc_arrangement_set_tempo(the.arrangement, 60));
    go("rest", NULL);
    stage_run(200000);
    expect_messages(0, NOTE_ON, FRAMES(0, BEAT, 66000, 114000));
    expect_messages(0, NOTE_OFF, FRAMES(12000, 42000, 90000, 138000));
    expect_events(BEAT, FRAMES(0, BEAT, 66000, 114000, 162000));
    expect_events(APPLIED, FRAMES(162000));
}

TEST(no_change_of_tempo_loses_or_repeats_a_note) {
    static const double tempos[] = {1000, 1, 997.3, 1.5, 640};
    stage_probe(PROJECT(LAYER("x", 0.03125, NOTE(1, 0, 0.01, 60)), "'x'", ""));
    for (int32_t i = 0; i < 30000; i++) {
        assert_ok(atc_arrangement_set_tempo(the.arrangement, tempos[i % 5]));
        stage_run(the.frame + 1 + i % 3);
    }
    int32_t started = 0;
    for (int32_t i = 0; i < the.message_count; i++) {
        started += the.messages[i].message.type == ATC_MESSAGE_NOTE_ON;
    }
    assert_in_range(started, 300, 400);
    assert_int_equal(started, (int32_t)ceil(stage_state().quarter * 32));
}

TEST(a_ramp_follows_its_integral_until_a_tempo_cuts_it_short) {
    stage_probe(PROJECT_WITH(PULSE, "'pulse'", "", RAMP, ""));
    for (int64_t frame = 0; frame < 110000; frame += 7001) {
        stage_run(frame);
        assert_near(stage_state().quarter, 12 * expm1((double)frame / SYNTH_RATE / 8), 1e-9);
    }
    stage_run(140000);
    expect_messages(0, NOTE_ON,
                    FRAMES(0, ramp_frame(1), ramp_frame(2), ramp_frame(3), 110470, 110470 + BEAT));

    stage_probe(PROJECT_WITH(PULSE, "'pulse'", "", RAMP, ""));
    stage_run(48000);
    const double quarter = 12 * expm1(1.0 / 8);
    assert_near(stage_state().bpm, 90 + 7.5 * quarter, 1e-6);
    assert_ok(atc_arrangement_set_tempo(the.arrangement, 120));
    stage_run(100000);
    const int64_t next = 48000 + llround((2 - quarter) * BEAT);
    expect_messages(0, NOTE_ON, FRAMES(0, ramp_frame(1), next, next + BEAT));
    assert_int_equal(stage_state().tempo_point_count, 1);
}

TEST(a_new_tempo_map_takes_over_at_the_present_beat) {
    atc_tempo_point points[] = {atc_tempo_point_defaults(), atc_tempo_point_defaults()};
    points[0].bpm = 90;
    points[0].curve = ATC_TEMPO_LINEAR;
    stage_probe(PULSING);
    stage_run(BEAT);
    assert_int_equal(atc_arrangement_set_tempo_map(the.arrangement, points, 2), ATC_INVALID_DATA);
    points[1].quarter = 0x1p-1074;
    assert_int_equal(atc_arrangement_set_tempo_map(the.arrangement, points, 2), ATC_INVALID_DATA);
    points[1].quarter = 4;
    for (int32_t i = 0; i < 50; i++) {
        assert_ok(atc_arrangement_set_tempo_map(the.arrangement, points, 2));
        stage_run(BEAT);
    }
    assert_in_range(the.host.live_allocations, 1, 30);
    stage_run(100000);
    const double shift = BEAT - 8 * log1p(1.0 / 12) * SYNTH_RATE;
    expect_messages(0, NOTE_ON,
                    FRAMES(0, BEAT, llround(shift + 8 * log1p(2.0 / 12) * SYNTH_RATE),
                           llround(shift + 8 * log1p(3.0 / 12) * SYNTH_RATE)));
    assert_near(ATC_PROJECT_ITEM(atc_tempo_point, stage_state().tempo_map, 1)->quarter, 4, 0);
}

TEST(swing_moves_both_ends_of_notes_but_no_beat) {
    stage_probe(PROJECT(LAYER("x", 0.25, NOTE(1, 0, 0.25, 60)), "'x'", ""));
    assert_ok(atc_arrangement_set_swing(the.arrangement, 0.5, 2.0 / 3));
    stage_run(38000);
    // The note of beat 1.5 is overdue when the swing is taken away.
    assert_ok(atc_arrangement_set_swing(the.arrangement, 0.5, 0.5));
    stage_run(2 * BEAT);
    expect_messages(0, NOTE_ON, FRAMES(0, 8000, 16000, 20000, BEAT, 32000, 38000, 42000));
    expect_messages(0, NOTE_OFF, FRAMES(8000, 16000, 20000, BEAT, 32000, 38000, 42000));
    expect_events(BEAT, FRAMES(0, BEAT));
}

TEST(a_pause_schedules_nothing_and_resumes_on_the_same_frame_of_music) {
    stage_probe(PROJECT(PULSE "," LAYER("pad", 8, NOTE(1, 0, 8, 60)), "'pulse','pad'", "'pad'"));
    stage_run(30000);
    go("b", NULL);
    assert_ok(atc_arrangement_pause(the.arrangement));
    stage_run(130000);
    assert_int_equal(stage_state().state, ATC_STATE_PAUSED);
    assert_near(stage_state().quarter, 1.25, 0);
    assert_int_equal(stage_state().beat, 2);
    assert_ok(atc_arrangement_play(the.arrangement));
    stage_run(300000);
    expect_messages(0, NOTE_ON, FRAMES(0, BEAT, 148000, 172000));
    expect_messages(0, NOTE_OFF, FRAMES(12000, 30000, 160000, 184000));
    expect_messages(1, NOTE_OFF, FRAMES(30000));
    expect_messages(1, NOTE_ON, FRAMES(0, 100000 + 2 * BAR));
    expect_events(SECTION, FRAMES(0, 100000 + BAR));
    expect_events(PAUSED, FRAMES(30000));
}

TEST(a_stop_restores_the_initial_section_and_keeps_gains_and_tempo) {
    stage_probe(THREE);
    go("b", HOW(AT_ONCE));
    stage_run(1000);
    assert_ok(atc_arrangement_set_layer_gain(the.arrangement, "pad", 0.25, NULL));
    assert_ok(atc_arrangement_set_tempo(the.arrangement, 240));
    go("rest", NULL);
    assert_ok(atc_arrangement_stop(the.arrangement));
    stage_run(5000);
    const atc_arrangement_state stopped = stage_state();
    assert_int_equal(stopped.state, ATC_STATE_STOPPED);
    assert_int_equal(stopped.section, 0);
    assert_int_equal(stopped.pending_count, 0);
    assert_near(stopped.quarter, 0, 0);
    assert_ok(atc_arrangement_play(the.arrangement));
    stage_run(20000);
    assert_near(stage_state().levels[PAD], 0.25, 0);
    expect_events(STOPPED, FRAMES(1000));
    expect_events(BEAT, FRAMES(0, 5000, 17000));
    expect_messages(DRONE, NOTE_ON, FRAMES(5000));
    expect_messages(LEAD, NOTE_ON, FRAMES(0));
    expect_messages(LEAD, NOTE_OFF, FRAMES(1000));
}

TEST(timed_calls_apply_on_their_frames_inside_a_block) {
    stage_probe(THREE);
    the.block = 48000;
    assert_ok(atc_arrangement_at(the.arrangement, 1234));
    go("b", HOW(AT_ONCE));
    assert_ok(atc_arrangement_at(the.arrangement, 50001));
    assert_ok(atc_arrangement_pause(the.arrangement));
    stage_run(BAR);
    expect_messages(DRONE, NOTE_OFF, FRAMES(1234));
    expect_messages(PAD, NOTE_OFF, FRAMES(50001));
}

TEST(a_score_rounds_onsets_and_lengthens_gates_then_finishes_after_its_tail) {
    stage_probe(SCORE_WITH(
        NOTE(1, 0.00001, 0.00001, 60) "," NOTE(2, 0.10003, 0.10001, 60) "," NOTE(3, 1, 0.1, 60),
        ""));
    stage_run(BAR);
    expect_messages(0, NOTE_ON, FRAMES(0, 2401, BEAT));
    expect_messages(0, NOTE_OFF, FRAMES(1, 4802, 26400));
    expect_events(FINISHED, FRAMES(26400 + 24000 + 480));
    assert_int_equal(stage_state().state, ATC_STATE_STOPPED);
    assert_int_equal(stage_state().section, -1);
    assert_ok(atc_arrangement_play(the.arrangement));
    stage_run(BAR + 1);
    expect_messages(0, NOTE_ON, FRAMES(0, 2401, BEAT, BAR));
}

TEST(an_odd_loop_does_not_drift_in_ten_minutes) {
    stage_probe(PROJECT_WITH(LAYER("x", 0.7, NOTE(1, 0.1, 0.1, 60)), "'x'", "",
                             ",'tempoMap':[{'beat':0,'bpm':123.457}]", ""));
    the.block = SYNTH_RATE;
    stage_run(600 * SYNTH_RATE);
    int64_t pass = 0;
    for (int32_t i = 0; i < the.message_count; i++) {
        if (the.messages[i].message.type == ATC_MESSAGE_NOTE_ON) {
            const int64_t tenths = 7 * pass++ + 1;
            assert_int_equal(the.messages[i].frame, (2 * tenths * 288000000 + 123457) / 246914);
        }
    }
    assert_int_equal(pass, 1764);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(layers_loop_at_their_own_lengths_on_one_grid),
        cmocka_unit_test(a_shared_pad_starts_once_and_a_removed_layer_ends_on_the_boundary),
        cmocka_unit_test(preserved_notes_last_their_length_and_no_new_ones_start),
        cmocka_unit_test(a_change_lands_on_the_first_boundary_not_yet_rendered),
        cmocka_unit_test(the_later_call_wins),
        cmocka_unit_test(a_fade_releases_notes_at_its_end_in_seconds_unless_it_is_called_off),
        cmocka_unit_test(stops_only_shorten_and_controls_keep_their_order_across_the_seam),
        cmocka_unit_test(a_change_of_tempo_moves_only_what_has_not_sounded),
        cmocka_unit_test(no_change_of_tempo_loses_or_repeats_a_note),
        cmocka_unit_test(a_ramp_follows_its_integral_until_a_tempo_cuts_it_short),
        cmocka_unit_test(a_new_tempo_map_takes_over_at_the_present_beat),
        cmocka_unit_test(swing_moves_both_ends_of_notes_but_no_beat),
        cmocka_unit_test(a_pause_schedules_nothing_and_resumes_on_the_same_frame_of_music),
        cmocka_unit_test(a_stop_restores_the_initial_section_and_keeps_gains_and_tempo),
        cmocka_unit_test(timed_calls_apply_on_their_frames_inside_a_block),
        cmocka_unit_test(a_score_rounds_onsets_and_lengthens_gates_then_finishes_after_its_tail),
        cmocka_unit_test(an_odd_loop_does_not_drift_in_ten_minutes),
    };
    const int failed = cmocka_run_group_tests(tests, NULL, NULL);
    stage_close();
    return failed;
}
