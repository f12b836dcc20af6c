// Tells a reverb tail from more bars of music, by listening.
#ifndef ATC_IMPORT_DECAY_H
#define ATC_IMPORT_DECAY_H

#include "import/job.h"

// Whether, from `seconds` into its files until they end at `end`, a section only dies away.
atc_status atc_import_dies_away(atc_import_job *job, const atc_import_section *section,
                                double seconds, double end, bool *dies);

#endif
