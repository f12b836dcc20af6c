// The inside of a tempo map, for those who keep one in memory of their own.
#ifndef ATC_TIME_TEMPO_H
#define ATC_TIME_TEMPO_H

#include "attacca/time.h"
#include "time/fixed.h"

// From one point to the next. It depends on earlier segments only, so a map can grow at its end.
typedef struct atc_tempo_segment {
    double quarter, seconds; // where it starts
    double bpm, seconds_per_quarter;
    double slope;                            // BPM per quarter note
    uint32_t bpm_numerator, bpm_denominator; // both 0 if the tempo is no fraction
    atc_fixed origin;                        // seconds at quarter 0, had this tempo always held
} atc_tempo_segment;

struct atc_tempo_map {
    const atc_tempo_segment *segments;
    int32_t count;
};

// Fills one segment for each of the points, which must be valid.
atc_tempo_map atc_tempo_map_build(atc_tempo_segment *segments, const atc_tempo_point *points,
                                  int32_t count);

// How many frames `quarters` last from `from` on, rounded once, halves up.
int64_t atc_tempo_map_span(const atc_tempo_map *map, double from, double quarters,
                           int32_t sample_rate);

#endif
