// Faults planted in audio, clean music that resembles them, and the command with its report.
#include "base/random.h"
#include "check/checked.h"
#include "check/scene.h"
#include "support/audio.h"
#include "support/program.h"

#include <json.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#define RATE CHECKED_RATE

// Two bars, which are two seconds.
#define PART(id, more, stems) "{'id': '" id "', 'bars': 2, " more "'stems': {" stems "}}"
#define LOOP(id, file) PART(id, "'loop': true, ", "'pad': '" file ".wav'")
#define ALONE(file) "'sections': [" LOOP("a", file) "]"
#define THEN(first, second) \
    "'sections': [" PART("a", "'then': 'b', ", "'pad': '" first ".wav'") "," LOOP("b", second) "]"
#define JOINED(how) "'transitions': [{'to': 'b', " how "}, {'to': 'a', 'fadeInBeats': 16}]"

typedef struct tone {
    const char *name;
    double hertz, level, seconds;
    double phase;       // in turns
    double delay, fade; // seconds of silence before it; of fading at its end
    double every, ring; // struck this often, dying away with this time constant
    enum {
        SINE,
        SAW,
        NOISE
    } shape;
} tone;

static void write_tone(tone sound) {
    const int64_t frames = llround(sound.seconds * RATE);
    float *samples = calloc((size_t)frames, 2 * sizeof *samples);
    assert_non_null(samples);
    uint64_t random = 7;
    for (int64_t i = llround(sound.delay * RATE); i < frames; i++) {
        const double now = (double)i / RATE - sound.delay;
        const double age = sound.every > 0 ? fmod(now, sound.every) : now;
        const double turns = sound.phase + age * sound.hertz;
        const double shapes[] = {sin(2 * M_PI * turns), 2 * fmod(turns, 1) - 1,
                                 2 * atc_random_unit(&random) - 1};
        const double left = (double)(frames - i) / RATE;
        samples[2 * i] = samples[2 * i + 1] =
            (float)(sound.level * shapes[sound.shape] *
                    (sound.ring > 0 ? exp(-age / sound.ring) : 1) *
                    (left < sound.fade ? left / sound.fade : 1));
    }
    char name[64];
    (void)snprintf(name, sizeof name, "%s.wav", sound.name);
    (void)write_wav(name, samples, frames, RATE);
    free(samples);
}

static int write_tones(void **state) {
    (void)state;
    static const tone tones[] = {
        {.name = "low", .hertz = 221, .level = 0.3, .seconds = 2},
        {.name = "high", .hertz = 700, .level = 0.3, .seconds = 2},
        {.name = "cosine", .hertz = 300, .level = 0.3, .seconds = 2, .phase = 0.25},
        {.name = "swell", .hertz = 300, .level = 0.3, .seconds = 2, .phase = 0.25, .fade = 0.5},
        {.name = "uneven", .hertz = 220.125, .level = 0.3, .seconds = 2},
        {.name = "faintly-uneven", .hertz = 220.01, .level = 0.3, .seconds = 2},
        {.name = "quiet", .hertz = 221, .level = 0.04, .seconds = 2},
        {.name = "loud", .hertz = 221, .level = 0.6, .seconds = 2},
        {.name = "between", .hertz = RATE / 4.0, .level = 1.2, .seconds = 2, .phase = 0.125},
        {.name = "loud-tail", .hertz = 221, .level = 0.6, .seconds = 3, .fade = 0.5},
        {.name = "tail", .hertz = 220.125, .level = 0.3, .seconds = 3, .fade = 1},
        {.name = "cut-tail", .hertz = 220.1, .level = 0.3, .seconds = 2.5},
        {.name = "short", .hertz = 221, .level = 0.3, .seconds = 1.9, .fade = 0.005},
        {.name = "dying", .hertz = 221, .level = 0.3, .seconds = 1.5, .fade = 1},
        {.name = "clipped", .hertz = 220.125, .level = 0.3, .seconds = 2 - 30.0 / RATE},
        {.name = "late", .hertz = 200, .level = 0.3, .seconds = 2, .delay = 0.025},
        {.name = "saw", .hertz = 55, .level = 0.3, .seconds = 2, .shape = SAW},
        {.name = "hiss", .level = 0.2, .seconds = 2, .shape = NOISE},
        {.name = "snare", .level = 0.6, .seconds = 2, .every = 0.5, .ring = 0.03, .shape = NOISE},
        {.name = "kick",
         .hertz = 60,
         .level = 0.5,
         .seconds = 2,
         .phase = 0.25,
         .every = 0.5,
         .ring = 0.07},
        {.name = "muted", .seconds = 2},
        {.name = "gong", .hertz = 400, .level = 0.6, .seconds = 2, .ring = 0.15},
    };
    for (size_t i = 0; i < ATC_COUNT(tones); i++) {
        write_tone(tones[i]);
    }
    return 0;
}

TEST(notes_drums_and_rests_are_no_faults) {
    assert_problems(ALONE("low"), "");
    assert_problems(ALONE("cosine"), "");
    assert_problems(ALONE("tail"), "");
    assert_problems(ALONE("saw"), "");
    assert_problems(ALONE("hiss"), "");
    assert_problems(ALONE("snare"), "");
    assert_problems(ALONE("kick"), "");
    assert_problems(ALONE("gong"), "");
    assert_problems(THEN("low", "high"), "");
    assert_problems(THEN("low", "snare"), "");
    assert_problems(THEN("low", "kick"), "");
    assert_problems(THEN("snare", "low"), "");
    assert_problems(
        "'sections': [" PART("a", "'loop': true, ", "'pad': 'cosine.wav', 'drums': 'kick.wav'") "]",
        "");
    assert_problems(
        "'sections': [" LOOP("a", "low") "," LOOP("b", "high") "]," JOINED("'quantize': 'beat'"),
        "");
}

TEST(clicks) {
    const atc_problem *problem = assert_problems(ALONE("uneven"), "click");
    assert_near(problem->value, 20 * log10(0.3), 0.5);
    assert_contains(problem->message, "where \"a\" loops");
    assert_problems(ALONE("faintly-uneven"), "click");
    assert_problems(ALONE("clipped"), "click");
    assert_int_equal(assert_problems(THEN("uneven", "high"), "click")->to, 1);
    assert_problems(THEN("low", "cosine"), "click");
    assert_contains(assert_problems(THEN("cut-tail", "high"), "click")->message,
                    "\"cut-tail.wav\" breaks off");
    assert_contains(
        assert_problems("'sections': [" PART("a", "", "'pad': 'uneven.wav'") "]", "click")->message,
        "at its end");
    assert_contains(
        assert_problems(
            "'sections': [" PART(
                "a", "'then': 'b', ",
                "'pad': 'low.wav'") ", {'id': 'b', 'bars': 1, 'pickupBeats': 1, 'stems': {'pad': "
                                    "'swell.wav'}}]",
            "click")
            ->message,
        "\"swell.wav\" starts abruptly");
}

TEST(clicks_in_one_boundary_take_mix_or_segment) {
    // 221 Hz is at a crest on the second and fourth beats alone.
#define PAIR "'sections': [" LOOP("a", "low") "," LOOP("b", "high") "],"
    assert_problems(PAIR JOINED("'quantize': 'bar', 'fadeOutBeats': 0"), "");
    const atc_problem *problem =
        assert_problems(PAIR JOINED("'quantize': 'beat', 'fadeOutBeats': 0"), "click");
    assert_int_equal(problem->rule, 0);
    assert_contains(problem->message, "the worst of 4 places");
    assert_problems(
        "'sections': [" PART("a", "'loop': true, ",
                             "'pad': {'takes': ['low.wav', 'high.wav', 'uneven.wav']}") "]",
        "click");
#define CROSSFADED(first, second)                                                                \
    "'sections': [" PART(                                                                        \
        "a", "'loop': true, ",                                                                   \
        "'p': '" first ".wav', 'q': '" second                                                    \
        ".wav'") "], 'curves': [{'layer': 'p', 'parameter': 'x', 'points': [[0, -80], [1, 0]]}," \
                 "{'layer': 'q', 'parameter': 'x', 'points': [[0, 0], [1, -80]]}]"
    assert_problems(CROSSFADED("uneven", "low"), "click");
    assert_problems(CROSSFADED("low", "uneven"), "click");
    assert_problems(CROSSFADED("loud", "loud"), "");
    problem = assert_problems(
        "'sections': [" LOOP("a", "low") "," LOOP("b", "high") "," PART(
            "s", "'kind': 'transition', ", "'pad': 'uneven.wav'") "]," JOINED("'segment': 's'"),
        "click");
    assert_contains(problem->message, "\"s\" runs into \"b\"");
}

TEST(gaps) {
    assert_near(assert_problems(ALONE("short"), "gap")->value, 0.1, 0.002);
    assert_near(assert_problems(ALONE("late"), "gap")->value, 0.025, 0.002);
    assert_problems(THEN("short", "low"), "gap");
    assert_problems(ALONE("dying"), "gap");
    assert_int_equal(assert_problems(THEN("low", "muted"), "gap")->section, 1);
    assert_problems("'sections': [" PART("a", "'then': 'b', ", "") "," LOOP("b", "low") "]", "");
}

TEST(true_peaks) {
    // Its samples are at 0.85.
    assert_near(assert_problems(ALONE("between"), "true-peak")->value, 20 * log10(1.2), 0.3);
    assert_near(atc_findings_safe_volume(check_piece(ALONE("between"), NULL)), -2, 0);
    assert_problems(
        "'sections': [" PART("a", "'loop': true, ", "'p': 'loud.wav', 'q': 'loud.wav'") "]",
        "true-peak");
    assert_contains(assert_problems(ALONE("loud-tail"), "true-peak")->message, "loops");
#define HIT(more)                                                                 \
    "'sections': [" LOOP("a", "loud") "," PART("hit", "'kind': 'stinger', " more, \
                                               "'s': 'gong.wav'") "]"
    assert_contains(assert_problems(HIT(""), "true-peak")->message, "under the stinger \"hit\"");
    assert_problems(HIT("'duckDb': -12, 'duckAttackSeconds': 0, "), "");
}

TEST(loudness_jumps) {
    assert_near(assert_problems(THEN("quiet", "low"), "loudness-jump")->value, 17.5, 0.5);
    assert_near(assert_problems(THEN("low", "quiet"), "loudness-jump")->value, -17.5, 0.5);
    assert_problems(THEN("low", "loud"), "");
    assert_problems("'sections': [" LOOP("a", "low") "," LOOP(
                        "b", "quiet") "],"
                                      "'transitions': [{'to': 'b'}, {'to': 'a'}]",
                    "loudness-jump loudness-jump");
}

TEST(a_scene_has_the_bits_of_playing_up_to_it) {
    const atc_findings *findings = check_piece(
        "'sections': [" LOOP("a", "tail") "," PART(
            "b", "'loop': true, 'pickupBeats': 1, ",
            "'pad': 'hiss.wav'") "," PART("hit", "'kind': 'stinger', 'pickupBeats': 2, ",
                                          "'s': 'gong.wav'") "]," JOINED("'fadeOutBeats': 3, "
                                                                         "'stinger': 'hit'"),
        NULL);
    static float whole[2 * 7 * RATE];
    static float part[2 * 4 * RATE];
    atc_player_options options = atc_player_options_defaults();
    options.streaming = ATC_STREAMING_OFFLINE;
    atc_player *player = NULL;
    assert_ok(atc_player_create(findings->music, &options, &player));
    assert_ok(atc_player_play(player, NULL));
    const size_t request = 4 * RATE + 100;
    atc_player_render(player, whole, request);
    assert_ok(atc_player_goto(player, "b", NULL));
    atc_player_render(player, whole + 2 * request, ATC_COUNT(whole) / 2 - request);
    atc_player_destroy(player);

    atc_scene scene = atc_scene_of(ATC_SCENE_RULE, 0, RATE);
    scene.to = 1;
    scene.rule = 0;
    scene.values = (const float[]){0, 0, 0};
    atc_stage stage;
    assert_ok(atc_play_scene(&stage, findings->music, &scene, part, 2 * RATE, 2 * RATE));
    assert_true(stage.on_time);
    assert_memory_equal(part + RATE, whole + 7 * RATE, sizeof part - RATE * sizeof(float));
}

static bool stop_at(void *context, const char *section, double fraction) {
    double *shares = context; // the last, and where to stop
    assert_true(section[0] != '\0' && fraction >= shares[0] && shares[0] < shares[1]);
    shares[0] = fraction;
    return fraction < shares[1];
}

TEST(progress_rises_and_can_cancel) {
    atc_check_options options = atc_check_options_defaults();
    options.progress = stop_at;
    options.context = (double[]){0, 0.5};
    assert_true(check_piece(PAIR JOINED("'quantize': 'beat'"), &options)->cancelled);
    double shares[] = {0, 2};
    options.context = shares;
    assert_false(check_piece(PAIR JOINED("'quantize': 'beat'"), &options)->cancelled);
    assert_near(shares[0], 1, 0.05);
}

TEST(running_out_of_memory_is_reported_and_leaks_nothing) {
    const char *path = write_piece(ALONE("uneven"));
    const atc_check_options options = atc_check_options_defaults();
    atc_status status = ATC_OUT_OF_MEMORY;
    for (int64_t failing = 1; status != ATC_OK; failing++) {
        test_host host;
        test_host_init(&host);
        host.fail_allocation = failing;
        atc_findings findings;
        assert_ok(atc_findings_init(&findings, &host.host));
        status = atc_check_file(path, ATC_CPU_BEST, &options, &findings);
        assert_true(status == ATC_OUT_OF_MEMORY || (status == ATC_OK && findings.count > 0));
        status = host.allocations < failing ? status : ATC_OUT_OF_MEMORY;
        atc_findings_free(&findings);
        assert_int_equal(host.live_allocations, 0);
    }
}

// The stems are mastered to full scale, and their sum passes it. Nothing else is wrong with them.
TEST(real_music_has_no_clicks_gaps_or_jumps) {
    const program_run run = assert_exit(
        run_attacca("check", data_path("oaml-theme/theme.mmusic"), "--max-peak=5", "--strict"), 0);
    assert_contains(run.out, "No problems; played 42 seams.");
}

static const char *field_of(json_object *object, const char *pointer) {
    json_object *value = NULL;
    assert_int_equal(json_pointer_get(object, pointer, &value), 0);
    return json_object_get_string(value);
}

TEST(the_command_fails_on_errors_alone) {
    const char *path = write_piece(ALONE("uneven"));
    assert_contains(assert_exit(run_attacca("check", path), 0).out, "0 errors, 1 warning");
    assert_exit(run_attacca("check", path, "--strict"), 1);
    assert_exit(run_attacca("check", path, "--strict", "--no-audio"), 0);
    assert_exit(run_attacca("check"), 2);
    const char *const paths[] = {write_piece(ALONE("absent")), temp_path("absent.mmusic")};
    for (size_t i = 0; i < ATC_COUNT(paths); i++) {
        json_object *root =
            json_tokener_parse(assert_exit(run_attacca("check", paths[i], "--json"), 1).out);
        assert_string_equal(field_of(root, "/problems/0/severity"), "error");
        assert_string_equal(field_of(root, "/problems/0/id"),
                            i == 0 ? "missing-stem" : "file-not-found");
        assert_true(field_of(root, "/problems/0/message")[0] != '\0');
        json_object_put(root);
    }
}

TEST(a_limit_below_zero_is_bad_usage) {
    assert_contains(assert_exit(run_attacca("check", "any.mmusic", "--max-wait", "-1"), 2).err,
                    "--max-wait must be at least 0, not -1");
}

TEST(people_count_rules_from_one_and_json_from_zero) {
    const char *path = write_text(
        "rules.mmusic",
        "{\"tempo\": 120, \"sections\": [{\"id\": \"a\", \"bars\": 1, \"loop\": true}, "
        "{\"id\": \"b\", \"bars\": 1}], \"transitions\": [{\"to\": \"b\"}, {\"to\": \"b\"}]}");
    const program_run run = run_attacca("check", path, "--report", temp_path("rules.html"));
    assert_contains(run.out, "warning: rule 2: the rule to");
    assert_contains(run.out, "2.00 s  rule 1 from");
    char *page = read_bytes(temp_path("rules.html"), NULL);
    assert_contains(page, "<code>rule 2</code>");
    assert_contains(page, "<td class=\"tight\">2</td>");
    assert_contains(page, "y=\"16\">1</text>");
    free(page);
    assert_contains(run_attacca("check", path, "--json").out, "\"place\": \"transitions[1]\"");
}

TEST(names_in_the_report_stay_text) {
#define NAME "</title></text><script>&amp;\\u0022\\u0027%n\\u001b"
    const char *path =
        write_piece("'parameters': [{'name': '" NAME "', 'labels': ['" NAME "', 'other']}],"
                    "'curves': [{'layer': 'pad', 'parameter': '" NAME "', 'points': [[0, 0]]}],"
                    "'sections': [" LOOP(NAME, "uneven") "," LOOP(
                        "b", NAME) "], 'transitions': [{'from': '" NAME
                                   "', 'to': 'b', 'when': {'all': [{'parameter': '" NAME
                                   "', 'value': '" NAME "'}]}}]");
    const char *named = temp_path("<script>.mmusic");
    assert_int_equal(rename(path, named), 0);
    const char *report = temp_path("report.html");
    assert_null(strchr(assert_exit(run_attacca("check", named, "--report", report), 1).out, 0x1B));
    char *page = read_bytes(report, NULL);
    assert_contains(page,
                    "&#60;/title&#62;&#60;/text&#62;&#60;script&#62;&#38;amp;&#34;&#39;%n&#xFFFD;");
    assert_contains(page, "src=\"data:audio/flac;base64,ZkxhQ"); // fLaC
    assert_contains(page, "</html>");
    assert_null(strstr(page, "<script"));
    assert_null(strstr(page, "://"));
    free(page);
}

TEST(a_report_never_spoils_a_file) {
    const char *path = write_piece(ALONE("uneven"));
    assert_contains(assert_exit(run_attacca("check", path, "--report", path), 1).err, "an input");
    assert_contains(
        assert_exit(run_attacca("check", path, "--report", temp_path("uneven.wav")), 1).err,
        "an input");
    const char *report = write_text("earlier.html", "earlier");
    const program_options small = {.file_size_limit = 4096};
    assert_exit(program_wait(program_start(
                    WORDS(ATTACCA_PROGRAM, "check", path, "--report", report), &small)),
                1);
    char *kept = read_bytes(report, NULL);
    assert_string_equal(kept, "earlier");
    free(kept);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(notes_drums_and_rests_are_no_faults),
        cmocka_unit_test(clicks),
        cmocka_unit_test(clicks_in_one_boundary_take_mix_or_segment),
        cmocka_unit_test(gaps),
        cmocka_unit_test(true_peaks),
        cmocka_unit_test(loudness_jumps),
        cmocka_unit_test(a_scene_has_the_bits_of_playing_up_to_it),
        cmocka_unit_test(progress_rises_and_can_cancel),
        cmocka_unit_test(running_out_of_memory_is_reported_and_leaks_nothing),
        cmocka_unit_test(real_music_has_no_clicks_gaps_or_jumps),
        cmocka_unit_test(the_command_fails_on_errors_alone),
        cmocka_unit_test(a_limit_below_zero_is_bad_usage),
        cmocka_unit_test(people_count_rules_from_one_and_json_from_zero),
        cmocka_unit_test(names_in_the_report_stay_text),
        cmocka_unit_test(a_report_never_spoils_a_file),
    };
    return cmocka_run_group_tests(tests, write_tones, NULL);
}
