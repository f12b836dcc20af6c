// Turns a region's values into what a voice works with.
#include "sampler/voice.h"

#include "base/maths.h"

#define OCTAVES_PER_CENT (1.0F / 1200)
#define SHORTEST_CENTS (-12000.0F) // a millisecond
#define NO_WAIT_CENTS (-11958.0F)  // also one, as editors round it
#define LONGEST_SECONDS 101.6F
#define MOST_ATTENUATION 144.0F
#define FAINTEST_AMPLITUDE 1e-7F
#define SQRT_2 1.41421356F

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

// A logarithmic time cannot say "none", so a millisecond stands for that.
static float wait_of(const atc_sampled_voice *voice, const atc_voice_stage *stage, float time) {
    const bool none = voice->region->style->logarithmic && time <= NO_WAIT_CENTS;
    return none ? 0 : frames_of(voice, stage, time);
}

static void evaluate(atc_sampled_voice *voice, const atc_voice_stage *stage, bool starting,
                     float *values) {
    const atc_region *region = voice->region;
    const int32_t channel = voice->pooled.note.channel;
    for (int32_t i = 0; i < ATC_VALUE_COUNT; i++) {
        values[i] = region->values[i] + stage->offsets[channel][i];
    }
    const atc_mod_moment moment = {&voice->note, &stage->channels.at[channel], &voice->smoothings,
                                   stage->now, starting ? 0 : stage->sample_rate};
    for (size_t i = 0; i < ATC_COUNT(region->modulations); i++) {
        atc_modulate(values, region->modulations[i], &moment);
    }
}

// Shares one side of a stereo sample between the buses.
static void place_side(float *mix, int32_t side, const float *values) {
    const float lean = (float)side * held(values[ATC_VALUE_WIDTH], -4, 4);
    const double position = held(values[ATC_VALUE_POSITION], -1, 1);
    mix[ATC_BUS_LEFT] *= (1 - lean) / 2 * SQRT_2 * (float)atc_sinpi((1 - position) / 4);
    mix[ATC_BUS_RIGHT] *= (1 + lean) / 2 * SQRT_2 * (float)atc_sinpi((1 + position) / 4);
    mix[ATC_BUS_REVERB] /= 2;
    mix[ATC_BUS_CHORUS] /= 2;
}

static void set_mix(atc_sampled_voice *voice, const atc_voice_stage *stage, const float *values) {
    const atc_region_style *style = voice->region->style;
    const float resonance = held(values[ATC_VALUE_RESONANCE], 0, 96);
    const float attenuation =
        held(values[ATC_VALUE_ATTENUATION], style->least_attenuation, MOST_ATTENUATION) +
        (style->resonance_lowers_gain ? resonance / 2 : 0);
    const float master = stage->channels.master_volume;
    const float amplitude = held(values[ATC_VALUE_AMPLITUDE], -16, 16);
    const float gain = stage->gain * master * master * gain_of(-attenuation) *
                       (fabsf(amplitude) > FAINTEST_AMPLITUDE ? amplitude : 0);
    const float pan =
        held(values[ATC_VALUE_PAN] + atc_ramp_value(&voice->gestures.pan, stage->now), -1, 1);
    const float balance = values[ATC_VALUE_BALANCE];
    float *mix = voice->mix;
    mix[ATC_BUS_LEFT] = gain * (float)atc_sinpi((1.0 - pan) / 4) * gain_of(held(-balance, -96, 0));
    mix[ATC_BUS_RIGHT] = gain * (float)atc_sinpi((1.0 + pan) / 4) * gain_of(held(balance, -96, 0));
    mix[ATC_BUS_REVERB] = stage->dry ? 0 : gain * held(values[ATC_VALUE_REVERB], 0, 1);
    mix[ATC_BUS_CHORUS] = stage->dry ? 0 : gain * held(values[ATC_VALUE_CHORUS], 0, 1);
    if (voice->side != 0) {
        place_side(mix, voice->side, values);
    }
    if (mix[ATC_BUS_REVERB] != 0 || mix[ATC_BUS_CHORUS] != 0) {
        voice->bus_count = ATC_ROW_BUSES;
    }
}

static float depth_of(float cents) {
    return held(cents, -12000, 12000) * OCTAVES_PER_CENT;
}

static void set_envelopes(atc_sampled_voice *voice, const atc_voice_stage *stage,
                          const float *values) {
    voice->envelopes_used = 0;
    for (int32_t i = 0; i < voice->region->style->envelopes; i++) {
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
    voice->tremolos_used = 0;
    for (int32_t i = 0; i < voice->region->style->lfos; i++) {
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
        if (lfo->to_volume != 0) {
            voice->tremolos_used |= (uint8_t)(1U << (uint32_t)i);
        }
        if (lfo->to_pitch != 0 || lfo->to_cutoff != 0) {
            voice->lfos_used |= (uint8_t)(1U << (uint32_t)i);
        }
    }
}

static bool needs_filter(const atc_sampled_voice *voice, const float *values) {
    const atc_region *region = voice->region;
    if (region->filters[1].poles > 0 || region->bands != 0) {
        return true;
    }
    float lowest = values[ATC_VALUE_CUTOFF];
    for (int32_t i = 0; i < ATC_REGION_ENVELOPES; i++) {
        lowest += held(values[ATC_VALUE_EG(i, ATC_EG_TO_CUTOFF)], -12000, 0);
    }
    for (int32_t i = 0; i < ATC_REGION_LFOS; i++) {
        lowest -= fabsf(values[ATC_VALUE_LFO(i, ATC_LFO_TO_CUTOFF)]);
    }
    return region->filters[0].poles > 0 &&
           (region->filters[0].response != ATC_REGION_LOW_PASS || lowest < ATC_CUTOFF_OPEN ||
            values[ATC_VALUE_RESONANCE] > 0);
}

static void set_filter(atc_sampled_voice *voice, const atc_voice_stage *stage,
                       const float *values) {
    voice->cutoff = values[ATC_VALUE_CUTOFF] * OCTAVES_PER_CENT;

    voice->tuned_cutoff = INFINITY;
    if (!voice->filtered && needs_filter(voice, values)) {
        voice->filtered = true;
        // Joining a note that already sounds, it starts from the signal's level, not with a click.
        const int32_t frame = atc_playhead_frame(&voice->head);
        if (stage->now > voice->starts && frame < voice->head.end) {
            voice->tone.stages[0].low = voice->head.data[frame];
        }
    }
    if (voice->filtered) {
        atc_tone_set(&voice->tone, voice->region, values, stage->sample_rate);
    }
}

static void set_all(atc_sampled_voice *voice, const atc_voice_stage *stage, const float *values) {
    const int32_t channel = voice->pooled.note.channel;
    const float keys = voice->note.key - (float)voice->root_key;
    const float cents = values[ATC_VALUE_PITCH] + keys * values[ATC_VALUE_KEY_TO_PITCH] +
                        atc_channels_cents(&stage->channels, channel, voice->note.struck_key);
    voice->pitch = cents / 1200 + voice->semitones / 12;
    voice->gestures.channel_gain = stage->channel_gains[channel];
    voice->gestured = !atc_note_gestures_are_idle(&voice->gestures);
    voice->drifting =
        atc_ramp_moving(&voice->gestures.pan, stage->now) || stage->now < voice->smoothings.until;
    set_mix(voice, stage, values);
    set_envelopes(voice, stage, values);
    set_lfos(voice, stage, values);
    set_filter(voice, stage, values);
    voice->revision = stage->channels.at[channel].revision;
    voice->stale = true;
}

void atc_sampled_voice_follow(atc_sampled_voice *voice, const atc_voice_stage *stage) {
    float values[ATC_VALUE_COUNT];
    evaluate(voice, stage, false, values);
    set_all(voice, stage, values);
}

static void start_envelope(atc_sampled_voice *voice, const atc_voice_stage *stage, int32_t index,
                           const float *own, float delay) {
    const atc_region_style *style = voice->region->style;
    const float keys = 60 - voice->note.key;
    atc_envelope_shape shape = {
        .delay = delay + wait_of(voice, stage, own[ATC_EG_DELAY]),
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

static void start_lfo(atc_sampled_voice *voice, const atc_voice_stage *stage, int32_t index,
                      const float *own, int64_t frame) {
    atc_voice_lfo *lfo = &voice->lfos[index];
    lfo->begins = lfo->wakes = frame + (int64_t)wait_of(voice, stage, own[ATC_LFO_DELAY]);
    lfo->wave = voice->region->lfo_waves[index];
    lfo->phase = (uint32_t)(uint64_t)(held(own[ATC_LFO_PHASE], 0, 1) * 0x1p32);
    lfo->fade_frames = held(own[ATC_LFO_FADE], 0, LONGEST_SECONDS) * stage->sample_rate;
    lfo->plain = lfo->wave == ATC_LFO_TRIANGLE && lfo->phase == 0 && lfo->fade_frames == 0;
}

static void start_shapes(atc_sampled_voice *voice, const atc_voice_stage *stage,
                         const float *values) {
    const atc_region *region = voice->region;
    const int64_t frame =
        stage->now +
        (int64_t)(held(values[ATC_VALUE_DELAY], 0, LONGEST_SECONDS) * stage->sample_rate + 0.5);
    for (int32_t i = 0; i < region->style->envelopes; i++) {
        start_envelope(voice, stage, i, values + ATC_VALUE_EG(i, 0), (float)(frame - stage->now));
    }
    for (int32_t i = 0; i < region->style->lfos; i++) {
        start_lfo(voice, stage, i, values + ATC_VALUE_LFO(i, 0), frame);
    }
    voice->starts = voice->envelopes[0].envelope.ends;
    // No note-off will come to end its loop.
    if (atc_region_follows_release(region) && voice->head.repeats == 0 &&
        voice->envelopes[0].envelope.shape.sustain > 0) {
        voice->head.looping = false;
    }
}

void atc_sampled_voice_start(atc_sampled_voice *voice, const atc_voice_stage *stage,
                             const atc_region *region, const atc_sample_audio *audio,
                             int32_t channel, const atc_mod_note *note,
                             const atc_note_extras *extras) {
    voice->region = region;
    voice->note = *note;
    voice->note.key = region->forced_key < 0 ? note->key : (float)region->forced_key;
    voice->note.velocity =
        region->forced_velocity < 0 ? note->velocity : (float)region->forced_velocity;
    voice->pooled.choked_by = region->choked_by;
    voice->gestures = atc_note_gestures_start(extras);
    voice->semitones = (float)extras->semitones;
    voice->root_key = region->root_key == ATC_AS_SAMPLE ? audio->root_key : region->root_key;
    voice->side = audio->channels == 1 ? 0 : 2 * channel - 1;
    voice->bus_count = 2;
    voice->lets_go = ATC_NEVER;
    voice->ramp_begins = stage->now;
    voice->tuned_pitch = INFINITY;
    voice->root_speed = (double)audio->rate / stage->sample_rate;

    float values[ATC_VALUE_COUNT];
    evaluate(voice, stage, true, values);
    atc_playhead_start(&voice->head, region, audio, channel, values);
    start_shapes(voice, stage, values);
    start_glide(voice, stage, values[ATC_VALUE_KEY_TO_PITCH]);
    set_all(voice, stage, values);
}

void atc_sampled_voice_slur(atc_sampled_voice *voice, const atc_voice_stage *stage,
                            const atc_pool_note *note) {
    voice->pooled.note = *note;
    voice->pooled.state = ATC_POOL_HELD;
    voice->note.key = note->key;
    voice->note.struck_key = note->key;
    atc_sampled_voice_follow(voice, stage);
}
