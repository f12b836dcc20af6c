#include "dsp/filter.h"

#include "base/maths.h"
#include "base/util.h"

static void set_both(float pair[2], double value) {
    pair[0] = (float)value;
    pair[1] = (float)value;
}

atc_filter_coefficients atc_filter_design(double hertz, int32_t sample_rate) {
    static const double damping = 1.4142135623730951;
    const double g = atc_tanpi(atc_clamp(hertz / sample_rate, 1e-6, 0.49));
    const double scale = 1 / (1 + g * (g + damping));
    atc_filter_coefficients filter = {0};
    set_both(filter.keep, 2 * scale - 1);
    set_both(filter.feed, 2 * g * scale);
    set_both(filter.leak, 2 * g * g * scale);
    set_both(filter.high_d, scale);
    set_both(filter.high_band, -(g + damping) * scale);
    return filter;
}
