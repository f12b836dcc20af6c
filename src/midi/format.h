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

// The controllers that sequencing treats specially.
enum {
    ATC_MIDI_BANK = 0,
    ATC_MIDI_MODULATION = 1,
    ATC_MIDI_DATA = 6,
    ATC_MIDI_VOLUME = 7,
    ATC_MIDI_BALANCE = 8,
    ATC_MIDI_PAN = 10,
    ATC_MIDI_EXPRESSION = 11,
    ATC_MIDI_BANK_FINE = 32,
    ATC_MIDI_DATA_FINE = 38,
    ATC_MIDI_SUSTAIN = 64,
    ATC_MIDI_SOSTENUTO = 66,
    ATC_MIDI_SOFT = 67,
    ATC_MIDI_HOLD_2 = 69,
    ATC_MIDI_PORTAMENTO_KEY = 84,
    ATC_MIDI_INCREMENT = 96,
    ATC_MIDI_DECREMENT = 97,
    ATC_MIDI_NRPN_FINE = 98,
    ATC_MIDI_NRPN = 99,
    ATC_MIDI_RPN_FINE = 100,
    ATC_MIDI_RPN = 101,
    ATC_MIDI_ALL_SOUND_OFF = 120,
    ATC_MIDI_RESET_CONTROLLERS = 121,
    ATC_MIDI_ALL_NOTES_OFF = 123, // and each one after it ends the notes too
    ATC_MIDI_MONO = 126,
    ATC_MIDI_POLY = 127,
};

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
