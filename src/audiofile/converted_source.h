// A paged source at another rate, converted as its pages are read.
#ifndef ATC_AUDIOFILE_CONVERTED_SOURCE_H
#define ATC_AUDIOFILE_CONVERTED_SOURCE_H

#include "dsp/resampler.h"
#include "plan/music.h"

// `original` is at its file's rate, from which `resampler` goes to `sample_rate`. All three live in
// the music's arena.
atc_status atc_converted_source_create(atc_music *music, const atc_source *original,
                                       int32_t sample_rate, const atc_resampler *resampler,
                                       const atc_source **source);

#endif
