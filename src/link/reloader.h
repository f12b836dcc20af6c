// Opens a player's music again without holding up the game.
#ifndef ATC_LINK_RELOADER_H
#define ATC_LINK_RELOADER_H

#include "attacca/player.h"
#include "base/held_reports.h"
#include "base/thread.h"

#include <stdatomic.h>

// Start with the first three set: of the reports, just the arena's host, which the music gets too.
typedef struct atc_reloader {
    const char *path;
    atc_cpu cpu;
    atc_held_reports reports;

    atc_worker *worker; // null until it is needed, and without threads
    bool wanted;
    atomic_bool busy; // while it is set, the reports and the music are the worker's
    atc_music *music;
} atc_reloader;

void atc_reloader_ask(atc_reloader *reloader);

// Starts a load that was asked for, and hands a finished one to the player.
void atc_reloader_poll(atc_reloader *reloader, atc_player *player);

void atc_reloader_free(atc_reloader *reloader);

#endif
