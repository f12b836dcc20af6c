// What instruments have in common in taking messages, those that go beyond MIDI included.
#ifndef ATC_SYNTH_NOTE_MESSAGES_H
#define ATC_SYNTH_NOTE_MESSAGES_H

#include "dsp/ramp.h"
#include "synth/channels.h"
#include "synth/voice_pool.h"

// For atc_channels_init, where a note should have its own level until a controller says otherwise.
extern const float atc_full_volume_controllers[ATC_MIDI_NUMBERS];

// Calls `receive` for each message on its frame, and `play` for the frames between them.
void atc_render_between_messages(void *context, const atc_instrument_block *block,
                                 void (*play)(void *context, float *out, int64_t frames),
                                 void (*receive)(void *context, atc_message message));

// A note-on's extras, in range; the defaults if it has none.
atc_note_extras atc_note_extras_of(const atc_message *note_on);

// A control's data as it came, or one that changes nothing.
atc_note_control atc_note_control_of(const atc_message *control);

static inline bool atc_note_is_meant(const atc_pool_note *note, const atc_message *control) {
    return note->channel == control->channel && note->key == control->number &&
           (control->note_id == 0 || control->note_id == note->id);
}

// Applies an ATC_MESSAGE_CHANNEL_GAIN to its channel's ramp.
void atc_channel_gain_move(atc_ramp *gain, int64_t now, const atc_message *message);

// Does to the voices what a tidy message asks, once the channels have taken it: note-offs, pedals,
// and the ways to end every note.
void atc_voice_pool_obey(atc_voice_pool *pool, const atc_midi_channels *channels,
                         const atc_message *message);

#endif
