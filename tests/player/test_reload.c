// Edited music taking over from the music that is playing.
#include "player/random_music.h"

#include "base/thread.h"

#include <pthread.h>
#include <stdatomic.h>

// The recorded events point into every version, so all are kept to the end of a test.
static atc_music *versions[64];
static size_t version_count;

static int reset(void **state) {
    while (version_count > 0) {
        atc_music_close(versions[--version_count]);
    }
    return rig_reset(state);
}

#define RELOAD_TEST(name) cmocka_unit_test_setup_teardown(name, reset, reset)

static atc_music *reload(void) {
    assert_in_range(version_count, 0, ATC_COUNT(versions) - 1);
    atc_music *music = versions[version_count++] = rig_build();
    assert_ok(atc_player_reload(rig.player, music));
    return music;
}

// Gives a section the audio of another, as a new export of its stem would.
static void replace_stem(atc_section_def *section, const atc_section_def *with) {
    section->stems = with->stems;
}

TEST(a_replaced_stem_takes_over_at_the_seam_and_the_clock_runs_on) {
    atc_section_def *a = rig_loop("a", 1, .tail = BEAT, .pickup = 1);
    const atc_section_def *export = rig_loop("export", 1, .tail = BEAT, .pickup = 1);
    rig.storage = RIG_WAV;
    rig.options.streaming = ATC_STREAMING_PUMPED;
    rig_start();
    rig_until(BEAT + BAR + 10);
    replace_stem(a, export);
    const atc_music *edited = reload();
    assert_ptr_equal(atc_player_music(rig.player), rig.music);
    rig_until(BEAT + 4 * BAR - BEAT);

    assert_events(FLOW | ONLY(BAR) | ONLY(RELOADED),
                  "%d section a, %d bar 1, %d bar 1, %d bar 1, %d reloaded, %d bar 1", BEAT, BEAT,
                  BEAT + BAR, BEAT + 2 * BAR, BEAT + 2 * BAR, BEAT + 3 * BAR);
    assert_int_equal(rig_count(ATC_EVENT_BEAT), 15);
    assert_ptr_equal(atc_player_music(rig.player), edited);
    assert_int_equal(rig_position().pass, 4);
    // The old stem gives the pickup into the seam and its last tail; the new one all the rest.
    rig_hear("a", BEAT, 2);
    rig_hear("a", BEAT + 2 * BAR, .until = BEAT + 2 * BAR);
    rig_hear("export", BEAT + 2 * BAR, 2, .from = BEAT + 2 * BAR);
    assert_heard();
}

TEST(parameters_labels_levels_and_a_pending_goto_carry_over_by_name) {
    static const char *const labels[] = {"calm", "wild"};
    static const char *const more_labels[] = {"new", "calm", "wild"};
    rig_loop("a", 1);
    rig_loop("b", 1, .pickup = 2);
    atc_parameter_def *mood = rig_parameter("mood");
    *mood = (atc_parameter_def){sizeof *mood, ATC_PARAMETER_LABELED, "mood", .labels = labels,
                                .label_count = 2};
    rig_parameter("x");
    rig_create();
    assert_ok(atc_player_set_layer(rig.player, "main", -6, NULL));
    assert_ok(atc_player_set_label(rig.player, "mood", "wild"));
    assert_ok(atc_player_play(rig.player, NULL));
    // Too late for b's pickup in this pass.
    rig_goto(BAR - BEAT, "b", ATC_QUANTUM_BAR);

    // Another order, and another label.
    atc_parameter_def *parameters = rig_allocate(2, sizeof *parameters);
    parameters[0] = rig.def.parameters[1];
    parameters[1] = *mood;
    parameters[1].labels = more_labels;
    parameters[1].label_count = 3;
    rig.def.parameters = parameters;
    reload();
    // The game has not heard of the reload, and goes on using the old indexes.
    rig.stall = true;
    rig_until(BAR + 10);
    assert_ok(atc_player_set_index(rig.player, 1, 0.25F));
    rig.stall = false;
    rig_until(3 * BAR - 2 * BEAT);

    float target = 0;
    float value = 0;
    assert_ok(atc_player_get_index(rig.player, 0, &target, &value));
    assert_true(target == 0.25F && value == 0.25F);
    assert_ok(atc_player_get(rig.player, "mood", &target, &value));
    assert_true(target == 2 && value == 2);
    assert_events(FLOW | ONLY(RELOADED), "0 section a, %d reloaded, %d section b", BAR, 2 * BAR);
    rig_hear("a", 0, 2, .decibels = -6);
    rig_hear("b", 2 * BAR, .decibels = -6);
    assert_heard();
}

TEST(it_takes_over_at_a_transition_and_keeps_its_crossfade) {
    rig_loop("a", 4);
    atc_section_def *b = rig_loop("b", 4);
    const atc_section_def *export = rig_loop("export", 4);
    rig_rule("a", "b", 1, ATC_QUANTUM_BAR)->entry = ATC_ENTRY_SYNC;
    rig_start();
    rig_until(10);
    replace_stem(b, export);
    reload();
    rig_set(20, "go", 1);
    rig_until(2 * BAR);
    rig_hear("a", 0, .out = {BAR, HALF_BEAT});
    rig_hear("export", 0, .from = BAR, .in = {BAR, HALF_BEAT});
    assert_heard();
}

TEST(a_section_that_is_gone_gives_way_to_the_start) {
    rig_loop("b", 1);
    rig_loop("a", 1);
    rig_create();
    assert_ok(atc_player_play(rig.player, "a"));
    rig_until(10);
    rig.def.section_count = 1;
    reload();
    rig_until(2 * BAR);
    assert_events(FLOW, "0 section a, %d section b", BAR);
    rig_hear("a", 0);
    rig_hear("b", BAR);
    assert_heard_exactly();
}

TEST(a_stopped_player_changes_at_once_and_the_last_of_several_wins) {
    atc_section_def *a = rig_loop("a", 1);
    const atc_section_def *first = rig_loop("first", 1);
    const atc_section_def *second = rig_loop("second", 1);
    rig_create();
    replace_stem(a, first);
    reload();
    replace_stem(a, second);
    reload();
    rig_until(1);
    assert_ok(atc_player_play(rig.player, NULL));
    rig_until(BAR);
    assert_events(ONLY(RELOADED), "0 reloaded");
    rig_hear("second", 1);
    assert_heard_exactly();
}

TEST(late_audio_puts_it_off_to_a_later_seam) {
    atc_section_def *a = rig_loop("a", 1);
    const atc_section_def *export = rig_loop("export", 1);
    rig_find("a")->in_memory = true;
    rig.storage = RIG_WAV;
    rig.options.streaming = ATC_STREAMING_PUMPED;
    rig_start();
    rig_until(10);
    replace_stem(a, export);
    reload();
    rig.hold = true;
    rig_until(BAR + 10);
    rig.hold = false;
    rig_until(3 * BAR);
    rig_hear("a", 0, 2);
    rig_hear("export", 2 * BAR);
    assert_heard_exactly();
}

TEST(another_rate_is_refused_and_a_full_event_queue_loses_no_reload) {
    rig_loop("a", 1);
    rig.options.event_capacity = 2;
    rig_start();
    rig.def.sample_rate = 2 * RATE;
    atc_music *faster = rig_build();
    assert_int_equal(atc_player_reload(rig.player, faster), ATC_UNSUPPORTED);
    expect_diagnostic(&rig.host, "reload-rate");
    atc_music_close(faster);

    rig.def.sample_rate = RATE;
    rig.stall = true;
    rig_until(10);
    const atc_music *edited = reload();
    rig_until(BAR + 10);
    rig.stall = false;
    rig_until(2 * BAR);
    assert_int_equal(rig_count(ATC_EVENT_RELOADED), 1);
    assert_ptr_equal(atc_player_music(rig.player), edited);
}

TEST(random_music_reloaded_with_itself_keeps_its_course) {
    for (int32_t seed = 0; seed < 12; seed++) {
        reset(NULL);
        random_score(seed);
        rig.options.max_voices = 64;
        const uint64_t script = random_dice;
        int64_t downbeats[2][2] = {0};
        for (int32_t reloading = 0; reloading < 2; reloading++) {
            random_dice = script;
            rig_start();
            for (int32_t step = 0; step < 30; step++) {
                rig_until(rig.frame + 1 + random_below(1000));
                if (reloading == 1 && step % 3 == 0) {
                    reload();
                }
                // Only calls whose outcome does not hang on a pickup being under way.
                assert_ok(one_in(2) ? atc_player_set_layer(rig.player, "bass",
                                                           -(float)random_below(20), NULL)
                                    : atc_player_stinger(rig.player, "hit", NULL));
            }
            for (int32_t i = 0; i < rig.event_count; i++) {
                const atc_event *event = &rig.events[i];
                if (event->type == ATC_EVENT_SECTION || event->type == ATC_EVENT_BEAT) {
                    downbeats[reloading][0]++;
                    downbeats[reloading][1] += event->frame * (event->section + 1);
                }
            }
        }
        assert_true(rig_count(ATC_EVENT_RELOADED) > 0);
        assert_memory_equal(downbeats[0], downbeats[1], sizeof downbeats[0]);
    }
}

static atomic_bool running;

static void *render_until_told(void *player) {
    float out[2 * 256];
    while (atomic_load(&running)) {
        atc_player_render(player, out, 256);
        atc_sleep_microseconds(50);
    }
    return NULL;
}

static void *pump_until_told(void *player) {
    while (atomic_load(&running)) {
        (void)atc_player_pump(player, 0);
        atc_sleep_microseconds(50);
    }
    return NULL;
}

static void await(bool (*happened)(const atc_event *event)) {
    atc_event event;
    for (;;) {
        const bool polled = atc_player_poll(rig.player, &event);
        if (happened(polled ? &event : NULL)) {
            return;
        }
        (void)rig_position();
        assert_int_not_equal(atc_player_set(rig.player, "x", 0.5F), ATC_UNKNOWN_NAME);
        atc_sleep_microseconds(polled ? 0 : 100);
    }
}

static bool is_reloaded(const atc_event *event) {
    return event != NULL && event->type == ATC_EVENT_RELOADED;
}

static uint64_t memory_of_one;

static bool old_music_is_freed(const atc_event *event) {
    return event == NULL && rig_stats().memory_bytes < memory_of_one * 3 / 2;
}

TEST(reloading_beside_other_threads_frees_each_old_version) {
    rig_loop("a", 1, .tail = BEAT);
    rig_parameter("x");
    rig.storage = RIG_WAV;
    for (rig.options.streaming = ATC_STREAMING_THREAD;
         rig.options.streaming <= ATC_STREAMING_PUMPED; rig.options.streaming++) {
        rig.options.command_capacity = 64;
        rig.options.event_capacity = 64;
        rig_start();
        memory_of_one = rig_stats().memory_bytes;
        pthread_t threads[2];
        atomic_store(&running, true);
        assert_int_equal(pthread_create(&threads[0], NULL, render_until_told, rig.player), 0);
        assert_int_equal(pthread_create(&threads[1], NULL, pump_until_told, rig.player), 0);
        for (int32_t round = 0; round < 10; round++) {
            atc_music *music = rig_build();
            while (atc_player_reload(rig.player, music) == ATC_QUEUE_FULL) {
            }
            atc_music_close(music);
            await(is_reloaded);
        }
        await(old_music_is_freed);
        atomic_store(&running, false);
        assert_int_equal(pthread_join(threads[0], NULL), 0);
        assert_int_equal(pthread_join(threads[1], NULL), 0);
        assert_int_equal(rig_position().section, 0);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        RELOAD_TEST(a_replaced_stem_takes_over_at_the_seam_and_the_clock_runs_on),
        RELOAD_TEST(parameters_labels_levels_and_a_pending_goto_carry_over_by_name),
        RELOAD_TEST(it_takes_over_at_a_transition_and_keeps_its_crossfade),
        RELOAD_TEST(a_section_that_is_gone_gives_way_to_the_start),
        RELOAD_TEST(a_stopped_player_changes_at_once_and_the_last_of_several_wins),
        RELOAD_TEST(late_audio_puts_it_off_to_a_later_seam),
        RELOAD_TEST(another_rate_is_refused_and_a_full_event_queue_loses_no_reload),
        RELOAD_TEST(random_music_reloaded_with_itself_keeps_its_course),
        RELOAD_TEST(reloading_beside_other_threads_frees_each_old_version),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
