// What every kind of insert gets: bypass and split blocks. The kind here is a plain delay
// that negates, and remembers what it was told.
#include "effects/effect.h"

#include "base/host.h"
#include "effects/rig.h"

#include <string.h>

enum {
    LATENCY = 100,
    FADE = RATE / 100,
    FRAMES = 2500
};

typedef struct probe {
    atc_effect effect;
    float line[LATENCY];
    int32_t place, longest_block, resets;
    int64_t frames;
    atc_effect_context context;
    const char *failure;
} probe;

static void process(atc_effect *effect, const atc_effect_context *context, float *left,
                    float *right, int32_t frames) {
    probe *self = (probe *)effect;
    self->context = *context;
    self->frames += frames;
    self->longest_block = atc_max32(self->longest_block, frames);
    for (int32_t i = 0; i < frames; i++) {
        right[i] = -self->line[self->place];
        self->line[self->place] = left[i];
        left[i] = right[i];
        self->place = (self->place + 1) % LATENCY;
    }
}

static void reset(atc_effect *effect) {
    probe *self = (probe *)effect;
    memset(self->line, 0, sizeof self->line);
    self->resets++;
}

static bool is_sounding(const atc_effect *effect) {
    (void)effect;
    return false;
}

static const char *failure(const atc_effect *effect) {
    return ((const probe *)effect)->failure;
}

static void destroy(atc_effect *effect) {
    (void)effect;
}

static void probe_init(probe *self) {
    static const atc_effect_kind kind = {.process = process,
                                         .reset = reset,
                                         .is_sounding = is_sounding,
                                         .failure = failure,
                                         .destroy = destroy};
    static atc_host host;
    assert_ok(atc_host_resolve(NULL, &host));
    const atc_effect_setup setup = rig_setup(&host, RATE);
    *self = (probe){0};
    assert_ok(atc_effect_init(&self->effect, &kind, &setup, LATENCY));
}

// Runs a steady 1, and expects a straight line from one level to another after a wait.
static void expect_fade(probe *self, int32_t frames, double from, double slope, int32_t wait) {
    rig bench = {.effect = &self->effect, .rate = RATE, .block = 77};
    float *audio = make_level(frames, 1);
    rig_run(&bench, audio, frames);
    for (int32_t i = 0; i < frames; i++) {
        assert_near(audio[2 * i], atc_clamp(from + slope * atc_max32(i - wait, 0), -1, 1), 1e-6);
    }
    free(audio);
}

TEST(bypass_fades_in_ten_milliseconds_and_then_runs_nothing) {
    const double step = 2.0 / FADE;
    probe self;
    probe_init(&self);
    expect_fade(&self, FRAMES, 0, -1, LATENCY - 1);
    atc_effect_set_bypass(&self.effect, true);
    expect_fade(&self, FRAMES, -1, step, -1);
    assert_int_equal(self.frames, FRAMES + FADE);
    assert_int_equal(self.resets, 1);
    atc_effect_set_bypass(&self.effect, false);
    expect_fade(&self, FRAMES, 1, -step, LATENCY);

    // A change of mind turns back from where the fade has got to.
    atc_effect_set_bypass(&self.effect, true);
    expect_fade(&self, FADE / 2, -1, step, -1);
    atc_effect_set_bypass(&self.effect, false);
    expect_fade(&self, FRAMES, 0, -step, -1);
    assert_int_equal(self.resets, 1);
    atc_effect_destroy(&self.effect);
}

TEST(an_insert_bypassed_from_the_start_is_an_exact_delay) {
    probe self;
    probe_init(&self);
    atc_effect_set_bypass(&self.effect, true);
    rig bench = {.effect = &self.effect, .rate = RATE, .block = 33};
    float *noise = make_noise(FRAMES, 1, 1);
    float *audio = make_noise(FRAMES, 1, 1);
    rig_run(&bench, audio, FRAMES);
    assert_memory_equal(audio + 2 * LATENCY, noise, sizeof(float) * 2 * (FRAMES - LATENCY));
    assert_int_equal(self.frames, 0);
    memset(audio, 0, sizeof(float) * 2 * LATENCY);
    rig_run(&bench, audio, LATENCY - 1);
    assert_true(atc_effect_is_sounding(&self.effect));
    rig_run(&bench, audio + 2 * (LATENCY - 1), 1);
    assert_false(atc_effect_is_sounding(&self.effect));
    atc_effect_destroy(&self.effect);
    free(noise);
    free(audio);
}

TEST(a_long_block_is_split_and_each_part_is_told_its_own_position) {
    probe probed;
    probe_init(&probed);
    static float sides[2][FRAMES] = {{0.5F}};
    static const float key[FRAMES];
    const atc_effect_context context = {.tempo = 120,
                                        .position = 3 - 1900.0 / 24000,
                                        .numerator = 6,
                                        .denominator = 8,
                                        .playing = true,
                                        .side_chain = {key, key}};
    atc_effect_process(&probed.effect, &context, sides[0], sides[1], FRAMES);
    assert_near(sides[1][LATENCY], -0.5, 0);
    assert_int_equal(probed.longest_block, 1000);
    assert_ptr_equal(probed.context.side_chain[1], key + 2000);
    assert_near(probed.context.position, 3 + 100.0 / 24000, 1e-12);
    assert_near(probed.context.bar_start, 3, 0);
    const atc_effect_context earlier = atc_effect_context_after(&probed.context, -244, RATE);
    assert_near(earlier.position, 3 - 144.0 / 24000, 1e-12);
    assert_near(earlier.bar_start, 0, 0);

    assert_null(atc_effect_failure(&probed.effect));
    probed.failure = "It crashed.";
    assert_string_equal(atc_effect_failure(&probed.effect), "It crashed.");
    atc_effect_destroy(&probed.effect);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(bypass_fades_in_ten_milliseconds_and_then_runs_nothing),
        cmocka_unit_test(an_insert_bypassed_from_the_start_is_an_exact_delay),
        cmocka_unit_test(a_long_block_is_split_and_each_part_is_told_its_own_position),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
