// The manifest reader and the compiler behind it, through atc_music_open.
#include "formats/manifest.h"
#include "plan/music.h"
#include "support/audio.h"

#include <locale.h>
#include <math.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

// Manifests here are written with ' for ".
#define MUSIC(rest) "{'tempo': 120, 'sections': [{'id': 'a', 'bars': 1}], " rest "}"
#define SECTION(rest) "{'tempo': 120, 'sections': [{'id': 'a', 'bars': 1, " rest "}]}"
#define RULE(rest)                                                                      \
    "{'tempo': 120, 'parameters': [{'name': 'area', 'labels': ['Calm', 'Combat']}], "   \
    "'sections': [{'id': 'calm', 'bars': 1}, {'id': 'hit', 'kind': 'stinger', 'bars': " \
    "1}], 'transitions': [{" rest "}]}"
#define CURVE(rest) \
    MUSIC("'layers': [{'id': 'pad'}], 'parameters': [{'name': 'heat'}], 'curves': [{" rest "}]")

static test_host host;

static const char *write_json(const char *name, const char *text) {
    char *json = strdup(text);
    assert_non_null(json);
    for (char *quote = strchr(json, '\''); quote != NULL; quote = strchr(quote, '\'')) {
        *quote = '"';
    }
    const char *path = write_text(name, json);
    free(json);
    return path;
}

static atc_status open_path(const char *path, atc_music **music) {
    test_host_init(&host);
    atc_music_options options = atc_music_options_defaults();
    options.host = &host.host;
    return atc_music_open(path, &options, music);
}

static atc_music *open_clean(const char *path) {
    atc_music *music = NULL;
    const atc_status status = open_path(path, &music);
    assert_string_equal(host.diagnostics[0].message, "");
    assert_ok(status);
    return music;
}

static void write_stem(const char *name, int64_t frames, int32_t rate) {
    float *noise = make_noise(frames, 1, 0.5);
    (void)write_wav(name, noise, frames, rate);
    free(noise);
}

static int write_stems(void **state) {
    (void)state;
    write_stem("a.wav", 5000, 48000);
    write_stem("b.wav", 3000, 48000);
    (void)write_text("junk.wav", "not audio");
    return 0;
}

typedef struct fault {
    const char *text, *id, *place, *remedy;
} fault;

static void expect_only(const fault *expected, atc_severity severity) {
    const test_diagnostic *got = &host.diagnostics[0];
    if (host.diagnostic_count != 1 || got->severity != severity ||
        strcmp(got->id, expected->id) != 0 || strcmp(got->place, expected->place) != 0 ||
        strstr(got->remedy, expected->remedy) == NULL || strstr(got->file, ".mmusic") == NULL) {
        fail_msg("%.200s\ngave %d diagnostics, first %s at \"%s\": %s; %s", expected->text,
                 (int)host.diagnostic_count, got->id, got->place, got->message, got->remedy);
    }
}

static void expect_refusal(const char *path, const fault *expected, atc_status status) {
    atc_music *music = NULL;
    const atc_status got = open_path(path, &music);
    expect_only(expected, ATC_SEVERITY_ERROR);
    assert_int_equal(got, status);
    assert_null(music);
    assert_int_equal(host.live_allocations, 0);
}

static const fault errors[] = {
    {"", "syntax", "", "JSON object"},
    {"{'tempo': 120", "syntax", "", "close every"},
    {"{'a': {'tempo': 120} // cut", "syntax", "", "close every"},
    {MUSIC("") " /* open", "syntax", "", "close every"},
    {MUSIC("") " extra", "syntax", "", "remove it"},
    {MUSIC("") MUSIC(""), "syntax", "", "remove it"},
    {"[]", "wrong-type", "", "{ and }"},
    {"null", "wrong-type", "", "{ and }"},
    {MUSIC("'uid': 'caf\xE9 x'"), "wrong-encoding", "", "UTF-8"},
    {MUSIC("'uid': 'a\\u0000b'"), "invalid-value", "uid", "u0000"},
    {MUSIC("'bake': {'x': [1, NaN]}"), "out-of-range", "bake.x[1]", "ordinary"},
    {SECTION("'tempo': 1e999"), "out-of-range", "sections[0].tempo", "ordinary"},
    {"{'tempo': 120}", "no-playable-section", "sections", "kind"},
    {SECTION("'kind': 'stinger'"), "no-playable-section", "sections", "kind"},
    {"{'sections': [{'id': 'a'}]}", "missing-field", "tempo", "quarter notes"},
    {"{'tempo': '120'}", "wrong-type", "tempo", "without quotes"},
    {"{'tempo': 0}", "out-of-range", "tempo", "1 to 1000"},
    {"{'tempo': 1000.5}", "out-of-range", "tempo", "1 to 1000"},
    {"{'sections': {}}", "wrong-type", "sections", "list"},
    {"{'sections': [null]}", "wrong-type", "sections[0]", "remove"},
    {"{'sections': ['a']}", "wrong-type", "sections[0]", "object"},
    {"{'tempo': 9, 'sections': [{}]}", "missing-field", "sections[0].id", "value"},
    {"{'tempo': 9, 'sections': [{'id': '*'}]}", "invalid-value", "sections[0].id", "another"},
    {"{'tempo': 9, 'sections': [{'id': 'a'}, {'id': 'a'}]}", "duplicate-id", "sections[1].id",
     "rename"},
    {"{'tempo': 1, 'sections': [{'id': 'a', 'bars': 361}]}", "out-of-range", "sections[0].bars",
     "24 hours"},
    {MUSIC("'format': 0"), "out-of-range", "format", "use 1"},
    {MUSIC("'sampleRate': 0"), "out-of-range", "sampleRate", "8000 to 192000"},
    {MUSIC("'sampleRate': 7999"), "out-of-range", "sampleRate", "8000 to 192000"},
    {MUSIC("'sampleRate': 192001"), "out-of-range", "sampleRate", "8000 to 192000"},
    {MUSIC("'timeSignature': '3/4'"), "wrong-type", "timeSignature", "[3, 4]"},
    {MUSIC("'timeSignature': [3]"), "wrong-type", "timeSignature", "[3, 4]"},
    {MUSIC("'timeSignature': [33, 4]"), "out-of-range", "timeSignature[0]", "1 to 32"},
    {MUSIC("'timeSignature': [4, 3]"), "out-of-range", "timeSignature[1]", "16 or 32"},
    {MUSIC("'timeSignature': [4, 64]"), "out-of-range", "timeSignature[1]", "16 or 32"},
    {MUSIC("'layers': [{'id': 'x'}, {'id': 'x'}]"), "duplicate-id", "layers[1].id", "rename"},
    {MUSIC("'layers': [{'id': 'x', 'filter': 'low'}]"), "invalid-value", "layers[0].filter",
     "\"lowpass\""},
    {MUSIC("'parameters': [{'name': 'p', 'min': 2}]"), "out-of-range", "parameters[0].max", "min"},
    {MUSIC("'parameters': [{'name': 'p', 'default': 2}]"), "out-of-range", "parameters[0].default",
     "max"},
    {MUSIC("'parameters': [{'name': 'p', 'kind': 'discrete', 'max': 2.5}]"), "out-of-range",
     "parameters[0].max", "whole"},
    {MUSIC("'parameters': [{'name': 'p', 'riseSpeed': -1}]"), "out-of-range",
     "parameters[0].riseSpeed", "0 to jump"},
    {MUSIC("'parameters': [{'name': 'p', 'kind': 'labeled'}]"), "missing-field",
     "parameters[0].labels", "list"},
    {MUSIC("'parameters': [{'name': 'p', 'labels': ['x', 'x']}]"), "duplicate-id",
     "parameters[0].labels[1]", "rename"},
    {SECTION("'bars': 0"), "out-of-range", "sections[0].bars", "whole"},
    {SECTION("'bars': 2.5"), "out-of-range", "sections[0].bars", "whole"},
    {SECTION("'bars': 99999999999999999999"), "out-of-range", "sections[0].bars", "whole"},
    {SECTION("'lengthFrames': -5"), "out-of-range", "sections[0].lengthFrames", "frames"},
    {SECTION("'loop': 'yes'"), "wrong-type", "sections[0].loop", "true or false"},
    {SECTION("'duckDb': 3"), "out-of-range", "sections[0].duckDb", "0 dB"},
    {SECTION("'kind': 'stinger', 'quantize': 'sectionEnd'"), "invalid-value",
     "sections[0].quantize", "\"beat\""},
    {SECTION("'then': ['a']"), "wrong-type", "sections[0].then", "shuffle"},
    {SECTION("'then': {'any': ['a']}"), "invalid-value", "sections[0].then", "shuffle"},
    {SECTION("'then': {'random': [{'to': 'a', 'weight': 0}]}"), "out-of-range",
     "sections[0].then.random[0].weight", "weight"},
    {SECTION("'tempoMap': [{'beat': 1}]"), "missing-field", "sections[0].tempoMap[0].bpm", "value"},
    {SECTION("'tempoMap': [{'beat': 1, 'bpm': 90}, {'beat': 1, 'bpm': 80}]"), "duplicate-point",
     "sections[0].tempoMap[1].beat", "remove"},
    {SECTION("'meterMap': [{'bar': 2, 'timeSignature': [5, 5]}]"), "out-of-range",
     "sections[0].meterMap[0].timeSignature[1]", "16 or 32"},
    {SECTION("'markers': [{'name': 'm'}]"), "missing-field", "sections[0].markers[0]", "beat"},
    {SECTION("'markers': [{'beat': 4.5}]"), "out-of-range", "sections[0].markers[0].beat",
     "inside"},
    {SECTION("'stems': ['a.wav']"), "wrong-type", "sections[0].stems", "drums.wav"},
    {SECTION("'stems': {'x': 3}"), "wrong-type", "sections[0].stems.x", "path"},
    {SECTION("'stems': {'x': ''}"), "missing-field", "sections[0].stems.x", "null"},
    {SECTION("'stems': {'x': {'file': 'a.wav'}}"), "missing-field", "sections[0].stems.x", "body"},
    {SECTION("'stems': {'x': {'body': {'uid': 'u'}}}"), "missing-field",
     "sections[0].stems.x.body.path", "value"},
    {SECTION(
         "'stems': {'x': {'takes': ['a.wav', {'body': {'path': 'a.wav', 'entryFrames': -1}}]}}"),
     "out-of-range", "sections[0].stems.x.takes[1].body.entryFrames", "frames"},
    {CURVE("'layer': 'pad', 'parameter': 'heat', 'points': [0, 1]"), "wrong-type",
     "curves[0].points[0]", "pairs"},
    {CURVE("'layer': 'pad', 'points': [[0, 1]]"), "missing-field", "curves[0].parameter", "value"},
    {RULE("'from': 'calm'"), "missing-field", "transitions[0].to", "value"},
    {RULE("'to': 'calm', 'quantize': 'Bar'"), "invalid-value", "transitions[0].quantize",
     "\"bar\""},
    {RULE("'to': 'calm', 'every': 0"), "out-of-range", "transitions[0].every", "bars"},
    {RULE("'to': 'calm', 'fadeOutBeats': -1"), "out-of-range", "transitions[0].fadeOutBeats",
     "0 to 1024"},
    {RULE("'to': 'calm', 'entry': {}"), "missing-field", "transitions[0].entry.marker", "value"},
    {RULE("'to': 'calm', 'when': {'parameter': 'area', 'value': 1}"), "missing-field",
     "transitions[0].when", "\"all\""},
    {RULE("'to': 'calm', 'when': {'all': [{'parameter': 'area', 'value': 1}, "
          "{'parameter': 'area', 'value': true}]}"),
     "wrong-type", "transitions[0].when.all[1].value", "label"},
    {RULE("'to': 'calm', 'when': {'any': [{'parameter': 'area', 'op': '=', 'value': 1}]}"),
     "invalid-value", "transitions[0].when.any[0].op", "\"==\""},
};

TEST(a_bad_manifest_gets_one_error_with_its_place_and_remedy) {
    for (size_t i = 0; i < ATC_COUNT(errors); i++) {
        expect_refusal(write_json("bad.mmusic", errors[i].text), &errors[i], ATC_INVALID_DATA);
    }
}

static const fault warnings[] = {
    {MUSIC("'start': 'zzz'"), "unknown-section", "start", "\"sections\""},
    {MUSIC("'sample_rate': 44100"), "unknown-field", "sample_rate", "\"sampleRate\"?"},
    {MUSIC("'parameters': [{'name': 'p', 'labels': ['x'], 'default': 'y'}]"), "unknown-label",
     "parameters[0].default", "labels"},
    {"{'tempo': 9, 'sections': [{'id': 'a'}]}", "no-length", "sections[0]", "bars"},
    {SECTION("'lopo': true"), "unknown-field", "sections[0].lopo", "\"loop\"?"},
    {SECTION("'then': 'A'"), "unknown-section", "sections[0].then", "\"a\"?"},
    {SECTION("'then': {'shuffle': ['a', 'zz', 'zz']}"), "unknown-section",
     "sections[0].then.shuffle[1]", "\"sections\""},
    {SECTION("'markers': [{'beat': 4}]"), "marker-at-end", "sections[0].markers[0].beat", "next"},
    {SECTION("'stems': {'x': 'gone.wav', 'y': './gone.wav', 'z': 'a.wav'}"), "missing-stem",
     "sections[0].stems.x", "path"},
    {"{'tempo': 120, 'sections': [{'id': 'a', 'stems': {'x': 'gone.wav'}, "
     "'markers': [{'beat': 9}]}]}",
     "missing-stem", "sections[0].stems.x", "path"},
    {SECTION("'stems': {'x': {'body': 'a.wav', 'tail': 'junk.wav'}}"), "broken-stem",
     "sections[0].stems.x.tail", "export"},
    {SECTION("'stems': {'x': {'body': {'path': 'a.wav', 'entryFrames': 5001}}}"), "entry-past-end",
     "sections[0].stems.x.body.entryFrames", "own frames"},
    {"{'tempo': 9, 'layers': [{'id': 'drums'}], 'sections': [{'id': 'a', 'stems': {'drum': "
     "'a.wav'}}, {'id': 'b', 'stems': {'drum': 'b.wav'}}]}",
     "unknown-layer", "sections[0].stems.drum", "\"drums\"?"},
    {CURVE("'layer': 'pad', 'parameter': 'heta', 'points': [[0, 0]]"), "unknown-parameter",
     "curves[0].parameter", "\"heat\"?"},
    {CURVE("'layer': 'pad', 'parameter': 'heat'"), "empty-curve", "curves[0].points", "points"},
    {CURVE("'layer': 'pad', 'parameter': 'heat', 'target': 'cutoff', 'points': [[0, 99]]"),
     "no-filter", "curves[0].target", "lowpass"},
    {RULE("'to': 'clam'"), "unknown-section", "transitions[0].to", "\"calm\"?"},
    {RULE("'to': 'hit'"), "wrong-kind", "transitions[0].to", "kind"},
    {RULE("'to': 'calm', 'segment': 'hit'"), "wrong-kind", "transitions[0].segment", "kind"},
    {RULE("'to': 'calm', 'from': ['calm', 'x']"), "unknown-section", "transitions[0].from[1]",
     "\"sections\""},
    {RULE("'to': 'calm', 'except': 'clam'"), "unknown-section", "transitions[0].except[0]",
     "\"calm\"?"},
    {RULE("'to': 'calm', 'from': 'calm', 'except': 'calm'"), "impossible-rule",
     "transitions[0].except", "take a section out"},
    {RULE("'to': 'calm', 'except': '*'"), "impossible-rule", "transitions[0].except",
     "take a section out"},
    {RULE("'to': 'calm', 'entry': {'marker': 'm'}"), "unknown-marker",
     "transitions[0].entry.marker", "\"markers\""},
    {RULE("'to': '@previous', 'entry': {'marker': 'm'}"), "unknown-marker",
     "transitions[0].entry.marker", "resume"},
    {RULE("'to': 'calm', 'when': {'all': [{'parameter': 'area', 'value': 'combat'}]}"),
     "unknown-label", "transitions[0].when.all[0].value", "\"Combat\"?"},
};

TEST(a_flaw_gets_one_warning_and_the_rest_loads) {
    for (size_t i = 0; i < ATC_COUNT(warnings); i++) {
        atc_music *music = NULL;
        const atc_status status = open_path(write_json("flawed.mmusic", warnings[i].text), &music);
        expect_only(&warnings[i], ATC_SEVERITY_WARNING);
        assert_ok(status);
        assert_int_equal(music->warning_count, 1);
        atc_music_close(music);
    }
}

TEST(a_syntax_error_gives_its_line) {
    static const fault syntax = {"", "syntax", "", "commas"};
    expect_refusal(write_json("bad.mmusic", "{\r\n'tempo': 120,\r\n'uid' 'x',\r\n'a': 1}\r\n"),
                   &syntax, ATC_INVALID_DATA);
    assert_int_equal(host.diagnostics[0].line, 3);
}

TEST(files_that_are_not_manifests_are_refused_by_cause) {
    expect_refusal(temp_path("none.mmusic"), &(fault){"", "file-not-found", "", "path"},
                   ATC_NOT_FOUND);
    expect_refusal(write_bytes("wide.mmusic", "\xFF\xFE{\0}\0", 6),
                   &(fault){"", "wrong-encoding", "", "UTF-8"}, ATC_INVALID_DATA);
    expect_refusal(write_wav("stem.mmusic", (const float[2]){0}, 1, 48000),
                   &(fault){"", "not-a-manifest", "", "attacca import"}, ATC_INVALID_DATA);
    const char *large = write_text("large.mmusic", "{}");
    assert_int_equal(truncate(large, (16 << 20) + 1), 0);
    expect_refusal(large, &(fault){"", "limit-exceeded", "", "16 MiB"}, ATC_LIMIT_EXCEEDED);
    assert_int_equal(host.reads, 1); // of the first bytes, which tell a pack
}

// `before`, then `count` items that each hold their number, then `after`.
static const char *write_many(const char *const parts[4], int32_t count) {
    char *text = NULL;
    size_t size = 0;
    FILE *stream = open_memstream(&text, &size);
    (void)fputs(parts[0], stream);
    for (int32_t i = 0; i < count; i++) {
        (void)fprintf(stream, "%s%d%s,", parts[1], (int)i, parts[2]);
    }
    (void)fputs(parts[3], stream);
    assert_int_equal(fclose(stream), 0);
    const char *path = write_json("many.mmusic", text);
    free(text);
    return path;
}

TEST(each_limit_is_reached_and_not_passed) {
#define HEAD "{'tempo': 120, 'sections': [{'id': 'a', 'bars': 1"
    static const struct {
        const char *parts[4];
        int32_t limit;
        const char *place, *remedy;
    } limits[] = {
        {{HEAD "}], 'layers': [", "{'id': 'l", "'}", "]}"}, 16, "layers", "16 layers"},
        {{HEAD ", 'stems': {", "'l", "': {}", "}}]}"}, 16, "sections[0].stems.l16", "16 layers"},
        {{HEAD "}, {'id': 's', 'kind': 'stinger', 'bars': 1, 'stems': {", "'l", "': {}", "}}]}"},
         16,
         "sections[1].stems.l16",
         "16 stems"},
        {{"{'tempo': 120, 'sections': [", "{'bars': 1, 'id': 's", "'}", "]}"},
         4096,
         "sections",
         "4096 sections"},
        {{HEAD "}], 'transitions': [", "{'to': 'a', 'x': ", "}", "]}"},
         4096,
         "transitions",
         "4096 rules"},
        {{HEAD "}], 'parameters': [", "{'name': 'p", "'}", "]}"},
         256,
         "parameters",
         "256 parameters"},
        {{HEAD ", 'then': {'random': [", "{'to': 'a', 'weight': 1", "}", "]}}]}"},
         64,
         "sections[0].then.random",
         "64 choices"},
        {{HEAD ", 'stems': {'x': {'takes': [", "{'weight': 1", "}", "]}}}]}"},
         64,
         "sections[0].stems.x.takes",
         "64 takes"},
    };
    for (size_t i = 0; i < ATC_COUNT(limits); i++) {
        atc_music_close(open_clean(write_many(limits[i].parts, limits[i].limit)));
        const fault over = {limits[i].place, "limit-exceeded", limits[i].place, limits[i].remedy};
        expect_refusal(write_many(limits[i].parts, limits[i].limit + 1), &over, ATC_LIMIT_EXCEEDED);
    }
    static const char *const empties[] = {"{'x': [", "[", "]", "]}"};
    expect_refusal(write_many(empties, 500000), &(fault){"", "limit-exceeded", "", "500000"},
                   ATC_LIMIT_EXCEEDED);
}

TEST(the_least_manifest_takes_every_default_however_it_is_saved) {
    write_stem("slow.wav", 4410, 44100);
    atc_music *music = open_clean(
        write_json("least.mmusic",
                   "\xEF\xBB\xBF// theme\r\n{'tempo': 90.5, 'start': null, 'notes': {'a': 1},\r\n"
                   "'sections': [{'id': 'hit', 'kind': 'stinger', 'stems': {'mix': 'slow.wav'}},"
                   "{'id': 'Forêt', /* c */ 'stems': {'pad': 'a.wav', 'x': null,},},],} // end"));
    const atc_plan *plan = &music->plan;
    assert_int_equal(plan->sample_rate, 44100);
    assert_int_equal(plan->start, 1);
    assert_int_equal(plan->layer_count, 1);
    assert_string_equal(plan->layers[0].name, "pad");
    atc_section_info info;
    assert_ok(atc_music_get_section(music, 1, &info));
    assert_string_equal(info.name, "Forêt");
    assert_false(info.loop);
    assert_near(info.tempo, 90.5, 0);
    assert_int_equal(info.numerator, 4);
    assert_int_equal(info.length_frames, 4594);
    atc_music_close(music);
}

static const char everything[] =
    "{'uid': 'mus_1', 'tempo': 120, 'timeSignature': [3, 4], 'start': 'Second',"
    "'parameters': [{'name': 'heat', 'min': -1, 'max': 2, 'default': 0.5, 'seekSpeed': 2, "
    "  'fallSpeed': 0.25}, {'name': 'area', 'labels': ['Calm', 'Boss'], 'default': 'Boss'},"
    "  {'name': 'wave', 'kind': 'discrete', 'min': 1, 'max': 5, 'labels': ['left over']}],"
    "'layers': [{'id': 'pad', 'filter': 'highpass', 'quantize': 'bars', 'every': 2, "
    "  'fadeBeats': 1.5}, {'id': 'lead', 'filter': 'lowpass'}],"
    "'curves': [{'layer': 'pad', 'parameter': 'heat', 'target': 'cutoff', 'shape': 'smooth', "
    "  'points': [[1, 99999], [0, 1]]}, {'layer': 'lead', 'parameter': 'wave', "
    "  'points': [[1, -200], [2, 50]]}],"
    "'sections': [{'id': 'a', 'bars': 2, 'loop': true, 'loopCount': 3, 'loopPickup': false,"
    "  'minDwellBeats': 6, 'then': {'shuffle': ['a', {'to': 'b', 'weight': 2}]},"
    "  'stems': {'lead': {'order': 'sequence', 'takes': ['a.wav', {'weight': 3, "
    "    'body': {'path': 'b.wav', 'entryFrames': 100}, 'tail': {'path': 'a.wav'}}]}},"
    "  'markers': [{'name': 'late', 'beat': 3, 'exit': true, 'tails': {'pad': {'path': 'b.wav'},"
    "    'lead': null}}, {'name': 'early', 'frame': 7}]},"
    "  {'id': 'b', 'name': 'Second', 'bars': 2, 'tempo': 60, 'loop': true, 'then': 'a',"
    "  'tempoMap': [{'beat': 3, 'bpm': 120}], 'meterMap': [{'bar': 2, 'timeSignature': [7, 8]}]},"
    "  {'id': 'fill', 'kind': 'transition', 'bars': 1, 'loop': true},"
    "  {'id': 'hit', 'kind': 'stinger', 'quantize': 'bar', 'cooldownSeconds': 2, 'duckDb': -20,"
    "  'duckAttackSeconds': 0.01, 'duckReleaseSeconds': 1, 'stems': {'mix': 'b.wav'}}],"
    "'transitions': [{'from': ['b', 'a', 'b'], 'to': 'a', 'entry': {'marker': 'late'},"
    "  'when': {'all': [{'parameter': 'area', 'value': 'Boss'}], 'any': [{'parameter': 'heat', "
    "  'op': '>=', 'value': 0.3}]}, 'quantize': 'exitMarker', 'fadeInBeats': 2, "
    "  'fadeCurve': 'equalPower', 'segment': 'fill', 'stinger': 'hit', 'minDwellBeats': 4},"
    "  {'from': '*', 'to': '@previous', 'when': {}, 'entry': 'resume'}, {'from': 'a', 'to': 'b'}]}";

static void check_parameters_and_layers(const atc_plan *plan) {
    const atc_plan_parameter *heat = &plan->parameters[0];
    assert_true(heat->min == -1 && heat->max == 2 && heat->initial == 0.5F);
    assert_true(heat->rise_speed == 2 && heat->fall_speed == 0.25F);
    assert_true(heat->cutoff_layers == 1 && heat->volume_layers == 0 && heat->in_rules);
    assert_true(plan->parameters[1].kind == ATC_PARAMETER_LABELED);
    assert_true(plan->parameters[1].initial == 1);
    const atc_plan_parameter *wave = &plan->parameters[2];
    assert_true(wave->initial == 1 && wave->label_count == 0 && wave->volume_layers == 2);
    assert_false(wave->in_rules);

    const atc_plan_layer *pad = &plan->layers[0];
    assert_true(pad->filter == ATC_FILTER_HIGHPASS && pad->quantum == ATC_QUANTUM_BARS);
    assert_true(pad->every == 2 && pad->fade_beats == 1.5);
    assert_true(pad->curves[0].shape == ATC_SHAPE_SMOOTH && !pad->curves[0].stepped);
    assert_near(pad->curves[0].points[0].y, log(20), 1e-12);
    assert_near(pad->curves[0].points[1].y, log(20000), 1e-12);
    const atc_plan_layer *lead = &plan->layers[1];
    assert_true(lead->filter == ATC_FILTER_NONE && lead->curves[0].stepped);
    assert_true(lead->curves[0].points[0].y == -80 && lead->curves[0].points[1].y == 24);
}

static void check_sections(const atc_plan *plan) {
    const atc_plan_section *a = &plan->sections[0];
    assert_true(a->length == 144000 && a->pickup == 100 && a->tail == 5000);
    assert_true(a->passes == 3 && !a->loop_pickup && a->min_dwell_beats == 6);
    assert_true(a->then_choice.order == ATC_ORDER_SHUFFLE && a->then[1] == 1);
    assert_true(a->then_choice.weights[1] == 2);
    assert_true(a->stem_count == 2 && a->stems[0].takes[0].body == -1);
    const atc_plan_stem *lead = &a->stems[1];
    assert_true(lead->choice.count == 2 && lead->choice.order == ATC_ORDER_SEQUENCE);
    assert_true(lead->choice.weights[1] == 3 && lead->takes[1].tail == lead->takes[0].body);
    assert_true(plan->choice_state_count == 2 && lead->choice.state != a->then_choice.state);
    const atc_plan_marker *late = &a->markers[1];
    assert_true(a->markers[0].frame == 7 && !a->markers[0].tail_point);
    assert_true(late->frame == 72000 && late->exit && late->tail_frames == 3000);
    assert_true(late->tails[0] == lead->takes[1].body && late->tails[1] == -1);

    const atc_plan_section *b = &plan->sections[1];
    assert_int_equal(b->length, 3 * 48000 + 7 * 12000);
    assert_true(b->beat_count == 10 && b->passes == 0 && b->then_choice.count == 0);
    assert_int_equal(plan->sections[2].passes, 1);
    const atc_plan_section *hit = &plan->sections[3];
    assert_true(hit->stems[0].layer == -1 && hit->quantum == ATC_QUANTUM_BAR);
    assert_true(hit->cooldown == 96000 && hit->duck_attack == 480 && hit->duck_release == 48000);
    assert_near(hit->duck_gain, 0.1, 1e-7);
}

static void check_rules(const atc_plan_rule *rules) {
    const atc_plan_move *move = &rules[0].move;
    assert_true(rules[0].from_count == 2 && rules[0].from[0] == 0 && rules[0].from[1] == 1);
    assert_true(rules[0].all[0].value == 1 && rules[0].any[0].op == ATC_GREATER_OR_EQUAL);
    assert_true(rules[0].any[0].value == 0.3F && rules[0].min_dwell_beats == 4);
    assert_true(move->entry == ATC_ENTRY_MARKER && move->entry_marker == 1);
    assert_true(move->quantum == ATC_QUANTUM_EXIT_MARKER && move->segment == 2);
    assert_true(move->stinger == 3 && move->fade_curve == ATC_FADE_EQUAL_POWER);
    assert_true(move->fade_in_beats == 2 && move->fade_out_beats == ATC_UNSET);
    assert_true(rules[1].from_any && rules[1].automatic && rules[1].to == ATC_TO_PREVIOUS);
    assert_int_equal(rules[1].move.entry, ATC_ENTRY_RESUME);
    assert_true(!rules[2].automatic && !rules[2].from_any && rules[2].from_count == 1);
    assert_true(rules[2].move.quantum == ATC_QUANTUM_BAR && rules[2].move.segment == -1);
    assert_true(rules[2].move.entry == ATC_ENTRY_START);
    assert_true(rules[2].move.fade_curve == ATC_FADE_LINEAR);
}

static void check_everything(void) {
    atc_music *music = open_clean(write_json("everything.mmusic", everything));
    assert_string_equal(music->plan.uid, "mus_1");
    assert_int_equal(music->plan.start, 1);
    assert_int_equal(music->source_count, 2);
    check_parameters_and_layers(&music->plan);
    check_sections(&music->plan);
    check_rules(music->plan.rules);
    atc_music_close(music);
}

TEST(every_field_reaches_the_plan) {
    check_everything();
}

static void check_section_is_sound(const atc_music *music, const atc_plan_section *section) {
    assert_true(section->length >= 1 && section->beat_count >= 1 && section->length_beats > 0);
    for (int32_t i = 0; i < section->stem_count; i++) {
        for (int32_t j = 0; j < section->stems[i].choice.count; j++) {
            const atc_plan_take *take = &section->stems[i].takes[j];
            assert_true(take->body < music->source_count && take->tail < music->source_count);
            assert_in_range(take->entry, 0, section->pickup);
        }
    }
    for (int32_t i = 0; i < section->marker_count; i++) {
        assert_in_range(section->markers[i].frame, 0, section->length - 1);
    }
    for (int32_t i = 0; i < section->then_choice.count; i++) {
        assert_int_equal(music->plan.sections[section->then[i]].kind, ATC_KIND_SECTION);
    }
}

// The end of the value that starts at `text`.
static const char *end_of_value(const char *text) {
    for (int32_t depth = 0; depth > 0 || strchr(",]}", *text) == NULL; text++) {
        depth += (*text == '[' || *text == '{') - (*text == ']' || *text == '}');
    }
    return text;
}

TEST(any_value_in_any_field_gives_a_sound_plan_or_one_error) {
    static const char *const values[] = {"null", "0",  "-1",  "1e-300", "1000", "1e18",
                                         "true", "''", "'b'", "[]",     "[{}]", "{}"};
    int32_t loaded = 0;
    for (const char *at = strchr(everything, ':'); at != NULL; at = strchr(at + 1, ':')) {
        for (size_t i = 0; i < ATC_COUNT(values); i++) {
            char text[2 * sizeof everything + 16];
            (void)snprintf(text, sizeof text, "%.*s:%s%s", (int)(at - everything), everything,
                           values[i], end_of_value(at));
            atc_music *music = NULL;
            if (open_path(write_json("odd.mmusic", text), &music) != ATC_OK) {
                assert_in_range(host.diagnostic_count, 1, ATC_COUNT(host.diagnostics));
                const test_diagnostic *last = &host.diagnostics[host.diagnostic_count - 1];
                assert_true(last->severity == ATC_SEVERITY_ERROR && last->place[0] != '\0');
                continue;
            }
            loaded++;
            for (int32_t j = 0; j < music->plan.section_count; j++) {
                check_section_is_sound(music, &music->plan.sections[j]);
            }
            atc_music_close(music);
        }
    }
    assert_true(loaded > 100);
}

// Few machines have such a locale installed, but most can build one.
static bool use_german_numbers(void) {
    char output[1024];
    (void)snprintf(output, sizeof output, "%s", temp_path("locales/comma"));
    char *const arguments[] = {"localedef", "-i", "de_DE", "-f", "ISO-8859-1", output, NULL};
    pid_t child = 0;
    return posix_spawnp(&child, arguments[0], NULL, NULL, arguments, (char *[]){NULL}) == 0 &&
           waitpid(child, NULL, 0) == child && setenv("LOCPATH", temp_path("locales"), 1) == 0 &&
           setlocale(LC_NUMERIC, "comma") != NULL && unsetenv("LOCPATH") == 0;
}

TEST(a_locale_with_a_decimal_comma_changes_nothing) {
    if (!use_german_numbers()) {
        skip();
    }
    assert_string_equal(localeconv()->decimal_point, ",");
    check_everything();
    (void)setlocale(LC_NUMERIC, "C");
}

TEST(a_newer_format_plays_what_is_understood_with_one_warning) {
    static const fault newer = {
        "{'format': 2, 'tempo': 120, 'tempi': 3, 'layers': [{'id': 'x', 'filter': 'comb'}],"
        "'parameters': [{'name': 'v', 'kind': 'vector', 'min': [0, 0]}, {'name': 'p'}],"
        "'curves': [{'layer': 'x', 'parameter': 'p', 'target': 'pan', 'points': 'round'},"
        "  {'layer': 'x', 'parameter': 'p', 'target': 'cutoff', 'points': [[0, 99]]}],"
        "'sections': [{'id': 'n', 'kind': 'drone'}, {'id': 'a', 'bars': 1, 'then': {'markov': 1}}],"
        "'transitions': [{'to': 'a', 'quantize': 'phrase'}, {'to': 'a', 'when': {'not': []}},"
        "  {'to': 'a', 'when': {'all': [{'parameter': 'p', 'op': 'in', 'value': [1]}]}},"
        "  {'to': 'n'}, {'to': 'a'}]}",
        "newer-format", "format", "update"};
    atc_music *music = NULL;
    assert_ok(open_path(write_json("newer.mmusic", newer.text), &music));
    expect_only(&newer, ATC_SEVERITY_WARNING);
    const atc_plan *plan = &music->plan;
    assert_true(plan->section_count == 1 && plan->parameter_count == 1 && plan->layer_count == 1);
    assert_true(plan->rule_count == 2 && plan->rules[0].to == -1 && plan->rules[1].to == 0);
    atc_music_close(music);
}

static void expect_stem_lengths(const char *path) {
    atc_music *music = open_clean(path);
    assert_int_equal(music->source_count, 3);
    assert_int_equal(music->sources[0]->frames, 10);
    assert_int_equal(music->sources[1]->frames, 20);
    assert_int_equal(music->sources[2]->frames, 3000);
    atc_music_close(music);
}

TEST(stems_are_found_from_the_nearest_folder_up) {
    write_stem("game/music/a.wav", 10, 48000);
    write_stem("game/stems/pad one.wav", 20, 48000);
    const char *path =
        write_json("game/music/theme.mmusic",
                   SECTION("'stems': {'x': 'a.wav', 'y': 'stems\\\\pad one.wav', 'z': 'b.wav', "
                           "'same': '.\\\\stems//./pad one.wav'}"));
    expect_stem_lengths(path);

    char home[4096];
    assert_non_null(getcwd(home, sizeof home));
    assert_int_equal(chdir(temp_path("game/music")), 0);
    static const char *const spellings[] = {"theme.mmusic", "./theme.mmusic",
                                            "../music//theme.mmusic"};
    for (size_t i = 0; i < ATC_COUNT(spellings); i++) {
        expect_stem_lengths(spellings[i]);
    }
    assert_int_equal(chdir(home), 0);
}

TEST(a_text_is_read_as_if_it_were_the_file) {
    static const char text[] =
        "{\"sections\": [{\"stems\": {\"x\": \"a.wav\", \"y\": \"/b.wav\"}}]}";
    test_host_init(&host);
    atc_arena arena = {.host = &host.host};
    atc_reporter reporter = {.host = &host.host};
    atc_manifest manifest;
    assert_ok(atc_manifest_parse(&arena, &reporter, temp_path("deep/er/x.mmusic"), text,
                                 sizeof text - 1, &manifest));
    assert_string_equal(manifest.def.sections[0].stems[0].path, temp_path("a.wav"));
    assert_string_equal(manifest.def.sections[0].stems[1].path, "/b.wav");
    atc_arena_free(&arena);
}

TEST(a_preloaded_vorbis_stem_is_the_decoded_file) {
    enum {
        FRAMES = 60000
    };
    float *noise = make_noise(FRAMES, 2, 0.3);
    int64_t frames = 0;
    float *decoded = read_audio(write_ogg("noise.ogg", noise, FRAMES, 48000), &frames, NULL);
    atc_music_options options = atc_music_options_defaults();
    options.preload = true;
    atc_music *music = NULL;
    assert_ok(atc_music_open(write_json("ogg.mmusic", SECTION("'stems': {'x': 'noise.ogg'}")),
                             &options, &music));
    assert_true(music->sources[0]->kind == ATC_SOURCE_MEMORY &&
                music->sources[0]->frames == frames);
    assert_true(audio_snr(music->sources[0]->samples, decoded, frames) > 100);
    atc_music_close(music);
    free(decoded);
    free(noise);
}

TEST(real_stems_load_without_a_word) {
    atc_music *music = open_clean(data_path("oaml-theme/theme.mmusic"));
    atc_section_info info;
    assert_ok(atc_music_get_section(music, 0, &info));
    assert_int_equal(info.length_frames, 330750);
    assert_near((double)info.tail_frames / 44100, 1.38, 0.01);
    assert_int_equal(music->file_count, 12);
    atc_music_close(music);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_bad_manifest_gets_one_error_with_its_place_and_remedy),
        cmocka_unit_test(a_flaw_gets_one_warning_and_the_rest_loads),
        cmocka_unit_test(a_syntax_error_gives_its_line),
        cmocka_unit_test(files_that_are_not_manifests_are_refused_by_cause),
        cmocka_unit_test(each_limit_is_reached_and_not_passed),
        cmocka_unit_test(the_least_manifest_takes_every_default_however_it_is_saved),
        cmocka_unit_test(every_field_reaches_the_plan),
        cmocka_unit_test(any_value_in_any_field_gives_a_sound_plan_or_one_error),
        cmocka_unit_test(a_locale_with_a_decimal_comma_changes_nothing),
        cmocka_unit_test(a_newer_format_plays_what_is_understood_with_one_warning),
        cmocka_unit_test(stems_are_found_from_the_nearest_folder_up),
        cmocka_unit_test(a_text_is_read_as_if_it_were_the_file),
        cmocka_unit_test(a_preloaded_vorbis_stem_is_the_decoded_file),
        cmocka_unit_test(real_stems_load_without_a_word),
    };
    return cmocka_run_group_tests(tests, write_stems, NULL);
}
