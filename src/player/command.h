// What the control thread asks of the audio thread. Everything in it has been checked.
#ifndef ATC_PLAYER_COMMAND_H
#define ATC_PLAYER_COMMAND_H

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
} atc_command_type;

typedef struct atc_command {
    atc_command_type type;
    int32_t index; // of a parameter, section or layer
    float value;   // a parameter's, or decibels
    atc_plan_move call;
} atc_command;

#endif
