// Music played from a script, offline or live: each command on its frame, and the frame on which
// the sound is over.
#ifndef ATC_CLI_PERFORMANCE_H
#define ATC_CLI_PERFORMANCE_H

#include "cli/kind.h"
#include "engine/engine.h"
#include "formats/script.h"

typedef struct atc_performance {
    atc_music *music; // as it was opened, which the script's strings belong to
    atc_player *player;
    atc_engine *engine; // of a song, or null
    atc_script script;
    size_t sent;         // commands that the player has been given
    size_t noted;        // those of them that it has rendered past
    size_t most_waiting; // between the two
    int32_t sample_rate, music_rate;
    size_t block;
    int64_t frame;      // rendered so far
    int64_t delay;      // the most that a command takes to be heard: the resampler's look-ahead
    atc_status failure; // of the first command that failed
    int32_t failed_line;

    // The commands before these indexes include the last that may end a silence, or a pause.
    size_t silence_ends_before, pause_ends_before;
    int64_t started_at;  // the last play
    int64_t silent_at;   // the stopped or finished event after it, or ATC_NEVER
    int64_t stinger_end; // of stingers since then, whose end no event tells
    int64_t paused_at;   // or ATC_NEVER
} atc_performance;

atc_music_options atc_performance_music_options(const atc_piece_request *request);

// Takes the music over, opens the script and starts playing. Close it whether or not this fails.
atc_status atc_performance_open(atc_performance *performance, atc_music *music,
                                const atc_piece_request *request, atc_streaming streaming);
// The same for an adaptive song, played from its notes.
atc_status atc_performance_open_song(atc_performance *performance, const atc_song *song,
                                     const atc_piece_request *request, atc_streaming streaming);
void atc_performance_close(atc_performance *performance);

// A live player is silent until its first audio is read. This waits that out, before any other
// render, and moves the script along with the music. Returns the frame on which the music begins,
// which is the last one rendered and is left in `first`.
int64_t atc_performance_await_start(atc_performance *performance, float first[static 2]);

// Offline: renders, and hands over the events of these frames.
void atc_performance_render(atc_performance *performance, float *out, size_t frames,
                            atc_event_sink events);

// Live, while another thread renders: gives the player the commands of the next `lead` frames, each
// timed to its own, and hands over the events so far.
void atc_performance_follow(atc_performance *performance, int64_t lead, atc_event_sink events);

// The frame from which the script makes no more sound, once that is known; until then ATC_NEVER.
int64_t atc_performance_end(const atc_performance *performance);

// The frame on which the script's last line takes effect.
int64_t atc_performance_last_cue(const atc_performance *performance);

// The frames by which a song's inserts and plugins hold its sound behind its events.
int64_t atc_performance_latency(const atc_performance *performance);

// Reports a command that failed, if any did.
atc_status atc_performance_check(const atc_performance *performance);

#endif
