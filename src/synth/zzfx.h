// A ZzFX sound: its 21 numbers, and the samples that they make.
#ifndef ATC_SYNTH_ZZFX_H
#define ATC_SYNTH_ZZFX_H

#include "attacca/synth.h"
#include "base/report.h"

#define ATC_ZZFX_RATE 44100
#define ATC_ZZFX_MAX_FRAMES (10 * ATC_ZZFX_RATE)

// In the order of the list. Times are in seconds and pitches in hertz.
typedef enum atc_zzfx_slot {
    ATC_ZZFX_VOLUME = 0,
    ATC_ZZFX_RANDOMNESS, // not used: music must stay in tune
    ATC_ZZFX_FREQUENCY,
    ATC_ZZFX_ATTACK,
    ATC_ZZFX_SUSTAIN,
    ATC_ZZFX_RELEASE,
    ATC_ZZFX_SHAPE,
    ATC_ZZFX_SHAPE_CURVE,
    ATC_ZZFX_SLIDE,
    ATC_ZZFX_DELTA_SLIDE,
    ATC_ZZFX_PITCH_JUMP,
    ATC_ZZFX_PITCH_JUMP_TIME,
    ATC_ZZFX_REPEAT_TIME,
    ATC_ZZFX_NOISE,
    ATC_ZZFX_MODULATION,
    ATC_ZZFX_BIT_CRUSH,
    ATC_ZZFX_DELAY,
    ATC_ZZFX_SUSTAIN_VOLUME,
    ATC_ZZFX_DECAY,
    ATC_ZZFX_TREMOLO,
    ATC_ZZFX_FILTER,
    ATC_ZZFX_SLOTS
} atc_zzfx_slot;

typedef struct atc_zzfx_params {
    double at[ATC_ZZFX_SLOTS];
} atc_zzfx_params;

// Reports "invalid-zzfx" or "out-of-range", and is ATC_INVALID_DATA, for text that is no sound.
atc_status atc_zzfx_parse(const char *text, atc_reporter *reporter, atc_zzfx_params *params);

int32_t atc_zzfx_frames(const atc_zzfx_params *params);

// Writes that many mono samples at ATC_ZZFX_RATE.
void atc_zzfx_generate(const atc_zzfx_params *params, float *samples);

// ---- For the instrument

const atc_host *atc_zzfx_host(const atc_zzfx_sound *sound);
void atc_zzfx_retain(atc_zzfx_sound *sound);

// Audio thread. Null unless the key has been prepared. A zero follows the last sample.
const float *atc_zzfx_samples(const atc_zzfx_sound *sound, int32_t key, int32_t *frames);

#endif
