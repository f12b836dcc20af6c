// Music and songs of any size, for bench_scale.
#ifndef ATC_BENCH_SCALE_INPUTS_H
#define ATC_BENCH_SCALE_INPUTS_H

#include "attacca/base.h"

// How `area` leads to each section.
typedef enum scale_rules {
    SCALE_NAMED,    // from the section before, and from one afar
    SCALE_ANYWHERE, // from the section before, and from any
    SCALE_PICKUPS,  // the same, and each section has a pickup of its own length
    SCALE_LEVELS,   // from the one below as it rises, and from the one above as it falls
    SCALE_FAMILIES, // as for SCALE_ANYWHERE, but sections are pairs, and a MIDI file marks them
    SCALE_REPEATED, // from any section, twice over, so that half of the rules are shadowed
    SCALE_BOUNCING, // the same by a threshold alone, the highest first, so that they bounce too
} scale_rules;

typedef struct scale_shape {
    int32_t sections; // each with two rules
    int32_t bars;     // of each section, at 120 BPM
    int32_t notes;    // in each bar of each of a song's tracks; 0 for stems instead of a song
    scale_rules rules;
    bool recorded; // with controllers, ZzFX, an audio clip in each section and one through all
} scale_shape;

// Both write into the current folder: music.mmusic with stems/, and song.msong.
void write_scale_music(scale_shape shape);
void write_scale_song(scale_shape shape);

#endif
