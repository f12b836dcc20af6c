// The composer's tools, with each allocation and each read failing in turn. What they write is
// either whole or absent.
#include "import/folder.h"
#include "song/songs.h"
#include "support/faults.h"
#include "support/heap.h"

#include "bake/bake.h"
#include "engine/engine.h"
#include "song/document.h"
#include "song/midi.h"
#include "song/validate.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static const char *output;
static char *expected;
static size_t expected_size;

static void expect_output(const char *name) {
    output = temp_path(name);
    free(expected);
    expected = NULL;
}

// The first output is that of an attempt in which nothing failed.
static atc_status check_output(atc_status status) {
    assert_int_equal(access(output, F_OK) == 0, status == ATC_OK);
    (void)heap_spare(true);
    if (status == ATC_OK && expected == NULL) {
        expected = read_bytes(output, &expected_size);
    } else if (status == ATC_OK) {
        size_t size = 0;
        char *bytes = read_bytes(output, &size);
        assert_true(size == expected_size && memcmp(bytes, expected, size) == 0);
        free(bytes);
    }
    (void)heap_spare(false);
    (void)remove(output);
    return status;
}

#define OPERATOR "{'ratio':1,'level':0.8,'detune':0,'adsr':{'a':0,'d':0.2,'s':0.6,'r':0.1}}"

// The full song, with a first track that has an FM voice of its own.
static const char *write_song(void) {
    static char text[8192];
    const char *tracks = strstr(full_song, "'tracks':[") + strlen("'tracks':[");
    (void)snprintf(
        text, sizeof text,
        "%.*s{'id':'fm','instrument':{'builtin':'fm','voice':{'algorithm':4,'feedback':3,"
        "'ops':[" OPERATOR "," OPERATOR "," OPERATOR "," OPERATOR "]}}},%s",
        (int)(tracks - full_song), full_song, tracks);
    return write_text("a.msong", json(text));
}

static atc_status open_and_copy(const atc_host *host, const char *path) {
    atc_document *document = NULL;
    ATC_TRY(atc_document_open(path, host, &document));
    const atc_status status = atc_document_save_copy(document, output);
    atc_document_close(document);
    return check_output(status);
}

TEST(opening_and_saving_a_song) {
    expect_output("copy.msong");
    assert_ok(open_and_copy(NULL, write_song()));
    fail_each(open_and_copy, write_song(), .checks_result = true, .heap = true);
}

static atc_status check_song(const atc_host *host, const char *path) {
    atc_document *document = NULL;
    ATC_TRY(atc_document_open(path, host, &document));
    const atc_check_options options = atc_check_options_defaults();
    atc_findings findings;
    assert_ok(atc_findings_init(&findings, host));
    atc_status status = atc_song_validate(atc_document_song(document), host);
    status = status == ATC_OK ? atc_document_check(document, &options, &findings) : status;
    atc_findings_free(&findings);
    atc_document_close(document);
    return status;
}

TEST(checking_a_song) {
    fail_each(check_song, write_song(), .silent = true);
}

static atc_status export_midi(const atc_host *host, const char *path) {
    atc_document *document = NULL;
    ATC_TRY(atc_document_open(path, host, &document));
    const atc_status status = atc_song_export_midi(atc_document_song(document), output, host);
    atc_document_close(document);
    return check_output(status);
}

static atc_status import_midi(const atc_host *host, const char *path) {
    atc_midi_file *file = NULL;
    ATC_TRY(atc_midi_file_open(path, host, &file));
    const atc_status status = atc_song_import_midi(file, NULL, output, host);
    atc_midi_file_close(file);
    return check_output(status);
}

TEST(from_a_song_to_midi_and_back) {
    expect_output("a.mid");
    assert_ok(export_midi(NULL, write_song()));
    fail_each(export_midi, write_song(), .checks_result = true);

    const char *midi = write_bytes("b.mid", expected, expected_size);
    expect_output("b.msong");
    assert_ok(import_midi(NULL, midi));
    fail_each(import_midi, midi, .checks_result = true, .heap = true);
}

static const char short_song[] =
    "{'tempo':960,'render':{'sampleRate':8000},'tracks':["
    "{'id':'a','instrument':{'builtin':'fm','preset':'keys'},'inserts':[{'builtin':'eq'}],"
    " 'clips':[{'start':0,'length':3840,'notes':[{'pitch':60,'length':900}]}]},"
    "{'id':'b','instrument':{'builtin':'zzfx','params':'[1,0,220,,.01,.01]'},"
    " 'clips':[{'start':0,'length':3840,'notes':[{'pitch':60,'length':900}]}]}],"
    "'adaptive':{'start':'a','sections':[{'id':'a','start':0,'end':3840,'loop':true}]}}";

static atc_status start_engine(const atc_host *host, const char *path) {
    const atc_song *song = NULL;
    ATC_TRY(atc_song_open(path, host, &song));
    const atc_engine_options options = {.rack.host = host, .offline = true};
    atc_engine *engine = NULL;
    const atc_status status = atc_engine_create(song, &options, &engine);
    assert_int_equal(status == ATC_OK, engine != NULL);
    assert_true(engine == NULL || atc_engine_is_adaptive(engine));
    atc_engine_destroy(engine);
    atc_song_release(song);
    return status;
}

static atc_status bake(const atc_host *host, const char *path) {
    const atc_song *song = NULL;
    ATC_TRY(atc_song_open(path, host, &song));
    const atc_bake_request request = {.rack.host = host, .output = output, .jobs = 1};
    atc_bake_report report;
    const atc_status status = atc_bake(song, &request, &report);
    atc_song_release(song);
    return check_output(status);
}

TEST(playing_and_baking_a_song) {
    const char *path = write_text("short.msong", json(short_song));
    fail_each(start_engine, path, .silent = true);
    expect_output("baked/short.mmusic");
    assert_ok(bake(NULL, path));
    fail_each(bake, path, .checks_result = true);
}

static atc_status import_folder(const atc_host *host, const char *path) {
    const atc_import_options options = {host, path, .manifest = output};
    atc_import *import = NULL;
    const atc_status status = atc_import_folder(&options, &import);
    assert_int_equal(status == ATC_OK, import != NULL);
    if (import != NULL && expected == NULL) {
        expected = strdup(import->manifest_text);
    } else if (import != NULL) {
        assert_string_equal(import->manifest_text, expected);
    }
    atc_import_free(import);
    // It goes on to name every stem that is bad, and then refuses the folder.
    return status == ATC_INVALID_DATA ? ATC_IO_ERROR : status;
}

TEST(importing_a_folder_again) {
    const char *folder = begin_folder();
    (void)add_stem("Calm_Pads.wav", STEM_BAR, 0.1F);
    add_smpl(add_stem("Combat_Pads.wav", 3 * STEM_BAR, 0.1F), STEM_BAR, 3 * STEM_BAR - 1);
    (void)import_and_save((atc_import_options){.tempo = 120});
    (void)add_stem("Calm_Lead.wav", STEM_BAR, 0.1F);
    expect_output("");
    output = in_folder("music.mmusic");
    assert_ok(import_folder(NULL, folder));
    fail_each(import_folder, folder, .checks_result = true);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(opening_and_saving_a_song),    cmocka_unit_test(checking_a_song),
        cmocka_unit_test(from_a_song_to_midi_and_back), cmocka_unit_test(playing_and_baking_a_song),
        cmocka_unit_test(importing_a_folder_again),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
