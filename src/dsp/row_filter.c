#include "dsp/row_filter.h"

#include "base/maths.h"

// Below this loss per frame, rounding could make a resonance grow.
#define LEAST_LOSS 1e-6F

typedef struct ratio {
    float over, under;
} ratio;

// tan(pi * cutoff) by Lambert's continued fraction, left undivided to save a division.
static ratio warp(float cutoff) {
    const float low = cutoff > 1e-5F ? cutoff : 1e-5F;
    const float x = (float)ATC_PI * (low < 0.49F ? low : 0.49F);
    const float x2 = x * x;
    return (ratio){x * (10395.0F + x2 * (-1260.0F + x2 * 21.0F)),
                   10395.0F + x2 * (-4725.0F + x2 * (210.0F - x2))};
}

void atc_row_filter_tune(atc_row_filter *filter, float cutoff, float damping,
                         atc_filter_blend blend) {
    const ratio g = warp(cutoff);
    const float over2 = g.over * g.over;
    const float under2 = g.under * g.under;
    const float both = g.over * g.under;
    const float least = LEAST_LOSS * (under2 + over2);
    const float loss = damping * both > least ? damping * both : least;
    const float scale = 1.0F / (under2 + over2 + loss);
    const float a1 = under2 * scale;
    const float a2 = both * scale;
    const float a3 = over2 * scale;
    filter->keep = 2 * a1 - 1;
    filter->feed = 2 * a2;
    filter->leak = 2 * a3;
    filter->out_d = blend.input + blend.band * a2 + blend.low * a3;
    filter->out_band = blend.band * a1 + blend.low * a2;
    filter->out_low = blend.input + blend.low;
}

void atc_row_filter_tune_one_pole(atc_row_filter *filter, float cutoff, atc_filter_blend blend) {
    const ratio g = warp(cutoff);
    const float share = g.over / (g.over + g.under);
    filter->keep = 0;
    filter->feed = 0;
    filter->leak = 2 * share;
    filter->out_d = blend.input + blend.low * share;
    filter->out_band = 0;
    filter->out_low = blend.input + blend.low;
}
