// Opens audio files the way a music does, and reads their pages.
#ifndef ATC_TESTS_AUDIOFILE_STEMS_H
#define ATC_TESTS_AUDIOFILE_STEMS_H

#include "audiofile/opener.h"
#include "support/audio.h"

#include <sndfile.h>

enum {
    FORMAT_VORBIS = SF_FORMAT_OGG | SF_FORMAT_VORBIS,
    FORMAT_OPUS = SF_FORMAT_OGG | SF_FORMAT_OPUS,
    FORMAT_MP3 = SF_FORMAT_MPEG | SF_FORMAT_MPEG_LAYER_III,
    FORMAT_FLAC = SF_FORMAT_FLAC | SF_FORMAT_PCM_16,
    FORMAT_WAV = SF_FORMAT_WAV | SF_FORMAT_PCM_16,
    FORMAT_AIFF = SF_FORMAT_AIFF | SF_FORMAT_PCM_24,
};

typedef struct stem_shelf {
    test_host host;
    atc_music *music;
    atc_audiofile_opener opener;
    char why[256];
} stem_shelf;

void shelf_begin(stem_shelf *shelf);

// Checks that no memory and no file is left.
void shelf_end(stem_shelf *shelf);

atc_status shelf_try(stem_shelf *shelf, const char *path, int32_t rate, const atc_source **source);
const atc_source *shelf_open(stem_shelf *shelf, const char *path, int32_t rate);

// Every page in order, for free().
float *shelf_read(const atc_source *source);

#endif
