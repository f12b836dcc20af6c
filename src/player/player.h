// What stands behind atc_player.
//
// There are three clocks. Output frames count what the device has been given. The mix clock counts
// the same time at the music's rate, a resampler's look-ahead early. A deck's music clock is the
// mix clock less the pauses.
#ifndef ATC_PLAYER_PLAYER_H
#define ATC_PLAYER_PLAYER_H

#include "player/command.h"
#include "player/converter.h"
#include "player/deck.h"
#include "player/snapshot.h"

#define ATC_MAX_GAIN_DB 24

typedef struct atc_audio_side {
    atc_deck *deck;
    atc_converter converter;
    int64_t output_frame, mix_frame;
    atc_ramp volume, presence; // on the mix clock; a pause takes `presence` to 0
    bool paused;

    atc_history history;
    uint32_t entries_seen;
    uint64_t dropped_events;
    atc_span_buffer curve;
} atc_audio_side;

// Unknown names that have had their warning, as hashes.
#define ATC_WARNED_NAMES 256

typedef struct atc_control_side {
    atc_deck *deck;
    int64_t latency;    // output frames
    int64_t last_heard; // keeps the position from going back
    uint64_t dropped_commands;
    uint64_t warned[ATC_WARNED_NAMES];
    int32_t warned_count;
} atc_control_side;

struct atc_player {
    atc_host host;
    atc_arena arena;
    atc_player_options options; // checked, with the rate and the code path resolved

    atc_ring commands; // of atc_command
    atc_ring events;   // of atc_event
    atc_snapshots snapshots;

    alignas(ATC_ALIGNMENT) atc_control_side control;
    alignas(ATC_ALIGNMENT) atc_audio_side audio;
};

// The audio thread's answers to a deck.
atc_deck_sink atc_player_sink(atc_player *player);

void atc_player_apply(atc_player *player, const atc_command *command);

// Whether a pause has reached silence, which is when the music clock stands still.
static inline bool atc_player_frozen(const atc_audio_side *audio) {
    return audio->paused && !atc_ramp_moving(&audio->presence, audio->mix_frame);
}

// Adds to the history if the music's course has changed on this frame.
void atc_player_note_course(atc_player *player);

// Tells the control thread of the render that began on output frame `block_start`.
void atc_player_publish(atc_player *player, int64_t block_start);

#endif
