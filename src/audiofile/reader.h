// Reads a mono or stereo audio file as stereo floats at its own rate. The host is resolved. Where a
// call takes `why`, a failure may describe its cause there, as in "it has 6 channels".
#ifndef ATC_AUDIOFILE_READER_H
#define ATC_AUDIOFILE_READER_H

#include "attacca/base.h"

typedef struct atc_audiofile_info {
    int64_t frames; // that the file really holds
    int32_t sample_rate, channels;
    bool exact_seeks;     // or else reading out of order decodes from the start
    bool truncated;       // it was once longer
    bool unknown_padding; // an MP3 whose encoder added silence at both ends, and left no note of it
} atc_audiofile_info;

typedef struct atc_audiofile atc_audiofile;

// Examines a file and leaves it closed.
atc_status atc_audiofile_probe(const atc_host *host, const char *path, atc_audiofile_info *info,
                               char why[static 256]);

// Opens a file that was probed. On failure *file is null.
atc_status atc_audiofile_open(const atc_host *host, const char *path,
                              const atc_audiofile_info *info, atc_audiofile **file);

// Reads frames [first, first + frames): silence outside the file, and otherwise finite samples.
// They do not depend on earlier reads, except that `hurry` allows a long jump to be
// approximate. After a failure the file can only be closed.
atc_status atc_audiofile_read(atc_audiofile *file, int64_t first, int64_t frames, bool hurry,
                              float *out);

// What a WAV or AIFF file tells a sampler.
typedef struct atc_audiofile_voicing {
    int32_t root_key;             // 60 if it does not say
    int64_t loop_start, loop_end; // of its first loop, exclusive; both 0 if it has none
    bool backward, alternating;
} atc_audiofile_voicing;

atc_audiofile_voicing atc_audiofile_get_voicing(const atc_audiofile *file);

// Null is fine.
void atc_audiofile_close(atc_audiofile *file);

// Probes and reads a whole file. `samples` is for atc_release, and null on failure.
atc_status atc_audiofile_load(const atc_host *host, const char *path, atc_audiofile_info *info,
                              float **samples, char why[static 256]);

#endif
