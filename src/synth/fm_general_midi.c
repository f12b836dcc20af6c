// Which FM preset stands in for each of General MIDI's programs and drums.
#include "base/util.h"
#include "synth/fm_presets.h"

#define P(name) ATC_PRESET_##name

enum {
    PROGRAMS = 128,
    FIRST_DRUM = 35
};

// Runs of programs, each up to and including `last`.
static const struct {
    int32_t last;
    atc_fm_preset preset;
} programs[] = {{3, P(KEYS)},      {5, P(ELECTRIC_PIANO)}, {7, P(PLUCK)},       {11, P(VIBES)},
                {13, P(MARIMBA)},  {14, P(BELL)},          {15, P(PLUCK)},      {20, P(ORGAN)},
                {23, P(REED)},     {24, P(HARP)},          {28, P(PLUCK)},      {30, P(LEAD)},
                {31, P(VIBES)},    {35, P(BASS)},          {39, P(SYNTH_BASS)}, {44, P(STRINGS)},
                {46, P(HARP)},     {47, P(TIMPANI)},       {51, P(STRINGS)},    {54, P(PAD)},
                {63, P(BRASS)},    {71, P(REED)},          {79, P(FLUTE)},      {87, P(LEAD)},
                {97, P(PAD)},      {98, P(BELL)},          {103, P(PAD)},       {107, P(PLUCK)},
                {108, P(MARIMBA)}, {109, P(REED)},         {110, P(STRINGS)},   {111, P(REED)},
                {112, P(BELL)},    {113, P(COWBELL)},      {114, P(MARIMBA)},   {115, P(BLOCK)},
                {116, P(TIMPANI)}, {118, P(TOM)},          {119, P(CRASH)},     {126, P(SHAKER)},
                {127, P(SNARE)}};

atc_fm_preset atc_fm_program_preset(int32_t program) {
    size_t run = 0;
    while (programs[run].last < program) {
        run++;
    }
    return programs[run].preset;
}

const char *atc_fm_preset_for_program(int32_t program) {
    return program < 0 || program >= PROGRAMS
               ? NULL
               : atc_fm_preset_name((int32_t)atc_fm_program_preset(program));
}

static const atc_fm_drum drums[] = {
    {P(KICK), 31, 1, 0, 0},             // 35, acoustic bass drum
    {P(KICK), 33, 1, 0, 0},             // bass drum
    {P(BLOCK), 71, 0.7F, 0, 0},         // side stick
    {P(SNARE), 54, 1, 0, 0},            // acoustic snare
    {P(CLAP), 60, 1, -0.1F, 0},         // hand clap
    {P(SNARE), 57, 1, 0, 0},            // 40, electric snare
    {P(TOM), 41, 1, -0.4F, 0},          // low floor tom
    {P(CLOSED_HAT), 60, 1, 0.3F, 1},    // closed hi-hat
    {P(TOM), 44, 1, -0.3F, 0},          // high floor tom
    {P(CLOSED_HAT), 57, 0.7F, 0.3F, 1}, // pedal hi-hat
    {P(TOM), 47, 1, -0.1F, 0},          // 45, low tom
    {P(OPEN_HAT), 60, 1, 0.3F, 1},      // open hi-hat
    {P(TOM), 50, 1, 0.1F, 0},           // low-mid tom
    {P(TOM), 53, 1, 0.3F, 0},           // high-mid tom
    {P(CRASH), 60, 1, 0.3F, 0},         // crash
    {P(TOM), 56, 1, 0.4F, 0},           // 50, high tom
    {P(RIDE), 60, 1, -0.3F, 0},         // ride
    {P(CRASH), 55, 1, -0.4F, 0},        // Chinese cymbal
    {P(RIDE), 65, 1.2F, -0.3F, 0},      // ride bell
    {P(OPEN_HAT), 66, 0.8F, 0.2F, 0},   // tambourine
    {P(CRASH), 67, 0.8F, -0.2F, 0},     // 55, splash
    {P(COWBELL), 73, 1, 0.3F, 0},       // cowbell
    {P(CRASH), 62, 1, -0.3F, 0},        // second crash
    {P(CLAP), 52, 0.6F, -0.5F, 0},      // vibraslap
    {P(RIDE), 58, 1, -0.4F, 0},         // second ride
    {P(TOM), 69, 0.7F, 0.5F, 0},        // 60, high bongo
    {P(TOM), 64, 0.7F, 0.5F, 0},        // low bongo
    {P(BLOCK), 62, 0.8F, -0.4F, 0},     // muted high conga
    {P(TOM), 61, 0.8F, -0.4F, 0},       // open high conga
    {P(TOM), 56, 0.8F, -0.3F, 0},       // low conga
    {P(TOM), 66, 0.8F, 0.3F, 0},        // 65, high timbale
    {P(TOM), 59, 0.8F, 0.3F, 0},        // low timbale
    {P(COWBELL), 84, 0.7F, -0.5F, 0},   // high agogo
    {P(COWBELL), 79, 0.7F, -0.5F, 0},   // low agogo
    {P(SHAKER), 57, 1, -0.5F, 0},       // cabasa
    {P(SHAKER), 62, 1, -0.6F, 0},       // 70, maracas
    {P(MARIMBA), 100, 0.5F, 0.5F, 2},   // short whistle
    {P(COWBELL), 98, 0.4F, 0.5F, 2},    // long whistle
    {P(SHAKER), 50, 0.9F, 0.5F, 3},     // short guiro
    {P(SHAKER), 43, 0.9F, 0.5F, 3},     // long guiro
    {P(BLOCK), 98, 0.8F, 0.3F, 0},      // 75, claves
    {P(BLOCK), 83, 0.9F, 0.5F, 0},      // high wood block
    {P(BLOCK), 77, 0.9F, 0.5F, 0},      // low wood block
    {P(TOM), 76, 0.5F, -0.3F, 4},       // muted cuica
    {P(TOM), 67, 0.5F, -0.3F, 4},       // open cuica
    {P(COWBELL), 106, 0.4F, -0.6F, 5},  // 80, muted triangle
    {P(BELL), 106, 0.4F, -0.6F, 5},     // open triangle
    {P(SHAKER), 60, 1, 0.5F, 0},        // shaker
};

const atc_fm_drum *atc_fm_drum_at(int32_t key) {
    const int32_t index = key - FIRST_DRUM;
    return index >= 0 && index < (int32_t)ATC_COUNT(drums) ? &drums[index] : NULL;
}
