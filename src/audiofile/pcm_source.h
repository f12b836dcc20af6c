// An audio file as pages of PCM, at its own rate.
#ifndef ATC_AUDIOFILE_PCM_SOURCE_H
#define ATC_AUDIOFILE_PCM_SOURCE_H

#include "audiofile/reader.h"
#include "base/memory.h"
#include "stream/source.h"

// Readers use the arena's host.
atc_status atc_pcm_source_create(atc_arena *arena, const char *path, const atc_audiofile_info *info,
                                 const atc_source **source);

#endif
