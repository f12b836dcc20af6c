// What the control thread asks of the audio thread. Everything in it has been checked.
#ifndef ATC_PLAYER_COMMAND_H
#define ATC_PLAYER_COMMAND_H

#include "attacca/player.h"
#include "plan/plan.h"

typedef enum atc_command_type {
    ATC_COMMAND_SET,
    ATC_COMMAND_SET_NOW,
    ATC_COMMAND_PLAY,
    ATC_COMMAND_GOTO,
    ATC_COMMAND_STINGER,
    ATC_COMMAND_STOP,
    ATC_COMMAND_STOP_NOW,
    ATC_COMMAND_PAUSE,
    ATC_COMMAND_RESUME,
    ATC_COMMAND_RESET_RESUME,
    ATC_COMMAND_VOLUME,
    ATC_COMMAND_LAYER,
    ATC_COMMAND_METERING,
    ATC_COMMAND_CANCEL_TIMED, // those before the ring's mark `index`
    ATC_COMMAND_LATE,         // in a replay: readiness check number `index` is to fail, by `delay`
    ATC_COMMAND_RELOAD,       // `deck` is to take over
    ATC_COMMAND_RESTORE,      // `deck` takes over now
} atc_command_type;

typedef struct atc_command {
    atc_command_type type;
    int32_t index; // of a parameter, section or layer
    float value;   // a parameter's, or decibels
    int32_t delay; // of a play: how far into the section it starts
    atc_plan_move call;
    struct atc_deck *deck; // whose music the indexes are of
} atc_command;

#define ATC_MAX_DELAY (1 << 24)

// For auditioning: atc_player_play, `entry` frames after the downbeat. Control thread.
atc_status atc_player_play_from(atc_player *player, const char *section, int64_t entry);

// For replaying a recording: makes the audio come late where it did then. Control thread.
atc_status atc_player_replay_late(atc_player *player, int32_t check, int32_t delay);

#endif
