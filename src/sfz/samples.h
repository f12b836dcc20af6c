// The audio of an SFZ instrument: files and built-in waves, laid out so that a voice only ever
// reads forwards.
#ifndef ATC_SFZ_SAMPLES_H
#define ATC_SFZ_SAMPLES_H

#include "sampler/bank.h"
#include "sfz/paths.h"

typedef enum atc_sfz_loop_type {
    ATC_SFZ_LOOP_AS_FILE = 0,
    ATC_SFZ_LOOP_FORWARD,
    ATC_SFZ_LOOP_BACKWARD,
    ATC_SFZ_LOOP_ALTERNATE,
} atc_sfz_loop_type;

// Regions that are equal in all of this, up to the end of the path, share their audio.
typedef struct atc_sfz_recipe {
    int32_t reversed;
    int32_t loop_type; // an atc_sfz_loop_type
    // Frames of the file, or ATC_AS_SAMPLE. They are given only if the audio is rearranged.
    int32_t end, loop_start, loop_end;
    char path[]; // from the instrument's folder; a built-in wave's name starts with `*`
} atc_sfz_recipe;

// The bank's context is an array of these.
typedef struct atc_sfz_sample {
    const atc_sfz_recipe *recipe;
    int32_t last_loop_end; // the furthest that any region asks for
    bool read_as_stored;   // some region counts frames or does not loop: the file's loop type is
                           // ignored
} atc_sfz_sample;

atc_status atc_sfz_load_sample(atc_bank *bank, int32_t index, int64_t max_floats,
                               atc_sample_audio *audio);

#endif
