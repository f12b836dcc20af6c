// The sample-rate converter: a polyphase windowed sinc on interleaved stereo. It holds no signal
// state: output frame n is a function of the input around n * in_rate / out_rate, with no delay.
#ifndef ATC_DSP_RESAMPLER_H
#define ATC_DSP_RESAMPLER_H

#include "base/memory.h"

typedef struct atc_resampler atc_resampler;

// For any two different rates from 8 to 192 kHz, and a resolved code path.
atc_status atc_resampler_create(atc_arena *arena, int32_t in_rate, int32_t out_rate, atc_cpu cpu,
                                const atc_resampler **resampler);

// With c = floor(n * in_rate / out_rate), output frame n reads input c - reach + 1 to c + reach.
int32_t atc_resampler_reach(const atc_resampler *resampler);

// Writes output frames [out_first, out_first + frames). `in` holds the input from frame `in_first`
// (which may be negative) through the last one that they read.
void atc_resampler_run(const atc_resampler *resampler, const float *in, int64_t in_first,
                       float *out, int64_t out_first, int32_t frames);

#endif
