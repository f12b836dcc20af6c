// In the library that has no manifest reader, every file is a pack.
#include "pack/music.h"

atc_status atc_music_open(const char *path, const atc_music_options *options, atc_music **music) {
    ATC_TRY(atc_music_begin(path, options, music));
    return atc_music_finish(
        path == NULL ? ATC_INVALID_ARGUMENT : atc_music_load_pack(*music, options), music);
}
