// The commands' side of songs.
#ifndef ATC_CLI_SONG_KIND_H
#define ATC_CLI_SONG_KIND_H

#include "cli/kind.h"
#include "cli/options.h"
#include "song/song.h"

extern const atc_file_kind atc_song_kind;

atc_status atc_song_describe(const atc_piece_request *request, bool json);

// `attacca import` of a MIDI file. `output` and `bank` may be null. Returns the exit status.
int atc_import_midi_command(const atc_command *command, const char *input, const char *output,
                            const char *bank);

#endif
