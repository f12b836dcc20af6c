// Tempo, meter, length and markers from the MIDI files in the folder.
#ifndef ATC_IMPORT_CONDUCTOR_H
#define ATC_IMPORT_CONDUCTOR_H

#include "import/job.h"

// What the markers say of a section's files. Zero is not stated.
typedef struct atc_midi_region {
    double quarters;                          // from the downbeat to the end
    double opening_quarters, opening_seconds; // before a loop's start
} atc_midi_region;

// Gives maps and markers to the sections that a MIDI file speaks of. `regions` has a place for
// each section.
atc_status atc_import_conduct(atc_import_job *job, atc_midi_region *regions);

#endif
