#include "sequence/clock.h"

#include "time/segments.h"

// Far more than a difference of doubles loses, and far less than matters.
#define NOISE_FRAMES 1e-6

static double seconds_at(const atc_beat_clock *clock, int64_t position) {
    const atc_tempo_map map = atc_beat_clock_map(clock);
    return atc_tempo_map_seconds_of_quarter(&map, atc_beat_clock_quarter(clock, position));
}

static double position_at(const atc_beat_clock *clock, int64_t frame, double fraction) {
    const atc_tempo_map map = atc_beat_clock_map(clock);
    const double frames = (double)(frame - clock->origin) + (fraction - clock->origin_fraction);
    return atc_tempo_map_quarter_at_seconds(&map, frames / clock->sample_rate) * clock->per_quarter;
}

static void delay(atc_beat_clock *clock, double seconds) {
    const double frames = clock->origin_fraction + seconds * clock->sample_rate;
    const int64_t whole = atc_floor_to_whole(frames + NOISE_FRAMES);
    const double fraction = frames - (double)whole;
    clock->origin += whole;
    clock->origin_fraction = fraction < NOISE_FRAMES ? 0 : fraction;
}

atc_beat_clock atc_beat_clock_make(const atc_tempo_map *map, int32_t ppq, int32_t sample_rate) {
    return (atc_beat_clock){
        .sample_rate = sample_rate, .per_quarter = (double)(ppq * ATC_TICK), .map = map};
}

int64_t atc_beat_clock_frame(const atc_beat_clock *clock, int64_t position) {
    if (clock->origin_fraction != 0) {
        const double frames = seconds_at(clock, position) * clock->sample_rate;
        return clock->origin + atc_floor_to_whole(frames + clock->origin_fraction + 0.5);
    }
    const atc_tempo_map map = atc_beat_clock_map(clock);
    return clock->origin + atc_tempo_map_frame_of_quarter(
                               &map, atc_beat_clock_quarter(clock, position), clock->sample_rate);
}

int64_t atc_beat_clock_position(const atc_beat_clock *clock, int64_t frame) {
    return atc_floor_to_whole(position_at(clock, frame, 0) + 0.5);
}

double atc_beat_clock_quarter_at(const atc_beat_clock *clock, int64_t frame) {
    return position_at(clock, frame, 0) / clock->per_quarter;
}

int64_t atc_beat_clock_first_from(const atc_beat_clock *clock, int64_t frame) {
    // The estimate is nearly always right. Brackets it, then halves the bracket.
    int64_t high = atc_floor_to_whole(position_at(clock, frame, -0.5)) + 1;
    int64_t low = high - 1;
    for (int64_t step = 1; high < ATC_NEVER && atc_beat_clock_frame(clock, high) < frame;
         step *= 2) {
        low = high;
        high += step;
    }
    for (int64_t step = 1; low > -ATC_NEVER && atc_beat_clock_frame(clock, low) >= frame;
         step *= 2) {
        high = low;
        low -= step;
    }
    while (high - low > 1) {
        const int64_t middle = low + (high - low) / 2;
        *(atc_beat_clock_frame(clock, middle) < frame ? &low : &high) = middle;
    }
    return high;
}

void atc_beat_clock_retune(atc_beat_clock *clock, int64_t position, const atc_tempo_map *map,
                           double bpm) {
    const double before = seconds_at(clock, position);
    clock->map = map;
    clock->bpm = bpm;
    if (bpm != 0) {
        (void)atc_tempo_map_build(&clock->steady, &(atc_tempo_point){.bpm = bpm}, 1);
    }
    delay(clock, before - seconds_at(clock, position));
}

void atc_beat_clock_jump(atc_beat_clock *clock, int64_t from, int64_t to) {
    delay(clock, seconds_at(clock, from) - seconds_at(clock, to));
}
