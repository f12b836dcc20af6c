// The FM synthesizer's state.
#ifndef ATC_SYNTH_FM_H
#define ATC_SYNTH_FM_H

#include "synth/channels.h"
#include "synth/fm_note.h"
#include "synth/fm_output.h"

// How a note's voice is chosen, when its extras do not say.
typedef enum atc_fm_choice {
    ATC_FM_BY_PROGRAM = 0,
    ATC_FM_BY_GENERAL_MIDI,
    ATC_FM_ONE_PRESET,
} atc_fm_choice;

typedef struct atc_fm {
    atc_host host;
    atc_arena arena;
    const atc_fm_kernel *kernel;

    atc_fm_voice *voices; // the caller's, or every preset
    int32_t voice_count;
    atc_fm_choice choice;
    int32_t preset;
    double reference_hz, key_cents[ATC_MIDI_NUMBERS];

    atc_midi_channels channels;
    atc_ramp channel_gains[ATC_MIDI_CHANNELS];
    atc_voice_pool pool;
    uint64_t missing_notes;

    atc_fm_clock clock;
    int32_t tick; // frames between the updates that all notes share
    int64_t due;  // the next update of any note
    bool ringing; // some note plays, or the output's filters still do
    atc_fm_group *groups;
    int32_t group_count;
    atc_fm_scratch *scratch;
    atc_fm_output output;
} atc_fm;

static inline atc_fm_note *atc_fm_note_at(const atc_fm *fm, int32_t index) {
    return (atc_fm_note *)fm->pool.voices[index];
}

void atc_fm_reset_gains(atc_fm *fm);
void atc_fm_receive(void *context, atc_message message);

// For the pool.
void atc_fm_ending(void *owner, atc_pool_voice *voice);

// Clears the lanes whose notes have finished or been taken away.
void atc_fm_free_lanes(atc_fm *fm);

#endif
