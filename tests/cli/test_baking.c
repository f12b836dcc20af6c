// `bake`, and `render` and `play` of songs.
#include "bake/oven.h"
#include "support/terminal.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#define SILENT_DEVICE WORDS("SDL_AUDIODRIVER", "dummy", "TERM", "xterm")

static const char *script(void) {
    return write_text("s.script",
                      "1.5 set heat 1\n2.1 set area fight\n3.9 stinger hit\n"
                      "4.3 set area calm\n5.1 pause\n5.3 resume\n7 set heat 0\n7.5 goto outro\n");
}

typedef struct take {
    float *audio;
    int64_t frames;
    char *events;
} take;

static take render(const char *path, const char *option, const char *value) {
    const char *audio = temp_path("out.wav");
    const char *events = temp_path("out.jsonl");
    assert_exit(run_attacca("render", path, "-o", audio, "--events", events, "--script", script(),
                            option, value),
                0);
    take made = {.events = read_bytes(events, NULL)};
    made.audio = read_audio(audio, &made.frames, NULL);
    return made;
}

static void free_take(take made) {
    free(made.audio);
    free(made.events);
}

TEST(live_and_baked_have_the_same_events_and_the_same_sound) {
    const char *song = write_suite("both.msong", "", 77, 1);
    assert_exit(run_attacca("bake", song, "--codec", "wav"), 0);
    static const char *const rates[] = {"8000", "11025"};
    for (size_t i = 0; i < ATC_COUNT(rates); i++) {
        const take live = render(song, "--rate", rates[i]);
        const take baked = render(temp_path("both.mmusic"), "--rate", rates[i]);
        // The last tail is trimmed in one, and runs out in the other.
        *strrchr(live.events, '{') = *strrchr(baked.events, '{') = '\0';
        assert_string_equal(live.events, baked.events);
        assert_near(live.frames, baked.frames, 400);
        assert_true(audio_rms(live.audio, live.frames) > 0.03);
        assert_near(farthest_apart(live.audio, baked.audio, atc_min64(live.frames, baked.frames)),
                    0, 2e-4);
        if (i == 0) {
            assert_contains(live.events,
                            "{\"frame\": 7773, \"type\": \"section\", \"name\": \"explore\"}");
            assert_contains(live.events,
                            "{\"frame\": 23320, \"type\": \"section\", \"name\": \"bridge\"}");
            assert_contains(live.events,
                            "{\"frame\": 31093, \"type\": \"section\", \"name\": \"combat\"}");
            assert_contains(live.events, "\"name\": \"outro\"");
        }
        free_take(live);
        free_take(baked);
    }
}

TEST(a_latent_insert_moves_neither_the_sound_nor_the_layers_levels) {
    const take plain = render(write_suite("a.msong", "", 77, 1), "--seconds", "5");
    const take latent =
        render(write_suite("a.msong", "{'builtin':'limiter'}", 77, 1), "--seconds", "5");
    assert_string_equal(plain.events, latent.events);
    assert_near(farthest_apart(plain.audio, latent.audio, 5 * RATE), 0, 1e-6);
    free_take(plain);
    free_take(latent);
}

TEST(a_song_renders_the_same_at_every_block_size) {
    const char *song = write_suite(
        "a.msong", "{'builtin':'tremolo'},{'builtin':'saturation'},{'builtin':'delay'}", 77, 1);
    static const char *const blocks[] = {"1", "64", "441"};
    const take first = render(song, "--block", "4096");
    for (size_t i = 0; i < ATC_COUNT(blocks); i++) {
        const take other = render(song, "--block", blocks[i]);
        assert_int_equal(other.frames, first.frames);
        assert_near(farthest_apart(other.audio, first.audio, first.frames), 0, 0);
        assert_string_equal(other.events, first.events);
        free_take(other);
    }
    free_take(first);
}

static float *render_timeline(const char *song, int64_t *frames, const char *option,
                              const char *value) {
    const char *path = temp_path("out.wav");
    assert_exit(run_attacca("render", song, "-o", path, "--timeline", option, value), 0);
    return read_audio(path, frames, NULL);
}

TEST(the_timeline_lasts_to_its_last_clip_and_a_tail) {
    const char *song = write_suite("a.msong", "", 77, 1);
    int64_t frames = 0;
    const char *events = temp_path("out.jsonl");
    float *audio = render_timeline(song, &frames, "--events", events);
    assert_int_equal(frames, 69960 + 2 * RATE);
    assert_true(audio_rms(audio + 2 * 69000, 900) > 0.01);
    char *text = read_bytes(events, NULL);
    assert_contains(text, "{\"frame\": 62186, \"type\": \"bar\", \"bar\": 9}");
    assert_contains(text, "{\"frame\": 85960, \"type\": \"finished\"}");
    assert_contains(
        assert_exit(
            run_attacca("render", song, "-o", "/dev/null", "--timeline", "--script", script()), 1)
            .err,
        "--script is for adaptive play");
    free(text);
    free(audio);
}

static const char *echo_loop(const char *seamless, const char *master) {
    return write_song("loop.msong",
                      "{'tempo':250,'render':{'sampleRate':8000,'tailSeconds':3,'seamlessLoop':%s},"
                      "'loop':{'enabled':true,'start':3840,'end':7680},'master':{'inserts':[%s]},'"
                      "tracks':[{'id':'t'," ORGAN ","
                      "'volumeDb':12,'inserts':[{'builtin':'delay','params':{'feedback':70,'mix':"
                      "50}},{'builtin':'saturation'}],"
                      "'clips':[{'start':3840,'length':3840,'notes':[{'start':2880}]}]}]}",
                      seamless, master);
}

TEST(a_seamless_loop_is_exactly_the_loop_with_its_tail_folded_in) {
    int64_t frames = 0;
    float *straight = render_timeline(echo_loop("false", ""), &frames, NULL, NULL);
    assert_int_equal(frames, 2 * BAR + 3 * RATE);
    static float folded[2 * BAR];
    for (int64_t i = 2 * BAR; i < 2 * frames; i++) {
        folded[i % (2 * BAR)] += straight[i];
    }
    float *loop = render_timeline(echo_loop("true", ""), &frames, NULL, NULL);
    assert_int_equal(frames, BAR);
    assert_true(audio_rms(loop, BEAT) > 0.05);
    assert_near(farthest_apart(loop, folded, BAR), 0, 1e-6);

    // The master acts on the folded sum, without its latency; a length repeats the loop.
    float *mastered = render_timeline(
        echo_loop("true", "{'builtin':'utility','params':{'gain':-20}},{'builtin':'limiter'}"),
        &frames, "--frames", "10000");
    for (int64_t i = 0; i < 2 * frames; i++) {
        assert_near(mastered[i], loop[i % (2 * BAR)] / 10, 1e-6);
    }
    free(straight);
    free(loop);
    free(mastered);
}

TEST(a_render_fails_by_name_rather_than_leave_a_track_out) {
    const char *song = write_suite("a.msong", "{" PROBE("absent", "0") "}", 77, 1);
    const char *path = temp_path("never.wav");
    assert_contains(assert_exit(run_attacca("render", song, "-o", path), 1).err,
                    "\"The absent\" of track \"lead\"");
    assert_contains(assert_exit(run_attacca("render", song, "-o", path, "--timeline"), 1).err,
                    "\"The absent\"");
    assert_int_not_equal(access(path, F_OK), 0);
}

TEST(bakes_give_the_same_bytes_whatever_the_jobs_and_even_at_once) {
    static const char inserts[] = "{'builtin':'reverb'}";
    const char *song = write_suite("one/a.msong", inserts, 77, 1);
    assert_contains(assert_exit(run_attacca("bake", song, "--check"), 1).err, "out of date");
    const program_run first = assert_exit(run_attacca("bake", song, "--jobs", "1", "--json"), 0);
    assert_contains(first.out, "\"rendered\": 10");
    assert_contains(first.out, "\"reused\": 0");
    assert_exit(run_attacca("bake", song, "--check"), 0);

    const char *const *bake_many =
        WORDS(ATTACCA_PROGRAM, "bake", song, "-o", temp_path("many/a.mmusic"), "--jobs", "5");
    const program_run started[] = {program_start(bake_many, NULL), program_start(bake_many, NULL)};
    int32_t full = 0;
    for (size_t i = 0; i < ATC_COUNT(started); i++) {
        const program_run run = assert_exit(program_wait(started[i]), 0);
        full += strstr(run.out, "10 stems rendered") != NULL;
    }
    assert_int_equal(full, 1);
    assert_int_equal(folder_hash("many"), folder_hash("one"));
}

TEST(a_song_that_cannot_be_baked_says_why) {
    assert_contains(assert_exit(run_attacca("bake", echo_loop("true", "")), 1).err,
                    "no adaptive block");
    const char *song = write_song(
        "bad.msong", "{'adaptive':{'start':'a','sections':[{'id':'a','start':0,'end':7680},"
                     "{'id':'b','start':3840,'end':7680}]}}");
    assert_contains(assert_exit(run_attacca("bake", song), 1).err, "sections-overlap");
    char nowhere[PATH_MAX];
    (void)snprintf(nowhere, sizeof nowhere, "%s/a.mmusic", temp_path("nowhere"));
    assert_contains(
        assert_exit(run_attacca("bake", write_suite("a.msong", "", 77, 1), "-o", nowhere), 1).err,
        "folder first");
    assert_exit(run_attacca("bake", song, "--codec", "mp3"), 2);
    assert_null(find_file("bad.stems"));
}

static const char *one_note(const char *track) {
    return write_song("note/a.msong",
                      "{'tracks':[{'id':'t','clips':[{'length':960,'notes':[{'pitch':20}]}],%s}],"
                      "'adaptive':{'start':'a','sections':[{'id':'a','start':0,'end':960}]},"
                      "'timeSignature':[1,4]}",
                      track);
}

TEST(an_unknown_effect_is_named_and_passes_the_sound_but_fails_a_bake) {
    const program_run dry = assert_exit(run_attacca("render", one_note(ORGAN), "-o", "-"), 0);
    assert_string_equal(dry.err, "");
    const char *song = one_note(ORGAN ",'inserts':[{'builtin':'revrb'},"
                                      "{'builtin':'utility','params':{'gian':6}}]");
    const program_run passed = assert_exit(run_attacca("render", song, "-o", "-"), 0);
    assert_contains(passed.err,
                    "warning: tracks[0].inserts[0].builtin: there is no effect \"revrb\"");
    assert_contains(passed.err, "no parameter \"gian\"");
    assert_memory_equal(passed.out, dry.out, 24000 * sizeof(float[2]));
    assert_contains(assert_exit(run_attacca("bake", song), 1).err,
                    "error: tracks[0].inserts[0].builtin: there is no effect \"revrb\"");
    assert_null(find_file("note/a.mmusic"));
}

TEST(notes_that_make_no_sound_are_never_baked_without_a_word) {
    write_text("note/empty.sfz", "");
    const char *song = one_note("'instrument':{'builtin':'sampler','file':'empty.sfz'}");
    assert_contains(assert_exit(run_attacca("bake", song), 1).err, "[cannot-play]");
    song = one_note("'instrument':{'builtin':'fm','preset':'kit'}");
    const char *said = strstr(assert_exit(run_attacca("bake", song), 0).err, "[silent-notes]");
    assert_true(said != NULL && strstr(said + 1, "[silent-notes]") == NULL);
    write_text("note/switch.sfz",
               "<region> sample=*sine key=60 sw_lokey=20 sw_hikey=21 sw_last=20");
    song = one_note("'instrument':{'builtin':'sampler','file':'switch.sfz'}");
    assert_string_equal(assert_exit(run_attacca("bake", song), 0).err, "");
}

TEST(a_file_of_another_kind_is_called_what_it_is) {
    assert_contains(assert_exit(run_attacca("bake", write_text("tune.mid", "MThd")), 1).err,
                    "not a song; `attacca import` it");
    assert_contains(assert_exit(run_attacca("bake", write_text("m.mmusic", "{}")), 1).err,
                    "not a song; give a .msong file");
    assert_contains(assert_exit(run_attacca("play", write_text("b.sf2", "RIFF....sfbk")), 1).err,
                    "this is a SoundFont");
}

TEST(play_ends_with_the_song) {
    const program_options options = {.environment = SILENT_DEVICE};
    const char *song = write_song(
        "short.msong",
        "{'tempo':1000,'tracks':[{'id':'t'," ORGAN ",'clips':[{'length':7680,'notes':[{}]}]}],"
        "'adaptive':{'start':'a','sections':[{'id':'a','start':0,'end':3840}]}}");
    program_run run = program_wait(program_start(WORDS(ATTACCA_PROGRAM, "play", song), &options));
    assert_contains(assert_exit(run, 0).out, "section a\n");
    assert_contains(run.out, "finished\n");
    run = program_wait(program_start(WORDS(ATTACCA_PROGRAM, "play", song, "--timeline"), &options));
    assert_contains(assert_exit(run, 0).out, "bar 2\n");
}

TEST(play_takes_keys_and_saved_edits) {
    int user = 0;
    int terminal = open_terminal(&user);
    const program_options options = {.environment = SILENT_DEVICE, .terminal = user};
    program_run run =
        program_start(WORDS(ATTACCA_PROGRAM, "play", write_suite("a.msong", "", 77, 1)), &options);
    await_text(terminal, "explore");
    (void)write_suite("a.msong", "{'builtin':'reverb'}", 77, 2);
    await_text(terminal, "saved changes");
    type_then_await(terminal, "q", "\x1b[?1049l");
    assert_exit(program_wait(run), 0);

    run = program_start(WORDS(ATTACCA_PROGRAM, "play", echo_loop("true", "")), &options);
    await_text(terminal, "bar 2, beat");
    type_then_await(terminal, " \x1b[H", "bar 1, beat 1");
    type_then_await(terminal, "q", "\x1b[?1049l");
    assert_exit(program_wait(run), 0);
    assert_int_equal(close(user) | close(terminal), 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(live_and_baked_have_the_same_events_and_the_same_sound),
        cmocka_unit_test(a_latent_insert_moves_neither_the_sound_nor_the_layers_levels),
        cmocka_unit_test(a_song_renders_the_same_at_every_block_size),
        cmocka_unit_test(the_timeline_lasts_to_its_last_clip_and_a_tail),
        cmocka_unit_test(a_seamless_loop_is_exactly_the_loop_with_its_tail_folded_in),
        cmocka_unit_test(a_render_fails_by_name_rather_than_leave_a_track_out),
        cmocka_unit_test(bakes_give_the_same_bytes_whatever_the_jobs_and_even_at_once),
        cmocka_unit_test(a_song_that_cannot_be_baked_says_why),
        cmocka_unit_test(an_unknown_effect_is_named_and_passes_the_sound_but_fails_a_bake),
        cmocka_unit_test(notes_that_make_no_sound_are_never_baked_without_a_word),
        cmocka_unit_test(a_file_of_another_kind_is_called_what_it_is),
        cmocka_unit_test(play_ends_with_the_song),
        cmocka_unit_test(play_takes_keys_and_saved_edits),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
