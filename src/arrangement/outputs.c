#include "arrangement/outputs.h"

#include "base/sized.h"

// Null when memory runs out.
static atc_output *output_for(atc_outputs *outputs, atc_arena *arena, atc_instrument *instrument) {
    for (int32_t i = 0; i < outputs->count; i++) {
        if (outputs->all[i]->instrument == instrument) {
            return outputs->all[i];
        }
    }
    atc_output *output = atc_arena_allocate(arena, 1, sizeof *output);
    if (output != NULL) {
        output->instrument = instrument;
        output->scaled_by = -1;
        outputs->all[outputs->count++] = output;
    }
    return output;
}

static bool would_clash(const atc_outputs *outputs, const atc_layer_instrument *given) {
    for (int32_t i = 0; i < ATC_PROJECT_MAX_LAYERS; i++) {
        const atc_route *route = &outputs->routes[i];
        if (route->output != NULL && route->output->instrument == given->instrument &&
            (!given->shared || route->output->scaled_by >= 0 || route->channel == given->channel)) {
            return true;
        }
    }
    return false;
}

static atc_status route_given(atc_outputs *outputs, atc_arena *arena, const atc_project *project,
                              const atc_arrangement_options *options, int32_t index) {
    atc_layer_instrument given = atc_layer_instrument_defaults();
    ATC_TRY(atc_sized_read_at(&given, sizeof given, options->instruments, (size_t)index));
    atc_reporter reporter = {.host = &project->host};
    (void)atc_at(&reporter, ATC_ITEM(NULL, "instruments", index));
    const int32_t layer = atc_project_is_score(project) && given.layer == NULL
                              ? 0
                              : atc_project_find_layer(project, given.layer);
    if (layer < 0) {
        return ATC_FAIL(&reporter, ATC_UNKNOWN_NAME, "unknown-layer",
                        "name one of the project's layers", "there is no layer \"%.80s\"",
                        given.layer == NULL ? "" : given.layer);
    }
    if (atc_instrument_sample_rate(given.instrument) != options->sample_rate) {
        return ATC_FAIL(
            &reporter, ATC_INVALID_ARGUMENT, "instrument-rate", "create both with one sample rate",
            "the instrument runs at %d Hz, and the arrangement at %d Hz",
            (int)atc_instrument_sample_rate(given.instrument), (int)options->sample_rate);
    }
    if (given.channel < 0 || given.channel >= ATC_MIDI_CHANNELS ||
        outputs->routes[layer].output != NULL || would_clash(outputs, &given)) {
        return ATC_FAIL(&reporter, ATC_INVALID_ARGUMENT, "instrument-clash",
                        "give each layer one instrument of its own, or a shared one and a channel "
                        "of its own from 0 to 15",
                        "the layer cannot play on channel %d of this instrument",
                        (int)given.channel);
    }
    atc_output *output = output_for(outputs, arena, given.instrument);
    if (output == NULL) {
        return ATC_OUT_OF_MEMORY;
    }
    output->scaled_by = given.shared ? -1 : layer;
    outputs->routes[layer] = (atc_route){.output = output, .channel = (uint8_t)given.channel};
    return ATC_OK;
}

static atc_status create_synth(const atc_project *project, const atc_arrangement_options *options,
                               atc_instrument **synth) {
    const atc_project_def *def = &project->def;
    atc_fm_options fm = atc_fm_options_defaults();
    fm.host = &project->host;
    fm.sample_rate = options->sample_rate;
    fm.cpu = options->cpu;
    fm.voices = project->voices;
    fm.voice_count = def->voice_count;
    fm.quality = def->quality;
    fm.polyphony = def->polyphony;
    fm.stealing = def->stealing;
    fm.mix_gain = def->mix_gain;
    fm.saturation = def->saturation;
    fm.dc_block = def->dc_block;
    fm.reference_hz = def->reference_hz;
    fm.key_cents = def->key_cents;
    return atc_fm_create(&fm, synth);
}

atc_status atc_outputs_open(atc_outputs *outputs, atc_arena *arena, const atc_project *project,
                            const atc_arrangement_options *options) {
    for (int32_t i = 0; i < options->instrument_count; i++) {
        ATC_TRY(route_given(outputs, arena, project, options, i));
    }
    for (int32_t layer = 0; layer < project->pattern_count; layer++) {
        atc_route *route = &outputs->routes[layer];
        if (route->output != NULL) {
            continue;
        }
        if (outputs->synth == NULL) {
            ATC_TRY(create_synth(project, options, &outputs->synth));
        }
        route->channel = (uint8_t)layer;
        route->output = output_for(outputs, arena, outputs->synth);
        if (route->output == NULL) {
            return ATC_OUT_OF_MEMORY;
        }
    }
    return ATC_OK;
}

static void deliver(atc_output *output, float *out, size_t frames) {
    atc_instrument_render(output->instrument, output->messages, output->count, out, frames);
    output->count = 0;
}

void atc_outputs_close(atc_outputs *outputs) {
    for (int32_t i = 0; i < outputs->count; i++) {
        if (outputs->all[i]->count > 0) {
            deliver(outputs->all[i], outputs->scratch, 0);
        }
    }
    atc_instrument_destroy(outputs->synth);
}

void atc_outputs_send(atc_outputs *outputs, int32_t layer, atc_message message) {
    atc_output *output = outputs->routes[layer].output;
    if (output->count == ATC_OUTPUT_MESSAGES) {
        deliver(output, outputs->scratch, 0);
    }
    message.channel = outputs->routes[layer].channel;
    output->messages[output->count++] = message;
}

void atc_outputs_send_note(atc_outputs *outputs, int32_t layer, atc_message note_on,
                           atc_note_extras extras) {
    atc_outputs_send(outputs, layer, note_on);
    atc_output *output = outputs->routes[layer].output;
    const size_t last = output->count - 1;
    extras.voice = output->instrument == outputs->synth ? extras.voice : -1;
    output->extras[last] = extras;
    output->messages[last].data = &output->extras[last];
    output->messages[last].data_size = sizeof extras;
}

void atc_outputs_send_level(atc_outputs *outputs, int32_t layer, int64_t now, bool frozen) {
    const atc_route *route = &outputs->routes[layer];
    if (route->output->scaled_by >= 0) {
        return;
    }
    atc_outputs_send(outputs, layer,
                     atc_message_channel_gain(0, atc_ramp_value(&route->level, now), 0));
    if (!frozen && atc_ramp_moving(&route->level, now)) {
        atc_outputs_send(
            outputs, layer,
            atc_message_channel_gain(0, route->level.to, (uint32_t)(route->level.end - now)));
    }
}

void atc_outputs_render(atc_outputs *outputs, int64_t now, bool frozen, float *out, size_t frames) {
    for (int32_t i = 0; i < outputs->count; i++) {
        atc_output *output = outputs->all[i];
        float *audio = i == 0 ? out : outputs->scratch;
        deliver(output, audio, frames);
        for (size_t at = 0; output->scaled_by >= 0 && at < frames; at++) {
            const float level = atc_ramp_value(&outputs->routes[output->scaled_by].level,
                                               frozen ? now : now + (int64_t)at);
            audio[2 * at] *= level;
            audio[2 * at + 1] *= level;
        }
        for (size_t at = 0; i > 0 && at < 2 * frames; at++) {
            out[at] += audio[at];
        }
    }
}

bool atc_outputs_are_sounding(const atc_outputs *outputs, bool with_synth) {
    for (int32_t i = 0; i < outputs->count; i++) {
        const atc_instrument *instrument = outputs->all[i]->instrument;
        if ((with_synth || instrument != outputs->synth) &&
            atc_instrument_is_sounding(instrument)) {
            return true;
        }
    }
    return false;
}

atc_instrument_stats atc_outputs_stats(const atc_outputs *outputs) {
    atc_instrument_stats sum = {0};
    for (int32_t i = 0; i < outputs->count; i++) {
        atc_instrument_stats stats;
        atc_instrument_get_stats(outputs->all[i]->instrument, &stats);
        sum.voices += stats.voices;
        sum.stolen_voices += stats.stolen_voices;
        sum.dropped_voices += stats.dropped_voices;
    }
    return sum;
}
