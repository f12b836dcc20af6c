// What stands behind atc_player.
//
// There are three clocks. Output frames count what the device has been given. The mix clock counts
// the same time at the music's rate, a resampler's look-ahead early. A deck's music clock is the
// mix clock less the pauses.
#ifndef ATC_PLAYER_PLAYER_H
#define ATC_PLAYER_PLAYER_H

#include "base/archive.h"
#include "player/command.h"
#include "player/converter.h"
#include "player/deck.h"
#include "player/snapshot.h"

// The part of the playing state that lies after the decks.
typedef struct atc_output {
    int64_t mix_frame;
    atc_ramp volume, presence; // on the mix clock; a pause takes `presence` to 0
    bool paused;
} atc_output;

// What a restored deck brings with it.
typedef struct atc_restored {
    atc_output output;
    int64_t converter_frame;
    float *window; // the resampler's recent input; null for silence
    int32_t window_frames;
} atc_restored;

// A readiness check that failed while recording, and is to fail again in the replay.
typedef struct atc_late_check {
    int32_t check, delay;
} atc_late_check;

#define ATC_LATE_CHECKS 256

// Sees each event inside render, with the director as it then stands.
typedef struct atc_tap {
    void *context;
    void (*see)(void *context, const atc_director *director, const atc_event *event);
} atc_tap;

// Sounds the decks' voices from something other than stems. All of it runs inside render.
typedef struct atc_performer {
    void *context;
    void (*begin)(void *context); // each render, before the commands apply
    // After the decks have settled a frame. Returns how many frames it can then mix in one go.
    int32_t (*step)(void *context);
    void (*mix)(void *context, float *out, int32_t frames); // writes `out`
} atc_performer;

typedef struct atc_audio_side {
    atc_deck *deck;
    atc_deck *heir;    // reloaded music that waits to take over
    atc_deck *leaving; // a list of the decks whose last tails are ringing
    atc_output output;
    atc_converter converter;
    int64_t output_frame;
    // The converter's clock is this far ahead of the output's: a restore brings its own phase.
    int64_t clock_shift;
    int64_t hold_until; // the output frame to which a restored deck may wait for its audio

    int32_t checks;                       // of readiness, which a recording names by number
    atc_late_check late[ATC_LATE_CHECKS]; // each at its number modulo the size
    int64_t render_end;                   // the mix frame that this render runs to

    atc_tap tap; // set before the first render, like the performer
    atc_performer performer;
    atc_history history;
    uint32_t entries_seen;
    uint64_t dropped_events;
    atc_span_buffer curve;
} atc_audio_side;

// Unknown names that have had their warning, as hashes.
#define ATC_WARNED_NAMES 256

// How the editor link, which lies a floor higher, takes part in the control thread's calls.
typedef struct atc_guest {
    void *context;                // null for none
    void (*serve)(void *context); // when a poll finds no more events
    bool (*withholds)(void *context, int32_t parameter, float value); // true drops the call
    void (*end)(void *context);
} atc_guest;

typedef struct atc_control_side {
    atc_guest guest;
    atc_deck *deck;
    int64_t latency;    // output frames
    int64_t last_heard; // keeps the position from going back
    int64_t due;        // of the calls to come, or ATC_NOW
    int64_t last_due;   // of the last timed call
    uint64_t dropped_commands;
    bool recording_begun;
    uint64_t warned[ATC_WARNED_NAMES];
    int32_t warned_count;
} atc_control_side;

typedef struct atc_queued_event {
    atc_event event;
    atc_deck *deck; // the one in charge at the time
} atc_queued_event;

typedef struct atc_timed_command {
    int64_t frame; // an output frame
    atc_command command;
} atc_timed_command;

// Who may touch the audio side. A render never waits for it.
typedef enum atc_owner {
    ATC_OWNER_NONE,
    ATC_OWNER_RENDER,
    ATC_OWNER_CONTROL,
} atc_owner;

struct atc_player {
    atc_host host;
    atc_arena arena;
    atc_player_options options; // checked, with the rate and the code path resolved

    atc_ring commands; // of atc_command
    atc_ring timed;    // of atc_timed_command
    atc_ring events;   // of atc_queued_event
    atc_ring recorded; // of atc_timed_command
    atomic_bool recording_lost;
    atc_snapshots snapshots;

    // Every deck, newest first. The flag keeps a pump and the control thread from meeting in it.
    _Atomic(atc_deck *) decks;
    atomic_bool decks_in_use;

    _Atomic int owner;
    _Atomic uintptr_t render_thread;     // of the last render; 0 before the first
    _Atomic(atc_archive *) save_request; // the next render writes the state there
    atomic_bool save_done;

    alignas(ATC_ALIGNMENT) atc_control_side control;
    alignas(ATC_ALIGNMENT) atc_audio_side audio;
};

// Whether a pause has reached silence, which is when the music clock stands still.
static inline bool atc_output_frozen(const atc_output *output) {
    return output->paused && !atc_ramp_moving(&output->presence, output->mix_frame);
}

// The output frame of a frame on a deck's music clock, if no pause comes between.
static inline int64_t atc_output_frame_of(const atc_audio_side *audio, const atc_deck *deck,
                                          int64_t frame) {
    return atc_converter_to_output(&audio->converter,
                                   audio->output.mix_frame + frame - deck->director.now) -
           audio->clock_shift;
}

static inline atc_event atc_reloaded_event(int64_t frame) {
    return (atc_event){
        .type = ATC_EVENT_RELOADED, .frame = frame, .name = "", .section = -1, .rule = -1};
}

// apply.c, on the audio side
atc_deck_sink atc_player_sink(atc_player *player);
void atc_player_apply_commands(atc_player *player);
int64_t atc_player_apply_timed(atc_player *player); // returns the frame of the next, or ATC_NEVER

// publish.c, on the audio side
void atc_player_note_course(atc_player *player);
void atc_player_publish(atc_player *player, int64_t block_start);

// succession.c, on the audio side
void atc_player_name_heir(atc_player *player, atc_deck *heir);
void atc_player_adopt_restored(atc_player *player, atc_deck *deck);
bool atc_player_hand_over(atc_player *player);
void atc_player_tend_other_decks(atc_player *player, int32_t frames);
void atc_player_retire_silent_decks(atc_player *player);

// save.c, on the audio side
void atc_player_write_state(atc_player *player, atc_archive *archive);

// Fills in the header of a state, with the checksum of the rest.
void atc_player_seal_state(uint8_t *bytes, size_t size);

// recording.c, on the audio side
void atc_player_record(atc_player *player, const atc_command *command);

// control.c
atc_status atc_player_queue(atc_player *player, const atc_command *command);

// decks.c, on the control thread. Enlisting gives the deck to the player, whatever the result.
atc_status atc_player_enlist(atc_player *player, atc_command_type type, atc_deck *deck);
void atc_player_control_deck(atc_player *player, atc_deck *deck);
void atc_player_free_retired_decks(atc_player *player);

#endif
