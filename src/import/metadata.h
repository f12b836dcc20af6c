// The tempo and loop that an audio file states about itself.
#ifndef ATC_IMPORT_METADATA_H
#define ATC_IMPORT_METADATA_H

#include "base/file.h"
#include "import/import.h"

// Zero means not stated.
typedef struct atc_loop_metadata {
    atc_status status; // of a read that failed, after which the rest cannot be trusted

    double tempo; // these four are from `acid`
    int32_t numerator, denominator;
    int64_t quarters;

    bool has_loop;
    int64_t loop_start, loop_end; // the end is exclusive; 0 for the file's
    atc_import_source loop_source;
} atc_loop_metadata;

// Reads `acid` and `smpl` in WAV and RF64, and the LOOPSTART comments of Vorbis, Opus and FLAC.
// What is malformed counts as not stated.
atc_loop_metadata atc_loop_metadata_read(const atc_file *opened, int32_t sample_rate);

#endif
