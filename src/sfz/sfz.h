// Reads an SFZ instrument as a bank of one preset.
#ifndef ATC_SFZ_SFZ_H
#define ATC_SFZ_SFZ_H

#include "sampler/bank.h"

extern const atc_bank_format atc_sfz_format;

#endif
