// Importing into a manifest that is already there.
#include "import/folder.h"

#include "attacca/player.h"
#include "base/util.h"

#include <stdio.h>
#include <stdlib.h>

#define UNAIDED ((atc_import_options){0})
#define assert_lacks(text, part) assert_null(strstr((text), (part)))

static void import_first(void) {
    (void)begin_folder();
    (void)add_stem("Calm_Pad.wav", STEM_BAR, 0.01F);
    (void)add_stem("Calm_Drums.wav", STEM_BAR, 0.02F);
    (void)add_stem("Combat_Pad.wav", STEM_BAR, 0.04F);
    (void)add_stem("Combat_Drums.wav", STEM_BAR, 0.08F);
    (void)import_and_save((atc_import_options){.tempo = 120});
}

static void replace_file(const char *name, const char *text) {
    assert_int_equal(rename(write_text("replacement", text), in_folder(name)), 0);
}

static int32_t count_changes(const atc_import *import, atc_import_action action) {
    int32_t count = 0;
    for (int32_t i = 0; i < import->change_count; i++) {
        count += import->changes[i].action == action;
    }
    return count;
}

// Imports twice, as the second time must change nothing.
static void import_again(void) {
    assert_false(import_and_save(UNAIDED)->unchanged);
    assert_string_equal(import_host.diagnostics[0].message, "");
    assert_int_equal(import_and_save(UNAIDED)->change_count, 0);
}

static char *without_spaces(const char *text) {
    char *copy = calloc(strlen(text) + 1, 1);
    for (char *out = copy; out != NULL && *text != '\0'; text++) {
        if (*text != ' ' && *text != '\n') {
            *out++ = *text;
        }
    }
    return copy;
}

TEST(with_no_edits_it_gives_what_a_first_import_would) {
    import_first();
    (void)add_stem("Calm_Violin.wav", 2 * STEM_BAR, 0);
    (void)add_stem("Calm_Pad_v2.wav", 2 * STEM_BAR, 0);
    (void)add_stem("Calm_Drums_take1.wav", 2 * STEM_BAR, 0);
    (void)add_stem("Calm_Drums.wav", 2 * STEM_BAR, 0);
    (void)add_stem("Dark_Pad.wav", STEM_BAR, 0);
    (void)remove(in_folder("Combat_Drums.wav"));
    import_again();
    char *merged = without_spaces(manifest_text());
    (void)remove(in_folder("music.mmusic"));
    (void)import_and_save((atc_import_options){.tempo = 120});
    char *fresh = without_spaces(manifest_text());
    assert_string_equal(merged, fresh);
    free(fresh);
    free(merged);
}

TEST(edits_and_comments_stay_while_new_stems_arrive) {
    static const char *const edits[][2] = {
        {"{\n",
         "// Level 1, \"final\" [sic]\n{\n  'studio': {\"owner\": [1.50, NULL,]}, /* ours */\n"},
        {"\"seekSpeed\": 0.5}", "\"seekSpeed\": 2e0}"},
        {"\"id\": \"calm\", \"bars\": 1,",
         "\"id\": \"calm\", \"bars\": 1, \"minDwellBeats\": 8, // slow\n"},
        {"[[0, -80], [0.25, -18], [1, 0]]", "[[0, -6.0206], [1, 0]]"},
        {"\"to\": \"combat\", \"quantize\": \"bar\"", "\"to\": \"combat\", \"quantize\": \"beat\""},
    };
    import_first();
    for (size_t i = 0; i < ATC_COUNT(edits); i++) {
        edit_manifest(edits[i][0], edits[i][1]);
    }
    edit_manifest("\"Calm_Pad.wav\"",
                  "{\"body\": {\"path\": \"Calm_Pad.wav\", \"entryFrames\": 0}}");
    edit_manifest("{\"to\": \"calm\", \"quantize\": \"bar\",\n     \"when\": {\"all\": "
                  "[{\"parameter\": \"state\", \"value\": \"Calm\"}]}},",
                  "// no way back");
    edit_manifest("\"drums\": \"Combat_Drums.wav\", ", "");
    assert_true(import_and_save(UNAIDED)->unchanged);

    (void)add_stem("Calm_Pad_v2.wav", STEM_BAR, 0.16F);
    (void)add_stem("Calm_Bass.wav", STEM_BAR, 0.32F);
    (void)add_stem("Boss_Pad.wav", STEM_BAR, 0.5F);
    edit_manifest("\"start\": \"calm\"", "\"start\": \"combat\"");
    import_again();
    for (size_t i = 0; i < ATC_COUNT(edits); i++) {
        assert_contains(manifest_text(), edits[i][1]);
    }
    assert_contains(manifest_text(), "// no way back");
    assert_contains(manifest_text(), "[\"Any\", \"Calm\", \"Combat\", \"Boss\"]");
    assert_lacks(manifest_text(), "\"to\": \"calm\"");
    const float *out = play_manifest("1 goto calm\n3 set state Boss\n", 4 * STEM_BAR);
    assert_level(out, 0, 0.04);
    assert_level(out, 2 * STEM_BAR, 0.02 + 0.16 + 0.32);
    assert_level(out, 3 * STEM_BAR + 8000, 0.5);
}

TEST(a_renamed_folder_keeps_its_manifest) {
    import_first();
    edit_manifest("\"seekSpeed\": 0.5", "\"seekSpeed\": 2");
    (void)add_stem("Dark_Pad.wav", STEM_BAR, 0);
    (void)assert_exit(run_attacca("import", in_folder("")), 0);
    assert_contains(manifest_text(), "\"seekSpeed\": 2");
    assert_contains(manifest_text(), "Dark_Pad.wav");
}

TEST(a_conflict_keeps_the_edit_and_says_so) {
    import_first();
    edit_manifest("\"id\": \"calm\", \"bars\": 1", "\"id\": \"calm\", \"bars\": 3");
    edit_manifest("\"tempo\": 120", "\"tempo\": 121");
    (void)add_stem("Calm_Pad.wav", 2 * STEM_BAR, 0);
    const atc_import *import = import_and_save((atc_import_options){.tempo = 120});
    assert_int_equal(import->change_count, 1);
    assert_int_equal(import->changes[0].action, ATC_CHANGE_KEPT);
    assert_string_equal(import->changes[0].place, "sections[calm].bars");
    assert_string_equal(import->changes[0].after, "2");
    assert_contains(expect_diagnostic(&import_host, "edit-kept")->message, "121");

    // An old revision that was chosen by hand stays too.
    import_first();
    (void)add_stem("Calm_Pad_v2.wav", STEM_BAR, 0);
    import_again();
    edit_manifest("Calm_Pad_v2.wav", "Calm_Pad.wav");
    (void)add_stem("Calm_Pad_v3.wav", STEM_BAR, 0);
    assert_int_equal(count_changes(import_and_save(UNAIDED), ATC_CHANGE_KEPT), 1);
    assert_contains(manifest_text(), "Calm_Pad.wav");
}

TEST(what_was_renamed_by_hand_is_followed) {
    static const char *const names[][2] = {{"\"calm\"", "\"forest\""},
                                           {"\"drums\"", "\"kit\""},
                                           {"\"intensity\"", "\"danger\""},
                                           {"\"state\"", "\"area\""},
                                           {"\"Calm\"", "\"Woods\""}};
    import_first();
    for (size_t i = 0; i < ATC_COUNT(names); i++) {
        while (strstr(manifest_text(), names[i][0]) != NULL) {
            edit_manifest(names[i][0], names[i][1]);
        }
    }
    (void)add_stem("Calm_Lead.wav", STEM_BAR, 0.16F);
    (void)add_stem("Dark_Drums.wav", STEM_BAR, 0.32F);
    (void)add_stem("Dark_Pad.wav", STEM_BAR, 0);
    (void)add_stem("Dark_to_Calm.wav", STEM_BAR, 0.5F);
    import_again();
    for (size_t i = 0; i < ATC_COUNT(names); i++) {
        assert_lacks(manifest_text(), names[i][0]);
    }
    const float *out = play_manifest("1 set area Dark\n3 set area Woods\n", 4 * STEM_BAR);
    assert_level(out, 2 * STEM_BAR - 1, 0.32);
    assert_level(out, 3 * STEM_BAR - 1, 0.5);
    assert_level(out, 3 * STEM_BAR, 0.19);
}

TEST(a_familys_rule_spares_its_members_and_the_endings_as_they_come) {
    import_first();
    (void)add_stem("Cave1_Pad.wav", STEM_BAR, 0.16F);
    (void)add_stem("Cave2_Pad.wav", STEM_BAR, 0.32F);
    import_again();
    assert_contains(manifest_text(), "{\"except\": [\"cave1\", \"cave2\"], \"to\": \"cave1\"");
    while (strstr(manifest_text(), "\"cave2\"") != NULL) {
        edit_manifest("\"cave2\"", "\"depths\"");
    }
    (void)add_stem("Cave3_Pad.wav", STEM_BAR, 0.5F);
    import_again();
    assert_contains(manifest_text(), "[\"cave1\", \"depths\", \"cave3\"]");
    const float *out = play_manifest("1 set state Cave\n9 set state Combat\n", 6 * STEM_BAR);
    static const double levels[] = {0.03, 0.16, 0.32, 0.5, 0.16, 0.12};
    for (size_t bar = 0; bar < ATC_COUNT(levels); bar++) {
        assert_level(out, bar * STEM_BAR + 8000, levels[bar]);
    }

    (void)add_stem("Outro_Pad.wav", 2 * STEM_BAR, 0.25F);
    import_again();
    out = play_manifest("1 set state Cave\n3 goto outro\n", 5 * STEM_BAR);
    assert_level(out, 3 * STEM_BAR + 8000, 0.25);
    assert_level(out, 4 * STEM_BAR + 8000, 0);
}

TEST(a_new_stem_that_sections_share_joins_each_of_them) {
    import_first();
    (void)add_stem("All_Bass.wav", STEM_BAR, 0.16F);
    import_again();
    const float *out = play_manifest("1 set state Combat\n", 2 * STEM_BAR);
    assert_level(out, 8000, 0.03 + 0.16);
    assert_level(out, STEM_BAR + 8000, 0.12 + 0.16);
}

TEST(files_that_go_take_their_entries_but_no_comment) {
    import_first();
    edit_manifest("\"pad\": \"Combat_Pad.wav\"}}",
                  "/* warm */ \"pad\": \"Combat_Pad.wav\"}} // loud");
    (void)remove(in_folder("Combat_Pad.wav"));
    (void)remove(in_folder("Combat_Drums.wav"));
    import_again();
    assert_lacks(manifest_text(), "ombat");
    assert_contains(manifest_text(), "/* warm */");
    assert_contains(manifest_text(), "// loud");
    assert_level(play_manifest("", 1), 0, 0.03);

    import_first();
    edit_manifest("\"id\": \"combat\",", "\"id\": \"combat\", \"note\": \"mine\",");
    (void)remove(in_folder("Combat_Pad.wav"));
    (void)remove(in_folder("Combat_Drums.wav"));
    assert_int_equal(count_changes(import_and_save(UNAIDED), ATC_CHANGE_KEPT), 1);
    (void)expect_diagnostic(&import_host, "missing-stem");
    assert_contains(manifest_text(), "\"note\": \"mine\"");
}

TEST(a_hand_written_manifest_only_gains_new_files) {
    import_first();
    (void)remove(in_folder("music.mimport"));
    replace_file("music.mmusic",
                 "\xEF\xBB\xBF{\r\n\t\"tempo\": 120,\r\n\t\"sections\": [\r\n"
                 "\t\t{\"id\": \"woods\", \"stems\": {\"low\": \".\\\\Calm_Pad.wav\", "
                 "\"kit\": \"Calm\\u005fDrums.wav\"}} // first\r\n\t]\r\n}");
    (void)add_stem("Calm_Drums_v2.wav", STEM_BAR, 0.16F);
    import_again();
    assert_string_equal(manifest_text(),
                        "\xEF\xBB\xBF{\r\n\t\"tempo\": 120,\r\n\t\"sections\": [\r\n"
                        "\t\t{\"id\": \"woods\", \"stems\": {\"low\": \".\\\\Calm_Pad.wav\", "
                        "\"kit\": \"Calm_Drums_v2.wav\"}}, // first\r\n"
                        "\t\t{\"id\": \"combat\", \"bars\": 1, \"loop\": true,\r\n"
                        "     \"stems\": {\"kit\": \"Combat_Drums.wav\", \"low\": "
                        "\"Combat_Pad.wav\"}}\r\n\t]\r\n}");
}

TEST(a_broken_manifest_or_record_is_left_alone) {
    import_first();
    edit_manifest("\"tempo\": 120,", "\"tempo\": 120");
    assert_int_equal(import_fails(UNAIDED, "syntax")->line, 6);
    import_first();
    edit_manifest("\"loop\": true", "\"loop\": \"yes\"");
    (void)import_fails(UNAIDED, "wrong-type");
    import_first();
    edit_manifest("\"tempo\": 120", "\"tempo\": \"120\"");
    assert_contains(import_fails(UNAIDED, "no-tempo")->remedy, "without quotes");
    import_first();
    replace_file("music.mimport", "{\"format\": 2}");
    (void)import_fails(UNAIDED, "bad-record");

    import_first();
    (void)add_stem("Calm_Lead.wav", STEM_BAR, 0);
    assert_exit(program_wait(program_start(WORDS(ATTACCA_PROGRAM, "import", in_folder(""), "-o",
                                                 in_folder("music.mmusic")),
                                           &(program_options){.file_size_limit = 500})),
                1);
    assert_lacks(manifest_text(), "Lead");
    import_again();
}

static atc_player *open_player(void) {
    atc_music *music = NULL;
    atc_player *player = NULL;
    atc_music_options options = atc_music_options_defaults();
    options.host = &import_host.host;
    assert_ok(atc_music_open(in_folder("music.mmusic"), &options, &music));
    assert_ok(atc_player_create(music, NULL, &player));
    atc_music_close(music);
    return player;
}

static atc_status restore_on_manifest(const uint8_t *saved, size_t size) {
    atc_player *player = open_player();
    const atc_status status = atc_player_restore(player, saved, size);
    atc_player_destroy(player);
    return status;
}

TEST(a_saved_game_fits_a_later_import_but_no_other_piece_with_the_same_sections) {
    import_first();
    uint8_t saved[1024];
    size_t size = 0;
    atc_player *player = open_player();
    assert_ok(atc_player_save(player, saved, sizeof saved, &size));
    atc_player_destroy(player);

    (void)add_stem("Boss_Pad.wav", STEM_BAR, 0);
    import_again();
    assert_ok(restore_on_manifest(saved, size));

    make_folder("Desert_Calm_Pad.wav|Desert_Combat_Pad.wav");
    assert_string_equal(outline_of(import_and_save((atc_import_options){.tempo = 960})),
                        "calm(pad) combat(pad)");
    assert_int_equal(restore_on_manifest(saved, size), ATC_WRONG_MUSIC);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(with_no_edits_it_gives_what_a_first_import_would),
        cmocka_unit_test(edits_and_comments_stay_while_new_stems_arrive),
        cmocka_unit_test(a_renamed_folder_keeps_its_manifest),
        cmocka_unit_test(a_conflict_keeps_the_edit_and_says_so),
        cmocka_unit_test(what_was_renamed_by_hand_is_followed),
        cmocka_unit_test(a_familys_rule_spares_its_members_and_the_endings_as_they_come),
        cmocka_unit_test(a_new_stem_that_sections_share_joins_each_of_them),
        cmocka_unit_test(files_that_go_take_their_entries_but_no_comment),
        cmocka_unit_test(a_hand_written_manifest_only_gains_new_files),
        cmocka_unit_test(a_broken_manifest_or_record_is_left_alone),
        cmocka_unit_test(
            a_saved_game_fits_a_later_import_but_no_other_piece_with_the_same_sections),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
