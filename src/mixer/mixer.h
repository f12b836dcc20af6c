// What stands behind atc_mixer. The control thread fills in a request and passes it over; notices
// come back, and the last one about a request frees it. Requests are counted so that neither ring
// can fill.
#ifndef ATC_MIXER_MIXER_H
#define ATC_MIXER_MIXER_H

#include "dsp/limiter.h"
#include "mixer/beat_grid.h"
#include "mixer/bus.h"
#include "mixer/voice.h"

typedef enum atc_ask {
    ATC_ASK_START,   // its voices, if any, as those that it aims at fade out
    ATC_ASK_SILENCE, // those that it aims at, even if they are already fading
    ATC_ASK_GAIN,
    ATC_ASK_INTENSITY,
    ATC_ASK_BUS_GAIN,
    ATC_ASK_BUS_PAUSE,
    ATC_ASK_BUS_DUCK,
} atc_ask;

typedef struct atc_mixer_request {
    atc_ask type;
    atc_operation id;
    // A controller's tracks are one group. Any other voice's group is the id that started it.
    uint64_t group, aim;
    int32_t bus;
    float value; // a gain, an intensity, or 0 to pause and 1 to resume
    atc_duck_settings duck;

    atc_pulse pulse;
    int64_t not_before;
    atc_quantum quantum;
    atc_move change, rise; // of what is sounding, and of what starts

    atc_arena arena;
    atc_mixer_voice *voices;
    int32_t voice_count;

    struct atc_mixer_request *next; // among the free ones, or those that wait for their frames
    int64_t frame;                  // that it waits for, and then that its last voice ended on
    int32_t sounding;
} atc_mixer_request;

typedef struct atc_notice {
    atc_mixer_event event;
    atc_mixer_request *request;
} atc_notice;

typedef struct atc_mixer_audio {
    int64_t frame;
    int64_t elapsed; // the buses' clock, which is far from overflow wherever `frame` began
    atc_mixer_request *waiting, *last_waiting; // in order of frame, then of call
    atc_mixer_voice **voices;                  // oldest first
    int32_t voice_count;
    atc_bus *buses;
    atc_limiter *limiter; // or null
    atc_mixer_scratch scratch;
} atc_mixer_audio;

typedef struct atc_mixer_control {
    atc_mixer_request *free;
    atc_mixer_request *ended; // but still in the list of streams
    int32_t waiting;          // with no notice yet
    uint64_t last_id;
    atc_ring events;
    uint64_t dropped_events;
} atc_mixer_control;

struct atc_mixer {
    atc_host host;
    atc_arena arena;
    atc_mixer_options options; // checked, with the code path resolved
    int64_t read_ahead;
    int32_t latency;
    atc_mixer_request *requests;
    int32_t request_count;

    atc_ring inbox;   // of pointers to requests
    atc_ring notices; // of atc_notice
    _Atomic int64_t rendered_until;
    _Atomic int32_t voices_playing;
    _Atomic uint64_t starved_frames;

    // Newest first. The flag keeps a pump and the control thread from meeting in the list.
    _Atomic(atc_stream *) streams;
    atomic_bool streams_in_use, closing;
    atc_worker *worker;

    alignas(ATC_ALIGNMENT) atc_mixer_control control;
    alignas(ATC_ALIGNMENT) atc_mixer_audio audio;
};

// ---- requests.c, on the control thread

// A request with its timing filled in. `pulse` is null outside a controller.
atc_status atc_request_begin(atc_mixer *mixer, atc_ask type, const atc_pulse *pulse,
                             const atc_moment *moment, atc_mixer_request **request);

// Sends the request if it was `prepared`, and otherwise frees it. Returns `prepared`.
atc_status atc_request_end(atc_mixer *mixer, atc_mixer_request *request, atc_status prepared,
                           atc_operation *operation);

void atc_request_clear(atc_mixer_request *request);

// Turns notices into events, and frees what has ended.
void atc_mixer_collect(atc_mixer *mixer);

// ---- calls.c, on the control thread

// An operation that starts no sound.
typedef struct atc_wish {
    atc_ask type;
    const atc_pulse *pulse;
    uint64_t aim;
    int32_t bus;
    float value;
    atc_duck_settings duck;
} atc_wish;

atc_status atc_mixer_ask(atc_mixer *mixer, atc_wish wish, const atc_moment *moment,
                         atc_operation *operation);

// atc_mixer_play on a controller's pulse.
atc_status atc_mixer_start(atc_mixer *mixer, atc_sound *sound, const atc_play_options *options,
                           const atc_pulse *pulse, const atc_moment *moment,
                           atc_operation *operation);

// ---- prepare.c, on the control thread

// Gives the request a voice for each layer of a track, which has been read into our own structs.
atc_status atc_request_add_voices(atc_mixer *mixer, atc_mixer_request *request,
                                  const atc_track *track, float intensity);

// Refuses a NaN and more than +24 dB.
atc_status atc_read_gain(float decibels, float *gain);

// ---- pump.c, on the control thread

atc_status atc_mixer_add_stream(atc_mixer *mixer, atc_stream *stream);

// False if a pump is busy with the list; try again later.
bool atc_mixer_remove_streams(atc_mixer *mixer, const atc_mixer_request *request);

// ---- operations.c, on the audio thread

// Finds the request's frame. False if that, or the end of its fade, lies beyond the clock.
bool atc_request_resolve(atc_mixer_request *request, int64_t received);

void atc_mixer_receive(atc_mixer *mixer);

// Applies those that are due, and returns the frames until the next.
int64_t atc_mixer_apply_due(atc_mixer *mixer);

// Drops the voices that have ended.
void atc_mixer_retire(atc_mixer *mixer);

bool atc_mixer_frozen(const atc_mixer_audio *audio, int32_t bus);

#endif
