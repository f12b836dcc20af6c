#include "editor/client.h"
#include "editor/pieces.h"
#include "support/audio.h"

#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#define SET_TEMPO "{'action': 'update', 'at': '', 'fields': {'tempo': %d}}"

TEST(an_edit_sends_a_change_to_every_page) {
    const char *path = write_song_piece("edit");
    const editor server = editor_start(path);
    const int streams[] = {editor_listen(&server), editor_listen(&server)};
    for (size_t i = 0; i < ATC_COUNT(streams); i++) {
        assert_json(next_event(streams[i], "state"), "/content/tracks/0/id", "'lead'");
    }
    assert_json(
        editor_call(
            &server, "edit",
            "{'action': 'moveNotes', 'at': '/tracks/0/clips/0', 'notes': [1], 'semitones': 2}"),
        "/revision", "1");
    for (size_t i = 0; i < ATC_COUNT(streams); i++) {
        json_object *change = next_event(streams[i], "patch");
        assert_json(change, "/patch",
                    "[{'op':'replace','path':'/tracks/0/clips/0/notes/1/pitch','value':83}]");
        assert_json(change, "/document/undo", "'Move notes'");
        assert_json(change, "/document/dirty", "true");
    }
    assert_int_equal(close(streams[1]), 0);
    (void)editor_refusal(&server, 409, "stale-revision", "edit",
                         "{'action': 'remove', 'at': '/tracks/0', 'revision': 0}");
    (void)editor_call(&server, "undo", "{}");
    assert_json(next_event(streams[0], "patch"), "/document/dirty", "false");
    (void)editor_call(&server, "redo", "{}");
    (void)editor_call(&server, "save", "{}");
    assert_json(next_event(streams[0], "document"), "/dirty", "false");
    assert_json(read_json(path), "/tracks/0/clips/0/notes/1/pitch", "83");

    (void)editor_call(
        &server, "edit",
        "{'action': 'update', 'at': '/adaptive/transitions/0', 'fields': {'to': 'nowhere'}}");
    assert_true(has_problem(next_event(streams[0], "problems"), "", "unknown-section"));
    (void)editor_stop(&server);
    assert_int_equal(close(streams[0]), 0);
}

TEST(a_file_that_changed_outside_is_not_overwritten_unasked) {
    const char *path = write_song_piece("outside");
    const editor server = editor_start(path);
    (void)editor_call(&server, "edit", SET_TEMPO, 100);
    (void)write_json("outside/theme.msong", "{'tempo': 77}");
    (void)editor_refusal(&server, 409, "changed-outside", "save", "{}");
    assert_json(read_json(path), "/tempo", "77");
    (void)editor_await(&server, "/document/changedOutside", "true");
    (void)editor_call(&server, "save", "{'overwrite': true}");
    assert_json(read_json(path), "/tempo", "100");
    assert_json(editor_state(&server), "/document/changedOutside", "false");

    (void)write_json("outside/theme.msong", "{'tempo': ");
    (void)editor_refusal(&server, 400, "syntax", "revert", "{}");
    assert_json(editor_state(&server), "/content/tempo", "100");
    (void)write_json("outside/theme.msong", "{'tempo': 66}");
    (void)editor_call(&server, "revert", "{}");
    assert_json(editor_state(&server), "/content", "{'tempo':66}");
    (void)editor_stop(&server);
}

TEST(a_save_that_fails_keeps_the_file_and_the_work) {
    const char *path = write_song_piece("moved");
    const editor server = editor_start(path);
    (void)editor_call(&server, "edit", SET_TEMPO, 100);
    assert_int_equal(rename(temp_path("moved"), temp_path("elsewhere")), 0);
    const reply answer =
        editor_request(&server, "", "POST /api/save?token=%s HTTP/1.1\r\nHost: localhost:%d\r\n",
                       server.token, (int)server.port);
    assert_true(answer.status >= 400);
    assert_int_equal(rename(temp_path("elsewhere"), temp_path("moved")), 0);
    assert_json(read_json(path), "/tempo", "960");
    assert_json(editor_state(&server), "/document/dirty", "true");
    (void)editor_stop(&server);
}

TEST(unsaved_work_outlives_a_crash) {
    const char *path = write_song_piece("crash");
    editor server = editor_start(path);
    (void)editor_call(&server, "edit", SET_TEMPO, 100);
    for (int32_t waited = 0; access(temp_path("crash/.theme.msong.unsaved"), F_OK) != 0;) {
        be_patient(&waited, "the copy");
    }
    editor_crash(&server);

    // Looking and leaving does not lose it.
    server = editor_start(path);
    assert_json(editor_state(&server), "/content/tempo", "960");
    (void)editor_stop(&server);
    server = editor_start(path);
    assert_json(editor_state(&server), "/document/recoverable", "true");
    (void)editor_call(&server, "recover", "{'accept': true}");
    json_object *recovered = editor_state(&server);
    assert_json(recovered, "/content/tempo", "100");
    assert_json(recovered, "/document/undo", "'Recover unsaved work'");
    assert_json(recovered, "/document/recoverable", "false");
    (void)editor_call(&server, "save", "{}");
    (void)editor_stop(&server);
    assert_json(read_json(path), "/tempo", "100");
    server = editor_start(path);
    assert_json(editor_state(&server), "/document/recoverable", "false");
    (void)editor_stop(&server);
}

TEST(recovered_work_does_not_replace_a_newer_file_unasked) {
    const char *path = write_stem_piece("newer");
    editor server = editor_start(path);
    (void)editor_call(&server, "edit",
                      "{'action': 'update', 'at': '/adaptive', 'fields': {'tempo': 100}}");
    assert_contains(editor_stop(&server).err, "unsaved changes");
    const struct timespec long_ago[2] = {{.tv_sec = 1000}, {.tv_sec = 1000}};
    assert_int_equal(utimensat(AT_FDCWD, temp_path("newer/.theme.mmusic.unsaved"), long_ago, 0), 0);
    server = editor_start(path);
    (void)editor_call(&server, "recover", "{'accept': true}");
    assert_json(editor_state(&server), "/content/adaptive/tempo", "100");
    (void)editor_refusal(&server, 409, "changed-outside", "save", "{}");
    (void)editor_stop(&server);

    server = editor_start(path);
    (void)editor_call(&server, "recover", "{'accept': false}");
    (void)editor_refusal(&server, 404, "file-not-found", "recover", "{'accept': true}");
    assert_json(editor_state(&server), "/content/adaptive/tempo", "960");
    (void)editor_stop(&server);
}

TEST(the_start_page_makes_songs_and_never_replaces_one) {
    (void)write_text("start/notes.txt", "");
    const editor server = editor_start(temp_path("start"));
    const int stream = editor_listen(&server);
    assert_json(next_event(stream, "state"), "/document", "null");
    (void)editor_refusal(&server, 409, "no-document", "save", "{}");
    (void)editor_call(&server, "new", "{}");
    assert_contains(json_at(next_event(stream, "state"), "/document/path"), "start/Untitled.msong");
    (void)editor_call(&server, "edit", SET_TEMPO, 100);
    for (const char *const *route = WORDS("new", "demo", "close", "open", "import"); *route != NULL;
         route++) {
        (void)editor_refusal(&server, 409, "unsaved-changes", *route, "{'path': 'x.msong'}");
    }
    (void)editor_refusal(&server, 409, "file-exists", "demo",
                         "{'path': 'Untitled.msong', 'discard': true}");
    (void)editor_refusal(&server, 400, "wrong-kind", "new",
                         "{'path': 'notes.txt', 'discard': true}");
    (void)editor_refusal(&server, 404, "file-not-found", "open",
                         "{'path': 'x.msong', 'discard': true}");
    assert_json(editor_state(&server), "/content/tempo", "100");
    (void)editor_call(&server, "new", "{'discard': true}");
    assert_contains(json_at(next_event(stream, "state"), "/document/path"),
                    "start/Untitled 2.msong");
    (void)editor_call(&server, "demo", "{}");
    json_object *demo = next_event(stream, "state");
    assert_json(demo, "/content/adaptive/start", "'intro'");
    assert_null(strstr(json_at(demo, "/problems"), "'error'"));
    (void)editor_call(&server, "close", "{}");
    assert_json(next_event(stream, "state"), "/content", "null");
    json_object *listing = editor_call(&server, "files", "{}");
    assert_json(listing, "/entries/0/name", "'Demo.msong'");
    assert_json(listing, "/entries/2/kind", "'song'");
    assert_json(listing, "/entries/3", "absent");
    assert_int_equal(close(stream), 0);
    (void)editor_stop(&server);
}

TEST(folders_and_midi_files_are_imported) {
    static const unsigned char midi[] = {'M', 'T', 'h', 'd',  0,   0,   0, 6,    0,    0,  0, 1,
                                         0,   96,  'M', 'T',  'r', 'k', 0, 0,    0,    12, 0, 0x90,
                                         64,  100, 96,  0x80, 64,  0,   0, 0xFF, 0x2F, 0};
    float *tone = make_sine(EDITOR_RATE, EDITOR_RATE, 440, 0.2);
    (void)write_wav("import/Theme/Calm/Pad.wav", tone, EDITOR_RATE, EDITOR_RATE);
    (void)write_wav("import/Theme/Storm/Pad.wav", tone, EDITOR_RATE, EDITOR_RATE);
    free(tone);
    const editor server = editor_start(write_bytes("import/tune.mid", midi, sizeof midi));
    assert_contains(json_at(editor_state(&server), "/document/path"), "import/tune.msong");
    (void)editor_call(&server, "import", "{'path': 'tune.mid'}");
    assert_json(read_json(temp_path("import/tune 2.msong")), "/tracks/0/clips/0/notes/0/pitch",
                "64");
    (void)write_bytes("import/Song.KAR", midi, sizeof midi);
    (void)editor_call(&server, "import", "{'path': 'Song.KAR'}");
    assert_contains(json_at(editor_state(&server), "/document/path"), "import/Song.msong");
    (void)write_text("import/more/pad.AIFC", "");
    assert_json(editor_call(&server, "files", "{'path': 'more'}"), "/entries/0/kind", "'audio'");
    (void)editor_call(&server, "import", "{'path': 'Theme', 'tempo': 180, 'meter': [3, 4]}");
    assert_contains(json_at(editor_state(&server), "/document/path"), "Theme/Theme.mmusic");
    json_object *layout = editor_call(&server, "layout", "{}");
    assert_json(layout, "/sections/1/timeSignature", "[3,4]");
    assert_json(layout, "/sections/1/bars", "1");
    assert_json(layout, "/sections/1/lengthFrames", "48000");
    (void)editor_stop(&server);
}

TEST(a_manifest_is_edited_like_a_song) {
    const char *path = write_stem_piece("manifest");
    json_object *before = json_object_get(read_json(path));
    const editor server = editor_start(path);
    (void)editor_call(
        &server, "edit",
        "{'action': 'batch', 'actions': ["
        "{'action': 'update', 'at': '/adaptive/layers/0', 'fields': {'id': 'strings'}},"
        "{'action': 'update', 'at': '/adaptive/sections/1', 'fields': {'id': 'gale', 'bars': 2}},"
        "{'action': 'movePoint', 'at': '/adaptive/curves/0/points/1', 'y': -6}]}");
    (void)editor_refusal(&server, 400, "wrong-type", "edit",
                         "{'action': 'update', 'at': '/adaptive', 'fields': {'tempo': 'fast'}}");
    (void)editor_refusal(&server, 400, "read-only", "edit",
                         "{'action': 'update', 'at': '/adaptive', 'fields': {'format': 2}}");
    (void)editor_refusal(&server, 400, "unknown-place", "edit",
                         "{'action': 'splitClip', 'at': '/tracks/0/clips/0'}");
    (void)editor_call(&server, "save", "{}");
    json_object *saved = read_json(path);
    assert_json(
        saved, "/sections/1",
        "{'id':'gale','bars':2,'loop':true,'stems':{'drums':'drums.wav','strings':'storm.wav'}}");
    assert_json(saved, "/sections/2/stems", "{'pad':'hit.wav'}");
    assert_json(saved, "/transitions/0/to", "'gale'");
    assert_json(saved, "/curves/0/points/1", "[1,-6]");
    assert_exit(run_attacca("info", path), 0);
    (void)editor_call(&server, "undo", "{}");
    (void)editor_call(&server, "save", "{}");
    assert_true(json_object_equal(read_json(path), before));
    json_object_put(before);
    (void)editor_stop(&server);
}

TEST(comments_and_newer_formats_are_not_lost_in_silence) {
    (void)write_json("odd/newer.mmusic",
                     "{'format': 2, 'tempo': 90, 'sections': [{'id': 'a//b'}]}");
    const editor server = editor_start(write_json(
        "odd/noted.mmusic", "\xEF\xBB\xBF{'tempo': 90, // slow\r\n'sections': [{'id': 'a'},]}"));
    assert_true(has_problem(editor_state(&server), "/problems", "comments"));
    (void)editor_call(&server, "open", "{'path': 'newer.mmusic'}");
    assert_false(has_problem(editor_state(&server), "/problems", "comments"));
    assert_json(editor_state(&server), "/document/readOnly", "true");
    (void)editor_refusal(&server, 400, "read-only", "save", "{}");
    (void)editor_stop(&server);
}

TEST(waveforms_follow_their_files) {
    const editor server = editor_start(write_stem_piece("peaks"));
    json_object *whole = editor_call(&server, "peaks", "{'path': 'calm.wav', 'columns': 2}");
    assert_json(whole, "/frames", "48000");
    assert_near(number_at(whole, "/peaks/3"), 0.4, 1e-4);
    assert_json(editor_call(&server, "peaks",
                            "{'path': 'calm.wav', 'columns': 4, 'from': 11998, 'to': 12002}"),
                "/peaks", "[0,0.1,0,0.1,0,0.2,0,0.2]");
    assert_json(editor_call(&server, "peaks",
                            "{'path': 'storm.wav', 'columns': 3, 'from': -51200, 'to': 102400}"),
                "/peaks", "[0,0,-0.25,0,0,0]");
    (void)write_wav("peaks/calm.wav", (const float[]){0.5F, -0.75F}, 1, EDITOR_RATE);
    assert_json(editor_call(&server, "peaks", "{'path': 'calm.wav', 'columns': 1}"), "/peaks",
                "[-0.75,0.5]");
    (void)editor_refusal(&server, 404, "unreadable-file", "peaks",
                         "{'path': 'none.wav', 'columns': 1}");
    (void)editor_refusal(&server, 400, "unreadable-file", "peaks",
                         "{'path': 'theme.mmusic', 'columns': 1}");
    (void)editor_stop(&server);
}

static void add_each(const editor *server, json_object *catalog, const char *list,
                     const char *format) {
    json_object *items = json_object_object_get(catalog, list);
    assert_true(json_object_array_length(items) >= 15);
    for (size_t i = 0; i < json_object_array_length(items); i++) {
        (void)editor_call(server, "edit", "{%s %s%s}", format,
                          json_at(json_object_array_get_idx(items, i), "/value"),
                          list[0] == 'i' ? "}" : "");
    }
}

TEST(everything_in_the_catalog_goes_into_a_song) {
    const editor server = editor_start(write_json("catalog/a.msong", "{}"));
    json_object *catalog = json_object_get(editor_call(&server, "catalog", "{}"));
    assert_json(catalog, "/effects/1/controls/1/id", "'cutoff'");
    assert_json(catalog, "/effects/1/controls/1/logarithmic", "true");
    add_each(&server, catalog, "instruments",
             "'action': 'add', 'at': '/tracks', 'value': {'instrument':");
    add_each(&server, catalog, "effects", "'action': 'add', 'at': '/master/inserts', 'value':");
    json_object *presets =
        editor_call(&server, "presets", "{'path': %s}", json_at(catalog, "/banks/0/path"));
    assert_json(presets, "/instruments/1/value/program", "1");
    (void)editor_call(&server, "edit",
                      "{'action': 'add', 'at': '/tracks', 'value': {'instrument': %s}}",
                      json_at(presets, "/instruments/11/value"));
    assert_json(editor_state(&server), "/problems", "[]");
    json_object_put(catalog);
    assert_null(strstr(editor_stop(&server).err, "error"));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_edit_sends_a_change_to_every_page),
        cmocka_unit_test(a_file_that_changed_outside_is_not_overwritten_unasked),
        cmocka_unit_test(a_save_that_fails_keeps_the_file_and_the_work),
        cmocka_unit_test(unsaved_work_outlives_a_crash),
        cmocka_unit_test(recovered_work_does_not_replace_a_newer_file_unasked),
        cmocka_unit_test(the_start_page_makes_songs_and_never_replaces_one),
        cmocka_unit_test(folders_and_midi_files_are_imported),
        cmocka_unit_test(a_manifest_is_edited_like_a_song),
        cmocka_unit_test(comments_and_newer_formats_are_not_lost_in_silence),
        cmocka_unit_test(waveforms_follow_their_files),
        cmocka_unit_test(everything_in_the_catalog_goes_into_a_song),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
