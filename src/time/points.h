// Checks tempo and meter points. Each function reports the first fault and is ATC_INVALID_DATA.
#ifndef ATC_TIME_POINTS_H
#define ATC_TIME_POINTS_H

#include "attacca/time.h"
#include "base/report.h"

// Reports at the reporter's present place.
atc_status atc_check_signature(atc_reporter *reporter, int32_t numerator, int32_t denominator);

// These check each point and their order, and report at `list`[index]. The first point may lie
// anywhere from the start on.
atc_status atc_check_tempo_points(atc_reporter *reporter, const char *list,
                                  const atc_tempo_point *points, int32_t count);
atc_status atc_check_meter_points(atc_reporter *reporter, const char *list,
                                  const atc_meter_point *points, int32_t count);

#endif
