// What each number in a definition may be. Readers use the same ranges to refuse a number that
// would not fit its field, or that a definition would take for "not given".
#ifndef ATC_PLAN_RANGES_H
#define ATC_PLAN_RANGES_H

#include "plan/place.h"

// For the lists that have no smaller limit.
#define ATC_MAX_ITEMS 65536

typedef struct atc_range {
    double min, max;
    bool whole;
    const char *remedy;
} atc_range;

extern const atc_range atc_range_sample_rate, atc_range_tempo, atc_range_numerator,
    atc_range_denominator, atc_range_bars, atc_range_length, atc_range_frame, atc_range_position,
    atc_range_short_beats, atc_range_seconds, atc_range_duck, atc_range_loop_count,
    atc_range_weight, atc_range_value, atc_range_whole_value, atc_range_speed, atc_range_channels;

// Reports "out-of-range" and is ATC_INVALID_DATA unless the value is in the range. NaN never is.
atc_status atc_check_range(atc_reporter *reporter, const atc_place *place, double value,
                           const atc_range *range);

// Reports "limit-exceeded" and is ATC_LIMIT_EXCEEDED when there are more than `limit` `things`.
atc_status atc_check_count(atc_reporter *reporter, const atc_place *place, int64_t count,
                           int32_t limit, const char *things);

#endif
