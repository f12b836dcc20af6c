// Lanes: each voice's stems as places in audio. They follow the director's voices, and keep their
// audio coming ahead of the music clock.
#ifndef ATC_PLAYER_LANES_H
#define ATC_PLAYER_LANES_H

#include "director/director.h"
#include "dsp/filter.h"
#include "stream/cursor.h"

// A voice is ready to start when this much of it is in memory.
#define ATC_READY_FRAMES 1024

// Voices that get the whole read-ahead at once; more than that share it.
#define ATC_STREAMING_VOICES 5

// How much is kept of each place that the music may jump to.
static inline int64_t atc_head_frames(const atc_plan *plan) {
    return atc_max64(plan->sample_rate * 3 / 10, 4 * ATC_READY_FRAMES);
}

// Section frames [from, to) come from a source, at `offset` frames further on.
typedef struct atc_part {
    int64_t from, to, offset;
    atc_cursor cursor;
} atc_part;

enum {
    ATC_BODY,
    ATC_TAIL,
    ATC_PART_COUNT
};

typedef struct atc_lane {
    atc_part parts[ATC_PART_COUNT];
    atc_filter_state filter;
    int32_t layer; // -1 in a stinger
    bool faint;    // the last read may hold faint samples
} atc_lane;

// The lanes of one of the director's slots.
typedef struct atc_voice_lanes {
    atc_lane *lanes;
    int32_t count;
    uint32_t serial;
    int32_t tail_point;
    float last_gain;   // of its fades, on the last frame mixed
    int64_t opened_at; // when its pages could first be asked for
} atc_voice_lanes;

typedef struct atc_lanes {
    atc_voice_lanes voices[ATC_MAX_VOICES];
    uint64_t open; // a bit for each slot that has lanes
    uint32_t changes_seen;
    int32_t width; // the most stems in a section
    atc_cursor_pool pool;
    // A filter rings on after its lane ends. Being linear, all of a layer's can ring as one.
    atc_filter_state ringing[ATC_MAX_LAYERS];
} atc_lanes;

atc_status atc_lanes_init(atc_lanes *lanes, atc_arena *arena, const atc_plan *plan,
                          const atc_source *const *sources, int32_t source_count,
                          int32_t max_voices, atc_cpu cpu);

// Opens and closes lanes to match the director's voices. False if nothing had changed.
bool atc_lanes_follow(atc_lanes *lanes, const atc_director *director);

// Asks for the audio of the coming read-ahead, and lets go of what has been played.
void atc_lanes_read_ahead(atc_lanes *lanes, const atc_director *director);

bool atc_lanes_ready(atc_lanes *lanes, const atc_director *director, int32_t slot);

// Decodes the first block of a few lanes that start soon, so that no one render decodes them all.
void atc_lanes_prime(atc_lanes *lanes, const atc_director *director, int32_t frames_rendered);

// A lane's next frames from section frame `frame`: in place if they lie together, else gathered
// in `scratch`. Null if they are all silent.
const float *atc_lane_read(atc_lane *lane, atc_cursor_pool *pool, int64_t frame, int32_t frames,
                           int64_t now, float *scratch);

// For a lane whose layer is silent: it needs no decoder, and its filter starts afresh.
void atc_lane_rest(atc_lane *lane, atc_cursor_pool *pool);

#endif
