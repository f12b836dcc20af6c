// Makes a bank of the regions that an SFZ file has given.
#ifndef ATC_SFZ_PRESET_H
#define ATC_SFZ_PRESET_H

#include "sfz/draft.h"

// Copies the regions, and joins each to its rules.
atc_status atc_sfz_fill_bank(atc_bank *bank, const atc_sfz_pool *recipes,
                             const atc_sfz_region *regions, int32_t region_count);

#endif
