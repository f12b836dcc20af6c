// Projects as text and in packs.
#include "arrangement/stage.h"
#include "pack/reseal.h"
#include "packer/project_packer.h"

#include <stdio.h>
#include <stdlib.h>

#define EVERY_FIELD ATC_SOURCE_DIR "/tests/stored/every-field/project.opm.json"
// That project, packed in format 1. It must keep opening, so it is never made again.
#define FORMAT_1 ATC_SOURCE_DIR "/tests/stored/every-field/project.mpack"

#define ONE(events) PROJECT(LAYER("x", 4, events), "'x'", "")
#define ONE_WITH(more, settings) PROJECT_WITH(LAYER("x", 4, ""), "", "", more, settings)
#define CONTROLLED(controls) ONE(NOTE(1, 0, 1, 60) "," CONTROL(1, 0, controls))
#define BARE(voices) "{'version':1,'events':[],'voices':{" voices "}}"

// For free().
static char *text_of(const atc_project *project) {
    size_t length = 0;
    assert_int_equal(atc_project_write(project, NULL, 0, &length), ATC_BUFFER_TOO_SMALL);
    char *text = malloc(length + 1);
    assert_int_equal(atc_project_write(project, text, length, &length), ATC_BUFFER_TOO_SMALL);
    assert_ok(atc_project_write(project, text, length + 1, &length));
    assert_int_equal(strlen(text), length);
    return text;
}

static void expect_text(const char *path, const char *expected_path) {
    atc_project *project = NULL;
    assert_ok(atc_project_open(path, NULL, &project));
    char *text = text_of(project);
    char *expected = read_bytes(expected_path, NULL);
    assert_string_equal(text, expected);
    free(text);
    free(expected);
    atc_project_close(project);
}

static void expect_in_text(const atc_project *project, const char *part) {
    char *text = text_of(project);
    for (char *quote = strchr(text, '"'); quote != NULL; quote = strchr(quote, '"')) {
        *quote = '\'';
    }
    if (strstr(text, part) == NULL) {
        fail_msg("%s lacks %s", text, part);
    }
    free(text);
}

TEST(every_field_comes_back_from_text_and_from_packs_old_and_new) {
    expect_text(EVERY_FIELD, EVERY_FIELD);
    expect_text(FORMAT_1, EVERY_FIELD);
    atc_project *project = NULL;
    uint64_t bytes = 0;
    assert_ok(atc_project_open(EVERY_FIELD, NULL, &project));
    assert_ok(atc_pack_project(project, temp_path("any.name"), NULL, &bytes));
    atc_project_close(project);
    expect_text(temp_path("any.name"), EVERY_FIELD);
}

TEST(files_in_the_origins_form_are_written_back_byte_for_byte) {
    expect_text(data_path("songs/arrangement.opm.json"), data_path("songs/arrangement.opm.json"));
    expect_text(data_path("songs/score.opm.json"), data_path("songs/score.opm.json"));
}

TEST(the_canonical_form_has_defaults_sorted_names_and_no_repeats) {
    stage_load("\xEF\xBB\xBF{\r\n'voices':{'z':" STAGE_VOICE ",'brass':" STAGE_VOICE
               "},'initialSection':'s','sections':[{'layers':['y','x','y'],'name':'s'}],'version':"
               "1.0,'layers':[" LAYER("x", 4e0,
                                      CONTROL(2, 1, "'ramp':1,'pan':-0.0") "," NOTE(
                                          2, 0, 1, 60)) "," LAYER("y", 1, "") "]}\r\n");
    expect_in_text(the.project,
                   "{'version':1,'layers':[{'name':'x','length':4,'events':[{'type':'control','id':"
                   "2,'controls':{'pan':0,'ramp':1},'beat':1},{'type':'note','id':2,'duration':1,'"
                   "note':60,'velocity':1,'pan':0,'voicePriority':0,'voice':'brass','beat':0}],'"
                   "voicePriority':0,'gain':1},");
    expect_in_text(
        the.project,
        "'sections':[{'name':'s','layers':['y','x']}],'initialSection':'s','tempoMap':[{'beat':0,'"
        "bpm':120}],'timeSignature':{'numerator':4,'denominator':4},'voices':{'brass':");
    expect_in_text(the.project, "'settings':{'sampleRate':44100,'quality':'standard','maxVoices':8,"
                                "'mixGain':1,'tuning':{'referenceHz':440,'offsets':[0,0,");
    expect_in_text(the.project, "0]},'stealing':'oldest'}}");
}

static void perform(atc_project *project, float *audio, size_t frames) {
    atc_arrangement *arrangement = NULL;
    assert_ok(atc_arrangement_create(project, NULL, &arrangement));
    atc_project_close(project);
    assert_ok(atc_arrangement_play(arrangement));
    assert_ok(atc_arrangement_at(arrangement, 9000));
    assert_ok(atc_arrangement_switch_section(arrangement, "a", HOW(ON_BEAT, .fade_seconds = 0.3)));
    assert_ok(atc_arrangement_set_layer_gain(arrangement, "pad", 0.3, HOW(.fade_seconds = 0.1)));
    assert_ok(atc_arrangement_at(arrangement, 50000));
    assert_ok(atc_arrangement_switch_section(arrangement, "b", HOW(.quarters = 0.5)));
    atc_arrangement_render(arrangement, audio, frames);
    atc_arrangement_destroy(arrangement);
}

TEST(a_saved_or_packed_project_renders_the_same_bits) {
    static float first[2 * BAR];
    static float again[2 * BAR];
    atc_project *source = NULL;
    atc_project *project = NULL;
    atc_project_def def;
    assert_ok(atc_project_open(EVERY_FIELD, NULL, &source));
    assert_ok(atc_project_get_def(source, &def));
    // Numbers that no short decimal spells, and a preset.
    def.mix_gain = sqrt(0.1);
    def.tempo_map = &(atc_tempo_point){sizeof *def.tempo_map, .bpm = 700.0 / 3};
    def.tempo_point_count = 1;
    def.voices = (const atc_project_voice[]){{sizeof *def.voices, "brass", NULL}, def.voices[0]};
    assert_ok(atc_project_create(&def, NULL, &project));
    atc_project_close(source);
    char *text = text_of(project);
    uint64_t bytes = 0;
    assert_ok(atc_pack_project(project, temp_path("a.mpack"), NULL, &bytes));
    perform(project, first, BAR);
    assert_true(audio_rms(first, BAR) > 0.01);

    assert_ok(atc_project_parse(text, strlen(text), NULL, &project));
    free(text);
    perform(project, again, BAR);
    assert_memory_equal(first, again, sizeof first);

    char *pack = read_bytes(temp_path("a.mpack"), NULL);
    assert_ok(atc_project_open_memory(pack, bytes, NULL, &project));
    free(pack);
    perform(project, again, BAR);
    assert_memory_equal(first, again, sizeof first);
}

TEST(a_capture_holds_what_was_asked_for_and_starts_afresh) {
    stage_open(THREE);
    stage_run(30000);
    atc_arrangement *it = the.arrangement;
    assert_ok(atc_arrangement_set_layer(it, "drone", false, HOW(.remember = true)));
    assert_ok(atc_arrangement_set_layer(it, "lead", true, NULL));
    assert_ok(atc_arrangement_switch_section(it, "b", HOW(.fade_seconds = 3)));
    assert_ok(atc_arrangement_set_layer(it, "drone", true, NULL));
    assert_ok(atc_arrangement_set_layer_gain(it, "pad", 0.3, HOW(.quarters = 64)));
    assert_ok(atc_arrangement_set_tempo(it, 96));
    atc_project *captured = NULL;
    assert_ok(atc_arrangement_capture(it, &captured));
    expect_in_text(
        captured,
        "'sections':[{'name':'a','layers':['pad']},{'name':'b','layers':['pad','lead','drone']},{'"
        "name':'rest','layers':[]}],'initialSection':'b','tempoMap':[{'beat':0,'bpm':96}]");
    assert_ok(atc_arrangement_stop(it));
    stage_run(30001);
    assert_int_equal(stage_state().layers, 1);

    char *text = text_of(captured);
    atc_project_close(captured);
    stage_open(text);
    free(text);
    stage_run(BEAT + 7000);
    assert_near(stage_level(69, 1000), 0.3, 2e-3);
    assert_near(stage_level(81, 1000), 1, 2e-3);
    assert_near(stage_level(93, 1000), 1, 2e-3);
    expect_events(BEAT, FRAMES(0, 30000));
}

static void expect_refusal(const char *json, const char *id, const char *place) {
    test_host host;
    test_host_init(&host);
    atc_project *project = NULL;
    assert_int_not_equal(stage_parse(json, &host.host, &project), ATC_OK);
    assert_null(project);
    assert_int_equal(host.diagnostic_count, 1);
    assert_string_equal(host.diagnostics[0].place, place);
    assert_string_equal(host.diagnostics[0].id, id);
    assert_int_equal(host.live_allocations, 0);
}

TEST(a_malformed_project_is_refused_by_name_and_the_playing_one_goes_on) {
#define EVENT "layers[0].events[0]"
#define CONTROLS "layers[0].events[1].controls"
    static const char *const cases[][3] = {
        {"{'version':1,}", "syntax", ""},
        {"{'version':1 /* no */}", "syntax", ""},
        {"{'version':2,'future':0}", "out-of-range", "version"},
        {"{'version':1,'voices':{}}", "missing-field", "layers"},
        {"{'events':[],'voices':{}}", "missing-field", "version"},
        {ONE_WITH(",'bpm':96", ""), "unknown-field", "bpm"},
        {ONE_WITH(",'events':[]", ""), "unknown-field", "events"},
        {ONE_WITH(",'tempoMap':null", ""), "wrong-type", "tempoMap"},
        {ONE_WITH(",'tempoMap':[]", ""), "invalid-value", "tempoMap"},
        {ONE_WITH(",'tempoMap':[{'beat':1,'bpm':90}]", ""), "tempo-position", "tempoMap[0]"},
        {ONE_WITH(",'tempoMap':[{'beat':0,'bpm':90,'curve':'linear'}]", ""), "tempo-curve",
         "tempoMap[0]"},
        {ONE_WITH(",'tempoMap':[{'beat':0,'bpm':90,'endBpm':91}]", ""), "tempo-curve",
         "tempoMap[0]"},
        {ONE_WITH(",'tempoMap':[{'beat':0,'bpm':1,'curve':'linear'},{'beat':5e-324,'bpm':9}]", ""),
         "tempo-order", "tempoMap[1]"},
        {ONE_WITH(",'timeSignature':{'numerator':4,'denominator':3}", ""), "meter-range",
         "timeSignature"},
        {ONE_WITH("", ",'maxVoices':33"), "out-of-range", "settings.maxVoices"},
        {ONE_WITH("", ",'stealing':'newest'"), "invalid-value", "settings.stealing"},
        {ONE_WITH("", ",'tuning':{'offsets':[0]}"), "invalid-value", "settings.tuning.offsets"},
        {PROJECT("", "", ""), "invalid-value", "layers"},
        {PROJECT("null", "", ""), "wrong-type", "layers[0]"},
        {PROJECT(LAYER("a b", 4, ""), "", ""), "invalid-value", "layers[0].name"},
        {PROJECT(LAYER("x", 0.00097, ""), "", ""), "out-of-range", "layers[0].length"},
        {PROJECT(LAYER("x", 256.1, ""), "", ""), "out-of-range", "layers[0].length"},
        {PROJECT(LAYER("x", 4, "") "," LAYER("x", 4, ""), "", ""), "duplicate-name",
         "layers[1].name"},
        {PROJECT(LAYER("x", 4, ""), "", "'x','y'"), "unknown-layer", "sections[1].layers[1]"},
        {ONE_WITH(",'initialSection':'c'", ""), "unknown-section", "initialSection"},
        {ONE_WITH(",'sections':[{'name':'a','layers':[]},{'name':'a','layers':[]}]", ""),
         "duplicate-name", "sections[1].name"},
        {ONE(NOTE(0, 0, 1, 60)), "out-of-range", EVENT ".id"},
        {ONE(NOTE(1, 4, 1, 60)), "out-of-range", EVENT ".beat"},
        {ONE(NOTE(1, 0, 0, 60)), "out-of-range", EVENT ".duration"},
        {ONE(NOTE(1, 0, 1, 127.5)), "out-of-range", EVENT ".note"},
        {ONE(NOTE(1, 1, 86400, 60)), "limit-exceeded", EVENT},
        {SCORE_WITH(NOTE(1, 1440, 1, 60), ",'tempoMap':[{'beat':0,'bpm':1}]"), "limit-exceeded",
         "events[0]"},
        {ONE(NOTE_WITH(1, 0, 1, 60, ",'voice':'oboe'")), "unknown-voice", EVENT ".voice"},
        {ONE(NOTE_WITH(1, 0, 1, 60, ",'velocty':1")), "unknown-field", EVENT ".velocty"},
        {ONE(NOTE_WITH(1, 0, 1, 60, ",'voicePriority':0.5")), "out-of-range",
         EVENT ".voicePriority"},
        {ONE(STOP(1, 0)), "unknown-note", EVENT ".id"},
        {ONE(NOTE(1, 0, 1, 60) "," NOTE(1, 1, 1, 60)), "duplicate-note", "layers[0].events[1].id"},
        {CONTROLLED(""), "invalid-value", CONTROLS},
        {CONTROLLED("'gain':0.5"), "reserved-control", CONTROLS ".gain"},
        {CONTROLLED("'pan':0,'glide':0"), "invalid-value", CONTROLS ".glide"},
        {CONTROLLED("'pitch':1,'ramp':1"), "invalid-value", CONTROLS ".ramp"},
        {CONTROLLED("'operatorLevels':[1,1,1]"), "invalid-value", CONTROLS ".operatorLevels"},
        {CONTROLLED("'operatorRatios':[1,1,null,1]"), "wrong-type", CONTROLS ".operatorRatios[2]"},
        {CONTROLLED("'operatorFrequencies':[0,1,1,1]"), "out-of-range",
         CONTROLS ".operatorFrequencies[0]"},
        {"{'version':1,'events':[" NOTE(1, 0, 1, 60) "],'voices':{}}", "unknown-voice",
         "events[0].voice"},
        {BARE("'__proto__':" STAGE_VOICE), "invalid-value", "voices.__proto__"},
        {BARE("'v':{'algorithm':0}"), "missing-field", "voices.v.feedback"},
    };
    stage_open(THREE);
    for (size_t i = 0; i < ATC_COUNT(cases); i++) {
        expect_refusal(cases[i][0], cases[i][1], cases[i][2]);
        stage_run(the.frame + 100);
    }
    assert_near(stage_level(69, the.frame - 300), 1, 2e-3);
}

// The text is `before`, then `count` items that are `item`, a number and `rest`, then `after`.
static void expect_limit(const char *const parts[4], int32_t count, const char *place) {
    char *text = NULL;
    size_t size = 0;
    FILE *file = open_memstream(&text, &size);
    (void)fputs(parts[0], file);
    for (int32_t i = 0; i < count; i++) {
        (void)fprintf(file, "%s%s%d%s", i > 0 ? "," : "", parts[1], (int)i + 1, parts[2]);
    }
    (void)fputs(parts[3], file);
    assert_int_equal(fclose(file), 0);
    atc_project *project = NULL;
    if (place == NULL) {
        assert_ok(stage_parse(text, NULL, &project));
    } else {
        expect_refusal(text, "limit-exceeded", place);
    }
    atc_project_close(project);
    free(text);
}

#define LONG "0.12345678901234567"
#define LONG_OPERATOR                                                                             \
    "{'ratio':1" LONG ",'level':" LONG ",'detune':-" LONG ",'adsr':{'a':" LONG ",'d':" LONG       \
    ",'s':" LONG ",'r':" LONG ",'sr':" LONG "},'velocitySensitivity':" LONG ",'frequency':1" LONG \
    ",'rateKeyScale':" LONG ",'noiseRate':2" LONG                                                 \
    ",'waveform':'alternating','keyScale':{'breakpoint':100,'leftDbPerOctave':" LONG              \
    ",'rightDbPerOctave':" LONG "}}"

TEST(each_budget_can_be_filled_but_not_passed) {
    static const struct {
        const char *parts[4];
        int32_t limit;
        const char *place;
    } budgets[] = {
        {{"{'version':1,'layers':[", "{'name':'l", "','length':1,'events':[]}",
          "]," SECTIONS("", "") ",'voices':{}}"},
         16,
         "layers"},
        {{"{'version':1,'layers':[" LAYER("x", 1, "") "],'sections':[", "{'name':'s",
          "','layers':[]}", "],'initialSection':'s1','voices':{}}"},
         32,
         "sections"},
        {{"{'version':1,'events':[],'voices':{", "'v", "':" STAGE_VOICE, "}}"}, 128, "voices"},
        {{"{'version':1,'events':[],'voices':{},'tempoMap':[{'beat':0,'bpm':9},",
          "{'beat':", ",'bpm':9}", "]}"},
         1023,
         "tempoMap"},
        {{"{'version':1,'layers':[" LAYER(
              "x", 1, NOTE(1, 0, 1, 60)) ",{'name':'y','length':1,'events':[" NOTE(1, 0, 1, 60) ",",
          "{'type':'stop','id':1,'beat':", "}", "]}]," SECTIONS("", "") "," STAGE_SOUND("") "}"},
         65534,
         "layers[1].events"},
    };
    for (size_t i = 0; i < ATC_COUNT(budgets); i++) {
        expect_limit(budgets[i].parts, budgets[i].limit, NULL);
        expect_limit(budgets[i].parts, budgets[i].limit + 1, budgets[i].place);
    }
    expect_limit((const char *const[]){"{'version':1,'events':[],'voices':{", "'v",
                                       "':{'algorithm':0,'feedback':0,'ops':[" LONG_OPERATOR
                                       "," LONG_OPERATOR "," LONG_OPERATOR "," LONG_OPERATOR "]}",
                                       "}}"},
                 128, "voices");
}

TEST(an_oversized_file_is_refused_unread) {
    const size_t size = (8U << 20U) + 1;
    char *spaces = memset(malloc(size), ' ', size);
    const char *path = write_bytes("big.opm.json", spaces, size);
    free(spaces);
    test_host host;
    test_host_init(&host);
    atc_project *project = NULL;
    assert_int_equal(atc_project_open(path, &host.host, &project), ATC_LIMIT_EXCEEDED);
    assert_non_null(strstr(expect_diagnostic(&host, "limit-exceeded")->message, "8 MiB"));
    assert_in_range(host.reads, 0, 1); // its first bytes, to tell it from a pack
}

TEST(a_damaged_pack_is_refused_or_opens_checked) {
    size_t size = 0;
    uint8_t *good = (uint8_t *)read_bytes(FORMAT_1, &size);
    uint8_t *bytes = malloc(size);
    atc_host quiet = atc_host_defaults();
    quiet.report = NULL;
    atc_project *project = NULL;
    for (size_t at = 0; at < size; at++) {
        memcpy(bytes, good, size);
        assert_int_not_equal(atc_project_open_memory(bytes, at, &quiet, &project), ATC_OK);
        bytes[at] ^= (uint8_t)(1U << at % 8);
        assert_int_not_equal(atc_project_open_memory(bytes, size, &quiet, &project), ATC_OK);
        pack_reseal((pack_range){bytes, size});
        atc_arrangement *arrangement = NULL;
        if (atc_project_open_memory(bytes, size, &quiet, &project) == ATC_OK) {
            assert_ok(atc_arrangement_create(project, NULL, &arrangement));
        }
        atc_arrangement_destroy(arrangement);
        atc_project_close(project);
    }
    free(bytes);
    free(good);
    assert_int_equal(atc_project_open(ATC_SOURCE_DIR "/tests/stored/music.mpack", &quiet, &project),
                     ATC_INVALID_DATA);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_field_comes_back_from_text_and_from_packs_old_and_new),
        cmocka_unit_test(files_in_the_origins_form_are_written_back_byte_for_byte),
        cmocka_unit_test(the_canonical_form_has_defaults_sorted_names_and_no_repeats),
        cmocka_unit_test(a_saved_or_packed_project_renders_the_same_bits),
        cmocka_unit_test(a_capture_holds_what_was_asked_for_and_starts_afresh),
        cmocka_unit_test(a_malformed_project_is_refused_by_name_and_the_playing_one_goes_on),
        cmocka_unit_test(each_budget_can_be_filled_but_not_passed),
        cmocka_unit_test(an_oversized_file_is_refused_unread),
        cmocka_unit_test(a_damaged_pack_is_refused_or_opens_checked),
    };
    const int failed = cmocka_run_group_tests(tests, NULL, NULL);
    stage_close();
    return failed;
}
