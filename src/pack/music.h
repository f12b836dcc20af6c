// Music from a pack.
#ifndef ATC_PACK_MUSIC_H
#define ATC_PACK_MUSIC_H

#include "plan/music.h"

// Whether a file is meant as a pack, by its name or else by its first bytes.
// A failure is reported.
atc_status atc_is_pack(const atc_host *host, const char *path, bool *is_pack);

// The second step of loading, from the pack at the music's path.
atc_status atc_music_load_pack(atc_music *music, const atc_music_options *options);

#endif
