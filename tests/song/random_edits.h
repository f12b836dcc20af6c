#ifndef ATC_TESTS_RANDOM_EDITS_H
#define ATC_TESTS_RANDOM_EDITS_H

#include <stdint.h>

// An action for a song like full_song; many will not fit it. Lives until the next call.
const char *random_action(uint64_t *seed);

#endif
