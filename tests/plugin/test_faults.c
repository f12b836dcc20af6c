// Plugins that crash, hang or write NaN.
#include "plugin/hosting.h"

#include "plugin/internal.h"

#include <stdlib.h>
#include <sys/wait.h>

static const char *const formats[] = {"vst3:DPF Probe", "clap:DPF Probe"};

static const struct {
    int32_t key;
    const char *sentence;
} faults[] = {
    {PROBE_CRASH, "the plugin \"DPF Probe\" of track \"Lead\" crashed"},
    {PROBE_HANG, "the plugin \"DPF Probe\" of track \"Lead\" stopped responding"},
    {PROBE_NAN, "the plugin \"DPF Probe\" of track \"Lead\" wrote NaN"},
};

static atc_plugins_options options_for(int32_t key) {
    atc_plugins_options options = patient_options();
    options.standard_folders = false;
    if (key == PROBE_HANG) {
        options.live_seconds = options.offline_seconds = 0.5;
    }
    return options;
}

// One call of a sound device. Returns the peak, which a NaN makes NaN.
static double pull(hosted *self, int32_t key) {
    float out[2 * DEVICE_FRAMES];
    const atc_message note = atc_message_make(ATC_MESSAGE_NOTE_ON, 0, key, 100);
    atc_instrument_render(self->instrument, &note, key != 0, out, DEVICE_FRAMES);
    double peak = 0;
    for (size_t i = 0; i < ATC_COUNT(out); i++) {
        peak = fabsf(out[i]) <= peak || isnan(peak) ? peak : fabsf(out[i]);
    }
    return peak;
}

static atc_plugin_notice play_until_notice(hosted *self) {
    atc_plugin_notice notice;
    for (int32_t turns = 0; !atc_plugins_next_notice(self->plugins, &notice);) {
        const atc_wire *wire = self->plugin->feed.wire;
        if (wire->blocks_taken == wire->blocks_written) {
            assert_true(pull(self, 0) <= 1);
        }
        keep_waiting(&turns);
    }
    return notice;
}

static void expect_restart(hosted *self) {
    atc_plugin_notice notice;
    int32_t turns = 0;
    while (!atc_plugins_next_notice(self->plugins, &notice)) {
        keep_waiting(&turns);
    }
    assert_string_equal(notice.id, "plugin-restarted");
}

TEST(offline_a_fault_is_final_and_silent) {
    for (size_t i = 0; i < 2 * ATC_COUNT(faults); i++) {
        const atc_plugins_options options = options_for(faults[i / 2].key);
        hosted self;
        host_plugin(&self, (hosting){formats[i % 2], .options = &options});
        const atc_message notes[] = {
            message_at(2000, ATC_MESSAGE_NOTE_ON, 0, faults[i / 2].key, 100),
            message_at(3000, ATC_MESSAGE_NOTE_ON, 0, 60, 100)};
        float *out = play_messages(&self, notes, 2, 40000, 512);
        for (int32_t j = 0; j < 2 * 40000; j++) {
            assert_true(out[j] == 0);
        }
        assert_contains(atc_plugin_failure(self.plugin), faults[i / 2].sentence);
        assert_false(atc_instrument_is_sounding(self.instrument));
        assert_int_equal(atc_plugin_set_parameter(self.plugin, 0, 0), ATC_IO_ERROR);
        free(out);
        close_hosted(&self);
    }
}

TEST(live_it_restarts_with_its_state_and_controllers) {
    for (size_t i = 0; i < 2 * ATC_COUNT(faults); i++) {
        const atc_plugins_options options = options_for(faults[i / 2].key);
        hosted self;
        host_plugin(&self, (hosting){formats[i % 2], .live = true, .options = &options});
        assert_ok(atc_plugin_set_parameter(self.plugin, parameter_named(&self, "Level").id, 0.5));
        for (int32_t turns = 0; atc_plugin_status_of(self.plugin).revision == 0;) {
            keep_waiting(&turns);
        }
        const atc_message volume = message_at(0, ATC_MESSAGE_CONTROL, 2, 7, 33);
        free(play_messages(&self, &volume, 1, 1, DEVICE_FRAMES));
        (void)pull(&self, faults[i / 2].key);
        const atc_plugin_notice notice = play_until_notice(&self);
        assert_string_equal(notice.id, "plugin-failed");
        assert_contains(notice.message, faults[i / 2].sentence);
        expect_restart(&self);

        const atc_message note = message_at(300, ATC_MESSAGE_NOTE_ON, 0, 60, 100);
        float *out = play_messages(&self, &note, 1, 1000, DEVICE_FRAMES);
        assert_near(out[0], 0.5 * probe_code(0xB2, 7, 33), 0);
        assert_near(out[2 * 300], 0.5 * probe_code(0x90, 60, 100), 0);
        assert_int_equal(atc_plugin_status_of(self.plugin).restarts, 1);
        free(out);
        close_hosted(&self);
    }
}

// The limits are minutes away, so only an audio thread that never waits gets through this.
TEST(live_a_frozen_process_holds_nothing_up_and_then_catches_up) {
    const atc_plugins_options options = options_for(0);
    hosted self;
    host_plugin(&self, (hosting){formats[1], .live = true, .options = &options});
    const pid_t pid = self.plugin->child.pid;
    siginfo_t info;
    assert_int_equal(kill(pid, SIGSTOP), 0);
    assert_int_equal(waitid(P_PID, (id_t)pid, &info, WSTOPPED | WNOWAIT), 0);
    for (int32_t i = 0; i < 3000; i++) { // more than the rings hold
        assert_near(pull(&self, 0), 0, 0);
    }
    assert_int_equal(atc_plugin_status_of(self.plugin).late_frames,
                     3000 * DEVICE_FRAMES - atc_plugin_latency(self.plugin));
    assert_int_equal(kill(pid, SIGCONT), 0);
    free(play_messages(&self, NULL, 0, 1, DEVICE_FRAMES));
    const atc_message note = message_at(300, ATC_MESSAGE_NOTE_ON, 0, 60, 100);
    float *out = play_messages(&self, &note, 1, 1000, DEVICE_FRAMES);
    assert_int_equal(peak_frame(out, 1000), 300);
    assert_int_equal(atc_plugin_status_of(self.plugin).restarts, 0);
    free(out);
    close_hosted(&self);
    assert_int_not_equal(kill(pid, 0), 0);
}

TEST(one_that_keeps_failing_is_left_stopped_and_keeps_its_state) {
    const atc_plugins_options options = options_for(0);
    hosted self;
    host_plugin(&self, (hosting){formats[0], .live = true, .options = &options});
    assert_ok(atc_plugin_set_parameter(self.plugin, parameter_named(&self, "Level").id, 0.5));
    const char *saved = saved_state(&self);
    for (int32_t i = 0; i < 5; i++) {
        (void)pull(&self, PROBE_CRASH);
        assert_string_equal(play_until_notice(&self).id, "plugin-failed");
        expect_restart(&self);
    }
    (void)pull(&self, PROBE_CRASH);
    assert_string_equal(play_until_notice(&self).id, "plugin-stopped");
    assert_string_equal(saved_state(&self), saved);
    atc_plugin_restart(self.plugin);
    expect_restart(&self);
    assert_near(parameter_named(&self, "Level").value, 0.5, 0);
    close_hosted(&self);
}

TEST(a_change_of_latency_is_told) {
    const atc_plugins_options options = options_for(0);
    hosted self;
    host_plugin(&self, (hosting){"CLAP Probe", .live = true, .options = &options});
    (void)pull(&self, PROBE_LENGTHEN_LATENCY);
    assert_string_equal(play_until_notice(&self).id, "plugin-latency");
    assert_int_not_equal(atc_plugin_follow_state(self.plugin, ""), ATC_OK);
    close_hosted(&self);

    host_plugin(&self, (hosting){"CLAP Probe", .options = &options});
    (void)pull(&self, PROBE_LENGTHEN_LATENCY);
    for (int32_t turns = 0; atc_plugin_failure(self.plugin) == NULL; keep_waiting(&turns)) {
        (void)pull(&self, 0);
    }
    assert_contains(atc_plugin_failure(self.plugin), "changed its latency");
    close_hosted(&self);
}

TEST(what_cannot_load_says_why) {
    const atc_plugins_options options = options_for(0);
    const struct {
        hosting how;
        const char *reason;
    } cases[] = {
        {{formats[0], "not base64!", .options = &options}, "not base64"},
        {{formats[0], "/////w==", .options = &options}, "refused its saved state"},
        {{"CLAP Probe", .sample_rate = 8000, .options = &options}, "at this sample rate"},
    };
    for (size_t i = 0; i < ATC_COUNT(cases); i++) {
        hosted self;
        assert_int_equal(try_hosting(&self, cases[i].how), ATC_IO_ERROR);
        assert_null(self.instrument);
        assert_contains(expect_diagnostic(&self.memory, "plugin-failed")->message, cases[i].reason);
        close_hosted(&self);
    }
}

TEST(any_allocation_may_fail) {
    const atc_plugins_options options = options_for(0);
    hosted self;
    host_plugin(&self, (hosting){formats[1], .options = &options});
    const atc_plugin_request request = {
        .format = "clap",
        .class_id = "attacca.dpf-probe",
        .setup = {.host = &self.host, .sample_rate = PLUGIN_RATE, .max_frames = 64}};
    atc_effect *effect = NULL;
    int32_t failures = 0;
    for (; effect == NULL; failures++) {
        self.memory.fail_allocation = self.memory.allocations + 1 + failures;
        const atc_status status = atc_plugin_create_effect(self.plugins, &request, &effect, NULL);
        assert_int_equal(status, effect != NULL ? ATC_OK : ATC_OUT_OF_MEMORY);
    }
    assert_true(failures > 3);
    atc_effect_destroy(effect);
    close_hosted(&self);
}

int main(void) {
    use_test_plugins();
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(offline_a_fault_is_final_and_silent),
        cmocka_unit_test(live_it_restarts_with_its_state_and_controllers),
        cmocka_unit_test(live_a_frozen_process_holds_nothing_up_and_then_catches_up),
        cmocka_unit_test(one_that_keeps_failing_is_left_stopped_and_keeps_its_state),
        cmocka_unit_test(a_change_of_latency_is_told),
        cmocka_unit_test(what_cannot_load_says_why),
        cmocka_unit_test(any_allocation_may_fail),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
