// The inside of a meter map. Here bars and beats count from 0, and beats run on through the bars.
#ifndef ATC_TIME_METER_H
#define ATC_TIME_METER_H

#include "attacca/time.h"

typedef struct atc_meter_segment {
    double bar, beat, quarter; // where it starts, all exact
    int32_t numerator, denominator;
} atc_meter_segment;

struct atc_meter_map {
    const atc_meter_segment *segments;
    int32_t count;
};

// Fills one segment for each of the points, which must be valid.
atc_meter_map atc_meter_map_build(atc_meter_segment *segments, const atc_meter_point *points,
                                  int32_t count);

static inline double atc_meter_quarters_per_beat(const atc_meter_segment *segment) {
    return 4.0 / segment->denominator;
}

double atc_meter_map_quarter_of_beat(const atc_meter_map *map, double beat);
double atc_meter_map_beat_at_quarter(const atc_meter_map *map, double quarter);

// How many quarter notes `beats` last from beat `from` on.
double atc_meter_map_span(const atc_meter_map *map, double from, double beats);

#endif
