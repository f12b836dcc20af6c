// A host's file as libsndfile reads it: through a buffer, since its parsers ask for a few bytes at
// a time.
#ifndef ATC_AUDIOFILE_INPUT_H
#define ATC_AUDIOFILE_INPUT_H

#include "base/file.h"

#include <sndfile.h>

typedef struct atc_audio_input {
    atc_file file;
    atc_status status; // the first failed read, which libsndfile would take for the file's end

    // The MP3 decoder guesses an unstated length from the size and the first frame's bit rate, and
    // libsndfile stops there. This makes every guess too long.
    bool overstate_size;

    int64_t start; // libsndfile sees the file from here on

    // Bytes that libsndfile sees in place of the file's.
    struct {
        int64_t offset;
        unsigned char value;
    } patches[64];
    size_t patch_count;

    bool opening;
    int64_t position;
    int64_t buffer_start, buffer_end;
    unsigned char buffer[32768];
} atc_audio_input;

// Returns how many bytes it read: fewer than `size` at the file's end or after a failure.
int64_t atc_audio_input_read(atc_audio_input *input, int64_t offset, void *out, int64_t size);

// Starts a decoder at the beginning of the file. Any thread.
atc_status atc_audio_input_decode(atc_audio_input *input, SNDFILE **decoder, SF_INFO *info,
                                  char why[static 256]);

#endif
