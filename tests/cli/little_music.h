// A small piece for tests of the program: 48 kHz and 600 BPM, with sections of one bar.
//
// a and b loop; area = "Deep Cave" leads from a to b. one, two, three, four and five follow each
// other to the end, and intro leads to a. ping and pong lead to each other by rules. hit is a
// stinger.
#ifndef ATC_TESTS_LITTLE_MUSIC_H
#define ATC_TESTS_LITTLE_MUSIC_H

#include "support/program.h"

enum {
    LITTLE_BEAT = 4800,
    LITTLE_BAR = 4 * LITTLE_BEAT,
    LITTLE_TAIL = 1000,
};

// The manifest's path. Its only stem is stem.wav, beside it.
const char *little_music(void);

// Stereo from an audio file, for free().
typedef struct decoded_audio {
    float *samples;
    int64_t frames;
    int rate, format; // libsndfile's
} decoded_audio;

decoded_audio decode_audio_file(const char *path);

#endif
