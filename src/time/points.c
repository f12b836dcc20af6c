#include "time/points.h"

#include <math.h>

// Two years at the highest tempo, and small enough for a double to tell ticks apart.
#define LAST_QUARTER 1e9

static atc_status check_bpm(atc_reporter *reporter, double bpm) {
    if (!(bpm >= 1 && bpm <= 1000)) {
        return ATC_FAIL(reporter, ATC_INVALID_DATA, "tempo-range",
                        "give 1 to 1,000 quarter notes per minute", "the tempo %g is out of range",
                        bpm);
    }
    return ATC_OK;
}

atc_status atc_check_signature(atc_reporter *reporter, int32_t numerator, int32_t denominator) {
    if (numerator < 1 || numerator > 32 || denominator < 1 || 32 % denominator != 0) {
        return ATC_FAIL(reporter, ATC_INVALID_DATA, "meter-range",
                        "give 1 to 32 beats over 1, 2, 4, 8, 16 or 32",
                        "the time signature %d/%d is out of range", (int)numerator,
                        (int)denominator);
    }
    return ATC_OK;
}

static atc_status check_curve(atc_reporter *reporter, const atc_tempo_point *point, bool last) {
    if (point->curve != ATC_TEMPO_STEP && point->curve != ATC_TEMPO_LINEAR) {
        return ATC_FAIL(reporter, ATC_INVALID_DATA, "tempo-curve", "use a step or a linear curve",
                        "the curve %d is unknown", (int)point->curve);
    }
    if (point->curve == ATC_TEMPO_STEP && point->end_bpm != 0) {
        return ATC_FAIL(reporter, ATC_INVALID_DATA, "tempo-curve",
                        "make the curve linear or remove the end tempo", "a step has an end tempo");
    }
    if (point->curve == ATC_TEMPO_LINEAR && last) {
        return ATC_FAIL(reporter, ATC_INVALID_DATA, "tempo-curve",
                        "add a point where the ramp ends", "the last point starts a ramp");
    }
    return point->end_bpm == 0 ? ATC_OK : check_bpm(reporter, point->end_bpm);
}

static atc_status check_quarter(atc_reporter *reporter, double quarter,
                                const atc_tempo_point *before) {
    if (!(quarter >= 0 && quarter <= LAST_QUARTER)) {
        return ATC_FAIL(reporter, ATC_INVALID_DATA, "tempo-position",
                        "give 0 to 1,000,000,000 quarter notes", "the position %g is out of range",
                        quarter);
    }
    // The second test refuses a gap so small that a ramp's slope would overflow.
    if (before != NULL &&
        (quarter <= before->quarter || !isfinite(1000 / (quarter - before->quarter)))) {
        return ATC_FAIL(reporter, ATC_INVALID_DATA, "tempo-order",
                        "sort the points and keep one at each position",
                        "the position %g does not come after %g", quarter, before->quarter);
    }
    return ATC_OK;
}

atc_status atc_check_tempo_points(atc_reporter *reporter, const char *list,
                                  const atc_tempo_point *points, int32_t count) {
    for (int32_t i = 0; i < count; i++) {
        atc_report_at(reporter, "%s[%d]", list, (int)i);
        ATC_TRY(check_quarter(reporter, points[i].quarter, i == 0 ? NULL : &points[i - 1]));
        ATC_TRY(check_bpm(reporter, points[i].bpm));
        ATC_TRY(check_curve(reporter, &points[i], i + 1 == count));
    }
    return ATC_OK;
}

atc_status atc_check_meter_points(atc_reporter *reporter, const char *list,
                                  const atc_meter_point *points, int32_t count) {
    for (int32_t i = 0; i < count; i++) {
        atc_report_at(reporter, "%s[%d]", list, (int)i);
        if (points[i].bar < 1) {
            return ATC_FAIL(reporter, ATC_INVALID_DATA, "meter-position", "count bars from 1",
                            "there is no bar %d", (int)points[i].bar);
        }
        if (i > 0 && points[i].bar <= points[i - 1].bar) {
            return ATC_FAIL(reporter, ATC_INVALID_DATA, "meter-order",
                            "sort the points and keep one in each bar",
                            "bar %d does not come after bar %d", (int)points[i].bar,
                            (int)points[i - 1].bar);
        }
        ATC_TRY(atc_check_signature(reporter, points[i].numerator, points[i].denominator));
    }
    return ATC_OK;
}
