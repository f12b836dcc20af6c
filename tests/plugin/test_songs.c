// Songs that are baked, rendered and played through plugins.
#include "plugin/hosting.h"

#include "base/util.h"
#include "engine/engine.h"
#include "plugin/provider.h"

#include <json-c/json.h>
#include <stdlib.h>

enum {
    BAR = 96000,
    TICK = 25, // frames
};

#define DPF_PROBE \
    "{'format': 'vst3', 'classId': '2046504473616c635063744100000000', 'name': 'DPF Probe'}"
#define CLAP_PROBE "{'format': 'clap', 'classId': 'attacca.clap-probe', 'name': 'CLAP Probe'}"
#define MAXIMIZER_VST3 "{'format': 'vst3', 'classId': '2046504473616C6332584D5A00000000'}"
#define MAXIMIZER_CLAP "{'format': 'clap', 'classId': 'com.zamaudio.ZaMaximX2'}"
#define CLICK "'kind': 'audio', 'clips': [{'start': 0, 'length': 3840, 'file': '../click.wav'}]"
#define NOTE(key, tick) "{'pitch': " #key ", 'start': " #tick ", 'length': 8}"
#define NOTES(...) "'clips': [{'start': 0, 'length': 3840, 'notes': [" __VA_ARGS__ "]}]"

static const char *in_folder(const char *folder, const char *name) {
    char path[1024];
    (void)snprintf(path, sizeof path, "%s/%s", folder, name);
    return temp_path(path);
}

// One bar, whose layers are "a" and "b". Single quotes stand for double ones.
static const char *write_song(const char *folder, const char *fields, ...) ATC_PRINTF(2, 3);
static const char *write_song(const char *folder, const char *fields, ...) {
    char given[8192];
    char text[9000];
    va_list arguments;
    va_start(arguments, fields);
    (void)vsnprintf(given, sizeof given, fields, arguments);
    va_end(arguments);
    (void)snprintf(text, sizeof text,
                   "{%s, 'adaptive': {'start': 's', 'tailSeconds': 0.1, 'layers': [{'id': 'a'}, "
                   "{'id': 'b'}], 'sections': [{'id': 's', 'start': 0, 'end': 3840}]}}",
                   given);
    for (char *quote = text; (quote = strchr(quote, '\'')) != NULL;) {
        *quote = '"';
    }
    char name[256];
    (void)snprintf(name, sizeof name, "%s/song.msong", folder);
    return write_text(name, text);
}

static program_run bake(const char *song) {
    return run_attacca("bake", song, "--codec", "wav", "--json");
}

static void expect_bake(const char *song, int rendered, int reused) {
    json_object *result = json_tokener_parse(assert_exit(bake(song), 0).out);
    assert_int_equal(json_object_get_int(json_object_object_get(result, "rendered")), rendered);
    assert_int_equal(json_object_get_int(json_object_object_get(result, "reused")), reused);
    json_object_put(result);
}

static float *read_stem(const char *folder, const char *layer) {
    json_object *manifest = json_object_from_file(in_folder(folder, "song.mmusic"));
    json_object *path = NULL;
    assert_int_equal(json_pointer_getf(manifest, &path, "/sections/0/stems/%s/body/path", layer),
                     0);
    int64_t frames = 0;
    float *samples = read_audio(in_folder(folder, json_object_get_string(path)), &frames, NULL);
    assert_int_equal(frames, BAR);
    json_object_put(manifest);
    return samples;
}

static float *render_song(const char *song) {
    assert_exit(run_attacca("render", song, "--frames", "96000", "-o", temp_path("out.wav")), 0);
    int64_t frames = 0;
    return read_audio(temp_path("out.wav"), &frames, NULL);
}

static int write_click(void **state) {
    (void)state;
    float *click = calloc(BAR, 2 * sizeof *click);
    click[0] = click[1] = 0.25F;
    click[2 * 5000] = click[2 * 5000 + 1] = 0.125F;
    (void)write_wav("click.wav", click, BAR, PLUGIN_RATE);
    free(click);
    return 0;
}

static void expect_click(const float *samples, double gain) {
    for (int32_t frame = 0; frame < BAR; frame++) {
        assert_near(samples[2 * frame], gain * (frame == 0 ? 0.25 : (frame == 5000) * 0.125), 1e-6);
    }
}

TEST(an_impulse_through_latent_plugins_lands_on_its_frame) {
    const char *song = write_song(
        "latent",
        "'tracks': [{'id': '1', 'layer': 'a', " CLICK ", 'inserts': [{'plugin': " MAXIMIZER_VST3
        "}]}, {'id': '2', 'layer': 'b', " CLICK ", 'inserts': [{'plugin': " MAXIMIZER_CLAP
        "}, {'plugin': " MAXIMIZER_VST3 "}]}, {'id': '3', 'layer': 'b', " CLICK "}], "
        "'master': {'inserts': [{'plugin': " MAXIMIZER_CLAP "}]}");
    expect_bake(song, 2, 0);
    float *heard[] = {read_stem("latent", "a"), read_stem("latent", "b"), render_song(song)};
    for (size_t i = 0; i < ATC_COUNT(heard); i++) {
        expect_click(heard[i], (double)i + 1);
        free(heard[i]);
    }
}

TEST(a_changed_parameter_survives_in_the_song) {
    const char *const choices[][2] = {{"vst3:ZaMaximX2", "Output Ceiling=0.8"},
                                      {"clap:ZaMaximX2", "Output Ceiling=-6"}};
    for (size_t i = 0; i < ATC_COUNT(choices); i++) {
        const program_run chosen =
            assert_exit(run_attacca("plugins", choices[i][0], "--set", choices[i][1], "--json"), 0);
        const char *song =
            write_song("saved", "'tracks': [{'id': '1', 'layer': 'a', " CLICK ", 'inserts': [%s]}]",
                       chosen.out);
        expect_bake(song, 1, 0);
        float *stem = read_stem("saved", "a");
        expect_click(stem, pow(10, -6 / 20.0));
        free(stem);
    }
}

TEST(an_instrument_sees_each_tempo_and_signature_from_its_frame) {
    // The tempo halves on tick 960, which is frame 24,000.
    const char *song = write_song(
        "context",
        "'tempoMap': [{'beat': 0, 'bpm': 120}, {'beat': 1, 'bpm': 60}], 'timeSignature': [2, 2], "
        "'tracks': [{'id': '1', 'layer': 'a', 'instrument': {'plugin': " CLAP_PROBE
        "}, " NOTES(NOTE(100, 950) "," NOTE(100, 960) "," NOTE(102, 1000) "," NOTE(
            105, 962) "," NOTE(108, 964) "," NOTE(112, 1100)) "}]");
    float *out = render_song(song);
    const double expected[][2] = {{950 * TICK, 120}, {24000, 60},  {26000, 2},
                                  {24100, 1},        {24200, 0.5}, {31000, 1}};
    for (size_t i = 0; i < ATC_COUNT(expected); i++) {
        assert_near(out[2 * (size_t)expected[i][0] + 1] * PROBE_SCALE, expected[i][1], 1e-6);
    }
    free(out);
}

// A tremolo that follows the position sounds the same behind a plugin as it does alone.
TEST(an_insert_behind_a_plugin_meets_a_tempo_change_with_its_sound) {
    float *noise = make_noise(BAR, 1, 0.25);
    (void)write_wav("noise.wav", noise, BAR, PLUGIN_RATE);
    free(noise);
    float *heard[2];
    for (size_t i = 0; i < 2; i++) {
        heard[i] = render_song(write_song(
            "behind",
            "'tempoMap': [{'beat': 0, 'bpm': 120}, {'beat': 1, 'bpm': 60}], 'tracks': [{'id': '1', "
            "'layer': 'a', 'clips': [{'start': 0, 'length': 3840, 'file': '../noise.wav'}], "
            "'inserts': [%s{'builtin': 'tremolo', 'params': {'depth': 100}}]}]",
            i == 0 ? "" : "{'plugin': " CLAP_PROBE "}, "));
    }
    assert_true(audio_snr(heard[1], heard[0], BAR) > 60);
    free(heard[0]);
    free(heard[1]);
}

TEST(a_side_chain_lines_up_whichever_side_is_late) {
    const char *song = write_song("keyed", "'tracks': [{'id': 'click', 'layer': 'a', " CLICK
                                           ", 'inserts': [{'plugin': " CLAP_PROBE
                                           ", 'sideChain': 'synth'}]}, {'id': 'synth', 'layer': "
                                           "'b', 'instrument': {'plugin': " DPF_PROBE
                                           "}, 'inserts': [{'plugin': " CLAP_PROBE
                                           ", 'sideChain': 'click'}], " NOTES(NOTE(60, 40)) "}]");
    expect_bake(song, 2, 0);
    float *click = read_stem("keyed", "a");
    float *synth = read_stem("keyed", "b");
    assert_near(click[2 * 5000], 0.125, 0);
    assert_near(click[2 * 40 * TICK], probe_code(0x90, 60, 100) / 2, 0);
    assert_near(synth[2 * 5000], 0.125 / 2, 0);
    assert_near(synth[2 * 40 * TICK], probe_code(0x90, 60, 100), 0);
    free(click);
    free(synth);
}

static const char *two_stems(const char *folder, int32_t plugin_key, int32_t plain_key) {
    return write_song(folder,
                      "'tracks': [{'id': '1', 'name': 'Lead', 'layer': 'a', 'instrument': "
                      "{'plugin': " CLAP_PROBE "}, " NOTES(
                          "{'pitch': %d}") "}, {'id': '2', "
                                           "'layer': 'b', 'instrument': {'builtin': 'fm'}, " NOTES(
                                               "{'pitch': %d}") "}]",
                      (int)plugin_key, (int)plain_key);
}

static void install_probe(const char *version) {
    size_t size = 0;
    char *library = read_bytes(TEST_PLUGINS "/clap_probe.clap", &size);
    // With one byte more, since two writes can share a time.
    (void)write_bytes("installed/probe.clap", library, size + (version[0] == '2'));
    assert_int_equal(setenv("PROBE_VERSION", version, 1), 0);
    assert_int_equal(setenv("CLAP_PATH", temp_path("installed"), 1), 0);
    free(library);
}

static int restore_environment(void **state) {
    (void)state;
    use_test_plugins();
    return unsetenv("PROBE_VERSION");
}

TEST(a_stem_goes_by_the_version_and_is_reused_without_the_plugin) {
    install_probe("1.0");
    expect_bake(two_stems("reuse", 60, 60), 2, 0);
    assert_null(strstr(run_attacca("check", two_stems("reuse", 60, 60), "--json").out, "plugin-"));
    install_probe("2.0");
    expect_bake(two_stems("reuse", 60, 60), 1, 1);

    assert_int_equal(remove(temp_path("installed/probe.clap")), 0);
    expect_bake(two_stems("reuse", 60, 62), 1, 1);
    const char *song = two_stems("reuse", 60, 62);
    assert_contains(assert_exit(run_attacca("check", song, "--json"), 0).out, "plugin-missing");
    char *before = read_bytes(temp_path("reuse/song.mmusic"), NULL);
    const program_run failed = assert_exit(bake(two_stems("reuse", 61, 62)), 1);
    assert_contains(failed.err,
                    "\"CLAP Probe\" of track \"Lead\" cannot play: it is not installed");
    assert_contains(failed.err, "s/a");
    char *after = read_bytes(temp_path("reuse/song.mmusic"), NULL);
    assert_string_equal(before, after);
    free(before);
    free(after);
}

TEST(a_fault_fails_the_bake_and_the_earlier_one_stands) {
    const struct {
        int32_t key;
        const char *cause;
    } faults[] = {
        {PROBE_CRASH, "it crashed"}, {PROBE_NAN, "it wrote NaN"}, {PROBE_HANG, "responding"}};
    expect_bake(two_stems("faults", 60, 60), 2, 0);
    for (size_t i = 0; i < ATC_COUNT(faults); i++) {
        assert_int_equal(
            setenv("ATTACCA_PLUGIN_TIMEOUT", faults[i].key == PROBE_HANG ? "2" : "200", 1), 0);
        const program_run failed = assert_exit(bake(two_stems("faults", faults[i].key, 61)), 1);
        assert_contains(failed.err, faults[i].cause);
        assert_contains(failed.err, "s/a");
        assert_null(strstr(failed.err, "s/b"));
    }
    expect_bake(two_stems("faults", 60, 60), 0, 2);
}

TEST(a_song_cannot_name_a_file_to_load) {
    const char *song = write_song(
        "path",
        "'tracks': [{'id': '1', 'layer': 'a', 'instrument': {'plugin': {'format': 'clap', "
        "'classId': '%s', 'path': '%s'}}, " NOTES(NOTE(60, 0)) "}]",
        TEST_PLUGINS "/clap_probe.clap", TEST_PLUGINS "/clap_probe.clap");
    assert_contains(assert_exit(bake(song), 1).err, "it is not installed");
}

static const atc_song *live_song(const hosted *self, const char *state) {
    const atc_song *song = NULL;
    assert_ok(atc_song_open(
        write_song("live",
                   "'tracks': [{'id': '1', 'name': 'Lead', 'instrument': {'plugin': " DPF_PROBE
                   ", 'state': '%s'}}, {'id': '2', 'instrument': {'plugin': {'format': 'clap', "
                   "'classId': 'absent'}, 'state': 'a2VwdA=='}}, {'id': '3', " CLICK "}]",
                   state),
        &self->host, &song));
    return song;
}

TEST(live_the_song_plays_on_without_a_plugin_and_edits_keep_the_process) {
    hosted self;
    host_plugin(&self, (hosting){.name = "DPF Probe"});
    const atc_plugin_provider provider = atc_plugins_provider(self.plugins);
    const atc_song *song = live_song(&self, "");
    atc_engine *engine = NULL;
    atc_player *player = NULL;
    assert_ok(atc_engine_create(
        song, &(atc_engine_options){.rack = {.host = &self.host, .plugins = &provider}}, &engine));
    assert_ok(atc_player_create(atc_engine_music(engine), NULL, &player));
    atc_engine_attach(engine, player);
    assert_contains(expect_diagnostic(&self.memory, "cannot-play")->message, "not installed");
    assert_string_equal(song->tracks[1].instrument.plugin.state, "a2VwdA==");
    assert_null(atc_engine_plugin(engine, "2", -1));

    assert_ok(atc_plugin_set_parameter(self.plugin, parameter_named(&self, "Level").id, 0.5));
    const atc_song *edited = live_song(&self, saved_state(&self));
    self.plugin = atc_engine_plugin(engine, "1", -1);
    assert_ok(atc_engine_set_song(engine, edited));
    assert_ptr_equal(atc_engine_plugin(engine, "1", -1), self.plugin);
    assert_near(parameter_named(&self, "Level").value, 0.5, 0);

    float *out = calloc(BAR, 2 * sizeof *out);
    const atc_message crash = atc_message_make(ATC_MESSAGE_NOTE_ON, 0, PROBE_CRASH, 100);
    assert_ok(atc_engine_send(engine, "1", &crash));
    assert_ok(atc_engine_play(engine));
    atc_player_render(player, out, BAR);
    assert_int_equal(peak_frame(out, BAR), atc_engine_get_state(engine).latency);
    atc_plugin_notice notice;
    for (int32_t turns = 0; !atc_plugins_next_notice(self.plugins, &notice);) {
        keep_waiting(&turns);
    }
    assert_contains(notice.message, "\"DPF Probe\" of track \"Lead\" crashed");
    free(out);
    atc_player_destroy(player);
    atc_engine_destroy(engine);
    atc_song_release(song);
    atc_song_release(edited);
    close_hosted(&self);
}

int main(void) {
    use_test_plugins();
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_impulse_through_latent_plugins_lands_on_its_frame),
        cmocka_unit_test(a_changed_parameter_survives_in_the_song),
        cmocka_unit_test(an_instrument_sees_each_tempo_and_signature_from_its_frame),
        cmocka_unit_test(an_insert_behind_a_plugin_meets_a_tempo_change_with_its_sound),
        cmocka_unit_test(a_side_chain_lines_up_whichever_side_is_late),
        cmocka_unit_test_teardown(a_stem_goes_by_the_version_and_is_reused_without_the_plugin,
                                  restore_environment),
        cmocka_unit_test_teardown(a_fault_fails_the_bake_and_the_earlier_one_stands,
                                  restore_environment),
        cmocka_unit_test(a_song_cannot_name_a_file_to_load),
        cmocka_unit_test(live_the_song_plays_on_without_a_plugin_and_edits_keep_the_process),
    };
    return cmocka_run_group_tests(tests, write_click, NULL);
}
