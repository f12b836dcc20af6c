// What a file's first bytes say that libsndfile keeps to itself.
#ifndef ATC_AUDIOFILE_HEADER_H
#define ATC_AUDIOFILE_HEADER_H

#include "audiofile/input.h"

typedef struct atc_audio_header {
    bool cut_short;   // it promises more bytes than the file has
    bool mp3_length;  // an MP3 that states its length
    bool mp3_padding; // an MP3 that states its encoder's delay and padding
    bool mp3;
} atc_audio_header;

atc_audio_header atc_audio_header_read(atc_audio_input *input);

// Hides what libsndfile misreads: the pad byte after an odd-sized RF64 chunk, an ID3 tag in front
// of a WAV or an AIFF, and the sizes of 0 that a program leaves when it cannot go back to the
// header.
void atc_audio_header_mend(atc_audio_input *input);

#endif
