#include "base/thread.h"
#include "base/util.h"
#include "cli/little_music.h"

#include <dirent.h>
#include <json.h>
#include <signal.h>
#include <sndfile.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#define FRAME_BYTES (2 * sizeof(float))

enum {
    BAR = LITTLE_BAR,
    TAIL = LITTLE_TAIL,
    RAMP = 240,
};

typedef struct rendering {
    program_run run;
    char *events;
} rendering;

static rendering render(const char *start, const char *script, const char *block,
                        const char *rate) {
    const char *events = temp_path("events.jsonl");
    const program_run run = run_attacca("render", little_music(), "-o", "-", "--start", start,
                                        "--script", write_text("s.script", script), "--events",
                                        events, "--block", block, "--rate", rate);
    return (rendering){assert_exit(run, 0), read_bytes(events, NULL)};
}

static void assert_same(const rendering *a, rendering b) {
    assert_int_equal(a->run.out_size, b.run.out_size);
    assert_true(memcmp(a->run.out, b.run.out, b.run.out_size) == 0);
    assert_string_equal(a->events, b.events);
    free(b.events);
}

TEST(the_music_decides_the_length_at_any_block_size) {
    static const struct {
        const char *start, *script;
        int frames;
        const char *last_event;
    } cases[] = {
        {"a", "", 2 * BAR, "beat"},
        {"intro", "", 3 * BAR, "beat"},
        {"one", "", 5 * BAR + TAIL, "finished"},
        {"five", "9 set level 0", BAR + TAIL, "finished"},
        {"five", "50000f play five", 50000 + BAR + TAIL, "finished"},
        {"five", "50000f stinger hit", 50000 + BAR + TAIL, "stinger"},
        {"a", "100f set level 1", 3 * BAR, "beat"},
        {"a", "100f set area 1", 3 * BAR, "marker"},
        {"a", "100f goto one", 6 * BAR + TAIL, "finished"},
        {"a", "0 set area 1", 3 * BAR, "marker"},
        {"ping", "", 4 * BAR, "beat"},
        {"a", "16300f pause\n9 set level 0", 16300 + RAMP, "beat"},
        {"a", "100f pause\n50340f resume", 50000 + 3 * BAR, "beat"},
        {"a", "16144f stop-now", 16384, "stopped"},
        {"a", "100f stop beat 1", 2 * LITTLE_BEAT, "stopped"},
        {"a", "100f stop bar", BAR + TAIL, "stopped"},
        {"a", "0 stop-now", 0, "stopped"},
    };
    for (size_t i = 0; i < ATC_COUNT(cases); i++) {
        const rendering whole = render(cases[i].start, cases[i].script, "1000000", "48000");
        if (whole.run.out_size != (size_t)cases[i].frames * FRAME_BYTES) {
            fail_msg("case %zu has %zu frames", i, whole.run.out_size / FRAME_BYTES);
        }
        assert_contains(strrchr(whole.events, '{'), cases[i].last_event);
        assert_same(&whole, render(cases[i].start, cases[i].script, "37", "48000"));
        free(whole.events);
    }
}

TEST(converted_output_is_the_same_at_any_block_size) {
    static const char *const scripts[] = {
        "0.1 set level 0.5\n0.3 set area 1\n0.5 stinger hit\n0.9 stop beat",
        "0.1 pause\n0.4 resume\n0.74 pause",
    };
    for (size_t i = 0; i < ATC_COUNT(scripts); i++) {
        const rendering whole = render("a", scripts[i], "16384", "44100");
        assert_in_range(whole.run.out_size / FRAME_BYTES, 32634 + 220, 70000);
        assert_same(&whole, render("a", scripts[i], "1", "44100"));
        free(whole.events);
    }
}

TEST(sets_at_time_zero_act_before_the_music_starts) {
    const rendering quiet = render("a", "0 stinger hit bar\n0 set level 0\n", "512", "48000");
    // The stinger alone is heard, bit for bit, from the first frame.
    const decoded_audio stem = decode_audio_file(temp_path("little/stem.wav"));
    assert_true(memcmp(quiet.run.out, stem.samples, (size_t)stem.frames * FRAME_BYTES) == 0);
    free(stem.samples);
    free(quiet.events);
}

TEST(events_are_json_lines) {
    const char *script = write_text("s.script", "15000f goto b\n15001f goto a\n15002f set area 1");
    const program_run run = run_attacca("render", little_music(), "-o", "/dev/null", "--events=-",
                                        "--script", script, "--frames=28800");
    assert_exit(run, 0);
    assert_string_equal(
        run.out, "{\"frame\": 0, \"type\": \"section\", \"name\": \"a\"}\n"
                 "{\"frame\": 0, \"type\": \"bar\", \"bar\": 1}\n"
                 "{\"frame\": 0, \"type\": \"beat\", \"bar\": 1, \"beat\": 1}\n"
                 "{\"frame\": 4800, \"type\": \"beat\", \"bar\": 1, \"beat\": 2}\n"
                 "{\"frame\": 9600, \"type\": \"beat\", \"bar\": 1, \"beat\": 3}\n"
                 "{\"frame\": 14400, \"type\": \"beat\", \"bar\": 1, \"beat\": 4}\n"
                 "{\"frame\": 15000, \"type\": \"scheduled\", \"name\": \"b\", \"at\": 19200}\n"
                 "{\"frame\": 15001, \"type\": \"cancelled\", \"name\": \"b\"}\n"
                 "{\"frame\": 15002, \"type\": \"scheduled\", \"name\": \"b\", \"at\": 19200}\n"
                 "{\"frame\": 19200, \"type\": \"section\", \"name\": \"b\"}\n"
                 "{\"frame\": 19200, \"type\": \"bar\", \"bar\": 1}\n"
                 "{\"frame\": 19200, \"type\": \"beat\", \"bar\": 1, \"beat\": 1}\n"
                 "{\"frame\": 24000, \"type\": \"beat\", \"bar\": 1, \"beat\": 2}\n"
                 "{\"frame\": 24000, \"type\": \"marker\", \"name\": "
                 "\"dr\\\"op\\n\\u001b[2J\xC2\x9B\xC3\xA9\"}\n");
}

TEST(a_script_may_come_down_a_pipe_and_events_may_join_a_log) {
    const char *music = little_music();
    const char *command =
        "echo first; for from in - /dev/stdin; do echo '1f stop-now' | \"$0\" render \"$1\" "
        "-o /dev/null --script $from --events /dev/stdout; done; echo last";
    const program_run run =
        program_wait(program_start(WORDS("sh", "-c", command, ATTACCA_PROGRAM, music), NULL));
#define EVENTS                                                      \
    "{\"frame\": 0, \"type\": \"section\", \"name\": \"a\"}\n"      \
    "{\"frame\": 0, \"type\": \"bar\", \"bar\": 1}\n"               \
    "{\"frame\": 0, \"type\": \"beat\", \"bar\": 1, \"beat\": 1}\n" \
    "{\"frame\": 241, \"type\": \"stopped\"}\n"
    assert_string_equal(run.out, "first\n" EVENTS EVENTS "last\n");
    assert_contains(
        assert_exit(run_attacca("render", music, "-o", "-", "--script", "/dev/zero"), 1).err,
        "16 MiB");
}

TEST(dense_events_are_not_dropped) {
    (void)little_music();
    const char *music = write_text(
        "little/dense.mmusic",
        "{\"tempo\": 120, \"sections\": [{\"id\": \"a\", \"lengthFrames\": 8, \"loop\": true,"
        " \"stems\": {\"main\": \"stem.wav\"}}]}");
    const program_run run = run_attacca("render", music, "-o", "/dev/null", "--events", "-",
                                        "--frames", "8000", "--block", "8000");
    assert_exit(run, 0);
    size_t lines = 0;
    for (const char *at = run.out; *at != '\0'; at++) {
        lines += *at == '\n' ? 1 : 0;
    }
    assert_int_equal(lines, 1 + 2 * 1000);
}

TEST(each_format_has_the_length_asked_for) {
    static const struct {
        const char *name, *option, *length;
        int format, frames;
        double tolerance;
    } cases[] = {
        {"o.wav", "--seed=1", "--frames=16384", SF_FORMAT_FLOAT, 16384, 0},
        {"o.wav", "--format=f32", "--frames=0", SF_FORMAT_FLOAT, 0, 0},
        {"o.WAV", "--format=s24", "--seconds=0.25", SF_FORMAT_PCM_24, 12000, 0x1p-23},
        {"o.wav", "--format=s16", "--seconds=1", SF_FORMAT_PCM_16, 48000, 0x1p-15},
        {"o.flac", "--seed=1", "--frames=16383", SF_FORMAT_PCM_24, 16383, 0x1p-23},
        {"o.ogg", "--seed=1", "--frames=16385", SF_FORMAT_VORBIS, 16385, 0.29},
    };
    const char *music = little_music();
    const decoded_audio stem = decode_audio_file(temp_path("little/stem.wav"));
    for (size_t i = 0; i < ATC_COUNT(cases); i++) {
        const char *path = temp_path(cases[i].name);
        const program_run run = run_attacca("render", music, "--start=five", "-o", path,
                                            cases[i].option, cases[i].length);
        assert_string_equal(assert_exit(run, 0).err, "");
        const decoded_audio audio = decode_audio_file(path);
        assert_int_equal(audio.frames, cases[i].frames);
        assert_int_equal(audio.rate, 48000);
        assert_int_equal(audio.format & SF_FORMAT_SUBMASK, cases[i].format);
        for (int64_t k = 0; k < 2 * audio.frames; k++) {
            assert_near(audio.samples[k], k < 2 * stem.frames ? stem.samples[k] : 0,
                        cases[i].tolerance);
        }
        free(audio.samples);
    }
    free(stem.samples);
    const program_run loud = run_attacca("render", music, "-o", temp_path("o.wav"), "--format=s16",
                                         "--script", write_text("s.script", "0 volume 20"));
    assert_contains(assert_exit(loud, 0).err, "clipped");
}

static int count_files(const char *folder) {
    DIR *listing = opendir(folder);
    assert_non_null(listing);
    int count = -2;
    while (readdir(listing) != NULL) {
        count++;
    }
    assert_int_equal(closedir(listing), 0);
    return count;
}

static void assert_untouched(void) {
    assert_int_equal(count_files(temp_path("kept")), 2);
    const char *const names[] = {"kept/o.wav", "kept/e.jsonl"};
    for (size_t i = 0; i < ATC_COUNT(names); i++) {
        char *text = read_bytes(temp_path(names[i]), NULL);
        assert_string_equal(text, "earlier");
        free(text);
    }
}

TEST(a_failed_render_keeps_the_earlier_files) {
    const char *audio = write_text("kept/o.wav", "earlier");
    const char *events = write_text("kept/e.jsonl", "earlier");
    const char *music = little_music();
    const char *script = write_text("s.script", "0 pause\n5 goto nowhere\n");
    program_run run =
        run_attacca("render", music, "-o", audio, "--events", events, "--script", script);
    assert_contains(assert_exit(run, 1).err, "s.script:2:");
    assert_exit(run_attacca("render", music, "-o", audio, "--events", "/no/such/folder/e"), 1);
    assert_exit(run_attacca("render", music, "-o", audio, "--events", "/dev/full"), 1);
    assert_untouched();

    const char *const *long_render = WORDS(ATTACCA_PROGRAM, "render", music, "-o", audio,
                                           "--events", events, "--seconds=3000", "--block=1");
    run = program_wait(program_start(long_render, &(program_options){.file_size_limit = 100000}));
    assert_contains(assert_exit(run, 1).err, "o.wav");
    assert_untouched();

    run = program_start(long_render, NULL);
    for (int tries = 0; tries < 6000 && count_files(temp_path("kept")) < 4; tries++) {
        atc_sleep_microseconds(5000);
    }
    assert_int_equal(kill(run.pid, SIGINT), 0);
    assert_exit(program_wait(run), 128 + SIGINT);
    assert_untouched();
}

TEST(inputs_are_never_overwritten) {
    const char *music = little_music();
    const char *script = write_text("s.script", "1 pause\n");
    const char *stem = temp_path("little/../little/stem.wav");
    assert_contains(assert_exit(run_attacca("render", music, "-o", stem), 1).err, "an input");
    assert_exit(run_attacca("render", music, "-o", "-", "--events", music), 1);
    assert_exit(run_attacca("render", music, "-o", "-", "--events", script, "--script", script), 1);
    const decoded_audio audio = decode_audio_file(stem);
    assert_int_equal(audio.frames, BAR + TAIL);
    free(audio.samples);
}

TEST(a_closed_pipe_is_a_failure) {
    int ends[2];
    assert_int_equal(pipe(ends), 0);
    assert_int_equal(close(ends[0]), 0);
    const program_options options = {.output = ends[1]};
    assert_exit(program_wait(program_start(
                    WORDS(ATTACCA_PROGRAM, "render", little_music(), "-o", "-"), &options)),
                1);
    assert_exit(
        program_wait(program_start(WORDS(ATTACCA_PROGRAM, "info", little_music()), &options)), 1);
    assert_int_equal(close(ends[1]), 0);
}

// The theme's manifest without its curves and filters, beside links to its stems.
static const char *write_plain_theme(void) {
    json_object *manifest = json_object_from_file(data_path("oaml-theme/theme.mmusic"));
    assert_non_null(manifest);
    json_object_object_del(manifest, "curves");
    json_object_object_del(manifest, "layers");
    json_object *sections = json_object_object_get(manifest, "sections");
    for (size_t i = 0; i < json_object_array_length(sections); i++) {
        json_object *stems =
            json_object_object_get(json_object_array_get_idx(sections, i), "stems");
        const char *const layers[] = {"arp", "comp", "melody"};
        for (size_t k = 0; k < ATC_COUNT(layers); k++) {
            char name[128];
            (void)snprintf(name, sizeof name, "oaml-theme/%s",
                           json_object_get_string(json_object_object_get(stems, layers[k])));
            char *target = realpath(data_path(name), NULL);
            assert_non_null(target);
            assert_true(access(temp_path(name), F_OK) == 0 ||
                        symlink(target, temp_path(name)) == 0);
            free(target);
        }
    }
    const char *path = write_text("oaml-theme/plain.mmusic", json_object_to_json_string(manifest));
    json_object_put(manifest);
    return path;
}

TEST(a_composers_stems_render_as_their_overlapped_sum) {
    enum {
        PASS = 330750
    };
    static const struct {
        const char *file;
        int pass;
    } stems[] = {
        {"oaml-theme/Theme_AB_Arp.ogg", 0},    {"oaml-theme/Theme_AB_Comp.ogg", 0},
        {"oaml-theme/Theme_A1_Melody.ogg", 0}, {"oaml-theme/Theme_AB_Arp.ogg", 1},
        {"oaml-theme/Theme_AB_Comp.ogg", 1},   {"oaml-theme/Theme_A2_Melody.ogg", 1},
    };
    assert_exit(run_attacca("render", write_plain_theme(), "-o", temp_path("theme.wav")), 0);
    const decoded_audio mix = decode_audio_file(temp_path("theme.wav"));
    assert_int_equal(mix.rate, 44100);
    assert_int_equal(mix.frames, 2 * PASS);
    for (size_t i = 0; i < ATC_COUNT(stems); i++) {
        const decoded_audio stem = decode_audio_file(data_path(stems[i].file));
        const int64_t start = stems[i].pass * PASS;
        for (int64_t k = 0; k < 2 * atc_min64(stem.frames, mix.frames - start); k++) {
            mix.samples[2 * start + k] -= stem.samples[k];
        }
        free(stem.samples);
    }
    for (int64_t k = 0; k < 2 * mix.frames; k++) {
        assert_near(mix.samples[k], 0, 2e-6);
    }
    free(mix.samples);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_music_decides_the_length_at_any_block_size),
        cmocka_unit_test(converted_output_is_the_same_at_any_block_size),
        cmocka_unit_test(sets_at_time_zero_act_before_the_music_starts),
        cmocka_unit_test(events_are_json_lines),
        cmocka_unit_test(a_script_may_come_down_a_pipe_and_events_may_join_a_log),
        cmocka_unit_test(dense_events_are_not_dropped),
        cmocka_unit_test(each_format_has_the_length_asked_for),
        cmocka_unit_test(a_failed_render_keeps_the_earlier_files),
        cmocka_unit_test(inputs_are_never_overwritten),
        cmocka_unit_test(a_closed_pipe_is_a_failure),
        cmocka_unit_test(a_composers_stems_render_as_their_overlapped_sum),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
