// Scanning, `attacca plugins` and --plugin.
#include "plugin/hosting.h"
#include "support/faults.h"

#include "attacca/midi.h"
#include "base/util.h"

#include <fcntl.h>
#include <json-c/json.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <sys/wait.h>

static const char *copy_plugin(const char *from, const char *to) {
    size_t size = 0;
    char *library = read_bytes(from, &size);
    const char *path = write_bytes(to, library, size);
    free(library);
    return path;
}

static atc_plugin_list scan(atc_plugins *plugins, atc_plugin_scan how) {
    atc_plugin_list list;
    assert_ok(atc_plugins_list(plugins, how, &list));
    return list;
}

static atc_plugins_options searching_only(const char *folders) {
    assert_int_equal(setenv("VST3_PATH", folders, 1) + setenv("CLAP_PATH", folders, 1), 0);
    atc_plugins_options options = patient_options();
    options.standard_folders = false;
    return options;
}

static atc_plugins *catalog_of(const char *folders, double seconds) {
    assert_int_equal(setenv("XDG_CACHE_HOME", temp_path("cache"), 1), 0);
    atc_plugins_options options = searching_only(folders);
    options.scan_seconds = seconds;
    atc_plugins *plugins = NULL;
    assert_ok(atc_plugins_create(&options, &plugins));
    return plugins;
}

static int restore_environment(void **state) {
    (void)state;
    use_test_plugins();
    return 0;
}

TEST(bad_bundles_are_named_and_the_rest_are_cached_by_time) {
    const char *good = copy_plugin(TEST_PLUGINS "/dpf_probe.clap", "first/Some Maker/é.clap");
    (void)copy_plugin(good, "second/same id.clap");
    (void)copy_plugin(TEST_PLUGINS "/clap_probe.clap", "first/crash.clap");
    assert_int_equal(symlink("..", temp_path("first/Some Maker/loop")), 0);
    assert_int_equal(symlink(TEST_PLUGINS "/dpf_probe.vst3", temp_path("second/linked.vst3")), 0);
    char folders[1024];
    (void)snprintf(folders, sizeof folders, "%s::/absent:%s/", temp_path("first"),
                   temp_path("second"));
    (void)write_text("cache/attacca/plugins.json", "{\"cut off\": [");
    atc_plugins *plugins = catalog_of(folders, 200);
    atc_plugin_list list = scan(plugins, ATC_SCAN_ONCE);
    assert_true(list.scanned == 4 && list.count == 2 && list.problem_count == 1);
    assert_string_equal(list.plugins[0].format, "vst3");
    assert_contains(list.plugins[1].path, "Some Maker/é.clap");
    assert_contains(list.plugins[1].version, "build ");
    assert_contains(list.problems[0].reason, "crashed");

    list = scan(plugins, ATC_SCAN_CHANGED);
    assert_true(list.scanned == 0 && list.count == 2 && list.problem_count == 1);
    assert_int_equal(utimensat(AT_FDCWD, good, (struct timespec[]){{1, 0}, {1, 0}}, 0), 0);
    assert_int_equal(scan(plugins, ATC_SCAN_CHANGED).scanned, 1);
    assert_int_equal(scan(plugins, ATC_SCAN_ALL).scanned, 4);

    (void)write_text("second/Windows.vst3/Contents/x86_64-win/Windows.vst3", "MZ");
    (void)write_text("second/text.clap",
                     "This is no library, however long it goes on for, at all.");
    (void)copy_plugin(good, "second/wrong.vst3");
    list = scan(plugins, ATC_SCAN_CHANGED);
    assert_true(list.count == 2 && list.problem_count == 4);
    assert_contains(list.problems[0].reason, "no library for Linux");
    assert_contains(list.problems[1].reason, "is not a VST3 plugin");
    assert_contains(list.problems[3].reason, "could not be loaded");
    atc_plugins_destroy(plugins);
}

TEST(a_damaged_entry_of_the_cache_is_scanned_again) {
    (void)copy_plugin(TEST_PLUGINS "/clap_probe.clap", "damaged/probe.clap");
    atc_plugins *plugins = catalog_of(temp_path("damaged"), 200);
    assert_int_equal(scan(plugins, ATC_SCAN_ONCE).count, 1);
    const char *const fields[] = {"\"plugins\"", "\"classId\"", "\"version\"", "\"kind\""};
    for (size_t i = 0; i < ATC_COUNT(fields); i++) {
        char *cache = read_bytes(temp_path("cache/attacca/plugins.json"), NULL);
        strstr(strstr(cache, "damaged/probe.clap"), fields[i])[1] = '?';
        (void)write_text("cache/attacca/plugins.json", cache);
        free(cache);
        assert_int_equal(scan(plugins, ATC_SCAN_CHANGED).scanned, 1);
        assert_non_null(atc_plugins_find(plugins, "clap", "attacca.clap-probe"));
    }
    atc_plugins_destroy(plugins);
}

static atc_status list_from_cache(const atc_host *host, const char *folder) {
    atc_plugins_options options = searching_only(folder);
    options.host = host;
    atc_plugins *plugins = NULL;
    ATC_TRY(atc_plugins_create(&options, &plugins));
    atc_plugin_list list;
    const atc_status status = atc_plugins_list(plugins, ATC_SCAN_CHANGED, &list);
    assert_true(status != ATC_OK || list.count == 1);
    atc_plugins_destroy(plugins);
    return status;
}

TEST(each_allocation_of_a_listing_may_fail) {
    (void)copy_plugin(TEST_PLUGINS "/clap_probe.clap", "starved/probe.clap");
    assert_ok(list_from_cache(NULL, temp_path("starved")));
    fail_each(list_from_cache, temp_path("starved"), .silent = true);
}

TEST(a_bundle_that_hangs_is_given_up_once) {
    (void)copy_plugin(TEST_PLUGINS "/clap_probe.clap", "slow/hang.clap");
    atc_plugins *plugins = catalog_of(temp_path("slow"), 0.3);
    assert_contains(scan(plugins, ATC_SCAN_ONCE).problems[0].reason, "within 0.3 seconds");
    assert_int_equal(scan(plugins, ATC_SCAN_CHANGED).scanned, 0);
    assert_contains(atc_plugins_absence(plugins), "a bundle that `attacca plugins` warns of");
    atc_plugins_destroy(plugins);
}

static const char *field(const json_object *object, const char *name) {
    return json_object_get_string(json_object_object_get(object, name));
}

TEST(the_json_names_plugins_as_a_song_does) {
    (void)copy_plugin(TEST_PLUGINS "/clap_probe.clap", "home/.clap/mine.clap");
    assert_int_equal(unsetenv("CLAP_PATH"), 0);
    json_object *root = json_tokener_parse(assert_exit(run_attacca("plugins", "--json"), 0).out);
    const json_object *plugins = json_object_object_get(root, "plugins");
    const json_object *mine = json_object_array_get_idx(plugins, 0);
    assert_string_equal(field(mine, "classId"), "attacca.clap-probe");
    assert_string_equal(field(mine, "vendor"), "Attacca é");
    assert_string_equal(field(mine, "kind"), "instrument");
    const json_object *probe = json_object_array_get_idx(plugins, 1);
    assert_string_equal(field(probe, "format"), "vst3");
    assert_string_equal(field(probe, "classId"), "2046504473616C635063744100000000");
    assert_string_equal(field(probe, "name"), "DPF Probe");
    assert_string_equal(field(probe, "version"), "1.2.3");
    int32_t zams = 0;
    for (size_t i = 0; i < json_object_array_length(plugins); i++) {
        const json_object *plugin = json_object_array_get_idx(plugins, i);
        zams += strcmp(field(plugin, "vendor"), "Damien Zammit") == 0 &&
                strcmp(field(plugin, "kind"), "effect") == 0;
    }
    assert_int_equal(zams, 2 * 17);
    json_object_put(root);
    assert_int_equal(remove(temp_path("home/.clap/mine.clap")), 0);
}

// One note a beat, at 100 BPM for two beats and then at 150.
static const char *write_tune(const int32_t keys[static 3]) {
    atc_midi_event events[3];
    for (int32_t i = 0; i < 3; i++) {
        events[i] = atc_midi_event_defaults();
        events[i].tick = ATC_PPQ * i;
        events[i].duration = 100;
        events[i].message = atc_message_make(ATC_MESSAGE_NOTE_ON, 0, keys[i], 100);
    }
    atc_tempo_point tempos[2] = {atc_tempo_point_defaults(), atc_tempo_point_defaults()};
    tempos[0].bpm = 100;
    tempos[1].quarter = 2;
    tempos[1].bpm = 150;
    atc_tempo_map *map = NULL;
    assert_ok(atc_tempo_map_create(tempos, 2, NULL, &map));
    atc_midi_def def = atc_midi_def_defaults();
    def.events = events;
    def.event_count = 3;
    def.tempo_map = map;
    uint8_t bytes[1024];
    size_t size = 0;
    assert_ok(atc_midi_write(&def, bytes, sizeof bytes, &size));
    atc_tempo_map_destroy(map);
    return write_bytes("tune.mid", bytes, size);
}

TEST(a_midi_file_goes_through_an_instrument) {
    const char *tune = write_tune((int32_t[]){PROBE_PRINT, PROBE_TEMPO, PROBE_TEMPO});
    const program_run whole =
        assert_exit(run_attacca("render", tune, "--plugin", "dpf probe", "-o", "-"), 0);
    const program_run blocks = assert_exit(
        run_attacca("render", tune, "--plugin", "clap:DPF Probe", "--block", "77", "-o", "-"), 0);
    assert_string_equal(whole.err, "");
    assert_int_equal(whole.out_size, blocks.out_size);
    assert_memory_equal(whole.out, blocks.out, whole.out_size);
    const float *out = (const void *)whole.out;
    assert_near(out[0], probe_code(0x90, PROBE_PRINT, 100), 0);
    assert_near(out[2 * 28800 + 1] * PROBE_SCALE, 100, 1e-4);
    assert_near(out[2 * 57600 + 1] * PROBE_SCALE, 150, 1e-4);
}

TEST(an_effect_follows_the_sampler_with_its_latency_dropped) {
    const char *tune = write_tune((int32_t[]){60, 64, 67});
    const char *bank = "/usr/share/sounds/sf2/TimGM6mb.sf2";
    const program_run plain = assert_exit(
        run_attacca("render", tune, "--soundfont", bank, "--frames", "60000", "-o", "-"), 0);
    const program_run through =
        assert_exit(run_attacca("render", tune, "--soundfont", bank, "--frames", "60000",
                                "--plugin", "ZaMaximX2", "-o", "-"),
                    0);
    assert_true(audio_rms((const void *)plain.out, 60000) > 0.001);
    assert_true(audio_snr((const void *)through.out, (const void *)plain.out, 60000) > 100);
}

static void wait_until_said(const program_run *run, const char *text) {
    bool found = false;
    for (int32_t turns = 0; !found; keep_waiting(&turns)) {
        char *said = read_bytes(run->err_path, NULL);
        found = strstr(said, text) != NULL;
        free(said);
    }
}

TEST(a_crash_fails_a_render_and_is_told_while_playing) {
    const char *tune = write_tune((int32_t[]){PROBE_CRASH, 60, 60});
    const char *out = write_text("kept.wav", "earlier");
    assert_contains(
        assert_exit(run_attacca("render", tune, "--plugin", "DPF Probe", "-o", out), 1).err,
        "the plugin \"DPF Probe\" crashed");
    char *kept = read_bytes(out, NULL);
    assert_string_equal(kept, "earlier");
    free(kept);

    const program_run live = program_start(
        WORDS(ATTACCA_PROGRAM, "play", tune, "--plugin", "DPF Probe", "--seconds", "250"),
        &(program_options){.environment = WORDS("SDL_AUDIODRIVER", "dummy")});
    wait_until_said(&live, "is playing again");
    assert_int_equal(kill(live.pid, SIGINT), 0);
    assert_contains(assert_exit(program_wait(live), 128 + SIGINT).err, "crashed; restarting it");
}

TEST(a_hung_plugin_and_its_helper_end_with_the_program) {
    const char *tune = write_tune((int32_t[]){PROBE_HANG, 60, 60});
    const int signals[] = {SIGINT, SIGKILL};
    assert_int_equal(prctl(PR_SET_CHILD_SUBREAPER, 1), 0); // orphans become our children
    for (size_t i = 0; i < ATC_COUNT(signals); i++) {
        const program_run run = program_start(
            WORDS(ATTACCA_PROGRAM, "render", tune, "--plugin", "DPF Probe", "-o", "-"),
            &(program_options){.environment = WORDS("ATTACCA_PLUGIN_LOG", "1",
                                                    "ATTACCA_PLUGIN_TIMEOUT", "86400")});
        wait_until_said(&run, "a plugin hangs");
        assert_int_equal(kill(run.pid, signals[i]), 0);
        assert_exit(program_wait(run), 128 + signals[i]);
        for (int32_t turns = 0; waitpid(-1, NULL, WNOHANG) >= 0;) {
            keep_waiting(&turns);
        }
    }
}

TEST(mistakes_are_named) {
    const char *tune = write_tune((int32_t[]){60, 64, 67});
    assert_contains(
        assert_exit(run_attacca("render", tune, "--plugin", "ZamVreb", "-o", "-"), 1).err,
        "did you mean \"ZamVerb\"");
    assert_contains(
        assert_exit(run_attacca("render", "x.mmusic", "--plugin", "X", "-o", "-"), 1).err,
        "needs a MIDI file");
    const char *const settings[][2] = {{"Level=2", "from 0 to 1"},
                                       {"Level", "PARAMETER=NUMBER"},
                                       {"Level=0.5, Pan=0", "no parameter \"Pan\""}};
    for (size_t i = 0; i < ATC_COUNT(settings); i++) {
        assert_contains(
            assert_exit(run_attacca("plugins", "DPF Probe", "--set", settings[i][0]), 1).err,
            settings[i][1]);
    }
    assert_exit(run_attacca("plugins", "--window"), 2);
}

int main(void) {
    use_test_plugins();
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_teardown(bad_bundles_are_named_and_the_rest_are_cached_by_time,
                                  restore_environment),
        cmocka_unit_test_teardown(a_damaged_entry_of_the_cache_is_scanned_again,
                                  restore_environment),
        cmocka_unit_test_teardown(each_allocation_of_a_listing_may_fail, restore_environment),
        cmocka_unit_test_teardown(a_bundle_that_hangs_is_given_up_once, restore_environment),
        cmocka_unit_test_teardown(the_json_names_plugins_as_a_song_does, restore_environment),
        cmocka_unit_test(a_midi_file_goes_through_an_instrument),
        cmocka_unit_test(an_effect_follows_the_sampler_with_its_latency_dropped),
        cmocka_unit_test(a_crash_fails_a_render_and_is_told_while_playing),
        cmocka_unit_test(a_hung_plugin_and_its_helper_end_with_the_program),
        cmocka_unit_test(mistakes_are_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
