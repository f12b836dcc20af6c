// A MIDI file as one list of messages, for the sampler's tests and its benchmark.
#ifndef ATC_TESTS_SAMPLER_SCORE_H
#define ATC_TESTS_SAMPLER_SCORE_H

#include "attacca/midi.h"

#define SCORE_RATE 48000
#define OPENMSX_FOLDER "/usr/share/games/openttd/baseset/openmsx/"
#define TIM_BANK "/usr/share/sounds/sf2/TimGM6mb.sf2"
#define FLUID_BANK "/usr/share/sounds/sf3/FluidR3Mono_GM.sf3"

typedef struct midi_score {
    atc_midi_file *file;   // lends the SysEx data
    atc_message *messages; // offsets count from the start
    size_t count, frames;
} midi_score;

// Frames are rounded to a multiple of `grid`. There are no messages if it cannot be read.
midi_score score_open(const char *path, uint32_t grid);
void score_close(midi_score *score);

// Renders `frames` from `first` on in one block. `next` is the first message not yet played.
void score_play(const midi_score *score, size_t *next, atc_instrument *instrument, size_t first,
                float *out, size_t frames);

#endif
