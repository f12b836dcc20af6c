// A track's instrument, with what it has been sent: the notes that are held and the state of each
// channel. It outlives the edits that leave the instrument alone. Nothing here allocates.
#ifndef ATC_ENGINE_NOTE_PLAYER_H
#define ATC_ENGINE_NOTE_PLAYER_H

#include "engine/cursor.h"
#include "engine/rack.h"

#define ATC_MOST_HELD_NOTES 512
#define ATC_MOST_BLOCK_MESSAGES 1024

typedef struct atc_held_note {
    int64_t on, off;
    uint32_t id;
    uint8_t key, cursor; // the cursor's channel
} atc_held_note;

typedef struct atc_note_player {
    // The control thread's.
    int32_t holders;
    atc_rack_material *material;
    bool warned; // of notes that it has no sound for

    // Fixed once it plays.
    atc_rack_instrument made;
    bool is_plugin; // so every cursor shares channel 0

    int64_t now;
    uint32_t joined[ATC_MIDI_CHANNELS];              // the cursor that each channel is set up for
    const atc_song_event *chased[ATC_MIDI_CHANNELS]; // and from which version of the track
    bool controlled;                                 // `chase` holds anything
    atc_chase chase;
    uint32_t last_id;
    int32_t held_count, message_count;
    atc_held_note held[ATC_MOST_HELD_NOTES];
    atc_message messages[ATC_MOST_BLOCK_MESSAGES];
} atc_note_player;

// For the next block, these come first,
void atc_note_player_release(atc_note_player *player, const atc_song_cursor *cursor);
void atc_note_player_fade(atc_note_player *player, const atc_song_cursor *cursor, float level,
                          int32_t frames);
void atc_note_player_cut(atc_note_player *player, const atc_song_cursor *cursor); // null for all
void atc_note_player_send(atc_note_player *player, const atc_song_track *track,
                          const atc_passage *timeline, atc_message message);

// then this for each cursor that is not released, with its level's clock,
void atc_note_player_play(atc_note_player *player, const atc_song_track *track,
                          const atc_song_cursor *cursor, const atc_slice *slice, int64_t now);

// and then this, which writes `out`.
void atc_note_player_render(atc_note_player *player, const atc_effect_context *context, float *out,
                            int32_t frames);

bool atc_note_player_is_sounding(const atc_note_player *player);

#endif
