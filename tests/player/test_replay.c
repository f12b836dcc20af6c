// Commands that are given a frame, and recordings that give the same bits again.
#include "player/random_music.h"

#include "formats/script.h"

#include <stdio.h>
#include <stdlib.h>

enum {
    STEPS = 40,
    AFTERMATH = 6000
};

// ATTACCA_TEST_SCORES asks for a longer search.
static int32_t score_count(void) {
    const char *asked = getenv("ATTACCA_TEST_SCORES");
    return asked == NULL ? 12 : (int32_t)strtol(asked, NULL, 10);
}

TEST(timed_calls_sound_like_calls_made_on_their_frames) {
    for (int32_t seed = 0; seed < score_count(); seed++) {
        random_score(seed);
        rig.options.sample_rate = seed % 2 == 0 ? 0 : 9001;
        const uint64_t script = random_dice;
        rig_take take = {0};
        for (int timed = 0; timed < 2; timed++) {
            random_dice = script;
            rig.block = timed ? 4096 : 0;
            rig_start();
            int64_t frame = 0;
            for (int32_t step = 0; step < STEPS; step++) {
                frame += random_below(one_in(4) ? 3 : 1000);
                if (timed) {
                    assert_ok(atc_player_at(rig.player, frame));
                } else {
                    rig_until(frame);
                }
                assert_ok(random_command(rig.player));
            }
            rig_until(frame + AFTERMATH);
            take = timed ? take : rig_keep();
        }
        assert_same_take(take, "timed");
    }
}

TEST(timed_calls_keep_their_order_and_can_be_cancelled) {
    rig_loop("a", 1);
    rig_loop("b", 1);
    rig.options.timed_capacity = 2;
    rig_start();
    assert_ok(atc_player_at(rig.player, BAR + 1));
    assert_ok(atc_player_goto(rig.player, "b", NULL));
    assert_int_equal(atc_player_at(rig.player, BAR), ATC_INVALID_ARGUMENT);
    assert_ok(atc_player_at(rig.player, 3 * BAR));
    assert_ok(atc_player_stop_now(rig.player));
    assert_int_equal(atc_player_pause(rig.player), ATC_QUEUE_FULL);
    rig_until(2 * BAR + 10);
    assert_ok(atc_player_cancel_timed(rig.player));
    rig_until(2 * BAR + 20);
    assert_ok(atc_player_at(rig.player, 5)); // long past
    assert_ok(atc_player_goto(rig.player, "a", NULL));
    rig_until(4 * BAR);
    assert_events(FLOW | PLANS,
                  "0 section a, %d scheduled b@%d, %d section b, %d scheduled a@%d, %d section a",
                  BAR + 1, 2 * BAR, 2 * BAR, 2 * BAR + 20, 3 * BAR, 3 * BAR);
}

TEST(a_timed_call_outlives_a_reload) {
    rig_loop("a", 1);
    rig_loop("b", 1);
    rig_start();
    assert_ok(atc_player_at(rig.player, 3 * BAR));
    assert_ok(atc_player_goto(rig.player, "b", NULL));
    rig_until(10);
    atc_music *edited = rig_build();
    assert_ok(atc_player_reload(rig.player, edited));
    rig_until(3 * BAR + 1);
    assert_int_equal(rig_count(ATC_EVENT_RELOADED), 1);
    assert_int_equal(rig_event(ATC_EVENT_SECTION, 1).frame, 3 * BAR);
    atc_music_close(edited);
}

// A slow disk: the audio comes in bursts, so that some transitions miss.
static void play_live_and_record(const char *path) {
    FILE *file = fopen(path, "w");
    assert_non_null(file);
    rig_start();
    for (int32_t step = 0; step <= STEPS; step++) {
        rig.hold = step > 0 && one_in(3);
        rig_until(rig.frame + random_below(200));
        rig.hold = false;
        rig_until(rig.frame + (step == STEPS ? AFTERMATH : random_below(one_in(4) ? 3 : 800)));
        char text[256];
        for (size_t length = 1; length > 0;) {
            assert_ok(atc_player_read_recording(rig.player, text, sizeof text, &length));
            assert_int_equal(fwrite(text, 1, length, file), length);
        }
        assert_ok(random_command(rig.player));
    }
    assert_int_equal(fclose(file), 0);
}

static void replay(const char *path, int64_t frames) {
    atc_script script;
    assert_ok(atc_script_open(path, rig.music, 0, NULL, &script));
    assert_true(script.recording.present);
    rig.options = atc_player_options_defaults();
    rig.options.streaming = ATC_STREAMING_OFFLINE;
    rig.options.sample_rate = script.sample_rate;
    rig.options.seed = script.recording.seed;
    rig.options.max_voices = script.recording.max_voices;
    rig.block = 0;
    rig_create();
    for (size_t i = 0; i < script.count; i++) {
        rig_until(script.commands[i].frame);
        assert_ok(atc_script_apply(&script.commands[i], rig.player));
    }
    rig_until(frames);
    atc_script_free(&script);
}

TEST(a_recording_replays_bit_for_bit_with_its_missed_transitions) {
    int32_t misses = 0;
    for (int32_t seed = 0; seed < score_count(); seed++) {
        random_score(seed);
        rig.storage = RIG_WAV;
        rig.block = 128;
        rig.options.sample_rate = seed % 2 == 0 ? 0 : 12000;
        rig.options.streaming = ATC_STREAMING_PUMPED;
        rig.options.entry_budget = 1;
        rig.options.record_capacity = 256;
        play_live_and_record(temp_path("recorded.script"));
        if (rig_stats().starved_frames == 0) {
            misses += rig_count(ATC_EVENT_MISSED);
            const rig_take take = rig_keep();
            replay(temp_path("recorded.script"), take.frames);
            char label[32];
            (void)snprintf(label, sizeof label, "score %d", (int)seed);
            assert_same_take(take, label);
        }
    }
    assert_true(misses > 5);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        RIG_TEST(timed_calls_sound_like_calls_made_on_their_frames),
        RIG_TEST(timed_calls_keep_their_order_and_can_be_cancelled),
        RIG_TEST(a_timed_call_outlives_a_reload),
        RIG_TEST(a_recording_replays_bit_for_bit_with_its_missed_transitions),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
