// Sources whose audio is all in memory, on a cache line.
#ifndef ATC_STREAM_PRELOAD_H
#define ATC_STREAM_PRELOAD_H

#include "attacca/definition.h"
#include "dsp/resampler.h"
#include "stream/source.h"

// Copies a valid buffer as stereo at `sample_rate`, with anything not finite made 0.
// `resampler` converts from the buffer's rate, and is null when there is nothing to convert.
atc_status atc_source_from_samples(atc_arena *arena, const atc_samples_def *def,
                                   int32_t sample_rate, const atc_resampler *resampler,
                                   const atc_source **source);

// Reads and decodes every page, to the bits that streaming gives. On failure `*loaded` is as it
// was.
atc_status atc_source_preload(atc_arena *arena, const atc_source *source, atc_cpu cpu,
                              const atc_source **loaded);

#endif
