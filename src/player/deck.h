// A deck is one piece of music in play: its director, its lanes and their streaming. A player has
// one, and for a while two when the music is reloaded.
#ifndef ATC_PLAYER_DECK_H
#define ATC_PLAYER_DECK_H

#include "plan/music.h"
#include "player/entries.h"
#include "player/lane_mixer.h"

typedef struct atc_deck atc_deck;

typedef struct atc_deck_sink {
    void *context;
    // The event's frames are on the deck's music clock.
    void (*emit)(void *context, atc_deck *deck, const atc_event *event);
    // Has the last word on whether a voice's audio is late, as atc_director_sink.lateness.
    int32_t (*lateness)(void *context, bool ready);
} atc_deck_sink;

struct atc_deck {
    atc_music *music;
    atc_arena arena;
    atc_deck_sink sink;

    // The audio thread's.
    atc_director director;
    atc_lanes lanes;
    atc_entries entries;
    atc_deck *next_leaving;
    bool reads_ahead; // some source streams, and render does not read it itself
    int64_t review_at;
    uint32_t parameter_changes_seen;

    // From the audio thread to the control thread.
    _Atomic float *values;
    atomic_bool retired;                   // the audio thread is done with it
    uint32_t events_until, recorded_until; // how far those rings may mention it

    // Set before the audio thread sees the deck.
    uint32_t generation;
    uint64_t fingerprint;
    void *handover_buffer;
    size_t handover_bytes;
    struct atc_restored *restored;

    // The control thread's.
    atc_deck *older;
    uint32_t commands_until, timed_until;
    float *targets;
    bool *failure_reported; // for each source
    uint32_t failed_pages_seen;

    atc_lane_mixer mixer;
};

// The options must be valid, with a resolved code path.
atc_status atc_deck_create(atc_music *music, const atc_player_options *options, atc_deck_sink sink,
                           atc_deck **deck);
void atc_deck_destroy(atc_deck *deck);

// Audio thread. Settles the frame at the music clock, and returns how many frames can then be
// mixed in one go.
int32_t atc_deck_step(atc_deck *deck);

// Audio thread. Adds that many frames or fewer to `out`, and moves the music clock past them.
void atc_deck_mix(atc_deck *deck, float *out, int32_t frames);

// Audio thread. Whether a voice's first audio is in memory; it is asked for if not.
bool atc_deck_voice_ready(atc_deck *deck, int32_t slot);

// Audio thread. Brings the lanes and all that is read ahead up to date with the director.
void atc_deck_review(atc_deck *deck);

// Audio thread, after a render of `frames`: work for the renders to come.
void atc_deck_finish_render(atc_deck *deck, int32_t frames);

// Control thread. Warns, once each, of the stems that have failed while streaming.
void atc_deck_report_failures(atc_deck *deck);

#endif
