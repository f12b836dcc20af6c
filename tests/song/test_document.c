#include "random_edits.h"
#include "songs.h"

#include "base/host.h"
#include "song/document.h"

#include <json-c/json.h>
#include <stdio.h>
#include <stdlib.h>

static test_host host;
static atc_document *document;
static const char *patch;

static void start(const char *text) {
    test_host_init(&host);
    assert_ok(
        atc_document_parse(temp_path("x.msong"), json(text), strlen(text), &host.host, &document));
}

static void finish(void) {
    atc_document_close(document);
    assert_int_equal(host.live_allocations, 0);
}

static atc_status try_edit(const char *action) {
    return atc_document_edit(document, json(action), strlen(action), &patch);
}

static void edit(const char *action) {
    host.diagnostic_count = 0;
    if (try_edit(action) != ATC_OK) {
        fail_msg("%s: %s", action, host.diagnostics[0].message);
    }
}

static char *bytes(void) {
    atc_host plain;
    assert_ok(atc_host_resolve(NULL, &plain));
    atc_text text = {.host = &plain};
    atc_document_write(document, false, &text);
    char *copy = strdup(text.bytes);
    atc_text_free(&text);
    return copy;
}

static void expect_bytes(const char *expected) {
    char *now = bytes();
    assert_string_equal(now, expected);
    free(now);
}

// A null `expected` means absent.
static void expect(const char *pointer, const char *expected) {
    char *text = bytes();
    json_object *root = json_tokener_parse(text);
    json_object *found = NULL;
    const bool present = json_pointer_get(root, pointer, &found) == 0;
    assert_string_equal(present ? json_object_to_json_string_ext(found, 0) : "absent",
                        expected == NULL ? "absent" : json(expected));
    json_object_put(root);
    free(text);
}

static void expect_refusal(const char *action, const char *id) {
    char *before = bytes();
    const uint64_t revision = atc_document_get_state(document).revision;
    host.diagnostic_count = 0;
    assert_int_not_equal(try_edit(action), ATC_OK);
    expect_diagnostic(&host, id);
    expect_bytes(before);
    assert_int_equal(atc_document_get_state(document).revision, revision);
    free(before);
}

static void expect_no_errors(void) {
    atc_findings findings;
    const atc_check_options options = atc_check_options_defaults();
    assert_ok(atc_findings_init(&findings, NULL));
    assert_ok(atc_document_check(document, &options, &findings));
    assert_int_equal(findings.errors, 0);
    atc_findings_free(&findings);
}

#define CLIP "'at':'/tracks/0/clips/0'"
#define NOTES "/tracks/0/clips/0/notes"
#define SECTIONS "/adaptive/sections"
#define RULES "/adaptive/transitions"
#define UPDATE(at, fields) edit("{'action':'update','at':'" at "','fields':{" fields "}}")
#define REMOVE(at) edit("{'action':'remove','at':'" at "'}")

TEST(a_new_song_is_built_by_actions_alone) {
    test_host_init(&host);
    assert_ok(atc_document_create(temp_path("new.msong"), &host.host, &document));
    assert_int_equal(strlen(atc_document_song(document)->uid), 16);
    edit("{'action':'add','at':'/tracks','value':{'instrument':{'builtin':'fm'}}}");
    edit("{'action':'add','at':'/tracks/0/clips','value':{'length':3840}}");
    edit("{'action':'add','at':'" NOTES "','values':[{'pitch':60},{'pitch':64}]}");
    edit("{'action':'add','at':'" SECTIONS "','value':{'start':100,'end':200,'loop':true}}");
    assert_string_equal(atc_document_get_state(document).undo, "Add section");
    expect("/adaptive", "{'sections':[{'id':'section1','start':0,'end':3840,'loop':true}],"
                        "'start':'section1'}");
    edit("{'action':'duplicate','at':'/tracks/0','fields':{'mute':true}}");
    expect("/tracks/1/id", "'t2'");
    assert_int_equal(atc_document_song(document)->tracks[1].note_count, 2);
    expect_no_errors();
    finish();
}

TEST(notes_move_together_and_keep_unknown_fields) {
    start(full_song);
    edit("{'action':'moveNotes'," CLIP ",'notes':[1,0,1],'ticks':-50,'semitones':100}");
    expect(NOTES "/0", "{'pitch':123,'start':0,'length':900,'tag':'a'}");
    expect(NOTES "/1/pitch", "127");
    edit("{'action':'resizeNotes'," CLIP ",'ticks':-500}");
    expect(NOTES "/1/length", "1");
    expect(NOTES "/2/length", "460");
    edit("{'action':'setVelocity'," CLIP ",'by':30}");
    expect(NOTES "/0/velocity", "127");
    edit("{'action':'quantizeNotes'," CLIP ",'notes':[1],'grid':240,'strength':0.5}");
    expect(NOTES "/1/start", "980");
    edit("{'action':'quantizeNotes'," CLIP ",'grid':240,'ends':true}");
    expect(NOTES "/1", "{'pitch':127,'start':960,'length':240,'velocity':110}");
    expect(NOTES "/0/length", "480");
    finish();
}

TEST(cutting_clips_leaves_the_music_where_it_is) {
    start(full_song);
    edit("{'action':'splitClip'," CLIP ",'tick':2000}");
    expect("/tracks/0/clips/1",
           "{'start':2000,'length':5680,'tag':7,'notes':[{'pitch':67,"
           "'start':1840}],'events':[{'type':'bend','start':3000,'value':100}]}");
    edit("{'action':'trimClip'," CLIP ",'start':500,'end':1200}");
    const atc_song_track *track = &atc_document_song(document)->tracks[0];
    assert_int_equal(track->note_count, 2);
    assert_true(track->events[0].tick == 1000 && track->events[0].end == 1200);
    edit("{'action':'moveClip'," CLIP ",'track':1}");
    assert_string_equal(
        patch, json("[{'op':'move','path':'/tracks/1/clips/1','from':'/tracks/0/clips/0'}]"));
    assert_int_equal(atc_document_song(document)->tracks[1].note_count, 2);
    edit("{'action':'add','at':'/tracks/0/clips','index':0,"
         "'value':{'file':'a.wav','start':900,'length':900,'offset':100}}");
    edit("{'action':'trimClip'," CLIP ",'start':0}");
    expect("/tracks/0/clips/0", "{'file':'a.wav','start':800,'length':1000,'offset':0}");
    finish();
}

TEST(renames_carry_every_reference) {
    start(full_song);
    UPDATE(SECTIONS "/2", "'id':'fight'");
    UPDATE(SECTIONS "/1", "'name':'Roam'");
    UPDATE(SECTIONS "/0", "'id':'open'");
    UPDATE(SECTIONS "/3", "'id':'link'");
    UPDATE(SECTIONS "/4", "'id':'sting'");
    UPDATE("/adaptive/markers/0", "'name':'peak'");
    UPDATE("/adaptive/layers/0", "'id':'kit','name':'Kit'");
    UPDATE("/adaptive/parameters/1", "'name':'zone','labels':['Boss','War','Calm']");
    expect("/adaptive/start", "'open'");
    expect(SECTIONS "/1/then", "{'random':['explore',{'to':'fight','weight':2}]}");
    expect(RULES "/0", "{'from':['explore','open'],'to':'fight','segment':'link','entry':"
                       "{'marker':'peak'},'when':{'all':[{'parameter':'zone','value':'War'}]}}");
    expect(RULES "/1/to", "'explore'");
    expect(RULES "/1/when/any/0/value", "2");
    expect("/tracks/1/layer", "'kit'");
    expect(
        "/adaptive/curves/1",
        "{'layer':'kit','target':'cutoff','parameter':'zone','points':[[0,9000],[1,900],[2,500]]}");
    expect_no_errors();
    finish();
}

TEST(a_rules_exceptions_follow_their_sections) {
    start(full_song);
    UPDATE(RULES "/0", "'from':null,'except':['intro','explore']");
    UPDATE(RULES "/1", "'from':null,'except':'intro'");
    UPDATE(SECTIONS "/0", "'id':'open'");
    expect(RULES "/0/except", "['open','explore']");
    expect(RULES "/1/except", "'open'");
    REMOVE(SECTIONS "/0");
    expect(RULES "/0/except", "['explore']");
    expect(RULES "/1/except", NULL);
    REMOVE(SECTIONS "/0");
    expect(RULES "/0/except", NULL);
    expect(RULES "/0/to", "'combat'");
    finish();
}

TEST(a_side_chain_follows_its_track) {
    start("{'tracks':[{'id':'a','inserts':[{'builtin':'gate','sideChain':'b'}]},{'id':'b'}]}");
    UPDATE("/tracks/1", "'id':'kick'");
    expect("/tracks/0/inserts/0/sideChain", "'kick'");
    edit("{'action':'remove','at':'/tracks/1'}");
    expect("/tracks/0/inserts/0", "{'builtin':'gate'}");
    finish();
}

TEST(deleting_leaves_no_reference_behind) {
    start(full_song);
    REMOVE(SECTIONS "/0");
    expect("/adaptive/start", "'explore'");
    expect(RULES "/0/from", "['explore']");
    REMOVE("/adaptive/markers/0");
    expect(RULES "/0/entry", NULL);
    REMOVE("/adaptive/parameters/1/labels/1");
    expect(RULES "/0/when", NULL);
    expect("/adaptive/curves/1/points", "[[0,500],[1,9000]]");
    REMOVE("/adaptive/parameters/0");
    expect(RULES "/1/when/any", "[{'parameter':'area','value':0}]");
    UPDATE(SECTIONS "/3", "'kind':'section'");
    expect(RULES "/1/stinger", NULL);
    REMOVE("/adaptive/layers/0");
    expect("/tracks/1/layer", NULL);
    expect("/adaptive/curves", "[]");
    REMOVE(SECTIONS "/1");
    expect(RULES, "[]");
    expect(SECTIONS "/0/then", "{'random':['explore']}");
    expect_no_errors();
    finish();
}

TEST(a_drag_is_one_step_and_takes_no_more_memory) {
    start(full_song);
    char *before = bytes();
    int64_t allocations = 0;
    for (int i = 1; i <= 100; i++) {
        char action[256];
        (void)snprintf(action, sizeof action,
                       "{'action':'movePoint','at':'/adaptive/curves/0/points/1','x':%g,'y':%d,"
                       "'gesture':7}",
                       i / 64.0, -i);
        edit(action);
        allocations = i == 3 ? host.live_allocations : allocations;
    }
    assert_int_equal(host.live_allocations, allocations);
    expect("/adaptive/curves/0/points/1", "[1,-100]");
    edit("{'action':'update','at':'" SECTIONS "/2','fields':{'end':11000},'gesture':8}");
    edit("{'action':'update','at':'" SECTIONS "/2','fields':{'end':19000},'gesture':8}");
    expect(SECTIONS "/2/end", "19200");
    assert_ok(atc_document_undo(document, NULL));
    expect(SECTIONS "/2/end", "15360");
    assert_ok(atc_document_undo(document, NULL));
    expect_bytes(before);
    assert_null(atc_document_get_state(document).undo);
    assert_ok(atc_document_redo(document, NULL));
    expect("/adaptive/curves/0/points/1", "[1,-100]");
    free(before);
    finish();
}

TEST(an_edit_costs_only_what_it_changes) {
    start(full_song);
    const atc_song *old = atc_song_retain(atc_document_song(document));
    edit("{'action':'moveNotes'," CLIP ",'notes':[2],'ticks':10}");
    assert_string_equal(patch, json("[{'op':'replace','path':'" NOTES "/2/start','value':3850}]"));
    assert_ptr_equal(atc_document_song(document)->tracks[1].events, old->tracks[1].events);
    assert_true(old->tracks[0].events[3].tick == 3840);
    atc_song_release(old);
    UPDATE("/tracks/0", "'name':'Pads'");
    assert_string_equal(patch, "[]");
    assert_int_equal(atc_document_get_state(document).revision, 1);
    finish();
}

TEST(a_refused_edit_changes_nothing) {
    start(full_song);
    expect_refusal("{'action':'explode'}", "invalid-value");
    expect_refusal("{'action':'remove','at':'/tracks/2'}", "unknown-place");
    expect_refusal("{'action':'update','at':'/tracks/9/x','fields':{'a':1}}", "unknown-place");
    expect_refusal("{'action':'update','at':'/tracks','fields':{'a':1}}", "unknown-place");
    expect_refusal("{'action':'moveNotes','at':'/tracks/0'}", "unknown-place");
    expect_refusal("{'action':'moveNotes'," CLIP ",'notes':[3]}", "out-of-range");
    expect_refusal("{'action':'update','at':'/tracks/0','fields':{'id':'t2'}}", "duplicate-id");
    expect_refusal("{'action':'update','fields':{'ppq':96}}", "invalid-value");
    expect_refusal("{'action':'update','at':'" SECTIONS "/0','fields':{'end':7680}}",
                   "sections-overlap");
    expect_refusal("{'action':'batch','actions':[{'action':'remove','at':'/tracks/1'},"
                   "{'action':'update','at':'/tracks/0','fields':{'pan':'left'}}]}",
                   "wrong-type");
    expect_refusal(
        "{'action':'add','at':'/a/a/a/a/a/a/a/a/a/a/a/a/a/a/a/a/a/a/a/a/a/a/a/a/a/a/a/a/a',"
        "'value':[[[1]]]}",
        "limit-exceeded");
    finish();
}

// ---- A copy of the song that follows the patches, as an editor's page does

static json_object *parent_of(json_object *root, json_object *op, const char *field, char key[64]) {
    char *path = strdup(json_object_get_string(json_object_object_get(op, field)));
    char *step = strrchr(path, '/');
    *step++ = '\0';
    for (; *step != '\0'; step++) {
        *key++ = (char)(*step != '~' ? *step : *++step == '0' ? '~' : '/');
    }
    *key = '\0';
    json_object *parent = NULL;
    assert_int_equal(json_pointer_get(root, path, &parent), 0);
    free(path);
    return parent;
}

static json_object *take_out(json_object *root, json_object *op, const char *field) {
    char key[64];
    json_object *parent = parent_of(root, op, field, key);
    json_object *value = NULL;
    if (json_object_is_type(parent, json_type_array)) {
        value = json_object_get(json_object_array_get_idx(parent, strtoul(key, NULL, 10)));
        assert_int_equal(json_object_array_del_idx(parent, strtoul(key, NULL, 10), 1), 0);
    } else {
        assert_true(json_object_object_get_ex(parent, key, &value));
        value = json_object_get(value);
        json_object_object_del(parent, key);
    }
    return value;
}

static void put_in(json_object *root, json_object *op, json_object *value) {
    char key[64];
    json_object *parent = parent_of(root, op, "path", key);
    if (json_object_is_type(parent, json_type_object)) {
        json_object_object_add(parent, key, value);
        return;
    }
    const size_t index = strtoul(key, NULL, 10);
    for (size_t i = json_object_array_length(parent); i > index; i--) {
        json_object_array_put_idx(parent, i,
                                  json_object_get(json_object_array_get_idx(parent, i - 1)));
    }
    json_object_array_put_idx(parent, index, value);
}

static void follow(json_object *mirror) {
    json_object *ops = json_tokener_parse(patch);
    for (size_t i = 0; i < json_object_array_length(ops); i++) {
        json_object *op = json_object_array_get_idx(ops, i);
        const char *verb = json_object_get_string(json_object_object_get(op, "op"));
        if (strcmp(verb, "move") == 0) {
            put_in(mirror, op, take_out(mirror, op, "from"));
            continue;
        }
        json_object_put(strcmp(verb, "add") == 0 ? NULL : take_out(mirror, op, "path"));
        if (strcmp(verb, "remove") != 0) {
            put_in(mirror, op, json_object_get(json_object_object_get(op, "value")));
        }
    }
    json_object_put(ops);
}

// The mirror is the song, and the snapshot is what reading the song afresh gives.
static void expect_in_step(json_object *mirror) {
    follow(mirror);
    char *text = bytes();
    json_object *truth = json_tokener_parse(text);
    assert_true(json_object_equal(mirror, truth));
    const atc_song *fresh = NULL;
    const atc_song *kept = atc_document_song(document);
    assert_ok(atc_song_parse("x.msong", text, strlen(text), &host.host, &fresh));
    assert_int_equal(kept->track_count, fresh->track_count);
    for (int32_t i = 0; i < kept->track_count; i++) {
        assert_int_equal(kept->tracks[i].event_count, fresh->tracks[i].event_count);
        for (int32_t j = 0; j < kept->tracks[i].event_count; j++) {
            const atc_song_event *a = &kept->tracks[i].events[j];
            const atc_song_event *b = &fresh->tracks[i].events[j];
            assert_true(a->tick == b->tick && a->end == b->end && a->value == b->value &&
                        a->number == b->number);
        }
    }
    atc_song_release(fresh);
    json_object_put(truth);
    free(text);
}

enum {
    EDITS = 60
};

// Returns how many edits changed the song.
static uint64_t edit_undo_and_redo(uint64_t seed) {
    start(full_song);
    char *states[EDITS + 1] = {bytes()};
    json_object *mirror = json_tokener_parse(states[0]);
    size_t steps = 0;
    bool dragging = false;
    for (int i = 0; i < EDITS; i++) {
        const uint64_t revision = atc_document_get_state(document).revision;
        const char *action = random_action(&seed);
        const bool drags = strstr(action, "\"gesture\":1") != NULL;
        (void)atc_document_edit(document, action, strlen(action), &patch);
        if (atc_document_get_state(document).revision != revision) {
            steps += !(dragging && drags);
            dragging = drags;
            free(states[steps]);
            states[steps] = bytes();
            expect_in_step(mirror);
        }
        expect_bytes(states[steps]);
    }
    const uint64_t changes = atc_document_get_state(document).revision;
    for (size_t i = 1; i <= 2 * steps; i++) {
        assert_ok((i <= steps ? atc_document_undo : atc_document_redo)(document, &patch));
        expect_bytes(states[i <= steps ? steps - i : i - steps]);
        expect_in_step(mirror);
    }
    assert_null(atc_document_get_state(document).redo);
    for (size_t i = 0; i <= steps; i++) {
        free(states[i]);
    }
    json_object_put(mirror);
    finish();
    return changes;
}

TEST(random_edits_undo_to_the_same_bytes_and_redo_again) {
    const char *asked = getenv("ATTACCA_TEST_ROUNDS");
#ifdef ATC_SANITIZED
    const uint64_t rounds = asked == NULL ? 8 : strtoul(asked, NULL, 10);
#else
    const uint64_t rounds = asked == NULL ? 40 : strtoul(asked, NULL, 10);
#endif
    uint64_t changes = 0;
    for (uint64_t seed = 0; seed < rounds; seed++) {
        changes += edit_undo_and_redo(seed);
    }
    assert_true(changes > rounds * EDITS / 3);
}

TEST(an_edit_that_runs_out_of_memory_changes_nothing) {
    start(full_song);
    char *before = bytes();
    atc_status status = ATC_OUT_OF_MEMORY;
    for (int64_t n = 1; status != ATC_OK; n++) {
        assert_int_equal(status, ATC_OUT_OF_MEMORY);
        expect_bytes(before);
        host.fail_allocation = host.allocations + n;
        status = try_edit("{'action':'batch','actions':[{'action':'remove','at':'" SECTIONS "/2'},"
                          "{'action':'splitClip'," CLIP ",'tick':500}]}");
    }
    host.fail_allocation = 0;
    assert_ok(atc_document_undo(document, NULL));
    expect_bytes(before);
    free(before);
    finish();
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_new_song_is_built_by_actions_alone),
        cmocka_unit_test(notes_move_together_and_keep_unknown_fields),
        cmocka_unit_test(cutting_clips_leaves_the_music_where_it_is),
        cmocka_unit_test(renames_carry_every_reference),
        cmocka_unit_test(a_rules_exceptions_follow_their_sections),
        cmocka_unit_test(a_side_chain_follows_its_track),
        cmocka_unit_test(deleting_leaves_no_reference_behind),
        cmocka_unit_test(a_drag_is_one_step_and_takes_no_more_memory),
        cmocka_unit_test(an_edit_costs_only_what_it_changes),
        cmocka_unit_test(a_refused_edit_changes_nothing),
        cmocka_unit_test(random_edits_undo_to_the_same_bytes_and_redo_again),
        cmocka_unit_test(an_edit_that_runs_out_of_memory_changes_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
