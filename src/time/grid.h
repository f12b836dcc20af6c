// A section's beats and bars as frames. Everything counts from 0 at the downbeat, and a beat is
// the signature's unit. Before the downbeat, the first tempo and signature extend backwards.
#ifndef ATC_TIME_GRID_H
#define ATC_TIME_GRID_H

#include "attacca/time.h"
#include "base/memory.h"

typedef struct atc_grid atc_grid;

// The points must be valid and in order, with the first at quarter 0 and at bar 1.
atc_status atc_grid_create(atc_arena *arena, int32_t sample_rate, const atc_tempo_point *tempos,
                           int32_t tempo_count, const atc_meter_point *meters, int32_t meter_count,
                           const atc_grid **grid);

// The nearest frame, halves up.
int64_t atc_grid_frame_of_beat(const atc_grid *grid, double beat);

// The inverse, which is a whole number on the frame of a beat.
double atc_grid_beat_at(const atc_grid *grid, int64_t frame);

// The first whole beat whose frame is `frame` or later.
int64_t atc_grid_first_beat_from(const atc_grid *grid, int64_t frame);

// How many frames `beats` last from `frame` on, rounded once.
int64_t atc_grid_span(const atc_grid *grid, int64_t frame, double beats);

int64_t atc_grid_beat_of_bar(const atc_grid *grid, int64_t bar);

typedef struct atc_grid_place {
    int64_t bar;
    int32_t beat; // within the bar
    int32_t numerator, denominator;
} atc_grid_place;

atc_grid_place atc_grid_place_of_beat(const atc_grid *grid, int64_t beat);

double atc_grid_tempo_at(const atc_grid *grid, int64_t frame);

#endif
