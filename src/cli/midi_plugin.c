#include "cli/midi_plugin.h"

#include "base/host.h"
#include "base/maths.h"
#include "cli/plugin_catalog.h"
#include "cli/text.h"

#include <stdlib.h>

// The transport moves in steps of its own, so that what a plugin is told does not depend on
// --block.
#define STEP_FRAMES 128

typedef struct atc_midi_plugin {
    atc_host host;
    atc_plugin *plugin;
    atc_effect *effect; // or null for an instrument
    float gain;
    size_t left; // frames at the end of `step` that are not handed out yet
    float step[2 * STEP_FRAMES];
} atc_midi_plugin;

atc_status atc_midi_plugin_open(atc_midi_piece *piece, const atc_piece_request *request) {
    atc_plugins *plugins = atc_cli_plugins();
    atc_midi_plugin *self = piece->plugin = calloc(1, sizeof *self);
    if (self == NULL || plugins == NULL) {
        return ATC_OUT_OF_MEMORY;
    }
    const atc_plugin_info *info = NULL;
    ATC_TRY(atc_host_resolve(request->host, &self->host));
    ATC_TRY(atc_plugins_find_named(plugins, request->plugin, &info));
    const atc_plugin_request wanted = {.format = info->format,
                                       .class_id = info->class_id,
                                       .setup = {.host = &self->host,
                                                 .sample_rate = piece->sample_rate,
                                                 .max_frames = STEP_FRAMES,
                                                 .offline = !piece->live}};
    self->gain = 1;
    if (!info->instrument) {
        return atc_plugin_create_effect(plugins, &wanted, &self->effect, &self->plugin);
    }
    if (request->soundfont != NULL || request->dry) {
        return ATC_CLI_FAIL(ATC_INVALID_ARGUMENT, NULL, "leave them out",
                            "\"%s\" is an instrument, so --soundfont and --dry do not apply",
                            info->name);
    }
    self->gain = (float)atc_gain_from_db(request->gain_db);
    return atc_plugin_create_instrument(plugins, &wanted, &piece->instrument, &self->plugin);
}

void atc_midi_plugin_close(atc_midi_plugin *plugin) {
    if (plugin != NULL) {
        atc_effect_destroy(plugin->effect);
        free(plugin);
    }
}

static atc_effect_context context_of(const atc_transport_position *position, double ppq) {
    return (atc_effect_context){.tempo = position->bpm,
                                .position = position->quarter,
                                .seconds = position->seconds,
                                .bar_start = position->bar_quarter,
                                .bar = (int32_t)position->bar - 1,
                                .loop_start = (double)position->loop_start / ppq,
                                .loop_end = (double)position->loop_end / ppq,
                                .numerator = position->numerator,
                                .denominator = position->denominator,
                                .playing = position->state == ATC_TRANSPORT_PLAYING,
                                .looping = position->looping};
}

static void apply_effect(atc_effect *effect, const atc_effect_context *context, float *samples,
                         size_t frames) {
    float sides[2][STEP_FRAMES];
    for (size_t i = 0; i < 2 * frames; i++) {
        sides[i % 2][i / 2] = samples[i];
    }
    atc_effect_process(effect, context, sides[0], sides[1], (int32_t)frames);
    for (size_t i = 0; i < 2 * frames; i++) {
        samples[i] = sides[i % 2][i / 2];
    }
}

static void render_step(atc_midi_piece *piece) {
    atc_midi_plugin *self = piece->plugin;
    atc_transport_block block;
    for (size_t done = 0; done < STEP_FRAMES; done += block.frames) {
        float *out = self->step + 2 * done;
        atc_transport_advance(piece->transport, STEP_FRAMES - done, &block);
        const atc_effect_context context = context_of(&block.position, piece->info.ppq);
        atc_plugin_set_context(self->plugin, &context);
        atc_instrument_render(piece->instrument, block.messages, block.message_count, out,
                              block.frames);
        if (self->effect != NULL) {
            apply_effect(self->effect, &context, out, block.frames);
        }
    }
    self->left = STEP_FRAMES;
}

void atc_midi_plugin_render(atc_midi_piece *piece, float *out, size_t frames) {
    atc_midi_plugin *self = piece->plugin;
    for (size_t i = 0; i < frames; i++) {
        if (self->left == 0) {
            render_step(piece);
        }
        const float *next = self->step + 2 * (STEP_FRAMES - self->left--);
        out[2 * i] = self->gain * next[0];
        out[2 * i + 1] = self->gain * next[1];
    }
}

void atc_midi_plugin_drop_latency(atc_midi_piece *piece) {
    float frame[2];
    for (int32_t left = atc_plugin_latency(piece->plugin->plugin); left > 0; left--) {
        atc_midi_plugin_render(piece, frame, 1);
    }
}

bool atc_midi_plugin_is_sounding(const atc_midi_plugin *plugin) {
    return plugin->effect != NULL && atc_effect_is_sounding(plugin->effect);
}

atc_status atc_midi_plugin_check(const atc_midi_plugin *plugin) {
    const char *failure = plugin != NULL ? atc_plugin_failure(plugin->plugin) : NULL;
    if (failure != NULL) {
        return ATC_CLI_FAIL(ATC_IO_ERROR, NULL, ATC_PLUGIN_LOG_REMEDY, "%s", failure);
    }
    return ATC_OK;
}
