// The mixer's test bench: one mixer at 8 kHz whose output and events are recorded.
#ifndef ATC_TESTS_MIXER_BENCH_H
#define ATC_TESTS_MIXER_BENCH_H

#include "attacca/controller.h"
#include "base/util.h"
#include "support/audio.h"

// The grid is 480 BPM in 4/4.
enum {
    MIX_RATE = 8000,
    MIX_BEAT = 1000,
    MIX_BAR = 4000,
    MIX_MOST_FRAMES = 80000
};

typedef struct mix_bench {
    atc_mixer_options options; // offline at first; change them before mix_start
    test_host host;
    size_t block;
    atc_mixer *mixer;
    atc_controller *controller; // on bus 1
    int64_t frame;              // rendered so far
    float out[2 * MIX_MOST_FRAMES];
    atc_sound *sounds[64];
    size_t sound_count;
} mix_bench;

extern mix_bench mix;

// Frees everything, checks that nothing leaked, and goes back to the defaults.
int mix_reset(void **state);
#define MIX_TEST(name) cmocka_unit_test_setup_teardown(name, mix_reset, mix_reset)

void mix_start(void);

// Pumps and renders, checking that no render allocates, frees or, unless offline, reads.
void mix_until(int64_t frame);

// These last until mix_reset.
atc_sound *mix_sound(const atc_sound_def *def);
atc_sound *mix_samples(const float *samples, int64_t frames, int32_t rate);
atc_sound *mix_steady(float value, int64_t frames);
atc_sound *mix_file(const char *path);

// Valid until the next call. A negative fade is unset.
const atc_moment *mix_at(int64_t not_before, atc_quantum quantum, int64_t fade_frames);

atc_status mix_transition(atc_sound *sound, bool loop, const atc_moment *moment);

// Polls. The text is like "0 applied 2, 5 rejected 3, 9 ended 2", with operations by number.
#define assert_mix_events(...) mix_check_events(__FILE__, __LINE__, __VA_ARGS__)
ATC_PRINTF(3, 4) void mix_check_events(const char *file, int line, const char *format, ...);

#define assert_level(frame, level) assert_near(mix.out[2 * (frame)], (level), 1e-6)

#endif
