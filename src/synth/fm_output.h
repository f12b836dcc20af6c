// From the FM synthesizer's oversampled mix to its output: decimation, gain, DC block, saturation.
#ifndef ATC_SYNTH_FM_OUTPUT_H
#define ATC_SYNTH_FM_OUTPUT_H

#include "synth/fm_lanes.h"

typedef struct atc_fm_output {
    atc_fm_halver halvers[ATC_FM_HIGH + 1];
    atc_fm_quality quality;
    atc_fm_saturation saturation;
    float gain;
    double dc_pole; // 0 for no DC block
    double dc_in[2], dc_out[2];
} atc_fm_output;

static inline int32_t atc_fm_oversampling(atc_fm_quality quality) {
    return 2 << quality;
}

void atc_fm_output_init(atc_fm_output *output, const atc_fm_options *options);

// Both are interleaved stereo. `mix` is overwritten.
void atc_fm_output_run(atc_fm_output *output, const atc_fm_kernel *kernel, float *mix, float *out,
                       int32_t frames);

// Forgets what is too faint to matter, before it becomes subnormal. True if that was everything.
bool atc_fm_output_settle(atc_fm_output *output);

#endif
