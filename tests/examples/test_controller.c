// The controller example. At 960 BPM two bars last 24,000 frames, as does each of its fades.
#include "support/audio.h"
#include "support/program.h"

#include <stdlib.h>

TEST(stems_join_on_bar_lines_and_the_track_stops) {
    float *pad = make_noise(7001, 1, 0.25);
    float *drums = make_noise(7001, 2, 0.25);
    const program_run run =
        assert_exit(program_wait(program_start(WORDS((ATC_BUILD_DIR "/examples/controller"), "960",
                                                     write_wav("pad.wav", pad, 7001, 48000),
                                                     write_wav("drums.wav", drums, 7001, 48000)),
                                               NULL)),
                    0);
    assert_string_equal(run.err,
                        "applied on frame 0\napplied on frame 24000\napplied on frame 48000\n");
    assert_in_range(run.out_size / sizeof(float[2]), 72000, 72480);
    const float *heard = (const void *)run.out;
    assert_memory_equal(heard + 2 * 7001, pad, sizeof(float[2 * 7001]));
    const int64_t halfway = 36000 % 7001;
    assert_near(heard[2 * 36000], pad[2 * halfway] + 0.5 * drums[2 * halfway], 1e-6);
    free(pad);
    free(drums);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(stems_join_on_bar_lines_and_the_track_stops),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
