// What a program may do to notes beyond MIDI: a note-on's extras, note controls and channel gains.
#ifndef ATC_SAMPLER_GESTURES_H
#define ATC_SAMPLER_GESTURES_H

#include "synth/note_messages.h"

typedef struct atc_note_gestures {
    atc_ramp pitch; // octaves from the note as it was struck
    atc_ramp expression, gain, pan;
    atc_ramp channel_gain; // a copy, so that a reset leaves a fading voice alone
} atc_note_gestures;

atc_note_gestures atc_note_gestures_start(const atc_note_extras *extras);

void atc_note_gestures_control(atc_note_gestures *gestures, const atc_message *message, int64_t now,
                               float sample_rate);

// Whether they leave pitch and volume alone.
bool atc_note_gestures_are_idle(const atc_note_gestures *gestures);

static inline float atc_note_gestures_volume(const atc_note_gestures *gestures, int64_t frame) {
    return atc_ramp_value(&gestures->expression, frame) * atc_ramp_value(&gestures->gain, frame) *
           atc_ramp_value(&gestures->channel_gain, frame);
}

#endif
