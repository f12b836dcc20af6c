#include "plan/ranges.h"

#include "plan/plan.h"

#include <math.h>
#include <stdio.h>

#define MAX_FRAMES ((double)ATC_MAX_SECONDS * ATC_MAX_SAMPLE_RATE)

const atc_range atc_range_sample_rate = {ATC_MIN_SAMPLE_RATE, ATC_MAX_SAMPLE_RATE, true,
                                         "use a rate from 8000 to 192000 Hz"};
const atc_range atc_range_tempo = {1, 1000, false, "use a tempo from 1 to 1000 BPM"};
const atc_range atc_range_numerator = {1, 32, true, "use 1 to 32 beats in a bar"};
const atc_range atc_range_denominator = {1, 32, true, "use a beat unit of 1, 2, 4, 8, 16 or 32"};
const atc_range atc_range_bars = {1, 1e6, true, "use a whole number of bars from 1 to 1000000"};
const atc_range atc_range_length = {1, MAX_FRAMES, true,
                                    "use a whole number of frames, from 1 up to 24 hours"};
const atc_range atc_range_frame = {0, MAX_FRAMES, true,
                                   "use a whole number of frames, from 0 up to 24 hours"};
const atc_range atc_range_position = {0, 1e7, false, "use 0 to 10000000 beats"};
const atc_range atc_range_short_beats = {0, ATC_MAX_FADE_BEATS, false, "use 0 to 1024 beats"};
const atc_range atc_range_seconds = {0, ATC_MAX_SECONDS, false, "use 0 to 86400 seconds"};
const atc_range atc_range_duck = {-200, 0, false, "use a level from -200 to 0 dB, such as -6"};
const atc_range atc_range_loop_count = {0, 1e6, true,
                                        "use a whole number of passes from 1 to 1000000"};
const atc_range atc_range_weight = {1e-6, 1e6, false, "use a weight from 0.000001 to 1000000"};
const atc_range atc_range_value = {-1e9, 1e9, false, "use a number from -1e9 to 1e9"};
const atc_range atc_range_whole_value = {-16777216, 16777216, true,
                                         "use a whole number from -16777216 to 16777216"};
const atc_range atc_range_speed = {0, 1e9, false, "use 0 to jump, or up to 1e9 units a second"};
const atc_range atc_range_channels = {1, 2, true, "give 1 or 2 channels"};

atc_status atc_check_range(atc_reporter *reporter, const atc_place *place, double value,
                           const atc_range *range) {
    const bool inside = value >= range->min && value <= range->max;
    if (inside && (!range->whole || value == floor(value))) {
        return ATC_OK;
    }
    return ATC_FAIL(atc_at(reporter, place), ATC_INVALID_DATA, "out-of-range", range->remedy,
                    "%s is %.15g, which is %s", atc_place_field(place), value,
                    inside ? "not a whole number" : "out of range");
}

atc_status atc_check_count(atc_reporter *reporter, const atc_place *place, int64_t count,
                           int32_t limit, const char *things) {
    if (count <= limit) {
        return ATC_OK;
    }
    char remedy[96];
    (void)snprintf(remedy, sizeof remedy, "use at most %d %s", (int)limit, things);
    return ATC_FAIL(atc_at(reporter, place), ATC_LIMIT_EXCEEDED, "limit-exceeded", remedy,
                    "%lld %s are more than the limit of %d", (long long)count, things, (int)limit);
}
