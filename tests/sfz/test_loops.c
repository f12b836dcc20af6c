// The order in which a sample's frames are played, against the file itself at its own rate.
#include "sfz/probe.h"
#include "support/audio.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

// Inclusive, and backwards if `to` is less. A run from -1 is `to` frames of silence.
typedef struct run {
    int64_t from, to;
} run;

static void check_runs(const char *instrument, const char *script, const char *sample,
                       const run *runs, size_t count) {
    char name[256];
    (void)snprintf(name, sizeof name, "sfz/samples/%s", sample);
    int64_t frames = 0;
    int32_t rate = 0;
    float *file = read_audio(data_path(name), &frames, &rate);
    take *own = probe_open(instrument, rate);
    probe_play(own, script);
    size_t heard = 0;
    for (const run *each = runs; each < runs + count; each++) {
        const int64_t length = each->from < 0 ? each->to : llabs(each->to - each->from) + 1;
        for (int64_t i = 0; i < length; i++, heard++) {
            const int64_t frame = each->to < each->from ? each->from - i : each->from + i;
            const double expected = each->from < 0 ? 0 : file[2 * frame + 1] * sqrt(0.5);
            if (heard >= own->frames || fabs(own->audio[2 * heard + 1] - expected) > 1e-5) {
                fail_msg("%s: frame %zu is not the sample's %d", instrument, heard, (int)frame);
            }
        }
    }
    take_end(own);
    free(file);
}

#define CHECK_RUNS(instrument, script, sample, ...)                    \
    check_runs(instrument, script, sample, (const run[]){__VA_ARGS__}, \
               sizeof((const run[]){__VA_ARGS__}) / sizeof(run))

TEST(loops_come_from_the_file_or_the_opcodes_and_include_their_end) {
    CHECK_RUNS("2/16/00", "n60 @1", "mono looped 1k.wav", {0, 11554}, {4499, 11554}, {4499, 11554});
    CHECK_RUNS("2/16/01", "n60 @2", "stereo looped 1k.wav", {0, 57600}, {46547, 57600},
               {46547, 57600});
    CHECK_RUNS("2/16/03", "n60 @3", "440.wav", {0, 56728}, {12629, 56728}, {12629, 20000});
    CHECK_RUNS("2/16/04", "n60 @2", "bd.wav", {0, 34223}, {0, 34223}, {0, 100});
    CHECK_RUNS("<region> sample=mono looped 1k.wav loop_mode=no_loop", "n60 @1",
               "mono looped 1k.wav", {0, 22049}, {-1, 100});
    CHECK_RUNS("<region> sample=hh.wav loop_start=100 loop_end=199", "n60 @0.1", "hh.wav", {0, 199},
               {100, 199}, {100, 199});
}

TEST(a_loop_end_past_the_audio_is_clamped_with_a_warning) {
    const char *text =
        "<region> sample=hh.wav loop_mode=loop_continuous loop_start=100 loop_end=672";
    CHECK_RUNS(text, "n60 @0.1", "hh.wav", {0, 671}, {100, 671}, {100, 671});
    take *own = probe_open(text, LISTENING_RATE);
    assert_non_null(strstr(expect_diagnostic(&own->host, "bad-loop")->message, "672 frames"));
    take_end(own);
}

TEST(counts_end_a_loop_or_repeat_the_sample) {
    CHECK_RUNS("2/16/05", "n60 @3", "bd.wav", {0, 34223}, {0, 34223}, {0, 34223}, {0, 34223},
               {-1, 1000});
    CHECK_RUNS("2/16/15", "n60 o60 @3", "bd.wav", {0, 34223}, {0, 34223}, {0, 34223}, {-1, 1000});
    CHECK_RUNS("<region> sample=hh.wav loop_start=10 loop_end=14 loop_count=2", "n60 @0.1",
               "hh.wav", {0, 14}, {10, 14}, {10, 671}, {-1, 100});
}

TEST(offset_and_end_bound_the_sample_and_one_shots_ignore_the_key) {
    CHECK_RUNS("2/01/04", "c1:127 n60 @1", "sweep.wav", {100000, 132299}, {-1, 100});
    CHECK_RUNS("2/01/06", "n60 @0.1", "mono looped 1k.wav", {0, 1764}, {-1, 1000});
    CHECK_RUNS("1/U/one shot", "n60 o60 @2", "noise.wav", {0, 88199}, {-1, 100});
    CHECK_PROBES({"2/16/12", "n60 o60 @2.9", VOICES, 2, 0, 0},
                 {"2/16/10", "n60 @0.1 o60 @5", VOICES, 2, 0, 0},
                 {"2/16/11", "n60 @4", VOICES, 2, 0, 0},
                 {"2/16/11", "n60 @0.1 o60 @3.1", VOICES, 0, 0, 0});
}

TEST(samples_and_loops_run_backwards) {
    CHECK_RUNS("2/16/13", "n60 @1", "bd.wav", {34223, 0}, {-1, 100});
    CHECK_RUNS("2/16/14", "n60 @1", "bd.wav", {34223 - 24307, 0}, {-1, 100});
    CHECK_RUNS("2/16/16", "n60 @3", "loop.wav", {93591, 0}, {93591, 90000});
    CHECK_RUNS("2/16/17", "n60 @3", "440.wav", {88199, 12629}, {56728, 12629}, {56728, 50000});
    CHECK_RUNS("2/16/07", "n60 @3", "stereo looped 1k.wav", {0, 44100}, {44100, 0}, {44100, 0});
    CHECK_RUNS("2/16/08", "n60 @3", "stereo looped 1k.wav", {0, 44100}, {44100, 0}, {0, 44100});
    CHECK_RUNS("<region> sample=hh.wav direction=reverse end=99", "n60 @0.1", "hh.wav", {99, 0},
               {-1, 100});
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(loops_come_from_the_file_or_the_opcodes_and_include_their_end),
        cmocka_unit_test(a_loop_end_past_the_audio_is_clamped_with_a_warning),
        cmocka_unit_test(counts_end_a_loop_or_repeat_the_sample),
        cmocka_unit_test(offset_and_end_bound_the_sample_and_one_shots_ignore_the_key),
        cmocka_unit_test(samples_and_loops_run_backwards),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
