// A SoundFont's sample headers, and the audio that they point to.
#ifndef ATC_SAMPLER_SF2_SAMPLES_H
#define ATC_SAMPLER_SF2_SAMPLES_H

#include "sampler/sf2_file.h"

typedef struct atc_sf2_sample {
    int64_t start, end;           // in frames or, if compressed, in bytes
    int64_t loop_start, loop_end; // frames from its own start
    int32_t rate, root_key, cents;
    bool compressed;
    const char *fault; // why it cannot play, or null
} atc_sf2_sample;

atc_sf2_sample atc_sf2_sample_at(const atc_sf2_file *file, int32_t index);

// As atc_bank_format.load_sample, for a sample without a fault.
atc_status atc_sf2_load_sample(atc_bank *bank, int32_t index, int64_t max_floats,
                               atc_sample_audio *audio);

#endif
