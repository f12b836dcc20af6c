// The commands, on arrangements and scores.
#include "arrangement/stage.h"
#include "support/audio.h"
#include "support/terminal.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#define FRAME_BYTES (2 * sizeof(float))
#define SILENT_DEVICE WORDS("SDL_AUDIODRIVER", "dummy", "TERM", "xterm")

static const char *write_project(const char *name, const char *json) {
    static char text[8192];
    size_t length = 0;
    stage_load(json);
    assert_ok(atc_project_write(the.project, text, sizeof text, &length));
    return write_text(name, text);
}

static program_run render(const char *path, const char *script, const char *block) {
    return run_attacca("render", path, "-o", "-", "--script", write_text("s.script", script),
                       "--events", temp_path("events"), "--block", block);
}

static void expect_in_events(const char *part) {
    char *events = read_bytes(temp_path("events"), NULL);
    assert_contains(events, part);
    free(events);
}

TEST(a_script_makes_the_calls_that_a_game_would_from_text_or_a_pack) {
    static const char script[] = "0.1 goto b beat 0.25 notes=preserve\n"
                                 "0.1 gain pad 0.5 1.5 0.1\n"
                                 "36000f tempo 480\n"
                                 "0.8 layer drone on bars:2\n"
                                 "0.9 swing 0.6 0.25\n"
                                 "1 pause\n"
                                 "1.1 resume\n"
                                 "1.2 tempo-map 0:300:linear 16:600\n"
                                 "2 stop\n";
    const char *path = write_project("three.opm.json", THREE);
    const program_run run = assert_exit(render(path, script, "16384"), 0);
    expect_in_events(
        "{\"frame\": 4800, \"type\": \"scheduled\", \"name\": \"b\", \"at\": 24000}\n");
    expect_in_events("{\"frame\": 24000, \"type\": \"section\", \"name\": \"b\"}\n"
                     "{\"frame\": 24000, \"type\": \"beat\", \"bar\": 1, \"beat\": 2}\n");

    stage_open(THREE);
    atc_arrangement *it = the.arrangement;
    const atc_tempo_point ramp[] = {{sizeof *ramp, ATC_TEMPO_LINEAR, 0, 300, 0},
                                    {sizeof *ramp, ATC_TEMPO_STEP, 16, 600, 0}};
    stage_run(4800);
    assert_ok(atc_arrangement_switch_section(
        it, "b", HOW(ON_BEAT, .fade_seconds = 0.25, .preserve_notes = true)));
    assert_ok(
        atc_arrangement_set_layer_gain(it, "pad", 0.5, HOW(.quarters = 1.5, .fade_seconds = 0.1)));
    stage_run(36000);
    assert_ok(atc_arrangement_set_tempo(it, 480));
    stage_run(38400);
    assert_ok(atc_arrangement_set_layer(it, "drone", true, HOW(.quarters = 8)));
    stage_run(43200);
    assert_ok(atc_arrangement_set_swing(it, 0.25, 0.6));
    stage_run(48000);
    assert_ok(atc_arrangement_pause(it));
    stage_run(52800);
    assert_ok(atc_arrangement_play(it));
    stage_run(57600);
    assert_ok(atc_arrangement_set_tempo_map(it, ramp, 2));
    stage_run(96000);
    assert_ok(atc_arrangement_stop(it));
    stage_run(130000);
    assert_int_equal(run.out_size / FRAME_BYTES, stage_event(ATC_ARRANGEMENT_STOPPED).frame);
    assert_memory_equal(run.out, the.audio, run.out_size);

    const char *pack = temp_path("three.mpack");
    assert_exit(run_attacca("pack", path, "-o", pack, "--header", temp_path("three.h")), 0);
    const program_run packed = assert_exit(render(pack, script, "7"), 0);
    assert_int_equal(packed.out_size, run.out_size);
    assert_memory_equal(packed.out, run.out, run.out_size);
    expect_in_events("\"stopped\"");
    char *header = read_bytes(temp_path("three.h"), NULL);
    assert_contains(header, "#define THREE_LAYER_DRONE \"drone\"\n");
    free(header);
    assert_contains(assert_exit(run_attacca("pack", path, "-o", path), 1).err, "not replaced");
}

TEST(a_render_lasts_as_long_as_the_music) {
    const char *loops =
        write_project("loops.opm.json", PROJECT_WITH(LAYER("x", 6, NOTE(1, 0, 1, 69)), "'x'", "",
                                                     ",'tempoMap':[{'beat':0,'bpm':960}]", ""));
    assert_int_equal(render(loops, "", "99").out_size / FRAME_BYTES, 2 * 18000);
    assert_int_equal(render(loops, "1f gain x 1", "99").out_size / FRAME_BYTES, 3 * 18000);
    assert_int_equal(render(loops, "1f goto b", "99").out_size / FRAME_BYTES, 3 * 12000);
    assert_in_range(render(loops, "100f pause", "99").out_size / FRAME_BYTES, 24100, 25100);
    assert_in_range(render(loops, "1f stop\n1 play\n1.01 stop-now", "99").out_size / FRAME_BYTES,
                    48480, 49500);
    program_run run = run_attacca("render", loops, "-o", "-", "--frames", "16384", "--start", "b");
    assert_int_equal(run.out_size / FRAME_BYTES, 16384);
    assert_near(audio_peak((const float *)(const void *)run.out, 16384), 0, 0);

    const char *score = write_project("score.opm.json", SCORE_WITH(NOTE(1, 0, 1, 69), ""));
    assert_int_equal(render(score, "", "99").out_size / FRAME_BYTES, 48480);
    expect_in_events("{\"frame\": 48480, \"type\": \"finished\"}\n");
    run = run_attacca("render", score, "-o", "-", "--rate", "8000");
    assert_int_equal(run.out_size / FRAME_BYTES, 8080);
}

TEST(a_bad_line_is_refused_with_its_number) {
    static const char *const cases[][2] = {
        {"goto c", "no section \"c\""},
        {"goto b sectionEnd", "not a quantum"},
        {"goto b 300", "256 quarter notes"},
        {"goto b bar 11", "fade in seconds"},
        {"goto b notes=keep", "notes=keep"},
        {"layer pad -6", "on or off"},
        {"gain pad", "lacks an argument"},
        {"gain pad 2", "from 0 to 1"},
        {"tempo 0", "from 1 to 1000"},
        {"tempo-map 0:90:linear", "starts a ramp"},
        {"tempo-map 0:90:", "not a tempo point"},
        {"tempo-map 90", "not a tempo point"},
        {"stop bar", "empty section"},
        {"set intensity 1", "not a command"},
    };
    const char *path = write_project("three.opm.json", THREE);
    for (size_t i = 0; i < ATC_COUNT(cases); i++) {
        char script[64];
        (void)snprintf(script, sizeof script, "# first\n1 %s\n", cases[i][0]);
        const program_run run = assert_exit(render(path, script, "64"), 1);
        assert_contains(run.err, "s.script:2");
        assert_contains(run.err, cases[i][1]);
        assert_int_equal(run.out_size, 0);
    }
}

TEST(any_number_of_lines_share_a_frame_but_only_256_changes_wait) {
    static char script[32 * 300];
    const char *path = write_project("three.opm.json", THREE);
    for (int32_t spread = 0; spread <= 1; spread++) {
        int length = snprintf(script, sizeof script, "2f stop-now\n");
        for (int32_t i = 1; i <= 300; i++) {
            length += snprintf(script + length, sizeof script - (size_t)length,
                               "1f gain pad 1 %g\n", 1 + spread * i * 0.5);
        }
        const program_run run = assert_exit(render(path, script, "64"), spread);
        assert_contains(run.err, spread ? "at line 258" : "");
    }
}

TEST(info_and_check_describe_it) {
    const char *path = write_project("three.opm.json", THREE);
    assert_contains(assert_exit(run_attacca("info", path), 0).out, "  a (initial): pad, drone\n");
    assert_contains(assert_exit(run_attacca("info", path, "--json"), 0).out, "\"arrangement\"");
    assert_exit(run_attacca("check", path, "--strict"), 0);

    path = write_project("poor.opm.json",
                         PROJECT_WITH(THREE_LAYERS "," LAYER("spare", 1, ""), "'pad','drone'",
                                      "'lead'", "", ",'maxVoices':1"));
    program_run run = assert_exit(run_attacca("check", path, "--json", "--strict"), 1);
    assert_contains(run.out, "holds 2 notes at once");
    assert_contains(run.out, "unused-layer");
    assert_contains(run.out, "silent-layer");
    assert_null(strstr(run.out, "sections[1]"));

    // Notes that follow each other need one voice, though each is rounded up.
    path = write_project("legato.opm.json",
                         "{'version':1,'events':[" NOTE(1, 0, 0.10001, 60) "," NOTE(
                             2, 0.10001, 1, 60) "]," STAGE_SOUND(",'maxVoices':1") "}");
    assert_exit(run_attacca("check", path, "--strict"), 0);
    path = write_project(
        "dense.opm.json",
        PROJECT_WITH(LAYER("x", 0.001, NOTE(1, 0, 0.0001, 60)) "," LAYER("y", 1, NOTE(1, 0, 1, 60)),
                     "'x','y'", "", ",'tempoMap':[{'beat':0,'bpm':1000}]", ""));
    assert_contains(assert_exit(run_attacca("check", path), 1).out, "too-dense");

    run = run_attacca("check", write_text("bad.opm.json", "{\"version\": 1, \"layer\": []}"),
                      "--json");
    assert_contains(assert_exit(run, 1).out, "unknown-field");
}

TEST(a_wrong_name_and_options_that_do_nothing_are_pointed_out) {
    program_run run = run_attacca("info", write_project("three.opm (1).json", THREE));
    assert_contains(assert_exit(run, 1).err, "end its name in .opm.json");
    run = run_attacca("render", write_project("three.opm.json", THREE), "-o", "-", "--frames", "1",
                      "--gain", "3");
    assert_contains(assert_exit(run, 0).err, "change only a MIDI file");
}

TEST(play_prints_events_and_ends_with_a_score) {
    const char *score = write_project("score.opm.json", SCORE_WITH(NOTE(1, 0, 0.1, 69), ""));
    const program_run run = program_wait(program_start(
        WORDS(ATTACCA_PROGRAM, "play", score), &(program_options){.environment = SILENT_DEVICE}));
    assert_contains(assert_exit(run, 0).out, "0:00.56  finished\n");
}

TEST(keys_steer_it_in_a_terminal) {
    int user = 0;
    const int terminal = open_terminal(&user);
    const program_run run =
        program_start(WORDS(ATTACCA_PROGRAM, "play", write_project("three.opm.json", THREE)),
                      &(program_options){.environment = SILENT_DEVICE, .terminal = user});
    await_text(terminal, "drone");
    type_then_await(terminal, "++", "124 BPM");
    type_then_await(terminal, "\x1b[B\x1b[B\x1b[B\x1b[D\x1b[D", "0.90");
    type_then_await(terminal, "3", " 0 of 8 voices");
    type_then_await(terminal, " ", "paused");
    type_then_await(terminal, "s", "stopped");
    type_then_await(terminal, "q", "\x1b[?1049l");
    assert_exit(program_wait(run), 0);
    (void)close(terminal);
    (void)close(user);
}

TEST(explain_says_what_became_of_each_change) {
    const char *script =
        write_text("s.script", "0.25 goto rest\n0.5 goto b\n"
                               "0.6 layer pad off beat\n1.5 gain lead 0.5 immediate\n");
    const program_run run =
        run_attacca("render", write_project("three.opm.json", THREE), "-o", "/dev/null", "--script",
                    script, "--seconds", "2.1", "--explain");
    assert_string_equal(
        assert_exit(run, 0).out,
        "0:00.00  a begins.\n"
        "0:00.25  the switch to rest waits 1.75 s for bar 2, beat 1, on frame 96000.\n"
        "0:00.50  the switch to rest is cancelled by a later command.\n"
        "0:00.50  the switch to b waits 1.50 s for bar 2, beat 1, on frame 96000.\n"
        "0:00.60  turning pad off waits 0.40 s for bar 1, beat 3, on frame 48000.\n"
        "0:01.00  turning pad off lands.\n"
        "0:01.50  a gain of 0.5 for lead lands.\n"
        "0:02.00  the switch to b lands.\n"
        "0:02.00  b begins.\n");
}

TEST(what_play_records_of_keys_and_a_script_render_replays) {
    const char *path = write_project("three.opm.json", THREE);
    const char *heard = temp_path("heard.raw");
    const char *recording = temp_path("take.script");
    const char *script = write_text("s.script", "1001f tempo-map 0:900:linear 1:700\n"
                                                "0.05 swing 0.6 0.25\n"
                                                "0.1 goto a 0.75 0.2 notes=preserve\n");
    int user = 0;
    const int terminal = open_terminal(&user);
    const program_run run = program_start(
        WORDS(ATTACCA_PROGRAM, "play", path, "--start=b", "--script", script, "--record",
              recording),
        &(program_options){.environment = WORDS("SDL_AUDIODRIVER", "disk", "SDL_DISKAUDIOFILE",
                                                heard, "TERM", "xterm"),
                           .terminal = user});
    await_text(terminal, "700 BPM");
    type_then_await(terminal, "\x1b[B\x1b[B\x1b[B\x1b[D\x1b[B\r", "0.95");
    type_then_await(terminal, "t", "120 BPM");
    type_then_await(terminal, "+", "122 BPM");
    type_then_await(terminal, " ", "paused");
    type_then_await(terminal, "s", "stopped");
    type_then_await(terminal, "q", "\x1b[?1049l");
    assert_exit(program_wait(run), 0);
    (void)close(terminal);
    (void)close(user);

    const program_run replay =
        assert_exit(run_attacca("render", path, "--script", recording, "-o", "-"), 0);
    size_t size = 0;
    char *played = read_bytes(heard, &size);
    // The device plays silence until it is started.
    const size_t skipped[] = {leading_zeroes(played, size),
                              leading_zeroes(replay.out, replay.out_size)};
    const size_t compared = replay.out_size - skipped[1];
    assert_true(compared > 24000 * FRAME_BYTES && size - skipped[0] >= compared);
    assert_memory_equal(played + skipped[0], replay.out + skipped[1], compared);
    free(played);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_script_makes_the_calls_that_a_game_would_from_text_or_a_pack),
        cmocka_unit_test(a_render_lasts_as_long_as_the_music),
        cmocka_unit_test(a_bad_line_is_refused_with_its_number),
        cmocka_unit_test(any_number_of_lines_share_a_frame_but_only_256_changes_wait),
        cmocka_unit_test(info_and_check_describe_it),
        cmocka_unit_test(a_wrong_name_and_options_that_do_nothing_are_pointed_out),
        cmocka_unit_test(play_prints_events_and_ends_with_a_score),
        cmocka_unit_test(keys_steer_it_in_a_terminal),
        cmocka_unit_test(explain_says_what_became_of_each_change),
        cmocka_unit_test(what_play_records_of_keys_and_a_script_render_replays),
    };
    const int failed = cmocka_run_group_tests(tests, NULL, NULL);
    stage_close();
    return failed;
}
