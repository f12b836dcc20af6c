// What each test instrument is sent, and when.
#include "plugin/hosting.h"

#include "attacca/midi.h"
#include "base/util.h"

#include <stdlib.h>

typedef struct probe {
    const char *name;
    bool complete; // is told of SysEx, loops and side chains
    bool has_level;
} probe;

static const probe probes[] = {
    {"vst3:DPF Probe", false, true},
    {"clap:DPF Probe", false, true},
    {"CLAP Probe", true, false},
#ifdef ATC_TEST_JUCE
    {"JUCE Probe", true, true},
#endif
};

#define EACH_PROBE(each) \
    for (const probe *(each) = probes; (each) < probes + ATC_COUNT(probes); (each)++)

static float code_of(const atc_message *message) {
    uint8_t bytes[3] = {0};
    const size_t size = atc_midi_encode(message, bytes);
    return probe_code(bytes[0], bytes[1], size == 3 ? bytes[2] : 0);
}

// The left side holds these messages and nothing else.
static void expect_messages(const char *name, const float *out, int32_t frames,
                            const atc_message *messages, size_t count) {
    size_t next = 0;
    for (int32_t frame = 0; frame < frames; frame++) {
        float expected = 0;
        for (; next < count && messages[next].offset == (uint32_t)frame; next++) {
            expected += code_of(&messages[next]);
        }
        if (out[2 * frame] != expected) {
            fail_msg("%s, frame %d: %06lx, not %06lx", name, (int)frame,
                     lround(out[2 * frame] * 0x1p24), lround(expected * 0x1p24));
        }
    }
    assert_int_equal(next, count);
}

TEST(notes_start_on_their_frames_whatever_the_block) {
    enum {
        NOTES = 127,
        FRAMES = 70000, // past the end of the ring
    };
    atc_message messages[2 * NOTES];
    for (int32_t i = 0; i < NOTES; i++) {
        // On and beside the edges of blocks, and with every velocity.
        const uint32_t frame = i == 0 ? 0 : (uint32_t)(512 * i + i % 3 - 1 + i / 100 * 1024);
        messages[2 * i] = message_at(frame, ATC_MESSAGE_NOTE_ON, i % 16, 10 + i % 80, (float)i + 1);
        messages[2 * i + 1] =
            message_at(frame + 1 + (uint32_t)i, ATC_MESSAGE_NOTE_OFF, i % 16, 10 + i % 80, 64);
    }
    const int32_t blocks[] = {1, 333, 20000, DEVICE_FRAMES - 7};
    EACH_PROBE(each) {
        for (size_t i = 0; i < ATC_COUNT(blocks); i++) {
            hosted self;
            host_plugin(&self, (hosting){each->name, .live = i == 3});
            const int64_t allocations = self.memory.allocations;
            float *out = play_messages(&self, messages, ATC_COUNT(messages), FRAMES, blocks[i]);
            expect_messages(each->name, out, FRAMES, messages, ATC_COUNT(messages));
            assert_int_equal(self.memory.allocations, allocations);
            assert_int_equal(atc_plugin_status_of(self.plugin).late_frames, 0);
            free(out);
            close_hosted(&self);
        }
    }
}

TEST(controllers_bend_and_pressure_arrive_whole) {
    atc_message messages[128 + 7] = {
        message_at(3, ATC_MESSAGE_BEND, 0, 0, -8192),
        message_at(4, ATC_MESSAGE_BEND, 0, 0, 0),
        message_at(5, ATC_MESSAGE_BEND, 15, 0, 8191),
        message_at(6, ATC_MESSAGE_BEND, 2, 0, 1234),
        message_at(7, ATC_MESSAGE_CHANNEL_PRESSURE, 3, 0, 99),
        message_at(8, ATC_MESSAGE_KEY_PRESSURE, 4, 61, 45),
        message_at(9, ATC_MESSAGE_CONTROL, 5, 64, 127),
    };
    for (int32_t i = 0; i < 128; i++) {
        messages[7 + i] = message_at(10 + 11 * (uint32_t)i, ATC_MESSAGE_CONTROL, 1, 74, (float)i);
    }
    EACH_PROBE(each) {
        hosted self;
        host_plugin(&self, (hosting){.name = each->name});
        float *out = play_messages(&self, messages, ATC_COUNT(messages), 2000, 100);
        expect_messages(each->name, out, 2000, messages, ATC_COUNT(messages));
        free(out);
        close_hosted(&self);
    }
}

TEST(sysex_arrives_whole) {
    static uint8_t bytes[3][5000];
    const uint32_t sizes[] = {6, 16, 5000};
    atc_message messages[3];
    for (uint32_t i = 0; i < 3; i++) {
        for (uint32_t j = 0; j < sizes[i]; j++) {
            bytes[i][j] = (uint8_t)((7 * j + i) % 128);
        }
        bytes[i][0] = 0xF0;
        bytes[i][sizes[i] - 1] = 0xF7;
        messages[i] = message_at(100 + i, ATC_MESSAGE_SYSEX, 0, 0, 0);
        messages[i].data = bytes[i];
        messages[i].data_size = sizes[i];
    }
    EACH_PROBE(each) {
        if (each->complete) {
            hosted self;
            host_plugin(&self, (hosting){.name = each->name});
            float *out = play_messages(&self, messages, 3, 200, 64);
            for (uint32_t i = 0; i < 3; i++) {
                assert_near(out[2 * (100 + i)], probe_sysex(bytes[i], sizes[i]), 0);
            }
            free(out);
            close_hosted(&self);
        }
    }
}

TEST(releasing_all_lifts_each_key_and_the_pedal) {
    atc_message messages[] = {
        message_at(0, ATC_MESSAGE_NOTE_ON, 0, 60, 100),
        message_at(1, ATC_MESSAGE_NOTE_ON, 0, 62, 100),
        message_at(2, ATC_MESSAGE_CONTROL, 0, 64, 127),
        message_at(3, ATC_MESSAGE_NOTE_OFF, 0, 62, 64),
        message_at(700, ATC_MESSAGE_RELEASE_ALL, 0, 0, 0),
        message_at(800, ATC_MESSAGE_NOTE_OFF, 0, 60, 64),
    };
    EACH_PROBE(each) {
        hosted self;
        host_plugin(&self, (hosting){.name = each->name});
        float *out = play_messages(&self, messages, ATC_COUNT(messages), 1000, 256);
        assert_near(out[2 * 700], probe_code(0x80, 60, 64) + probe_code(0xB0, 64, 0), 0);
        assert_near(out[2 * 800], 0, 0);
        free(out);
        assert_true(atc_instrument_is_sounding(self.instrument));
        free(play_messages(&self, NULL, 0, 2 * PLUGIN_RATE, 4096));
        assert_false(atc_instrument_is_sounding(self.instrument));
        close_hosted(&self);
    }
}

// Asks every question, one a frame, under a context that lasts `frames`.
static void ask_under(hosted *self, const atc_effect_context *context, float *out, int32_t frames) {
    atc_message questions[PROBE_KEYS - PROBE_TEMPO];
    for (int32_t i = 0; i < PROBE_KEYS - PROBE_TEMPO; i++) {
        questions[i] = message_at((uint32_t)i, ATC_MESSAGE_NOTE_ON, 0, PROBE_TEMPO + i, 100);
    }
    atc_plugin_set_context(self->plugin, context);
    atc_instrument_render(self->instrument, questions, ATC_COUNT(questions), out, (size_t)frames);
}

static double answer(const float *out, int32_t key) {
    return (double)out[2 * (key - PROBE_TEMPO) + 1] * PROBE_SCALE;
}

static void expect_context(const probe *each, const float *out, const atc_effect_context *context) {
    assert_near(answer(out, PROBE_TEMPO), context->tempo, 1e-4);
    assert_near(answer(out, PROBE_NUMERATOR), context->numerator, 0);
    assert_near(answer(out, PROBE_DENOMINATOR), context->denominator, 0);
    assert_near(answer(out, PROBE_PLAYING), context->playing, 0);
    assert_near(answer(out, PROBE_POSITION), context->position, 1e-5);
    assert_near(answer(out, PROBE_OFFSET), PROBE_OFFSET - PROBE_TEMPO, 0);
    if (each->complete) {
        assert_near(answer(out, PROBE_BAR_START), context->bar_start, 1e-5);
        assert_near(answer(out, PROBE_SECONDS), context->seconds, 2e-5);
        assert_near(answer(out, PROBE_LOOP_START), context->loop_start, 0);
        assert_near(answer(out, PROBE_LOOP_END), context->loop_end, 0);
        assert_near(answer(out, PROBE_LOOPING), context->looping, 0);
        assert_near(answer(out, PROBE_OFFLINE), 1, 0);
    }
}

TEST(a_block_ends_wherever_the_context_changes) {
    enum {
        STEPS = 6,
        SPAN = 100,
    };
    atc_effect_context contexts[STEPS] = {{.tempo = 97.5,
                                           .position = 7.25,
                                           .seconds = 4.5,
                                           .bar_start = 6,
                                           .numerator = 3,
                                           .denominator = 4,
                                           .playing = true}};
    for (int32_t i = 1; i < STEPS; i++) {
        contexts[i] = atc_effect_context_after(&contexts[i - 1], SPAN, PLUGIN_RATE);
        contexts[i].tempo += i == 1 ? 40 : 0;
        contexts[i].position -= i == 2 ? 1 : 0;
        contexts[i].numerator += i == 3 ? 2 : 0;
        contexts[i].looping = i >= 4;
        contexts[i].loop_start = i >= 4 ? 3 : 0;
        contexts[i].loop_end = i >= 4 ? 12 : 0;
        contexts[i].playing = i != 5;
    }
    EACH_PROBE(each) {
        hosted self;
        host_plugin(&self, (hosting){.name = each->name});
        const int32_t latency = atc_plugin_latency(self.plugin);
        float *out = calloc((size_t)latency + STEPS * SPAN, 2 * sizeof *out);
        for (int32_t i = 0; i < STEPS; i++) {
            ask_under(&self, &contexts[i], out + 2 * i * SPAN, SPAN);
        }
        atc_instrument_render(self.instrument, NULL, 0, out + 2 * STEPS * SPAN, (size_t)latency);
        for (int32_t i = 0; i < STEPS; i++) {
            const float *answers = out + 2 * (latency + i * SPAN);
            expect_context(each, answers, &contexts[i]);
            assert_near(answer(answers, PROBE_FRAMES), i < STEPS - 1 ? SPAN : 1024, 0);
        }
        free(out);
        close_hosted(&self);
    }
}

static double level_heard(hosted *self) {
    const atc_message note = message_at(5, ATC_MESSAGE_NOTE_ON, 0, 60, 100);
    float *out = play_messages(self, &note, 1, 10, DEVICE_FRAMES);
    const double level = out[2 * 5] / code_of(&note);
    free(out);
    return level;
}

TEST(a_parameter_is_listed_set_saved_and_undone) {
    EACH_PROBE(each) {
        if (!each->has_level) {
            continue;
        }
        hosted self;
        host_plugin(&self, (hosting){each->name, .live = true});
        const atc_plugin_parameter *parameters = NULL;
        int32_t count = 0;
        assert_ok(atc_plugin_parameters(self.plugin, &self.arena, &parameters, &count));
        assert_in_range(count, 1, 2); // and not the 2,080 that stand for controllers
        const atc_plugin_parameter level = parameter_named(&self, "Level");
        assert_true(level.value == 1 && level.minimum == 0 && level.maximum == 1);
        const char *loud = saved_state(&self);

        // Nothing is playing, and the change must reach the state all the same.
        assert_ok(atc_plugin_set_parameter(self.plugin, level.id, 0.25));
        assert_int_equal(atc_plugin_set_parameter(self.plugin, 987654, 0), ATC_UNKNOWN_NAME);
        for (int32_t turns = 0; atc_plugin_status_of(self.plugin).revision == 0;) {
            keep_waiting(&turns);
        }
        assert_ok(atc_plugin_follow_state(self.plugin, loud)); // the song has not changed
        const char *soft = saved_state(&self);
        assert_contains(parameter_named(&self, "Level").text, "0.25");
        assert_near(level_heard(&self), 0.25, 0);

        hosted again;
        host_plugin(&again, (hosting){each->name, .state = soft});
        assert_near(level_heard(&again), 0.25, 0);
        assert_near(parameter_named(&again, "Level").value, 0.25, 0);
        close_hosted(&again);

        assert_ok(atc_plugin_follow_state(self.plugin, loud));
        assert_near(level_heard(&self), 1, 0);
        close_hosted(&self);
    }
}

TEST(an_insert_gets_its_input_and_its_side_chain) {
    enum {
        FRAMES = 70000
    };
    float *input = make_noise(FRAMES, 1, 0.5);
    float *side_chain = make_noise(FRAMES, 2, 0.5);
    EACH_PROBE(each) {
        if (!each->complete) {
            continue;
        }
        hosted self;
        host_plugin(&self, (hosting){each->name, .as_effect = true});
        float *mixed = apply_plugin(&self, input, side_chain, FRAMES);
        atc_effect_reset(self.effect);
        float *plain = apply_plugin(&self, input, NULL, FRAMES);
        for (int32_t i = 0; i < 2 * FRAMES; i++) {
            assert_near(mixed[i], input[i] + side_chain[i] / 2, 0);
            assert_near(plain[i], input[i], 0);
        }
        free(mixed);
        free(plain);
        close_hosted(&self);
    }
    free(input);
    free(side_chain);
}

TEST(a_clap_insert_is_told_of_a_jump_on_its_frame) {
    assert_int_equal(setenv("PROBE_JUMPS", "1", 1), 0);
    hosted self;
    host_plugin(&self, (hosting){"CLAP Probe", .as_effect = true});
    assert_int_equal(unsetenv("PROBE_JUMPS"), 0);
    const int32_t total = self.effect->latency + 1000;
    float *left = calloc((size_t)total, 2 * sizeof *left);
    float *right = left + total;
    atc_effect_context context = {.tempo = 120, .numerator = 4, .denominator = 4, .playing = true};
    atc_effect_process(self.effect, &context, left, right, 300);
    context.position = 16;
    atc_effect_process(self.effect, &context, left + 300, right + 300, total - 300);
    for (int32_t i = 0; i < 1000; i++) {
        assert_near(right[self.effect->latency + i] * PROBE_SCALE, i == 300 ? 16 : 0, 0);
    }
    free(left);
    close_hosted(&self);
}

int main(void) {
    use_test_plugins();
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(notes_start_on_their_frames_whatever_the_block),
        cmocka_unit_test(controllers_bend_and_pressure_arrive_whole),
        cmocka_unit_test(sysex_arrives_whole),
        cmocka_unit_test(releasing_all_lifts_each_key_and_the_pedal),
        cmocka_unit_test(a_block_ends_wherever_the_context_changes),
        cmocka_unit_test(a_parameter_is_listed_set_saved_and_undone),
        cmocka_unit_test(an_insert_gets_its_input_and_its_side_chain),
        cmocka_unit_test(a_clap_insert_is_told_of_a_jump_on_its_frame),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
