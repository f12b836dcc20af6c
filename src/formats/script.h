// Scripts: a game's calls to a player, one timed command a line. docs/command-line.md has the
// format.
#ifndef ATC_FORMATS_SCRIPT_H
#define ATC_FORMATS_SCRIPT_H

#include "attacca/player.h"
#include "base/memory.h"
#include "formats/script_text.h"

typedef enum atc_script_verb {
    ATC_SCRIPT_SET,
    ATC_SCRIPT_SET_NOW,
    ATC_SCRIPT_GOTO,
    ATC_SCRIPT_STINGER,
    ATC_SCRIPT_PAUSE,
    ATC_SCRIPT_RESUME,
    ATC_SCRIPT_STOP,
    ATC_SCRIPT_STOP_NOW,
    ATC_SCRIPT_PLAY,
    ATC_SCRIPT_VOLUME,
    ATC_SCRIPT_LAYER,
    ATC_SCRIPT_RESET_RESUME,
    ATC_SCRIPT_LATE, // `index` is the number of the check
} atc_script_verb;

// Its strings belong to the music.
typedef struct atc_script_command {
    int64_t frame; // an output frame
    int32_t line;
    atc_script_verb verb;
    int32_t index;    // of the parameter, section or layer; -1 for none and for ATC_PREVIOUS
    float value;      // a parameter's, or decibels
    int32_t delay;    // of late audio
    const char *name; // the parameter's name, the section's or layer's id, or null
    atc_timing timing;
} atc_script_command;

// What the player that a script was recorded from was created with.
typedef struct atc_script_recording {
    bool present; // then nothing plays until the script says so
    uint64_t seed;
    int32_t max_voices;
} atc_script_recording;

// In order of frame, and of line within a frame. A zeroed one is empty.
typedef struct atc_script {
    atc_host host;
    atc_script_command *commands;
    size_t count, capacity;
    int32_t sample_rate; // of its frames
    atc_script_recording recording;
} atc_script;

// Reads a script and checks every name in it against the music, which must outlive it.
// `sample_rate` is the output's, or 0 for the recording's or else the music's. `host` may be null.
// On failure the script is empty and a diagnostic gives the line.
atc_status atc_script_open(const char *path, const atc_music *music, int32_t sample_rate,
                           const atc_host *host, atc_script *script);

void atc_script_free(atc_script *script);

// Makes the command's call. Control thread.
atc_status atc_script_apply(const atc_script_command *command, atc_player *player);

#endif
