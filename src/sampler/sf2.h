// SoundFont 2.04, and SF3, which is the same with Vorbis samples.
#ifndef ATC_SAMPLER_SF2_H
#define ATC_SAMPLER_SF2_H

#include "sampler/bank.h"

extern const atc_bank_format atc_sf2_format;

#endif
