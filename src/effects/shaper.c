#include "effects/shaper.h"

#include "base/maths.h"
#include "base/util.h"

#include <string.h>

enum {
    PAST = ATC_SHAPER_LATENCY,
    UP_PAIRS = (PAST + 1) / 2
};

#define KAISER_BETA 9
#define LOPSIDED_SHIFT 0.35
#define FUZZ_GAIN 4
#define FUZZ_FLOOR 0.6

static double bessel_i0(double x) {
    double sum = 1;
    double term = 1;
    for (int32_t k = 1; k < 30; k++) {
        term *= x * x / (4.0 * k * k);
        sum += term;
    }
    return sum;
}

// Of a distance from the middle, in samples at the doubled rate.
static double window(double distance) {
    const double x = distance / (PAST + 1);
    return bessel_i0(KAISER_BETA * sqrt(1 - x * x));
}

static void normalize(float *taps, const double *raw, int32_t count) {
    double sum = 0;
    for (int32_t i = 0; i < count; i++) {
        sum += 2 * raw[i];
    }
    for (int32_t i = 0; i < count; i++) {
        taps[i] = (float)(raw[i] / sum);
    }
}

void atc_shaper_init(atc_shaper *shaper) {
    double raw[PAST];
    for (int32_t i = 0; i < UP_PAIRS; i++) {
        const double distance = PAST - 2 * i;
        raw[i] = window(distance) * atc_sinpi(distance / 2) / distance;
    }
    normalize(shaper->up, raw, UP_PAIRS);

    // The ideal filter going down is the one whose neighbours average to a half-band sinc.
    double ideal = 0.5;
    for (int32_t n = 0; n < PAST; n++) {
        raw[PAST - 1 - n] = ideal * window(n + 0.5);
        ideal = 2 * atc_sinpi((n + 1) / 2.0) / (ATC_PI * (n + 1)) - ideal;
    }
    normalize(shaper->down, raw, PAST);
}

void atc_shaper_clear(atc_shaper *shaper) {
    memset(shaper->sides, 0, sizeof shaper->sides);
}

static inline double round_curve(double x) {
    return x / sqrt(1 + x * x);
}

static double curve_at(atc_curve curve, double x) {
    switch (curve) {
    case ATC_CURVE_ROUND:
        return round_curve(x);
    case ATC_CURVE_LOPSIDED:
        return round_curve(x + LOPSIDED_SHIFT) - round_curve(LOPSIDED_SHIFT);
    case ATC_CURVE_CUBIC:
        return fabs(x) < 1.5 ? x - x * x * x * (4.0 / 27) : copysign(1, x);
    case ATC_CURVE_HARD:
        return atc_clamp(x, -1, 1);
    case ATC_CURVE_FUZZ:
        return x > 0 ? atc_clamp(FUZZ_GAIN * x, 0, 1)
                     : FUZZ_FLOOR * round_curve(x * (FUZZ_GAIN / FUZZ_FLOOR));
    default:
        return atc_sinpi(x * (1 / ATC_PI));
    }
}

static inline double round_area(double x) {
    return sqrt(1 + x * x) - 1;
}

static inline double hard_area(double x) {
    return fabs(x) < 1 ? x * x / 2 : fabs(x) - 0.5;
}

// The integral of the curve.
static inline double area_at(atc_curve curve, double x) {
    switch (curve) {
    case ATC_CURVE_ROUND:
        return round_area(x);
    case ATC_CURVE_LOPSIDED:
        return round_area(x + LOPSIDED_SHIFT) - x * round_curve(LOPSIDED_SHIFT);
    case ATC_CURVE_CUBIC:
        return fabs(x) < 1.5 ? x * x * (0.5 - x * x * (1.0 / 27)) : fabs(x) - 0.5625;
    case ATC_CURVE_HARD:
        return hard_area(x);
    case ATC_CURVE_FUZZ:
        return x > 0 ? hard_area(FUZZ_GAIN * x) / FUZZ_GAIN
                     : round_area(x * (FUZZ_GAIN / FUZZ_FLOOR)) *
                           (FUZZ_FLOOR * FUZZ_FLOOR / FUZZ_GAIN);
    default:
        return -atc_cospi(x * (1 / ATC_PI));
    }
}

double atc_shaping_at(const atc_shaping *shaping, double input) {
    double outputs[2];
    for (int32_t i = 0; i < 2; i++) {
        outputs[i] = curve_at(shaping->curves[i], input * shaping->drive + shaping->bias) -
                     curve_at(shaping->curves[i], shaping->bias);
    }
    return atc_blend(outputs[0], outputs[1], shaping->amount);
}

// Adds the curve's mean from each of `count` + 1 points to the next.
static void add_means(atc_curve curve, double bias, double weight, const double *points,
                      double *means, int32_t count) {
    const double at_rest = curve_at(curve, bias);
    double area = area_at(curve, points[0]);
    for (int32_t i = 0; i < count; i++) {
        const double next_area = area_at(curve, points[i + 1]);
        const double step = points[i + 1] - points[i];
        const double mean =
            fabs(step) > 1e-5 ? (next_area - area) / step : curve_at(curve, points[i] + step / 2);
        means[i] += weight * (mean - at_rest);
        area = next_area;
    }
}

static void shape(atc_shaper_side *side, const atc_shaping *shaping, const float *between,
                  int32_t frames) {
    double points[2 * ATC_SPAN_FRAMES + 1] = {0};
    double means[2 * ATC_SPAN_FRAMES] = {0};
    points[0] = side->last_sample * shaping->drive + shaping->bias;
    for (int32_t i = 0; i < frames; i++) {
        side->last_sample = side->input[UP_PAIRS + i];
        points[2 * i + 1] = between[i] * shaping->drive + shaping->bias;
        points[2 * i + 2] = side->last_sample * shaping->drive + shaping->bias;
    }
    add_means(shaping->curves[0], shaping->bias, 1 - shaping->amount, points, means, 2 * frames);
    if (shaping->amount > 0) {
        add_means(shaping->curves[1], shaping->bias, shaping->amount, points, means, 2 * frames);
    }
    for (int32_t i = 0; i < frames; i++) {
        side->shaped[0][PAST + i] = atc_to_sample(means[2 * i]);
        side->shaped[1][PAST + i] = atc_to_sample(means[2 * i + 1]);
    }
}

static inline void add_tap(float *restrict sums, float tap, const float *early, const float *late,
                           int32_t frames) {
    for (int32_t i = 0; i < frames; i++) {
        sums[i] += tap * (early[i] + late[i]);
    }
}

static void forget(float *history, int32_t frames) {
    memmove(history, history + frames, PAST * sizeof *history);
}

void atc_shaper_run(atc_shaper *shaper, const atc_shaping *shaping, const atc_span *span) {
    const int32_t frames = span->frames;
    for (int32_t s = 0; s < 2; s++) {
        atc_shaper_side *side = &shaper->sides[s];
        float between[ATC_SPAN_FRAMES];
        float out[ATC_SPAN_FRAMES];
        for (int32_t i = 0; i < frames; i++) {
            side->input[PAST + i] = (float)span->audio[i].side[s];
            between[i] = out[i] = 0;
        }
        for (int32_t k = 0; k < UP_PAIRS; k++) {
            add_tap(between, shaper->up[k], side->input + k, side->input + PAST - k, frames);
        }
        shape(side, shaping, between, frames);
        for (int32_t k = 0; k < PAST; k++) {
            const int32_t inward = (k + 1) / 2;
            add_tap(out, shaper->down[k], side->shaped[1 - k % 2] + inward,
                    side->shaped[k % 2] + PAST - inward, frames);
        }
        for (int32_t i = 0; i < frames; i++) {
            span->audio[i].side[s] = out[i];
        }
        forget(side->input, frames);
        forget(side->shaped[0], frames);
        forget(side->shaped[1], frames);
    }
}
