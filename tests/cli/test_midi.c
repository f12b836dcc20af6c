// MIDI files through render, play and info.
#include "base/util.h"
#include "midi/corpus.h"
#include "midi/jack.h"
#include "support/audio.h"
#include "support/terminal.h"

#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#define FRAME_BYTES (2 * sizeof(float))
#define SMALL_BANK "/usr/share/sounds/sf2/TimGM6mb.sf2"
#define SILENT_DEVICE WORDS("SDL_AUDIODRIVER", "dummy", "TERM", "xterm")

// 2/4 at 240 BPM, so a bar lasts 24,000 frames. An organ plays on the second beat of bars 1 and 2,
// bent up and softer by the second time.
static const char *little_file(void) {
    midi_bytes file = midi_header(1, 2, 96);
    midi_add_track(&file, 0, 0xFF, 0x51, 3, 0x03, 0xD0, 0x90, 0, 0xFF, 0x58, 4, 2, 2, 24, 8, 0x81,
                   0x40, 0xFF, 6, 6, 'B', '"', 0x1B, '[', '2', 'J', 0x81, 0x40, MIDI_END);
    midi_add_track(&file, 0, 0xFF, 3, 5, 'O', 'r', 'g', 'u', 0xE9, 0, 0xF0, 5, 0x7E, 0x7F, 9, 1,
                   0xF7, 0, 0xC1, 16, 96, 0x91, 60, 100, 24, 0x81, 60, 30, 8, 0xE1, 0, 96, 0, 0xB1,
                   7, 80, 0x81, 0x20, 0x91, 64, 100, 24, 0x81, 64, 64, 0, MIDI_END);
    return write_bytes("little.mid", file.bytes, file.size);
}

#define render_little(...) \
    assert_exit(run_attacca("render", little_file(), "--soundfont", SMALL_BANK, __VA_ARGS__), 0)

static const float *samples_of(program_run run) {
    return (const float *)(const void *)run.out;
}

TEST(notes_start_on_their_frame_at_any_block_size) {
    const program_run whole = render_little("-o", "-");
    assert_true(audio_peak(samples_of(whole), 12000) == 0);
    assert_true(audio_peak(samples_of(whole), 12000 + 64) > 0);
    assert_in_range(whole.out_size / FRAME_BYTES, 48000, 20 * 48000);
    const char *const blocks[] = {"1", "441"};
    for (size_t i = 0; i < ATC_COUNT(blocks); i++) {
        const program_run run = render_little("-o", "-", "--block", blocks[i]);
        assert_int_equal(run.out_size, whole.out_size);
        assert_memory_equal(run.out, whole.out, whole.out_size);
    }
    const program_run dry = render_little("-o", "-", "--dry");
    assert_in_range(dry.out_size, 48000 * FRAME_BYTES, whole.out_size - 1);
    const program_run soft = render_little("-o", "-", "--dry", "--gain=-20", "--frames=16384");
    assert_int_equal(soft.out_size, 16384 * FRAME_BYTES);
    assert_near(audio_rms(samples_of(soft), 16384) / audio_rms(samples_of(dry), 16384), 0.1, 1e-4);
}

TEST(starting_at_a_bar_or_a_marker_sounds_as_playing_up_to_it) {
    const program_run whole = render_little("-o", "-", "--dry", "--seconds=1");
    const char *const starts[] = {"2", "B\"\x1b[2J"};
    for (size_t i = 0; i < ATC_COUNT(starts); i++) {
        const program_run run =
            render_little("-o", "-", "--dry", "--seconds=0.5", "--start", starts[i]);
        assert_true(audio_peak(samples_of(run), 24000) > 0.001);
        assert_true(audio_snr(samples_of(run), samples_of(whole) + 2 * 24000, 24000) > 60);
    }
}

TEST(events_give_bars_beats_markers_and_the_end) {
    const size_t frames = render_little("-o", "-", "--dry").out_size / FRAME_BYTES;
    char expected[1024];
    (void)snprintf(expected, sizeof expected,
                   "{\"frame\": 0, \"type\": \"bar\", \"bar\": 1}\n"
                   "{\"frame\": 0, \"type\": \"beat\", \"bar\": 1, \"beat\": 1}\n"
                   "{\"frame\": 12000, \"type\": \"beat\", \"bar\": 1, \"beat\": 2}\n"
                   "{\"frame\": 24000, \"type\": \"bar\", \"bar\": 2}\n"
                   "{\"frame\": 24000, \"type\": \"beat\", \"bar\": 2, \"beat\": 1}\n"
                   "{\"frame\": 24000, \"type\": \"marker\", \"name\": \"B\\\"\\u001b[2J\"}\n"
                   "{\"frame\": 36000, \"type\": \"beat\", \"bar\": 2, \"beat\": 2}\n"
                   "{\"frame\": %zu, \"type\": \"finished\"}\n",
                   frames);
    assert_string_equal(render_little("-o", "/dev/null", "--dry", "--events", "-").out, expected);
}

static program_run run_with(const char *const *environment, const char *const *arguments) {
    return program_wait(program_start(arguments, &(program_options){.environment = environment}));
}

TEST(it_finds_an_installed_bank_or_says_what_to_do) {
    const char *const *render = WORDS(ATTACCA_PROGRAM, "render", little_file(), "-o", "-", "--dry");
    program_run run = assert_exit(run_with(WORDS("ATTACCA_SOUNDFONT", ""), render), 0);
    assert_true(audio_peak(samples_of(run), 48000) > 0.001);
    run = run_with(WORDS("ATTACCA_SOUNDFONT", "", "XDG_DATA_DIRS", temp_path("none")), render);
    assert_contains(assert_exit(run, 1).err, "--soundfont");
    run = assert_exit(run_with(WORDS("ATTACCA_SOUNDFONT", SMALL_BANK), render), 0);
    assert_memory_equal(run.out, render_little("-o", "-", "--dry").out, 48000 * FRAME_BYTES);
}

TEST(bad_input_is_refused_and_writes_nothing) {
    const char *out = temp_path("refused.wav");
    const char *const cases[][4] = {
        {write_text("text.mid", "not music"), "--seed", "1", "not a Standard MIDI file"},
        {little_file(), "--start", "3", "neither a marker nor a bar"},
        {little_file(), "--script", write_text("s.script", ""), "do not apply"},
        {little_file(), "--soundfont", temp_path("absent.sf2"), "absent.sf2"},
    };
    for (size_t i = 0; i < ATC_COUNT(cases); i++) {
        const program_run run =
            run_attacca("render", cases[i][0], cases[i][1], cases[i][2], "-o", out);
        assert_contains(assert_exit(run, 1).err, cases[i][3]);
        assert_int_equal(access(out, F_OK), -1);
    }
}

TEST(info_describes_a_file) {
    const char *text = assert_exit(run_attacca("info", little_file()), 0).out;
    assert_contains(text, "0:01.00, bars: 2, notes: 2\nTempo   240 BPM\nMeter   2/4\n");
    assert_contains(text, "    2       2  2         Orgu\xC3\xA9\n");
    assert_contains(text, "    2  0:00.50  B\"?[2J\n");
    text = assert_exit(run_attacca("info", little_file(), "--json"), 0).out;
    assert_contains(text, "\"ppq\": 96,\n  \"seconds\": 1,");
    assert_contains(text, "\"seconds\": 0.5,\n      \"bar\": 2,");
}

TEST(check_lists_what_the_reader_finds) {
    assert_string_equal(assert_exit(run_attacca("check", little_file()), 0).out, "No problems.\n");
    midi_bytes file = midi_header(0, 1, 96);
    midi_add_track(&file, 0, 0x90, 60, 100, 96, MIDI_END);
    const char *unended = write_bytes("unended.mid", file.bytes, file.size);
    const char *report = temp_path("report.html");
    program_run run = run_attacca("check", unended, "--json", "--report", report);
    assert_contains(assert_exit(run, 0).out, "midi-unended-notes");
    assert_int_equal(access(report, F_OK), 0);
    assert_exit(run_attacca("check", unended, "--strict"), 1);
    run = run_attacca("check", write_text("text.mid", "not music"), "--json");
    assert_contains(assert_exit(run, 1).out, "not-midi");
    run = run_attacca("pack", unended, "-o", temp_path("midi.mpack"));
    assert_contains(assert_exit(run, 1).err, "attacca import");
}

TEST(play_prints_events_or_follows_keys) {
    const char *const *play =
        WORDS(ATTACCA_PROGRAM, "play", little_file(), "--dry", "--soundfont", SMALL_BANK);
    const char *lines = assert_exit(run_with(SILENT_DEVICE, play), 0).out;
    assert_contains(lines, "0:00.50  bar 2\n0:00.50  marker B\"?[2J\n");
    assert_contains(lines, "finished\n");

    int user = 0;
    const int terminal = open_terminal(&user);
    const program_run run =
        program_start(play, &(program_options){.environment = SILENT_DEVICE, .terminal = user});
    await_text(terminal, "of 2");
    type_then_await(terminal, "m", "muted");
    await_text(terminal, "finished");
    type_then_await(terminal, "\x1b[H", "bar 1 of 2");
    type_then_await(terminal, "l", "looping bars 1 to 4");
    type_then_await(terminal, "\x1b[C", "B\"?[2J");
    type_then_await(terminal, "++", "244 BPM");
    type_then_await(terminal, "t", "240 BPM");
    type_then_await(terminal, " ", "bar 1 of 2");
    type_then_await(terminal, "s", "stopped");
    type_then_await(terminal, "q", "\x1b[?1049l");
    assert_exit(program_wait(run), 0);
    assert_true(close(user) == 0 && close(terminal) == 0);
}

#define expect_bytes(message, text) assert_memory_equal((message).bytes, text, sizeof(text) - 1)
#define LAST_ALL_NOTES_OFF "\xBF\x7B"
#define PANIC_MESSAGES ((size_t)3 * ATC_MIDI_CHANNELS)

TEST(a_port_gets_the_file_in_time) {
    jack_require();
    assert_contains(assert_exit(run_attacca("ports"), 0).out, "  " JACK_LISTENER ":input\n");
    program_run run = run_attacca("play", little_file(), "--midi-out", "no-such-port");
    assert_contains(assert_exit(run, 1).err, "attacca ports");
    // The server's clock loses time whenever a busy machine holds it up.
    int64_t error = JACK_RATE;
    for (size_t take = 1; take <= 6 && error > JACK_RATE / 10; take++) {
        run = assert_exit(run_attacca("play", little_file(), "--midi-out", JACK_LISTENER), 0);
        assert_string_equal(run.err, "");
        const jack_message *heard = NULL;
        const size_t count = jack_await(LAST_ALL_NOTES_OFF, take, &heard);
        assert_int_equal(count, take * (8 + PANIC_MESSAGES));
        heard += count - count / take;
        expect_bytes(heard[0], "\xF0\x7E\x7F\x09\x01\xF7");
        expect_bytes(heard[1], "\xC1\x10");
        expect_bytes(heard[2], "\x91\x3C\x64");
        expect_bytes(heard[3], "\x81\x3C\x1E");
        expect_bytes(heard[4], "\xE1\x00\x60");
        expect_bytes(heard[5], "\xB1\x07\x50");
        expect_bytes(heard[6], "\x91\x40\x64");
        expect_bytes(heard[7], "\x81\x40\x40");
        error = llabs(heard[6].frame - heard[2].frame - JACK_RATE / 2);
    }
    assert_true(error <= JACK_RATE / 10);
}

TEST(an_interrupt_ends_the_notes_on_a_port) {
    jack_require();
    midi_bytes file = midi_header(0, 1, 1);
    midi_add_track(&file, 0, 0xB2, 64, 127, 0, 0x92, 60, 100, 127, 60, 0, 0, MIDI_END);
    const char *path = write_bytes("held.mid", file.bytes, file.size);
    const program_run run =
        program_start(WORDS(ATTACCA_PROGRAM, "play", path, "--midi-out", JACK_LISTENER), NULL);
    const jack_message *heard = NULL;
    (void)jack_await("\x92", 1, &heard);
    assert_int_equal(kill(run.pid, SIGINT), 0);
    assert_exit(program_wait(run), 128 + SIGINT);
    assert_int_equal(jack_await(LAST_ALL_NOTES_OFF, 1, &heard), 4 + PANIC_MESSAGES);
    expect_bytes(heard[2], "\x82\x3C");
    expect_bytes(heard[3], "\xB2\x40\x00");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(notes_start_on_their_frame_at_any_block_size),
        cmocka_unit_test(starting_at_a_bar_or_a_marker_sounds_as_playing_up_to_it),
        cmocka_unit_test(events_give_bars_beats_markers_and_the_end),
        cmocka_unit_test(it_finds_an_installed_bank_or_says_what_to_do),
        cmocka_unit_test(bad_input_is_refused_and_writes_nothing),
        cmocka_unit_test(info_describes_a_file),
        cmocka_unit_test(check_lists_what_the_reader_finds),
        cmocka_unit_test(play_prints_events_or_follows_keys),
        cmocka_unit_test_setup_teardown(a_port_gets_the_file_in_time, jack_set_up, jack_tear_down),
        cmocka_unit_test_setup_teardown(an_interrupt_ends_the_notes_on_a_port, jack_set_up,
                                        jack_tear_down),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
