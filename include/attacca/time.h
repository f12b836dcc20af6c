// Musical time: tempo maps, meter maps and the quantizer.
#ifndef ATTACCA_TIME_H
#define ATTACCA_TIME_H

#include "attacca/base.h"

#ifdef __cplusplus
extern "C" {
#endif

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

#ifdef __cplusplus
}
#endif

#endif
