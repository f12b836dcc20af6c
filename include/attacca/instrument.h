// Instruments: timed messages in, stereo out. The sampler and the synthesizers are
// instruments, and you can write your own.
//
// Threads. Render and the questions about its state belong to the audio thread: any thread, but
// one at a time. Create and destroy an instrument while nothing renders it.
#ifndef ATTACCA_INSTRUMENT_H
#define ATTACCA_INSTRUMENT_H

#include "attacca/base.h"

#ifdef __cplusplus
extern "C" {
#endif

#define ATC_MIDI_CHANNELS 16

typedef struct atc_instrument atc_instrument;

// Values are on MIDI's scales, 0 to 127 unless said otherwise, and may have a fraction.
typedef enum atc_message_type {
    ATC_MESSAGE_NOTE_OFF = 0,     // number: key; value: release velocity
    ATC_MESSAGE_NOTE_ON,          // number: key; value: velocity, where 0 means note-off
    ATC_MESSAGE_KEY_PRESSURE,     // number: key
    ATC_MESSAGE_CONTROL,          // number: controller
    ATC_MESSAGE_PROGRAM,          // number: program, from 0
    ATC_MESSAGE_CHANNEL_PRESSURE, // value only
    ATC_MESSAGE_BEND,             // value: -8,192 to 8,191
    ATC_MESSAGE_SYSEX,            // data: the whole message, from 0xF0 to 0xF7
    // The next three apply to every channel.
    ATC_MESSAGE_RELEASE_ALL, // lifts every key and pedal; tails ring out
    ATC_MESSAGE_SILENCE_ALL, // lifts them too, and cuts every note in 5 ms
    ATC_MESSAGE_RESET,       // the same, and programs and controllers return to their defaults
    // Changes the note of this channel and key that has `note_id`, held or ringing out; with an id
    // of 0, every note of that key. data: an atc_note_control.
    ATC_MESSAGE_NOTE_CONTROL,
    ATC_MESSAGE_CHANNEL_GAIN, // see atc_message_channel_gain
} atc_message_type;

// Its layout is final: the interface grows by new types, which may carry `data`. An instrument
// ignores the types that it does not know, and numbers and channels that are out of range.
typedef struct atc_message {
    uint32_t offset;  // frames from the start of the block
    uint8_t type;     // an atc_message_type
    uint8_t channel;  // from 0
    uint8_t number;   // see the type
    uint8_t priority; // of a note-on: a note never takes the voice of one with a higher priority
    float value;
    // Pairs a note-off with its note-on. A note-off whose id is 0 ends the oldest held note of its
    // channel and key.
    uint32_t note_id;
    uint32_t data_size;
    const void *data; // borrowed for the call
} atc_message;

static inline atc_message atc_message_make(atc_message_type type, int32_t channel, int32_t number,
                                           float value) {
    atc_message message;
    memset(&message, 0, sizeof message);
    message.type = (uint8_t)type;
    message.channel = (uint8_t)channel;
    message.number = (uint8_t)number;
    message.value = value;
    return message;
}

// Multiplies every note of a channel, present and future, by a linear gain from 0 to 16, on top of
// MIDI's volume. The gain moves in a straight line from wherever it is, and arrives `frames` later.
// It starts at 1, and only ATC_MESSAGE_RESET puts it back.
static inline atc_message atc_message_channel_gain(int32_t channel, float gain, uint32_t frames) {
    atc_message message = atc_message_make(ATC_MESSAGE_CHANNEL_GAIN, channel, 0, gain);
    message.note_id = frames;
    return message;
}

// What a note-on may carry as its `data`. An instrument that ignores it plays the plain note.
typedef struct atc_note_extras {
    uint32_t size;
    int32_t voice;    // which of the instrument's sounds plays it, or -1 for the channel's program
    double semitones; // added to the key
    double pan;       // -1 to 1, added to the channel's
} atc_note_extras;

static inline atc_note_extras atc_note_extras_defaults(void) {
    ATC_SIZED(atc_note_extras, extras);
    extras.voice = -1;
    return extras;
}

#define ATC_FM_OPERATORS 4

// Straight lines in decibels: from -96 up to 0, down to the sustain level, and at the note's end
// from wherever it is to -96, which is silence.
typedef struct atc_fm_envelope {
    double attack, decay; // 0 to 10 seconds
    double sustain;       // 0 to 1, as an amplitude
    double release;       // 0 to 10 seconds
    double sustain_fall;  // 0.01 to 100 seconds to lose 96 dB while held, or 0 to stay level
} atc_fm_envelope;

// The bits of atc_note_control.changes. Those from MODULATION on are the FM synthesizer's.
enum {
    ATC_NOTE_PITCH = 1 << 0,
    ATC_NOTE_EXPRESSION = 1 << 1,
    ATC_NOTE_GAIN = 1 << 2,
    ATC_NOTE_PAN = 1 << 3,
    ATC_NOTE_MODULATION = 1 << 4,
    ATC_NOTE_FEEDBACK = 1 << 5,
    ATC_NOTE_LFO_RATE = 1 << 6,
    ATC_NOTE_AM_DEPTH = 1 << 7,
    ATC_NOTE_PM_DEPTH = 1 << 8,
    ATC_NOTE_LEVELS = 1 << 9,
    ATC_NOTE_RATIOS = 1 << 10,
    ATC_NOTE_FREQUENCIES = 1 << 11,
    ATC_NOTE_ENVELOPES = 1 << 12,
};

// Each value moves in a straight line from wherever it is. One out of range counts as its limit.
typedef struct atc_note_control {
    uint32_t size;
    uint32_t changes;        // the fields that count
    double glide, ramp;      // 0 to 10 seconds that the pitch takes, and that the others take
    double pitch;            // semitones from the note as it was struck, within 48
    double expression, gain; // 0 to 1; both multiply the note, and start at 1
    double pan;              // -1 to 1, in place of the note-on's
    double modulation;       // 0 to 2, times the voice's index and LFO depths
    double feedback;         // 0 to 7
    double lfo_rate, am_depth, pm_depth;  // as in atc_fm_lfo
    double levels[ATC_FM_OPERATORS];      // 0 to 2, times the operators' own
    double ratios[ATC_FM_OPERATORS];      // 0.125 to 32
    double frequencies[ATC_FM_OPERATORS]; // 1 to 20,000 Hz, or 0 to follow the ratio
    // No ramp: each starts again from its present level, with its release if the note has ended.
    atc_fm_envelope envelopes[ATC_FM_OPERATORS];
} atc_note_control;

static inline atc_note_control atc_note_control_defaults(void) {
    ATC_SIZED(atc_note_control, control);
    return control;
}

// Audio thread. Writes `frames` of interleaved stereo to `out`, which needs no special alignment.
// Messages come in order of offset, and each applies on its frame; one at or past `frames` applies
// after the last frame, so a block of 0 frames just delivers messages. Our instruments never
// allocate, lock or log here, and their output does not depend on how you divide it into blocks.
ATC_API void atc_instrument_render(atc_instrument *instrument, const atc_message *messages,
                                   size_t message_count, float *out, size_t frames);

// Audio thread. False once it would render only silence until the next message: every note and
// every echo has ended.
ATC_API bool atc_instrument_is_sounding(const atc_instrument *instrument);

// Any thread.
ATC_API int32_t atc_instrument_sample_rate(const atc_instrument *instrument);

// Null is fine.
ATC_API void atc_instrument_destroy(atc_instrument *instrument);

typedef struct atc_instrument_stats {
    int32_t voices, peak_voices; // sounding now, and the most at once
    uint64_t stolen_voices;      // cut short to make room
    uint64_t dropped_voices;     // refused, as every voice had a higher priority
    uint64_t missing_notes;      // that had no sound to play, or whose sound was not loaded
} atc_instrument_stats;

ATC_API void atc_instrument_stats_sized(const atc_instrument *instrument,
                                        atc_instrument_stats *stats, size_t size);

// Audio thread.
static inline void atc_instrument_get_stats(const atc_instrument *instrument,
                                            atc_instrument_stats *stats) {
    atc_instrument_stats_sized(instrument, stats, sizeof *stats);
}

// ---- Writing an instrument

// One call of atc_instrument_render.
typedef struct atc_instrument_block {
    uint32_t size;
    const atc_message *messages;
    size_t message_count;
    float *out; // write all of it
    size_t frames;
} atc_instrument_block;

typedef struct atc_instrument_def {
    uint32_t size;
    const atc_host *host; // copied; may be null
    int32_t sample_rate;  // 8,000 to 192,000
    void *context;
    void (*render)(void *context, const atc_instrument_block *block);
    // The rest may be null. Without `is_sounding`, it is taken to have no tails.
    bool (*is_sounding)(const void *context);
    void (*get_stats)(const void *context, atc_instrument_stats *stats); // zeroed beforehand
    void (*destroy)(void *context);
} atc_instrument_def;

static inline atc_instrument_def atc_instrument_def_defaults(void) {
    ATC_SIZED(atc_instrument_def, def);
    def.sample_rate = 48000;
    return def;
}

// On success the instrument owns `context`. On failure *instrument is null and `destroy` is not
// called.
ATC_API atc_status atc_instrument_create(const atc_instrument_def *def,
                                         atc_instrument **instrument);

#ifdef __cplusplus
}
#endif

#endif
