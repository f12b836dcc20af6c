#include "cli/little_music.h"

#include "support/audio.h"

#include <glob.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

static bool same_contents(const char *a, const char *b) {
    size_t sizes[2];
    char *first = read_bytes(a, &sizes[0]);
    char *second = read_bytes(b, &sizes[1]);
    const bool same = sizes[0] == sizes[1] && memcmp(first, second, sizes[0]) == 0;
    free(first);
    free(second);
    return same;
}

// Hidden files too.
static size_t count_files(const char *folder) {
    char pattern[1024];
    glob_t found = {0};
    (void)snprintf(pattern, sizeof pattern, "%s*", folder);
    (void)glob(pattern, 0, NULL, &found);
    (void)snprintf(pattern, sizeof pattern, "%s.??*", folder);
    (void)glob(pattern, GLOB_APPEND, NULL, &found);
    const size_t count = found.gl_pathc;
    globfree(&found);
    return count;
}

// One section of noise, in a folder of its own.
static const char *noise_music(const char *folder, int64_t frames) {
    char name[64];
    float *noise = make_noise(frames, 1, 0.25);
    (void)snprintf(name, sizeof name, "%s/stem.wav", folder);
    write_wav(name, noise, frames, 48000);
    free(noise);
    (void)snprintf(name, sizeof name, "%s/music.mmusic", folder);
    return write_text(
        name,
        "{\"tempo\": 120, \"sections\": [{\"id\": \"a\", \"stems\": {\"x\": \"stem.wav\"}}]}");
}

TEST(render_and_info_take_a_pack_for_its_manifest) {
    const char *pack = temp_path("little.mpack");
    const program_run run =
        assert_exit(run_attacca("pack", little_music(), "-o", pack, "--codec", "pcm"), 0);
    assert_contains(run.out, "1 stem kept as PCM");
    assert_contains(run.out, "for each player");
    assert_string_equal(run.err, "");
    const char *script = write_text("script", "0.1 set area \"Deep Cave\"\n0.5 stinger hit\n");
    const char *const files[] = {little_music(), pack};
    const char *const outputs[] = {temp_path("loose.wav"), temp_path("packed.wav")};
    const char *sections[2];
    for (int i = 0; i < 2; i++) {
        assert_exit(run_attacca("render", files[i], "--script", script, "-o", outputs[i]), 0);
        sections[i] = strstr(assert_exit(run_attacca("info", files[i]), 0).out, "48000 Hz");
    }
    assert_true(same_contents(outputs[0], outputs[1]));
    assert_memory_equal(sections[0], sections[1],
                        (size_t)(strstr(sections[0], "Memory") - sections[0]));
    const program_options silent = {.environment = WORDS("SDL_AUDIODRIVER", "dummy")};
    assert_exit(program_wait(program_start(WORDS(ATTACCA_PROGRAM, "play", pack, "--seconds", "0.1"),
                                           &silent)),
                0);
}

TEST(the_same_input_gives_the_same_bytes_in_any_folder_and_on_any_code_path) {
    const char *first = temp_path("first.mpack");
    const char *second = temp_path("second.mpack");
    const char *moved = noise_music("far/away", 20000);
    assert_contains(
        assert_exit(run_attacca("pack", noise_music("near", 20000), "-o", first), 0).out,
        "encoded at quality 5");
    const program_options scalar = {.environment = WORDS("ATTACCA_CPU", "scalar")};
    assert_exit(
        program_wait(program_start(WORDS(ATTACCA_PROGRAM, "pack", moved, "-o", second), &scalar)),
        0);
    assert_true(same_contents(first, second));
    assert_exit(run_attacca("pack", moved, "-o", second, "--quality", "-1"), 0);
    assert_false(same_contents(first, second));
}

TEST(the_header_compiles_and_holds_each_name_whatever_it_is) {
    const char *manifest = write_text(
        "names.mmusic",
        "{\"tempo\": 120, \"layers\": [{\"id\": \"*/ //\\\\\"}],"
        "\"parameters\": [{\"name\": \"x\"}, {\"name\": \"a?\?/\", \"labels\": [\"1\\n2\", "
        "\"\\\"\"]}],"
        "\"sections\": [{\"id\": \"boss fight\", \"bars\": 1, \"markers\": ["
        "{\"name\": \"hit\", \"beat\": 0}, {\"name\": \"hit\", \"beat\": 1}, {\"beat\": 2}]},"
        "{\"id\": \"Boss-Fight\", \"bars\": 1}, {\"id\": \"boss fight 2\", \"bars\": 1},"
        "{\"id\": \"\\u00e91\", \"bars\": 1, \"kind\": \"stinger\"}]}");
    assert_exit(run_attacca("pack", manifest, "-o", temp_path("names.mpack"), "--header",
                            temp_path("1 theme.h")),
                0);
    const char *source = write_text(
        "names.c", "#include \"1 theme.h\"\n#include \"1 theme.h\"\n#include <stdio.h>\n"
                   "#define N(name) MUSIC_1_THEME_##name\n"
                   "int main(void) { return printf(\"%s|%s|%s|%s|%s|%s|%s|%d|%s|%s\","
                   "N(SECTION_BOSS_FIGHT), N(SECTION_BOSS_FIGHT_2), N(SECTION_BOSS_FIGHT_2_2),"
                   "N(MARKER_BOSS_FIGHT_HIT), N(STINGER_C3A91), N(LAYER), N(PARAMETER_A),"
                   "N(INDEX_A), N(LABEL_A_1_2), N(LABEL_A)) < 0; }\n");
    const char *program = temp_path("names");
    assert_exit(program_wait(program_start(WORDS("cc", "-std=c89", "-Wall", "-Wpedantic", "-Werror",
                                                 source, "-o", program),
                                           NULL)),
                0);
    assert_string_equal(assert_exit(program_wait(program_start(WORDS(program), NULL)), 0).out,
                        "boss fight|Boss-Fight|boss fight 2|hit|\303\2511|*/ //\\|a?\?/|1|1\n2|\"");
}

TEST(bad_usage_and_bad_input_write_nothing) {
    const char *out = temp_path("refused/out.mpack");
    const char *music = noise_music("input", 100);
    assert_exit(run_attacca("pack", music), 2);
    assert_exit(run_attacca("pack", music, "-o", "-"), 2);
    assert_exit(run_attacca("pack", music, "-o", out, "--quality", "11"), 2);
    assert_exit(run_attacca("pack", music, "-o", out, "--quality", "3", "--codec", "pcm"), 2);
    assert_exit(run_attacca("pack", music, "-o", out, "--header", out), 2);
    assert_exit(run_attacca("pack", music, "-o", out, "--header", "-"), 2);
    const char *missing =
        write_text("missing.mmusic", "{\"tempo\": 9, \"sections\": [{\"id\": \"a\", \"bars\": 1, "
                                     "\"stems\": {\"x\": \"no.wav\"}}]}");
    assert_contains(assert_exit(run_attacca("pack", missing, "-o", out), 1).err, "no.wav");
    const char *pack = ATC_SOURCE_DIR "/tests/stored/every-field/music.mpack";
    const char *newer =
        write_text("newer.mmusic", "{\"format\": 2, \"tempo\": 9, \"sections\": [{\"id\": \"a\", "
                                   "\"bars\": 1}, {\"id\": \"b\", \"kind\": \"hologram\"}]}");
    assert_contains(assert_exit(run_attacca("pack", newer, "-o", out), 1).err, "would lose");
    assert_contains(assert_exit(run_attacca("pack", pack, "-o", out), 1).err, "a pack already");
    assert_int_equal(count_files(temp_path("refused/")), 0);

    const char *twin = noise_music("twin", 100);
    assert_exit(run_attacca("pack", music, "-o", music), 1);
    assert_exit(run_attacca("pack", music, "-o", out, "--header", temp_path("input/stem.wav")), 1);
    assert_true(same_contents(music, twin));
    int64_t frames = 0;
    free(read_audio(temp_path("input/stem.wav"), &frames, NULL));
    assert_int_equal(frames, 100);
    assert_int_equal(count_files(temp_path("input/")) + count_files(temp_path("refused/")), 2);
}

TEST(an_interrupt_or_a_full_disk_leaves_nothing) {
    const char *music = noise_music("long", 60 * 48000);
    const char *folder = temp_path("stopped/");
    const char *const *command =
        WORDS(ATTACCA_PROGRAM, "pack", music, "-o", temp_path("stopped/x.mpack"), "--header",
              temp_path("stopped/x.h"));
    const program_run run = program_start(command, NULL);
    for (int waits = 0; waits < 60000 && count_files(folder) < 2; waits++) {
        (void)nanosleep(&(struct timespec){.tv_nsec = 1000000}, NULL);
    }
    assert_int_equal(kill(run.pid, SIGINT), 0);
    assert_contains(assert_exit(program_wait(run), 128 + SIGINT).err, "interrupted");
    assert_int_equal(count_files(folder), 0);

    const program_options small = {.file_size_limit = 4096};
    assert_exit(program_wait(program_start(WORDS(ATTACCA_PROGRAM, "pack", little_music(), "--codec",
                                                 "pcm", "-o", temp_path("stopped/x.mpack")),
                                           &small)),
                1);
    assert_int_equal(count_files(folder), 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(render_and_info_take_a_pack_for_its_manifest),
        cmocka_unit_test(the_same_input_gives_the_same_bytes_in_any_folder_and_on_any_code_path),
        cmocka_unit_test(the_header_compiles_and_holds_each_name_whatever_it_is),
        cmocka_unit_test(bad_usage_and_bad_input_write_nothing),
        cmocka_unit_test(an_interrupt_or_a_full_disk_leaves_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
