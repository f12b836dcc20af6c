// What a check says of rules, against what the player does with them.
#include "attacca/player.h"
#include "check/checked.h"
#include "check/phrases.h"
#include "plan/music.h"
#include "support/dice.h"

#include <stdio.h>

enum {
    SECTIONS = 3,
    FEW_RULES = 5,
    MANY_RULES = 40,
    SETTINGS = 9 * 4 * 2, // x in eighths, which lie on and between its thresholds; n; area
};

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

// Each of many rules also asks for one value of x, or else the first few would shadow the rest.
static void write_random_rules(char *text, size_t capacity, int count, uint64_t random) {
    static const char *const exceptions[] = {"", "", "'b'", "'a', 'c'"};
    size_t length = (size_t)snprintf(text, capacity, THREE "'transitions': [");
    for (int i = 0; i < count; i++) {
        const char from = "abc**"[below(&random, 5)];
        const char *except = from == '*' ? exceptions[below(&random, 4)] : "";
        length += (size_t)snprintf(text + length, capacity - length,
                                   "{'from': '%c', 'except': [%s], 'to': '%c', 'when': {'all': [",
                                   from, except, 'a' + below(&random, SECTIONS));
        if (count == MANY_RULES) {
            length += (size_t)snprintf(text + length, capacity - length,
                                       "{'parameter': 'x', 'value': %g},", below(&random, 9) / 8.0);
        }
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
        static char fields[1 << 14];
        const int count = seed % 4 == 0 ? MANY_RULES : FEW_RULES;
        write_random_rules(fields, sizeof fields, count, seed);
        const atc_findings *findings = check_piece(fields, &options);
        atc_player *player = offline_player(findings->music);
        bool used[MANY_RULES] = {0};
        bool bounces = false;
        for (int setting = 0; setting < SETTINGS; setting++) {
            bounces = try_setting(player, setting, used) || bounces;
        }
        atc_player_destroy(player);

        bool idle[MANY_RULES] = {0};
        bool said_to_bounce = false;
        for (size_t i = 0; i < findings->count; i++) {
            const atc_problem *problem = &findings->problems[i];
            said_to_bounce = said_to_bounce || strcmp(problem->id, "bouncing-rules") == 0;
            if (strcmp(problem->id, "shadowed-rule") == 0 ||
                strcmp(problem->id, "impossible-rule") == 0) {
                idle[problem->rule] = true;
            }
        }
        for (int i = 0; i < count; i++) {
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

// Sections of several lengths and flows, and rules of a few timings that leave any of them.
static void write_open_rules(char *text, size_t capacity, uint64_t random, bool spelled_out) {
    static const char *const flows[] = {"'loop': true", "'then': 'a'", "'then': 'c'"};
    static const char *const timings[] = {"'quantize': 'bar'", "'quantize': 'sectionEnd'",
                                          "'minDwellBeats': 6", "'quantize': 'beat'"};
    static const char *const sources[][2] = {{"'from': '*'", "'from': ['a', 'b', 'c']"},
                                             {"'except': 'a'", "'from': ['b', 'c']"},
                                             {"'except': 'c'", "'from': ['a', 'b']"}};
    size_t length = (size_t)snprintf(text, capacity, "'sections': [");
    for (int i = 0; i < SECTIONS; i++) {
        const int bars = 1 + below(&random, 2);
        const int pickup = below(&random, 3) * 5 / 2;
        length += (size_t)snprintf(text + length, capacity - length,
                                   "{'id': '%c', 'bars': %d, 'pickupBeats': %d, %s},", 'a' + i,
                                   bars, pickup, flows[below(&random, 3)]);
    }
    length += (size_t)snprintf(text + length, capacity - length, "], 'transitions': [");
    for (int i = 0; i < 8; i++) {
        const char *from = sources[below(&random, 3)][spelled_out];
        const char *timing = timings[below(&random, 4)];
        length += (size_t)snprintf(
            text + length, capacity - length,
            "{%s, %s, 'to': '%c', 'when': {'all': [{'parameter': 'x', 'value': %g}]}},", from,
            timing, 'a' + below(&random, SECTIONS), i / 8.0);
    }
    (void)snprintf(text + length, capacity - length, "]");
}

TEST(a_rule_from_any_section_waits_like_one_that_names_them) {
    atc_check_options options = atc_check_options_defaults();
    options.plan_only = true;
    for (uint64_t seed = 1; seed <= 400; seed++) {
        char fields[4096];
        atc_wait named[8];
        write_open_rules(fields, sizeof fields, seed, true);
        memcpy(named, check_piece(fields, &options)->waits, sizeof named);
        write_open_rules(fields, sizeof fields, seed, false);
        const atc_wait *waits = check_piece(fields, &options)->waits;
        for (size_t i = 0; i < ATC_COUNT(named); i++) {
            assert_int_equal(waits[i].section, named[i].section);
            assert_near(waits[i].seconds, named[i].seconds, 0);
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_verdicts_are_those_of_trying_every_value),
        cmocka_unit_test(the_longest_wait_is_the_players),
        cmocka_unit_test(a_rule_from_any_section_waits_like_one_that_names_them),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
