// What stands behind atc_sound.
#ifndef ATC_MIXER_SOUND_H
#define ATC_MIXER_SOUND_H

#include "attacca/mixer.h"
#include "plan/music.h"
#include "player/converter.h"

// A callback and where it has got to. The audio thread's.
typedef struct atc_callback_state {
    atc_converter converter;
    int64_t pulled; // its frames since it last started afresh, over all loops
    int64_t given;  // the mixer's frames
    int64_t since_rewind;
    int64_t end;                   // in the mixer's frames, or ATC_NEVER
    struct atc_mixer_voice *voice; // that plays it now, or null
} atc_callback_state;

struct atc_sound {
    atc_music *store;  // whose arena holds all this
    const void *mixer; // only compared
    _Atomic int32_t holders;
    int32_t own_rate, mixer_rate;
    int64_t own_frames; // at its own rate; 0 when unknown

    // Memory and files, at the mixer's rate.
    const atc_source *source; // null for a callback
    const float *head;        // all of it, or its start
    int64_t head_frames;
    bool faint; // see ATC_FAINT

    atc_sound_def callback;
    atc_callback_state state;
};

// Serves atc_sound_create, which each library defines with the files that it can read.
atc_status atc_sound_build(atc_mixer *mixer, const atc_sound_def *def,
                           const atc_source_opener *opener, atc_sound **sound);

// Audio thread. Makes the callback start afresh.
void atc_callback_restart(atc_sound *sound);

// Audio thread. Fills `out`, and returns how many of its frames come before the end.
int32_t atc_callback_read(atc_sound *sound, bool loop, float *out, int32_t frames);

#endif
