// The numbers of the MIDI and Standard MIDI File specifications.
#ifndef ATC_MIDI_FORMAT_H
#define ATC_MIDI_FORMAT_H

#include "attacca/midi.h"

enum {
    ATC_MIDI_STATUS = 0x80, // the least status byte, which is also note-off
    ATC_MIDI_SYSEX = 0xF0,
    ATC_MIDI_SYSEX_END = 0xF7,
    ATC_MIDI_META = 0xFF,
    ATC_MIDI_KEYS = 128,
    ATC_MIDI_DRUM_CHANNEL = 9,
    ATC_MIDI_BEND_CENTRE = 8192,
    ATC_MIDI_MAX_NUMBER = 0x0FFFFFFF, // of variable length
    ATC_MIDI_MAX_PPQ = 0x7FFF,
};

enum {
    ATC_META_LAST_TEXT = 0x0F,
    ATC_META_END_OF_TRACK = 0x2F,
    ATC_META_TEMPO = 0x51,
    ATC_META_TIME_SIGNATURE = 0x58,
};

#define ATC_MICROSECONDS_PER_MINUTE 60e6

static inline bool atc_meta_holds_text(int32_t meta) {
    return meta >= ATC_META_TEXT && meta <= ATC_META_LAST_TEXT;
}

// How many data bytes follow a status byte other than SysEx's.
static inline size_t atc_midi_data_bytes(uint8_t status) {
    if (status < ATC_MIDI_SYSEX) {
        return status >= 0xC0 && status < 0xE0 ? 1 : 2;
    }
    if (status == 0xF2) {
        return 2;
    }
    return status == 0xF1 || status == 0xF3;
}

static inline bool atc_midi_is_note(const atc_midi_event *event) {
    return event->meta == ATC_META_NONE && event->message.type == ATC_MESSAGE_NOTE_ON;
}

#endif
