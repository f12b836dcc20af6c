// Every way to load notes or an instrument, with each allocation and each read failing in turn.
#include "sampler/sf2_builder.h"
#include "support/faults.h"

#include "attacca/arrangement.h"
#include "attacca/midi.h"
#include "attacca/sampler.h"
#include "attacca/sequence.h"
#include "attacca/synth.h"
#include "base/util.h"
#include "formats/arrangement_script.h"

#include <stdio.h>
#include <stdlib.h>

static atc_status read_midi(const atc_host *host, const char *path) {
    atc_midi_file *file = NULL;
    const atc_status status = atc_midi_file_open(path, host, &file);
    assert_int_equal(status == ATC_OK, file != NULL);
    atc_midi_file_close(file);
    return status;
}

static atc_status play_midi(const atc_host *host, const char *path) {
    atc_midi_file *file = NULL;
    atc_timeline *timeline = NULL;
    ATC_TRY(atc_midi_file_open(path, host, &file));
    const atc_status status = atc_timeline_from_midi(file, host, &timeline);
    assert_int_equal(status == ATC_OK, timeline != NULL);
    atc_midi_file_close(file);
    atc_timeline_close(timeline);
    return status;
}

TEST(a_midi_file_and_its_timeline) {
    const char *path = data_path("midi/test-sysex-7x-08-0x-scale-tuning.mid");
    fail_each(read_midi, path);
    fail_each(play_midi, path, .silent = true);
}

static bool on_demand;

static atc_status load_bank(const atc_host *host, const char *path) {
    atc_bank_options options = atc_bank_options_defaults();
    options.host = host;
    options.on_demand = on_demand;
    atc_bank *bank = NULL;
    atc_status status = atc_bank_open(path, &options, &bank);
    assert_int_equal(status == ATC_OK, bank != NULL);
    status = status == ATC_OK ? atc_bank_load_preset(bank, 0, 1) : status;
    status = status == ATC_OK ? atc_bank_load_all(bank) : status;
    atc_bank_close(bank);
    return status;
}

TEST(a_soundfont_plain_or_compressed_at_once_or_on_demand) {
    for (int32_t i = 0; i < 4; i++) {
        const ogg_bytes file = sf2_make_varied(i >= 2);
        const char *path = write_bytes(i >= 2 ? "bank.sf3" : "bank.sf2", file.data, file.size);
        free(file.data);
        on_demand = i % 2 == 1;
        fail_each(load_bank, path, .heap = true);
    }
}

static atc_status use_zzfx(const atc_host *host, const char *params) {
    atc_zzfx_sound *sound = NULL;
    atc_instrument *synth = NULL;
    ATC_TRY(atc_zzfx_open(params, host, &sound));
    atc_status status = atc_zzfx_prepare(sound, 60);
    status = status == ATC_OK ? atc_zzfx_create(sound, NULL, &synth) : status;
    atc_zzfx_close(sound);
    atc_instrument_destroy(synth);
    return status;
}

TEST(a_zzfx_sound) {
    fail_each(use_zzfx, "[.9,0,110,,.01,.01,,,,,,,,,,,.01]", .silent = true);
}

static atc_status open_project(const atc_host *host, const char *path) {
    static char expected[65536];
    static char text[65536];
    atc_project *project = NULL;
    size_t length = 0;
    atc_status status = atc_project_open(path, host, &project);
    assert_int_equal(status == ATC_OK, project != NULL);
    ATC_TRY(status);
    status = atc_project_write(project, host == NULL ? expected : text, sizeof text, &length);
    atc_project_close(project);
    assert_true(status != ATC_OK || host == NULL || strcmp(text, expected) == 0);
    return status;
}

TEST(an_arrangement_project_and_its_pack) {
    static const char *const paths[] = {ATC_SOURCE_DIR "/tests/stored/every-field/project.opm.json",
                                        ATC_SOURCE_DIR "/tests/stored/every-field/project.mpack"};
    for (size_t i = 0; i < ATC_COUNT(paths); i++) {
        assert_ok(open_project(NULL, paths[i]));
        fail_each(open_project, paths[i], .checks_result = true, .silent = true, .heap = true);
    }
}

static atc_status open_script(const atc_host *host, const char *path) {
    atc_project *project = NULL;
    atc_arrangement_script script;
    ATC_TRY(atc_project_open(ATC_SOURCE_DIR "/tests/stored/arrangement.mpack", host, &project));
    const atc_status status = atc_arrangement_script_open(path, project, 48000, &script);
    assert_int_equal(script.count, status == ATC_OK ? 100 : 0);
    atc_arrangement_script_free(&script);
    atc_project_close(project);
    return status;
}

TEST(an_arrangement_script) {
    char text[4096];
    for (size_t i = 0, size = 0; i < 100; i++) {
        size += (size_t)snprintf(text + size, sizeof text - size, "%zu tempo-map 0:90 4:120\n",
                                 100 - i);
    }
    fail_each(open_script, write_text("a.script", text), .heap = true, .checks_result = true);
}

static atc_status create_maps(const atc_host *host, const char *path) {
    (void)path;
    atc_tempo_point tempo = atc_tempo_point_defaults();
    tempo.bpm = 90;
    const atc_meter_point meter = atc_meter_point_defaults();
    atc_tempo_map *tempos = NULL;
    atc_meter_map *meters = NULL;
    ATC_TRY(atc_tempo_map_create(&tempo, 1, host, &tempos));
    const atc_status status = atc_meter_map_create(&meter, 1, host, &meters);
    atc_tempo_map_destroy(tempos);
    atc_meter_map_destroy(meters);
    return status;
}

TEST(tempo_and_meter_maps) {
    fail_each(create_maps, .silent = true);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_midi_file_and_its_timeline),
        cmocka_unit_test(a_soundfont_plain_or_compressed_at_once_or_on_demand),
        cmocka_unit_test(a_zzfx_sound),
        cmocka_unit_test(an_arrangement_project_and_its_pack),
        cmocka_unit_test(an_arrangement_script),
        cmocka_unit_test(tempo_and_meter_maps),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
