// Small pieces for the editor to open. They go at 960 BPM, so that a bar is a quarter second.
#ifndef ATC_TESTS_EDITOR_PIECES_H
#define ATC_TESTS_EDITOR_PIECES_H

#include "support/testing.h"

#define BAR_FRAMES 12000

// Both write into a folder, and have the looping sections calm and storm of four bars, the stinger
// hit, the layers pad and drums, the parameters intensity and area, and rules between the sections.

// FOLDER/theme.mmusic. A stem of calm counts its bars: it is 0.1 in the first, then 0.2 and so on.
// Storm's pad is -0.25 throughout, the drums are 0.01, and the stinger is 0.5 for a beat.
const char *write_stem_piece(const char *folder);

// FOLDER/theme.msong, where calm holds an A at 220 Hz and storm one at 880 Hz.
const char *write_song_piece(const char *folder);

// The level of one frequency in the left side.
double level_at(const float *samples, int64_t frames, double hertz);

#endif
