// One region, sounding. Pitch and cutoff move on a grid of ATC_ROW_FRAMES on the sampler's clock,
// and on the frame of a message; gains move in straight lines between those frames and the corners
// of the volume envelope. Nothing happens at the edge of a block, so blocks leave no trace.
#ifndef ATC_SAMPLER_VOICE_H
#define ATC_SAMPLER_VOICE_H

#include "sampler/bank.h"
#include "sampler/gestures.h"
#include "sampler/lfo.h"
#include "sampler/modulation.h"
#include "sampler/playhead.h"
#include "sampler/tone.h"
#include "synth/voice_pool.h"

enum {
    ATC_BUS_LEFT = 0,
    ATC_BUS_RIGHT,
    ATC_BUS_REVERB,
    ATC_BUS_CHORUS
};

// What a sampler's voices share.
typedef struct atc_voice_stage {
    int64_t now;
    float sample_rate, gain;
    bool dry;
    atc_midi_channels channels;
    float offsets[ATC_MIDI_CHANNELS][ATC_VALUE_COUNT]; // added to every region of a channel
    atc_ramp channel_gains[ATC_MIDI_CHANNELS];
} atc_voice_stage;

typedef struct atc_voice_envelope {
    atc_envelope envelope;
    float release;             // frames
    float to_pitch, to_cutoff; // octaves
} atc_voice_envelope;

typedef struct atc_sampled_voice {
    atc_pool_voice pooled;
    uint32_t revision; // of its channel, when the settings were worked out
    bool stale;        // something has happened since the last frame
    bool drifting;     // its pan or a smoothing moves, so the settings are worked out on every step
    bool filtered;
    bool gestured;                                    // or else its gestures change nothing
    uint8_t envelopes_used, lfos_used, tremolos_used; // a bit for each that has any depth
    int32_t bus_count;

    atc_playhead head;
    atc_row_gains gains;
    int64_t ramp_begins, ramp_ends;
    int64_t starts;                  // the end of the volume envelope's delay
    int64_t lets_go;                 // for a note that was too short, or ATC_NEVER
    int64_t glide_ends;              // of portamento
    float glide_slope;               // octaves for each frame left
    float tuned_pitch, tuned_cutoff; // what the playhead and the filter are set to

    // Settings: the region's values, modulated and in working units.
    double root_speed;
    float pitch;  // octaves above the root
    float cutoff; // octaves above key 0
    float mix[ATC_ROW_BUSES];
    atc_voice_envelope envelopes[ATC_REGION_ENVELOPES];
    atc_voice_lfo lfos[ATC_REGION_LFOS];

    atc_note_gestures gestures;
    atc_tone tone;

    atc_mod_smoothings smoothings;
    float semitones; // that the note-on added to its key
    int32_t root_key;
    int32_t side; // of a stereo sample, -1 or 1; else 0

    const atc_region *region;
    atc_mod_note note;
} atc_sampled_voice;

// ---- voice_settings.c

// For a voice fresh from the pool. The audio has frames, and that channel.
void atc_sampled_voice_start(atc_sampled_voice *voice, const atc_voice_stage *stage,
                             const atc_region *region, const atc_sample_audio *audio,
                             int32_t channel, const atc_mod_note *note,
                             const atc_note_extras *extras);

// Makes a sounding voice another note's, with no new attack.
void atc_sampled_voice_slur(atc_sampled_voice *voice, const atc_voice_stage *stage,
                            const atc_pool_note *note);

// Works out the settings again, from the channel's controllers.
void atc_sampled_voice_follow(atc_sampled_voice *voice, const atc_voice_stage *stage);

// ---- voice.c

// Acts on the state that the pool has just given it.
void atc_sampled_voice_end(atc_sampled_voice *voice, const atc_voice_stage *stage);

// Takes the step on the grid, or the one after a message. It may find that the voice has finished.
void atc_sampled_voice_steer(atc_sampled_voice *voice, const atc_voice_stage *stage);

// Starts the gains on their next straight line.
void atc_sampled_voice_ramp(atc_sampled_voice *voice, int64_t frame);

#endif
