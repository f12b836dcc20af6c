// Musical time: tempo maps, meter maps and the quantizer.
//
// A map never changes, so any number of threads may read it. Reading takes O(log points) and never
// allocates or locks, so the audio thread may too; the map must not be null. Positions may be
// negative: the first tempo and signature extend backwards.
#ifndef ATTACCA_TIME_H
#define ATTACCA_TIME_H

#include "attacca/base.h"

#ifdef __cplusplus
extern "C" {
#endif

// Ticks per quarter note.
#define ATC_PPQ 960

#define ATC_MAX_MAP_POINTS 1048576

typedef enum atc_tempo_curve {
    ATC_TEMPO_STEP = 0, // constant until the next point
    ATC_TEMPO_LINEAR,   // changes evenly per quarter note until the next point
} atc_tempo_curve;

typedef struct atc_tempo_point {
    uint32_t size;
    atc_tempo_curve curve;
    double quarter; // quarter notes from 0
    double bpm;     // quarter notes per minute, 1 to 1,000
    double end_bpm; // where a linear ramp ends; 0 for the next point's bpm
} atc_tempo_point;

static inline atc_tempo_point atc_tempo_point_defaults(void) {
    ATC_SIZED(atc_tempo_point, point);
    point.bpm = 120;
    return point;
}

typedef struct atc_meter_point {
    uint32_t size;
    int32_t bar;         // from 1
    int32_t numerator;   // 1 to 32
    int32_t denominator; // 1, 2, 4, 8, 16 or 32
} atc_meter_point;

static inline atc_meter_point atc_meter_point_defaults(void) {
    ATC_SIZED(atc_meter_point, point);
    point.bar = 1;
    point.numerator = 4;
    point.denominator = 4;
    return point;
}

typedef struct atc_tempo_map atc_tempo_map;

// Copies points that rise from quarter 0 and do not end on a ramp; no points mean 120 BPM. `host`
// may be null. A bad point is ATC_INVALID_DATA, with a diagnostic; on failure `*map` is null.
ATC_API atc_status atc_tempo_map_create(const atc_tempo_point *points, int32_t count,
                                        const atc_host *host, atc_tempo_map **map);

// Null is fine.
ATC_API void atc_tempo_map_destroy(atc_tempo_map *map);

// Each is the other's inverse, in closed form also on a ramp.
ATC_API double atc_tempo_map_seconds_of_quarter(const atc_tempo_map *map, double quarter);
ATC_API double atc_tempo_map_quarter_at_seconds(const atc_tempo_map *map, double seconds);

// The nearest frame, halves up. Tempos and positions count as the fractions that they stand for,
// so `tick / (double)ppq` is exact at any resolution. A sample rate below 1 gives 0, here and
// below.
ATC_API int64_t atc_tempo_map_frame_of_quarter(const atc_tempo_map *map, double quarter,
                                               int32_t sample_rate);
ATC_API int64_t atc_tempo_map_frame_of_tick(const atc_tempo_map *map, int64_t tick,
                                            int32_t sample_rate);

ATC_API double atc_tempo_map_quarter_at_frame(const atc_tempo_map *map, int64_t frame,
                                              int32_t sample_rate);

// The first tick whose frame is `frame` or later. Called for both ends of a block, it gives the
// ticks that sound in it, so that none is lost or repeated between blocks.
ATC_API int64_t atc_tempo_map_first_tick_from(const atc_tempo_map *map, int64_t frame,
                                              int32_t sample_rate);

static inline double atc_tempo_map_seconds_of_tick(const atc_tempo_map *map, int64_t tick) {
    return atc_tempo_map_seconds_of_quarter(map, (double)tick / ATC_PPQ);
}

// With the fraction of a tick.
static inline double atc_tempo_map_tick_at_seconds(const atc_tempo_map *map, double seconds) {
    return atc_tempo_map_quarter_at_seconds(map, seconds) * ATC_PPQ;
}

ATC_API double atc_tempo_map_bpm_at(const atc_tempo_map *map, double quarter);

// The next point after `quarter`, where a step falls or a ramp starts or ends; or else infinity.
ATC_API double atc_tempo_map_next_change(const atc_tempo_map *map, double quarter);

typedef struct atc_meter_map atc_meter_map;

// Copies points that rise from bar 1; no points mean 4/4. Otherwise like atc_tempo_map_create.
ATC_API atc_status atc_meter_map_create(const atc_meter_point *points, int32_t count,
                                        const atc_host *host, atc_meter_map **map);

// Null is fine.
ATC_API void atc_meter_map_destroy(atc_meter_map *map);

typedef struct atc_meter_place {
    int64_t bar;  // from 1; a pickup lies in bar 0
    int32_t beat; // from 1, in the signature's unit
    int32_t tick; // from 0, within the beat
    int32_t numerator, denominator;
} atc_meter_place;

ATC_API void atc_meter_map_place_sized(const atc_meter_map *map, int64_t tick,
                                       atc_meter_place *place, size_t size);

// The bar, beat and signature at a tick.
static inline atc_meter_place atc_meter_map_place(const atc_meter_map *map, int64_t tick) {
    atc_meter_place place;
    atc_meter_map_place_sized(map, tick, &place, sizeof place);
    return place;
}

// The inverse. ATC_INVALID_ARGUMENT if the bar has no such beat, or the beat no such tick.
ATC_API atc_status atc_meter_map_tick_of(const atc_meter_map *map, int64_t bar, int32_t beat,
                                         int32_t tick, int64_t *result);

typedef enum atc_rounding {
    ATC_ROUND_FLOOR = 0, // the line at or before
    ATC_ROUND_CEIL,      // the line at or after
    ATC_ROUND_NEAREST,   // halves up
    ATC_ROUND_NEXT,      // the line after, even from a line
} atc_rounding;

// Moves a position, in any unit, to a multiple of `step`. Within a billionth of a step counts as
// on the line. A step that is not positive leaves the position as it is. Any thread.
ATC_API double atc_quantize(double position, double step, atc_rounding rounding);

// The same in whole numbers.
ATC_API int64_t atc_quantize_ticks(int64_t tick, int64_t step, atc_rounding rounding);

typedef enum atc_meter_unit {
    ATC_METER_BEAT = 0,
    ATC_METER_BAR,
} atc_meter_unit;

// Moves a tick to a beat or a bar line, through changes of signature.
ATC_API int64_t atc_meter_map_quantize(const atc_meter_map *map, int64_t tick, atc_meter_unit unit,
                                       atc_rounding rounding);

#ifdef __cplusplus
}
#endif

#endif
