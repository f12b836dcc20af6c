// Renders a piece of any kind to files.
#ifndef ATC_CLI_BOUNCE_H
#define ATC_CLI_BOUNCE_H

#include "audiowrite/writer.h"
#include "cli/kind.h"

// A path of "-" is standard output.
typedef struct atc_bounce {
    const char *audio_path;
    const char *events_path; // or null
    atc_sample_format samples;
} atc_bounce;

// Writes both files whole, or reports why not and leaves both as they were. Refuses to replace a
// file that the piece reads.
atc_status atc_bounce_piece(const atc_piece_request *request, const atc_bounce *bounce);

// By the path's ending. A device such as /dev/null takes WAV.
bool atc_bounce_codec(const char *path, atc_audio_codec *codec);

// Whether two paths lead to one file, which need not exist yet.
bool atc_same_output(const char *a, const char *b);

#endif
