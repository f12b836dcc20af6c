#include "support/testing.h"

#include "base/maths.h"
#include "base/random.h"
#include "base/util.h"

#include <float.h>
#include <math.h>

#define PI_LONG 3.14159265358979323846264338327950288L

// Where long double is no wider than double, the reference has an error of its own.
#define REFERENCE_ULPS (LDBL_MANT_DIG > DBL_MANT_DIG ? 0 : 3)

enum {
    SAMPLES = 20000
};

static long double sinpi_long(long double x) {
    const long double whole = roundl(x);
    return sinl(PI_LONG * (x - whole)) * (fmodl(whole, 2) == 0 ? 1 : -1);
}

static long double cospi_long(long double x) {
    return sinpi_long(0.5L - fabsl(x));
}

static long double tanpi_long(long double x) {
    return sinpi_long(x) / cospi_long(x);
}

static double ulps(double actual, long double expected) {
    const double size = fabs((double)expected);
    return (double)(fabsl(actual - expected) / (nextafter(size, INFINITY) - size));
}

static double between(uint64_t *seed, double low, double high) {
    return low + (high - low) * atc_random_unit(seed);
}

TEST(functions_agree_with_the_c_library) {
    static const struct {
        const char *name;
        double (*ours)(double);
        long double (*reference)(long double);
        double low, high, limit;
    } cases[] = {
        {"exp", atc_exp, expl, -745, 709.7, 1.5},
        {"expm1", atc_expm1, expm1l, -50, 50, 2},
        {"log", atc_log, logl, 0, 4, 1.5},
        {"log", atc_log, logl, 0, 1e308, 1.5},
        {"log", atc_log, logl, 1e-310, 1e-305, 1.5},
        {"log1p", atc_log1p, log1pl, -1, 3, 1.5},
        {"log1p", atc_log1p, log1pl, 0, 1e20, 1.5},
        {"atan", atc_atan, atanl, -100, 100, 2},
        {"sinpi", atc_sinpi, sinpi_long, -100, 100, 1.5},
        {"sinpi", atc_sinpi, sinpi_long, -1e16, 1e16, 1.5},
        {"cospi", atc_cospi, cospi_long, -100, 100, 1.5},
        {"tanpi", atc_tanpi, tanpi_long, -4, 4, 2.6},
    };
    uint64_t seed = 1;
    for (size_t c = 0; c < ATC_COUNT(cases); c++) {
        for (int32_t i = 0; i < SAMPLES; i++) {
            // Shrinking the range visits every magnitude.
            const double x = ldexp(between(&seed, cases[c].low, cases[c].high),
                                   -(i % 2 == 0 ? i / 2 % 8 : i / 2 % 40));
            const double error = ulps(cases[c].ours(x), cases[c].reference(x));
            if (!(error <= cases[c].limit + REFERENCE_ULPS)) {
                fail_msg("%s(%a) is off by %g ulp", cases[c].name, x, error);
            }
        }
    }
}

TEST(powers_stay_accurate_up_to_overflow) {
    uint64_t seed = 2;
    for (int32_t i = 0; i < SAMPLES; i++) {
        const double base = exp(ldexp(between(&seed, -700, 700), -(i % 24)));
        const double exponent = ldexp(between(&seed, -700, 700), -(i % 5)) / log(base);
        assert_near(ulps(atc_pow(base, exponent), powl(base, exponent)), 0, 2 + REFERENCE_ULPS);
    }
}

TEST(edges_are_exact) {
    const double cases[][2] = {
        {atc_exp(0), 1},
        {atc_exp(709.79), INFINITY},
        {atc_exp(INFINITY), INFINITY},
        {atc_exp(-745), 0x1p-1074},
        {atc_exp(-INFINITY), 0},
        {atc_expm1(1e-300), 1e-300},
        {atc_expm1(-INFINITY), -1},
        {atc_expm1(1000), INFINITY},
        {atc_log(1), 0},
        {atc_log(0), -INFINITY},
        {atc_log(INFINITY), INFINITY},
        {atc_log1p(-1), -INFINITY},
        {atc_log1p(1e-300), 1e-300},
        {atc_log1p(INFINITY), INFINITY},
        {atc_pow(2, 10), 1024},
        {atc_pow(2, -1074), 0x1p-1074},
        {atc_pow(7, 0), 1},
        {atc_pow(1, INFINITY), 1},
        {atc_pow(0, 2), 0},
        {atc_pow(10, 400), INFINITY},
        {atc_pow(0.5, 1e300), 0},
        {atc_atan(1), ATC_PI / 4},
        {atc_atan(-INFINITY), -ATC_PI / 2},
        {atc_sinpi(0.5), 1},
        {atc_sinpi(-7), 0},
        {atc_cospi(3), -1},
        {atc_cospi(0.5), 0},
        {atc_cospi(1e300), 1},
        {atc_tanpi(0), 0},
        {atc_tanpi(0.5), INFINITY},
        {atc_gain_from_db(0), 1},
        {atc_gain_from_db(-80), 0},
        {atc_gain_from_db(-INFINITY), 0},
    };
    for (size_t i = 0; i < ATC_COUNT(cases); i++) {
        if (cases[i][0] != cases[i][1]) {
            fail_msg("case %zu is %a, not %a", i, cases[i][0], cases[i][1]);
        }
    }
    assert_near(atc_gain_from_db(-20), 0.1, 1e-16);
}

TEST(nonsense_gives_nan) {
    const double results[] = {
        atc_exp(NAN),   atc_expm1(NAN),      atc_log(NAN),    atc_log(-1),     atc_log1p(NAN),
        atc_log1p(-2),  atc_pow(-2, 0.5),    atc_pow(NAN, 2), atc_pow(2, NAN), atc_atan(NAN),
        atc_sinpi(NAN), atc_cospi(INFINITY), atc_tanpi(NAN),
    };
    for (size_t i = 0; i < ATC_COUNT(results); i++) {
        assert_true(isnan(results[i]));
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(functions_agree_with_the_c_library),
        cmocka_unit_test(powers_stay_accurate_up_to_overflow),
        cmocka_unit_test(edges_are_exact),
        cmocka_unit_test(nonsense_gives_nan),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
