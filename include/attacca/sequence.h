// Sequencing: timelines of events in musical time, and a transport that plays one to the frame.
//
// Both give atc_messages with frame offsets, which is what an instrument takes. The result never
// depends on how you divide time into blocks.
#ifndef ATTACCA_SEQUENCE_H
#define ATTACCA_SEQUENCE_H

#include "attacca/base.h"
#include "attacca/instrument.h"
#include "attacca/midi.h"
#include "attacca/time.h"

#ifdef __cplusplus
extern "C" {
#endif

// ---- Positions. Any thread.

// The nearest tick at another resolution, halves up. A resolution below 1 leaves the tick as it is.
ATC_API int64_t atc_rescale_ticks(int64_t tick, int32_t from_ppq, int32_t to_ppq);

// Warps each pair of steps, in any unit, so that the first takes `ratio` of the pair: 0.5 is
// straight and 2/3 a triplet feel. Order is kept, and the pairs' own lines stay. The ratio is held
// to 0.05 to 0.95. A step that is not positive leaves the position as it is.
ATC_API double atc_swing(double position, double step, double ratio);

// How events are moved as they play: first quantize, then swing, then humanize. Swing moves every
// event and both ends of a note. The other two move notes only, and keep their length. Times are in
// quarter notes, up to 16.
typedef struct atc_groove {
    uint32_t size;
    double quantize_step;     // 0 for none
    double quantize_strength; // 0 to 1: how far towards the nearest line
    double swing_step;        // 0.5 swings eighth notes
    double swing_ratio;       // 0.05 to 0.95
    double humanize_time;     // the most that a note is early or late
    double humanize_velocity; // the most that is added or taken, up to 127
    uint64_t seed;            // with a note's tick, channel, key and pass, it decides both
} atc_groove;

static inline atc_groove atc_groove_defaults(void) {
    ATC_SIZED(atc_groove, groove);
    groove.quantize_strength = 1;
    groove.swing_step = 0.5;
    groove.swing_ratio = 0.5;
    return groove;
}

// ---- Timelines. One never changes, so any number of threads and transports may share it.

#define ATC_TIMELINE_MAX_EVENTS 4194304
#define ATC_TIMELINE_MAX_TICK ((int64_t)100000000000)
#define ATC_TIMELINE_MAX_PPQ 65536

// Message types from this one to 255 are yours. Instruments ignore them.
#define ATC_MESSAGE_USER 128

typedef struct atc_timeline atc_timeline;

// A note is one event, a note-on with a duration; a timeline holds no note-offs. Any message may
// carry a payload in `data`, which is copied, and aligned for any type.
typedef struct atc_timeline_event {
    uint32_t size;
    float release_velocity; // of a note
    int64_t tick;           // from 0
    int64_t duration;       // of a note, in ticks
    atc_message message;    // its offset and note_id are not used
} atc_timeline_event;

static inline atc_timeline_event atc_timeline_event_defaults(void) {
    ATC_SIZED(atc_timeline_event, event);
    event.release_velocity = 64;
    return event;
}

static inline atc_timeline_event atc_timeline_note(int64_t tick, int64_t duration, int32_t channel,
                                                   int32_t key, float velocity) {
    atc_timeline_event event = atc_timeline_event_defaults();
    event.tick = tick;
    event.duration = duration;
    event.message = atc_message_make(ATC_MESSAGE_NOTE_ON, channel, key, velocity);
    return event;
}

// Everything here is copied.
typedef struct atc_timeline_def {
    uint32_t size;
    const atc_host *host; // may be null
    int32_t ppq;          // ticks per quarter note
    int64_t length;       // in ticks, if it goes on after its last event
    // In any order. On one tick, notes end first and the rest keep their order.
    const atc_timeline_event *events;
    int32_t event_count;
    const atc_tempo_map *tempo_map; // null for 120 BPM
    const atc_meter_map *meter_map; // null for 4/4
} atc_timeline_def;

static inline atc_timeline_def atc_timeline_def_defaults(void) {
    ATC_SIZED(atc_timeline_def, def);
    def.ppq = ATC_PPQ;
    return def;
}

// These three allocate, so keep them off the audio thread. A bad event is ATC_INVALID_DATA, with a
// diagnostic. On failure the result is null.
ATC_API atc_status atc_timeline_create(const atc_timeline_def *def, atc_timeline **timeline);

// The file's messages, maps, length and resolution. The file may be closed afterwards.
ATC_API atc_status atc_timeline_from_midi(const atc_midi_file *file, const atc_host *host,
                                          atc_timeline **timeline);

// A copy without the events that start in ticks [from, to), and with `events`, which lie anywhere.
ATC_API atc_status atc_timeline_edit(const atc_timeline *timeline, int64_t from, int64_t to,
                                     const atc_timeline_event *events, int32_t event_count,
                                     atc_timeline **edited);

// Gives up your hold on the timeline, which is freed once no transport has it either. Null is fine.
ATC_API void atc_timeline_close(atc_timeline *timeline);

// The pointers live as long as the timeline.
typedef struct atc_timeline_info {
    int32_t ppq, event_count;
    int64_t length;              // in ticks, with the end of every note
    const atc_message *messages; // of each event in order, as atc_bank_load_for takes them
    const atc_tempo_map *tempo_map;
    const atc_meter_map *meter_map;
} atc_timeline_info;

// Call these through the wrappers below.
ATC_API atc_status atc_timeline_info_sized(const atc_timeline *timeline, atc_timeline_info *info,
                                           size_t size);
ATC_API atc_status atc_timeline_event_sized(const atc_timeline *timeline, int32_t index,
                                            atc_timeline_event *event, size_t size);

static inline atc_status atc_timeline_get_info(const atc_timeline *timeline,
                                               atc_timeline_info *info) {
    return atc_timeline_info_sized(timeline, info, sizeof *info);
}

// Events are in order of tick.
static inline atc_status atc_timeline_get_event(const atc_timeline *timeline, int32_t index,
                                                atc_timeline_event *event) {
    return atc_timeline_event_sized(timeline, index, event, sizeof *event);
}

typedef struct atc_timeline_range {
    uint32_t size;
    int32_t sample_rate; // 8,000 to 192,000
    int64_t start;       // a frame; tick 0 is on frame 0
    uint32_t frames;
    const atc_groove *groove; // may be null
} atc_timeline_range;

static inline atc_timeline_range atc_timeline_range_defaults(void) {
    ATC_SIZED(atc_timeline_range, range);
    range.sample_rate = 48000;
    return range;
}

// Writes the messages that sound in a range of frames, note-offs too, in order. It keeps no state
// and never allocates: any thread may ask for any range, and adjoining ranges lose and repeat
// nothing. *count is how many there are; if that is more than `capacity`, the first ones are
// written and the status is ATC_BUFFER_TOO_SMALL.
ATC_API atc_status atc_timeline_query(const atc_timeline *timeline, const atc_timeline_range *range,
                                      atc_message *messages, size_t capacity, size_t *count);

// ---- The transport
//
// Threads. Advance and render belong to the audio thread, and never allocate, free, lock or log.
// Every other call belongs to the control thread, and none waits for the audio thread. Each may be
// any thread, one at a time, or both the same. Commands take effect in order at the start of the
// next block; ATC_QUEUE_FULL means that nothing has advanced for a long time.
//
// Every note-on that it delivers gets one note-off, with the same note_id, whatever you do.

typedef struct atc_transport atc_transport;

typedef struct atc_transport_options {
    uint32_t size;
    const atc_host *host;     // copied; may be null
    int32_t sample_rate;      // 8,000 to 192,000
    int32_t max_notes;        // held at once, up to 65,536; one more ends the one due soonest
    int32_t command_capacity; // up to 65,536
    // The note of each beat of a count-in, softer off the bar line. A velocity of 0 is silence.
    int32_t click_channel, click_key;
    float click_velocity;
} atc_transport_options;

static inline atc_transport_options atc_transport_options_defaults(void) {
    ATC_SIZED(atc_transport_options, options);
    options.sample_rate = 48000;
    options.max_notes = 2048;
    options.command_capacity = 256;
    options.click_channel = 9;
    options.click_key = 37; // General MIDI's side stick
    options.click_velocity = 120;
    return options;
}

// It starts stopped at tick 0, and keeps the timeline alive. `options` may be null. On failure
// *transport is null.
ATC_API atc_status atc_transport_create(atc_timeline *timeline,
                                        const atc_transport_options *options,
                                        atc_transport **transport);

// Not while it advances. To get the last note-offs first, stop it and advance by 0 frames. Null is
// fine.
ATC_API void atc_transport_destroy(atc_transport *transport);

// Plays on from where it is, after a count-in of 0 to 64 beats of the tempo and signature there.
// Does nothing while it plays.
ATC_API atc_status atc_transport_play(atc_transport *transport, int32_t count_in_beats);

// Ends the held notes and lifts the pedals, which go down again on playing. The notes do not.
ATC_API atc_status atc_transport_pause(atc_transport *transport);

// Pauses and returns to tick 0, keeping the loop, the groove and the latest live tempo.
ATC_API atc_status atc_transport_stop(atc_transport *transport);

// Ends the held notes, and sends the programs, controllers, parameters, bend and SysEx that playing
// up to `tick` would have left, as far as they differ from what was sent.
ATC_API atc_status atc_transport_seek(atc_transport *transport, int64_t tick);

// Repeats ticks [start, end) whenever it reaches `end`; two equal ticks mean no loop. Notes are cut
// at the end, and controllers chased as by a seek. An event that the groove moves over either edge
// still sounds once each pass. Passes do not drift, whatever their length in frames.
ATC_API atc_status atc_transport_set_loop(atc_transport *transport, int64_t start, int64_t end);

// From now on, 1 to 1,000 BPM instead of the tempo map; 0 returns to the map. Seeking back replays
// the last 1,024 changes as they were played. Each pass of a loop starts with the latest.
ATC_API atc_status atc_transport_set_tempo(atc_transport *transport, double bpm);

// Null is straight. Events close enough for either groove to move them past the present keep the
// old one, so none is lost or repeated.
ATC_API atc_status atc_transport_set_groove(atc_transport *transport, const atc_groove *groove);

// Plays on in another timeline, with its maps, from the same tick. A held note that is still there,
// by tick, channel and key, takes its new length; the others end. A timeline of another resolution
// is another piece: the transport stops, and forgets the loop and the live tempo.
ATC_API atc_status atc_transport_set_timeline(atc_transport *transport, atc_timeline *timeline);

typedef enum atc_transport_state {
    ATC_TRANSPORT_STOPPED = 0,
    ATC_TRANSPORT_COUNTING_IN,
    ATC_TRANSPORT_PLAYING,
    ATC_TRANSPORT_PAUSED,
    ATC_TRANSPORT_FINISHED, // paused by the timeline's end
} atc_transport_state;

typedef struct atc_transport_position {
    atc_transport_state state;
    int64_t tick;
    double quarter; // the same in quarter notes, with the fraction of a tick
    double seconds; // and by the timeline's tempo map
    double bpm;
    double next_tempo_change; // in quarter notes, or infinity
    int64_t bar;              // from 1
    int32_t beat;             // from 1, in the signature's unit
    int32_t numerator, denominator;
    double bar_quarter; // where the bar began
    bool looping;       // it will return to loop_start
    int64_t loop_start, loop_end;
    int64_t pass;     // how often it has since the last seek
    int32_t count_in; // beats to go, with the present one
    int32_t held_notes;
} atc_transport_position;

typedef struct atc_transport_block {
    const atc_message *messages; // they and their data last until the next advance
    size_t message_count;
    size_t frames;
    atc_transport_position position; // on its first frame
} atc_transport_block;

// Call these through the wrappers below.
ATC_API atc_status atc_transport_position_sized(atc_transport *transport,
                                                atc_transport_position *position, size_t size);
ATC_API void atc_transport_advance_sized(atc_transport *transport, size_t frames,
                                         atc_transport_block *block, size_t size);

// As of the end of the last block.
static inline atc_status atc_transport_get_position(atc_transport *transport,
                                                    atc_transport_position *position) {
    return atc_transport_position_sized(transport, position, sizeof *position);
}

// Audio thread. Moves on by up to `frames`; call it again for the rest. A block ends early where
// the state, the tempo or the signature changes and where the loop returns, so that its position
// holds throughout, as a plugin needs. It also ends after about 1,000 messages: only then may it
// have no frames, or messages whose offset is its length.
static inline void atc_transport_advance(atc_transport *transport, size_t frames,
                                         atc_transport_block *block) {
    atc_transport_advance_sized(transport, frames, block, sizeof *block);
}

// Audio thread. Advances by all of `frames` and plays the messages on an instrument of the same
// sample rate, which writes interleaved stereo to `out`.
ATC_API void atc_transport_render(atc_transport *transport, atc_instrument *instrument, float *out,
                                  size_t frames);

#ifdef __cplusplus
}
#endif

#endif
