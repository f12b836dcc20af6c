// FluidSynth with fourth-order interpolation on one core, playing a score.
#ifndef ATC_TESTS_SAMPLER_FLUID_PEER_H
#define ATC_TESTS_SAMPLER_FLUID_PEER_H

#include "sampler/score.h"

// It can start a note only on a multiple of this many frames.
#define FLUID_GRID 64

typedef struct fluid_peer fluid_peer;

// Null if the bank cannot be loaded.
fluid_peer *fluid_peer_create(const char *bank, int32_t polyphony, bool dry);
void fluid_peer_destroy(fluid_peer *peer);

// As score_play.
void fluid_peer_play(fluid_peer *peer, const midi_score *score, size_t *next, size_t first,
                     float *out, size_t frames);

int32_t fluid_peer_voices(const fluid_peer *peer);

#endif
