// From the FM synthesizer's mix to its output: gain, DC block, saturation.
#ifndef ATC_SYNTH_FM_OUTPUT_H
#define ATC_SYNTH_FM_OUTPUT_H

#include "attacca/synth.h"

#define ATC_FM_FAINT 1e-9F

typedef struct atc_fm_output {
    atc_fm_saturation saturation;
    float gain;
    double dc_pole; // 0 for no DC block
    double dc_in[2], dc_out[2];
} atc_fm_output;

void atc_fm_output_init(atc_fm_output *output, const atc_fm_options *options);

// Both are interleaved stereo.
void atc_fm_output_run(atc_fm_output *output, const float *mix, float *out, int32_t frames);

// Forgets what is too faint to matter, before it becomes subnormal. True if that was everything.
bool atc_fm_output_settle(atc_fm_output *output);

#endif
