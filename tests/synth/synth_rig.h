// Plays messages on a synthesizer at 48 kHz, and measures the left side of what comes out.
#ifndef ATC_TESTS_SYNTH_RIG_H
#define ATC_TESTS_SYNTH_RIG_H

#include "attacca/synth.h"
#include "base/util.h"
#include "support/audio.h"

#include <math.h>

#define SYNTH_RATE 48000
#define SYNTH_MAX_SECONDS 4

// An array of messages and its length. Offsets count from the start of the take.
#define SCORE(...)                      \
    (const atc_message[]){__VA_ARGS__}, \
        sizeof((const atc_message[]){__VA_ARGS__}) / sizeof(atc_message)

static inline atc_message synth_at(double seconds, atc_message message) {
    message.offset = (uint32_t)lround(seconds * SYNTH_RATE);
    return message;
}

static inline atc_message synth_with(atc_message message, const void *data, size_t size) {
    message.data = data;
    message.data_size = (uint32_t)size;
    return message;
}

#define SEND(seconds, type, channel, number, value) \
    synth_at(seconds, atc_message_make(ATC_MESSAGE_##type, channel, number, value))
#define ON(seconds, key) SEND(seconds, NOTE_ON, 0, key, 127)
#define OFF(seconds, key) SEND(seconds, NOTE_OFF, 0, key, 0)
#define CC(seconds, controller, value) SEND(seconds, CONTROL, 0, controller, value)
#define CHANGE(seconds, key, ...)                                                        \
    synth_with(SEND(seconds, NOTE_CONTROL, 0, key, 0),                                   \
               &(const atc_note_control){.size = sizeof(atc_note_control), __VA_ARGS__}, \
               sizeof(atc_note_control))
#define EXTRAS(message, voice, semitones, pan)                                                    \
    synth_with(message, &(const atc_note_extras){sizeof(atc_note_extras), voice, semitones, pan}, \
               sizeof(atc_note_extras))

typedef struct synth_take {
    const float *audio; // stays until three more takes have been made
    int64_t frames;
    atc_instrument_stats stats;
    bool sounding;
} synth_take;

// Destroys the instrument. `block` is the frames in each call, or 0 for random sizes.
synth_take synth_record(atc_instrument *synth, int32_t block, double seconds,
                        const atc_message *messages, size_t count);

// Options for one voice, with key 69 at 1 kHz.
atc_fm_options fm_options_for(const atc_fm_voice *voice);
synth_take fm_record(const atc_fm_options *options, double seconds, const atc_message *messages,
                     size_t count);
synth_take fm_play(const atc_fm_voice *voice, double seconds, const atc_message *messages,
                   size_t count);

// The amplitude of one partial, over `span` seconds around `middle`.
double synth_partial(synth_take take, double hertz, double middle, double span);

// The amplitude and the frequency of a lone tone of about 1 kHz or more, around that time.
double synth_level(synth_take take, double middle);
double synth_hertz(synth_take take, double middle);

static inline synth_take synth_right(synth_take take) {
    take.audio++;
    return take;
}

static inline double synth_db(double gain) {
    return 20 * log10(gain);
}

static inline double synth_cents(double ratio) {
    return 1200 * log2(ratio);
}

#endif
