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

// The notes that run at one rate.
typedef struct atc_fm_tier {
    atc_fm_group *groups;
    int32_t group_count;  // up to the last that is used
    atc_fm_halver halver; // to the tier below
} atc_fm_tier;

// The tier for a note, up to `highest`, whose pitch may come to be `cents` above the strike's.
typedef int32_t (*atc_fm_tier_chooser)(const atc_fm_strike *strike, double cents,
                                       int32_t sample_rate, int32_t highest);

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
    int32_t tick;      // frames between the updates that all notes share
    int32_t calm_tick; // a multiple of that, for the notes that need no more
    int64_t due;       // the next update of any note
    bool ringing;      // some note plays, or the output's filters still do
    atc_fm_tier tiers[ATC_FM_TIERS];
    atc_fm_tier_chooser choose_tier; // null puts every note in the highest
    int32_t highest_tier;
    int32_t busy_tier; // those above it have no notes, and their filters are at rest
    float mix[ATC_FM_MAX_STEPS << ATC_FM_TIERS];
    atc_fm_output output;
} atc_fm;

static inline atc_fm_note *atc_fm_note_at(const atc_fm *fm, int32_t index) {
    return (atc_fm_note *)fm->pool.voices[index];
}

// With a chooser, calm notes are updated less often too.
atc_status atc_fm_make(const atc_fm_options *options, atc_fm_tier_chooser choose_tier,
                       atc_instrument **synth);

void atc_fm_reset_gains(atc_fm *fm);
void atc_fm_receive(void *context, atc_message message);

// For the pool.
void atc_fm_ending(void *owner, atc_pool_voice *voice);

// Clears the lanes whose notes have finished or been taken away.
void atc_fm_free_lanes(atc_fm *fm);

#endif
