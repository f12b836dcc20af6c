// Elementary functions that give the same bits on every platform, which the C library's do not.
// Use them wherever a sample or a frame number depends on the result. (sqrt, floor and fabs are
// exact everywhere, so the C library's serve.)
#ifndef ATC_BASE_MATHS_H
#define ATC_BASE_MATHS_H

#define ATC_PI 3.14159265358979323846

double atc_exp(double x);
double atc_expm1(double x);
double atc_log(double x);
double atc_log1p(double x);
double atc_pow(double base, double exponent); // for base > 0
double atc_atan(double x);

// Of pi times x, which makes range reduction exact.
double atc_sinpi(double x);
double atc_cospi(double x);
double atc_tanpi(double x);

// Exactly 1 at 0 dB, and 0 at ATC_SILENCE_DB or below.
double atc_gain_from_db(double decibels);

#endif
