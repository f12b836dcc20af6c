// One pass through a passage. Several may sound at once: a pickup over the end of the section
// before it, a crossfade, a stinger. Each has a MIDI channel to itself, and so its own controllers
// and its own fade, on instruments that they share.
#ifndef ATC_ENGINE_CURSOR_H
#define ATC_ENGINE_CURSOR_H

#include "dsp/ramp.h"
#include "engine/passage.h"

// The channel of notes that are played by hand.
#define ATC_HAND_CHANNEL (ATC_MIDI_CHANNELS - 1)

typedef struct atc_song_cursor {
    atc_passage passage;
    int64_t frame;   // the next one to play
    uint32_t serial; // tells the users of a channel apart; never 0
    int32_t channel;
    bool stinger;      // it plays the tracks' second instruments, which no layer controls
    bool strikes_held; // notes that began before it did
    bool leaving;      // under a fade, which a plugin cannot do: its notes are released instead
    bool released;     // it plays no more notes
    atc_ramp level;    // on the band's clock
} atc_song_cursor;

#endif
