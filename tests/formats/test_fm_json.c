#include "base/host.h"
#include "formats/fm_voice.h"
#include "support/testing.h"

#include <json-c/json.h>
#include <stdio.h>
#include <stdlib.h>

#define ADSR "\"adsr\":{\"a\":0,\"d\":0.2,\"s\":0.6,\"r\":0.1}"
#define OP_WITH(more) "{\"ratio\":1,\"level\":0.8,\"detune\":0," ADSR more "}"
#define OP OP_WITH("")
#define VOICE(first, more) \
    "{\"algorithm\":4,\"feedback\":3,\"ops\":[" first "," OP "," OP "," OP "]" more "}"
#define LFO(more) ",\"lfo\":{\"rate\":1,\"amDepth\":0,\"pmDepth\":0" more "}"

static atc_status read_voice(const char *text, test_host *host, atc_fm_voice *voice) {
    test_host_init(host);
    atc_host resolved;
    assert_ok(atc_host_resolve(&host->host, &resolved));
    atc_arena arena = {.host = &resolved};
    atc_reporter reporter = {.host = &resolved};
    atc_json_document document = {.arena = &arena, .reporter = &reporter};
    assert_ok(atc_json_parse(&document, text, strlen(text)));
    const atc_json root = atc_json_root(&document);
    *voice = atc_fm_voice_read(&root);
    const atc_status status = document.status;
    atc_json_close(&document);
    atc_arena_free(&arena);
    return status;
}

static const char *text_of(json_object *object) {
    return json_object_to_json_string_ext(object, JSON_C_TO_STRING_PLAIN);
}

static atc_fm_voice assert_canonical(const char *text) {
    test_host host;
    atc_fm_voice voice;
    assert_ok(read_voice(text, &host, &voice));
    json_object *written = atc_fm_voice_write(&voice);
    assert_string_equal(text_of(written), text);
    json_object_put(written);
    return voice;
}

TEST(every_field_is_read_and_written) {
    const atc_fm_voice voice = assert_canonical(
        "{\"version\":8,\"algorithm\":2,\"feedback\":5,\"ops\":[{\"ratio\":0.30000000000000004,"
        "\"level\":0.5,\"detune\":-7,\"adsr\":{\"a\":1,\"d\":2,\"s\":0.25,\"r\":3,\"sr\":4},"
        "\"velocitySensitivity\":6,\"frequency\":20000,\"rateKeyScale\":1.5,\"noiseRate\":99,"
        "\"waveform\":\"camel\",\"keyScale\":{\"breakpoint\":50,\"leftDbPerOctave\":8,"
        "\"rightDbPerOctave\":9}}," OP "," OP "," OP "],\"lfo\":{\"rate\":5,\"amDepth\":0.1,"
        "\"pmDepth\":12,\"waveform\":\"noise\",\"delay\":2,\"phase\":0.75,\"sync\":\"global\","
        "\"amTargets\":[1,0,0.5,1],\"pmTargets\":[0,1,1,0.25]},\"modIndex\":16,\"name\":\"A_b-9\","
        "\"pitchEnvelope\":{\"a\":1,\"d\":2,\"r\":3,\"initial\":4,\"peak\":5,\"sustain\":6,"
        "\"final\":7},\"pan\":-1}");
    const atc_fm_operator op = {0.1 + 0.2, 0.5, -7, {1, 2, 0.25, 3, 4}, 6, 20000, 1.5, 99,
                                8,         9,   50, ATC_FM_CAMEL};
    const atc_fm_lfo lfo = {
        5, 0.1, 12, 2, 0.75, {1, 0, 0.5, 1}, {0, 1, 1, 0.25}, ATC_FM_LFO_NOISE, true};
    const atc_fm_pitch_envelope pitch = {1, 2, 3, 4, 5, 6, 7};
    assert_memory_equal(&voice.operators[0], &op, sizeof op);
    assert_memory_equal(&voice.lfo, &lfo, offsetof(atc_fm_lfo, global) + 1);
    assert_memory_equal(&voice.pitch_envelope, &pitch, sizeof pitch);
    assert_true(voice.algorithm == 2 && voice.feedback == 5 && voice.index == 16 &&
                voice.pan == -1);
}

TEST(a_saved_projects_voice_is_written_as_it_was) {
    json_object *project = json_object_from_file(data_path("songs/arrangement.opm.json"));
    (void)assert_canonical(
        text_of(json_object_object_get(json_object_object_get(project, "voices"), "lead")));
    json_object_put(project);
}

TEST(every_preset_can_be_saved) {
    for (int32_t i = 0; strcmp(atc_fm_preset_name(i), ATC_FM_KIT) != 0; i++) {
        atc_fm_voice voice = atc_fm_voice_defaults();
        assert_ok(atc_fm_preset_voice(atc_fm_preset_name(i), &voice));
        json_object *written = atc_fm_voice_write(&voice);
        const atc_fm_voice read = assert_canonical(text_of(written));
        assert_memory_equal(read.operators, voice.operators, sizeof voice.operators);
        json_object_put(written);
    }
}

TEST(a_field_needs_its_version) {
    static const struct {
        const char *text;
        int version;
    } cases[] = {
        {VOICE(OP_WITH(
                   ",\"keyScale\":{\"breakpoint\":1,\"leftDbPerOctave\":0,\"rightDbPerOctave\":0}"),
               ""),
         2},
        {VOICE(OP_WITH(",\"velocitySensitivity\":1"), ""), 3},
        {VOICE(OP, LFO(",\"waveform\":\"saw\"")), 4},
        {VOICE(OP_WITH(",\"frequency\":1"), ""), 5},
        {VOICE(OP, LFO(",\"sync\":\"note\"")), 5},
        {VOICE(OP, LFO(",\"amTargets\":[true,false,1,0]")), 6},
        {VOICE(OP_WITH(",\"waveform\":\"saw\""), ""), 7},
        {VOICE(OP, LFO(",\"waveform\":\"noise\"")), 8},
        {VOICE(OP, ",\"pan\":0"), 8}};
    for (size_t i = 0; i < ATC_COUNT(cases); i++) {
        for (int version = 1; version <= 9; version++) {
            char text[1024];
            (void)snprintf(text, sizeof text, "{\"version\":%d,%s", version, cases[i].text + 1);
            test_host host;
            atc_fm_voice voice;
            assert_int_equal(read_voice(text, &host, &voice),
                             version >= cases[i].version && version < 9 ? ATC_OK
                                                                        : ATC_INVALID_DATA);
        }
    }
}

TEST(a_fault_is_refused_at_its_place) {
    static const char *const cases[][3] = {
        {VOICE(OP, ",\"modindex\":1"), "unknown-field", "modindex"},
        {VOICE(OP, ",\"modIndex\":17"), "out-of-range", "modIndex"},
        {VOICE(OP, ",\"name\":\"two words\""), "invalid-value", "name"},
        {VOICE(OP, ",\"pitchEnvelope\":{\"a\":1}"), "missing-field", "pitchEnvelope.d"},
        {VOICE(OP, LFO(",\"pmTargets\":[1,1,2,1]")), "out-of-range", "lfo.pmTargets[2]"},
        {VOICE(OP_WITH(",\"frequency\":0"), ""), "out-of-range", "ops[0].frequency"},
        {VOICE(OP_WITH(",\"waveform\":\"tri\""), ""), "invalid-value", "ops[0].waveform"},
        {VOICE("{\"ratio\":1,\"level\":1,\"detune\":0}", ""), "missing-field", "ops[0].adsr"},
        {VOICE("null", ""), "missing-field", "ops[0]"},
        {VOICE("3", ""), "wrong-type", "ops[0]"},
        {VOICE(OP "," OP, ""), "invalid-value", "ops"},
        {"{}", "missing-field", "algorithm"}};
    for (size_t i = 0; i < ATC_COUNT(cases); i++) {
        test_host host;
        atc_fm_voice voice;
        assert_int_equal(read_voice(cases[i][0], &host, &voice), ATC_INVALID_DATA);
        assert_string_equal(expect_diagnostic(&host, cases[i][1])->place, cases[i][2]);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_field_is_read_and_written),
        cmocka_unit_test(a_saved_projects_voice_is_written_as_it_was),
        cmocka_unit_test(every_preset_can_be_saved),
        cmocka_unit_test(a_field_needs_its_version),
        cmocka_unit_test(a_fault_is_refused_at_its_place),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
