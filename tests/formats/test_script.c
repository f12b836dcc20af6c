#include "base/util.h"
#include "cli/little_music.h"
#include "formats/script.h"
#include "formats/words.h"

#include <stdio.h>
#include <unistd.h>

static atc_music *music;
static test_host host;

static int open_music(void **state) {
    (void)state;
    return atc_music_open(little_music(), NULL, &music) == ATC_OK ? 0 : 1;
}

static int close_music(void **state) {
    (void)state;
    atc_music_close(music);
    return 0;
}

static atc_status open_file(const char *path, atc_script *script) {
    test_host_init(&host);
    return atc_script_open(path, music, 44100, &host.host, script);
}

static atc_script parse(const char *text) {
    atc_script script;
    assert_ok(open_file(write_text("test.script", text), &script));
    return script;
}

TEST(times_become_the_nearest_frame_and_sort_stably) {
    atc_script script = parse(
        "2 pause\n72000f resume\n88200f stop\n0.005 pause\n.35 pause\n1e-5 pause\n2. stop-now");
    static const int64_t frames[] = {0, 221, 15435, 72000, 88200, 88200, 88200};
    static const int32_t lines[] = {6, 4, 5, 2, 1, 3, 7};
    assert_int_equal(script.count, ATC_COUNT(frames));
    for (size_t i = 0; i < script.count; i++) {
        assert_int_equal(script.commands[i].frame, frames[i]);
        assert_int_equal(script.commands[i].line, lines[i]);
    }
    atc_script_free(&script);
    for (int64_t halves = 1; halves < 200000; halves += 2) {
        assert_int_equal(atc_nearest_frame((double)halves / 200, 44100), (halves * 441 + 1) / 2);
    }
}

TEST(text_is_read_as_people_save_it) {
    atc_script script =
        parse("\xEF\xBB\xBF# a \"comment\r\n\r\n \t0\tset  area \"Deep Cave\"#x\r\n"
              "1 goto \"Boss \\\"#1\\\" \\\\\"  \r2 set-now level -2.5e-1# y\n3 set area 1");
    assert_int_equal(script.count, 4);
    assert_int_equal(script.commands[0].line, 3);
    assert_int_equal(script.commands[0].index, 1);
    assert_near(script.commands[0].value, 1, 0);
    assert_string_equal(script.commands[1].name, "b");
    assert_int_equal(script.commands[2].verb, ATC_SCRIPT_SET_NOW);
    assert_near(script.commands[2].value, -0.25, 0);
    assert_near(script.commands[3].value, 1, 0);
    atc_script_free(&script);
    assert_int_equal(host.live_allocations, 0);
}

TEST(timing_words_fill_in_the_call) {
    static const struct {
        const char *line;
        atc_quantum quantum;
        int32_t every;
        double fade_out, fade_in;
        atc_fade_curve curve;
        atc_entry entry;
    } cases[] = {
        {"0 goto @previous", .fade_out = ATC_UNSET, .fade_in = ATC_UNSET},
        {"0 goto b bar 2", ATC_QUANTUM_BAR, .fade_out = 2, .fade_in = ATC_UNSET},
        {"0 goto b bars:4 0 entry=sync", ATC_QUANTUM_BARS, 4, 0, ATC_UNSET,
         .entry = ATC_ENTRY_SYNC},
        {"0 goto b bars every=2 fadeIn=1.5 fadeOut=3 curve=equalPower entry=resume",
         ATC_QUANTUM_BARS, 2, 3, 1.5, ATC_FADE_EQUAL_POWER, ATC_ENTRY_RESUME},
        {"0 stinger hit immediate", ATC_QUANTUM_IMMEDIATE, .fade_out = ATC_UNSET,
         .fade_in = ATC_UNSET},
        {"0 stop sectionEnd 1", ATC_QUANTUM_SECTION_END, .fade_out = 1, .fade_in = ATC_UNSET},
        {"0 layer main -6 exitMarker 2", ATC_QUANTUM_EXIT_MARKER, .fade_out = 2, .fade_in = 2},
    };
    for (size_t i = 0; i < ATC_COUNT(cases); i++) {
        atc_script script = parse(cases[i].line);
        const atc_timing *timing = &script.commands[0].timing;
        assert_int_equal(timing->quantum, cases[i].quantum);
        assert_int_equal(timing->every, cases[i].every);
        assert_near(timing->fade_out_beats, cases[i].fade_out, 0);
        assert_near(timing->fade_in_beats, cases[i].fade_in, 0);
        assert_int_equal(timing->fade_curve, cases[i].curve);
        assert_int_equal(timing->entry, cases[i].entry);
        atc_script_free(&script);
    }
    atc_script script = parse("0 goto b marker=\"late on\"");
    assert_string_equal(script.commands[0].timing.entry_marker, "late on");
    atc_script_free(&script);
}

TEST(the_player_takes_every_command) {
    atc_script script =
        parse("0 set level 0.5\n0 set-now area 1\n0 goto b marker=\"late on\"\n0 stinger hit\n"
              "0 pause\n0 resume\n0 stop\n0 stop-now\n0 play\n0 play b\n0 volume -3\n"
              "0 layer main -80\n0 reset-resume\n0 reset-resume a\n0 goto @previous\n");
    atc_player *player = NULL;
    assert_ok(atc_player_create(music, NULL, &player));
    assert_int_equal(script.count, 15);
    for (size_t i = 0; i < script.count; i++) {
        assert_ok(atc_script_apply(&script.commands[i], player));
    }
    float target = 0;
    assert_ok(atc_player_get(player, "level", &target, NULL));
    assert_near(target, 0.5, 0);
    atc_player_destroy(player);
    atc_script_free(&script);
}

TEST(a_bad_line_is_refused_with_its_number) {
    static const char *const cases[][3] = {
        {"set level 1", "script-time", "\"set\""},
        {"1,5 pause", "script-time", "1,5"},
        {"1.5f pause", "script-time", "1.5f"},
        {"nan pause", "script-time", "nan"},
        {"-1 pause", "script-range", "86400"},
        {"9999999999999f pause", "script-range", "86400"},
        {"1", "script-syntax", "no command"},
        {"1 jump b", "unknown-command", "jump"},
        {"1 set nothing 1", "unknown-parameter", "nothing"},
        {"1 set area Moon", "unknown-label", "Moon"},
        {"1 set level 0,5", "script-number", "0,5"},
        {"1 set level 1e999", "script-number", "1e999"},
        {"1 set level 0x1", "script-number", "0x1"},
        {"1 set level", "script-syntax", "lacks"},
        {"1 set level 1 2", "script-syntax", "\"2\""},
        {"1 goto nowhere", "unknown-section", "nowhere"},
        {"1 goto hit", "wrong-kind", "stinger"},
        {"1 stinger a", "wrong-kind", "\"a\""},
        {"1 goto b soon", "unknown-quantum", "soon"},
        {"1 goto b bar -1", "script-range", "fade"},
        {"1 goto b bars:0", "script-range", "bars"},
        {"1 goto b beat every=2", "script-syntax", "every="},
        {"1 goto b curve=odd", "unknown-curve", "odd"},
        {"1 goto b entry=marker", "unknown-entry", "marker"},
        {"1 goto b marker=none", "unknown-marker", "none"},
        {"1 goto @previous marker=none", "unknown-marker", "none"},
        {"1 stop entry=sync", "script-syntax", "entry="},
        {"1 goto \"b", "script-syntax", "quote"},
        {"1 goto \"b\"bar", "script-syntax", "quote"},
        {"1 layer nothing 0", "unknown-layer", "nothing"},
        {"1 volume 25", "script-range", "24"},
        {"1 a a a a a a a a a a a a a a a a", "script-syntax", "too many"},
    };
    for (size_t i = 0; i < ATC_COUNT(cases); i++) {
        char text[256];
        (void)snprintf(text, sizeof text, "0 pause\r\n# two\r\n%s\r\n", cases[i][0]);
        atc_script script;
        assert_int_equal(open_file(write_text("bad.script", text), &script), ATC_INVALID_DATA);
        const test_diagnostic *diagnostic = expect_diagnostic(&host, cases[i][1]);
        assert_int_equal(diagnostic->line, 3);
        assert_contains(diagnostic->file, "bad.script");
        assert_contains(diagnostic->message, cases[i][2]);
        assert_int_equal(script.count, 0);
        assert_int_equal(host.live_allocations, 0);
    }
}

TEST(a_bad_file_is_refused_by_its_cause) {
    atc_script script;
    assert_int_equal(open_file(temp_path("absent"), &script), ATC_NOT_FOUND);
    const char *path = write_bytes("wide.script", (const unsigned char[]){0xFF, 0xFE, '0', 0}, 4);
    assert_int_equal(open_file(path, &script), ATC_INVALID_DATA);
    assert_contains(expect_diagnostic(&host, "script-encoding")->remedy, "UTF-8");
    assert_int_equal(truncate(path, ATC_MAX_SCRIPT_BYTES + 1), 0);
    assert_int_equal(open_file(path, &script), ATC_LIMIT_EXCEEDED);
    assert_contains(expect_diagnostic(&host, "script-too-large")->message, "16 MiB");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(times_become_the_nearest_frame_and_sort_stably),
        cmocka_unit_test(text_is_read_as_people_save_it),
        cmocka_unit_test(timing_words_fill_in_the_call),
        cmocka_unit_test(the_player_takes_every_command),
        cmocka_unit_test(a_bad_line_is_refused_with_its_number),
        cmocka_unit_test(a_bad_file_is_refused_by_its_cause),
    };
    return cmocka_run_group_tests(tests, open_music, close_music);
}
