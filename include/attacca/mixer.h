// The mixer: sums players, arrangements and loose sounds on buses, into one stereo output.
//
// Threads. atc_mixer_render belongs to the audio thread, atc_mixer_pump to any one thread, creating
// a sound to any thread, and everything else to the control thread: any thread, but one at a time.
//
// Operations. A call that changes the sound checks and prepares all that it needs, and queues one
// operation; if the call fails, nothing changes. The operation then applies whole on its frame or
// is rejected whole, and an event says which. Those of one frame keep the order of their calls.
// Only calls that start a sound allocate, and none waits for a file.
//
// Frames are those of the mixer's clock, which counts every frame rendered.
#ifndef ATTACCA_MIXER_H
#define ATTACCA_MIXER_H

#include "attacca/player.h"

#ifdef __cplusplus
extern "C" {
#endif

// The bus that all the others are summed into.
#define ATC_MASTER_BUS 0
#define ATC_MAX_BUSES 32
#define ATC_MAX_FADE_SECONDS 60

typedef struct atc_mixer atc_mixer;

typedef struct atc_mixer_options {
    uint32_t size;
    const atc_host *host;   // copied; its sounds use it too
    int32_t sample_rate;    // 8,000 to 192,000
    int32_t bus_count;      // with the master
    int32_t max_voices;     // sounds and stems that play at once, silent or fading ones too
    int32_t queue_capacity; // operations that may wait for their frames
    int32_t event_capacity; // events that may wait for a poll
    atc_streaming streaming;
    double read_ahead_seconds; // of each streamed sound; as much of its start stays in memory
    atc_cpu cpu;
    int64_t first_frame; // where the clock starts, to match your engine's
    bool limiter;        // on the master; it delays the output by atc_mixer_stats.latency_frames
    float limiter_ceiling_db; // -24 to 0
    double limiter_release_seconds;
} atc_mixer_options;

static inline atc_mixer_options atc_mixer_options_defaults(void) {
    ATC_SIZED(atc_mixer_options, options);
    options.sample_rate = 48000;
    options.bus_count = 4;
    options.max_voices = 64;
    options.queue_capacity = 256;
    options.event_capacity = 1024;
    options.read_ahead_seconds = 0.75;
    options.limiter_ceiling_db = -0.3F;
    options.limiter_release_seconds = 0.05;
    return options;
}

// `options` may be null. On failure *mixer is null.
ATC_API atc_status atc_mixer_create(const atc_mixer_options *options, atc_mixer **mixer);

// Call it once no render or pump is running. Null is fine.
ATC_API void atc_mixer_destroy(atc_mixer *mixer);

// Audio thread. Like atc_player_render, except that it calls the callbacks of your sounds. It never
// allocates or frees, whether or not you poll.
ATC_API void atc_mixer_render(atc_mixer *mixer, float *out, size_t frames);

// With ATC_STREAMING_PUMPED: like atc_player_pump, for the sounds that stream from files.
ATC_API int32_t atc_mixer_pump(atc_mixer *mixer, int32_t max_pages);

// ---- Sounds

// Audio that is ready for one mixer to play. Memory and files may play any number of times at
// once. A callback plays once at a time: starting it again carries on from where it is, at the
// level that it has, or is rejected if it would have to rewind.
typedef struct atc_sound atc_sound;

// Give one of `samples`, `path` and `read`. Another rate than the mixer's is converted.
typedef struct atc_sound_def {
    uint32_t size;
    const atc_samples_def *samples; // copied
    const char *path;               // streamed; the runtime-only library reads Ogg Vorbis alone
    bool preload;                   // decode all of the file now

    // Audio thread. Writes interleaved stereo and returns how many frames; fewer means the end.
    size_t (*read)(void *context, float *out, size_t frames);
    // The rest may be null or 0.
    void (*rewind)(void *context);  // audio thread: at each start, and to loop
    void (*destroy)(void *context); // never on the audio thread
    void *context;
    int32_t sample_rate; // the callback's; 0 for the mixer's
    int64_t frames;      // its length, if you know it
} atc_sound_def;

static inline atc_sound_def atc_sound_def_defaults(void) {
    ATC_SIZED(atc_sound_def, def);
    return def;
}

// Blocks on file access. On failure *sound is null, a diagnostic gives the cause, and `destroy` is
// not called.
ATC_API atc_status atc_sound_create(atc_mixer *mixer, const atc_sound_def *def, atc_sound **sound);

// On success the sound owns the player, and the mixer renders it. You steer and poll the player as
// before, for as long as you hold the sound. Its clock runs only while the sound plays.
ATC_API atc_status atc_sound_from_player(atc_mixer *mixer, atc_player *player, atc_sound **sound);

// The same for an arrangement. The runtime-only library lacks this call.
struct atc_arrangement;
ATC_API atc_status atc_sound_from_arrangement(atc_mixer *mixer, struct atc_arrangement *arrangement,
                                              atc_sound **sound);

// Gives up your hold on the sound, which is freed once it no longer plays. Null is fine.
ATC_API void atc_sound_close(atc_sound *sound);

// ---- Operations

// Names an operation in events, and the sound that it started in later calls. Never 0.
typedef uint64_t atc_operation;

// When an operation applies, and the fade that it starts then. Null means these defaults.
typedef struct atc_moment {
    uint32_t size;
    // It counts from `not_before` or from the frame on which a render receives it, if that is
    // later.
    int64_t not_before;
    // For a controller: the beat or bar strictly after that frame. Otherwise, that frame itself.
    atc_quantum quantum;
    // Unset, a sound starts at full level, and what is already sounding changes over 10 ms.
    double fade_seconds;
    atc_fade_curve fade_curve;
} atc_moment;

static inline atc_moment atc_moment_defaults(void) {
    ATC_SIZED(atc_moment, moment);
    moment.fade_seconds = ATC_UNSET;
    return moment;
}

// Loop points are in the sound's own frames. A callback can only loop whole, by its `rewind`.
typedef struct atc_play_options {
    uint32_t size;
    int32_t bus;
    float gain_db; // up to +24
    bool loop;
    int64_t loop_start, loop_end; // an end of 0 is the sound's
    atc_operation replace;        // a sound that fades out as this one fades in, or 0
} atc_play_options;

static inline atc_play_options atc_play_options_defaults(void) {
    ATC_SIZED(atc_play_options, options);
    return options;
}

// In these, `options`, `moment` and `operation` may be null. ATC_QUEUE_FULL means that
// queue_capacity operations are waiting, and ATC_LIMIT_EXCEEDED that the clock would overflow.

// Rejected if there is no free voice: nothing is ever stolen.
ATC_API atc_status atc_mixer_play(atc_mixer *mixer, atc_sound *sound,
                                  const atc_play_options *options, const atc_moment *moment,
                                  atc_operation *operation);

// These two act on what `started` began, a cue too, and do nothing if that is not playing then.
ATC_API atc_status atc_mixer_stop(atc_mixer *mixer, atc_operation started, const atc_moment *moment,
                                  atc_operation *operation);
ATC_API atc_status atc_mixer_set_gain(atc_mixer *mixer, atc_operation started, float decibels,
                                      const atc_moment *moment, atc_operation *operation);

ATC_API atc_status atc_mixer_set_bus_gain(atc_mixer *mixer, int32_t bus, float decibels,
                                          const atc_moment *moment, atc_operation *operation);

// Fades a bus out, by default in 5 ms, and then freezes all its sounds and their fades, so that no
// frame is lost. The master freezes every bus. The mixer's clock runs on.
ATC_API atc_status atc_mixer_pause_bus(atc_mixer *mixer, int32_t bus, bool paused,
                                       const atc_moment *moment, atc_operation *operation);

// One bus making room for another.
typedef struct atc_ducking {
    uint32_t size;
    int32_t under_bus;  // neither the master nor the bus that ducks
    float threshold_db; // a sample of that bus above this sets it off
    float depth_db;     // below 0
    double attack_seconds, hold_seconds, release_seconds;
} atc_ducking;

static inline atc_ducking atc_ducking_defaults(void) {
    ATC_SIZED(atc_ducking, ducking);
    ducking.threshold_db = -50;
    ducking.depth_db = -9;
    ducking.attack_seconds = 0.03;
    ducking.hold_seconds = 0.2;
    ducking.release_seconds = 0.5;
    return ducking;
}

// For any bus but the master. A null `ducking` ends it, under its release.
ATC_API atc_status atc_mixer_duck_bus(atc_mixer *mixer, int32_t bus, const atc_ducking *ducking,
                                      const atc_moment *moment, atc_operation *operation);

// ---- Events and state

typedef enum atc_mixer_event_type {
    ATC_MIXER_APPLIED = 0, // its fade starts here
    ATC_MIXER_REJECTED,    // it changed nothing
    ATC_MIXER_ENDED,       // all that it started is silent for good
} atc_mixer_event_type;

typedef struct atc_mixer_event {
    atc_mixer_event_type type;
    // Of a rejection: ATC_LIMIT_EXCEEDED for too few voices or the clock's end, and
    // ATC_INVALID_ARGUMENT for a callback that is still playing.
    atc_status why;
    atc_operation operation;
    int64_t frame;
} atc_mixer_event;

typedef struct atc_mixer_stats {
    int64_t frame;          // the next to be rendered
    int32_t latency_frames; // the limiter's: what happens on a frame is output this much later
    int32_t voices;
    uint64_t starved_frames; // of sounds that played as silence because their data was late
    uint64_t dropped_events;
} atc_mixer_stats;

// Call these through the wrappers below.
ATC_API bool atc_mixer_poll_sized(atc_mixer *mixer, atc_mixer_event *event, size_t size);
ATC_API atc_status atc_mixer_stats_sized(atc_mixer *mixer, atc_mixer_stats *stats, size_t size);

// Takes the oldest event, or returns false. This call and every operation free what has ended.
static inline bool atc_mixer_poll(atc_mixer *mixer, atc_mixer_event *event) {
    return atc_mixer_poll_sized(mixer, event, sizeof *event);
}

// As of the last render.
static inline atc_status atc_mixer_get_stats(atc_mixer *mixer, atc_mixer_stats *stats) {
    return atc_mixer_stats_sized(mixer, stats, sizeof *stats);
}

#ifdef __cplusplus
}
#endif

#endif
