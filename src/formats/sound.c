// Sounds in the library that reads every kind of audio file.
#include "mixer/sound.h"
#include "audiofile/opener.h"

atc_status atc_sound_create(atc_mixer *mixer, const atc_sound_def *def, atc_sound **sound) {
    atc_audiofile_opener files = {0};
    const atc_source_opener opener = atc_audiofile_opener_of(&files);
    return atc_sound_build(mixer, def, &opener, sound);
}
