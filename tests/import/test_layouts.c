// Folders as DAWs, music libraries and file managers leave them.
#include "import/folder.h"

#include "base/random.h"
#include "base/util.h"

#include <stdio.h>

static const atc_import_options fast = {.tempo = 960};

static void assert_layouts(const char *const (*cases)[2], size_t count) {
    for (size_t i = 0; i < count; i++) {
        make_folder(cases[i][0]);
        const atc_import *import = try_import(fast);
        assert_string_equal(import_host.diagnostics[0].message, "");
        assert_string_equal(outline_of(import), cases[i][1]);
    }
}

TEST(the_tracks_of_one_bounce_are_layers) {
    static const char *const cases[][2] = {
        {"Forest 1-Drums.wav|Forest 2-MIDI.wav|Forest A-Reverb.wav|Forest.wav",
         "forest(drums,midi,reverb)"},
        {"Boss_Master.wav|Boss_Current.wav|Boss_Insert 1.wav|Boss_Kick.wav", "boss(insert_1,kick)"},
        {"Drums_1.wav|Steinway Grand Piano_1.wav", "piece(drums_1,steinway_grand_piano_1)"},
        {"Cave - 0001 - Audio - Drums.wav|Cave - 0002 - Group - Brass.wav|Cave - 0003 - Output - "
         "Stereo Out.wav",
         "cave(audio_drums,group_brass)"},
        {"01-Drums-240115_1432.wav|02-Bass-240115_1432.wav", "piece(bass,drums)"},
        {"Cue 1M3_Strings-St.wav|Cue 1M3_Brass-St.wav", "cue_1m3(brass,strings)"},
        {"Epic Quest - STEM - Drums.wav|Epic Quest - STEM - Brass.wav|Epic Quest - FULL MIX.wav",
         "epic_quest(brass,drums)"},
        {"Drive STEMS DRUMS - The Band.wav|Drive STEMS BASS - The Band.wav|Drive - The Band.wav",
         "drive(bass,drums)"},
        {"Forest_L1.wav|Forest_L2.wav", "forest(layer1,layer2)"},
        {"Stem A.wav|Stem B.wav|FM Bass.wav", "piece(fm_bass,stem_a,stem_b)"},
        {"Violin 1.wav|Violin 2.wav|Horn 1.wav|Horn 2.wav",
         "piece(horn_1,horn_2,violin_1,violin_2)"},
        {"Worlds End_Pad.wav|Worlds End_Drums.wav", "worlds_end(drums,pad)"},
    };
    assert_layouts(cases, ATC_COUNT(cases));
}

TEST(remarks_and_other_mixes_change_nothing) {
    static const char plain[] = "calm(bass,pad) combat(pad)";
    static const char *const cases[][2] = {
        {"Calm_Pad_Cm.wav|Calm_Bass_C minor.wav|Combat_Pad_F#m.wav", plain},
        {"Calm - Pad - Bb.wav|Calm - Bass - Bbmaj.wav|Combat - Pad - E flat major.wav", plain},
        {"mus_calm_pad_loop.wav|mus_calm_bass_lp.wav|mus_combat_pad_loop_final.wav", plain},
        {"Calm_Pad_FINAL.wav|Calm_Pad.wav|Calm_Bass_final_v2.wav|Combat_Pad_NEW.wav", plain},
        {"2024-03-12 Calm Pad.wav|20240312_Calm_Bass.wav|Combat_Pad_240314.wav", plain},
        {"Calm_Pad.wav|Calm_Pad - Copy (2).wav|Copy of Calm_Pad.wav|Calm_Bass.wav|Combat_Pad.wav",
         plain},
        {"Calm [Pad].wav|Calm (Bass Stem).wav|Combat\uFF08Pad\uFF09.wav", plain},
        {"Calm_Pad_with tail.wav|Calm_Pad_no tail.wav|Calm_Bass_tail.wav|Combat_Pad.wav", plain},
        {"Calm_Pad.wav|Calm_Bass.wav|Calm_No Bass.wav|Calm_Instrumental.wav|Combat_Pad.wav", plain},
        {"Stems (48k 24bit)/Calm_Pad.wav|Stems (48k 24bit)/Calm_Bass.wav|WAV "
         "Files/Combat_Pad.wav|Full Mixes/Calm.wav|MP3 Previews/Combat.mp3",
         plain},
        {"Calm/Dark Wood Pad.wav|Calm/Dark Wood Bass.wav|Calm/Dark Wood.wav|Combat/Dark Wood "
         "Pad.wav",
         plain},
        {"Bounces/Calm_Pad.wav|Bounces/Calm_Bass.wav|Bounces/Combat_Pad.wav|Samples/"
         "Kick.wav|Song.logicx/Media/Take.wav",
         plain},
    };
    assert_layouts(cases, ATC_COUNT(cases));
}

TEST(sections_are_named_in_many_ways) {
    static const char *const cases[][2] = {
        {"Calm_Low Strings_Intro.wav|Calm_Low Strings_Loop.wav|Calm_Pad_Loop.wav",
         "intro(low_strings) main(low_strings,pad)"},
        {"Calm_Drums-001.wav|Calm_Drums-002.wav|Calm_Bass-001.wav|Calm_Bass-002.wav",
         "calm_001(bass,drums) calm_002(bass,drums)"},
        {"Calm_Low.wav|Calm_High.wav|Combat_Medium Intensity.wav",
         "calm(intensity1,intensity2,intensity3) combat(intensity1,intensity2,intensity3)"},
        {"Calm_Low.wav|Calm_High.wav|Calm_Drums.wav", "calm(drums,high,low)"},
        {"Bell Tower_Harp.wav|Key West_Harp.wav|Lake_Harp.wav",
         "bell_tower(harp) key_west(harp) lake(harp)"},
        {"Calm.wav|Boss.wav|Calm > Boss.wav|TR_Boss_Calm.wav|Game Over.wav",
         "boss(mix) calm(mix) >calm_to_boss(mix) >boss_calm(mix) !game_over(mix)"},
        {"Theme_Calm_Pad.wav|Theme_Boss_Pad.wav|Theme_To_Boss_Pad.wav",
         "boss(pad) calm(pad) >to_boss(pad)"},
        {"Calm.wav|Boss.wav|To Boss.wav", "boss(mix) calm(mix) >to_boss(mix)"},
        {"Road_to_Ruin_Pad.wav|Road_to_Town_Pad.wav", "road_to_ruin(pad) road_to_town(pad)"},
        {"Calm.wav|Stinger_Win_Cm.wav|Stinger_Win_Gm.wav", "calm(mix) !win_cm(mix) !win_gm(mix)"},
    };
    assert_layouts(cases, ATC_COUNT(cases));

    make_folder("Boss 1.wav|Boss 2.wav|Intro.wav|Level 1.wav|Level 2.wav|Menu.wav");
    const atc_import_section *sections = try_import(fast)->sections;
    assert_string_equal(sections[0].then, "menu");
    assert_string_equal(sections[1].then, "boss_2");
    assert_null(sections[3].then);
}

static bool is_accounted_for(const atc_import *import, const char *path) {
    bool found = false;
    for (int32_t i = 0; i < import->skip_count; i++) {
        found |= strcmp(import->skips[i].path, path) == 0;
    }
    char quoted[1024];
    (void)snprintf(quoted, sizeof quoted, "\"%s\"", path);
    return found || strstr(import->manifest_text, quoted) != NULL;
}

TEST(every_file_is_used_or_named_whatever_it_is_called) {
    static const char *const words[] = {
        "Calm",  "Combat", "A",           "B",     "AB",     "Drums", "Pad",     "Low",  "High",
        "Intro", "End",    "Loop",        "Tail",  "Final",  "Mix",   "Stinger", "to",   "01",
        "02",    "2",      "v2",          "take1", "Stems",  "No",    "F#m",     "L1",   "TR",
        "Level", "All",    "Intensity 1", "Win",   "Wobble", "(1)",   ">",       "Über", "960bpm"};
    static const char *const gaps[] = {"_", "_", "_", " ", " - ", "-", "/", ""};
    uint64_t random = 1;
    int32_t imported = 0;
#define PICK(list) (list)[(size_t)(atc_random_unit(&random) * 1e6) % ATC_COUNT(list)]
    for (int32_t round = 0; round < 300; round++) {
        char names[4][128] = {0};
        (void)begin_folder();
        for (int32_t i = 0; i <= round % 4; i++) {
            int length = 0;
            for (int32_t left = (int32_t)(atc_random_unit(&random) * 3); left >= 0; left--) {
                const char *word = PICK(words);
                length +=
                    snprintf(names[i] + length, 32, "%s%s", word, left > 0 ? PICK(gaps) : ".wav");
            }
            (void)add_stem(names[i], STEM_BAR / 8, 0);
        }
        const atc_import *import = try_import(fast);
        const char *id = import_host.diagnostics[atc_max32(import_host.diagnostic_count - 1, 0)].id;
        if (import == NULL && strncmp(id, "ambiguous-", 10) != 0 &&
            strcmp(id, "no-playable-section") != 0) {
            fail_msg("%s: %s|%s|%s|%s", id, names[0], names[1], names[2], names[3]);
        }
        for (int32_t i = 0; import != NULL && i <= round % 4; i++) {
            if (!is_accounted_for(import, names[i])) {
                fail_msg("%s is lost: %s|%s|%s|%s", names[i], names[0], names[1], names[2],
                         names[3]);
            }
        }
        imported += import != NULL;
    }
    assert_true(imported > 200);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_tracks_of_one_bounce_are_layers),
        cmocka_unit_test(remarks_and_other_mixes_change_nothing),
        cmocka_unit_test(sections_are_named_in_many_ways),
        cmocka_unit_test(every_file_is_used_or_named_whatever_it_is_called),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
