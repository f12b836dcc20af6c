// Turns musical positions into frames, through jumps and changes of tempo that leave the frames of
// the past as they were. Nothing here allocates.
#ifndef ATC_SEQUENCE_CLOCK_H
#define ATC_SEQUENCE_CLOCK_H

#include "time/tempo.h"

// A position counts this many to a tick, so that a swung event keeps its frame.
#define ATC_TICK ((int64_t)65536)

typedef struct atc_beat_clock {
    int32_t sample_rate;
    double per_quarter; // positions
    const atc_tempo_map *map;
    double bpm; // in place of the map, or 0
    atc_tempo_segment steady;
    // The frame of position 0, had the present tempo always held.
    int64_t origin;
    double origin_fraction;
} atc_beat_clock;

// Position 0 is on frame 0. The map is borrowed.
atc_beat_clock atc_beat_clock_make(const atc_tempo_map *map, int32_t ppq, int32_t sample_rate);

// The map in force, which may point into the clock.
static inline atc_tempo_map atc_beat_clock_map(const atc_beat_clock *clock) {
    return clock->bpm == 0 ? *clock->map : (atc_tempo_map){&clock->steady, 1};
}

// The nearest frame, halves up.
int64_t atc_beat_clock_frame(const atc_beat_clock *clock, int64_t position);

// The nearest position.
int64_t atc_beat_clock_position(const atc_beat_clock *clock, int64_t frame);

// The same in quarter notes, and not rounded.
double atc_beat_clock_quarter_at(const atc_beat_clock *clock, int64_t frame);

// The first position whose frame is `frame` or later: the edge between two blocks.
int64_t atc_beat_clock_first_from(const atc_beat_clock *clock, int64_t frame);

// From `position` on, follows `map`, ramps and all, or `bpm` unless that is 0. The old map must
// still be there.
void atc_beat_clock_retune(atc_beat_clock *clock, int64_t position, const atc_tempo_map *map,
                           double bpm);

// Puts `to` at the time of `from`. The fraction of a frame is kept, so loops do not drift.
void atc_beat_clock_jump(atc_beat_clock *clock, int64_t from, int64_t to);

static inline double atc_beat_clock_quarter(const atc_beat_clock *clock, int64_t position) {
    return (double)position / clock->per_quarter;
}

#endif
