// Functions cheap enough for every frame, good to seven digits or so. Like those of base/maths.h,
// they give the same bits everywhere.
#ifndef ATC_EFFECTS_QUICK_MATHS_H
#define ATC_EFFECTS_QUICK_MATHS_H

#include "base/maths.h"

#include <math.h>
#include <stdint.h>
#include <string.h>

#define ATC_DB_PER_OCTAVE 6.02059991327962390427
#define ATC_LN2 0.69314718055994530942

// For |x| below 2^51.
static inline double atc_quick_round(double x) {
    return (x + 0x1.8p52) - 0x1.8p52;
}

// For |x| below 1000. Exact for whole numbers.
static inline double atc_quick_exp2(double x) {
    const double whole = atc_quick_round(x);
    const double r = (x - whole) * ATC_LN2;
    const double r2 = r * r;
    const double low = (1 + r) + r2 * (1.0 / 2 + r * (1.0 / 6));
    const double high = (1.0 / 24 + r * (1.0 / 120)) + r2 * (1.0 / 720 + r * (1.0 / 5040));
    const uint64_t bits = (uint64_t)((int64_t)whole + 1023) << 52U;
    double scale = 0;
    memcpy(&scale, &bits, sizeof scale);
    return (low + (r2 * r2) * high) * scale;
}

// For a positive, normal x.
static inline double atc_quick_log2(double x) {
    const uint64_t root_half = 0x3FE6A09E667F3BCDU;
    uint64_t bits = 0;
    memcpy(&bits, &x, sizeof bits);
    const uint64_t biased = (bits + (UINT64_C(1023) << 52U) - root_half) >> 52U;
    bits -= (biased - 1023) << 52U;
    double mantissa = 0;
    memcpy(&mantissa, &bits, sizeof mantissa);
    const double s = (mantissa - 1) / (mantissa + 1);
    const double z = s * s;
    const double series = (1 + z * (1.0 / 3)) + (z * z) * (1.0 / 5 + z * (1.0 / 7));
    return (double)((int64_t)biased - 1023) + s * series * (2 / ATC_LN2);
}

static inline double atc_quick_gain(double decibels) {
    return atc_quick_exp2(decibels * (1 / ATC_DB_PER_OCTAVE));
}

// Of an angle within a quarter turn of 0.
static inline double atc_quick_sine(double x) {
    const double z = x * x;
    const double low = 1 - z * (1.0 / 6);
    const double middle = 1.0 / 120 - z * (1.0 / 5040);
    const double high = 1.0 / 362880 - z * (1.0 / 39916800);
    return x * (low + (z * z) * (middle + (z * z) * high));
}

// tan(pi * hertz / rate), which tunes a filter. The frequency is held just below Nyquist's.
static inline double atc_quick_warp(double hertz, double rate) {
    const double x = ATC_PI * (hertz < 0.49 * rate ? hertz : 0.49 * rate) / rate;
    const double z = x * x;
    return x * (135135 - z * (17325 - z * (378 - z))) /
           (135135 - z * (62370 - z * (3150 - 28 * z)));
}

// The share of the way that covers 63% of it in the time given, if taken on every frame.
static inline double atc_approach_step(double milliseconds, double rate) {
    return -atc_expm1(-1000 / (milliseconds * rate));
}

#endif
