#include "songs.h"

#include "song/validate.h"
#include "support/program.h"

#include <stdio.h>

static test_host host;

#define FM "'instrument':{'builtin':'fm'}"
#define A "{'id':'a','start':0,'end':3840,'loop':true}"
#define BLOCK(sections, rest) "{'adaptive':{'start':'a','sections':[" sections "]" rest "}}"
#define RULE(to) "{'to':'" to "','when':{'all':[{'parameter':'p','op':'>','value':0.5}]}}"

typedef struct rule_case {
    const char *id, *place;
    bool fails_bake, fails_check;
    const char *song;
} rule_case;

static const rule_case cases[] = {
    {"not-whole-bars", "adaptive.sections[0].end", true, true,
     BLOCK("{'id':'a','start':0,'end':5760}", "")},
    {"not-whole-bars", "adaptive.sections[0].end", true, true, BLOCK("{'id':'a'}", "")},
    {"off-bar", "adaptive.sections[0].start", false, false,
     BLOCK("{'id':'a','start':30,'end':3840}", "")},
    {"sections-overlap", "adaptive.sections[1]", true, true,
     BLOCK(A ",{'id':'b','kind':'stinger','start':0,'end':7680}", "")},
    {"bad-start", "adaptive.start", true, true, "{'adaptive':{'start':'x','sections':[" A "]}}"},
    {"bad-start", "adaptive.start", true, true,
     "{'adaptive':{'start':'s','sections':[" A
     ",{'id':'s','kind':'stinger','start':3840,'end':7680}]}}"},
    {"no-start", "adaptive.start", true, true, "{'adaptive':{'sections':[" A "]}}"},
    {"duplicate-id", "adaptive.sections[1].id", true, true,
     BLOCK(A ",{'id':'a','start':3840,'end':7680}", "")},
    {"duplicate-id", "adaptive.markers[1].id", true, true,
     BLOCK(A, ",'markers':[{'id':'m'},{'id':'m'}]")},
    {"duplicate-id", "adaptive.layers[1].id", true, true,
     "{'tracks':[{}],'adaptive':{'start':'a','sections':[" A
     "],'layers':[{'id':'l'},{'id':'l'}]}}"},
    {"limit-exceeded", "adaptive.layers", true, true,
     BLOCK(A, ",'layers':[{},{},{},{},{},{},{},{},{},{},{},{},{},{},{},{},{}]")},
    {"note-crosses-section", "tracks[0]", false, false,
     "{'tracks':[{" FM ",'clips':[{'length':9000,'notes':[{'start':2880},{'start':2881}]}]}],"
     "'adaptive':{'start':'a','sections':[" A "]}}"},
    {"unreachable-section", "adaptive.sections[1]", false, false,
     BLOCK(A ",{'id':'b','start':3840,'end':7680}", "")},
    {"shadowed-rule", "adaptive.transitions[1]", false, false,
     BLOCK(A ",{'id':'b','start':3840,'end':7680}",
           ",'parameters':[{'name':'p'}],'transitions':[" RULE("b") "," RULE("b") "]")},
    {"long-stinger", "adaptive.sections[1]", false, false,
     BLOCK(A ",{'id':'s','kind':'stinger','start':3840,'end':23040}", "")},
    {"long-pickup", "adaptive.sections[1].pickupBeats", true, true,
     BLOCK(A ",{'id':'s','kind':'stinger','start':3840,'end':7680,'pickupBeats':4}", "")},
    {"pickup-overlaps", "adaptive.sections[1].pickupBeats", false, false,
     BLOCK("{'id':'a','end':3840,'then':'b'},{'id':'b','start':3840,'end':7680,'pickupBeats':1}",
           "")},
    {"master-inserts", "master.inserts", false, false,
     "{'master':{'inserts':[{'builtin':'limiter'}]},'adaptive':{'start':'a','sections':[" A "]}}"},
    {"tail-without-exit", "adaptive.markers[0]", false, false,
     BLOCK(A, ",'markers':[{'tail':true}]")},
    {"stray-marker", "adaptive.markers[0]", false, false, BLOCK(A, ",'markers':[{'tick':3840}]")},
    {"unknown-section", "adaptive.transitions[0].to", false, true,
     BLOCK(A, ",'transitions':[{'to':'x'}]")},
    {"unsupported-instrument", "tracks[0].instrument", true, true,
     "{'tracks':[{'instrument':{'builtin':'wavetable'}},"
     "{'mute':true,'instrument':{'builtin':'wavetable'}}]}"},
    {"unknown-preset", "tracks[0].instrument", true, true,
     "{'tracks':[{'instrument':{'builtin':'fm','preset':'kazoo'}}]}"},
    {"invalid-zzfx", "tracks[0].instrument.params", true, true,
     "{'tracks':[{'instrument':{'builtin':'zzfx','params':'zzfx(...[1,x])'}}]}"},
    {"no-instrument", "tracks[0].instrument", false, false,
     "{'tracks':[{'clips':[{'length':1,'notes':[{}]}]}]}"},
    {"missing-file", "tracks[0].instrument.file", true, true,
     "{'tracks':[{'instrument':{'builtin':'sampler','file':'none.sf2'}}]}"},
    {"asset-uid", "tracks[0].clips[0].file", true, true,
     "{'tracks':[{'clips':[{'length':1,'file':'aud_0123456789ab'}]}]}"},
    {"unknown-effect", "master.inserts[0].builtin", false, false,
     "{'master':{'inserts':[{'builtin':'wah'}]}}"},
    {"unknown-effect", "tracks[0].inserts[0].builtin", true, true,
     "{'tracks':[{'inserts':[{'builtin':'wah'}]}],'adaptive':{'start':'a','sections':[" A "]}}"},
    {"unknown-effect", "tracks[0].inserts[0].builtin", false, false,
     "{'tracks':[{'inserts':[{'builtin':'wah','bypass':true}]}],"
     "'adaptive':{'start':'a','sections':[" A "]}}"},
    {"unknown-setting", "tracks[0].inserts[0].params.wet", false, false,
     "{'tracks':[{'inserts':[{'builtin':'delay','params':{'wet':1}}]}]}"},
    {"unknown-track", "tracks[0].inserts[0].sideChain", false, false,
     "{'tracks':[{'inserts':[{'builtin':'gate','sideChain':'kick'}]}]}"},
    {"clamped-setting", "tracks[0].inserts[0].params.mix", false, false,
     "{'tracks':[{'inserts':[{'builtin':'delay','params':{'mix':101}}]}]}"},
};

static void check_song(const atc_song *song, atc_findings *findings) {
    const atc_check_options options = atc_check_options_defaults();
    assert_ok(atc_findings_init(findings, &host.host));
    assert_ok(atc_song_check(song, &options, findings));
}

TEST(each_rule_finds_its_problem_and_no_other) {
    for (size_t i = 0; i < ATC_COUNT(cases); i++) {
        const atc_song *song = parse_song(&host, cases[i].song);
        atc_findings findings;
        check_song(song, &findings);
        if (findings.count != 1) {
            fail_msg("%s: %zu problems, the last %s", cases[i].id, findings.count,
                     findings.count == 0 ? "" : findings.problems[findings.count - 1].message);
        }
        assert_string_equal(findings.problems[0].id, cases[i].id);
        assert_string_equal(findings.problems[0].place, cases[i].place);
        assert_int_equal(findings.errors, cases[i].fails_check);
        assert_int_equal(atc_song_validate(song, &host.host),
                         cases[i].fails_bake ? ATC_INVALID_DATA : ATC_OK);
        atc_findings_free(&findings);
        atc_song_release(song);
        assert_int_equal(host.live_allocations, 0);
    }
}

TEST(a_sound_song_has_no_problems) {
    const atc_song *song = parse_song(&host, full_song);
    assert_ok(atc_song_validate(song, &host.host));
    assert_int_equal(host.diagnostic_count, 0);
    atc_song_release(song);
}

TEST(check_takes_songs) {
    const char *theme = data_path("songs/adaptive_theme.mfsong");
    (void)assert_exit(run_attacca("check", theme, "--strict"), 0);
    program_run run = assert_exit(
        run_attacca("check", write_text("bad.msong", json(cases[3].song)), "--json"), 1);
    assert_contains(run.out, "\"sections-overlap\"");
    run = assert_exit(run_attacca("check", write_text("broken.msong", "{\n\"tempo\" 1}"), "--json"),
                      1);
    assert_contains(run.out, "\"syntax\"");
    const char *stray =
        write_text("stray.msong",
                   json("{'tracks':[{'layer':'x'}],'adaptive':{'start':'a','sections':[" A "]}}"));
    assert_contains(assert_exit(run_attacca("check", stray), 1).out, "unknown-layer");
}

TEST(info_takes_songs) {
    const char *theme = data_path("songs/adaptive_theme.mfsong");
    program_run run = assert_exit(run_attacca("info", theme, "--json"), 0);
    assert_contains(run.out, "\"lengthFrames\": 164571");
    assert_contains(run.out, "\"layer\": \"perc\"");
    run = assert_exit(run_attacca("info", theme), 0);
    assert_contains(run.out, "0:18.86, 140 BPM, 4/4");
    assert_contains(run.out, "then explore");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_rule_finds_its_problem_and_no_other),
        cmocka_unit_test(a_sound_song_has_no_problems),
        cmocka_unit_test(check_takes_songs),
        cmocka_unit_test(info_takes_songs),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
