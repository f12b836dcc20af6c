// Tempo, meter, length and markers from the MIDI files in the folder.
#ifndef ATC_IMPORT_CONDUCTOR_H
#define ATC_IMPORT_CONDUCTOR_H

#include "import/job.h"

// Gives maps and markers to the sections that a MIDI file speaks of. `quarters` has a place for
// each section, which becomes its length where the markers state one.
atc_status atc_import_conduct(atc_import_job *job, double *quarters);

#endif
