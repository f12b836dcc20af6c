// Manifests and packs as a kind of file: whatever atc_music_open opens.
#ifndef ATC_CLI_MUSIC_KIND_H
#define ATC_CLI_MUSIC_KIND_H

#include "cli/kind.h"

atc_status atc_music_describe(const atc_piece_request *request, bool json);
atc_status atc_music_open_offline(const atc_piece_request *request, atc_offline_piece **piece);
atc_status atc_music_open_live(const atc_piece_request *request, atc_live_piece **piece);

#endif
