// A power of two that is quick enough to take for every voice on every control step. Like
// base/maths.h, it gives the same bits everywhere.
#ifndef ATC_DSP_OCTAVES_H
#define ATC_DSP_OCTAVES_H

#include "base/util.h"

#define ATC_OCTAVES_PER_DB 0.166096404744F

// Exact for whole numbers, and otherwise within 2e-7. `octaves` is held within ±60.
static inline float atc_exp2f(float octaves) {
    const float low = octaves > -60.0F ? octaves : -60.0F;
    const float x = low < 60.0F ? low : 60.0F;
    const int32_t biased = (int32_t)(x + 127.5F);
    const float r = x - (float)(biased - 127);
    const float r2 = r * r;
    const float series =
        (0.69314718056F + r * 0.24022650696F) +
        r2 * ((0.05550327F + r * 0.00961806F) + r2 * (0.00134004F + r * 0.00015461F));
    const uint32_t bits = (uint32_t)biased << 23U;
    float whole = 0;
    memcpy(&whole, &bits, sizeof whole);
    return whole * (1.0F + r * series);
}

#endif
