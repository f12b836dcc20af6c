// Turns a region's values into what a voice works with.
#include "sampler/voice.h"

#include "base/maths.h"

#define OCTAVES_PER_CENT (1.0F / 1200)
#define SHORTEST_CENTS (-12000.0F) // a millisecond
#define LONGEST_SECONDS 101.6F
#define MOST_ATTENUATION 144.0F
#define SHORTEST_LOOP 2

static float held(float value, float low, float high) {
    const float above = value > low ? value : low;
    return above < high ? above : high;
}

static float gain_of(float decibels) {
    return atc_exp2f(decibels * ATC_OCTAVES_PER_DB);
}

static float frames_of(const atc_sampled_voice *voice, const atc_voice_stage *stage, float time) {
    const float seconds = voice->region->style->logarithmic
                              ? atc_exp2f(fmaxf(time, SHORTEST_CENTS) * OCTAVES_PER_CENT)
                              : time;
    return held(seconds, 0, LONGEST_SECONDS) * stage->sample_rate;
}

// A logarithmic time cannot say "none", so its least stands for that.
static float wait_of(const atc_sampled_voice *voice, const atc_voice_stage *stage, float time) {
    const bool none = voice->region->style->logarithmic && time <= SHORTEST_CENTS;
    return none ? 0 : frames_of(voice, stage, time);
}

static void evaluate(const atc_sampled_voice *voice, const atc_voice_stage *stage, float *values) {
    const atc_region *region = voice->region;
    const int32_t channel = voice->pooled.note.channel;
    for (int32_t i = 0; i < ATC_VALUE_COUNT; i++) {
        values[i] = region->values[i] + stage->offsets[channel][i];
    }
    for (size_t i = 0; i < ATC_COUNT(region->modulations); i++) {
        atc_modulate(values, region->modulations[i], &voice->note, &stage->channels.at[channel]);
    }
}

static void set_mix(atc_sampled_voice *voice, const atc_voice_stage *stage, const float *values) {
    const atc_region_style *style = voice->region->style;
    const float resonance = held(values[ATC_VALUE_RESONANCE], 0, 96);
    const float attenuation =
        held(values[ATC_VALUE_ATTENUATION], style->least_attenuation, MOST_ATTENUATION) +
        (style->resonance_lowers_gain ? resonance / 2 : 0);
    const float master = stage->channels.master_volume;
    const float gain = stage->gain * master * master * gain_of(-attenuation);
    const float pan =
        held(values[ATC_VALUE_PAN] + atc_ramp_value(&voice->gestures.pan, stage->now), -1, 1);
    const float balance = values[ATC_VALUE_BALANCE];
    float *mix = voice->mix;
    mix[ATC_BUS_LEFT] = gain * (float)atc_sinpi((1.0 - pan) / 4) * gain_of(held(-balance, -96, 0));
    mix[ATC_BUS_RIGHT] = gain * (float)atc_sinpi((1.0 + pan) / 4) * gain_of(held(balance, -96, 0));
    mix[ATC_BUS_REVERB] = stage->dry ? 0 : gain * held(values[ATC_VALUE_REVERB], 0, 1);
    mix[ATC_BUS_CHORUS] = stage->dry ? 0 : gain * held(values[ATC_VALUE_CHORUS], 0, 1);
    if (mix[ATC_BUS_REVERB] > 0 || mix[ATC_BUS_CHORUS] > 0) {
        voice->bus_count = ATC_ROW_BUSES;
    }
}

static float depth_of(float cents) {
    return held(cents, -12000, 12000) * OCTAVES_PER_CENT;
}

static void set_envelopes(atc_sampled_voice *voice, const atc_voice_stage *stage,
                          const float *values) {
    voice->envelopes_used = 0;
    for (int32_t i = 0; i < ATC_REGION_ENVELOPES; i++) {
        const float *own = values + ATC_VALUE_EG(i, 0);
        atc_voice_envelope *envelope = &voice->envelopes[i];
        envelope->release = frames_of(voice, stage, own[ATC_EG_RELEASE]);
        envelope->to_pitch = depth_of(own[ATC_EG_TO_PITCH]);
        envelope->to_cutoff = depth_of(own[ATC_EG_TO_CUTOFF]);
        if (envelope->to_pitch != 0 || envelope->to_cutoff != 0) {
            voice->envelopes_used |= (uint8_t)(1U << (uint32_t)i);
        }
    }
    voice->envelopes[0].release = fmaxf(
        voice->envelopes[0].release, voice->region->style->shortest_release * stage->sample_rate);
}

static void set_lfos(atc_sampled_voice *voice, const atc_voice_stage *stage, const float *values) {
    voice->lfos_used = 0;
    for (int32_t i = 0; i < ATC_REGION_LFOS; i++) {
        const float *own = values + ATC_VALUE_LFO(i, 0);
        atc_voice_lfo *lfo = &voice->lfos[i];
        const float rate = own[ATC_LFO_RATE];
        const float hertz =
            voice->region->style->logarithmic
                ? ATC_KEY_0_HERTZ * atc_exp2f(held(rate, -16000, 4500) * OCTAVES_PER_CENT)
                : rate;
        atc_voice_lfo_set_rate(lfo, stage->now, hertz / stage->sample_rate);
        lfo->to_pitch = depth_of(own[ATC_LFO_TO_PITCH]);
        lfo->to_cutoff = depth_of(own[ATC_LFO_TO_CUTOFF]);
        lfo->to_volume = held(own[ATC_LFO_TO_VOLUME], -96, 96) * ATC_OCTAVES_PER_DB;
        if (lfo->to_pitch != 0 || lfo->to_cutoff != 0 || lfo->to_volume != 0) {
            voice->lfos_used |= (uint8_t)(1U << (uint32_t)i);
        }
    }
}

static bool needs_filter(const atc_sampled_voice *voice, const float *values) {
    float lowest = values[ATC_VALUE_CUTOFF];
    for (int32_t i = 0; i < ATC_REGION_ENVELOPES; i++) {
        lowest += held(values[ATC_VALUE_EG(i, ATC_EG_TO_CUTOFF)], -12000, 0);
    }
    for (int32_t i = 0; i < ATC_REGION_LFOS; i++) {
        lowest -= fabsf(values[ATC_VALUE_LFO(i, ATC_LFO_TO_CUTOFF)]);
    }
    return voice->region->filter != ATC_REGION_LOW_PASS || lowest < ATC_CUTOFF_OPEN ||
           values[ATC_VALUE_RESONANCE] > 0;
}

static void set_filter(atc_sampled_voice *voice, const atc_voice_stage *stage,
                       const float *values) {
    voice->cutoff = values[ATC_VALUE_CUTOFF] * OCTAVES_PER_CENT;
    voice->damping = 1.41421356F * gain_of(-held(values[ATC_VALUE_RESONANCE], 0, 96));
    voice->tuned_cutoff = INFINITY;
    if (!voice->filtered && needs_filter(voice, values)) {
        voice->filtered = true;
        // Joining a note that already sounds, it starts from the signal's level, not with a click.
        const int32_t frame = atc_playhead_frame(&voice->head);
        if (stage->now > voice->starts && frame < voice->head.end) {
            voice->filter.low = voice->head.data[frame];
        }
    }
}

static void set_all(atc_sampled_voice *voice, const atc_voice_stage *stage, const float *values) {
    const int32_t channel = voice->pooled.note.channel;
    const float keys = voice->note.key - (float)voice->region->root_key;
    const float cents = values[ATC_VALUE_PITCH] + keys * values[ATC_VALUE_KEY_TO_PITCH] +
                        atc_channels_cents(&stage->channels, channel, voice->note.struck_key);
    voice->pitch = cents / 1200 + voice->semitones / 12;
    voice->gestures.channel_gain = stage->channel_gains[channel];
    voice->panning = atc_ramp_moving(&voice->gestures.pan, stage->now);
    set_mix(voice, stage, values);
    set_envelopes(voice, stage, values);
    set_lfos(voice, stage, values);
    set_filter(voice, stage, values);
    voice->revision = stage->channels.at[channel].revision;
    voice->stale = true;
}

void atc_sampled_voice_follow(atc_sampled_voice *voice, const atc_voice_stage *stage) {
    float values[ATC_VALUE_COUNT];
    evaluate(voice, stage, values);
    set_all(voice, stage, values);
}

static int32_t place_of(int32_t given, int32_t samples_own, float offset, int32_t limit) {
    return (int32_t)atc_clamp((given == ATC_AS_SAMPLE ? samples_own : given) + (double)offset, 0,
                              limit);
}

static void start_playhead(atc_playhead *head, const atc_region *region,
                           const atc_sample_audio *audio, const float *values) {
    const atc_region_window *window = &region->window;
    head->data = audio->data + (size_t)region->channel * (size_t)audio->frames;
    head->end = place_of(window->end, audio->frames, values[ATC_VALUE_END], audio->frames);
    head->loop_start =
        place_of(window->loop_start, audio->loop_start, values[ATC_VALUE_LOOP_START], head->end);
    head->loop_end =
        place_of(window->loop_end, audio->loop_end, values[ATC_VALUE_LOOP_END], head->end);
    const int32_t start = place_of(window->start, 0, values[ATC_VALUE_START], head->end);
    head->position = (uint64_t)start << 32U;
    head->looping =
        (region->loop_mode == ATC_LOOP_ALWAYS || region->loop_mode == ATC_LOOP_UNTIL_RELEASE) &&
        head->loop_end - head->loop_start >= SHORTEST_LOOP && start < head->loop_end;
}

static void start_envelope(atc_sampled_voice *voice, const atc_voice_stage *stage, int32_t index,
                           const float *own) {
    const atc_region_style *style = voice->region->style;
    const float keys = 60 - voice->note.key;
    atc_envelope_shape shape = {
        .delay = wait_of(voice, stage, own[ATC_EG_DELAY]),
        .attack = frames_of(voice, stage, own[ATC_EG_ATTACK]),
        .hold = wait_of(voice, stage, own[ATC_EG_HOLD] + keys * own[ATC_EG_KEY_TO_HOLD]),
        .decay = frames_of(voice, stage, own[ATC_EG_DECAY] + keys * own[ATC_EG_KEY_TO_DECAY]),
        .start = held(own[ATC_EG_START], 0, 1),
        .sustain = held(own[ATC_EG_SUSTAIN], 0, 1),
        .attack_curve = style->modulation_attack,
    };
    if (index == 0) {
        // One step up already, so that the note is heard on its very first frame.
        shape.start = fmaxf(shape.start, 1 / (shape.attack + 1));
        shape.attack_curve = ATC_ENVELOPE_LINEAR;
        shape.decay_curve = ATC_ENVELOPE_EXPONENTIAL;
        if (style->logarithmic) {
            shape.sustain = gain_of(-held(own[ATC_EG_SUSTAIN], 0, MOST_ATTENUATION));
        }
    }
    atc_envelope_start(&voice->envelopes[index].envelope, &shape, stage->now);
}

static void start_glide(atc_sampled_voice *voice, const atc_voice_stage *stage, float key_cents) {
    const atc_midi_channel *channel = &stage->channels.at[voice->pooled.note.channel];
    const float milliseconds = channel->controllers[ATC_CC_PORTAMENTO_TIME] * 128 +
                               channel->controllers[ATC_CC_PORTAMENTO_TIME + ATC_CC_BANK_FINE];
    const int64_t frames = (int64_t)(milliseconds * stage->sample_rate / 1000);
    if (channel->glide_key >= 0 && frames > 0) {
        const float keys = (float)(channel->glide_key - voice->note.struck_key);
        voice->glide_ends = stage->now + frames;
        voice->glide_slope = keys * key_cents * OCTAVES_PER_CENT / (float)frames;
    }
}

void atc_sampled_voice_start(atc_sampled_voice *voice, const atc_voice_stage *stage,
                             const atc_region *region, const atc_sample_audio *audio,
                             float velocity, const atc_note_extras *extras) {
    const atc_pool_note *note = &voice->pooled.note;
    voice->region = region;
    voice->note = (atc_mod_note){
        .key = (float)(region->forced_key < 0 ? note->key : region->forced_key),
        .velocity = region->forced_velocity < 0 ? velocity : (float)region->forced_velocity,
        .struck_key = note->key,
        .soft = atc_channel_is_on(&stage->channels.at[note->channel], ATC_CC_SOFT)};
    voice->pooled.choked_by = region->choked_by;
    voice->gestures = atc_note_gestures_start(extras);
    voice->semitones = (float)extras->semitones;
    voice->bus_count = 2;
    voice->lets_go = ATC_NEVER;
    voice->ramp_begins = stage->now;
    voice->tuned_pitch = INFINITY;
    voice->root_speed = (double)audio->rate / stage->sample_rate;

    float values[ATC_VALUE_COUNT];
    evaluate(voice, stage, values);
    start_playhead(&voice->head, region, audio, values);
    for (int32_t i = 0; i < ATC_REGION_ENVELOPES; i++) {
        start_envelope(voice, stage, i, values + ATC_VALUE_EG(i, 0));
    }
    voice->starts = voice->envelopes[0].envelope.ends;
    for (int32_t i = 0; i < ATC_REGION_LFOS; i++) {
        voice->lfos[i].begins =
            stage->now + (int64_t)wait_of(voice, stage, values[ATC_VALUE_LFO(i, ATC_LFO_DELAY)]);
    }
    start_glide(voice, stage, values[ATC_VALUE_KEY_TO_PITCH]);
    set_all(voice, stage, values);
}
