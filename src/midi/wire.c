// Messages as the bytes that MIDI sends.
#include "base/util.h"
#include "midi/format.h"

#include <math.h>

_Static_assert(ATC_MESSAGE_NOTE_OFF == 0 && ATC_MESSAGE_BEND == 6,
               "the types of channel message are in the order of their status bytes");

static bool all_data(const uint8_t *bytes, size_t count) {
    for (size_t i = 0; i < count; i++) {
        if (bytes[i] >= ATC_MIDI_STATUS) {
            return false;
        }
    }
    return true;
}

static bool decode_sysex(const uint8_t *bytes, size_t size, atc_message *message) {
    if (size > UINT32_MAX || bytes[size - 1] != ATC_MIDI_SYSEX_END ||
        !all_data(bytes + 1, size - 2)) {
        return false;
    }
    *message = atc_message_make(ATC_MESSAGE_SYSEX, 0, 0, 0);
    message->data = bytes;
    message->data_size = (uint32_t)size;
    return true;
}

bool atc_midi_decode(const uint8_t *bytes, size_t size, atc_message *message) {
    if (bytes == NULL || message == NULL || size < 2 || bytes[0] < ATC_MIDI_STATUS ||
        bytes[0] > ATC_MIDI_SYSEX) {
        return false;
    }
    if (bytes[0] == ATC_MIDI_SYSEX) {
        return decode_sysex(bytes, size, message);
    }
    if (size != 1 + atc_midi_data_bytes(bytes[0]) || !all_data(bytes + 1, size - 1)) {
        return false;
    }
    atc_message_type type = (atc_message_type)((bytes[0] - ATC_MIDI_STATUS) / ATC_MIDI_CHANNELS);
    int32_t number = bytes[1];
    int32_t value = bytes[size - 1];
    if (type == ATC_MESSAGE_NOTE_ON && value == 0) {
        type = ATC_MESSAGE_NOTE_OFF;
        value = 64;
    } else if (type == ATC_MESSAGE_PROGRAM) {
        value = 0;
    } else if (type == ATC_MESSAGE_CHANNEL_PRESSURE) {
        number = 0;
    } else if (type == ATC_MESSAGE_BEND) {
        value = value * 128 + number - ATC_MIDI_BEND_CENTRE;
        number = 0;
    }
    *message = atc_message_make(type, bytes[0] % ATC_MIDI_CHANNELS, number, (float)value);
    return true;
}

static uint32_t step_of(double value, double low, double high) {
    return (uint32_t)(atc_clamp(value, low, high) + 0.5);
}

size_t atc_midi_encode(const atc_message *message, uint8_t bytes[3]) {
    if (message == NULL || bytes == NULL || message->type > ATC_MESSAGE_BEND ||
        message->channel >= ATC_MIDI_CHANNELS || message->number >= ATC_MIDI_KEYS ||
        isnan(message->value)) {
        return 0;
    }
    // The softest note must not round to a note-off.
    const bool sounds = message->type == ATC_MESSAGE_NOTE_ON && message->value > 0;
    bytes[0] = (uint8_t)(ATC_MIDI_STATUS + message->type * ATC_MIDI_CHANNELS + message->channel);
    bytes[1] = message->number;
    bytes[2] = (uint8_t)step_of(message->value, sounds, 127);
    if (message->type == ATC_MESSAGE_CHANNEL_PRESSURE) {
        bytes[1] = bytes[2];
    } else if (message->type == ATC_MESSAGE_BEND) {
        const uint32_t bend = step_of((double)message->value + ATC_MIDI_BEND_CENTRE, 0, 16383);
        bytes[1] = (uint8_t)(bend % 128);
        bytes[2] = (uint8_t)(bend / 128);
    }
    return 1 + atc_midi_data_bytes(bytes[0]);
}
