// What the editor says to music, and what it is told back: the same for a game's player and for
// those of the editor's own.
#ifndef ATC_LINK_STEERING_H
#define ATC_LINK_STEERING_H

#include "attacca/overview.h"
#include "formats/json.h"

typedef enum atc_verb {
    ATC_VERB_PLAY,
    ATC_VERB_STOP,
    ATC_VERB_PAUSE,
    ATC_VERB_RESUME,
    ATC_VERB_SET,
    ATC_VERB_RESET,
    ATC_VERB_GOTO,
    ATC_VERB_STINGER,
    ATC_VERB_LAYER,
    ATC_VERB_OTHER,
} atc_verb;

typedef struct atc_steer {
    atc_verb verb;
    const char *name;  // of the section, parameter, stinger or layer; null to play from the start
    const char *label; // that a parameter is set to, or null for `value`
    float value;       // of a layer, its linear gain, or -1 if not given
    bool on;           // of a layer
    atc_quantum quantum;
} atc_steer;

// Reads a message with a "command". A fault stays in its document.
atc_steer atc_steer_read(const atc_json *message);

atc_status atc_steer_player(atc_player *player, const atc_steer *steer);

const char *atc_state_word(atc_state state);

// An object with the fields of the editor's `now` event that any player has.
struct json_object *atc_describe_overview(const atc_overview *overview);

#endif
