#include "plugin/keyboard.h"

#include "base/util.h"

#include <math.h>

enum {
    SUSTAIN = 64,
    SOSTENUTO = 66,
    ALL_SOUND_OFF = 120,
    RESET_CONTROLLERS = 121,
    ALL_NOTES_OFF = 123,
};

typedef struct sender {
    atc_keyboard *keyboard;
    atc_feed *feed;
    uint8_t channel;
    int32_t offset;
} sender;

static atc_keyboard_channel *channel_of(const sender *to) {
    return &to->keyboard->channels[to->channel];
}

static void put(const sender *to, atc_message_type type, int32_t number, double value) {
    const atc_wire_event event = {
        .type = (uint8_t)type, .channel = to->channel, .number = (uint8_t)number, .value = value};
    atc_feed_event(to->feed, event, to->offset);
}

static void release_key(const sender *to, int32_t key, double velocity) {
    uint8_t *held = &channel_of(to)->held[key];
    if (*held > 0) {
        --*held;
        to->keyboard->held--;
        put(to, ATC_MESSAGE_NOTE_OFF, key, velocity);
    }
}

static void release_keys(const sender *to) {
    for (int32_t key = 0; key < 128; key++) {
        while (channel_of(to)->held[key] > 0) {
            release_key(to, key, 64);
        }
    }
}

static void move_controller(const sender *to, int32_t number, double value) {
    atc_keyboard_channel *channel = channel_of(to);
    if (number < ALL_SOUND_OFF) {
        channel->controllers[number] = (float)value;
        channel->moved[number] = true;
    } else if (number == RESET_CONTROLLERS) {
        memset(channel->moved, 0, sizeof channel->moved);
        channel->bend = 0;
    } else if (number == ALL_SOUND_OFF || number >= ALL_NOTES_OFF) {
        release_keys(to);
    }
    put(to, ATC_MESSAGE_CONTROL, number, value);
}

static void stop_channel(const sender *to, atc_message_type how) {
    const atc_keyboard_channel *channel = channel_of(to);
    release_keys(to);
    for (int32_t pedal = SUSTAIN; pedal <= SOSTENUTO; pedal += SOSTENUTO - SUSTAIN) {
        if (channel->controllers[pedal] != 0) {
            move_controller(to, pedal, 0);
        }
    }
    if (how != ATC_MESSAGE_RELEASE_ALL) {
        move_controller(to, ALL_SOUND_OFF, 0);
    }
    if (how == ATC_MESSAGE_RESET) {
        if (channel->bend != 0) {
            put(to, ATC_MESSAGE_BEND, 0, 0);
        }
        move_controller(to, RESET_CONTROLLERS, 0);
    }
}

static void send_to_channel(const sender *to, const atc_message *message) {
    atc_keyboard_channel *channel = channel_of(to);
    const double value = atc_clamp(message->value, 0, 127);
    channel->used = true;
    if (message->type == ATC_MESSAGE_NOTE_ON && value > 0) {
        if (channel->held[message->number] < UINT8_MAX) {
            channel->held[message->number]++;
            to->keyboard->held++;
            put(to, ATC_MESSAGE_NOTE_ON, message->number, value);
        }
    } else if (message->type <= ATC_MESSAGE_NOTE_ON) {
        release_key(to, message->number, value);
    } else if (message->type == ATC_MESSAGE_CONTROL) {
        move_controller(to, message->number, value);
    } else if (message->type == ATC_MESSAGE_BEND) {
        channel->bend = (float)atc_clamp(message->value, -8192, 8191);
        put(to, ATC_MESSAGE_BEND, 0, channel->bend);
    } else {
        if (message->type == ATC_MESSAGE_PROGRAM) {
            channel->program = message->number + 1;
        }
        put(to, (atc_message_type)message->type, message->number, value);
    }
}

void atc_keyboard_send(atc_keyboard *keyboard, atc_feed *feed, const atc_message *message,
                       int32_t offset) {
    if (message->type == ATC_MESSAGE_SYSEX && message->data != NULL) {
        atc_feed_sysex(feed, message->data, message->data_size, offset);
    } else if (message->type >= ATC_MESSAGE_RELEASE_ALL && message->type <= ATC_MESSAGE_RESET) {
        for (uint8_t channel = 0; channel < ATC_MIDI_CHANNELS; channel++) {
            if (keyboard->channels[channel].used) {
                stop_channel(&(sender){keyboard, feed, channel, offset},
                             (atc_message_type)message->type);
            }
        }
    } else if (message->type < ATC_MESSAGE_SYSEX && message->channel < ATC_MIDI_CHANNELS &&
               message->number < 128 && !isnan(message->value)) {
        send_to_channel(&(sender){keyboard, feed, message->channel, offset}, message);
    }
}

// Data entry means something only at the moment when it is sent.
static bool is_lasting(int32_t controller) {
    return controller != 6 && controller != 38 && (controller < 96 || controller > 101);
}

static void repeat_settings(const sender *to) {
    const atc_keyboard_channel *channel = channel_of(to);
    for (int32_t number = 0; number < ALL_SOUND_OFF; number++) {
        if (channel->moved[number] && is_lasting(number)) {
            put(to, ATC_MESSAGE_CONTROL, number, channel->controllers[number]);
        }
    }
    if (channel->program > 0) {
        put(to, ATC_MESSAGE_PROGRAM, channel->program - 1, 0);
    }
    if (channel->bend != 0) {
        put(to, ATC_MESSAGE_BEND, 0, channel->bend);
    }
}

void atc_keyboard_restart(atc_keyboard *keyboard, atc_feed *feed) {
    keyboard->held = 0;
    for (uint8_t index = 0; index < ATC_MIDI_CHANNELS; index++) {
        const sender to = {keyboard, feed, index, 0};
        atc_keyboard_channel *channel = channel_of(&to);
        if (channel->used) {
            memset(channel->held, 0, sizeof channel->held);
            repeat_settings(&to);
        }
    }
}
