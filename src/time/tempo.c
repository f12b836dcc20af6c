#include "time/tempo.h"

#include "base/maths.h"
#include "time/segments.h"

// A generous bound on the relative error of a few operations on doubles.
#define DOUBT 0x1p-48

// Before quarter 0 the first tempo holds, even if it starts a ramp.
static double slope_at(const atc_tempo_segment *segment, double offset) {
    return offset > 0 ? segment->slope : 0;
}

// A ramp's integral, as the time at its first tempo times a factor that tends to 1 with the slope.
static double seconds_into(const atc_tempo_segment *segment, double quarters) {
    const double steady = quarters * segment->seconds_per_quarter;
    if (slope_at(segment, quarters) == 0) {
        return steady;
    }
    const double growth = segment->slope * quarters / segment->bpm;
    return growth == 0 ? steady : steady * (atc_log1p(growth) / growth);
}

static double quarters_into(const atc_tempo_segment *segment, double seconds) {
    const double steady = seconds * segment->bpm / 60;
    if (slope_at(segment, seconds) == 0) {
        return steady;
    }
    const double growth = segment->slope * seconds / 60;
    return growth == 0 ? steady : steady * (atc_expm1(growth) / growth);
}

static double seconds_at(const atc_tempo_segment *segment, double quarter) {
    return segment->seconds + seconds_into(segment, quarter - segment->quarter);
}

// How long `quarters` last at the segment's first tempo.
static atc_fixed exact_duration(const atc_tempo_segment *segment, double quarters) {
    if (segment->bpm_numerator == 0) {
        return atc_fixed_from_double(quarters * segment->seconds_per_quarter);
    }
    const atc_fraction fraction = atc_fraction_of(quarters);
    atc_fixed time =
        fraction.denominator == 0
            ? atc_fixed_from_double(quarters)
            : atc_fixed_divide(atc_fixed_from_whole(fraction.numerator), fraction.denominator);
    time = atc_fixed_divide(time, segment->bpm_numerator);
    return atc_fixed_multiply(atc_fixed_multiply(time, segment->bpm_denominator), 60);
}

// Exact as long as no ramp has passed; a ramp's length is irrational, so no tie follows one.
static atc_fixed exact_seconds_at(const atc_tempo_segment *segment, double quarter) {
    const double offset = quarter - segment->quarter;
    if (slope_at(segment, offset) == 0) {
        return atc_fixed_add(segment->origin, exact_duration(segment, quarter));
    }
    const atc_fixed start =
        atc_fixed_add(segment->origin, exact_duration(segment, segment->quarter));
    return atc_fixed_add(start, atc_fixed_from_double(seconds_into(segment, offset)));
}

static atc_tempo_segment make_segment(const atc_tempo_point *point, const atc_tempo_point *next,
                                      atc_fixed start) {
    atc_tempo_segment segment = {
        .quarter = point->quarter,
        .seconds = atc_fixed_to_double(start),
        .bpm = point->bpm,
        .seconds_per_quarter = 60 / point->bpm,
    };
    if (point->curve == ATC_TEMPO_LINEAR && next != NULL) {
        const double end_bpm = point->end_bpm == 0 ? next->bpm : point->end_bpm;
        segment.slope = (end_bpm - point->bpm) / (next->quarter - point->quarter);
    }
    const atc_fraction bpm = atc_fraction_of(point->bpm);
    if (bpm.numerator <= UINT32_MAX) {
        segment.bpm_numerator = (uint32_t)bpm.numerator;
        segment.bpm_denominator = bpm.denominator;
    }
    segment.origin = atc_fixed_subtract(start, exact_duration(&segment, point->quarter));
    return segment;
}

atc_tempo_map atc_tempo_map_build(atc_tempo_segment *segments, const atc_tempo_point *points,
                                  int32_t count) {
    for (int32_t i = 0; i < count; i++) {
        const atc_fixed start = i == 0 ? atc_fixed_from_whole(0)
                                       : exact_seconds_at(&segments[i - 1], points[i].quarter);
        segments[i] = make_segment(&points[i], i + 1 < count ? &points[i + 1] : NULL, start);
    }
    return (atc_tempo_map){segments, count};
}

// Rounds an estimate, and says whether that is final: it is unless a half lies within the error
// of `magnitude`. Past 2^53 frames, some 1,500 years, the estimate has to do.
static bool round_surely(double estimate, double magnitude, int64_t *frames) {
    *frames = atc_floor_to_whole(estimate + 0.5);
    return !(magnitude < 0x1p53) || fabs(estimate - (double)*frames) < 0.5 - magnitude * DOUBT;
}

static int64_t round_exactly(atc_fixed seconds, int32_t sample_rate) {
    return atc_fixed_round(atc_fixed_multiply(seconds, (uint32_t)sample_rate));
}

// Bounds every term of the time at `quarter`.
static double magnitude_at(const atc_tempo_segment *segment, double quarter) {
    return segment->seconds + fabs(quarter) * segment->seconds_per_quarter;
}

int64_t atc_tempo_map_frame_of_quarter(const atc_tempo_map *map, double quarter,
                                       int32_t sample_rate) {
    if (sample_rate < 1) {
        return 0;
    }
    const atc_tempo_segment *segment = ATC_SEGMENT_AT(map, quarter, quarter);
    int64_t frame = 0;
    if (round_surely(seconds_at(segment, quarter) * sample_rate,
                     magnitude_at(segment, quarter) * sample_rate, &frame)) {
        return frame;
    }
    return round_exactly(exact_seconds_at(segment, quarter), sample_rate);
}

int64_t atc_tempo_map_span(const atc_tempo_map *map, double from, double quarters,
                           int32_t sample_rate) {
    const double to = from + quarters;
    const atc_tempo_segment *first = ATC_SEGMENT_AT(map, quarter, from);
    const atc_tempo_segment *last = ATC_SEGMENT_AT(map, quarter, to);
    int64_t frames = 0;
    if (first == last && first->slope == 0) {
        // Leaving `from` out keeps its rounding out.
        const double estimate = quarters * first->seconds_per_quarter * sample_rate;
        return round_surely(estimate, fabs(estimate), &frames)
                   ? frames
                   : round_exactly(exact_duration(first, quarters), sample_rate);
    }
    if (round_surely((seconds_at(last, to) - seconds_at(first, from)) * sample_rate,
                     (magnitude_at(last, to) + magnitude_at(first, from)) * sample_rate, &frames)) {
        return frames;
    }
    return round_exactly(
        atc_fixed_subtract(exact_seconds_at(last, to), exact_seconds_at(first, from)), sample_rate);
}

double atc_tempo_map_seconds_of_quarter(const atc_tempo_map *map, double quarter) {
    return seconds_at(ATC_SEGMENT_AT(map, quarter, quarter), quarter);
}

double atc_tempo_map_quarter_at_seconds(const atc_tempo_map *map, double seconds) {
    const atc_tempo_segment *segment = ATC_SEGMENT_AT(map, seconds, seconds);
    return segment->quarter + quarters_into(segment, seconds - segment->seconds);
}

double atc_tempo_map_quarter_at_frame(const atc_tempo_map *map, int64_t frame,
                                      int32_t sample_rate) {
    return sample_rate < 1 ? 0 : atc_tempo_map_quarter_at_seconds(map, (double)frame / sample_rate);
}

int64_t atc_tempo_map_frame_of_tick(const atc_tempo_map *map, int64_t tick, int32_t sample_rate) {
    return atc_tempo_map_frame_of_quarter(map, (double)tick / ATC_PPQ, sample_rate);
}

int64_t atc_tempo_map_first_tick_from(const atc_tempo_map *map, int64_t frame,
                                      int32_t sample_rate) {
    if (sample_rate < 1) {
        return 0;
    }
    // Ticks from half a frame earlier round to this frame. Only the nearest one is in doubt.
    const double edge = atc_tempo_map_quarter_at_seconds(map, ((double)frame - 0.5) / sample_rate);
    const int64_t nearest = atc_floor_to_whole(edge * ATC_PPQ + 0.5);
    return nearest + (atc_tempo_map_frame_of_tick(map, nearest, sample_rate) < frame);
}

double atc_tempo_map_bpm_at(const atc_tempo_map *map, double quarter) {
    const atc_tempo_segment *segment = ATC_SEGMENT_AT(map, quarter, quarter);
    const double offset = quarter - segment->quarter;
    return slope_at(segment, offset) == 0 ? segment->bpm : segment->bpm + segment->slope * offset;
}

double atc_tempo_map_next_change(const atc_tempo_map *map, double quarter) {
    const atc_tempo_segment *next = ATC_SEGMENT_AT(map, quarter, quarter) + 1;
    if (quarter < 0 && map->segments[0].slope != 0) {
        return 0;
    }
    return next == map->segments + map->count ? INFINITY : next->quarter;
}
