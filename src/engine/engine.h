// The song engine: plays a song from its notes, along its timeline or adaptively, and takes edits
// as it plays.
//
// It is an ordinary player whose music has no stems. So adaptive play is steered and watched with
// the calls of attacca/player.h, and lands on the frames that the bake will. Starting it stops the
// timeline, and the other way round.
//
// Threads are the player's: atc_player_render belongs to the audio thread, and everything else to
// one control thread. Only creating and atc_engine_set_song block or allocate.
#ifndef ATC_ENGINE_ENGINE_H
#define ATC_ENGINE_ENGINE_H

#include "attacca/player.h"
#include "engine/rack.h"

typedef struct atc_engine atc_engine;

typedef struct atc_engine_options {
    atc_rack_options rack;
    // What the instruments run at, for life; 0 for the song's. The player converts to its own.
    int32_t sample_rate;
    // For a file: whatever cannot play is a failure. Otherwise it is reported and left out.
    bool offline;
} atc_engine_options;

// Loads the instruments. The engine retains the song. On failure *engine is null.
atc_status atc_engine_create(const atc_song *song, const atc_engine_options *options,
                             atc_engine **engine);

// After its player. Null is fine.
void atc_engine_destroy(atc_engine *engine);

// The adaptive block as music, which the engine holds: one empty section if the song has none, or
// none that works. Create one player of it, attach that, and render the player.
atc_music *atc_engine_music(atc_engine *engine);
void atc_engine_attach(atc_engine *engine, atc_player *player);

// False while the music is that empty section.
bool atc_engine_is_adaptive(const atc_engine *engine);

// Makes an edited song the one that plays, from the next render. Instruments and inserts that the
// edit left alone go on sounding. A change to the adaptive block reloads the player, as soon as no
// pickup is sounding; poll its events, which is also what frees the old music. While that block
// does not compile, the last one that did goes on. On failure nothing changes.
atc_status atc_engine_set_song(atc_engine *engine, const atc_song *song);

// Like the player's commands, the rest apply at the next render, and can be ATC_QUEUE_FULL.

// ---- The timeline

// Notes that are held across `tick` are struck there, and controllers are chased.
atc_status atc_engine_seek(atc_engine *engine, double tick);

// From where it stands, round the song's loop while that is enabled, and on past the song's end.
// Its bars and beats are the player's events, of no section.
atc_status atc_engine_play(atc_engine *engine);

// It stays where it is. Notes are released, and effects ring out.
atc_status atc_engine_stop(atc_engine *engine);

// ---- Playing a track by hand

// A note-on or note-off, a controller, a bend, a pressure or a program, for the track with that
// id. Its channel and offset are ignored. A paused player does not sound it.
atc_status atc_engine_send(atc_engine *engine, const char *track, const atc_message *message);

// ---- State, as of the last render

typedef enum atc_engine_mode {
    ATC_ENGINE_STOPPED,
    ATC_ENGINE_TIMELINE,
    ATC_ENGINE_ADAPTIVE,
} atc_engine_mode;

typedef struct atc_engine_state {
    atc_engine_mode mode;
    double tick;         // of the playhead, in the current section when adaptive
    double stinger_tick; // of the newest stinger that is playing, or -1
    bool rung_out;       // the timeline is past its last clip, and silent
    int32_t latency;     // frames at the engine's rate by which inserts and plugins delay the sound
} atc_engine_state;

atc_engine_state atc_engine_get_state(atc_engine *engine);

#define ATC_ENGINE_MASTER (-1)

// The highest left and right levels since the last call: of a track, by its index in the newest
// song's `tracks`, after its fader. Layers are measured by atc_player_get_layer.
void atc_engine_take_peaks(atc_engine *engine, int32_t track, float peaks[static 2]);

// Whether a track, or the master, has an instrument, insert or clip that cannot play now.
bool atc_engine_has_failed(atc_engine *engine, int32_t track);

// The running plugin of a track, by its id, or of the master for a null id: the instrument for an
// `insert` of -1. Null if that is no plugin, or did not start. It lasts until the next song is set.
struct atc_plugin *atc_engine_plugin(atc_engine *engine, const char *track, int32_t insert);

// Between the renders of an offline engine: reports a plugin that has failed.
atc_status atc_engine_check(atc_engine *engine);

#endif
