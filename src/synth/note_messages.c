#include "synth/note_messages.h"

#include "base/sized.h"
#include "base/util.h"

#include <math.h>

#define MAX_CHANNEL_GAIN 16

const float atc_full_volume_controllers[ATC_MIDI_NUMBERS] = {
    [ATC_CC_VOLUME] = 127, [ATC_CC_PAN] = 64, [ATC_CC_EXPRESSION] = 127};

void atc_render_between_messages(void *context, const atc_instrument_block *block,
                                 void (*play)(void *context, float *out, int64_t frames),
                                 void (*receive)(void *context, atc_message message)) {
    size_t done = 0;
    for (size_t i = 0; i <= block->message_count; i++) {
        const bool last = i == block->message_count;
        const size_t offset = last ? block->frames : block->messages[i].offset;
        const size_t until = offset < block->frames ? offset : block->frames;
        if (until > done) {
            play(context, block->out + 2 * done, (int64_t)(until - done));
            done = until;
        }
        if (!last) {
            receive(context, block->messages[i]);
        }
    }
}

// The data may be a struct of an older or a newer header.
static void read_data(void *ours, size_t our_size, const atc_message *message) {
    uint32_t size = 0;
    if (message->data != NULL && message->data_size >= sizeof size) {
        memcpy(&size, message->data, sizeof size);
        if (size <= message->data_size) {
            (void)atc_sized_read(ours, our_size, message->data);
        }
    }
}

atc_note_extras atc_note_extras_of(const atc_message *note_on) {
    atc_note_extras extras = atc_note_extras_defaults();
    read_data(&extras, sizeof extras, note_on);
    extras.semitones = isnan(extras.semitones) ? 0 : atc_clamp(extras.semitones, -127, 127);
    extras.pan = isnan(extras.pan) ? 0 : atc_clamp(extras.pan, -1, 1);
    return extras;
}

atc_note_control atc_note_control_of(const atc_message *control) {
    atc_note_control data = atc_note_control_defaults();
    read_data(&data, sizeof data, control);
    return data;
}

void atc_channel_gain_move(atc_ramp *gain, int64_t now, const atc_message *message) {
    if (!isnan(message->value)) {
        atc_ramp_retarget(gain, now, (float)atc_clamp(message->value, 0, MAX_CHANNEL_GAIN),
                          (int32_t)atc_min64(message->note_id, INT32_MAX));
    }
}

static void obey_controller(atc_voice_pool *pool, const atc_midi_channel *channel,
                            const atc_message *message) {
    if (message->number == ATC_CC_SUSTAIN || message->number == ATC_CC_SOSTENUTO ||
        message->number == ATC_CC_RESET) {
        atc_voice_pool_sostenuto(pool, message->channel,
                                 atc_channel_is_on(channel, ATC_CC_SOSTENUTO));
        atc_voice_pool_sustain(pool, message->channel, atc_channel_is_on(channel, ATC_CC_SUSTAIN));
    } else if (message->number == ATC_CC_SOUND_OFF) {
        atc_voice_pool_end_all(pool, message->channel, ATC_POOL_FADING);
    } else if (message->number >= ATC_CC_NOTES_OFF) {
        atc_voice_pool_lift_keys(pool, message->channel);
    }
}

void atc_voice_pool_obey(atc_voice_pool *pool, const atc_midi_channels *channels,
                         const atc_message *message) {
    switch (message->type) {
    case ATC_MESSAGE_NOTE_OFF:
        atc_voice_pool_note_off(pool, message);
        break;
    case ATC_MESSAGE_CONTROL:
        obey_controller(pool, &channels->at[message->channel], message);
        break;
    case ATC_MESSAGE_RELEASE_ALL:
        atc_voice_pool_lift_pedals(pool, ATC_EVERY_CHANNEL);
        atc_voice_pool_lift_keys(pool, ATC_EVERY_CHANNEL);
        break;
    case ATC_MESSAGE_SILENCE_ALL:
    case ATC_MESSAGE_RESET:
        atc_voice_pool_end_all(pool, ATC_EVERY_CHANNEL, ATC_POOL_FADING);
        atc_voice_pool_lift_pedals(pool, ATC_EVERY_CHANNEL);
        break;
    default:
        break;
    }
}
