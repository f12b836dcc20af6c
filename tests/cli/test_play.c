#include "base/thread.h"
#include "cli/little_music.h"
#include "cli/music_kind.h"
#include "support/terminal.h"

#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <termios.h>
#include <unistd.h>

#define FRAME_BYTES (2 * sizeof(float))
#define SILENT_DEVICE WORDS("SDL_AUDIODRIVER", "dummy", "TERM", "xterm")

static program_run play_with(const char *const *environment, const char *const *arguments) {
    return program_wait(program_start(arguments, &(program_options){.environment = environment}));
}

TEST(without_a_terminal_it_prints_events_and_ends_with_the_music) {
    const char *script = write_text("s.script", "0.1 goto five immediate");
    const program_run run = play_with(
        SILENT_DEVICE, WORDS(ATTACCA_PROGRAM, "play", little_music(), "--script", script));
    assert_contains(assert_exit(run, 0).out, "0:00.00  section a\n");
    assert_contains(run.out, "section five\n");
    assert_contains(run.out, "finished\n");
    assert_null(strchr(run.out, '\x1b'));
}

TEST(without_a_device_it_falls_back_or_says_what_to_do) {
    const char *const *none = WORDS("SDL_AUDIODRIVER", "none");
    const char *path = temp_path("fallback.wav");
    program_run run = play_with(none, WORDS(ATTACCA_PROGRAM, "play", little_music()));
    assert_contains(assert_exit(run, 1).err, "--fallback");
    run = play_with(none, WORDS(ATTACCA_PROGRAM, "play", little_music(), "--fallback", path));
    assert_contains(assert_exit(run, 0).out, path);
    const decoded_audio audio = decode_audio_file(path);
    assert_int_equal(audio.frames, 2 * LITTLE_BAR);
    free(audio.samples);
}

TEST(the_fallback_follows_a_piped_script) {
    const char *path = temp_path("piped.wav");
    const char *command = "echo '1000f stop-now' | \"$0\" play \"$1\" --script - --fallback \"$2\"";
    assert_exit(play_with(WORDS("SDL_AUDIODRIVER", "none"),
                          WORDS("sh", "-c", command, ATTACCA_PROGRAM, little_music(), path)),
                0);
    const decoded_audio audio = decode_audio_file(path);
    assert_int_equal(audio.frames, 1000 + 240);
    free(audio.samples);
}

TEST(a_recording_never_replaces_an_input) {
    const char *music = little_music();
    const char *script = write_text("s.script", "0.05 stop-now");
    const char *const inputs[] = {music, script, temp_path("little/stem.wav")};
    for (size_t i = 0; i < ATC_COUNT(inputs); i++) {
        size_t sizes[2] = {0};
        free(read_bytes(inputs[i], &sizes[0]));
        const program_run run =
            play_with(SILENT_DEVICE, WORDS(ATTACCA_PROGRAM, "play", music, "--script", script,
                                           "--record", inputs[i]));
        assert_contains(assert_exit(run, 1).err, "an input");
        free(read_bytes(inputs[i], &sizes[1]));
        assert_int_equal(sizes[1], sizes[0]);
    }
}

TEST(clicks_start_on_their_beats_and_accent_the_bar) {
    enum {
        BLOCK = 700,
        FRAMES = 42 * BLOCK
    };
    // Without stems there is nothing to wait for, and nothing to hear but the click.
    const atc_piece_request request = {
        .path = write_text("empty.mmusic", "{\"tempo\": 600, \"sampleRate\": 48000, \"sections\": "
                                           "[{\"id\": \"a\", \"bars\": 1, \"loop\": true}]}"),
        .seconds = -1,
        .frames = -1,
        .block = ATC_CHUNK_FRAMES};
    atc_live_piece *piece = NULL;
    assert_ok(atc_music_open_live(&request, &piece));
    piece->press(piece, 'c');
    static float out[2 * FRAMES];
    for (size_t frame = 0; frame < FRAMES; frame += BLOCK) {
        piece->render(piece, out + 2 * frame, BLOCK);
    }
    assert_ok(piece->close(piece));
    for (size_t frame = LITTLE_BEAT; frame + LITTLE_BEAT < FRAMES; frame += LITTLE_BEAT) {
        const bool downbeat = frame % LITTLE_BAR == 0;
        assert_near(out[2 * frame - 2], 0, 0);
        assert_near(out[2 * frame], downbeat ? 0.35 : 0.2, 1e-6);
        assert_memory_equal(out + 2 * frame, out + (downbeat ? 2 * LITTLE_BAR : 2 * LITTLE_BEAT),
                            LITTLE_BEAT * FRAME_BYTES);
    }
}

TEST(the_mixer_follows_keys_and_restores_the_terminal) {
    int user = 0;
    const int terminal = open_terminal(&user);
    struct termios before;
    struct termios after;
    assert_int_equal(tcgetattr(user, &before), 0);
    const program_options options = {.environment = SILENT_DEVICE, .terminal = user};
    for (int interrupt = 0; interrupt < 2; interrupt++) {
        const program_run run =
            program_start(WORDS(ATTACCA_PROGRAM, "play", little_music()), &options);
        await_text(terminal, "bar 1 of 1");
        if (interrupt) {
            assert_int_equal(kill(run.pid, SIGINT), 0);
        } else {
            type_then_await(terminal, "\x1b[B\x1b[C", "marker dr\"op??[2J");
            type_then_await(terminal, "t", "stinger hit");
            type_then_await(terminal, " ", "paused");
            type_then_await(terminal, "s", "stopped");
            type_then_await(terminal, "8", "section five");
        }
        type_then_await(terminal, interrupt ? "" : "q", "\x1b[?25h\x1b[?1049l");
        assert_exit(program_wait(run), interrupt ? 128 + SIGINT : 0);
        assert_int_equal(tcgetattr(user, &after), 0);
        assert_int_equal(after.c_lflag, before.c_lflag);
    }
    assert_int_equal(close(user), 0);
    assert_int_equal(close(terminal), 0);
}

static bool await_file(const char *path, off_t least_bytes) {
    struct stat about;
    for (int waited = 0; waited < PATIENCE_MILLISECONDS; waited += 10) {
        if (stat(path, &about) == 0 && about.st_size >= least_bytes) {
            return true;
        }
        atc_sleep_microseconds(10000);
    }
    return false;
}

static size_t first_sound(const program_run *run) {
    size_t at = 0;
    while (at < run->out_size && run->out[at] == 0) {
        at++;
    }
    return at - at % FRAME_BYTES;
}

static bool heard_as_rendered(const char *const *environment, const char *music,
                              const program_run *rendered) {
    const program_options options = {.environment = environment};
    program_run recorder =
        program_start(WORDS("parec", "--device=test.monitor", "--format=float32le", "--rate=44100",
                            "--channels=2", "--latency-msec=100"),
                      &options);
    assert_true(await_file(recorder.out_path, 1));
    assert_exit(
        play_with(environment, WORDS(ATTACCA_PROGRAM, "play", music, "--seconds=2", "--buffer=8192",
                                     "--script", temp_path("live.script"))),
        0);
    struct stat about;
    assert_int_equal(stat(recorder.out_path, &about), 0);
    assert_true(await_file(recorder.out_path, about.st_size + 65536));
    assert_int_equal(kill(recorder.pid, SIGTERM), 0);
    recorder = program_wait(recorder);
    const size_t size = rendered->out_size - first_sound(rendered);
    const size_t start = first_sound(&recorder);
    return size > 44100 * FRAME_BYTES && recorder.out_size - start >= size &&
           memcmp(recorder.out + start, rendered->out + first_sound(rendered), size) == 0;
}

TEST(a_sound_server_hears_the_bits_that_render_writes) {
    const char *music = data_path("oaml-theme/theme.mmusic");
    if (program_wait(program_start(WORDS("pulseaudio", "--version"), NULL)).status != 0) {
        skip();
    }
    const char *socket = temp_path("pulse/socket");
    const char *home = temp_path("pulse");
    char server[600];
    char protocol[700];
    char leaks[700];
    char races[700];
    // SDL never frees one of its requests, and a sanitizer cannot see libpulse's atomics.
    (void)snprintf(races, sizeof races, "suppressions=%s", write_text("races", "race:libpulse\n"));
    (void)snprintf(leaks, sizeof leaks, "suppressions=%s",
                   write_text("leaks", "leak:libpulse.so\n"));
    (void)snprintf(server, sizeof server, "unix:%s", socket);
    (void)snprintf(protocol, sizeof protocol,
                   "module-native-protocol-unix auth-anonymous=1 socket=%s", socket);
    const char *const *environment = WORDS(
        "HOME", home, "XDG_RUNTIME_DIR", home, "XDG_CONFIG_HOME", home, "PULSE_SERVER", server,
        "SDL_AUDIODRIVER", "pulseaudio", "LSAN_OPTIONS", leaks, "TSAN_OPTIONS", races);
    const program_run daemon = program_start(
        WORDS("pulseaudio", "-n", "--daemonize=no", "--use-pid-file=no", "--exit-idle-time=-1",
              "--disable-shm=yes", "--realtime=no", "--high-priority=no", "-L",
              "module-null-sink sink_name=test format=float32le rate=44100 norewinds=1", "-L",
              protocol),
        &(program_options){.environment = environment});
    assert_true(await_file(socket, 0));
    const program_run rendered =
        assert_exit(run_attacca("render", music, "-o", "-", "--seconds=2", "--script",
                                write_text("live.script", "0.3 set intensity 0.2\n1.2 volume -6")),
                    0);
    // A busy machine can stall any of the three programs, which leaves a gap in that recording.
    bool equal = false;
    for (int attempt = 0; attempt < 4 && !equal; attempt++) {
        equal = heard_as_rendered(environment, music, &rendered);
    }
    assert_int_equal(kill(daemon.pid, SIGTERM), 0);
    (void)program_wait(daemon);
    assert_true(equal);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(without_a_terminal_it_prints_events_and_ends_with_the_music),
        cmocka_unit_test(without_a_device_it_falls_back_or_says_what_to_do),
        cmocka_unit_test(the_fallback_follows_a_piped_script),
        cmocka_unit_test(a_recording_never_replaces_an_input),
        cmocka_unit_test(clicks_start_on_their_beats_and_accent_the_bar),
        cmocka_unit_test(the_mixer_follows_keys_and_restores_the_terminal),
        cmocka_unit_test(a_sound_server_hears_the_bits_that_render_writes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
