// The editor link: lets `attacca edit`, on the same machine, watch and steer a player of a running
// game. It is off unless you make this call, and it is not in the runtime-only library.
//
//     atc_player_link(player, NULL);
#ifndef ATTACCA_LINK_H
#define ATTACCA_LINK_H

#include "attacca/player.h"

#ifdef __cplusplus
extern "C" {
#endif

#define ATC_LINK_PORT 27480

typedef struct atc_link_options {
    uint32_t size;
    const char *name; // that the editor lists; copied. Null for the name of the music's file
    int32_t port;     // the editor's, on 127.0.0.1
} atc_link_options;

static inline atc_link_options atc_link_options_defaults(void) {
    ATC_SIZED(atc_link_options, options);
    options.port = ATC_LINK_PORT;
    return options;
}

// Control thread. From now until the player is destroyed, atc_player_poll looks for an editor and
// does what it asks; it never waits, but it may allocate. The game listens on no port. A second
// call replaces the first. `options` may be null. ATC_UNSUPPORTED on Windows.
ATC_API atc_status atc_player_link(atc_player *player, const atc_link_options *options);

#ifdef __cplusplus
}
#endif

#endif
