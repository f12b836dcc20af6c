// Writes small SoundFonts. Add samples, then instruments and presets, each followed by its zones.
#ifndef ATC_TESTS_SAMPLER_SF2_BUILDER_H
#define ATC_TESTS_SAMPLER_SF2_BUILDER_H

#include "vorbis/oracle.h"

// The specification's numbers.
enum {
    GEN_START = 0,
    GEN_END,
    GEN_LOOP_START,
    GEN_LOOP_END,
    GEN_START_COARSE,
    GEN_LFO_TO_PITCH,
    GEN_VIBRATO_TO_PITCH,
    GEN_MOD_TO_PITCH,
    GEN_CUTOFF,
    GEN_RESONANCE,
    GEN_LFO_TO_CUTOFF,
    GEN_MOD_TO_CUTOFF,
    GEN_END_COARSE,
    GEN_LFO_TO_VOLUME,
    GEN_CHORUS = 15,
    GEN_REVERB,
    GEN_PAN,
    GEN_LFO_DELAY = 21,
    GEN_LFO_RATE,
    GEN_VIBRATO_DELAY,
    GEN_VIBRATO_RATE,
    GEN_MOD_DELAY,
    GEN_MOD_ATTACK,
    GEN_MOD_HOLD,
    GEN_MOD_DECAY,
    GEN_MOD_SUSTAIN,
    GEN_MOD_RELEASE,
    GEN_KEY_TO_MOD_HOLD,
    GEN_KEY_TO_MOD_DECAY,
    GEN_DELAY,
    GEN_ATTACK,
    GEN_HOLD,
    GEN_DECAY,
    GEN_SUSTAIN,
    GEN_RELEASE,
    GEN_INSTRUMENT = 41,
    GEN_KEYS = 43,
    GEN_VELOCITIES,
    GEN_LOOP_START_COARSE,
    GEN_KEY,
    GEN_VELOCITY,
    GEN_ATTENUATION,
    GEN_LOOP_END_COARSE = 50,
    GEN_SEMITONES,
    GEN_CENTS,
    GEN_SAMPLE,
    GEN_MODE,
    GEN_SCALE = 56,
    GEN_CLASS,
    GEN_ROOT,
};

#define SF2_RANGE(low, high) ((low) + 256 * (high))

typedef struct sf2_level {
    ogg_bytes headers, bags, modulators, generators;
} sf2_level;

// Start from `(sf2_builder){0}`.
typedef struct sf2_builder {
    ogg_bytes audio, low_bytes, samples;
    sf2_level instruments, presets;
    bool in_preset;
    bool deep;     // write the low bytes, for 24 bits
    bool unpadded; // as SF3 writers leave chunks of an odd size
} sf2_builder;

// Samples are named "sample N", and are at 48 kHz with key 60 as their root.
void sf2_add_sample(sf2_builder *builder, const float *mono, int32_t frames, int32_t loop_start,
                    int32_t loop_end);
void sf2_add_vorbis(sf2_builder *builder, ogg_bytes file, int32_t loop_start, int32_t loop_end);

void sf2_add_instrument(sf2_builder *builder, const char *name);
void sf2_add_preset(sf2_builder *builder, const char *name, int32_t bank_number, int32_t program);

// Takes pairs of a generator and its amount.
#define sf2_add_zone(builder, ...)                           \
    sf2_add_zone_of(builder, (const int32_t[]){__VA_ARGS__}, \
                    sizeof((const int32_t[]){__VA_ARGS__}) / (2 * sizeof(int32_t)))
void sf2_add_zone_of(sf2_builder *builder, const int32_t *pairs, size_t count);

// To the latest zone.
void sf2_add_modulator(sf2_builder *builder, int32_t source, int32_t destination, int32_t amount,
                       int32_t amount_source, int32_t transform);

// Frees the builder. If it has no preset, each instrument becomes a program of bank 0.
ogg_bytes sf2_finish(sf2_builder *builder);

// A bank with a little of everything in programs 0 to 3 and a drum kit.
ogg_bytes sf2_make_varied(bool compressed);

#endif
