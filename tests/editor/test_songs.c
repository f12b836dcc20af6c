// Hearing, recording and baking a song.
#include "editor/client.h"
#include "editor/pieces.h"
#include "midi/jack.h"
#include "support/audio.h"

#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#define COMMAND(...) (void)editor_call(&server, "command", __VA_ARGS__)

// Waits until that pitch is by far the strongest of the octaves of A.
static void await_pitch(const editor *server, double hertz) {
    const int64_t frames = EDITOR_RATE / 10;
    bool found = false;
    for (int32_t waited = 0; !found; be_patient(&waited, "a pitch")) {
        float *heard = editor_heard(server, editor_frame(server), frames);
        const double level = level_at(heard, frames, hertz);
        found = level > 0.02;
        for (int other = 220; other <= 880; other *= 2) {
            found = found && (other == hertz || level_at(heard, frames, other) < level / 2);
        }
        free(heard);
        waited += 10;
    }
}

TEST(the_timeline_plays_edits_as_they_are_made) {
    const editor server = editor_start(write_song_piece("live"));
    (void)editor_call(&server, "edit",
                      "{'action': 'update', 'at': '/loop', 'fields': {'enabled': true, 'start': 0, "
                      "'end': 15360}}");
    COMMAND("{'command': 'playTimeline', 'tick': 3840}");
    await_pitch(&server, 220);
    json_object *playing = editor_state(&server);
    assert_json(playing, "/now/state", "'playing'");
    assert_json(playing, "/now/adaptive", "false");
    assert_json(playing, "/now/tracks/1", "[0,0]");
    for (int32_t waited = 0; number_at(editor_state(&server), "/now/tracks/0/0") < 0.02;) {
        be_patient(&waited, "a meter");
    }
    (void)editor_call(
        &server, "edit",
        "{'action': 'moveNotes', 'at': '/tracks/0/clips/0', 'notes': [0], 'semitones': 12}");
    await_pitch(&server, 440);
    COMMAND("{'command': 'stop'}");
    COMMAND("{'command': 'seek', 'tick': 8640}");
    json_object *stopped = editor_await(&server, "/now/tick", "8640");
    assert_json(stopped, "/now/state", "'stopped'");
    assert_json(stopped, "/now/bar", "3");
    assert_json(stopped, "/now/beat", "2");
    COMMAND("{'command': 'note', 'track': 'lead', 'pitch': 81, 'velocity': 100}");
    await_pitch(&server, 880);
    (void)editor_refusal(&server, 400, "unknown-name", "command",
                         "{'command': 'note', 'track': 'none'}");
    (void)editor_stop(&server);
}

TEST(the_playhead_follows_adaptive_play) {
    const editor server = editor_start(write_song_piece("adaptive"));
    const int stream = editor_listen(&server);
    COMMAND("{'command': 'play'}");
    await_pitch(&server, 220);
    COMMAND("{'command': 'set', 'parameter': 'area', 'value': 'Storm'}");
    json_object *now = NULL;
    do {
        now = next_event(stream, "now");
        if (strcmp(json_at(now, "/pending/section"), "'storm'") == 0 &&
            strcmp(json_at(now, "/section"), "'calm'") == 0) {
            assert_near(number_at(now, "/pending/tick"), 15360, 1);
        }
    } while (strcmp(json_at(now, "/section"), "'storm'") != 0);
    assert_near(number_at(now, "/tick"), 15360 + number_at(now, "/seconds") * 15360, 1);
    await_pitch(&server, 880);
    COMMAND("{'command': 'seam', 'rule': 1}");
    await_pitch(&server, 220);
    assert_int_equal(close(stream), 0);
    (void)editor_stop(&server);
}

TEST(a_bake_is_heard_goes_out_of_date_and_is_packed) {
    const editor server = editor_start(write_song_piece("bake"));
    assert_json(editor_state(&server), "/document/bake", "null");
    (void)editor_refusal(&server, 400, "no-bake", "command",
                         "{'command': 'target', 'target': 'baked'}");
    assert_json(editor_job(&server, "bake", "done"), "/document/bake/outOfDate", "false");
    (void)editor_call(
        &server, "edit",
        "{'action': 'moveNotes', 'at': '/tracks/0/clips/0', 'notes': [0], 'semitones': 12}");
    assert_json(editor_state(&server), "/document/bake/outOfDate", "true");
    COMMAND("{'command': 'target', 'target': 'baked'}");
    COMMAND("{'command': 'play'}");
    await_pitch(&server, 220);
    (void)editor_call(&server, "undo", "{}");
    assert_json(editor_state(&server), "/document/bake/outOfDate", "false");
    (void)editor_call(&server, "redo", "{}");
    assert_json(editor_job(&server, "pack", "done"), "/document/bake/outOfDate", "false");
    await_pitch(&server, 440);
    assert_exit(run_attacca("render", temp_path("bake/theme.mpack"), "-o", temp_path("packed.wav"),
                            "--seconds", "0.5"),
                0);
    int64_t frames = 0;
    float *packed = read_audio(temp_path("packed.wav"), &frames, NULL);
    assert_true(level_at(packed, frames, 440) > 10 * level_at(packed, frames, 220));
    free(packed);
    assert_null(strstr(json_at(editor_job(&server, "check", "done"), "/job/text"), "bake to"));
    (void)editor_job(&server, "render", "done");
    float *rendered = read_audio(temp_path("bake/theme.ogg"), &frames, NULL);
    assert_true(frames > 2 * EDITOR_RATE);
    assert_true(level_at(rendered, EDITOR_RATE / 4, 440) > 0.02);
    free(rendered);
    (void)editor_call(&server, "edit",
                      "{'action': 'add', 'at': '/tracks/1/clips', 'value': {'file': 'theme.ogg', "
                      "'start': 0, 'length': 960}}");
    (void)editor_refusal(&server, 409, "file-exists", "job", "{'kind': 'render'}");
    (void)editor_call(&server, "edit",
                      "{'action': 'update', 'at': '/render', 'fields': {'output': 'mix.wav'}}");
    assert_contains(json_at(editor_job(&server, "render", "done"), "/job/path"), "bake/mix.wav");
    (void)editor_stop(&server);
}

TEST(a_bake_that_is_cancelled_or_refused_keeps_the_last) {
    const editor server = editor_start(write_song_piece("cancel"));
    (void)editor_job(&server, "bake", "done");
    json_object *before = json_object_get(read_json(temp_path("cancel/theme.mmusic")));
    (void)editor_call(
        &server, "edit",
        "{'action': 'batch', 'actions': ["
        "{'action': 'update', 'at': '', 'fields': {'tempo': 1}},"
        "{'action': 'update', 'at': '/adaptive/sections/2', 'fields': {'end': 230400}},"
        "{'action': 'update', 'at': '/tracks/0/clips/0', 'fields': {'length': 230400}},"
        "{'action': 'resizeNotes', 'at': '/tracks/0/clips/0', 'notes': [2], 'length': 190000}]}");
    (void)editor_call(&server, "job", "{'kind': 'bake'}");
    (void)editor_refusal(&server, 409, "busy", "job", "{'kind': 'check'}");
    for (int32_t waited = 0; number_at(editor_state(&server), "/job/fraction") == 0;) {
        be_patient(&waited, "progress");
    }
    (void)editor_call(&server, "cancel", "{}");
    (void)editor_await(&server, "/job/state", "'cancelled'");
    (void)editor_call(&server, "edit",
                      "{'action': 'update', 'at': '/adaptive', 'fields': {'start': null}}");
    assert_true(has_problem(editor_job(&server, "bake", "failed"), "/job/problems", "no-start"));
    assert_true(json_object_equal(read_json(temp_path("cancel/theme.mmusic")), before));
    json_object_put(before);
    (void)editor_stop(&server);
}

static double playhead(const editor *server) {
    return number_at(editor_state(server), "/now/tick");
}

TEST(what_is_played_while_recording_becomes_a_clip) {
    const editor server = editor_start(write_song_piece("record"));
    COMMAND("{'command': 'record', 'track': 'keys', 'tick': 3840}");
    (void)editor_await(&server, "/now/state", "'playing'");
    const double before = playhead(&server);
    COMMAND("{'command': 'note', 'track': 'keys', 'pitch': 64, 'velocity': 90}");
    const double after = playhead(&server);
    for (int32_t waited = 0; playhead(&server) < after + 960;) {
        be_patient(&waited, "a beat");
    }
    COMMAND("{'command': 'note', 'track': 'keys', 'pitch': 64, 'velocity': 0}");
    COMMAND("{'command': 'note', 'track': 'lead', 'pitch': 50}");
    COMMAND("{'command': 'note', 'track': 'keys', 'pitch': 67}");
    assert_json(editor_state(&server), "/now/recording", "true");
    COMMAND("{'command': 'stop'}");
    json_object *done = editor_state(&server);
    json_object *clip = NULL;
    assert_json(done, "/document/undo", "'Record'");
    assert_int_equal(json_pointer_get(done, "/content/tracks/1/clips/0", &clip), 0);
    assert_int_equal((int64_t)number_at(clip, "/start") % 3840, 0);
    assert_in_range(number_at(clip, "/start") + number_at(clip, "/notes/0/start"), before - 1,
                    after + 1);
    assert_true(number_at(clip, "/notes/0/length") >= 959);
    assert_json(clip, "/notes/0/velocity", "90");
    assert_json(clip, "/notes/1/pitch", "67");
    assert_json(clip, "/notes/2", "absent");
    (void)editor_stop(&server);
}

TEST(a_midi_port_plays_a_track_and_is_recorded) {
    jack_require();
    // One note of key 81, for 0.3 of every 0.4 seconds.
    const program_run keyboard =
        program_start(WORDS("jack_midiseq", "keyboard", "19200", "0", "81", "14400"), NULL);
    const editor server = editor_start(write_song_piece("midi"));
    for (int32_t waited = 0; strstr(json_at(editor_call(&server, "midiPorts", "{}"), "/ports"),
                                    "keyboard:out") == NULL;) {
        be_patient(&waited, "the port");
    }
    (void)editor_refusal(&server, 400, "midi-port", "command",
                         "{'command': 'input', 'track': 'lead', 'port': 'none such'}");
    COMMAND("{'command': 'input', 'track': 'lead', 'port': 'keyboard:out'}");
    await_pitch(&server, 880);
    COMMAND("{'command': 'record', 'track': 'lead', 'tick': 38400}");
    free(editor_heard(&server, editor_frame(&server), EDITOR_RATE));
    await_pitch(&server, 880);
    COMMAND("{'command': 'stop'}");
    assert_json(editor_state(&server), "/content/tracks/0/clips/1/notes/0/pitch", "81");
    COMMAND("{'command': 'input', 'track': 'lead', 'port': null}");
    (void)editor_stop(&server);
    assert_int_equal(kill(keyboard.pid, SIGINT), 0);
    (void)program_wait(keyboard);
}

TEST(an_arrangement_keeps_what_is_played) {
    const char *path = write_json(
        "arrangement/a.opm.json",
        "{'version': 1, 'initialSection': 'low', 'tempoMap': [{'beat': 0, 'bpm': 960}], 'voices': "
        "{'brass': {'algorithm': 7, 'feedback': 0, 'ops': ["
#define OPERATOR \
    "{'ratio': 1, 'level': 1, 'detune': 0, 'adsr': {'a': 0, 'd': 0, 's': 1, 'r': 0.01}}"
        OPERATOR "," OPERATOR "," OPERATOR "," OPERATOR "]}},"
        "'layers': [{'name': 'a', 'length': 8, 'events': [{'type': 'note', 'id': 1, 'beat': 0, "
        "'duration': 8, 'note': 57}]},"
        "{'name': 'b', 'length': 8, 'events': [{'type': 'note', 'id': 1, 'beat': 0, 'duration': 8, "
        "'note': 81}]}],"
        "'sections': [{'name': 'low', 'layers': ['a']}, {'name': 'high', 'layers': ['b']}]}");
    const editor server = editor_start(path);
    COMMAND("{'command': 'play'}");
    await_pitch(&server, 220);
    COMMAND("{'command': 'goto', 'section': 'high'}");
    await_pitch(&server, 880);
    COMMAND("{'command': 'layer', 'layer': 'a', 'on': true, 'gain': 0.25}");
    COMMAND("{'command': 'tempo', 'bpm': 900}");
    (void)editor_await(&server, "/now/layers/0",
                       "{'id':'a','on':true,'gain':0.25,'cutoff':0,'peak':0}");
    (void)editor_await(&server, "/now/tempo", "900");
    (void)editor_refusal(&server, 400, "unknown-name", "command",
                         "{'command': 'goto', 'section': 'none'}");
    (void)editor_call(&server, "keep", "{}");
    (void)editor_call(&server, "save", "{}");
    json_object *saved = read_json(path);
    assert_json(saved, "/initialSection", "'high'");
    assert_contains(json_at(saved, "/sections/1/layers"), "'a'");
    assert_json(saved, "/layers/0/gain", "0.25");
    assert_json(saved, "/tempoMap/0/bpm", "900");
    (void)editor_call(&server, "undo", "{}");
    (void)editor_await(&server, "/now/tempo", "960");
    await_pitch(&server, 220);
    (void)editor_job(&server, "pack", "done");
    assert_exit(run_attacca("info", temp_path("arrangement/a.mpack")), 0);
    (void)editor_stop(&server);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_timeline_plays_edits_as_they_are_made),
        cmocka_unit_test(the_playhead_follows_adaptive_play),
        cmocka_unit_test(a_bake_is_heard_goes_out_of_date_and_is_packed),
        cmocka_unit_test(a_bake_that_is_cancelled_or_refused_keeps_the_last),
        cmocka_unit_test(what_is_played_while_recording_becomes_a_clip),
        cmocka_unit_test_setup_teardown(a_midi_port_plays_a_track_and_is_recorded, jack_set_up,
                                        jack_tear_down),
        cmocka_unit_test(an_arrangement_keeps_what_is_played),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
