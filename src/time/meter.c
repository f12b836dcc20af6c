#include "time/meter.h"

#include "base/sized.h"
#include "time/segments.h"

static double quarter_of(const atc_meter_segment *segment, double beat) {
    return segment->quarter + (beat - segment->beat) * atc_meter_quarters_per_beat(segment);
}

atc_meter_map atc_meter_map_build(atc_meter_segment *segments, const atc_meter_point *points,
                                  int32_t count) {
    for (int32_t i = 0; i < count; i++) {
        atc_meter_segment segment = {
            .bar = points[i].bar - 1,
            .numerator = points[i].numerator,
            .denominator = points[i].denominator,
        };
        if (i > 0) {
            const atc_meter_segment *before = &segments[i - 1];
            segment.beat = before->beat + (segment.bar - before->bar) * before->numerator;
            segment.quarter = quarter_of(before, segment.beat);
        }
        segments[i] = segment;
    }
    return (atc_meter_map){segments, count};
}

double atc_meter_map_quarter_of_beat(const atc_meter_map *map, double beat) {
    return quarter_of(ATC_SEGMENT_AT(map, beat, beat), beat);
}

double atc_meter_map_beat_at_quarter(const atc_meter_map *map, double quarter) {
    const atc_meter_segment *segment = ATC_SEGMENT_AT(map, quarter, quarter);
    return segment->beat + (quarter - segment->quarter) * segment->denominator / 4;
}

double atc_meter_map_span(const atc_meter_map *map, double from, double beats) {
    const atc_meter_segment *first = ATC_SEGMENT_AT(map, beat, from);
    const atc_meter_segment *last = ATC_SEGMENT_AT(map, beat, from + beats);
    return first == last ? beats * atc_meter_quarters_per_beat(first)
                         : quarter_of(last, from + beats) - quarter_of(first, from);
}

static int64_t first_tick(const atc_meter_segment *segment) {
    return (int64_t)(segment->quarter * ATC_PPQ);
}

static int64_t ticks_per_beat(const atc_meter_segment *segment) {
    return 4 * ATC_PPQ / segment->denominator;
}

static int64_t ticks_per_bar(const atc_meter_segment *segment) {
    return ticks_per_beat(segment) * segment->numerator;
}

static const atc_meter_segment *segment_at_tick(const atc_meter_map *map, int64_t tick) {
    return ATC_SEGMENT_AT(map, quarter, (double)tick / ATC_PPQ);
}

static int64_t ticks_into(const atc_meter_segment *segment, int64_t tick) {
    return atc_max64(-ATC_NEVER, atc_min64(tick, ATC_NEVER)) - first_tick(segment);
}

void atc_meter_map_place_sized(const atc_meter_map *map, int64_t tick, atc_meter_place *place,
                               size_t size) {
    const atc_meter_segment *segment = segment_at_tick(map, tick);
    const int64_t offset = ticks_into(segment, tick);
    const int64_t bars = atc_floor_divide(offset, ticks_per_bar(segment));
    const int64_t in_bar = offset - bars * ticks_per_bar(segment);
    const atc_meter_place ours = {
        .bar = (int64_t)segment->bar + bars + 1,
        .beat = (int32_t)(in_bar / ticks_per_beat(segment)) + 1,
        .tick = (int32_t)(in_bar % ticks_per_beat(segment)),
        .numerator = segment->numerator,
        .denominator = segment->denominator,
    };
    atc_sized_write(place, size, &ours, sizeof ours);
}

atc_status atc_meter_map_tick_of(const atc_meter_map *map, int64_t bar, int32_t beat, int32_t tick,
                                 int64_t *result) {
    if (map == NULL || result == NULL || bar < INT32_MIN || bar > INT32_MAX) {
        return ATC_INVALID_ARGUMENT;
    }
    const atc_meter_segment *segment = ATC_SEGMENT_AT(map, bar, (double)(bar - 1));
    if (beat < 1 || beat > segment->numerator || tick < 0 || tick >= ticks_per_beat(segment)) {
        return ATC_INVALID_ARGUMENT;
    }
    *result = first_tick(segment) + (bar - 1 - (int64_t)segment->bar) * ticks_per_bar(segment) +
              (beat - 1) * ticks_per_beat(segment) + tick;
    return ATC_OK;
}

// A signature changes on a bar line, so the lines either side of a tick belong to its segment.
int64_t atc_meter_map_quantize(const atc_meter_map *map, int64_t tick, atc_meter_unit unit,
                               atc_rounding rounding) {
    const atc_meter_segment *segment = segment_at_tick(map, tick);
    const int64_t step = unit == ATC_METER_BAR ? ticks_per_bar(segment) : ticks_per_beat(segment);
    return first_tick(segment) + atc_quantize_ticks(ticks_into(segment, tick), step, rounding);
}
