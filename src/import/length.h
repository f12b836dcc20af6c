// Parts a section's files into pickup, bars and tail.
#ifndef ATC_IMPORT_LENGTH_H
#define ATC_IMPORT_LENGTH_H

#include "import/job.h"

// The section has its maps. `quarters` is its length by a MIDI file's markers, or 0.
atc_status atc_import_measure(atc_import_job *job, atc_import_section *section, double quarters);

#endif
