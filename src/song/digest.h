// What a track's events come to, worked out once, so that playing a part of it need not go through
// all of them.
#ifndef ATC_SONG_DIGEST_H
#define ATC_SONG_DIGEST_H

#include "sequence/chase.h"
#include "song/song.h"

typedef struct atc_song_program {
    int32_t bank_select; // -1 if the track has sent none by then
    int32_t program;
} atc_song_program;

typedef struct atc_song_digest {
    bool keys[ATC_MIDI_NUMBERS];      // that its notes play
    const atc_song_program *programs; // that it changes to, each once
    int32_t program_count;
    const atc_chased_channel *states; // at even steps through the events; null with notes alone
} atc_song_digest;

// Fails only for lack of memory.
atc_status atc_song_digest_init(atc_song_digest *digest, const atc_song_event *events,
                                int32_t count, atc_arena *arena);

// Adds to a channel of `chase`, which is clear, what the track's first `count` events set. Fit for
// the audio thread.
void atc_song_chase(const atc_song_track *track, int32_t count, int32_t channel, atc_chase *chase);

#endif
