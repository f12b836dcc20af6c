#include "songs.h"

#include "midi/corpus.h"
#include "song/midi.h"
#include "song/validate.h"
#include "support/program.h"

#include <math.h>
#include <stdlib.h>

static test_host host;

static const atc_song *import(const atc_midi_file *file, const char *bank) {
    const atc_song *song = NULL;
    assert_ok(atc_song_import_midi(file, bank, temp_path("in.msong"), &host.host));
    assert_ok(atc_song_open(temp_path("in.msong"), &host.host, &song));
    assert_ok(atc_song_validate(song, &host.host));
    return song;
}

static const atc_song *import_bytes(const midi_bytes *bytes, const char *bank) {
    test_host_init(&host);
    atc_midi_file *file = NULL;
    assert_ok(atc_midi_file_open_memory(bytes->bytes, bytes->size, &host.host, &file));
    const atc_song *song = import(file, bank);
    atc_midi_file_close(file);
    return song;
}

static const atc_song *round_trip(const atc_song *song) {
    atc_midi_file *file = NULL;
    assert_ok(atc_song_export_midi(song, temp_path("out.mid"), &host.host));
    assert_ok(atc_midi_file_open(temp_path("out.mid"), &host.host, &file));
    const atc_song *again = import(file, NULL);
    atc_midi_file_close(file);
    return again;
}

// MIDI cannot tell which of two overlapping notes of one pitch ends first, so ends are summed.
static void expect_same_notes(const atc_song *a, const atc_song *b) {
    assert_int_equal(a->track_count, b->track_count);
    for (int32_t i = 0; i < a->track_count; i++) {
        const atc_song_track *one = &a->tracks[i];
        const atc_song_track *two = &b->tracks[i];
        assert_string_equal(one->name, two->name);
        assert_int_equal(one->note_count, two->note_count);
        double ends = 0;
        for (int32_t j = 0, k = 0, n = 0; n < one->note_count; j++, k++, n++) {
            while (one->events[j].type != ATC_MESSAGE_NOTE_ON) {
                j++;
            }
            while (two->events[k].type != ATC_MESSAGE_NOTE_ON) {
                k++;
            }
            assert_true(one->events[j].tick == two->events[k].tick);
            assert_true(one->events[j].number == two->events[k].number &&
                        one->events[j].value == two->events[k].value);
            ends += one->events[j].end - two->events[k].end;
        }
        assert_true(ends == 0);
    }
    assert_near(atc_song_frame(a, a->length, 48000), atc_song_frame(b, a->length, 48000), 2);
}

static void import_one(const char *path, const atc_midi_file *file) {
    static int32_t visits;
    atc_midi_info info;
    assert_ok(atc_midi_file_get_info(file, &info));
    // The large ones take most of the time, so only some of them get the whole treatment.
    const bool thorough =
        info.event_count < 2000 || visits++ % 8 == 0 || getenv("ATTACCA_TEST_ROUNDS") != NULL;
#ifdef ATC_SANITIZED
    if (!thorough) {
        return;
    }
#endif
    (void)path;
    test_host_init(&host);
    const atc_song *song = import(file, NULL);
    int32_t notes = 0;
    for (int32_t i = 0; i < song->track_count; i++) {
        notes += song->tracks[i].note_count;
    }
    assert_int_equal(notes, info.note_count);
    assert_near(atc_song_frame(song, (double)info.length, 48000), info.seconds * 48000, 1);
    if (thorough) {
        const atc_song *again = round_trip(song);
        expect_same_notes(song, again);
        assert_int_equal(again->adaptive->section_count, song->adaptive->section_count);
        atc_song_release(again);
    }
    atc_song_release(song);
    assert_int_equal(host.live_allocations, 0);
}

TEST(every_file_imports_to_a_valid_song_and_comes_back) {
    for_each_midi_file(import_one);
}

TEST(the_theme_survives_export_and_import) {
    test_host_init(&host);
    const atc_song *song = NULL;
    assert_ok(atc_song_open(data_path("songs/adaptive_theme.mfsong"), &host.host, &song));
    const atc_song *again = round_trip(song);
    expect_same_notes(song, again);
    for (int32_t i = 0; i < 4; i++) {
        assert_string_equal(again->adaptive->sections[i].def.id,
                            song->adaptive->sections[i].def.id);
        assert_true(again->adaptive->sections[i].end == song->adaptive->sections[i].end);
    }
    atc_song_release(again);
    atc_song_release(song);
}

// At 24 ticks a quarter note, a bar is 96.
#define MARKER(delay, ...) delay, 0xFF, 6, sizeof((const uint8_t[]){__VA_ARGS__}), __VA_ARGS__
#define NOTE(channel, key, ticks) 0, 0x90 + (channel), key, 100, ticks, 0x80 + (channel), key, 0

TEST(type_0_gives_a_track_and_a_layer_for_each_channel) {
    midi_bytes bytes = midi_header(0, 1, 24);
    midi_add_track(&bytes, 0, 0xC1, 33, 0, 0xB1, 7, 90, 0, 0xC2, 73, NOTE(0, 60, 24),
                   NOTE(1, 36, 24), NOTE(9, 36, 24), 0, 0xE2, 0, 0x50, NOTE(2, 80, 24), 0,
                   MIDI_END);
    const atc_song *song = import_bytes(&bytes, NULL);
    const char *const layers[] = {"harmony", "bass", "melody", "drums"};
    assert_int_equal(song->track_count, 4);
    for (int32_t i = 0; i < 4; i++) {
        assert_string_equal(song->adaptive->layers[song->tracks[i].layer].id, layers[i]);
    }
    assert_string_equal(song->tracks[1].instrument.preset, atc_fm_preset_for_program(33));
    assert_string_equal(song->tracks[3].instrument.preset, ATC_FM_KIT);
    assert_true(song->tracks[1].events[0].number == 7 && song->tracks[1].events[0].value == 90);
    assert_true(song->tracks[2].events[0].type == ATC_MESSAGE_BEND &&
                song->tracks[2].events[0].value == 2048);
    assert_int_equal(song->adaptive->curve_count, 3);
    assert_true(song->adaptive->parameters[0].default_value == 1);
    assert_int_equal(host.diagnostic_count, 0);
    const atc_song *again = round_trip(song);
    assert_true(again->tracks[2].instrument.program == 73 &&
                again->tracks[2].events[0].value == 2048);
    assert_int_equal(again->tracks[3].channel, 9);
    atc_song_release(again);
    atc_song_release(song);
}

static void expect_drums(const midi_bytes *bytes, bool first, bool second) {
    const atc_song *song = import_bytes(bytes, NULL);
    const atc_song *again = round_trip(song);
    for (int32_t i = 0; i < 2; i++) {
        assert_int_equal(strcmp(song->tracks[i].instrument.preset, ATC_FM_KIT) == 0,
                         i == 0 ? first : second);
        assert_string_equal(again->tracks[i].instrument.preset, song->tracks[i].instrument.preset);
    }
    atc_song_release(again);
    atc_song_release(song);
}

#define GS_RHYTHM(part, on) \
    0, 0xF0, 10, 0x41, 0x10, 0x42, 0x12, 0x40, 0x10 + (part), 0x15, on, 0x1B - (part) - (on), 0xF7
#define BANK_AND_PROGRAM(channel, bank) 0, 0xB0 + (channel), 0, bank, 0, 0xC0 + (channel), 0

TEST(drums_are_found_on_whichever_channel_gs_xg_or_gm2_puts_them) {
    midi_bytes gs = midi_header(0, 1, 24);
    midi_add_track(&gs, GS_RHYTHM(0, 0), GS_RHYTHM(10, 2), NOTE(9, 60, 24), NOTE(10, 36, 24), 0,
                   MIDI_END);
    expect_drums(&gs, false, true);
    midi_bytes xg = midi_header(0, 1, 24);
    midi_add_track(&xg, 0, 0xF0, 8, 0x43, 0x10, 0x4C, 0, 0, 0x7E, 0, 0xF7, BANK_AND_PROGRAM(8, 127),
                   NOTE(8, 36, 24), NOTE(9, 36, 24), 0, MIDI_END);
    expect_drums(&xg, true, true);
    midi_bytes gm2 = midi_header(0, 1, 24);
    midi_add_track(&gm2, 0, 0xF0, 5, 0x7E, 0x7F, 9, 3, 0xF7, BANK_AND_PROGRAM(10, 120),
                   NOTE(0, 60, 24), NOTE(10, 36, 24), 0, MIDI_END);
    expect_drums(&gm2, false, true);
    // Without XG's reset, that bank is GS's melodic one.
    midi_bytes plain = midi_header(0, 1, 24);
    midi_add_track(&plain, BANK_AND_PROGRAM(8, 127), NOTE(8, 36, 24), NOTE(9, 36, 24), 0, MIDI_END);
    expect_drums(&plain, false, true);
}

TEST(markers_and_loop_points_become_sections) {
    midi_bytes bytes = midi_header(1, 2, 24);
    midi_add_track(&bytes, MARKER(96, 'L', 'o', 'o', 'p', ' ', 'S', 't', 'a', 'r', 't'),
                   MARKER(0, 'V', 'e', 'r', 's', 'e'), MARKER(48, 'x'),
                   MARKER(49, 'V', 'e', 'r', 's', 'e'),
                   MARKER(95, 'l', 'o', 'o', 'p', 'E', 'n', 'd'), 96, MIDI_END);
    midi_add_track(&bytes, 0, 0xFF, 3, 5, 'F', 'l', 0xF6, 't', 'e', NOTE(0, 60, 24), 0, MIDI_END);
    const atc_song *song = import_bytes(&bytes, NULL);
    const atc_song_adaptive *adaptive = song->adaptive;
    const char *const ids[] = {"intro", "verse", "verse-2", "outro"};
    assert_int_equal(adaptive->section_count, 4);
    for (int32_t i = 0; i < 4; i++) {
        assert_string_equal(adaptive->sections[i].def.id, ids[i]);
        assert_true(adaptive->sections[i].written_start == 3840 * i &&
                    adaptive->sections[i].bars == 1);
    }
    assert_string_equal(adaptive->sections[2].def.then, "verse");
    assert_string_equal(adaptive->rules[0].to, "outro");
    assert_true(adaptive->marker_count == 1 && adaptive->markers[0].tick == 5760);
    assert_true(song->loop.enabled && song->loop.end == 11520);
    assert_string_equal(song->tracks[0].name, "Flöte");
    atc_song_release(song);
}

TEST(controller_111_starts_a_loop_and_a_bank_is_named_from_the_song) {
    midi_bytes bytes = midi_header(1, 2, 24);
    midi_add_track(&bytes, 0, 0xB0, 0, 8, 0, 0xC0, 5, 96, 0xB0, 111, 0, 0, MIDI_END);
    midi_add_track(&bytes, NOTE(0, 60, 96), NOTE(0, 62, 98), 0, MIDI_END);
    const atc_song *song = import_bytes(&bytes, write_text("banks/gm.sf2", ""));
    assert_true(song->adaptive->section_count == 2 && song->adaptive->sections[1].def.loop);
    assert_int_equal(song->adaptive->sections[1].bars, 1);
    assert_true(song->tracks[0].instrument.bank == 8 && song->tracks[0].instrument.program == 5);
    assert_int_equal(song->tracks[0].event_count, 2);
    assert_contains(song->tracks[0].instrument.json, "\"file\":\"banks/gm.sf2\"");
    atc_song_release(song);
}

static const char *export_band(void) {
    const char *song =
        write_text("band.msong",
                   json("{'tracks':[{'name':'Harp','volumeDb':-12,'pan':-1,'instrument':{'builtin':"
                        "'fm','preset':'harp'},"
                        "'clips':[{'length':3840,'notes':[{}]}]},"
                        "{'name':'Kit','volumeDb':-6,'instrument':{'builtin':'fm','preset':'kit'},"
                        "'clips':[{'length':3840,'notes':[{'pitch':36}],'events':[{'type':'control'"
                        ",'controller':7,'value':90}]}]}]}"));
    assert_exit(run_attacca("export", song, "-o", temp_path("tune.mid")), 0);
    return temp_path("tune.mid");
}

TEST(the_commands_export_the_mix_and_import_it) {
    const program_run run =
        assert_exit(run_attacca("import", export_band(), "-o", temp_path("again.msong")), 0);
    assert_contains(run.out, "fm harp");
    const atc_song *song = NULL;
    assert_ok(atc_song_open(temp_path("again.msong"), NULL, &song));
    const atc_song_event *harp = song->tracks[0].events;
    assert_true(harp[0].number == 7 && harp[0].value == 50);
    assert_true(harp[1].number == 10 && harp[1].value == 1);
    assert_true(song->tracks[1].event_count == 2 && song->tracks[1].events[0].value == 90);
    atc_song_release(song);
    assert_exit(run_attacca("check", temp_path("again.msong")), 0);
}

TEST(import_loses_no_song_unasked) {
    const char *tune = export_band();
    const char *song = temp_path("tune.msong");
    assert_exit(run_attacca("import", tune), 0);
    write_text("tune.msong", "{\"tempo\": 77}");
    assert_contains(assert_exit(run_attacca("import", tune), 1).err, "would lose its edits");
    assert_exit(run_attacca("import", write_text("broken.mid", "MThd"), "-o", song), 1);
    assert_exit(run_attacca("import", tune, "-o", song, "--soundfont", temp_path("absent.sf2")), 1);
    assert_contains(
        assert_exit(run_attacca("import", tune, "-o", song, "--soundfont", tune), 1).err,
        "not a SoundFont");
    assert_exit(run_attacca("import", tune, "-o", song, "--tempo", "90"), 2);
    assert_exit(run_attacca("import", tune, "-o", tune), 2);
    assert_contains(assert_exit(run_attacca("info", song), 0).out, "77 BPM");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_file_imports_to_a_valid_song_and_comes_back),
        cmocka_unit_test(the_theme_survives_export_and_import),
        cmocka_unit_test(type_0_gives_a_track_and_a_layer_for_each_channel),
        cmocka_unit_test(drums_are_found_on_whichever_channel_gs_xg_or_gm2_puts_them),
        cmocka_unit_test(markers_and_loop_points_become_sections),
        cmocka_unit_test(controller_111_starts_a_loop_and_a_bank_is_named_from_the_song),
        cmocka_unit_test(the_commands_export_the_mix_and_import_it),
        cmocka_unit_test(import_loses_no_song_unasked),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
