// Finds a music's stems among audio files: WAV, RF64, AIFF, FLAC, Vorbis, Opus and MP3.
#ifndef ATC_AUDIOFILE_OPENER_H
#define ATC_AUDIOFILE_OPENER_H

#include "plan/music.h"

// What the stems of one music share while it loads. Start from `{0}`.
typedef struct atc_audiofile_opener {
    struct atc_shared_resampler *resamplers; // in the music's arena
} atc_audiofile_opener;

// The result serves one atc_music_compile. A missing file is ATC_NOT_FOUND. A file with no frames
// opens as a source with none.
atc_source_opener atc_audiofile_opener_of(atc_audiofile_opener *opener);

// atc_music_compile with such an opener.
atc_status atc_music_compile_files(atc_music *music, const atc_music_def *def,
                                   const atc_music_options *options);

#endif
