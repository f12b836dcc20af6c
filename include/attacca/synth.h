// Two instruments that need no samples: a four-operator FM synthesizer, and ZzFX.
#ifndef ATTACCA_SYNTH_H
#define ATTACCA_SYNTH_H

#include "attacca/base.h"
#include "attacca/instrument.h"

#ifdef __cplusplus
extern "C" {
#endif

// ---- FM voices

#define ATC_FM_MAX_VOICES 128
#define ATC_FM_MAX_NAME 64

typedef enum atc_fm_wave {
    ATC_FM_SINE = 0,
    ATC_FM_HALF,        // the sine's positive part
    ATC_FM_ABS,         // its absolute value
    ATC_FM_QUARTER,     // the rising quarters of that
    ATC_FM_ALTERNATING, // a whole sine in the first half of the cycle, then nothing
    ATC_FM_CAMEL,       // the absolute value of that
    ATC_FM_SQUARE,
    ATC_FM_SAW,
    ATC_FM_NOISE, // follows neither pitch nor modulators
} atc_fm_wave;

typedef struct atc_fm_operator {
    double ratio;  // 0.125 to 32, times the note's frequency
    double level;  // 0 to 1
    double detune; // cents, within 1,200
    atc_fm_envelope envelope;
    double velocity_sensitivity; // 0 to 48 dB lost at velocity 0
    double frequency;            // 1 to 20,000 Hz in place of the ratio, or 0
    double rate_key_scale;    // 0 to 4: how often envelope times halve in an octave up from key 60
    double noise_rate;        // 20 to 20,000 new values a second
    double left_db, right_db; // 0 to 24 lost for each octave below and above the breakpoint
    int32_t breakpoint;       // a key
    atc_fm_wave wave;
} atc_fm_operator;

typedef enum atc_fm_lfo_wave {
    ATC_FM_LFO_SINE = 0,
    ATC_FM_LFO_TRIANGLE,
    ATC_FM_LFO_SAW,
    ATC_FM_LFO_SQUARE,
    ATC_FM_LFO_NOISE, // a new level in each cycle
} atc_fm_lfo_wave;

typedef struct atc_fm_lfo {
    double rate;                                                       // 0 to 20 Hz
    double am_depth;                                                   // 0 to 1
    double pm_depth;                                                   // 0 to 1,200 cents
    double delay;                                                      // 0 to 10 seconds
    double phase;                                                      // 0 to 1 cycle
    double am_targets[ATC_FM_OPERATORS], pm_targets[ATC_FM_OPERATORS]; // 0 to 1, times the depths
    atc_fm_lfo_wave wave;
    bool global; // runs from the instrument's first frame, and not from the note's
} atc_fm_lfo;

// Straight lines in cents. Times are 0 to 10 seconds, and levels within 4,800 cents.
typedef struct atc_fm_pitch_envelope {
    double attack, decay, release;
    double initial, peak, sustain, final;
} atc_fm_pitch_envelope;

// A sound. docs/instruments.md draws the algorithms and gives the formulas.
typedef struct atc_fm_voice {
    uint32_t size;
    char name[ATC_FM_MAX_NAME + 1]; // letters, digits, _ and -; may be empty
    int32_t algorithm;              // 0 to 7
    int32_t feedback;               // 0 to 7, of the first operator
    double index;                   // 0 to 16 radians from a modulator at full level
    double pan;                     // -1 to 1
    atc_fm_operator operators[ATC_FM_OPERATORS];
    atc_fm_lfo lfo;
    atc_fm_pitch_envelope pitch_envelope;
} atc_fm_voice;

// A plain sine: only the last operator has a level.
static inline atc_fm_voice atc_fm_voice_defaults(void) {
    ATC_SIZED(atc_fm_voice, voice);
    voice.index = 4;
    for (int i = 0; i < ATC_FM_OPERATORS; i++) {
        voice.operators[i].ratio = 1;
        voice.operators[i].envelope.sustain = 1;
        voice.operators[i].noise_rate = 8000;
        voice.operators[i].breakpoint = 60;
        voice.lfo.am_targets[i] = 1;
        voice.lfo.pm_targets[i] = 1;
    }
    voice.operators[ATC_FM_OPERATORS - 1].level = 1;
    return voice;
}

// ---- FM presets. Any thread; the strings are static.

// The preset that plays a drum on each of General MIDI's drum keys. It is not a single voice.
#define ATC_FM_KIT "kit"

// The name of each preset in turn, from 0, with the kit last; then null.
ATC_API const char *atc_fm_preset_name(int32_t index);

// The preset nearest to a General MIDI program, 0 to 127; null for another number.
ATC_API const char *atc_fm_preset_for_program(int32_t program);

// Fills a voice that came from atc_fm_voice_defaults. ATC_UNKNOWN_NAME for any name but a
// preset's, and for the kit.
ATC_API atc_status atc_fm_preset_voice(const char *name, atc_fm_voice *voice);

// ---- The FM synthesizer

// Operators run at 2, 4 or 8 times the sample rate.
typedef enum atc_fm_quality {
    ATC_FM_ECO = 0,
    ATC_FM_STANDARD,
    ATC_FM_HIGH,
} atc_fm_quality;

// Which note makes room, among those of the lowest priority.
typedef enum atc_fm_stealing {
    ATC_FM_STEAL_OLDEST = 0,
    ATC_FM_STEAL_RELEASE_FIRST, // the oldest that has ended, or else the oldest
    ATC_FM_STEAL_QUIETEST,
} atc_fm_stealing;

// The first two keep the output within 0.7.
typedef enum atc_fm_saturation {
    ATC_FM_TANH = 0,
    ATC_FM_SOFT_KNEE, // untouched up to 0.5
    ATC_FM_LINEAR,
} atc_fm_saturation;

typedef struct atc_fm_options {
    uint32_t size;
    const atc_host *host; // copied; may be null
    int32_t sample_rate;  // 8,000 to 192,000
    atc_cpu cpu;

    // Give voices, or a preset, or neither. With voices (copied; up to ATC_FM_MAX_VOICES), every
    // channel starts on the first, and a program change or a note's extras pick one by its index.
    // With a preset's name, every note plays that. With neither, the presets stand in for General
    // MIDI's programs, and channel 9 (from 0) plays the kit.
    const atc_fm_voice *voices;
    int32_t voice_count;
    const char *preset;

    atc_fm_quality quality;
    int32_t polyphony; // notes at once, 1 to 256
    atc_fm_stealing stealing;
    double mix_gain; // 0 to 1, before the saturation
    atc_fm_saturation saturation;
    bool dc_block;           // a high-pass at 3 Hz, before the saturation
    double reference_hz;     // of key 69: 20 to 20,000
    const double *key_cents; // null, or 128 offsets within 4,800 (copied)
} atc_fm_options;

static inline atc_fm_options atc_fm_options_defaults(void) {
    ATC_SIZED(atc_fm_options, options);
    options.sample_rate = 48000;
    options.quality = ATC_FM_STANDARD;
    options.polyphony = 32;
    options.stealing = ATC_FM_STEAL_RELEASE_FIRST;
    options.mix_gain = 1;
    options.saturation = ATC_FM_LINEAR;
    options.reference_hz = 440;
    return options;
}

// Allocates all that playing will need; end it with atc_instrument_destroy. `options` may be null.
// On failure *synth is null, and a diagnostic names a voice's field or a preset that is wrong.
//
// Velocity is a linear gain, 1 at 127, and each channel's volume starts at 127. There is no latency
// to make up for: a note begins on its frame.
ATC_API atc_status atc_fm_create(const atc_fm_options *options, atc_instrument **synth);

// ---- ZzFX

// A ZzFX sound and the keys that have been rendered from it. Any number of instruments on any
// threads may share it.
typedef struct atc_zzfx_sound atc_zzfx_sound;

// `params` is what the ZzFX designer exports, such as "zzfx(...[.9,0,110,,.16])", or just the list.
// Renders nothing yet. `host` is copied and may be null. On failure *sound is null and a diagnostic
// gives the cause.
ATC_API atc_status atc_zzfx_open(const char *params, const atc_host *host, atc_zzfx_sound **sound);

// Renders one key, 0 to 127, unless that has been done. It allocates and may take milliseconds:
// call it on any thread but the audio thread, even while instruments play. A note whose key is not
// prepared is silent, and counted in atc_instrument_stats.missing_notes.
ATC_API atc_status atc_zzfx_prepare(atc_zzfx_sound *sound, int32_t key);

// Gives up your hold on the sound, which is freed once its last instrument is gone too. Null is
// fine.
ATC_API void atc_zzfx_close(atc_zzfx_sound *sound);

typedef struct atc_zzfx_options {
    uint32_t size;
    int32_t sample_rate; // 8,000 to 192,000
    int32_t polyphony;   // 1 to 256; the oldest note makes room
} atc_zzfx_options;

static inline atc_zzfx_options atc_zzfx_options_defaults(void) {
    ATC_SIZED(atc_zzfx_options, options);
    options.sample_rate = 48000;
    options.polyphony = 16;
    return options;
}

// The instrument keeps the sound alive; end it with atc_instrument_destroy. `options` may be null.
// On failure *synth is null.
ATC_API atc_status atc_zzfx_create(atc_zzfx_sound *sound, const atc_zzfx_options *options,
                                   atc_instrument **synth);

#ifdef __cplusplus
}
#endif

#endif
