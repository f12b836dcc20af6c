// Where a render of endless music stops: after two whole passes that begin at or after the
// script's last line, and after any transition that is under way. Only passes of sections that come
// round for ever count, so an introduction is heard first and music that can finish does.
#ifndef ATC_CLI_ENDLESS_H
#define ATC_CLI_ENDLESS_H

#include "attacca/player.h"

typedef struct atc_endless {
    const atc_music *music;
    int64_t last_cue;
    int64_t end; // ATC_NEVER until it is known
    int64_t pass_began_at;
    int32_t passes;     // begun since the count started
    bool waiting;       // for a transition to land
    int64_t set_out_at; // when it was announced; -1 if it landed at once
    int32_t passes_waited;
    uint8_t recurs[ATC_MAX_SECTIONS];
    uint8_t waited_for[ATC_MAX_RULES];
} atc_endless;

void atc_endless_init(atc_endless *endless, const atc_music *music, int64_t last_cue);

// Give it every event, in order.
void atc_endless_note(atc_endless *endless, const atc_event *event);

#endif
