// `render --explain`, and `play --record` with its replay.
#include "cli/little_music.h"
#include "support/audio.h"

#include <stdio.h>
#include <stdlib.h>

#define WHEN(op, value) \
    "\"when\": {\"all\": [{\"parameter\": \"heat\", \"op\": \"" op "\", \"value\": " #value "}]}"

static program_run explain(const char *script) {
    const char *music = write_text(
        "rules.mmusic",
        "{\"tempo\": 120, \"sampleRate\": 8000, \"parameters\": [{\"name\": \"heat\"}],"
        "\"sections\": [{\"id\": \"calm\", \"bars\": 4, \"loop\": true},"
        " {\"id\": \"fight\", \"bars\": 1, \"then\": \"calm\", \"pickupBeats\": 1},"
        " {\"id\": \"boss\\u001b\", \"bars\": 4, \"loop\": true}, {\"id\": \"lost\", \"bars\": 1}],"
        "\"transitions\": [{\"from\": [\"calm\"], \"to\": \"boss\\u001b\", " WHEN(
            ">", 0.9) "},"
                      " {\"from\": [\"calm\"], \"to\": \"fight\", " WHEN(
                          ">=", 0.5) "},"
                                     " {\"from\": [\"lost\"], \"to\": \"calm\", " WHEN("<",
                                                                                       0.5) "}]}");
    return assert_exit(run_attacca("render", music, "-o", "/dev/null", "--explain", "--seconds=8",
                                   "--script", write_text("rules.script", script)),
                       0);
}

TEST(it_says_why_a_rule_fired_waited_and_was_cancelled) {
    const program_run run =
        explain("0.5 set heat 0.6\n1 set heat 0.49999\n1.75 set heat 0.5\n5 set heat 0\n");
    assert_string_equal(
        run.out,
        "0:00.00  calm begins.\n"
        "0:00.50  rule 2 (calm to fight) fires: heat is 0.6, which is at least 0.5. It waits 1.50 "
        "s for a bar line, on frame 16000.\n"
        "0:01.00  rule 2 (calm to fight) is cancelled: heat is 0.49999, which is not at least "
        "0.5.\n"
        "0:01.75  rule 2 (calm to fight) fires: heat is 0.5, which is at least 0.5. It waits 2.25 "
        "s for a bar line, on frame 32000; it cannot take an earlier one, as the pickup needs "
        "room.\n"
        "0:04.00  fight begins, by rule 2 (calm to fight).\n"
        "0:06.00  calm begins, as the `then` of fight.\n"
        "end      rule 1 (calm to boss?) never fired: heat is 0, which is not above 0.9.\n"
        "end      rule 3 (lost to calm) never fired: no section that it leads from was played.\n");
}

TEST(a_threshold_reads_as_it_was_written) {
    assert_contains(explain("0.5 set heat 0.90000004\n").out,
                    "heat is 0.90000004, which is above 0.9. ");
}

TEST(it_names_the_rules_that_are_held_back) {
    program_run run = explain("0.5 set heat 0.6\n1 set heat 1\n");
    assert_contains(run.out, "is cancelled: an earlier rule has come true.");
    assert_contains(run.out, "rule 2 (calm to fight) is true too, but the first true rule wins.");
    run = explain("0.5 set heat 0.6\n1 goto lost\n");
    assert_contains(run.out, "is cancelled: a goto, stop or play takes its place.");
    assert_contains(run.out, "is true too, but a goto holds until it lands.");
    assert_contains(run.out, "0:02.00  lost begins, by the goto.");
    assert_contains(run.out, "0:04.00  the music has finished");
}

TEST(a_section_keeps_its_cause_when_a_rule_fires_as_it_begins) {
    const program_run run = explain("1 goto lost\n");
    assert_contains(run.out, "0:02.00  rule 3 (lost to calm) fires");
    assert_contains(run.out, "0:02.00  lost begins, by the goto.");
    assert_contains(run.out, "0:04.00  calm begins, by rule 3 (lost to calm).");
}

TEST(a_transition_that_missed_is_not_the_cause_of_what_follows) {
    (void)write_wav("c.wav", (const float[2]){0}, 1, 8000);
    const char *music =
        write_text("late.mmusic",
                   "{\"tempo\": 120, \"parameters\": [{\"name\": \"heat\"}], \"sections\": ["
                   "{\"id\": \"a\", \"bars\": 1, \"then\": \"b\"}, {\"id\": \"b\", \"bars\": 1},"
                   "{\"id\": \"c\", \"bars\": 1, \"stems\": {\"m\": \"c.wav\"}}],"
                   "\"transitions\": [{\"from\": \"a\", \"to\": \"c\", " WHEN(">", 0.5) "}]}");
    const char *script = write_text("late.script", "1 set heat 1\n16000f late 1 400\n");
    const program_run run = assert_exit(
        run_attacca("render", music, "-o", "/dev/null", "--explain", "--script", script), 0);
    assert_contains(run.out, "c misses its place");
    assert_contains(run.out, "b begins, as the `then` of a.");
}

TEST(what_play_records_render_replays) {
    const char *heard = temp_path("heard.raw");
    const char *recording = temp_path("take.script");
    const char *script =
        write_text("s.script", "0.05 set level 0.5\n0.1 stinger hit\n0.2 goto five beat 1");
    assert_exit(program_wait(program_start(
                    WORDS(ATTACCA_PROGRAM, "play", little_music(), "--script", script, "--record",
                          recording, "--seed=7"),
                    &(program_options){.environment = WORDS("SDL_AUDIODRIVER", "disk",
                                                            "SDL_DISKAUDIOFILE", heard)})),
                0);
    char *text = read_bytes(recording, NULL);
    assert_contains(text, "0f recording rate=48000 seed=7 voices=32\n");
    free(text);
    const program_run replay =
        assert_exit(run_attacca("render", little_music(), "--script", recording, "-o", "-"), 0);
    size_t size = 0;
    char *played = read_bytes(heard, &size);
    // Both begin with a wait for the first audio, of different lengths.
    const size_t skipped[] = {leading_zeroes(played, size),
                              leading_zeroes(replay.out, replay.out_size)};
    const size_t compared = (size_t)48000 * 4;
    assert_true(size - skipped[0] > compared && replay.out_size - skipped[1] > compared);
    assert_memory_equal(played + skipped[0], replay.out + skipped[1], compared);
    free(played);

    assert_contains(assert_exit(run_attacca("render", little_music(), "--script", recording, "-o",
                                            "-", "--rate=44100"),
                                1)
                        .err,
                    "recorded at 48000 Hz");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(it_says_why_a_rule_fired_waited_and_was_cancelled),
        cmocka_unit_test(a_threshold_reads_as_it_was_written),
        cmocka_unit_test(it_names_the_rules_that_are_held_back),
        cmocka_unit_test(a_section_keeps_its_cause_when_a_rule_fires_as_it_begins),
        cmocka_unit_test(a_transition_that_missed_is_not_the_cause_of_what_follows),
        cmocka_unit_test(what_play_records_render_replays),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
