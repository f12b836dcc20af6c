// Each function reduces its argument to a short interval and sums a Taylor series there. Only
// +, -, * and / touch the numbers, and IEEE 754 fixes their results.
#include "base/maths.h"

#include "attacca/definition.h"
#include "base/util.h"

#include <float.h>
#include <math.h>

// The high parts end in enough zero bits that their products with short numbers are exact.
#define LN2_HIGH 0x1.62e42fep-1
#define LN2_LOW 0x1.f473de6af278fp-30
#define PI_HIGH 0x1.921fb5p+1
#define PI_LOW 0x1.110b4611a6263p-25
#define LOG2_E 1.44269504088896340736
#define LN10 2.30258509299404568402
#define SQRT2 1.41421356237309504880

enum {
    MANTISSA_BITS = 52,
    EXPONENT_BIAS = 1023
};

// A number with twice a double's precision: the sum of its parts.
typedef struct pair {
    double high, low;
} pair;

static pair exact_sum(double a, double b) {
    const double sum = a + b;
    const double from_b = sum - a;
    return (pair){sum, (a - (sum - from_b)) + (b - from_b)};
}

// Two parts of at most 26 bits each.
static pair split(double x) {
    const double scaled = x * (0x1p27 + 1);
    const double high = scaled - (scaled - x);
    return (pair){high, x - high};
}

static pair exact_product(double a, double b) {
    const pair x = split(a);
    const pair y = split(b);
    const double product = a * b;
    const double error = x.high * y.high - product + x.high * y.low + x.low * y.high;
    return (pair){product, error + x.low * y.low};
}

// For |x| below 2^51.
static double nearest_whole(double x) {
    return (x + 0x1.8p52) - 0x1.8p52;
}

static double power_of_two(int32_t exponent) {
    const uint64_t bits = (uint64_t)(exponent + EXPONENT_BIAS) << MANTISSA_BITS;
    double power = 0;
    memcpy(&power, &bits, sizeof power);
    return power;
}

// In two halves, which the processor works on side by side.
ATC_ALWAYS_INLINE double cubic(double x, double c0, double c1, double c2, double c3) {
    return (c0 + c1 * x) + (x * x) * (c2 + c3 * x);
}

// Sums x^(n - first) / (2n + 1) for n from `first` to `last`.
static double odd_series(double x, int32_t first, int32_t last) {
    double sum = 0;
    for (int32_t n = last; n >= first; n--) {
        sum = sum * x + 1.0 / (2 * n + 1);
    }
    return sum;
}

// e^x = 2^exponent * (1 + high + low).
typedef struct exponential {
    int32_t exponent;
    double high, low;
} exponential;

ATC_ALWAYS_INLINE exponential reduce_exp(pair x) {
    const double twos = nearest_whole(x.high * LOG2_E);
    const double high = x.high - twos * LN2_HIGH;
    const double low = x.low - twos * LN2_LOW;
    const double r = high + low;
    const double r4 = (r * r) * (r * r);
    const double series =
        cubic(r, 1.0 / 2, 1.0 / 6, 1.0 / 24, 1.0 / 120) +
        r4 * (cubic(r, 1.0 / 720, 1.0 / 5040, 1.0 / 40320, 1.0 / 362880) +
              r4 * cubic(r, 1.0 / 3628800, 1.0 / 39916800, 1.0 / 479001600, 1.0 / 6227020800));
    return (exponential){(int32_t)twos, high, low + r * r * series};
}

static double exp_of_pair(pair x) {
    if (!(x.high < 710)) {
        return x.high + INFINITY;
    }
    if (x.high < -746) {
        return 0;
    }
    const exponential e = reduce_exp(x);
    // Two factors reach the subnormals and the overflow with one rounding.
    const int32_t half = e.exponent / 2;
    return (1 + (e.high + e.low)) * power_of_two(half) * power_of_two(e.exponent - half);
}

double atc_exp(double x) {
    return exp_of_pair((pair){x, 0});
}

double atc_expm1(double x) {
    if (!(fabs(x) < 40)) {
        return atc_exp(x) - 1;
    }
    if (x == 0) {
        return x;
    }
    const exponential e = reduce_exp((pair){x, 0});
    const double scale = power_of_two(e.exponent);
    return ((scale - 1) + scale * e.high) + scale * e.low;
}

// Returns f, where a positive, finite x = 2^twos * (1 + f) and 1 + f is within sqrt(2) of 1.
static double reduce_log(double x, double *twos) {
    int exponent = 0;
    double mantissa = frexp(x, &exponent);
    if (mantissa < SQRT2 / 2) {
        mantissa *= 2;
        exponent--;
    }
    *twos = exponent;
    return mantissa - 1;
}

// log(x) + small, from log(1 + f) = 2 atanh(s) with s = f / (2 + f), and 2s = f - sf.
static double log_plus(double x, double small) {
    if (x == 0) {
        return -INFINITY;
    }
    if (!(x > 0 && x <= DBL_MAX)) {
        return x < 0 ? NAN : x;
    }
    double twos = 0;
    const double f = reduce_log(x, &twos);
    const double s = f / (2 + f);
    const double rest = s * (f - 2 * s * s * odd_series(s * s, 1, 10));
    return twos * LN2_HIGH + (f - (rest - (twos * LN2_LOW + small)));
}

double atc_log(double x) {
    return log_plus(x, 0);
}

double atc_log1p(double x) {
    if (x == 0) {
        return x;
    }
    const pair sum = exact_sum(1, x);
    return log_plus(sum.high, sum.high > 0 ? sum.low / sum.high : 0);
}

static pair divide(pair a, pair b) {
    const double quotient = a.high / b.high;
    const pair back = exact_product(quotient, b.high);
    return (pair){quotient, (a.high - back.high - back.low + a.low - quotient * b.low) / b.high};
}

static pair multiply(pair a, pair b) {
    const pair product = exact_product(a.high, b.high);
    return (pair){product.high, product.low + (a.high * b.low + a.low * b.high)};
}

static pair add(pair a, pair b) {
    const pair sum = exact_sum(a.high, b.high);
    return exact_sum(sum.high, sum.low + (a.low + b.low));
}

// With ten spare bits, since a power magnifies the error by up to 745.
static pair precise_log(double x) {
    double twos = 0;
    const double f = reduce_log(x, &twos);
    const pair s = divide((pair){f, 0}, exact_sum(2, f));
    const pair square = multiply(s, s);
    const pair cube = multiply(square, s);
    const pair tail = {cube.high * square.high * odd_series(square.high, 2, 12), 0};
    const pair half = add(s, add(divide(cube, (pair){3, 0}), tail));
    return add(exact_sum(twos * LN2_HIGH, twos * LN2_LOW), (pair){2 * half.high, 2 * half.low});
}

double atc_pow(double base, double exponent) {
    if (base == 1 || exponent == 0) {
        return 1;
    }
    if (!(base > 0 && base <= DBL_MAX && fabs(exponent) < 0x1p64)) {
        return atc_exp(exponent * atc_log(base));
    }
    return exp_of_pair(multiply(precise_log(base), (pair){exponent, 0}));
}

// eighths * pi / 4 + atan(t), for |t| up to 1/2.
static double turn_plus_atan(double eighths, double t) {
    const double rest = eighths * (PI_LOW / 4) - t * t * t * odd_series(-t * t, 1, 26);
    return (eighths * (PI_HIGH / 4) + t) + rest;
}

double atc_atan(double x) {
    const double size = fabs(x);
    if (size <= 0.5) {
        return copysign(turn_plus_atan(0, size), x);
    }
    if (size <= 2) {
        return copysign(turn_plus_atan(1, (size - 1) / (size + 1)), x);
    }
    return copysign(turn_plus_atan(2, -1 / size), x);
}

// pi * x = quarters * pi / 2 + an angle within pi / 4 of 0, which has this sine and cosine.
typedef struct angle {
    uint32_t quarters;
    double sine, cosine;
} angle;

ATC_ALWAYS_INLINE angle reduce_angle(double x) {
    if (!(fabs(x) < 0x1p49)) {
        if (!isfinite(x)) {
            return (angle){0, NAN, NAN};
        }
        x -= 2 * floor(x / 2);
    }
    const double quarters = nearest_whole(2 * x);
    const double r = x - quarters / 2;
    const pair parts = split(r);
    const double high = parts.high * PI_HIGH;
    const double low = parts.low * PI_HIGH + r * PI_LOW;
    const double t = high + low;
    const double z = t * t;
    const double z4 = (z * z) * (z * z);
    const double odd = cubic(z, -1.0 / 6, 1.0 / 120, -1.0 / 5040, 1.0 / 362880) +
                       z4 * cubic(z, -1.0 / 39916800, 1.0 / 6227020800, -1.0 / 1307674368000,
                                  1.0 / 355687428096000);
    const double even = cubic(z, 1.0 / 24, -1.0 / 720, 1.0 / 40320, -1.0 / 3628800) +
                        z4 * cubic(z, 1.0 / 479001600, -1.0 / 87178291200, 1.0 / 20922789888000, 0);
    return (angle){(uint32_t)((uint64_t)(int64_t)quarters % 4), high + (low + t * z * odd),
                   1 - (high * high / 2 + (low * (high + t) / 2 - z * z * even))};
}

static double sine_after(angle a, uint32_t more_quarters) {
    const uint32_t quarters = (a.quarters + more_quarters) % 4;
    const double value = quarters % 2 == 0 ? a.sine : a.cosine;
    return quarters < 2 ? value : 0 - value;
}

double atc_sinpi(double x) {
    return sine_after(reduce_angle(x), 0);
}

double atc_cospi(double x) {
    return sine_after(reduce_angle(x), 1);
}

double atc_tanpi(double x) {
    const angle a = reduce_angle(x);
    return sine_after(a, 0) / sine_after(a, 1);
}

double atc_gain_from_db(double decibels) {
    return decibels <= ATC_SILENCE_DB ? 0 : atc_exp(decibels * (LN10 / 20));
}
