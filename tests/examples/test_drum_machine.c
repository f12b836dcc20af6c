// The drum machine, used as a person would. At 240 BPM a step lasts 3,000 frames.
#include "midi/jack.h"
#include "support/audio.h"
#include "support/terminal.h"

#include <stdlib.h>
#include <unistd.h>

#define MACHINE(...)                                                                               \
    WORDS((ATC_BUILD_DIR "/examples/drum_machine"), "--tempo", "240", "--bars", "1", "--kick", "", \
          "--snare", "", "--clap", "", "--hat", "", "--open", "", __VA_ARGS__)

static float *bounce(const char *hat, const char *open, int64_t *frames) {
    const char *path = temp_path("drums.wav");
    assert_exit(program_wait(program_start(
                    MACHINE("--swing", "70", "--hat", hat, "--open", open, "--wav", path), NULL)),
                0);
    return read_audio(path, frames, NULL);
}

TEST(hits_swing_and_the_closed_hat_chokes_the_open_one) {
    int64_t frames = 0;
    float *open = bounce("", ".X", &frames);
    assert_true(audio_peak(open, 4200) == 0 && audio_peak(open, 4201) > 0);
    assert_true(frames >= 4200 + 48000 && audio_rms(open + 2 * 16000, 1000) > 0.005);
    float *closed = bounce("....X", "", &frames);
    float *both = bounce("....X", ".X", &frames);
    assert_int_equal(frames, 48000);
    assert_memory_equal(both, open, sizeof(float[2 * 12000]));
    assert_true(both[2 * 12100] != closed[2 * 12100]);
    assert_memory_equal(both + 2 * 12240, closed + 2 * 12240, sizeof(float[2 * 30000]));
    free(open);
    free(closed);
    free(both);
}

TEST(the_sound_device_gets_the_bits_of_the_file) {
    int64_t frames = 0;
    float *written = bounce("X.xx.x", "......X", &frames);
    const char *path = temp_path("device.raw");
    const program_options options = {
        .environment = WORDS("SDL_AUDIODRIVER", "disk", "SDL_DISKAUDIOFILE", path)};
    assert_exit(program_wait(program_start(
                    MACHINE("--swing", "70", "--hat", "X.xx.x", "--open", "......X"), &options)),
                0);
    size_t size = 0;
    char *played = read_bytes(path, &size);
    size_t start = 0;
    while (start < size && played[start] == 0) {
        start++;
    }
    start -= start % sizeof(float[2]);
    assert_true(size - start >= sizeof(float[2 * 47000]));
    assert_memory_equal(played + start, written, sizeof(float[2 * 47000]));
    free(played);
    free(written);
}

TEST(keys_edit_the_pattern_that_a_port_hears) {
    jack_require();
    assert_int_equal(chdir(temp_path("")), 0);
    int user = 0;
    const int terminal = open_terminal(&user);
    const program_run run = program_start(MACHINE("--swing", "50", "--midi-out", JACK_LISTENER),
                                          &(program_options){.terminal = user});
    await_text(terminal, "240 BPM   swing 50%");
    type_then_await(terminal, "\x1b[B\x1b[Cxx", "[X]");
    type_then_await(terminal, "+]", "241 BPM   swing 51%");
    const jack_message *heard = NULL;
    (void)jack_await("\x99\x26\x7F", 1, &heard);
    type_then_await(terminal, "c", "counting in");
    (void)jack_await("\x99\x2A", 4, &heard);
    type_then_await(terminal, " ", "stopped");
    type_then_await(terminal, "w", "wrote drums-1.wav");
    type_then_await(terminal, "q", "\x1b[?1049l");
    assert_exit(program_wait(run), 0);
    int held = 0;
    for (size_t i = jack_await("\x89\x2A", 4, &heard); i-- > 0;) {
        held += heard[i].bytes[0] == 0x99 ? 1 : -1;
    }
    assert_int_equal(held, 0);
    int64_t frames = 0;
    float *saved = read_audio(temp_path("drums-1.wav"), &frames, NULL);
    assert_true(audio_peak(saved, 3047) == 0 && audio_peak(saved, 3048) > 0);
    free(saved);
    assert_true(close(user) == 0 && close(terminal) == 0);
}

TEST(bad_usage_is_refused) {
    const program_run run = program_wait(program_start(MACHINE("--hat", "x-x"), NULL));
    assert_contains(assert_exit(run, 2).err, "usage:");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(hits_swing_and_the_closed_hat_chokes_the_open_one),
        cmocka_unit_test(the_sound_device_gets_the_bits_of_the_file),
        cmocka_unit_test_setup_teardown(keys_edit_the_pattern_that_a_port_hears, jack_set_up,
                                        jack_tear_down),
        cmocka_unit_test(bad_usage_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
