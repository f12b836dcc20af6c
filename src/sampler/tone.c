#include "sampler/tone.h"

#include "base/bits.h"

#define LOWEST_CUTOFF (1500.0F / 1200) // octaves: 20 Hz
#define HIGHEST_CUTOFF 0.45F           // of the sample rate
#define BUTTERWORTH 1.41421356F
#define TWO_SINGLE_POLES 2.0F

static float damping_of(float resonance) {
    return BUTTERWORTH * atc_exp2f(-(float)atc_clamp(resonance, 0, 96) * ATC_OCTAVES_PER_DB);
}

static atc_filter_blend blend_of(atc_filter_response response, float damping) {
    switch (response) {
    case ATC_REGION_LOW_PASS:
        return (atc_filter_blend){0, 0, 1};
    case ATC_REGION_HIGH_PASS:
        return (atc_filter_blend){1, -damping, -1};
    case ATC_REGION_BAND_PASS:
        return (atc_filter_blend){0, damping, 0};
    case ATC_REGION_NOTCH:
        return (atc_filter_blend){1, -damping, 0};
    default:
        return (atc_filter_blend){-1, 0, 2};
    }
}

static int32_t stages_of(atc_region_filter filter) {
    return (filter.poles + 1) / 2;
}

// Only the first stage resonates.
static void tune(atc_row_filter *stages, atc_region_filter filter, float key_0, float octaves,
                 float damping) {
    octaves = octaves > LOWEST_CUTOFF ? octaves : LOWEST_CUTOFF;
    octaves = octaves < ATC_CUTOFF_OPEN / 1200 ? octaves : ATC_CUTOFF_OPEN / 1200;
    float cutoff = key_0 * atc_exp2f(octaves);
    cutoff = cutoff < HIGHEST_CUTOFF ? cutoff : HIGHEST_CUTOFF;
    if (filter.poles == 1) {
        if (filter.response != ATC_REGION_BAND_PASS && filter.response != ATC_REGION_NOTCH) {
            atc_row_filter_tune_one_pole(stages, cutoff, blend_of(filter.response, 0));
            return;
        }
        damping = TWO_SINGLE_POLES;
    }
    for (int32_t i = 0; i < stages_of(filter); i++) {
        atc_row_filter_tune(&stages[i], cutoff, damping, blend_of(filter.response, damping));
        damping = BUTTERWORTH;
    }
}

static void tune_band(atc_row_filter *stage, const float *own, float sample_rate) {
    const float root_gain =
        atc_exp2f((float)atc_clamp(own[ATC_BAND_GAIN], -96, 48) * ATC_OCTAVES_PER_DB / 2);
    const float half_width = atc_exp2f((float)atc_clamp(own[ATC_BAND_OCTAVES], 0.01, 8) / 2);
    const float damping = (half_width - 1 / half_width) / root_gain;
    const float centre = (float)atc_clamp(own[ATC_BAND_HERTZ], 10, HIGHEST_CUTOFF * sample_rate);
    atc_row_filter_tune(stage, centre / sample_rate, damping,
                        (atc_filter_blend){1, damping * (root_gain * root_gain - 1), 0});
}

void atc_tone_set(atc_tone *tone, const atc_region *region, const float *values,
                  float sample_rate) {
    tone->swept = region->filters[0];
    tone->damping = damping_of(values[ATC_VALUE_RESONANCE]);
    tone->key_0 = ATC_KEY_0_HERTZ / sample_rate;
    tone->stage_count = stages_of(tone->swept);
    if (region->filters[1].poles > 0) {
        tune(tone->stages + tone->stage_count, region->filters[1], tone->key_0,
             values[ATC_VALUE_CUTOFF_2] / 1200, damping_of(values[ATC_VALUE_RESONANCE_2]));
        tone->stage_count += stages_of(region->filters[1]);
    }
    for (int32_t i = 0; i < ATC_REGION_BANDS; i++) {
        if (atc_has_bit(region->bands, i)) {
            tune_band(&tone->stages[tone->stage_count++], values + ATC_VALUE_BAND(i, 0),
                      sample_rate);
        }
    }
}

void atc_tone_sweep(atc_tone *tone, float cutoff) {
    tune(tone->stages, tone->swept, tone->key_0, cutoff, tone->damping);
}
