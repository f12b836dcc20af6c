// Between the mix clock, at the music's rate, and the output clock, at the device's.
#ifndef ATC_PLAYER_CONVERTER_H
#define ATC_PLAYER_CONVERTER_H

#include "dsp/resampler.h"

typedef struct atc_converter {
    int32_t in_rate, out_rate;
    const atc_resampler *resampler; // null at equal rates
    int32_t look_ahead;             // in mix frames
    int32_t chunk;                  // the most output frames that the window serves at once
    float *window;                  // the mix from frame `window_first` on
    int64_t window_first;
} atc_converter;

atc_status atc_converter_init(atc_converter *converter, atc_arena *arena, int32_t in_rate,
                              int32_t out_rate, atc_cpu cpu);

// The output frame on which a mix frame sounds: the nearest, halves up.
int64_t atc_converter_to_output(const atc_converter *converter, int64_t mix_frame);

// The last mix frame that sounds on or before an output frame.
int64_t atc_converter_last_sounded(const atc_converter *converter, int64_t output_frame);

// How far the mix clock has run once the output has reached a frame above 0.
int64_t atc_converter_mixed_by(const atc_converter *converter, int64_t output_frame);

// Where mix frame `mixed` goes, after dropping all that output from `output_frame` on needs no
// more.
float *atc_converter_make_room(atc_converter *converter, int64_t output_frame, int64_t mixed);

// How many mix frames that leaves in the window.
int32_t atc_converter_frames_kept(const atc_converter *converter, int64_t output_frame,
                                  int64_t mixed);

// Puts such frames back, or silence for null.
void atc_converter_refill(atc_converter *converter, const float *kept, int64_t output_frame,
                          int64_t mixed);

#endif
