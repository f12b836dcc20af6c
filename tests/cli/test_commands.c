#include "base/util.h"
#include "cli/little_music.h"

#include <json.h>
#include <stdlib.h>
#include <unistd.h>

TEST(bad_usage_is_status_2) {
    const char *music = little_music();
    const char *out = temp_path("never.wav");
    const struct {
        const char *said;
        const char *const *arguments;
    } cases[] = {
        {"usage", WORDS(ATTACCA_PROGRAM)},
        {"dance", WORDS(ATTACCA_PROGRAM, "dance")},
        {"needs a file", WORDS(ATTACCA_PROGRAM, "info")},
        {"too many", WORDS(ATTACCA_PROGRAM, "info", music, music)},
        {"no value", WORDS(ATTACCA_PROGRAM, "info", music, "--json=1")},
        {"-o OUT", WORDS(ATTACCA_PROGRAM, "render", music)},
        {"needs a value", WORDS(ATTACCA_PROGRAM, "render", music, "-o")},
        {"--loud", WORDS(ATTACCA_PROGRAM, "render", music, "-o", out, "--loud")},
        {"192000", WORDS(ATTACCA_PROGRAM, "render", music, "-o", out, "--rate", "7999")},
        {"--block", WORDS(ATTACCA_PROGRAM, "render", music, "-o", out, "--block=0")},
        {"--seconds", WORDS(ATTACCA_PROGRAM, "render", music, "-o", out, "--seconds", "-1")},
        {"whole", WORDS(ATTACCA_PROGRAM, "render", music, "-o", out, "--frames", "1.5")},
        {"not both",
         WORDS(ATTACCA_PROGRAM, "render", music, "-o", out, "--frames=1", "--seconds=1")},
        {"s24", WORDS(ATTACCA_PROGRAM, "render", music, "-o", out, "--format", "s2")},
        {"both name", WORDS(ATTACCA_PROGRAM, "render", music, "-o", out, "--events", out)},
        {"both name", WORDS(ATTACCA_PROGRAM, "render", music, "-o", "-", "--events", "-")},
        {".flac", WORDS(ATTACCA_PROGRAM, "render", music, "-o", temp_path("never.mp3"))},
        {"FLAC",
         WORDS(ATTACCA_PROGRAM, "render", music, "-o", temp_path("never.flac"), "--format=f32")},
    };
    for (size_t i = 0; i < ATC_COUNT(cases); i++) {
        const program_run run =
            assert_exit(program_wait(program_start(cases[i].arguments, NULL)), 2);
        assert_contains(run.err, cases[i].said);
        assert_string_equal(run.out, "");
    }
    assert_int_not_equal(access(out, F_OK), 0);
}

TEST(help_and_version_go_to_standard_output) {
    assert_contains(assert_exit(run_attacca("--version"), 0).out, atc_version());
    assert_contains(assert_exit(run_attacca("--help"), 0).out, "render");
    assert_contains(assert_exit(run_attacca("render", "--help"), 0).out, "--events FILE");
    assert_contains(assert_exit(run_attacca("help", "play"), 0).out, "--fallback");
}

TEST(bad_input_is_status_1_with_its_place_and_remedy) {
    const char *good = little_music();
    const char *bad =
        write_text("little/bad.mmusic", "{\"tempo\": 120, \"sections\": [{\"id\": \"a\", "
                                        "\"tempo\": 5000, \"stems\": {\"x\": \"stem.wav\"}}]}");
    const program_run run =
        assert_exit(run_attacca("render", bad, "-o", temp_path("never.wav")), 1);
    assert_contains(run.err, "bad.mmusic");
    assert_contains(run.err, "sections[0].tempo");
    assert_contains(run.err, "; ");
    assert_int_not_equal(access(temp_path("never.wav"), F_OK), 0);
    assert_contains(
        assert_exit(run_attacca("info", write_text("cut.mmusic", "{\n\"tempo\": ]")), 1).err,
        "cut.mmusic:2:");
    assert_contains(assert_exit(run_attacca("play", temp_path("absent.mmusic")), 1).err,
                    "absent.mmusic");
    assert_contains(assert_exit(run_attacca("render", good, "-o", "-", "--start", "hit"), 1).err,
                    "\"hit\"");
}

static program_run render_on(const char *cpu) {
    const program_options options = {.environment = WORDS("ATTACCA_CPU", cpu)};
    return program_wait(program_start(
        WORDS(ATTACCA_PROGRAM, "render", little_music(), "-o", "-", "--rate=44100"), &options));
}

TEST(the_environment_chooses_the_code_path) {
    const program_run scalar = assert_exit(render_on("scalar"), 0);
    const program_run best = assert_exit(render_on(""), 0);
    assert_int_equal(scalar.out_size, best.out_size);
    assert_true(memcmp(scalar.out, best.out, best.out_size) == 0);
    assert_contains(assert_exit(render_on("mmx"), 1).err, "ATTACCA_CPU");
    assert_exit(render_on("neon"), atc_cpu_supported(ATC_CPU_NEON) ? 0 : 1);
}

TEST(info_speaks_a_musicians_words_and_no_escape_codes) {
    const program_run run = assert_exit(run_attacca("info", little_music()), 0);
    assert_contains(run.out, "then two");
    assert_contains(run.out, "Field, Deep Cave; starts at Field");
    assert_contains(run.out, "a -> b when area is Deep Cave\n     on the next bar");
    assert_contains(run.out, "marker \"dr\"op??[2J?\xC3\xA9\" at 0.10 s");
}

TEST(info_prints_json) {
    static const char *const expected[][2] = {
        {"/sampleRate", "48000"},
        {"/start", "a"},
        {"/sections/0/lengthFrames", "19200"},
        {"/sections/0/tailFrames", "1000"},
        {"/sections/0/layers/0", "main"},
        {"/sections/1/markers/1/frame", "14400"},
        {"/sections/2/then/0", "a"},
        {"/sections/10/kind", "stinger"},
        {"/parameters/1/labels/1", "Deep Cave"},
        {"/transitions/0/from/0", "a"},
        {"/transitions/0/quantize", "bar"},
        {"/transitions/0/when/all/0/value", "Deep Cave"},
        {"/transitions/2/when/all/0/op", ">="},
    };
    json_object *root =
        json_tokener_parse(assert_exit(run_attacca("info", "--json", little_music()), 0).out);
    for (size_t i = 0; i < ATC_COUNT(expected); i++) {
        json_object *value = NULL;
        assert_int_equal(json_pointer_get(root, expected[i][0], &value), 0);
        assert_string_equal(json_object_get_string(value), expected[i][1]);
    }
    json_object_put(root);
}

TEST(info_and_the_report_name_the_sections_that_a_rule_does_not_leave) {
    const char *path = write_text("except.mmusic",
                                  "{\"tempo\": 120, \"sections\": [{\"id\": \"a\", \"bars\": 1}, "
                                  "{\"id\": \"b\", \"bars\": 1},"
                                  "{\"id\": \"c\", \"bars\": 1}], \"transitions\": [{\"except\": "
                                  "[\"c\", \"b\"], \"to\": \"c\"},"
                                  "{\"from\": [\"a\", \"c\"], \"except\": \"a\", \"to\": \"b\"}]}");
    const char *text = assert_exit(run_attacca("info", path), 0).out;
    assert_contains(text, "1. any section except b, c -> c");
    assert_contains(text, "2. c -> b");
    json_object *root = json_tokener_parse(assert_exit(run_attacca("info", "--json", path), 0).out);
    json_object *value = NULL;
    assert_int_equal(json_pointer_get(root, "/transitions/0/except/1", &value), 0);
    assert_string_equal(json_object_get_string(value), "c");
    json_object_put(root);
    (void)assert_exit(run_attacca("check", path, "--report", temp_path("except.html")), 0);
    char *page = read_bytes(temp_path("except.html"), NULL);
    assert_contains(page, "<i>any</i> <i>except</i> <bdi>b</bdi>, <bdi>c</bdi></td>");
    free(page);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(bad_usage_is_status_2),
        cmocka_unit_test(help_and_version_go_to_standard_output),
        cmocka_unit_test(bad_input_is_status_1_with_its_place_and_remedy),
        cmocka_unit_test(the_environment_chooses_the_code_path),
        cmocka_unit_test(info_speaks_a_musicians_words_and_no_escape_codes),
        cmocka_unit_test(info_prints_json),
        cmocka_unit_test(info_and_the_report_name_the_sections_that_a_rule_does_not_leave),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
