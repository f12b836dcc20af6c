// Turns lanes into sound: each is filtered, scaled by its layer, summed into its voice and faded.
#ifndef ATC_PLAYER_LANE_MIXER_H
#define ATC_PLAYER_LANE_MIXER_H

#include "dsp/mix.h"
#include "player/lanes.h"

// The most frames mixed at once, which keeps the working buffers in the first-level cache.
#define ATC_SPAN_FRAMES 256

// Lanes of several voices are filtered together, which fills the vectors.
#define ATC_BATCH_LANES (2 * ATC_MAX_LAYERS)
#define ATC_BATCH_VOICES 8

// The padding keeps equal frames of different buffers out of one cache set.
typedef struct atc_span_buffer {
    alignas(ATC_ALIGNMENT) float samples[2 * ATC_SPAN_FRAMES + 16];
} atc_span_buffer;

typedef struct atc_batch_voice {
    int32_t first_input, input_count;
    const float *envelope;
} atc_batch_voice;

typedef struct atc_lane_mixer {
    const atc_mix_kernels *kernels;
    atc_filter_coefficients filters[ATC_MAX_LAYERS];
    float designed_cutoffs[ATC_MAX_LAYERS];

    bool metering;
    float peaks[ATC_MAX_LAYERS];
    int32_t sounding_voices, sounding_lanes;

    // The span being mixed.
    const atc_director *director;
    atc_lanes *lanes;
    float *out;
    int32_t frames;
    atc_mix_input gains[1 + ATC_MAX_LAYERS]; // a stinger's, then each layer's

    // The batch being gathered.
    atc_mix_input inputs[ATC_BATCH_LANES];
    int32_t input_layers[ATC_BATCH_LANES];
    atc_filter_lane filtered[2][ATC_BATCH_LANES]; // low-pass, then high-pass
    const float *unfiltered[ATC_BATCH_LANES];
    atc_batch_voice voices[ATC_BATCH_VOICES];
    int32_t input_count, filtered_count[2], unfiltered_count, voice_count, buffers_used;

    atc_span_buffer silence, duck;
    atc_span_buffer buffers[ATC_BATCH_LANES];
    atc_span_buffer envelopes[ATC_BATCH_VOICES];
    atc_span_buffer gain_curves[ATC_MAX_LAYERS];
} atc_lane_mixer;

// Adds the frames from the director's `now` to `out`. They must end by its `wake`.
void atc_mix_lanes(atc_lane_mixer *mixer, atc_lanes *lanes, const atc_director *director,
                   float *out, int32_t frames);

static inline atc_curve_law atc_law_of(atc_fade_curve curve) {
    if (curve == ATC_FADE_EQUAL_POWER) {
        return ATC_LAW_SINE;
    }
    return curve == ATC_FADE_EXPONENTIAL ? ATC_LAW_SQUARED : ATC_LAW_LINEAR;
}

// The line that a ramp follows from `now`, which is flat once it has ended.
static inline atc_gain_line atc_ramp_line(const atc_ramp *ramp, int64_t now) {
    return atc_ramp_moving(ramp, now)
               ? (atc_gain_line){ramp->from, ramp->step, (int32_t)(now - ramp->start),
                                 ATC_LAW_LINEAR}
               : (atc_gain_line){ramp->to, 0, 0, ATC_LAW_LINEAR};
}

// Multiplies `out` by two ramps, neither of which ends inside the frames. `second` may be null.
void atc_apply_ramps(const atc_mix_kernels *kernels, float *out, int32_t frames, int64_t now,
                     const atc_ramp *first, const atc_ramp *second, atc_span_buffer *buffer);

#endif
