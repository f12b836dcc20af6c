// Adaptive play from the notes: what differs from a baked player, and edits as it plays.
#include "engine/stage.h"
#include "player/command.h"

#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>
#include <stdlib.h>

// The loops "a" and "b" hold a note under the pedal, and the stinger one on the same track.
static const char *two_loops(const char *track, const char *first_id, int volume_db) {
    return write_song(
        "a.msong",
        "{" SONG_HEAD "'master':{'inserts':[{'builtin':'utility','params':{'gain':-48}}]},"
        "'tracks':[{'id':'t',%s,'layer':'top','clips':[{'length':19200,'notes':["
        "{'pitch':57,'length':7680},{'pitch':60,'start':7680,'length':7680},"
        "{'pitch':69,'start':15360,'length':960,'velocity':127}],"
        "'events':[{'type':'control','start':100,'controller':64,'value':127}]}]}],"
        "'adaptive':{'start':'%s','parameters':[{'name':'p'}],'layers':[{'id':'top'}],"
        "'curves':[{'layer':'top','parameter':'p','points':[[0,%d]]}],"
        "'sections':[{'id':'%s','start':0,'end':7680,'loop':true},"
        "{'id':'b','start':7680,'end':15360,'loop':true},"
        "{'id':'hit','kind':'stinger','start':15360,'end':19200}]}}",
        track, first_id, volume_db, first_id);
}

#define PLUGIN "'instrument':{" PROBE("probe", "0") "}"

static stage play(const char *path) {
    const stage live = live_open(path);
    assert_ok(atc_player_play(live.player, NULL));
    return live;
}

static int32_t count_events(stage live, atc_event_type type) {
    int32_t count = 0;
    for (atc_event event; atc_player_poll(live.player, &event);) {
        count += event.type == type;
    }
    return count;
}

TEST(a_stop_or_a_jump_on_any_beat_leaves_no_note_stuck) {
    static const char *const tracks[] = {ORGAN, PLUGIN};
    atc_timing on_beat = atc_timing_defaults();
    on_beat.quantum = ATC_QUANTUM_BEAT;
    for (int32_t trial = 0; trial < 2 * 9; trial++) {
        const stage live = play(two_loops(tracks[trial % 2], "a", 0));
        live_skip(live, trial / 2 * BEAT + 100);
        assert_ok(atc_player_goto(live.player, "b", &on_beat));
        assert_ok(atc_player_stinger(live.player, "hit", NULL));
        live_skip(live, 2 * BEAT);
        assert_true(live_peak(live, 100) > 0.1);
        assert_ok(trial % 4 < 2 ? atc_player_stop(live.player, &on_beat)
                                : atc_player_stop_now(live.player));
        live_skip(live, BAR + BEAT);
        assert_int_equal(count_events(live, ATC_EVENT_STOPPED), 1);
        assert_int_equal(atc_engine_get_state(live.engine).mode, ATC_ENGINE_STOPPED);
        assert_near(live_peak(live, 500), 0, 0);
        live_close(live);
    }
}

TEST(a_plugin_is_released_at_the_boundary_since_it_cannot_fade) {
    const stage live = play(two_loops(PLUGIN, "a", 0));
    live_skip(live, 100);
    assert_ok(atc_player_goto(live.player, "b", NULL));
    float *out = live_render(live, 2 * BAR - 100);
    for (int32_t frame = 100; frame < 2 * BAR; frame++) {
        assert_near(out[2 * (frame - 100)], frame == BAR ? 1 : 0, 0);
        assert_near(out[2 * (frame - 100) + 1], 1, 0);
    }
    free(out);
    live_close(live);
}

TEST(a_stinger_is_heard_on_a_silent_layer_and_without_the_masters_inserts) {
    const stage live = play(two_loops(ORGAN, "a", -80));
    assert_near(live_peak(live, BEAT - 1), 0, 0);
    assert_ok(atc_player_stinger(live.player, "hit", NULL));
    assert_near(live_peak(live, BEAT / 2 + 1), 0.175, 0.01);
    const atc_engine_state now = atc_engine_get_state(live.engine);
    assert_int_equal(now.mode, ATC_ENGINE_ADAPTIVE);
    assert_near(now.tick, 1440, 1e-6);
    assert_near(now.stinger_tick, 15360 + 480, 1e-6);
    live_close(live);
}

TEST(a_curve_edit_is_heard_at_once_and_restarts_nothing) {
    const stage live = play(two_loops(PLUGIN, "a", 0));
    assert_ok(atc_player_set_metering(live.player, true));
    live_skip(live, BEAT + 77);
    (void)count_events(live, ATC_EVENT_SECTION);
    live_edit(live, two_loops(PLUGIN, "a", -20));
    float *out = live_render(live, 7 * BEAT - 76);
    for (int32_t frame = 0; frame < 7 * BEAT - 77; frame++) {
        assert_near(out[2 * frame], 0, 0);
        assert_near(out[2 * frame + 1], frame < 80 ? 0.55 : 0.1, frame < 80 ? 0.451 : 1e-6);
    }
    // It ramps there, and the loop comes round on its frame.
    assert_true(out[1] > 0.9);
    assert_near(out[2 * (7 * BEAT - 77)], 0.1, 1e-6);
    assert_int_equal(count_events(live, ATC_EVENT_SECTION), 0);
    live_skip(live, 10);
    atc_layer_state layer;
    assert_ok(atc_player_get_layer(live.player, 0, &layer));
    assert_near(layer.peak, 0.1, 1e-6);
    free(out);
    live_close(live);
}

TEST(rule_edits_on_any_frame_leave_the_sound_as_it_was) {
    const char *const paths[] = {write_suite("a.msong", "{'builtin':'reverb'}", 77, 1),
                                 write_suite("b.msong", "{'builtin':'reverb'}", 77, 2)};
    const stage plain = play(paths[0]);
    const stage edited = play(paths[0]);
    int32_t reloads = 0;
    for (int32_t edit = 1; edit < 60; edit++) {
        float *expected = live_render(plain, 701);
        float *actual = live_render(edited, 701);
        assert_near(farthest_apart(actual, expected, 701), 0, 0);
        live_edit(edited, paths[edit % 2]);
        reloads += count_events(edited, ATC_EVENT_RELOADED);
        free(actual);
        free(expected);
    }
    assert_true(reloads > 40);
    live_close(plain);
    live_close(edited);
    assert_int_equal(stage_host.live_allocations, 0);
}

TEST(the_music_outlives_its_section_and_its_adaptive_block) {
    const stage live = play(two_loops(ORGAN, "a", 0));
    live_skip(live, BAR);
    live_edit(live, two_loops(ORGAN, "renamed", 0));
    live_skip(live, BEAT);
    assert_true(live_peak(live, 100) > 0.1);
    atc_position position;
    assert_ok(atc_player_get_position_at(live.player, BAR + BEAT, &position));
    assert_string_equal(position.name, "renamed");

    live_edit(live, write_song("a.msong", "{" SONG_HEAD "'tracks':[{'id':'t'," ORGAN "}]}"));
    assert_false(atc_engine_is_adaptive(live.engine));
    live_skip(live, 3 * BAR);
    assert_near(live_peak(live, 100), 0, 0);
    assert_int_equal(atc_engine_get_state(live.engine).mode, ATC_ENGINE_STOPPED);
    live_close(live);
}

TEST(the_timeline_and_adaptive_play_take_turns) {
    const stage live = live_open(two_loops(ORGAN, "a", 0));
    assert_ok(atc_engine_play(live.engine));
    assert_near(live_peak(live, BEAT), 0.138 * 0.004, 1e-4);
    assert_ok(atc_player_play_from(live.player, "b", 3 * BEAT));
    live_skip(live, BEAT);
    assert_near(atc_engine_get_state(live.engine).tick, 7680 + 4 * 960, 1e-6);
    assert_near(live_peak(live, BEAT), 0.138, 0.01);
    assert_ok(atc_engine_play(live.engine));
    live_skip(live, BEAT);
    const atc_engine_state now = atc_engine_get_state(live.engine);
    assert_int_equal(now.mode, ATC_ENGINE_TIMELINE);
    assert_near(now.tick, 1920, 100);
    assert_near(live_peak(live, BEAT), 0.138 * 0.004, 1e-4);
    live_close(live);
}

typedef struct device {
    atc_player *player;
    atomic_bool running;
    _Atomic int32_t blocks;
} device;

static void *pull(void *context) {
    device *self = context;
    for (float out[2 * 64]; self->running; self->blocks++) {
        atc_player_render(self->player, out, 64);
        (void)sched_yield();
    }
    return NULL;
}

TEST(edits_and_commands_race_with_the_audio_thread) {
    const char *const paths[] = {
        write_suite("a.msong", "{'builtin':'delay'}", 77, 1),
        write_suite("b.msong", "{'builtin':'limiter'},{'builtin':'delay','params':{'mix':5}}", 70,
                    2)};
    const stage live = play(paths[0]);
    device audio = {live.player, true, 0};
    pthread_t thread;
    assert_int_equal(pthread_create(&thread, NULL, pull, &audio), 0);
    for (int32_t round = 0; round < 40; round++) {
        const atc_message key =
            atc_message_make(ATC_MESSAGE_NOTE_ON, 0, 60, round % 2 == 0 ? 90 : 0);
        float peaks[2];
        live_edit(live, paths[round % 2]);
        assert_ok(atc_engine_send(live.engine, "lead", &key));
        assert_ok(round % 10 == 5 ? atc_engine_play(live.engine)
                                  : atc_player_play_from(live.player, "combat", round % 8 * BEAT));
        atc_engine_take_peaks(live.engine, 0, peaks);
        (void)atc_engine_get_state(live.engine);
        (void)count_events(live, ATC_EVENT_BEAT);
        for (const int32_t seen = audio.blocks; audio.blocks == seen;) {
            (void)sched_yield();
        }
    }
    audio.running = false;
    assert_int_equal(pthread_join(thread, NULL), 0);
    assert_true(live_peak(live, BEAT) > 0.01);
    live_close(live);
    assert_int_equal(stage_host.live_allocations, 0);
}

TEST(an_edit_that_runs_out_of_memory_changes_nothing) {
    const stage live = play(two_loops(PLUGIN, "a", 0));
    const atc_song *song = open_song(two_loops(ORGAN ",'inserts':[{'builtin':'reverb'}]", "a", -6));
    int32_t failures = 0;
    for (atc_status status = ATC_OUT_OF_MEMORY; status != ATC_OK; failures++) {
        float *out = live_render(live, 4);
        assert_near(out[7], 1, 0);
        free(out);
        stage_host.fail_allocation = stage_host.allocations + failures + 1;
        status = atc_engine_set_song(live.engine, song);
        assert_true(status == ATC_OK || status == ATC_OUT_OF_MEMORY);
    }
    assert_true(failures > 10);
    atc_song_release(song);
    live_close(live);
    assert_int_equal(stage_host.live_allocations, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        STAGE_TEST(a_stop_or_a_jump_on_any_beat_leaves_no_note_stuck),
        STAGE_TEST(a_plugin_is_released_at_the_boundary_since_it_cannot_fade),
        STAGE_TEST(a_stinger_is_heard_on_a_silent_layer_and_without_the_masters_inserts),
        STAGE_TEST(a_curve_edit_is_heard_at_once_and_restarts_nothing),
        STAGE_TEST(rule_edits_on_any_frame_leave_the_sound_as_it_was),
        STAGE_TEST(the_music_outlives_its_section_and_its_adaptive_block),
        STAGE_TEST(the_timeline_and_adaptive_play_take_turns),
        STAGE_TEST(edits_and_commands_race_with_the_audio_thread),
        STAGE_TEST(an_edit_that_runs_out_of_memory_changes_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
