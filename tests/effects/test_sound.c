// Each effect, measured against what its parameters promise.
#include "effects/rig.h"

#include "base/host.h"
#include "dsp/limiter.h"

#include <complex.h>
#include <stdio.h>

static const int32_t rates[] = {8000, 44100, 192000};

static const char *ATC_PRINTF(1, 2) describe(const char *format, ...) {
    static char text[256];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    return text;
}

// Where a digital frequency falls on the analogue prototype's axis.
static double warped(double hertz, double centre, int32_t rate) {
    return tan(ATC_PI * hertz / rate) / tan(ATC_PI * centre / rate);
}

TEST(eq_bands_have_the_cookbook_responses) {
    static const double probes[] = {60, 700, 1000, 3100};
    for (size_t i = 0; i < ATC_COUNT(rates) * ATC_COUNT(probes); i++) {
        const int32_t rate = rates[i / ATC_COUNT(probes)];
        const double hertz = probes[i % ATC_COUNT(probes)];
        const double gain = i % 3 == 0 ? -15 : 9;
        const double a = pow(10, gain / 40);
        const double q = 1.7;
        const double complex s = I * warped(hertz, 1000, rate);
        const double complex peak = (s * s + s * a / q + 1) / (s * s + s / (a * q) + 1);
        const double complex low =
            a * (s * s + s * sqrt(a) / q + a) / (a * s * s + s * sqrt(a) / q + 1);
        const char *const bands[] = {describe("peak%zu", 1 + i % 4), "lowShelf", "highShelf"};
        const double expected[] = {cabs(peak), cabs(low), a * a / cabs(low)};
        for (int32_t k = 0; k < 3; k++) {
            char text[128];
            (void)snprintf(text, sizeof text, "eq %sFreq=1000 %sGain=%g %sQ=%g", bands[k], bands[k],
                           gain, bands[k], q);
            assert_near(response_at(text, rate, hertz), decibels(expected[k]), 0.001);
        }
    }
    assert_near(response_at("eq peak1Gain=12 peak1On=0 output=-7", RATE, 200), -7, 0.001);
}

TEST(eq_cuts_are_butterworth_at_every_slope) {
    for (int32_t i = 0; i < 12; i++) {
        const int32_t slope = i / 3;
        const double hertz = 750 << i % 3;
        const double power = pow(warped(hertz, 1500, RATE), 2 << slope);
        assert_near(response_at(describe("eq highCutOn=1 highCutFreq=1500 highCutSlope=%d", slope),
                                RATE, hertz),
                    decibels(1 / (1 + power)) / 2, 0.01);
        assert_near(response_at(describe("eq lowCutOn=1 lowCutFreq=1500 lowCutSlope=%d", slope),
                                RATE, hertz),
                    decibels(power / (1 + power)) / 2, 0.01);
    }
    assert_near(response_at("eq lowCutOn=1 lowCutFreq=10", 192000, 10), -3.01, 0.01);
}

TEST(the_filter_has_its_types_slopes_and_resonance) {
    for (int32_t i = 0; i < 12; i++) {
        const double hertz = 500 << (2 * (i % 3));
        const double q = 0.70711 * pow(28, 0.4);
        const double complex s = I * warped(hertz, 2000, RATE);
        const double complex tops[] = {1, s * s, s / q, s * s + 1};
        const double measured =
            response_at(describe("filter type=%d resonance=40", i / 3), RATE, hertz);
        assert_near(pow(10, measured / 20), cabs(tops[i / 3] / (s * s + s / q + 1)), 1e-4);
    }
    assert_near(response_at("filter slope=1 resonance=0", RATE, 8000),
                -4 * decibels(warped(8000, 2000, RATE)), 0.01);
    assert_near(response_at("filter slope=1 resonance=100", RATE, 2000), decibels(0.7071 * 28),
                0.01);
}

TEST(the_filter_sweeps_by_octaves_and_saturates_only_when_driven) {
    float *audio = run_effect("filter cutoff=500 resonance=0 lfoAmount=2 lfoShape=2",
                              make_sine(RATE / 2, RATE, 2000, 1), RATE / 2);
    assert_near(decibels(audio_rms(audio + 2 * 6000, 4800)), -6.02, 0.01);
    assert_near(decibels(audio_rms(audio + 2 * 18000, 4800)), -3.01 - 48.26, 0.05);
    free(audio);
    for (int32_t drive = 0; drive <= 12; drive += 12) {
        audio =
            run_effect(describe("filter drive=%d", drive), make_sine(9600, RATE, 200, 0.5), 9600);
        const double third = decibels(magnitude_at(audio + 9600, 4800, 600.0 / RATE) / 2400);
        assert_true(drive == 0 ? third < -120 : third > -25);
        free(audio);
    }
}

static double steady_level(const char *description, double input) {
    float *audio = run_effect(description, make_sine(9600, RATE, 1000, pow(10, input / 20)), 9600);
    const double level = decibels(audio_peak(audio + 2 * 9000, 600));
    free(audio);
    return level;
}

TEST(the_compressor_follows_its_curve) {
    static const double curve[][2] = {{-40, -40},    {-21, -21}, {-18, -18.5625},
                                      {-15, -17.25}, {-6, -15},  {6, -12}};
    for (size_t i = 0; i < ATC_COUNT(curve); i++) {
        assert_near(steady_level("compressor", curve[i][0]), curve[i][1], 0.02);
    }
    assert_near(steady_level("compressor knee=0 ratio=20 threshold=-40 makeup=5", 0), -33, 0.05);
    assert_near(steady_level("compressor autoMakeup=1", -40), -40 + 13.5 / 2, 0.001);
}

TEST(the_compressor_attacks_and_releases_in_the_times_given_and_hears_a_side_chain) {
    for (size_t i = 0; i < 2 * ATC_COUNT(rates); i++) {
        const int32_t rate = rates[i / 2];
        float *key = make_level(rate / 2, 0);
        for (int32_t k = 0; k < rate / 4; k++) {
            key[k] = 1;
        }
        rig bench = rig_open(i % 2 == 0 ? "compressor attack=20" : "compressor attack=0.1", rate);
        bench.side_chain = key;
        float *audio = make_level(rate / 2, 0.01F);
        rig_run(&bench, audio, rate / 2);
        if (i % 2 == 0) {
            assert_near(decibels(audio[2 * (rate / 50 - 1)] / 0.01), -13.5 * (1 - exp(-1)), 0.01);
        } else {
            assert_near(decibels(audio[2 * (rate * 37 / 100)] / 0.01), -13.5 * exp(-1), 0.02);
        }
        rig_close(&bench);
        free(audio);
        free(key);
    }
}

TEST(the_limiter_never_passes_its_ceiling) {
    for (size_t i = 0; i < 3 * ATC_COUNT(rates); i++) {
        const int32_t rate = rates[i / 3];
        const double ceiling = -1.3 * (double)i;
        float *audio = make_noise(20000, i, 1);
        for (int32_t k = 0; k < 40000; k++) {
            audio[k] *= k % 1777 == 0 ? 1e5F : (float)(k / 2500 % 3) * 0.4F;
        }
        rig bench = rig_open(describe("limiter gain=%zu ceiling=%g release=%g", 12 * (i % 3),
                                      ceiling, pow(30, (double)(i % 3))),
                             rate);
        assert_int_equal(bench.effect->latency, lround(0.003 * rate));
        rig_run(&bench, audio, 20000);
        assert_true(audio_peak(audio, 20000) <= pow(10, ceiling / 20));
        assert_near(decibels(audio_peak(audio, 20000)), ceiling, 0.01);
        rig_close(&bench);
        free(audio);
    }
}

TEST(the_limiter_looks_ahead_releases_on_time_and_keeps_a_tone_clean) {
    float *audio = make_level(9600, 0.25F);
    audio[2 * 1000] = 2;
    run_effect("limiter ceiling=0", audio, 9600);
    assert_near(audio[2 * 999 + 1], 0.25, 0);
    assert_near(audio[2 * 1072 + 1], 0.25 * 0.75, 0.003);
    assert_near(audio[2 * 1144], 1, 1e-6);
    assert_near(audio[2 * (1144 + 72 + 2400) + 1], 0.25 * (1 - 0.5 * exp(-1)), 1e-4);
    free(audio);
    audio = run_effect("limiter gain=12", make_sine(9600, RATE, 200, 1), 9600);
    assert_true(decibels(magnitude_at(audio + 9600, 4800, 600.0 / RATE) / 2400) < -100);
    free(audio);
}

TEST(the_bare_limiter_takes_separate_sides_and_any_sample) {
    atc_host host;
    assert_ok(atc_host_resolve(NULL, &host));
    atc_arena arena = {.host = &host};
    atc_limiter *limiter = atc_limiter_create(&arena, RATE, (atc_limiter_settings){0.5F, 0.001F});
    static float left[4000] = {NAN, INFINITY, 3e38F, -0.7F};
    static float right[4000] = {1, -INFINITY, 0.1F, -3e9F};
    left[3000] = 0.3F;
    right[3000] = -0.5F;
    atc_limiter_process(limiter, left, right, 1, 4000);
    for (int32_t i = 0; i < 4000; i++) {
        assert_true(fabsf(left[i]) <= 0.5F && fabsf(right[i]) <= 0.5F);
    }
    assert_true(left[3144] == 0.3F && right[3144] == -0.5F);
    atc_arena_free(&arena);
}

TEST(the_gate_opens_holds_and_closes_on_time_with_hysteresis) {
    // Between the two thresholds, above both, between them again, and below.
    static const float levels[] = {0.008F, 0.1F, 0.008F, 0.005F};
    float *audio = make_silence(4 * 9600);
    for (int32_t i = 0; i < 8 * 9600; i++) {
        audio[i] = levels[i / 2 / 9600];
    }
    run_effect("gate attack=5 range=-20", audio, 4 * 9600);
    assert_near(audio[2 * 9599] / 0.008, 0.1, 1e-6);
    assert_near(audio[2 * (9600 + 239)] / 0.1, 1 - 0.9 * exp(-1), 1e-6);
    assert_near(audio[2 * (3 * 9600 + 959)] / 0.005, 1, 1e-6);
    assert_near(audio[2 * (3 * 9600 + 959 + 4800)] / 0.005, 0.1 + 0.9 * exp(-1), 1e-6);
    free(audio);
    assert_true(steady_level("gate", -41) < -200);
    assert_near(steady_level("gate hold=0", -39), -39, 0.001);
}

// The centre of a filtered click lags by a frame or so.
static void expect_echo(const char *settings, double tempo, int32_t rate, double seconds) {
    const int32_t frames = (int32_t)(seconds * rate) + 100;
    float *audio = make_silence(frames);
    audio[0] = 1;
    rig bench = rig_open("delay mix=100", rate);
    rig_use(&bench, settings);
    bench.tempo = tempo;
    rig_run(&bench, audio, frames);
    int32_t first = 0;
    while (first < frames && audio[2 * first] == 0) {
        first++;
    }
    assert_int_equal(first, lround(seconds * rate));
    rig_close(&bench);
    free(audio);
}

TEST(the_delay_echoes_on_the_frame) {
    static const double beats[] = {4, 2, 1, 0.5, 0.25, 0.125, 0.0625, 8, 16};
    for (int32_t i = 0; i < 9; i++) {
        expect_echo(describe("division=%d feel=0", i), 233, 8000, beats[i] * 60 / 233);
    }
    expect_echo("", 120, 44100, 0.375);
    expect_echo("feel=2", 97, 192000, 60.0 / 97 / 3);
    expect_echo("sync=0 time=1", 120, 8000, 0.001);
    expect_echo("sync=0 time=4000", 120, 8000, 4);
    expect_echo("division=8", 60, 8000, 12); // 24 seconds do not fit
}

TEST(each_echo_is_filtered_and_falls_by_the_feedback) {
    const char *settings = "delay sync=0 time=100 feedback=50 mix=100 lowCut=200 highCut=12000";
    float *audio = impulse_response(settings, 4 * 4800);
    float *crossed = impulse_response(describe("%s pingPong=1", settings), 4 * 4800);
    for (int32_t n = 1; n <= 3; n++) {
        const float *echo = audio + 2 * 4800 * n;
        assert_near(decibels(magnitude_at(echo, 4800, 2000.0 / RATE)), -6.02 * (n - 1), 0.02);
        assert_near(decibels(magnitude_at(echo, 4800, 200.0 / RATE)), 6.02 - 9.03 * n, 0.02);
        assert_near(decibels(magnitude_at(echo, 4800, 12000.0 / RATE)), 6.02 - 9.03 * n, 0.02);
        const float *bounce = crossed + 2 * 4800 * n;
        assert_near(magnitude_at(bounce + (n + 1) % 2, 4800, 2000.0 / RATE), pow(0.5, n - 1), 0.01);
        assert_near(magnitude_at(bounce + n % 2, 4800, 2000.0 / RATE), 0, 1e-6);
    }
    free(audio);
    free(crossed);
    audio = impulse_response(describe("%s pingPong=1 width=0", settings), 4900);
    assert_true(audio[2 * 4801] > 0.1 && audio[2 * 4801] == audio[2 * 4801 + 1]);
    free(audio);
}

static double decay_per_second(const char *description, int32_t rate) {
    float *audio = make_silence(rate);
    audio[0] = audio[1] = 1;
    rig bench = rig_open(description, rate);
    rig_run(&bench, audio, rate);
    rig_close(&bench);
    const double fall = decibels(audio_rms(audio + 2 * (rate / 5), rate / 5) /
                                 audio_rms(audio + 2 * (4 * rate / 5), rate / 5));
    free(audio);
    return fall / 0.6;
}

TEST(the_reverb_decays_as_its_combs_predict_at_every_rate) {
    for (size_t i = 0; i < 2 * ATC_COUNT(rates); i++) {
        const int32_t size = i % 2 == 0 ? 40 : 90;
        const double expected = -decibels(0.7 + 0.0028 * size) * 44100 / 1400;
        assert_near(
            decay_per_second(describe("reverb damping=0 mix=100 size=%d", size), rates[i / 2]),
            expected, 0.08 * expected);
    }
    assert_true(decay_per_second("reverb damping=100 lowCut=1000", RATE) >
                decay_per_second("reverb damping=0 lowCut=1000", RATE) + 5);
}

TEST(the_reverb_has_its_pre_delay_width_and_cuts) {
    float *near = impulse_response("reverb mix=100 preDelay=0 width=0", 9600);
    float *far = impulse_response("reverb mix=100 preDelay=100 width=0", 9600);
    assert_near(audio_peak(far, 4800), 0, 0);
    assert_true(audio_peak(near, 4800) > 0.005 && audio_snr(far + 9600, near, 4800) > 100);
    for (int32_t i = 0; i < 9600; i++) {
        assert_near(near[2 * i], near[2 * i + 1], 1e-8);
    }
    free(near);
    free(far);
    near = impulse_response("reverb mix=100 size=0 lowCut=20 highCut=20000", RATE);
    far = impulse_response("reverb mix=100 size=0 lowCut=1000 highCut=1000", RATE);
    assert_near(magnitude_at(far, RATE, 1000.0 / RATE) / magnitude_at(near, RATE, 1000.0 / RATE),
                0.5, 0.005);
    free(near);
    free(far);
}

// A delayed ramp tells the delay at every frame.
static void expect_sweep(const char *description, double hertz, double shortest, double depth,
                         double right_lead) {
    float *audio = make_silence(RATE);
    for (int32_t i = 0; i < RATE; i++) {
        audio[2 * i] = audio[2 * i + 1] = (float)i;
    }
    run_effect(description, audio, RATE);
    for (int32_t i = 2 * 2400; i < 2 * RATE; i += 101) {
        const int32_t frame = i / 2;
        const double wave = sin(2 * ATC_PI * (hertz * frame / RATE + right_lead * (i % 2)));
        assert_near((frame - (double)audio[i]) * 1000 / RATE, shortest + depth * (1 + wave) / 2,
                    1e-3);
    }
    free(audio);
}

TEST(the_chorus_and_the_flanger_sweep_their_delays) {
    expect_sweep("chorus mix=100", 0.8, 12, 3, 0.25);
    expect_sweep("chorus mix=100 depth=100 delay=40 rate=10 width=0", 10, 40, 6, 0);
    expect_sweep("chorus mix=100 sync=1", 1, 12, 3, 0.25);
    expect_sweep("flanger mix=100 feedback=0", 0.25, 1, 5.6, 0);
    expect_sweep("flanger mix=100 feedback=0 sync=1 division=6 depth=100", 32, 1, 8, 0);
    assert_near(response_at("chorus mix=100 depth=0 delay=10.0104", RATE, 8000), 0, 0.3);
    assert_near(response_at("chorus mix=100 depth=0 delay=10 feedback=50", RATE, 1000), 6.02, 0.01);
    assert_true(response_at("flanger depth=0 feedback=0", RATE, 500) < -100);
    assert_near(response_at("flanger depth=0 mix=100 feedback=-90", RATE, 500), 20, 0.01);
}

TEST(the_phaser_is_a_row_of_all_passes_with_feedback) {
    static const int32_t stages[] = {4, 6, 8, 12};
    for (int32_t i = 0; i < 12; i++) {
        const int32_t rate = rates[i % 3];
        const double hertz = 150 + 230 * i;
        const double feedback = (i % 2 == 0 ? 0.7 : -0.6);
        const double complex s = I * warped(hertz, 800, rate);
        const int32_t count = stages[i / 3];
        const double complex row = cpow((1 - s) / (1 + s), count);
        assert_near(
            response_at(describe("phaser depth=0 stages=%d feedback=%g", i / 3, 100 * feedback),
                        rate, hertz),
            decibels(cabs(1 + row / (1 - feedback * row)) / 2), 0.01);
    }
    // Six stages put a notch at the centre, which a quarter of a cycle takes two octaves up.
    float *audio = run_effect("phaser depth=100 feedback=0", make_sine(RATE, RATE, 3200, 1), RATE);
    assert_true(audio_peak(audio + RATE - 30, 30) < 0.001);
    assert_true(audio_peak(audio + RATE / 2, 30) > 0.5);
    free(audio);
}

static double wave_of(int32_t shape, double phase) {
    const double waves[] = {sin(2 * ATC_PI * phase), asin(sin(2 * ATC_PI * phase)) * 2 / ATC_PI,
                            phase < 0.5 ? 1 : -1, 2 * phase - 1, 1 - 2 * phase};
    return waves[shape];
}

TEST(the_tremolo_has_its_shapes_and_follows_the_position) {
    for (int32_t shape = 0; shape < 5; shape++) {
        rig bench = rig_open(describe("tremolo shape=%d depth=80 feel=1 phase=90", shape), RATE);
        bench.tempo = 90;
        bench.start = 75 + 0.75 / 16;
        float *audio = make_level(RATE, 1);
        rig_run(&bench, audio, RATE);
        for (int32_t i = 0; i < 32; i++) {
            const int32_t side = i % 2;
            const int32_t eighth = i / 2;
            const double phase = fmod(1.0 / 16 + eighth / 8.0 + side * 0.25, 1);
            assert_near(audio[2 * 3000 * eighth + side], 0.6 + 0.4 * wave_of(shape, phase), 1e-6);
        }
        for (int32_t i = 2; i < 2 * RATE; i++) {
            assert_near(audio[i], audio[i - 2], 0.005);
        }
        rig_close(&bench);
        free(audio);
    }
}

TEST(a_random_wave_belongs_to_the_position_and_a_stopped_one_runs_on) {
    float *early = run_effect("tremolo shape=5", make_level(RATE, 1), RATE);
    float *late = make_level(RATE / 2, 1);
    rig bench = rig_open("tremolo shape=5", RATE);
    bench.start = 1;
    bench.stopped = true;
    rig_run(&bench, late, RATE / 2);
    for (int32_t i = 6000; i < RATE / 2; i += 12000) {
        assert_near(late[2 * i], early[RATE + 2 * i], 0);
        assert_true(early[2 * i] != early[2 * (i + 12000)]);
    }
    // A seek glides to the value of the new place.
    bench.stopped = false;
    bench.start = -1;
    float *sought = make_level(6000, 1);
    rig_run(&bench, sought, 6000);
    assert_near(sought[0], late[RATE - 2], 0.005);
    assert_near(sought[2 * 5999], early[2 * 5999], 0);
    rig_close(&bench);
    free(early);
    free(late);
    free(sought);
}

TEST(auto_pan_keeps_the_power) {
    float *audio = run_effect("tremolo mode=1 depth=100 sync=0 rate=5", make_level(9600, 1), 9600);
    for (int32_t i = 0; i < 9600; i++) {
        assert_near(hypotf(audio[2 * i], audio[2 * i + 1]), sqrt(2), 1e-6);
    }
    assert_near(audio[2 * 2400], 0, 1e-6);
    assert_near(audio[2 * 7200 + 1], 0, 1e-6);
    free(audio);
}

typedef struct tone {
    double harmonics[6]; // in dB of full scale; [0] is the offset
    double aliases;      // all else, in dB below the first harmonic
} tone;

// `hertz` is a multiple of 10.
static tone drive_tone(const char *description, int32_t hertz, double amplitude) {
    enum {
        SETTLING = 19200,
        FRAMES = 4800
    };
    float *audio = run_effect(description, make_sine(SETTLING + FRAMES, RATE, hertz, amplitude),
                              SETTLING + FRAMES);
    const float *steady = audio + 2 * SETTLING;
    double rest = 2 * pow(audio_rms(steady, FRAMES), 2);
    tone result = {0};
    for (int32_t n = 0; n * hertz < RATE / 2; n++) {
        const double size = magnitude_at(steady, FRAMES, (double)n * hertz / RATE) * 2 / FRAMES;
        rest -= size * size / (n == 0 ? 2 : 1);
        if (n < 6) {
            result.harmonics[n] = decibels(size);
        }
    }
    result.aliases = decibels(rest) / 2 - result.harmonics[1];
    free(audio);
    return result;
}

TEST(saturation_adds_the_harmonics_of_its_type_and_keeps_the_level) {
    for (int32_t type = 0; type < 3; type++) {
        const tone plain = drive_tone(describe("saturation type=%d drive=12", type), 1010, 0.25);
        assert_near(plain.harmonics[1], -12, 1);
        assert_true(plain.harmonics[3] > -45 && plain.aliases < -80);
        assert_true(type == 1 ? plain.harmonics[2] > -35 : plain.harmonics[2] < -120);
        const tone biased = drive_tone(describe("saturation type=%d bias=100", type), 1010, 0.25);
        assert_true(biased.harmonics[2] > -35 && biased.harmonics[0] < -100);
    }
    // The cubic's harmonics can be worked out: (4/27) / 4 against 1 - 3 (4/27) / 4.
    const tone cubic = drive_tone("saturation type=2 drive=0", 210, 1);
    assert_near(cubic.harmonics[3] - cubic.harmonics[1], decibels(1.0 / 24), 0.02);
}

TEST(oversampling_is_flat_and_tone_tilts) {
    const double middle = response_at("saturation", RATE, 1000);
    for (int32_t hertz = 100; hertz <= 20000; hertz += 3980) {
        assert_near(response_at("saturation", RATE, hertz), middle, 0.02);
        assert_near(response_at("saturation drive=0 type=2 mix=50", RATE, hertz), 0.04, 0.03);
    }
    assert_near(response_at("saturation tone=100", RATE, 50) - middle, -6, 0.1);
    assert_near(response_at("saturation tone=100 output=3", RATE, 15000) - middle, 8.2, 0.3);
    assert_near(response_at("distortion drive=0 tone=2000", RATE, 2000), -9.01, 0.02);
}

TEST(distortion_has_its_curves_and_little_aliasing) {
    const tone square = drive_tone("distortion type=1 drive=48 tone=20000 output=0", 110, 1);
    assert_near(square.harmonics[1], decibels(4 / ATC_PI), 0.02);
    assert_near(square.harmonics[5], decibels(4 / ATC_PI / 5), 0.02);
    const tone folded = drive_tone("distortion type=3 drive=12.0412 tone=20000 output=0", 110, 1);
    assert_near(folded.harmonics[3], decibels(2 * jn(3, 4)), 0.02);
    assert_true(drive_tone("distortion type=2 drive=0", 110, 0.5).harmonics[2] > -40);
    static const double most_aliases[] = {-90, -60, -45, -90};
    for (int32_t type = 0; type < 4; type++) {
        const tone high = drive_tone(describe("distortion type=%d", type), 2510, 0.5);
        assert_true(high.harmonics[3] > -25 && high.aliases < most_aliases[type]);
    }
}

TEST(the_bitcrusher_rounds_and_holds) {
    float *noise = make_noise(1000, 1, 1);
    float *audio = run_effect("bitcrusher bits=4 downsample=5", make_noise(1000, 1, 1), 1000);
    for (int32_t i = 0; i < 2000; i++) {
        assert_near(audio[i], rintf(noise[i / 10 * 10 + i % 2] * 8) / 8, 0);
    }
    free(audio);
    audio = run_effect("bitcrusher bits=24 downsample=2.5", make_noise(1000, 1, 1), 1000);
    int32_t steps = 1;
    for (int32_t i = 1; i < 1000; i++) {
        steps += audio[2 * i] != audio[2 * i - 2];
    }
    assert_int_equal(steps, 400);
    free(audio);
    free(noise);
}

TEST(utility_is_the_matrix_that_its_controls_say) {
    static const struct {
        const char *description;
        double left, right;
    } cases[] = {
        {"utility", 0.5, 0.1},
        {"utility gain=20", 5, 1},
        {"utility pan=100", 0, 0.1},
        {"utility pan=-50", 0.5, 0.05411961},
        {"utility width=200", 0.7, -0.1},
        {"utility mono=1 width=200", 0.3, 0.3},
        {"utility invertLeft=1", -0.5, 0.1},
        {"utility invertRight=1 mono=1", 0.2, 0.2},
    };
    for (size_t i = 0; i < ATC_COUNT(cases); i++) {
        float frame[2] = {0.5F, 0.1F};
        run_effect(cases[i].description, frame, 1);
        assert_near(frame[0], cases[i].left, 1e-6);
        assert_near(frame[1], cases[i].right, 1e-6);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(eq_bands_have_the_cookbook_responses),
        cmocka_unit_test(eq_cuts_are_butterworth_at_every_slope),
        cmocka_unit_test(the_filter_has_its_types_slopes_and_resonance),
        cmocka_unit_test(the_filter_sweeps_by_octaves_and_saturates_only_when_driven),
        cmocka_unit_test(the_compressor_follows_its_curve),
        cmocka_unit_test(
            the_compressor_attacks_and_releases_in_the_times_given_and_hears_a_side_chain),
        cmocka_unit_test(the_limiter_never_passes_its_ceiling),
        cmocka_unit_test(the_limiter_looks_ahead_releases_on_time_and_keeps_a_tone_clean),
        cmocka_unit_test(the_bare_limiter_takes_separate_sides_and_any_sample),
        cmocka_unit_test(the_gate_opens_holds_and_closes_on_time_with_hysteresis),
        cmocka_unit_test(the_delay_echoes_on_the_frame),
        cmocka_unit_test(each_echo_is_filtered_and_falls_by_the_feedback),
        cmocka_unit_test(the_reverb_decays_as_its_combs_predict_at_every_rate),
        cmocka_unit_test(the_reverb_has_its_pre_delay_width_and_cuts),
        cmocka_unit_test(the_chorus_and_the_flanger_sweep_their_delays),
        cmocka_unit_test(the_phaser_is_a_row_of_all_passes_with_feedback),
        cmocka_unit_test(the_tremolo_has_its_shapes_and_follows_the_position),
        cmocka_unit_test(a_random_wave_belongs_to_the_position_and_a_stopped_one_runs_on),
        cmocka_unit_test(auto_pan_keeps_the_power),
        cmocka_unit_test(saturation_adds_the_harmonics_of_its_type_and_keeps_the_level),
        cmocka_unit_test(oversampling_is_flat_and_tone_tilts),
        cmocka_unit_test(distortion_has_its_curves_and_little_aliasing),
        cmocka_unit_test(the_bitcrusher_rounds_and_holds),
        cmocka_unit_test(utility_is_the_matrix_that_its_controls_say),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
