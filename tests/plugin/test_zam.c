// Debian's zam-plugins, in both formats.
#include "plugin/hosting.h"

#include "base/util.h"

#include <stdlib.h>

enum {
    FRAMES = 12000
};

static const char *const formats[] = {"vst3", "clap"};

static void host_zam(hosted *self, const char *format, const char *name, const char *state) {
    char full[64];
    (void)snprintf(full, sizeof full, "%s:%s", format, name);
    host_plugin(self, (hosting){full, state, .as_effect = true});
}

TEST(all_seventeen_load_process_and_take_their_own_state) {
    static const char *const names[] = {
        "ZaMaximX2", "ZaMultiComp",  "ZaMultiCompX2", "ZamAutoSat", "ZamComp", "ZamCompX2",
        "ZamDelay",  "ZamDynamicEQ", "ZamEQ2",        "ZamGEQ31",   "ZamGate", "ZamGateX2",
        "ZamGrains", "ZamHeadX2",    "ZamPhono",      "ZamTube",    "ZamVerb"};
    float *noise = make_noise(FRAMES, 3, 0.25);
    for (size_t i = 0; i < ATC_COUNT(names); i++) {
        float *heard[2];
        for (size_t format = 0; format < 2; format++) {
            hosted self;
            host_zam(&self, formats[format], names[i], NULL);
            assert_false(atc_plugin_info_of(self.plugin)->instrument);
            heard[format] = apply_plugin(&self, noise, NULL, FRAMES);
            if (audio_rms(heard[format], FRAMES) < 0.001 || audio_peak(heard[format], FRAMES) > 4) {
                fail_msg("%s as %s: RMS %g", names[i], formats[format],
                         audio_rms(heard[format], FRAMES));
            }
            // With white space, so that it counts as new.
            char spaced[8192];
            (void)snprintf(spaced, sizeof spaced, "%s\n", saved_state(&self));
            assert_ok(atc_plugin_follow_state(self.plugin, spaced));
            assert_null(atc_effect_failure(self.effect));
            close_hosted(&self);
        }
        assert_true(audio_snr(heard[0], heard[1], FRAMES) > 100);
        // The stereo compressors leave noise this soft alone.
        const bool idle = strstr(names[i], "CompX2") != NULL || strstr(names[i], "Maxim") != NULL;
        assert_int_equal(audio_snr(heard[0], noise, FRAMES) > 60, idle);
        free(heard[0]);
        free(heard[1]);
    }
    free(noise);
}

TEST(a_mono_plugin_hears_the_middle_and_feeds_both_sides) {
    float *noise = make_noise(FRAMES, 4, 0.25);
    for (size_t format = 0; format < 2; format++) {
        hosted self;
        host_zam(&self, formats[format], "ZamEQ2", NULL); // flat to begin with
        float *out = apply_plugin(&self, noise, NULL, FRAMES);
        for (int32_t i = 0; i < 2 * FRAMES; i++) {
            assert_near(out[i], (noise[i] + noise[i ^ 1]) / 2, 1e-4);
        }
        free(out);
        close_hosted(&self);
    }
    free(noise);
}

TEST(an_impulse_comes_out_after_the_reported_latency) {
    float *impulse = calloc(FRAMES, 2 * sizeof *impulse);
    impulse[2 * 777] = impulse[2 * 777 + 1] = 0.25F;
    for (size_t format = 0; format < 2; format++) {
        hosted self;
        host_zam(&self, formats[format], "ZaMaximX2", NULL);
        assert_int_equal(atc_plugin_status_of(self.plugin).own_latency, 480);
        float *out = apply_plugin(&self, impulse, NULL, FRAMES);
        assert_int_equal(peak_frame(out, FRAMES), 777);
        free(out);
        close_hosted(&self);
    }
    free(impulse);
}

TEST(the_audio_thread_sets_a_parameter_on_its_frame) {
    float *noise = make_noise(FRAMES, 5, 0.25);
    for (size_t format = 0; format < 2; format++) {
        hosted self;
        host_zam(&self, formats[format], "ZamVerb", NULL);
        const atc_plugin_parameter wet = parameter_named(&self, "Wet / Dry");
        float *mixed = apply_plugin(&self, noise, NULL, FRAMES);
        atc_effect_reset(self.effect);
        atc_effect_set(self.effect, wet.id, wet.minimum);
        float *dry = apply_plugin(&self, noise, NULL, FRAMES);
        assert_true(audio_snr(mixed, noise, FRAMES) < 20);
        assert_true(audio_snr(dry, noise, FRAMES) > 100);
        assert_near(parameter_named(&self, "Wet / Dry").value, wet.minimum, 0);
        free(mixed);
        free(dry);
        close_hosted(&self);
    }
    free(noise);
}

// ZamVerb passes a short block dry.
TEST(a_reverb_rings_on_through_a_seam) {
    enum {
        SEAM = 5000
    };
    float *noise = make_noise(FRAMES, 6, 0.25);
    for (size_t format = 0; format < 2; format++) {
        hosted self;
        host_zam(&self, formats[format], "ZamVerb", NULL);
        float *straight = apply_plugin(&self, noise, NULL, FRAMES);
        close_hosted(&self);

        host_zam(&self, formats[format], "ZamVerb", NULL);
        const int32_t total = FRAMES + self.effect->latency;
        float *left = calloc((size_t)total, 2 * sizeof *left);
        float *right = left + total;
        for (int32_t i = 0; i < FRAMES; i++) {
            left[i] = noise[2 * i];
            right[i] = noise[2 * i + 1];
        }
        atc_effect_context start = {
            .tempo = 120, .numerator = 4, .denominator = 4, .playing = true};
        atc_effect_process(self.effect, &start, left, right, SEAM);
        start.tempo += format == 0 ? 30 : 0; // only a VST3 can say that it needs no tempo
        atc_effect_process(self.effect, &start, left + SEAM, right + SEAM, total - SEAM);
        for (int32_t i = 0; i < FRAMES; i++) {
            assert_near(left[self.effect->latency + i], straight[2 * i], 1e-6);
        }
        free(left);
        free(straight);
        close_hosted(&self);
    }
    free(noise);
}

// As VST3s, these read no bus but the first.
TEST(a_side_chain_opens_a_clap_gate) {
    float *noise = make_noise(FRAMES, 7, 0.25);
    hosted self;
    host_zam(&self, "clap", "ZamGateX2", NULL);
    atc_effect_set(self.effect, parameter_named(&self, "Sidechain").id, 1);
    atc_effect_set(self.effect, parameter_named(&self, "Threshold").id, -30);
    float *shut = apply_plugin(&self, noise, NULL, FRAMES);
    float *opened = apply_plugin(&self, noise, noise, FRAMES);
    assert_true(audio_rms(shut + FRAMES, FRAMES / 2) < 0.001);
    assert_true(audio_snr(opened + FRAMES, noise + FRAMES, FRAMES / 2) > 60);
    free(shut);
    free(opened);
    free(noise);
    close_hosted(&self);
}

int main(void) {
    use_test_plugins();
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(all_seventeen_load_process_and_take_their_own_state),
        cmocka_unit_test(a_mono_plugin_hears_the_middle_and_feeds_both_sides),
        cmocka_unit_test(an_impulse_comes_out_after_the_reported_latency),
        cmocka_unit_test(the_audio_thread_sets_a_parameter_on_its_frame),
        cmocka_unit_test(a_reverb_rings_on_through_a_seam),
        cmocka_unit_test(a_side_chain_opens_a_clap_gate),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
