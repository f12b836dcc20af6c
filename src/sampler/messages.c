// Hands each message to the channels, the notes or the pool.
#include "sampler/sampler.h"

static void lift_keys(atc_sampler *sampler, int32_t channel) {
    for (int32_t i = 0; i < ATC_MIDI_NUMBERS; i++) {
        sampler->keys[channel][i].down = false;
        sampler->keys[channel][i].pedalled = false;
    }
}

// Key switches, round robins and random choices start again.
static void forget_notes(atc_sampler *sampler) {
    memset(sampler->keys, 0, sizeof sampler->keys);
    memset(sampler->turns, 0, (size_t)sampler->bank->region_count * sizeof *sampler->turns);
    sampler->random = sampler->seed;
    sampler->odd_note = false;
}

static void forget_offsets(atc_sampler *sampler, int32_t channel) {
    memset(sampler->stage.offsets[channel], 0, sizeof sampler->stage.offsets[channel]);
    memset(&sampler->nrpns[channel], 0, sizeof sampler->nrpns[channel]);
}

static void control(atc_sampler *sampler, int32_t index, int32_t controller) {
    const atc_midi_channel *channel = &sampler->stage.channels.at[index];
    if (controller == ATC_CC_SUSTAIN || controller == ATC_CC_SOSTENUTO ||
        controller == ATC_CC_RESET) {
        atc_voice_pool_sostenuto(&sampler->pool, index,
                                 atc_channel_is_on(channel, ATC_CC_SOSTENUTO));
        atc_sampler_sustain(sampler, index, atc_channel_is_on(channel, ATC_CC_SUSTAIN));
    }
    if (controller == ATC_CC_RESET) {
        forget_offsets(sampler, index);
    } else if (controller == ATC_CC_SOUND_OFF) {
        atc_voice_pool_end_all(&sampler->pool, index, ATC_POOL_FADING);
        lift_keys(sampler, index);
    } else if (controller >= ATC_CC_NOTES_OFF) {
        atc_voice_pool_lift_keys(&sampler->pool, index);
        lift_keys(sampler, index);
    } else {
        atc_sf2_nrpn_control(&sampler->nrpns[index], channel, controller,
                             sampler->stage.offsets[index]);
        atc_sampler_controller_moved(sampler, index, controller);
    }
}

static void stop(atc_sampler *sampler, atc_message_type type) {
    atc_voice_pool_end_all(&sampler->pool, ATC_EVERY_CHANNEL,
                           type == ATC_MESSAGE_RELEASE_ALL ? ATC_POOL_RELEASED : ATC_POOL_FADING);
    atc_voice_pool_lift_pedals(&sampler->pool, ATC_EVERY_CHANNEL);
    if (type == ATC_MESSAGE_RESET) {
        forget_notes(sampler);
    }
    for (int32_t channel = 0; channel < ATC_MIDI_CHANNELS; channel++) {
        lift_keys(sampler, channel);
        if (type == ATC_MESSAGE_RESET) {
            forget_offsets(sampler, channel);
            sampler->stage.channel_gains[channel] = atc_ramp_holding(1);
        }
    }
}

static void control_notes(atc_sampler *sampler, const atc_message *message) {
    for (int32_t i = 0; i < sampler->pool.count; i++) {
        atc_sampled_voice *voice = atc_sampler_voice(sampler, i);
        if (atc_note_is_meant(&voice->pooled.note, message)) {
            atc_note_gestures_control(&voice->gestures, message, sampler->stage.now,
                                      sampler->stage.sample_rate);
        }
    }
}

static void gesture(atc_sampler *sampler, const atc_message *message) {
    if (message->channel >= ATC_MIDI_CHANNELS) {
        return;
    }
    if (message->type == ATC_MESSAGE_NOTE_CONTROL) {
        control_notes(sampler, message);
    } else {
        atc_channel_gain_move(&sampler->stage.channel_gains[message->channel], sampler->stage.now,
                              message);
    }
    sampler->stage.channels.at[message->channel].revision++;
}

void atc_sampler_apply(void *context, atc_message message) {
    atc_sampler *sampler = context;
    sampler->disturbed = true;
    if (message.type == ATC_MESSAGE_NOTE_CONTROL || message.type == ATC_MESSAGE_CHANNEL_GAIN) {
        gesture(sampler, &message);
        return;
    }
    if (!atc_message_tidy(&message)) {
        return;
    }
    atc_channels_apply(&sampler->stage.channels, &message);
    if (message.type == ATC_MESSAGE_NOTE_ON) {
        atc_sampler_note_on(sampler, &message);
    } else if (message.type == ATC_MESSAGE_NOTE_OFF) {
        atc_sampler_note_off(sampler, &message);
    } else if (message.type == ATC_MESSAGE_KEY_PRESSURE) {
        sampler->keys[message.channel][message.number].pressure = message.value;
    } else if (message.type == ATC_MESSAGE_CONTROL) {
        control(sampler, message.channel, message.number);
    } else if (message.type >= ATC_MESSAGE_RELEASE_ALL) {
        stop(sampler, (atc_message_type)message.type);
    }
}
