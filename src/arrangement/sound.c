// An arrangement as a mixer's sound. It lives here so that the mixer needs no synthesizer.
#include "mixer/sound.h"
#include "arrangement/arrangement.h"

static size_t read_arrangement(void *context, float *out, size_t frames) {
    atc_arrangement_render(context, out, frames);
    return frames;
}

static void destroy_arrangement(void *context) {
    atc_arrangement_destroy(context);
}

atc_status atc_sound_from_arrangement(atc_mixer *mixer, atc_arrangement *arrangement,
                                      atc_sound **sound) {
    atc_sound_def def = atc_sound_def_defaults();
    def.read = arrangement != NULL ? read_arrangement : NULL;
    def.destroy = destroy_arrangement;
    def.context = arrangement;
    def.sample_rate = arrangement != NULL ? arrangement->performer.sample_rate : 0;
    return atc_sound_build(mixer, &def, NULL, sound);
}
