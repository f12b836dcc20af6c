// SFZ instruments on the command line.
#include "sampler/listening.h"
#include "support/audio.h"
#include "support/program.h"

#include <stdlib.h>

#define RUN_OK(...) assert_exit(run_attacca(__VA_ARGS__), 0)

static void write_tone(double hertz, int64_t frames) {
    float *sine = make_sine(frames, LISTENING_RATE, hertz, 0.5);
    write_wav("Samples/Tone.wav", sine, frames, LISTENING_RATE);
    free(sine);
}

static const char *write_instrument(void) {
    write_tone(480, 24000);
    return write_text("tone.sfz", "<region> sample=samples\\tone.wav");
}

static void expect_pitch(const char *path, double hertz) {
    int64_t frames = 0;
    float *audio = read_audio(path, &frames, NULL);
    assert_true(frames > LISTENING_RATE / 4);
    assert_near(cents_above(audio, 0.1, 0.1, hertz), 0, 1);
    free(audio);
}

TEST(a_midi_file_plays_through_it) {
    const char *tune = data_path("midi/test-c-major-scale.mid");
    RUN_OK("render", tune, "--soundfont", write_instrument(), "--dry", "-o", temp_path("tune.wav"));
    expect_pitch(temp_path("tune.wav"), 480);
}

TEST(a_song_plays_it_and_a_bake_follows_a_changed_sample) {
    write_instrument();
    const char *song = write_text(
        "song.msong", "{\"tempo\": 120, \"tracks\": [{\"id\": \"tone\","
                      " \"instrument\": {\"builtin\": \"sampler\", \"file\": \"tone.sfz\"},"
                      " \"clips\": [{\"start\": 0, \"length\": 3840, \"notes\": [{\"pitch\": 60, "
                      "\"length\": 960}]}]}],"
                      " \"adaptive\": {\"start\": \"a\", \"sections\": [{\"id\": \"a\", \"start\": "
                      "0, \"end\": 3840}]}}");
    const char *out = temp_path("song.wav");
    RUN_OK("render", song, "--seconds", "1", "-o", out);
    expect_pitch(out, 480);
    for (int32_t hertz = 480; hertz <= 600; hertz += 120) {
        write_tone(hertz, 50 * (int64_t)hertz);
        RUN_OK("bake", song, "-o", temp_path("baked/song.mmusic"));
        RUN_OK("render", temp_path("baked/song.mmusic"), "--seconds", "1", "-o", out);
        expect_pitch(out, hertz);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_midi_file_plays_through_it),
        cmocka_unit_test(a_song_plays_it_and_a_bake_follows_a_changed_sample),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
