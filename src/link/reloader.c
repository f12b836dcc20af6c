#include "link/reloader.h"

#include "plan/music.h"

static void load(void *context) {
    atc_reloader *reloader = context;
    if (!atomic_load(&reloader->busy)) {
        return;
    }
    atc_host holding = *reloader->reports.arena.host;
    holding.report_context = &reloader->reports;
    holding.report = atc_hold_report;
    atc_music_options options = atc_music_options_defaults();
    options.host = &holding;
    options.cpu = reloader->cpu;
    if (atc_music_open(reloader->path, &options, &reloader->music) == ATC_OK) {
        reloader->music->host = *reloader->reports.arena.host;
    }
    atomic_store(&reloader->busy, false);
}

void atc_reloader_ask(atc_reloader *reloader) {
    reloader->wanted = reloader->path[0] != '\0';
}

void atc_reloader_poll(atc_reloader *reloader, atc_player *player) {
    if (atomic_load(&reloader->busy)) {
        return;
    }
    const atc_host *host = reloader->reports.arena.host;
    atc_release_reports(&reloader->reports, host->report, host->report_context);
    if (reloader->music != NULL) {
        (void)atc_player_reload(player, reloader->music);
        atc_music_close(reloader->music);
        reloader->music = NULL;
    }
    if (reloader->wanted) {
        reloader->wanted = false;
        atomic_store(&reloader->busy, true);
        if (reloader->worker != NULL ||
            atc_worker_start(host, load, reloader, &reloader->worker) == ATC_OK) {
            atc_worker_wake(reloader->worker);
        } else {
            load(reloader);
        }
    }
}

void atc_reloader_free(atc_reloader *reloader) {
    atc_worker_stop(reloader->worker);
    atc_music_close(reloader->music);
    atc_release_reports(&reloader->reports, NULL, NULL);
}
