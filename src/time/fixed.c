#include "time/fixed.h"

#include <math.h>

enum {
    LIMB_BITS = 32,
    UNITS = ATC_FIXED_LIMBS - 2 // the limb just before the point
};

// Walks the convergents of the continued fraction until one is the value, give or take the
// rounding of an operation or two.
atc_fraction atc_fraction_of(double value) {
    const double size = fabs(value);
    if (!(size < 0x1p53)) {
        return (atc_fraction){0, 0};
    }
    const double whole = floor(size);
    const double part = size - whole;
    uint64_t dividend = UINT64_C(1) << 62U;
    uint64_t divisor = (uint64_t)(part * 0x1p62);
    uint64_t numerators[2] = {1, 0};
    uint64_t denominators[2] = {0, 1};
    while (fabs((double)numerators[1] / (double)denominators[1] - part) > size * 0x1p-52) {
        if (divisor == 0 || dividend / divisor > (INT32_MAX - denominators[0]) / denominators[1]) {
            return (atc_fraction){0, 0};
        }
        const uint64_t term = dividend / divisor;
        const uint64_t remainder = dividend % divisor;
        const uint64_t numerator = term * numerators[1] + numerators[0];
        const uint64_t denominator = term * denominators[1] + denominators[0];
        numerators[0] = numerators[1];
        numerators[1] = numerator;
        denominators[0] = denominators[1];
        denominators[1] = denominator;
        dividend = divisor;
        divisor = remainder;
    }
    const int64_t numerator = (int64_t)((uint64_t)whole * denominators[1] + numerators[1]);
    return (atc_fraction){value < 0 ? -numerator : numerator, (uint32_t)denominators[1]};
}

static bool is_negative(atc_fixed a) {
    return a.limbs[ATC_FIXED_LIMBS - 1] > INT32_MAX;
}

static atc_fixed negate_if(bool condition, atc_fixed a) {
    return condition ? atc_fixed_subtract((atc_fixed){{0}}, a) : a;
}

atc_fixed atc_fixed_from_whole(int64_t whole) {
    return (atc_fixed){{[UNITS] = (uint32_t)whole, (uint32_t)((uint64_t)whole >> LIMB_BITS)}};
}

atc_fixed atc_fixed_from_double(double value) {
    atc_fixed a;
    double rest = fabs(value) * 0x1p-32;
    for (int32_t i = ATC_FIXED_LIMBS - 1; i >= 0; i--) {
        a.limbs[i] = (uint32_t)rest;
        rest = (rest - a.limbs[i]) * 0x1p32;
    }
    return negate_if(value < 0, a);
}

double atc_fixed_to_double(atc_fixed a) {
    const atc_fixed size = negate_if(is_negative(a), a);
    double value = 0;
    for (int32_t i = 0; i < ATC_FIXED_LIMBS; i++) {
        value = value * 0x1p-32 + size.limbs[i];
    }
    return value * (is_negative(a) ? -0x1p32 : 0x1p32);
}

atc_fixed atc_fixed_add(atc_fixed a, atc_fixed b) {
    uint64_t carry = 0;
    for (int32_t i = 0; i < ATC_FIXED_LIMBS; i++) {
        carry = (carry >> LIMB_BITS) + a.limbs[i] + b.limbs[i];
        a.limbs[i] = (uint32_t)carry;
    }
    return a;
}

atc_fixed atc_fixed_subtract(atc_fixed a, atc_fixed b) {
    for (int32_t i = 0; i < ATC_FIXED_LIMBS; i++) {
        b.limbs[i] = ~b.limbs[i];
    }
    return atc_fixed_add(atc_fixed_add(a, b), (atc_fixed){{1}});
}

atc_fixed atc_fixed_multiply(atc_fixed a, uint32_t factor) {
    uint64_t carry = 0;
    for (int32_t i = 0; i < ATC_FIXED_LIMBS; i++) {
        carry = (carry >> LIMB_BITS) + (uint64_t)a.limbs[i] * factor;
        a.limbs[i] = (uint32_t)carry;
    }
    return a;
}

atc_fixed atc_fixed_divide(atc_fixed a, uint32_t divisor) {
    atc_fixed size = negate_if(is_negative(a), a);
    uint64_t rest = 0;
    for (int32_t i = ATC_FIXED_LIMBS - 1; i >= 0; i--) {
        rest = rest << LIMB_BITS | size.limbs[i];
        size.limbs[i] = (uint32_t)(rest / divisor);
        rest %= divisor;
    }
    return negate_if(is_negative(a), size);
}

int64_t atc_fixed_round(atc_fixed a) {
    const atc_fixed just_over_half = {{[UNITS - 3] = 1, [UNITS - 1] = 0x80000000U}};
    const atc_fixed sum = atc_fixed_add(a, just_over_half);
    return (int64_t)((uint64_t)sum.limbs[UNITS + 1] << LIMB_BITS | sum.limbs[UNITS]);
}
