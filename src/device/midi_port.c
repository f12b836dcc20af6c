#include "device/midi_port.h"

#include "attacca/midi.h"
#include "base/thread.h"
#include "device/midi_system.h"
#include "synth/channels.h"

#include <stdlib.h>

enum {
    // After a longer stall the clock goes on from there, rather than send all that it missed.
    MOST_LATE_NANOSECONDS = 250000000,
    DRAIN_MICROSECONDS = 100000, // closing drops what a driver has not yet passed on
};

typedef struct midi_port {
    RtMidiOutPtr out;
    int32_t sample_rate;
    int64_t origin; // nanoseconds
    int64_t frame;
} midi_port;

int32_t atc_midi_port_list(atc_port_visitor *visit, void *context) {
    return atc_midi_list(ATC_MIDI_OUT, visit, context);
}

static void send_channel_message(midi_port *port, atc_message message) {
    uint8_t bytes[3];
    const size_t size = atc_midi_encode(&message, bytes);
    if (size > 0) {
        (void)rtmidi_out_send_message(port->out, bytes, (int)size);
    }
}

static void end_all_notes(midi_port *port, int32_t how) {
    const int32_t controllers[] = {ATC_CC_SUSTAIN, ATC_CC_SOSTENUTO, how};
    for (int32_t channel = 0; channel < ATC_MIDI_CHANNELS; channel++) {
        for (size_t i = 0; i < ATC_COUNT(controllers); i++) {
            send_channel_message(port,
                                 atc_message_make(ATC_MESSAGE_CONTROL, channel, controllers[i], 0));
        }
    }
}

static void send_message(midi_port *port, const atc_message *message) {
    static const uint8_t general_midi_on[] = {0xF0, 0x7E, 0x7F, 0x09, 0x01, 0xF7};
    switch (message->type) {
    case ATC_MESSAGE_SYSEX:
        (void)rtmidi_out_send_message(port->out, message->data, (int)message->data_size);
        break;
    case ATC_MESSAGE_RESET:
        (void)rtmidi_out_send_message(port->out, general_midi_on, sizeof general_midi_on);
        break;
    case ATC_MESSAGE_RELEASE_ALL:
        end_all_notes(port, ATC_CC_NOTES_OFF);
        break;
    case ATC_MESSAGE_SILENCE_ALL:
        end_all_notes(port, ATC_CC_SOUND_OFF);
        break;
    default:
        send_channel_message(port, *message);
    }
}

// Every time counts from one origin, so that late wakings do not add up.
static void wait_for(midi_port *port, int64_t frame) {
    const int64_t due = (int64_t)((double)frame * 1e9 / port->sample_rate);
    int64_t early = port->origin + due - atc_clock_nanoseconds();
    if (early < -MOST_LATE_NANOSECONDS) {
        port->origin -= early;
    }
    for (; early >= 1000; early = port->origin + due - atc_clock_nanoseconds()) {
        atc_sleep_microseconds((int32_t)atc_min64(early / 1000, INT32_MAX));
    }
}

static void render(void *context, const atc_instrument_block *block) {
    midi_port *port = context;
    wait_for(port, port->frame);
    for (size_t i = 0; i < block->message_count; i++) {
        wait_for(port, port->frame + block->messages[i].offset);
        send_message(port, &block->messages[i]);
    }
    port->frame += (int64_t)block->frames;
    wait_for(port, port->frame);
    memset(block->out, 0, 2 * block->frames * sizeof *block->out);
}

static void destroy(void *context) {
    midi_port *port = context;
    end_all_notes(port, ATC_CC_NOTES_OFF);
    atc_sleep_microseconds(DRAIN_MICROSECONDS);
    rtmidi_out_free(port->out);
    free(port);
}

static atc_status make_instrument(RtMidiOutPtr out, int32_t sample_rate, atc_instrument **port) {
    midi_port *self = malloc(sizeof *self);
    if (self == NULL) {
        return ATC_OUT_OF_MEMORY;
    }
    // An origin in the distant past makes the first render start the clock.
    *self = (midi_port){out, sample_rate, .origin = -ATC_NEVER};
    atc_instrument_def def = atc_instrument_def_defaults();
    def.sample_rate = sample_rate;
    def.context = self;
    def.render = render;
    def.destroy = destroy;
    const atc_status status = atc_instrument_create(&def, port);
    if (status != ATC_OK) {
        free(self);
    }
    return status;
}

atc_status atc_midi_port_open(const char *wanted, int32_t sample_rate, atc_reporter *reporter,
                              atc_instrument **port) {
    RtMidiPtr out = NULL;
    ATC_TRY(atc_midi_open(ATC_MIDI_OUT, wanted, reporter, &out));
    const atc_status status = make_instrument(out, sample_rate, port);
    if (status != ATC_OK) {
        rtmidi_out_free(out);
    }
    return status;
}
