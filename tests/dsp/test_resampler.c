#include "support/testing.h"

#include "base/cpu.h"
#include "base/maths.h"
#include "base/random.h"
#include "base/util.h"
#include "dsp/resampler.h"

#include <math.h>
#include <stdlib.h>

enum {
    FRAMES = 700
};

static const int32_t pairs[][2] = {
    {48000, 44100}, {44100, 48000}, {48000, 44101},  {44101, 48000}, {96000, 48000},
    {22050, 48000}, {48000, 32000}, {44100, 192000}, {192000, 8000}, {8000, 192000},
    {191999, 8000}, {8001, 191999}, {192000, 44100}, {48000, 48001}, {48001, 48000},
};

typedef struct rig {
    test_host host;
    atc_arena arena;
    const atc_resampler *resampler;
    int32_t in_rate, out_rate;
} rig;

static void open_rig(rig *r, const int32_t rates[2], atc_cpu wanted) {
    atc_cpu cpu = ATC_CPU_SCALAR;
    assert_ok(atc_cpu_resolve(wanted, &cpu));
    test_host_init(&r->host);
    r->arena = (atc_arena){.host = &r->host.host};
    r->in_rate = rates[0];
    r->out_rate = rates[1];
    assert_ok(atc_resampler_create(&r->arena, rates[0], rates[1], cpu, &r->resampler));
    assert_in_range(r->arena.bytes, 1, 300000);
}

static int64_t centre(const rig *r, int64_t frame) {
    const int64_t seconds = frame / r->out_rate - 1;
    return seconds * r->in_rate + (frame - seconds * r->out_rate) * r->in_rate / r->out_rate;
}

typedef void signal_maker(int64_t frame, int32_t rate, int32_t setting, float out[2]);

// A sine on the left and a cosine on the right, of whole hertz so that far frames are exact.
static void tone(int64_t frame, int32_t rate, int32_t hertz, float out[2]) {
    const double angle = 2 * ATC_PI * (double)(frame % rate * hertz % rate) / rate;
    out[0] = (float)sin(angle);
    out[1] = (float)cos(angle);
}

// With stretches of silence of both signs.
static void noise(int64_t frame, int32_t rate, int32_t exponent, float out[2]) {
    uint64_t seed = (uint64_t)(frame + rate);
    for (int32_t side = 0; side < 2; side++) {
        out[side] = (float)ldexp(atc_random_unit(&seed) - 0.5, exponent);
        out[side] *= frame / 150 % 3 == 1 ? 0.0F : 1.0F;
    }
}

// Supplies exactly the promised input, so that a sanitizer sees any read past it.
static void convert(const rig *r, signal_maker *make, int32_t setting, int64_t first,
                    int32_t frames, float *out) {
    const int32_t reach = atc_resampler_reach(r->resampler);
    const int64_t in_first = centre(r, first) - reach + 1;
    const int64_t count = centre(r, first + frames - 1) + reach + 1 - in_first;
    float *in = malloc((size_t)count * 2 * sizeof *in);
    assert_non_null(in);
    for (int64_t i = 0; i < count; i++) {
        make(in_first + i, r->in_rate, setting, in + 2 * i);
    }
    atc_resampler_run(r->resampler, in, in_first, out, first, frames);
    free(in);
}

// How far below a tone its difference from the ideal lies. Errors of gain and delay count too.
static double purity(const rig *r, int32_t hertz, float ideal_gain, int64_t first) {
    float out[2 * FRAMES];
    convert(r, tone, hertz, first, FRAMES, out);
    double error = 1e-30;
    for (int32_t i = 0; i < FRAMES; i++) {
        float ideal[2];
        tone(first + i, r->out_rate, hertz, ideal);
        error += pow(out[2 * i] - ideal_gain * ideal[0], 2);
        error += pow(out[2 * i + 1] - ideal_gain * ideal[1], 2);
    }
    return -10 * log10(error / FRAMES);
}

static double worst_purity(const rig *r, int32_t low, int32_t high, int32_t steps, float gain) {
    double worst = INFINITY;
    for (int32_t i = 0; i <= steps; i++) {
        // Crowded at both ends, where the ripple is largest.
        const double share = (1 - cos(ATC_PI * i / steps)) / 2;
        worst = fmin(worst, purity(r, low + (int32_t)(share * (high - low)), gain, 0));
    }
    return worst;
}

TEST(tones_pass_and_aliases_do_not) {
    for (size_t p = 0; p < ATC_COUNT(pairs); p++) {
        rig r;
        open_rig(&r, pairs[p], ATC_CPU_BEST);
        const int32_t lower = atc_min32(r.in_rate, r.out_rate);
        const int32_t band = lower * 200 / 441;
        const int32_t steps = p < 4 ? 200 : 16;
        const double passed = worst_purity(&r, 0, band, steps, 1);
        const double stopped = lower - band < r.in_rate / 2
                                   ? worst_purity(&r, lower - band, r.in_rate / 2, steps, 0)
                                   : INFINITY;
        print_message("%6d to %6d Hz: SNR %.1f dB, aliases -%.1f dB\n", r.in_rate, r.out_rate,
                      passed, stopped);
        assert_true(passed >= 100 && stopped >= 100);
        assert_true(purity(&r, 0, 1, 0) >= 130);
        const int64_t century = INT64_C(3155760000) * r.out_rate;
        assert_true(purity(&r, band, 1, century + 12345) >= 100);
        atc_arena_free(&r.arena);
    }
}

TEST(bits_depend_on_neither_blocks_nor_code_path) {
    uint64_t seed = 1;
    for (size_t p = 0; p < ATC_COUNT(pairs); p++) {
        static float whole[2 * 4 * FRAMES];
        static float pieces[2 * 4 * FRAMES];
        const int32_t frames = pairs[p][1] == 8000 ? 100 : 4 * FRAMES;
        const int64_t first = -50;
        rig r;
        open_rig(&r, pairs[p], ATC_CPU_SCALAR);
        convert(&r, noise, 0, first, frames, whole);
        atc_arena_free(&r.arena);
        for (atc_cpu cpu = ATC_CPU_SCALAR; cpu <= ATC_CPU_NEON; cpu++) {
            if (!atc_cpu_supported(cpu)) {
                continue;
            }
            open_rig(&r, pairs[p], cpu);
            memset(pieces, 0xFF, sizeof pieces);
            for (int32_t done = 0, count = 0; done < frames; done += count) {
                const uint64_t longest = done % 5 == 4 ? 200 : 9;
                count = atc_min32(frames - done, 1 + (int32_t)(atc_random_next(&seed) % longest));
                convert(&r, noise, 0, first + done, count, pieces + 2 * done);
            }
            assert_memory_equal(pieces, whole, (size_t)frames * 2 * sizeof(float));
            atc_arena_free(&r.arena);
        }
    }
}

TEST(nearly_subnormal_input_is_silence) {
    static const float silence[2 * FRAMES];
    float out[2 * FRAMES];
    rig r;
    open_rig(&r, pairs[0], ATC_CPU_BEST);
    convert(&r, noise, -120, 0, FRAMES, out);
    assert_memory_equal(out, silence, sizeof out);
    atc_arena_free(&r.arena);
}

TEST(bad_rates_and_lack_of_memory_are_refused) {
    test_host host;
    atc_arena arena = {.host = &host.host};
    const atc_resampler *resampler = NULL;
    for (int32_t i = 0; i < 4; i++) {
        test_host_init(&host);
        host.fail_allocation = 1 + i % 2;
        assert_int_equal(
            atc_resampler_create(&arena, 48000, 44100 + i / 2, ATC_CPU_SCALAR, &resampler),
            ATC_OUT_OF_MEMORY);
        atc_arena_free(&arena);
    }
    assert_int_equal(atc_resampler_create(&arena, 7999, 48000, ATC_CPU_SCALAR, &resampler),
                     ATC_INVALID_ARGUMENT);
    assert_int_equal(atc_resampler_create(&arena, 48000, 192001, ATC_CPU_SCALAR, &resampler),
                     ATC_INVALID_ARGUMENT);
    assert_null(resampler);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(tones_pass_and_aliases_do_not),
        cmocka_unit_test(bits_depend_on_neither_blocks_nor_code_path),
        cmocka_unit_test(nearly_subnormal_input_is_silence),
        cmocka_unit_test(bad_rates_and_lack_of_memory_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
