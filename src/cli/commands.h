// The program's commands. Each is a file of its own, and a row in main.c.
#ifndef ATC_CLI_COMMANDS_H
#define ATC_CLI_COMMANDS_H

#include "cli/options.h"

extern const atc_command atc_command_import;
extern const atc_command atc_command_edit;
extern const atc_command atc_command_play;
extern const atc_command atc_command_render;
extern const atc_command atc_command_info;
extern const atc_command atc_command_bake;
extern const atc_command atc_command_pack;
extern const atc_command atc_command_check;
extern const atc_command atc_command_ports;
extern const atc_command atc_command_plugins;
extern const atc_command atc_command_export;
extern const atc_command atc_command_manual;
extern const atc_command atc_command_completion;

// All of them, in the order of the help, and then null.
extern const atc_command *const atc_commands[];

#endif
