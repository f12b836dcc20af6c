// The mixer's kernels: the filter against its analogue model, and every path against the scalar
// one.
#include "dsp/mix.h"

#include "base/maths.h"
#include "base/util.h"
#include "support/audio.h"

#include <math.h>
#include <stdlib.h>

enum {
    RATE = 48000,
    FRAMES = 203, // several strides, some whole vectors and an odd frame
    LANES = 13
};

TEST(the_filter_has_a_butterworth_response_on_both_sides_of_its_cutoff) {
    static const double cutoffs[] = {30, 1000, 15000};
    static const double ratios[] = {0.25, 1, 1.5};
    for (size_t i = 0; i < 2 * ATC_COUNT(cutoffs) * ATC_COUNT(ratios); i++) {
        const bool highpass = i % 2 == 1;
        const double cutoff = cutoffs[i / 2 % ATC_COUNT(cutoffs)];
        const double hertz = 2 * floor(cutoff * ratios[i / 2 / ATC_COUNT(cutoffs)] / 2);
        float *signal = make_sine(2 * RATE, RATE, hertz, 1);
        const atc_filter_coefficients coefficients = atc_filter_design(cutoff, RATE);
        atc_filter_state at_rest = {0};
        const atc_filter_lane lane = {signal, signal, &coefficients, &at_rest, signal};
        atc_mix_kernels_scalar.filter(&lane, 1, highpass, 0, 2 * RATE);

        const double warped = tan(ATC_PI * hertz / RATE) / tan(ATC_PI * cutoff / RATE);
        const double gain = (highpass ? warped * warped : 1) / sqrt(1 + pow(warped, 4));
        assert_near(20 * log10(audio_rms(signal + 2 * RATE, RATE) * sqrt(2) / gain), 0, 0.01);
        free(signal);
    }
}

typedef struct result {
    float filtered[LANES][2 * FRAMES];
    float curve[2 * FRAMES + 8], envelope[2 * FRAMES + 8];
    float out[2 * FRAMES];
    float peak;
} result;

// Runs every kernel, with the frames cut in two at `cut`.
static void run_kernels(const atc_mix_kernels *kernels, const float *noise, int32_t lane_count,
                        int32_t cut, result *got) {
    memset(got, 0, sizeof *got);
    atc_filter_coefficients coefficients[LANES];
    atc_filter_state states[LANES] = {0};
    for (int32_t part = 0; part < 2; part++) {
        const int32_t first = part == 0 ? 0 : cut;
        const int32_t frames = part == 0 ? cut : FRAMES - cut;
        atc_filter_lane lanes[LANES];
        atc_mix_input inputs[LANES];
        for (int32_t i = 0; i < lane_count; i++) {
            const float *in = noise + 2 * (i * FRAMES + first);
            coefficients[i] = atc_filter_design(100.0 * (i + 1) * (i + 1), RATE);
            lanes[i] = (atc_filter_lane){in, got->filtered[i] + 2 * first, &coefficients[i],
                                         &states[i], in};
            inputs[i] = (atc_mix_input){lanes[i].out, i % 3 == 0 ? got->curve : NULL,
                                        i % 3 == 1 ? 1 : 0.3F};
        }
        kernels->filter(lanes, lane_count, lane_count % 2 == 0, first % ATC_FILTER_FLUSH_FRAMES,
                        frames);
        kernels->draw(got->curve, &(atc_gain_line){0.1F, 0.003F, first, ATC_LAW_LINEAR}, false,
                      frames);
        kernels->draw(got->envelope, &(atc_gain_line){1, -0.004F, first, ATC_LAW_SINE}, false,
                      frames);
        kernels->draw(got->envelope, &(atc_gain_line){0, 0.004F, first, ATC_LAW_SQUARED}, true,
                      frames);
        float *out = got->out + 2 * first;
        kernels->add(out, inputs, lane_count, got->envelope, frames);
        kernels->add(out, inputs, lane_count, NULL, frames);
        kernels->scale(out, &(atc_mix_input){out, got->curve, 1}, frames);
        got->peak = fmaxf(got->peak, kernels->peak(&inputs[0], got->envelope, frames));
    }
}

TEST(every_path_gives_the_scalar_bits_for_any_count_of_lanes_and_any_cut) {
    static result wanted;
    static result got;
    float *noise = make_noise(LANES * FRAMES, 1, 1);
    for (int32_t lanes = 1; lanes <= LANES; lanes++) {
        run_kernels(&atc_mix_kernels_scalar, noise, lanes, FRAMES, &wanted);
        assert_true(audio_rms(wanted.out, FRAMES) > 0.001 && wanted.peak > 0);
        for (atc_cpu cpu = ATC_CPU_SCALAR; cpu <= ATC_CPU_NEON; cpu++) {
            for (int32_t cut = lanes; atc_cpu_supported(cpu) && cut < FRAMES; cut += 51) {
                run_kernels(atc_mix_kernels_for(cpu), noise, lanes, cut, &got);
                assert_memory_equal(got.filtered, wanted.filtered, sizeof got.filtered);
                assert_memory_equal(got.out, wanted.out, sizeof got.out);
                assert_near(got.peak, wanted.peak, 0);
            }
        }
    }
    free(noise);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_filter_has_a_butterworth_response_on_both_sides_of_its_cutoff),
        cmocka_unit_test(every_path_gives_the_scalar_bits_for_any_count_of_lanes_and_any_cut),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
