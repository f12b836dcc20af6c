#include "songs.h"

#include "attacca/music.h"
#include "base/host.h"
#include "base/util.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

static test_host host;

static void close_song(const atc_song *song) {
    atc_song_release(song);
    assert_int_equal(host.live_allocations, 0);
}

typedef struct planned {
    atc_host host;
    atc_arena arena;
    atc_song_plan plan;
} planned;

// The compiler must take the plan without a word.
static void make_plan(const atc_song *song, planned *made) {
    assert_ok(atc_host_resolve(&host.host, &made->host));
    made->arena = (atc_arena){.host = &made->host};
    assert_ok(atc_song_plan_create(song, 48000, &made->arena, &made->plan));
    atc_music_options options = atc_music_options_defaults();
    options.host = &host.host;
    atc_music *music = NULL;
    assert_ok(atc_music_create(&made->plan.def, &options, &music));
    assert_int_equal(host.diagnostic_count, 0);
    atc_music_close(music);
}

TEST(an_empty_song_has_the_defaults) {
    const atc_song *song = parse_song(&host, "{}");
    assert_int_equal(song->ppq, 960);
    assert_int_equal(atc_song_frame(song, 960, 48000), 24000);
    assert_int_equal(song->loop.end, 15360);
    assert_true(song->render.seamless_loop && !song->render.pcm16 && !song->loop.enabled);
    assert_true(song->render.quality == 6 && song->render.tail_seconds == 2);
    assert_true(song->master.gain == 1);
    assert_null(song->adaptive);
    close_song(song);
}

TEST(the_theme_has_its_known_lengths) {
    test_host_init(&host);
    const atc_song *song = NULL;
    assert_ok(atc_song_open(data_path("songs/adaptive_theme.mfsong"), &host.host, &song));
    planned made;
    make_plan(song, &made);
    const int64_t lengths[] = {164571, 329143, 329143, 82286};
    for (size_t i = 0; i < ATC_COUNT(lengths); i++) {
        assert_int_equal(made.plan.sections[i].length_frames, lengths[i]);
    }
    assert_int_equal(made.plan.def.layer_count, 3);
    assert_string_equal(made.plan.def.layers[0].id, "main");
    assert_int_equal(song->tracks[3].layer, 2);
    assert_int_equal(song->tracks[0].instrument.kind, ATC_SONG_ZZFX);
    assert_near(song->tracks[2].right_gain, pow(10, -0.6) * sqrt(2) * sin(0.8 * M_PI / 4), 1e-7);
    assert_near(song->tracks[2].left_gain, pow(10, -0.6), 1e-7);
    atc_arena_free(&made.arena);
    close_song(song);
}

TEST(notes_follow_the_playback_rules) {
    const atc_song *song = parse_song(
        &host, "{'tracks':[{'id':'a','clips':[{'start':1000,'length':2000,'notes':["
               "{'start':1500,'velocity':300},{'start':-1},{'start':2000},{'length':0},"
               "{'pitch':128},{'pitch':0,'velocity':0}],"
               "'events':[{'type':'program','value':5},{'type':'bend','start':2001,'value':1}]}]},"
               "{'id':'a'}]}");
    const atc_song_track *track = &song->tracks[0];
    assert_int_equal(song->track_count, 1);
    assert_string_equal(expect_diagnostic(&host, "duplicate-track")->place, "tracks[1].id");
    assert_int_equal(track->event_count, 3);
    assert_int_equal(track->clips[0].ignored_count, 4);
    assert_true(track->events[0].type == ATC_MESSAGE_PROGRAM && track->events[0].number == 5);
    assert_true(track->events[1].end == 1960 && track->events[1].value == 1);
    assert_true(track->events[2].tick == 2500 && track->events[2].end == 3000);
    assert_true(track->events[2].value == 127 && track->events[2].number == 60);
    assert_int_equal(atc_song_first_event(track, 1000.5), 2);
    close_song(song);
}

TEST(swing_warps_pairs_and_leaves_bar_lines) {
    const atc_song *song = parse_song(
        &host,
        "{'timeSignature':[7,8],'swing':0.6666666666666666,'tracks':[{'clips':[{'length':9000,"
        "'notes':[{'start':240,'length':240},{'start':720},{'start':3120},{'start':3840}]}]},"
        "{'swing':0.5,'clips':[{'length':999,'notes':[{'start':480}]}]}]}");
    const double ticks[] = {320, 800, 3120, 3360 + 640};
    for (size_t i = 0; i < ATC_COUNT(ticks); i++) {
        assert_near(song->tracks[0].events[i].tick, ticks[i], 1e-9);
    }
    assert_near(song->tracks[0].events[0].end, 640, 1e-9);
    assert_true(song->tracks[1].events[0].tick == 480);
    close_song(song);
}

TEST(sections_take_their_part_of_the_maps) {
    const atc_song *song = parse_song(
        &host, "{'ppq':96,'tempoMap':[{'beat':8,'bpm':150},{'beat':0,'bpm':90,'curve':'linear'}],"
               "'meterMap':[{'bar':4,'timeSignature':[3,4]}],'adaptive':{'sections':["
               "{'id':'a','start':0,'end':384},{'id':'b','start':384,'end':1440}],"
               "'markers':[{'name':'late','tick':1248},{'name':'soon','tick':384}]}}");
    planned made;
    make_plan(song, &made);
    const atc_section_def *b = &made.plan.sections[1];
    assert_int_equal(made.plan.sections[0].length_frames, llround(48000 * 8 * log(4.0 / 3)));
    assert_int_equal(b->length_frames, llround(48000 * (8 * log(1.25) + 7 * 0.4)));
    assert_int_equal(b->bars, 3);
    assert_int_equal(b->meter_map[1].bar, 3);
    assert_string_equal(b->markers[1].name, "late");
    assert_true(b->markers[1].beat == 9 && made.plan.marker_indexes[1][1] == 0);
    atc_arena_free(&made.arena);
    close_song(song);
}

TEST(a_sections_own_grid_is_spliced_into_the_timeline) {
    const atc_song *song =
        parse_song(&host, "{'adaptive':{'sections':[{'id':'a','start':0,'end':3840},"
                          "{'id':'c','start':9600,'end':13440},"
                          "{'id':'b','start':3840,'end':9600,'tempo':60,'timeSignature':[6,8]}]}}");
    planned made;
    make_plan(song, &made);
    assert_int_equal(made.plan.sections[2].bars, 2);
    assert_true(made.plan.sections[2].tempo == 60 && made.plan.sections[2].denominator == 8);
    assert_true(made.plan.sections[1].tempo == 0 && made.plan.sections[1].numerator == 0);
    assert_true(song->adaptive->sections[1].start == 9600);
    assert_int_equal(atc_song_frame(song, 13440, 48000), 48000 * (2 + 6 + 2));
    atc_arena_free(&made.arena);
    close_song(song);
}

TEST(pickups_and_early_notes_belong_to_what_they_lead_to) {
    const atc_song *song = parse_song(
        &host, "{'tracks':[{'clips':[{'length':99999,'notes':[{'start':3700,'length':400},"
               "{'start':3828,'length':8},{'start':3830},{'start':9000},{'start':10560}]}]}],"
               "'adaptive':{'sections':[{'id':'a','start':0,'end':3840},"
               "{'id':'b','start':3840,'end':7680},"
               "{'id':'c','start':11520,'end':15360,'pickupBeats':1},"
               "{'id':'s','kind':'stinger','start':15360,'end':19200,'pickupBeats':1}]}}");
    const int32_t owners[] = {0, 0, 1, -1, 2};
    for (size_t i = 0; i < ATC_COUNT(owners); i++) {
        assert_int_equal(atc_song_owner(song, &song->tracks[0].events[i]), owners[i]);
    }
    planned made;
    make_plan(song, &made);
    const int64_t pickups[] = {0, 250, 24000, 24000};
    assert_memory_equal(made.plan.pickup_frames, pickups, sizeof pickups);
    assert_near(made.plan.sections[1].pickup_beats, 10.0 / 960, 1e-15);
    assert_int_equal(made.plan.sections[3].length_frames, 72000);
    atc_arena_free(&made.arena);
    close_song(song);
}

TEST(instruments_inserts_and_audio_clips_are_typed) {
    const char *take = write_text("takes/one.wav", "");
    const atc_song *song = parse_song(
        &host, "{'tracks':[{'instrument':{'builtin':'fm','voice':'kit'},'inserts':["
               "{'builtin':'eq','plugin':{},'params':{'output':3}},"
               "{'plugin':{'classId':'X'},'state':'AA==','bypass':true}]},"
               "{'instrument':{'builtin':'sampler','file':'a.sf2','bank':128}},"
               "{'instrument':{'builtin':'wavetable','patch':{}}},"
               "{'instrument':{'plugin':{'name':'Keys'}}},"
               "{'kind':'audio','clips':[{'file':'takes\\\\one.wav','length':9,'offset':480}]}]}");
    const atc_song_instrument_kind kinds[] = {ATC_SONG_FM, ATC_SONG_SAMPLER, ATC_SONG_UNSUPPORTED,
                                              ATC_SONG_PLUGIN, ATC_SONG_SILENT};
    for (size_t i = 0; i < ATC_COUNT(kinds); i++) {
        assert_int_equal(song->tracks[i].instrument.kind, kinds[i]);
    }
    const atc_song_insert *inserts = song->tracks[0].inserts;
    assert_string_equal(song->tracks[0].instrument.preset, "kit");
    assert_true(strcmp(inserts[0].builtin, "eq") == 0 && inserts[0].settings[0].value == 3);
    assert_true(inserts[1].builtin == NULL && inserts[1].bypass);
    assert_string_equal(inserts[1].plugin.state, "AA==");
    assert_string_equal(song->tracks[4].clips[0].file, take);
    assert_true(song->tracks[4].clips[0].offset_seconds == 0.25);
    close_song(song);
}

TEST(a_bad_tempo_is_120_with_a_warning) {
    const atc_song *song = parse_song(&host, "{'tempo':-3}");
    assert_true(song->maps.tempos[0].bpm == 120);
    expect_diagnostic(&host, "bad-tempo");
    close_song(song);
}

TEST(malformed_songs_are_refused_with_their_place) {
    static const char *const cases[][3] = {
        {"{'tracks':[{'clips':[{'length':9,'notes':[{'pitch':'C4'}]}]}]}", "wrong-type",
         "tracks[0].clips[0].notes[0].pitch"},
        {"{'tracks':[{'clips':[{}]}]}", "missing-field", "tracks[0].clips[0].length"},
        {"{'tracks':[null]}", "wrong-type", "tracks[0]"},
        {"{'timeSignature':[4,3]}", "out-of-range", "timeSignature"},
        {"{'ppq':0}", "out-of-range", "ppq"},
        {"{'swing':2}", "out-of-range", "swing"},
        {"{'tempoMap':[{'bpm':9},{'bpm':8}]}", "duplicate-point", "tempoMap"},
        {"{'adaptive':{'sections':[{'kind':'loop'}]}}", "invalid-value",
         "adaptive.sections[0].kind"},
        {"{'tempo':120,'sections':[]}", "wrong-kind", ""},
    };
    for (size_t i = 0; i < ATC_COUNT(cases); i++) {
        test_host_init(&host);
        const atc_song *song = NULL;
        assert_int_equal(
            atc_song_parse("x.msong", json(cases[i][0]), strlen(cases[i][0]), &host.host, &song),
            ATC_INVALID_DATA);
        assert_string_equal(expect_diagnostic(&host, cases[i][1])->place, cases[i][2]);
        close_song(song);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_empty_song_has_the_defaults),
        cmocka_unit_test(the_theme_has_its_known_lengths),
        cmocka_unit_test(notes_follow_the_playback_rules),
        cmocka_unit_test(swing_warps_pairs_and_leaves_bar_lines),
        cmocka_unit_test(sections_take_their_part_of_the_maps),
        cmocka_unit_test(a_sections_own_grid_is_spliced_into_the_timeline),
        cmocka_unit_test(pickups_and_early_notes_belong_to_what_they_lead_to),
        cmocka_unit_test(instruments_inserts_and_audio_clips_are_typed),
        cmocka_unit_test(a_bad_tempo_is_120_with_a_warning),
        cmocka_unit_test(malformed_songs_are_refused_with_their_place),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
