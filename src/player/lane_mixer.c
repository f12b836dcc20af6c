#include "player/lane_mixer.h"

#include "base/maths.h"

// The product of two ramps over a span: one gain while both hold, else a curve in `buffer`.
static atc_mix_input gain_of(const atc_mix_kernels *kernels, const atc_ramp *first,
                             const atc_ramp *second, int64_t now, int32_t frames,
                             atc_span_buffer *buffer) {
    const bool first_moves = atc_ramp_moving(first, now);
    const bool second_moves = atc_ramp_moving(second, now);
    if (!first_moves && (!second_moves || first->to == 0)) {
        return (atc_mix_input){.gain = first->to * second->to};
    }
    if (!second_moves && second->to == 0) {
        return (atc_mix_input){.gain = 0};
    }
    const atc_gain_line first_line = atc_ramp_line(first, now);
    kernels->draw(buffer->samples, &first_line, false, frames);
    if (second_moves || second->to != 1) {
        const atc_gain_line second_line = atc_ramp_line(second, now);
        kernels->draw(buffer->samples, &second_line, true, frames);
    }
    return (atc_mix_input){.curve = buffer->samples, .gain = 1};
}

void atc_apply_ramps(const atc_mix_kernels *kernels, float *out, int32_t frames, int64_t now,
                     const atc_ramp *first, const atc_ramp *second, atc_span_buffer *buffer) {
    const atc_ramp unity = atc_ramp_holding(1);
    atc_mix_input input =
        gain_of(kernels, first, second == NULL ? &unity : second, now, frames, buffer);
    if (input.curve != NULL || input.gain != 1) {
        input.samples = out;
        kernels->scale(out, &input, frames);
    }
}

static void prepare_layers(atc_lane_mixer *mixer) {
    const atc_director *director = mixer->director;
    const atc_plan *plan = director->plan;
    mixer->gains[0] = (atc_mix_input){.gain = 1};
    for (int32_t i = 0; i < plan->layer_count; i++) {
        const atc_layer_levels *levels = &director->levels.layers[i];
        mixer->gains[1 + i] = gain_of(mixer->kernels, &levels->curves.ramp, &levels->manual.ramp,
                                      director->now, mixer->frames, &mixer->gain_curves[i]);
        if (plan->layers[i].filter != ATC_FILTER_NONE &&
            mixer->designed_cutoffs[i] != levels->cutoff) {
            mixer->designed_cutoffs[i] = levels->cutoff;
            mixer->filters[i] = atc_filter_design(atc_exp(levels->cutoff), plan->sample_rate);
        }
    }
}

static void measure(atc_lane_mixer *mixer, const atc_batch_voice *voice) {
    for (int32_t i = voice->first_input; i < voice->first_input + voice->input_count; i++) {
        const int32_t layer = mixer->input_layers[i];
        if (layer >= 0) {
            const float peak =
                mixer->kernels->peak(&mixer->inputs[i], voice->envelope, mixer->frames);
            mixer->peaks[layer] = peak > mixer->peaks[layer] ? peak : mixer->peaks[layer];
        }
    }
}

static void filter_batch(atc_lane_mixer *mixer, bool highpass) {
    atc_filter_lane *lanes = mixer->filtered[highpass];
    const int32_t count = mixer->filtered_count[highpass];
    if (count == 0) {
        return;
    }
    for (int32_t i = 0; i < count; i++) {
        lanes[i].also_fetch = mixer->unfiltered_count > 0
                                  ? mixer->unfiltered[--mixer->unfiltered_count]
                                  : lanes[i].in;
    }
    const int64_t elapsed = mixer->director->now - mixer->director->tick_origin;
    mixer->kernels->filter(lanes, count, highpass, (int32_t)(elapsed % ATC_FILTER_FLUSH_FRAMES),
                           mixer->frames);
    mixer->filtered_count[highpass] = 0;
}

static void mix_batch(atc_lane_mixer *mixer) {
    filter_batch(mixer, false);
    filter_batch(mixer, true);
    for (int32_t i = 0; i < mixer->voice_count; i++) {
        const atc_batch_voice *voice = &mixer->voices[i];
        mixer->kernels->add(mixer->out, &mixer->inputs[voice->first_input], voice->input_count,
                            voice->envelope, mixer->frames);
        if (mixer->metering) {
            measure(mixer, voice);
        }
    }
    mixer->input_count = 0;
    mixer->unfiltered_count = 0;
    mixer->voice_count = 0;
    mixer->buffers_used = 0;
}

static atc_batch_voice *begin_voice(atc_lane_mixer *mixer, int32_t lane_count) {
    if (mixer->voice_count == ATC_BATCH_VOICES ||
        mixer->input_count + lane_count > ATC_BATCH_LANES) {
        mix_batch(mixer);
    }
    atc_batch_voice *voice = &mixer->voices[mixer->voice_count];
    *voice = (atc_batch_voice){.first_input = mixer->input_count};
    return voice;
}

static void end_voice(atc_lane_mixer *mixer, atc_batch_voice *voice) {
    voice->input_count = mixer->input_count - voice->first_input;
    mixer->voice_count += voice->input_count > 0 ? 1 : 0;
}

static bool is_muted(const atc_lane_mixer *mixer, int32_t layer) {
    return mixer->gains[1 + layer].gain == 0;
}

static atc_filter filter_of(const atc_lane_mixer *mixer, int32_t layer) {
    return layer < 0 ? ATC_FILTER_NONE : mixer->director->plan->layers[layer].filter;
}

// `samples` is null for silence, and may be the next free buffer.
static void add_input(atc_lane_mixer *mixer, int32_t layer, const float *samples,
                      atc_filter_state *state) {
    float *buffer = mixer->buffers[mixer->buffers_used].samples;
    const atc_filter filter = filter_of(mixer, layer);
    if (filter != ATC_FILTER_NONE && (samples != NULL || !atc_filter_at_rest(state))) {
        const bool highpass = filter == ATC_FILTER_HIGHPASS;
        mixer->filtered[highpass][mixer->filtered_count[highpass]++] =
            (atc_filter_lane){.in = samples == NULL ? mixer->silence.samples : samples,
                              .out = buffer,
                              .coefficients = &mixer->filters[layer],
                              .state = state};
        samples = buffer;
    } else if (samples != NULL) {
        mixer->unfiltered[mixer->unfiltered_count++] = samples;
    }
    if (samples != NULL) {
        mixer->buffers_used += samples == buffer ? 1 : 0;
        mixer->input_layers[mixer->input_count] = layer;
        atc_mix_input *input = &mixer->inputs[mixer->input_count++];
        *input = mixer->gains[1 + layer];
        input->samples = samples;
    }
}

static const float *draw_fade(atc_lane_mixer *mixer, const float *envelope, atc_fade fade,
                              bool rises) {
    const int64_t now = mixer->director->now;
    if (now < fade.start || now >= atc_fade_end(fade)) {
        return envelope;
    }
    const float step = 1.0F / (float)fade.frames;
    const atc_gain_line line = {rises ? 0.0F : 1.0F, rises ? step : -step,
                                (int32_t)(now - fade.start), atc_law_of(fade.curve)};
    float *curve = mixer->envelopes[mixer->voice_count].samples;
    mixer->kernels->draw(curve, &line, envelope != NULL, mixer->frames);
    return curve;
}

static bool passes_untouched(const atc_lane_mixer *mixer, int32_t layer, const float *envelope) {
    const atc_mix_input *gain = &mixer->gains[1 + layer];
    return envelope == NULL && gain->curve == NULL && gain->gain == 1 &&
           filter_of(mixer, layer) == ATC_FILTER_NONE;
}

static void add_lane(atc_lane_mixer *mixer, atc_lane *lane, int64_t frame, const float *envelope) {
    atc_cursor_pool *pool = &mixer->lanes->pool;
    if (is_muted(mixer, lane->layer)) {
        atc_lane_rest(lane, pool);
        return;
    }
    float *buffer = mixer->buffers[mixer->buffers_used].samples;
    const float *samples =
        atc_lane_read(lane, pool, frame, mixer->frames, mixer->director->now, buffer);
    if (lane->faint && samples != NULL && !passes_untouched(mixer, lane->layer, envelope)) {
        mixer->kernels->scale(buffer, &(atc_mix_input){.samples = samples, .gain = 1},
                              mixer->frames);
        samples = buffer;
    }
    add_input(mixer, lane->layer, samples, &lane->filter);
}

static void add_voice(atc_lane_mixer *mixer, int32_t slot) {
    const atc_voice *voice = &mixer->director->voices.slots[slot];
    atc_voice_lanes *open = &mixer->lanes->voices[slot];
    atc_batch_voice *batched = begin_voice(mixer, open->count);
    const float *envelope = draw_fade(mixer, NULL, voice->rise, true);
    envelope = draw_fade(mixer, envelope, voice->fall, false);
    batched->envelope = draw_fade(mixer, envelope, voice->cut, false);
    for (int32_t i = 0; i < open->count; i++) {
        add_lane(mixer, &open->lanes[i], mixer->director->now - voice->origin, batched->envelope);
    }
    open->last_gain = batched->envelope == NULL ? 1 : batched->envelope[2 * (mixer->frames - 1)];
    end_voice(mixer, batched);
    mixer->sounding_voices++;
    mixer->sounding_lanes += batched->input_count;
}

static void add_ringing_filters(atc_lane_mixer *mixer) {
    atc_filter_state *ringing = mixer->lanes->ringing;
    atc_batch_voice *batched = NULL;
    for (int32_t i = 0; i < mixer->director->plan->layer_count; i++) {
        if (is_muted(mixer, i)) {
            ringing[i] = (atc_filter_state){0};
        } else if (!atc_filter_at_rest(&ringing[i])) {
            batched = batched == NULL ? begin_voice(mixer, ATC_MAX_LAYERS) : batched;
            add_input(mixer, i, NULL, &ringing[i]);
        }
    }
    if (batched != NULL) {
        end_voice(mixer, batched);
    }
}

void atc_mix_lanes(atc_lane_mixer *mixer, atc_lanes *lanes, const atc_director *director,
                   float *out, int32_t frames) {
    mixer->sounding_voices = 0;
    mixer->sounding_lanes = 0;
    if (lanes->open == 0) {
        return;
    }
    mixer->director = director;
    mixer->lanes = lanes;
    mixer->out = out;
    mixer->frames = frames;
    prepare_layers(mixer);

    uint64_t stingers = 0;
    for (uint64_t rest = lanes->open; rest != 0;) {
        const int32_t slot = atc_take_bit(&rest);
        const atc_voice *voice = &director->voices.slots[slot];
        if (voice->start <= director->now && voice->stinger == ATC_STINGER_NONE) {
            add_voice(mixer, slot);
        } else if (voice->start <= director->now) {
            stingers |= atc_bit(slot);
        }
    }
    add_ringing_filters(mixer);
    mix_batch(mixer);
    atc_apply_ramps(mixer->kernels, out, frames, director->now, &director->levels.duck, NULL,
                    &mixer->duck);
    while (stingers != 0) {
        add_voice(mixer, atc_take_bit(&stingers));
    }
    mix_batch(mixer);
}
