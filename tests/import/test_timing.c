// Where tempo, meter, length and pickup come from.
#include "import/folder.h"

#include "attacca/midi.h"
#include "base/util.h"

#include <math.h>
#include <ogg/ogg.h>
#include <sndfile.h>
#include <stdio.h>
#include <stdlib.h>
#include <vorbis/vorbisenc.h>

#define AT_120 ((atc_import_options){.tempo = 120})
#define UNAIDED ((atc_import_options){0})

static void add_acid(const char *path, float tempo, uint32_t beats, uint32_t quarters) {
    uint32_t words[6] = {[3] = quarters, [4] = 4 | beats << 16U};
    memcpy(&words[5], &tempo, sizeof tempo);
    add_chunk(path, "acid", words, 6);
}

static const atc_import_section *import_afresh(atc_import_options options) {
    (void)remove(in_folder("music.mmusic"));
    return import_and_save(options)->sections;
}

TEST(stems_near_whole_bars_are_padded_exact_warned_or_tailed) {
    static const struct {
        int64_t excess;
        atc_import_fit fit;
        double last, first; // of one pass and the next
    } cases[] = {{-1, ATC_FIT_PADDED, 0, 0.25},
                 {1, ATC_FIT_EXACT, 0.25, 0.25},
                 {-500, ATC_FIT_SHORT, 0, 0.25},
                 {10400, ATC_FIT_TAIL, 0.25, 0.5}};
    for (size_t i = 0; i < ATC_COUNT(cases); i++) {
        (void)begin_folder();
        (void)add_stem("Calm_Pad.wav", 4 * STEM_BAR + cases[i].excess, 0.25F);
        const atc_import_section *section = import_afresh(AT_120);
        assert_int_equal(section->bars, 4);
        assert_int_equal(section->stems[0].fit, cases[i].fit);
        assert_near(section->tail_seconds, cases[i].fit == ATC_FIT_TAIL ? 1.3 : 0, 0);
        assert_int_equal(import_host.diagnostic_count, cases[i].fit == ATC_FIT_SHORT);
        if (cases[i].fit == ATC_FIT_SHORT) {
            assert_contains(expect_diagnostic(&import_host, "short-stem")->message, "500 frames");
        }
        const float *out = play_manifest("", 8 * STEM_BAR + 1);
        assert_level(out, 8 * STEM_BAR - 1, cases[i].last);
        assert_level(out, 8 * STEM_BAR, cases[i].first);
    }
}

TEST(a_tail_longer_than_a_bar_is_found_or_queried) {
    (void)begin_folder();
    (void)add_stem("Calm_Pad.wav", 5 * STEM_BAR + 8000, 0.25F);
    assert_int_equal(import_afresh(AT_120)->bars, 5);
    (void)expect_diagnostic(&import_host, "long-tail");
    assert_int_equal(import_afresh((atc_import_options){.tempo = 120, .tail_seconds = 3})->bars, 4);
    assert_int_equal(import_afresh((atc_import_options){.tempo = 120, .bars = 3})->bars, 3);
    (void)add_stem("Calm_Drums.wav", 4 * STEM_BAR, 0.25F);
    assert_int_equal(import_afresh(AT_120)->bars, 4);

    (void)begin_folder();
    (void)add_stem("Calm (RT 3.0) 120 BPM.wav", 5 * STEM_BAR + 8000, 0.25F);
    const atc_import_section *section = import_afresh(UNAIDED);
    assert_int_equal(section->bars, 4);
    assert_int_equal(section->length_source, ATC_FROM_NAME);
    assert_near(section->tail_seconds, 3, 0);
}

// Noise that is struck every second, last at `last` seconds, and falls 17 dB a second.
static void add_ringing(const char *name, int64_t bars, double last) {
    const int64_t frames = bars * STEM_BAR;
    float *noise = make_noise(frames, 1, 0.5);
    for (int64_t i = 0; i < 2 * frames; i++) {
        const double now = (double)i / (2 * STEM_RATE);
        noise[i] *= (float)exp(-2 * (now - fmin(floor(now), last)));
    }
    assert_int_equal(rename(write_wav("ringing.wav", noise, frames, STEM_RATE), in_folder(name)),
                     0);
    free(noise);
}

TEST(bars_in_which_the_sound_only_dies_away_are_tail) {
    static const struct {
        const char *name;
        int32_t in_file, last_note, bars;
    } cases[] = {{"Calm.wav", 9, 15, 8}, {"Calm.wav", 10, 15, 8}, {"Calm.wav", 7, 11, 6},
                 {"Calm.wav", 9, 16, 9}, {"Calm.wav", 6, 11, 6},  {"Calm.wav", 6, 8, 6},
                 {"Calm.wav", 8, 13, 8}, {"Calm.wav", 2, 1, 2},   {"Intro.wav", 2, 1, 1}};
    for (size_t i = 0; i < ATC_COUNT(cases); i++) {
        (void)begin_folder();
        add_ringing(cases[i].name, cases[i].in_file, cases[i].last_note);
        const atc_import_section *section = try_import(AT_120)->sections;
        assert_int_equal(section->bars, cases[i].bars);
        assert_int_equal(section->length_source == ATC_FROM_DECAY,
                         cases[i].bars < cases[i].in_file);
        assert_near(section->tail_seconds, 2 * (cases[i].in_file - cases[i].bars), 0);
    }
}

TEST(a_name_gives_tempo_meter_length_and_pickup) {
    (void)begin_folder();
    (void)add_stem("Explore_138bpm4-4_L16M-P1M.wav", 19 * 13913, 0.25F);
    (void)add_stem("Combat_92.5bpm_6-8_L2M_P1B.wav", 40000, 0.25F);
    const atc_import_section *sections = import_afresh(UNAIDED);
    assert_near(sections[0].tempos->bpm, 92.5, 0);
    assert_int_equal(sections[0].meters->denominator, 8);
    assert_near(sections[0].pickup_beats, 1, 0);
    assert_near(sections[1].tempos->bpm, 138, 0);
    assert_int_equal(sections[1].bars, 16);
    assert_near(sections[1].pickup_beats, 4, 0);
    const program_run run =
        assert_exit(run_attacca("render", in_folder("music.mmusic"), "--start", "explore",
                                "--seconds", "31", "-o", "/dev/null", "--events", "-"),
                    0);
    assert_contains(run.out, "{\"frame\": 13913, \"type\": \"bar\", \"bar\": 1}");
    assert_contains(run.out, "{\"frame\": 236522, \"type\": \"bar\", \"bar\": 1}");

    (void)remove(in_folder("music.mmusic"));
    (void)add_stem("Boss.wav", STEM_BAR, 0);
    assert_contains(import_fails(UNAIDED, "ambiguous-tempo")->message, "\"boss\"");
    (void)begin_folder();
    (void)add_stem("Calm_Pad.wav", 4 * STEM_BAR, 0);
    assert_contains(import_fails(UNAIDED, "no-tempo")->remedy, "--tempo");
    (void)add_stem("Calm_Bass_100bpm.wav", STEM_BAR, 0);
    (void)add_stem("Calm_Drums_120bpm.wav", STEM_BAR, 0);
    assert_contains(import_fails(UNAIDED, "ambiguous-tempo")->message, "says 120 BPM");
}

TEST(a_smpl_loop_includes_its_end_and_is_clamped) {
    (void)begin_folder();
    add_smpl(add_stem("Calm.wav", 3 * STEM_BAR, 0.25F), 0, 2 * STEM_BAR - 1);
    const atc_import_section *section = import_afresh(AT_120);
    assert_int_equal(section->bars, 2);
    assert_int_equal(section->length_frames, 0);
    assert_int_equal(section->length_source, ATC_FROM_SMPL);

    float *noise = make_noise(2000, 1, 0.5);
    const char *path = write_wav("noise.wav", noise, 2000, STEM_RATE);
    add_smpl(path, 777, 1999);
    assert_int_equal(rename(path, in_folder("Calm.wav")), 0);
    assert_int_equal(import_afresh(AT_120)->length_frames, 1223);
    assert_int_equal(import_host.diagnostic_count, 0);
    const float *out = play_manifest("", 2000 + 2 * 1223);
    assert_memory_equal(out, noise, 8 * 2000);
    assert_memory_equal(out + 2 * (2000 + 1223), noise + 2 * 777, 8 * 1223);
    free(noise);

    add_smpl(add_stem("Calm.wav", 2000, 0.25F), 777, 2000);
    assert_int_equal(import_afresh(AT_120)->length_frames, 1223);
    (void)expect_diagnostic(&import_host, "loop-past-end");
    add_smpl(add_stem("Calm.wav", STEM_BAR, 0.25F), STEM_BAR, 2 * STEM_BAR);
    assert_int_equal(import_afresh(AT_120)->length_source, ATC_FROM_LENGTH);
    (void)expect_diagnostic(&import_host, "bad-loop");
}

static void write_pages(ogg_stream_state *stream, FILE *file) {
    for (ogg_page page; ogg_stream_flush(stream, &page) != 0;) {
        (void)fwrite(page.header, 1, (size_t)page.header_len, file);
        (void)fwrite(page.body, 1, (size_t)page.body_len, file);
    }
}

// Three silent bars, with cover art that pushes the tags on to a later page.
static void add_tagged_vorbis(const char *name, const char *first, const char *second) {
    static char art[70000];
    vorbis_info info;
    vorbis_comment comment;
    vorbis_dsp_state encoder;
    vorbis_block block;
    ogg_stream_state stream;
    ogg_packet packets[3];
    vorbis_info_init(&info);
    assert_int_equal(vorbis_encode_init_vbr(&info, 1, STEM_RATE, 0.1F), 0);
    vorbis_comment_init(&comment);
    vorbis_comment_add_tag(&comment, "ART", memset(art, 'a', sizeof art - 1));
    vorbis_comment_add(&comment, first);
    vorbis_comment_add(&comment, second);
    vorbis_analysis_init(&encoder, &info);
    vorbis_block_init(&encoder, &block);
    ogg_stream_init(&stream, 1);
    vorbis_analysis_headerout(&encoder, &comment, &packets[0], &packets[1], &packets[2]);
    FILE *file = fopen(in_folder(name), "wb");
    assert_non_null(file);
    for (int i = 0; i < 3; i++) {
        ogg_stream_packetin(&stream, &packets[i]);
        write_pages(&stream, file);
    }
    memset(vorbis_analysis_buffer(&encoder, 3 * STEM_BAR)[0], 0, 3 * STEM_BAR * sizeof(float));
    vorbis_analysis_wrote(&encoder, 3 * STEM_BAR);
    vorbis_analysis_wrote(&encoder, 0);
    while (vorbis_analysis_blockout(&encoder, &block) == 1) {
        vorbis_analysis(&block, &packets[0]);
        ogg_stream_packetin(&stream, &packets[0]);
    }
    write_pages(&stream, file);
    (void)fclose(file);
    ogg_stream_clear(&stream);
    vorbis_block_clear(&block);
    vorbis_dsp_clear(&encoder);
    vorbis_comment_clear(&comment);
    vorbis_info_clear(&info);
}

TEST(loop_tags_give_an_opening_that_plays_once) {
    static const char *const tags[][2] = {{"LOOPSTART=16000", "LOOPLENGTH=32000"},
                                          {"loop_end=48000", "LoopStart=16000"},
                                          {"LOOPSTART=16000", "LOOPLENGTH=oops"}};
    for (size_t i = 0; i < ATC_COUNT(tags); i++) {
        (void)begin_folder();
        add_tagged_vorbis("Calm.ogg", tags[i][0], tags[i][1]);
        const atc_import_section *section = import_afresh(AT_120);
        assert_int_equal(section->length_source, ATC_FROM_LOOP_TAGS);
        assert_int_equal(section->bars, 2);
        assert_contains(manifest_text(),
                        "\"pickupBeats\": 4, \"loop\": true, \"loopPickup\": false");
    }

    // In FLAC, a comment of the same length becomes the tag.
    static const float silence[3 * STEM_BAR];
    (void)begin_folder();
    SF_INFO format = {
        .samplerate = STEM_RATE, .channels = 1, .format = SF_FORMAT_FLAC | SF_FORMAT_PCM_16};
    SNDFILE *flac = sf_open(in_folder("Calm.flac"), SFM_WRITE, &format);
    assert_int_equal(sf_set_string(flac, SF_STR_COPYRIGHT, "12345"), 0);
    (void)sf_write_float(flac, silence, ATC_COUNT(silence));
    (void)sf_close(flac);
    size_t size = 0;
    char *bytes = read_bytes(in_folder("Calm.flac"), &size);
    for (size_t i = 0; i + 9 < size; i++) {
        if (memcmp(bytes + i, "copyright", 9) == 0) {
            memcpy(bytes + i, (char[9]){'L', 'O', 'O', 'P', 'S', 'T', 'A', 'R', 'T'}, 9);
        }
    }
    assert_int_equal(rename(write_bytes("tagged", bytes, size), in_folder("Calm.flac")), 0);
    free(bytes);
    assert_int_equal(import_afresh(AT_120)->stems[0].entry_frames, 12345);
}

typedef struct tempo_change {
    double quarter, bpm;
} tempo_change;

// Tempos are {quarter, bpm} and meters {bar, beats, unit}, each up to a zero. Markers are
// "QUARTER NAME".
static void add_midi(const char *name, const tempo_change *tempos, const int32_t (*meters)[3],
                     const char *const *markers) {
    atc_tempo_point tempo_points[8];
    atc_meter_point meter_points[8];
    atc_midi_event events[8];
    atc_midi_def def = atc_midi_def_defaults();
    atc_tempo_map *tempo_map = NULL;
    atc_meter_map *meter_map = NULL;
    int32_t count = 0;
    for (; tempos[count].bpm > 0; count++) {
        tempo_points[count] = atc_tempo_point_defaults();
        tempo_points[count].quarter = tempos[count].quarter;
        tempo_points[count].bpm = tempos[count].bpm;
    }
    assert_ok(atc_tempo_map_create(tempo_points, count, NULL, &tempo_map));
    for (count = 0; meters[count][0] > 0; count++) {
        meter_points[count] = (atc_meter_point){sizeof(atc_meter_point), meters[count][0],
                                                meters[count][1], meters[count][2]};
    }
    assert_ok(atc_meter_map_create(meter_points, count, NULL, &meter_map));
    for (count = 0; markers[count] != NULL; count++) {
        char *text = NULL;
        events[count] = atc_midi_event_defaults();
        events[count].tick = strtol(markers[count], &text, 10) * ATC_PPQ;
        events[count].meta = ATC_META_MARKER;
        events[count].text = text + 1;
    }
    def.events = events;
    def.event_count = count;
    def.tempo_map = tempo_map;
    def.meter_map = meter_map;
    char bytes[1024];
    size_t size = 0;
    assert_ok(atc_midi_write(&def, bytes, sizeof bytes, &size));
    assert_int_equal(rename(write_bytes("written.mid", bytes, size), in_folder(name)), 0);
    atc_tempo_map_destroy(tempo_map);
    atc_meter_map_destroy(meter_map);
}

static void add_steady_midi(const char *name, double tempo) {
    add_midi(name, (const tempo_change[]){{0, tempo}, {0, 0}}, (const int32_t[][3]){{1, 5, 4}, {0}},
             (const char *const[]){NULL});
}

TEST(options_beat_midi_beats_names_beats_metadata) {
    (void)begin_folder();
    const char *path = add_stem("Calm.wav", 4 * STEM_BAR, 0.25F);
    add_acid(path, 90.1F, 3, 6);
    add_smpl(path, 0, 999);
    const atc_import_section *section = import_afresh(UNAIDED);
    assert_near(section->tempos->bpm, 90.1, 0);
    assert_int_equal(section->meters->numerator, 3);
    assert_int_equal(section->bars, 2);
    assert_int_equal(section->length_source, ATC_FROM_ACID);

    assert_int_equal(rename(path, in_folder("Calm_100bpm_2-4_L3M.wav")), 0);
    section = import_afresh(UNAIDED);
    assert_near(section->tempos->bpm, 100, 0);
    assert_int_equal(section->meters->numerator, 2);
    assert_int_equal(section->bars, 3);

    add_steady_midi("Tempo.mid", 140);
    section = import_afresh(UNAIDED);
    assert_near(section->tempos->bpm, 140, 0);
    assert_int_equal(section->meters->numerator, 5);

    section = import_afresh((atc_import_options){.tempo = 160, .numerator = 7, .denominator = 8});
    assert_near(section->tempos->bpm, 160, 0);
    assert_int_equal(section->meters->numerator, 7);

    (void)remove(in_folder("music.mmusic"));
    add_steady_midi("Other.mid", 141);
    assert_contains(import_fails(UNAIDED, "ambiguous-tempo")->message, "Other.mid");
    add_steady_midi("Theme_Calm.mid", 150);
    (void)remove(in_folder("Other.mid"));
    assert_near(import_afresh(UNAIDED)->tempos->bpm, 150, 0);
}

TEST(midi_markers_cut_the_maps_into_sections) {
    (void)begin_folder();
    (void)add_stem("Calm.wav", 4 * STEM_BAR, 0.25F);
    (void)add_stem("Boss Fight.wav", 6 * STEM_BAR, 0.25F);
    static const tempo_change tempos[] = {{0, 120}, {8, 60}, {12, 240}, {30, 100}, {0, 0}};
    static const int32_t meters[][3] = {{1, 4, 4}, {4, 6, 8}, {9, 2, 4}, {0}};
    add_midi("Theme.mid", tempos, meters, WORDS("0 Verse"));
    assert_contains(import_fails(UNAIDED, "ambiguous-tempo")->message, "\"boss_fight\"");

    add_midi("Theme.mid", tempos, meters, WORDS("0 calm", "8 BOSS FIGHT", "13 Exit 1", "18 End"));
    const atc_import_section *sections = import_afresh(UNAIDED);
    assert_int_equal(sections[0].bars, 3);
    assert_int_equal(sections[1].bars, 2);
    assert_int_equal(sections[1].tempo_count + sections[1].meter_count, 2);
    assert_contains(manifest_text(),
                    "\"markers\": [{\"name\": \"Exit 1\", \"beat\": 6, \"exit\": true}]");
    const program_run run =
        assert_exit(run_attacca("render", in_folder("music.mmusic"), "--start", "boss_fight",
                                "--seconds", "6", "-o", "/dev/null", "--events", "-"),
                    0);
    assert_contains(run.out, "{\"frame\": 32000, \"type\": \"bar\", \"bar\": 2}");
    assert_contains(run.out, "{\"frame\": 34000, \"type\": \"marker\"");
    assert_contains(run.out, "{\"frame\": 38000, \"type\": \"bar\", \"bar\": 3}");
    assert_contains(run.out, "{\"frame\": 44000, \"type\": \"bar\", \"bar\": 1}");
}

TEST(loop_markers_in_a_midi_file_give_an_opening_that_plays_once) {
    (void)begin_folder();
    (void)add_stem("Calm.wav", 5 * STEM_BAR, 0.25F);
    static const tempo_change steady[] = {{0, 120}, {0, 0}};
    static const tempo_change changing[] = {{0, 100}, {2, 60}, {4, 120}, {0, 0}};
    static const int32_t meters[][3] = {{1, 4, 4}, {0}};
    add_midi("Tempo.mid", steady, meters, WORDS("4 loopStart", "8 Hit", "16 Loop End"));
    const atc_import_section *section = import_afresh(UNAIDED);
    assert_int_equal(section->bars, 3);
    assert_near(section->pickup_beats, 4, 0);
    assert_int_equal(section->pickup_source, ATC_FROM_MIDI);
    assert_near(section->markers->beat, 4, 0);
    // The opening and one pass are alone; then the last bar rings under the second pass.
    const float *audio = play_manifest("", 8 * STEM_BAR);
    assert_level(audio, 4 * STEM_BAR - 1, 0.25);
    assert_level(audio, 4 * STEM_BAR, 0.5);
    assert_level(audio, 7 * STEM_BAR - 1, 0.25);
    assert_level(audio, 7 * STEM_BAR, 0.5);

    add_midi("Tempo.mid", changing, meters, WORDS("4 loopStart", "12 loopEnd"));
    section = import_afresh(UNAIDED);
    assert_int_equal(section->bars, 2);
    assert_int_equal(section->stems->entry_frames, 25600); // 1.2 s and 2 s
    assert_near(import_afresh(AT_120)->pickup_beats, 4, 0);
}

TEST(a_loop_point_gives_the_start_of_a_length_that_is_stated_elsewhere) {
    (void)begin_folder();
    const char *path = add_stem("Calm_L2M.wav", 4 * STEM_BAR, 0.25F);
    add_smpl(path, STEM_BAR, 3 * STEM_BAR - 1);
    const atc_import_section *section = import_afresh(AT_120);
    assert_int_equal(section->length_source, ATC_FROM_NAME);
    assert_near(section->pickup_beats, 4, 0);
    assert_true(section->pickup_once);
    assert_near(import_afresh((atc_import_options){.tempo = 120, .bars = 4})->pickup_beats, 0, 0);
}

static void add_raw_midi(const char *name, const char *division, const char *events, size_t size) {
    char bytes[64] = "MThd\0\0\0\6\0\0\0\1..MTrk\0\0\0";
    memcpy(bytes + 12, division, 2);
    bytes[21] = (char)(size + 4);
    memcpy(bytes + 22, events, size);
    memcpy(bytes + 22 + size, "\0\xFF\x2F", 4);
    assert_int_equal(rename(write_bytes("written.mid", bytes, size + 26), in_folder(name)), 0);
}

TEST(a_midi_file_gives_only_the_tempo_and_meter_that_it_states) {
    static const char note[] = "\0\x90\x3C\x40\x60\x80\x3C\x40";
    static const char marker[] = "\0\xFF\6\4Calm";
    static const char at_60[] = "\0\xFF\x51\3\x0F\x42\x40";
    (void)begin_folder();
    const char *path = add_stem("Calm.wav", 6 * STEM_BAR, 0.25F);
    add_raw_midi("Calm.mid", "\0\x60", note, sizeof note - 1);
    add_raw_midi("Film.mid", "\xE7\x28", at_60, sizeof at_60 - 1);
    add_raw_midi("Tempo.mid", "\0\x60", marker, sizeof marker - 1);
    (void)import_fails(UNAIDED, "no-tempo");

    assert_int_equal(rename(path, in_folder("Calm_90bpm_3-4.wav")), 0);
    assert_near(import_afresh(UNAIDED)->tempos->bpm, 90, 0);
    assert_int_equal(try_import(UNAIDED)->skip_count, 2);

    add_raw_midi("Tempo.mid", "\0\x60", at_60, sizeof at_60 - 1);
    const atc_import_section *section = import_afresh(UNAIDED);
    assert_near(section->tempos->bpm, 60, 0);
    assert_int_equal(section->meters->numerator, 3);
}

TEST(a_tail_that_leaves_no_music_is_refused) {
    (void)begin_folder();
    (void)add_stem("Calm (RT 30).wav", 4 * STEM_BAR, 0.25F);
    assert_contains(import_fails(AT_120, "ambiguous-length")->message, "tail");
    (void)import_fails((atc_import_options){.tempo = 120, .tail_seconds = 8}, "ambiguous-length");
    assert_int_equal(import_afresh((atc_import_options){.tempo = 120, .tail_seconds = 4})->bars, 2);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(stems_near_whole_bars_are_padded_exact_warned_or_tailed),
        cmocka_unit_test(a_tail_longer_than_a_bar_is_found_or_queried),
        cmocka_unit_test(bars_in_which_the_sound_only_dies_away_are_tail),
        cmocka_unit_test(a_name_gives_tempo_meter_length_and_pickup),
        cmocka_unit_test(a_smpl_loop_includes_its_end_and_is_clamped),
        cmocka_unit_test(loop_tags_give_an_opening_that_plays_once),
        cmocka_unit_test(options_beat_midi_beats_names_beats_metadata),
        cmocka_unit_test(midi_markers_cut_the_maps_into_sections),
        cmocka_unit_test(loop_markers_in_a_midi_file_give_an_opening_that_plays_once),
        cmocka_unit_test(a_loop_point_gives_the_start_of_a_length_that_is_stated_elsewhere),
        cmocka_unit_test(a_midi_file_gives_only_the_tempo_and_meter_that_it_states),
        cmocka_unit_test(a_tail_that_leaves_no_music_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
