// Apart from open.c, so that a game that only opens packs links no Ogg reader.
#include "mixer/sound.h"
#include "vorbis/ogg_source.h"

#include <stdio.h>

static atc_status open_source(void *context, atc_music *music, atc_reporter *reporter,
                              const char *path, int32_t sample_rate, const atc_source **source,
                              char why[static 256]) {
    (void)context;
    const atc_status status = atc_ogg_source_open(music, reporter, path, sample_rate, source, why);
    if (status == ATC_UNSUPPORTED) {
        (void)snprintf(why, 256,
                       "the runtime-only library reads only Ogg Vorbis at the music's rate");
    }
    return status;
}

static const atc_source_opener opener = {.open = open_source};

atc_status atc_sound_create(atc_mixer *mixer, const atc_sound_def *def, atc_sound **sound) {
    return atc_sound_build(mixer, def, &opener, sound);
}

atc_status atc_music_create(const atc_music_def *def, const atc_music_options *options,
                            atc_music **music) {
    ATC_TRY(atc_music_begin(NULL, options, music));
    return atc_music_finish(atc_music_compile(*music, def, options, &opener), music);
}
