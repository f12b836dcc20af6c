// Music from a pack.
#ifndef ATC_PACK_MUSIC_H
#define ATC_PACK_MUSIC_H

#include "plan/music.h"

// The second step of loading, from the pack at the music's path.
atc_status atc_music_load_pack(atc_music *music, const atc_music_options *options);

#endif
