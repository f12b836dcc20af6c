// What tempo and meter maps share: each is a sorted array of segments.
#ifndef ATC_TIME_SEGMENTS_H
#define ATC_TIME_SEGMENTS_H

#include "base/util.h"

#include <math.h>

// The last of a map's segments whose `field`, a double, is at most `key`; or else the first.
#define ATC_SEGMENT_AT(map, field, key)                                                   \
    (&(map)->segments[atc_segment_index(&(map)->segments->field, sizeof *(map)->segments, \
                                        (map)->count, key)])

static inline size_t atc_segment_index(const double *first, size_t stride, int32_t count,
                                       double key) {
    size_t low = 0;
    for (size_t left = (size_t)count; left > 1; left -= left / 2) {
        double middle = 0;
        memcpy(&middle, (const char *)first + (low + left / 2) * stride, sizeof middle);
        low += middle <= key ? left / 2 : 0;
    }
    return low;
}

// For a positive divisor.
static inline int64_t atc_floor_divide(int64_t value, int64_t divisor) {
    return value / divisor - (value % divisor < 0);
}

// Rounds down, and stops at ATC_NEVER either way. A NaN is never reached.
static inline int64_t atc_floor_to_whole(double value) {
    if (!(fabs(value) < (double)ATC_NEVER)) {
        return value < 0 ? -ATC_NEVER : ATC_NEVER;
    }
    const int64_t whole = (int64_t)value;
    return whole - ((double)whole > value);
}

#endif
