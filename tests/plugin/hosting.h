// What the tests of plugins share.
#ifndef ATC_TESTS_HOSTING_H
#define ATC_TESTS_HOSTING_H

#include "plugin/fixtures/probe.h"
#include "plugin/plugin.h"
#include "support/audio.h"
#include "support/program.h"

#define TEST_PLUGINS ATC_BUILD_DIR "/tests/plugins"
#define PLUGIN_RATE 48000
#define DEVICE_FRAMES 256

// Points this program, and those that it starts, at the test plugins and at a cache of the tests'.
void use_test_plugins(void);

// With limits that a busy machine cannot reach.
atc_plugins_options patient_options(void);

typedef struct hosted {
    test_host memory;
    atc_host host;
    atc_plugins *plugins;
    atc_plugin *plugin;
    atc_instrument *instrument;
    atc_effect *effect;
    atc_arena arena;
} hosted;

typedef struct hosting {
    const char *name, *state;
    bool as_effect, live;
    int32_t sample_rate;                // 0 for PLUGIN_RATE
    const atc_plugins_options *options; // or null
} hosting;

// Close it whether or not this fails. Closing checks that all memory was given back.
atc_status try_hosting(hosted *self, hosting how);
void host_plugin(hosted *self, hosting how);
void close_hosted(hosted *self);

// These return `frames` frames with the latency dropped, for free(). Offsets count from the start.
float *play_messages(hosted *self, const atc_message *messages, size_t count, int32_t frames,
                     int32_t block);
float *apply_plugin(hosted *self, const float *input, const float *side_chain, int32_t frames);

// Fails the test if there is none.
atc_plugin_parameter parameter_named(hosted *self, const char *name);
const char *saved_state(hosted *self);

atc_message message_at(uint32_t frame, atc_message_type type, int32_t channel, int32_t number,
                       float value);

// The frame with the largest left sample.
int64_t peak_frame(const float *samples, int64_t frames);

// Sleeps a moment, and fails the test after a minute or more of that.
void keep_waiting(int32_t *turns);

#endif
