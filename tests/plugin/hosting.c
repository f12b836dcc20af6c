#include "plugin/hosting.h"

#include "base/host.h"
#include "base/thread.h"
#include "plugin/internal.h"

#include <stdlib.h>

void use_test_plugins(void) {
    (void)setenv("XDG_CACHE_HOME", ATC_BUILD_DIR "/tests/cache", 1);
    (void)setenv("HOME", temp_path("home"), 1);
    (void)setenv("VST3_PATH", TEST_PLUGINS, 1);
    (void)setenv("CLAP_PATH", TEST_PLUGINS, 1);
    (void)setenv("ATTACCA_PLUGIN_TIMEOUT", "200", 1);
}

atc_plugins_options patient_options(void) {
    atc_plugins_options options = atc_plugins_options_defaults();
    options.program = ATTACCA_PROGRAM;
    options.device_frames = DEVICE_FRAMES;
    options.scan_seconds = options.request_seconds = 200;
    options.live_seconds = options.offline_seconds = 200;
    return options;
}

atc_status try_hosting(hosted *self, hosting how) {
    memset(self, 0, sizeof *self);
    test_host_init(&self->memory);
    assert_ok(atc_host_resolve(&self->memory.host, &self->host));
    self->arena.host = &self->host;
    atc_plugins_options options = how.options != NULL ? *how.options : patient_options();
    options.host = &self->host;
    assert_ok(atc_plugins_create(&options, &self->plugins));
    const atc_plugin_info *info = NULL;
    ATC_TRY(atc_plugins_find_named(self->plugins, how.name, &info));
    const atc_plugin_request request = {
        .format = info->format,
        .class_id = info->class_id,
        .state = how.state,
        .owner = "track \"Lead\"",
        .setup = {.host = &self->host,
                  .sample_rate = how.sample_rate != 0 ? how.sample_rate : PLUGIN_RATE,
                  .max_frames = 256,
                  .offline = !how.live},
    };
    return how.as_effect
               ? atc_plugin_create_effect(self->plugins, &request, &self->effect, &self->plugin)
               : atc_plugin_create_instrument(self->plugins, &request, &self->instrument,
                                              &self->plugin);
}

void host_plugin(hosted *self, hosting how) {
    if (try_hosting(self, how) != ATC_OK) {
        fail_msg("%s: %s", how.name, self->memory.diagnostics[0].message);
    }
}

void close_hosted(hosted *self) {
    atc_instrument_destroy(self->instrument);
    atc_effect_destroy(self->effect);
    atc_plugins_destroy(self->plugins);
    atc_arena_free(&self->arena);
    assert_int_equal(self->memory.live_allocations, 0);
}

// Stands in for the time that passes between the calls of a sound device.
static void let_it_catch_up(const atc_plugin *plugin) {
    const atc_wire *wire = plugin->feed.wire;
    for (int32_t turns = 0; !plugin->feed.offline && atc_plugin_failure(plugin) == NULL &&
                            wire->blocks_taken != wire->blocks_written;) {
        keep_waiting(&turns);
    }
}

float *play_messages(hosted *self, const atc_message *messages, size_t count, int32_t frames,
                     int32_t block) {
    const int32_t latency = atc_plugin_latency(self->plugin);
    float *out = calloc((size_t)frames + (size_t)latency, 2 * sizeof *out);
    atc_message *due = calloc(count + 1, sizeof *due);
    size_t next = 0;
    for (int32_t done = 0; done < frames + latency; done += block) {
        const int32_t run = atc_min32(block, frames + latency - done);
        size_t taken = 0;
        for (; next < count && messages[next].offset < (uint32_t)(done + run); taken++) {
            due[taken] = messages[next++];
            due[taken].offset -= (uint32_t)done;
        }
        atc_instrument_render(self->instrument, due, taken, out + 2 * done, (size_t)run);
        let_it_catch_up(self->plugin);
    }
    free(due);
    return memmove(out, out + 2 * latency, 2 * (size_t)frames * sizeof *out);
}

float *apply_plugin(hosted *self, const float *input, const float *side_chain, int32_t frames) {
    const int32_t total = frames + self->effect->latency;
    float *planes = calloc((size_t)total, 4 * sizeof *planes);
    float *out = calloc((size_t)frames, 2 * sizeof *out);
    for (int32_t i = 0; i < 2 * frames; i++) {
        planes[i % 2 * total + i / 2] = input[i];
        planes[(2 + i % 2) * total + i / 2] = side_chain != NULL ? side_chain[i] : 0;
    }
    atc_effect_context context = {.tempo = 120, .numerator = 4, .denominator = 4, .playing = true};
    if (side_chain != NULL) {
        context.side_chain[0] = planes + 2 * total;
        context.side_chain[1] = planes + 3 * total;
    }
    atc_effect_process(self->effect, &context, planes, planes + total, total);
    for (int32_t i = 0; i < 2 * frames; i++) {
        out[i] = planes[i % 2 * total + self->effect->latency + i / 2];
    }
    free(planes);
    return out;
}

atc_plugin_parameter parameter_named(hosted *self, const char *name) {
    const atc_plugin_parameter *parameters = NULL;
    int32_t count = 0;
    assert_ok(atc_plugin_parameters(self->plugin, &self->arena, &parameters, &count));
    for (int32_t i = 0; i < count; i++) {
        if (strcmp(parameters[i].name, name) == 0) {
            return parameters[i];
        }
    }
    fail_msg("there is no parameter %s", name);
    return (atc_plugin_parameter){0};
}

const char *saved_state(hosted *self) {
    const char *state = NULL;
    assert_ok(atc_plugin_save_state(self->plugin, &self->arena, &state));
    return state;
}

atc_message message_at(uint32_t frame, atc_message_type type, int32_t channel, int32_t number,
                       float value) {
    atc_message message = atc_message_make(type, channel, number, value);
    message.offset = frame;
    return message;
}

int64_t peak_frame(const float *samples, int64_t frames) {
    int64_t loudest = 0;
    for (int64_t i = 0; i < frames; i++) {
        loudest = fabsf(samples[2 * i]) > fabsf(samples[2 * loudest]) ? i : loudest;
    }
    return loudest;
}

void keep_waiting(int32_t *turns) {
    assert_true(++*turns < 100000);
    atc_sleep_microseconds(500);
}
