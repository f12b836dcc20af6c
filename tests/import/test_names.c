// Which sections and layers a folder's names give, and what the result sounds like.
#include "import/folder.h"

#include "base/util.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#define AT_120 ((atc_import_options){.tempo = 120})

static const atc_import_options fast = {.tempo = 960};

TEST(names_give_sections_and_layers) {
    static const char two_by_two[] = "combat(bass,drums) explore(bass,drums)";
    static const char *const cases[][2] = {
        {"Theme_Combat_Drums.wav|Theme_Combat_Bass.wav|Theme_Explore_Drums.wav|"
         "Theme_Explore_Bass.wav",
         two_by_two},
        {"Combat/Drums.wav|Combat/Bass.wav|Explore/Drums.wav|Explore/Bass.wav", two_by_two},
        {"Drums/Combat.wav|Bass/Combat.wav|Drums/Explore.wav|Bass/Explore.wav", two_by_two},
        {"Drums_Combat.wav|Bass_Combat.wav|Drums_Explore.wav|Bass_Explore.wav", two_by_two},
        {"My Theme - Combat - Drums (120 BPM).wav|My Theme - Combat - Bass (120 BPM).wav|"
         "My Theme - Explore - Drums.wav|My Theme \u2013 Explore \u2013 Bass.wav",
         two_by_two},
        {"combat-drums.WAV|COMBAT_Bass.wav|Explore Drums.wav|ExploreBass.Wav", two_by_two},
        {"Stems/01 Combat/02_Theme_Combat_Drums.wav|Stems/01 Combat/01_Theme_Combat_Bass.wav|"
         "Stems/02 Explore/1-Bass.wav|Stems/02 Explore/2-Drums_bip.wav",
         two_by_two},
        {"Combat/Theme_Drums.wav|Combat/Theme_Bass.wav|Explore/Theme_Drums.wav|"
         "Explore/Theme_Bass.wav",
         two_by_two},
        {"Theme_Combat_01_Bass.wav|Theme_Combat_02_Drums.wav|Theme_Explore_01_Bass.wav|"
         "Theme_Explore_02_Drums_48k_24bit.wav",
         two_by_two},
        {"Theme_Combat_Drums.wav", "combat(drums)"},
        {"Explore_960bpm4-4_L1M.wav", "explore(mix)"},
        {"Theme_Drums.wav|Theme_Low Strings.wav|Theme_Wobble.wav",
         "theme(drums,low_strings,wobble)"},
        {"01 Drums.wav|02 808.wav|10 Guitar 2.wav|9 Guitar 1.wav",
         "piece(808,drums,guitar_1,guitar_2)"},
        {"Theme_Explore.wav|Theme_Boss_Fight.wav|Theme_Dark Lake.wav",
         "boss_fight(mix) dark_lake(mix) explore(mix)"},
        {"Boss_Fight_Low_Strings.wav|Boss_Fight_Drums.wav|Calm_Big_Thing.wav|Calm_Drums.wav",
         "boss_fight(drums,low_strings) calm(big_thing,drums)"},
        {"Combat_1_Drums.wav|Combat_2_Drums.wav|Combat_B_Drums.wav",
         "combat_1(drums) combat_2(drums) combat_b(drums)"},
        {"Thème_FORÊT_Flûte.wav|Thème_Forêt_Cordes.wav|Thème_戦闘_Flûte.wav",
         "forêt(cordes,flûte) 戦闘(flûte)"},
        {"Say \"Hi\" 100%s/Drums.wav|Calm/Drums.wav", "calm(drums) say_\"hi\"_100%s(drums)"},
        {"Theme_Intro.wav|Theme_Combat_Drums.wav|Theme_Outro.wav|Theme_Stinger_Win.wav|"
         "Stingers/Combat.wav|Stinger 2.wav",
         "intro(mix) combat(drums) outro(mix) !stinger_2(mix) !combat_stinger(mix) !win(mix)"},
        {"Calm.wav|Combat.wav|Calm_to_Combat.wav|Transition_Combat_Calm.wav|Road to Hell.wav",
         "calm(mix) combat(mix) road_to_hell(mix) >calm_to_combat(mix) >combat_calm(mix)"},
        {"Theme_Drums.wav|Theme_A_Lead.wav|Theme_B_Lead.wav", "a(drums,lead) b(drums,lead)"},
        {"A_Lead.wav|B_Lead.wav|AB_Lead.wav", "a(lead) ab(lead) b(lead)"},
        {"Verse1_Lead.wav|Verse2_Lead.wav|Verse_Bass.wav|Chorus_Lead.wav|Verse+Chorus_Drums.wav",
         "chorus(drums,lead) verse1(bass,drums,lead) verse2(bass,drums,lead)"},
        {"Combat_Drums_take1.wav|Combat_Drums_Take 2.wav|Combat_Bass.wav|Combat_Bass_alt.wav",
         "combat(bass,bass,drums,drums)"},
        {"Red (RT 0.0)/Red Intensity 1.wav|Red (RT 0.0)/Red Intensity 2.wav|Red (RT 0.0)/Red "
         "Main.wav",
         "red(intensity1,intensity2)"},
        {"Theme_Drums.wav|Theme_Bass.wav|Theme.wav|Theme_Click.wav", "theme(bass,drums)"},
        {"Theme_Calm_Drums.wav|Theme_Calm_Full Mix.wav|Theme_Calm.wav|Theme_Master.wav|Theme.wav|"
         "Theme_Combat_Mix.wav",
         "calm(drums) combat(mix)"},
    };
    for (size_t i = 0; i < ATC_COUNT(cases); i++) {
        make_folder(cases[i][0]);
        assert_string_equal(outline_of(import_and_save(fast)), cases[i][1]);
        assert_string_equal(import_host.diagnostics[0].message, "");
        assert_true(import_and_save(fast)->unchanged);
    }
}

TEST(clutter_is_passed_over_and_the_best_file_wins) {
    make_folder("Calm_Drums.wav|Calm_Drums_v2.wav|Calm_Drums_v10.wav|Calm_Bass.wav|Calm_Bass.ogg|"
                "Calm_Bass copy.wav|._Calm_Pad.wav|.hidden/Calm_Pad.wav|__MACOSX/Calm_Pad.wav|"
                "Calm_Pad.wav.asd|Calm_Pad.wav.reapeaks|Old/Calm_Pad.wav|notes.txt");
    assert_int_equal(symlink(".", in_folder("again")), 0);
    const atc_import *import = import_and_save(fast);
    assert_string_equal(outline_of(import), "calm(bass,drums)");
    assert_string_equal(import->sections[0].stems[0].path, "Calm_Bass.wav");
    assert_string_equal(import->sections[0].stems[1].path, "Calm_Drums_v10.wav");
    assert_int_equal(import->skip_count, 5);
}

TEST(an_ambiguous_folder_names_the_cause) {
    static const char *const cases[][3] = {
        {"Theme_Red.wav|Theme_Blue.wav", "ambiguous-names", "Theme_Red.wav"},
        {"01_Calm_Drums.wav|02_Calm_Drums.wav", "ambiguous-stems", "02_Calm_Drums.wav"},
        {"A_Lead.wav|A_Bass.wav|B_Lead.wav|AB_Bass.wav", "ambiguous-sharing", "\"b\" lacks"},
        {"A_Lead_L1M.wav|A_Bass_L2M.wav", "ambiguous-length", "A_Bass_L2M.wav"},
        {"Drums.wav|Drums (1).wav", "ambiguous-stems", "Drums (1).wav"},
        {"Drums_Dry.wav|Drums_Wet.wav", "ambiguous-stems", "Drums_Wet.wav"},
        {"Calm_Drums.L.wav|Calm_Drums.R.wav", "split-stereo", "stereo"},
        {"Calm_Fl\xFBte.wav", "bad-file-name", "UTF-8"},
        {"Stinger_Win.wav", "no-playable-section", "stingers"},
        {"notes.txt", "no-audio", "no audio"},
    };
    for (size_t i = 0; i < ATC_COUNT(cases); i++) {
        make_folder(cases[i][0]);
        assert_contains(import_fails(fast, cases[i][1])->message, cases[i][2]);
    }
    make_folder(cases[0][0]);
    atc_import_options options = {.tempo = 960, .reading = ATC_IMPORT_AS_LAYERS};
    assert_string_equal(outline_of(import_and_save(options)), "theme(blue,red)");
    assert_true(import_and_save((atc_import_options){0})->unchanged);
    make_folder(cases[0][0]);
    options.reading = ATC_IMPORT_AS_SECTIONS;
    assert_string_equal(outline_of(import_and_save(options)), "blue(mix) red(mix)");

    assert_int_equal(truncate(in_folder("Theme_Red.wav"), 10), 0);
    assert_contains(import_fails(fast, "broken-stem")->file, "Theme_Red.wav");
    (void)begin_folder();
    for (int i = 0; i <= ATC_MAX_LAYERS; i++) {
        (void)add_stem(
            (char[]){'S', 'y', 'n', 't', 'h', ' ', 'x', (char)('a' + i), '.', 'w', 'a', 'v', 0},
            100, 0);
    }
    (void)add_stem("Drums.wav", 100, 0);
    assert_contains(import_fails(fast, "limit-exceeded")->message, "18 layers");
}

TEST(intensity_adds_layers_and_state_changes_section) {
    (void)begin_folder();
    (void)add_stem("Intro.wav", STEM_BAR, 0.01F);
    (void)add_stem("Calm_Drums.wav", 2 * STEM_BAR, 0.02F);
    (void)add_stem("Calm_Pad.wav", 2 * STEM_BAR, 0.04F);
    (void)add_stem("Combat_Pad.wav", 2 * STEM_BAR, 0.08F);
    (void)add_stem("Calm_to_Combat.wav", STEM_BAR, 0.16F);
    (void)add_stem("Outro.wav", STEM_BAR, 0.32F);
    (void)add_stem("Stinger_Win.wav", 1000, 0.5F);
    (void)import_and_save(AT_120);
    const float *out =
        play_manifest("0 set state Calm\n3 set-now intensity 0\n3.5 set state Combat\n"
                      "6.4 stinger win\n7 set state Outro\n",
                      7 * STEM_BAR);
    assert_level(out, STEM_BAR - 1, 0.01);
    assert_level(out, STEM_BAR, 0.06);
    assert_level(out, 2 * STEM_BAR - 1, 0.04);
    assert_level(out, 3 * STEM_BAR - 1, 0.16);
    assert_level(out, 3 * STEM_BAR, 0.08);
    assert_level(out, 52000, 0.58);
    assert_level(out, 5 * STEM_BAR - 1, 0.08);
    assert_level(out, 5 * STEM_BAR, 0.32);
    assert_level(out, 6 * STEM_BAR, 0);

    // Until the game sets the state, no rule pulls a `goto` back.
    out = play_manifest("3 goto combat\n", 7 * STEM_BAR);
    assert_level(out, 3 * STEM_BAR - 1, 0.16);
    assert_level(out, 7 * STEM_BAR - 1, 0.08);
    assert_exit(run_attacca("check", in_folder("music.mmusic"), "--no-audio", "--strict"), 0);
}

TEST(a_familys_ending_is_its_way_out) {
    (void)begin_folder();
    (void)add_stem("Battle (Intro).wav", STEM_BAR, 0.1F);
    (void)add_stem("Battle (Loop).wav", STEM_BAR, 0.2F);
    (void)add_stem("Battle (End).wav", STEM_BAR, 0.3F);
    (void)add_stem("Explore.wav", STEM_BAR, 0.4F);
    (void)import_and_save(AT_120);
    const float *out = play_manifest("1 set state Battle\n5 set state Explore\n", 6 * STEM_BAR);
    static const double levels[] = {0.4, 0.1, 0.2, 0.3, 0.4, 0.4};
    for (int64_t bar = 0; bar < 6; bar++) {
        assert_level(out, bar * STEM_BAR + 8000, levels[bar]);
    }
    assert_exit(run_attacca("check", in_folder("music.mmusic"), "--no-audio", "--strict"), 0);
}

TEST(alternative_mixes_crossfade_and_never_add) {
    (void)begin_folder();
    (void)add_stem("Calm Intensity 1.wav", STEM_BAR, 0.1F);
    (void)add_stem("Calm Intensity 2.wav", STEM_BAR, 0.2F);
    (void)add_stem("Calm Intensity 3.wav", STEM_BAR, 0.3F);
    (void)add_stem("Combat Intensity 1.wav", STEM_BAR, 0.4F);
    (void)import_and_save(AT_120);
    const float *out =
        play_manifest("0 set intensity 0\n1 set intensity 0.33\n4 set intensity 1\n", 4 * STEM_BAR);
    assert_level(out, 0, 0.1);
    assert_level(out, 2 * STEM_BAR - 1, 0.2);
    assert_level(out, 4 * STEM_BAR - 1, 0.3);
    for (int64_t i = 1; i < 4 * STEM_BAR; i++) {
        assert_near(out[2 * i] - out[2 * i - 2], 1e-5, 1.1e-5);
    }
    assert_level(play_manifest("1 goto combat\n", 2 * STEM_BAR), 2 * STEM_BAR - 1, 0.4);
}

TEST(takes_alternate_and_tail_files_ring_on) {
    (void)begin_folder();
    (void)add_stem("Calm_Lead_take1.wav", STEM_BAR, 0.1F);
    (void)add_stem("Calm_Lead_take2.wav", STEM_BAR, 0.2F);
    (void)add_stem("Calm_Pad.wav", STEM_BAR, 0);
    (void)add_stem("Calm_Pad_Tail.wav", 4000, 0.4F);
    assert_near(import_and_save(AT_120)->sections[0].tail_seconds, 0.5, 0);
    const float *out = play_manifest("", 2 * STEM_BAR);
    assert_level(out, STEM_BAR + 3999, 0.7 - out[0]);
    assert_level(out, STEM_BAR + 4000, 0.3 - out[0]);
}

TEST(a_real_composers_stems_import_and_play) {
    static const char *const names[] = {"A1_Melody", "A2_Melody", "AB_Arp",  "AB_Comp",
                                        "B1_Melody", "B2_Melody", "C1_Arp",  "C1_Comp",
                                        "C1_Melody", "C2_Arp",    "C2_Comp", "C2_Melody"};
    const char *data = data_path("oaml-theme");
    const char *folder = begin_folder();
    for (size_t i = 0; i < ATC_COUNT(names); i++) {
        char path[1024];
        (void)snprintf(path, sizeof path, "%s/Theme_%s.ogg", data, names[i]);
        char *real = realpath(path, NULL);
        assert_int_equal(symlink(real, in_folder(strrchr(path, '/') + 1)), 0);
        free(real);
    }
    assert_contains(assert_exit(run_attacca("import", folder), 1).err, "--tempo");
    const program_run run =
        assert_exit(run_attacca("import", folder, "-o", in_folder("music.mmusic"), "--tempo", "96",
                                "--meter", "3/4"),
                    0);
    assert_string_equal(run.err, "");
    assert_contains(run.out,
                    "b2       96 BPM 3/4  4 bars  -       1.38 s  yes     from AB  from AB");
    assert_contains(run.out, "Tempo    from --tempo\n");

    const atc_import *import = import_and_save((atc_import_options){0});
    assert_true(import->unchanged);
    assert_string_equal(outline_of(import), "a1(arp,comp,melody) a2(arp,comp,melody) "
                                            "b1(arp,comp,melody) b2(arp,comp,melody) "
                                            "c1(arp,comp,melody) c2(arp,comp,melody)");
    for (int32_t i = 0; i < 6; i++) {
        assert_int_equal(import->sections[i].bars, 4);
        assert_near(import->sections[i].tail_seconds, 60910 / 44100.0, 1e-9);
    }

    // A2 starts after exactly four bars, over the tails of A1.
    enum {
        LENGTH = 330750,
        HEARD = 80000
    };
    float *sum = calloc(2 * (size_t)HEARD, sizeof *sum);
    assert_non_null(sum);
    for (size_t i = 0; i < 4; i++) {
        char name[64];
        int64_t frames = 0;
        (void)snprintf(name, sizeof name, "Theme_%s.ogg", names[i]);
        float *stem = read_audio(in_folder(name), &frames, NULL);
        for (int64_t j = 0; j < 2 * HEARD; j++) {
            sum[j] += i != 0 ? stem[j] : 0;
            sum[j] += i != 1 && j + 2 * LENGTH < 2 * frames ? stem[j + 2 * LENGTH] : 0;
        }
        free(stem);
    }
    assert_true(audio_snr(play_manifest("", LENGTH + HEARD) + 2 * LENGTH, sum, HEARD) > 90);
    free(sum);
}

TEST(the_command_writes_only_where_it_should) {
    make_folder("Calm_Drums.wav");
    const char *folder = in_folder("");
    assert_exit(run_attacca("import", folder, "--meter", "3/5"), 2);
    assert_exit(run_attacca("import", folder, "-o", in_folder("Calm_Drums.wav")), 2);
    assert_exit(run_attacca("import", in_folder("Calm_Drums.wav")), 1);
    assert_exit(run_attacca("import", in_folder("nowhere")), 1);
    assert_exit(run_attacca("import", folder, "--tempo", "960", "--dry-run"), 0);
    assert_int_not_equal(access(in_folder("piece.mmusic"), F_OK), 0);
    assert_exit(run_attacca("import", folder, "--tempo", "960"), 0);
    assert_int_equal(access(in_folder("piece.mmusic"), F_OK), 0);

    const char *elsewhere = in_folder("../game/music/theme.mmusic");
    assert_exit(run_attacca("import", folder, "--tempo", "960", "-o", elsewhere), 0);
    char *text = read_bytes(elsewhere, NULL);
    assert_contains(text, "\"../../piece/Calm_Drums.wav\"");
    free(text);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(names_give_sections_and_layers),
        cmocka_unit_test(clutter_is_passed_over_and_the_best_file_wins),
        cmocka_unit_test(an_ambiguous_folder_names_the_cause),
        cmocka_unit_test(intensity_adds_layers_and_state_changes_section),
        cmocka_unit_test(a_familys_ending_is_its_way_out),
        cmocka_unit_test(alternative_mixes_crossfade_and_never_add),
        cmocka_unit_test(takes_alternate_and_tail_files_ring_on),
        cmocka_unit_test(a_real_composers_stems_import_and_play),
        cmocka_unit_test(the_command_writes_only_where_it_should),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
