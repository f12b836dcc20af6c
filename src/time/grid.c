#include "time/grid.h"

#include "time/meter.h"
#include "time/segments.h"
#include "time/tempo.h"

struct atc_grid {
    atc_tempo_map tempo;
    atc_meter_map meter;
    int32_t sample_rate;
};

atc_status atc_grid_create(atc_arena *arena, int32_t sample_rate, const atc_tempo_point *tempos,
                           int32_t tempo_count, const atc_meter_point *meters, int32_t meter_count,
                           const atc_grid **grid) {
    if (sample_rate < 1 || tempo_count < 1 || meter_count < 1) {
        return ATC_INVALID_ARGUMENT;
    }
    atc_tempo_segment *tempo = atc_arena_allocate(arena, (size_t)tempo_count, sizeof *tempo);
    atc_meter_segment *meter = atc_arena_allocate(arena, (size_t)meter_count, sizeof *meter);
    atc_grid *made = atc_arena_allocate(arena, 1, sizeof *made);
    if (tempo == NULL || meter == NULL || made == NULL) {
        return ATC_OUT_OF_MEMORY;
    }
    made->tempo = atc_tempo_map_build(tempo, tempos, tempo_count);
    made->meter = atc_meter_map_build(meter, meters, meter_count);
    made->sample_rate = sample_rate;
    *grid = made;
    return ATC_OK;
}

int64_t atc_grid_frame_of_beat(const atc_grid *grid, double beat) {
    const double quarter = atc_meter_map_quarter_of_beat(&grid->meter, beat);
    return atc_tempo_map_frame_of_quarter(&grid->tempo, quarter, grid->sample_rate);
}

static double unrounded_beat_at(const atc_grid *grid, int64_t frame) {
    const double quarter = atc_tempo_map_quarter_at_frame(&grid->tempo, frame, grid->sample_rate);
    return atc_meter_map_beat_at_quarter(&grid->meter, quarter);
}

double atc_grid_beat_at(const atc_grid *grid, int64_t frame) {
    const double beat = unrounded_beat_at(grid, frame);
    const double nearest = (double)atc_floor_to_whole(beat + 0.5);
    return atc_grid_frame_of_beat(grid, nearest) == frame ? nearest : beat;
}

int64_t atc_grid_first_beat_from(const atc_grid *grid, int64_t frame) {
    const int64_t before = atc_floor_to_whole(unrounded_beat_at(grid, frame));
    return before + (atc_grid_frame_of_beat(grid, (double)before) < frame);
}

int64_t atc_grid_span(const atc_grid *grid, int64_t frame, double beats) {
    const bool constant = grid->tempo.count == 1 && grid->meter.count == 1;
    const double from = constant ? 0 : atc_grid_beat_at(grid, frame);
    return atc_tempo_map_span(&grid->tempo, atc_meter_map_quarter_of_beat(&grid->meter, from),
                              atc_meter_map_span(&grid->meter, from, beats), grid->sample_rate);
}

int64_t atc_grid_beat_of_bar(const atc_grid *grid, int64_t bar) {
    const atc_meter_segment *segment = ATC_SEGMENT_AT(&grid->meter, bar, (double)bar);
    return (int64_t)segment->beat + (bar - (int64_t)segment->bar) * segment->numerator;
}

atc_grid_place atc_grid_place_of_beat(const atc_grid *grid, int64_t beat) {
    const atc_meter_segment *segment = ATC_SEGMENT_AT(&grid->meter, beat, (double)beat);
    const int64_t offset = beat - (int64_t)segment->beat;
    const int64_t bars = atc_floor_divide(offset, segment->numerator);
    return (atc_grid_place){
        .bar = (int64_t)segment->bar + bars,
        .beat = (int32_t)(offset - bars * segment->numerator),
        .numerator = segment->numerator,
        .denominator = segment->denominator,
    };
}

double atc_grid_tempo_at(const atc_grid *grid, int64_t frame) {
    // A change takes effect on its own frame, which may be up to half a frame early.
    const atc_tempo_map *tempo = &grid->tempo;
    const double quarter = atc_tempo_map_quarter_at_frame(tempo, frame, grid->sample_rate);
    const double change = atc_tempo_map_next_change(tempo, quarter);
    const bool reached = atc_tempo_map_frame_of_quarter(tempo, change, grid->sample_rate) <= frame;
    return atc_tempo_map_bpm_at(tempo, reached ? change : quarter);
}
