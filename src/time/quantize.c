#include "attacca/time.h"

#include "time/segments.h"

// Whether to take the line after a position rather than the one at or before it.
static bool goes_up(atc_rounding rounding, bool on_line, bool past_middle) {
    switch (rounding) {
    case ATC_ROUND_CEIL:
        return !on_line;
    case ATC_ROUND_NEAREST:
        return past_middle;
    case ATC_ROUND_NEXT:
        return true;
    default:
        return false;
    }
}

double atc_quantize(double position, double step, atc_rounding rounding) {
    const double steps = position / step;
    if (!(step > 0 && isfinite(step) && isfinite(steps))) {
        return position;
    }
    // 0.3 / 0.1 falls just short of 3, and a position that came from seconds is as rough.
    const double slack = 1e-9 + fabs(steps) * 0x1p-51;
    const double line = floor(steps + slack);
    const double past = steps - line;
    return (line + goes_up(rounding, past <= slack, past >= 0.5 - slack)) * step;
}

int64_t atc_quantize_ticks(int64_t tick, int64_t step, atc_rounding rounding) {
    if (step < 1 || step > ATC_NEVER || tick > 2 * ATC_NEVER || tick < -2 * ATC_NEVER) {
        return tick;
    }
    const int64_t line = atc_floor_divide(tick, step) * step;
    return goes_up(rounding, tick == line, 2 * (tick - line) >= step) ? line + step : line;
}
