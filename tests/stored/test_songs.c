// Each field of the stored songs is still read, and each effect and preset that they name is there.
#include "song/validate.h"
#include "support/testing.h"

#include <string.h>

static test_host host;
static const atc_song *song;

static void open_song(const char *path) {
    atc_song_release(song);
    test_host_init(&host);
    assert_ok(atc_song_open(path, &host.host, &song));
    assert_int_equal(host.diagnostic_count, 0);
}

#define OPEN(name) open_song(ATC_SOURCE_DIR "/tests/stored/every-field/" name)

TEST(time_and_rendering) {
    OPEN("song.msong");
    const atc_song_maps *maps = &song->maps;
    assert_string_equal(song->uid, "song-format-1");
    assert_int_equal(song->ppq, 480);
    assert_true(maps->tempos[0].bpm == 100 && maps->meters[0].numerator == 3);
    assert_true(atc_tempo_map_bpm_at(maps->tempo, 3) == 150);
    assert_int_equal(atc_meter_map_place(maps->meter, (int64_t)6 * ATC_PPQ).denominator, 8);
    assert_true(song->loop.enabled && song->loop.start == 1440 && song->loop.end == 2880);
    assert_true(song->master.volume_db == -2 && song->master.insert_count == 1);
    assert_string_equal(song->render.output, "out.wav");
    assert_true(song->render.sample_rate == 8000 && song->render.quality == 3);
    assert_true(song->render.tail_seconds == 0.5);
    assert_true(!song->render.seamless_loop && song->render.pcm16);
}

TEST(tracks_and_inserts) {
    OPEN("song.msong");
    assert_int_equal(song->track_count, 6);
    const atc_song_track *keys = &song->tracks[0];
    assert_string_equal(keys->name, "Keys");
    assert_string_equal(song->adaptive->layers[keys->layer].id, "low");
    assert_true(keys->volume_db == -4 && keys->pan == 0.25 && keys->solo && keys->channel == 4);
    assert_string_equal(keys->inserts[0].side_chain, "tape");
    assert_true(keys->inserts[0].bypass && keys->inserts[0].settings[0].value == -30);

    const atc_song_track *tape = &song->tracks[1];
    assert_true(tape->audio && tape->mute);
    assert_non_null(strstr(tape->clips[0].file, "s16.wav"));
    assert_true(tape->clips[0].offset == 24 && tape->clips[0].gain_db == -3);
}

TEST(instruments_and_plugins) {
    OPEN("song.msong");
    const atc_song_track *tracks = song->tracks;
    assert_non_null(strstr(tracks[0].instrument.file, "gm.sf2"));
    assert_true(tracks[0].instrument.bank == 8 && tracks[0].instrument.program == 46);
    assert_string_equal(tracks[2].instrument.zzfx, "[1,0,220]");
    assert_int_equal(tracks[3].instrument.program, 19);
    assert_true(tracks[4].instrument.voice->operators[2].ratio == 14);

    const atc_song_plugin *plugin = &tracks[5].instrument.plugin;
    assert_string_equal(plugin->format, "clap");
    assert_string_equal(plugin->class_id, "a.synth");
    assert_string_equal(plugin->name, "A");
    assert_string_equal(plugin->vendor, "V");
    assert_string_equal(plugin->state, "AQID");
    assert_string_equal(tracks[5].inserts[0].plugin.state, "AAAAAAAAAAA=");
}

TEST(notes_events_and_swing) {
    static const atc_song_event expected[] = {
        {480, 480, 80, ATC_MESSAGE_CONTROL, 11},
        {660, 960, 90, ATC_MESSAGE_NOTE_ON, 67},
        {720, 720, -4096, ATC_MESSAGE_BEND, 0},
        {960, 960, 0, ATC_MESSAGE_PROGRAM, 3},
        {1200, 1200, 70, ATC_MESSAGE_CHANNEL_PRESSURE, 0},
        {1380, 1380, 60, ATC_MESSAGE_KEY_PRESSURE, 67},
    };
    OPEN("song.msong");
    assert_int_equal(song->tracks[0].event_count, 6);
    for (size_t i = 0; i < 6; i++) {
        const atc_song_event *event = &song->tracks[0].events[i];
        assert_near(event->tick, expected[i].tick, 1e-6);
        assert_near(event->end, expected[i].end, 1e-6);
        assert_near(event->value, expected[i].value, 0);
        assert_int_equal(event->type, expected[i].type);
        assert_int_equal(event->number, expected[i].number);
    }
    assert_near(song->tracks[2].events[0].tick, 120, 1e-6); // its own swing is straight
}

TEST(the_adaptive_block) {
    OPEN("song.msong");
    const atc_song_adaptive *adaptive = song->adaptive;
    assert_string_equal(adaptive->start, "a");
    assert_string_equal(adaptive->output, "baked.mmusic");
    assert_true(adaptive->tail_seconds == 1.5);
    const atc_song_section *section = &adaptive->sections[0];
    assert_true(section->pickup == 960 && section->start == 1440 && section->end == 2880);
    const atc_song_marker *marker = &adaptive->markers[0];
    assert_string_equal(marker->name, "Cut");
    assert_true(marker->tick == 1920 && marker->exit && marker->tail);
}

TEST(no_effect_parameter_or_preset_is_unknown_or_clamped) {
    OPEN("built-ins.msong");
    assert_true(song->track_count == 30 && song->tracks[0].insert_count == 15);
    assert_ok(atc_song_validate(song, &host.host));
    assert_string_equal(host.diagnostics[0].message, "");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(time_and_rendering),
        cmocka_unit_test(tracks_and_inserts),
        cmocka_unit_test(instruments_and_plugins),
        cmocka_unit_test(notes_events_and_swing),
        cmocka_unit_test(the_adaptive_block),
        cmocka_unit_test(no_effect_parameter_or_preset_is_unknown_or_clamped),
    };
    const int failures = cmocka_run_group_tests(tests, NULL, NULL);
    atc_song_release(song);
    return failures;
}
