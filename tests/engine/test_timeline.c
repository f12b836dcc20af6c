// The engine along a song's timeline: what instruments are sent, the mixer, and edits as it plays.
#include "engine/stage.h"

#include <math.h>
#include <stdlib.h>

static stage play(const char *path) {
    const stage live = live_open(path);
    assert_ok(atc_engine_play(live.engine));
    return live;
}

static const char *probe_song(const char *more, const char *clip) {
    probes.listening = true;
    return write_song("a.msong",
                      "{" SONG_HEAD "%s'tracks':[{'id':'p','instrument':{" PROBE(
                          "probe", "0") "},"
                                        "'clips':[{'length':15360,%s}]}]}",
                      more, clip);
}

#define assert_sent(index, frame, kind, key)                               \
    do {                                                                   \
        assert_true((index) < probes.message_count);                       \
        assert_int_equal(probes.messages[index].offset, frame);            \
        assert_int_equal(probes.messages[index].type, ATC_MESSAGE_##kind); \
        assert_int_equal(probes.messages[index].number, key);              \
    } while (0)

TEST(notes_fall_on_their_frames_with_offs_first) {
    const stage live = play(probe_song(
        "", "'notes':[{'pitch':60,'start':0,'length':960},{'pitch':60,'start':960,'length':481},"
            "{'pitch':60,'start':1200,'length':20}]"));
    live_skip(live, BAR);
    assert_sent(0, 0, NOTE_ON, 60);
    assert_sent(1, BEAT, NOTE_OFF, 60);
    assert_sent(2, BEAT, NOTE_ON, 60);
    assert_sent(3, 2400, NOTE_ON, 60);
    // Overlapping notes of one pitch each last their own length.
    assert_sent(4, 2440, NOTE_OFF, 60);
    assert_sent(5, 2882, NOTE_OFF, 60);
    assert_int_equal(probes.messages[4].note_id, probes.messages[3].note_id);
    assert_int_equal(probes.messages[5].note_id, probes.messages[2].note_id);
    assert_true(atc_engine_get_state(live.engine).mode == ATC_ENGINE_TIMELINE);
    assert_near(atc_engine_get_state(live.engine).tick, 3840, 1e-6);
    live_close(live);
}

TEST(a_seek_chases_controllers_and_strikes_held_notes_and_a_stop_lifts_them) {
    const stage live = live_open(probe_song(
        "", "'notes':[{'pitch':50,'start':0,'length':960},{'pitch':55,'start':0,'length':9600}],"
            "'events':[{'type':'program','start':0,'value':5},{'type':'bend','start':10,'value':9},"
            "{'type':'bend','start':20,'value':700},"
            "{'type':'control','start':30,'controller':64,'value':127}]"));
    assert_ok(atc_engine_seek(live.engine, 4800));
    assert_ok(atc_engine_play(live.engine));
    live_skip(live, 100);
    assert_sent(0, 0, PROGRAM, 5);
    assert_sent(1, 0, BEND, 0);
    assert_near(probes.messages[1].value, 700, 0);
    assert_sent(2, 0, CONTROL, 64);
    assert_sent(3, 0, NOTE_ON, 55);
    assert_near(probes.context.position, 5, 1e-9);
    assert_near(probes.context.bar_start, 4, 0);
    assert_near(probes.context.tempo, 250, 0);
    assert_true(probes.context.playing);

    assert_ok(atc_engine_stop(live.engine));
    live_skip(live, 100);
    assert_sent(4, 100, NOTE_OFF, 55);
    assert_sent(5, 100, CONTROL, 64);
    assert_near(probes.messages[5].value, 0, 0);
    assert_int_equal(probes.message_count, 6);
    assert_false(probes.context.playing);
    assert_near(atc_engine_get_state(live.engine).tick, 4850, 1e-6);
    live_close(live);
}

TEST(the_loop_wraps_to_the_frame_and_tells_its_beats) {
    const stage live = play(probe_song(
        "'loop':{'enabled':true,'start':960,'end':2880},",
        "'notes':[{'pitch':40,'start':0,'length':9000},{'pitch':60,'start':960,'length':9000}]"));
    live_skip(live, 5 * BEAT + 1);
    assert_sent(2, 3 * BEAT, NOTE_OFF, 40);
    assert_sent(3, 3 * BEAT, NOTE_OFF, 60);
    assert_sent(4, 3 * BEAT, NOTE_ON, 60);
    assert_sent(6, 5 * BEAT, NOTE_ON, 60);
    assert_true(probes.context.looping);
    assert_near(probes.context.loop_end, 3, 0);
    static const int32_t beats[] = {1, 2, 3, 2, 3, 2};
    atc_event event;
    assert_true(atc_player_poll(live.player, &event) && event.type == ATC_EVENT_BAR);
    for (size_t i = 0; i < ATC_COUNT(beats); i++) {
        assert_true(atc_player_poll(live.player, &event) && event.type == ATC_EVENT_BEAT);
        assert_int_equal(event.frame, i * BEAT);
        assert_int_equal(event.beat, beats[i]);
    }
    assert_false(atc_player_poll(live.player, &event));
    live_close(live);
}

#define ONE_NOTE "'clips':[{'length':3840,'notes':[{'start':480,'length':1}]}]"

TEST(tracks_line_up_whatever_their_latencies) {
    const stage live = play(write_song(
        "a.msong",
        "{" SONG_HEAD "'master':{'inserts':[{" PROBE(
            "probe",
            "7") "}]},'tracks':["
                 "{'id':'a','instrument':{" PROBE(
                     "probe",
                     "0") "}," ONE_NOTE "},"
                          "{'id':'b','instrument':{" PROBE(
                              "probe",
                              "300") "}," ONE_NOTE "},"
                                     "{'id':'c','instrument':{" PROBE(
                                         "probe",
                                         "40") "},'inserts':[{" PROBE("probe",
                                                                      "100") "},"
                                                                             " {" PROBE(
                                                                                 "probe",
                                                                                 "11") ",'bypass':"
                                                                                       "true}]"
                                                                                       "," ONE_NOTE
                                                                                       "}]}"));
    float *out = live_render(live, BEAT);
    assert_int_equal(atc_engine_get_state(live.engine).latency, 307);
    for (int32_t frame = 0; frame < BEAT; frame++) {
        assert_near(out[2 * frame], frame == BEAT / 2 + 307 ? 3 : 0, 0);
    }
    free(out);
    live_close(live);
    assert_int_equal(probes.alive, 0);
}

static const char *drone(const char *first, const char *second, const char *more_notes) {
    return write_song(
        "a.msong",
        "{" SONG_HEAD "'tracks':[{'id':'a'," ORGAN ",%s'clips':[{'length':38400,'notes':["
        "{'pitch':57,'length':38400}%s]}]},"
        "{'id':'b','instrument':{" PROBE("probe", "0") "},%s'clips':[{'length':38400,'notes':["
                                                       "{'length':38400}]}]}]}",
        first, more_notes, second);
}

#define ECHO(mix) "'inserts':[{'builtin':'delay','params':{'mix':" mix "}}],"

TEST(an_edit_leaves_what_it_did_not_touch_sounding_bit_for_bit) {
    const stage edited = play(drone(ECHO("30"), "", ""));
    const char *path = drone(ECHO("30"), "", ",{'pitch':64,'start':1920,'length':100}");
    const stage whole = play(path);
    live_skip(edited, BEAT);
    live_skip(whole, BEAT);
    live_edit(edited, path);
    float *actual = live_render(edited, BAR);
    float *expected = live_render(whole, BAR);
    assert_memory_equal(actual, expected, BAR * sizeof(float[2]));
    assert_int_equal(probes.started, 2);
    free(actual);
    free(expected);
    live_close(edited);
    live_close(whole);
}

TEST(a_new_instrument_joins_the_held_note_and_a_knob_keeps_the_echoes) {
    const stage live = play(drone(ECHO("30"), "'mute':true,", ""));
    live_skip(live, BAR);
    assert_ok(atc_engine_stop(live.engine));
    live_skip(live, BEAT / 2);
    live_edit(live, drone(ECHO("100"), "'mute':true,", ""));
    assert_true(live_peak(live, BEAT / 2) > 0.05);

    assert_ok(atc_engine_play(live.engine));
    live_skip(live, 100);
    live_edit(
        live,
        write_song("a.msong",
                   "{" SONG_HEAD "'tracks':[{'id':'a','instrument':{" PROBE(
                       "probe", "0") "},'clips':[{'length':38400,'notes':[{'length':38400}]}]}]}"));
    float *out = live_render(live, 10);
    assert_near(out[0], 1, 0);
    assert_near(out[19], 1, 0);
    free(out);
    live_close(live);
}

TEST(faders_mute_and_solo_move_in_ten_milliseconds_and_are_metered) {
    const stage live = play(drone("'mute':true,", "", ""));
    live_skip(live, 100);
    live_edit(live, drone("", "'solo':true,'volumeDb':-6.0206,", ""));
    float *out = live_render(live, 200);
    assert_near(out[1], 1, 0);
    assert_near(out[2 * 40 + 1], 0.75, 1e-4);
    assert_near(out[2 * 80 + 1], 0.5, 1e-4);
    float peaks[2];
    atc_engine_take_peaks(live.engine, 1, peaks);
    assert_near(peaks[1], 1, 0);
    live_skip(live, 10);
    atc_engine_take_peaks(live.engine, 1, peaks);
    assert_near(peaks[0], 0, 0);
    assert_near(peaks[1], 0.5, 1e-4);
    atc_engine_take_peaks(live.engine, 0, peaks);
    assert_near(peaks[1], 0, 0);
    atc_engine_take_peaks(live.engine, ATC_ENGINE_MASTER, peaks);
    assert_near(peaks[1], 1, 0);
    free(out);
    live_close(live);
}

TEST(a_change_of_tempo_keeps_the_playhead_on_its_tick) {
    const stage live = play(probe_song("", "'notes':[{'start':1920}]"));
    live_skip(live, BEAT);
    live_edit(live, probe_song("'tempoMap':[{'beat':0,'bpm':125}],", "'notes':[{'start':1920}]"));
    live_skip(live, 3 * BEAT);
    assert_sent(0, 3 * BEAT, NOTE_ON, 60);
    live_close(live);
}

TEST(a_track_is_played_by_hand_while_the_song_stands_still) {
    const stage live = live_open(drone("", "", ""));
    const atc_message on = atc_message_make(ATC_MESSAGE_NOTE_ON, 3, 69, 127);
    const atc_message off = atc_message_make(ATC_MESSAGE_NOTE_OFF, 3, 69, 0);
    assert_int_equal(atc_engine_send(live.engine, "nobody", &on), ATC_UNKNOWN_NAME);
    assert_near(live_peak(live, 100), 0, 0);
    assert_ok(atc_engine_send(live.engine, "a", &on));
    live_skip(live, BEAT);
    live_edit(live, drone("", "'mute':true,", ""));
    assert_near(live_peak(live, BEAT), 0.175, 0.01);
    assert_ok(atc_engine_send(live.engine, "a", &off));
    live_skip(live, BEAT);
    assert_near(live_peak(live, 100), 0, 0);
    // A tap so quick that both halves arrive for one render.
    assert_ok(atc_engine_send(live.engine, "a", &on));
    assert_ok(atc_engine_send(live.engine, "a", &off));
    live_skip(live, BEAT);
    assert_near(live_peak(live, 100), 0, 0);
    live_close(live);
}

TEST(what_cannot_play_is_named_once_and_the_rest_plays) {
    const char *path = write_song(
        "a.msong", "{" SONG_HEAD "'tracks':[{'id':'a'," ORGAN "," ONE_NOTE "},"
                   "{'id':'b','name':'Harp','instrument':{" PROBE(
                       "absent", "0") "}," ONE_NOTE "},"
                                      "{'id':'c','clips':[{'length':960,'file':'gone.wav'}]},"
                                      "{'id':'d','instrument':{" PROBE("crash", "0") "}}]}");
    const stage live = play(path);
    assert_int_equal(stage_host.diagnostic_count, 2);
    assert_non_null(strstr(stage_host.diagnostics[0].message, "\"The absent\" of track \"Harp\""));
    assert_non_null(strstr(stage_host.diagnostics[1].message, "gone.wav"));
    assert_false(atc_engine_has_failed(live.engine, 3));
    live_edit(live, path);
    assert_true(live_peak(live, 2 * BEAT) > 0.01);
    assert_int_equal(stage_host.diagnostic_count, 2);
    for (int32_t track = 0; track < 4; track++) {
        assert_int_equal(atc_engine_has_failed(live.engine, track), track > 0);
    }
    float *noise = make_noise(100, 1, 0.5);
    (void)write_wav("gone.wav", noise, 100, RATE);
    live_edit(live, path);
    assert_false(atc_engine_has_failed(live.engine, 2));
    free(noise);
    live_close(live);
}

TEST(an_audio_clip_is_offset_scaled_cut_and_converted) {
    float *sine = make_sine(44100, 44100, 500, 0.5);
    (void)write_wav("sine.wav", sine, 44100, 44100);
    const stage live = play(write_song(
        "a.msong", "{" SONG_HEAD "'tracks':[{'id':'a','kind':'audio','clips':[{'start':960,"
                   "'length':960,'offset':482,'gainDb':-6.0206,'file':'sine.wav'}]}]}"));
    float *out = live_render(live, 3 * BEAT);
    float *expected = make_sine(RATE, RATE, 500, 0.25);
    assert_near(audio_peak(out, BEAT), 0, 0);
    assert_near(farthest_apart(out + 2 * BEAT, expected + 2 * 964, BEAT), 0, 1e-4);
    assert_near(audio_peak(out + 4 * BEAT, BEAT), 0, 0);
    assert_true(atc_engine_get_state(live.engine).rung_out);
    free(sine);
    free(out);
    free(expected);
    live_close(live);
}

TEST(a_side_chain_hears_a_muted_track) {
    const stage live = play(write_song(
        "a.msong",
        "{" SONG_HEAD "'tracks':[{'id':'pad'," ORGAN ",'inserts':[{'builtin':'gate',"
        "'sideChain':'key','params':{'release':5}}],'clips':[{'length':3840,'notes':[{'length':"
        "3840}]}]},"
        "{'id':'key'," ORGAN ",'mute':true,'clips':[{'length':3840,'notes':[{'start':1920}]}]}]}"));
    live_skip(live, BEAT);
    assert_true(live_peak(live, BEAT) < 1e-3);
    assert_true(live_peak(live, BEAT) > 0.1);
    live_close(live);
}

TEST(fm_starts_on_its_general_midi_program) {
    static const char *const instruments[] = {"'program':46", "'preset':'harp'", "'program':0"};
    float *out[3];
    for (size_t i = 0; i < 3; i++) {
        const stage live =
            play(write_song("a.msong",
                            "{" SONG_HEAD "'tracks':[{'id':'a','instrument':{'builtin':'fm',%s},"
                            "'clips':[{'length':3840,'notes':[{}]}]}]}",
                            instruments[i]));
        out[i] = live_render(live, BEAT);
        live_close(live);
    }
    assert_near(farthest_apart(out[0], out[1], BEAT), 0, 0);
    assert_true(farthest_apart(out[0], out[2], BEAT) > 0.01);
    for (size_t i = 0; i < 3; i++) {
        free(out[i]);
    }
}

TEST(inserts_that_have_slept_start_afresh_on_the_next_note) {
    const stage live = play(write_song(
        "a.msong", "{" SONG_HEAD "'tracks':[{'id':'a'," ORGAN
                   ",'inserts':[{'builtin':'chorus'},{'builtin':'limiter'}],"
                   "'clips':[{'length':38400,'notes':[{'start':3},{'start':15363}]}]}]}"));
    float *out = live_render(live, 5 * BAR);
    assert_true(audio_rms(out, BEAT) > 0.03);
    assert_near(farthest_apart(out, out + 2 * 4 * BAR, BAR), 0, 1e-5);
    free(out);
    live_close(live);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        STAGE_TEST(notes_fall_on_their_frames_with_offs_first),
        STAGE_TEST(a_seek_chases_controllers_and_strikes_held_notes_and_a_stop_lifts_them),
        STAGE_TEST(the_loop_wraps_to_the_frame_and_tells_its_beats),
        STAGE_TEST(tracks_line_up_whatever_their_latencies),
        STAGE_TEST(an_edit_leaves_what_it_did_not_touch_sounding_bit_for_bit),
        STAGE_TEST(a_new_instrument_joins_the_held_note_and_a_knob_keeps_the_echoes),
        STAGE_TEST(faders_mute_and_solo_move_in_ten_milliseconds_and_are_metered),
        STAGE_TEST(a_change_of_tempo_keeps_the_playhead_on_its_tick),
        STAGE_TEST(a_track_is_played_by_hand_while_the_song_stands_still),
        STAGE_TEST(what_cannot_play_is_named_once_and_the_rest_plays),
        STAGE_TEST(an_audio_clip_is_offset_scaled_cut_and_converted),
        STAGE_TEST(a_side_chain_hears_a_muted_track),
        STAGE_TEST(fm_starts_on_its_general_midi_program),
        STAGE_TEST(inserts_that_have_slept_start_afresh_on_the_next_note),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
