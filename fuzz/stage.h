// A host and music for the targets that need them.
#ifndef ATC_FUZZ_STAGE_H
#define ATC_FUZZ_STAGE_H

#include "fuzz.h"

#include "attacca/player.h"

// Music with every field, whose few short stems are at 8 kHz.
#define FUZZ_MUSIC_FOLDER ATC_SOURCE_DIR "/tests/stored/every-field/"

// A resolved host whose file "input" holds these bytes. Its only other files are the stems of that
// music, by their bare names. It counts errors from 0.
const atc_host *fuzz_host(const uint8_t *data, size_t size);
int32_t fuzz_errors(void);

// That music, preloaded once.
atc_music *fuzz_music(void);

// Offline, with 8 voices; null if there is no memory for it.
atc_player *fuzz_player(atc_music *music, int32_t sample_rate);

// Renders and polls. Every sample must be finite.
void fuzz_render(atc_player *player, int32_t frames);

// One of a series of calls that in time reach each section and parameter.
void fuzz_command(atc_player *player, int32_t step);

#endif
