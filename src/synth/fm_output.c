#include "synth/fm_output.h"

#include "base/maths.h"
#include "base/util.h"

#include <math.h>

#define CEILING 0.7
#define KNEE 0.5
#define DC_HERTZ 3.0

void atc_fm_output_init(atc_fm_output *output, const atc_fm_options *options) {
    *output = (atc_fm_output){
        .saturation = options->saturation,
        .gain = options->mix_gain < ATC_FM_FAINT ? 0 : (float)options->mix_gain,
        .dc_pole = options->dc_block ? atc_exp(-2 * ATC_PI * DC_HERTZ / options->sample_rate) : 0};
}

static void block_dc(atc_fm_output *output, float *samples, int32_t frames) {
    const double gain = (1 + output->dc_pole) / 2;
    for (int32_t i = 0; i < 2 * frames; i++) {
        const int32_t side = i & 1;
        output->dc_out[side] =
            gain * (samples[i] - output->dc_in[side]) + output->dc_pole * output->dc_out[side];
        output->dc_in[side] = samples[i];
        samples[i] = (float)output->dc_out[side];
    }
}

// Lambert's continued fraction, which is within 7e-6 of tanh until it reaches 1.
static inline double tanh_of(double value) {
    const double x = atc_clamp(value, -6.29, 6.29);
    const double q = x * x;
    return x * (34459425 + q * (4729725 + q * (135135 + q * (990 + q)))) /
           (34459425 + q * (16216200 + q * (945945 + q * (13860 + q * 45))));
}

static void saturate(atc_fm_saturation saturation, float *samples, int32_t count) {
    for (int32_t i = 0; saturation == ATC_FM_TANH && i < count; i++) {
        samples[i] = (float)(CEILING * tanh_of(samples[i] * (1 / CEILING)));
    }
    for (int32_t i = 0; saturation == ATC_FM_SOFT_KNEE && i < count; i++) {
        const double over = fabsf(samples[i]) - KNEE;
        if (over > 0) {
            const double bent = KNEE + (CEILING - KNEE) * tanh_of(over * (1 / (CEILING - KNEE)));
            samples[i] = copysignf((float)bent, samples[i]);
        }
    }
}

void atc_fm_output_run(atc_fm_output *output, const float *mix, float *out, int32_t frames) {
    for (int32_t i = 0; i < 2 * frames; i++) {
        out[i] = mix[i] * output->gain;
    }
    if (output->dc_pole != 0) {
        block_dc(output, out, frames);
    }
    saturate(output->saturation, out, 2 * frames);
}

bool atc_fm_output_settle(atc_fm_output *output) {
    int32_t ringing = 0;
    for (int32_t side = 0; side < 2; side++) {
        if (fabs(output->dc_in[side]) + fabs(output->dc_out[side]) < ATC_FM_FAINT) {
            output->dc_in[side] = output->dc_out[side] = 0;
        } else {
            ringing++;
        }
    }
    return ringing == 0;
}
