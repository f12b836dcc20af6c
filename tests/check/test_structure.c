#include "check/checked.h"
#include "check/phrases.h"
#include "plan/music.h"
#include "support/program.h"

#include <stdio.h>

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
    assert_contains(
        assert_problems(TWO RULES(THERE_AND_BACK ", {'except': 'a', 'to': 'b'}"), "impossible-rule")
            ->remedy,
        "\"except\"");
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
    // The way in may be a rule or a `then`.
    assert_problems(
        TWO RULES(RULE("b", IS("n", ">=", 1)) "," FROM("b", "@previous", IS("n", "<=", 1))),
        "bouncing-rules");
    assert_problems("'sections': [{'id': 'a', 'bars': 1, 'then': 'b'}," LOOP("b") "]," RULES(
                        RULE("@previous", IS("n", "==", 0))),
                    "bouncing-rules");
}

TEST(each_way_into_a_bouncing_way_back_is_reported) {
#define WAYS_IN FROM("a", "c", IS("n", "==", 1)) "," FROM("b", "c", IS("n", "==", 2))
    const atc_problem *problems =
        assert_problems(THREE RULES(WAYS_IN "," FROM("c", "@previous", "") ", {'to': 'b'}"),
                        "bouncing-rules bouncing-rules");
    assert_contains(problems[0].message, "from \"a\" to \"c\" by rule 1, to \"a\" by rule 3");
    assert_contains(problems[1].message, "from \"b\" to \"c\" by rule 2, to \"b\" by rule 3");
}

// From the top level down, each with a threshold alone: every level gives way to the one below.
static const atc_findings *check_ladder(int levels) {
    static char fields[1 << 13];
    size_t length = (size_t)snprintf(fields, sizeof fields, "'sections': [");
    for (int i = 0; i < levels; i++) {
        length += (size_t)snprintf(fields + length, sizeof fields - length, LOOP("s%d") ",", i);
    }
    length += (size_t)snprintf(fields + length, sizeof fields - length, "], 'transitions': [");
    for (int i = levels - 1; i >= 0; i--) {
        length += (size_t)snprintf(fields + length, sizeof fields - length,
                                   RULE("s%d", "{'parameter': 'x', 'op': '>=', 'value': %g}") ",",
                                   i, i / 32.0);
    }
    (void)snprintf(fields + length, sizeof fields - length, "]");
    atc_check_options options = atc_check_options_defaults();
    options.plan_only = true;
    return check_piece(fields, &options);
}

TEST(twenty_circles_are_listed_in_order_and_more_are_mentioned) {
    const atc_findings *findings = check_ladder(21);
    assert_int_equal(findings->count, 20);
    for (int i = 0; i < 20; i++) {
        assert_int_equal(findings->problems[i].rule, i);
    }
    findings = check_ladder(22);
    assert_int_equal(findings->count, 21);
    assert_contains(findings->problems[20].message, "in more ways than the 20");
}

TEST(a_hidden_rule_still_works_where_the_rule_that_hides_it_does_not) {
#define GOTOS "{'to': 'a'}, {'to': 'b'}"
#define HIDER(except) "{'except': [" except "], 'to': 'c', 'when': {}},"
    assert_problems(THREE RULES(HIDER("") RULE("c", "") "," GOTOS), "shadowed-rule");
    assert_problems(THREE RULES(HIDER("'b'") RULE("c", "") "," GOTOS), "");
    assert_problems(THREE RULES(GOTOS ", {'to': 'c', 'except': 'b'}, {'to': 'c'}"), "");
}

// Each level leads on to the next, and back when it falls; one threshold is a step too high.
TEST(a_circle_is_found_among_a_long_chain_of_rules) {
    enum {
        LEVELS = 300
    };
    static char fields[1 << 17];
    for (int wrong = 0; wrong < LEVELS; wrong += 137) {
        size_t length = (size_t)snprintf(fields, sizeof fields, "'sections': [");
        for (int i = 0; i < LEVELS; i++) {
            length += (size_t)snprintf(fields + length, sizeof fields - length, LOOP("s%d") ",", i);
        }
        length += (size_t)snprintf(fields + length, sizeof fields - length, "], 'transitions': [");
        for (int i = 1; i < LEVELS; i++) {
            length += (size_t)snprintf(fields + length, sizeof fields - length,
                                       "{'from': 's%d', 'to': 's%d', 'when': {'all': "
                                       "[{'parameter': 'x', 'op': '>=', 'value': %g}]}},"
                                       "{'from': 's%d', 'to': 's%d', 'when': {'all': "
                                       "[{'parameter': 'x', 'op': '<', 'value': %g}]}},",
                                       i - 1, i, i / 512.0, i, i - 1, (i + (i == wrong)) / 512.0);
        }
        (void)snprintf(fields + length, sizeof fields - length, "]");
        atc_check_options options = atc_check_options_defaults();
        options.plan_only = true;
        const atc_findings *findings = check_piece(fields, &options);
        assert_int_equal(findings->count, wrong > 0);
        if (wrong > 0) {
            assert_string_equal(findings->problems->id, "bouncing-rules");
            assert_int_equal(findings->problems->rule / 2, wrong - 1);
        }
    }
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
        cmocka_unit_test(each_way_into_a_bouncing_way_back_is_reported),
        cmocka_unit_test(twenty_circles_are_listed_in_order_and_more_are_mentioned),
        cmocka_unit_test(a_hidden_rule_still_works_where_the_rule_that_hides_it_does_not),
        cmocka_unit_test(a_circle_is_found_among_a_long_chain_of_rules),
        cmocka_unit_test(hard_rules_are_given_up_on),
        cmocka_unit_test(a_plan_can_be_checked_alone),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
