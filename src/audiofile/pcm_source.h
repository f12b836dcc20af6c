// An audio file as pages of PCM, converted to the music's rate as they are read.
#ifndef ATC_AUDIOFILE_PCM_SOURCE_H
#define ATC_AUDIOFILE_PCM_SOURCE_H

#include "audiofile/reader.h"
#include "dsp/resampler.h"
#include "stream/source.h"

// `resampler` goes from the file's rate to `sample_rate`, and is null when they are equal. Readers
// use the arena's host.
atc_status atc_pcm_source_create(atc_arena *arena, const char *path, const atc_audiofile_info *info,
                                 int32_t sample_rate, const atc_resampler *resampler,
                                 const atc_source **source);

#endif
