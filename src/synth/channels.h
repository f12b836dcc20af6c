// What MIDI's sixteen channels remember: programs, controllers, tuning, and which standard governs
// bank select. It knows no voices.
#ifndef ATC_SYNTH_CHANNELS_H
#define ATC_SYNTH_CHANNELS_H

#include "attacca/instrument.h"

#define ATC_MIDI_NUMBERS 128 // of keys, controllers and programs
#define ATC_PERCUSSION_BANK 128

enum {
    ATC_CC_BANK = 0,
    ATC_CC_MODULATION = 1,
    ATC_CC_PORTAMENTO_TIME = 5,
    ATC_CC_DATA = 6,
    ATC_CC_VOLUME = 7,
    ATC_CC_BALANCE = 8,
    ATC_CC_PAN = 10,
    ATC_CC_EXPRESSION = 11,
    ATC_CC_BANK_FINE = 32,
    ATC_CC_DATA_FINE = 38,
    ATC_CC_SUSTAIN = 64,
    ATC_CC_PORTAMENTO = 65,
    ATC_CC_SOSTENUTO = 66,
    ATC_CC_SOFT = 67,
    ATC_CC_FIRST_SOUND = 70,
    ATC_CC_LAST_SOUND = 79,
    ATC_CC_PORTAMENTO_KEY = 84,
    ATC_CC_REVERB = 91,
    ATC_CC_CHORUS = 93,
    ATC_CC_DATA_UP = 96,
    ATC_CC_DATA_DOWN = 97,
    ATC_CC_NRPN_FINE = 98,
    ATC_CC_NRPN = 99,
    ATC_CC_RPN_FINE = 100,
    ATC_CC_RPN = 101,
    ATC_CC_SOUND_OFF = 120,
    ATC_CC_RESET = 121,
    ATC_CC_NOTES_OFF = 123, // and every one above it
    ATC_CC_MONO = 126,
    ATC_CC_POLY = 127,
};

typedef enum atc_registered {
    ATC_RPN_BEND_RANGE = 0,
    ATC_RPN_FINE_TUNING,
    ATC_RPN_COARSE_TUNING,
    ATC_RPN_MODULATION_RANGE = 5,
    ATC_RPN_COUNT
} atc_registered;

typedef enum atc_midi_standard {
    ATC_STANDARD_GS = 0,
    ATC_STANDARD_GM,
    ATC_STANDARD_GM2,
    ATC_STANDARD_XG,
} atc_midi_standard;

typedef struct atc_midi_channel {
    uint32_t revision; // changes whenever something that a sounding note follows may have
    float controllers[ATC_MIDI_NUMBERS], key_pressures[ATC_MIDI_NUMBERS];
    float pressure, bend;
    int32_t registered[ATC_RPN_COUNT]; // 14 bits each
    bool nrpn_selected;                // data entry goes to a non-registered parameter
    float scale_cents[12];
    int32_t bank_number, program; // as of the last program change
    bool drums, mono;
    // The keys that the latest note glides from and the next one would, or -1.
    int32_t glide_key, last_key;
    bool glide_once;
} atc_midi_channel;

typedef struct atc_midi_channels {
    atc_midi_channel at[ATC_MIDI_CHANNELS];
    atc_midi_standard standard;
    float master_volume; // 0 to 1, as sent
    float master_fine_cents, master_coarse_cents;
    int32_t first_bank_number, first_program;
    const float *first_controllers;
} atc_midi_channels;

// General MIDI's first value.
float atc_controller_default(int32_t controller);

// Whether ATC_CC_RESET returns it to its first value.
bool atc_controller_resets(int32_t controller);

// Whether it chooses the parameter that data entry changes.
static inline bool atc_controller_selects(int32_t controller) {
    return controller >= ATC_CC_NRPN_FINE && controller <= ATC_CC_RPN;
}

// With a program of -1 the channels start as General MIDI says. `controllers` is null for its
// defaults too, or else ATC_MIDI_NUMBERS values that outlive the channels.
void atc_channels_init(atc_midi_channels *channels, int32_t bank_number, int32_t program,
                       const float *controllers);

// Makes a user's message safe: its value is held in range, a note-on of velocity 0 becomes a
// note-off, and a system reset by SysEx becomes ATC_MESSAGE_RESET with its data kept. False for one
// to ignore.
bool atc_message_tidy(atc_message *message);

// Takes a tidy message.
void atc_channels_apply(atc_midi_channels *channels, const atc_message *message);

// Master, channel and scale tuning together, without the bend. Drums follow only their channel's.
float atc_channels_cents(const atc_midi_channels *channels, int32_t channel, int32_t key);

static inline float atc_channel_bend_semitones(const atc_midi_channel *channel) {
    const int32_t range = channel->registered[ATC_RPN_BEND_RANGE];
    const int32_t semitones = range / 128;
    return (float)semitones + (float)(range % 128) / 100;
}

// A switch, such as a pedal.
static inline bool atc_channel_is_on(const atc_midi_channel *channel, int32_t controller) {
    return channel->controllers[controller] >= 64;
}

#endif
