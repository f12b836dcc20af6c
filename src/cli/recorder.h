// `play --record`: a player's commands on their way to a script file.
#ifndef ATC_CLI_RECORDER_H
#define ATC_CLI_RECORDER_H

#include "attacca/player.h"
#include "audiowrite/atomic_file.h"

// A zeroed one records nothing.
typedef struct atc_recorder {
    atc_host host;
    atc_atomic_file *file;
    bool lost;
} atc_recorder;

atc_status atc_recorder_open(atc_recorder *recorder, const char *path);

// Writes what the player has recorded since the last call.
void atc_recorder_take(atc_recorder *recorder, atc_player *player);

// The file appears only if the player has rendered `frames` above 0.
atc_status atc_recorder_close(atc_recorder *recorder, atc_player *player, int64_t frames);

#endif
