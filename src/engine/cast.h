// Which of a song's tracks take part in a rendering.
#ifndef ATC_ENGINE_CAST_H
#define ATC_ENGINE_CAST_H

#include "engine/passage.h"

#define ATC_EVERY_LAYER (-1)

typedef enum atc_cast_role {
    ATC_CAST_ABSENT = 0,
    ATC_CAST_KEY, // only an insert's side chain hears it
    ATC_CAST_HEARD,
} atc_cast_role;

typedef struct atc_cast {
    uint8_t roles[ATC_SONG_MAX_TRACKS];
    uint8_t stinger_roles[ATC_SONG_MAX_TRACKS]; // of second instruments, for stingers
    bool master;                                // its inserts
    bool editable; // what is muted or bypassed is made too, and what cannot play is left out
} atc_cast;

// One layer of a section, or every layer, as it is baked: solo does not count. Returns the first
// frame of sound, or ATC_NEVER for none.
int64_t atc_cast_stem(const atc_passage *passage, int32_t layer, atc_cast *cast);

// The mixer as it stands, for the timeline or for adaptive play.
atc_cast atc_cast_song(const atc_song *song, bool adaptive, bool editable);

bool atc_track_is_audible(const atc_song *song, const atc_song_track *track);

#endif
