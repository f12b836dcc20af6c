// Random scores that use every feature, and random commands for them.
#ifndef ATC_TESTS_PLAYER_RANDOM_MUSIC_H
#define ATC_TESTS_PLAYER_RANDOM_MUSIC_H

#include "player/rig.h"

// Everything below draws on this, so setting it back repeats them.
extern uint64_t random_dice;

int32_t random_below(int32_t limit);
bool one_in(int32_t chances);
#define PICK(array) ((array)[random_below((int32_t)ATC_COUNT(array))])

// Replaces the rig's score and settings.
void random_score(int32_t seed);
const char *random_last_section(void);

atc_status random_command(atc_player *player);

#endif
