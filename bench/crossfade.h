// The music that the player is measured on: two sections of eight layers, the odd ones filtered.
// Every layer has a volume curve on "level", and the filtered ones a cutoff curve on "tone".
#ifndef ATC_BENCH_CROSSFADE_H
#define ATC_BENCH_CROSSFADE_H

#include "attacca/attacca.h"

#define CROSSFADE_LAYERS 8
#define CROSSFADE_LANES (2 * CROSSFADE_LAYERS)

// `stems` needs only each lane's path or samples.
atc_music *crossfade_music(const atc_stem_def stems[CROSSFADE_LANES], int64_t length_frames);

// Starts the music, and takes it into a crossfade that lasts `seconds`.
void crossfade_begin(atc_player *player, double seconds);

// Fails unless the player has all of `lanes` sounding and has never wanted for audio.
void crossfade_verify(atc_player *player, int32_t lanes);

#endif
