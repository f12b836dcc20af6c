// The player: plays one piece of music, steered by the game and pulled by its audio callback.
//
// Threads. atc_player_render belongs to the audio thread, atc_player_pump to any one thread, and
// everything else to the control thread: any thread, but one at a time. Commands never block or
// allocate; they apply together, in order, on the first frame of the next render, unless
// atc_player_at gives them a frame.
//
// Names. Sections and layers go by id or name. An unknown name is ATC_UNKNOWN_NAME, and one
// warning the first time it is used.
//
// Frames here are output frames: they count everything rendered since the player was created.
#ifndef ATTACCA_PLAYER_H
#define ATTACCA_PLAYER_H

#include "attacca/base.h"
#include "attacca/definition.h"
#include "attacca/music.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct atc_player atc_player;

typedef enum atc_streaming {
    ATC_STREAMING_THREAD = 0, // the player's own thread reads ahead
    ATC_STREAMING_PUMPED,     // you call atc_player_pump
    ATC_STREAMING_OFFLINE,    // render reads what it needs and never misses: not for a device
} atc_streaming;

typedef struct atc_player_options {
    uint32_t size;
    int32_t sample_rate; // the device's, 8,000 to 192,000; 0 for the music's
    uint64_t seed;       // of every random choice
    atc_streaming streaming;
    atc_cpu cpu;
    double latency_seconds;    // from render to the ear, for atc_player_get_position
    double read_ahead_seconds; // of each playing stem; twice this for Vorbis
    uint64_t entry_budget;     // bytes for the places that the music may jump to
    int32_t max_voices;        // passes, tails and stingers that may overlap: 8 to 64
    int32_t command_capacity;  // commands that may wait for a render
    int32_t event_capacity;    // events that may wait for a poll
    int32_t record_capacity; // commands that may wait for atc_player_read_recording; 0 records none
    int32_t timed_capacity;  // commands that may wait for the frame that atc_player_at gave them
} atc_player_options;

static inline atc_player_options atc_player_options_defaults(void) {
    ATC_SIZED(atc_player_options, options);
    options.read_ahead_seconds = 0.75;
    options.entry_budget = 10U << 20U;
    options.max_voices = 32;
    options.command_capacity = 1024;
    options.event_capacity = 1024;
    options.timed_capacity = 256;
    return options;
}

// Allocates all that playing will need, and starts the streaming thread if a stem streams. The
// player keeps the music alive. `options` may be null. On failure *player is null.
ATC_API atc_status atc_player_create(atc_music *music, const atc_player_options *options,
                                     atc_player **player);

// Call it once no render or pump is running. Null is fine.
ATC_API void atc_player_destroy(atc_player *player);

// Audio thread. Writes `frames` of interleaved stereo to `out`, which needs no special alignment.
// Never allocates, frees, locks, logs, touches a file or calls your code, unless streaming is
// ATC_STREAMING_OFFLINE. The output does not depend on how you divide it into blocks.
ATC_API void atc_player_render(atc_player *player, float *out, size_t frames);

// With ATC_STREAMING_PUMPED: reads up to `max_pages` of the most urgent audio (16 KiB each; 0 for
// all that is waiting) and returns how many it read. Blocks on file access.
ATC_API int32_t atc_player_pump(atc_player *player, int32_t max_pages);

// ---- Transport

// Settings for one call. Whatever is left at its default comes from the music.
typedef struct atc_timing {
    uint32_t size;
    atc_quantum quantum;
    int32_t every;                        // for ATC_QUANTUM_BARS
    double fade_out_beats, fade_in_beats; // or ATC_UNSET
    atc_fade_curve fade_curve;
    atc_entry entry;
    const char *entry_marker; // implies ATC_ENTRY_MARKER
} atc_timing;

static inline atc_timing atc_timing_defaults(void) {
    ATC_SIZED(atc_timing, timing);
    timing.fade_out_beats = ATC_UNSET;
    timing.fade_in_beats = ATC_UNSET;
    return timing;
}

// Starts a section (null for the music's start) with its pickup, ending a pause. Anything that is
// playing is cut in 5 ms. A live player waits up to half a second for the first audio.
ATC_API atc_status atc_player_play(atc_player *player, const char *section);

// Moves to a section or to ATC_PREVIOUS, replacing any pending transition; to the current section
// it only cancels. `timing` may be null. Does nothing while stopped.
ATC_API atc_status atc_player_goto(atc_player *player, const char *section,
                                   const atc_timing *timing);

// Plays a stinger with its downbeat on the next quantum that leaves room for its pickup, or at
// once while stopped. `timing` may be null; its fades shape the stinger's start and end.
ATC_API atc_status atc_player_stinger(atc_player *player, const char *stinger,
                                      const atc_timing *timing);

// A transition to silence; by default at once, over half a beat. Tails ring out.
ATC_API atc_status atc_player_stop(atc_player *player, const atc_timing *timing);

// Cuts everything in 5 ms.
ATC_API atc_status atc_player_stop_now(atc_player *player);

// Freezes the music and all that is pending, behind a 5 ms ramp. No frame is lost or repeated.
ATC_API atc_status atc_player_pause(atc_player *player);
ATC_API atc_status atc_player_resume(atc_player *player);

// Forgets where a section (null for all) was left, so that a resume entry starts it afresh.
ATC_API atc_status atc_player_reset_resume(atc_player *player, const char *section);

#define ATC_NOW (-1)

// Makes the transport, parameter and level calls that follow apply on an output frame, however the
// blocks fall, until it is called with ATC_NOW. A frame that has been rendered means at once. A
// frame before that of an earlier timed call is ATC_INVALID_ARGUMENT. A saved state leaves out the
// calls that are still waiting.
ATC_API atc_status atc_player_at(atc_player *player, int64_t frame);

// Drops the timed calls that are still waiting, and returns to ATC_NOW.
ATC_API atc_status atc_player_cancel_timed(atc_player *player);

// ---- Parameters and levels

// Values are clamped, and rounded for discrete and labeled parameters. A continuous parameter
// moves at its seek speed, except with the _now calls and while the player is stopped.
ATC_API atc_status atc_player_set(atc_player *player, const char *parameter, float value);
ATC_API atc_status atc_player_set_now(atc_player *player, const char *parameter, float value);
ATC_API atc_status atc_player_set_label(atc_player *player, const char *parameter,
                                        const char *label);
ATC_API atc_status atc_player_set_index(atc_player *player, int32_t parameter, float value);
ATC_API atc_status atc_player_set_index_now(atc_player *player, int32_t parameter, float value);

// `target` is what you last set; `value` is what the music had reached at the last render. Either
// may be null. A label's value is its index.
ATC_API atc_status atc_player_get(atc_player *player, const char *parameter, float *target,
                                  float *value);
ATC_API atc_status atc_player_get_index(atc_player *player, int32_t parameter, float *target,
                                        float *value);

// The level of the whole player, clamped to +24 dB, reached in 10 ms.
ATC_API atc_status atc_player_set_volume(atc_player *player, float decibels);

// A layer's level on top of its curves, clamped to +24 dB. It changes on timing's quantum (default:
// at once) over fade_in_beats when it rises and fade_out_beats when it falls (default: 10 ms).
ATC_API atc_status atc_player_set_layer(atc_player *player, const char *layer, float decibels,
                                        const atc_timing *timing);

// Replaces atc_player_options.latency_seconds, as when the device changes.
ATC_API atc_status atc_player_set_latency(atc_player *player, double seconds);

// ---- Reloading, saving and recording

// Hands the player an edited version of its music, at the same sample rate. It takes over when the
// next pass begins, at the same section id and with the same parameters, while the old tails ring
// out. Allocates, and a later atc_player_poll frees the old music. Calls go by the old names and
// indexes until ATC_EVENT_RELOADED is polled; its strings stay valid until the poll after that.
ATC_API atc_status atc_player_reload(atc_player *player, atc_music *music);

// The music whose names and indexes the calls go by. The player holds it for you.
ATC_API atc_music *atc_player_music(atc_player *player);

// Writes the whole playing state, typically under 1 KB, and sets `size` to its length. If that is
// above `capacity` the result is ATC_BUFFER_TOO_SMALL. While another thread renders, it waits for
// that thread's next render to do the writing.
ATC_API atc_status atc_player_save(atc_player *player, void *buffer, size_t capacity, size_t *size);

// Replaces the playing state with a saved one. With the same music, library version and output
// rate, the audio goes on bit for bit; otherwise it resumes at the same section id and beat, with
// a warning. Other music's state is ATC_WRONG_MUSIC, and on any failure nothing changes. Allocates.
// A live player is silent until the audio has been read, for at most half a second.
ATC_API atc_status atc_player_restore(atc_player *player, const void *buffer, size_t size);

// With a record_capacity: takes the commands applied since the last call, as whole lines of a
// script that `attacca render --script` replays exactly. Sets `length` and adds a zero byte; call
// it until the length is 0. ATC_QUEUE_FULL means that commands were lost for want of reading.
ATC_API atc_status atc_player_read_recording(atc_player *player, char *text, size_t capacity,
                                             size_t *length);

// ---- Events

typedef enum atc_event_type {
    ATC_EVENT_SECTION = 0, // the first or a different section begins
    ATC_EVENT_BAR,
    ATC_EVENT_BEAT,
    ATC_EVENT_MARKER,
    ATC_EVENT_STINGER,   // at its downbeat
    ATC_EVENT_SCHEDULED, // a transition to `name` will land at `at`
    ATC_EVENT_CANCELLED,
    ATC_EVENT_MISSED,   // its audio was late; it is scheduled again
    ATC_EVENT_STOPPED,  // silent after a stop
    ATC_EVENT_FINISHED, // silent after an authored end
    ATC_EVENT_DEFERRED, // a transition cannot land before the section ends
    ATC_EVENT_SKIPPED,  // a stinger was dropped
    ATC_EVENT_RELOADED, // new music has taken over
} atc_event_type;

// Why a transition lands later than its next quantum, or why something was cancelled or skipped.
typedef enum atc_reason {
    ATC_REASON_NONE = 0,
    ATC_REASON_PICKUP,       // the destination's pickup needs room
    ATC_REASON_STINGER,      // the stinger's pickup needs room
    ATC_REASON_JUST_ENTERED, // the section began less than 10 ms before
    ATC_REASON_DWELL,
    ATC_REASON_LATE_DATA,
    ATC_REASON_CONDITION, // the rule no longer applies
    ATC_REASON_EARLIER_RULE,
    ATC_REASON_COMMAND, // a goto, stop or play took its place
    ATC_REASON_COOLDOWN,
    ATC_REASON_NO_VOICE,
} atc_reason;

typedef struct atc_event {
    atc_event_type type;
    atc_reason reason;
    int64_t frame;
    int64_t at;        // scheduled: the boundary, if no pause comes first
    const char *name;  // the section's id or the marker's name; never null
    int32_t section;   // its index, or -1
    int32_t rule;      // the index of the rule behind a transition, or -1
    int32_t bar, beat; // from 1 within the section
} atc_event;

// ---- State, as of the last render

typedef enum atc_state {
    ATC_STATE_STOPPED = 0,
    ATC_STATE_PLAYING,
    ATC_STATE_PAUSED,
    ATC_STATE_ENDING, // the last fade and tails after a stop or an authored end
} atc_state;

typedef struct atc_position {
    atc_state state;
    int32_t section;       // -1 when none
    const char *name;      // its id; never null
    int64_t frame;         // the output frame described
    int64_t section_frame; // music frames from the downbeat; negative in the first pickup
    double seconds;        // the same in seconds
    int64_t pass;          // from 1 since the section was entered
    int32_t bar, beat;     // from 1; bar 0 is the first pickup
    double beat_fraction;  // 0 to 1
    double tempo;
    int32_t numerator, denominator;
} atc_position;

typedef struct atc_pending {
    int32_t section;  // the destination; -1 for a stop
    const char *name; // its id; never null
    int32_t rule;     // or -1
    int64_t at;       // the boundary; -1 while it must wait for the next section
    double seconds;   // until then
    bool committed;   // its pickup is sounding, so rules no longer cancel it
} atc_pending;

typedef struct atc_layer_state {
    float gain;      // linear: curves and atc_player_set_layer together
    float cutoff_hz; // 0 without a filter
    float peak;      // linear, of the last render; measured only after atc_player_set_metering
} atc_layer_state;

typedef struct atc_stats {
    int64_t frames; // rendered so far
    uint64_t transitions, missed_transitions;
    uint64_t starved_frames; // lane frames that played as silence because their data was late
    uint64_t damaged_pages;  // stretches of audio that could not be read
    uint64_t stolen_voices, dropped_events, dropped_commands;
    uint64_t decoded_packets;
    int32_t voices, lanes;     // sounding now
    int32_t look_ahead_frames; // the resampler's, in music frames; 0 at equal rates
    atc_cpu cpu;               // the code path in use
    uint64_t memory_bytes;     // all that the player allocated
    uint64_t lane_bytes;       // of that, what playing and upcoming lanes hold now
    uint64_t entry_bytes;      // and what the ready entry points hold
} atc_stats;

// Turns the measuring of atc_layer_state.peak on or off. It is off at first, as it costs time.
ATC_API atc_status atc_player_set_metering(atc_player *player, bool enabled);

// Call these through the wrappers below.
ATC_API bool atc_player_poll_sized(atc_player *player, atc_event *event, size_t size);
ATC_API atc_status atc_player_position_sized(atc_player *player, int64_t frame,
                                             atc_position *position, size_t size);
ATC_API bool atc_player_pending_sized(atc_player *player, atc_pending *pending, size_t size);
ATC_API atc_status atc_player_layer_sized(atc_player *player, int32_t layer, atc_layer_state *state,
                                          size_t size);
ATC_API atc_status atc_player_stats_sized(atc_player *player, atc_stats *stats, size_t size);

// Takes the oldest event, or returns false. Events come in order of frame; when the queue is full,
// new ones are dropped and counted. Also reports stems that failed while streaming.
static inline bool atc_player_poll(atc_player *player, atc_event *event) {
    return atc_player_poll_sized(player, event, sizeof *event);
}

// What is being heard now, for visual sync: it moves smoothly between renders, never goes back,
// and lags by the latency. Offline it describes the next frame to render, less the latency.
static inline atc_status atc_player_get_position(atc_player *player, atc_position *position) {
    return atc_player_position_sized(player, -1, position, sizeof *position);
}

// The position at a recent output frame, for engines that know which frame the device is playing.
static inline atc_status atc_player_get_position_at(atc_player *player, int64_t frame,
                                                    atc_position *position) {
    return atc_player_position_sized(player, frame < 0 ? 0 : frame, position, sizeof *position);
}

// Returns false when no transition or stop is pending.
static inline bool atc_player_get_pending(atc_player *player, atc_pending *pending) {
    return atc_player_pending_sized(player, pending, sizeof *pending);
}

static inline atc_status atc_player_get_layer(atc_player *player, int32_t layer,
                                              atc_layer_state *state) {
    return atc_player_layer_sized(player, layer, state, sizeof *state);
}

static inline atc_status atc_player_get_stats(atc_player *player, atc_stats *stats) {
    return atc_player_stats_sized(player, stats, sizeof *stats);
}

#ifdef __cplusplus
}
#endif

#endif
