// The sounds of the FM presets. Held in the middle of their range, the melodic ones are equally
// loud, and leave room for chords.
#include "synth/fm_presets.h"

#include "base/sized.h"
#include "base/util.h"

// An operator: ratio, level, then attack, decay, sustain and release, then any other fields.
#define OP(ratio_, level_, a, d, s, r)                                                   \
    .ratio = (ratio_), .level = (level_), .envelope.attack = (a), .envelope.decay = (d), \
    .envelope.sustain = (s), .envelope.release = (r)
// One that dies away in the same time whether or not the key is held.
#define HIT(ratio_, level_, seconds) OP(ratio_, level_, 0, seconds, 0, seconds)
#define SOFTER(db) .velocity_sensitivity = (db)
#define QUICKER(halvings) .rate_key_scale = (halvings)
#define DULLER(db) .right_db = (db)
#define FALL(seconds) .envelope.sustain_fall = (seconds)
#define NOISE(hertz) .wave = ATC_FM_NOISE, .noise_rate = (hertz)
#define VIBRATO(hertz, cents, after) .lfo = {.rate = (hertz), .pm_depth = (cents), .delay = (after)}
#define DROP(cents, seconds) \
    .pitch_envelope = {.decay = (seconds), .initial = (cents), .peak = (cents)}

// clang-format off
static const atc_fm_voice presets[ATC_PRESET_COUNT] = {
    // Two strings a little apart, and a hammer that is brighter for hard and low notes.
    [ATC_PRESET_KEYS] = {.name = "keys", .algorithm = 4, .feedback = 5, .index = 3, .operators = {
        {OP(1, 0.85, 0, 0.5, 0.6, 1.5), FALL(30), SOFTER(12), DULLER(3), QUICKER(0.4), .detune = -1},
        {OP(1, 0.55, 0.002, 0.6, 0.45, 0.4), FALL(16), QUICKER(0.5), .detune = -1},
        {OP(5, 0.55, 0, 0.3, 0.4, 1), FALL(14), SOFTER(18), DULLER(5), QUICKER(0.4), .detune = 3},
        {OP(2, 0.22, 0.002, 0.8, 0.5, 0.4), FALL(14), QUICKER(0.5), .detune = 2}}},
    // A round body that barks when struck hard, and a short tine.
    [ATC_PRESET_ELECTRIC_PIANO] = {.name = "electric-piano", .algorithm = 4, .feedback = 3, .index = 3, .operators = {
        {OP(1, 0.7, 0, 0.9, 0.4, 1), FALL(25), SOFTER(20), DULLER(4), QUICKER(0.3)},
        {OP(1, 0.39, 0.002, 1, 0.55, 0.35), FALL(15), QUICKER(0.4)},
        {OP(14, 0.3, 0, 1.6, 0, 0.4), SOFTER(20), DULLER(7), QUICKER(0.3), .detune = 3},
        {OP(1, 0.24, 0.002, 0.7, 0.35, 0.35), FALL(10), QUICKER(0.4), .detune = 3}},
        .lfo = {.rate = 4.6, .am_depth = 0.12, .global = true}},
    [ATC_PRESET_BELL] = {.name = "bell", .algorithm = 4, .index = 3, .operators = {
        {OP(3.5, 0.6, 0, 10, 0, 10), SOFTER(9), DULLER(3), QUICKER(0.2)},
        {OP(1, 0.41, 0.002, 9, 0, 6), QUICKER(0.25)},
        {OP(7.07, 0.4, 0, 5, 0, 5), SOFTER(14), DULLER(5), QUICKER(0.2)},
        {OP(2, 0.24, 0.002, 6, 0, 4), QUICKER(0.25), .detune = 5}}},
    // The partials of a tuned bar are 1, 4 and 10.
    [ATC_PRESET_VIBES] = {.name = "vibes", .algorithm = 7, .operators = {
        {OP(1, 0.98, 0.002, 9, 0, 1.6), QUICKER(0.3)},
        {OP(4, 0.43, 0.002, 3.5, 0, 1.2), SOFTER(10), QUICKER(0.3), DULLER(2)},
        {OP(10.05, 0.22, 0.001, 0.9, 0, 0.6), SOFTER(18), QUICKER(0.3), DULLER(5)},
        {OP(1, 0.16, 0.002, 7, 0, 1.6), QUICKER(0.3), .detune = 4}},
        .lfo = {.rate = 4.8, .am_depth = 0.25, .global = true}},
    [ATC_PRESET_MARIMBA] = {.name = "marimba", .algorithm = 4, .index = 3, .operators = {
        {HIT(9, 0.5, 0.12), SOFTER(18), DULLER(5), QUICKER(0.3)},
        {OP(1, 0.74, 0.002, 2.2, 0, 1.6), QUICKER(0.55)},
        {HIT(6, 0.3, 0.1), SOFTER(12), DULLER(5)},
        {OP(4, 0.29, 0.001, 0.6, 0, 0.5), SOFTER(10), QUICKER(0.5), DULLER(4)}}},
    [ATC_PRESET_PLUCK] = {.name = "pluck", .algorithm = 2, .feedback = 6, .index = 3, .operators = {
        {OP(1, 0.7, 0, 0.3, 0.5, 0.8), FALL(10), SOFTER(9), DULLER(2), QUICKER(0.3)},
        {OP(5, 0.4, 0, 1.2, 0, 0.5), SOFTER(12), DULLER(6)},
        {OP(3, 0.5, 0, 0.2, 0.4, 0.8), FALL(6), SOFTER(12), DULLER(4), QUICKER(0.3)},
        {OP(1, 0.31, 0.001, 0.25, 0.55, 0.25), FALL(6), QUICKER(0.4)}}},
    [ATC_PRESET_HARP] = {.name = "harp", .algorithm = 4, .feedback = 4, .index = 3, .operators = {
        {OP(1, 0.55, 0, 0.15, 0.45, 5), FALL(7), SOFTER(10), DULLER(3), QUICKER(0.3)},
        {OP(1, 0.54, 0.003, 5, 0, 2.5), QUICKER(0.45)},
        {OP(3, 0.45, 0, 1.2, 0, 1.2), SOFTER(14), DULLER(4), QUICKER(0.3)},
        {OP(2, 0.23, 0.002, 2.5, 0, 1.8), QUICKER(0.45), .detune = 2}}},
    // The second carrier keeps the fundamental whatever the modulation does to the first.
    [ATC_PRESET_BASS] = {.name = "bass", .algorithm = 4, .feedback = 5, .index = 4, .operators = {
        {OP(1, 0.85, 0, 0.25, 0.6, 0.5), FALL(25), SOFTER(10), DULLER(3), .breakpoint = 43},
        {OP(1, 0.44, 0.003, 0.5, 0.6, 0.15), FALL(18), DULLER(2), .breakpoint = 43},
        {OP(5, 0.45, 0, 1.1, 0, 0.3), SOFTER(18), DULLER(4), .breakpoint = 43},
        {OP(1, 0.44, 0.003, 0.6, 0.7, 0.15), FALL(20), DULLER(2), .breakpoint = 43}}},
    // The falling level of the first operator closes like a filter.
    [ATC_PRESET_SYNTH_BASS] = {.name = "synth-bass", .algorithm = 4, .feedback = 6, .index = 4, .operators = {
        {OP(1, 0.95, 0, 0.22, 0.5, 0.4), SOFTER(7), DULLER(2), .breakpoint = 48},
        {OP(1, 0.34, 0.002, 0.3, 0.8, 0.1), DULLER(2), .breakpoint = 43},
        {OP(2, 0.5, 0, 0.2, 0.35, 0.4), SOFTER(8)},
        {OP(1, 0.34, 0.002, 0.3, 0.85, 0.1), DULLER(2), .breakpoint = 43}}},
    // The tone opens after the level does, and the pitch comes from just below.
    [ATC_PRESET_BRASS] = {.name = "brass", .algorithm = 4, .feedback = 6, .index = 3, .operators = {
        {OP(1, 0.85, 0.06, 0.35, 0.75, 0.9), SOFTER(9), DULLER(1.5), .detune = -3},
        {OP(1, 0.55, 0.025, 0.3, 0.8, 0.25), .detune = -3},
        {OP(1, 0.55, 0.045, 0.4, 0.8, 0.9), SOFTER(7), DULLER(1.5), .detune = 4},
        {OP(1, 0.17, 0.025, 0.3, 0.85, 0.25), .detune = 4}},
        VIBRATO(5.3, 7, 0.35), .pitch_envelope = {.attack = 0.05, .initial = -35}},
    // Two bowed tones whose vibratos differ.
    [ATC_PRESET_STRINGS] = {.name = "strings", .algorithm = 4, .feedback = 6, .index = 2, .operators = {
        {OP(1, 0.87, 0.02, 0, 1, 6), SOFTER(4), DULLER(1.5), .detune = -6},
        {OP(1, 0.39, 0.09, 0.5, 0.9, 0.9), .detune = -6},
        {OP(1, 0.45, 0.02, 0, 1, 6), SOFTER(5), DULLER(3), .detune = 6},
        {OP(2, 0.21, 0.12, 0, 1, 1), .detune = 6}},
        .lfo = {.rate = 5.4, .pm_depth = 10, .delay = 0.15, .pm_targets = {1, 1, 0.4, 0.4}}},
    [ATC_PRESET_PAD] = {.name = "pad", .algorithm = 4, .feedback = 5, .index = 2, .operators = {
        {OP(1, 0.85, 0.2, 3, 0.75, 8), SOFTER(6), DULLER(2), .detune = -7},
        {OP(1, 0.34, 0.18, 0, 1, 2.6), .detune = -7},
        {OP(2, 0.65, 0.3, 3, 0.7, 8), SOFTER(6), DULLER(3), .detune = 7},
        {OP(1, 0.14, 0.24, 0, 1, 2.8), .detune = 7}},
        .lfo = {.rate = 0.23, .am_depth = 0.35, .pm_depth = 3, .am_targets = {1, 0, 0.6, 0}, .pm_targets = {1, 1, 0, 0}}},
    // Noise that modulates the second partial is the breath.
    [ATC_PRESET_FLUTE] = {.name = "flute", .algorithm = 4, .feedback = 4, .index = 2, .operators = {
        {OP(1, 0.4, 0.03, 0.15, 0.75, 0.8), SOFTER(8), DULLER(3)},
        {OP(1, 0.46, 0.05, 0.2, 0.9, 0.25)},
        {OP(1, 0.5, 0, 0.12, 0.3, 0.8), NOISE(2500)},
        {OP(2, 0.037, 0.03, 0.1, 0.6, 0.25)}},
        .lfo = {.rate = 5.1, .am_depth = 0.15, .pm_depth = 8, .delay = 0.25}},
    // Mostly odd partials.
    [ATC_PRESET_REED] = {.name = "reed", .algorithm = 4, .feedback = 5, .index = 3, .operators = {
        {OP(2, 0.6, 0.025, 0.2, 0.85, 0.7), SOFTER(8), DULLER(3)},
        {OP(1, 0.31, 0.03, 0.2, 0.9, 0.18)},
        {OP(1, 0.4, 0.03, 0, 1, 0.7), SOFTER(8), DULLER(3)},
        {OP(3, 0.07, 0.04, 0, 1, 0.18), DULLER(3)}},
        VIBRATO(5, 6, 0.3)},
    // A saw made by feedback, over a square made by a ratio of 2.
    [ATC_PRESET_LEAD] = {.name = "lead", .algorithm = 4, .feedback = 6, .index = 1.6, .operators = {
        {OP(1, 0.92, 0, 0.3, 0.92, 2), SOFTER(3), DULLER(1), .detune = 4},
        {OP(1, 0.34, 0.005, 0.25, 0.8, 0.2), .detune = 4},
        {OP(2, 0.9, 0, 0.3, 0.8, 2), SOFTER(6), DULLER(2), .detune = -4},
        {OP(1, 0.19, 0.005, 0.25, 0.8, 0.2), .detune = -4}},
        VIBRATO(5.8, 14, 0.3)},
    // Drawbars, the third with percussion.
    [ATC_PRESET_ORGAN] = {.name = "organ", .algorithm = 7, .feedback = 5, .operators = {
        {OP(2, 0.45, 0.006, 0, 1, 0.08), .detune = 2},
        {OP(1, 0.53, 0.006, 0, 1, 0.08)},
        {OP(3, 0.49, 0.003, 0.25, 0.55, 0.08), .detune = -2, DULLER(2)},
        {OP(0.5, 0.33, 0.006, 0, 1, 0.08), .left_db = 6}},
        .lfo = {.rate = 6.4, .am_depth = 0.1, .pm_depth = 5, .global = true}},
    [ATC_PRESET_TIMPANI] = {.name = "timpani", .algorithm = 4, .feedback = 5, .index = 3, .operators = {
        {HIT(0.5, 0.45, 2.5), SOFTER(8), .detune = 15},
        {OP(1, 0.66, 0.002, 3.6, 0, 3.2), QUICKER(0.2)},
        {HIT(1, 0.35, 0.4), NOISE(700), SOFTER(10)},
        {OP(1.5, 0.33, 0.002, 2, 0, 2), QUICKER(0.2)}},
        DROP(60, 0.12)},

    // A falling sine, and the beater's click.
    [ATC_PRESET_KICK] = {.name = "kick", .algorithm = 2, .index = 3, .operators = {
        {HIT(1, 0.5, 0.25), SOFTER(8)},
        {HIT(1, 0.7, 0.2), NOISE(7000)},
        {HIT(9, 0.2, 0.06), SOFTER(14)},
        {OP(1, 0.71, 0, 0.07, 0.85, 0.5), FALL(0.6)}},
        DROP(2200, 0.04)},
    // Noise on the phase of a high carrier has no rumble.
    [ATC_PRESET_SNARE] = {.name = "snare", .algorithm = 4, .index = 2, .operators = {
        {HIT(1.6, 0.6, 0.25), SOFTER(8)},
        {HIT(1, 0.9, 0.4)},
        {OP(1, 0.785, 0, 0, 1, 10), NOISE(11000)},
        {HIT(18, 0.75, 0.5), SOFTER(4)}},
        DROP(500, 0.02)},
    // Two bursts, the second a moment late.
    [ATC_PRESET_CLAP] = {.name = "clap", .algorithm = 4, .index = 2, .operators = {
        {OP(1, 0.785, 0, 0, 1, 10), NOISE(2600)},
        {HIT(4.6, 0.9, 0.14)},
        {OP(1, 0.785, 0, 0, 1, 10), NOISE(3700)},
        {OP(6.1, 0.8, 0.022, 0.42, 0, 0.42)}}},
    [ATC_PRESET_TOM] = {.name = "tom", .algorithm = 4, .index = 3, .operators = {
        {HIT(1.5, 0.3, 0.5), SOFTER(10)},
        {HIT(1, 1, 0.8), QUICKER(0.5)},
        {HIT(1, 0.35, 0.2), NOISE(3000), SOFTER(10)},
        {HIT(1.6, 0.4, 0.25), QUICKER(0.5)}},
        DROP(550, 0.09)},
    // Cymbals are inharmonic stacks with noise on their phase.
    [ATC_PRESET_CLOSED_HAT] = {.name = "closed-hat", .algorithm = 1, .index = 2, .operators = {
        {OP(1, 0.6, 0, 0, 1, 10), NOISE(3500)},
        {OP(2.23, 0.9, 0, 0, 1, 10)},
        {OP(5.37, 0.9, 0, 0, 1, 10)},
        {HIT(32, 0.25, 0.16), .detune = 250}}},
    [ATC_PRESET_OPEN_HAT] = {.name = "open-hat", .algorithm = 1, .index = 2, .operators = {
        {OP(1, 0.6, 0, 0, 1, 10), NOISE(3500)},
        {OP(2.23, 0.9, 0, 0, 1, 10)},
        {OP(5.37, 0.9, 0, 0, 1, 10)},
        {HIT(32, 0.16, 1.1), .detune = 250}}},
    [ATC_PRESET_CRASH] = {.name = "crash", .algorithm = 1, .index = 3, .operators = {
        {OP(1, 0.45, 0, 0, 1, 10), NOISE(3000)},
        {OP(1.71, 0.9, 0, 0, 1, 10)},
        {OP(5.31, 0.75, 0, 1.5, 0.7, 10)},
        {OP(27.3, 0.16, 0.003, 3.8, 0, 3.6)}}},
    [ATC_PRESET_RIDE] = {.name = "ride", .algorithm = 1, .index = 3, .operators = {
        {OP(1, 0.4, 0, 0.06, 0.3, 10), NOISE(3000)},
        {OP(1.37, 0.8, 0, 0, 1, 10)},
        {OP(6.19, 0.65, 0, 0.6, 0.8, 10)},
        {OP(29.7, 0.14, 0, 0.08, 0.45, 3), FALL(3.6)}}},
    [ATC_PRESET_SHAKER] = {.name = "shaker", .algorithm = 4, .index = 2, .operators = {
        {OP(1, 0.785, 0, 0, 1, 10), NOISE(4200)},
        {OP(24, 0.2, 0.015, 0.22, 0, 0.22), QUICKER(0.7)},
        {OP(1, 0.785, 0, 0, 1, 10), NOISE(5300)},
        {OP(32, 0.2, 0.02, 0.2, 0, 0.2), QUICKER(0.7)}}},
    [ATC_PRESET_BLOCK] = {.name = "block", .algorithm = 4, .index = 3, .operators = {
        {HIT(1.47, 0.6, 0.06), SOFTER(10)},
        {HIT(1, 0.66, 0.22)},
        {HIT(1, 0.5, 0.05), NOISE(8000)},
        {HIT(2.6, 0.33, 0.09)}}},
    // Two hollow tones not quite a fifth apart.
    [ATC_PRESET_COWBELL] = {.name = "cowbell", .algorithm = 4, .index = 2, .operators = {
        {HIT(2, 0.6, 3), DULLER(2)},
        {OP(1, 0.45, 0, 0.03, 0.4, 0.7), FALL(0.8)},
        {HIT(2.96, 0.6, 3), DULLER(2)},
        {OP(1.48, 0.45, 0, 0.03, 0.4, 0.7), FALL(0.8)}}},
};
// clang-format on

static void aim_at_all_unless_aimed(double *targets) {
    const bool aimed = targets[0] + targets[1] + targets[2] + targets[3] > 0;
    for (int32_t i = 0; !aimed && i < ATC_FM_OPERATORS; i++) {
        targets[i] = 1;
    }
}

// The table leaves out the defaults that are not zero.
atc_fm_voice atc_fm_preset_at(int32_t preset) {
    const atc_fm_voice defaults = atc_fm_voice_defaults();
    atc_fm_voice voice = presets[preset];
    voice.size = defaults.size;
    for (int32_t i = 0; i < ATC_FM_OPERATORS; i++) {
        atc_fm_operator *op = &voice.operators[i];
        op->noise_rate = op->noise_rate > 0 ? op->noise_rate : defaults.operators[i].noise_rate;
        op->breakpoint = op->breakpoint > 0 ? op->breakpoint : defaults.operators[i].breakpoint;
    }
    aim_at_all_unless_aimed(voice.lfo.am_targets);
    aim_at_all_unless_aimed(voice.lfo.pm_targets);
    return voice;
}

const char *atc_fm_preset_name(int32_t index) {
    if (index == ATC_PRESET_KIT) {
        return ATC_FM_KIT;
    }
    return index >= 0 && index < ATC_PRESET_COUNT ? presets[index].name : NULL;
}

int32_t atc_fm_preset_find(const char *name) {
    for (int32_t i = 0; i <= ATC_PRESET_KIT; i++) {
        if (strcmp(name, atc_fm_preset_name(i)) == 0) {
            return i;
        }
    }
    return -1;
}

atc_status atc_fm_preset_voice(const char *name, atc_fm_voice *voice) {
    atc_fm_voice found = atc_fm_voice_defaults();
    if (name == NULL || voice == NULL) {
        return ATC_INVALID_ARGUMENT;
    }
    ATC_TRY(atc_sized_read(&found, sizeof found, voice));
    const int32_t preset = atc_fm_preset_find(name);
    if (preset < 0 || preset == ATC_PRESET_KIT) {
        return ATC_UNKNOWN_NAME;
    }
    found = atc_fm_preset_at(preset);
    found.size = voice->size;
    atc_sized_write(voice, found.size, &found, sizeof found);
    return ATC_OK;
}
