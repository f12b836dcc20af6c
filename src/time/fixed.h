// Fractions and a wide fixed-point number: the integer arithmetic that decides which way a time
// rounds when a double is too close to call.
#ifndef ATC_TIME_FIXED_H
#define ATC_TIME_FIXED_H

#include "attacca/base.h"

typedef struct atc_fraction {
    int64_t numerator;
    uint32_t denominator; // below 2^31; 0 when there is no such fraction
} atc_fraction;

// The simplest fraction that a double stands for: 123457/1000 for 123.457, 1/3 for 1.0 / 3.
atc_fraction atc_fraction_of(double value);

#define ATC_FIXED_LIMBS 8

// Two's complement with 64 bits before the point and 192 after, least significant limb first.
typedef struct atc_fixed {
    uint32_t limbs[ATC_FIXED_LIMBS];
} atc_fixed;

atc_fixed atc_fixed_from_whole(int64_t whole);
atc_fixed atc_fixed_from_double(double value);
double atc_fixed_to_double(atc_fixed a);

atc_fixed atc_fixed_add(atc_fixed a, atc_fixed b);
atc_fixed atc_fixed_subtract(atc_fixed a, atc_fixed b);
atc_fixed atc_fixed_multiply(atc_fixed a, uint32_t factor);
atc_fixed atc_fixed_divide(atc_fixed a, uint32_t divisor);

// The nearest whole number, halves up. Within 2^-96 of a half counts as a half: that is far more
// than divisions lose, and far less than any other ratio of 64-bit numbers can come.
int64_t atc_fixed_round(atc_fixed a);

#endif
