// Everything that a debug overlay shows of a player, in one call. examples/overlay.c draws one.
#ifndef ATTACCA_OVERVIEW_H
#define ATTACCA_OVERVIEW_H

#include "attacca/player.h"

#ifdef __cplusplus
extern "C" {
#endif

// These never change, even if a later release lets music have more.
#define ATC_OVERVIEW_LAYERS 16
#define ATC_OVERVIEW_PARAMETERS 256

// Its pointers are never null, and stay valid until the next atc_player_poll.
typedef struct atc_overview {
    const atc_music *music; // has the names and ranges of the layers and parameters
    atc_state state;

    const char *section; // its id; empty when none plays
    int32_t bar, beat;   // as in an atc_position
    double beat_fraction, seconds, tempo;

    bool pending;
    const char *pending_section; // its id; empty for a stop
    int32_t pending_rule;        // or -1
    double pending_seconds;      // until it is heard; -1 while it must wait for the next section

    int32_t layer_count, parameter_count;
    float layer_gains[ATC_OVERVIEW_LAYERS]; // these three as in an atc_layer_state
    float layer_cutoffs[ATC_OVERVIEW_LAYERS];
    float layer_peaks[ATC_OVERVIEW_LAYERS];
    float targets[ATC_OVERVIEW_PARAMETERS]; // these two as from atc_player_get
    float values[ATC_OVERVIEW_PARAMETERS];
} atc_overview;

// Call it through the wrapper below.
ATC_API atc_status atc_player_overview_sized(atc_player *player, atc_overview *overview,
                                             size_t size);

// Control thread. Never allocates, locks or waits, so it may be called every frame.
static inline atc_status atc_player_get_overview(atc_player *player, atc_overview *overview) {
    return atc_player_overview_sized(player, overview, sizeof *overview);
}

#ifdef __cplusplus
}
#endif

#endif
