#include "attacca/player.h"
#include "base/random.h"
#include "check/checked.h"
#include "plan/music.h"
#include "support/program.h"

#include <stdio.h>

#define LOOP(id) "{'id': '" id "', 'bars': 2, 'loop': true}"
#define TWO "'sections': [" LOOP("a") "," LOOP("b") "],"
#define THREE "'sections': [" LOOP("a") "," LOOP("b") "," LOOP("c") "],"
#define IS(name, op, value) "{'parameter': '" name "', 'op': '" op "', 'value': " #value "}"
#define RULE(to, all) "{'to': '" to "', 'when': {'all': [" all "]}}"
#define FROM(from, to, all) "{'from': '" from "', 'to': '" to "', 'when': {'all': [" all "]}}"
#define RULES(list) "'transitions': [" list "]"
#define THERE_AND_BACK RULE("b", IS("x", ">", 0.5)) "," RULE("a", IS("x", "<=", 0.5))

TEST(sound_structures_have_no_problems) {
    assert_problems(TWO RULES(THERE_AND_BACK), "");
    assert_problems("'sections': [{'id': 'intro', 'bars': 1, 'then': 'a'}," LOOP("a") "]", "");
    assert_problems(TWO RULES("{'to': 'a'}, {'to': 'b'}"), "");
    assert_problems(
        "'sections': [" LOOP("a") "," LOOP(
            "b") ", {'id': 'end', 'bars': 1},"
                 "{'id': 'hit', 'kind': 'stinger', 'bars': 1}]," RULES(
                     RULE("end", IS("n", "==", 3)) "," FROM("a", "b", IS("x", ">", 0.5)) "," FROM(
                         "b", "@previous", IS("x", "<", 0.5))),
        "");
    assert_problems(TWO RULES("{'to': 'a', 'when': {}, 'quantize': 'sectionEnd'},"
                              "{'to': 'b', 'when': {}, 'quantize': 'sectionEnd'}"),
                    "");
}

TEST(what_the_loader_leaves_out_is_an_error) {
    const atc_problem *problems = assert_problems(
        "'sections': [{'id': 'a', 'bars': 1, 'lopp': true, 'stems': {'pad': 'absent.wav'}}]," RULES(
            RULE("comabt", "")),
        "unknown-field missing-stem unknown-section");
    assert_int_equal(problems[0].severity, ATC_SEVERITY_WARNING);
    assert_int_equal(problems[1].severity, ATC_SEVERITY_ERROR);
    assert_int_equal(problems[2].severity, ATC_SEVERITY_ERROR);
    assert_string_equal(problems[2].place, "transitions[0].to");
    assert_int_equal(assert_problems("'sections': [", "syntax")->severity, ATC_SEVERITY_ERROR);
}

TEST(unreachable_sections) {
    assert_int_equal(assert_problems(THREE RULES(THERE_AND_BACK), "unreachable-section")->section,
                     2);
    assert_problems("'sections': [{'id': 'a', 'bars': 1, 'loop': true, 'then': 'b'}," LOOP("b") "]",
                    "unreachable-section");
    assert_problems("'sections': [" LOOP("a") ", {'id': 's', 'kind': 'transition', 'bars': 1}]",
                    "unreachable-section");
    // The rule to c works from c's own island alone.
    assert_problems(
        THREE RULES(FROM("b", "c", IS("n", "==", 1)) "," FROM("c", "b", IS("n", "==", 2))),
        "unreachable-section unreachable-section");
}

TEST(dead_ends) {
    assert_int_equal(assert_problems(TWO RULES(RULE("b", IS("x", ">", 0.5))), "dead-end")->section,
                     1);
    assert_problems("'sections': [" LOOP("a") ", {'id': 'b', 'bars': 1, 'then': 'c'},"
                                              "{'id': 'c', 'bars': 1, 'then': 'b'}]," RULES(
                                                  FROM("a", "b", IS("x", ">", 0.5))),
                    "dead-end");
    const atc_problem *problem = assert_problems(
        "'sections': [{'id': 'a', 'bars': 1}," LOOP("b") "]," RULES(THERE_AND_BACK), "dead-end");
    assert_contains(problem->message, "ends after \"a\" while x is between 0 and 0.5");
}

TEST(rules_that_cannot_work) {
#define EXTRA(all) TWO RULES(THERE_AND_BACK "," RULE("b", all))
    assert_problems(EXTRA(IS("x", ">", 1)), "impossible-rule");
    assert_problems(EXTRA(IS("n", ">", 1) "," IS("n", "<", 2)), "impossible-rule");
    assert_problems(EXTRA(IS("n", "==", 1.5)), "impossible-rule");
    assert_problems(EXTRA(IS("area", "!=", 0) "," IS("area", "!=", 1)), "impossible-rule");
    assert_problems(TWO RULES(THERE_AND_BACK "," FROM("a", "a", "")), "impossible-rule");
    assert_contains(assert_problems(EXTRA(IS("x", ">", 0.7)), "shadowed-rule")->message,
                    "such as rule 1 wins");
    // One value is enough to keep a rule alive, and here to make it bounce.
    assert_contains(assert_problems(EXTRA(IS("x", ">=", 0.5)), "bouncing-rules")->message,
                    "while x is 0.5:");
    assert_problems(TWO RULES("{'to': 'a'}, {'to': 'b'}, {'to': 'b', 'quantize': 'beat'}"),
                    "shadowed-rule");
    assert_problems("'sections': [{'id': 'in', 'bars': 1, 'then': 'a'}," LOOP("a") "]," RULES(
                        "{'from': 'in', 'to': 'a', 'when': {}, 'minDwellBeats': 5}"),
                    "rule-never-lands");
}

TEST(going_back_to_the_previous_section_can_bounce) {
    assert_problems(TWO RULES(RULE("b", IS("n", "==", 1)) "," RULE("@previous", IS("n", "==", 0))),
                    "bouncing-rules");
}

TEST(hard_rules_are_given_up_on) {
    // Nine pigeons in eight holes: each rule is true when two share one.
    static char fields[1 << 16];
    size_t length = (size_t)snprintf(fields, sizeof fields, TWO "'parameters': [");
    for (int i = 0; i < 9; i++) {
        length += (size_t)snprintf(fields + length, sizeof fields - length,
                                   "{'name': 'p%d', 'kind': 'discrete', 'max': 7},", i);
    }
    length += (size_t)snprintf(fields + length, sizeof fields - length, "], 'transitions': [");
    for (int i = 0; i < 9 * 9 * 8; i++) {
        if (i / 72 < i / 8 % 9) {
            length += (size_t)snprintf(fields + length, sizeof fields - length,
                                       "{'to': 'b', 'when': {'all': [{'parameter': 'p%d', 'value': "
                                       "%d}, {'parameter': 'p%d', 'value': %d}]}},",
                                       i / 72, i % 8, i / 8 % 9, i % 8);
        }
    }
    (void)snprintf(fields + length, sizeof fields - length, RULE("b", "") "]");
    atc_check_options options = atc_check_options_defaults();
    options.plan_only = true;
    const atc_findings *findings = check_piece(fields, &options);
    assert_string_equal(findings->problems[findings->count - 1].id, "intricate-rules");
}

// ---- Against the player

enum {
    SECTIONS = 3,
    RULE_COUNT = 5,
    SETTINGS = 9 * 4 * 2, // x in eighths, which lie on and between its thresholds; n; area
};

static int below(uint64_t *random, int count) {
    return (int)(atc_random_unit(random) * count);
}

static size_t add_comparisons(char *text, size_t capacity, uint64_t *random) {
    static const char *const names[] = {"x", "n", "area"};
    static const char *const operators[] = {"==", "!=", "<", "<=", ">", ">="};
    size_t length = 0;
    for (int i = below(random, 3); i > 0; i--) {
        const int name = below(random, 3);
        const double values[] = {below(random, 5) / 4.0, below(random, 7) / 2.0, below(random, 2)};
        length += (size_t)snprintf(text + length, capacity - length,
                                   "{'parameter': '%s', 'op': '%s', 'value': %g},", names[name],
                                   operators[below(random, 6)], values[name]);
    }
    return length;
}

static void write_random_rules(char *text, size_t capacity, uint64_t random) {
    size_t length = (size_t)snprintf(text, capacity, THREE "'transitions': [");
    for (int i = 0; i < RULE_COUNT; i++) {
        length += (size_t)snprintf(text + length, capacity - length,
                                   "{'from': '%c', 'to': '%c', 'when': {'all': [",
                                   "abc**"[below(&random, 5)], 'a' + below(&random, SECTIONS));
        length += add_comparisons(text + length, capacity - length, &random);
        length += (size_t)snprintf(text + length, capacity - length, "], 'any': [");
        length += add_comparisons(text + length, capacity - length, &random);
        length += (size_t)snprintf(text + length, capacity - length, "]}},");
    }
    (void)snprintf(text + length, capacity - length, "]");
}

static atc_player *offline_player(atc_music *music) {
    atc_player_options options = atc_player_options_defaults();
    options.streaming = ATC_STREAMING_OFFLINE;
    atc_player *player = NULL;
    assert_ok(atc_player_create(music, &options, &player));
    return player;
}

// Marks the rules that the player picks, and returns whether they lead round in a circle.
static bool try_setting(atc_player *player, int setting, bool *used) {
    static const char *const ids[] = {"a", "b", "c"};
    int32_t next[SECTIONS];
    const int values[] = {setting % 9, setting / 9 % 4, setting / 36};
    assert_ok(atc_player_set_now(player, "x", (float)values[0] / 8));
    assert_ok(atc_player_set_now(player, "n", (float)values[1]));
    assert_ok(atc_player_set_now(player, "area", (float)values[2]));
    for (int i = 0; i < SECTIONS; i++) {
        float frame[2];
        atc_pending pending;
        assert_ok(atc_player_play(player, ids[i]));
        atc_player_render(player, frame, 1);
        next[i] = atc_player_get_pending(player, &pending) ? pending.section : -1;
        if (next[i] >= 0) {
            used[pending.rule] = true;
        }
    }
    bool bounces = false;
    for (int32_t i = 0; i < SECTIONS; i++) {
        int32_t at = i;
        for (int step = 0; step < SECTIONS && at >= 0; step++) {
            at = next[at];
        }
        bounces = bounces || at >= 0;
    }
    return bounces;
}

TEST(the_verdicts_are_those_of_trying_every_value) {
    atc_check_options options = atc_check_options_defaults();
    options.plan_only = true;
    int bouncing = 0;
    for (uint64_t seed = 1; seed <= 300; seed++) {
        char fields[4096];
        write_random_rules(fields, sizeof fields, seed);
        const atc_findings *findings = check_piece(fields, &options);
        atc_player *player = offline_player(findings->music);
        bool used[RULE_COUNT] = {0};
        bool bounces = false;
        for (int setting = 0; setting < SETTINGS; setting++) {
            bounces = try_setting(player, setting, used) || bounces;
        }
        atc_player_destroy(player);

        bool idle[RULE_COUNT] = {0};
        bool said_to_bounce = false;
        for (size_t i = 0; i < findings->count; i++) {
            const atc_problem *problem = &findings->problems[i];
            said_to_bounce = said_to_bounce || strcmp(problem->id, "bouncing-rules") == 0;
            if (strcmp(problem->id, "shadowed-rule") == 0 ||
                strcmp(problem->id, "impossible-rule") == 0) {
                idle[problem->rule] = true;
            }
        }
        for (int i = 0; i < RULE_COUNT; i++) {
            assert_int_not_equal(used[i], idle[i]);
        }
        assert_int_equal(said_to_bounce, bounces);
        bouncing += bounces ? 1 : 0;
    }
    assert_in_range(bouncing, 30, 270);
}

// How long the player takes to reach b when x turns true on a frame.
static int64_t wait_from(atc_music *music, int64_t frame) {
    static float out[2 * 16 * CHECKED_RATE];
    atc_player *player = offline_player(music);
    assert_ok(atc_player_play(player, NULL));
    atc_player_render(player, out, (size_t)frame);
    assert_ok(atc_player_set_now(player, "x", 1));
    atc_player_render(player, out, (size_t)16 * CHECKED_RATE);
    atc_event event = {0};
    while (atc_player_poll(player, &event) &&
           !(event.type == ATC_EVENT_SECTION && strcmp(event.name, "b") == 0)) {
    }
    atc_player_destroy(player);
    assert_string_equal(event.name, "b");
    return event.frame - frame;
}

TEST(the_longest_wait_is_the_players) {
    static const char *const cases[][3] = {
        {"'loop': true", "", "'quantize': 'bar'"},
        {"'loop': true", "'pickupBeats': 2,", "'quantize': 'bars', 'every': 2"},
        {"'loop': true", "", "'quantize': 'beat', 'minDwellBeats': 13"},
        {"'loop': true, 'markers': [{'beat': 3, 'exit': true}]", "'pickupBeats': 1,",
         "'quantize': 'exitMarker'"},
        {"'then': 'c'", "'pickupBeats': 3,", "'quantize': 'sectionEnd'"},
        {"'loop': true, 'meterMap': [{'bar': 2, 'timeSignature': [7, 4]}]", "",
         "'quantize': 'bar'"},
    };
    for (size_t i = 0; i < ATC_COUNT(cases); i++) {
        char fields[1024];
        (void)snprintf(fields, sizeof fields,
                       "'sections': [{'id': 'a', 'bars': 3, %s}, {'id': 'b', %s 'bars': 1},"
                       "{'id': 'c', 'bars': 3, 'then': 'a'}], 'transitions': [{'from': %s, 'to': "
                       "'b', %s, 'when': {'all': [" IS("x", ">", 0.5) "]}}]",
                       cases[i][0], cases[i][1], i == 4 ? "'*'" : "'a'", cases[i][2]);
        const atc_findings *findings = check_piece(fields, NULL);
        int64_t longest = wait_from(findings->music, 0);
        for (int64_t beat = 0; beat < 24; beat++) {
            longest = atc_max64(longest, wait_from(findings->music, beat * CHECKED_RATE / 4 + 1));
        }
        assert_near(findings->waits[0].seconds * CHECKED_RATE, longest, 0.01);
    }
    const atc_problem *problem = assert_problems(
        "'sections': [{'id': 'a', 'bars': 31, 'loop': true}, {'id': 'b', 'bars': 1}]," RULES(
            "{'to': 'b', 'when': {}, 'quantize': 'sectionEnd'}"),
        "long-wait");
    assert_near(problem->value, 31, 1e-9);
}

TEST(a_plan_can_be_checked_alone) {
    atc_music *music = NULL;
    assert_ok(atc_music_open(write_piece(THREE RULES(THERE_AND_BACK)), NULL, &music));
    atc_findings findings;
    const atc_check_options options = atc_check_options_defaults();
    assert_ok(atc_findings_init(&findings, NULL));
    assert_ok(atc_check_plan(&music->plan, &options, &findings));
    atc_music_close(music);
    assert_int_equal(findings.count, 1);
    assert_string_equal(findings.problems[0].place, "sections[2]");
    assert_null(findings.levels);
    atc_findings_free(&findings);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(sound_structures_have_no_problems),
        cmocka_unit_test(what_the_loader_leaves_out_is_an_error),
        cmocka_unit_test(unreachable_sections),
        cmocka_unit_test(dead_ends),
        cmocka_unit_test(rules_that_cannot_work),
        cmocka_unit_test(going_back_to_the_previous_section_can_bounce),
        cmocka_unit_test(hard_rules_are_given_up_on),
        cmocka_unit_test(the_verdicts_are_those_of_trying_every_value),
        cmocka_unit_test(the_longest_wait_is_the_players),
        cmocka_unit_test(a_plan_can_be_checked_alone),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
