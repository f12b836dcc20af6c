// Parts a section's files into pickup, bars and tail.
#ifndef ATC_IMPORT_LENGTH_H
#define ATC_IMPORT_LENGTH_H

#include "import/conductor.h"

// The section has its maps.
atc_status atc_import_measure(atc_import_job *job, atc_import_section *section,
                              atc_midi_region region);

#endif
