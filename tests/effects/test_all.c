// What holds for every built-in effect.
#include "effects/rig.h"

#include "base/random.h"

#include <fenv.h>
#include <string.h>

#ifdef ATC_SANITIZED
#define ROUNDS 4
#else
#define ROUNDS 24
#endif

#define EACH_TYPE(type)                                    \
    for (const atc_effect_type *(type) = atc_effect_types; \
         (type) < atc_effect_types + ATC_EFFECT_TYPE_COUNT; (type)++)

#define expect(type, condition)                             \
    do {                                                    \
        if (!(condition)) {                                 \
            fail_msg("%s: not %s", (type)->id, #condition); \
        }                                                   \
    } while (0)

// Each parameter goes to one of its ends or, if `inside`, anywhere in its range.
static void scramble(const rig *bench, uint64_t *seed, bool inside) {
    for (int32_t i = 0; i < bench->type->parameter_count; i++) {
        const atc_effect_parameter *parameter = &bench->type->parameters[i];
        const double unit = atc_random_unit(seed);
        const double share = inside || parameter->control == ATC_EFFECT_CHOICE ? unit : round(unit);
        atc_effect_set(bench->effect, (uint32_t)i,
                       parameter->minimum + share * (parameter->maximum - parameter->minimum));
    }
}

static bool same_audio(const float *a, const float *b, int32_t frames) {
    for (int32_t i = 0; i < 2 * frames; i++) {
        if (a[i] != b[i]) {
            return false;
        }
    }
    return true;
}

static bool is_sane(const float *audio, int32_t frames, float limit) {
    for (int32_t i = 0; i < 2 * frames; i++) {
        if (!(fabsf(audio[i]) < limit) || fpclassify(audio[i]) == FP_SUBNORMAL) {
            return false;
        }
    }
    return true;
}

enum {
    SCENE = 1500,
    SCENES = 7
};

// With new settings, a bypass, a new tempo and a silence.
static float *perform(rig *bench, uint64_t seed) {
    float *audio = make_noise(SCENES * SCENE, seed, 0.8);
    memset(audio + 2 * 5 * SCENE, 0, sizeof(float) * 3 * SCENE);
    bench->frame = 0;
    bench->start = 3.3;
    bench->tempo = 133;
    scramble(bench, &seed, true);
    for (int32_t scene = 0; scene < SCENES; scene++) {
        rig_run(bench, audio + 2 * SCENE * scene, SCENE);
        atc_effect_set_bypass(bench->effect, scene == 1);
        bench->tempo = scene < 3 ? 133 : 87.1;
        if (scene % 2 == 0) {
            scramble(bench, &seed, true);
        }
    }
    return audio;
}

TEST(the_output_is_the_same_at_every_block_size_and_after_a_reset) {
    static const int32_t blocks[] = {1, 7, 64, 333};
    EACH_TYPE(type) {
        for (uint64_t seed = 0; seed < ROUNDS / 2; seed++) {
            rig bench = rig_open(type->id, seed % 2 == 0 ? 8000 : 44100);
            bench.block = 4096;
            float *expected = perform(&bench, seed);
            for (size_t i = 0; i < ATC_COUNT(blocks); i++) {
                atc_effect_reset(bench.effect);
                bench.block = blocks[i];
                float *audio = perform(&bench, seed);
                expect(type, same_audio(audio, expected, SCENES * SCENE));
                free(audio);
            }
            free(expected);
            rig_close(&bench);
        }
    }
}

TEST(extreme_settings_stay_bounded_at_every_rate) {
    static const int32_t rates[] = {8000, 192000, 11025, 96000};
    EACH_TYPE(type) {
        for (uint64_t turn = 0; turn < 4; turn++) {
            rig bench = rig_open(type->id, rates[turn]);
            uint64_t seed = turn;
            for (int32_t i = 0; i < ROUNDS; i++) {
                bench.tempo = i % 2 == 0 ? 1000 : 1;
                scramble(&bench, &seed, false);
                float *audio = make_noise(5000, seed, 1);
                rig_run(&bench, audio, 5000);
                // The EQ's bands can add up to 168 dB, and more with resonant shelves.
                expect(type, is_sane(audio, 5000, type == atc_effect_types ? 1e10F : 500));
                free(audio);
            }
            rig_close(&bench);
        }
    }
}

TEST(samples_and_settings_that_are_not_numbers_leave_no_trace) {
    EACH_TYPE(type) {
        float *clean = make_noise(4000, 1, 0.5);
        float *spoiled = make_noise(4000, 1, 0.5);
        memset(clean + 200, 0, 4 * sizeof *clean);
        memcpy(spoiled + 200, (float[]){NAN, INFINITY, -INFINITY, 1e-42F}, 4 * sizeof *clean);
        run_effect(type->id, clean, 4000);
        rig bench = rig_open(type->id, RATE);
        for (uint32_t i = 0; i < 40; i++) {
            atc_effect_set(bench.effect, i, NAN);
        }
        rig_run(&bench, spoiled, 4000);
        expect(type, same_audio(spoiled, clean, 4000));
        spoiled[0] = 3e38F;
        bench.tempo = NAN;
        rig_run(&bench, spoiled, 4000);
        expect(type, is_sane(spoiled, 4000, 1e8F));
        rig_close(&bench);
        free(clean);
        free(spoiled);
    }
}

TEST(an_impulse_lands_on_its_own_frame_and_a_dry_mix_is_exact) {
    static const int32_t rates[] = {8000, 44100, 48000, 192000};
    EACH_TYPE(type) {
        for (size_t i = 0; i < ATC_COUNT(rates); i++) {
            rig bench = rig_open(type->id, rates[i]);
            const int32_t latency = bench.effect->latency;
            float *audio = make_silence(2000);
            audio[2 * 100] = audio[2 * 100 + 1] = 0.1F;
            rig_run(&bench, audio, 2000);
            if (strcmp(type->id, "filter") == 0) { // which takes time to rise
                expect(type, audio_peak(audio, 100) == 0 && audio[2 * 100] > 0);
            } else {
                expect(type, loudest_frame(audio, 2000) == 100 + latency);
            }
            free(audio);
            if (atc_effect_parameter_find(type, "mix") >= 0) {
                rig_use(&bench, "mix=0");
                atc_effect_reset(bench.effect);
                float *noise = make_noise(2000, 2, 1);
                audio = make_noise(2000, 2, 1);
                rig_run(&bench, audio, 2000);
                expect(type, same_audio(audio + 2 * latency, noise, 2000 - latency));
                free(audio);
                free(noise);
            }
            rig_close(&bench);
        }
    }
}

TEST(tails_are_reported_to_their_end_and_die_without_subnormals) {
    enum {
        SLOW_RATE = 8000,
        BLOCK = 80,
        BLOCKS = 3000
    };
    EACH_TYPE(type) {
        rig bench = rig_open(type->id, SLOW_RATE);
        if (type == atc_effect_types) {
            rig_use(&bench, "lowCutOn=1 peak1Gain=12 peak1Q=18");
        }
        expect(type, !atc_effect_is_sounding(bench.effect));
        float *audio = make_noise(BLOCK, 3, 0.9);
        rig_run(&bench, audio, BLOCK);
        int32_t last_heard = 0;
        int32_t last_sounding = 0;
        (void)feclearexcept(FE_UNDERFLOW);
        for (int32_t i = 1; i < BLOCKS; i++) {
            const bool sounding = atc_effect_is_sounding(bench.effect);
            memset(audio, 0, sizeof(float) * 2 * BLOCK);
            rig_run(&bench, audio, BLOCK);
            const double peak = audio_peak(audio, BLOCK);
            expect(type, sounding || peak < 2e-6);
            last_heard = peak > 1e-7 ? i : last_heard;
            last_sounding = sounding ? i : last_sounding;
        }
        expect(type, fetestexcept(FE_UNDERFLOW) == 0);
        expect(type, last_sounding <= last_heard + 45 && audio_peak(audio, BLOCK) == 0);
        rig_close(&bench);
        free(audio);
    }
}

// The largest second difference, which a smooth signal keeps small.
static double roughness(const float *audio, int32_t frames) {
    double largest = 0;
    for (int32_t i = 4; i < 2 * frames; i++) {
        const double bend = fabs((double)audio[i] - 2.0 * audio[i - 2] + audio[i - 4]);
        largest = bend > largest ? bend : largest;
    }
    return largest;
}

// Moves one parameter, or with an index past the table the bypass, there and back.
static void expect_no_click(const atc_effect_type *type, int32_t index) {
    enum {
        PART = 3100,
        CALM = 600
    };
    rig bench = rig_open(type->id, 24000);
    // So that every parameter is heard, and nothing has sharp edges of its own.
    static const char *const starts[][2] = {
        {"eq", "lowCutOn=1 highCutOn=1 lowShelfGain=6 peak1Gain=-9 peak2Gain=5"},
        {"delay", "division=6 time=20"},
        {"filter", "lfoAmount=1"},
        {"gate", "attack=20"},
        {"distortion", "drive=0"},
    };
    for (size_t i = 0; i < ATC_COUNT(starts); i++) {
        rig_use(&bench, strcmp(type->id, starts[i][0]) == 0 ? starts[i][1] : "");
    }
    float *audio = make_sine(4 * PART, 24000, 61, 0.25);
    for (int32_t i = 0; i < 2 * CALM; i++) {
        audio[i] *= (float)i / (2 * CALM);
    }
    rig_run(&bench, audio, PART);
    for (int32_t part = 1; part < 4; part++) {
        if (index == type->parameter_count) {
            atc_effect_set_bypass(bench.effect, part != 2);
        } else {
            const atc_effect_parameter *parameter = &type->parameters[index];
            const double values[] = {parameter->maximum, parameter->minimum,
                                     parameter->default_value};
            atc_effect_set(bench.effect, (uint32_t)index, values[part - 1]);
        }
        rig_run(&bench, audio + 2 * PART * part, PART);
    }
    for (int32_t part = 1; part < 4; part++) {
        const float *change = audio + 2 * PART * part;
        const double steady =
            fmax(roughness(change - 2 * CALM, CALM), roughness(change + 2 * (PART - CALM), CALM));
        const double during = roughness(change - 4, PART);
        if (during > 2 * steady + 0.015 * audio_peak(change - 2 * CALM, PART)) {
            fail_msg("%s: parameter %d clicks in part %d: %g against %g", type->id, index, part,
                     during, steady);
        }
    }
    rig_close(&bench);
    free(audio);
}

TEST(no_parameter_clicks_and_nor_does_the_bypass) {
    EACH_TYPE(type) {
        // Steps are what the bitcrusher is for.
        for (int32_t i = 0; i <= type->parameter_count && strcmp(type->id, "bitcrusher") != 0;
             i++) {
            expect_no_click(type, i);
        }
    }
}

TEST(only_creation_allocates_and_its_failures_leak_nothing) {
    EACH_TYPE(type) {
        rig bench = {.type = type, .rate = 8000, .block = 100};
        test_host host;
        for (int64_t failing = 1; bench.effect == NULL; failing++) {
            test_host_init(&host);
            host.fail_allocation = failing;
            const atc_effect_setup setup = rig_setup(&host.host, bench.rate);
            const atc_status status = atc_builtin_effect_create(type, &setup, &bench.effect);
            expect(type, status == (host.allocations < failing ? ATC_OK : ATC_OUT_OF_MEMORY));
            expect(type, status == ATC_OK || host.live_allocations == 0);
        }
        const int64_t allocations = host.allocations;
        free(perform(&bench, 5));
        atc_effect_reset(bench.effect);
        expect(type, host.allocations == allocations && atc_effect_failure(bench.effect) == NULL);
        rig_close(&bench);
        expect(type, host.live_allocations == 0);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_output_is_the_same_at_every_block_size_and_after_a_reset),
        cmocka_unit_test(extreme_settings_stay_bounded_at_every_rate),
        cmocka_unit_test(samples_and_settings_that_are_not_numbers_leave_no_trace),
        cmocka_unit_test(an_impulse_lands_on_its_own_frame_and_a_dry_mix_is_exact),
        cmocka_unit_test(tails_are_reported_to_their_end_and_die_without_subnormals),
        cmocka_unit_test(no_parameter_clicks_and_nor_does_the_bypass),
        cmocka_unit_test(only_creation_allocates_and_its_failures_leak_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
