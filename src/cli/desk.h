// The terminal mixer: what it shows of a player, what the user has chosen, and its keys.
#ifndef ATC_CLI_DESK_H
#define ATC_CLI_DESK_H

#include "attacca/player.h"
#include "cli/screen.h"

#define ATC_DESK_LOG_LINES 4

// Sections or stingers to choose from.
typedef struct atc_desk_list {
    int32_t items[ATC_MAX_SECTIONS];
    int32_t count, chosen;
    int32_t first_shown;
} atc_desk_list;

typedef struct atc_desk {
    const atc_music *music;
    atc_music_info info;
    const char *title;
    const char *start; // the section that `s` starts, or null
    int32_t sample_rate;

    // The rows are the parameters, then the sections, then the stingers if there are any.
    int32_t row, row_count;
    atc_desk_list sections, stingers;
    float volume_db;
    bool click;

    // As of the last atc_desk_observe.
    atc_position position;
    bool has_pending;
    atc_pending pending;
    atc_layer_state layers[ATC_MAX_LAYERS];
    float meters[ATC_MAX_LAYERS]; // peaks that fall gently
    float targets[ATC_MAX_PARAMETERS], values[ATC_MAX_PARAMETERS];
    int64_t observed_at;
    uint64_t late; // frames and transitions whose audio came late
    int32_t warnings;

    char log[ATC_DESK_LOG_LINES][256]; // newest first
} atc_desk;

// On a zeroed desk, and again when the music is reloaded.
void atc_desk_adopt(atc_desk *desk, const atc_music *music);

// These two make control calls.
void atc_desk_observe(atc_desk *desk, atc_player *player, double latency_seconds);
void atc_desk_press(atc_desk *desk, atc_player *player, int key);

void atc_desk_log(atc_desk *desk, const char *line);
void atc_desk_draw(atc_desk *desk, atc_screen *screen);

#endif
