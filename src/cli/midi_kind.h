// Standard MIDI files as a kind of file.
#ifndef ATC_CLI_MIDI_KIND_H
#define ATC_CLI_MIDI_KIND_H

#include "cli/kind.h"

bool atc_is_midi_path(const char *path);

atc_status atc_midi_describe(const atc_piece_request *request, bool json);
atc_status atc_midi_open_offline(const atc_piece_request *request, atc_offline_piece **piece);
atc_status atc_midi_open_live(const atc_piece_request *request, atc_live_piece **piece);

#endif
