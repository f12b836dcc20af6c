// `play` and `render` of songs.
#ifndef ATC_CLI_SONG_PLAY_H
#define ATC_CLI_SONG_PLAY_H

#include "cli/kind.h"
#include "engine/engine.h"
#include "engine/file_stamp.h"

// What every command's songs play through. The host may be null.
atc_rack_options atc_cli_rack_options(const atc_host *host, atc_cpu cpu);

// For a command that takes only songs: it refuses a file of another kind by its name.
atc_status atc_open_named_song(const char *path, const atc_song **song);

atc_status atc_song_open_offline(const atc_piece_request *request, atc_offline_piece **piece);
atc_status atc_song_open_live(const atc_piece_request *request, atc_live_piece **piece);

// Each retains the song for as long as it needs it. The first two open baked music without one.
atc_status atc_adaptive_open_offline(const atc_piece_request *request, const atc_song *song,
                                     atc_offline_piece **piece);
atc_status atc_adaptive_open_live(const atc_piece_request *request, const atc_song *song,
                                  atc_live_piece **piece);
atc_status atc_timeline_open_offline(const atc_piece_request *request, const atc_song *song,
                                     atc_offline_piece **piece);
atc_status atc_timeline_open_live(const atc_piece_request *request, const atc_song *song,
                                  atc_live_piece **piece);

// Says so if memory ran out, which the engine leaves to its caller. Is `status`.
atc_status atc_tell_if_out_of_memory(atc_status status);

// Start from `{path, atc_file_stamp_of(path)}`.
typedef struct atc_song_watch {
    const char *path;
    atc_file_stamp stamp;
} atc_song_watch;

// If the file has been saved again and opens, gives it to the engine and returns it, to release.
const atc_song *atc_song_watch_poll(atc_song_watch *watch, const atc_host *host,
                                    atc_engine *engine);

#endif
